//! What instructions operate on.

/// General registers, named for their part in the C calling convention. The discriminants are x86-64's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reg {
    /// The result of a call.
    Ret = 0,
    /// The arguments of a call, which it overwrites.
    A0 = 7,
    A1 = 6,
    A2 = 2,
    A3 = 1,
    A4 = 8,
    A5 = 9,
    /// A call overwrites this too.
    T0 = 10,
    /// So do `jump_table`, `scan` and a shift by a register.
    T1 = 11,
    /// A call keeps these. `S0` and `S1` make the shortest addresses.
    S0 = 3,
    S1 = 5,
    S2 = 12,
    S3 = 13,
    S4 = 14,
    S5 = 15,
    Sp = 4,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatReg(pub(crate) u8);

impl FloatReg {
    pub const COUNT: u8 = 16;

    pub const fn new(number: u8) -> FloatReg {
        assert!(number < FloatReg::COUNT);
        FloatReg(number)
    }
}

/// `base + (index << shift) + offset`, with all 64 bits of both registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mem {
    pub base: Reg,
    pub index: Option<(Reg, u8)>,
    pub offset: i32,
}

impl Reg {
    #[inline(always)]
    pub const fn at(self, offset: i32) -> Mem {
        Mem { base: self, index: None, offset }
    }

    /// `shift` is at most 3.
    #[inline(always)]
    pub const fn indexed(self, index: Reg, shift: u8, offset: i32) -> Mem {
        Mem { base: self, index: Some((index, shift)), offset }
    }
}

/// An immediate is sign-extended to the width of the operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Reg(Reg),
    Mem(Mem),
    Imm(i32),
}

impl From<Reg> for Operand {
    #[inline(always)]
    fn from(reg: Reg) -> Operand {
        Operand::Reg(reg)
    }
}

impl From<Mem> for Operand {
    #[inline(always)]
    fn from(mem: Mem) -> Operand {
        Operand::Mem(mem)
    }
}

impl From<i32> for Operand {
    #[inline(always)]
    fn from(imm: i32) -> Operand {
        Operand::Imm(imm)
    }
}

impl From<u32> for Operand {
    #[inline(always)]
    fn from(imm: u32) -> Operand {
        Operand::Imm(imm as i32)
    }
}

/// Writing a register with a narrower width clears the rest of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    W8,
    W16,
    W32,
    W64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alu {
    Add,
    Sub,
    And,
    Or,
    Xor,
    Mul,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    Left,
    RightUnsigned,
    RightSigned,
    /// By an immediate only.
    RotateRight,
}

/// `Below` and `Above` are unsigned; `Less` and `Greater` are signed. A condition and its opposite differ in bit 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cond {
    Below = 2,
    AboveEq = 3,
    Eq = 4,
    Ne = 5,
    BelowEq = 6,
    Above = 7,
    Less = 12,
    GreaterEq = 13,
    LessEq = 14,
    Greater = 15,
}

impl Cond {
    /// This condition, or its opposite.
    pub fn when(self, holds: bool) -> Cond {
        use Cond::*;
        let all = [Below, AboveEq, Eq, Ne, BelowEq, Above, Less, GreaterEq, LessEq, Greater];
        all[all.iter().position(|&cond| cond == self).unwrap_or(0) ^ usize::from(!holds)]
    }

    /// The same test with the operands exchanged.
    pub fn swapped(self) -> Cond {
        use Cond::*;
        let pairs = [(Below, Above), (BelowEq, AboveEq), (Less, Greater), (LessEq, GreaterEq)];
        pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == self).map_or(self, |pair| pair.1)
    }

    pub fn holds(self, a: i32, b: i32) -> bool {
        match self {
            Cond::Below => (a as u32) < b as u32,
            Cond::Above => a as u32 > b as u32,
            Cond::Eq => a == b,
            Cond::Less => a < b,
            Cond::Greater => a > b,
            _ => !self.when(false).holds(a, b),
        }
    }
}

/// Each is false if either side is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatCond {
    Eq,
    Less,
    LessEq,
    Greater,
    GreaterEq,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    /// These ignore the destination's old value.
    Move,
    Sqrt,
    FromSingle,
    ToSingle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Down = 1,
    Up = 2,
    TowardZero = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Label(Label),
    /// A label of the same section that is bound within about a hundred bytes, which makes the jump shorter.
    Near(Label),
    /// Code that is already in the code space.
    Address(usize),
}

impl Label {
    #[inline(always)]
    pub fn near(self) -> Target {
        Target::Near(self)
    }
}

impl From<Label> for Target {
    #[inline(always)]
    fn from(label: Label) -> Target {
        Target::Label(label)
    }
}

impl From<usize> for Target {
    #[inline(always)]
    fn from(address: usize) -> Target {
        Target::Address(address)
    }
}

/// Holds for an element of an array if the one `offset` further on lies in one of `ranges`.
#[derive(Clone, Copy, Debug)]
pub struct Probe<'a> {
    pub offset: u8,
    /// The first and last value of each. There is at least one, and none holds every value.
    pub ranges: &'a [(u32, u32)],
}

impl Probe<'_> {
    pub const MAX_RANGES: usize = 6;
}
