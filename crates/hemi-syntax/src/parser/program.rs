//! The outermost function of a parse.

use super::{Failure, Parser, Result};
use crate::ast::{Expr, Function, FunctionCode, FunctionKind, Module, Str};
use crate::context::Context;
use crate::lexer::Kind;
use crate::saved::Saved;
use crate::scope::{Implicit, ScopeKind};
use crate::{Environment, Goal, ParseError, Parsed, Scopes, Source, Span};
use std::borrow::Cow;
use std::sync::Arc;

/// What a parse found, before scope analysis is complete.
pub(crate) type Tree<'a> = (Function<'a>, Option<&'a Module<'a>>);

impl<'a> Parser<'a, '_> {
    pub fn program(&mut self, goal: Goal) -> Result<Tree<'a>> {
        self.lexer.seek(0);
        let tree = match goal {
            Goal::DynamicFunction { parameters_end } => (self.dynamic_function(parameters_end)?, None),
            _ => self.top_level(goal)?,
        };
        self.expect(Kind::End)?;
        self.check_no_pattern_error().map(|()| tree)
    }

    /// The whole source as one expression, with no scope analysis.
    pub fn lone_expression(&mut self) -> Option<&'a Expr<'a>> {
        self.lexer.seek(0);
        self.scopes.open(ScopeKind::Function, 0);
        self.expression(true).ok().filter(|_| self.at(Kind::End))
    }

    fn top_level(&mut self, goal: Goal) -> Result<Tree<'a>> {
        let (kind, scope_kind) = match goal {
            Goal::Module => (FunctionKind::Module, ScopeKind::Module),
            Goal::IndirectEval | Goal::DirectEval(_) => (FunctionKind::Eval, ScopeKind::SloppyEval),
            _ => (FunctionKind::Script, ScopeKind::Script),
        };
        let scope = self.scopes.open(scope_kind, 0);
        let (statements, module) = if kind == FunctionKind::Module {
            self.module_items().map(|(statements, module)| (statements, Some(module)))?
        } else {
            let mut statements = self.list();
            self.directives(&mut statements)?;
            if kind == FunctionKind::Eval && self.is_strict() {
                self.scopes.set_kind(ScopeKind::Function);
            }
            (self.statements(statements)?, None)
        };
        let this = self.scopes.close_program(!matches!(goal, Goal::DirectEval(_)));
        let body = Implicit { this, ..Implicit::default() }.body(scope, statements);
        let function = self.synthetic_function(kind, Span { start: 0, end: self.lexer.bytes.len() as u32 }, body);
        Ok((Function { is_async: self.has_top_level_await, ..function }, module))
    }

    pub(super) fn note_await(&mut self) {
        self.has_top_level_await |= !self.context.contains(Context::RETURN);
    }

    fn dynamic_function(&mut self, parameters_end: u32) -> Result<Function<'a>> {
        let header = self.function_keywords();
        self.advance();
        let start = self.start();
        let function = self.eager_function(0, header)?;
        if self.last_parameters != (Span { start, end: parameters_end }) {
            return Err(self.fail(self.last_parameters, "Arg string terminates parameters early"));
        }
        Ok(Function { name: Some(Str(b"anonymous")), ..function })
    }

    /// Parses the saved function at `index`.
    pub fn lazy_function(&mut self, index: u32) -> Result<Tree<'a>> {
        let (start, header) = (self.saved.functions[index as usize].start, self.saved.functions[index as usize].header);
        self.set_next_saved(index + 1);
        self.lexer.seek(start);
        Ok((self.eager_function(start, header)?, None))
    }

    /// `shared` is what the parser has borrowed, if this is not the first parse.
    pub fn finish(
        self,
        tree: Result<Tree<'a>>,
        source: &Arc<Source>,
        shared: Option<&Arc<Saved>>,
        environment: &Environment,
    ) -> std::result::Result<Parsed<'a>, ParseError> {
        let (function, module) = tree.map_err(|Failure| self.error.expect("a failure leaves its error"))?;
        let FunctionCode::Parsed(body) = function.code else { unreachable!("the outermost function is parsed") };
        let saved = match (self.saved, shared) {
            (Cow::Borrowed(_), Some(shared)) => shared.clone(),
            (saved, _) => Arc::new(saved.into_owned()),
        };
        let scopes = Scopes::new(self.scopes, self.lazy, source.clone(), saved, environment, self.guard)?;
        Ok(Parsed { function: self.arena.alloc(function), body, module, scopes })
    }
}

impl Goal<'_> {
    pub(crate) fn context(self) -> Context {
        match self {
            Goal::StrictScript => Context::STRICT,
            Goal::Module => Context::STRICT | Context::MODULE | Context::AWAIT,
            Goal::DirectEval(environment) => environment.context,
            _ => Context::empty(),
        }
    }
}
