//! `hemi-shell`: runs scripts on the bare engine, with a few host functions and the engine's switches.

#![forbid(unsafe_code)]

mod agents;
mod batch;
mod event_loop;
mod host;
mod options;
mod report;
mod test262;
mod timers;

use agents::Agents;
use clap::Parser;
use hemi::{Context, Error, HandleScope, Isolate, Platform, Script};
use options::Options;
use std::process::exit;
use std::time::Instant;
use timers::Timers;

const UNCAUGHT_ERROR: i32 = 1;
const BAD_USAGE: i32 = 2;

fn main() {
    let options = Options::parse();
    if options.batch {
        return batch::serve();
    }
    if options.perf_map {
        Platform::enable_perf_map()
            .unwrap_or_else(|error| fail(&format!("cannot write the perf map: {error}"), BAD_USAGE));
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
    let scripts = options.scripts().unwrap_or_else(|message| fail(&message, BAD_USAGE));
    let context = Context::new(isolate);
    let result = isolate.scope(&context, |scope| {
        host::install(scope)?;
        let timers = Timers::install(scope)?;
        let agents = options.test262.then(|| Agents::install(scope, options.create_params())).transpose()?;
        scripts.into_iter().try_for_each(|(name, text)| {
            scope.nested(|scope| run(scope, options, &name, text))?;
            event_loop::run(scope, &timers, !options.test262, || agents.as_deref().is_some_and(Agents::any_started))
        })
    });
    result.inspect_err(|error| report::print_error(&report::uncaught(error))).map_or(UNCAUGHT_ERROR, |()| 0)
}

fn run(scope: &mut HandleScope<'_>, options: &Options, name: &str, mut text: String) -> Result<(), Error> {
    if options.strict {
        text.insert_str(0, "'use strict';");
    }
    let started = Instant::now();
    let script = Script::compile(scope, name, text)?;
    if options.time_compile {
        report::print_error(&format!("compile: {:.2} ms", started.elapsed().as_secs_f64() * 1000.0));
    }
    if !options.check {
        script.run(scope)?;
    }
    Ok(())
}

fn fail(message: &str, status: i32) -> ! {
    report::print_error(&format!("hemi-shell: {message}"));
    exit(status)
}
