//! The prologue, and calls.

use super::Compiler;
use crate::emit::*;
use crate::stubs::Shared;
use hemi_asm::Reg::Sp;
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, MacroAssembler};
use hemi_bytecode::{Collect, Reg as Slot, op};
use hemi_vm::abi::{self, Frame};
use hemi_vm::{Function, Value};

/// Saves the caller's feedback vector, and loads this function's.
pub(super) fn take_feedback(asm: &mut impl MacroAssembler) {
    asm.push(FEEDBACK);
    asm.mov(W32, FEEDBACK, DISPATCH.indexed(ENTRY, 0, abi::entry::FEEDBACK as i32));
    asm.alu(Alu::Add, W64, FEEDBACK, CAGE);
}

impl<M: MacroAssembler> Compiler<'_, M> {
    pub(super) fn prologue(&mut self, needs_scope: bool) {
        let (asm, code, enter_function) = (&mut self.asm, self.code, self.stubs.shared(Shared::EnterFunction));
        take_feedback(asm);
        if code.collect != Collect::Nothing {
            return asm.call(enter_function);
        }
        let [slow, too_few, filled, entered] = [(); 4].map(|()| asm.label());
        asm.lea(W64, SCRATCH, FRAME.at(code.register_count as i32 * 8 - FRAME_BIAS));
        asm.branch(Cond::Above, W64, SCRATCH, vm_field(abi::vm::STACK_LIMIT), slow);
        asm.mov(W64, SCRATCH, vm_field(abi::vm::GUARD));
        asm.branch(Cond::Below, W64, Sp, SCRATCH.at(0), slow);
        if code.parameter_count > 0 {
            asm.branch(Cond::Below, W32, ARGC, u32::from(code.parameter_count), too_few);
        }
        asm.bind(filled);
        if needs_scope {
            asm.mov(W32, SCRATCH, field(CALLEE, Function::SCOPE));
            asm.store(W64, slot(Slot::SCOPE), SCRATCH);
        }
        asm.bind(entered);
        asm.cold(|asm| {
            asm.bind(slow);
            asm.call(enter_function);
            asm.jump(entered);
            asm.bind(too_few);
            if code.parameter_count > 0 {
                asm.store(W64, FRAME.indexed(ARGC, 3, argument(0).offset), imm(Value::UNDEFINED));
                asm.alu(Alu::Add, W32, ARGC, 1);
                asm.branch(Cond::Below, W32, ARGC, u32::from(code.parameter_count), too_few);
                asm.jump(filled);
            }
        });
    }

    /// Calls the function in `CALLEE`, with `ARGC` and `ACC` set.
    fn dispatch(&mut self, window: Slot) {
        let distance = u32::from(window.0) * 8;
        let code = self.asm.load_entry();
        self.asm.mov_u64(SCRATCH, u64::from(distance | Frame::LINK_MARK) << 32 | u64::from(self.offset));
        self.asm.alu(Alu::Add, W64, FRAME, distance);
        self.asm.store(W64, slot(Slot::LINK), SCRATCH);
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
