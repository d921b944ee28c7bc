//! Foreground tasks: work that any thread posts, and that the isolate's own runs between scripts.

use crate::handles::Owner;
use crate::platform::lock;
use crate::{Error, HandleScope, Isolate};
use hemi_vm::Vm;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::task::Waker;
use std::time::{Duration, Instant};

pub(crate) type Task = Box<dyn FnOnce(&mut HandleScope<'_>) -> Result<(), Error> + Send>;

/// Tasks are dropped outside its lock, because one may own a [`TaskRunner`].
#[derive(Default)]
pub(crate) struct Queue {
    ready: VecDeque<Task>,
    /// By the platform's time, and then in the order of posting.
    delayed: BTreeMap<(Duration, u64), Task>,
    last_id: u64,
    idle: VecDeque<Task>,
    runners: usize,
    is_closed: bool,
}

impl Owner {
    fn enqueue(&self, task: Task, add: impl FnOnce(&mut Queue, Task)) {
        let mut queue = lock(&self.tasks);
        if !queue.is_closed {
            add(&mut queue, task);
            drop(queue);
            self.mailbox.ring();
        }
    }

    pub(crate) fn post(&self, task: Task) {
        self.enqueue(task, |queue, task| queue.ready.push_back(task));
    }

    /// Tasks may hold handles, which hold this.
    pub(crate) fn close_tasks(&self) {
        let mut queue = lock(&self.tasks);
        let emptied = Queue { is_closed: true, runners: queue.runners, ..Queue::default() };
        let _tasks = std::mem::replace(&mut *queue, emptied);
        drop(queue);
    }
}

/// Posts tasks to an isolate from any thread. Once the isolate is gone they are dropped.
///
/// While one exists the isolate [has pending tasks](HandleScope::has_pending_tasks), as a channel is open while it has
/// a sender.
#[derive(Debug)]
pub struct TaskRunner(Arc<Owner>);

impl TaskRunner {
    fn new(owner: &Arc<Owner>) -> TaskRunner {
        lock(&owner.tasks).runners += 1;
        TaskRunner(owner.clone())
    }

    /// For the next [`HandleScope::run_tasks`], in whose context it runs.
    pub fn post_task(&self, task: impl FnOnce(&mut HandleScope<'_>) -> Result<(), Error> + Send + 'static) {
        self.0.post(Box::new(task));
    }

    /// For when `delay` has passed on the platform's clock.
    pub fn post_delayed_task(
        &self,
        delay: Duration,
        task: impl FnOnce(&mut HandleScope<'_>) -> Result<(), Error> + Send + 'static,
    ) {
        let due = self.0.platform.monotonic_time().saturating_add(delay);
        self.0.enqueue(Box::new(task), |queue, task| {
            queue.last_id += 1;
            queue.delayed.insert((due, queue.last_id), task);
        });
    }

    /// For [`HandleScope::run_idle_tasks`].
    pub fn post_idle_task(&self, task: impl FnOnce(&mut HandleScope<'_>) -> Result<(), Error> + Send + 'static) {
        self.0.enqueue(Box::new(task), |queue, task| queue.idle.push_back(task));
    }
}

impl Clone for TaskRunner {
    fn clone(&self) -> TaskRunner {
        TaskRunner::new(&self.0)
    }
}

impl Drop for TaskRunner {
    fn drop(&mut self) {
        lock(&self.0.tasks).runners -= 1;
        self.0.mailbox.ring();
    }
}

impl Isolate {
    pub fn task_runner(&self) -> TaskRunner {
        TaskRunner::new(&self.owner)
    }
}

impl HandleScope<'_> {
    pub fn task_runner(&self) -> TaskRunner {
        TaskRunner::new(self.owner)
    }

    /// One turn of an event loop. It ends `Atomics.waitAsync`, calls `FinalizationRegistry` callbacks, and runs the
    /// tasks and futures that are due, with microtasks after each. What they post waits for the next turn.
    pub fn run_tasks(&mut self) -> Result<(), Error> {
        self.attempt(Vm::poll)?;
        let finished = self.attempt(Vm::run_tasks);
        self.report_uncaught(finished)?;
        let owner = self.owner;
        let due = {
            let queue = &mut *lock(&owner.tasks);
            if !queue.delayed.is_empty() {
                let later = queue.delayed.split_off(&(owner.platform.monotonic_time(), u64::MAX));
                queue.ready.extend(std::mem::replace(&mut queue.delayed, later).into_values());
            }
            queue.ready.len()
        };
        std::iter::from_fn(|| lock(&owner.tasks).ready.pop_front()).take(due).try_for_each(|task| self.run_task(task))
    }

    /// Runs idle tasks until there are none, or `time` has passed.
    pub fn run_idle_tasks(&mut self, time: Duration) -> Result<(), Error> {
        let owner = self.owner;
        let end = owner.platform.monotonic_time().saturating_add(time);
        let next = || (owner.platform.monotonic_time() < end).then(|| lock(&owner.tasks).idle.pop_front())?;
        std::iter::from_fn(next).try_for_each(|task| self.run_task(task))
    }

    fn run_task(&mut self, task: Task) -> Result<(), Error> {
        let owner = self.owner;
        let finished = self.attempt(|vm| HandleScope::call_hook(vm, owner, task));
        self.report_uncaught(finished)?;
        self.run_microtasks()
    }

    /// Runs tasks, and sleeps between them, until none is [pending](HandleScope::has_pending_tasks).
    pub fn run_event_loop(&mut self) -> Result<(), Error> {
        while self.run_tasks().map(|()| self.has_pending_tasks())? {
            self.wait_for_tasks(None)?;
        }
        Ok(())
    }

    /// Whether more may come for [`HandleScope::run_tasks`]: a task, a future or a wait is unfinished, or a
    /// [`TaskRunner`] exists.
    pub fn has_pending_tasks(&mut self) -> bool {
        let is_expecting = |queue: &Queue| queue.runners > 0 || !queue.ready.is_empty() || !queue.delayed.is_empty();
        self.has_futures()
            || self.has_pending_waits()
            || self.vm.has_finalizers_due()
            || is_expecting(&lock(&self.owner.tasks))
    }

    /// Whether an `Atomics.waitAsync` is yet to end.
    pub fn has_pending_waits(&self) -> bool {
        self.vm.has_pending_waits()
    }

    /// When an event loop that is about to sleep must wake, for a task or for the timeout of a wait.
    pub fn next_task_deadline(&self) -> Option<Instant> {
        let queue = lock(&self.owner.tasks);
        if !queue.ready.is_empty() || self.vm.has_finalizers_due() {
            return Some(Instant::now());
        }
        let delayed = queue.delayed.keys().next().and_then(|&(due, _)| self.owner.platform.wake_time(due));
        delayed.into_iter().chain(self.vm.next_task_deadline()).min()
    }

    /// Sleeps until `limit` at most, and less if a task may be due or the isolate is terminated.
    pub fn wait_for_tasks(&mut self, limit: Option<Instant>) -> Result<(), Error> {
        let limit = limit.into_iter().chain(self.next_task_deadline()).min();
        self.attempt(|vm| vm.wait_for_tasks(limit))
    }

    /// For an event loop that sleeps elsewhere: `waker` is woken once, when a task is next posted or the isolate is
    /// terminated. Call it before [`HandleScope::run_tasks`], so that nothing is missed.
    pub fn wake_for_tasks(&self, waker: &Waker) {
        self.owner.mailbox.wake_on_ring(waker);
    }
}
