//! The stubs of optimized code, which are generated when the first function is optimized.

use super::Builder;
use crate::emit::*;
use hemi_asm::Reg::{A0, A1, A2, A3, A4, A5, Ret, S0, S2, Sp, T0, T1};
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, CodeBlock, Cond, FloatReg, Label, MacroAssembler, Reg, Shift};
use hemi_bytecode::Opcode;
use hemi_vm::abi::{self, Frame, Helper, Registers, Status};
use hemi_vm::{JsString, Kind, Value, Vm};
use std::mem::offset_of;

/// What the optimizer keeps values in, besides the float registers from [`FIRST_FLOAT`].
pub const ALLOCATABLE: [Reg; 9] = [Ret, A2, A1, A0, A4, A5, T0, S2, S0];
pub const FIRST_FLOAT: u8 = 2;
/// So many of them are not kept by a C function.
const VOLATILE: usize = 7;

pub struct OptimizedStubs {
    opcodes: Vec<usize>,
    /// Each in two forms: the second keeps the float registers too.
    helpers: Vec<[usize; 2]>,
    /// Called with the exit's number in `SCRATCH` and the code's status in `T1`. Gives the function's result.
    pub exit: usize,
    /// These two are called as helpers are. The first tests `T1`, which is no int32, constant or object, and gives
    /// zero or not.
    pub truthy: usize,
    pub strictly_equal: [usize; 2],
    _code: CodeBlock,
}

impl OptimizedStubs {
    pub fn generate<M: MacroAssembler>() -> Option<OptimizedStubs> {
        let mut builder = Builder::<M>::new();
        builder.asm.bind(builder.threw);
        builder.asm.ret();
        let opcodes: Vec<_> = Opcode::ALL.iter().map(|&opcode| builder.opcode_stub(opcode, false)).collect();
        let both_forms = |&helper: &Helper| [false, true].map(|keeps_floats| builder.helper_stub(helper, keeps_floats));
        let helpers: Vec<_> = Helper::ALL.iter().map(both_forms).collect();
        let (exit, truthy) = (builder.exit_stub(), builder.truthy_stub());
        let strictly_equal = helpers[Helper::StrictEquals as usize].map(|slow| builder.equality_stub(slow));
        let assembled = builder.finish()?;
        let address = |label| assembled.address_of(label);
        Some(OptimizedStubs {
            opcodes: opcodes.into_iter().map(|label| label.map_or(0, address)).collect(),
            helpers: helpers.into_iter().map(|labels| labels.map(address)).collect(),
            exit: address(exit),
            truthy: address(truthy),
            strictly_equal: strictly_equal.map(address),
            _code: assembled.code,
        })
    }

    pub fn for_opcode(&self, opcode: Opcode) -> usize {
        self.opcodes[opcode as usize]
    }

    /// Takes its operands in `SCRATCH` and `T1`, gives its result in `SCRATCH`, and keeps the allocatable registers.
    pub fn for_helper(&self, helper: Helper, keeps_floats: bool) -> usize {
        self.helpers[helper as usize][usize::from(keeps_floats)]
    }
}

fn floats() -> impl Iterator<Item = (i32, FloatReg)> + Clone {
    (FIRST_FLOAT..FloatReg::COUNT).map(|number| (number.into(), FloatReg::new(number)))
}

impl<M: MacroAssembler> Builder<M> {
    fn helper_stub(&mut self, helper: Helper, keeps_floats: bool) -> Label {
        let (start, asm) = (self.start(&format_args!("Helper::{helper:?}")), &mut self.asm);
        let room = i32::from(FloatReg::COUNT) * 8;
        if helper == Helper::Add {
            let (saved, slow) = ([LEFT, RIGHT, A4, A5], asm.label());
            saved.into_iter().for_each(|reg| asm.push(reg));
            asm.mov(W64, LEFT, SCRATCH);
            asm.mov(W64, RIGHT, T1);
            super::strings::concatenate(asm, A4, slow);
            asm.mov(W64, SCRATCH, A4);
            saved.into_iter().rev().for_each(|reg| asm.pop(reg));
            asm.ret();
            asm.bind(slow);
            asm.mov(W64, SCRATCH, LEFT);
            saved.into_iter().rev().for_each(|reg| asm.pop(reg));
        }
        ALLOCATABLE[..VOLATILE].iter().for_each(|&reg| asm.push(reg));
        if keeps_floats {
            asm.alu(Alu::Sub, W64, Sp, room);
            floats().for_each(|(index, reg)| asm.store_float(W64, Sp.at(index * 8), reg));
        }
        asm.mov(W64, A2, SCRATCH);
        asm.mov(W64, A3, T1);
        asm.mov(W64, A0, VM);
        asm.lea(W64, A1, FRAME.at(-FRAME_BIAS));
        asm.call_function(helper.function() as usize);
        asm.mov(W64, SCRATCH, Ret);
        if keeps_floats {
            floats().for_each(|(index, reg)| asm.load_float(W64, reg, Sp.at(index * 8)));
            asm.alu(Alu::Add, W64, Sp, room);
        }
        ALLOCATABLE[..VOLATILE].iter().rev().for_each(|&reg| asm.pop(reg));
        asm.ret();
        start
    }

    fn truthy_stub(&mut self) -> Label {
        let (start, asm) = (self.start(&format_args!("Truthy")), &mut self.asm);
        let body = asm.label();
        [ACC, A4].into_iter().for_each(|reg| asm.push(reg));
        asm.mov(W64, ACC, T1);
        asm.call(body);
        [A4, ACC].into_iter().for_each(|reg| asm.pop(reg));
        asm.ret();
        asm.bind(body);
        super::arithmetic::to_boolean(asm);
        start
    }

    /// Leaves to `slow` only numbers, BigInts, and strings of one length that are not both atoms.
    fn equality_stub(&mut self, slow: Label) -> Label {
        let (start, asm) = (self.start(&format_args!("StrictlyEqual")), &mut self.asm);
        let ([yes, no, number, undecided, differ], [a, b]) = ([(); 5].map(|()| asm.label()), [A0, A1]);
        asm.if_number(true, SCRATCH, number);
        asm.branch(Cond::Eq, W64, SCRATCH, T1, yes);
        [a, b].into_iter().for_each(|reg| asm.push(reg));
        asm.mov(W64, a, SCRATCH);
        asm.alu(Alu::Xor, W64, a, T1);
        asm.shift(Shift::RightUnsigned, W64, a, 32);
        asm.branch(Cond::Ne, W32, a, 0, differ);
        asm.mov(W32, a, SCRATCH);
        asm.mov(W32, b, T1);
        asm.if_kind(Cond::Above, a, Kind::BigInt, differ);
        asm.branch_again(Cond::Eq, undecided);
        asm.if_kind(Cond::Eq, a, Kind::Symbol, differ);
        asm.mov(W32, a, field(a, JsString::LEN));
        asm.branch(Cond::Ne, W32, a, field(b, JsString::LEN), differ);
        asm.mov(W32, a, SCRATCH);
        asm.if_kind(Cond::Ne, a, Kind::Atom, undecided);
        asm.if_kind(Cond::Eq, b, Kind::Atom, differ);
        for (label, next) in [(undecided, slow), (differ, no)] {
            asm.bind(label);
            [b, a].into_iter().for_each(|reg| asm.pop(reg));
            asm.jump(next);
        }
        asm.bind(number);
        asm.if_number(true, T1, slow);
        for (label, value) in [(no, Value::FALSE), (yes, Value::TRUE)] {
            asm.bind(label);
            asm.mov(W32, SCRATCH, imm(value));
            asm.ret();
        }
        start
    }

    fn exit_stub(&mut self) -> Label {
        type Deoptimize = unsafe extern "C" fn(&mut Vm, Frame, Status, u32, &Registers) -> Value;
        let (start, asm) = (self.start(&format_args!("Exit")), &mut self.asm);
        let size = size_of::<Registers>() as i32;
        const { assert!(size_of::<Registers>() % 16 == 8, "with the return address, it keeps the stack aligned") };
        asm.alu(Alu::Sub, W64, Sp, size);
        for reg in ALLOCATABLE {
            asm.store(W64, Sp.at(offset_of!(Registers, general) as i32 + reg as i32 * 8), reg);
        }
        floats()
            .for_each(|(index, reg)| asm.store_float(W64, Sp.at(offset_of!(Registers, float) as i32 + index * 8), reg));
        asm.lea(W64, A0, Sp.at(size + 8));
        asm.store(W64, Sp.at(offset_of!(Registers, spills) as i32), A0);
        asm.mov(W64, A0, VM);
        asm.lea(W64, A1, FRAME.at(-FRAME_BIAS));
        asm.mov(W32, A2, T1);
        asm.mov(W64, A4, Sp);
        asm.call_function(abi::deoptimize as Deoptimize as usize);
        asm.alu(Alu::Add, W64, Sp, size);
        asm.ret();
        start
    }
}
