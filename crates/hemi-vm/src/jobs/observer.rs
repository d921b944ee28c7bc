//! Promise hooks, and the context value that follows promise jobs. Until either is used, they cost a test of one flag.
//!
//! Invariant: the hook runs only between jobs. Promises are made and settled in places where running JavaScript would
//! break the runtime's assumptions, so events wait in a queue.

use super::Job;
use crate::{Coroutine, JsResult, Kind, Promise, Value, ValueArray, Vm};
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromiseEvent {
    Init,
    Settle,
    Before,
    After,
    RejectWithNoHandler,
    HandlerAddedAfterReject,
}

/// Given the event, its promise, and `undefined` or for `Init` the promise whose `then` made it.
pub type PromiseHook = dyn Fn(&mut Vm, PromiseEvent, [Value; 2]) -> JsResult<()> + Send + Sync;

/// A job's target is wrapped in a list of this length with its context value. No other target is such a list.
const WRAPPED_LEN: u32 = 3;
const EVENT_BYTES: usize = 2 * size_of::<(PromiseEvent, [Value; 2])>();

#[derive(Default)]
pub(crate) struct Observer {
    pub(crate) is_on: bool,
    hook: Option<Arc<PromiseHook>>,
    /// Whether the hook wants more than the events of rejection.
    wants_all: bool,
    /// The hook is not told of what it does itself.
    is_in_hook: bool,
    events: VecDeque<(PromiseEvent, [Value; 2])>,
    context: Option<Value>,
}

impl Observer {
    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.events.iter_mut().flat_map(|(_, values)| values).chain(&mut self.context)
    }

    pub(super) fn has_events(&self) -> bool {
        !self.events.is_empty()
    }
}

impl Vm {
    pub fn set_promise_hook(&mut self, hook: Arc<PromiseHook>, wants_all: bool) {
        let observer = &mut self.jobs.observer;
        (observer.is_on, observer.hook, observer.wants_all) = (true, Some(hook), wants_all);
    }

    pub fn job_context(&self) -> Value {
        self.jobs.observer.context.unwrap_or(Value::UNDEFINED)
    }

    /// The jobs that are arranged from now on will run with `value` as their context.
    pub fn set_job_context(&mut self, value: Value) {
        self.jobs.observer.is_on = true;
        self.jobs.observer.context = Some(value).filter(|value| !value.is_undefined());
    }

    #[inline(always)]
    pub fn note_promise(&mut self, event: PromiseEvent, promise: Promise) {
        if self.jobs.observer.is_on {
            self.queue_event(event, promise.into());
        }
    }

    #[cold]
    fn queue_event(&mut self, event: PromiseEvent, promise: Value) {
        let observer = &mut self.jobs.observer;
        let is_rejection = matches!(event, PromiseEvent::RejectWithNoHandler | PromiseEvent::HandlerAddedAfterReject);
        if observer.hook.is_some() && (is_rejection || (observer.wants_all && !observer.is_in_hook)) {
            observer.events.push_back((event, [promise, Value::UNDEFINED]));
            self.heap.charge_external(EVENT_BYTES);
        }
    }

    /// Notes that `source` gets a reaction, and gives what to store as its target.
    #[cold]
    pub(crate) fn observe_reaction(&mut self, source: Promise, target: Value) -> Value {
        if let Some((PromiseEvent::Init, [promise, parent])) = self.jobs.observer.events.back_mut()
            && *promise == target
        {
            *parent = source.into();
        }
        if source.is_rejected(self) && !source.is_handled(self) {
            self.queue_event(PromiseEvent::HandlerAddedAfterReject, source.into());
        }
        self.with_job_context(target)
    }

    #[inline(always)]
    pub(crate) fn with_job_context(&mut self, target: Value) -> Value {
        #[cold]
        fn wrap(vm: &mut Vm, target: Value, context: Value) -> Value {
            ValueArray::from_slice(vm, &[target, context, Value::HOLE]).into()
        }
        self.jobs.observer.context.map_or(target, |context| wrap(self, target, context))
    }

    /// The opposite of [`Vm::with_job_context`].
    pub(crate) fn split_job_context(&self, target: Value) -> (Value, Option<Value>) {
        let list = (!target.is_object() && !target.is_undefined()).then(|| target.assume::<ValueArray>());
        match list.filter(|list| list.len(self) == WRAPPED_LEN) {
            Some(list) => (list.get(self, 0), Some(list.get(self, 1))),
            None => (target, None),
        }
    }

    #[inline]
    pub(super) fn deliver_promise_events(&mut self) -> JsResult<()> {
        let observer = &self.jobs.observer;
        if !observer.has_events() || observer.is_in_hook {
            return Ok(());
        }
        let hook = observer.hook.clone().expect("events are queued only for a hook");
        while let Some((event, values)) = self.jobs.observer.events.pop_front() {
            self.heap.release_external(EVENT_BYTES);
            self.jobs.observer.is_in_hook = true;
            let result = self.poll().and_then(|()| hook(self, event, values));
            self.jobs.observer.is_in_hook = false;
            result?;
        }
        Ok(())
    }

    #[cold]
    pub(super) fn run_observed_job(&mut self, job: Job, [first, second, target]: [Value; 3]) -> JsResult<()> {
        let (target, context) = self.split_job_context(target);
        let awaiting = |vm: &Vm| {
            target.as_object().filter(|object| object.kind(vm) == Kind::AsyncFunction)?;
            target.assume::<Coroutine>().outlet(vm).downcast(vm)
        };
        let promise = target.downcast::<Promise>(self).or_else(|| awaiting(self));
        let tell = |vm: &mut Vm, event| {
            promise.inspect(|&promise| vm.note_promise(event, promise));
            vm.deliver_promise_events()
        };
        let outer = std::mem::replace(&mut self.jobs.observer.context, context);
        let result = tell(self, PromiseEvent::Before)
            .and_then(|()| self.run_job(job, [first, second, target]))
            .and_then(|()| tell(self, PromiseEvent::After));
        self.jobs.observer.context = outer;
        result
    }
}
