//! Saving and restoring a coroutine's registers.

use crate::emit::*;
use hemi_asm::Reg::{A4, A5};
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler, Mem, Reg, Shift};
use hemi_bytecode::{Reg as Slot, op};
use hemi_vm::abi::CARD_SHIFT;
use hemi_vm::{Coroutine, ValueArray};

/// What `suspend` wants in `RIGHT`: the resume index, and below it the number of registers.
pub fn suspension(op: op::Suspend) -> u32 {
    const TOO_MANY: u32 = 0xFF;
    let count = u32::from({ op.live }.0 - Slot::SCOPE.0);
    if op.resume_index < 1 << 23 { op.resume_index << 8 | count.min(TOO_MANY) } else { TOO_MANY }
}

/// Copies `count` words, at least one, between the frame's registers and the list at the address in `A4`.
fn copy(asm: &mut impl MacroAssembler, count: Reg, direction: fn([Mem; 2]) -> [Mem; 2]) {
    let [from, to] =
        direction([FRAME.indexed(count, 3, slot(Slot::SCOPE).offset), A4.indexed(count, 3, ValueArray::VALUES as i32)]);
    let next = asm.here();
    asm.alu(Alu::Sub, W32, count, 1);
    asm.mov(W64, SCRATCH, from);
    asm.store(W64, to, SCRATCH);
    asm.branch(Cond::Ne, W32, count, 0, next);
}

/// `LEFT` is the coroutine. Its first suspension is left to the VM, which allocates the list.
pub(super) fn suspend(asm: &mut impl MacroAssembler, slow: Label) {
    let (count, done) = (A5, asm.label());
    asm.mov(hemi_asm::Width::W8, count, RIGHT);
    // So two cards cover them.
    asm.branch(Cond::Above, W32, count, (1 << CARD_SHIFT) / 8, slow);
    asm.mov(W32, A4, field(LEFT, Coroutine::REGISTERS));
    asm.branch(Cond::Eq, W32, A4, 0, slow);
    asm.lea(W32, SCRATCH, TAG.indexed(count, 3, 0));
    asm.branch(Cond::AboveEq, W32, SCRATCH, field(A4, ValueArray::SIZE), slow);
    asm.alu(Alu::Add, W32, SCRATCH, A4);
    asm.dirty_card(SCRATCH);
    asm.lea(W32, SCRATCH, A4.at(ValueArray::VALUES as i32));
    asm.dirty_card(SCRATCH);
    asm.alu(Alu::Add, W64, A4, CAGE);
    copy(asm, count, |places| places);
    asm.shift(Shift::RightUnsigned, W32, RIGHT, 8);
    asm.store(W32, field(LEFT, Coroutine::RESUME_INDEX), RIGHT);
    asm.branch(Cond::Ne, W32, field(LEFT, Coroutine::STATE), Coroutine::YIELDING[0], done.near());
    asm.store(W32, field(LEFT, Coroutine::STATE), Coroutine::YIELDING[1]);
    asm.bind(done);
    asm.ret();
}

pub(super) fn restore(asm: &mut impl MacroAssembler, slow: Label) {
    let count = A5;
    asm.mov(W32, A4, field(ACC, Coroutine::REGISTERS));
    asm.branch(Cond::Eq, W32, A4, 0, slow);
    asm.mov(W32, count, field(A4, ValueArray::SIZE));
    asm.alu(Alu::Sub, W32, count, ValueArray::VALUES);
    asm.shift(Shift::RightUnsigned, W32, count, 3);
    asm.alu(Alu::Add, W64, A4, CAGE);
    copy(asm, count, |[frame, list]| [list, frame]);
    asm.mov(W64, ACC, field(ACC, Coroutine::RESUME_INDEX));
    asm.ret();
}
