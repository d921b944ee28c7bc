//! Boxing, unboxing and conversions between int32s and doubles.

use super::Generator;
use crate::emit::*;
use crate::optimizer::ir::NodeId;
use hemi_asm::Reg::T1;
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, FloatCond, FloatOp, FloatReg, Label, MacroAssembler, Reg, Width};
use hemi_vm::Value;
use hemi_vm::abi::Helper;

/// Puts `from` in `to` if it is an int32, and not -0.
fn to_exact_int(asm: &mut impl MacroAssembler, to: Reg, from: FloatReg, inexact: Label) {
    asm.truncate(W64, to, from, inexact);
    asm.mov(W32, to, to);
    asm.int_to_float(W32, F0, to);
    asm.float_to_bits(W64, T1, F0);
    asm.float_to_bits(W64, SCRATCH, from);
    asm.branch(Cond::Ne, W64, SCRATCH, T1, inexact);
}

impl<M: MacroAssembler> Generator<'_, M> {
    pub(super) fn low_half(&mut self, node: NodeId) {
        let (from, to) = (self.operand(node, 0, W32), self.define(node));
        self.asm.mov(W32, to, from);
    }

    pub(super) fn unbox_number(&mut self, node: NodeId) {
        let (from, to) = (self.reg(node, 0), self.define_float(node));
        let asm = &mut self.asm;
        let (int, done) = (asm.label(), asm.label());
        asm.branch(Cond::AboveEq, W64, from, TAG, int);
        asm.lea(W64, SCRATCH, TAG.indexed(from, 0, 0));
        asm.bits_to_float(to, SCRATCH);
        asm.bind(done);
        asm.cold(|asm| {
            asm.bind(int);
            asm.int_to_float(W32, to, from);
            asm.jump(done);
        });
    }

    pub(super) fn box_uint(&mut self, node: NodeId) {
        self.unary(node, |asm, to, from| {
            asm.mov(W64, to, from);
            asm.box_uint32(to);
        });
    }

    pub(super) fn box_float(&mut self, node: NodeId, prefers_int: bool) {
        let (from, to, asm) = (self.float_reg(node, 0), self.define(node), &mut self.asm);
        if !prefers_int {
            return asm.box_double(to, from);
        }
        let (double, done) = (asm.label(), asm.label());
        to_exact_int(asm, to, from, double);
        asm.box_int(to, to);
        asm.jump(done.near());
        asm.bind(double);
        asm.box_double(to, from);
        asm.bind(done);
    }

    /// An int32's upper half is clear, so reading all 64 bits takes it as unsigned.
    pub(super) fn int_to_float(&mut self, node: NodeId, width: Width) {
        let (from, to) = (self.reg(node, 0), self.define_float(node));
        self.asm.int_to_float(width, to, from);
    }

    pub(super) fn purify(&mut self, node: NodeId) {
        self.float_unary(node, |asm, to, from| {
            let (nan, done) = (asm.label(), asm.label());
            asm.float(FloatOp::Move, to, from);
            asm.branch_float(FloatCond::GreaterEq, false, to, to, nan);
            asm.bind(done);
            asm.cold(|asm| {
                asm.bind(nan);
                asm.mov_u64(SCRATCH, f64::NAN.to_bits());
                asm.bits_to_float(to, SCRATCH);
                asm.jump(done);
            });
        });
    }

    pub(super) fn exact_int(&mut self, node: NodeId) {
        let (from, to, exit) = (self.float_reg(node, 0), self.define_apart(node), self.exit_label(node));
        to_exact_int(&mut self.asm, to, from, exit);
    }

    pub(super) fn truncate(&mut self, node: NodeId) {
        let (from, helper, to) = (self.float_reg(node, 0), self.helper(Helper::Truncate), self.define(node));
        let asm = &mut self.asm;
        let (huge, done) = (asm.label(), asm.label());
        asm.truncate(W64, SCRATCH, from, huge);
        asm.bind(done);
        asm.mov(W32, to, SCRATCH);
        asm.cold(|asm| {
            asm.bind(huge);
            asm.float_to_bits(W64, SCRATCH, from);
            asm.call(helper);
            asm.jump(done);
        });
    }

    pub(super) fn truncate_value(&mut self, node: NodeId) {
        let (from, helper, to, exit) =
            (self.reg(node, 0), self.helper(Helper::BitOr), self.define_apart(node), self.exit_label(node));
        let asm = &mut self.asm;
        let [other, unusual, converted, done] = [(); 4].map(|()| asm.label());
        asm.mov(W32, to, from);
        asm.unless_int(from, other);
        asm.bind(done);
        asm.cold(|asm| {
            asm.bind(other);
            asm.mov(W32, to, 1);
            asm.branch(Cond::Eq, W64, from, imm(Value::TRUE), done);
            asm.mov(W32, to, 0);
            asm.branch(Cond::Below, W64, from, imm(Value::TRUE), done);
            asm.if_number(false, from, unusual.near());
            asm.mov(W64, SCRATCH, from);
            asm.alu(Alu::Add, W64, SCRATCH, TAG);
            asm.bits_to_float(F0, SCRATCH);
            asm.truncate(W64, SCRATCH, F0, unusual.near());
            asm.bind(converted);
            asm.mov(W32, to, SCRATCH);
            asm.jump(done);
            asm.bind(unusual);
            asm.mov(W64, SCRATCH, from);
            asm.load_int(T1, 0);
            asm.call(helper);
            asm.branch(Cond::Eq, W64, SCRATCH, imm(Value::EXCEPTION), exit);
            asm.jump(converted);
        });
    }
}
