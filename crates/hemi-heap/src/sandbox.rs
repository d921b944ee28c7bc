//! The sandbox: one reservation that holds cages and ArrayBuffer contents, between two guard regions.
//!
//! It protects the host from a corrupt heap. Cells hold offsets into it and never addresses, so whatever bits they
//! hold lead only to the sandbox or its guards. It does not protect isolates in one sandbox from each other.

use crate::buffers::BufferSpace;
use crate::cage::{CAGE_SIZE, Cage};
use hemi_base::mapping::Mapping;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const FULL_SIZE: usize = 1 << 40;
/// An offset plus a 32-bit index of 8-byte elements ends within this distance.
const FULL_GUARD: usize = 32 << 30;
/// One cage, and as much again for buffers.
const MIN_SIZE: usize = 2 * CAGE_SIZE;
const HUGE_PAGE: usize = 2 << 20;
const MAX_WARM_CAGES: usize = 8;

/// Cages fill the lower half, buffers the upper.
#[derive(Debug)]
pub struct Sandbox {
    mapping: Mapping,
    /// Where the sandbox starts in `mapping`.
    start: usize,
    free_cages: Mutex<Vec<usize>>,
    /// Free too, but open, and with the pages that their last heap touched.
    warm_cages: Mutex<Vec<usize>>,
    pub(crate) buffers: Mutex<BufferSpace>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Sandbox {
    /// Reserves 1 TB, or less where the system allows less.
    fn reserve() -> io::Result<Sandbox> {
        let mut size = FULL_SIZE;
        loop {
            let guard = FULL_GUARD.min(size / 8);
            match Mapping::reserve(size + 2 * guard + HUGE_PAGE) {
                Ok(mapping) => {
                    let start = guard + mapping.base().align_offset(HUGE_PAGE);
                    let free_cages = Mutex::new((0..size / 2).step_by(CAGE_SIZE).rev().collect());
                    let buffers = Mutex::new(BufferSpace::new(size / 2..size));
                    return Ok(Sandbox { mapping, start, free_cages, warm_cages: Mutex::default(), buffers });
                }
                Err(error) if size == MIN_SIZE => return Err(error),
                Err(_) => size /= 2,
            }
        }
    }

    #[inline]
    pub fn base(&self) -> *mut u8 {
        self.mapping.base().wrapping_add(self.start)
    }

    fn in_mapping(&self, range: Range<usize>) -> Range<usize> {
        self.start + range.start..self.start + range.end
    }

    pub(crate) fn open(&self, range: Range<usize>) -> io::Result<()> {
        self.mapping.open(self.in_mapping(range))
    }

    /// # Safety
    /// No Rust reference may point into `range`.
    pub(crate) unsafe fn discard(&self, range: Range<usize>) {
        // SAFETY: the caller's promise.
        unsafe { self.mapping.discard(self.in_mapping(range)) }
    }

    pub(crate) fn advise_huge_pages(&self, range: Range<usize>, huge: bool) {
        self.mapping.advise_huge_pages(self.in_mapping(range), huge);
    }

    /// Takes back the cage at `start` with its pages, unless there are enough such. Its tables must be zeros.
    pub(crate) fn keep_warm(&self, start: usize) -> bool {
        let mut warm = lock(&self.warm_cages);
        warm.len() < MAX_WARM_CAGES && {
            warm.push(start);
            true
        }
    }

    /// Takes back the cage at `start`, which must read as zeros.
    pub(crate) fn return_cage(&self, start: usize) {
        lock(&self.free_cages).push(start);
    }
}

/// Hands out cages. A full sandbox is followed by another.
#[derive(Debug, Default)]
pub struct IsolateGroup {
    sandboxes: Mutex<Vec<Arc<Sandbox>>>,
}

impl IsolateGroup {
    pub fn new_cage(&self) -> io::Result<Cage> {
        let mut sandboxes = lock(&self.sandboxes);
        loop {
            for sandbox in sandboxes.iter().rev() {
                if let Some(start) = lock(&sandbox.warm_cages).pop() {
                    return Ok(Cage::new(sandbox.clone(), start));
                }
                let start = lock(&sandbox.free_cages).pop();
                if let Some(start) = start {
                    sandbox.open(start..start + CAGE_SIZE).inspect_err(|_| sandbox.return_cage(start))?;
                    return Ok(Cage::new(sandbox.clone(), start));
                }
            }
            sandboxes.push(Arc::new(Sandbox::reserve()?));
        }
    }
}
