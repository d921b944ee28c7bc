//! Scopes and globals.

use super::Builder;
use super::checks::is;
use crate::optimizer::ir::{Class, Field, NodeId};
use crate::optimizer::types::{Repr, Type};
use hemi_bytecode::{Insn, Reg, op};
use hemi_vm::abi::{Assumption, ExitReason, Scope, Seen, ValueCell};
use hemi_vm::{Cell, Function, Kind, Object, ShapeFlags, Value};

pub(super) const CLOSURE_SCOPE: Field = Field::word(Function::SCOPE, Class::IMMUTABLE);
const PARENT: Field = Field::word(Scope::PARENT, Class::IMMUTABLE);
const HEADER: Field = Field::word(Object::KIND, Class::IMMUTABLE);

fn variable(slot: u32) -> Field {
    Field::value(Scope::SLOTS + slot * 8, Class::variable(slot))
}

fn global(cell: ValueCell) -> Field {
    Field::value(ValueCell::VALUE, Class::variable(cell.offset() / 16))
}

impl Builder<'_> {
    pub(super) fn scope(&mut self) -> NodeId {
        let register = self.get(Reg::SCOPE);
        let scope = self.cell(register);
        self.samples.get(&register).copied().inspect(|&sample| _ = self.samples.insert(scope, sample));
        self.resolve(scope)
    }

    fn sampled_scope(&self, scope: NodeId) -> Option<Scope> {
        self.samples.get(&scope).map(|sample| Scope::from_offset(sample.payload()))
    }

    /// A scope of which there has only been one, as with a module's, becomes a constant.
    fn ancestor(&mut self, depth: u16) -> NodeId {
        let mut scope = self.scope();
        for _ in 0..depth {
            let sample = self.sampled_scope(scope);
            scope = self.load_reference(scope, PARENT);
            sample.inspect(|sample| _ = self.samples.insert(scope, sample.parent(self.vm).into()));
        }
        let blame = self.frame().feedback.entry_observation();
        let sample = self.sampled_scope(scope).filter(|it| self.word_of(scope).is_none() && it.is_unique(self.vm));
        if let Some(sample) = sample.filter(|_| blame.exits(self.vm) < 2) {
            self.snapshot = Some(self.new_snapshot(blame, false));
            self.pinned.push(sample.offset());
            let is_the_scope = self.is_word(scope, sample.offset());
            self.guard(is_the_scope, ExitReason::WrongValue);
            self.snapshot = None;
        }
        self.resolve(scope)
    }

    fn new_scope(&mut self, parent: NodeId, values: Vec<NodeId>) {
        let len = values.len() as u32;
        let mut fields = vec![(PARENT, parent), (HEADER, self.word(Kind::Scope as u32 | len << 8))];
        fields.extend((0..).map(variable).zip(values));
        let scope = self.new_virtual(Type::INTERNAL, Scope::SLOTS + len * 8, fields);
        self.set(Reg::SCOPE, scope);
    }

    pub(super) fn push_scope(&mut self, op: op::PushScope) {
        if op.len > Scope::MAX_SMALL {
            return self.generic(op.into());
        }
        let values = (0..op.len)
            .map(|slot| self.constant(if slot < op.vars { Value::UNDEFINED } else { Value::HOLE }))
            .collect();
        let parent = self.scope();
        self.new_scope(parent, values);
    }

    pub(super) fn pop_scope(&mut self) {
        let parent = self.ancestor(1);
        self.set(Reg::SCOPE, parent);
    }

    pub(super) fn clone_scope(&mut self, insn: Insn) {
        // The loop's `PushScope` is the last before here that has not been popped.
        let (frame, mut depth) = (self.frame(), 0);
        let earlier = &frame.analysis.liveness.instructions[..frame.analysis.liveness.index(frame.offset)];
        let len = earlier.iter().rev().find_map(|(_, insn)| {
            depth += i32::from(matches!(insn, Insn::PopScope(_))) - i32::from(matches!(insn, Insn::PushScope(_)));
            if let (Insn::PushScope(op), -1) = (insn, depth) { Some(op.len) } else { None }
        });
        let Some(len) = len.filter(|&len| len <= Scope::MAX_SMALL && self.exits() == 0) else {
            return self.generic(insn);
        };
        let scope = self.scope();
        let header = self.load_word(scope, HEADER);
        // A `break` pops scopes too, so that was only a guess.
        let has_that_length = self.is_word(header, Kind::Scope as u32 | len << 8);
        self.guard(has_that_length, ExitReason::WrongValue);
        let values = (0..len).map(|slot| self.load(scope, variable(slot), Repr::Tagged, Type::ANY)).collect();
        let parent = self.load_reference(scope, PARENT);
        self.new_scope(parent, values);
    }

    pub(super) fn load_variable(&mut self, to: Reg, depth: u16, slot: u32, is_checked: bool) {
        let scope = self.ancestor(depth);
        let value = match self
            .word_of(scope)
            .filter(|_| !self.state.is_dead)
            .and_then(|it| Scope::from_offset(it).constant(self.vm, slot))
        {
            Some((value, assumption)) => {
                self.assume([assumption]);
                self.constant(value)
            }
            None => self.load(scope, variable(slot), Repr::Tagged, Type::VALUE | Type::HOLE),
        };
        // Small scopes have their lengths in common, so their constants pass for variables. A check finds them out.
        let scope = self
            .word_of(scope)
            .map(Scope::from_offset)
            .filter(|it| self.exits() == 0 && !self.state.is_dead && it.len(self.vm) <= Scope::MAX_SMALL);
        if let Some(current) = scope
            .map(|it| it.get(self.vm, slot))
            .filter(|it| it.as_symbol().is_some() || it.is_callable(self.vm) || self.is_prototype(*it))
        {
            let is_unchanged = self.is_same(value, current);
            self.guard(is_unchanged, ExitReason::WrongValue);
        }
        let value = self.resolve(value);
        if is_checked {
            self.guard(!is(value, Type::HOLE), ExitReason::Exception);
        }
        self.set(to, value);
    }

    fn is_prototype(&self, value: Value) -> bool {
        value.as_object().is_some_and(|it| it.shape(self.vm).has(self.vm, ShapeFlags::PROTOTYPE))
    }

    pub(super) fn store_variable(&mut self, op: op::StaScope) {
        let (scope, value) = (self.ancestor(op.depth), self.acc());
        // No code can have taken a variable of a virtual scope for a constant.
        if !self.is_virtual(scope) && !self.seen().contains(Seen::UNUSUAL) {
            let old = self.load(scope, variable(op.slot), Repr::Tagged, Type::VALUE | Type::HOLE);
            self.speculate(self.exits() > 0, |builder| {
                builder.check(is(old, Type::UNSET), ExitReason::WrongValue);
                builder.store(scope, variable(op.slot), value);
                builder.finish();
            });
            return self.generic(op.into());
        }
        self.store(scope, variable(op.slot), value);
    }

    pub(super) fn load_global(&mut self, op: op::LdaGlobal) {
        let site = self.frame().feedback.site(op.site);
        let Some(cell) = site.global_cell(self.vm) else {
            return if op.in_typeof { self.generic(op.into()) } else { self.unreached(op.into()) };
        };
        let value = if cell.is_reassigned(self.vm) || cell.value(self.vm).is_unset() {
            self.assume([Assumption::GlobalCell(cell.offset())]);
            let holder = self.reference(cell.offset());
            self.load(holder, global(cell), Repr::Tagged, Type::VALUE)
        } else {
            self.assume([Assumption::GlobalValue(cell.offset())]);
            self.constant(cell.value(self.vm))
        };
        self.set(Reg::ACC, value);
    }

    pub(super) fn store_global(&mut self, op: op::StaGlobal) {
        let Some(cell) = self.frame().feedback.site(op.site).global_cell(self.vm) else {
            return self.generic(op.into());
        };
        self.assume([Assumption::GlobalCell(cell.offset())]);
        let (holder, value) = (self.reference(cell.offset()), self.acc());
        self.store(holder, global(cell), value);
    }
}
