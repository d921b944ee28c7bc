//! Machine code: a macro assembler that hides the processor, and the space that finished code lives in.
//!
//! All code generation goes through [`MacroAssembler`], so another processor is one more implementation of it.
//! [`Native`] is the one for this build. It exists only on x86-64 Linux; elsewhere the interpreters are the engine.

mod assembler;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod buffer;
#[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), allow(dead_code))]
mod code_space;
mod operands;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod x64;

pub use assembler::{Assembled, MacroAssembler};
pub use code_space::CodeBlock;
pub use operands::{
    Alu, Cond, FloatCond, FloatOp, FloatReg, Label, Mem, Operand, Probe, Reg, Rounding, Shift, Target, Width,
};
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
pub use x64::{Features, X64 as Native};
