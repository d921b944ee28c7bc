//! The cage: 4 GB of readable and writable address space, in which every reference is a 32-bit offset.
//!
//! Any offset is safe to read or write as far as the host is concerned, which is why those methods are not `unsafe`.
//! The collector's tables lie below [`HEAP_START`], where they also keep cells away from offsets that small integers
//! on the native stack would resemble.

use crate::sandbox::Sandbox;
use std::ops::Range;
use std::sync::Arc;

pub(crate) const CAGE_SIZE: usize = 1 << 32;

/// The client's own, for immortal cells and tables. The collector ignores references to it. The client zeroes what it
/// wrote there before it drops a heap, because the next heap may get the same pages.
pub const CLIENT_AREA: Range<u32> = 0..0x0008_0000;
/// One `BlockState` per block.
pub(crate) const BLOCK_TABLE: u32 = 0x0008_0000;
/// One byte per card: non-zero if a reference was stored there since the last collection.
pub const CARD_TABLE: u32 = 0x0010_0000;
pub const CARD_SHIFT: u32 = 8;
/// One byte per line: non-zero if a cell that was live at the last major collection touches it.
pub(crate) const LINE_TABLE: u32 = 0x0110_0000;
/// One bit per eight bytes: set where an old cell starts. A major collection uses it for marking.
pub(crate) const START_BITS: u32 = 0x0210_0000;
pub const HEAP_START: u32 = 0x0800_0000;

/// The offset of a cell's kind byte.
pub const KIND: u32 = 4;
/// The kind of unused bytes. The first word says how many follow the header, so eight zero bytes are a filler.
pub const FILLER: u8 = 0;
/// The kind of a cell that has moved. The first word says where to.
pub(crate) const FORWARDED: u8 = 0xFF;
/// A 64-bit word with none of these bits set holds an offset in its lower half.
pub const NOT_A_REFERENCE: u64 = 0xFFFE << 48;

/// A type for which every bit pattern is valid.
///
/// # Safety
/// The type must have no padding and no invalid values.
pub unsafe trait Plain: Copy + 'static {}

macro_rules! plain {
    ($($type:ty)*) => {$(
        // SAFETY: a primitive number.
        unsafe impl Plain for $type {}
    )*};
}
plain!(u8 i8 u16 i16 u32 i32 u64 i64 u128 f32 f64);

#[repr(C)]
#[derive(Debug)]
pub struct Cage {
    /// Compiled code reads this at offset 0.
    base: *mut u8,
    sandbox: Arc<Sandbox>,
    start: usize,
    /// Whether the next heap may have it as it is.
    pub(crate) is_wiped: bool,
}

// SAFETY: the cage owns its memory, and it is not `Sync`, so one thread at a time reaches it.
unsafe impl Send for Cage {}

impl Cage {
    /// The cage at `start` must be open.
    pub(crate) fn new(sandbox: Arc<Sandbox>, start: usize) -> Cage {
        Cage { base: sandbox.base().wrapping_add(start), sandbox, start, is_wiped: false }
    }

    #[inline(always)]
    pub fn base(&self) -> *mut u8 {
        self.base
    }

    #[inline]
    pub fn sandbox(&self) -> &Arc<Sandbox> {
        &self.sandbox
    }

    /// The address of a cell, for code that may run across a collection.
    ///
    /// The empty `asm!` hides where the offset came from. Without it LLVM may keep only a derived value, such as
    /// `cell - 248` in an indexed loop, and the scan of the native stack would miss the cell.
    #[inline(always)]
    pub fn address(&self, cell: u32) -> *mut u8 {
        let mut offset = cell as usize;
        // SAFETY: the template is a comment.
        unsafe { std::arch::asm!("/* {0} */", inout(reg) offset, options(nomem, nostack, preserves_flags)) };
        self.base.wrapping_add(offset)
    }

    /// Reads the field at `offset` in `cell`.
    #[inline(always)]
    pub fn load<T: Plain>(&self, cell: u32, offset: u32) -> T {
        // SAFETY: two 32-bit offsets lead at most into the next cage or a guard, and any bits are a `T`.
        unsafe { self.address(cell).add(offset as usize).cast::<T>().read_unaligned() }
    }

    /// Writes a field with no barrier: for numbers, and for any field of a cell allocated since the last collection
    /// in the nursery.
    #[inline(always)]
    pub fn store<T: Plain>(&self, cell: u32, offset: u32, value: T) {
        // SAFETY: in the sandbox as for `load`. The contract of `slice` keeps Rust references away.
        unsafe { self.address(cell).add(offset as usize).cast::<T>().write_unaligned(value) }
    }

    #[inline(always)]
    pub fn store_ref(&self, cell: u32, offset: u32, target: u32) {
        self.store(cell, offset, target);
        self.dirty(cell.wrapping_add(offset));
    }

    #[inline(always)]
    pub fn store_word(&self, cell: u32, offset: u32, word: u64) {
        self.store(cell, offset, word);
        if word & NOT_A_REFERENCE == 0 {
            self.dirty(cell.wrapping_add(offset));
        }
    }

    /// The write barrier. It does not ask whether the target is young: that keeps it to one store, and it is what
    /// incremental marking needs too.
    #[inline(always)]
    fn dirty(&self, slot: u32) {
        self.write(CARD_TABLE + (slot >> CARD_SHIFT), 1u8);
    }

    /// The write barrier for `len` bytes written in bulk.
    #[inline]
    pub fn dirty_range(&self, start: u32, len: u32) {
        let (first, last) = (start >> CARD_SHIFT, start.wrapping_add(len) >> CARD_SHIFT);
        self.dirty(start);
        if last > first {
            self.fill(CARD_TABLE + first + 1, last - first, 1);
        }
    }

    /// Reads at an offset, for code that cannot be interrupted by a collection.
    #[inline(always)]
    pub fn read<T: Plain>(&self, at: u32) -> T {
        // SAFETY: as for `load`.
        unsafe { self.base.add(at as usize).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn write<T: Plain>(&self, at: u32, value: T) {
        // SAFETY: as for `store`.
        unsafe { self.base.add(at as usize).cast::<T>().write_unaligned(value) }
    }

    #[inline(always)]
    pub fn write_slice<T: Plain>(&self, start: u32, values: &[T]) {
        let len = u32::try_from(size_of_val(values)).expect("a cell is smaller than the cage");
        // SAFETY: as for `store`; `values` is readable for `len` bytes.
        unsafe { move_bytes(values.as_ptr().cast(), self.address(start), len as usize) }
    }

    #[inline(always)]
    pub fn write_all<T: Plain>(&self, start: u32, values: impl Iterator<Item = T>) {
        let start = self.address(start).cast::<T>();
        for (index, value) in values.take(u32::MAX as usize / size_of::<T>()).enumerate() {
            // SAFETY: as for `store`.
            unsafe { start.add(index).write_unaligned(value) }
        }
    }

    #[inline(always)]
    pub fn fill(&self, start: u32, len: u32, byte: u8) {
        // SAFETY: as for `store`.
        unsafe { self.address(start).write_bytes(byte, len as usize) }
    }

    /// Zeroes `len` bytes, a non-zero multiple of eight, with no call for the sizes that most cells have.
    #[inline(always)]
    pub fn zero_words(&self, start: u32, len: u32) {
        let ends = |size| [start, start + len - size].into_iter().for_each(|at| self.fill(at, size, 0));
        match len {
            ..=16 => ends(8),
            17..=32 => ends(16),
            33..=64 => ends(32),
            _ => self.fill(start, len, 0),
        }
    }

    /// Copies `len` bytes with no barrier. The ranges may overlap.
    #[inline(always)]
    pub fn copy(&self, from: u32, to: u32, len: u32) {
        // SAFETY: as for `load` and `store`.
        unsafe { move_bytes(self.address(from), self.address(to), len as usize) }
    }

    /// # Safety
    /// `cell + offset` must be aligned for `T`, and nothing may write to the range while the slice lives.
    #[inline(always)]
    pub unsafe fn slice<T: Plain>(&self, cell: u32, offset: u32, len: u32) -> &[T] {
        // SAFETY: the range ends within a guard's size of the cage; the caller vouches for the rest.
        unsafe { std::slice::from_raw_parts(self.address(cell.wrapping_add(offset)).cast(), len as usize) }
    }

    /// Starts to load the bytes at `at` into the processor's cache.
    #[inline(always)]
    pub(crate) fn prefetch(&self, at: u32) {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: every x86-64 processor has the instruction, and it never faults.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(self.base.wrapping_add(at as usize).cast()) }
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = at;
    }

    #[inline(always)]
    pub fn kind(&self, cell: u32) -> u8 {
        self.load(cell, KIND)
    }

    /// Turns `len` bytes, a multiple of eight, into a filler, so that the nursery can still be walked.
    #[inline]
    pub fn write_filler(&self, start: u32, len: u32) {
        if len > 0 {
            self.write(start, u64::from(len - 8));
        }
    }

    #[inline(always)]
    pub(crate) fn starts_cell(&self, cell: u32) -> bool {
        self.read::<u8>(START_BITS + (cell >> 6)) & 1 << (cell >> 3 & 7) != 0
    }

    #[inline(always)]
    pub(crate) fn set_starts_cell(&self, cell: u32) {
        let at = START_BITS + (cell >> 6);
        self.write(at, self.read::<u8>(at) | 1 << (cell >> 3 & 7));
    }

    fn in_sandbox(&self, range: Range<u32>) -> Range<usize> {
        self.start + range.start as usize..self.start + range.end as usize
    }

    /// Returns the pages of `range` to the system.
    pub(crate) fn discard(&mut self, range: Range<u32>) {
        // SAFETY: every slice borrows the cage, so `&mut self` rules them out.
        unsafe { self.sandbox.discard(self.in_sandbox(range)) }
    }

    pub(crate) fn advise_huge_pages(&self, from: u32) {
        self.sandbox.advise_huge_pages(self.start + from as usize..self.start + CAGE_SIZE, true);
    }
}

/// `memmove`, with no call for the small sizes that most cells and strings have.
///
/// # Safety
/// As for [`std::ptr::copy`].
#[inline(always)]
unsafe fn move_bytes(from: *const u8, to: *mut u8, len: usize) {
    /// Copies the first and the last `N` bytes, which may overlap.
    #[inline(always)]
    unsafe fn ends<const N: usize>(from: *const u8, to: *mut u8, len: usize) {
        // SAFETY: `N <= len`, so all four accesses lie in the caller's ranges.
        unsafe {
            let (first, last) = (from.cast::<[u8; N]>().read(), from.add(len - N).cast::<[u8; N]>().read());
            to.cast::<[u8; N]>().write(first);
            to.add(len - N).cast::<[u8; N]>().write(last);
        }
    }
    // SAFETY: the caller's promise, and each arm has `N <= len <= 2 * N`.
    unsafe {
        if len >= 16 {
            match len {
                ..=32 => ends::<16>(from, to, len),
                33..=64 => ends::<32>(from, to, len),
                _ => std::ptr::copy(from, to, len),
            }
        } else if len >= 8 {
            ends::<8>(from, to, len);
        } else if len >= 4 {
            ends::<4>(from, to, len);
        } else if len >= 2 {
            ends::<2>(from, to, len);
        } else if len == 1 {
            to.write(from.read());
        }
    }
}

impl Drop for Cage {
    fn drop(&mut self) {
        if self.is_wiped && self.sandbox.keep_warm(self.start) {
            return;
        }
        let range = self.start..self.start + CAGE_SIZE;
        self.sandbox.advise_huge_pages(range.clone(), false);
        // SAFETY: every slice borrows the cage, so none is left.
        unsafe { self.sandbox.discard(range) };
        self.sandbox.return_cage(self.start);
    }
}
