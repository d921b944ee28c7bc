//! Iteration statements.

use super::declarations::is_using;
use super::expressions::is_literal;
use super::{Parser, Result, StmtResult};
use crate::ScopeId;
use crate::ast::{DeclarationKind, Element, For, ForEach, ForEachKind, Pattern, Stmt, StmtKind};
use crate::context::Context;
use crate::lexer::Kind;
use crate::scope::ScopeKind;

/// What comes first in the parentheses of a `for`.
enum Head<'a> {
    /// A semicolon follows.
    Init(Option<&'a Stmt<'a>>),
    /// An `in` or `of` follows.
    Each(Element<'a>),
}

impl<'a> Parser<'a, '_> {
    fn loop_body(&mut self) -> StmtResult<'a> {
        self.in_context(self.context | Context::BREAK | Context::CONTINUE, Self::statement)
    }

    #[inline(never)]
    pub(super) fn while_statement(&mut self) -> StmtResult<'a> {
        let start = self.start();
        let test = self.condition()?;
        let body = self.loop_body()?;
        Ok(self.stmt(start, |_| StmtKind::While { test, body }))
    }

    #[inline(never)]
    pub(super) fn do_statement(&mut self) -> StmtResult<'a> {
        let start = self.start();
        self.advance();
        let body = self.loop_body()?;
        if !self.at(Kind::While) {
            return Err(self.unexpected());
        }
        let test = self.condition()?;
        self.eat(Kind::Semicolon);
        Ok(self.stmt(start, |_| StmtKind::DoWhile { body, test }))
    }

    #[inline(never)]
    pub(super) fn for_statement(&mut self) -> StmtResult<'a> {
        let start = self.start();
        self.advance();
        let is_await = self.token().is_keyword(Kind::Await) && self.context.contains(Context::AWAIT);
        if is_await {
            self.note_await();
            self.advance();
        }
        self.expect(Kind::LeftParen)?;
        let declaration = self.declaration_kind(true);
        let is_lexical = declaration.is_some_and(|kind| kind != DeclarationKind::Var);
        let scope = is_lexical.then(|| self.scopes.open(ScopeKind::Block, start));
        let first_binding = self.scopes.binding_count();
        let head = match declaration {
            Some(kind) => self.declaration_head(kind)?,
            None if self.at(Kind::Semicolon) => Head::Init(None),
            None => self.expression_head(is_await)?,
        };
        if is_await && !self.at_of() {
            return Err(self.unexpected());
        }
        let statement = match head {
            Head::Init(init) => self.for_rest(start, scope, init)?,
            Head::Each(Element { target, value: initializer }) => {
                let bindings = first_binding..self.scopes.binding_count();
                let is_in = self.at(Kind::In);
                self.advance();
                let (kind, subject) = match (is_in, is_await) {
                    (true, _) => (ForEachKind::In, self.expression(true)?),
                    (false, false) => (ForEachKind::Of, self.assignment(true)?),
                    (false, true) => (ForEachKind::AwaitOf, self.assignment(true)?),
                };
                self.scopes.initialize(bindings, self.end());
                self.expect(Kind::RightParen)?;
                let body = self.loop_body()?;
                let each = ForEach { kind, scope, declaration, target, initializer, subject, body };
                self.stmt(start, |arena| StmtKind::ForEach(arena.alloc(each)))
            }
        };
        if is_lexical {
            self.scopes.close();
        }
        Ok(statement)
    }

    fn at_of(&self) -> bool {
        self.token().is_keyword(Kind::Of)
    }

    fn for_rest(&mut self, start: u32, scope: Option<ScopeId>, init: Option<&'a Stmt<'a>>) -> StmtResult<'a> {
        self.expect(Kind::Semicolon)?;
        let test = if self.at(Kind::Semicolon) { None } else { Some(self.expression(true)?) };
        self.expect(Kind::Semicolon)?;
        let update = if self.at(Kind::RightParen) { None } else { Some(self.expression(true)?) };
        self.expect(Kind::RightParen)?;
        let body = self.loop_body()?;
        Ok(self.stmt(start, |arena| StmtKind::For(arena.alloc(For { scope, init, test, update, body }))))
    }

    fn declaration_head(&mut self, kind: DeclarationKind) -> Result<Head<'a>> {
        let start = self.start();
        let declared = self.declarators(kind, true)?;
        let is_in = self.at(Kind::In);
        if !is_in && !self.at_of() {
            return Ok(Head::Init(Some(self.stmt(start, |_| StmtKind::Declaration(declared.declaration)))));
        }
        let name = if is_in { "for-in" } else { "for-of" };
        let allows_initializer =
            is_in && kind == DeclarationKind::Var && !declared.last_is_pattern && !self.is_strict();
        let message = if declared.count > 1 {
            format!("Invalid left-hand side in {name} loop: Must have a single binding.")
        } else if declared.last.value.is_some() && !allows_initializer {
            format!("{name} loop variable declaration may not have an initializer.")
        } else if is_in && is_using(kind) {
            "Invalid 'using' in for-in loop".into()
        } else {
            return Ok(Head::Each(declared.last));
        };
        Err(self.fail(self.span_from(start), message))
    }

    fn expression_head(&mut self, is_await: bool) -> Result<Head<'a>> {
        let (first, checkpoint) = (self.token(), self.checkpoint());
        // The pattern at `first` could also be that of an assignment, so the loop's is known by its parenthesis.
        let parenthesis = self.end() - 1;
        if !self.is_known_pattern(parenthesis) {
            let expression = if is_await { self.left_hand_side() } else { self.expression(false) }?;
            if !self.at(Kind::In) && !self.at_of() {
                return Ok(Head::Init(Some(self.stmt(first.start, |_| StmtKind::Expression(expression)))));
            }
            if first.is_keyword(Kind::Let) && self.at_of() {
                return Err(self.fail(first.span(), "The left-hand side of a for-of loop may not be 'let'."));
            }
            if first.kind == Kind::LeftParen || !is_literal(expression) {
                self.check_target(first.start, expression, true, "Invalid left-hand side in for-loop")?;
                return Ok(Head::Each(Element { target: Pattern::Target(expression), value: None }));
            }
            self.rewind(checkpoint, parenthesis)?;
        }
        Ok(Head::Each(Element { target: self.assignment_pattern()?, value: None }))
    }
}
