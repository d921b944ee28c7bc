//! Finds the references from old cells to young ones, which are the roots of a minor collection.

use super::{Collector, Layout};
use crate::blocks::{BLOCK_SIZE, LINE_SIZE};
use crate::cage::CARD_TABLE;

impl<L: Layout, const MAJOR: bool> Collector<'_, L, MAJOR> {
    pub(super) fn scan_dirty_cards(&mut self) {
        // Blocks that promotion adds meanwhile have no dirty cards.
        for index in 0..self.heap.old.blocks.len() {
            self.scan_cards(self.heap.old.blocks[index], BLOCK_SIZE, Self::scan_small_cells);
        }
        for index in 0..self.heap.fixed.blocks.len() {
            self.scan_cards(self.heap.fixed.blocks[index], BLOCK_SIZE, Self::scan_small_cells);
        }
        for index in 0..self.heap.large.len() {
            let cell = self.heap.large[index];
            self.scan_cards(cell.start, cell.len, |collector, _| _ = L::trace(cell.start, collector));
        }
        self.window = 0..u32::MAX;
    }

    /// Cleans each dirty card of a range of blocks, and calls `scan` with the window set to it.
    #[inline]
    fn scan_cards(&mut self, start: u32, len: u32, mut scan: impl FnMut(&mut Self, u32)) {
        for group in (start / LINE_SIZE..(start + len) / LINE_SIZE).step_by(8) {
            let mut dirty: u64 = self.heap.cage.read(CARD_TABLE + group);
            if dirty != 0 {
                self.heap.cage.write(CARD_TABLE + group, 0u64);
            }
            while dirty != 0 {
                let card = (group + dirty.trailing_zeros() / 8) * LINE_SIZE;
                dirty &= dirty - 1;
                self.window = card..card + LINE_SIZE;
                scan(self, card);
            }
        }
    }

    fn scan_small_cells(&mut self, card: u32) {
        let cage = &self.heap.cage;
        let straddling = cage.cell_at_or_before(card).filter(|&cell| cell < card && cell + L::size(cage, cell) > card);
        for cell in straddling.into_iter().chain(cage.cells_in_line(card)) {
            L::trace(cell, self);
        }
    }
}
