//! `var`, `let`, `const` and `using`.

use super::patterns::Binds;
use super::{Parser, Result, StmtResult};
use crate::ast::{Declaration, DeclarationKind, Element, Expr, ExprKind, Pattern, StmtKind};
use crate::context::Context;
use crate::lexer::Kind;
use crate::scope::{ScopeKind, Usage};

/// The declarators of one declaration, with what a `for` loop asks about them.
pub(super) struct Declarators<'a> {
    pub declaration: Declaration<'a>,
    pub count: u32,
    pub last: Element<'a>,
    pub last_is_pattern: bool,
}

impl<'a> Parser<'a, '_> {
    /// The kind of declaration that starts here, if any.
    #[inline(always)]
    pub(super) fn declaration_kind(&self, in_for: bool) -> Option<DeclarationKind> {
        match self.kind() {
            Kind::Var => Some(DeclarationKind::Var),
            Kind::Const => Some(DeclarationKind::Const),
            Kind::Let | Kind::Using | Kind::Await => self.contextual_declaration_kind(in_for),
            _ => None,
        }
    }

    fn contextual_declaration_kind(&self, in_for: bool) -> Option<DeclarationKind> {
        if self.token().is_irregular {
            return None;
        }
        let mut ahead = self.lexer;
        ahead.advance();
        if self.at(Kind::Let) {
            let next = ahead.token.kind;
            return (next.is_identifier() || matches!(next, Kind::LeftBracket | Kind::LeftBrace))
                .then_some(DeclarationKind::Let);
        }
        let kind = if self.at(Kind::Await) {
            if !self.context.contains(Context::AWAIT)
                || !ahead.token.is_keyword(Kind::Using)
                || ahead.token.follows_newline
            {
                return None;
            }
            ahead.advance();
            DeclarationKind::AwaitUsing
        } else if in_for && ahead.token.is_keyword(Kind::Of) && ahead.peek().kind != Kind::Assign {
            return None;
        } else {
            DeclarationKind::Using
        };
        (ahead.token.kind.is_identifier() && !ahead.token.follows_newline).then_some(kind)
    }

    #[inline(never)]
    pub(super) fn declaration_statement(&mut self, kind: DeclarationKind) -> StmtResult<'a> {
        let start = self.start();
        if is_using(kind) && !self.allows_using() {
            self.advance();
            return Err(self.unexpected());
        }
        let declaration = self.declarators(kind, false)?.declaration;
        self.semicolon()?;
        Ok(self.stmt(start, |_| StmtKind::Declaration(declaration)))
    }

    fn allows_using(&self) -> bool {
        match self.scopes.kind() {
            ScopeKind::Script | ScopeKind::SloppyEval | ScopeKind::Switch => false,
            // Strict `eval` code is the only such scope that cannot return.
            ScopeKind::Function => self.context.contains(Context::RETURN),
            _ => true,
        }
    }

    /// From the keyword on. In the head of a `for` loop, a declarator before `in` or `of` needs no initializer.
    #[inline(always)]
    pub(super) fn declarators(&mut self, kind: DeclarationKind, in_for: bool) -> Result<Declarators<'a>> {
        if kind == DeclarationKind::AwaitUsing {
            self.note_await();
            self.advance();
        }
        self.advance();
        let binds = match kind {
            DeclarationKind::Var => Binds::Var,
            DeclarationKind::Let => Binds::Let,
            _ => Binds::Const,
        };
        let (mut declarators, mut count) = (self.list(), 0);
        loop {
            let (start, is_pattern) = (self.start(), !self.kind().is_word());
            if is_pattern && is_using(kind) {
                return Err(self.unexpected());
            }
            let element = self.element(binds, !in_for)?;
            if element.value.is_none() && !(in_for && (self.at(Kind::In) || self.token().is_keyword(Kind::Of))) {
                self.check_no_initializer(start, kind, is_pattern, element.target)?;
            }
            self.push(&mut declarators, element);
            count += 1;
            if !self.eat(Kind::Comma) {
                let declaration = Declaration { kind, declarators: declarators.into_bump_slice() };
                return Ok(Declarators { declaration, count, last: element, last_is_pattern: is_pattern });
            }
        }
    }

    fn check_no_initializer(
        &mut self,
        start: u32,
        kind: DeclarationKind,
        is_pattern: bool,
        target: Pattern,
    ) -> Result<()> {
        let what = match kind {
            _ if is_pattern => "destructuring",
            DeclarationKind::Const => "const",
            DeclarationKind::Using => "using",
            DeclarationKind::AwaitUsing => "await using",
            DeclarationKind::Let => return Ok(()),
            DeclarationKind::Var => {
                if let Pattern::Target(Expr { kind: ExprKind::Identifier(identifier), .. }) = target {
                    self.scopes.set_usage(identifier.reference, Usage::ASSIGNED, false);
                }
                return Ok(());
            }
        };
        Err(self.fail(self.span_from(start), format!("Missing initializer in {what} declaration")))
    }
}

pub(super) fn is_using(kind: DeclarationKind) -> bool {
    matches!(kind, DeclarationKind::Using | DeclarationKind::AwaitUsing)
}
