//! `hemi-shell`: runs scripts on the bare engine, with a few host functions and the engine's switches.

#![forbid(unsafe_code)]

mod agents;
mod batch;
mod event_loop;
mod host;
mod modules;
mod options;
mod report;
mod test262;
mod timers;

use agents::Agents;
use clap::Parser;
use hemi::{Context, Error, HandleScope, Isolate, Module, ModuleStatus, Script};
use modules::Modules;
use options::{Input, Options};
use std::process::exit;
use std::time::{Duration, Instant};
use timers::Timers;

const UNCAUGHT_ERROR: i32 = 1;
const BAD_USAGE: i32 = 2;
const TIMED_OUT: i32 = 124;
const OUT_OF_MEMORY: i32 = 125;

fn main() {
    let options = Options::parse();
    if options.batch {
        return batch::serve();
    }
    if options.perf_map {
        hemi::enable_perf_map().unwrap_or_else(|error| fail(&format!("cannot write the perf map: {error}"), BAD_USAGE));
    }
    // The system frees the heap faster than dropping it would.
    exit(run_all(&options, &mut new_isolate(&options)))
}

fn new_isolate(options: &Options) -> Isolate {
    Isolate::new(options.create_params())
        .unwrap_or_else(|error| fail(&format!("cannot reserve the heap: {error}"), UNCAUGHT_ERROR))
}

/// Gives the exit status.
fn run_all(options: &Options, isolate: &mut Isolate) -> i32 {
    let inputs = options.inputs().unwrap_or_else(|message| fail(&message, BAD_USAGE));
    let (context, mut modules) = (Context::new(isolate), Modules::install(isolate));
    if let Some(milliseconds) = options.timeout {
        isolate.set_timeout(Duration::from_millis(milliseconds));
    }
    let result = isolate.scope(&context, |scope| {
        host::install(scope)?;
        let timers = Timers::install(scope)?;
        let agents = options.test262.then(|| Agents::install(scope, options.create_params())).transpose()?;
        inputs.into_iter().try_for_each(|input| {
            let module = start(scope, options, &mut modules, input)?;
            let has_peers = || agents.as_deref().is_some_and(Agents::any_started);
            event_loop::run(scope, &timers, Some(&mut modules), !options.test262, has_peers)?;
            module.map_or(Ok(()), |module| check_finished(scope, module))
        })
    });
    match result.inspect_err(|error| report::print_error(&report::uncaught(error))) {
        Ok(()) => 0,
        Err(Error::TimedOut) => TIMED_OUT,
        Err(Error::HeapLimit) => OUT_OF_MEMORY,
        Err(_) => UNCAUGHT_ERROR,
    }
}

/// Runs a script, or a module as far as it can go at once. Gives the module.
fn start<'s>(
    scope: &mut HandleScope<'s>,
    options: &Options,
    modules: &mut Modules,
    Input { name, text, is_module }: Input,
) -> Result<Option<Module<'s>>, Error> {
    if is_module {
        let module = time_compile(options, || modules.compile_main(scope, &name, text))?;
        if options.check {
            return Ok(None);
        }
        modules.instantiate(scope, module)?;
        return module.evaluate(scope).map(|_| Some(module));
    }
    let script = time_compile(options, || Script::compile(scope, &name, text))?;
    if options.check { Ok(None) } else { scope.nested(|scope| script.run(scope).map(|_| None)) }
}

fn time_compile<T>(options: &Options, compile: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let started = Instant::now();
    let compiled = compile()?;
    if options.time_compile {
        report::print_error(&format!("compile: {:.2} ms", started.elapsed().as_secs_f64() * 1000.0));
    }
    Ok(compiled)
}

/// For when nothing is left that could make the module go on.
fn check_finished(scope: &mut HandleScope<'_>, module: Module<'_>) -> Result<(), Error> {
    if module.status(scope) == ModuleStatus::EvaluatingAsync {
        return Err(Error::Message(format!("a top-level await in {} never settled", module.name(scope))));
    }
    module.exception(scope).map_or(Ok(()), Err)
}

fn fail(message: &str, status: i32) -> ! {
    report::print_error(&format!("hemi-shell: {message}"));
    exit(status)
}
