//! Allocates ArrayBuffer contents in the sandbox.
//!
//! Sizes round up to a power of two. That wastes address space, of which there is plenty, and little memory, because
//! the pages past the end of a large buffer are never touched.

use crate::sandbox::{Sandbox, lock};
use hemi_base::mapping::PAGE_ALIGN;
use std::any::Any;
use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

const MIN_CAPACITY: usize = 16;
/// Freed buffers of this capacity go back to the system. Smaller ones are zeroed on reuse, which costs less than
/// touching fresh pages.
const DISCARD_CAPACITY: usize = 1 << 20;
const OPEN_STEP: usize = 64 << 20;

#[derive(Debug)]
pub(crate) struct BufferSpace {
    unused: Range<usize>,
    opened_to: usize,
    /// Offsets of freed buffers, by the logarithm of their capacity.
    free: [Vec<usize>; usize::BITS as usize],
}

impl BufferSpace {
    pub(crate) fn new(range: Range<usize>) -> BufferSpace {
        BufferSpace { opened_to: range.start, unused: range, free: std::array::from_fn(|_| Vec::new()) }
    }

    fn take_unused(&mut self, sandbox: &Sandbox, capacity: usize) -> Option<usize> {
        let start = self.unused.start.next_multiple_of(capacity.min(PAGE_ALIGN));
        let end = start.checked_add(capacity).filter(|&end| end <= self.unused.end)?;
        if end > self.opened_to {
            sandbox.open(self.opened_to..end.next_multiple_of(OPEN_STEP)).ok()?;
            self.opened_to = end.next_multiple_of(OPEN_STEP);
        }
        self.unused.start = end;
        Some(start)
    }
}

/// Owns bytes in the sandbox, aligned for any element type.
#[derive(Debug)]
pub struct Buffer {
    sandbox: Arc<Sandbox>,
    offset: usize,
    len: usize,
    capacity: usize,
    companion: Option<Box<dyn Any + Send + Sync>>,
}

impl Buffer {
    /// `len` zero bytes, or `None` when the sandbox is full.
    pub fn zeroed(sandbox: &Arc<Sandbox>, len: usize) -> Option<Buffer> {
        let capacity = len.max(MIN_CAPACITY).checked_next_power_of_two()?;
        let mut space = lock(&sandbox.buffers);
        let reused = space.free[capacity.ilog2() as usize].pop();
        let offset = reused.or_else(|| space.take_unused(sandbox, capacity))?;
        if reused.is_some() && capacity < DISCARD_CAPACITY {
            // SAFETY: the range is open, holds at least `len` bytes, and belongs to no other buffer.
            unsafe { sandbox.base().add(offset).write_bytes(0, len) };
        }
        Some(Buffer { sandbox: sandbox.clone(), offset, len, capacity, companion: None })
    }

    /// `companion` is dropped when the bytes are freed.
    pub fn with(mut self, companion: Box<dyn Any + Send + Sync>) -> Buffer {
        self.companion = Some(companion);
        self
    }

    pub fn lies_in(&self, sandbox: &Arc<Sandbox>) -> bool {
        Arc::ptr_eq(&self.sandbox, sandbox)
    }

    /// The distance from [`Sandbox::base`]: never zero, and below 2^40.
    pub fn offset(&self) -> u64 {
        self.offset as u64
    }
}

/// For a buffer that no cell refers to.
impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the buffer owns that many initialized bytes.
        unsafe { std::slice::from_raw_parts(self.sandbox.base().add(self.offset), self.len) }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and the result borrows the buffer exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.sandbox.base().add(self.offset), self.len) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.capacity >= DISCARD_CAPACITY {
            // SAFETY: this buffer owns the range, and borrows of its bytes end before it is dropped.
            unsafe { self.sandbox.discard(self.offset..self.offset + self.capacity) };
        }
        lock(&self.sandbox.buffers).free[self.capacity.ilog2() as usize].push(self.offset);
    }
}
