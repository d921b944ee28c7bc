//! The thread that rings the process's alarms.

use super::{Alarm, WorkerTask, contain, lock};
use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Instant;

struct Timer {
    alarms: BTreeMap<(Instant, u64), WorkerTask>,
    last_id: u64,
    has_thread: bool,
    /// When the thread will wake by itself. A later alarm need not disturb it, so most deadlines cost no system call.
    wakes_at: Option<Instant>,
}

static TIMER: Mutex<Timer> =
    Mutex::new(Timer { alarms: BTreeMap::new(), last_id: 0, has_thread: false, wakes_at: None });
static CHANGED: Condvar = Condvar::new();

pub(super) fn set(time: Instant, task: WorkerTask) -> Alarm {
    let mut timer = lock(&TIMER);
    timer.has_thread = timer.has_thread || std::thread::Builder::new().name("hemi-timer".into()).spawn(run).is_ok();
    if !timer.has_thread {
        // A deadline that comes early is safer than one that never comes.
        drop(timer);
        task();
        return Alarm(None);
    }
    timer.last_id += 1;
    let key = (time, timer.last_id);
    timer.alarms.insert(key, task);
    if timer.wakes_at.is_none_or(|planned| time < planned) {
        timer.wakes_at = Some(time);
        CHANGED.notify_one();
    }
    Alarm::new(move || {
        // Bound, so that what the task owns is dropped outside the lock.
        let _task = lock(&TIMER).alarms.remove(&key);
    })
}

fn run() {
    loop {
        let (mut timer, now) = (lock(&TIMER), Instant::now());
        if let Some(task) = timer.alarms.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
        {
            drop(timer);
            contain(task);
            continue;
        }
        let first = timer.alarms.keys().next().map(|key| key.0);
        timer.wakes_at = first.into_iter().chain(timer.wakes_at.filter(|&planned| planned > now)).min();
        match timer.wakes_at {
            Some(time) => drop(CHANGED.wait_timeout(timer, time - now)),
            None => drop(CHANGED.wait(timer).unwrap_or_else(PoisonError::into_inner)),
        }
    }
}
