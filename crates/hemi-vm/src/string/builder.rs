//! A string under construction, whose size is checked and charged as it grows.

use super::{BLOCK, FlatString, JsString};
use crate::{JsResult, Loan, Vm};
use hemi_base::{Text, TextBuf};
use std::ops::Range;

#[derive(Default)]
pub struct StringBuilder {
    /// Appending here directly is for text of a bounded length, between calls of [`StringBuilder::reserve`].
    pub text: TextBuf,
    /// The length up to which it may grow with no more checks.
    allowance: usize,
    loan: Loan,
}

impl StringBuilder {
    /// Fails if the text cannot grow by `more`.
    #[inline(always)]
    pub fn reserve(&mut self, vm: &mut Vm, more: usize) -> JsResult<()> {
        if self.text.len() + more > self.allowance { self.grow(vm, self.text.len() + more) } else { Ok(()) }
    }

    #[inline(never)]
    fn grow(&mut self, vm: &mut Vm, len: usize) -> JsResult<()> {
        JsString::check_len(vm, len)?;
        let allowance = (len + len.min(1 << 20).max(len / 4)).clamp(960, JsString::MAX_LEN as usize);
        self.loan.raise_to(vm, allowance << u32::from(matches!(self.text, TextBuf::Utf16(_))))?;
        // The text may yet be widened, and is copied in the end.
        vm.reserve(allowance)?;
        vm.poll()?;
        self.allowance = allowance;
        let more = self.allowance + BLOCK - self.text.len();
        match &mut self.text {
            TextBuf::Latin1(units) => units.reserve_exact(more),
            TextBuf::Utf16(units) => units.reserve_exact(more),
        }
        Ok(())
    }

    /// Appends the first `len` Latin-1 units of `block`. Copying them all and cutting back takes no call or branch.
    #[inline(always)]
    pub fn push_block(&mut self, block: [u8; BLOCK], len: usize) {
        if let TextBuf::Latin1(units) = &mut self.text {
            let end = units.len() + len;
            units.extend_from_slice(&block);
            return units.truncate(end);
        }
        self.push_wide_block(u128::from_ne_bytes(block), len);
    }

    /// The block comes in registers, so that the common case need not store it.
    #[inline(never)]
    fn push_wide_block(&mut self, block: u128, len: usize) {
        self.text.push_text(Text::Latin1(&block.to_ne_bytes()[..len]));
    }

    #[inline(always)]
    pub fn push_range(&mut self, vm: &mut Vm, string: FlatString, range: Range<u32>) -> JsResult<()> {
        self.reserve(vm, range.len())?;
        if range.len() <= BLOCK && !string.is_wide(vm) {
            self.push_block(string.block(vm, range.start), range.len());
        } else {
            self.push_long_range(vm, string, range);
        }
        Ok(())
    }

    #[inline(never)]
    fn push_long_range(&mut self, vm: &Vm, string: FlatString, range: Range<u32>) {
        if !range.is_empty() {
            self.text.push_text(string.text(vm).slice(range.start as usize..range.end as usize));
        }
    }

    #[inline(always)]
    pub fn push(&mut self, vm: &mut Vm, string: JsString) -> JsResult<()> {
        let string = string.flatten(vm);
        self.push_range(vm, string, 0..string.len(vm))
    }

    #[inline]
    pub fn push_number(&mut self, number: f64) {
        self.text.push_text(Text::Latin1(hemi_base::number::NumberBuffer::default().format(number).as_bytes()));
    }

    #[inline]
    pub fn finish(&self, vm: &mut Vm) -> JsResult<JsString> {
        JsString::new(vm, self.text.as_text())
    }
}
