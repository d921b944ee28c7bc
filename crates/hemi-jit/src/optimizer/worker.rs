//! The thread that generates optimized code for all the isolates of a process. It starts with the first job.

use std::sync::LazyLock;
use std::sync::mpsc::{SendError, Sender, channel};

type Job = Box<dyn FnOnce() + Send>;

static JOBS: LazyLock<Sender<Job>> = LazyLock::new(|| {
    let (sender, receiver) = channel::<Job>();
    // If the system refuses a thread, the receiver is dropped, and each job runs where it is submitted.
    _ = std::thread::Builder::new().name("hemi-optimizer".into()).spawn(|| receiver.into_iter().for_each(|job| job()));
    sender
});

pub fn submit(job: impl FnOnce() + Send + 'static) {
    if let Err(SendError(job)) = JOBS.send(Box::new(job)) {
        job();
    }
}
