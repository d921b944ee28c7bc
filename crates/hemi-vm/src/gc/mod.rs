//! Allocation, and the VM's side of a collection: its roots and its weak references.

mod host_edges;
mod layout;
mod loan;
mod weak;

use crate::cell::header;
use crate::error::Termination;
use crate::intern_set::InternSet;
use crate::vm::Root;
use crate::{Elements, JsResult, Kind, Vm};
use hemi_heap::{Collection, Collector, Heap, HeapStatistics, MAX_SMALL_CELL, Tracer};
use host_edges::HostEdges;
use layout::Cells;
pub use loan::Loan;
use std::sync::atomic::Ordering::Relaxed;

/// What even the smallest heap limit may be passed by.
const MIN_RESERVE: usize = 4 << 20;

impl Vm {
    /// A young cell. The caller writes its header and every traced field before anything else allocates, and needs
    /// no barrier for that. Crossing the heap limit draws on a reserve and ends the script at the next poll.
    #[inline(always)]
    pub(crate) fn allocate(&mut self, size: u32) -> u32 {
        self.heap.try_bump(size).unwrap_or_else(|| self.allocate_slowly(size))
    }

    #[inline(always)]
    pub(crate) fn allocate_zeroed(&mut self, size: u32) -> u32 {
        let cell = self.allocate(size);
        self.cage().zero_words(cell, size);
        cell
    }

    #[cold]
    #[inline(never)]
    fn allocate_slowly(&mut self, size: u32) -> u32 {
        self.draw(size, Heap::allocate)
    }

    #[inline(always)]
    fn draw(&mut self, size: u32, allocate: impl FnOnce(&mut Heap, u32) -> Option<u32>) -> u32 {
        self.collect_if_due();
        // One large cell may take the heap far past its limit, since the script ends at its next poll. More may not.
        let (used, limit) = (self.heap.used_bytes(), self.heap.limit() + MIN_RESERVE);
        let fits = size <= MAX_SMALL_CELL || (used <= limit + limit / 4 && used + size as usize <= 3 * limit);
        let cell = fits.then(|| allocate(&mut self.heap, size)).flatten();
        cell.unwrap_or_else(|| self.abandon(Termination::HeapLimit))
    }

    /// A zeroed cell that never moves, with its size and kind in the header. It is old, so its fields need barriers.
    pub(crate) fn allocate_fixed(&mut self, kind: Kind, size: u32) -> u32 {
        let cell = self.draw(size, Heap::allocate_fixed);
        self.cage().zero_words(cell, size);
        self.cage().write(cell, header(size, kind, 0));
        cell
    }

    fn collect_if_due(&mut self) {
        if let Some(collection) = self.heap.collection_due() {
            self.collect(collection);
        }
    }

    /// Whether `bytes` more fit under the heap limit, if need be after a collection.
    fn make_room(&mut self, bytes: usize) -> bool {
        let bytes = bytes.saturating_add(self.lent_bytes.load(Relaxed));
        self.heap.has_room_for(bytes) || {
            self.collect(Collection::Major);
            self.fits_under_raised_limit(bytes)
        }
    }

    /// Call before using an amount of memory that a script controls. Ends the script if it does not fit.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> JsResult<()> {
        if bytes <= MAX_SMALL_CELL as usize { Ok(()) } else { self.reserve_exactly(bytes) }
    }

    /// [`Vm::reserve`] for memory outside the cage, where small amounts too can add up between collections.
    pub(crate) fn reserve_exactly(&mut self, bytes: usize) -> JsResult<()> {
        if self.make_room(bytes) { Ok(()) } else { Err(self.terminate(Termination::HeapLimit)) }
    }

    /// [`Vm::reserve`] for a list of values, with a `RangeError` if no list can be so long.
    #[inline]
    pub fn reserve_values(&mut self, count: u64) -> JsResult<()> {
        if count > Elements::MAX_DENSE.into() {
            return Err(self.range_error("Invalid array length"));
        }
        self.reserve(count as usize * 8)
    }

    pub fn heap_usage(&self) -> hemi_heap::Usage {
        self.heap.usage()
    }

    pub fn heap_limit(&self) -> usize {
        self.heap.limit()
    }

    pub fn heap_statistics(&self) -> HeapStatistics {
        self.heap.statistics()
    }

    #[inline(never)]
    pub fn collect(&mut self, collection: Collection) {
        match collection {
            Collection::Minor => self.run_collector::<false>(),
            Collection::Major => {
                self.clear_megamorphic_cache();
                self.run_collector::<true>();
                if let Some(report) = self.hooks.finalizers_due.as_ref().filter(|_| self.has_finalizers_due()) {
                    report();
                }
                if !self.fits_under_raised_limit(0) {
                    self.terminate(Termination::HeapLimit);
                }
            }
        }
    }

    fn run_collector<const MAJOR: bool>(&mut self) {
        assert!(self.stack_base.is_some(), "allocation outside `Vm::enter`");
        let (pinned, (top, end)) = (self.cells_named_by_code(MAJOR), self.stack_extent());
        let intern_sets = [Root::Atoms, Root::Shapes].map(|root| InternSet(self.roots[root as usize].payload()));
        let edges = (MAJOR && self.host.has_edges).then(|| HostEdges::take(&self.host, &mut self.handles));
        let mut gc = Collector::<Cells, MAJOR>::begin(&mut self.heap, self.stack_base, pinned);
        let roots = self.stack.live_slots(top, end).iter_mut().chain(&mut self.roots);
        roots.chain(self.handles.values_mut()).chain(self.jobs.values_mut()).for_each(|root| gc.root(root.bits_mut()));
        gc.drain();
        if let Some(edges) = edges {
            edges.trace(&mut gc, &mut self.handles);
        }

        let mut released = self.host.sweep(MAJOR, |cell| gc.survivor(cell));
        if MAJOR {
            let is_live = |cell| gc.survivor(cell).is_some();
            gc.weak_holders().iter().for_each(|&holder| weak::clear(gc.cage(), holder, |cell| gc.survivor(cell)));
            intern_sets.iter().filter(|set| set.0 != 0).for_each(|set| set.retain(gc.cage(), is_live));
            self.caches.retain_dependents(is_live);
            released += self.dispatch.sweep(is_live);
        }
        gc.finish(released);
    }
}
