//! The baseline compiler: one pass over bytecode, a template per instruction.
//!
//! Invariant: its code embeds no heap reference and is never patched. It reaches the isolate, the frame and the
//! feedback vector through registers, so every isolate that shares a function's bytecode shares its machine code.
//! Templates hold the common case; shared stubs hold the next most common; the VM's `execute` holds the rest.

#![cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), allow(dead_code))]

mod baseline;
mod emit;
mod perf_map;
mod stubs;

pub use perf_map::enable_perf_map;

use baseline::BaselineCode;
use hemi_asm::MacroAssembler;
use hemi_bytecode::Code;
use hemi_vm::abi::{Compiler, Feedback, Mode, Trampoline};
use hemi_vm::{Intrinsic, Vm};
use std::marker::PhantomData;
use std::ops::Range;
use stubs::Stubs;

struct Jit<M> {
    stubs: Stubs,
    assembler: PhantomData<fn() -> M>,
}

/// The process's compiler. `None` on a processor that has no back end, or without executable memory.
pub fn compiler() -> Option<&'static dyn Compiler> {
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    {
        static JIT: std::sync::OnceLock<Option<Jit<hemi_asm::Native>>> = std::sync::OnceLock::new();
        let generate = || Stubs::generate::<hemi_asm::Native>().map(|stubs| Jit { stubs, assembler: PhantomData });
        JIT.get_or_init(generate).as_ref().map(|jit| jit as _)
    }
    #[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
    None
}

// SAFETY: the stubs last as long as the process, and a function's code as long as the `Code` that owns it. Both keep
// to the conventions in `emit.rs`.
unsafe impl<M: MacroAssembler> Compiler for Jit<M> {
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
}
