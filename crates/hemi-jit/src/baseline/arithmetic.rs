//! Operators. Templates handle int32s; stubs handle doubles.

use super::Compiler;
use crate::emit::*;
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler, Operand, Reg, Shift};
use hemi_bytecode::Reg as Slot;

/// What an operator does with two int32s.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Int {
    Checked(Alu),
    Bits(Alu),
    Shift(Shift),
}

#[derive(Clone, Copy)]
pub(super) enum Rhs {
    Literal(i32),
    /// A unary operator's, which also serves a BigInt.
    Implied(i32),
}

impl Int {
    /// `acc = a op b`, or a jump with nothing changed if that is not an int32.
    fn emit(self, asm: &mut impl MacroAssembler, a: Reg, b: Operand, slow: Label) {
        asm.mov(W32, SCRATCH, a);
        match self {
            Int::Checked(op) => asm.checked(op, SCRATCH, b, slow),
            Int::Bits(op) => asm.alu(op, W32, SCRATCH, b),
            Int::Shift(op) => asm.shift(op, W32, SCRATCH, b),
        }
        if self == Int::Checked(Alu::Mul) && !matches!(b, Operand::Imm(1..)) {
            // A zero is a negative one if either factor is negative.
            let not_zero = asm.label();
            asm.branch(Cond::Ne, W32, SCRATCH, 0, not_zero.near());
            asm.mov(W32, RIGHT, a);
            asm.alu(Alu::Or, W32, RIGHT, b);
            asm.branch(Cond::Less, W32, RIGHT, 0, slow);
            asm.bind(not_zero);
        } else if self.may_exceed_int32(b) {
            asm.mov(W32, ACC, SCRATCH);
            return asm.box_uint32(ACC);
        }
        asm.box_int(ACC, SCRATCH);
    }

    fn may_exceed_int32(self, count: Operand) -> bool {
        self == Int::Shift(Shift::RightUnsigned) && !matches!(count, Operand::Imm(count) if count & 31 != 0)
    }
}

impl<M: MacroAssembler> Compiler<'_, M> {
    /// Loads `lhs` into `LEFT`, and gives the check that it and the accumulator are int32s.
    pub(super) fn load_int_operands(&mut self, lhs: Slot) -> impl FnOnce(&mut M, Label) + use<M> {
        self.asm.mov(W64, LEFT, slot(lhs));
        let acc_is_int = self.acc_was_int;
        move |asm, slow| if acc_is_int { asm.unless_int(LEFT, slow) } else { asm.unless_ints(LEFT, ACC, slow) }
    }

    pub(super) fn binary(&mut self, op: Int, lhs: Slot) {
        let check = self.load_int_operands(lhs);
        let fast = |asm: &mut M, slow| {
            check(asm, slow);
            op.emit(asm, LEFT, ACC.into(), slow);
        };
        self.with_fallback(fast, |asm| asm.mov(W64, RIGHT, ACC));
        // A BigInt beside an int32 throws.
        self.acc_is_int = self.acc_was_int && !matches!(op, Int::Checked(_)) && !op.may_exceed_int32(ACC.into());
    }

    pub(super) fn binary_in_stub(&mut self, lhs: Slot) {
        self.asm.mov(W64, LEFT, slot(lhs));
        self.asm.mov(W64, RIGHT, ACC);
        self.call_stub();
    }

    pub(super) fn with_constant(&mut self, op: Int, rhs: Rhs) {
        let (Rhs::Literal(constant) | Rhs::Implied(constant), acc_is_int) = (rhs, self.acc_was_int);
        let fast = |asm: &mut M, slow| {
            if !acc_is_int {
                asm.unless_int(ACC, slow);
            }
            op.emit(asm, ACC, constant.into(), slow);
        };
        self.with_fallback(fast, |asm| {
            asm.mov(W64, LEFT, ACC);
            asm.load_int(RIGHT, constant);
        });
        let gives_int = !matches!(op, Int::Checked(_)) && !op.may_exceed_int32(constant.into());
        self.acc_is_int = gives_int && (acc_is_int || matches!(rhs, Rhs::Literal(_)));
    }

    pub(super) fn update(&mut self, variable: Slot, by: i32) {
        self.asm.mov(W64, ACC, slot(variable));
        self.acc_was_int = false;
        self.with_constant(Int::Checked(Alu::Add), Rhs::Implied(by));
        self.asm.store(W64, slot(variable), ACC);
    }
}
