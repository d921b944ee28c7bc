//! Scopes, globals and `this`.

use super::{Compiler, site_entry};
use crate::emit::*;
use hemi_asm::Width::{W8, W32, W64};
use hemi_asm::{Alu, Cond, MacroAssembler, Reg};
use hemi_bytecode::{Reg as Slot, SiteIdx, op};
use hemi_vm::abi::{Scope, Seen, ValueCell};
use hemi_vm::{Kind, Object, Value};

impl<M: MacroAssembler> Compiler<'_, M> {
    fn load_scope(&mut self, depth: u16) {
        self.asm.mov(W32, SCRATCH, slot(Slot::SCOPE));
        (0..depth).for_each(|_| self.asm.mov(W32, SCRATCH, field(SCRATCH, Scope::PARENT)));
    }

    pub(super) fn push_scope(&mut self, op::PushScope { len, vars }: op::PushScope) {
        if len > Scope::MAX_SMALL {
            return self.call_stub();
        }
        let fast = |asm: &mut M, slow| {
            asm.allocate(LEFT, Scope::SLOTS + len * 8, slow);
            asm.mov(W32, SCRATCH, slot(Slot::SCOPE));
            asm.store(W32, field(LEFT, Scope::PARENT), SCRATCH);
            asm.store(W32, field(LEFT, Object::KIND), Kind::Scope as u32 | len << 8);
            for index in 0..len {
                let initial = if index < vars { Value::UNDEFINED } else { Value::HOLE };
                asm.store(W64, field(LEFT, Scope::SLOTS + index * 8), imm(initial));
            }
            // Only the offset of a scope is ever read, so it needs no tag.
            asm.store(W64, slot(Slot::SCOPE), LEFT);
        };
        self.with_fallback(fast, |_| {});
    }

    pub(super) fn pop_scope(&mut self) {
        self.load_scope(1);
        self.asm.store(W64, slot(Slot::SCOPE), SCRATCH);
    }

    pub(super) fn load_variable(&mut self, to: Reg, depth: u16, slot: u32) {
        self.load_scope(depth);
        self.asm.mov(W64, to, field(SCRATCH, Scope::SLOTS + slot * 8));
    }

    pub(super) fn store_variable(&mut self, op: op::StaScope) {
        self.load_scope(op.depth);
        let (observation, reassigns) = (self.observation(0), Seen::UNUSUAL);
        let has_reassigned = self.feedback.observation(self.vm, self.offset).seen(self.vm).contains(reassigns);
        let fast = |asm: &mut M, slow| {
            let is_known = asm.label();
            asm.alu(Alu::Add, W32, SCRATCH, Scope::SLOTS + op.slot * 8);
            if !has_reassigned {
                asm.branch(Cond::BelowEq, W64, field(SCRATCH, 0), imm(Value::UNDEFINED), is_known.near());
            }
            asm.branch_test(Cond::Eq, W8, observation, u32::from(reassigns.bits()), slow);
            asm.bind(is_known);
            asm.store_acc(SCRATCH);
        };
        self.with_fallback(fast, |_| {});
    }

    pub(super) fn throw_if_hole(&mut self) {
        let (stub, is_hole) = (self.stub(), self.asm.label());
        self.asm.branch(Cond::Eq, W64, ACC, imm(Value::HOLE), is_hole);
        self.asm.cold(|asm| {
            asm.bind(is_hole);
            stub.emit(asm);
        });
    }

    /// `access` finds the global's cell in `SCRATCH`, and its value in `LEFT`.
    pub(super) fn access_global(&mut self, site: SiteIdx, access: impl FnOnce(&mut M)) {
        let fast = |asm: &mut M, slow| {
            asm.mov(W32, SCRATCH, upper(site_entry(site)));
            asm.branch(Cond::Eq, W32, SCRATCH, 0, slow);
            asm.mov(W64, LEFT, field(SCRATCH, ValueCell::VALUE));
            asm.branch(Cond::Eq, W64, LEFT, imm(Value::HOLE), slow);
            access(asm);
        };
        self.with_fallback(fast, |_| {});
    }

    pub(super) fn store_global(&mut self, site: SiteIdx) {
        self.access_global(site, |asm| {
            asm.alu(Alu::Add, W32, SCRATCH, ValueCell::VALUE);
            asm.store_acc(SCRATCH);
        });
    }

    pub(super) fn coerce_this(&mut self) {
        let fast = |asm: &mut M, slow| {
            asm.mov(W64, LEFT, slot(Slot::THIS));
            asm.if_object(false, LEFT, slow);
        };
        self.with_fallback(fast, |_| {});
    }
}
