//! Inline caches in all their states: `hemi_vm`'s `ic` module describes the data that these read.

use crate::emit::*;
use hemi_asm::Reg::{A0, A1, A4, A5};
use hemi_asm::Width::{W8, W16, W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler, Mem, Reg, Shift, Width};
use hemi_bytecode::Reg as Slot;
use hemi_vm::abi::{
    self, Access, Feedback, Frame, GetKind, Handler, MEGAMORPHIC_CACHE, SetKind, ValueCell, megamorphic,
};
use hemi_vm::{Accessor, Attributes, Entry, Kind, Object, Shape, ShapeFlags, Table, Value, ValueArray};

/// The base's offset and shape, then the handler's kind and data.
pub(super) const CELL: Reg = SCRATCH;
const SHAPE: Reg = A0;
const KIND: Reg = A4;
pub(super) const DATA: Reg = A5;

pub(super) fn load_shape(asm: &mut impl MacroAssembler, slow: Label) {
    asm.if_number(true, BASE, slow);
    asm.mov(W32, CELL, BASE);
    asm.mov(W32, SHAPE, field(CELL, Object::SHAPE));
}

/// Jumps as `when` the tag in `KIND` is for `SHAPE`, which leaves the kind there.
fn if_tag_matches(asm: &mut impl MacroAssembler, when: bool, to: Label) {
    asm.alu(Alu::Xor, W32, KIND, SHAPE);
    asm.branch(Cond::BelowEq.when(when), W32, KIND, Handler::KIND_MASK, to);
}

/// Finds the handler for the name in `DATA`, which it moves to `A1`.
pub(super) fn probe(asm: &mut impl MacroAssembler, access: Access, slow: Label) {
    asm.lea(W32, A1, DATA.at(access as i32));
    asm.mov(W32, DATA, A1);
    asm.shift(Shift::Left, W32, DATA, 2);
    asm.alu(Alu::Xor, W32, DATA, SHAPE);
    asm.alu(Alu::Mul, W32, DATA, megamorphic::MULTIPLIER);
    asm.shift(Shift::RightUnsigned, W32, DATA, megamorphic::SHIFT);
    asm.alu(Alu::And, W32, DATA, vm_field(abi::vm::MEGAMORPHIC_MASK));
    asm.branch(Cond::Ne, W32, A1, field(DATA, MEGAMORPHIC_CACHE + megamorphic::KEY), slow);
    asm.mov(W32, KIND, field(DATA, MEGAMORPHIC_CACHE));
    asm.mov(W32, DATA, upper(field(DATA, MEGAMORPHIC_CACHE)));
    if_tag_matches(asm, false, slow);
}

/// Finds the handler of `SITE`. Without `access` a megamorphic site is a miss.
fn find_handler(asm: &mut impl MacroAssembler, access: Option<Access>, slow: Label) {
    let (megamorphic, polymorphic, found) = (asm.label(), asm.label(), asm.label());
    load_shape(asm, slow);
    asm.mov(W32, KIND, SITE.at(0));
    asm.mov(W32, DATA, upper(SITE.at(0)));
    asm.branch(Cond::Eq, W32, KIND, Handler::MEGAMORPHIC, if access.is_some() { megamorphic } else { slow });
    asm.branch(Cond::Eq, W32, KIND, Handler::POLYMORPHIC, polymorphic.near());
    if_tag_matches(asm, true, found);
    asm.jump(slow);

    asm.bind(polymorphic);
    asm.lea(W64, SITE, field(DATA, 8));
    for index in 0..Handler::MAX_POLYMORPHIC as i32 {
        asm.mov(W32, KIND, SITE.at(index * 8));
        asm.mov(W32, DATA, upper(SITE.at(index * 8)));
        if_tag_matches(asm, true, found);
    }
    asm.jump(slow);
    if let Some(access) = access {
        asm.bind(megamorphic);
        probe(asm, access, slow);
    }
    asm.bind(found);
}

/// Puts the value that a data handler leads to in `to`. Overwrites `cell`. `data` is a register or in memory.
pub fn load_property(asm: &mut impl MacroAssembler, kind: GetKind, cell: Reg, data: hemi_asm::Operand, invalid: Label) {
    match kind {
        GetKind::Inherited | GetKind::Missing => {
            asm.mov(W32, cell, data);
            asm.mov(W64, cell, field(cell, ValueCell::VALUE));
            asm.branch(Cond::Eq, W64, cell, imm(Value::HOLE), invalid);
            asm.mov(W64, ACC, cell);
        }
        GetKind::Length => {
            asm.alu(Alu::Add, W32, cell, data);
            asm.mov(W32, cell, field(cell, 0));
            asm.branch(Cond::Less, W32, cell, 0, invalid);
            asm.box_int(ACC, cell);
        }
        _ => {
            if kind == GetKind::Overflow {
                asm.mov(W32, cell, field(cell, Object::OVERFLOW));
            }
            asm.alu(Alu::Add, W32, cell, data);
            asm.mov(W64, ACC, field(cell, 0));
        }
    }
}

/// Runs the load handler that was found, and returns. Binds `dictionary` to the search for the name in `DATA`.
pub(super) fn apply_get(asm: &mut impl MacroAssembler, [dictionary, slow, threw]: [Label; 3]) {
    for (kind, last) in [
        (GetKind::Inline, GetKind::Inline),
        (GetKind::Overflow, GetKind::Overflow),
        (GetKind::Inherited, GetKind::Missing),
        (GetKind::Length, GetKind::Length),
    ] {
        let other = asm.label();
        asm.branch(Cond::Above, W32, KIND, last as i32, other.near());
        load_property(asm, kind, CELL, DATA.into(), slow);
        asm.ret();
        asm.bind(other);
    }
    let [own, inline, call] = [(); 3].map(|()| asm.label());
    asm.branch(Cond::Above, W32, KIND, GetKind::OwnGetter as i32, dictionary);
    asm.branch_again(Cond::Eq, own.near());
    asm.mov(W32, DATA, field(DATA, ValueCell::VALUE));
    asm.branch(Cond::Ne, W32, DATA, imm(Value::HOLE), call.near());
    asm.jump(slow);
    asm.bind(own);
    asm.branch_test(Cond::Eq, W32, DATA, 1, inline.near());
    asm.mov(W32, CELL, field(CELL, Object::OVERFLOW));
    asm.alu(Alu::Sub, W32, DATA, 1);
    asm.bind(inline);
    asm.alu(Alu::Add, W32, DATA, CELL);
    asm.mov(W32, DATA, field(DATA, 0));
    asm.bind(call);
    call_getter(asm, slow, threw);

    let is_accessor = asm.label();
    asm.bind(dictionary);
    search_dictionary(asm, slow);
    asm.mov(W64, DATA, field(SCRATCH, Entry::VALUE));
    asm.branch_test(Cond::Ne, W8, entry_attributes(), u32::from(Attributes::ACCESSOR.bits()), is_accessor.near());
    unless_final(asm, DATA, slow);
    asm.mov(W64, ACC, DATA);
    asm.ret();
    asm.bind(is_accessor);
    asm.if_tag(false, DATA, Value::INTERNAL_TAG, slow);
    asm.mov(W32, DATA, DATA);
    asm.jump(call);
}

/// Jumps if `CELL`, whose shape is in `SHAPE`, is a dictionary with none of the flags `unwanted`.
pub(super) fn if_dictionary(asm: &mut impl MacroAssembler, unwanted: ShapeFlags, to: Label) {
    asm.mov(W16, KIND, field(SHAPE, Shape::FLAGS));
    asm.alu(Alu::And, W32, KIND, u32::from((ShapeFlags::DICTIONARY | unwanted).bits()));
    asm.branch(Cond::Eq, W32, KIND, u32::from(ShapeFlags::DICTIONARY.bits()), to);
}

/// Finds the name in `DATA` in the dictionary `CELL`, and leaves its entry in `SCRATCH`.
fn search_dictionary(asm: &mut impl MacroAssembler, absent: Label) {
    asm.mov(W32, A0, field(CELL, Object::OVERFLOW));
    asm.mov(W32, A4, field(DATA, Object::KIND));
    asm.shift(Shift::RightUnsigned, W32, A4, 8);
    search_table(asm, W32, [A0, DATA, A4], absent, |_| {});
}

fn entry_attributes() -> Mem {
    field(SCRATCH, Entry::META + 3)
}

/// Jumps for what a slot may hold in place of its value.
fn unless_final(asm: &mut impl MacroAssembler, raw: Reg, to: Label) {
    let is_final = asm.label();
    asm.if_number(true, raw, is_final.near());
    asm.mov(W64, A0, raw);
    asm.shift(Shift::RightUnsigned, W64, A0, 32);
    asm.branch(Cond::AboveEq, W32, A0, Value::INTERNAL_TAG, to);
    asm.bind(is_final);
}

/// Overwrites the property `DATA` of the dictionary `CELL`, and returns.
pub(super) fn set_in_dictionary(asm: &mut impl MacroAssembler, slow: Label) {
    asm.if_kind(Cond::Ne, CELL, Kind::Ordinary, slow);
    search_dictionary(asm, slow);
    asm.branch_test(Cond::Eq, W8, entry_attributes(), u32::from(Attributes::WRITABLE.bits()), slow);
    asm.alu(Alu::Add, W32, SCRATCH, Entry::VALUE);
    asm.store_acc(SCRATCH);
    asm.ret();
}

/// Calls the getter of the accessor in `DATA`, in a window beyond the end of the frame.
fn call_getter(asm: &mut impl MacroAssembler, slow: Label, threw: Label) {
    asm.mov(W32, CALLEE, field(DATA, Accessor::GETTER));
    asm.branch(Cond::Eq, W32, CALLEE, imm(Value::UNDEFINED), slow);
    asm.mov(W32, SCRATCH, FEEDBACK.at(Feedback::FRAME_SIZE as i32));
    asm.alu(Alu::Add, W64, FRAME, SCRATCH);
    asm.push(SCRATCH);
    asm.alu(Alu::Or, W32, SCRATCH, Frame::LINK_MARK);
    asm.store(W32, slot(Slot::LINK), OFFSET);
    asm.store(W32, upper(slot(Slot::LINK)), SCRATCH);
    asm.store(W64, slot(Slot::CALLEE), CALLEE);
    asm.store(W64, slot(Slot::THIS), BASE);
    asm.mov(W32, ARGC, 0);
    asm.mov(W32, ACC, imm(Value::UNDEFINED));
    let code = asm.load_entry();
    asm.call_indirect(code);
    asm.pop(SCRATCH);
    asm.mov(W32, OFFSET, slot(Slot::LINK));
    asm.alu(Alu::Sub, W64, FRAME, SCRATCH);
    asm.branch(Cond::Eq, W64, ACC, imm(Value::EXCEPTION), threw);
    asm.ret();
}

/// The base is the accumulator.
pub(super) fn get_named(asm: &mut impl MacroAssembler, slow: Label, threw: Label) {
    asm.mov(W64, BASE, ACC);
    find_handler(asm, Some(Access::Get), slow);
    let dictionary = asm.label();
    apply_get(asm, [dictionary, slow, threw]);
}

/// Stores the accumulator as a data handler says. Overwrites `cell`, `A0` and `A4`.
pub fn store_property(
    asm: &mut impl MacroAssembler,
    kind: SetKind,
    cell: Reg,
    data: hemi_asm::Operand,
    invalid: Label,
) {
    let mut offset = data;
    if matches!(kind, SetKind::AddInline | SetKind::AddOverflow) {
        asm.mov(W32, A0, data);
        asm.mov(W32, A4, field(A0, Shape::ADD_OFFSET));
        asm.branch(Cond::Eq, W32, A4, 0, invalid);
        if kind == SetKind::AddOverflow {
            asm.mov(W32, A1, field(cell, Object::OVERFLOW));
            asm.branch(Cond::AboveEq, W32, A4, field(A1, ValueArray::SIZE), invalid);
        }
        asm.store(W32, field(cell, Object::SHAPE), A0);
        offset = A4.into();
    }
    if matches!(kind, SetKind::Overflow | SetKind::AddOverflow) {
        asm.mov(W32, cell, field(cell, Object::OVERFLOW));
    }
    asm.alu(Alu::Add, W32, cell, offset);
    asm.store_acc(cell);
}

/// Runs the store handler that was found, and returns.
pub(super) fn apply_set(asm: &mut impl MacroAssembler, slow: Label) {
    for kind in [SetKind::AddInline, SetKind::Inline, SetKind::Overflow, SetKind::AddOverflow] {
        let other = asm.label();
        asm.branch(Cond::Ne, W32, KIND, kind as i32, other);
        store_property(asm, kind, CELL, DATA.into(), slow);
        asm.ret();
        asm.bind(other);
    }
    asm.jump(slow);
}

/// The megamorphic cache has handlers that are wrong for a definition.
pub(super) fn set_named(asm: &mut impl MacroAssembler, is_assignment: bool, slow: Label) {
    find_handler(asm, is_assignment.then_some(Access::Set), slow);
    apply_set(asm, slow);
}

/// Puts the offset of the symbol or atom that `key` is known to be in `DATA`.
pub(super) fn load_name(asm: &mut impl MacroAssembler, key: Reg, slow: Label) {
    let done = asm.label();
    asm.cell_unless(DATA, key, Cond::Above, Kind::Thin, slow);
    asm.if_kind(Cond::Ne, DATA, Kind::Thin, done.near());
    asm.mov(W32, DATA, field(DATA, hemi_vm::JsString::FIRST));
    // Any other cell that gets this far is in no cache, and in no dictionary.
    asm.bind(done);
}

/// Searches the table in `table` for a key with the same bits as `key`, whose hash is in `hash`. Leaves the entry's
/// cage offset in `SCRATCH`. `on_other` sees each entry with other bits there.
pub(super) fn search_table<M: MacroAssembler>(
    asm: &mut M,
    width: Width,
    [table, key, hash]: [Reg; 3],
    absent: Label,
    on_other: impl FnOnce(&mut M),
) {
    let (next, found) = (asm.label(), asm.label());
    asm.mov(W32, SCRATCH, hash);
    asm.alu(Alu::And, W32, SCRATCH, field(table, Table::MASK));
    asm.lea(W32, SCRATCH, table.indexed(SCRATCH, 2, 0));
    asm.mov(W32, SCRATCH, field(SCRATCH, Table::BUCKETS));
    asm.bind(next);
    asm.branch(Cond::Eq, W32, SCRATCH, 0, absent);
    asm.alu(Alu::Add, W32, SCRATCH, table);
    asm.branch(Cond::Eq, width, key, field(SCRATCH, Entry::KEY), found.near());
    on_other(asm);
    asm.mov(W32, SCRATCH, field(SCRATCH, Entry::NEXT));
    asm.jump(next);
    asm.bind(found);
}
