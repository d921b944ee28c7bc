//! A mark-region space: bump allocation through the holes between marked lines.
//!
//! Nothing is swept. A hole is found when the allocator reaches it, and dead cells are never visited.

use crate::blocks::{BLOCK_SIZE, BlockPool, BlockState, LINE_SIZE, LINES_PER_BLOCK};
use crate::cage::Cage;
use std::ops::Range;

/// A block with fewer free lines is not worth searching.
const MIN_FREE_LINES: u32 = 8;
/// A block with fewer marked lines is evacuated, unless the allocator fills it first.
const SPARSE_LINES: u32 = LINES_PER_BLOCK / 4;

#[derive(Debug)]
pub(crate) struct Region {
    state: BlockState,
    pub(crate) blocks: Vec<u32>,
    /// Blocks with holes that the allocator has not entered yet.
    recyclable: Vec<u32>,
    hole: Range<u32>,
    /// The part of the current block that lies beyond `hole`.
    unsearched: Range<u32>,
    /// A fresh block for cells larger than a line, which would otherwise skip many holes.
    overflow: Range<u32>,
}

#[inline(always)]
fn bump(free: &mut Range<u32>, size: u32) -> Option<u32> {
    let cell = free.start;
    (size <= free.end - cell).then(|| {
        free.start += size;
        cell
    })
}

impl Region {
    pub(crate) fn new(state: BlockState) -> Region {
        Region { state, blocks: Vec::new(), recyclable: Vec::new(), hole: 0..0, unsearched: 0..0, overflow: 0..0 }
    }

    #[inline(always)]
    pub(crate) fn allocate(&mut self, cage: &Cage, pool: &mut BlockPool, size: u32) -> u32 {
        let cell = bump(&mut self.hole, size).unwrap_or_else(|| self.allocate_elsewhere(cage, pool, size));
        cage.set_starts_cell(cell);
        cell
    }

    #[inline(never)]
    fn allocate_elsewhere(&mut self, cage: &Cage, pool: &mut BlockPool, size: u32) -> u32 {
        loop {
            if let Some(cell) = bump(if size > LINE_SIZE { &mut self.overflow } else { &mut self.hole }, size) {
                return cell;
            }
            if size > LINE_SIZE {
                self.overflow = self.fresh_block(cage, pool);
            } else {
                self.hole = self.next_hole(cage).unwrap_or_else(|| self.fresh_block(cage, pool));
            }
        }
    }

    fn fresh_block(&mut self, cage: &Cage, pool: &mut BlockPool) -> Range<u32> {
        let block = pool.take(cage, self.state);
        self.blocks.push(block);
        block..block + BLOCK_SIZE
    }

    fn next_hole(&mut self, cage: &Cage) -> Option<Range<u32>> {
        loop {
            let mut lines = self.unsearched.clone().step_by(LINE_SIZE as usize);
            if let Some(start) = lines.find(|&line| !cage.is_line_marked(line)) {
                self.unsearched.start = lines.find(|&line| cage.is_line_marked(line)).unwrap_or(self.unsearched.end);
                return Some(start..self.unsearched.start);
            }
            self.unsearched = 0..0;
            let block = self.recyclable.pop()?;
            self.unsearched = block..block + BLOCK_SIZE;
        }
    }

    /// Takes in a block whose live cells are marked.
    pub(crate) fn adopt(&mut self, cage: &Cage, block: u32) {
        cage.set_block_state(block, self.state);
        self.blocks.push(block);
        if cage.marked_lines(block) <= LINES_PER_BLOCK - MIN_FREE_LINES {
            self.recyclable.push(block);
        }
    }

    /// Chooses the blocks that the coming major collection evacuates.
    pub(crate) fn condemn_sparse_blocks(&self, cage: &Cage, all: bool) {
        let sparse = self.recyclable.iter().filter(|&&block| cage.marked_lines(block) < SPARSE_LINES);
        let condemn = |&block| cage.set_block_state(block, BlockState::Condemned);
        if all { self.blocks.iter().for_each(condemn) } else { sparse.for_each(condemn) }
    }

    /// Clears all marks. Until [`Region::end_marking`] no hole is known, so allocation takes fresh blocks.
    pub(crate) fn begin_marking(&mut self, cage: &Cage) {
        for &block in &self.blocks {
            cage.clear_marks(block);
            cage.clear_cards(block, BLOCK_SIZE);
        }
        self.forget_holes();
    }

    pub(crate) fn end_marking(&mut self, cage: &Cage, pool: &mut BlockPool) {
        self.forget_holes();
        for block in std::mem::take(&mut self.blocks) {
            if cage.marked_lines(block) == 0 { pool.release(cage, block, BLOCK_SIZE) } else { self.adopt(cage, block) }
        }
    }

    fn forget_holes(&mut self) {
        self.recyclable.clear();
        (self.hole, self.unsearched, self.overflow) = (0..0, 0..0, 0..0);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.blocks.len() * BLOCK_SIZE as usize
    }
}
