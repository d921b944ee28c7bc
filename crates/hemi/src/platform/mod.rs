//! What isolates ask of the system: threads, clocks and randomness.

mod delayed;
mod pool;
mod predictable;
mod timer;

pub use delayed::DelayedTasksPlatform;
pub use pool::DefaultPlatform;
pub use predictable::PredictablePlatform;

use std::fmt::Debug;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

/// Work for another thread.
pub type WorkerTask = Box<dyn FnOnce() + Send>;

/// Threads, clocks and randomness, for any number of isolates. Implement it to run the engine's background work on a
/// pool of your own, or to give scripts another clock.
pub trait Platform: Debug + Send + Sync {
    /// Runs `task` on any thread, perhaps before returning. The optimizing compiler works this way.
    fn post_worker_task(&self, task: WorkerTask);

    /// The time since some fixed moment. It never goes back.
    fn monotonic_time(&self) -> Duration;

    /// What `Date.now` and `Temporal.Now` read.
    fn wall_time(&self) -> SystemTime {
        SystemTime::now()
    }

    /// When a thread that waits for [`Platform::monotonic_time`] to reach `time` should wake, if ever.
    fn wake_time(&self, time: Duration) -> Option<Instant> {
        Instant::now().checked_add(time.saturating_sub(self.monotonic_time()))
    }

    /// The seed of `Math.random`, for isolates that are given none. `None` leaves it to the system.
    fn random_seed(&self) -> Option<u64> {
        None
    }

    /// Runs `task`, which is brief, at `time` unless the [`Alarm`] has been dropped. Deadlines rely on this, so it must
    /// not wait for a busy pool. By default one thread serves the process, and starts with the first alarm.
    fn set_alarm(&self, time: Instant, task: WorkerTask) -> Alarm {
        timer::set(time, task)
    }
}

/// Cancels a [`Platform::set_alarm`] when it is dropped.
#[must_use = "dropping an alarm cancels it"]
pub struct Alarm(Option<WorkerTask>);

impl Alarm {
    pub fn new(cancel: impl FnOnce() + Send + 'static) -> Alarm {
        Alarm(Some(Box::new(cancel)))
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        if let Some(cancel) = self.0.take() {
            cancel();
        }
    }
}

/// Names the process's machine code for Linux's `perf`, in `/tmp/perf-PID.map`. Call it before making isolates.
pub fn enable_perf_map() -> std::io::Result<()> {
    hemi_jit::enable_perf_map()
}

/// For state that no panic can leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs the host's code where a panic must not unwind: in the collector, or on a thread that others rely on.
pub(crate) fn contain<R>(body: impl FnOnce() -> R) -> Option<R> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(body)).ok()
}

/// The host's data in the heap. The collector drops it, so a panic in its `Drop` is contained.
pub(crate) struct Contained<T>(Option<T>);

impl<T> Contained<T> {
    pub(crate) fn new(value: T) -> Contained<T> {
        Contained(Some(value))
    }
}

impl<T> Deref for Contained<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0.as_ref().expect("it is there until the drop")
    }
}

impl<T> DerefMut for Contained<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("it is there until the drop")
    }
}

impl<T> Drop for Contained<T> {
    fn drop(&mut self) {
        contain(|| drop(self.0.take()));
    }
}
