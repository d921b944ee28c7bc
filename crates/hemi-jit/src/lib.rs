//! The compilers that turn bytecode into machine code: `baseline` for every function that has run a little, and
//! `optimizer` for the hot ones. Both call the `stubs`, and keep to the conventions in `emit`.

#![cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), allow(dead_code))]

mod baseline;
mod emit;
mod optimizer;
mod perf_map;
mod stubs;

pub use perf_map::enable_perf_map;

use baseline::BaselineCode;
use hemi_asm::MacroAssembler;
use hemi_bytecode::Code;
use hemi_vm::abi::{Compiler, Feedback, Mode, Plan, Request, Trampoline};
use hemi_vm::{Intrinsic, Vm};
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use stubs::Stubs;
use stubs::optimized::OptimizedStubs;

struct Jit<M> {
    stubs: Stubs,
    optimized_stubs: OnceLock<Option<Arc<OptimizedStubs>>>,
    assembler: PhantomData<fn() -> M>,
}

/// The process's compiler. `None` on a processor that has no back end, or without executable memory.
pub fn compiler() -> Option<&'static dyn Compiler> {
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    {
        static JIT: OnceLock<Option<Jit<hemi_asm::Native>>> = OnceLock::new();
        let generate = || {
            Stubs::generate::<hemi_asm::Native>().map(|stubs| Jit {
                stubs,
                optimized_stubs: OnceLock::new(),
                assembler: PhantomData,
            })
        };
        JIT.get_or_init(generate).as_ref().map(|jit| jit as _)
    }
    #[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
    None
}

// SAFETY: the stubs last as long as the process, and a function's code as long as the `Code` that owns it. Both keep
// to the conventions in `emit.rs`.
unsafe impl<M: MacroAssembler + 'static> Compiler for Jit<M> {
    fn trampoline(&self) -> Trampoline {
        // SAFETY: `stubs::calls::trampoline` emitted a C function of this type there.
        unsafe { std::mem::transmute::<usize, Trampoline>(self.stubs.trampoline) }
    }

    fn entry_stub(&self, mode: Mode, intrinsic: Option<Intrinsic>) -> usize {
        self.stubs.entry(mode, intrinsic)
    }

    fn compile(&self, vm: &Vm, code: &Code, feedback: Feedback) -> Option<Range<usize>> {
        if code.baseline.get().is_none() {
            let compiled = baseline::compile::<M>(vm, &self.stubs, code, feedback)?;
            perf_map::record(compiled.range(), || feedback.describe_function(vm));
            // Another isolate may have got there first.
            let _ = code.baseline.set(Box::new(compiled));
        }
        BaselineCode::of(code).map(BaselineCode::range)
    }

    fn loop_entry(&self, code: &Code, offset: u32) -> Option<usize> {
        BaselineCode::of(code)?.loop_entry(offset)
    }

    fn optimize(&self, vm: &Vm, request: Request) -> Option<Plan> {
        let stubs = self.optimized_stubs.get_or_init(|| OptimizedStubs::generate::<M>().map(Arc::new)).clone()?;
        optimizer::optimize::<M>(vm, request, &self.stubs, stubs)
    }
}
