//! `setTimeout` and `clearTimeout`.

use hemi::{Arguments, Error, Global, HandleScope, Local};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// As on the web, a longer delay counts as none.
const MAX_MILLISECONDS: f64 = i32::MAX as f64;

struct Timer {
    callback: Global,
    arguments: Vec<Global>,
}

#[derive(Default)]
struct Queue {
    /// By deadline and id, so that timers with one deadline run in the order they were set.
    timers: BTreeMap<(Instant, u64), Timer>,
    deadlines: HashMap<u64, Instant>,
    last_id: u64,
}

impl Queue {
    fn remove(&mut self, id: u64) -> Option<Timer> {
        self.timers.remove(&(self.deadlines.remove(&id)?, id))
    }

    fn first(&self) -> Option<(Instant, u64)> {
        self.timers.keys().next().copied()
    }
}

#[derive(Clone, Default)]
pub struct Timers(Arc<Mutex<Queue>>);

impl Timers {
    pub fn install(scope: &mut HandleScope<'_>) -> Result<Timers, Error> {
        let timers = Timers::default();
        for (name, method) in [("setTimeout", Timers::set as Method), ("clearTimeout", Timers::clear)] {
            let timers = timers.clone();
            let function = scope.function(name, move |scope, args| method(&timers, scope, args));
            scope.global().define_hidden(scope, name, function)?;
        }
        Ok(timers)
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.queue().first().map(|(deadline, _)| deadline)
    }

    /// Runs the timer with the earliest deadline, due or not.
    pub fn run_next(&self, scope: &mut HandleScope<'_>) -> Result<(), Error> {
        let first = self.queue().first();
        let Some(timer) = first.and_then(|(_, id)| self.queue().remove(id)) else { return Ok(()) };
        let arguments: Vec<_> = timer.arguments.iter().map(|argument| argument.get(scope)).collect();
        let this = scope.undefined();
        timer.callback.get(scope).call(scope, this, &arguments).map(drop)
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set<'s>(&self, scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
        if !args.get(scope, 0).is_function(scope) {
            return Err(Error::Type("The callback of setTimeout must be a function".to_owned()));
        }
        let delay = Some(args.get(scope, 1).to_number(scope)?).filter(|it| (0.0..=MAX_MILLISECONDS).contains(it));
        let deadline = Instant::now() + Duration::from_secs_f64(delay.unwrap_or(0.0).abs() / 1000.0);
        let mut keep = |index| {
            let argument = args.get(scope, index);
            Global::new(scope, argument)
        };
        let timer = Timer { callback: keep(0), arguments: (2..args.len()).map(keep).collect() };
        let queue = &mut *self.queue();
        queue.last_id += 1;
        queue.deadlines.insert(queue.last_id, deadline);
        queue.timers.insert((deadline, queue.last_id), timer);
        Ok(scope.number(queue.last_id as f64))
    }

    fn clear<'s>(&self, scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
        if let Some(id) = args.get(scope, 0).as_number(scope) {
            self.queue().remove(id as u64);
        }
        Ok(scope.undefined())
    }
}

type Method = for<'s> fn(&Timers, &mut HandleScope<'s>, &Arguments<'_>) -> Result<Local<'s>, Error>;
