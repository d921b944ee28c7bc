//! Destructuring patterns, for declarations and for assignments.

use super::errors::INVALID_DESTRUCTURING;
use super::{OTHER, Parser, Result};
use crate::ast::{ArrayPattern, Element, Expr, ExprKind, Identifier, ObjectPattern, Pattern};
use crate::lexer::{Kind, Token};
use crate::scope::Usage;
use crate::{BindingId, BindingKind};

/// What becomes of the names in a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binds {
    Assignment,
    Var,
    Parameter,
    Let,
    Const,
    /// The only name of a `catch`, which a `var` may repeat.
    SimpleCatch,
    Catch,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn assignment_pattern(&mut self) -> Result<Pattern<'a>> {
        self.pattern(Binds::Assignment)
    }

    #[inline]
    pub(super) fn pattern(&mut self, binds: Binds) -> Result<Pattern<'a>> {
        let token = self.token();
        let is_operand = || binds == Binds::Assignment && self.operands.contains(&token.start);
        match token.kind {
            Kind::LeftBracket if !is_operand() => self.array_pattern(binds),
            Kind::LeftBrace if !is_operand() => self.object_pattern(binds),
            _ => self.target(binds),
        }
    }

    #[inline(always)]
    fn target(&mut self, binds: Binds) -> Result<Pattern<'a>> {
        if binds == Binds::Assignment {
            return self.assignment_target();
        }
        let token = self.token();
        self.check_binding(token)?;
        self.advance();
        self.bind(token, binds)
    }

    #[inline(never)]
    fn assignment_target(&mut self) -> Result<Pattern<'a>> {
        let start = self.start();
        if self.kind().is_prefix_operator() {
            return Err(self.fail_here(INVALID_DESTRUCTURING));
        }
        let target = self.left_hand_side()?;
        self.check_target(start, target, false, INVALID_DESTRUCTURING)?;
        if self.kind().precedence() > 0 && !self.at(Kind::In) {
            return Err(self.fail(self.span_from(start), INVALID_DESTRUCTURING));
        }
        Ok(Pattern::Target(target))
    }

    /// Declares the previous token, which has passed [`Parser::check_binding`].
    fn bind(&mut self, token: Token, binds: Binds) -> Result<Pattern<'a>> {
        let binding = self.declare(token, binds)?;
        if !self.is_building {
            return Ok(Pattern::Target(OTHER));
        }
        if binds == Binds::Var {
            // An ordinary assignment, which a `with` object or a `catch` parameter may take.
            let target = self.refer_to(token);
            self.scopes.set_usage(self.last_identifier.reference, Usage::ASSIGNED, true);
            return Ok(Pattern::Target(target));
        }
        let identifier = self.declared_identifier(token, binding);
        Ok(Pattern::Target(self.expr(token.start, ExprKind::Identifier(identifier))))
    }

    #[inline(always)]
    pub(super) fn declare(&mut self, token: Token, binds: Binds) -> Result<BindingId> {
        if token.kind == Kind::Let && matches!(binds, Binds::Let | Binds::Const) {
            return Err(self.fail(token.span(), "let is disallowed as a lexically bound name"));
        }
        let atom = self.atom(token);
        let declared = match binds {
            Binds::Var => self.scopes.declare_var(atom, token.end),
            Binds::Parameter => Ok(self.scopes.declare_parameter(atom)),
            Binds::Const => self.scopes.declare_lexical(atom, BindingKind::Const),
            Binds::SimpleCatch => self.scopes.declare_lexical(atom, BindingKind::CatchParameter),
            _ => self.scopes.declare_lexical(atom, BindingKind::Let),
        };
        declared.map_err(|_| self.redeclared(token))
    }

    pub(super) fn declared_identifier(&mut self, token: Token, binding: BindingId) -> Identifier<'a> {
        Identifier { name: self.name(token), reference: self.scopes.bound_reference(binding, token.start) }
    }

    /// A pattern and its optional `= value`. The lexical names in it can be used from then on.
    #[inline]
    pub(super) fn element(&mut self, binds: Binds, allow_in: bool) -> Result<Element<'a>> {
        let (first, first_binding) = (self.kind(), self.scopes.binding_count());
        let target = self.pattern(binds)?;
        self.element_rest(first, first_binding, target, allow_in)
    }

    #[inline(always)]
    fn element_rest(
        &mut self,
        first: Kind,
        first_binding: u32,
        target: Pattern<'a>,
        allow_in: bool,
    ) -> Result<Element<'a>> {
        let (bindings, mut value) = (first_binding..self.scopes.binding_count(), None);
        if self.eat(Kind::Assign) {
            self.pattern_expressions += 1;
            let initializer = self.assignment(allow_in)?;
            value = Some(match target {
                Pattern::Target(&Expr { kind: ExprKind::Identifier(identifier), .. }) if first != Kind::LeftParen => {
                    self.named(initializer, identifier.name)
                }
                _ => initializer,
            });
        }
        if self.is_building {
            self.scopes.initialize(bindings, self.end());
        }
        Ok(Element { target, value })
    }

    /// After a `...`. Nothing but `closer` may follow.
    pub(super) fn rest(&mut self, binds: Binds, closer: Kind) -> Result<Pattern<'a>> {
        let (start, first_binding) = (self.start(), self.scopes.binding_count());
        if closer == Kind::RightBrace && binds != Binds::Assignment && !self.kind().is_word() {
            return Err(self.fail_here("`...` must be followed by an identifier in declaration contexts"));
        }
        let target = if closer == Kind::RightBrace { self.target(binds) } else { self.pattern(binds) }?;
        self.scopes.initialize(first_binding..self.scopes.binding_count(), self.end());
        let message = match (self.kind(), closer) {
            (Kind::Assign, Kind::RightParen) => "Rest parameter may not have a default initializer",
            (Kind::Comma, Kind::RightParen) => "Rest parameter must be last formal parameter",
            (Kind::Comma, _) => "Rest element must be last element",
            (kind, _) if kind == closer => return Ok(target),
            _ => return Err(self.unexpected()),
        };
        Err(self.fail(self.span_from(start), message))
    }

    #[inline(never)]
    fn array_pattern(&mut self, binds: Binds) -> Result<Pattern<'a>> {
        self.check_guard()?;
        let (start, mut elements, mut rest) = (self.start(), self.list(), None);
        self.advance();
        while !self.eat(Kind::RightBracket) {
            if self.eat(Kind::Ellipsis) {
                rest = Some(self.rest(binds, Kind::RightBracket)?);
                continue;
            }
            let element = if self.at(Kind::Comma) { None } else { Some(self.element(binds, true)?) };
            self.push(&mut elements, element);
            self.comma_unless(Kind::RightBracket)?;
        }
        let pattern = ArrayPattern { elements: elements.into_bump_slice(), rest, span: self.span_from(start) };
        Ok(if self.is_building { Pattern::Array(self.arena.alloc(pattern)) } else { Pattern::Target(OTHER) })
    }

    #[inline(never)]
    fn object_pattern(&mut self, binds: Binds) -> Result<Pattern<'a>> {
        self.check_guard()?;
        let (start, mut properties, mut rest) = (self.start(), self.list(), None);
        self.advance();
        while !self.eat(Kind::RightBrace) {
            if self.eat(Kind::Ellipsis) {
                rest = Some(self.rest(binds, Kind::RightBrace)?);
                continue;
            }
            let first = self.token();
            let key = self.property_key()?;
            let element =
                if self.eat(Kind::Colon) { self.element(binds, true) } else { self.shorthand_element(first, binds) }?;
            self.push(&mut properties, (key, element));
            if binds == Binds::Assignment && !matches!(self.kind(), Kind::Comma | Kind::RightBrace) {
                return Err(self.fail(self.span_from(first.start), INVALID_DESTRUCTURING));
            }
            self.comma_unless(Kind::RightBrace)?;
        }
        let pattern = ObjectPattern { properties: properties.into_bump_slice(), rest, span: self.span_from(start) };
        Ok(if self.is_building { Pattern::Object(self.arena.alloc(pattern)) } else { Pattern::Target(OTHER) })
    }

    fn shorthand_element(&mut self, name: Token, binds: Binds) -> Result<Element<'a>> {
        if !name.kind.is_identifier() {
            return Err(self.unexpected());
        }
        self.check_binding(name)?;
        let first_binding = self.scopes.binding_count();
        let target = if binds == Binds::Assignment {
            let target = self.refer_to(name);
            self.check_target(name.start, target, false, INVALID_DESTRUCTURING)?;
            Pattern::Target(target)
        } else {
            self.bind(name, binds)?
        };
        self.element_rest(name.kind, first_binding, target, true)
    }
}
