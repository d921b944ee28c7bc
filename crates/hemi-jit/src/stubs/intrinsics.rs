//! Entry points for the hottest builtins. Each handles the common case in place, and otherwise goes on to the native
//! function, so it keeps `ACC`, `ARGC` and `ENTRY` until it is sure.

use super::arithmetic::{return_boolean, return_number};
use super::elements::{append, if_own, load_code_unit, return_character};
use super::properties::search_table;
use super::{Builder, Shared};
use crate::emit::*;
use hemi_asm::Reg::{A0, A1, A5, T0};
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, FloatCond, FloatOp, Label, MacroAssembler, Mem, Shift};
use hemi_bytecode::Reg as Slot;
use hemi_vm::abi::{self, Seen};
use hemi_vm::{Array, ArrayBuffer, BufferView, Elements, Entry, HashedKey, Intrinsic, Kind, Object, Value};

type Emitter<M> = fn(&mut M, Label);

pub(super) fn generate<M: MacroAssembler>(builder: &mut Builder<M>) -> Vec<(Intrinsic, Label)> {
    // Each with the number of arguments that it handles.
    let table: [(Intrinsic, i32, Emitter<M>); _] = [
        (Intrinsic::StringCharCodeAt, 1, |asm, native| code_at(asm, false, native)),
        (Intrinsic::StringCodePointAt, 1, |asm, native| code_at(asm, true, native)),
        (Intrinsic::StringCharAt, 1, char_at),
        (Intrinsic::ArrayPush, 1, push),
        (Intrinsic::ArrayPop, 0, pop),
        (Intrinsic::ArrayIsArray, 1, is_array),
        (Intrinsic::TypedArrayLength, 0, typed_array_length),
        (Intrinsic::HasOwnProperty, 1, |asm, native| has_own(asm, [slot(Slot::THIS), argument(0)], native)),
        (Intrinsic::ObjectHasOwn, 2, |asm, native| has_own(asm, [argument(0), argument(1)], native)),
        (Intrinsic::MapGet, 1, map_get),
        (Intrinsic::MapHas, 1, |asm, native| has(asm, Kind::Map, native)),
        (Intrinsic::SetHas, 1, |asm, native| has(asm, Kind::Set, native)),
        (Intrinsic::MathFloor, 1, floor),
        (Intrinsic::MathSqrt, 1, sqrt),
        (Intrinsic::MathAbs, 1, abs),
        (Intrinsic::MathImul, 2, imul),
        (Intrinsic::MathMin, 2, |asm, native| pick(asm, Cond::Less, FloatCond::Less, native)),
        (Intrinsic::MathMax, 2, |asm, native| pick(asm, Cond::Greater, FloatCond::Greater, native)),
    ];
    let native = builder.shared[Shared::Native as usize];
    let generate_one = |(intrinsic, argc, emit): (Intrinsic, i32, Emitter<M>)| {
        let start = builder.start(&intrinsic);
        builder.asm.branch(Cond::Ne, W32, ARGC, argc, native);
        emit(&mut builder.asm, native);
        (intrinsic, start)
    };
    table.into_iter().map(generate_one).collect()
}

/// Puts the code unit of `this` at the first argument in `A0`.
fn load_this_unit(asm: &mut impl MacroAssembler, native: Label) {
    asm.branch(Cond::Ne, W32, upper(slot(Slot::THIS)), Value::STRING_TAG, native);
    asm.mov(W64, A1, argument(0));
    asm.unless_int(A1, native);
    asm.mov(W32, A0, slot(Slot::THIS));
    load_code_unit(asm, A0, A0, A1, native);
}

fn code_at(asm: &mut impl MacroAssembler, joins_surrogates: bool, native: Label) {
    load_this_unit(asm, native);
    if joins_surrogates {
        asm.branch(Cond::AboveEq, W32, A0, 0xD800, native);
    }
    asm.box_int(ACC, A0);
    asm.ret();
}

fn char_at(asm: &mut impl MacroAssembler, native: Label) {
    load_this_unit(asm, native);
    return_character(asm, A0, native);
}

/// Puts `this` in `A0`, its elements in `A5` and its length in `A1`, if it is an array with fast elements.
fn load_fast_array(asm: &mut impl MacroAssembler, native: Label) {
    asm.cell_unless(A0, slot(Slot::THIS), Cond::Ne, Kind::Array, native);
    asm.unless_fast_elements(A0, native);
    asm.mov(W32, A5, field(A0, Object::ELEMENTS));
    asm.mov(W32, A1, field(A0, Array::LENGTH));
    asm.branch(Cond::Ne, W32, A1, field(A5, Elements::LEN), native);
    asm.if_kind(Cond::Ne, A5, Kind::Elements, native);
}

fn push(asm: &mut impl MacroAssembler, native: Label) {
    load_fast_array(asm, native);
    asm.mov(W64, T0, argument(0));
    append(asm, A5, A1, T0, native);
    asm.store(W32, field(A0, Array::LENGTH), A1);
    asm.box_int(ACC, A1);
    asm.ret();
}

fn pop(asm: &mut impl MacroAssembler, native: Label) {
    load_fast_array(asm, native);
    asm.alu(Alu::Sub, W32, A1, 1);
    asm.load_element(A5, A0, A1, native);
    asm.store(W32, field(A5, Elements::LEN), A1);
    asm.store(W32, field(A0, Array::LENGTH), A1);
    asm.mov(W64, ACC, SCRATCH);
    asm.ret();
}

fn is_array(asm: &mut impl MacroAssembler, native: Label) {
    let [yes, no] = [asm.label(), asm.label()];
    asm.cell_unless(A0, argument(0), Cond::Below, Kind::Array, no);
    asm.branch_again(Cond::Eq, yes);
    asm.if_kind(Cond::Eq, A0, Kind::Proxy, native);
    asm.jump(no);
    return_boolean(asm, [yes, no]);
}

fn has_own(asm: &mut impl MacroAssembler, [object, key]: [Mem; 2], native: Label) {
    let [yes, no, unknown] = [(); 3].map(|()| asm.label());
    asm.mov(W64, BASE, object);
    asm.if_object(false, BASE, native);
    asm.mov(W64, A1, key);
    if_own(asm, A1, yes, unknown);
    asm.jump(no);
    return_boolean(asm, [yes, no]);
    asm.bind(unknown);
    asm.mov(W32, CALLEE, slot(Slot::CALLEE));
    asm.load_entry();
    asm.jump(native);
}

fn typed_array_length(asm: &mut impl MacroAssembler, native: Label) {
    asm.cell_unless(A0, slot(Slot::THIS), Cond::Below, Kind::Int8Array, native);
    asm.if_kind(Cond::Above, A0, Kind::BigUint64Array, native);
    asm.mov(W32, A1, field(A0, BufferView::FAST_LENGTH));
    asm.branch(Cond::LessEq, W32, A1, 0, native);
    asm.mov(W32, A0, field(A0, BufferView::BUFFER));
    asm.branch(Cond::Eq, W64, field(A0, ArrayBuffer::DATA), 0, native);
    asm.box_int(ACC, A1);
    asm.ret();
}

/// Finds the first argument in the table of `this`, and leaves its entry in `SCRATCH`. See [`HashedKey`].
fn find_entry(asm: &mut impl MacroAssembler, kind: Kind, absent: Label, native: Label) {
    let (table, key, hash) = (A0, T0, A1);
    let (cell, hashed) = (asm.label(), asm.label());
    asm.cell_unless(table, slot(Slot::THIS), Cond::Ne, kind, native);
    asm.mov(W32, table, field(table, Object::slot_offset(kind, 0)));
    asm.mov(W64, key, argument(0));
    asm.unless_int(key, cell.near());
    asm.mov_u64(A5, HashedKey::MULTIPLIER);
    asm.mov(W64, hash, key);
    asm.alu(Alu::Xor, W64, hash, vm_field(abi::vm::HASH_SEED));
    asm.alu(Alu::Mul, W64, hash, A5);
    asm.mov(W64, SCRATCH, hash);
    asm.shift(Shift::RightUnsigned, W64, SCRATCH, 32);
    asm.alu(Alu::Xor, W64, hash, SCRATCH);
    asm.alu(Alu::Mul, W64, hash, A5);
    asm.shift(Shift::RightUnsigned, W64, hash, 40);
    asm.jump(hashed);

    // An object or a string has its hash in its header, once it has been a key.
    asm.bind(cell);
    asm.cell_unless(hash, key, Cond::Eq, Kind::BigInt, native);
    asm.if_kind(Cond::Eq, hash, Kind::Symbol, native);
    asm.mov(W32, hash, field(hash, Object::KIND));
    asm.shift(Shift::RightUnsigned, W32, hash, 8);
    asm.branch(Cond::Eq, W32, hash, 0, native);

    asm.bind(hashed);
    search_table(asm, W64, [table, key, hash], absent, |asm| {
        // With the same hash, another string may still be equal.
        asm.mov(W32, A5, field(SCRATCH, Entry::META));
        asm.alu(Alu::Xor, W32, A5, hash);
        asm.branch_test(Cond::Eq, W32, A5, 0xFF_FFFF, native);
    });
}

fn map_get(asm: &mut impl MacroAssembler, native: Label) {
    let absent = asm.label();
    find_entry(asm, Kind::Map, absent, native);
    asm.mov(W64, ACC, field(SCRATCH, Entry::VALUE));
    asm.ret();
    asm.bind(absent);
    asm.mov(W32, ACC, imm(Value::UNDEFINED));
    asm.ret();
}

fn has(asm: &mut impl MacroAssembler, kind: Kind, native: Label) {
    let [yes, no] = [asm.label(), asm.label()];
    find_entry(asm, kind, no, native);
    return_boolean(asm, [yes, no]);
}

/// Returns the first argument if it is an int32, and otherwise puts it in `F0`.
fn return_int_or_unbox(asm: &mut impl MacroAssembler, native: Label) {
    let other = asm.label();
    asm.mov(W64, A0, argument(0));
    asm.unless_int(A0, other.near());
    asm.mov(W64, ACC, A0);
    asm.ret();
    asm.bind(other);
    asm.unbox_number(F0, A0, native);
}

fn floor<M: MacroAssembler>(asm: &mut M, native: Label) {
    return_int_or_unbox(asm, native);
    if !M::can_round() {
        return asm.jump(native);
    }
    asm.round(hemi_asm::Rounding::Down, F0, F0);
    return_number(asm, Seen::empty());
}

fn sqrt(asm: &mut impl MacroAssembler, native: Label) {
    asm.mov(W64, A0, argument(0));
    asm.unbox_number(F0, A0, native);
    asm.float(FloatOp::Sqrt, F0, F0);
    return_number(asm, Seen::empty());
}

fn abs(asm: &mut impl MacroAssembler, native: Label) {
    asm.mov(W64, A0, argument(0));
    asm.unbox_number(F0, A0, native);
    asm.float_to_bits(W64, A0, F0);
    asm.shift(Shift::Left, W64, A0, 1);
    asm.shift(Shift::RightUnsigned, W64, A0, 1);
    asm.bits_to_float(F0, A0);
    return_number(asm, Seen::empty());
}

fn imul(asm: &mut impl MacroAssembler, native: Label) {
    for (index, reg) in [(0, A0), (1, A1)] {
        asm.mov(W64, reg, argument(index));
        asm.unbox_int32(reg, reg, Seen::empty(), native);
    }
    asm.alu(Alu::Mul, W32, A0, A1);
    asm.box_int(ACC, A0);
    asm.ret();
}

/// `Math.min` or `Math.max`. Doubles that are equal or NaN are left to the native function, for the signs of zeros.
fn pick(asm: &mut impl MacroAssembler, int_wins: Cond, double_wins: FloatCond, native: Label) {
    let [doubles, first, second] = [(); 3].map(|()| asm.label());
    asm.mov(W64, A0, argument(0));
    asm.mov(W64, A1, argument(1));
    asm.unless_ints(A0, A1, doubles.near());
    asm.branch(int_wins, W32, A1, A0, second.near());
    for (label, reg) in [(first, A0), (second, A1)] {
        asm.bind(label);
        asm.mov(W64, ACC, reg);
        asm.ret();
    }
    asm.bind(doubles);
    asm.unbox_number(F0, A0, native);
    asm.unbox_number(F1, A1, native);
    asm.branch_float(double_wins, true, F0, F1, first);
    asm.branch_float(double_wins, true, F1, F0, second);
    asm.jump(native);
}
