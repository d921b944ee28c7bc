//! One tracing loop for both collections: it moves cells out of young and condemned blocks, and marks the rest.
//!
//! A collection is driven by the client: [`Collector::begin`] pins what the native stack may refer to, the client
//! reports its precise roots, [`Collector::drain`] finds all that is reachable, the client clears its weak references
//! with [`Collector::survivor`], and [`Collector::finish`] frees the rest. Work lists take the place of recursion.

mod cards;
mod pinning;
mod waiting;

use crate::blocks::{BLOCK_SIZE, BlockState, LINE_SIZE};
use crate::cage::{Cage, FORWARDED, KIND, NOT_A_REFERENCE};
use crate::heap::{Collection, Heap};
use crate::stack::StackBase;
use std::marker::PhantomData;
use std::ops::Range;
use waiting::Waiting;

const POISON: u8 = 0xDB;
/// In a long row of slots, the targets are fetched this many bytes of slots before they are visited.
const LOOKAHEAD: u32 = 128 * 8;

/// What the client knows about its cells.
pub trait Layout {
    /// The size in bytes, a multiple of eight. Not asked of fillers.
    fn size(cage: &Cage, cell: u32) -> u32;
    /// Reports every reference in `cell`, and returns its size.
    fn trace(cell: u32, tracer: &mut impl Tracer) -> u32;
}

/// Receives references. A slot is the cage offset of a field, which is updated if its target moves.
pub trait Tracer {
    /// Whether this collection clears weak references. If not, they are to be reported as strong.
    const CLEARS_WEAK: bool;
    fn cage(&self) -> &Cage;
    /// Keeps `cell` alive and returns where it is now.
    fn visit(&mut self, cell: u32) -> u32;
    /// A hint that `cell` may be visited soon.
    fn expect(&self, cell: u32);
    /// The slots worth reporting. Cells with many slots skip the others, so a write to a huge array does not rescan it.
    fn window(&self) -> Range<u32>;
    /// Lists `cell` in [`Collector::weak_holders`].
    fn defer(&mut self, cell: u32);
    /// The word at `value_slot` is live if the cell `key` is.
    fn ephemeron(&mut self, key: u32, value_slot: u32);

    #[inline(always)]
    fn reference(&mut self, slot: u32) {
        let old = self.cage().read(slot);
        let new = self.visit(old);
        if new != old {
            self.cage().write(slot, new);
        }
    }

    #[inline(always)]
    fn word(&mut self, slot: u32) {
        if self.cage().read::<u64>(slot) & NOT_A_REFERENCE == 0 {
            self.reference(slot);
        }
    }

    #[inline(always)]
    fn words(&mut self, slots: Range<u32>) {
        let window = self.window();
        let (mut slot, end) = (slots.start.max(window.start), slots.end.min(window.end));
        // Looking past the window pays when a long row has many dirty cards.
        let lookahead_end = end.min(slots.end.saturating_sub(LOOKAHEAD));
        while slot < lookahead_end {
            let ahead: u64 = self.cage().read(slot + LOOKAHEAD);
            if ahead & NOT_A_REFERENCE == 0 {
                self.expect(ahead as u32);
            }
            self.word(slot);
            slot += 8;
        }
        while slot < end {
            self.word(slot);
            slot += 8;
        }
    }

    /// A word outside the cage.
    #[inline(always)]
    fn root(&mut self, word: &mut u64) {
        if *word & NOT_A_REFERENCE == 0 {
            *word = *word >> 32 << 32 | u64::from(self.visit(*word as u32));
        }
    }
}

pub struct Collector<'h, L, const MAJOR: bool> {
    heap: &'h mut Heap,
    /// Live cells whose fields are yet to be traced.
    grey: Vec<u32>,
    window: Range<u32>,
    weak_holders: Vec<u32>,
    /// Keys and value slots that have not been looked at yet.
    ephemerons: Vec<(u32, u32)>,
    waiting: Waiting,
    moved_bytes: usize,
    layout: PhantomData<L>,
}

#[inline(always)]
fn cell_size<L: Layout>(cage: &Cage, cell: u32) -> u32 {
    if cage.read::<u8>(cell + KIND) == crate::FILLER { 8 + cage.read::<u32>(cell) } else { L::size(cage, cell) }
}

impl<'h, L: Layout, const MAJOR: bool> Collector<'h, L, MAJOR> {
    /// The `pinned` cells stay alive and in place, as do those that the stack may refer to.
    pub fn begin(heap: &'h mut Heap, stack: Option<StackBase>, mut pinned: Vec<u32>) -> Self {
        heap.nursery.close_block(&heap.cage);
        // Found while the start bits still describe the old cells, and before anything has moved.
        pinned.extend(stack.into_iter().flat_map(|stack| pinning::ambiguous_roots::<L>(heap, stack, MAJOR)));
        if MAJOR {
            heap.old.condemn_sparse_blocks(&heap.cage, heap.options.stress.is_some());
            heap.old.begin_marking(&heap.cage);
            heap.fixed.begin_marking(&heap.cage);
            for cell in &heap.large {
                heap.cage.clear_marks(cell.start);
                heap.cage.clear_cards(cell.start, cell.len);
            }
        }
        let mut collector = Collector {
            heap,
            grey: Vec::with_capacity(1024),
            window: 0..u32::MAX,
            weak_holders: Vec::new(),
            ephemerons: Vec::new(),
            waiting: Waiting::default(),
            moved_bytes: 0,
            layout: PhantomData,
        };
        pinned.into_iter().for_each(|cell| collector.pin(cell));
        if !MAJOR {
            collector.scan_dirty_cards();
        }
        collector
    }

    /// Traces everything that the roots so far lead to.
    pub fn drain(&mut self) {
        loop {
            while let Some(cell) = self.grey.pop() {
                // Marking does not touch a cell, so those that wait are not in the cache yet.
                if MAJOR && let Some(&later) = self.grey.get(self.grey.len().wrapping_sub(8)) {
                    self.heap.cage.prefetch(later);
                }
                let size = L::trace(cell, self);
                // The bump pointer serves any size that fits its block, so a cell this large may lie in a region.
                if MAJOR && size <= BLOCK_SIZE {
                    self.heap.cage.mark_lines(cell, size);
                }
            }
            let Some((key, value_slot)) = self.ephemerons.pop() else { return };
            if self.survivor(key).is_some() {
                self.word(value_slot);
            } else {
                self.waiting.add(key, value_slot);
            }
        }
    }

    /// Where `cell` is now, if it has been reached.
    #[inline]
    pub fn survivor(&self, cell: u32) -> Option<u32> {
        let cage = &self.heap.cage;
        match cage.block_state(cell) {
            BlockState::Unused | BlockState::LargeTail => Some(cell),
            BlockState::Old | BlockState::Fixed | BlockState::Large => {
                (!MAJOR || cage.starts_cell(cell)).then_some(cell)
            }
            BlockState::YoungLarge => None,
            _ if cage.read::<u8>(cell + KIND) == FORWARDED => Some(cage.read(cell)),
            _ => cage.starts_cell(cell).then_some(cell),
        }
    }

    /// The live cells that were passed to [`Tracer::defer`].
    pub fn weak_holders(&self) -> &[u32] {
        &self.weak_holders
    }

    /// Frees all that was not reached. `released_external` is the outside memory that died with it.
    pub fn finish(self, released_external: usize) {
        let heap = self.heap;
        if heap.options.stress.is_some() {
            poison_dead_cells::<L>(heap, MAJOR);
        }
        let Heap { cage, nursery, pool, old, fixed, large, young_large, large_bytes, .. } = heap;
        nursery.blocks.retain(|&block| {
            let has_pinned_cells = cage.block_state(block) == BlockState::Condemned;
            if has_pinned_cells {
                cage.clear_cards(block, BLOCK_SIZE);
                old.adopt(cage, block);
            }
            !has_pinned_cells
        });
        let first_candidate = if MAJOR { 0 } else { large.len() };
        young_large.iter().for_each(|cell| cage.clear_cards(cell.start, cell.len));
        large.append(young_large);
        for dead in large.extract_if(first_candidate.., |cell| !cage.starts_cell(cell.start)) {
            *large_bytes -= dead.len as usize;
            pool.release(cage, dead.start, dead.len);
        }
        if MAJOR {
            old.end_marking(cage, pool);
            fixed.end_marking(cage, pool);
        }
        heap.release_external(released_external);
        heap.plan_after(if MAJOR { Collection::Major } else { Collection::Minor }, self.moved_bytes);
    }

    fn pin(&mut self, cell: u32) {
        let cage = &self.heap.cage;
        if !matches!(cage.block_state(cell), BlockState::Young | BlockState::Condemned) {
            self.visit(cell);
            return;
        }
        cage.set_block_state(cell, BlockState::Condemned);
        cage.mark_lines(cell, L::size(cage, cell));
        self.mark(cell);
    }

    #[inline(always)]
    fn mark(&mut self, cell: u32) {
        if !self.heap.cage.starts_cell(cell) {
            self.heap.cage.set_starts_cell(cell);
            self.reached(cell, cell);
        }
    }

    #[inline(always)]
    fn reached(&mut self, old: u32, new: u32) {
        self.grey.push(new);
        if MAJOR && self.waiting.may_have(old) {
            self.wake_ephemerons(old);
        }
    }

    #[cold]
    fn wake_ephemerons(&mut self, key: u32) {
        self.ephemerons.extend(self.waiting.take(key).map(|value_slot| (key, value_slot)));
    }

    #[inline(never)]
    fn visit_young_or_condemned(&mut self, cell: u32, state: BlockState) -> u32 {
        let Heap { cage, old, pool, .. } = &mut *self.heap;
        if cage.read::<u8>(cell + KIND) == FORWARDED {
            return cage.read(cell);
        }
        if state == BlockState::YoungLarge {
            cage.set_block_state(cell, BlockState::Large);
            self.mark(cell);
            return cell;
        }
        if state == BlockState::Condemned && cage.starts_cell(cell) {
            return cell;
        }
        let size = L::size(cage, cell);
        let new = old.allocate(cage, pool, size);
        cage.copy(cell, new, size);
        cage.write(cell, u64::from(FORWARDED) << (8 * KIND) | u64::from(new));
        self.moved_bytes += size as usize;
        self.reached(cell, new);
        new
    }
}

impl<L: Layout, const MAJOR: bool> Tracer for Collector<'_, L, MAJOR> {
    const CLEARS_WEAK: bool = MAJOR;

    #[inline(always)]
    fn cage(&self) -> &Cage {
        &self.heap.cage
    }

    #[inline(always)]
    fn visit(&mut self, cell: u32) -> u32 {
        let state = self.heap.cage.block_state(cell);
        if state as u8 >= BlockState::YoungLarge as u8 {
            return self.visit_young_or_condemned(cell, state);
        }
        if MAJOR && state != BlockState::Unused {
            self.mark(cell);
        }
        cell
    }

    #[inline(always)]
    fn expect(&self, cell: u32) {
        if MAJOR || self.heap.cage.block_state(cell) as u8 >= BlockState::YoungLarge as u8 {
            self.heap.cage.prefetch(cell);
        }
    }

    #[inline(always)]
    fn window(&self) -> Range<u32> {
        if MAJOR { 0..u32::MAX } else { self.window.clone() }
    }

    fn defer(&mut self, cell: u32) {
        self.weak_holders.push(cell);
    }

    fn ephemeron(&mut self, key: u32, value_slot: u32) {
        self.ephemerons.push((key, value_slot));
    }
}

/// Overwrites everything that this collection frees, so that a stale reference fails at once.
fn poison_dead_cells<L: Layout>(heap: &Heap, major: bool) {
    let cage = &heap.cage;
    let poison_block = |&block: &u32| {
        let mut dead = block;
        for cell in (block..block + BLOCK_SIZE).step_by(LINE_SIZE as usize).flat_map(|line| cage.cells_in_line(line)) {
            cage.fill(dead, cell - dead, POISON);
            dead = cell + L::size(cage, cell);
        }
        cage.fill(dead, block + BLOCK_SIZE - dead, POISON);
    };
    heap.nursery.blocks[..heap.nursery.used].iter().for_each(poison_block);
    if major {
        heap.old.blocks.iter().chain(&heap.fixed.blocks).for_each(poison_block);
    }
    let large = heap.young_large.iter().chain(heap.large.iter().filter(|_| major));
    large.filter(|cell| !cage.starts_cell(cell.start)).for_each(|cell| cage.fill(cell.start, cell.len, POISON));
}
