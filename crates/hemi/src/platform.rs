use hemi_vm::IsolateGroup;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

/// What isolates share: the address space that their heaps lie in, and a clock.
#[derive(Debug)]
pub struct Platform {
    pub(crate) group: IsolateGroup,
    started: Instant,
}

impl Platform {
    pub fn new() -> Arc<Platform> {
        Arc::new(Platform { group: IsolateGroup::default(), started: Instant::now() })
    }

    /// The process's own platform, which isolates use unless they are given another.
    pub fn shared() -> Arc<Platform> {
        static SHARED: LazyLock<Arc<Platform>> = LazyLock::new(Platform::new);
        SHARED.clone()
    }

    /// Names the process's machine code for Linux's `perf`, in `/tmp/perf-PID.map`. Call it before making isolates.
    pub fn enable_perf_map() -> std::io::Result<()> {
        hemi_jit::enable_perf_map()
    }

    /// The time since the platform was made. It never goes back.
    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }
}
