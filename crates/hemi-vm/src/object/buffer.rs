//! ArrayBuffers, whose bytes lie in the sandbox but outside the cage.

use crate::cell::cell;
use crate::{Class, HostId, JsResult, Kind, Object, Vm};
use hemi_heap::Buffer;

cell! {
    pub struct ArrayBuffer extends Object {
        /// The offset of the bytes in the sandbox, shifted so that no bits can lead out of it. Zero once detached.
        DATA = 16 => data, set_data: u64;
        BYTE_LENGTH = 24 => pub byte_length, set_byte_length: u32;
        MAX_BYTE_LENGTH = 28 => pub max_byte_length, set_max_byte_length: u32;
        HOST = 32 => host, set_host: u32;
        IS_RESIZABLE = 36 => pub is_resizable, set_resizable: bool;
    }
}

impl Class for ArrayBuffer {
    const KIND: Kind = Kind::ArrayBuffer;
    const SIZE: u32 = 40;
}

impl ArrayBuffer {
    pub const DATA_SHIFT: u32 = 24;
    pub const MAX_LENGTH: u64 = u32::MAX as u64 - 1;

    /// Gives a new buffer `length` zero bytes. With `max_length` it is resizable.
    pub fn allocate(self, vm: &mut Vm, length: u64, max_length: Option<u64>) -> JsResult<()> {
        let capacity = max_length.unwrap_or(length).max(length) as usize;
        let has_room = capacity as u64 <= ArrayBuffer::MAX_LENGTH && vm.make_room(capacity);
        let bytes = has_room.then(|| Buffer::zeroed(vm.cage().sandbox(), capacity)).flatten();
        let bytes = bytes.ok_or_else(|| vm.range_error("Array buffer allocation failed"))?;
        self.set_data(vm, bytes.offset() << ArrayBuffer::DATA_SHIFT);
        self.set_byte_length(vm, length as u32);
        self.set_max_byte_length(vm, capacity as u32);
        self.set_resizable(vm, max_length.is_some());
        let host = vm.attach(*self, bytes, capacity);
        self.set_host(vm, host.0);
        Ok(())
    }

    #[inline(always)]
    pub fn is_detached(self, vm: &Vm) -> bool {
        self.data(vm) == 0
    }

    pub fn detach(self, vm: &mut Vm) {
        if !self.is_detached(vm) {
            self.set_data(vm, 0);
            self.set_byte_length(vm, 0);
            self.set_max_byte_length(vm, 0);
            vm.release_host(HostId(self.host(vm)));
        }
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
    fn start(self, vm: &Vm) -> *mut u8 {
        vm.sandbox_base.wrapping_add((self.data(vm) >> ArrayBuffer::DATA_SHIFT) as usize)
    }

    /// Empty once detached.
    #[inline(always)]
    pub fn bytes(self, vm: &Vm) -> &[u8] {
        // SAFETY: the buffer owns that many initialized bytes. Writing or freeing them needs `&mut Vm`.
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
}
