//! The bytecode: its opcode table, its generator and its disassembler. This crate knows no heap.
//!
//! Invariant: [`Code`] is immutable and holds no heap reference, so isolates share it. The VM trusts it without
//! checks: every register lies in the frame, every index in its table, and control never runs off the end.

mod builder;
mod compile;
mod disassemble;
mod function;
mod generator;
mod liveness;
mod module;
mod opcodes;
mod operands;
mod pool;
mod positions;
mod runtime;

pub use compile::{EvalScope, compile_dynamic_function, compile_eval, compile_library, compile_script};
pub use function::{Code, Collect, Constant, Function, FunctionKind, GlobalDeclarations, Handler, JumpTable};
pub use hemi_syntax::{EvalOrigin, Location, ParseError, Source, Span, spell};
pub use liveness::{Liveness, Registers};
pub use module::{Export, Import, ModuleCode, ModuleRequest, compile_module};
pub use opcodes::{Insn, Op, Opcode, op};
pub use operands::{ConstIdx, Label, Operand, Reg, SiteIdx, TypeName};
pub use runtime::{ResumeMode, Runtime};
