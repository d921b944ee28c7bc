//! Functions and their compiled form.

use crate::disassemble::Listing;
use crate::positions::Positions;
use crate::{EvalScope, Insn, ParseError, Source, Span};
use hemi_base::{Guard, TextBuf};
use hemi_syntax::LazyFunction;
use std::any::Any;
use std::sync::{Arc, OnceLock};

/// The distinctions that matter once a function is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// The top level of a script or of `eval` code.
    Script,
    /// A `function` that is also a constructor.
    Normal,
    /// An arrow function, method, accessor or class initializer.
    Method,
    BaseClass,
    DerivedClass,
    Generator,
    Async,
    AsyncGenerator,
}

/// A function as the parser found it. Its body is compiled on first use.
#[derive(Debug)]
pub struct Function {
    pub source: Arc<Source>,
    /// What `toString` returns.
    pub span: Span,
    /// The `name` property.
    pub name: TextBuf,
    /// For an anonymous function that is assigned to a property: that target, which stack traces name it by.
    pub assigned_to: Option<Span>,
    /// The `length` property.
    pub length: u16,
    pub kind: FunctionKind,
    pub is_strict: bool,
    /// Part of the standard library: it prints as native code.
    pub is_builtin: bool,
    /// `None` if the body was compiled with the function around it.
    pub(crate) lazy: Option<LazyFunction>,
    /// Boxed, since most functions never run.
    pub(crate) code: OnceLock<Box<Code>>,
}

impl Function {
    /// Compiles the body if that has not been done.
    pub fn compile(&self, guard: &Guard) -> Result<&Code, ParseError> {
        if let Some(code) = self.code() {
            return Ok(code);
        }
        let lazy = self.lazy.as_ref().expect("a function with no code can be parsed again");
        let code = crate::compile::compile_lazy(self, lazy, guard)?;
        Ok(self.code.get_or_init(|| code))
    }

    /// The bytecode as text, if the function is compiled.
    pub fn disassemble(&self) -> Option<String> {
        self.code().map(|code| Listing(self, code).to_string())
    }

    #[inline]
    pub fn code(&self) -> Option<&Code> {
        self.code.get().map(Box::as_ref)
    }
}

/// What the VM makes of the actual arguments on entry, before registers overwrite the surplus ones. The result goes
/// to the register after the last parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collect {
    Nothing,
    /// An array of the arguments beyond the parameters.
    Rest,
    /// An unmapped `arguments` object whose `callee` throws.
    StrictArguments,
    /// An unmapped `arguments` object whose `callee` is the function.
    SloppyArguments,
}

/// On entry the accumulator holds `new.target`, the scope register the closure's scope, and missing parameters are
/// `undefined`. All later registers hold leftovers, so the code initializes each before it reads it.
#[derive(Debug)]
pub struct Code {
    pub bytes: Box<[u8]>,
    pub constants: Box<[Constant]>,
    pub jump_tables: Box<[JumpTable]>,
    /// Inner ranges come before the ranges that enclose them.
    pub handlers: Box<[Handler]>,
    /// Not counting a rest parameter.
    pub parameter_count: u16,
    /// The frame's size, from register 0.
    pub register_count: u32,
    pub site_count: u32,
    pub collect: Collect,
    /// The baseline compiler's output, which isolates share as they share the bytecode.
    pub baseline: OnceLock<Box<dyn Any + Send + Sync>>,
    pub(crate) positions: Positions,
}

impl Code {
    /// Each instruction with its offset.
    pub fn instructions(&self) -> impl Iterator<Item = (u32, Insn)> + '_ {
        let mut offset = 0;
        std::iter::from_fn(move || {
            let (at, insn) = (offset, Insn::decode(&self.bytes[offset..])?);
            offset += insn.opcode().size();
            Some((at as u32, insn))
        })
    }

    /// Where an exception from the instruction at `offset` is caught.
    pub fn handler_for(&self, offset: u32) -> Option<u32> {
        self.handlers.iter().find(|handler| (handler.start..handler.end).contains(&offset)).map(|found| found.target)
    }

    /// The source offset that a stack trace shows for the instruction at `offset`.
    pub fn source_offset(&self, offset: u32) -> u32 {
        self.positions.find(offset).0
    }

    /// The expression that an error names: the callee of a call, or what is iterated or destructured.
    pub fn culprit(&self, offset: u32) -> Option<Span> {
        self.positions.find(offset).1
    }
}

/// An exception in `start..end` continues at `target`, in the accumulator. The code there restores the scope register.
#[derive(Clone, Copy, Debug)]
pub struct Handler {
    pub start: u32,
    pub end: u32,
    pub target: u32,
}

/// `targets[i]` is the bytecode offset for the integer `low + i`.
#[derive(Clone, Debug)]
pub struct JumpTable {
    pub low: i32,
    pub targets: Box<[u32]>,
}

#[derive(Debug)]
pub enum Constant {
    /// The constants down to `Import` are values, which `LdaConstant` can load.
    Number(f64),
    String(TextBuf),
    /// Decimal digits, or digits after `0x`, `0o` or `0b`; no separators and no `n`.
    BigInt(Box<str>),
    /// A name that a builtin written in JavaScript takes from its library.
    Import(Box<str>),
    Function(Arc<Function>),
    RegExp {
        pattern: TextBuf,
        flags: TextBuf,
    },
    /// The cooked and raw strings of a tagged template.
    Template(Box<[(Option<TextBuf>, TextBuf)]>),
    /// The distinct property names of an object literal, none of them an array index.
    Keys(Box<[TextBuf]>),
    /// An array literal of `Number`s and `String`s.
    Array(Box<[Constant]>),
    EvalScope(Arc<EvalScope>),
    Globals(Box<GlobalDeclarations>),
}

/// What a script, or sloppy `eval` code at the top level, adds to the global scope.
#[derive(Debug, Default)]
pub struct GlobalDeclarations {
    pub vars: Vec<TextBuf>,
    /// Only checked; [`Runtime::InitGlobalFunction`](crate::Runtime::InitGlobalFunction) defines each.
    pub functions: Vec<TextBuf>,
    /// Functions in blocks that Annex B also makes `var`s, unless a global `let` or `const` has the name.
    pub block_functions: Vec<TextBuf>,
    pub lets: Vec<TextBuf>,
    pub consts: Vec<TextBuf>,
    /// Bindings made by `eval` can be deleted.
    pub is_eval: bool,
}
