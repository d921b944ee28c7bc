//! `import` and `export` declarations.

use super::patterns::Binds;
use super::{List, Parser, Result, StmtResult};
use crate::ast::{
    Declaration, DeclarationKind, Element, Export, Expr, ExprKind, Identifier, Import, ImportName, Module,
    ModuleRequest, Pattern, Stmt, StmtKind, Str,
};
use crate::lexer::{Kind, Token};
use crate::{BindingId, BindingKind, Span};
use foldhash::HashSet;

/// The variable behind `export default`, when there is no other.
const DEFAULT_VARIABLE: Str = Str(b"*default*");
const DEFAULT: Str = Str(b"default");

struct Entries<'a> {
    requests: List<'a, ModuleRequest<'a>>,
    imports: List<'a, Import<'a>>,
    exports: List<'a, Export<'a>>,
    exported_names: HashSet<Str<'a>>,
    /// From `export { local as name }`, which may come before the declaration.
    unresolved: Vec<(Token, Str<'a>)>,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn module_items(&mut self) -> Result<(&'a [&'a Stmt<'a>], &'a Module<'a>)> {
        let (requests, imports, exports) = (self.list(), self.list(), self.list());
        let mut entries =
            Entries { requests, imports, exports, exported_names: HashSet::default(), unresolved: Vec::new() };
        let mut statements = self.list();
        self.scopes.declare_module_record();
        while !self.at(Kind::End) {
            match self.kind() {
                Kind::Import if !matches!(self.lexer.peek().kind, Kind::LeftParen | Kind::Dot) => {
                    self.import(&mut entries)?
                }
                Kind::Export => statements.extend(self.export(&mut entries)?),
                _ => statements.push(self.statement_or_declaration()?),
            }
        }
        for (local, name) in entries.unresolved {
            let atom = self.atom(local);
            let Some(binding) = self.scopes.declared(atom) else {
                return Err(self.fail(local.span(), format!("Export '{}' is not defined in module", self.name(local))));
            };
            self.export_local(&mut entries.exports, name, binding);
        }
        let module = Module {
            requests: entries.requests.into_bump_slice(),
            imports: entries.imports.into_bump_slice(),
            exports: entries.exports.into_bump_slice(),
        };
        Ok((statements.into_bump_slice(), self.arena.alloc(module)))
    }

    fn import(&mut self, entries: &mut Entries<'a>) -> Result<()> {
        self.advance();
        if !self.at(Kind::String) {
            let has_default = self.kind().is_word();
            if has_default {
                self.import_binding(entries, ImportName::Name(DEFAULT))?;
            }
            if !has_default || self.eat(Kind::Comma) {
                self.namespace_or_named_imports(entries)?;
            }
            self.expect_word("from")?;
        }
        self.module_request(entries)
    }

    fn namespace_or_named_imports(&mut self, entries: &mut Entries<'a>) -> Result<()> {
        if self.eat(Kind::Star) {
            self.expect_word("as")?;
            return self.import_binding(entries, ImportName::Namespace);
        }
        self.expect(Kind::LeftBrace)?;
        while !self.eat(Kind::RightBrace) {
            let name = if self.text(self.lexer.peek()) == b"as" {
                self.export_name().and_then(|name| self.expect_word("as").map(|()| name))?
            } else {
                self.check_binding(self.token()).map(|()| self.name(self.token()))?
            };
            self.import_binding(entries, ImportName::Name(name))?;
            self.comma_unless(Kind::RightBrace)?;
        }
        Ok(())
    }

    fn import_binding(&mut self, entries: &mut Entries<'a>, name: ImportName<'a>) -> Result<()> {
        self.check_binding(self.token())?;
        let binding = self.declare(self.token(), Binds::Const)?;
        self.scopes.mark_imported(binding);
        entries.imports.push(Import { request: entries.requests.len(), name, binding });
        self.advance();
        Ok(())
    }

    /// The specifier, any attributes, and the end of the declaration.
    fn module_request(&mut self, entries: &mut Entries<'a>) -> Result<()> {
        let (position, specifier, mut attributes) = (self.start(), self.string_literal()?, self.list());
        if self.eat(Kind::With) {
            self.expect(Kind::LeftBrace)?;
            let mut keys = HashSet::default();
            while !self.eat(Kind::RightBrace) {
                let span = self.token().span();
                let key = if self.at(Kind::String) { self.string_literal() } else { self.identifier_name() }?;
                if !keys.insert(key) {
                    return Err(self.fail(span, format!("Import attributes has duplicate key '{key}'")));
                }
                self.expect(Kind::Colon)?;
                attributes.push((key, self.string_literal()?));
                self.comma_unless(Kind::RightBrace)?;
            }
        }
        entries.requests.push(ModuleRequest { specifier, position, attributes: attributes.into_bump_slice() });
        self.semicolon()
    }

    fn string_literal(&mut self) -> Result<Str<'a>> {
        let value = if self.at(Kind::String) { self.string() } else { Err(self.unexpected()) }?;
        self.advance();
        Ok(value)
    }

    /// <https://tc39.es/ecma262/#prod-ModuleExportName>
    fn export_name(&mut self) -> Result<Str<'a>> {
        let span = self.token().span();
        let name = if self.at(Kind::String) { self.string_literal() } else { self.identifier_name() }?;
        match str::from_utf8(name.0) {
            Ok(_) => Ok(name),
            Err(_) => Err(self.fail(span, "Invalid module export name: contains unpaired surrogate")),
        }
    }

    fn export_local(&mut self, exports: &mut List<'a, Export<'a>>, name: Str<'a>, binding: BindingId) {
        self.scopes.mark_exported(binding);
        exports.push(Export::Local { name, binding });
    }

    fn claim_export(&mut self, entries: &mut Entries<'a>, name: Str<'a>, span: Span) -> Result<()> {
        if entries.exported_names.insert(name) {
            Ok(())
        } else {
            Err(self.fail(span, format!("Duplicate export of '{name}'")))
        }
    }

    fn export(&mut self, entries: &mut Entries<'a>) -> Result<Option<&'a Stmt<'a>>> {
        let start = self.start();
        self.advance();
        let (statement, is_default) = match self.kind() {
            Kind::Star => return self.export_star(entries).map(|()| None),
            Kind::LeftBrace => return self.export_list(entries).map(|()| None),
            Kind::Default => (self.export_default()?, true),
            Kind::Var | Kind::Const | Kind::Function | Kind::Class => (self.statement_or_declaration()?, false),
            Kind::Let if self.declaration_kind(false).is_some() => (self.statement_or_declaration()?, false),
            Kind::Async if self.at_async_function() => (self.statement_or_declaration()?, false),
            _ => return Err(self.unexpected()),
        };
        for Identifier { name, reference } in declared_names(statement) {
            let binding = self.scopes.declared(self.scopes.atom(reference)).expect("the statement declared it");
            let name = if is_default { DEFAULT } else { name };
            self.claim_export(entries, name, self.span_from(start))?;
            self.export_local(&mut entries.exports, name, binding);
        }
        Ok(Some(statement))
    }

    fn export_star(&mut self, entries: &mut Entries<'a>) -> Result<()> {
        let (start, request) = (self.start(), entries.requests.len());
        self.advance();
        if self.at_word("as") {
            self.advance();
            let name = self.export_name()?;
            self.claim_export(entries, name, self.span_from(start))?;
            entries.exports.push(Export::Indirect { name, request, import: ImportName::Namespace });
        } else {
            entries.exports.push(Export::Star { request });
        }
        self.expect_word("from")?;
        self.module_request(entries)
    }

    fn export_list(&mut self, entries: &mut Entries<'a>) -> Result<()> {
        self.advance();
        let mut list = Vec::new();
        while !self.eat(Kind::RightBrace) {
            let token = self.token();
            let local = self.export_name()?;
            let name =
                if self.at_word("as") { self.expect_word("as").and_then(|()| self.export_name())? } else { local };
            self.claim_export(entries, name, self.span_from(token.start))?;
            list.push((token, local, name));
            self.comma_unless(Kind::RightBrace)?;
        }
        if self.at_word("from") {
            self.advance();
            let request = entries.requests.len();
            let export = |(_, local, name)| Export::Indirect { name, request, import: ImportName::Name(local) };
            entries.exports.extend(list.into_iter().map(export));
            return self.module_request(entries);
        }
        for (token, _, name) in list {
            self.check_identifier(token)?;
            entries.unresolved.push((token, name));
        }
        self.semicolon()
    }

    fn export_default(&mut self) -> StmtResult<'a> {
        self.advance();
        let start = self.start();
        if self.at(Kind::Function) || self.at_async_function() {
            return self.function_declaration(Some(DEFAULT_VARIABLE));
        }
        if self.at(Kind::Class) {
            return self.class_declaration(Some(DEFAULT_VARIABLE));
        }
        let value = self.assignment(true)?;
        self.semicolon()?;
        self.default_export(start, DEFAULT_VARIABLE, value)
    }

    /// `const *default* = value`
    pub(super) fn default_export(&mut self, start: u32, name: Str<'a>, value: &'a Expr<'a>) -> StmtResult<'a> {
        let atom = self.intern(name);
        let binding: BindingId = self
            .scopes
            .declare_lexical(atom, BindingKind::Const)
            .map_err(|_| self.fail(self.span_from(start), "Duplicate export of 'default'"))?;
        let identifier = Identifier { name, reference: self.scopes.bound_reference(binding, start) };
        let target = Pattern::Target(self.expr(start, ExprKind::Identifier(identifier)));
        let declarators = self.arena.alloc([Element { target, value: Some(self.named(value, DEFAULT)) }]);
        Ok(self.stmt(start, |_| StmtKind::Declaration(Declaration { kind: DeclarationKind::Const, declarators })))
    }
}

/// <https://tc39.es/ecma262/#sec-static-semantics-boundnames>
fn declared_names<'a>(statement: &Stmt<'a>) -> Vec<Identifier<'a>> {
    let mut patterns: Vec<_> = match statement.kind {
        StmtKind::Function { name, .. } | StmtKind::Class { name, .. } => return vec![name],
        StmtKind::Declaration(declaration) => declaration.declarators.iter().map(|element| element.target).collect(),
        _ => Vec::new(),
    };
    let mut names = Vec::new();
    while let Some(pattern) = patterns.pop() {
        match pattern {
            Pattern::Target(Expr { kind: ExprKind::Identifier(name), .. }) => names.push(*name),
            Pattern::Target(_) => {}
            Pattern::Array(array) => {
                patterns.extend(array.elements.iter().flatten().map(|element| element.target).chain(array.rest))
            }
            Pattern::Object(object) => {
                patterns.extend(object.properties.iter().map(|(_, element)| element.target).chain(object.rest))
            }
        }
    }
    names
}
