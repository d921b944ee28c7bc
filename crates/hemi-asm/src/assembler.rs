//! The operations that code generators may use.

use crate::{
    Alu, CodeBlock, Cond, FloatCond, FloatOp, FloatReg, Label, Mem, Operand, Probe, Reg, Rounding, Shift, Target, Width,
};

/// Finished code, and where its labels ended up.
pub struct Assembled {
    pub code: CodeBlock,
    pub(crate) label_offsets: Vec<u32>,
}

impl Assembled {
    pub fn address_of(&self, label: Label) -> usize {
        self.code.range().start + self.label_offsets[label.0 as usize] as usize
    }
}

/// Arithmetic is `W32` or `W64`; memory may be accessed and compared at any width. At most one operand is in memory.
///
/// [`MacroAssembler::call`] pushes an eight-byte return address, and a C function expects the stack to be 16-aligned
/// before that. So a function that calls must have pushed an odd number of words.
pub trait MacroAssembler: Default {
    fn label(&mut self) -> Label;
    fn bind(&mut self, label: Label);
    /// Emits `body` after all other code, out of the hot path's way. Control does not fall into or out of it.
    fn cold(&mut self, body: impl FnOnce(&mut Self));
    /// Pads to a multiple of 16 bytes.
    fn align(&mut self);
    /// Constant bytes, for [`MacroAssembler::address_of`].
    fn data(&mut self, bytes: &[u8]);
    /// `None` if the code space is full, or the system refuses executable memory.
    fn finish(self) -> Option<Assembled>;

    /// Zero-extends.
    fn mov(&mut self, width: Width, to: Reg, from: impl Into<Operand>);
    /// Sign-extends to 32 bits, or from 32 bits to 64.
    fn load_signed(&mut self, width: Width, to: Reg, from: Mem);
    fn mov_u64(&mut self, to: Reg, value: u64);
    fn store(&mut self, width: Width, to: Mem, from: impl Into<Operand>);
    fn lea(&mut self, width: Width, to: Reg, address: Mem);
    fn address_of(&mut self, to: Reg, label: Label);
    fn push(&mut self, from: Reg);
    fn pop(&mut self, to: Reg);
    /// Adds the frame's size to the stack pointer, or subtracts it. It need not be known until the code is finished.
    fn adjust_stack(&mut self, op: Alu);
    fn set_frame_size(&mut self, bytes: u32);

    fn alu(&mut self, op: Alu, width: Width, to: Reg, with: impl Into<Operand>);
    /// Adds, subtracts or multiplies 32 bits, and jumps if the signed result does not fit. `to` is then garbage.
    fn checked(&mut self, op: Alu, to: Reg, with: impl Into<Operand>, overflow: impl Into<Target>);
    fn or_to_memory(&mut self, width: Width, at: Mem, bits: impl Into<Operand>);
    /// These two work on 32 bits. The second subtracts, and jumps if the result is negative.
    fn add_to_memory(&mut self, at: Mem, amount: i32);
    fn spend(&mut self, at: Mem, amount: u32, overdrawn: impl Into<Target>);
    /// The count, a register or an immediate, is taken modulo the width.
    fn shift(&mut self, op: Shift, width: Width, to: Reg, count: impl Into<Operand>);
    /// `Ret` = `Ret / by` and `A2` = the remainder, unsigned. `by` is neither of them, and not zero.
    fn divide(&mut self, width: Width, by: Reg);
    /// These two are of 32 bits.
    fn swap_bytes(&mut self, to: Reg, from: Reg);
    fn leading_zeros(&mut self, to: Reg, from: Reg);

    fn branch(&mut self, cond: Cond, width: Width, a: impl Into<Operand>, b: impl Into<Operand>, to: impl Into<Target>);
    /// Another test of the comparison that the branch just before made.
    fn branch_again(&mut self, cond: Cond, to: impl Into<Target>);
    /// Compares `a & mask` with zero: `cond` is `Eq` or `Ne`, or `Less` or `GreaterEq` for its sign.
    fn branch_test(
        &mut self,
        cond: Cond,
        width: Width,
        a: impl Into<Operand>,
        mask: impl Into<Operand>,
        to: impl Into<Target>,
    );
    /// `to` = `from` if the 32 bits of `a` compare with `b` as `cond`, with no branch.
    fn select(&mut self, cond: Cond, a: Reg, b: impl Into<Operand>, to: Reg, from: Reg);
    fn jump(&mut self, to: impl Into<Target>);
    fn jump_indirect(&mut self, to: impl Into<Operand>);
    /// Jumps to `targets[index]`, which must exist. Overwrites `index`.
    fn jump_table(&mut self, index: Reg, targets: &[Label]);
    fn call(&mut self, to: impl Into<Target>);
    fn call_indirect(&mut self, to: impl Into<Operand>);
    /// Calls a C function, wherever it is.
    fn call_function(&mut self, address: usize);
    fn ret(&mut self);

    /// Moves bits unchanged: 64 of a double, or 32 of a single.
    fn bits_to_float(&mut self, to: FloatReg, from: Reg);
    fn float_to_bits(&mut self, width: Width, to: Reg, from: FloatReg);
    fn int_to_float(&mut self, width: Width, to: FloatReg, from: Reg);
    /// Rounds toward zero to a signed integer, and jumps if that does not fit or is the most negative one.
    fn truncate(&mut self, width: Width, to: Reg, from: FloatReg, failure: impl Into<Target>);
    fn float(&mut self, op: FloatOp, to: FloatReg, with: FloatReg);
    fn load_float(&mut self, width: Width, to: FloatReg, from: Mem);
    fn store_float(&mut self, width: Width, to: Mem, from: FloatReg);
    /// Whether the processor has an instruction for `round`.
    fn can_round() -> bool;
    fn round(&mut self, rounding: Rounding, to: FloatReg, from: FloatReg);
    /// Jumps if the comparison comes out as `when`.
    fn branch_float(&mut self, cond: FloatCond, when: bool, a: FloatReg, b: FloatReg, to: impl Into<Target>);

    /// Searches an array of `W8` or `W16` elements, 16 bytes at a time. Jumps to `found` with `index` at the first
    /// element from `index` on for which all `probes` hold, or falls through with fewer than 16 bytes left before
    /// index `end`, having skipped only elements for which they do not. `index` is at most `end`.
    ///
    /// The probes have [`Probe::MAX_RANGES`] ranges at most, and may be applied to any element before `end`.
    /// Overwrites the float registers. This cannot be cold code.
    fn scan(&mut self, width: Width, array: Reg, index: Reg, end: Reg, probes: &[Probe], found: Label);

    /// A label bound here.
    fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }
}
