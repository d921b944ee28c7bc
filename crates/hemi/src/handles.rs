//! Handles are indices into the isolate's tables of roots, so no raw reference ever leaves the engine.

use crate::platform::{contain, lock};
use crate::tasks::Queue;
use crate::termination::Deadline;
use crate::{HandleScope, MicrotasksPolicy, Platform, WorkerTask};
use hemi_vm::{Mailbox, Services, Value, Vm};
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

/// The part of an isolate that other threads reach. It stands for the isolate in handles, which may outlive that.
pub(crate) struct Owner {
    pub(crate) platform: Arc<dyn Platform>,
    pub(crate) mailbox: Arc<Mailbox>,
    pub(crate) microtasks_policy: MicrotasksPolicy,
    pub(crate) deadline: Mutex<Deadline>,
    pub(crate) tasks: Mutex<Queue>,
    /// Slots of [`Global`]s that were dropped, perhaps on another thread.
    dropped: Mutex<Vec<u32>>,
}

impl Owner {
    pub(crate) fn new(platform: Arc<dyn Platform>, mailbox: Arc<Mailbox>, policy: MicrotasksPolicy) -> Arc<Owner> {
        let (deadline, tasks, dropped) = Default::default();
        Arc::new(Owner { platform, mailbox, microtasks_policy: policy, deadline, tasks, dropped })
    }

    pub(crate) fn release_dropped(&self, vm: &mut Vm) {
        lock(&self.dropped).drain(..).for_each(|slot| vm.handles().release_persistent(slot));
    }

    #[inline(always)]
    pub(crate) fn check(&self, other: &Owner) {
        assert!(std::ptr::eq(self, other), "the handle belongs to another isolate");
    }
}

impl Services for Owner {
    fn post_job(&self, job: WorkerTask) {
        contain(|| self.platform.post_worker_task(job));
    }

    fn wall_time(&self) -> SystemTime {
        self.platform.wall_time()
    }
}

impl fmt::Debug for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "isolate {self:p}")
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
    pub(crate) slot: u32,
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
    #[inline]
    pub fn get<'s>(&self, scope: &mut HandleScope<'s>) -> Local<'s> {
        let value = self.value(scope.vm, scope.owner);
        scope.local(value)
    }

    pub(crate) fn belongs_to(&self, owner: &Arc<Owner>) -> bool {
        Arc::ptr_eq(&self.owner, owner)
    }

    #[inline]
    pub(crate) fn value(&self, vm: &mut Vm, owner: &Owner) -> Value {
        self.owner.check(owner);
        vm.handles().get_persistent(self.slot)
    }
}

impl Drop for Global {
    fn drop(&mut self) {
        lock(&self.owner.dropped).push(self.slot);
    }
}
