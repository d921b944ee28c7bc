//! Classes.
//!
//! Invariant: the fields of a class are statements of two synthetic methods, one for instances and one for the class.
//! Their scopes are opened again for each field, and they are built whenever the code around the class is.

use super::errors::STRICT_RESERVED;
use super::functions::new_function;
use super::objects::starts_key;
use super::patterns::Binds;
use super::{ANY_STATEMENT, ExprResult, List, OTHER, Parser, Result, StmtResult};
use crate::ast::{
    Block, Body, Class, ClassMember, ExprKind, FieldKey, Function, FunctionCode, FunctionKind, Identifier, PropertyKey,
    Stmt, StmtKind, Str,
};
use crate::atoms::Atom;
use crate::context::Context;
use crate::lexer::{Kind, Token};
use crate::saved::Header;
use crate::scope::{Implicit, Member, ScopeKind};
use crate::{BindingId, ScopeId, Span};

struct Initializer<'a> {
    /// The scope around it and its own, once it has any code.
    scopes: Option<(ScopeId, ScopeId)>,
    home: Option<ScopeId>,
    implicit: Implicit,
    statements: List<'a, &'a Stmt<'a>>,
    has_private_methods: bool,
}

struct Members<'a> {
    constructor_kind: FunctionKind,
    has_constructor: bool,
    constructor: Option<&'a Function<'a>>,
    list: List<'a, ClassMember<'a>>,
    private_names: List<'a, (BindingId, Str<'a>)>,
    /// For instances, and for the class.
    initializers: [Initializer<'a>; 2],
}

impl<'a> Parser<'a, '_> {
    #[inline(never)]
    pub(super) fn class_expression(&mut self) -> ExprResult<'a> {
        let start = self.start();
        let name = self.class_name()?;
        Ok(self.class(start, name)?.map_or(OTHER, |class| self.expr(start, ExprKind::Class(class))))
    }

    /// `default_name` is declared if the class has none, after `export default`.
    #[inline(never)]
    pub(super) fn class_declaration(&mut self, default_name: Option<Str<'a>>) -> StmtResult<'a> {
        let start = self.start();
        let Some(token) = self.class_name()? else {
            let Some(name) = default_name else { return Err(self.unexpected()) };
            let value = self.class(start, None)?.map_or(OTHER, |class| self.expr(start, ExprKind::Class(class)));
            return self.default_export(start, name, value);
        };
        let binding = self.declare(token, Binds::Let)?;
        let Some(class) = self.class(start, Some(token))? else { return Ok(ANY_STATEMENT) };
        self.scopes.initialize(binding.0..binding.0 + 1, self.end());
        let name = self.declared_identifier(token, binding);
        Ok(self.stmt(start, |_| StmtKind::Class { name, class }))
    }

    /// Takes `class` and any name.
    fn class_name(&mut self) -> Result<Option<Token>> {
        self.advance();
        let token = self.token();
        match token.kind {
            Kind::Extends | Kind::LeftBrace => return Ok(None),
            kind if kind.is_reserved_in_strict_code() => return Err(self.fail_here(STRICT_RESERVED)),
            _ => self.in_context(self.context | Context::STRICT, |parser| parser.check_binding(token))?,
        }
        self.advance();
        Ok(Some(token))
    }

    /// After the name. `None` if no tree is being built.
    fn class(&mut self, start: u32, name: Option<Token>) -> Result<Option<&'a Class<'a>>> {
        self.check_guard()?;
        let outer = self.context;
        self.context |= Context::STRICT;
        let scope = self.scopes.open(ScopeKind::Block, start);
        let binding = name.map(|token| {
            let atom = self.atom(token);
            self.scopes.declare_class_name(atom)
        });
        let heritage = if self.eat(Kind::Extends) { Some(self.left_hand_side()?) } else { None };
        let body_scope = self.scopes.open(ScopeKind::ClassBody, self.start());
        let mut members = self.class_members(heritage.is_some())?;
        let (span, name) = (self.span_from(start), name.map(|token| self.name(token)));

        let class = self.is_building.then(|| {
            let instance_initializer = self.finish_initializer(&mut members, false, span, name);
            let instance_initializer = instance_initializer.map(|function| (function, self.scopes.declare_object()));
            let static_initializer = self.finish_initializer(&mut members, true, span, name);
            let constructor = members
                .constructor
                .copied()
                .unwrap_or_else(|| self.default_constructor(members.constructor_kind, span));
            &*self.arena.alloc(Class {
                scope,
                binding,
                heritage,
                body_scope,
                private_names: members.private_names.into_bump_slice(),
                constructor: self.arena.alloc(Function { name, span, ..constructor }),
                members: members.list.into_bump_slice(),
                instance_initializer,
                static_initializer,
            })
        });
        self.scopes.close();
        if let Some(binding) = binding {
            self.scopes.initialize(binding.0..binding.0 + 1, self.end());
        }
        self.scopes.close();
        self.context = outer;
        Ok(class)
    }

    fn class_members(&mut self, is_derived: bool) -> Result<Members<'a>> {
        let initializer = |_| Initializer {
            scopes: None,
            home: None,
            implicit: Implicit::default(),
            statements: self.list(),
            has_private_methods: false,
        };
        let mut members = Members {
            constructor_kind: if is_derived { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor },
            has_constructor: false,
            constructor: None,
            list: self.list(),
            private_names: self.list(),
            initializers: std::array::from_fn(initializer),
        };
        self.expect(Kind::LeftBrace)?;
        while !self.eat(Kind::RightBrace) {
            if !self.eat(Kind::Semicolon) {
                self.class_member(&mut members)?;
            }
        }
        Ok(members)
    }

    fn class_member(&mut self, members: &mut Members<'a>) -> Result<()> {
        let is_static = self.token().is_keyword(Kind::Static) && {
            let next = self.lexer.peek().kind;
            starts_key(next) || matches!(next, Kind::Star | Kind::LeftBrace)
        };
        if is_static {
            self.advance();
            if self.at(Kind::LeftBrace) {
                return self.in_initializer(&mut members.initializers[1], Self::static_block);
            }
        }
        let start = self.start();
        let modifiers = self.method_modifiers();
        let token = self.token();
        let public_key = if self.eat(Kind::PrivateName) { None } else { Some(self.property_key()?) };
        let header = modifiers.or(self.at(Kind::LeftParen).then(|| Header::new(FunctionKind::Method, false, false)));
        let key = match public_key {
            Some(key) => key,
            None => PropertyKey::Private(self.private_member(members, token, is_static, header)?),
        };
        let is_named = |text| matches!(key, PropertyKey::Named(name) if name == text);
        if is_static && is_named("prototype") {
            return Err(self.fail(token.span(), "Classes may not have a static property named 'prototype'"));
        }
        match header {
            None if is_named("constructor") => {
                Err(self.fail(token.span(), "Classes may not have a field named 'constructor'"))
            }
            None => self.field(members, start, is_static, key),
            Some(header) if is_named("constructor") && !is_static => {
                let message = match header.kind {
                    _ if header.is_generator => "Class constructor may not be a generator",
                    _ if header.is_async => "Class constructor may not be an async method",
                    FunctionKind::Getter | FunctionKind::Setter => "Class constructor may not be an accessor",
                    _ if members.has_constructor => "A class may only have one constructor",
                    _ => {
                        members.has_constructor = true;
                        members.constructor =
                            self.method(start, Header { kind: members.constructor_kind, ..header }, key)?;
                        return Ok(());
                    }
                };
                Err(self.fail(token.span(), message))
            }
            Some(header) => {
                let function = self.method(start, header, key)?;
                members.list.extend(function.map(|function| ClassMember::Method { is_static, key, function }));
                Ok(())
            }
        }
    }

    /// Declares a private name. Only a field has no `header`.
    fn private_member(
        &mut self,
        members: &mut Members<'a>,
        token: Token,
        is_static: bool,
        header: Option<Header>,
    ) -> Result<Identifier<'a>> {
        let name = self.name(token);
        if name == "#constructor" {
            return Err(self.fail(token.span(), "Classes may not have a field named 'constructor'"));
        }
        let mut member = match header.map(|header| header.kind) {
            None => Member::FIELD,
            Some(FunctionKind::Getter) => Member::GETTER,
            Some(FunctionKind::Setter) => Member::SETTER,
            Some(_) => Member::METHOD,
        };
        member.set(Member::STATIC, is_static);
        let atom = self.atom(token);
        let binding = self.scopes.declare_private(atom, member).map_err(|_| self.redeclared(token))?;
        match header {
            None => self.push(&mut members.private_names, (binding, name)),
            Some(_) => members.initializers[usize::from(is_static)].has_private_methods = true,
        }
        Ok(self.declared_identifier(token, binding))
    }

    fn field(&mut self, members: &mut Members<'a>, start: u32, is_static: bool, key: PropertyKey<'a>) -> Result<()> {
        let (key, name) = match key {
            PropertyKey::Named(name) => (FieldKey::Named(name), Some(name)),
            PropertyKey::Private(identifier) => (FieldKey::Private(identifier), Some(identifier.name)),
            PropertyKey::Computed(key) => {
                let binding = self.scopes.declare_hidden(Atom::ANONYMOUS);
                self.push(&mut members.list, ClassMember::FieldKey(key, binding));
                (FieldKey::Computed(binding), None)
            }
        };
        self.in_initializer(&mut members.initializers[usize::from(is_static)], |parser| {
            let value = if parser.eat(Kind::Assign) { Some(parser.assignment(true)?) } else { None };
            let value = value.map(|value| name.map_or(value, |name| parser.named(value, name)));
            Ok(parser.stmt(start, |_| StmtKind::Field { key, value }))
        })?;
        self.semicolon()
    }

    fn static_block(&mut self) -> StmtResult<'a> {
        let (start, labels) = (self.start(), std::mem::take(&mut self.labels));
        self.context |= Context::STATIC_BLOCK;
        let scope = self.scopes.open(ScopeKind::Body, start);
        let statements = self.braced_statements()?;
        self.scopes.close();
        self.labels = labels;
        Ok(self.stmt(start, |_| StmtKind::Block(Block { scope, statements })))
    }

    /// Adds the statement that `parse` reads to an initializer.
    fn in_initializer(
        &mut self,
        initializer: &mut Initializer<'a>,
        parse: impl FnOnce(&mut Self) -> StmtResult<'a>,
    ) -> Result<()> {
        self.open_initializer(initializer);
        let context = Context::STRICT | Context::NEW_TARGET | Context::SUPER_PROPERTY | Context::INITIALIZER;
        let statement = self.in_context(self.context & Context::MODULE | context, parse)?;
        self.push(&mut initializer.statements, statement);
        self.close_initializer(initializer);
        Ok(())
    }

    fn open_initializer(&mut self, initializer: &mut Initializer<'a>) {
        if let Some((home, own)) = initializer.scopes {
            self.scopes.reopen(home);
            self.scopes.reopen(own);
        } else {
            let start = self.scopes.start();
            initializer.scopes =
                Some((self.scopes.open(ScopeKind::Home, start), self.scopes.open(ScopeKind::Function, start)));
        }
    }

    fn close_initializer(&mut self, initializer: &mut Initializer<'a>) {
        initializer.implicit = self.scopes.close_initializer(self.end());
        initializer.home = self.scopes.close_home();
    }

    fn finish_initializer(
        &mut self,
        members: &mut Members<'a>,
        is_static: bool,
        span: Span,
        class_name: Option<Str<'a>>,
    ) -> Option<&'a Function<'a>> {
        let initializer = &mut members.initializers[usize::from(is_static)];
        if initializer.has_private_methods {
            let brand = self.scopes.declare_hidden(if is_static { Atom::STATIC_BRAND } else { Atom::BRAND });
            members.private_names.push((brand, class_name.unwrap_or(Str(b"anonymous"))));
            initializer.statements.insert(0, self.stmt(span.start, |_| StmtKind::Brand(brand)));
            self.open_initializer(initializer);
            self.close_initializer(initializer);
        }
        let statements = std::mem::replace(&mut initializer.statements, self.list()).into_bump_slice();
        let body = initializer.implicit.body(initializer.scopes?.1, statements);
        let name = Some(Str(if is_static { b"<static_initializer>" } else { b"<instance_members_initializer>" }));
        let function = self.synthetic_function(FunctionKind::ClassInitializer, span, body);
        Some(self.arena.alloc(Function { name, home: initializer.home, ..function }))
    }

    fn default_constructor(&mut self, kind: FunctionKind, span: Span) -> Function<'a> {
        self.scopes.open(ScopeKind::Constructor, span.start);
        let scope = self.scopes.open(ScopeKind::Function, span.start);
        if kind == FunctionKind::DerivedConstructor {
            self.super_call_references(span.start);
        }
        let body = self.scopes.close_function(kind, None, false).body(scope, &[]);
        self.scopes.close_home();
        self.synthetic_function(kind, span, Body { is_default_constructor: true, ..body })
    }

    /// A function with no parameters, as strict as the code here.
    pub(super) fn synthetic_function(&self, kind: FunctionKind, span: Span, body: Body<'a>) -> Function<'a> {
        new_function(
            Header::new(kind, false, false),
            self.is_strict(),
            0,
            span,
            FunctionCode::Parsed(self.arena.alloc(body)),
        )
    }
}
