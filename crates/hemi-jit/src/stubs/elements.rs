//! Keyed access beyond the dense elements that templates handle: typed arrays, strings, appends and names.

use super::properties::{DATA, apply_get, apply_set, if_dictionary, load_name, load_shape, probe, set_in_dictionary};
use crate::emit::*;
use hemi_asm::Reg::{A0, A1, A4, A5};
use hemi_asm::Width::{W8, W16, W32, W64};
use hemi_asm::{Alu, Cond, FloatCond, FloatOp, Label, MacroAssembler, Reg, Shift, Width};
use hemi_vm::abi::{self, Access, CHARACTER_SIZE, CHARACTERS, GetKind, Keys, Seen, ValueCell};
use hemi_vm::{Array, ArrayBuffer, BufferView, ElementType, Elements, JsString, Kind, Object, ShapeFlags, Value};

/// The typed arrays that hold numbers, in the order of their kinds.
pub const NUMBER_ARRAYS: [Kind; 9] = [
    Kind::Int8Array,
    Kind::Uint8Array,
    Kind::Uint8ClampedArray,
    Kind::Int16Array,
    Kind::Uint16Array,
    Kind::Int32Array,
    Kind::Uint32Array,
    Kind::Float32Array,
    Kind::Float64Array,
];

fn element_width(kind: Kind) -> Width {
    [W8, W16, W32, W64][ElementType(kind).shift() as usize]
}

/// Puts the address of the typed array `cell`'s elements in `A4`, if it has one at `index`. Overwrites `cell`.
pub fn locate_typed_elements(asm: &mut impl MacroAssembler, cell: Reg, index: Reg, slow: Label) {
    asm.branch(Cond::AboveEq, W32, index, field(cell, BufferView::FAST_LENGTH), slow);
    asm.mov(W32, A4, field(cell, BufferView::BUFFER));
    asm.mov(W64, A4, field(A4, ArrayBuffer::DATA));
    asm.shift(Shift::RightUnsigned, W64, A4, ArrayBuffer::DATA_SHIFT);
    asm.branch(Cond::Eq, W64, A4, 0, slow);
    asm.mov(W32, cell, field(cell, BufferView::BYTE_OFFSET));
    asm.alu(Alu::Add, W64, cell, vm_field(abi::vm::SANDBOX_BASE));
    asm.alu(Alu::Add, W64, A4, cell);
}

pub fn typed_element(kind: Kind, index: Reg) -> hemi_asm::Mem {
    A4.indexed(index, ElementType(kind).shift() as u8, 0)
}

/// If `cell` is a typed array of numbers with an element at `index`, runs `access` for its kind and that element.
/// Then it returns. Overwrites `A4` and `SCRATCH`.
fn with_typed_element<M: MacroAssembler>(
    asm: &mut M,
    [cell, index]: [Reg; 2],
    [other, slow]: [Label; 2],
    access: impl Fn(&mut M, Kind, hemi_asm::Mem),
) {
    asm.mov(W8, SCRATCH, field(cell, Object::KIND));
    asm.alu(Alu::Sub, W32, SCRATCH, NUMBER_ARRAYS[0] as i32);
    asm.branch(Cond::AboveEq, W32, SCRATCH, NUMBER_ARRAYS.len() as i32, other);
    locate_typed_elements(asm, cell, index, slow);
    // Two conditional branches cost less than a jump table, for the kinds that most code uses.
    let labels = NUMBER_ARRAYS.map(|_| asm.label());
    for common in [Kind::Uint8Array, Kind::Int32Array] {
        let position = common as usize - NUMBER_ARRAYS[0] as usize;
        asm.branch(Cond::Eq, W32, SCRATCH, position as i32, labels[position]);
    }
    asm.jump_table(SCRATCH, &labels);
    for (kind, label) in NUMBER_ARRAYS.into_iter().zip(labels) {
        asm.bind(label);
        asm.note_keys(Keys::typed(kind));
        access(asm, kind, typed_element(kind, index));
        asm.ret();
    }
}

pub fn load_typed(asm: &mut impl MacroAssembler, kind: Kind, element: hemi_asm::Mem) {
    let width = element_width(kind);
    if matches!(kind, Kind::Int8Array | Kind::Int16Array) {
        asm.load_signed(width, ACC, element)
    } else {
        asm.mov(width, ACC, element)
    }
    match kind {
        Kind::Uint32Array => asm.box_uint32(ACC),
        Kind::Float32Array | Kind::Float64Array => {
            let is_number = asm.label();
            asm.bits_to_float(F0, ACC);
            if kind == Kind::Float32Array {
                asm.float(FloatOp::FromSingle, F0, F0);
            }
            asm.box_double(ACC, F0);
            // A NaN from outside may have any bits.
            asm.branch_float(FloatCond::GreaterEq, true, F0, F0, is_number.near());
            asm.mov_u64(ACC, Value::NAN.bits());
            asm.bind(is_number);
        }
        _ => asm.box_int(ACC, ACC),
    }
}

pub fn store_typed(asm: &mut impl MacroAssembler, kind: Kind, element: hemi_asm::Mem, slow: Label) {
    match kind {
        Kind::Float32Array | Kind::Float64Array => {
            asm.unbox_number(F0, ACC, slow);
            if kind == Kind::Float32Array {
                asm.float(FloatOp::ToSingle, F0, F0);
            }
            asm.float_to_bits(element_width(kind), SCRATCH, F0);
        }
        Kind::Uint8ClampedArray => {
            asm.unless_int(ACC, slow);
            asm.mov(W32, SCRATCH, ACC);
            asm.branch(Cond::Above, W32, SCRATCH, 255, slow);
        }
        _ => asm.unbox_int32(SCRATCH, ACC, Seen::empty(), slow),
    }
    asm.store(element_width(kind), element, SCRATCH);
}

/// Puts code unit `index` of `string` in `to`. Jumps if it is a rope or too short. Overwrites `SCRATCH`.
pub(super) fn load_code_unit(asm: &mut impl MacroAssembler, to: Reg, string: Reg, index: Reg, failure: Label) {
    let (wide, done) = (asm.label(), asm.label());
    asm.branch(Cond::AboveEq, W32, index, field(string, JsString::LEN), failure);
    asm.mov(W32, SCRATCH, field(string, JsString::DATA));
    asm.branch(Cond::Eq, W32, SCRATCH, 0, failure);
    asm.alu(Alu::Add, W32, SCRATCH, string);
    asm.alu(Alu::Add, W32, SCRATCH, index);
    asm.branch_test(Cond::Ne, W8, field(string, JsString::KIND), 1, wide.near());
    asm.mov(W8, to, field(SCRATCH, 0));
    asm.jump(done.near());
    asm.bind(wide);
    asm.alu(Alu::Add, W32, SCRATCH, index);
    asm.mov(W16, to, field(SCRATCH, 0));
    asm.bind(done);
}

/// Returns the string of the one code unit in `unit`, if that is Latin-1.
pub(super) fn return_character(asm: &mut impl MacroAssembler, unit: Reg, failure: Label) {
    asm.branch(Cond::Above, W32, unit, 255, failure);
    asm.alu(Alu::Mul, W32, unit, CHARACTER_SIZE);
    asm.mov_u64(ACC, u64::from(Value::STRING_TAG) << 32 | u64::from(CHARACTERS));
    asm.alu(Alu::Add, W64, ACC, unit);
    asm.ret();
}

/// The key is the accumulator.
pub(super) fn get_keyed(asm: &mut impl MacroAssembler, slow: Label, threw: Label) {
    let (index, cell) = (A1, A0);
    let [named, not_typed, not_string, missing] = [(); 4].map(|()| asm.label());
    asm.unless_int(ACC, named);
    asm.if_number(true, BASE, slow);
    asm.mov(W32, index, ACC);
    asm.mov(W32, cell, BASE);
    asm.branch(Cond::Less, W32, index, 0, slow);
    with_typed_element(asm, [cell, index], [not_typed, slow], load_typed);

    asm.bind(not_typed);
    asm.if_tag(false, BASE, Value::STRING_TAG, not_string);
    asm.note_keys(Keys::CHARACTER);
    load_code_unit(asm, A4, cell, index, slow);
    return_character(asm, A4, slow);

    asm.bind(not_string);
    asm.if_kind(Cond::Below, cell, Kind::Ordinary, slow);
    asm.load_element(A4, cell, index, missing);
    asm.mov(W64, ACC, SCRATCH);
    asm.note_keys(Keys::DENSE);
    asm.ret();
    asm.bind(missing);
    asm.unless_fast_elements(cell, slow);
    asm.mov(W32, cell, field(cell, Object::ELEMENTS));
    asm.if_kind(Cond::Ne, cell, Kind::Elements, slow);
    asm.note_keys(Keys::DENSE | Keys::MISSING);
    asm.mov(W32, ACC, imm(Value::UNDEFINED));
    asm.ret();

    asm.bind(named);
    load_name(asm, ACC, slow);
    asm.note_keys(Keys::OTHER);
    load_shape(asm, slow);
    let dictionary = asm.label();
    if_dictionary(asm, ShapeFlags::empty(), dictionary);
    probe(asm, Access::Get, slow);
    apply_get(asm, [dictionary, slow, threw]);
}

/// Appends `value` to dense `elements` whose length is in `len`, if there is room. Adds one to `len`.
pub(super) fn append(asm: &mut impl MacroAssembler, elements: Reg, len: Reg, value: Reg, full: Label) {
    asm.mov(W32, SCRATCH, field(elements, Elements::START));
    asm.lea(W32, SCRATCH, SCRATCH.indexed(len, 3, 0));
    asm.branch(Cond::AboveEq, W32, SCRATCH, field(elements, Elements::SIZE), full);
    asm.alu(Alu::Add, W32, SCRATCH, elements);
    asm.store_element(elements, SCRATCH, value);
    asm.alu(Alu::Add, W32, len, 1);
    asm.store(W32, field(elements, Elements::LEN), len);
}

/// The key is in `RIGHT`.
pub(super) fn set_keyed(asm: &mut impl MacroAssembler, slow: Label) {
    let (index, cell, elements) = (RIGHT, A0, A5);
    let (named, not_typed, at_end, done) = (asm.label(), asm.label(), asm.label(), asm.label());
    asm.unless_int(index, named);
    asm.cell_unless(cell, BASE, Cond::Below, Kind::Ordinary, slow);
    asm.mov(W32, index, index);
    asm.branch(Cond::Less, W32, index, 0, slow);
    with_typed_element(asm, [cell, index], [not_typed, slow], |asm, kind, element| {
        store_typed(asm, kind, element, slow)
    });

    asm.bind(not_typed);
    asm.unless_fast_elements(cell, slow);
    asm.mov(W32, elements, field(cell, Object::ELEMENTS));
    asm.branch(Cond::Above, W32, index, field(elements, Elements::LEN), slow);
    asm.branch_again(Cond::Eq, at_end);
    asm.note_keys(Keys::DENSE);
    asm.element_address(SCRATCH, elements, index);
    asm.store_element(elements, SCRATCH, ACC);
    asm.ret();
    asm.bind(at_end);
    asm.if_kind(Cond::Ne, elements, Kind::Elements, slow);
    asm.note_keys(Keys::DENSE | Keys::MISSING);
    append(asm, elements, index, ACC, slow);
    asm.if_kind(Cond::Ne, cell, Kind::Array, done.near());
    asm.branch(Cond::BelowEq, W32, index, field(cell, Array::LENGTH), done.near());
    asm.store(W32, field(cell, Array::LENGTH), index);
    asm.bind(done);
    asm.ret();

    asm.bind(named);
    load_name(asm, index, slow);
    asm.note_keys(Keys::OTHER);
    load_shape(asm, slow);
    let dictionary = asm.label();
    if_dictionary(asm, ShapeFlags::PROTOTYPE, dictionary);
    probe(asm, Access::Set, slow);
    apply_set(asm, slow);
    asm.bind(dictionary);
    set_in_dictionary(asm, slow);
}

/// `LEFT in acc`, for a dense element that is there, or a name that the megamorphic cache knows.
pub(super) fn has_key(asm: &mut impl MacroAssembler, slow: Label) {
    let [named, yes, no] = [(); 3].map(|()| asm.label());
    asm.if_object(false, ACC, slow);
    asm.unless_int(LEFT, named);
    asm.load_element(A4, ACC, LEFT, slow);
    asm.jump(yes);
    asm.bind(named);
    asm.mov(W64, BASE, ACC);
    if_own(asm, LEFT, yes, slow);
    asm.note_keys(Keys::OTHER);
    asm.branch(Cond::Eq, W64, field(DATA, ValueCell::VALUE), imm(Value::HOLE), slow);
    asm.branch(Cond::Eq, W32, A4, GetKind::Missing as i32, no.near());
    super::arithmetic::return_boolean(asm, [yes, no]);
}

/// Jumps to `own` if the object `BASE` has the property `key` itself. Goes on with the handler if it has not.
pub(super) fn if_own(asm: &mut impl MacroAssembler, key: Reg, own: Label, slow: Label) {
    load_name(asm, key, slow);
    load_shape(asm, slow);
    probe(asm, Access::Get, slow);
    asm.branch(Cond::BelowEq, W32, A4, GetKind::Overflow as i32, own);
    asm.branch(Cond::Above, W32, A4, GetKind::Missing as i32, slow);
}
