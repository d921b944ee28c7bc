//! `$262.agent`: scripts that run in isolates of their own, on other threads, and share memory with the first.

use crate::timers::Timers;
use crate::{host, report};
use hemi::{Arguments, Context, CreateParams, Error, HandleScope, Isolate, Local, Script, SharedMemory};
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The number that goes with a broadcast.
#[derive(Clone)]
enum Tag {
    Number(f64),
    BigInt(String),
}

type Broadcast = (SharedMemory, Option<Tag>);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the main script and all that it starts have in common.
pub struct Agents {
    params: CreateParams,
    /// Each has no room, so sending returns once that agent has the message, or has ended.
    listeners: Mutex<Vec<SyncSender<Broadcast>>>,
    reports: Mutex<VecDeque<String>>,
}

type Method<T> = for<'s> fn(&Arc<T>, &mut HandleScope<'s>, &Arguments<'_>) -> Result<Local<'s>, Error>;

fn define<T: Send + Sync + 'static>(
    scope: &mut HandleScope<'_>,
    owner: Local<'_>,
    state: &Arc<T>,
    methods: &[(&str, Method<T>)],
) -> Result<(), Error> {
    methods.iter().try_for_each(|&(name, method)| {
        let state = state.clone();
        let function = scope.function(name, move |scope, args| method(&state, scope, args));
        owner.define_hidden(scope, name, function)
    })
}

/// Installs `$262`, and gives its `agent` with the functions that both sides have.
fn install_common<'s>(scope: &mut HandleScope<'s>) -> Result<Local<'s>, Error> {
    let agent = scope.object();
    host::define(scope, agent, &[("sleep", sleep), ("monotonicNow", host::now)])?;
    crate::test262::install(scope)?.define_hidden(scope, "agent", agent)?;
    Ok(agent)
}

impl Agents {
    /// Installs the main script's `$262`. The agents' isolates are made with `params`.
    pub fn install(scope: &mut HandleScope<'_>, params: CreateParams) -> Result<Arc<Agents>, Error> {
        let agents = Arc::new(Agents { params, listeners: Mutex::default(), reports: Mutex::default() });
        let object = install_common(scope)?;
        define(scope, object, &agents, &[("start", start), ("broadcast", broadcast), ("getReport", get_report)])?;
        Ok(agents)
    }

    pub fn any_started(&self) -> bool {
        !lock(&self.listeners).is_empty()
    }

    fn run(
        self: &Arc<Agents>,
        scope: &mut HandleScope<'_>,
        source: String,
        inbox: Receiver<Broadcast>,
    ) -> Result<(), Error> {
        host::install(scope)?;
        let (timers, object) = (Timers::install(scope)?, install_common(scope)?);
        host::define(scope, object, &[("leaving", |scope, _| Ok(scope.undefined()))])?;
        define(scope, object, self, &[("report", report)])?;
        define(scope, object, &Arc::new(Mutex::new(inbox)), &[("receiveBroadcast", receive_broadcast)])?;
        Script::compile(scope, "[agent]", source)?.run(scope)?;
        crate::event_loop::run(scope, &timers, None, false, || true)
    }
}

fn start<'s>(agents: &Arc<Agents>, scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
    let failed = |error| Error::Message(format!("cannot start an agent: {error}"));
    let source = args.get(scope, 0).to_string(scope)?;
    let mut isolate = Isolate::new(agents.params.clone()).map_err(failed)?;
    let ((listener, inbox), shared) = (mpsc::sync_channel(0), agents.clone());
    let body = move || {
        let context = Context::new(&mut isolate);
        if let Err(error) = isolate.scope(&context, |scope| shared.run(scope, source, inbox)) {
            report::print_error(&report::uncaught(&error));
        }
    };
    std::thread::Builder::new().spawn(body).map_err(failed)?;
    lock(&agents.listeners).push(listener);
    Ok(scope.undefined())
}

fn broadcast<'s>(agents: &Arc<Agents>, scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
    let memory = args.get(scope, 0).as_shared_memory(scope);
    let memory = memory.ok_or_else(|| Error::Type("Only a SharedArrayBuffer can be broadcast".to_owned()))?;
    let tag = args.get(scope, 1);
    let tag = match tag.as_number(scope) {
        Some(number) => Some(Tag::Number(number)),
        None if tag.is_undefined(scope) => None,
        None => Some(Tag::BigInt(tag.to_string(scope)?)),
    };
    lock(&agents.listeners).iter().for_each(|listener| _ = listener.send((memory.clone(), tag.clone())));
    Ok(scope.undefined())
}

fn receive_broadcast<'s>(
    inbox: &Arc<Mutex<Receiver<Broadcast>>>,
    scope: &mut HandleScope<'s>,
    args: &Arguments<'_>,
) -> Result<Local<'s>, Error> {
    let undefined = scope.undefined();
    let Ok((memory, tag)) = lock(inbox).recv() else { return Ok(undefined) };
    let tag = match tag {
        None => undefined,
        Some(Tag::Number(number)) => scope.number(number),
        Some(Tag::BigInt(digits)) => {
            let digits = scope.string(&digits)?;
            scope.global().get(scope, "BigInt")?.call(scope, undefined, &[digits])?
        }
    };
    let buffer = scope.shared_array_buffer(&memory)?;
    args.get(scope, 0).call(scope, undefined, &[buffer, tag])
}

fn report<'s>(agents: &Arc<Agents>, scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
    let message = args.get(scope, 0).to_string(scope)?;
    lock(&agents.reports).push_back(message);
    Ok(scope.undefined())
}

fn get_report<'s>(agents: &Arc<Agents>, scope: &mut HandleScope<'s>, _: &Arguments<'_>) -> Result<Local<'s>, Error> {
    match lock(&agents.reports).pop_front() {
        Some(message) => scope.string(&message),
        None => Ok(scope.null()),
    }
}

fn sleep<'s>(scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
    let milliseconds = args.get(scope, 0).to_number(scope)?;
    std::thread::sleep(Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default());
    Ok(scope.undefined())
}
