//! The prologue, and calls.

use super::Compiler;
use crate::emit::*;
use crate::stubs::Shared;
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, MacroAssembler};
use hemi_bytecode::{Collect, Reg as Slot, op};
use hemi_vm::abi::{CALL_BUDGET, Feedback, Observation};
use hemi_vm::{Function, Value};

/// Saves the caller's feedback vector, and loads this function's.
pub(super) fn take_feedback(asm: &mut impl MacroAssembler) {
    asm.push(FEEDBACK);
    asm.load_feedback();
}

impl<M: MacroAssembler> Compiler<'_, M> {
    pub(super) fn prologue(&mut self, needs_scope: bool) {
        let (asm, code, stubs) = (&mut self.asm, self.code, self.stubs);
        take_feedback(asm);
        let [slow, too_few, filled, entered, hot, done] = [(); 6].map(|()| asm.label());
        if code.collect == Collect::Nothing {
            asm.check_stacks(code.register_count, slow);
            if code.parameter_count > 0 {
                asm.branch(Cond::Below, W32, ARGC, u32::from(code.parameter_count), too_few);
            }
            asm.bind(filled);
            if needs_scope {
                asm.mov(W32, SCRATCH, field(CALLEE, Function::SCOPE));
                asm.store(W64, slot(Slot::SCOPE), SCRATCH);
            }
            asm.cold(|asm| {
                asm.bind(slow);
                asm.call(stubs.shared(Shared::EnterFunction));
                asm.jump(entered);
                if code.parameter_count > 0 {
                    asm.bind(too_few);
                    asm.fill_parameters(code.parameter_count);
                    asm.jump(filled);
                }
            });
        } else {
            asm.call(stubs.prologue(code.collect));
        }
        asm.bind(entered);
        asm.spend(FEEDBACK.at(Feedback::BUDGET as i32), CALL_BUDGET, hot);
        asm.bind(done);
        asm.cold(|asm| {
            asm.bind(hot);
            asm.call(stubs.shared(Shared::HotCall));
            asm.jump(done);
        });
    }

    /// Calls the function in `CALLEE`, with `ARGC` and `ACC` set.
    fn dispatch(&mut self, window: Slot) {
        let distance = u32::from(window.0) * 8;
        self.asm.mov(W32, ENTRY, field(CALLEE, Function::SIGNATURE));
        self.asm.or_to_memory(W32, self.observation(Observation::DETAILS), ENTRY);
        let code = self.asm.locate_entry();
        self.asm.alu(Alu::Add, W64, FRAME, distance);
        self.asm.store_link(slot(Slot::LINK), distance, self.offset);
        self.asm.call_indirect(code);
        self.asm.branch(Cond::Eq, W64, ACC, imm(Value::EXCEPTION), self.stubs.shared(Shared::UnwindFromCallee));
        self.asm.alu(Alu::Sub, W64, FRAME, distance);
    }

    pub(super) fn call(&mut self, window: Slot, argc: u16, has_this: bool) {
        let (stub, not_callable) = (self.stub(), self.asm.label());
        if has_this || argc > 0 {
            self.asm.store(W64, slot(window.plus(Slot::THIS.0 + argc)), ACC);
        }
        self.asm.mov(W32, ACC, imm(Value::UNDEFINED));
        if !has_this {
            self.asm.store(W64, slot(window.plus(Slot::THIS.0)), ACC);
        }
        self.asm.load_callee(slot(window.plus(Slot::CALLEE.0)), not_callable);
        self.asm.mov(W32, ARGC, u32::from(argc));
        self.dispatch(window);
        self.asm.cold(|asm| {
            asm.bind(not_callable);
            stub.emit(asm);
        });
    }

    pub(super) fn construct(&mut self, op::Construct { window, argc }: op::Construct) {
        self.asm.lea(W64, LEFT, slot(window));
        self.call_stub();
        self.asm.mov(W32, CALLEE, slot(window.plus(Slot::CALLEE.0)));
        self.asm.mov(W32, ARGC, u32::from(argc));
        self.dispatch(window);
    }

    pub(super) fn call_spread(&mut self, window: Slot) {
        self.asm.lea(W64, LEFT, slot(window));
        self.call_stub();
        self.asm.mov(W32, ARGC, ACC);
        self.asm.mov(W64, ACC, slot(window.plus(Slot::SCOPE.0)));
        self.asm.mov(W32, CALLEE, slot(window.plus(Slot::CALLEE.0)));
        self.dispatch(window);
    }

    pub(super) fn construct_result(&mut self, window: Slot) {
        let done = self.asm.label();
        self.asm.if_object(true, ACC, done.near());
        self.asm.mov(W64, ACC, slot(window.plus(Slot::THIS.0)));
        self.asm.bind(done);
    }
}
