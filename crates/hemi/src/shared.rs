//! Memory that isolates share.

use crate::{Error, HandleScope, Local};
use hemi_vm::{ArrayBuffer, Known};
use std::sync::Arc;

/// The contents of a `SharedArrayBuffer`. Send it to another thread to give an isolate there the same bytes.
#[derive(Clone, Debug)]
pub struct SharedMemory(Arc<hemi_vm::SharedMemory>);

impl Local<'_> {
    /// The contents, if the value is a `SharedArrayBuffer`.
    pub fn as_shared_memory(self, scope: &mut HandleScope<'_>) -> Option<SharedMemory> {
        let buffer: ArrayBuffer = scope.value(self).downcast(scope.vm)?;
        buffer.shared_memory(scope.vm).cloned().map(SharedMemory)
    }
}

impl<'s> HandleScope<'s> {
    /// A `SharedArrayBuffer` of `memory`. Fails unless that comes from an isolate in the same sandbox, as the first
    /// 128 living isolates of one [`IsolateGroup`](crate::IsolateGroup) are.
    pub fn shared_array_buffer(&mut self, memory: &SharedMemory) -> Result<Local<'s>, Error> {
        let buffer: ArrayBuffer = self.vm.create(Known::SharedArrayBufferPrototype);
        self.attempt(|vm| buffer.share(vm, memory.0.clone()))?;
        Ok(self.local(buffer))
    }
}
