//! The part of the [`Tracker`] that knows about functions: their declarations, and the bindings they have implicitly.
//!
//! Invariant: an implicit binding such as `this` is declared when its scope closes, and only if a reference to it is
//! pending. Arrow functions declare none, so their references pass outwards like any other.

use super::tracker::{Conflict, NEVER, NO_BINDING, ScopeKind, Tracker, Usage, chain};
use super::{BindingId, BindingKind, RefId, ScopeId};
use crate::ast::FunctionKind;
use crate::atoms::Atom;
use crate::context::Context;

/// See [`Body`](crate::ast::Body).
#[derive(Clone, Copy, Default)]
pub(crate) struct Implicit {
    pub this: Option<BindingId>,
    pub new_target: Option<BindingId>,
    pub function: Option<BindingId>,
    pub own_name: Option<BindingId>,
    pub arguments: Option<BindingId>,
    pub maps_arguments: bool,
}

impl Tracker {
    /// `is_sloppy_plain` is for a function that Annex B covers: in sloppy code, and neither async nor a generator.
    pub fn declare_function(&mut self, atom: Atom, end: u32, is_sloppy_plain: bool) -> Result<BindingId, Conflict> {
        let id = match self.kind() {
            ScopeKind::Block | ScopeKind::Switch | ScopeKind::Module => match self.visible(atom) {
                (id, other) if other.scope == self.current && is_sloppy_plain => {
                    other.usage.contains(Usage::BLOCK_FUNCTION).then_some(id).ok_or(Conflict)?
                }
                _ => self.declare_lexical(atom, BindingKind::BlockFunction)?,
            },
            _ => self.declare_var(atom, end)?,
        };
        let binding = &mut self.bindings[id.index()];
        if binding.kind == BindingKind::Parameter || binding.usage.contains(Usage::FUNCTION) {
            binding.usage |= Usage::ASSIGNED;
        }
        binding.usage |= Usage::FUNCTION;
        binding.usage.set(Usage::BLOCK_FUNCTION, is_sloppy_plain && binding.kind == BindingKind::BlockFunction);
        Ok(id)
    }

    /// The `var` that Annex B may add for a function that was just declared.
    pub fn block_function_var(&mut self, function: BindingId, position: u32) -> Option<RefId> {
        self.bindings[function.index()].usage.contains(Usage::BLOCK_FUNCTION).then(|| {
            let var = self.bound_reference(function, position);
            self.references[var.index()].binding = NO_BINDING;
            self.block_functions.push(var);
            var
        })
    }

    /// Takes the functions in blocks inside the current scope.
    fn take_block_functions(&mut self) -> Vec<RefId> {
        let first = self.block_functions.partition_point(|&var| var < self.scope().first_reference);
        self.block_functions.split_off(first)
    }

    /// A function in a block is not hoisted past a lexical declaration of its name.
    pub(super) fn stop_hidden_block_functions(&mut self) {
        for var in self.take_block_functions() {
            let reference = &self.references[var.index()];
            let (_, other) = self.visible(reference.atom);
            if other.scope != self.current
                || reference.scope == self.current
                || other.kind == BindingKind::CatchParameter
            {
                self.block_functions.push(var);
            }
        }
    }

    /// Declares the `var`s of Annex B in the current scope, which has all its other declarations.
    fn hoist_block_functions(&mut self, has_arguments: bool) {
        if self.block_functions.is_empty() {
            return;
        }
        for var in self.take_block_functions() {
            let (atom, count) = (self.atom(var), self.binding_count());
            let (_, other) = self.visible(atom);
            let is_parameter = other.kind == BindingKind::Parameter && other.scope >= self.scope().function;
            if is_parameter || has_arguments && atom == Atom::ARGUMENTS {
                continue;
            }
            if let Ok(id) = self.declare_var(atom, self.references[var.index()].position) {
                self.references[var.index()].binding = id;
                let usage = &mut self.bindings[id.index()].usage;
                *usage |= if id.0 == count { Usage::ASSIGNED | Usage::BLOCK_FUNCTION } else { Usage::ASSIGNED };
            }
        }
    }

    /// Records what the code of a direct `eval` may refer to.
    pub fn direct_eval(&mut self, context: Context, position: u32) {
        for (atom, is_visible) in [
            (Atom::EVERYTHING, true),
            (Atom::THIS, true),
            (Atom::ARGUMENTS, !context.contains(Context::INITIALIZER)),
            (Atom::NEW_TARGET, context.contains(Context::NEW_TARGET)),
            (Atom::HOME, context.contains(Context::SUPER_PROPERTY)),
            (Atom::FUNCTION, context.contains(Context::SUPER_CALL)),
            (Atom::VARIABLES, !context.contains(Context::STRICT)),
        ] {
            if is_visible {
                self.reference(atom, position, Usage::CAPTURED);
            }
        }
    }

    /// Declares `atom` in the current scope and resolves its references, if there are any.
    #[inline(always)]
    fn on_demand(&mut self, atom: Atom, kind: BindingKind) -> Option<BindingId> {
        self.is_pending(atom).then(|| self.implicit(atom, kind, 0))
    }

    fn implicit(&mut self, atom: Atom, kind: BindingKind, initialized_at: u32) -> BindingId {
        let id = self.add_binding(self.current, atom, kind);
        self.bindings[id.index()].initialized_at = initialized_at;
        self.resolve(id);
        id
    }

    /// Like [`Tracker::on_demand`], in a scope that is opened many times.
    fn shared_on_demand(&mut self, atom: Atom) -> Option<BindingId> {
        let existing = chain(&self.bindings, self.scope().bindings).find(|id| self.bindings[id.index()].atom == atom);
        existing.inspect(|&id| self.resolve(id)).or_else(|| self.on_demand(atom, BindingKind::Synthetic))
    }

    fn variable_object_on_demand(&mut self) {
        if let Some(object) = self.on_demand(Atom::VARIABLES, BindingKind::Synthetic) {
            self.scope_mut().object = object;
        }
    }

    pub fn has_duplicate_parameter(&self) -> bool {
        self.scopes[self.scope().function.index()].has_duplicate_parameter
    }

    /// The names declared in the current scope.
    pub fn declared_names(&self) -> impl Iterator<Item = Atom> + '_ {
        chain(&self.bindings, self.scope().bindings).map(|id| self.bindings[id.index()].atom)
    }

    /// Gives the statements of the current function a scope apart from its parameters.
    pub fn open_body(&mut self, start: u32) -> ScopeId {
        self.set_kind(ScopeKind::Parameters);
        self.open(ScopeKind::Body, start)
    }

    pub fn close_body(&mut self, kind: FunctionKind, end: u32) {
        let has_arguments = kind != FunctionKind::Arrow;
        self.hoist_block_functions(has_arguments);
        self.variable_object_on_demand();
        let mut id = self.scope().bindings;
        self.close();
        while id != NO_BINDING {
            let binding = self.bindings[id.index()];
            let is_parameter = self.visible(binding.atom).1.scope == self.current;
            if binding.kind == BindingKind::Var && (is_parameter || has_arguments && binding.atom == Atom::ARGUMENTS) {
                self.bindings[id.index()].initial_value = self.reference(binding.atom, end, Usage::DECLARES);
            }
            id = binding.next;
        }
    }

    /// `may_map_arguments` is for sloppy code with simple parameters.
    #[inline]
    pub fn close_function(&mut self, kind: FunctionKind, own_name: Option<Atom>, may_map_arguments: bool) -> Implicit {
        let mut implicit = Implicit::default();
        let has_arguments = kind != FunctionKind::Arrow;
        self.hoist_block_functions(has_arguments);
        if has_arguments && self.is_pending(Atom::ARGUMENTS) {
            implicit.arguments = match self.visible(Atom::ARGUMENTS) {
                (_, other) if other.scope != self.current => self.on_demand(Atom::ARGUMENTS, BindingKind::Var),
                (id, other) => (other.kind == BindingKind::Var && !other.usage.contains(Usage::FUNCTION)).then_some(id),
            };
        }
        let own_name = own_name.filter(|&name| self.visible(name).1.scope != self.current);
        self.resolve_declared();
        let is_exposed = self.is_pending(Atom::EVERYTHING);
        if let Some(name) = own_name
            && (self.is_pending(name) || is_exposed && (name != Atom::ARGUMENTS || implicit.arguments.is_none()))
        {
            implicit.own_name = Some(self.implicit(name, BindingKind::OwnName, 0));
        }
        self.variable_object_on_demand();
        if has_arguments {
            implicit.this = match kind {
                FunctionKind::BaseConstructor => Some(self.implicit(Atom::THIS, BindingKind::Synthetic, 0)),
                FunctionKind::DerivedConstructor => Some(self.implicit(Atom::THIS, BindingKind::Synthetic, NEVER)),
                _ => self.on_demand(Atom::THIS, BindingKind::Synthetic),
            };
            implicit.new_target = self.on_demand(Atom::NEW_TARGET, BindingKind::Synthetic);
            implicit.function = self.on_demand(Atom::FUNCTION, BindingKind::Synthetic);
        }
        implicit.maps_arguments = may_map_arguments && implicit.arguments.is_some_and(|id| self.map_arguments(id));
        self.leave();
        implicit
    }

    /// Gives the parameters slots, if a script could see whether `arguments` is tied to them.
    fn map_arguments(&mut self, arguments: BindingId) -> bool {
        let is_parameter = |id: &BindingId| self.bindings[id.index()].kind == BindingKind::Parameter;
        let parameters: Vec<_> = chain(&self.bindings, self.scope().bindings).filter(is_parameter).collect();
        let escapes = self.bindings[arguments.index()].usage.intersects(Usage::ESCAPES | Usage::CAPTURED);
        let is_observable = self.is_pending(Atom::EVERYTHING) || escapes;
        if !parameters.iter().any(|id| is_observable || self.bindings[id.index()].usage.contains(Usage::ASSIGNED)) {
            return false;
        }
        for id in parameters {
            self.bindings[id.index()].usage |= Usage::CAPTURED | Usage::ASSIGNED;
        }
        true
    }

    /// Closes the scope of a script, a module or `eval` code, and returns its `this`.
    pub fn close_program(&mut self, has_own_this: bool) -> Option<BindingId> {
        self.hoist_block_functions(false);
        self.resolve_declared();
        let this = if has_own_this { self.on_demand(Atom::THIS, BindingKind::Synthetic) } else { None };
        self.leave();
        this
    }

    /// Closes one field's or static block's part of a class initializer.
    pub fn close_initializer(&mut self, position: u32) -> Implicit {
        self.reference(Atom::THIS, position, Usage::empty());
        let (this, new_target) = (self.shared_on_demand(Atom::THIS), self.shared_on_demand(Atom::NEW_TARGET));
        self.leave();
        Implicit { this, new_target, ..Implicit::default() }
    }

    /// Closes the scope around a method, and returns it if the method needs its home object.
    #[inline]
    pub fn close_home(&mut self) -> Option<ScopeId> {
        let home = self.shared_on_demand(Atom::HOME).map(|_| self.current);
        self.leave();
        home
    }
}
