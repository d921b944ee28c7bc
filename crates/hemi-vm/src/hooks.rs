//! What the embedder supplies, and what it is told. Nothing here may run JavaScript or panic.

use crate::Vm;
use crate::feedback::Feedback;
use std::any::Any;
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

/// The embedder's threads and clock.
pub trait Services: Send + Sync {
    /// Runs `job` on any thread, perhaps before returning.
    fn post_job(&self, job: Box<dyn FnOnce() + Send>);
    fn wall_time(&self) -> SystemTime;
}

/// Machine code that a function has started to use.
pub struct NewCode {
    pub is_optimized: bool,
    pub function: String,
    pub range: Range<usize>,
}

/// Asked before a buffer of so many bytes is made. What it gives is dropped with the bytes; `None` refuses them.
pub type BufferHook = dyn Fn(usize) -> Option<Box<dyn Any + Send + Sync>> + Send;

#[derive(Default)]
pub struct Hooks {
    /// Without these, jobs run at once and the clock is the system's.
    pub services: Option<Arc<dyn Services>>,
    pub admit_buffer: Option<Box<BufferHook>>,
    /// Given the limit that is about to end the script, and gives the new one.
    pub near_heap_limit: Option<Box<dyn FnMut(usize) -> usize + Send>>,
    pub new_code: Option<Box<dyn Fn(NewCode) + Send>>,
    /// A collection may have made work for [`Vm::run_tasks`].
    pub finalizers_due: Option<Box<dyn Fn() + Send>>,
    /// A language tag that replaces the environment's.
    pub locale: Option<String>,
}

impl Vm {
    pub fn post_job(&self, job: impl FnOnce() + Send + 'static) {
        match &self.hooks.services {
            Some(services) => services.post_job(Box::new(job)),
            None => job(),
        }
    }

    pub fn wall_time(&self) -> SystemTime {
        self.hooks.services.as_ref().map_or_else(SystemTime::now, |services| services.wall_time())
    }

    pub(crate) fn report_code(&self, feedback: Feedback, range: Range<usize>, is_optimized: bool) {
        if let Some(report) = &self.hooks.new_code {
            report(NewCode { is_optimized, function: feedback.describe_function(self), range });
        }
    }

    /// Whether `bytes` more fit under the heap limit, if need be once the embedder has raised it.
    pub(crate) fn fits_under_raised_limit(&mut self, bytes: usize) -> bool {
        while !self.heap.has_room_for(bytes) {
            let limit = self.heap.limit();
            if !self.hooks.near_heap_limit.as_mut().is_some_and(|ask| self.heap.raise_limit(ask(limit))) {
                return false;
            }
        }
        true
    }
}
