//! What an isolate tells its host. A callback that is not set costs nothing.

use crate::platform::contain;
use crate::{Error, Exception, HandleScope, Isolate, Local, Tier};
use hemi_vm::{NewCode, PromiseEvent, Throw, Value};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub enum PromiseHookType<'s> {
    /// The promise was made, perhaps by the `then` of `parent`.
    Init {
        parent: Option<Local<'s>>,
    },
    /// It was fulfilled or rejected.
    Resolve,
    /// A job that will settle it, or resume its async function, is about to run.
    Before,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromiseRejectEvent {
    RejectWithNoHandler,
    HandlerAddedAfterReject,
}

/// A function has new machine code.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CodeEvent {
    pub tier: Tier,
    /// Its name, script, line and column.
    pub function: String,
    pub addresses: Range<usize>,
}

type Listener<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;
type Uncaught = dyn Fn(&mut HandleScope<'_>, &Exception) -> Result<(), Error> + Send + Sync;
type PromiseHook = dyn Fn(&mut HandleScope<'_>, PromiseHookType<'_>, Local<'_>) -> Result<(), Error> + Send + Sync;
type Rejection = dyn Fn(&mut HandleScope<'_>, PromiseRejectEvent, Local<'_>) -> Result<(), Error> + Send + Sync;

#[derive(Default)]
struct Callbacks {
    message: Listener<Exception>,
    fatal_error: Listener<Error>,
    uncaught: Option<Arc<Uncaught>>,
    promise: Option<Arc<PromiseHook>>,
    rejection: Option<Arc<Rejection>>,
}

impl Isolate {
    fn callbacks(&mut self) -> &mut Callbacks {
        self.vm.extension()
    }

    /// `listener` sees each exception that no script catches, before the host gets it as an error.
    pub fn set_message_listener(&mut self, listener: impl Fn(&Exception) + Send + Sync + 'static) {
        self.callbacks().message = Some(Arc::new(listener));
    }

    /// `callback` takes the exceptions of tasks, which have no caller. If it gives `Ok` the event loop goes on.
    pub fn set_uncaught_exception_callback(
        &mut self,
        callback: impl Fn(&mut HandleScope<'_>, &Exception) -> Result<(), Error> + Send + Sync + 'static,
    ) {
        self.callbacks().uncaught = Some(Arc::new(callback));
    }

    /// `handler` sees [`Error::HeapLimit`] and [`Error::Panicked`] before the host gets them. The process goes on.
    pub fn set_fatal_error_handler(&mut self, handler: impl Fn(&Error) + Send + Sync + 'static) {
        self.callbacks().fatal_error = Some(Arc::new(handler));
    }

    /// `callback` is given the heap limit when that is about to end the script, and may give a higher one.
    pub fn set_near_heap_limit_callback(&mut self, mut callback: impl FnMut(usize) -> usize + Send + 'static) {
        self.vm.hooks.near_heap_limit = Some(Box::new(move |limit| contain(|| callback(limit)).unwrap_or(limit)));
    }

    /// `handler` is told each time that a function moves to machine code.
    pub fn set_code_event_handler(&mut self, handler: impl Fn(CodeEvent) + Send + 'static) {
        self.vm.hooks.new_code = Some(Box::new(move |NewCode { is_optimized, function, range }| {
            let tier = if is_optimized { Tier::Optimizer } else { Tier::Baseline };
            contain(|| handler(CodeEvent { tier, function, addresses: range }));
        }));
    }

    /// `callback` is told, from inside a collection, that a `FinalizationRegistry` may have callbacks due. It should
    /// arrange for [`HandleScope::run_tasks`], which calls them.
    pub fn set_host_cleanup_finalization_registry_callback(&mut self, callback: impl Fn() + Send + 'static) {
        self.vm.hooks.finalizers_due = Some(Box::new(move || _ = contain(&callback)));
    }

    /// `hook` follows the life of every promise. It is called between microtasks, with events in their true order:
    /// what a job or a script did is told before the next job's `Before`.
    pub fn set_promise_hook(
        &mut self,
        hook: impl Fn(&mut HandleScope<'_>, PromiseHookType<'_>, Local<'_>) -> Result<(), Error> + Send + Sync + 'static,
    ) {
        self.callbacks().promise = Some(Arc::new(hook));
        self.observe_promises();
    }

    /// `callback` is given promises that were rejected with no handler, and again if they get one. It is called between
    /// microtasks, and takes the place of [`HandleScope::take_unhandled_rejection`].
    pub fn set_promise_reject_callback(
        &mut self,
        callback: impl Fn(&mut HandleScope<'_>, PromiseRejectEvent, Local<'_>) -> Result<(), Error> + Send + Sync + 'static,
    ) {
        self.callbacks().rejection = Some(Arc::new(callback));
        self.observe_promises();
    }

    fn observe_promises(&mut self) {
        let (owner, wants_all) = (self.owner.clone(), self.callbacks().promise.is_some());
        self.vm.set_promise_hook(
            Arc::new(move |vm, event, values| HandleScope::call_hook(vm, &owner, |scope| scope.tell(event, values))),
            wants_all,
        );
    }
}

impl HandleScope<'_> {
    fn tell(&mut self, event: PromiseEvent, [promise, parent]: [Value; 2]) -> Result<(), Error> {
        let (promise, parent) = (self.local(promise), parent.is_object().then(|| self.local(parent)));
        let kind = match event {
            PromiseEvent::Init => PromiseHookType::Init { parent },
            PromiseEvent::Settle => PromiseHookType::Resolve,
            PromiseEvent::Before => PromiseHookType::Before,
            PromiseEvent::After => PromiseHookType::After,
            PromiseEvent::RejectWithNoHandler => {
                return self.tell_rejection(PromiseRejectEvent::RejectWithNoHandler, promise);
            }
            PromiseEvent::HandlerAddedAfterReject => {
                return self.tell_rejection(PromiseRejectEvent::HandlerAddedAfterReject, promise);
            }
        };
        self.vm.extension::<Callbacks>().promise.clone().map_or(Ok(()), |hook| hook(self, kind, promise))
    }

    fn tell_rejection(&mut self, event: PromiseRejectEvent, promise: Local<'_>) -> Result<(), Error> {
        let Some(callback) = self.vm.extension::<Callbacks>().rejection.clone() else { return Ok(()) };
        while self.vm.take_unhandled_rejection().is_some() {}
        callback(self, event, promise)
    }

    /// Takes what is pending out of the VM, and tells the listeners if it is leaving the engine.
    #[cold]
    #[inline(never)]
    pub(crate) fn fail(&mut self, thrown: Throw) -> Error {
        let error = Error::take(self, thrown);
        match (&error, self.vm.extension::<Callbacks>()) {
            _ if !self.is_outermost => {}
            (Error::Exception(exception), Callbacks { message: Some(listener), .. }) => listener(exception),
            (Error::HeapLimit | Error::Panicked, Callbacks { fatal_error: Some(handler), .. }) => handler(&error),
            _ => {}
        }
        error
    }

    pub(crate) fn report_uncaught(&mut self, result: Result<(), Error>) -> Result<(), Error> {
        let Err(Error::Exception(exception)) = &result else { return result };
        let Some(callback) = self.vm.extension::<Callbacks>().uncaught.clone() else { return result };
        let owner = self.owner;
        self.attempt(|vm| HandleScope::call_hook(vm, owner, |scope| callback(scope, exception)))
    }
}
