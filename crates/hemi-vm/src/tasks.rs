//! Work that arises outside any script: the end of an `Atomics.waitAsync`, and finalization callbacks. The host runs
//! it between its own tasks. Here too is the one way in which an isolate's thread sleeps.

use crate::{ArrayBuffer, ElementType, JsResult, Promise, SharedMemory, Value, Vm};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::time::Instant;

/// Names one wait of one isolate.
pub(crate) type Ticket = u64;

/// How other threads reach an isolate that may be asleep.
#[derive(Debug, Default)]
pub struct Mailbox {
    mail: Mutex<Mail>,
    bell: Condvar,
}

#[derive(Debug, Default)]
struct Mail {
    woken: Vec<Ticket>,
    has_rung: bool,
    waker: Option<Waker>,
}

impl Mailbox {
    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends the isolate's sleep, or else its next.
    pub fn ring(&self) {
        let mut mail = self.mail();
        mail.has_rung = true;
        let waker = mail.waker.take();
        drop(mail);
        self.bell.notify_one();
        waker.into_iter().for_each(Waker::wake);
    }

    /// For a host that sleeps in an executor: the next ring wakes its task.
    pub fn wake_on_ring(&self, waker: &Waker) {
        self.mail().waker = Some(waker.clone());
    }

    pub(crate) fn post(&self, ticket: Ticket) {
        self.mail().woken.push(ticket);
        self.ring();
    }

    fn take(&self, ticket: Ticket) -> bool {
        self.mail().woken.extract_if(.., |woken| *woken == ticket).next().is_some()
    }

    fn sleep(&self, deadline: Option<Instant>) {
        let is_quiet = |mail: &mut Mail| !std::mem::take(&mut mail.has_rung);
        match deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())) {
            Some(timeout) => drop(self.bell.wait_timeout_while(self.mail(), timeout, is_quiet)),
            None => drop(self.bell.wait_while(self.mail(), is_quiet)),
        }
    }
}

/// An element of a shared buffer, and the bits that it must hold for a wait to begin.
#[derive(Clone, Copy)]
pub struct WaitCondition {
    pub buffer: ArrayBuffer,
    pub offset: u32,
    pub element: ElementType,
    pub expected: u64,
}

impl WaitCondition {
    pub fn holds(self, vm: &Vm) -> bool {
        let bits = self.buffer.update_atomically(vm, self.offset, self.element, |_| None);
        bits == self.element.truncate(self.expected)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitResult {
    Notified,
    NotEqual,
    TimedOut,
}

impl WaitResult {
    pub fn to_value(self, vm: &mut Vm) -> Value {
        let text = match self {
            WaitResult::Notified => "ok",
            WaitResult::NotEqual => "not-equal",
            WaitResult::TimedOut => "timed-out",
        };
        vm.string(text).into()
    }
}

struct AsyncWait {
    /// A persistent handle.
    promise: u32,
    memory: Arc<SharedMemory>,
    offset: u32,
    deadline: Option<Instant>,
}

/// What one wait holds outside the heap, roughly.
const ASYNC_WAIT_BYTES: usize = 160;

#[derive(Default)]
pub(crate) struct Tasks {
    mailbox: Arc<Mailbox>,
    last_ticket: Ticket,
    waits: BTreeMap<Ticket, AsyncWait>,
    deadlines: BTreeSet<(Instant, Ticket)>,
}

impl Vm {
    pub fn mailbox(&self) -> &Arc<Mailbox> {
        &self.tasks.mailbox
    }

    fn enlist(&mut self, condition: WaitCondition) -> Option<(Arc<SharedMemory>, Ticket)> {
        self.tasks.last_ticket += 1;
        let memory = condition.buffer.shared_memory(self).expect("only shared memory is waited on");
        let ticket = self.tasks.last_ticket;
        let is_listed = memory.enlist(condition.offset, self.mailbox(), ticket, || condition.holds(self));
        is_listed.then(|| (memory.clone(), ticket))
    }

    /// <https://tc39.es/ecma262/#sec-dowait>, blocking the thread.
    pub fn wait(&mut self, condition: WaitCondition, deadline: Option<Instant>) -> JsResult<WaitResult> {
        let Some((memory, ticket)) = self.enlist(condition) else { return Ok(WaitResult::NotEqual) };
        while !self.mailbox().take(ticket) {
            let polled = self.poll();
            let gives_up = polled.is_err() || deadline.is_some_and(|deadline| Instant::now() >= deadline);
            if !gives_up {
                self.mailbox().sleep(deadline);
                continue;
            }
            let is_cancelled = memory.cancel(condition.offset, self.mailbox(), ticket);
            self.mailbox().take(ticket);
            return polled.map(|()| if is_cancelled { WaitResult::TimedOut } else { WaitResult::Notified });
        }
        Ok(WaitResult::Notified)
    }

    /// A promise of the wait's result, unless the condition does not hold.
    pub fn wait_async(&mut self, condition: WaitCondition, deadline: Option<Instant>) -> Option<Promise> {
        let (memory, ticket) = self.enlist(condition)?;
        let promise = Promise::new(self);
        let wait =
            AsyncWait { promise: self.handles.persist(promise.into()), memory, offset: condition.offset, deadline };
        self.tasks.waits.insert(ticket, wait);
        self.tasks.deadlines.extend(deadline.map(|deadline| (deadline, ticket)));
        self.heap.charge_external(ASYNC_WAIT_BYTES);
        Some(promise)
    }

    /// Wakes at most `count` waiters, and says how many. This isolate's own are resolved at once.
    pub fn notify(&mut self, buffer: ArrayBuffer, offset: u32, count: usize) -> JsResult<usize> {
        let woken = buffer.shared_memory(self).map_or(0, |memory| memory.notify(offset, count));
        self.resolve_woken_waits().map(|()| woken)
    }

    fn resolve_woken_waits(&mut self) -> JsResult<()> {
        let woken = std::mem::take(&mut self.mailbox().mail().woken);
        woken.into_iter().try_for_each(|ticket| self.resolve_wait(ticket, WaitResult::Notified))
    }

    fn resolve_wait(&mut self, ticket: Ticket, result: WaitResult) -> JsResult<()> {
        let wait = self.tasks.waits.remove(&ticket).expect("a wait ends once");
        if let Some(deadline) = wait.deadline {
            self.tasks.deadlines.remove(&(deadline, ticket));
        }
        let promise: Promise = self.handles.get_persistent(wait.promise).assume();
        self.handles.release_persistent(wait.promise);
        self.heap.release_external(ASYNC_WAIT_BYTES);
        let result = result.to_value(self);
        promise.resolve(self, result)
    }

    /// Runs the tasks that are due, and the jobs that they lead to.
    pub fn run_tasks(&mut self) -> JsResult<()> {
        self.resolve_woken_waits()?;
        while let Some((_, ticket)) = self.tasks.deadlines.first().copied().filter(|first| first.0 <= Instant::now()) {
            let wait = &self.tasks.waits[&ticket];
            if wait.memory.cancel(wait.offset, self.mailbox(), ticket) {
                self.resolve_wait(ticket, WaitResult::TimedOut)?;
            } else {
                self.resolve_woken_waits()?;
            }
        }
        self.run_microtasks()?;
        self.run_finalizers()?;
        self.run_microtasks()
    }

    /// Whether an `Atomics.waitAsync` is yet to end.
    pub fn has_pending_waits(&self) -> bool {
        !self.tasks.waits.is_empty()
    }

    /// When the first of them times out.
    pub fn next_task_deadline(&self) -> Option<Instant> {
        self.tasks.deadlines.first().map(|first| first.0)
    }

    /// Sleeps until `limit`, or until a task may be due.
    pub fn wait_for_tasks(&mut self, limit: Option<Instant>) -> JsResult<()> {
        self.poll()?;
        if self.mailbox().mail().woken.is_empty() && !self.has_finalizers_due() {
            self.mailbox().sleep(limit.into_iter().chain(self.next_task_deadline()).min());
        }
        self.poll()
    }
}
