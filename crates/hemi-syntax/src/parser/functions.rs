//! Functions: parsed, preparsed, or skipped because they were preparsed before.

use super::errors::{STRICT_EVAL_ARGUMENTS, STRICT_RESERVED};
use super::patterns::Binds;
use super::{ANY_STATEMENT, ExprResult, OTHER, Parser, Result, StmtResult};
use crate::ast::{
    Body, Class, Element, Expr, ExprKind, Function, FunctionCode, FunctionKind, Identifier, Pattern, Stmt, StmtKind,
    Str,
};
use crate::context::Context;
use crate::lexer::{Kind, Token};
use crate::saved::{Header, SavedFunction};
use crate::scope::{Implicit, LazySite, ScopeKind, Usage};
use crate::{LazyId, ScopeId, Span};

const MAX_PARAMETERS: u32 = 65534;

#[derive(Clone, Copy, Default)]
struct Parameters<'a> {
    list: &'a [Element<'a>],
    rest: Option<Pattern<'a>>,
    count: u32,
    length: u16,
    has_rest: bool,
    is_simple: bool,
    has_expressions: bool,
}

/// A function from its parameters on.
pub(super) struct Code<'a> {
    pub length: u16,
    pub is_strict: bool,
    /// If a tree is being built.
    pub body: Option<&'a Body<'a>>,
}

impl Implicit {
    /// A body with these bindings and no parameters.
    pub(super) fn body<'a>(self, scope: ScopeId, statements: &'a [&'a Stmt<'a>]) -> Body<'a> {
        let Implicit { this, new_target, function, own_name, arguments, maps_arguments } = self;
        Body {
            scope,
            inner_scope: None,
            parameters: &[],
            rest: None,
            has_simple_parameters: true,
            statements,
            this,
            new_target,
            function,
            own_name,
            arguments,
            maps_arguments,
            is_default_constructor: false,
        }
    }
}

/// An anonymous function.
pub(super) fn new_function(header: Header, is_strict: bool, length: u16, span: Span, code: FunctionCode) -> Function {
    let Header { kind, is_async, is_generator, .. } = header;
    Function { kind, is_async, is_generator, is_strict, name: None, length, span, home: None, code }
}

impl<'a> Parser<'a, '_> {
    pub(super) fn at_async_function(&self) -> bool {
        self.token().is_keyword(Kind::Async) && {
            let next = self.lexer.peek();
            next.kind == Kind::Function && !next.follows_newline
        }
    }

    /// Takes `async function *`, or as much of it as there is.
    pub(super) fn function_keywords(&mut self) -> Header {
        let is_async = self.eat(Kind::Async);
        self.advance();
        Header::new(FunctionKind::Normal, is_async, self.eat(Kind::Star))
    }

    #[inline(never)]
    pub(super) fn function_expression(&mut self) -> ExprResult<'a> {
        let start = self.start();
        let mut header = self.function_keywords();
        let name = (!self.at(Kind::LeftParen)).then(|| self.token());
        if let Some(token) = name {
            self.in_context(self.parameter_context(header), |parser| parser.check_binding(token))?;
            header.own_name = Some(self.atom(token));
            self.advance();
        }
        let function = self.named_function(start, header, name, start == self.eager_at)?;
        Ok(function.map_or(OTHER, |function| self.expr(start, ExprKind::Function(function))))
    }

    /// `default_name` is declared if the function has none, after `export default`.
    #[inline(never)]
    pub(super) fn function_declaration(&mut self, default_name: Option<Str<'a>>) -> StmtResult<'a> {
        let start = self.start();
        let header = self.function_keywords();
        let token = self.token();
        let name = match (token.kind, default_name) {
            (Kind::LeftParen, Some(name)) => name,
            (Kind::LeftParen, None) => return Err(self.fail_here("Function statements require a function name")),
            _ => self.check_binding(token).and_then(|()| self.identifier_name())?,
        };
        let atom = if token.kind == Kind::LeftParen { self.intern(name) } else { self.atom(token) };
        let is_sloppy_plain = !self.is_strict() && !header.is_async && !header.is_generator;
        let binding =
            self.scopes.declare_function(atom, token.end, is_sloppy_plain).map_err(|_| self.redeclared(token))?;
        let token = Some(token).filter(|token| token.kind != Kind::LeftParen);
        let Some(function) = self.named_function(start, header, token, false)? else {
            return Ok(ANY_STATEMENT);
        };
        if let Some(site) = self.lazy.last_mut() {
            site.position = self.scopes.start();
        }
        let name = Identifier { name, reference: self.scopes.bound_reference(binding, start) };
        let var = self.scopes.block_function_var(binding, start);
        let function = if token.is_some() {
            function
        } else {
            self.arena.alloc(Function { name: Some(Str(b"default")), ..*function })
        };
        Ok(self.stmt(start, |_| StmtKind::Function { name, function, var }))
    }

    fn named_function(
        &mut self,
        start: u32,
        header: Header,
        name: Option<Token>,
        is_eager: bool,
    ) -> Result<Option<&'a Function<'a>>> {
        let function = self.function(start, header, is_eager)?;
        if let Some(token) = name
            && self.last_function_was_strict
            && self.is_first_parse()
        {
            self.check_strict_name(token.kind, token.span())?;
        }
        Ok(function
            .map(|function| &*self.arena.alloc(Function { name: name.map(|token| self.name(token)), ..function })))
    }

    /// For a name that was read before a `"use strict"` that covers it.
    fn check_strict_name(&mut self, kind: Kind, span: Span) -> Result<()> {
        match kind {
            Kind::Arguments | Kind::Eval => Err(self.fail(span, STRICT_EVAL_ARGUMENTS)),
            _ if kind.is_reserved_in_strict_code() => Err(self.fail(span, STRICT_RESERVED)),
            _ => Ok(()),
        }
    }

    /// From the `async` or the parameters on.
    #[inline(never)]
    pub(super) fn arrow_function(&mut self, is_async: bool, allow_in: bool, is_eager: bool) -> ExprResult<'a> {
        let start = self.start();
        let function =
            self.function(start, Header { allow_in, ..Header::new(FunctionKind::Arrow, is_async, false) }, is_eager)?;
        Ok(function.map_or(OTHER, |function| self.expr(start, ExprKind::Function(self.arena.alloc(function)))))
    }

    /// <https://tc39.es/ecma262/#sec-runtime-semantics-namedevaluation>
    #[inline(always)]
    pub(super) fn named(&self, value: &'a Expr<'a>, name: Str<'a>) -> &'a Expr<'a> {
        if value.is_anonymous_function() { self.with_name(value, name) } else { value }
    }

    fn with_name(&self, value: &'a Expr<'a>, name: Str<'a>) -> &'a Expr<'a> {
        let rename = |function: &Function<'a>| &*self.arena.alloc(Function { name: Some(name), ..*function });
        let kind = match value.kind {
            ExprKind::Function(function) => ExprKind::Function(rename(function)),
            ExprKind::Class(class) => {
                ExprKind::Class(self.arena.alloc(Class { constructor: rename(class.constructor), ..*class }))
            }
            other => other,
        };
        self.arena.alloc(Expr { kind, span: value.span })
    }

    /// Any function from its parameters on, with no name yet. `None` if no tree is being built.
    #[inline(always)]
    pub(super) fn function(&mut self, start: u32, header: Header, is_eager: bool) -> Result<Option<Function<'a>>> {
        let index = if !self.is_first_parse() {
            self.skip_function()
        } else if is_eager && self.is_building {
            return self.eager_function(start, header).map(Some);
        } else {
            self.preparse_function(header)?
        };
        let SavedFunction { header, length, is_strict, .. } = self.saved.functions[index as usize];
        Ok(self.is_building.then(|| {
            let code = FunctionCode::Lazy(LazyId(self.lazy.len() as u32));
            self.lazy.push(LazySite { index, scope: self.scopes.current(), position: start });
            new_function(header, is_strict, length, self.span_from(start), code)
        }))
    }

    pub(super) fn eager_function(&mut self, start: u32, header: Header) -> Result<Function<'a>> {
        let Code { length, is_strict, body } = self.function_code(header)?;
        let code = FunctionCode::Parsed(body.expect("a tree is being built"));
        Ok(new_function(header, is_strict, length, self.span_from(start), code))
    }

    /// Returns the function's index among those saved.
    fn preparse_function(&mut self, header: Header) -> Result<u32> {
        let (start, context, mark) = (self.start(), self.context, self.scopes.mark());
        let functions = &mut self.saved.to_mut().functions;
        let index = functions.len();
        functions.push(SavedFunction {
            header,
            context,
            start,
            end: 0,
            length: 0,
            is_strict: false,
            free_variables: 0..0,
            next: 0,
        });

        let was_building = std::mem::replace(&mut self.is_building, false);
        let Code { length, is_strict, .. } = self.function_code(header)?;
        self.is_building = was_building;

        let (end, saved) = (self.end(), self.saved.to_mut());
        let first_free = saved.free_variables.len() as u32;
        self.scopes.summarize(mark, &mut saved.free_variables);
        let (free_variables, next) = (first_free..saved.free_variables.len() as u32, saved.functions.len() as u32);
        saved.functions[index] = SavedFunction { header, context, start, end, length, is_strict, free_variables, next };
        Ok(index as u32)
    }

    fn skip_function(&mut self) -> u32 {
        let index = self.next_saved;
        let SavedFunction { start, end, next, ref free_variables, .. } = self.saved.functions[index as usize];
        debug_assert_eq!(start, self.start());
        for variable in &self.saved.free_variables[free_variables.start as usize..free_variables.end as usize] {
            let usage = if variable.is_assigned { Usage::CAPTURED | Usage::ASSIGNED } else { Usage::CAPTURED };
            self.scopes.reference(variable.atom, start, usage);
        }
        self.set_next_saved(next);
        self.lexer.seek(end);
        index
    }

    fn parameter_context(&self, header: Header) -> Context {
        let fresh = self.context & (Context::STRICT | Context::MODULE) | Context::NEW_TARGET;
        let mut context = match header.kind {
            FunctionKind::Arrow => self.context,
            FunctionKind::Normal => fresh,
            FunctionKind::DerivedConstructor => fresh | Context::SUPER_PROPERTY | Context::SUPER_CALL,
            _ => fresh | Context::SUPER_PROPERTY,
        };
        context |= if header.is_async { Context::AWAIT } else { Context::empty() };
        context |= if header.is_generator { Context::YIELD } else { Context::empty() };
        context | Context::PARAMETERS
    }

    fn function_code(&mut self, header: Header) -> Result<Code<'a>> {
        self.check_guard()?;
        let (start, outer, labels) = (self.start(), self.context, std::mem::take(&mut self.labels));
        let scope = self.scopes.open(ScopeKind::Function, start);
        self.context = self.parameter_context(header);
        let parameters = self.parameters(header)?;
        let parameters_span = self.span_from(start);

        self.context = self.context & (Context::LEXICAL | Context::MODULE) | Context::RETURN;
        self.context.set(Context::AWAIT, header.is_async);
        self.context.set(Context::YIELD, header.is_generator);
        if header.kind == FunctionKind::Arrow {
            if self.token().follows_newline {
                return Err(self.unexpected());
            }
            self.expect(Kind::Arrow)?;
        }
        let inner_scope = parameters.has_expressions.then(|| self.scopes.open_body(self.start()));
        let statements = if header.kind == FunctionKind::Arrow && !self.at(Kind::LeftBrace) {
            self.concise_body(header.allow_in)?
        } else {
            self.expect(Kind::LeftBrace)?;
            let statements = self.function_statements(parameters.is_simple, parameters_span)?;
            self.expect(Kind::RightBrace).map(|()| statements)?
        };
        let is_strict = self.is_strict();
        let is_sloppy_simple = !is_strict && parameters.is_simple;
        if self.scopes.has_duplicate_parameter() && !(is_sloppy_simple && header.kind == FunctionKind::Normal) {
            return Err(self.fail(parameters_span, "Duplicate parameter name not allowed in this context"));
        }

        if inner_scope.is_some() {
            self.scopes.close_body(header.kind, self.end());
        }
        let implicit = self.scopes.close_function(header.kind, header.own_name, is_sloppy_simple && self.is_building);
        (self.context, self.labels) = (outer, labels);
        (self.last_function_was_strict, self.last_parameters) = (is_strict, parameters_span);
        let body = self.is_building.then(|| {
            let Parameters { list: parameters, rest, is_simple: has_simple_parameters, .. } = parameters;
            let body = implicit.body(scope, statements);
            &*self.arena.alloc(Body { inner_scope, parameters, rest, has_simple_parameters, ..body })
        });
        Ok(Code { length: parameters.length, is_strict, body })
    }

    fn concise_body(&mut self, allow_in: bool) -> Result<&'a [&'a Stmt<'a>]> {
        let start = self.start();
        let value = self.assignment(allow_in)?;
        let statement = self.stmt(start, |_| StmtKind::Return(Some(value)));
        Ok(if self.is_building { self.arena.alloc([statement]) } else { &[] })
    }

    #[inline(always)]
    fn function_statements(&mut self, has_simple_parameters: bool, parameters: Span) -> Result<&'a [&'a Stmt<'a>]> {
        let (was_strict, mut statements) = (self.is_strict(), self.list());
        if self.at(Kind::String)
            && let Some(directive) = self.directives(&mut statements)?
        {
            if !has_simple_parameters {
                return Err(
                    self.fail(directive, "Illegal 'use strict' directive in function with non-simple parameter list")
                );
            }
            if !was_strict {
                let kinds: Vec<_> =
                    self.scopes.declared_names().map(|name| Kind::of_word(self.saved.atoms.name(name).0)).collect();
                kinds.into_iter().try_for_each(|kind| self.check_strict_name(kind, parameters))?;
            }
        }
        self.statements(statements)
    }

    /// Reads a directive prologue, and returns its `"use strict"`.
    pub(super) fn directives(&mut self, statements: &mut super::List<'a, &'a Stmt<'a>>) -> Result<Option<Span>> {
        let (start, mut use_strict) = (self.start(), None);
        while self.at(Kind::String) {
            let token = self.token();
            let expression = self.expression(true)?;
            let is_directive = self.end() == token.end;
            if is_directive && matches!(self.text(token), b"'use strict'" | b"\"use strict\"") {
                use_strict = Some(token.span());
                self.context |= Context::STRICT;
                if let Some((span, escape)) =
                    self.last_legacy_string.filter(|(span, _)| (start..token.start).contains(&span.start))
                {
                    return Err(self.reject_legacy_escape(span, escape, "strict mode"));
                }
            }
            self.semicolon()?;
            self.push(statements, self.stmt(token.start, |_| StmtKind::Expression(expression)));
            if !is_directive {
                break;
            }
        }
        Ok(use_strict)
    }

    #[inline(always)]
    fn parameters(&mut self, header: Header) -> Result<Parameters<'a>> {
        let is_arrow = header.kind == FunctionKind::Arrow;
        if is_arrow && header.is_async {
            self.advance();
        }
        let (start, expressions) = (self.start(), self.pattern_expressions);
        let (mut parameters, mut list) = (Parameters { is_simple: true, ..Parameters::default() }, self.list());
        if is_arrow && !self.at(Kind::LeftParen) {
            let target = self.pattern(Binds::Parameter)?;
            self.push(&mut list, Element { target, value: None });
            return Ok(Parameters { list: list.into_bump_slice(), count: 1, length: 1, ..parameters });
        }
        self.expect(Kind::LeftParen)?;
        while !self.eat(Kind::RightParen) {
            if parameters.count == MAX_PARAMETERS {
                return Err(self.fail_here("Too many parameters in function definition (only 65534 allowed)"));
            }
            if self.eat(Kind::Ellipsis) {
                (parameters.is_simple, parameters.has_rest) = (false, true);
                parameters.rest = Some(self.rest(Binds::Parameter, Kind::RightParen)?);
                continue;
            }
            let is_name = self.kind().is_word();
            let element = self.element(Binds::Parameter, true)?;
            parameters.is_simple &= is_name && element.value.is_none();
            parameters.length += u16::from(element.value.is_none() && u32::from(parameters.length) == parameters.count);
            parameters.count += 1;
            self.push(&mut list, element);
            if !self.eat(Kind::Comma) && !self.at(Kind::RightParen) {
                return Err(self.fail_here("missing ) after formal parameters"));
            }
        }
        let message = match (header.kind, parameters.count, parameters.has_rest) {
            (FunctionKind::Getter, 1.., _) | (FunctionKind::Getter, _, true) => {
                "Getter must not have any formal parameters."
            }
            (FunctionKind::Setter, 0, true) => "Setter function argument must not be a rest parameter",
            (FunctionKind::Setter, 0 | 2.., _) | (FunctionKind::Setter, _, true) => {
                "Setter must have exactly one formal parameter."
            }
            _ => {
                let has_expressions = self.pattern_expressions != expressions;
                return Ok(Parameters { list: list.into_bump_slice(), has_expressions, ..parameters });
            }
        };
        Err(self.fail(self.span_from(start), message))
    }
}
