//! Operand types. Each has one fixed size, so decoding is an unaligned load and there are no width prefixes.

use std::fmt;

/// Stored in the instruction stream as its bytes in memory.
pub trait Operand: Copy + fmt::Display {
    fn as_label(self) -> Option<Label> {
        None
    }
}

/// A slot of the frame.
///
/// A call's *window* is a run of the caller's registers that becomes the start of the callee's frame: two reserved
/// registers, the callee, `this`, then the arguments. The call overwrites every register from the window upward, so
/// a window lies above all that is live.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(pub u16);

impl Reg {
    /// The way back to the caller. Bytecode never touches it.
    pub const LINK: Reg = Reg(0);
    /// An analysis that treats the accumulator as a register can therefore give it the link's number.
    pub const ACC: Reg = Reg::LINK;
    /// The innermost scope. Bytecode saves and restores it with `Mov`.
    pub const SCOPE: Reg = Reg(1);
    /// Never written by the function itself.
    pub const CALLEE: Reg = Reg(2);
    pub const THIS: Reg = Reg(3);
    pub const FIRST_ARGUMENT: Reg = Reg(4);

    #[inline(always)]
    pub const fn plus(self, count: u16) -> Reg {
        Reg(self.0 + count)
    }
}

/// An index into [`Code::constants`](crate::Code::constants).
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConstIdx(pub u32);

/// An inline cache in the function's feedback vector.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SiteIdx(pub u32);

/// The distance from the start of the jumping instruction to its target.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub i32);

/// A result of `typeof`.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeName {
    Undefined,
    Object,
    Boolean,
    Number,
    String,
    Symbol,
    BigInt,
    Function,
}

impl Operand for Label {
    fn as_label(self) -> Option<Label> {
        Some(self)
    }
}

impl Operand for Reg {}
impl Operand for ConstIdx {}
impl Operand for SiteIdx {}
impl Operand for TypeName {}
impl Operand for crate::Runtime {}
impl Operand for bool {}
impl Operand for u16 {}
impl Operand for u32 {}
impl Operand for i32 {}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Reg::SCOPE => f.write_str("scope"),
            Reg::CALLEE => f.write_str("callee"),
            Reg::THIS => f.write_str("this"),
            Reg(index) => write!(f, "r{index}"),
        }
    }
}

impl fmt::Display for ConstIdx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

impl fmt::Display for SiteIdx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", self.0)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:+}", self.0)
    }
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
