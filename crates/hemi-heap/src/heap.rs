//! Allocation, and the policy of when to collect.

use crate::blocks::{BLOCK_SIZE, BlockPool, BlockState};
use crate::cage::Cage;
use crate::nursery::Nursery;
use crate::region::Region;
use std::mem::offset_of;

/// Larger cells get blocks of their own, unless [`Heap::try_bump`] happens to have room for them.
pub const MAX_SMALL_CELL: u32 = BLOCK_SIZE / 2;
/// The rest of the cage is the reserve that evacuation and infallible allocations draw on. It has room for the
/// largest of those: flattening the longest string takes 1 GB.
const MAX_LIMIT: usize = 2560 << 20;
const MIN_MAJOR_THRESHOLD: usize = 32 << 20;
/// Under stress, one collection in this many is a major one.
const STRESS_MAJOR_PERIOD: u64 = 16;

#[derive(Clone, Copy, Debug)]
pub struct HeapOptions {
    /// The most bytes that may stay live, counting what cells own outside the cage.
    pub limit: usize,
    /// Collect at every so many allocations, move all that can move, and poison what was freed.
    pub stress: Option<u32>,
}

impl Default for HeapOptions {
    fn default() -> HeapOptions {
        HeapOptions { limit: MAX_LIMIT, stress: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// The young cells only.
    Minor,
    Major,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct HeapStatistics {
    pub minor_collections: u64,
    pub major_collections: u64,
}

/// Bytes in use, garbage included.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub new: usize,
    pub old: usize,
    pub fixed: usize,
    pub large: usize,
    pub external: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LargeCell {
    pub(crate) start: u32,
    /// A whole number of blocks.
    pub(crate) len: u32,
}

/// Allocation never collects by itself, because only the client knows the roots: it asks
/// [`Heap::collection_due`] first.
#[repr(C)]
#[derive(Debug)]
pub struct Heap {
    pub(crate) cage: Cage,
    pub(crate) nursery: Nursery,
    pub(crate) pool: BlockPool,
    pub(crate) old: Region,
    pub(crate) fixed: Region,
    pub(crate) large: Vec<LargeCell>,
    pub(crate) young_large: Vec<LargeCell>,
    pub(crate) large_bytes: usize,
    /// Large cells and outside memory allocated since the last collection.
    young_extra_bytes: usize,
    external_bytes: usize,
    major_threshold: usize,
    pub(crate) options: HeapOptions,
    until_stress: u32,
    statistics: HeapStatistics,
}

impl Drop for Heap {
    fn drop(&mut self) {
        self.pool.wipe(&mut self.cage);
    }
}

impl Heap {
    /// Where compiled code finds the cage's base address and the nursery's bump pointer.
    pub const CAGE_BASE_OFFSET: usize = offset_of!(Heap, cage);
    pub const CURSOR_OFFSET: usize = offset_of!(Heap, nursery.cursor);
    pub const LIMIT_OFFSET: usize = offset_of!(Heap, nursery.limit);

    pub fn new(cage: Cage, mut options: HeapOptions) -> Heap {
        options.limit = options.limit.min(MAX_LIMIT);
        Heap {
            cage,
            nursery: Nursery::new(options.limit / 8),
            pool: BlockPool::new(),
            old: Region::new(BlockState::Old),
            fixed: Region::new(BlockState::Fixed),
            large: Vec::new(),
            young_large: Vec::new(),
            large_bytes: 0,
            young_extra_bytes: 0,
            external_bytes: 0,
            major_threshold: MIN_MAJOR_THRESHOLD.min(options.limit),
            until_stress: options.stress.unwrap_or(0),
            options,
            statistics: HeapStatistics::default(),
        }
    }

    #[inline(always)]
    pub fn cage(&self) -> &Cage {
        &self.cage
    }

    pub fn statistics(&self) -> HeapStatistics {
        self.statistics
    }

    /// The fast path: `size` uninitialized bytes, a multiple of eight, from the nursery's current block.
    #[inline(always)]
    pub fn try_bump(&mut self, size: u32) -> Option<u32> {
        let cell = self.nursery.cursor;
        (size <= self.nursery.limit - cell).then(|| {
            self.nursery.cursor = cell + size;
            cell
        })
    }

    /// The collection to run before any allocation that [`Heap::try_bump`] did not serve.
    pub fn collection_due(&mut self) -> Option<Collection> {
        let mut is_stressed = false;
        if let Some(period) = self.options.stress {
            is_stressed = self.until_stress <= 1;
            self.until_stress = if is_stressed { period } else { self.until_stress - 1 };
        }
        let count = self.statistics.minor_collections + self.statistics.major_collections;
        let has_extra = self.young_extra_bytes > self.nursery.capacity_bytes().max(MIN_MAJOR_THRESHOLD / 4);
        if self.used_bytes().saturating_sub(self.young_extra_bytes) > self.major_threshold
            || (is_stressed && count.is_multiple_of(STRESS_MAJOR_PERIOD))
        {
            Some(Collection::Major)
        } else {
            (is_stressed || has_extra || self.nursery.is_full()).then_some(Collection::Minor)
        }
    }

    /// A young cell of uninitialized bytes. Only a large one can fail, when the cage has no room.
    pub fn allocate(&mut self, size: u32) -> Option<u32> {
        if size > MAX_SMALL_CELL {
            return self.allocate_large(size, BlockState::YoungLarge);
        }
        if size > self.nursery.block_end - self.nursery.cursor {
            self.nursery.open_next_block(&self.cage, &mut self.pool);
        }
        let cell = self.nursery.cursor;
        self.nursery.cursor += size;
        self.nursery.limit = if self.options.stress.is_some() { self.nursery.cursor } else { self.nursery.block_end };
        Some(cell)
    }

    /// An old cell that never moves. Its fields need the write barrier from the start.
    pub fn allocate_fixed(&mut self, size: u32) -> Option<u32> {
        if size > MAX_SMALL_CELL {
            return self.allocate_large(size, BlockState::Large);
        }
        Some(self.fixed.allocate(&self.cage, &mut self.pool, size))
    }

    fn allocate_large(&mut self, size: u32, state: BlockState) -> Option<u32> {
        let len = size.checked_next_multiple_of(BLOCK_SIZE)?;
        let start = self.pool.try_take(&self.cage, len, state)?;
        self.large_bytes += len as usize;
        if state == BlockState::Large {
            self.large.push(LargeCell { start, len });
        } else {
            self.young_large.push(LargeCell { start, len });
            self.young_extra_bytes += len as usize;
        }
        Some(start)
    }

    /// Counts memory outside the cage that a cell keeps alive.
    pub fn charge_external(&mut self, bytes: usize) {
        self.external_bytes += bytes;
        self.young_extra_bytes += bytes;
    }

    pub fn release_external(&mut self, bytes: usize) {
        self.external_bytes -= bytes;
    }

    /// All memory but the nursery, garbage included.
    pub fn used_bytes(&self) -> usize {
        self.old.bytes() + self.fixed.bytes() + self.large_bytes + self.external_bytes
    }

    pub fn usage(&self) -> Usage {
        let unused = (self.nursery.block_end - self.nursery.cursor) as usize;
        Usage {
            new: (self.nursery.used * BLOCK_SIZE as usize).saturating_sub(unused),
            old: self.old.bytes(),
            fixed: self.fixed.bytes(),
            large: self.large_bytes,
            external: self.external_bytes,
        }
    }

    pub fn limit(&self) -> usize {
        self.options.limit
    }

    /// Says whether the limit is now higher.
    pub fn raise_limit(&mut self, limit: usize) -> bool {
        let raised = limit.clamp(self.options.limit, MAX_LIMIT);
        std::mem::replace(&mut self.options.limit, raised) < raised
    }

    pub fn has_room_for(&self, bytes: usize) -> bool {
        self.used_bytes().saturating_add(bytes) <= self.options.limit
    }

    /// Sets the sizes at which the next collections are due.
    pub(crate) fn plan_after(&mut self, collection: Collection, promoted_bytes: usize) {
        self.nursery.resize(promoted_bytes);
        self.nursery.used = 0;
        self.young_extra_bytes = 0;
        if collection == Collection::Minor {
            self.statistics.minor_collections += 1;
            return;
        }
        self.statistics.major_collections += 1;
        let used = self.used_bytes();
        let growth = used.max(MIN_MAJOR_THRESHOLD);
        // Past the limit the script is being ended; the margin keeps that from collecting at every allocation.
        self.major_threshold = (used + growth).min(self.options.limit).max(used + self.options.limit / 64);
        self.pool.trim(&mut self.cage, growth.min(MAX_LIMIT) as u32);
    }
}
