//! Declares names and resolves references, while the parser runs.
//!
//! Invariant: for each name, `heads` has its innermost binding among the open scopes, and its latest reference that is
//! still pending. Both start chains that run outwards. A scope that closes takes, for each of its own bindings, the
//! references made since it opened. So the cost is linear in declarations and references, whatever the nesting; passing
//! each scope's unresolved references to its parent would multiply it by the depth.

use super::{BindingId, BindingKind, RefId, ScopeId};
use crate::atoms::Atom;
use crate::saved::FreeVariable;
use std::cell::Cell;
use std::ops::Range;

/// Entry 0 of the bindings and of the references is a dummy, so that chains end without a special case.
pub(super) const NO_BINDING: BindingId = BindingId(0);
pub(super) const NO_REFERENCE: RefId = RefId(0);
/// Scope 0 stands for everything outside the tree.
pub(super) const OUTSIDE: ScopeId = ScopeId(0);
/// As [`Binding::initialized_at`]: no position is safely after the initialization.
pub(super) const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    // These take `var` declarations.
    Script,
    SloppyEval,
    Module,
    /// Also strict `eval` code.
    Function,
    /// A function's scope, when its statements have a `Body` scope of their own.
    Parameters,
    /// Also a static block.
    Body,

    Block,
    Switch,
    Catch,
    With,
    ClassBody,
    /// Around a method, for its home object.
    Home,
    /// Likewise, around a constructor.
    Constructor,
}

impl ScopeKind {
    fn takes_vars(self) -> bool {
        self as u8 <= ScopeKind::Body as u8
    }
}

bitflags::bitflags! {
    /// Facts about a reference. A binding gathers those of its references.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Usage: u8 {
        const ASSIGNED = 1 << 0;
        /// From an inner function.
        const CAPTURED = 1 << 1;
        /// In the temporal dead zone, possibly.
        const EARLY = 1 << 2;
        /// A use of `arguments` that may store to an element or keep the object.
        const ESCAPES = 1 << 3;
        /// The reference is the name in a declaration, so no `with` object can hide it.
        const DECLARES = 1 << 4;
        /// Of a private name.
        const PRIVATE = 1 << 5;
        /// Only for a binding: a function declaration gives it its value.
        const FUNCTION = 1 << 6;
        /// Only for a binding: it exists only because of Annex B.
        const BLOCK_FUNCTION = 1 << 7;
    }
}

bitflags::bitflags! {
    /// What a private name stands for.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Member: u8 {
        const FIELD = 1 << 0;
        const METHOD = 1 << 1;
        const GETTER = 1 << 2;
        const SETTER = 1 << 3;
        const STATIC = 1 << 4;
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ScopeData {
    pub kind: ScopeKind,
    /// A direct `eval` can see it.
    pub is_exposed: bool,
    pub has_duplicate_parameter: bool,
    pub parent: ScopeId,
    /// The nearest scope that takes `var` declarations.
    pub var_scope: ScopeId,
    /// The outermost scope of the same function.
    pub function: ScopeId,
    pub start: u32,
    pub first_reference: RefId,
    /// The latest one, which starts a chain through [`Binding::next`].
    pub bindings: BindingId,
    /// A `with` object or variable object; in a class body, the instance initializer.
    pub object: BindingId,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub atom: Atom,
    pub kind: BindingKind,
    pub usage: Usage,
    pub member: Member,
    pub is_exported: bool,
    pub scope: ScopeId,
    pub next: BindingId,
    pub shadowed: BindingId,
    /// Where a `var` declaration of this name last passed or reached this binding.
    pub last_var_at: u32,
    /// Code at or after this offset cannot find it uninitialized.
    pub initialized_at: u32,
    pub initial_value: RefId,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Reference {
    pub atom: Atom,
    pub usage: Usage,
    pub is_pending: bool,
    pub previous: RefId,
    pub scope: ScopeId,
    pub position: u32,
    pub binding: BindingId,
}

#[derive(Clone, Copy)]
pub(super) struct Head {
    pub binding: BindingId,
    pub reference: RefId,
}

/// The size of a tracker, to go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    scopes: u32,
    bindings: u32,
    references: u32,
}

/// A name was declared twice.
pub(crate) struct Conflict;

thread_local! {
    /// Empty heads from the last parse. A source may have 100,000 names, and each small function in it needs them all.
    static SPARE_HEADS: Cell<Vec<Head>> = const { Cell::new(Vec::new()) };
}

pub(crate) struct Tracker {
    pub(super) scopes: Vec<ScopeData>,
    pub(super) bindings: Vec<Binding>,
    pub(super) references: Vec<Reference>,
    pub(super) heads: Vec<Head>,
    pub(super) current: ScopeId,
    /// The `first_reference` of the current scope.
    first_reference: RefId,
    /// The Annex B `var` of each function in a block that may still be hoisted.
    pub(super) block_functions: Vec<RefId>,
}

impl Tracker {
    pub fn new(atom_count: usize) -> Tracker {
        let mut tracker = Tracker {
            scopes: Vec::with_capacity(16),
            bindings: Vec::with_capacity(24),
            references: Vec::with_capacity(40),
            heads: SPARE_HEADS.take(),
            current: OUTSIDE,
            first_reference: NO_REFERENCE,
            block_functions: Vec::new(),
        };
        tracker.reserve_atoms(atom_count);
        tracker.scopes.push(ScopeData {
            kind: ScopeKind::Block,
            is_exposed: false,
            has_duplicate_parameter: false,
            parent: OUTSIDE,
            var_scope: OUTSIDE,
            function: OUTSIDE,
            start: 0,
            first_reference: RefId(1),
            bindings: NO_BINDING,
            object: NO_BINDING,
        });
        tracker.add_binding(OUTSIDE, Atom::ANONYMOUS, BindingKind::Synthetic);
        tracker.bound_reference(NO_BINDING, 0);
        tracker.first_reference = RefId(1);
        tracker
    }

    pub fn reserve_atoms(&mut self, count: usize) {
        if self.heads.len() < count {
            self.heads.resize(count, Head { binding: NO_BINDING, reference: NO_REFERENCE });
        }
    }

    /// Leaves `heads` for the next parse. Every scope must be closed.
    pub(super) fn recycle_heads(&mut self) {
        for reference in self.references.iter().filter(|reference| reference.is_pending) {
            self.heads[reference.atom.index()].reference = NO_REFERENCE;
        }
        SPARE_HEADS.set(std::mem::take(&mut self.heads));
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark {
            scopes: self.scopes.len() as u32,
            bindings: self.bindings.len() as u32,
            references: self.references.len() as u32,
        }
    }

    /// Forgets everything since `mark`, which was taken in the current scope.
    pub fn rewind(&mut self, mark: Mark) {
        self.forget_references(mark.references);
        self.scopes.truncate(mark.scopes as usize);
        self.bindings.truncate(mark.bindings as usize);
    }

    #[inline]
    fn reference_count(&self) -> u32 {
        self.references.len() as u32
    }

    /// Forgets the latest reference, made at `position`, unless an earlier one stood in for it.
    pub fn retract(&mut self, reference: RefId, position: u32) {
        if self.references[reference.index()].position == position {
            self.forget_references(reference.0);
        }
    }

    fn forget_references(&mut self, count: u32) {
        for reference in self.references.drain(count as usize..).rev().filter(|reference| reference.is_pending) {
            self.heads[reference.atom.index()].reference = reference.previous;
        }
    }

    /// Forgets a preparsed function that started at `mark`, except for one reference to each of its free variables,
    /// which also go to `free`.
    pub fn summarize(&mut self, mark: Mark, free: &mut Vec<FreeVariable>) {
        let first = mark.references as usize;
        let mut end = first;
        for index in first..self.references.len() {
            let reference = self.references[index];
            if !reference.is_pending {
                continue;
            }
            let head = &mut self.heads[reference.atom.index()].reference;
            if reference.previous.index() < first {
                *head = RefId(end as u32);
                let usage = reference.usage | Usage::CAPTURED;
                self.references[end] = Reference { usage, scope: self.current, ..reference };
                end += 1;
            } else {
                self.references[head.index()].usage |= reference.usage;
            }
        }
        self.references.truncate(end);
        self.scopes.truncate(mark.scopes as usize);
        self.bindings.truncate(mark.bindings as usize);
        free.extend(self.references[first..].iter().map(|reference| FreeVariable {
            atom: reference.atom,
            is_assigned: reference.usage.contains(Usage::ASSIGNED),
        }));
    }

    // Scopes.

    #[inline]
    pub fn current(&self) -> ScopeId {
        self.current
    }

    #[inline]
    pub(super) fn scope(&self) -> &ScopeData {
        &self.scopes[self.current.index()]
    }

    #[inline]
    pub(super) fn scope_mut(&mut self) -> &mut ScopeData {
        &mut self.scopes[self.current.index()]
    }

    #[inline]
    pub fn kind(&self) -> ScopeKind {
        self.scope().kind
    }

    /// Changes what takes `var` declarations to another such kind.
    pub fn set_kind(&mut self, kind: ScopeKind) {
        self.scope_mut().kind = kind;
    }

    /// Where the current scope starts.
    pub fn start(&self) -> u32 {
        self.scope().start
    }

    #[inline]
    pub fn open(&mut self, kind: ScopeKind, start: u32) -> ScopeId {
        let (id, parent) = (ScopeId(self.scopes.len() as u32), self.scope());
        let scope = ScopeData {
            kind,
            is_exposed: false,
            has_duplicate_parameter: false,
            parent: self.current,
            var_scope: if kind.takes_vars() { id } else { parent.var_scope },
            function: if kind.takes_vars() && kind != ScopeKind::Body { id } else { parent.function },
            start,
            first_reference: RefId(self.reference_count()),
            bindings: NO_BINDING,
            object: NO_BINDING,
        };
        (self.current, self.first_reference) = (id, scope.first_reference);
        self.scopes.push(scope);
        id
    }

    /// Goes back into a closed child of the current scope that has only hidden bindings.
    pub fn reopen(&mut self, scope: ScopeId) {
        (self.current, self.first_reference) = (scope, RefId(self.reference_count()));
        self.scope_mut().first_reference = self.first_reference;
    }

    #[inline]
    pub fn close(&mut self) {
        self.resolve_declared();
        self.leave();
    }

    #[inline]
    pub(super) fn leave(&mut self) {
        let is_exposed = self.is_pending(Atom::EVERYTHING);
        let scope = self.scope_mut();
        scope.is_exposed |= is_exposed;
        self.current = scope.parent;
        self.first_reference = self.scope().first_reference;
    }

    /// Resolves references to the current scope's declarations, and takes those out of sight.
    #[inline]
    pub(super) fn resolve_declared(&mut self) {
        let ScopeData { kind, bindings: mut id, .. } = *self.scope();
        if id != NO_BINDING && !self.block_functions.is_empty() {
            self.stop_hidden_block_functions();
        }
        while id != NO_BINDING {
            let binding = &self.bindings[id.index()];
            let (next, head) = (binding.next, &mut self.heads[binding.atom.index()].binding);
            if *head == id {
                *head = binding.shadowed;
                if !is_hoisted(kind, binding.kind) {
                    self.resolve(id);
                }
            }
            id = next;
        }
    }

    // References.

    /// Whether the current scope has an unresolved reference to `atom`.
    #[inline]
    pub(super) fn is_pending(&self, atom: Atom) -> bool {
        self.heads[atom.index()].reference >= self.first_reference
    }

    /// Gives a binding the references to its name that are pending in the current scope.
    #[inline]
    pub(super) fn resolve(&mut self, id: BindingId) {
        let binding = &mut self.bindings[id.index()];
        let function = self.scopes[binding.scope.index()].function;
        let head = &mut self.heads[binding.atom.index()].reference;
        while *head >= self.first_reference {
            let reference = &mut self.references[head.index()];
            reference.usage.set(Usage::EARLY, reference.position < binding.initialized_at);
            binding.usage |= reference.usage;
            if self.scopes[reference.scope.index()].function != function {
                binding.usage |= Usage::CAPTURED;
            }
            (reference.is_pending, reference.binding) = (false, id);
            *head = reference.previous;
        }
    }

    #[inline(always)]
    pub fn reference(&mut self, atom: Atom, position: u32, usage: Usage) -> RefId {
        let id = RefId(self.reference_count());
        let previous = std::mem::replace(&mut self.heads[atom.index()].reference, id);
        let (scope, binding) = (self.current, NO_BINDING);
        self.references.push(Reference { atom, usage, is_pending: true, previous, scope, position, binding });
        id
    }

    /// For code that has no tree: a pending reference to the same variable serves as well as a new one.
    #[inline(always)]
    pub fn shared_reference(&mut self, atom: Atom, position: u32) -> RefId {
        match self.heads[atom.index()].reference {
            pending if pending >= self.first_reference => pending,
            _ => self.reference(atom, position, Usage::empty()),
        }
    }

    /// The reference that is the name in a declaration.
    #[inline]
    pub fn bound_reference(&mut self, binding: BindingId, position: u32) -> RefId {
        let (atom, scope, usage) = (self.bindings[binding.index()].atom, self.current, Usage::DECLARES);
        let reference = Reference { atom, usage, is_pending: false, previous: NO_REFERENCE, scope, position, binding };
        self.references.push(reference);
        RefId(self.reference_count() - 1)
    }

    #[inline]
    pub fn atom(&self, reference: RefId) -> Atom {
        self.references[reference.index()].atom
    }

    #[inline]
    pub fn set_usage(&mut self, reference: RefId, usage: Usage, value: bool) {
        self.references[reference.index()].usage.set(usage, value);
    }

    // Declarations.

    #[inline]
    pub(super) fn add_binding(&mut self, scope: ScopeId, atom: Atom, kind: BindingKind) -> BindingId {
        let id = BindingId(self.bindings.len() as u32);
        let data = &mut self.scopes[scope.index()];
        // A jump to a later case skips the initialization.
        let can_be_skipped = data.kind == ScopeKind::Switch && kind != BindingKind::BlockFunction;
        self.bindings.push(Binding {
            atom,
            kind,
            usage: Usage::empty(),
            member: Member::empty(),
            is_exported: false,
            scope,
            next: std::mem::replace(&mut data.bindings, id),
            shadowed: NO_BINDING,
            last_var_at: 0,
            initialized_at: if can_be_skipped { NEVER } else { 0 },
            initial_value: NO_REFERENCE,
        });
        id
    }

    /// The innermost binding of a name.
    #[inline]
    pub(super) fn visible(&self, atom: Atom) -> (BindingId, &Binding) {
        let id = self.heads[atom.index()].binding;
        (id, &self.bindings[id.index()])
    }

    /// The current scope's binding of a name.
    pub fn declared(&self, atom: Atom) -> Option<BindingId> {
        let (id, binding) = self.visible(atom);
        (binding.scope == self.current).then_some(id)
    }

    #[inline]
    fn add_visible(&mut self, atom: Atom, kind: BindingKind) -> BindingId {
        let id = self.add_binding(self.current, atom, kind);
        self.bindings[id.index()].shadowed = std::mem::replace(&mut self.heads[atom.index()].binding, id);
        id
    }

    /// A slot of the current scope that no identifier names.
    pub fn declare_hidden(&mut self, atom: Atom) -> BindingId {
        let id = self.add_binding(self.current, atom, BindingKind::Synthetic);
        self.bindings[id.index()].usage = Usage::CAPTURED;
        id
    }

    /// Declares [`Slot::MODULE`](super::Slot::MODULE), which must come first. Slots are in order, `var`s before the rest.
    pub fn declare_module_record(&mut self) {
        self.add_binding(self.current, Atom::ANONYMOUS, BindingKind::Var);
    }

    /// Makes a constant an import, whose slot another module writes at any time.
    pub fn mark_imported(&mut self, binding: BindingId) {
        let binding = &mut self.bindings[binding.index()];
        (binding.kind, binding.initialized_at) = (BindingKind::Import, NEVER);
        binding.usage |= Usage::ASSIGNED;
    }

    pub fn mark_exported(&mut self, binding: BindingId) {
        self.bindings[binding.index()].is_exported = true;
    }

    /// Declares the object of a `with`, or the instance initializer of a class.
    pub fn declare_object(&mut self) -> BindingId {
        let id = self.declare_hidden(Atom::ANONYMOUS);
        self.scope_mut().object = id;
        id
    }

    #[inline]
    pub fn declare_parameter(&mut self, atom: Atom) -> BindingId {
        match self.visible(atom) {
            (id, binding) if binding.scope == self.current => {
                self.scope_mut().has_duplicate_parameter = true;
                id
            }
            _ => self.add_visible(atom, BindingKind::Parameter),
        }
    }

    #[inline]
    pub fn declare_lexical(&mut self, atom: Atom, kind: BindingKind) -> Result<BindingId, Conflict> {
        let (scope, (_, other)) = (self.scope(), self.visible(atom));
        let hides_parameter = || {
            let parent = self.scopes[scope.parent.index()].kind;
            matches!(
                (parent, scope.kind),
                (ScopeKind::Catch, ScopeKind::Block) | (ScopeKind::Parameters, ScopeKind::Body)
            )
        };
        if other.scope == self.current
            || other.last_var_at > scope.start
            || other.scope == scope.parent && hides_parameter()
        {
            return Err(Conflict);
        }
        Ok(self.add_visible(atom, kind))
    }

    /// A name that can conflict with nothing, as its scope has no other.
    pub fn declare_class_name(&mut self, atom: Atom) -> BindingId {
        self.add_visible(atom, BindingKind::Const)
    }

    /// `position` is the end of the name.
    #[inline]
    pub fn declare_var(&mut self, atom: Atom, position: u32) -> Result<BindingId, Conflict> {
        let var_scope = self.scope().var_scope;
        let (mut inner, mut id) = (NO_BINDING, self.heads[atom.index()].binding);
        // Of two open scopes, the later is inside the earlier.
        while self.bindings[id.index()].scope >= var_scope {
            let binding = &mut self.bindings[id.index()];
            binding.last_var_at = position;
            match binding.kind {
                BindingKind::Var | BindingKind::Parameter => return Ok(id),
                BindingKind::CatchParameter => (inner, id) = (id, binding.shadowed),
                _ => return Err(Conflict),
            }
        }
        let new = self.add_binding(var_scope, atom, BindingKind::Var);
        let binding = &mut self.bindings[new.index()];
        (binding.shadowed, binding.last_var_at) = (id, position);
        match inner {
            NO_BINDING => self.heads[atom.index()].binding = new,
            _ => self.bindings[inner.index()].shadowed = new,
        }
        Ok(new)
    }

    pub fn declare_private(&mut self, atom: Atom, member: Member) -> Result<BindingId, Conflict> {
        let id = match self.visible(atom) {
            (_, other) if other.scope != self.current => self.add_visible(atom, BindingKind::Synthetic),
            (id, other) if other.member ^ member == Member::GETTER | Member::SETTER => id,
            _ => return Err(Conflict),
        };
        let binding = &mut self.bindings[id.index()];
        binding.member |= member;
        binding.usage |= Usage::CAPTURED;
        Ok(id)
    }

    #[inline]
    pub fn binding_count(&self) -> u32 {
        self.bindings.len() as u32
    }

    /// Ends the dead zone of those `bindings` that the current scope has, other than `var`s.
    pub fn initialize(&mut self, bindings: Range<u32>, position: u32) {
        for binding in &mut self.bindings[bindings.start as usize..bindings.end as usize] {
            if binding.scope == self.current && binding.kind != BindingKind::Var {
                binding.initialized_at = binding.initialized_at.max(position);
            }
        }
    }
}

/// Whether a declaration goes to the global scope or to the caller of `eval`, instead of to its own scope.
#[inline]
pub(super) fn is_hoisted(scope: ScopeKind, binding: BindingKind) -> bool {
    match scope {
        ScopeKind::Script => binding != BindingKind::Synthetic,
        ScopeKind::SloppyEval => binding == BindingKind::Var,
        _ => false,
    }
}

/// The chain of bindings that starts at `first`.
pub(super) fn chain(bindings: &[Binding], first: BindingId) -> impl Iterator<Item = BindingId> + '_ {
    std::iter::successors(Some(first), |id| Some(bindings[id.index()].next)).take_while(|&id| id != NO_BINDING)
}
