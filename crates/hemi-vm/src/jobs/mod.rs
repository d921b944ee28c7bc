//! The microtask queue.

mod observer;

pub use observer::PromiseEvent;

use crate::vm::Root;
use crate::{JsResult, Promise, PromiseState, Value, Vm, promise};
use std::collections::VecDeque;

#[derive(Clone, Copy)]
pub(crate) enum Job {
    Fulfilled,
    Rejected,
    Thenable,
}

/// All values here are roots.
#[derive(Default)]
pub(crate) struct Jobs {
    queue: VecDeque<(Job, [Value; 3])>,
    /// Promises that had no handler when they were rejected.
    rejected: VecDeque<Value>,
    /// The queue's capacity that the heap has been charged for.
    charged: usize,
    pub(crate) observer: observer::Observer,
}

impl Jobs {
    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.queue.iter_mut().flat_map(|(_, values)| values).chain(&mut self.rejected).chain(self.observer.values_mut())
    }

    pub(crate) fn clear(&mut self) {
        self.queue.clear();
        self.rejected.clear();
    }
}

impl Vm {
    #[inline]
    pub(crate) fn enqueue(&mut self, job: Job, values: [Value; 3]) {
        self.jobs.queue.push_back((job, values));
        if let Some(grown @ 1..) = self.jobs.queue.capacity().checked_sub(self.jobs.charged) {
            self.jobs.charged += grown;
            self.heap.charge_external(grown * size_of::<(Job, [Value; 3])>());
        }
    }

    /// Runs jobs until there are none. If one throws, the rest stay queued.
    pub fn run_microtasks(&mut self) -> JsResult<()> {
        self.deliver_promise_events()?;
        // A job is read a word at a time, as it was written. A wider load would wait for those stores to finish.
        while let Some(&(job, [first, second, third])) = self.jobs.queue.front() {
            self.jobs.queue.pop_front();
            self.poll()?;
            match self.jobs.observer.is_on {
                true => self.run_observed_job(job, [first, second, third])?,
                false => self.run_job(job, [first, second, third])?,
            }
        }
        self.clear_kept_objects();
        Ok(())
    }

    #[inline(always)]
    fn run_job(&mut self, job: Job, values: [Value; 3]) -> JsResult<()> {
        self.set_root(Root::RunningJob, values[2]);
        let result = match job {
            Job::Thenable => promise::run_thenable(self, values),
            _ => promise::run_reaction(self, matches!(job, Job::Fulfilled), values),
        };
        self.set_root(Root::RunningJob, Value::UNDEFINED);
        result
    }

    /// Whether [`Vm::run_microtasks`] has anything to do.
    #[inline]
    pub fn has_microtasks(&self) -> bool {
        !self.jobs.queue.is_empty()
            || self.jobs.observer.has_events()
            || !self.roots[Root::KeptDuringJob as usize].is_hole()
    }

    pub(crate) fn note_unhandled_rejection(&mut self, promise: Promise) {
        self.note_promise(PromiseEvent::RejectWithNoHandler, promise);
        // Most get a handler a moment later. Dropping those before the list grows keeps it short.
        let mut rejected = std::mem::take(&mut self.jobs.rejected);
        if rejected.len() == rejected.capacity() {
            rejected.retain(|earlier| !earlier.assume::<Promise>().is_handled(self));
            rejected.reserve(rejected.len());
        }
        rejected.push_back(promise.into());
        self.jobs.rejected = rejected;
    }

    /// The reason of the oldest rejected promise that still has no handler, and has not been taken.
    pub fn take_unhandled_rejection(&mut self) -> Option<Value> {
        while let Some(promise) = self.jobs.rejected.pop_front().map(Value::assume::<Promise>) {
            if let (PromiseState::Rejected(reason), false) = (promise.state(self), promise.is_handled(self)) {
                return Some(reason);
            }
        }
        None
    }
}
