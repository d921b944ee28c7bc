//! Promises and microtasks.

use crate::platform::lock;
use crate::{Error, FromJs, Global, HandleScope, IntoJs, Local};
use futures_channel::oneshot;
use hemi_vm::{Promise, Value, Vm};
use std::sync::{Arc, Mutex};

/// When promise jobs run. They also run after each task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MicrotasksPolicy {
    /// When a script, a module or a call that the host started has returned, and did not throw.
    #[default]
    Auto,
    /// In [`HandleScope::run_microtasks`].
    Explicit,
}

#[derive(Clone, Copy, Debug)]
pub enum PromiseState<'s> {
    Pending,
    Fulfilled(Local<'s>),
    Rejected(Local<'s>),
}

/// Settles one promise. It can wait on any thread, and come back in a [task](crate::TaskRunner).
#[derive(Debug)]
pub struct PromiseResolver(Global);

impl PromiseResolver {
    /// Resolves the promise with `outcome`, or rejects it if that is an `Err`. Fails only if the script is being ended.
    pub fn settle(self, scope: &mut HandleScope<'_>, outcome: impl IntoJs) -> Result<(), Error> {
        let outcome = scope.raw(outcome).map_err(|error| error.throw(scope));
        let promise = hemi_vm::Capability::Own(self.0.value(scope.vm, scope.owner).assume());
        scope.attempt(|vm| vm.catch(outcome).and_then(|outcome| promise.settle(vm, outcome)))
    }
}

pub(crate) fn never_settles() -> Error {
    Error::Message("the promise can never settle".to_owned())
}

impl<'s> HandleScope<'s> {
    /// `Promise.withResolvers()`
    pub fn promise(&mut self) -> (Local<'s>, PromiseResolver) {
        let promise = Promise::new(self.vm);
        (self.local(promise), PromiseResolver(Global::from_value(self.vm, self.owner, promise.into())))
    }

    /// Runs promise jobs until there are none.
    pub fn run_microtasks(&mut self) -> Result<(), Error> {
        self.attempt(Vm::run_microtasks)
    }

    /// The oldest rejection that no handler has been attached to. Each is given once.
    pub fn take_unhandled_rejection(&mut self) -> Option<Error> {
        let reason = self.vm.take_unhandled_rejection()?;
        Some(Error::thrown(self, reason))
    }

    /// The value that was set when the running job was arranged, by `then` or `await`, or has been set since.
    pub fn continuation_preserved_embedder_data(&mut self) -> Local<'s> {
        self.local(self.vm.job_context())
    }

    /// Sets a value that follows promise jobs, as `AsyncLocalStorage` needs.
    pub fn set_continuation_preserved_embedder_data(&mut self, data: Local<'_>) {
        let data = self.value(data);
        self.vm.set_job_context(data);
    }
}

impl Local<'_> {
    /// `None` if the value is not a promise.
    pub fn promise_state<'s>(self, scope: &mut HandleScope<'s>) -> Option<PromiseState<'s>> {
        Some(match scope.value(self).downcast::<Promise>(scope.vm)?.state(scope.vm) {
            hemi_vm::PromiseState::Pending => PromiseState::Pending,
            hemi_vm::PromiseState::Fulfilled(value) => PromiseState::Fulfilled(scope.local(value)),
            hemi_vm::PromiseState::Rejected(reason) => PromiseState::Rejected(scope.local(reason)),
        })
    }

    /// `await value`, as a future that borrows nothing. Something else must run the isolate's tasks meanwhile;
    /// [`Isolate::resolve`](crate::Isolate::resolve) does both.
    pub fn into_future<T: for<'c> FromJs<'c> + Send + 'static>(
        self,
        scope: &mut HandleScope<'_>,
    ) -> Result<impl Future<Output = Result<T, Error>> + Send + use<T>, Error> {
        let promise = self.with(scope, Promise::from_value)?;
        let (sender, receiver) = oneshot::channel();
        let sender = Arc::new(Mutex::new(Some(sender)));
        let [on_fulfilled, on_rejected]: [Value; 2] = [true, false].map(|is_fulfilled| {
            let sender = sender.clone();
            let handler = scope.function("", move |scope, args| {
                let value = args.get(scope, 0);
                let outcome = if is_fulfilled { value.parse(scope) } else { Err(Error::from_value(scope, value)) };
                // The receiver may have lost interest.
                lock(&sender).take().map(|sender| sender.send(outcome));
                Ok(scope.undefined())
            });
            scope.value(handler)
        });
        promise.then(scope.vm, on_fulfilled, on_rejected, None);
        Ok(async { receiver.await.unwrap_or_else(|_| Err(never_settles())) })
    }
}
