//! Runs promise jobs, imports, timers and the engine's own tasks until there are none.

use crate::modules::Modules;
use crate::timers::Timers;
use hemi::{Error, HandleScope};
use std::time::Instant;

/// An `Atomics.waitAsync` with no timeout keeps the loop going only while `has_peers`: no one else could end it.
pub fn run(
    scope: &mut HandleScope<'_>,
    timers: &Timers,
    mut modules: Option<&mut Modules>,
    fails_on_rejection: bool,
    has_peers: impl Fn() -> bool,
) -> Result<(), Error> {
    loop {
        scope.run_microtasks()?;
        scope.run_tasks()?;
        if let Some(error) = scope.take_unhandled_rejection().filter(|_| fails_on_rejection) {
            return Err(error);
        }
        if let Some(modules) = &mut modules
            && scope.nested(|scope| modules.run_next_import(scope))?
        {
            continue;
        }
        let is_waiting = scope.next_task_deadline().is_some() || (scope.has_pending_waits() && has_peers());
        match timers.next_deadline() {
            Some(deadline) if deadline <= Instant::now() => scope.nested(|scope| timers.run_next(scope))?,
            None if !is_waiting => return Ok(()),
            limit => scope.wait_for_tasks(limit)?,
        }
    }
}
