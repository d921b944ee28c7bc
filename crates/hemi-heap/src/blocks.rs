//! Divides the cage into blocks, and knows which space each belongs to.

use crate::cage::{BLOCK_TABLE, CARD_SHIFT, CARD_TABLE, Cage, HEAP_START, LINE_TABLE, START_BITS};
use hemi_base::mapping::PAGE_ALIGN;
use std::collections::BTreeMap;

pub(crate) const BLOCK_SIZE: u32 = 32 * 1024;
/// Lines and cards are the same size, so one `u32` of start bits covers either.
pub(crate) const LINE_SIZE: u32 = 1 << CARD_SHIFT;
pub(crate) const LINES_PER_BLOCK: u32 = BLOCK_SIZE / LINE_SIZE;
pub(crate) const HEAP_END: u32 = 0xFFE0_0000;
/// A heap that has grown this far asks for huge pages. A small one stays small.
const HUGE_PAGES_FROM: u32 = HEAP_START + (2 << 20);
const MAX_WARM_FRONTIER: u32 = HEAP_START + (1 << 20);

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockState {
    /// Free, or below [`HEAP_START`].
    Unused,
    Old,
    Fixed,
    Large,
    /// A later block of a large cell.
    LargeTail,
    /// From here on, a minor collection has work to do.
    YoungLarge,
    Young,
    /// Being emptied by this collection, except for the pinned cells, whose start bits are set.
    Condemned,
}

#[inline(always)]
pub(crate) fn block_of(offset: u32) -> u32 {
    offset & !(BLOCK_SIZE - 1)
}

impl Cage {
    #[inline(always)]
    pub(crate) fn block_state(&self, offset: u32) -> BlockState {
        // SAFETY: `BlockState` is a `u8` whose values are 0 to 7.
        unsafe { std::mem::transmute(self.read::<u8>(BLOCK_TABLE + offset / BLOCK_SIZE) & 7) }
    }

    pub(crate) fn set_block_state(&self, block: u32, state: BlockState) {
        self.write(BLOCK_TABLE + block / BLOCK_SIZE, state as u8);
    }

    pub(crate) fn clear_cards(&self, start: u32, len: u32) {
        self.fill(CARD_TABLE + start / LINE_SIZE, len / LINE_SIZE, 0);
    }

    /// Forgets which cells and lines of `block` are live.
    pub(crate) fn clear_marks(&self, block: u32) {
        self.fill(START_BITS + block / 64, BLOCK_SIZE / 64, 0);
        self.fill(LINE_TABLE + block / LINE_SIZE, LINES_PER_BLOCK, 0);
    }

    #[inline(always)]
    pub(crate) fn mark_lines(&self, cell: u32, size: u32) {
        let (first, last) = (cell / LINE_SIZE, (cell + size - 1) / LINE_SIZE);
        self.write(LINE_TABLE + first, 1u8);
        self.write(LINE_TABLE + last, 1u8);
        if last > first + 1 {
            self.fill(LINE_TABLE + first, last - first, 1);
        }
    }

    pub(crate) fn is_line_marked(&self, offset: u32) -> bool {
        self.read::<u8>(LINE_TABLE + offset / LINE_SIZE) != 0
    }

    pub(crate) fn marked_lines(&self, block: u32) -> u32 {
        let table = LINE_TABLE + block / LINE_SIZE;
        (0..LINES_PER_BLOCK).step_by(8).map(|line| self.read::<u64>(table + line).count_ones()).sum()
    }

    /// The old cells that start in the line at `line`.
    #[inline]
    pub(crate) fn cells_in_line(&self, line: u32) -> impl Iterator<Item = u32> + use<> {
        let mut bits: u32 = self.read(START_BITS + line / 64);
        std::iter::from_fn(move || {
            let index = (bits != 0).then(|| bits.trailing_zeros())?;
            bits &= bits - 1;
            Some(line + index * 8)
        })
    }

    /// The last old cell of the same block that starts at or before `offset`.
    #[inline]
    pub(crate) fn cell_at_or_before(&self, offset: u32) -> Option<u32> {
        let mut line = offset & !(LINE_SIZE - 1);
        let mut bits = self.read::<u32>(START_BITS + line / 64) & u32::MAX >> (31 - (offset - line) / 8);
        while bits == 0 {
            if line == block_of(offset) {
                return None;
            }
            line -= LINE_SIZE;
            bits = self.read(START_BITS + line / 64);
        }
        Some(line + bits.ilog2() * 8)
    }
}

/// Free blocks, which have no marks and no dirty cards. The lowest are used first, to keep the heap compact.
#[derive(Debug)]
pub(crate) struct BlockPool {
    /// Start and length of each free run below `frontier`.
    runs: BTreeMap<u32, u32>,
    frontier: u32,
    /// Bytes freed and not reused since pages were last returned to the system.
    idle_bytes: u32,
}

impl BlockPool {
    pub(crate) fn new() -> BlockPool {
        BlockPool { runs: BTreeMap::new(), frontier: HEAP_START, idle_bytes: 0 }
    }

    /// Zeroes the tables of a heap that stayed small, which is cheaper than giving its pages back and touching them
    /// again. The blocks keep their leftovers, as they do whenever they are reused.
    pub(crate) fn wipe(&self, cage: &mut Cage) {
        if self.frontier <= MAX_WARM_FRONTIER {
            let len = self.frontier - HEAP_START;
            for (table, bytes_per_entry) in
                [(BLOCK_TABLE, BLOCK_SIZE), (CARD_TABLE, LINE_SIZE), (LINE_TABLE, LINE_SIZE), (START_BITS, 64)]
            {
                cage.fill(table + HEAP_START / bytes_per_entry, len / bytes_per_entry, 0);
            }
            cage.is_wiped = true;
        }
    }

    /// Takes `len` bytes of adjacent blocks, the first of which gets `state`.
    pub(crate) fn try_take(&mut self, cage: &Cage, len: u32, state: BlockState) -> Option<u32> {
        let start = if let Some((&start, &run)) = self.runs.iter().find(|&(_, &run)| run >= len) {
            self.runs.remove(&start);
            if run > len {
                self.runs.insert(start + len, run - len);
            }
            self.idle_bytes = self.idle_bytes.saturating_sub(len);
            start
        } else {
            let start = self.frontier;
            self.frontier = start.checked_add(len).filter(|&end| end <= HEAP_END)?;
            if start <= HUGE_PAGES_FROM && self.frontier > HUGE_PAGES_FROM {
                cage.advise_huge_pages(HUGE_PAGES_FROM);
            }
            start
        };
        cage.fill(BLOCK_TABLE + start / BLOCK_SIZE, len / BLOCK_SIZE, BlockState::LargeTail as u8);
        cage.set_block_state(start, state);
        Some(start)
    }

    pub(crate) fn take(&mut self, cage: &Cage, state: BlockState) -> u32 {
        self.try_take(cage, BLOCK_SIZE, state).expect("the heap limit leaves a reserve of blocks")
    }

    pub(crate) fn release(&mut self, cage: &Cage, mut start: u32, mut len: u32) {
        cage.fill(BLOCK_TABLE + start / BLOCK_SIZE, len / BLOCK_SIZE, BlockState::Unused as u8);
        cage.clear_marks(start);
        cage.clear_cards(start, len);
        self.idle_bytes = self.idle_bytes.saturating_add(len);
        len += self.runs.remove(&(start + len)).unwrap_or(0);
        if let Some((&before, &run)) = self.runs.range(..start).next_back()
            && before + run == start
        {
            (start, len) = (before, len + run);
        }
        self.runs.insert(start, len);
    }

    /// Returns free pages to the system if more than `keep` bytes lie idle. Touching a page again is dear, so the
    /// lowest `keep` bytes, which the heap will soon reuse, stay.
    pub(crate) fn trim(&mut self, cage: &mut Cage, keep: u32) {
        if self.idle_bytes / 2 <= keep {
            return;
        }
        let mut left = keep;
        for (&start, &len) in &self.runs {
            let kept = left.min(len);
            left -= kept;
            let pages = (start + kept).next_multiple_of(PAGE_ALIGN as u32)..(start + len) & !(PAGE_ALIGN as u32 - 1);
            if !pages.is_empty() {
                cage.discard(pages);
            }
        }
        self.idle_bytes = keep;
    }
}
