//! Primary expressions, and the keywords that start a member or call expression.

use super::errors::{ESCAPED_KEYWORD, STRICT_EVAL_ARGUMENTS};
use super::{ExprResult, OTHER, Parser, Result};
use crate::RefId;
use crate::ast::{Expr, ExprKind, Identifier, Str};
use crate::atoms::Atom;
use crate::context::Context;
use crate::lexer::{Kind, Token};
use crate::scope::Usage;

impl<'a> Parser<'a, '_> {
    #[inline(never)]
    pub(super) fn primary(&mut self) -> ExprResult<'a> {
        let start = self.start();
        let kind = match self.kind() {
            Kind::This => ExprKind::This(self.reference(Atom::THIS, start)),
            Kind::Null => ExprKind::Null,
            Kind::True => ExprKind::Boolean(true),
            Kind::False => ExprKind::Boolean(false),
            Kind::Number => ExprKind::Number(self.number()?),
            Kind::String => ExprKind::String(self.string()?),
            Kind::BigInt => ExprKind::BigInt(self.bigint()),
            Kind::Slash | Kind::SlashAssign => return self.regexp(),
            Kind::Backtick => return self.template(),
            Kind::LeftParen => return self.group(),
            Kind::LeftBracket | Kind::LeftBrace => return self.array_or_object(),
            Kind::Function => return self.function_expression(),
            Kind::Async if self.at_async_function() => return self.function_expression(),
            Kind::Class => return self.class_expression(),
            Kind::New => return self.new_expression(),
            Kind::Super => return self.super_expression(true),
            Kind::Import => return self.import_expression(true),
            _ => return self.check_reference(self.token()).map(|()| self.identifier_reference()),
        };
        self.advance();
        Ok(if self.is_building { self.expr(start, kind) } else { OTHER })
    }

    /// Takes an identifier that may be referred to here.
    #[inline(always)]
    pub(super) fn identifier_reference(&mut self) -> &'a Expr<'a> {
        let token = self.token();
        self.advance();
        self.refer_to(token)
    }

    /// `token` is the previous one.
    #[inline(always)]
    pub(super) fn refer_to(&mut self, token: Token) -> &'a Expr<'a> {
        let name = self.name(token);
        let atom = self.atom(token);
        self.last_identifier = Identifier { name, reference: self.reference(atom, token.start) };
        self.expr(token.start, ExprKind::Identifier(self.last_identifier))
    }

    /// Checks that `token` is an identifier in this context.
    #[inline]
    pub(super) fn check_identifier(&mut self, token: Token) -> Result<()> {
        let is_reserved = match token.kind {
            kind if kind <= Kind::Eval => false,
            Kind::Await => self.reserves_await(),
            Kind::Yield => self.context.intersects(Context::STRICT | Context::YIELD),
            kind => self.is_strict() || !kind.is_identifier(),
        };
        if is_reserved { Err(self.unexpected_token(token)) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn check_reference(&mut self, token: Token) -> Result<()> {
        if token.kind == Kind::Arguments && self.context.contains(Context::INITIALIZER) {
            let message = "'arguments' is not allowed in class field initializer or static initialization block";
            return Err(self.fail(token.span(), message));
        }
        self.check_identifier(token)
    }

    #[inline(always)]
    pub(super) fn check_binding(&mut self, token: Token) -> Result<()> {
        match token.kind {
            kind if kind.is_unrestricted_identifier() => Ok(()),
            Kind::Arguments | Kind::Eval if self.is_strict() => Err(self.fail(token.span(), STRICT_EVAL_ARGUMENTS)),
            _ => self.check_identifier(token),
        }
    }

    /// Takes any word.
    #[inline(always)]
    pub(super) fn identifier_name(&mut self) -> Result<Str<'a>> {
        let token = self.token();
        if !token.kind.is_word() {
            return Err(self.unexpected());
        }
        self.advance();
        Ok(self.name(token))
    }

    /// Whether the current token is the contextual keyword `text`, which has no kind of its own.
    pub(super) fn at_word(&self, text: &str) -> bool {
        self.text(self.token()) == text.as_bytes()
    }

    pub(super) fn expect_word(&mut self, text: &str) -> Result<()> {
        match self.at_word(text) {
            true => self.identifier_name().map(drop),
            false if self.at(Kind::Identifier) && self.name(self.token()) == text => {
                Err(self.fail_here(ESCAPED_KEYWORD))
            }
            false => Err(self.unexpected()),
        }
    }

    /// <https://tc39.es/ecma262/#prod-CoverParenthesizedExpressionAndArrowParameterList>
    #[inline(never)]
    fn group(&mut self) -> ExprResult<'a> {
        let open = self.start();
        self.advance();
        let start = self.start();
        self.eager_at = start;
        let mut expr = self.group_item()?;
        if self.at(Kind::Comma) {
            let mut items = self.list();
            self.push(&mut items, expr);
            while self.eat(Kind::Comma) {
                let item = self.group_item()?;
                self.push(&mut items, item);
            }
            expr = self.expr(start, ExprKind::Sequence(items.into_bump_slice()));
        }
        self.expect(Kind::RightParen)?;
        self.last_parentheses = self.span_from(open);
        if !self.at(Kind::Arrow)
            && self.unless_pattern.is_some_and(|(token, message)| token.start > open && message.is_none())
        {
            self.check_no_pattern_error()?;
        }
        Ok(expr)
    }

    #[inline(always)]
    fn group_item(&mut self) -> ExprResult<'a> {
        if matches!(self.kind(), Kind::RightParen | Kind::Ellipsis) {
            self.fail_unless_pattern(self.token(), None);
            if !self.eat(Kind::Ellipsis) {
                return Ok(OTHER);
            }
        }
        self.assignment(true)
    }

    #[inline(never)]
    fn new_expression(&mut self) -> ExprResult<'a> {
        self.check_guard()?;
        let start = self.start();
        self.advance();
        if self.eat(Kind::Dot) {
            self.expect_word("target")?;
            if !self.context.contains(Context::NEW_TARGET) {
                return Err(self.fail(self.span_from(start), "new.target expression is not allowed here"));
            }
            let reference = self.reference(Atom::NEW_TARGET, start);
            return Ok(self.expr(start, ExprKind::NewTarget(reference)));
        }
        let callee_start = self.start();
        let callee = match self.kind() {
            Kind::Super => self.super_expression(false),
            Kind::Import => self.import_expression(false),
            _ => self.primary(),
        }?;
        let callee = self.suffixes(callee_start, callee, false)?;
        let arguments = if self.at(Kind::LeftParen) { self.arguments()? } else { &[] };
        Ok(self.expr(start, ExprKind::New { callee, arguments }))
    }

    #[inline(never)]
    fn super_expression(&mut self, allow_call: bool) -> ExprResult<'a> {
        let start = self.start();
        self.advance();
        let allow_property = self.context.contains(Context::SUPER_PROPERTY);
        let key = match self.kind() {
            Kind::LeftParen if allow_call && self.context.contains(Context::SUPER_CALL) => {
                let [this, new_target, function] = self.super_call_references(start);
                let arguments = self.arguments()?;
                return Ok(self.expr(start, ExprKind::SuperCall { this, new_target, function, arguments }));
            }
            Kind::Dot if allow_property => {
                self.advance();
                let name_start = self.start();
                if self.at(Kind::PrivateName) {
                    return Err(self.fail_here("Unexpected private field"));
                }
                let name = self.identifier_name()?;
                self.expr(name_start, ExprKind::String(name))
            }
            Kind::LeftBracket if allow_property => {
                self.advance();
                let key = self.expression(true)?;
                self.expect(Kind::RightBracket)?;
                key
            }
            _ => return Err(self.fail(self.span_from(start), "'super' keyword unexpected here")),
        };
        let [this, home] = [Atom::THIS, Atom::HOME].map(|atom| self.reference(atom, start));
        Ok(self.expr(start, ExprKind::SuperMember { this, home, key }))
    }

    /// To `this`, `new.target` and the running function.
    pub(super) fn super_call_references(&mut self, start: u32) -> [RefId; 3] {
        let references = [Atom::THIS, Atom::NEW_TARGET, Atom::FUNCTION].map(|atom| self.reference(atom, start));
        self.scopes.set_usage(references[0], Usage::ASSIGNED, true);
        references
    }

    #[inline(never)]
    fn import_expression(&mut self, allow_call: bool) -> ExprResult<'a> {
        let start = self.start();
        self.advance();
        let is_module = self.context.contains(Context::MODULE);
        let message = match self.kind() {
            Kind::Dot => {
                self.advance();
                self.expect_word("meta")?;
                if is_module {
                    return Ok(self.expr(start, ExprKind::ImportMeta));
                }
                "Cannot use 'import.meta' outside a module"
            }
            Kind::LeftParen if allow_call => return self.import_call(start),
            Kind::LeftParen => "Cannot use new with import",
            _ if is_module => return Err(self.unexpected()),
            _ => "Cannot use import statement outside a module",
        };
        Err(self.fail(self.span_from(start), message))
    }

    fn import_call(&mut self, start: u32) -> ExprResult<'a> {
        self.advance();
        if self.at(Kind::RightParen) {
            return Err(self.fail_here("import() requires a specifier"));
        }
        let (specifier, mut options) = (self.assignment(true)?, None);
        if self.eat(Kind::Comma) && !self.at(Kind::RightParen) {
            options = Some(self.assignment(true)?);
            self.eat(Kind::Comma);
        }
        self.expect(Kind::RightParen)?;
        Ok(self.expr(start, ExprKind::Import { specifier, options }))
    }
}
