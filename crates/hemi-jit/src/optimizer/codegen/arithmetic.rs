//! Operations on int32s and doubles.

use super::Generator;
use crate::emit::*;
use crate::optimizer::ir::NodeId;
use hemi_asm::Reg::{A2, T1};
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, FloatCond, FloatOp, FloatReg, MacroAssembler, Operand, Reg, Shift, Width};
use hemi_vm::abi::Helper;

/// `SCRATCH %= T1`
fn remainder_of_scratch(asm: &mut impl MacroAssembler, width: Width) {
    [ACC, A2].into_iter().for_each(|reg| asm.push(reg));
    asm.mov(W64, ACC, SCRATCH);
    asm.divide(width, T1);
    asm.mov(W64, SCRATCH, A2);
    [A2, ACC].into_iter().for_each(|reg| asm.pop(reg));
}

impl<M: MacroAssembler> Generator<'_, M> {
    /// `emit` gets the result's register and the input's, which may be the same.
    pub(super) fn unary(&mut self, node: NodeId, emit: impl FnOnce(&mut M, Reg, Reg)) {
        let (from, to) = (self.reg(node, 0), self.define(node));
        emit(&mut self.asm, to, from);
    }

    pub(super) fn float_unary(&mut self, node: NodeId, emit: impl FnOnce(&mut M, FloatReg, FloatReg)) {
        let (from, to) = (self.float_reg(node, 0), self.define_float(node));
        emit(&mut self.asm, to, from);
    }

    pub(super) fn int_operation(&mut self, node: NodeId, op: Alu) {
        let first = usize::from(op != Alu::Sub && self.prefers_second(node));
        let (a, b, to) = (self.reg(node, first), self.operand(node, 1 - first, W32), self.define(node));
        match (op, b) {
            _ if to == a => self.asm.alu(op, W32, to, b),
            (Alu::Add, Operand::Imm(b)) => self.asm.lea(W32, to, a.at(b)),
            (Alu::Add, Operand::Reg(b)) => self.asm.lea(W32, to, a.indexed(b, 0, 0)),
            (Alu::And, Operand::Imm(0xFF)) => self.asm.mov(Width::W8, to, a),
            (Alu::Sub, _) if b == to.into() => {
                self.asm.mov(W32, SCRATCH, a);
                self.asm.alu(op, W32, SCRATCH, b);
                self.asm.mov(W32, to, SCRATCH);
            }
            _ if b == to.into() => self.asm.alu(op, W32, to, a),
            _ => {
                self.asm.mov(W32, to, a);
                self.asm.alu(op, W32, to, b);
            }
        }
    }

    /// Whether the second input of a commutative operation is the better one to overwrite.
    fn prefers_second(&self, node: NodeId) -> bool {
        let is_spare =
            |index| self.registers.find(self.input(node, index)).is_some() && self.dies(self.input(node, index));
        is_spare(1) && !is_spare(0)
    }

    pub(super) fn checked(&mut self, node: NodeId, op: Alu) {
        let (a, b) = (self.reg(node, 0), self.operand(node, 1, W32));
        // A sum can be undone on the way out, so a counter stays in one register.
        if op != Alu::Mul && self.dies(self.input(node, 0)) && b != a.into() {
            let (exit, undo) = (self.exit_label(node), self.asm.label());
            self.asm.checked(op, a, b, undo);
            self.asm.cold(|asm| {
                asm.bind(undo);
                asm.alu(if op == Alu::Add { Alu::Sub } else { Alu::Add }, W32, a, b);
                asm.jump(exit);
            });
            return self.define_in(node, a);
        }
        let (to, exit) = (self.define_apart(node), self.exit_label(node));
        self.asm.mov(W32, to, a);
        self.asm.checked(op, to, b, exit);
        if op == Alu::Mul
            && !matches!(b, Operand::Imm(1..))
            && !self.graph[node].ty.is(crate::optimizer::types::Type::NATURAL)
        {
            let (zero, done) = (self.asm.label(), self.asm.label());
            self.asm.branch(Cond::Eq, W32, to, 0, zero);
            self.asm.bind(done);
            self.asm.cold(|asm| {
                asm.bind(zero);
                asm.mov(W32, SCRATCH, a);
                asm.alu(Alu::Or, W32, SCRATCH, b);
                asm.branch(Cond::Less, W32, SCRATCH, 0, exit);
                asm.jump(done);
            });
        }
    }

    pub(super) fn shift(&mut self, node: NodeId, shift: Shift) {
        let (value, count, to) = (self.reg(node, 0), self.reg_or_imm(node, 1, W32), self.define(node));
        let work = if count == to.into() { SCRATCH } else { to };
        self.asm.mov(W64, work, value);
        self.asm.shift(shift, W32, work, count);
        self.asm.mov(W64, to, work);
    }

    pub(super) fn remainder(&mut self, node: NodeId) {
        let (a, b) = (self.reg_or_imm(node, 0, W32), self.reg_or_imm(node, 1, W32));
        let asm = &mut self.asm;
        asm.mov(W32, T1, b);
        asm.mov(W32, SCRATCH, a);
        remainder_of_scratch(asm, W32);
        self.define_from_scratch(node);
    }

    /// Whole numbers above zero, which is what a `%` of doubles nearly always has, take an integer division.
    pub(super) fn float_remainder(&mut self, node: NodeId) {
        let (a, b, helper) = (self.float_reg(node, 0), self.float_reg(node, 1), self.helper(Helper::FloatRemainder));
        let (to, asm) = (self.define_float(node), &mut self.asm);
        let (other, done) = (asm.label(), asm.label());
        for (whole, number) in [(SCRATCH, a), (T1, b)] {
            asm.truncate(W64, whole, number, other);
            asm.branch(Cond::LessEq, W64, whole, 0, other);
            asm.int_to_float(W64, F0, whole);
            asm.branch_float(FloatCond::Eq, false, F0, number, other);
        }
        remainder_of_scratch(asm, W64);
        asm.int_to_float(W64, to, SCRATCH);
        asm.bind(done);
        asm.cold(|asm| {
            asm.bind(other);
            asm.float_to_bits(W64, SCRATCH, a);
            asm.float_to_bits(W64, T1, b);
            asm.call(helper);
            asm.bits_to_float(to, SCRATCH);
            asm.jump(done);
        });
    }

    pub(super) fn pick(&mut self, node: NodeId, cond: Cond) {
        let (a, b) = (self.reg(node, 0), self.reg(node, 1));
        self.asm.mov(W32, SCRATCH, a);
        self.asm.select(cond, b, a, SCRATCH, b);
        self.define_from_scratch(node);
    }

    pub(super) fn float_operation(&mut self, node: NodeId, op: FloatOp) {
        if self.input(node, 1) == NodeId::NONE {
            // The move keeps the operation from waiting for whatever last wrote its destination.
            return self.float_unary(node, |asm, to, from| {
                [FloatOp::Move, op].into_iter().zip([from, to]).for_each(|(op, from)| asm.float(op, to, from))
            });
        }
        let (a, b, to) = (self.float_reg(node, 0), self.float_reg(node, 1), self.define_float(node));
        if to == b && to != a && matches!(op, FloatOp::Add | FloatOp::Mul) {
            return self.asm.float(op, to, a);
        }
        let work = if to == b && to != a { F0 } else { to };
        self.asm.float(FloatOp::Move, work, a);
        self.asm.float(op, work, b);
        self.asm.float(FloatOp::Move, to, work);
    }

    pub(super) fn float_abs(&mut self, node: NodeId) {
        self.float_unary(node, |asm, to, from| {
            asm.float_to_bits(W64, SCRATCH, from);
            [Shift::Left, Shift::RightUnsigned].into_iter().for_each(|shift| asm.shift(shift, W64, SCRATCH, 1));
            asm.bits_to_float(to, SCRATCH);
        });
    }
}
