//! The result of scope analysis: where each variable lives, and what each reference means.
//!
//! Invariant: a binding has a slot in a heap scope if an inner function or a direct `eval` can reach it, and is
//! otherwise local to its function's frame. A scope with no slots does not exist at run time.
//!
//! Slots are addressed by level, the number of heap scopes from the outermost one, not by distance. Code that runs
//! in a scope of level `n` reaches a slot by going `n - slot.level` scopes out.

use crate::ast::{EvalSite, Str};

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
    /// Assignment throws. Also `using`, an import, and a class's name inside it.
    Const,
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

/// The scopes of one syntax tree.
#[derive(Debug)]
pub struct Scopes {}

#[allow(unused_variables)]
impl Scopes {
    /// The level of the scope that the outermost function closes over.
    pub fn outer_level(&self) -> u32 {
        todo!()
    }

    pub fn scope(&self, scope: ScopeId) -> Scope {
        todo!()
    }

    /// Those that are locals or have slots.
    pub fn bindings(&self, scope: ScopeId) -> impl Iterator<Item = BindingId> + '_ {
        std::iter::empty()
    }

    pub fn binding_count(&self) -> usize {
        todo!()
    }

    /// Its place is `Local` or `Slot`.
    pub fn binding(&self, binding: BindingId) -> Variable {
        todo!()
    }

    /// For a `var` in a [`Body::inner_scope`](crate::ast::Body::inner_scope): the parameter (or `arguments`) of the same
    /// name, whose value it starts with.
    pub fn initial_value(&self, binding: BindingId) -> Option<RefId> {
        todo!()
    }

    pub fn reference(&self, reference: RefId) -> Variable {
        todo!()
    }

    /// The objects to try, in order, before the place of a dynamic reference.
    pub fn dynamic_objects(&self, reference: RefId) -> Vec<DynamicObject> {
        todo!()
    }

    pub fn private(&self, name: RefId) -> PrivateMember {
        todo!()
    }

    /// Empty unless the outermost function is a script or sloppy `eval` code.
    pub fn hoisted(&self) -> Hoisted<'_> {
        todo!()
    }

    /// What it takes to parse the function later.
    pub fn lazy_function(&self, function: LazyId) -> crate::LazyFunction {
        todo!()
    }

    pub fn eval_environment(&self, site: EvalSite) -> Environment {
        todo!()
    }
}

/// What code can see of the functions around it, and what it may do there.
#[derive(Clone, Debug, Default)]
pub struct Environment {}
