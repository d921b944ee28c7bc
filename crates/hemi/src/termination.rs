//! Stopping a script from outside: by a handle, or at a deadline.

use crate::handles::Owner;
use crate::platform::lock;
use crate::{Error, Isolate};
use hemi_base::Guard;
use hemi_vm::{Mailbox, Vm};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Stops an isolate's script from any thread.
#[derive(Clone, Debug)]
pub struct TerminationHandle(Arc<Guard>, Arc<Mailbox>);

impl TerminationHandle {
    /// Ends the running script, or else the next, with [`Error::Terminated`]. Scripts cannot catch that, and the
    /// isolate stays usable.
    pub fn terminate(&self) {
        self.0.interrupt();
        self.1.ring();
    }
}

#[derive(Debug, Default)]
pub(crate) struct Deadline {
    /// Tells the present deadline's alarm from one that rang just as it was replaced.
    generation: u64,
    has_passed: bool,
}

impl Isolate {
    pub fn termination_handle(&self) -> TerminationHandle {
        TerminationHandle(self.vm.guard().clone(), self.vm.mailbox().clone())
    }

    /// From `deadline` on, the running script and every later one ends with [`Error::TimedOut`], which scripts cannot
    /// catch. Setting another deadline, or `None`, makes the isolate usable again.
    ///
    /// ```
    /// # use hemi::{Context, Error, Isolate, Script};
    /// # use std::time::{Duration, Instant};
    /// let mut isolate = Isolate::new(Default::default()).unwrap();
    /// let context = Context::new(&mut isolate);
    /// isolate.set_deadline(Some(Instant::now() + Duration::from_millis(10)));
    /// let result = isolate.scope(&context, |scope| Script::compile(scope, "spin.js", "for (;;);")?.run(scope).map(drop));
    /// assert!(matches!(result, Err(Error::TimedOut)));
    /// ```
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.alarm = None;
        let generation = {
            let mut state = lock(&self.owner.deadline);
            if std::mem::take(&mut state.has_passed) {
                self.vm.enter(Vm::take_termination);
            }
            state.generation += 1;
            state.generation
        };
        let Some(deadline) = deadline else { return };
        let (owner, handle) = (self.owner.clone(), self.termination_handle());
        let expire = move || {
            let mut state = lock(&owner.deadline);
            if state.generation == generation {
                state.has_passed = true;
                handle.terminate();
            }
        };
        if deadline <= Instant::now() {
            return expire();
        }
        self.alarm = Some(self.owner.platform.set_alarm(deadline, Box::new(expire)));
    }

    /// Sets the [deadline](Isolate::set_deadline) to `timeout` from now.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.set_deadline(Instant::now().checked_add(timeout));
    }
}

impl Owner {
    /// The error for a termination that the VM has just given up. A passed deadline interrupts it again.
    pub(crate) fn termination_error(&self, vm: &Vm, unless_late: Error) -> Error {
        if !lock(&self.deadline).has_passed {
            return unless_late;
        }
        vm.guard().interrupt();
        if matches!(unless_late, Error::Terminated) { Error::TimedOut } else { unless_late }
    }
}
