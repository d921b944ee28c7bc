//! Machine code that all functions share. It is generated once per process.

mod arithmetic;
mod calls;
mod collecting;
pub mod coroutines;
pub mod elements;
mod intrinsics;
mod objects;
pub mod optimized;
pub mod properties;
mod strings;

use crate::emit::{ACC, CAGE, FEEDBACK, FRAME, FRAME_BIAS, OFFSET, VM, imm};
use hemi_asm::Reg::{A0, A1, A3, A4};
use hemi_asm::Width::W64;
use hemi_asm::{Alu, Assembled, CodeBlock, Cond, Label, MacroAssembler};
use hemi_bytecode::{Collect, Opcode};
use hemi_vm::abi::{self, Mode};
use hemi_vm::{Intrinsic, Value};

/// The stubs that are not for one opcode.
#[derive(Clone, Copy, Debug)]
pub enum Shared {
    /// Jumped to with the callee's frame still current, when a call has thrown.
    UnwindFromCallee,
    /// The whole prologue. It does not return if that throws.
    EnterFunction,
    /// The same, with a fast path for what the function collects.
    CollectRest,
    CollectStrict,
    CollectSloppy,
    /// Gives the accumulator's truth as zero or not in `SCRATCH`.
    ToBoolean,
    /// Gives the int32 that is strictly equal to the accumulator in `SCRATCH`, or the hole.
    ToExactInt,
    /// The budget has run out on entry. Keeps the accumulator.
    HotCall,
    /// The budget has run out before the loop header at `OFFSET`. Gives the address to go on at, or zero.
    HotLoop,
    Resolve,
    Interpret,
    Native,
    Call,
    Apply,
    Bound,
    Trampoline,
}

const SHARED_COUNT: usize = Shared::Trampoline as usize + 1;

pub struct Stubs {
    pub trampoline: usize,
    shared: [usize; SHARED_COUNT],
    /// By opcode: the best that shared code can do, which may be only to call the VM.
    opcodes: Vec<usize>,
    intrinsics: Vec<(Intrinsic, usize)>,
    _code: CodeBlock,
}

struct Builder<M> {
    asm: M,
    shared: [Label; SHARED_COUNT],
    /// Where a stub goes when its instruction has thrown.
    threw: Label,
    /// Where each stub starts, in order.
    names: Vec<(Label, String)>,
}

impl<M: MacroAssembler> Builder<M> {
    fn new() -> Builder<M> {
        let mut asm = M::default();
        let (shared, threw) = (std::array::from_fn(|_| asm.label()), asm.label());
        Builder { asm, shared, threw, names: Vec::new() }
    }

    fn finish(mut self) -> Option<Assembled> {
        self.start(&"end");
        let assembled = self.asm.finish()?;
        for pair in self.names.windows(2) {
            let range = assembled.address_of(pair[0].0)..assembled.address_of(pair[1].0);
            crate::perf_map::record(range, || pair[0].1.clone());
        }
        Some(assembled)
    }

    fn start(&mut self, name: &dyn std::fmt::Debug) -> Label {
        self.asm.align();
        let label = self.asm.here();
        self.names.push((label, format!("stub:{name:?}")));
        label
    }

    fn start_shared(&mut self, stub: Shared) {
        self.start(&stub);
        self.asm.bind(self.shared[stub as usize]);
    }

    /// Calls the VM for the instruction, and returns.
    fn call_vm(&mut self, slow_path: abi::SlowPath) {
        let asm = &mut self.asm;
        asm.push(OFFSET);
        asm.mov(W64, A0, VM);
        asm.lea(W64, A1, FRAME.at(-FRAME_BIAS));
        asm.mov(W64, A3, ACC);
        asm.mov(W64, A4, FEEDBACK);
        asm.alu(Alu::Sub, W64, A4, CAGE);
        asm.call_function(slow_path as usize);
        asm.pop(OFFSET);
        asm.branch(Cond::Eq, W64, ACC, imm(Value::EXCEPTION), self.threw);
        asm.ret();
    }

    /// Optimized code has its own fast paths for operators and closures, so its stubs are not `for_baseline`.
    fn opcode_stub(&mut self, opcode: Opcode, for_baseline: bool) -> Option<Label> {
        let slow_path = abi::slow_path(opcode)?;
        let (start, slow) = (self.start(&opcode), self.asm.label());
        let (asm, threw) = (&mut self.asm, self.threw);
        match opcode {
            Opcode::GetNamed | Opcode::GetNamedOfAcc | Opcode::GetMethod => properties::get_named(asm, slow, threw),
            Opcode::SetNamed | Opcode::DefineNamed => properties::set_named(asm, opcode == Opcode::SetNamed, slow),
            Opcode::GetKeyed => elements::get_keyed(asm, slow, threw),
            Opcode::SetKeyed => elements::set_keyed(asm, slow),
            Opcode::In => elements::has_key(asm, slow),
            Opcode::InstanceOf => objects::instance_of(asm, slow),
            Opcode::Construct => objects::prepare_construct(asm, slow),
            Opcode::ForInNext => objects::for_in_next(asm, slow),
            Opcode::CallSpread => calls::prepare_spread(asm, slow),
            Opcode::Suspend => coroutines::suspend(asm, slow),
            Opcode::Restore => coroutines::restore(asm, slow),
            _ if !for_baseline => {}
            Opcode::CreateClosure => objects::create_closure(asm, slow),
            _ => arithmetic::operator(asm, opcode, slow),
        }
        self.asm.bind(slow);
        self.call_vm(slow_path);
        Some(start)
    }
}

impl Stubs {
    pub fn generate<M: MacroAssembler>() -> Option<Stubs> {
        let mut builder = Builder::<M>::new();
        let shared = builder.shared;
        calls::generate(&mut builder);
        builder.start_shared(Shared::ToBoolean);
        arithmetic::to_boolean(&mut builder.asm);
        builder.start_shared(Shared::ToExactInt);
        arithmetic::to_exact_int(&mut builder.asm);
        let opcodes: Vec<_> = Opcode::ALL.iter().map(|&opcode| builder.opcode_stub(opcode, true)).collect();
        let intrinsics = intrinsics::generate(&mut builder);
        let assembled = builder.finish()?;
        let address = |label| assembled.address_of(label);
        Some(Stubs {
            trampoline: address(shared[Shared::Trampoline as usize]),
            shared: shared.map(address),
            opcodes: opcodes.into_iter().map(|label| label.map_or(0, address)).collect(),
            intrinsics: intrinsics.into_iter().map(|(intrinsic, label)| (intrinsic, address(label))).collect(),
            _code: assembled.code,
        })
    }

    pub fn shared(&self, stub: Shared) -> usize {
        self.shared[stub as usize]
    }

    /// The whole prologue of a function that collects so.
    pub fn prologue(&self, collect: Collect) -> usize {
        self.shared(match collect {
            Collect::Nothing => Shared::EnterFunction,
            Collect::Rest => Shared::CollectRest,
            Collect::StrictArguments => Shared::CollectStrict,
            Collect::SloppyArguments => Shared::CollectSloppy,
        })
    }

    pub fn for_opcode(&self, opcode: Opcode) -> usize {
        self.opcodes[opcode as usize]
    }

    pub fn entry(&self, mode: Mode, intrinsic: Option<Intrinsic>) -> usize {
        let special = intrinsic.and_then(|intrinsic| self.intrinsics.iter().find(|(known, _)| *known == intrinsic));
        special.map(|&(_, address)| address).unwrap_or(self.shared(match mode {
            Mode::Lazy | Mode::Compiled => Shared::Resolve,
            Mode::Interpreted => Shared::Interpret,
            Mode::Native => Shared::Native,
            Mode::Apply => Shared::Apply,
            Mode::Call => Shared::Call,
            Mode::Bound => Shared::Bound,
        }))
    }
}
