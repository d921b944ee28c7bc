//! Ways into and out of compiled code: from Rust, to functions that have no machine code, and by exception.

use super::{Builder, Shared};
use crate::baseline::BaselineCode;
use crate::emit::*;
use hemi_asm::Reg::{A0, A1, A3, A5, S2, T0};
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler, Mem, Operand};
use hemi_bytecode::{Collect, Reg as Slot};
use hemi_vm::abi::{self, CallHelper, EMPTY_VALUE_ARRAY, Frame};
use hemi_vm::{Array, BoundFunction, Elements, Kind, Object, Value, Vm};

type HotHelper = extern "C" fn(&mut Vm, Frame, u32, Value) -> Value;

pub(super) fn generate<M: MacroAssembler>(builder: &mut Builder<M>) {
    let resolve = builder.shared[Shared::Resolve as usize];
    builder.start_shared(Shared::Trampoline);
    trampoline(&mut builder.asm);
    builder.start_shared(Shared::UnwindFromCallee);
    unwind(&mut builder.asm, builder.threw);
    for (stub, collect) in [
        (Shared::CollectRest, Collect::Rest),
        (Shared::CollectStrict, Collect::StrictArguments),
        (Shared::CollectSloppy, Collect::SloppyArguments),
    ] {
        builder.start_shared(stub);
        super::collecting::enter(&mut builder.asm, collect, builder.shared[Shared::EnterFunction as usize]);
    }
    builder.start_shared(Shared::EnterFunction);
    enter_function(&mut builder.asm);
    for (stub, helper) in [
        (Shared::Native, abi::call_native as CallHelper as usize),
        (Shared::Interpret, abi::call_interpreted as CallHelper as usize),
        (Shared::HotCall, abi::on_hot_call as HotHelper as usize),
        (Shared::HotLoop, abi::on_hot_loop as HotHelper as usize),
    ] {
        builder.start_shared(stub);
        pass_call_to(&mut builder.asm, helper);
        builder.asm.ret();
    }
    builder.start_shared(Shared::Resolve);
    resolve_and_dispatch(&mut builder.asm);
    builder.start_shared(Shared::Call);
    function_call(&mut builder.asm, resolve);
    builder.start_shared(Shared::Apply);
    function_apply(&mut builder.asm, resolve);
    builder.start_shared(Shared::Bound);
    bound_call(&mut builder.asm, resolve);
}

/// An [`abi::Trampoline`].
fn trampoline(asm: &mut impl MacroAssembler) {
    // The last only keeps the stack aligned.
    let saved = [FEEDBACK, FRAME, S2, VM, CAGE, TAG, A3];
    saved.into_iter().for_each(|reg| asm.push(reg));
    asm.mov(W64, VM, A0);
    asm.lea(W64, FRAME, A1.at(FRAME_BIAS));
    asm.mov(W64, CAGE, vm_field(abi::vm::CAGE_BASE));
    asm.mov_u64(TAG, Value::INT_TAG);
    asm.mov(W32, ARGC, ARGC);
    asm.mov(W64, ACC, A3);
    asm.mov(W64, T0, A5);
    asm.mov(W32, CALLEE, slot(Slot::CALLEE));
    asm.call_indirect(T0);
    saved.into_iter().rev().for_each(|reg| asm.pop(reg));
    asm.ret();
}

/// Calls a helper with the call that is being made, from the first instruction of a stub.
fn pass_call_to(asm: &mut impl MacroAssembler, helper: usize) {
    asm.push(A0);
    asm.mov(W64, A0, VM);
    asm.lea(W64, A1, FRAME.at(-FRAME_BIAS));
    asm.mov(W64, A3, ACC);
    asm.call_function(helper);
    asm.pop(A0);
}

#[repr(C)]
struct Landing {
    /// Zero if the frame has no handler.
    address: usize,
    exception: Value,
}

extern "C" fn find_landing(vm: &mut Vm, frame: Frame, offset: u32) -> Landing {
    let landing = vm.find_handler(frame, offset).and_then(|(code, target, exception)| {
        Some(Landing { address: BaselineCode::of(code)?.handler(target)?, exception })
    });
    landing.unwrap_or(Landing { address: 0, exception: Value::UNDEFINED })
}

/// Binds `stub_threw`, which a stub jumps to with its instruction's offset and its own return address.
fn unwind(asm: &mut impl MacroAssembler, stub_threw: Label) {
    let in_this_frame = asm.label();
    asm.mov(W32, OFFSET, slot(Slot::LINK));
    asm.mov(W32, SCRATCH, upper(slot(Slot::LINK)));
    asm.alu(Alu::And, W32, SCRATCH, !Frame::LINK_MARK);
    asm.alu(Alu::Sub, W64, FRAME, SCRATCH);

    asm.jump(in_this_frame.near());
    asm.bind(stub_threw);
    asm.pop(A0);

    let uncaught = asm.label();
    asm.bind(in_this_frame);
    asm.mov(W64, A0, VM);
    asm.lea(W64, A1, FRAME.at(-FRAME_BIAS));
    asm.call_function(find_landing as extern "C" fn(&mut Vm, Frame, u32) -> Landing as usize);
    asm.branch(Cond::Eq, W64, ACC, 0, uncaught.near());
    asm.mov(W64, SCRATCH, ACC);
    // The second word of a result.
    asm.mov(W64, ACC, hemi_asm::Reg::A2);
    asm.jump_indirect(SCRATCH);
    asm.bind(uncaught);
    asm.mov(W32, ACC, imm(Value::EXCEPTION));
    asm.leave();
}

fn enter_function(asm: &mut impl MacroAssembler) {
    let threw = asm.label();
    pass_call_to(asm, abi::enter_function as CallHelper as usize);
    asm.branch(Cond::Eq, W64, ACC, imm(Value::EXCEPTION), threw.near());
    asm.ret();
    asm.bind(threw);
    asm.pop(A0);
    asm.leave();
}

/// Jumps to the function in `CALLEE`.
fn dispatch(asm: &mut impl MacroAssembler) {
    let code = asm.load_entry();
    asm.jump_indirect(code);
}

fn resolve_and_dispatch(asm: &mut impl MacroAssembler) {
    let threw = asm.label();
    pass_call_to(asm, abi::resolve_callee as CallHelper as usize);
    asm.branch(Cond::Eq, W64, ACC, imm(Value::EXCEPTION), threw.near());
    asm.mov(W32, ARGC, ACC);
    asm.mov(W64, ACC, slot(Slot::SCOPE));
    asm.mov(W32, CALLEE, slot(Slot::CALLEE));
    dispatch(asm);
    asm.bind(threw);
    asm.ret();
}

/// `Function.prototype.call`: everything in the frame moves down one register.
fn function_call(asm: &mut impl MacroAssembler, resolve: Label) {
    let (next, shifted) = (asm.label(), asm.label());
    asm.load_callee(slot(Slot::THIS), resolve);
    asm.store(W64, slot(Slot::CALLEE), CALLEE);
    asm.store(W64, slot(Slot::THIS), imm(Value::UNDEFINED));
    asm.branch(Cond::Eq, W32, ARGC, 0, shifted.near());
    asm.mov(W32, A0, 0);
    asm.bind(next);
    asm.mov(W64, SCRATCH, FRAME.indexed(A0, 3, argument(0).offset));
    asm.store(W64, FRAME.indexed(A0, 3, slot(Slot::THIS).offset), SCRATCH);
    asm.alu(Alu::Add, W32, A0, 1);
    asm.branch(Cond::Below, W32, A0, ARGC, next);
    asm.alu(Alu::Sub, W32, ARGC, 1);
    asm.bind(shifted);
    dispatch(asm);
}

/// Makes the elements of `list` the arguments of the frame at `window`, if it is an array or `arguments` object whose
/// dense elements reach its length, and sets `ARGC`. `commit` runs after the last check, and before the first write.
fn spread<M: MacroAssembler>(
    asm: &mut M,
    window: Mem,
    list: impl Into<Operand> + Copy,
    slow: Label,
    commit: impl FnOnce(&mut M),
) {
    let (len, from) = (A1, T0);
    let [is_array, next, is_value, done] = [(); 4].map(|()| asm.label());
    let argument = |index| window.base.indexed(index, 3, window.offset + i32::from(Slot::FIRST_ARGUMENT.0) * 8);
    asm.cell_unless(from, list, Cond::Below, Kind::Array, slow);
    asm.branch_again(Cond::Eq, is_array.near());
    asm.if_kind(Cond::Ne, from, Kind::Arguments, slow);
    // Its `length` is its first property, and lies where an array's does.
    asm.unless_int(field(from, Array::LENGTH), slow);
    asm.bind(is_array);
    asm.unless_fast_elements(from, slow);
    asm.mov(W32, len, field(from, Array::LENGTH));
    asm.mov(W32, from, field(from, Object::ELEMENTS));
    asm.branch(Cond::Ne, W32, len, field(from, Elements::LEN), slow);
    asm.lea(W64, SCRATCH, argument(len));
    asm.branch(Cond::Above, W64, SCRATCH, vm_field(abi::vm::STACK_LIMIT), slow);
    commit(asm);
    asm.alu(Alu::Add, W32, from, field(from, Elements::START));
    asm.alu(Alu::Add, W64, from, CAGE);
    asm.mov(W32, ARGC, 0);
    asm.bind(next);
    asm.branch(Cond::AboveEq, W32, ARGC, len, done.near());
    asm.mov(W64, SCRATCH, from.indexed(ARGC, 3, 0));
    asm.branch(Cond::Ne, W64, SCRATCH, imm(Value::HOLE), is_value.near());
    asm.mov(W32, SCRATCH, imm(Value::UNDEFINED));
    asm.bind(is_value);
    asm.store(W64, argument(ARGC), SCRATCH);
    asm.alu(Alu::Add, W32, ARGC, 1);
    asm.jump(next);
    asm.bind(done);
}

fn function_apply(asm: &mut impl MacroAssembler, resolve: Label) {
    asm.branch(Cond::Ne, W32, ARGC, 2, resolve);
    // An `apply` may be applied to itself for ever.
    asm.if_interrupted(true, resolve);
    asm.load_callee(slot(Slot::THIS), resolve);
    spread(asm, slot(Slot::LINK), argument(1), resolve, |asm| {
        asm.store(W64, slot(Slot::CALLEE), CALLEE);
        asm.mov(W64, SCRATCH, argument(0));
        asm.store(W64, slot(Slot::THIS), SCRATCH);
    });
    dispatch(asm);
}

/// The stub of `CallSpread`. `LEFT` is the address of the window.
pub(super) fn prepare_spread(asm: &mut impl MacroAssembler, slow: Label) {
    let in_window = |slot: Slot| LEFT.at(i32::from(slot.0) * 8);
    asm.load_callee(in_window(Slot::CALLEE), slow);
    spread(asm, in_window(Slot::LINK), ACC, slow, |asm| asm.store(W64, in_window(Slot::SCOPE), imm(Value::UNDEFINED)));
    asm.box_int(ACC, ARGC);
    asm.ret();
}

/// A plain call of a function that binds only `this`.
fn bound_call(asm: &mut impl MacroAssembler, resolve: Label) {
    asm.branch(Cond::Ne, W64, ACC, imm(Value::UNDEFINED), resolve);
    asm.branch(Cond::Ne, W32, field(CALLEE, BoundFunction::ARGUMENTS), EMPTY_VALUE_ARRAY, resolve);
    asm.mov(W64, SCRATCH, field(CALLEE, BoundFunction::THIS));
    asm.store(W64, slot(Slot::THIS), SCRATCH);
    asm.mov(W32, CALLEE, field(CALLEE, BoundFunction::TARGET));
    asm.store(W64, slot(Slot::CALLEE), CALLEE);
    dispatch(asm);
}
