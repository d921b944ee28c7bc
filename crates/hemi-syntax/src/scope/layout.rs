//! Finishes scope analysis: numbers the slots, and looks up in the environment what the tree does not declare.
//!
//! Invariant: a scope's number is higher than its parent's, so one pass in order goes from the outside in.

use super::environment::{Entry, HeapScope, Link};
use super::tracker::{Binding, Member, OUTSIDE, ScopeKind, Tracker, Usage, chain, is_hoisted};
use super::{BindingId, BindingKind, DynamicObject, Environment, LazySite, Place, Scope, ScopeId, Scopes, Slot};
use crate::atoms::Atom;
use crate::saved::Saved;
use crate::{ParseError, Source, Span};
use foldhash::HashMap;
use hemi_base::Guard;
use std::sync::Arc;

impl Scopes {
    pub(crate) fn new(
        tracker: Tracker,
        lazy: Vec<LazySite>,
        source: Arc<Source>,
        saved: Arc<Saved>,
        environment: &Environment,
        guard: &Guard,
    ) -> Result<Scopes, ParseError> {
        let mut layouts = Vec::with_capacity(tracker.scopes.len());
        let (level, instance_initializer) = (environment.link.level(), environment.instance_initializer);
        layouts.push((Scope { level, instance_initializer, ..Scope::default() }, environment.link.clone()));
        let places = vec![Place::Absent; tracker.bindings.len()];
        let mut scopes = Scopes { tracker, layouts, places, lazy, source, saved, variable_object: None };
        for index in 1..scopes.tracker.scopes.len() {
            scopes.lay_out(ScopeId(index as u32));
        }
        scopes.place_hoisted(&environment.link, guard)?;
        scopes.resolve_free(&environment.link, guard)?;
        scopes.tracker.recycle_heads();
        Ok(scopes)
    }

    /// The link for code at `position` in `scope`.
    pub(super) fn link(&self, scope: ScopeId, position: u32) -> Link {
        let (layout, link) = &self.layouts[scope.index()];
        Link { scope: link.scope.clone(), position: if layout.slot_count > 0 { position } else { link.position } }
    }

    fn lay_out(&mut self, id: ScopeId) {
        let data = self.tracker.scopes[id.index()];
        let mut link = self.link(data.parent, data.start);
        let Scope { level, instance_initializer, .. } = self.layouts[data.parent.index()].0;
        let mut scope = Scope { level, instance_initializer, ..Scope::default() };
        if data.kind == ScopeKind::Constructor {
            scope.instance_initializer = self.slot_of(self.tracker.scopes[data.parent.index()].object);
        }

        let mut captured = Vec::new();
        for id in chain(&self.tracker.bindings, data.bindings) {
            let binding = &self.tracker.bindings[id.index()];
            if is_hoisted(data.kind, binding.kind) {
                self.places[id.index()] = Place::Global;
            } else if data.is_exposed || data.kind == ScopeKind::Module || binding.usage.contains(Usage::CAPTURED) {
                captured.push(id);
            } else {
                self.places[id.index()] = Place::Local(id);
            }
        }
        if !captured.is_empty() {
            scope.level += 1;
            let names = self.assign_slots(&mut scope, captured, data.is_exposed);
            let object = self.slot_of(data.object).filter(|_| data.kind != ScopeKind::ClassBody);
            scope.object = object.map(|slot| DynamicObject { slot, is_with: data.kind == ScopeKind::With });
            let Scope { level, object, .. } = scope;
            let dynamic_level = if object.is_some() { level } else { link.dynamic_level() };
            let (kind, saved) = (data.kind, self.saved.clone());
            let heap_scope = HeapScope { kind, level, dynamic_level, object, names, saved, parent: link };
            link = Link { scope: Some(Arc::new(heap_scope)), position: data.start };
        }
        self.layouts.push((scope, link));
    }

    fn assign_slots(
        &mut self,
        scope: &mut Scope,
        mut captured: Vec<BindingId>,
        is_exposed: bool,
    ) -> HashMap<Atom, Entry> {
        let mut names = HashMap::with_capacity_and_hasher(captured.len(), Default::default());
        captured.reverse();
        captured.sort_by_key(|id| self.tracker.bindings[id.index()].kind != BindingKind::Var);
        for id in captured {
            let binding = &mut self.tracker.bindings[id.index()];
            let is_fixed = matches!(binding.kind, BindingKind::Const | BindingKind::Synthetic);
            if is_exposed && (!is_fixed || binding.atom == Atom::THIS) {
                binding.usage |= Usage::ASSIGNED;
            }
            let index = scope.slot_count;
            self.places[id.index()] = Place::Slot(Slot { level: scope.level, index });
            scope.slot_count += if binding.member.contains(Member::GETTER | Member::SETTER) { 2 } else { 1 };
            scope.var_count += u32::from(binding.kind == BindingKind::Var);
            let Binding { kind, is_exported, member, initialized_at, .. } = *binding;
            let is_assigned = binding.usage.contains(Usage::ASSIGNED);
            names.insert(binding.atom, Entry { index, kind, is_assigned, is_exported, member, initialized_at });
        }
        names
    }

    pub(super) fn slot_of(&self, binding: BindingId) -> Option<Slot> {
        match self.places[binding.index()] {
            Place::Slot(slot) => Some(slot),
            _ => None,
        }
    }

    /// Finds where the `var`s and functions of sloppy `eval` code go:
    /// <https://tc39.es/ecma262/#sec-evaldeclarationinstantiation>
    fn place_hoisted(&mut self, outer: &Link, guard: &Guard) -> Result<(), ParseError> {
        let root = self.tracker.scopes[1];
        if root.kind != ScopeKind::SloppyEval {
            return Ok(());
        }
        let variable_object =
            |scope: &HeapScope| scope.object.filter(|object| !object.is_with).map(|object| object.slot);
        self.variable_object = outer.scopes().find_map(|(scope, _)| variable_object(scope));
        let var_level = self.variable_object.map_or(0, |slot| slot.level);
        for id in chain(&self.tracker.bindings, root.bindings) {
            guard.check()?;
            let binding = &self.tracker.bindings[id.index()];
            if binding.kind != BindingKind::Var {
                continue;
            }
            let place = &mut self.places[id.index()];
            *place = self.variable_object.map_or(Place::Global, Place::VariableObject);
            for (scope, _) in outer.scopes().take_while(|(scope, _)| scope.level >= var_level) {
                match scope.get(binding.atom, &self.saved.atoms).map(|entry| (entry.kind, entry.index)) {
                    None | Some((BindingKind::CatchParameter | BindingKind::OwnName, _)) => {}
                    Some((BindingKind::Var | BindingKind::Parameter, index)) if scope.kind != ScopeKind::Parameters => {
                        *place = Place::Slot(scope.slot(index));
                    }
                    Some(_) if binding.usage.contains(Usage::BLOCK_FUNCTION) => {
                        *place = Place::Absent;
                        break;
                    }
                    Some(_) => {
                        let span = Span { start: binding.last_var_at, end: binding.last_var_at };
                        return Err(ParseError::redeclared(self.saved.atoms.name(binding.atom), span));
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives each name that is still pending a binding that stands for a slot of the environment, or for a global.
    fn resolve_free(&mut self, outer: &Link, guard: &Guard) -> Result<(), ParseError> {
        for index in 1..self.tracker.references.len() {
            let reference = self.tracker.references[index];
            if !reference.is_pending {
                continue;
            }
            let atom = reference.atom;
            // A lazy function looks up its own free variables, but an undeclared private name is an early error.
            if reference.usage.contains(Usage::CAPTURED) && !reference.usage.contains(Usage::PRIVATE) {
                continue;
            }
            guard.check()?;
            let found = outer.scopes().find_map(|(scope, position)| {
                scope.get(atom, &self.saved.atoms).map(|entry| (scope.slot(entry.index), *entry, position))
            });
            let id = self.tracker.add_binding(OUTSIDE, atom, BindingKind::Var);
            let binding = &mut self.tracker.bindings[id.index()];
            if let Some((slot, entry, position)) = found {
                (binding.kind, binding.member, binding.is_exported) = (entry.kind, entry.member, entry.is_exported);
                binding.usage.set(Usage::ASSIGNED, entry.is_assigned);
                binding.initialized_at = if position < entry.initialized_at { u32::MAX } else { 0 };
                self.places.push(Place::Slot(slot));
            } else if reference.usage.contains(Usage::PRIVATE) {
                let name = self.saved.atoms.name(atom);
                let span = Span { start: reference.position, end: reference.position + 1 };
                return Err(ParseError::syntax(
                    format!("Private field '{name}' must be declared in an enclosing class"),
                    span,
                ));
            } else {
                binding.usage = Usage::ASSIGNED;
                self.places.push(Place::Global);
            }
            self.tracker.resolve(id);
        }
        Ok(())
    }
}
