use crate::platform::lock;
use crate::{Isolate, TerminationHandle};
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

/// An isolate that threads take turns with, each through a [`Locker`]. Clones stand for the same isolate.
#[derive(Clone)]
pub struct SharedIsolate {
    isolate: Arc<Mutex<Isolate>>,
    termination: TerminationHandle,
}

impl SharedIsolate {
    pub fn new(isolate: Isolate) -> SharedIsolate {
        SharedIsolate { termination: isolate.termination_handle(), isolate: Arc::new(Mutex::new(isolate)) }
    }

    /// It needs no lock, so it can stop the thread that has one.
    pub fn termination_handle(&self) -> &TerminationHandle {
        &self.termination
    }
}

/// One thread's turn with a [`SharedIsolate`].
pub struct Locker<'a>(MutexGuard<'a, Isolate>);

impl<'a> Locker<'a> {
    /// Waits for the isolate. A thread that has it already must not ask again.
    pub fn new(shared: &'a SharedIsolate) -> Locker<'a> {
        Locker(lock(&shared.isolate))
    }

    /// `None` if the isolate is in use.
    pub fn try_new(shared: &'a SharedIsolate) -> Option<Locker<'a>> {
        match shared.isolate.try_lock() {
            Ok(isolate) => Some(Locker(isolate)),
            Err(TryLockError::Poisoned(error)) => Some(Locker(error.into_inner())),
            Err(TryLockError::WouldBlock) => None,
        }
    }
}

impl Deref for Locker<'_> {
    type Target = Isolate;

    fn deref(&self) -> &Isolate {
        &self.0
    }
}

impl DerefMut for Locker<'_> {
    fn deref_mut(&mut self) -> &mut Isolate {
        &mut self.0
    }
}
