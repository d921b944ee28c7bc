use super::{Platform, WorkerTask, lock};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

/// A script that spins until the time changes must not spin for ever.
const TICK: Duration = Duration::from_micros(10);
/// 2000-01-01T00:00:00Z.
const START: Duration = Duration::from_secs(946_684_800);

/// Makes runs repeatable. Worker tasks run at once on the thread that posts them, `Math.random` has a fixed seed, and
/// the clock starts at the year 2000, moves 10 µs at each reading, and jumps ahead when an event loop would sleep.
///
/// [Deadlines](crate::Isolate::set_deadline) keep to real time, so that they still stop a script.
#[derive(Debug)]
pub struct PredictablePlatform {
    seed: u64,
    elapsed: Mutex<Duration>,
}

impl PredictablePlatform {
    pub fn new(seed: u64) -> Arc<PredictablePlatform> {
        Arc::new(PredictablePlatform { seed, elapsed: Mutex::default() })
    }

    /// Moves the clock ahead, and gives the new [`Platform::monotonic_time`].
    pub fn advance(&self, step: Duration) -> Duration {
        let mut elapsed = lock(&self.elapsed);
        *elapsed = elapsed.saturating_add(step);
        *elapsed
    }
}

impl Platform for PredictablePlatform {
    fn post_worker_task(&self, task: WorkerTask) {
        task();
    }

    fn monotonic_time(&self) -> Duration {
        self.advance(TICK)
    }

    fn wall_time(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + START + self.monotonic_time()
    }

    fn wake_time(&self, time: Duration) -> Option<Instant> {
        let mut elapsed = lock(&self.elapsed);
        *elapsed = time.max(*elapsed);
        Some(Instant::now())
    }

    fn random_seed(&self) -> Option<u64> {
        Some(self.seed)
    }
}
