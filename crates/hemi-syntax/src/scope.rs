//! The result of scope analysis: where each variable lives, and what each reference means.
//!
//! Invariant: a binding has a slot in a heap scope if an inner function or a direct `eval` can reach it, and is
//! otherwise local to its function's frame. A scope with no slots does not exist at run time.
//!
//! Slots are addressed by level, the number of heap scopes from the outermost one, not by distance. Code that runs
//! in a scope of level `n` reaches a slot by going `n - slot.level` scopes out.

mod environment;
mod functions;
mod layout;
mod tracker;

pub use environment::Environment;
pub(crate) use functions::Implicit;
pub(crate) use tracker::{Mark, Member, ScopeKind, Tracker, Usage};

use crate::ast::{EvalSite, Str};
use crate::atoms::Atom;
use crate::context::Context;
use crate::saved::Saved;
use crate::{LazyFunction, Source};
use environment::Link;
use std::fmt;
use std::sync::Arc;
use tracker::{NO_REFERENCE, OUTSIDE, chain, is_hoisted};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    ScopeId,
    /// Its index is below [`Scopes::binding_count`].
    BindingId,
    /// One occurrence of a name.
    RefId,
    /// A preparsed function.
    LazyId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The [`Scope::level`] of the scope that has it.
    pub level: u32,
    pub index: u32,
}

impl Slot {
    /// In the code of a module: the first slot of its scope, which is left for the module's record.
    pub const MODULE: Slot = Slot { level: 1, index: 0 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In the frame of the function that uses it.
    Local(BindingId),
    Slot(Slot),
    /// A property of the global object, or a script's top-level `let`, `const` or class.
    Global,
    /// A property of the variable object in this slot. Only for the `name` and `var` of a function declaration in
    /// sloppy `eval` code.
    VariableObject(Slot),
    /// Only for the `var` of a function in a block that Annex B does not hoist.
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    /// Also a function at the top level of a function, and every global.
    Var,
    Parameter,
    CatchParameter,
    /// Also a class declaration.
    Let,
    /// Assignment throws. Also `using`, and a class's name inside it.
    Const,
    /// Assignment throws, even while the exported variable is uninitialized.
    Import,
    /// A function in a block, initialized on entry to it.
    BlockFunction,
    /// A function expression's own name. Assignment throws in strict code, and does nothing in sloppy code.
    OwnName,
    /// `this`, `new.target`, a private name, and whatever else no identifier can name.
    Synthetic,
}

/// A binding, or a reference to one.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub place: Place,
    pub kind: BindingKind,
    /// Something may store to it other than its initialization. The initializer of a `var` counts, as does `super()`.
    pub is_assigned: bool,
    /// For a reference: it may find a hole (the temporal dead zone). For a binding: some reference may, so a local
    /// must be set to the hole on each entry to its scope.
    pub needs_check: bool,
    /// For a reference: [`Scopes::dynamic_objects`] come before `place`.
    pub is_dynamic: bool,
    /// Other modules may have copies, which each store must update.
    pub is_exported: bool,
}

/// An object whose properties may hide a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DynamicObject {
    pub slot: Slot,
    /// The object of a `with`. Otherwise it holds the variables that sloppy `eval` code declared.
    pub is_with: bool,
}

/// The slots behind a private name. A brand is a private name that objects with the member have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrivateMember {
    Field { name: Slot },
    Method { brand: Slot, method: Slot },
    Accessor { brand: Slot, getter: Option<Slot>, setter: Option<Slot> },
}

/// What code does on entry to a scope: push a heap scope if there are slots, initialize the locals among
/// [`Scopes::bindings`] (a `Var` is `undefined`), fill `object`, copy [`Scopes::initial_value`]s, and create the closures
/// of function declarations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    pub slot_count: u32,
    /// The first slots start as `undefined`, the rest as holes.
    pub var_count: u32,
    /// How many heap scopes there are inside this one, including its own.
    pub level: u32,
    /// The object of a `with`; or else a new variable object, because sloppy code here calls `eval`.
    pub object: Option<DynamicObject>,
    /// In a constructor, and the arrow functions and `eval` code in it: the closure that initializes an instance's
    /// fields, if the class has one.
    pub instance_initializer: Option<Slot>,
}

/// The top-level declarations of a script or of sloppy `eval` code that are not bindings of its scope. A name appears
/// once.
#[derive(Debug, Default)]
pub struct Hoisted<'s> {
    /// The variable object that takes them, each as `undefined` unless it is there already. `None` means the global
    /// scope. Names that the calling function declares itself are left out.
    pub object: Option<Slot>,
    pub vars: Vec<Str<'s>>,
    pub functions: Vec<Str<'s>>,
    /// Declared only by Annex B.
    pub block_functions: Vec<Str<'s>>,
    /// Empty for `eval`, as is `consts`.
    pub lets: Vec<Str<'s>>,
    pub consts: Vec<Str<'s>>,
}

/// Where a preparsed function is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LazySite {
    /// In [`Saved::functions`].
    pub index: u32,
    pub scope: ScopeId,
    /// Where its closure is created, which for a declaration is the start of the scope.
    pub position: u32,
}

/// The scopes of one syntax tree.
pub struct Scopes {
    tracker: Tracker,
    /// For each scope, also its own heap scope or the nearest one around it.
    layouts: Vec<(Scope, Link)>,
    /// For each binding.
    places: Vec<Place>,
    lazy: Vec<LazySite>,
    source: Arc<Source>,
    saved: Arc<Saved>,
    /// See [`Hoisted::object`].
    variable_object: Option<Slot>,
}

impl Scopes {
    /// The level of the scope that the outermost function closes over.
    pub fn outer_level(&self) -> u32 {
        self.scope(OUTSIDE).level
    }

    #[inline]
    pub fn scope(&self, scope: ScopeId) -> Scope {
        self.layouts[scope.index()].0
    }

    /// Those that are locals or have slots.
    pub fn bindings(&self, scope: ScopeId) -> impl Iterator<Item = BindingId> + '_ {
        let (scope, bindings) = (&self.tracker.scopes[scope.index()], &self.tracker.bindings);
        chain(bindings, scope.bindings).filter(|id| !is_hoisted(scope.kind, bindings[id.index()].kind))
    }

    pub fn binding_count(&self) -> usize {
        self.places.len()
    }

    /// Its place is `Local` or `Slot`.
    #[inline]
    pub fn binding(&self, binding: BindingId) -> Variable {
        let (place, data) = (self.places[binding.index()], &self.tracker.bindings[binding.index()]);
        Variable {
            place,
            kind: if place == Place::Global { BindingKind::Var } else { data.kind },
            is_assigned: data.usage.contains(Usage::ASSIGNED),
            needs_check: data.usage.contains(Usage::EARLY),
            is_dynamic: false,
            is_exported: data.is_exported,
        }
    }

    /// For a `var` in a [`Body::inner_scope`](crate::ast::Body::inner_scope): the parameter (or `arguments`) of the same
    /// name, whose value it starts with.
    pub fn initial_value(&self, binding: BindingId) -> Option<RefId> {
        Some(self.tracker.bindings[binding.index()].initial_value).filter(|&value| value != NO_REFERENCE)
    }

    #[inline]
    pub fn reference(&self, reference: RefId) -> Variable {
        let data = &self.tracker.references[reference.index()];
        let dynamic_level = self.layouts[data.scope.index()].1.dynamic_level();
        Variable {
            needs_check: data.usage.contains(Usage::EARLY),
            is_dynamic: dynamic_level > 0 && dynamic_level > self.static_level(reference),
            ..self.binding(data.binding)
        }
    }

    /// Only the objects of scopes above this level can hide what a reference resolves to.
    fn static_level(&self, reference: RefId) -> u32 {
        let data = &self.tracker.references[reference.index()];
        let binding = &self.tracker.bindings[data.binding.index()];
        match self.places[data.binding.index()] {
            _ if binding.kind == BindingKind::Synthetic || data.usage.contains(Usage::DECLARES) => u32::MAX,
            // The name is really outside the function, so the function's own variable object comes first.
            Place::Slot(slot) if binding.kind == BindingKind::OwnName => slot.level - 1,
            Place::Slot(slot) => slot.level,
            Place::Local(_) => self.scope(binding.scope).level,
            Place::Global | Place::VariableObject(_) | Place::Absent => 0,
        }
    }

    fn heap_scopes(&self, reference: RefId) -> impl Iterator<Item = &environment::HeapScope> {
        self.layouts[self.tracker.references[reference.index()].scope.index()].1.scopes().map(|(scope, _)| scope)
    }

    /// The objects to try, in order, before the place of a dynamic reference.
    pub fn dynamic_objects(&self, reference: RefId) -> Vec<DynamicObject> {
        let level = self.static_level(reference);
        self.heap_scopes(reference)
            .take_while(|scope| scope.dynamic_level > level)
            .filter_map(|scope| scope.object)
            .collect()
    }

    pub fn private(&self, name: RefId) -> PrivateMember {
        let binding = self.tracker.references[name.index()].binding;
        let member = self.tracker.bindings[binding.index()].member;
        let slot = self.slot_of(binding).expect("a private name has a slot");
        if member.contains(Member::FIELD) {
            return PrivateMember::Field { name: slot };
        }
        let class = self.heap_scopes(name).find(|scope| scope.level == slot.level).expect("its class is around it");
        let brand = if member.contains(Member::STATIC) { Atom::STATIC_BRAND } else { Atom::BRAND };
        let brand = class.slot(class.names[&brand].index);
        if member.contains(Member::METHOD) {
            return PrivateMember::Method { brand, method: slot };
        }
        let getter = member.contains(Member::GETTER).then_some(slot);
        let setter = member.contains(Member::SETTER).then(|| class.slot(slot.index + u32::from(getter.is_some())));
        PrivateMember::Accessor { brand, getter, setter }
    }

    /// Empty unless the outermost function is a script or sloppy `eval` code.
    pub fn hoisted(&self) -> Hoisted<'_> {
        let mut hoisted = Hoisted { object: self.variable_object, ..Hoisted::default() };
        let mut declared: Vec<_> = chain(&self.tracker.bindings, self.tracker.scopes[1].bindings)
            .filter(|id| matches!(self.places[id.index()], Place::Global | Place::VariableObject(_)))
            .collect();
        declared.reverse();
        for id in declared {
            let binding = &self.tracker.bindings[id.index()];
            let names = match binding.kind {
                BindingKind::Let => &mut hoisted.lets,
                BindingKind::Const => &mut hoisted.consts,
                _ if binding.usage.contains(Usage::FUNCTION) => &mut hoisted.functions,
                _ if binding.usage.contains(Usage::BLOCK_FUNCTION) => &mut hoisted.block_functions,
                _ => &mut hoisted.vars,
            };
            names.push(self.saved.atoms.name(binding.atom));
        }
        hoisted
    }

    fn environment(&self, scope: ScopeId, position: u32, context: Context) -> Environment {
        let instance_initializer = self.scope(scope).instance_initializer;
        Environment { link: self.link(scope, position), instance_initializer, context }
    }

    /// What it takes to parse the function later.
    pub fn lazy_function(&self, function: LazyId) -> LazyFunction {
        let LazySite { index, scope, position } = self.lazy[function.index()];
        let environment = self.environment(scope, position, self.saved.functions[index as usize].context);
        LazyFunction { source: self.source.clone(), saved: self.saved.clone(), index, environment }
    }

    /// All the lazy functions in the tree, in source order.
    pub fn lazy_functions(&self) -> impl Iterator<Item = LazyFunction> + '_ {
        (0..self.lazy.len() as u32).map(|index| self.lazy_function(LazyId(index)))
    }

    pub fn eval_environment(&self, site: EvalSite) -> Environment {
        self.environment(site.scope, site.position, site.context & Context::LEXICAL)
    }
}

impl fmt::Debug for Scopes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.tracker.bindings.iter().map(|binding| self.saved.atoms.name(binding.atom));
        f.debug_map().entries(names.zip(&self.places).skip(1)).finish()
    }
}
