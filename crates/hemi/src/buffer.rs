//! Bytes in and out of ArrayBuffers, without a copy.

use crate::platform::contain;
use crate::{Error, HandleScope, IntoJs, Local};
use hemi_vm::{ArrayBuffer, Buffer, BufferView, JsResult, Kind, Known, Object, Value, Vm};
use std::fmt::Debug;
use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

/// Decides whether an isolate may have another buffer. One allocator can hold many isolates to one budget.
///
/// It does not supply the memory: the bytes of every buffer lie in the sandbox.
pub trait ArrayBufferAllocator: Debug + Send + Sync {
    /// A refusal is asked again after a collection, and then is a `RangeError` in the script.
    fn allocate(&self, len: usize) -> bool;
    /// Called once for each allocation that was allowed, on any thread.
    fn free(&self, len: usize);
}

struct Lease(Arc<dyn ArrayBufferAllocator>, usize);

impl Drop for Lease {
    fn drop(&mut self) {
        contain(|| self.0.free(self.1));
    }
}

pub(crate) fn install_allocator(vm: &mut Vm, allocator: Arc<dyn ArrayBufferAllocator>) {
    vm.hooks.admit_buffer = Some(Box::new(move |len| {
        contain(|| allocator.allocate(len))?.then(|| Box::new(Lease(allocator.clone(), len)) as _)
    }));
}

/// The contents of an ArrayBuffer, while Rust owns them. It can go to another thread, to be filled or read there, and
/// [`IntoJs`] makes it an ArrayBuffer again. Only an isolate in another sandbox has to copy it.
#[derive(Debug)]
pub struct BackingStore {
    bytes: Buffer,
    len: usize,
}

impl BackingStore {
    /// Shortens it, as after a read that did not fill it.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    fn into_buffer(self, vm: &mut Vm) -> JsResult<ArrayBuffer> {
        if !self.bytes.lies_in(vm.cage().sandbox()) {
            return copy_to_buffer(vm, &self);
        }
        vm.reserve(self.bytes.len())?;
        let buffer: ArrayBuffer = vm.create(Known::ArrayBufferPrototype);
        buffer.adopt(vm, self.bytes, self.len as u32);
        Ok(buffer)
    }
}

impl Deref for BackingStore {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl DerefMut for BackingStore {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }
}

impl IntoJs for BackingStore {
    fn into_js<'s>(self, scope: &mut HandleScope<'s>) -> Result<Local<'s>, Error> {
        let buffer = scope.attempt(|vm| self.into_buffer(vm))?;
        Ok(scope.local(buffer))
    }
}

pub(crate) fn copy_to_buffer(vm: &mut Vm, bytes: &[u8]) -> JsResult<ArrayBuffer> {
    let buffer: ArrayBuffer = vm.create(Known::ArrayBufferPrototype);
    buffer.allocate(vm, bytes.len() as u64, None)?;
    buffer.bytes_mut(vm).copy_from_slice(bytes);
    Ok(buffer)
}

pub(crate) fn byte_view(vm: &mut Vm, buffer: ArrayBuffer) -> Value {
    let shape = vm.instance_shape(Known::Uint8ArrayPrototype, Kind::Uint8Array, BufferView::SIZE);
    let view: BufferView = Object::with_shape(vm, shape).downcast(vm).expect("the shape's kind");
    view.init(vm, buffer, 0, Some(buffer.byte_length(vm)));
    view.into()
}

/// Shared bytes are left out: another thread may write them, so no slice of them may exist.
pub(crate) fn locate_bytes(vm: &Vm, value: Value) -> Option<(ArrayBuffer, Range<usize>)> {
    let (buffer, range) = match value.downcast::<BufferView>(vm) {
        Some(view) => (view.buffer(vm), view.byte_range(vm)),
        None => value.downcast::<ArrayBuffer>(vm).map(|buffer| (buffer, 0..buffer.byte_length(vm) as usize))?,
    };
    (!buffer.is_shared(vm)).then_some((buffer, if range.is_empty() { 0..0 } else { range }))
}

impl<'s> HandleScope<'s> {
    /// `len` zero bytes. Fails if the isolate has no room for a buffer of them.
    pub fn backing_store(&mut self, len: usize) -> Result<BackingStore, Error> {
        Ok(BackingStore { bytes: self.attempt(|vm| vm.zeroed_bytes(len as u64))?, len })
    }

    /// A `Uint8Array` over the whole of `store`.
    pub fn uint8_array(&mut self, store: BackingStore) -> Result<Local<'s>, Error> {
        let view = self.attempt(|vm| store.into_buffer(vm).map(|buffer| byte_view(vm, buffer)))?;
        Ok(self.local(view))
    }
}

impl Local<'_> {
    /// The bytes of an ArrayBuffer, a typed array or a DataView, in place. `None` for anything else, and for shared
    /// memory. No script can run while they are borrowed.
    pub fn bytes<'a>(self, scope: &'a mut HandleScope<'_>) -> Option<&'a mut [u8]> {
        let value = scope.value(self);
        let (buffer, range) = locate_bytes(scope.vm, value)?;
        buffer.bytes_mut(scope.vm).get_mut(range)
    }

    /// Takes an ArrayBuffer's bytes, which leaves it and its views empty. `None` if that has been done. Fails for any
    /// other value.
    pub fn detach(self, scope: &mut HandleScope<'_>) -> Result<Option<BackingStore>, Error> {
        self.with(scope, |vm, value| {
            let buffer = value.downcast::<ArrayBuffer>(vm).filter(|buffer| !buffer.is_shared(vm));
            let buffer = buffer.ok_or_else(|| vm.type_error("Only an ArrayBuffer can be detached"))?;
            let len = buffer.byte_length(vm) as usize;
            Ok(buffer.take_bytes(vm).map(|bytes| BackingStore { bytes, len }))
        })
    }
}
