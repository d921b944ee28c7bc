//! The default platform: a pool whose threads start when there is work for them.

use super::{Platform, WorkerTask, contain, lock};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

const MAX_DEFAULT_THREADS: usize = 8;

/// The system's clocks, and a pool of threads that ends when this is dropped.
#[derive(Debug)]
pub struct DefaultPlatform {
    started: Instant,
    pool: Mutex<Option<Pool>>,
    max_threads: Option<NonZeroUsize>,
}

#[derive(Debug)]
struct Pool {
    sender: Sender<WorkerTask>,
    shared: Arc<Shared>,
    threads: usize,
    max_threads: usize,
}

#[derive(Debug)]
struct Shared {
    receiver: Mutex<Receiver<WorkerTask>>,
    unfinished: AtomicUsize,
}

impl DefaultPlatform {
    /// Without `max_threads`, the pool has one thread fewer than the machine has processors, from one to eight.
    pub fn new(max_threads: Option<NonZeroUsize>) -> Arc<DefaultPlatform> {
        Arc::new(DefaultPlatform { started: Instant::now(), pool: Mutex::default(), max_threads })
    }

    /// The process's own platform, which isolates use unless they are given another.
    pub fn shared() -> Arc<DefaultPlatform> {
        static SHARED: LazyLock<Arc<DefaultPlatform>> = LazyLock::new(|| DefaultPlatform::new(None));
        SHARED.clone()
    }

    fn new_pool(&self) -> Pool {
        let spare =
            || std::thread::available_parallelism().map_or(1, |all| all.get() - 1).clamp(1, MAX_DEFAULT_THREADS);
        let (sender, receiver) = channel();
        let shared = Arc::new(Shared { receiver: Mutex::new(receiver), unfinished: AtomicUsize::new(0) });
        Pool { sender, shared, threads: 0, max_threads: self.max_threads.map_or_else(spare, NonZeroUsize::get) }
    }
}

impl Shared {
    fn work(&self) {
        for task in std::iter::from_fn(|| lock(&self.receiver).recv().ok()) {
            contain(task);
            self.unfinished.fetch_sub(1, Relaxed);
        }
    }
}

impl Platform for DefaultPlatform {
    fn post_worker_task(&self, task: WorkerTask) {
        let mut guard = lock(&self.pool);
        let pool = guard.get_or_insert_with(|| self.new_pool());
        if pool.shared.unfinished.load(Relaxed) >= pool.threads && pool.threads < pool.max_threads {
            let shared = pool.shared.clone();
            let thread = std::thread::Builder::new().name("hemi-worker".into()).spawn(move || shared.work());
            pool.threads += usize::from(thread.is_ok());
        }
        if pool.threads == 0 {
            // The system refuses a thread.
            drop(guard);
            return task();
        }
        pool.shared.unfinished.fetch_add(1, Relaxed);
        pool.sender.send(task).expect("the pool holds the receiver");
    }

    fn monotonic_time(&self) -> Duration {
        self.started.elapsed()
    }
}
