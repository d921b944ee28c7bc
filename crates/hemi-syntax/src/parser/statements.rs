//! Statements other than loops and declarations.

use super::patterns::Binds;
use super::{Parser, Result, StmtResult};
use crate::ast::{Block, Case, Catch, DeclarationKind, Expr, Stmt, StmtKind, Str, Try};
use crate::atoms::Atom;
use crate::context::Context;
use crate::lexer::{Kind, Token};
use crate::scope::ScopeKind;
use bumpalo::collections::Vec as List;

pub(super) struct Label {
    name: Atom,
    /// Where the labeled statement starts, after any further labels.
    statement: u32,
    is_loop: bool,
}

const SINGLE_STATEMENT: &str = "Lexical declaration cannot appear in a single-statement context";

impl<'a> Parser<'a, '_> {
    /// Adds to `list` until a token that ends a list of statements.
    #[inline]
    pub(super) fn statements(&mut self, mut list: List<'a, &'a Stmt<'a>>) -> Result<&'a [&'a Stmt<'a>]> {
        while !matches!(self.kind(), Kind::RightBrace | Kind::Case | Kind::Default | Kind::End) {
            let statement = self.statement_or_declaration()?;
            self.push(&mut list, statement);
        }
        Ok(list.into_bump_slice())
    }

    #[inline(always)]
    pub(super) fn statement_or_declaration(&mut self) -> StmtResult<'a> {
        self.any_statement(true)
    }

    #[inline(always)]
    pub(super) fn statement(&mut self) -> StmtResult<'a> {
        self.any_statement(false)
    }

    fn any_statement(&mut self, allow_declaration: bool) -> StmtResult<'a> {
        self.check_guard()?;
        let start = self.start();
        match self.kind() {
            Kind::LeftBrace => self.block().map(|block| self.stmt(start, |_| StmtKind::Block(block))),
            Kind::If => self.if_statement(),
            Kind::Return => self.return_statement(),
            Kind::Var => self.declaration_statement(DeclarationKind::Var),
            Kind::Const if allow_declaration => self.declaration_statement(DeclarationKind::Const),
            Kind::Let | Kind::Using | Kind::Await => match self.declaration_kind(false) {
                Some(kind) if allow_declaration => self.declaration_statement(kind),
                Some(DeclarationKind::Let)
                    if let next = self.lexer.peek()
                        && (next.kind == Kind::LeftBracket || !next.follows_newline) =>
                {
                    Err(self.fail_here(SINGLE_STATEMENT))
                }
                _ => self.expression_or_labeled(allow_declaration),
            },
            Kind::Function if allow_declaration => self.function_declaration(None),
            Kind::Function => Err(self.misplaced_function()),
            Kind::Async if self.at_async_function() => match allow_declaration {
                true => self.function_declaration(None),
                false => {
                    Err(self.fail_here("Async functions can only be declared at the top level or inside a block."))
                }
            },
            Kind::Class if allow_declaration => self.class_declaration(None),
            Kind::Class => Err(self.unexpected()),
            Kind::For => self.for_statement(),
            Kind::While => self.while_statement(),
            Kind::Do => self.do_statement(),
            Kind::Break | Kind::Continue => self.jump_statement(),
            Kind::Switch => self.switch_statement(),
            Kind::Throw => self.throw_statement(),
            Kind::Try => self.try_statement(),
            Kind::With => self.with_statement(),
            Kind::Semicolon => {
                self.advance();
                Ok(self.stmt(start, |_| StmtKind::Empty))
            }
            Kind::Debugger => {
                self.advance();
                self.semicolon().map(|()| self.stmt(start, |_| StmtKind::Debugger))
            }
            _ => self.expression_or_labeled(allow_declaration),
        }
    }

    fn misplaced_function(&mut self) -> super::Failure {
        self.fail_here(match self.is_strict() {
            true => "In strict mode code, functions can only be declared at top level or inside a block.",
            false => {
                "In non-strict mode code, functions can only be declared at top level, inside a block, \
                or as the body of an if statement."
            }
        })
    }

    #[inline(always)]
    fn expression_or_labeled(&mut self, allow_function: bool) -> StmtResult<'a> {
        let first = self.token();
        let expression = self.expression(true)?;
        if self.at(Kind::Colon)
            && self.end() == first.end
            && let Some(label) = self.as_identifier(expression)
        {
            self.scopes.retract(label.reference, first.start);
            return self.labeled_statement(first, allow_function);
        }
        if !self.eat(Kind::Semicolon) && !self.at_statement_end() {
            return Err(self.missing_semicolon(first));
        }
        Ok(self.stmt(first.start, |_| StmtKind::Expression(expression)))
    }

    #[cold]
    fn missing_semicolon(&mut self, first: Token) -> super::Failure {
        match self.end().checked_sub(5).map(|start| &self.lexer.bytes[start as usize..self.end() as usize]) {
            Some(b"await") if first.kind == Kind::Await => {
                self.fail(first.span(), "await is only valid in async functions and the top level bodies of modules")
            }
            _ => self.unexpected(),
        }
    }

    /// At the colon.
    #[inline(never)]
    fn labeled_statement(&mut self, token: Token, allow_function: bool) -> StmtResult<'a> {
        let label = self.name(token);
        let name = self.atom(token);
        if self.labels.iter().any(|other| other.name == name) {
            return Err(self.fail(token.span(), format!("Label '{label}' has already been declared")));
        }
        self.advance();
        if self.at(Kind::Function) && allow_function {
            // Nothing in a function can break to the label.
            return self.sloppy_function_declaration();
        }
        self.labels.push(Label { name, statement: token.start, is_loop: false });
        let (statement, is_loop) = (self.start(), matches!(self.kind(), Kind::For | Kind::While | Kind::Do));
        for other in self.labels.iter_mut().rev().take_while(|other| other.statement == token.start) {
            (other.statement, other.is_loop) = (statement, is_loop);
        }
        let first = self.token();
        let body = match first.kind.is_identifier() && self.lexer.peek().kind == Kind::Colon {
            true => self.check_guard().and_then(|()| self.expression_or_labeled(allow_function)),
            false => self.statement(),
        }?;
        self.labels.pop();
        if let StmtKind::Function { .. } = body.kind {
            return Ok(body);
        }
        Ok(self.stmt(token.start, |_| StmtKind::Labeled { label, body }))
    }

    /// A function after a label or as the branch of an `if` (Annex B).
    fn sloppy_function_declaration(&mut self) -> StmtResult<'a> {
        if self.is_strict() {
            return Err(self.misplaced_function());
        }
        if self.lexer.peek().kind == Kind::Star {
            return Err(self.fail_here("Generators can only be declared at the top level or inside a block."));
        }
        self.function_declaration(None)
    }

    #[inline]
    pub(super) fn block(&mut self) -> Result<Block<'a>> {
        let scope = self.scopes.open(ScopeKind::Block, self.start());
        let statements = self.braced_statements()?;
        self.scopes.close();
        Ok(Block { scope, statements })
    }

    #[inline(always)]
    pub(super) fn braced_statements(&mut self) -> Result<&'a [&'a Stmt<'a>]> {
        self.expect(Kind::LeftBrace)?;
        let statements = self.statements(self.list())?;
        self.expect(Kind::RightBrace).map(|()| statements)
    }

    /// A keyword, then an expression in parentheses.
    #[inline(always)]
    pub(super) fn condition(&mut self) -> Result<&'a Expr<'a>> {
        self.advance();
        self.expect(Kind::LeftParen)?;
        let test = self.expression(true)?;
        self.expect(Kind::RightParen).map(|()| test)
    }

    #[inline(never)]
    fn if_statement(&mut self) -> StmtResult<'a> {
        let start = self.start();
        let test = self.condition()?;
        let then = self.branch()?;
        let otherwise = if self.eat(Kind::Else) { Some(self.branch()?) } else { None };
        Ok(self.stmt(start, |_| StmtKind::If { test, then, otherwise }))
    }

    #[inline(always)]
    fn branch(&mut self) -> StmtResult<'a> {
        if self.at(Kind::Function) { self.function_as_branch() } else { self.statement() }
    }

    #[cold]
    fn function_as_branch(&mut self) -> StmtResult<'a> {
        let start = self.start();
        let scope = self.scopes.open(ScopeKind::Block, start);
        let function = self.sloppy_function_declaration()?;
        self.scopes.close();
        Ok(self.stmt(start, |arena| StmtKind::Block(Block { scope, statements: arena.alloc([function]) })))
    }

    #[inline(never)]
    fn return_statement(&mut self) -> StmtResult<'a> {
        if !self.context.contains(Context::RETURN) {
            return Err(self.fail_here("Illegal return statement"));
        }
        let start = self.start();
        self.advance();
        let value = if self.at_statement_end() { None } else { Some(self.expression(true)?) };
        self.semicolon()?;
        Ok(self.stmt(start, |_| StmtKind::Return(value)))
    }

    #[inline(never)]
    fn throw_statement(&mut self) -> StmtResult<'a> {
        let start = self.start();
        self.advance();
        if self.token().follows_newline {
            return Err(self.fail(self.span_from(start), "Illegal newline after throw"));
        }
        let value = self.expression(true)?;
        self.semicolon()?;
        Ok(self.stmt(start, |_| StmtKind::Throw(value)))
    }

    #[inline(never)]
    fn jump_statement(&mut self) -> StmtResult<'a> {
        let (start, is_break) = (self.start(), self.at(Kind::Break));
        self.advance();
        let label = if self.at_statement_end() { None } else { Some(self.jump_label(is_break)?) };
        if label.is_none() && !self.context.contains(if is_break { Context::BREAK } else { Context::CONTINUE }) {
            let message = match is_break {
                true => "Illegal break statement",
                false => "Illegal continue statement: no surrounding iteration statement",
            };
            return Err(self.fail(self.span_from(start), message));
        }
        self.semicolon()?;
        Ok(self.stmt(start, |_| if is_break { StmtKind::Break(label) } else { StmtKind::Continue(label) }))
    }

    fn jump_label(&mut self, is_break: bool) -> Result<Str<'a>> {
        let token = self.token();
        self.check_identifier(token)?;
        let label = self.identifier_name()?;
        let name = self.atom(token);
        let message = match self.labels.iter().rfind(|other| other.name == name) {
            Some(found) if is_break || found.is_loop => return Ok(label),
            Some(_) => format!("Illegal continue statement: '{label}' does not denote an iteration statement"),
            None => format!("Undefined label '{label}'"),
        };
        Err(self.fail(token.span(), message))
    }

    #[inline(never)]
    fn switch_statement(&mut self) -> StmtResult<'a> {
        let start = self.start();
        let discriminant = self.condition()?;
        let scope = self.scopes.open(ScopeKind::Switch, self.start());
        self.expect(Kind::LeftBrace)?;
        let (mut cases, mut has_default) = (self.list(), false);
        while !self.eat(Kind::RightBrace) {
            if self.at(Kind::Default) && std::mem::replace(&mut has_default, true) {
                return Err(self.fail_here("More than one default clause in switch statement"));
            }
            let test = match self.eat(Kind::Default) {
                true => None,
                false => Some(self.expect(Kind::Case).and_then(|()| self.expression(true))?),
            };
            self.expect(Kind::Colon)?;
            let statements =
                self.in_context(self.context | Context::BREAK, |parser| parser.statements(parser.list()))?;
            self.push(&mut cases, Case { test, statements });
        }
        self.scopes.close();
        Ok(self.stmt(start, |_| StmtKind::Switch { discriminant, scope, cases: cases.into_bump_slice() }))
    }

    #[inline(never)]
    fn try_statement(&mut self) -> StmtResult<'a> {
        let start = self.start();
        self.advance();
        let block = self.block()?;
        let catch = if self.eat(Kind::Catch) { Some(self.catch_clause()?) } else { None };
        let finally = if self.eat(Kind::Finally) { Some(self.block()?) } else { None };
        if catch.is_none() && finally.is_none() {
            return Err(self.fail_here("Missing catch or finally after try"));
        }
        Ok(self.stmt(start, |arena| StmtKind::Try(arena.alloc(Try { block, catch, finally }))))
    }

    fn catch_clause(&mut self) -> Result<Catch<'a>> {
        let (scope, mut parameter) = (self.scopes.open(ScopeKind::Catch, self.start()), None);
        if self.eat(Kind::LeftParen) {
            parameter = Some(self.pattern(if self.kind().is_word() { Binds::SimpleCatch } else { Binds::Catch })?);
            self.expect(Kind::RightParen)?;
        }
        let block = self.block()?;
        self.scopes.close();
        Ok(Catch { scope, parameter, block })
    }

    #[inline(never)]
    fn with_statement(&mut self) -> StmtResult<'a> {
        if self.is_strict() {
            return Err(self.fail_here("Strict mode code may not include a with statement"));
        }
        let start = self.start();
        let object = self.condition()?;
        let scope = self.scopes.open(ScopeKind::With, self.start());
        self.scopes.declare_object();
        let body = self.statement()?;
        self.scopes.close();
        Ok(self.stmt(start, |_| StmtKind::With { object, scope, body }))
    }
}
