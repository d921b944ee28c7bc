//! A compiled module: its code, and what it takes from and gives to others.

use crate::generator::Unit;
use crate::{Function, ParseError, Source};
use hashbrown::HashMap;
use hemi_base::Guard;
use hemi_syntax::ast::{self, ImportName, StmtKind, Str};
use hemi_syntax::{Arena, Goal, Place, Scopes, Slot, Variable, parse};
use std::sync::Arc;

/// The module that an `import` or `export` asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ModuleRequest {
    pub specifier: String,
    /// Keys and values from `with { ... }`, sorted by key.
    pub attributes: Vec<(String, String)>,
}

impl ModuleRequest {
    pub fn new(specifier: String, mut attributes: Vec<(String, String)>) -> ModuleRequest {
        attributes.sort();
        ModuleRequest { specifier, attributes }
    }
}

#[derive(Clone, Debug)]
pub struct Import {
    /// An index in [`ModuleCode::requests`].
    pub request: u32,
    /// `None` for the namespace.
    pub name: Option<Arc<str>>,
    /// Of the declaration's specifier in the source.
    pub position: u32,
}

#[derive(Clone, Debug)]
pub enum Export {
    /// Unless the slot `is_assigned`, its first value is its last.
    Local {
        slot: u32,
        is_assigned: bool,
    },
    Indirect(Import),
}

/// The VM makes the module's scope, with the module's record in the first slot, and closes `body` and `functions` over
/// it. The code calls [`Runtime::PublishExport`](crate::Runtime::PublishExport) after each store to an exported slot.
#[derive(Debug, Default)]
pub struct ModuleCode {
    pub name: String,
    /// An async function if the module awaits. `None` if the host made the module.
    pub body: Option<Arc<Function>>,
    /// The top-level function declarations, each with its slot.
    pub functions: Vec<(u32, Arc<Function>)>,
    pub slot_count: u32,
    /// The first slots start as `undefined`, the rest as holes.
    pub var_count: u32,
    /// Distinct, and in source order.
    pub requests: Vec<ModuleRequest>,
    /// Each with its slot.
    pub imports: Vec<(u32, Import)>,
    pub exports: HashMap<Arc<str>, Export>,
    /// The requests of `export * from`.
    pub star_exports: Vec<u32>,
}

impl ModuleCode {
    pub const RECORD_SLOT: u32 = Slot::MODULE.index;

    /// A module with no code, whose exports have the slots after the record's, in order.
    pub fn synthetic<'a>(name: &str, exports: impl ExactSizeIterator<Item = &'a str>) -> ModuleCode {
        let slot_count = exports.len() as u32 + 1;
        let exports = exports.zip(1..).map(|(name, slot)| (name.into(), Export::Local { slot, is_assigned: false }));
        ModuleCode { name: name.to_owned(), slot_count, exports: exports.collect(), ..ModuleCode::default() }
    }

    fn add_entries(&mut self, entries: &ast::Module, scopes: &Scopes) {
        let mut indices = HashMap::new();
        let mut add_request = |node: &ast::ModuleRequest| {
            let attributes = node.attributes.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
            *indices.entry(ModuleRequest::new(node.specifier.to_string(), attributes)).or_insert_with_key(|request| {
                self.requests.push(request.clone());
                self.requests.len() as u32 - 1
            })
        };
        let requests: Vec<u32> = entries.requests.iter().map(&mut add_request).collect();
        let import = |request: usize, name| Import {
            request: requests[request],
            position: entries.requests[request].position,
            name: if let ImportName::Name(name) = name { Some(shared(name)) } else { None },
        };
        let imports =
            entries.imports.iter().map(|it| (slot_of(scopes.binding(it.binding)), import(it.request, it.name)));
        self.imports = imports.collect();
        let imported: HashMap<_, _> = self.imports.iter().map(|(slot, import)| (*slot, import)).collect();
        for export in entries.exports {
            let (name, export) = match *export {
                ast::Export::Star { request } => {
                    self.star_exports.push(requests[request]);
                    continue;
                }
                ast::Export::Indirect { name, request, import: from } => {
                    (name, Export::Indirect(import(request, from)))
                }
                ast::Export::Local { name, binding } => {
                    let variable = scopes.binding(binding);
                    let local = Export::Local { slot: slot_of(variable), is_assigned: variable.is_assigned };
                    (name, imported.get(&slot_of(variable)).map_or(local, |&import| Export::Indirect(import.clone())))
                }
            };
            self.exports.insert(shared(name), export);
        }
    }
}

pub fn compile_module(source: Arc<Source>, guard: &Guard) -> Result<ModuleCode, ParseError> {
    let arena = Arena::new();
    let parsed = parse(&arena, &source, Goal::Module, guard)?;
    let (scopes, unit) = (&parsed.scopes, Unit::new(&source, &parsed.scopes, guard, false));
    let scope = scopes.scope(parsed.body.scope);
    let mut code = ModuleCode {
        name: source.name().to_owned(),
        body: Some(unit.function(parsed.function, scope.level)?),
        slot_count: scope.slot_count,
        var_count: scope.var_count,
        ..ModuleCode::default()
    };
    for statement in parsed.body.statements {
        if let StmtKind::Function { name, function, .. } = statement.kind {
            code.functions.push((slot_of(scopes.reference(name.reference)), unit.function(function, scope.level)?));
        }
    }
    code.add_entries(parsed.module.expect("the goal was a module"), scopes);
    Ok(code)
}

fn slot_of(variable: Variable) -> u32 {
    let Place::Slot(slot) = variable.place else { unreachable!("every variable of a module has a slot") };
    slot.index
}

fn shared(name: Str) -> Arc<str> {
    name.to_string().into()
}
