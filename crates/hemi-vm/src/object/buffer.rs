//! ArrayBuffers and SharedArrayBuffers, whose bytes lie in the sandbox but outside the cage.
//!
//! Other threads may write a shared buffer's bytes at any time. So nothing may rely on reading the same byte twice:
//! code that does, such as a sort, works on a copy.

use crate::cell::cell;
use crate::{Class, ElementType, HostId, JsResult, Kind, Object, SharedMemory, Vm};
use hemi_heap::Buffer;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::SeqCst};

cell! {
    pub struct ArrayBuffer extends Object {
        /// The offset of the bytes in the sandbox, shifted so that no bits can lead out of it. Zero once detached.
        DATA = 16 => data, set_data: u64;
        /// Or `GROWS`.
        BYTE_LENGTH = 24 => own_byte_length, set_byte_length: u32;
        MAX_BYTE_LENGTH = 28 => pub max_byte_length, set_max_byte_length: u32;
        HOST = 32 => host, set_host: u32;
        IS_RESIZABLE = 36 => pub is_resizable, set_resizable: bool;
        IS_SHARED = 37 => pub is_shared, set_shared: bool;
    }
}

/// The length is the shared memory's, which any thread may raise.
const GROWS: u32 = u32::MAX;

impl Class for ArrayBuffer {
    const KIND: Kind = Kind::ArrayBuffer;
    const SIZE: u32 = 40;
}

impl ArrayBuffer {
    pub const DATA_SHIFT: u32 = 24;
    pub const MAX_LENGTH: u64 = u32::MAX as u64 - 1;

    /// Gives a new buffer `length` zero bytes. With `max_length` it is resizable.
    pub fn allocate(self, vm: &mut Vm, length: u64, max_length: Option<u64>) -> JsResult<()> {
        let bytes = vm.zeroed_bytes(max_length.unwrap_or(length).max(length))?;
        self.init(vm, bytes.offset(), length as u32, max_length.map(|max| max as u32), bytes);
        Ok(())
    }

    /// [`ArrayBuffer::allocate`] for a SharedArrayBuffer.
    pub fn allocate_shared(self, vm: &mut Vm, length: u64, max_length: Option<u64>) -> JsResult<()> {
        let bytes = vm.zeroed_bytes(max_length.unwrap_or(length).max(length))?;
        self.share(vm, SharedMemory::new(bytes, length as u32, max_length.map(|max| max as u32)))
    }

    /// Gives a new buffer the first `length` of `bytes`, which must lie in this isolate's sandbox.
    pub fn adopt(self, vm: &mut Vm, bytes: Buffer, length: u32) {
        assert!(bytes.lies_in(vm.cage().sandbox()) && length as usize <= bytes.len());
        self.init(vm, bytes.offset(), length, None, bytes);
    }

    /// Makes a new buffer a SharedArrayBuffer of `memory`.
    pub fn share(self, vm: &mut Vm, memory: Arc<SharedMemory>) -> JsResult<()> {
        if !memory.bytes.lies_in(vm.cage().sandbox()) {
            return Err(vm.type_error("Cannot share memory with an isolate in another sandbox"));
        }
        let length = if memory.max_length.is_some() { GROWS } else { memory.length() };
        self.set_shared(vm, true);
        self.init(vm, memory.bytes.offset(), length, memory.max_length, memory);
        Ok(())
    }

    fn init(self, vm: &mut Vm, offset: u64, length: u32, max_length: Option<u32>, owner: impl Send + 'static) {
        self.set_data(vm, offset << ArrayBuffer::DATA_SHIFT);
        self.set_byte_length(vm, length);
        self.set_max_byte_length(vm, max_length.unwrap_or(length));
        self.set_resizable(vm, max_length.is_some());
        let host = vm.attach(*self, owner, self.max_byte_length(vm) as usize);
        self.set_host(vm, host.0);
    }

    pub fn shared_memory(self, vm: &Vm) -> Option<&Arc<SharedMemory>> {
        self.is_shared(vm).then(|| vm.host(HostId(self.host(vm))))
    }

    #[inline(always)]
    pub fn byte_length(self, vm: &Vm) -> u32 {
        match self.own_byte_length(vm) {
            GROWS => self.grown_length(vm),
            length => length,
        }
    }

    #[cold]
    fn grown_length(self, vm: &Vm) -> u32 {
        self.shared_memory(vm).map_or(0, |memory| memory.length())
    }

    /// Whether a write to one may show in the other.
    pub fn has_same_bytes(self, vm: &Vm, other: ArrayBuffer) -> bool {
        self.data(vm) == other.data(vm)
    }

    #[inline(always)]
    pub fn is_detached(self, vm: &Vm) -> bool {
        self.data(vm) == 0
    }

    /// Does nothing to a shared buffer.
    pub fn detach(self, vm: &mut Vm) {
        self.take_bytes(vm);
    }

    /// Detaches the buffer and gives its bytes, unless it is shared or detached.
    pub fn take_bytes(self, vm: &mut Vm) -> Option<Buffer> {
        (!self.is_detached(vm) && !self.is_shared(vm)).then(|| {
            vm.note_detachment();
            self.set_data(vm, 0);
            self.set_byte_length(vm, 0);
            self.set_max_byte_length(vm, 0);
            *vm.release_host(HostId(self.host(vm))).and_then(|it| it.downcast().ok()).expect("it owns its bytes")
        })
    }

    /// `length` must be at most the maximum.
    pub fn resize(self, vm: &mut Vm, length: u32) {
        assert!(length <= self.max_byte_length(vm));
        if let Some(dropped) = self.bytes_mut(vm).get_mut(length as usize..) {
            dropped.fill(0);
        }
        self.set_byte_length(vm, length);
    }

    #[inline(always)]
    pub fn start(self, vm: &Vm) -> *mut u8 {
        vm.sandbox_base.wrapping_add((self.data(vm) >> ArrayBuffer::DATA_SHIFT) as usize)
    }

    /// Empty once detached.
    #[inline(always)]
    pub fn bytes(self, vm: &Vm) -> &[u8] {
        // SAFETY: the buffer owns that many initialized bytes. Freeing them needs `&mut Vm`, and so does writing
        // them, but for shared ones: see the top of this file.
        unsafe { std::slice::from_raw_parts(self.start(vm), self.byte_length(vm) as usize) }
    }

    #[inline(always)]
    pub fn bytes_mut(self, vm: &mut Vm) -> &mut [u8] {
        // SAFETY: as for `bytes`, and the result borrows the VM exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start(vm), self.byte_length(vm) as usize) }
    }

    /// Copies `count` bytes from `source`, which may be this buffer.
    pub fn copy_from(self, vm: &mut Vm, to: usize, source: ArrayBuffer, from: usize, count: usize) {
        assert!(to + count <= self.bytes(vm).len() && from + count <= source.bytes(vm).len());
        // SAFETY: both ranges were just checked, and `&mut Vm` rules out borrows of them.
        unsafe { std::ptr::copy(source.start(vm).add(from), self.start(vm).add(to), count) }
    }

    /// In one atomic step, stores what `change` makes of the element at `offset`, if anything. Gives the old bits.
    #[inline]
    pub fn update_atomically(
        self,
        vm: &Vm,
        offset: u32,
        element: ElementType,
        change: impl Fn(u64) -> Option<u64>,
    ) -> u64 {
        let (offset, size) = (offset as usize, 1 << element.shift());
        assert!(offset.is_multiple_of(size) && offset + size <= self.byte_length(vm) as usize);
        macro_rules! update {
            ($atomic:ty) => {{
                // SAFETY: the element was just checked to be in bounds, and is aligned because the buffer is.
                let atomic = unsafe { <$atomic>::from_ptr(self.start(vm).add(offset).cast()) };
                let (Ok(old) | Err(old)) = atomic.fetch_update(SeqCst, SeqCst, |old| Some(change(old.into())? as _));
                old.into()
            }};
        }
        match size {
            1 => update!(AtomicU8),
            2 => update!(AtomicU16),
            4 => update!(AtomicU32),
            _ => update!(AtomicU64),
        }
    }
}

impl Vm {
    /// Bytes for a buffer, which count toward the heap limit once it has them.
    pub fn zeroed_bytes(&mut self, capacity: u64) -> JsResult<Buffer> {
        let allocate = |vm: &Vm, capacity| match &vm.hooks.admit_buffer {
            None => Buffer::zeroed(vm.cage().sandbox(), capacity),
            Some(admit) => admit(capacity).and_then(|it| Some(Buffer::zeroed(vm.cage().sandbox(), capacity)?.with(it))),
        };
        // A size that could never fit is refused. One that does not fit beside the rest ends the script.
        let is_possible = capacity <= ArrayBuffer::MAX_LENGTH.min(self.heap.limit() as u64);
        if is_possible {
            self.reserve_exactly(capacity as usize)?;
        }
        let bytes = is_possible.then(|| allocate(self, capacity as usize)).flatten().or_else(|| {
            // The embedder may be counting buffers that are dead.
            (is_possible && self.hooks.admit_buffer.is_some()).then(|| self.collect(crate::Collection::Major))?;
            allocate(self, capacity as usize)
        });
        bytes.ok_or_else(|| self.range_error("Array buffer allocation failed"))
    }
}
