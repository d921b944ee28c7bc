//! The contents of a SharedArrayBuffer, and the agents that wait on it:
//! <https://tc39.es/ecma262/#sec-waiterlist-records>.
//!
//! Invariant: a waiter is woken exactly once or not at all. Whoever takes it off the list, under the lock, decides:
//! a notifier posts its ticket before letting go, so a waiter that fails to cancel finds the ticket in its mailbox.

use crate::tasks::{Mailbox, Ticket};
use hashbrown::HashMap;
use hemi_heap::Buffer;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

#[derive(Debug)]
struct Waiter {
    mailbox: Weak<Mailbox>,
    ticket: Ticket,
}

/// Bytes that isolates of one sandbox use at once.
#[derive(Debug)]
pub struct SharedMemory {
    pub(crate) bytes: Buffer,
    length: AtomicU32,
    /// `None` if it cannot grow.
    pub(crate) max_length: Option<u32>,
    /// By byte offset, oldest first.
    waiters: Mutex<HashMap<u32, VecDeque<Waiter>>>,
}

impl SharedMemory {
    pub(crate) fn new(bytes: Buffer, length: u32, max_length: Option<u32>) -> Arc<SharedMemory> {
        Arc::new(SharedMemory { bytes, length: length.into(), max_length, waiters: Mutex::default() })
    }

    pub fn length(&self) -> u32 {
        self.length.load(SeqCst)
    }

    /// Fails if `length` is beyond the maximum, or the memory is longer already.
    pub fn grow(&self, length: u64) -> bool {
        self.max_length.is_some_and(|max| length <= max.into())
            && self.length.fetch_max(length as u32, SeqCst) <= length as u32
    }

    fn waiters(&self) -> MutexGuard<'_, HashMap<u32, VecDeque<Waiter>>> {
        self.waiters.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lists a waiter if `should_wait`, which no notification can come between.
    pub(crate) fn enlist(
        &self,
        offset: u32,
        mailbox: &Arc<Mailbox>,
        ticket: Ticket,
        should_wait: impl FnOnce() -> bool,
    ) -> bool {
        let mut waiters = self.waiters();
        should_wait() && {
            waiters.entry(offset).or_default().push_back(Waiter { mailbox: Arc::downgrade(mailbox), ticket });
            true
        }
    }

    /// Fails if the waiter has been woken.
    pub(crate) fn cancel(&self, offset: u32, mailbox: &Arc<Mailbox>, ticket: Ticket) -> bool {
        let is_wanted = |waiter: &Waiter| waiter.ticket == ticket && waiter.mailbox.as_ptr() == Arc::as_ptr(mailbox);
        self.with_list(offset, |list| list.iter().position(is_wanted).and_then(|index| list.remove(index)).is_some())
    }

    /// Wakes at most `count` waiters, and says how many.
    pub(crate) fn notify(&self, offset: u32, count: usize) -> usize {
        self.with_list(offset, |list| {
            // An isolate that was dropped while it waited does not count.
            let living =
                std::iter::from_fn(|| list.pop_front()).filter_map(|it| Some((it.mailbox.upgrade()?, it.ticket)));
            let mut woken = 0;
            for (mailbox, ticket) in living.take(count) {
                mailbox.post(ticket);
                woken += 1;
            }
            woken
        })
    }

    fn with_list<R: Default>(&self, offset: u32, body: impl FnOnce(&mut VecDeque<Waiter>) -> R) -> R {
        let mut waiters = self.waiters();
        let Some(list) = waiters.get_mut(&offset) else { return R::default() };
        let result = body(list);
        if list.is_empty() {
            waiters.remove(&offset);
        }
        result
    }
}
