//! The whole prologue of a function that has a rest parameter or `arguments`, for a few arguments.

use crate::emit::*;
use hemi_asm::Reg::{A0, A1, T0, T1};
use hemi_asm::Width::{W16, W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler, Shift};
use hemi_bytecode::{Collect, Reg as Slot};
use hemi_vm::abi::{self, Feedback, MAX_INLINED_SLOTS, Template};
use hemi_vm::{Array, Class, Contents, Elements, Function, Kind, Known, KnownShape, Object, Realm, Value};

/// Sets `FEEDBACK`. Goes on to `slow` with nothing else changed, or returns with `new.target` in the accumulator.
pub(super) fn enter<M: MacroAssembler>(asm: &mut M, collect: Collect, slow: Label) {
    let (object, count, shape) = (A0, A1, T0);
    let parameters = ENTRY.at(abi::entry::PARAMETER_COUNT as i32);
    let (is_rest, is_strict) = (collect == Collect::Rest, collect == Collect::StrictArguments);
    let (kind, size) = if is_rest { (Kind::Array, Array::SIZE) } else { (Kind::Arguments, Object::HEADER + 3 * 8) };
    let load_realm = |asm: &mut M| {
        asm.mov(W32, T1, field(CALLEE, Function::ORIGIN));
        asm.mov(W32, T1, field(T1, Template::REALM));
    };
    asm.load_feedback();
    asm.branch(Cond::AboveEq, W32, ARGC, Feedback::MANY_ARGUMENTS, slow);
    asm.mov(W32, SCRATCH, FEEDBACK.at(Feedback::FRAME_SIZE as i32));
    asm.lea(W64, SCRATCH, FRAME.indexed(SCRATCH, 0, MAX_INLINED_SLOTS as i32 * 8 - FRAME_BIAS));
    asm.branch(Cond::Above, W64, SCRATCH, vm_field(abi::vm::STACK_LIMIT), slow);
    asm.if_interrupted(true, slow);
    asm.mov(W32, count, 1);
    asm.shift(Shift::Left, W32, count, ARGC);
    asm.or_to_memory(W16, FEEDBACK.at(Feedback::ARGUMENT_COUNTS as i32), count);
    asm.mov(W32, count, ARGC);
    if is_rest {
        asm.mov(W16, SCRATCH, parameters);
        asm.alu(Alu::Sub, W32, count, SCRATCH);
        asm.mov(W32, SCRATCH, 0);
        asm.select(Cond::Less, count, 0, count, SCRATCH);
        asm.mov(W32, shape, FEEDBACK.at(Feedback::ARRAY_SHAPE as i32));
    } else {
        // The VM has made the realm's other parts of the object by the time that it has made this.
        load_realm(asm);
        let id = if is_strict { KnownShape::StrictArguments } else { KnownShape::SloppyArguments };
        asm.mov(W32, shape, field(T1, Realm::shape_offset(id)));
        asm.branch(Cond::Eq, W32, shape, 0, slow);
    }
    asm.lea(W32, T1, TAG.indexed(count, 3, (size + Elements::VALUES) as i32));
    asm.allocate(object, T1, slow);
    asm.init_object(object, shape, kind);
    asm.alu(Alu::Sub, W32, T1, size);
    asm.store(W32, field(object, size + Elements::SIZE), T1);
    asm.store(
        W32,
        field(object, size + Elements::KIND),
        Kind::Elements as u32 | u32::from((Contents::DOUBLES | Contents::OTHERS).bits()) << 8,
    );
    asm.store(W32, field(object, size + Elements::LEN), count);
    asm.store(W32, field(object, size + Elements::START), Elements::VALUES);
    asm.lea(W32, SCRATCH, object.at(size as i32));
    asm.store(W32, field(object, Object::ELEMENTS), SCRATCH);
    asm.box_int(SCRATCH, count);
    asm.store(W64, field(object, Array::LENGTH), if is_rest { count } else { SCRATCH });
    if !is_rest {
        load_realm(asm);
        let (callee, iterator) = (field(object, Object::HEADER + 8), field(object, Object::HEADER + 16));
        asm.store(W64, callee, CALLEE);
        if is_strict {
            asm.mov(W32, SCRATCH, field(T1, Realm::STRICT_CALLEE));
            asm.store(W32, callee, SCRATCH);
            asm.store(W32, upper(callee), Value::INTERNAL_TAG);
        }
        asm.mov(W32, SCRATCH, field(T1, Realm::object_offset(Known::ArrayValues)));
        asm.store(W64, iterator, SCRATCH);
    }

    // The last `count` arguments are copied, last first.
    let [next, copied, fill, filled] = [(); 4].map(|()| asm.label());
    asm.lea(W64, shape, FRAME.indexed(ARGC, 3, argument(0).offset));
    asm.lea(W64, T1, field(object, size + Elements::VALUES));
    asm.bind(next);
    asm.branch(Cond::Eq, W32, count, 0, copied.near());
    asm.alu(Alu::Sub, W32, count, 1);
    asm.alu(Alu::Sub, W64, shape, 8);
    asm.mov(W64, SCRATCH, shape.at(0));
    asm.store(W64, T1.indexed(count, 3, 0), SCRATCH);
    asm.jump(next);
    asm.bind(copied);
    asm.mov(W16, count, parameters);
    asm.store(W64, FRAME.indexed(count, 3, argument(0).offset), object);
    asm.bind(fill);
    asm.branch(Cond::AboveEq, W32, ARGC, count, filled.near());
    asm.store(W64, FRAME.indexed(ARGC, 3, argument(0).offset), imm(Value::UNDEFINED));
    asm.alu(Alu::Add, W32, ARGC, 1);
    asm.jump(fill);
    asm.bind(filled);
    asm.mov(W32, SCRATCH, field(CALLEE, Function::SCOPE));
    asm.store(W64, slot(Slot::SCOPE), SCRATCH);
    asm.ret();
}
