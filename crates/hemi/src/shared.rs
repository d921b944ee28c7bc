//! Memory that isolates share, and the tasks that come of it.

use crate::{Error, HandleScope, Local};
use hemi_vm::{ArrayBuffer, Known};
use std::sync::Arc;
use std::time::Instant;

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

    /// Runs the engine's own tasks that are due, and then promise jobs. The tasks end `Atomics.waitAsync` and call
    /// `FinalizationRegistry` callbacks. An event loop calls this at each turn.
    pub fn run_tasks(&mut self) -> Result<(), Error> {
        self.attempt(hemi_vm::Vm::run_tasks)
    }

    /// Whether an `Atomics.waitAsync` is yet to end.
    pub fn has_pending_waits(&self) -> bool {
        self.vm.has_pending_waits()
    }

    /// When the first of those times out.
    pub fn next_task_deadline(&self) -> Option<Instant> {
        self.vm.next_task_deadline()
    }

    /// Sleeps until `limit` at most, and less if a task may be due or the isolate is terminated.
    pub fn wait_for_tasks(&mut self, limit: Option<Instant>) -> Result<(), Error> {
        self.attempt(|vm| vm.wait_for_tasks(limit))
    }
}
