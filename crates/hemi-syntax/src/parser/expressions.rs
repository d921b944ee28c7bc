//! Operators, from the comma down to calls and member access.

use super::errors::{ESCAPED_KEYWORD, STRICT_EVAL_ARGUMENTS};
use super::{ExprResult, NOWHERE, Parser, Result};
use crate::Span;
use crate::ast::{EvalSite, Expr, ExprKind, Identifier, Pattern, UnaryOp};
use crate::atoms::Atom;
use crate::context::Context;
use crate::lexer::{Kind, Operator, Token};
use crate::scope::Usage;

const INVALID_ASSIGNMENT: &str = "Invalid left-hand side in assignment";

impl<'a> Parser<'a, '_> {
    #[inline]
    pub(super) fn expression(&mut self, allow_in: bool) -> ExprResult<'a> {
        let start = self.start();
        let first = self.assignment(allow_in)?;
        if self.at(Kind::Comma) { self.sequence(start, first, allow_in) } else { Ok(first) }
    }

    #[inline(never)]
    fn sequence(&mut self, start: u32, first: &'a Expr<'a>, allow_in: bool) -> ExprResult<'a> {
        let mut items = self.list();
        self.push(&mut items, first);
        while self.eat(Kind::Comma) {
            let item = self.assignment(allow_in)?;
            self.push(&mut items, item);
        }
        Ok(self.expr(start, ExprKind::Sequence(items.into_bump_slice())))
    }

    /// <https://tc39.es/ecma262/#prod-AssignmentExpression>
    pub(super) fn assignment(&mut self, allow_in: bool) -> ExprResult<'a> {
        self.check_guard()?;
        let (start, first) = (self.start(), self.kind());
        if start == self.next_saved_start {
            return self.arrow_function(self.at(Kind::Async), allow_in, false);
        }
        if matches!(first, Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace | Kind::Async | Kind::Yield)
            && let Some(result) = self.ambiguous_assignment(allow_in)
        {
            return result;
        }
        let left = self.conditional(allow_in)?;
        if self.kind().is_arrow_or_assignment() { self.assignment_rest(start, first, left, allow_in) } else { Ok(left) }
    }

    /// Reads an assignment expression whose first token may start a pattern, parameters or a `yield`.
    #[inline(never)]
    fn ambiguous_assignment(&mut self, allow_in: bool) -> Option<ExprResult<'a>> {
        let first = self.token();
        let parentheses_start = match first.kind {
            Kind::Yield => return self.context.contains(Context::YIELD).then(|| self.yield_expression(allow_in)),
            Kind::Async => match self.lexer.peek() {
                next if next.follows_newline || first.is_irregular => return None,
                next if next.kind.is_identifier() => return Some(self.arrow_function(true, allow_in, false)),
                next if next.kind == Kind::LeftParen => next.start,
                _ => return None,
            },
            Kind::LeftParen => first.start,
            _ => NOWHERE,
        };
        Some(self.pattern_or_expression(parentheses_start, allow_in))
    }

    fn pattern_or_expression(&mut self, parentheses_start: u32, allow_in: bool) -> ExprResult<'a> {
        let (first, is_eager) = (self.token(), self.start() == self.eager_at);
        if !self.is_known_pattern(first.start) {
            let checkpoint = self.checkpoint();
            let left = self.conditional(allow_in)?;
            let is_pattern = match self.kind() {
                Kind::Arrow => self.last_parentheses == self.span_from(parentheses_start),
                Kind::Assign => parentheses_start == NOWHERE && is_literal(left),
                kind if kind.is_arrow_or_assignment() => false,
                _ => return Ok(left),
            };
            if !is_pattern {
                return self.assignment_rest(first.start, first.kind, left, allow_in);
            }
            self.rewind(checkpoint, first.start)?;
        }
        if parentheses_start != NOWHERE {
            return self.arrow_function(first.kind == Kind::Async, allow_in, is_eager);
        }
        let target = self.assignment_pattern()?;
        self.expect(Kind::Assign)?;
        let value = self.assignment(allow_in)?;
        Ok(self.expr(first.start, ExprKind::Assign { target, value }))
    }

    /// At a `=>` or an assignment operator, after something that is not a pattern. `first` is the token at `start`.
    #[inline(never)]
    fn assignment_rest(&mut self, start: u32, first: Kind, target: &'a Expr<'a>, allow_in: bool) -> ExprResult<'a> {
        let kind = self.kind();
        let identifier = self.as_identifier(target).filter(|_| first != Kind::LeftParen);
        if kind == Kind::Arrow {
            let Some(parameter) = identifier else {
                return Err(self.fail(self.span_from(start), "Malformed arrow function parameter list"));
            };
            self.scopes.retract(parameter.reference, start);
            self.lexer.seek(start);
            return self.arrow_function(false, allow_in, start == self.eager_at);
        }
        let operator = kind.operator();
        self.check_target(start, target, !matches!(operator, Some(Operator::Logical(_))), INVALID_ASSIGNMENT)?;
        self.advance();
        let mut value = self.assignment(allow_in)?;
        if let (Some(identifier), None | Some(Operator::Logical(_))) = (identifier, operator) {
            value = self.named(value, identifier.name);
        }
        Ok(match operator {
            None => self.expr(start, ExprKind::Assign { target: Pattern::Target(target), value }),
            Some(Operator::Binary(op)) => self.expr(start, ExprKind::CompoundAssign { op, target, value }),
            Some(Operator::Logical(op)) => self.expr(start, ExprKind::LogicalAssign { op, target, value }),
        })
    }

    /// Checks that the expression just read can be assigned to, and notes that it is.
    #[inline]
    pub(super) fn check_target(&mut self, start: u32, target: &Expr, allow_call: bool, message: &str) -> Result<()> {
        match target.kind {
            ExprKind::Identifier(_) => {
                let reference = self.last_identifier.reference;
                if matches!(self.scopes.atom(reference), Atom::ARGUMENTS | Atom::EVAL) && self.is_strict() {
                    return Err(self.fail(self.span_from(start), STRICT_EVAL_ARGUMENTS));
                }
                self.scopes.set_usage(reference, Usage::ASSIGNED, true);
            }
            ExprKind::Index { .. } => self.set_object_escapes(target, true),
            ExprKind::Member { .. } | ExprKind::PrivateMember { .. } | ExprKind::SuperMember { .. } => {}
            ExprKind::Call { .. } | ExprKind::Eval { .. } if allow_call && !self.is_strict() => {}
            _ => return Err(self.fail(self.span_from(start), message)),
        }
        Ok(())
    }

    /// If `expr` is `arguments`, says whether this use of it does more than read.
    #[inline(always)]
    fn set_escapes(&mut self, expr: &Expr, escapes: bool) {
        if self.is_building
            && let ExprKind::Identifier(identifier) = expr.kind
        {
            self.scopes.set_usage(identifier.reference, Usage::ESCAPES, escapes);
        }
    }

    /// Likewise for the object of `arguments[key]` or `arguments.length`.
    #[inline(always)]
    fn set_object_escapes(&mut self, expr: &Expr, escapes: bool) {
        if self.is_building
            && let ExprKind::Index { object, .. } | ExprKind::Member { object, .. } = expr.kind
        {
            self.set_escapes(object, escapes);
        }
    }

    fn yield_expression(&mut self, allow_in: bool) -> ExprResult<'a> {
        let start = self.start();
        self.suspending_keyword("Yield expression not allowed in formal parameter")?;
        let has_no_operand = self.at_statement_end()
            || matches!(self.kind(), Kind::RightParen | Kind::RightBracket | Kind::Comma | Kind::Colon | Kind::In);
        let kind = if has_no_operand {
            ExprKind::Yield(None)
        } else if self.eat(Kind::Star) {
            ExprKind::YieldStar(self.assignment(allow_in)?)
        } else {
            ExprKind::Yield(Some(self.assignment(allow_in)?))
        };
        Ok(self.expr(start, kind))
    }

    /// Takes a `yield` or `await` that is an operator.
    pub(super) fn suspending_keyword(&mut self, in_parameters: &str) -> Result<()> {
        if self.token().is_irregular {
            return Err(self.fail_here(ESCAPED_KEYWORD));
        }
        if self.context.contains(Context::PARAMETERS) {
            return Err(self.fail_here(in_parameters));
        }
        self.advance();
        Ok(())
    }

    #[inline(always)]
    fn conditional(&mut self, allow_in: bool) -> ExprResult<'a> {
        let start = self.start();
        let test = self.binary(0, allow_in)?;
        if self.at(Kind::Question) { self.conditional_rest(start, test, allow_in) } else { Ok(test) }
    }

    #[inline(never)]
    fn conditional_rest(&mut self, start: u32, test: &'a Expr<'a>, allow_in: bool) -> ExprResult<'a> {
        self.advance();
        let then = self.assignment(true)?;
        self.expect(Kind::Colon)?;
        let otherwise = self.assignment(allow_in)?;
        Ok(self.expr(start, ExprKind::Conditional { test, then, otherwise }))
    }

    /// An expression whose operators all bind more tightly than `floor`.
    #[inline(always)]
    fn binary(&mut self, floor: u8, allow_in: bool) -> ExprResult<'a> {
        let start = self.start();
        let left = if self.at(Kind::PrivateName) { self.private_in(floor, allow_in)? } else { self.unary()? };
        if self.kind().precedence() > floor { self.binary_rest(start, left, floor, allow_in) } else { Ok(left) }
    }

    #[inline(never)]
    fn binary_rest(&mut self, start: u32, mut left: &'a Expr<'a>, floor: u8, allow_in: bool) -> ExprResult<'a> {
        self.check_guard()?;
        let mut previous = Kind::End;
        loop {
            self.check_size()?;
            let (kind, at) = (self.kind(), self.start());
            if kind.precedence() <= floor || kind == Kind::In && !allow_in {
                return Ok(left);
            }
            if let (Kind::Coalesce, Kind::AndAnd | Kind::OrOr) | (Kind::AndAnd | Kind::OrOr, Kind::Coalesce) =
                (previous, kind)
            {
                return Err(self.unexpected());
            }
            previous = kind;
            self.advance();
            let right_floor = match kind {
                Kind::StarStar => kind.precedence() - 1,
                Kind::Coalesce => Kind::AndAnd.precedence(),
                _ => kind.precedence(),
            };
            let right = self.binary(right_floor, allow_in)?;
            left = match kind.operator().filter(|_| self.is_building) {
                Some(Operator::Binary(op)) => self.expr(start, ExprKind::Binary { op, at, left, right }),
                Some(Operator::Logical(op)) => self.expr(start, ExprKind::Logical { op, left, right }),
                None => super::OTHER,
            };
        }
    }

    #[inline(never)]
    fn private_in(&mut self, floor: u8, allow_in: bool) -> ExprResult<'a> {
        let token = self.token();
        let name = self.private_reference();
        if floor >= Kind::In.precedence() || !allow_in || !self.eat(Kind::In) {
            return Err(self.unexpected_token(token));
        }
        let object = self.binary(Kind::In.precedence(), allow_in)?;
        Ok(self.expr(token.start, ExprKind::PrivateIn { name, object }))
    }

    fn private_reference(&mut self) -> Identifier<'a> {
        let name = self.name(self.token());
        let atom = self.atom(self.token());
        let reference = self.reference(atom, self.start());
        self.scopes.set_usage(reference, Usage::PRIVATE, true);
        self.advance();
        Identifier { name, reference }
    }

    #[inline(always)]
    fn unary(&mut self) -> ExprResult<'a> {
        let (start, kind) = (self.start(), self.kind());
        if kind.is_prefix_operator() || kind == Kind::Await && self.context.contains(Context::AWAIT) {
            return self.prefix();
        }
        let operand = self.left_hand_side()?;
        if matches!(self.kind(), Kind::Increment | Kind::Decrement) && !self.token().follows_newline {
            return self.postfix(start, operand);
        }
        Ok(operand)
    }

    #[inline(never)]
    fn postfix(&mut self, start: u32, target: &'a Expr<'a>) -> ExprResult<'a> {
        self.check_target(start, target, true, "Invalid left-hand side expression in postfix operation")?;
        let is_increment = self.at(Kind::Increment);
        self.advance();
        Ok(self.expr(start, ExprKind::Update { is_increment, is_prefix: false, target }))
    }

    #[inline(never)]
    fn prefix(&mut self) -> ExprResult<'a> {
        self.check_guard()?;
        let Token { kind, start, .. } = self.token();
        match kind {
            Kind::Await => {
                self.note_await();
                self.suspending_keyword("Illegal await-expression in formal parameters of async function")?
            }
            Kind::EscapedKeyword => return Err(self.unexpected()),
            _ => self.advance(),
        }
        let operand_start = self.start();
        if kind == Kind::Bang {
            self.eager_at = operand_start;
        }
        let operand = self.unary()?;
        let unary = |op| ExprKind::Unary { op, operand };
        let kind = match kind {
            Kind::Increment | Kind::Decrement => {
                self.check_target(
                    operand_start,
                    operand,
                    true,
                    "Invalid left-hand side expression in prefix operation",
                )?;
                let is_increment = kind == Kind::Increment;
                return Ok(self.expr(start, ExprKind::Update { is_increment, is_prefix: true, target: operand }));
            }
            Kind::Await => ExprKind::Await(operand),
            Kind::Bang => unary(UnaryOp::Not),
            Kind::Tilde => unary(UnaryOp::BitNot),
            Kind::Plus => unary(UnaryOp::Plus),
            Kind::Minus => unary(UnaryOp::Minus),
            Kind::TypeOf => unary(UnaryOp::TypeOf),
            Kind::Void => unary(UnaryOp::Void),
            _ => self.check_deletion(start, operand).map(|()| unary(UnaryOp::Delete))?,
        };
        if self.at(Kind::StarStar) {
            let message = "Unary operator used immediately before exponentiation expression. \
                Parenthesis must be used to disambiguate operator precedence";
            return Err(self.fail(Span { start, end: self.token().end }, message));
        }
        Ok(self.expr(start, kind))
    }

    fn check_deletion(&mut self, start: u32, operand: &Expr) -> Result<()> {
        let inner = if let ExprKind::Chain(inner) = operand.kind { inner } else { operand };
        let message = match inner.kind {
            ExprKind::Identifier(_) if self.is_strict() => "Delete of an unqualified identifier in strict mode.",
            ExprKind::PrivateMember { .. } => "Private fields can not be deleted",
            _ => {
                self.set_object_escapes(inner, true);
                return Ok(());
            }
        };
        Err(self.fail(self.span_from(start), message))
    }

    /// <https://tc39.es/ecma262/#prod-LeftHandSideExpression>
    #[inline(always)]
    pub(super) fn left_hand_side(&mut self) -> ExprResult<'a> {
        let start = self.start();
        let primary = if self.at(Kind::Identifier) { self.identifier_reference() } else { self.primary()? };
        if self.kind().is_suffix() { self.suffixes(start, primary, true) } else { Ok(primary) }
    }

    /// Member accesses and tagged templates; and unless they follow `new`, calls and optional chains.
    #[inline(never)]
    pub(super) fn suffixes(&mut self, start: u32, mut expr: &'a Expr<'a>, allow_calls: bool) -> ExprResult<'a> {
        let mut is_chain = false;
        loop {
            self.check_size()?;
            expr = match self.kind() {
                Kind::Dot => {
                    self.advance();
                    self.member(start, expr)?
                }
                Kind::LeftParen if allow_calls => self.call(start, expr)?,
                Kind::LeftBracket => {
                    self.advance();
                    let key = self.expression(true)?;
                    self.expect(Kind::RightBracket)?;
                    self.set_escapes(expr, false);
                    self.expr(start, ExprKind::Index { object: expr, key })
                }
                Kind::QuestionDot if !allow_calls => {
                    return Err(self.fail_here("Invalid optional chain from new expression"));
                }
                Kind::QuestionDot => {
                    is_chain = true;
                    self.set_object_escapes(expr, true);
                    let optional = self.expr(start, ExprKind::Optional(expr));
                    self.advance();
                    match self.kind() {
                        Kind::LeftParen | Kind::LeftBracket | Kind::Backtick => optional,
                        _ => self.member(start, optional)?,
                    }
                }
                Kind::Backtick if is_chain => return Err(self.fail_here("Invalid tagged template on optional chain")),
                Kind::Backtick => {
                    self.set_object_escapes(expr, true);
                    self.tagged_template(start, expr)?
                }
                _ if is_chain => return Ok(self.expr(start, ExprKind::Chain(expr))),
                _ => return Ok(expr),
            };
        }
    }

    /// After a `.` or `?.`.
    #[inline(always)]
    fn member(&mut self, start: u32, object: &'a Expr<'a>) -> ExprResult<'a> {
        if self.at(Kind::PrivateName) {
            let name = self.private_reference();
            return Ok(self.expr(start, ExprKind::PrivateMember { object, name }));
        }
        let name = self.identifier_name()?;
        if self.is_building && name == "length" {
            self.set_escapes(object, false);
        }
        Ok(self.expr(start, ExprKind::Member { object, name }))
    }

    #[inline(always)]
    fn call(&mut self, start: u32, callee: &'a Expr<'a>) -> ExprResult<'a> {
        let is_eval = self.as_identifier(callee).is_some_and(|callee| self.scopes.atom(callee.reference) == Atom::EVAL);
        let arguments = self.arguments()?;
        if is_eval {
            self.scopes.direct_eval(self.context, start);
            let site = EvalSite { scope: self.scopes.current(), position: start, context: self.context };
            return Ok(self.expr(start, ExprKind::Eval { callee, arguments, site }));
        }
        self.set_object_escapes(callee, true);
        if let (ExprKind::Member { name, .. }, [_, list]) = (&callee.kind, arguments)
            && *name == "apply"
        {
            self.set_escapes(list, false);
        }
        Ok(self.expr(start, ExprKind::Call { callee, arguments }))
    }

    #[inline(always)]
    pub(super) fn arguments(&mut self) -> Result<&'a [&'a Expr<'a>]> {
        let (start, mut arguments) = (self.start(), self.list());
        self.advance();
        while !self.at(Kind::RightParen) {
            let argument = self.assignment_or_spread()?;
            self.push(&mut arguments, argument);
            if !self.eat(Kind::Comma) && !self.at(Kind::RightParen) {
                return Err(self.fail_here("missing ) after argument list"));
            }
        }
        self.advance();
        self.last_parentheses = self.span_from(start);
        Ok(arguments.into_bump_slice())
    }

    #[inline(always)]
    pub(super) fn assignment_or_spread(&mut self) -> ExprResult<'a> {
        let start = self.start();
        let is_spread = self.eat(Kind::Ellipsis);
        let value = self.assignment(true)?;
        Ok(if is_spread { self.expr(start, ExprKind::Spread(value)) } else { value })
    }
}

/// An array or object literal, which could be read again as a pattern.
pub(super) fn is_literal(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Array(_) | ExprKind::Object(_))
}
