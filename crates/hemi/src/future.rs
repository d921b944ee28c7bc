//! Rust futures, which the isolate polls among its tasks, and the isolate as a future for any executor.

use crate::handles::Owner;
use crate::platform::Contained;
use crate::tasks::Task;
use crate::{Context, Error, FromJs, Global, HandleScope, IntoJs, Isolate, Local, TypedFn};
use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::{self, Poll, Wake, Waker};

/// What a running future holds beside itself, roughly.
const OVERHEAD_BYTES: usize = 256;

#[derive(Default)]
struct Futures {
    running: HashMap<u64, Running>,
    last_id: u64,
}

struct Running {
    future: Contained<Pin<Box<dyn Future<Output = Task> + Send>>>,
    context: Context,
}

/// Waking a future posts the task that polls it.
struct Poller {
    id: u64,
    owner: Arc<Owner>,
    is_posted: AtomicBool,
}

impl Wake for Poller {
    fn wake(self: Arc<Poller>) {
        if !self.is_posted.swap(true, SeqCst) {
            self.owner.clone().post(Box::new(move |scope| self.poll(scope)));
        }
    }
}

impl Poller {
    fn poll(self: Arc<Poller>, scope: &mut HandleScope<'_>) -> Result<(), Error> {
        self.is_posted.store(false, SeqCst);
        let (id, waker, Futures { running, .. }) = (self.id, Waker::from(self), scope.vm.extension());
        let Some(entry) = running.get_mut(&id) else { return Ok(()) };
        let Poll::Ready(finish) = entry.future.as_mut().poll(&mut task::Context::from_waker(&waker)) else {
            return Ok(());
        };
        let context = running.remove(&id).expect("it was just polled").context;
        scope.in_context(&context, |scope| finish(scope).into_js(scope)).map(drop)
    }
}

impl<'s> HandleScope<'s> {
    /// Polls `future` among the isolate's tasks, and then gives its output to `finish`, in this context. The future is
    /// dropped with the isolate.
    pub fn spawn<F: Future<Output: Send> + Send + 'static>(
        &mut self,
        future: F,
        finish: impl FnOnce(&mut HandleScope<'_>, F::Output) -> Result<(), Error> + Send + 'static,
    ) {
        let future = async move {
            let output = future.await;
            Box::new(move |scope: &mut HandleScope<'_>| finish(scope, output)) as Task
        };
        let running = Running { future: Contained::new(Box::pin(future)), context: self.context() };
        let futures: &mut Futures = self.vm.extension();
        futures.last_id += 1;
        futures.running.insert(futures.last_id, running);
        Arc::new(Poller { id: futures.last_id, owner: self.owner.clone(), is_posted: false.into() }).wake();
    }

    /// A promise of the future's output. An `Err` rejects it.
    pub fn promise_of<F: Future<Output: IntoJs + Send> + Send + 'static>(&mut self, future: F) -> Local<'s> {
        let (promise, resolver) = self.promise();
        let cell: hemi_vm::Promise = self.value(promise).assume();
        // So that a script which starts futures without end meets the heap limit.
        self.vm.attach(cell, (), size_of::<F>() + OVERHEAD_BYTES);
        self.spawn(future, |scope, output| resolver.settle(scope, output));
        promise
    }

    /// A function that converts its arguments, starts the future that `body` makes, and returns a promise of its
    /// output.
    pub fn async_function<F, S>(&mut self, name: &str, body: F) -> Local<'s>
    where
        F: TypedFn<S, Output: Future<Output: IntoJs + Send> + Send + 'static>,
    {
        self.native::<_, false>(name, F::LENGTH, move |scope, args| match body.call(scope, args) {
            Ok(future) => Ok(scope.promise_of(future)),
            Err(error) => {
                let (promise, resolver) = scope.promise();
                resolver.settle(scope, Err::<(), _>(error)).map(|()| promise)
            }
        })
    }

    pub(crate) fn has_futures(&mut self) -> bool {
        !self.vm.extension::<Futures>().running.is_empty()
    }
}

/// These futures work on any executor, and are `Send`. Scripts run inside their `poll`, so give the isolate a
/// [deadline](Isolate::set_deadline), which also ends the waiting.
impl Isolate {
    /// Awaits `value` as a script would, running tasks meanwhile. Fails if nothing is left that could settle it.
    ///
    /// ```
    /// # futures_executor::block_on(async {
    /// # let mut isolate = hemi::Isolate::new(Default::default())?;
    /// # let context = hemi::Context::new(&mut isolate);
    /// let promise = isolate.scope(&context, |scope| {
    ///     let double = scope.async_function("double", |n: u32| async move { n * 2 });
    ///     scope.global().set(scope, "double", double)?;
    ///     scope.eval("double(20).then(n => n + 2)")
    /// })?;
    /// assert_eq!(isolate.resolve::<u32>(&context, &promise).await?, 42);
    /// # Ok::<_, hemi::Error>(()) }).unwrap();
    /// ```
    pub async fn resolve<T>(&mut self, context: &Context, value: &Global) -> Result<T, Error>
    where
        T: for<'s> FromJs<'s> + Send + 'static,
    {
        let mut outcome = pin!(self.scope(context, |scope| value.get(scope).into_future(scope))?);
        let check = |task: &mut task::Context<'_>, is_idle| match outcome.as_mut().poll(task) {
            Poll::Pending if is_idle => Poll::Ready(Err(crate::promise::never_settles())),
            polled => polled,
        };
        self.drive(context, check).await?
    }

    /// Runs tasks until `future` is ready.
    pub async fn run_until<F: Future>(&mut self, context: &Context, future: F) -> Result<F::Output, Error> {
        let mut future = pin!(future);
        self.drive(context, |task, _| future.as_mut().poll(task)).await
    }

    /// Runs tasks until none is [pending](HandleScope::has_pending_tasks).
    pub async fn run_event_loop(&mut self, context: &Context) -> Result<(), Error> {
        self.drive(context, |_, is_idle| if is_idle { Poll::Ready(()) } else { Poll::Pending }).await
    }

    async fn drive<T>(
        &mut self,
        context: &Context,
        mut check: impl FnMut(&mut task::Context<'_>, bool) -> Poll<T>,
    ) -> Result<T, Error> {
        let mut alarm = None;
        poll_fn(|task| {
            self.scope(context, |scope| {
                scope.wake_for_tasks(task.waker());
                scope.run_tasks()?;
                let polled = check(task, !scope.has_pending_tasks());
                let wake_time = polled.is_pending().then(|| scope.next_task_deadline()).flatten();
                let waker = task.waker().clone();
                let next = wake_time.map(|time| scope.owner.platform.set_alarm(time, Box::new(|| waker.wake())));
                drop(std::mem::replace(&mut alarm, next));
                polled.map(Ok)
            })
        })
        .await
    }
}
