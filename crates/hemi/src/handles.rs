//! Handles are indices into the isolate's tables of roots, so no raw reference ever leaves the engine.

use crate::termination::Deadline;
use crate::{HandleScope, Platform};
use hemi_vm::{Value, Vm};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

/// Stands for an isolate, in handles that may outlive it.
#[derive(Debug)]
pub(crate) struct Owner {
    pub(crate) platform: Arc<dyn Platform>,
    pub(crate) deadline: Mutex<Deadline>,
    /// Slots of [`Global`]s that were dropped, perhaps on another thread.
    dropped: Mutex<Vec<u32>>,
}

impl Owner {
    pub(crate) fn new(platform: Arc<dyn Platform>) -> Arc<Owner> {
        Arc::new(Owner { platform, deadline: Mutex::default(), dropped: Mutex::default() })
    }

    pub(crate) fn release_dropped(&self, vm: &mut Vm) {
        let mut dropped = self.dropped.lock().unwrap_or_else(PoisonError::into_inner);
        dropped.drain(..).for_each(|slot| vm.handles().release_persistent(slot));
    }

    pub(crate) fn check(&self, other: &Owner) {
        assert!(std::ptr::eq(self, other), "the handle belongs to another isolate");
    }
}

/// A JavaScript value that stays alive until its [`HandleScope`] ends. It cannot leave the scope:
///
/// ```compile_fail
/// # let mut isolate = hemi::Isolate::new(Default::default()).unwrap();
/// # let context = hemi::Context::new(&mut isolate);
/// let escaped = isolate.scope(&context, |scope| scope.object());
/// ```
///
/// Using it with another isolate panics.
#[derive(Clone, Copy, Debug)]
pub struct Local<'s> {
    pub(crate) slot: u32,
    pub(crate) owner: &'s Owner,
    pub(crate) not_send: PhantomData<*const ()>,
}

/// A JavaScript value that stays alive until this is dropped.
#[derive(Debug)]
pub struct Global {
    slot: u32,
    owner: Arc<Owner>,
}

impl Global {
    pub fn new(scope: &mut HandleScope<'_>, local: Local<'_>) -> Global {
        let value = scope.value(local);
        Global::from_value(scope.vm, scope.owner, value)
    }

    pub(crate) fn from_value(vm: &mut Vm, owner: &Arc<Owner>, value: Value) -> Global {
        owner.release_dropped(vm);
        Global { slot: vm.handles().persist(value), owner: owner.clone() }
    }

    /// # Panics
    /// If `scope` belongs to another isolate.
    pub fn get<'s>(&self, scope: &mut HandleScope<'s>) -> Local<'s> {
        let value = self.value(scope.vm, scope.owner);
        scope.local(value)
    }

    pub(crate) fn value(&self, vm: &mut Vm, owner: &Owner) -> Value {
        self.owner.check(owner);
        vm.handles().get_persistent(self.slot)
    }
}

impl Drop for Global {
    fn drop(&mut self) {
        self.owner.dropped.lock().unwrap_or_else(PoisonError::into_inner).push(self.slot);
    }
}
