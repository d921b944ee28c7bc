//! The new space: a list of blocks that are filled in order by a bump pointer.
//!
//! Invariant: each block is a gapless row of cells and fillers up to the bump pointer. Young cells have no start
//! bits, so walking that row is how the stack scan finds the cell around an address.

use crate::blocks::{BLOCK_SIZE, BlockPool, BlockState};
use crate::cage::Cage;

const INITIAL_BLOCKS: usize = 8;
/// Below this size the nursery doubles at every collection: a program that fills it is not a tiny one.
const EAGER_BLOCKS: usize = 128;
const MAX_BLOCKS: usize = 1024;

#[repr(C)]
#[derive(Debug)]
pub(crate) struct Nursery {
    /// Compiled code allocates by advancing `cursor` up to `limit`.
    pub(crate) cursor: u32,
    pub(crate) limit: u32,
    /// The end of the current block. Under stress `limit` stays short of it.
    pub(crate) block_end: u32,
    /// The blocks in use come first.
    pub(crate) blocks: Vec<u32>,
    pub(crate) used: usize,
    capacity: usize,
    max_capacity: usize,
    /// Since it last grew.
    copied_bytes: usize,
}

impl Nursery {
    pub(crate) fn new(max_bytes: usize) -> Nursery {
        let max_capacity = (max_bytes / BLOCK_SIZE as usize).clamp(INITIAL_BLOCKS, MAX_BLOCKS);
        let blocks = Vec::new();
        Nursery {
            cursor: 0,
            limit: 0,
            block_end: 0,
            blocks,
            used: 0,
            capacity: INITIAL_BLOCKS,
            max_capacity,
            copied_bytes: 0,
        }
    }

    pub(crate) fn capacity_bytes(&self) -> usize {
        self.capacity * BLOCK_SIZE as usize
    }

    pub(crate) fn is_full(&self) -> bool {
        self.used >= self.capacity
    }

    pub(crate) fn close_block(&mut self, cage: &Cage) {
        cage.write_filler(self.cursor, self.block_end - self.cursor);
        (self.cursor, self.limit, self.block_end) = (0, 0, 0);
    }

    pub(crate) fn open_next_block(&mut self, cage: &Cage, pool: &mut BlockPool) {
        self.close_block(cage);
        if self.used == self.blocks.len() {
            self.blocks.push(pool.take(cage, BlockState::Young));
        }
        self.cursor = self.blocks[self.used];
        self.block_end = self.cursor + BLOCK_SIZE;
        self.used += 1;
    }

    /// Growing gives cells more time to die, and costs the first touch of as many pages again. So it waits until
    /// copying survivors has cost about as much.
    pub(crate) fn resize(&mut self, survived_bytes: usize) {
        self.copied_bytes += survived_bytes;
        let is_worth_it = survived_bytes > self.capacity_bytes() / 32 && self.copied_bytes > self.capacity_bytes();
        if self.is_full() && (self.capacity < EAGER_BLOCKS || is_worth_it) {
            self.copied_bytes = 0;
            self.capacity = (self.capacity * 2).min(self.max_capacity);
        }
    }
}
