//! Creating objects, and walking them.

use super::properties::{self, DATA};
use crate::emit::*;
use hemi_asm::Reg::{A0, A1, A4, T0};
use hemi_asm::Width::{W8, W16, W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler};
use hemi_bytecode::Reg as Slot;
use hemi_vm::abi::{
    self, Access, Construct, FOR_IN_INDEX, FOR_IN_KEYS, FOR_IN_OBJECT, FOR_IN_SHAPE, GetKind, Template, ValueCell,
};
use hemi_vm::{Cell, Function, Kind, Object, Shape, ShapeFlags, Value, ValueArray, atom, symbol};

/// `LEFT` is the address of the call window. Keeps the accumulator, which is `new.target`.
pub(super) fn prepare_construct(asm: &mut impl MacroAssembler, slow: Label) {
    let in_window = |slot: Slot| LEFT.at(i32::from(slot.0) * 8);
    let (shape, size, this) = (A4, A1, T0);
    let (base, zero, zeroed) = (asm.label(), asm.label(), asm.label());
    asm.load_callee(in_window(Slot::CALLEE), slow);
    asm.load_entry();
    asm.branch(Cond::Eq, W8, ENTRY.at(abi::entry::CONSTRUCT as i32), Construct::Base as i32, base.near());
    asm.branch_again(Cond::Below, slow);
    asm.store(W64, in_window(Slot::THIS), imm(Value::HOLE));
    asm.ret();

    asm.bind(base);
    asm.mov(W32, shape, field(ACC, Function::INSTANCE_SHAPE));
    asm.branch(Cond::Eq, W32, shape, 0, slow);
    asm.branch_test(Cond::Ne, W16, field(shape, Shape::FLAGS), u32::from(ShapeFlags::LEARNING.bits()), slow);
    asm.mov(W16, size, field(shape, Shape::OBJECT_SIZE));
    asm.allocate(this, size, slow);
    asm.init_object(this, shape, Kind::Ordinary);
    asm.store(W64, in_window(Slot::THIS), this);
    asm.alu(Alu::Add, W64, this, CAGE);
    asm.branch(Cond::Eq, W32, size, Object::HEADER, zeroed.near());
    asm.bind(zero);
    asm.alu(Alu::Sub, W32, size, 8);
    asm.store(W64, this.indexed(size, 0, 0), 0);
    asm.branch(Cond::Above, W32, size, Object::HEADER, zero);
    asm.bind(zeroed);
    asm.ret();
}

/// `LEFT` is the function's template, or zero before the first closure.
pub(super) fn create_closure(asm: &mut impl MacroAssembler, slow: Label) {
    let (template, closure) = (LEFT, A4);
    asm.branch(Cond::Eq, W32, template, 0, slow);
    asm.allocate(closure, Function::SIZE, slow);
    asm.add_to_memory(field(template, Template::CLOSURES), 1);
    asm.mov(W32, A1, field(template, Template::CLOSURE_SHAPE));
    asm.init_object(closure, A1, Kind::Closure);
    asm.store(W32, field(closure, Function::ORIGIN), template);
    asm.mov(W32, A1, slot(Slot::SCOPE));
    asm.store(W32, field(closure, Function::SCOPE), A1);
    asm.store(W32, field(closure, Function::INSTANCE_SHAPE), 0);
    asm.mov(W32, A1, field(template, Template::SIGNATURE));
    asm.store(W32, field(closure, Function::SIGNATURE), A1);
    asm.mov(W32, ACC, closure);
    asm.ret();
}

/// `LEFT` is the address of the loop's registers.
pub(super) fn for_in_next(asm: &mut impl MacroAssembler, slow: Label) {
    let state = |register: u16| LEFT.at(i32::from(register) * 8);
    let (keys, index, done) = (A4, A1, asm.label());
    asm.mov(W32, keys, state(FOR_IN_KEYS));
    asm.mov(W32, index, state(FOR_IN_INDEX));
    asm.mov(W32, T0, ValueArray::VALUES);
    asm.lea(W32, T0, T0.indexed(index, 3, 0));
    asm.branch(Cond::AboveEq, W32, T0, field(keys, ValueArray::SIZE), done.near());
    asm.mov(W32, SCRATCH, state(FOR_IN_OBJECT));
    asm.mov(W32, SCRATCH, field(SCRATCH, Object::SHAPE));
    asm.branch(Cond::Ne, W32, SCRATCH, state(FOR_IN_SHAPE), slow);
    asm.alu(Alu::Add, W32, index, 1);
    asm.store(W32, state(FOR_IN_INDEX), index);
    asm.alu(Alu::Add, W32, keys, T0);
    asm.mov(W64, ACC, field(keys, 0));
    asm.ret();
    asm.bind(done);
    asm.mov(W32, ACC, imm(Value::HOLE));
    asm.ret();
}

/// `LEFT instanceof acc`, for a function that is not bound, and that inherits the original `Symbol.hasInstance`.
pub(super) fn instance_of(asm: &mut impl MacroAssembler, slow: Label) {
    let (value, prototype) = (T0, A1);
    let (next, yes, no) = (asm.label(), asm.label(), asm.label());
    asm.mov(W64, value, LEFT);
    asm.cell_unless(SCRATCH, ACC, Cond::Below, Kind::Native, slow);
    asm.mov(W32, A0, field(ACC, Object::SHAPE));
    asm.mov(W32, DATA, symbol::HAS_INSTANCE.offset());
    properties::probe(asm, Access::Get, slow);
    asm.branch(Cond::Ne, W32, A4, GetKind::Inherited as i32, slow);
    asm.load_callee(field(DATA, ValueCell::VALUE), slow);
    asm.mov(W32, SCRATCH, field(CALLEE, Function::SIGNATURE));
    asm.branch(Cond::Ne, W32, SCRATCH, vm_field(abi::vm::HAS_INSTANCE_SIGNATURE), slow);
    asm.if_object(false, value, no);

    let is_inline = asm.label();
    asm.mov(W32, DATA, atom::PROTOTYPE.offset());
    properties::probe(asm, Access::Get, slow);
    asm.mov(W32, prototype, ACC);
    asm.branch(Cond::Above, W32, A4, GetKind::Overflow as i32, slow);
    asm.branch_again(Cond::Below, is_inline.near());
    asm.mov(W32, prototype, field(ACC, Object::OVERFLOW));
    asm.bind(is_inline);
    asm.alu(Alu::Add, W32, prototype, DATA);
    asm.mov(W64, prototype, field(prototype, 0));
    asm.if_object(false, prototype, slow);
    asm.bind(next);
    [Kind::Proxy, Kind::CallableProxy].into_iter().for_each(|kind| asm.if_kind(Cond::Eq, value, kind, slow));
    asm.mov(W32, value, field(value, Object::SHAPE));
    asm.mov(W32, value, field(value, Shape::PROTOTYPE));
    asm.branch(Cond::Eq, W32, value, prototype, yes.near());
    asm.branch(Cond::Ne, W32, value, 0, next);
    asm.jump(no.near());
    super::arithmetic::return_boolean(asm, [yes, no]);
}
