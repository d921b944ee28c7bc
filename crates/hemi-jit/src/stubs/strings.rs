//! String concatenation.

use crate::emit::*;
use hemi_asm::Reg::A5;
use hemi_asm::Width::{W8, W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler, Reg};
use hemi_vm::abi::{self, STRING_SHAPE};
use hemi_vm::{JsString, Kind, Value};

const LEN: Reg = A5;

/// Puts `LEFT + RIGHT` in `result`, if they are strings and that is not both short and wide. Overwrites `A5`, and the
/// operands unless it jumps to `slow`.
pub(super) fn concatenate(asm: &mut impl MacroAssembler, result: Reg, slow: Label) {
    let [short, made, done] = [(); 3].map(|()| asm.label());
    [LEFT, RIGHT].into_iter().for_each(|half| asm.if_tag(false, half, Value::STRING_TAG, slow));
    asm.mov(W32, LEN, 0);
    for (half, other) in [(LEFT, RIGHT), (RIGHT, LEFT)] {
        asm.mov(W64, result, other);
        asm.mov(W32, SCRATCH, half);
        asm.mov(W32, SCRATCH, field(SCRATCH, JsString::LEN));
        asm.branch(Cond::Eq, W32, SCRATCH, 0, done);
        asm.alu(Alu::Add, W32, LEN, SCRATCH);
    }
    asm.branch(Cond::Below, W32, LEN, JsString::MIN_ROPE, short);
    asm.branch(Cond::Above, W32, LEN, vm_field(abi::vm::MAX_ROPE_LEN), slow);
    make_rope(asm, result, slow);
    asm.jump(made);
    asm.bind(short);
    make_short(asm, result, slow);
    asm.bind(made);
    asm.store(W32, field(result, 0), STRING_SHAPE);
    asm.mov_u64(SCRATCH, u64::from(Value::STRING_TAG) << 32);
    asm.alu(Alu::Or, W64, result, SCRATCH);
    asm.bind(done);
}

fn make_rope(asm: &mut impl MacroAssembler, rope: Reg, slow: Label) {
    asm.allocate(rope, JsString::NODE_SIZE, slow);
    // A rope's distance to its characters, above its length, is zero.
    asm.store(W64, field(rope, JsString::LEN), LEN);
    let kind = LEN;
    asm.mov(W32, kind, 0);
    for (half, offset) in [(LEFT, JsString::FIRST), (RIGHT, JsString::SECOND)] {
        asm.mov(W32, half, half);
        asm.store(W32, field(rope, offset), half);
        asm.alu(Alu::Or, W32, kind, field(half, JsString::KIND));
    }
    asm.alu(Alu::And, W32, kind, 1);
    asm.alu(Alu::Or, W32, kind, Kind::Rope as u32);
    asm.store(W32, field(rope, JsString::KIND), kind);
}

/// Each half is copied as the most words that it could be, so the nursery must have room beyond the string.
fn make_short(asm: &mut impl MacroAssembler, string: Reg, slow: Label) {
    for half in [LEFT, RIGHT] {
        asm.mov(W32, SCRATCH, half);
        asm.branch_test(Cond::Ne, W8, field(SCRATCH, JsString::KIND), 1, slow);
    }
    asm.mov(W32, string, vm_field(abi::vm::NURSERY_CURSOR));
    asm.lea(W32, SCRATCH, string.at((JsString::CHARS + 2 * JsString::MIN_ROPE) as i32));
    asm.branch(Cond::Above, W32, SCRATCH, vm_field(abi::vm::NURSERY_LIMIT), slow);
    asm.lea(W32, SCRATCH, string.indexed(LEN, 0, JsString::CHARS as i32 + 7));
    asm.alu(Alu::And, W32, SCRATCH, !7);
    asm.store(W32, vm_field(abi::vm::NURSERY_CURSOR), SCRATCH);
    asm.store(W32, field(string, JsString::KIND), Kind::Flat as u32);
    asm.store(W32, field(string, JsString::LEN), LEN);
    asm.store(W32, field(string, JsString::DATA), JsString::CHARS);
    let to = LEN;
    asm.mov(W32, to, string);
    for half in [LEFT, RIGHT] {
        asm.mov(W32, half, half);
        asm.mov(W32, SCRATCH, field(half, JsString::LEN));
        asm.alu(Alu::Add, W32, half, field(half, JsString::DATA));
        for offset in (0..JsString::MIN_ROPE).step_by(8) {
            asm.load_float(W64, F0, field(half, offset));
            asm.store_float(W64, field(to, JsString::CHARS + offset), F0);
        }
        asm.alu(Alu::Add, W32, to, SCRATCH);
    }
}
