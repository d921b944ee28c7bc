use super::{Alarm, Platform, WorkerTask, lock};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

/// Another platform, with a random wait before each worker task. It shakes out races, for testing.
#[derive(Debug)]
pub struct DelayedTasksPlatform {
    inner: Arc<dyn Platform>,
    max_delay: Duration,
    random: Mutex<fastrand::Rng>,
}

impl DelayedTasksPlatform {
    /// One `seed` gives one sequence of delays.
    pub fn new(inner: Arc<dyn Platform>, max_delay: Duration, seed: u64) -> Arc<DelayedTasksPlatform> {
        Arc::new(DelayedTasksPlatform { inner, max_delay, random: Mutex::new(fastrand::Rng::with_seed(seed)) })
    }
}

impl Platform for DelayedTasksPlatform {
    fn post_worker_task(&self, task: WorkerTask) {
        let delay = self.max_delay.mul_f64(lock(&self.random).f64());
        self.inner.post_worker_task(Box::new(move || {
            std::thread::sleep(delay);
            task();
        }));
    }

    fn monotonic_time(&self) -> Duration {
        self.inner.monotonic_time()
    }

    fn wall_time(&self) -> SystemTime {
        self.inner.wall_time()
    }

    fn wake_time(&self, time: Duration) -> Option<Instant> {
        self.inner.wake_time(time)
    }

    fn random_seed(&self) -> Option<u64> {
        self.inner.random_seed()
    }

    fn set_alarm(&self, time: Instant, task: WorkerTask) -> Alarm {
        self.inner.set_alarm(time, task)
    }
}
