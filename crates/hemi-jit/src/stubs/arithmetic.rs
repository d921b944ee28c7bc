//! Operators on `LEFT` and `RIGHT`, where they are not both int32s or the result is not one.

use crate::emit::*;
use hemi_asm::Reg::{A2, A4, A5};
use hemi_asm::Width::{W8, W32, W64};
use hemi_asm::{Alu, Cond, FloatCond, FloatOp, Label, MacroAssembler, Reg, Shift};
use hemi_bytecode::Opcode;
use hemi_vm::abi::Seen;
use hemi_vm::{BigInt, JsString, Kind, Value};

/// Emits nothing for an opcode that only the VM handles.
pub(super) fn operator(asm: &mut impl MacroAssembler, opcode: Opcode, slow: Label) {
    use Opcode::*;
    match opcode {
        Add => {
            let not_numbers = asm.label();
            on_doubles(asm, FloatOp::Add, not_numbers);
            asm.bind(not_numbers);
            super::strings::concatenate(asm, A4, slow);
            asm.note(Seen::LEFT_OTHER | Seen::RIGHT_OTHER);
            asm.mov(W64, ACC, A4);
            asm.ret();
        }
        AddSmi | Inc | Dec | IncReg | DecReg => on_doubles(asm, FloatOp::Add, slow),
        Sub | SubSmi => on_doubles(asm, FloatOp::Sub, slow),
        Mul | MulSmi | Negate => on_doubles(asm, FloatOp::Mul, slow),
        Div => on_doubles(asm, FloatOp::Div, slow),
        Mod => remainder(asm, slow),
        BitAnd | BitAndSmi => on_bits(asm, slow, |asm, a, b| asm.alu(Alu::And, W32, a, b)),
        BitOr | BitOrSmi => on_bits(asm, slow, |asm, a, b| asm.alu(Alu::Or, W32, a, b)),
        BitXor | BitXorSmi | BitNot => on_bits(asm, slow, |asm, a, b| asm.alu(Alu::Xor, W32, a, b)),
        Shl | ShlSmi => on_bits(asm, slow, |asm, a, b| asm.shift(Shift::Left, W32, a, b)),
        Sar | SarSmi => on_bits(asm, slow, |asm, a, b| asm.shift(Shift::RightSigned, W32, a, b)),
        Shr | ShrSmi => on_bits(asm, slow, |asm, a, b| {
            asm.shift(Shift::RightUnsigned, W32, a, b);
            asm.mov(W32, ACC, a);
            asm.box_uint32(ACC);
            asm.ret();
        }),
        JumpIfLt => compare(asm, FloatCond::Less, slow),
        JumpIfLe => compare(asm, FloatCond::LessEq, slow),
        JumpIfGt => compare(asm, FloatCond::Greater, slow),
        JumpIfGe => compare(asm, FloatCond::GreaterEq, slow),
        JumpIfStrictEq => equals(asm, true, slow),
        JumpIfEq => equals(asm, false, slow),
        _ => {}
    }
}

fn unbox_operands(asm: &mut impl MacroAssembler, not_numbers: Label) {
    asm.unbox_operand(F0, LEFT, Seen::LEFT_DOUBLE, not_numbers);
    asm.unbox_operand(F1, RIGHT, Seen::RIGHT_DOUBLE, not_numbers);
}

fn on_doubles(asm: &mut impl MacroAssembler, op: FloatOp, slow: Label) {
    unbox_operands(asm, slow);
    asm.float(op, F0, F1);
    if op == FloatOp::Div {
        return return_number(asm, Seen::DOUBLE_RESULT);
    }
    asm.note(Seen::DOUBLE_RESULT);
    asm.box_double(ACC, F0);
    asm.ret();
}

/// Returns `F0`, as an int32 if it is one.
pub(super) fn return_number(asm: &mut impl MacroAssembler, if_double: Seen) {
    let double = asm.label();
    asm.float_to_bits(W64, ACC, F0);
    asm.truncate(W32, A4, F0, double.near());
    asm.int_to_float(W32, F1, A4);
    asm.float_to_bits(W64, SCRATCH, F1);
    asm.branch(Cond::Ne, W64, SCRATCH, ACC, double.near());
    asm.box_int(ACC, A4);
    asm.ret();
    asm.bind(double);
    asm.note(if_double);
    asm.alu(Alu::Sub, W64, ACC, TAG);
    asm.ret();
}

/// For an int32 that is not negative, by a positive one.
fn remainder(asm: &mut impl MacroAssembler, slow: Label) {
    asm.unless_ints(LEFT, RIGHT, slow);
    asm.branch(Cond::Less, W32, LEFT, 0, slow);
    asm.branch(Cond::LessEq, W32, RIGHT, 0, slow);
    asm.mov(W32, ACC, LEFT);
    asm.divide(W32, RIGHT);
    asm.box_int(ACC, A2);
    asm.ret();
}

fn on_bits<M: MacroAssembler>(asm: &mut M, slow: Label, op: impl FnOnce(&mut M, Reg, Reg)) {
    asm.unbox_int32(A4, LEFT, Seen::LEFT_DOUBLE, slow);
    asm.unbox_int32(A5, RIGHT, Seen::RIGHT_DOUBLE, slow);
    op(asm, A4, A5);
    asm.mov(W32, A4, A4);
    asm.box_int(ACC, A4);
    asm.ret();
}

/// Binds `yes` and `no` to code that returns that.
pub(super) fn return_boolean(asm: &mut impl MacroAssembler, [yes, no]: [Label; 2]) {
    for (label, value) in [(yes, Value::TRUE), (no, Value::FALSE)] {
        asm.bind(label);
        asm.mov(W32, ACC, imm(value));
        asm.ret();
    }
}

fn compare(asm: &mut impl MacroAssembler, cond: FloatCond, not_numbers: Label) {
    let [yes, no] = [asm.label(), asm.label()];
    unbox_operands(asm, not_numbers);
    asm.branch_float(cond, false, F0, F1, no.near());
    return_boolean(asm, [yes, no]);
}

fn equals(asm: &mut impl MacroAssembler, is_strict: bool, slow: Label) {
    let [yes, no, numeric, not_strings] = [(); 4].map(|()| asm.label());
    let mixed = if is_strict { no } else { slow };
    asm.if_number(true, LEFT, numeric);
    if !is_strict {
        asm.note(Seen::LEFT_OTHER);
    }
    asm.branch(Cond::Eq, W64, LEFT, RIGHT, yes);
    asm.if_tag(false, LEFT, Value::STRING_TAG, not_strings);
    asm.if_tag(false, RIGHT, Value::STRING_TAG, mixed);
    asm.mov(W32, LEFT, LEFT);
    asm.mov(W32, RIGHT, RIGHT);
    asm.mov(W32, SCRATCH, field(LEFT, JsString::LEN));
    asm.branch(Cond::Ne, W32, SCRATCH, field(RIGHT, JsString::LEN), no);
    asm.if_kind(Cond::Ne, LEFT, Kind::Atom, slow);
    asm.if_kind(Cond::Ne, RIGHT, Kind::Atom, slow);
    asm.jump(no);

    asm.bind(not_strings);
    if is_strict {
        asm.if_tag(true, LEFT, Value::BIGINT_TAG, slow);
    } else {
        asm.if_object(false, LEFT, slow);
        asm.if_object(false, RIGHT, slow);
    }
    asm.jump(no);
    return_boolean(asm, [yes, no]);
    asm.bind(numeric);
    compare(asm, FloatCond::Eq, mixed);
}

/// For a value that is neither a constant nor an object.
pub(super) fn to_boolean(asm: &mut impl MacroAssembler) {
    let (number, done) = (asm.label(), asm.label());
    asm.if_number(true, ACC, number.near());
    // A string or a BigInt is true if it has a length, and a symbol always is.
    const { assert!(JsString::LEN == BigInt::LEN) };
    asm.mov(W32, A4, ACC);
    asm.mov(W32, SCRATCH, 1);
    asm.branch(Cond::Eq, W8, field(A4, JsString::KIND), Kind::Symbol as i32, done);
    asm.mov(W32, SCRATCH, field(A4, JsString::LEN));
    asm.ret();
    asm.bind(number);
    asm.unbox_number(F0, ACC, done);
    asm.mov(W32, SCRATCH, 0);
    asm.bits_to_float(F1, SCRATCH);
    asm.mov(W32, SCRATCH, 1);
    asm.branch_float(FloatCond::Greater, true, F0, F1, done.near());
    asm.branch_float(FloatCond::Less, true, F0, F1, done.near());
    asm.mov(W32, SCRATCH, 0);
    asm.bind(done);
    asm.ret();
}

pub(super) fn to_exact_int(asm: &mut impl MacroAssembler) {
    let none = asm.label();
    asm.unbox_number(F0, ACC, none);
    asm.truncate(W64, SCRATCH, F0, none);
    asm.int_to_float(W32, F1, SCRATCH);
    asm.branch_float(FloatCond::Eq, false, F0, F1, none);
    asm.mov(W32, SCRATCH, SCRATCH);
    asm.box_int(SCRATCH, SCRATCH);
    asm.ret();
    asm.bind(none);
    asm.mov(W32, SCRATCH, imm(Value::HOLE));
    asm.ret();
}
