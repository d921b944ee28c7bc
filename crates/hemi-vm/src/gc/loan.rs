//! Counts Rust memory that a builtin holds while scripts run.
//!
//! [`Vm::reserve`] only asks whether there is room. That is not enough for a buffer that lives across a callback: the
//! callback can call the same builtin again, and each level would be told that the same room is free.

use crate::{JsResult, Vm};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Less is not worth counting: the stack bounds how many loans there can be.
const MIN_BYTES: usize = 1024;

/// Bytes that count toward the heap limit until this is dropped.
#[derive(Default)]
pub struct Loan {
    total: Option<Arc<AtomicUsize>>,
    bytes: usize,
}

impl Loan {
    /// Ends the script if `bytes` in all do not fit.
    #[inline]
    pub fn raise_to(&mut self, vm: &mut Vm, bytes: usize) -> JsResult<()> {
        if bytes > self.bytes.max(MIN_BYTES) {
            vm.reserve_exactly(bytes - self.bytes)?;
            self.total.get_or_insert_with(|| vm.lent_bytes.clone()).fetch_add(bytes - self.bytes, Relaxed);
            self.bytes = bytes;
        }
        Ok(())
    }
}

impl Drop for Loan {
    #[inline]
    fn drop(&mut self) {
        if let Some(total) = &self.total {
            total.fetch_sub(self.bytes, Relaxed);
        }
    }
}
