//! `hemi-shell`: runs scripts on the bare engine, with a few host functions and the engine's switches.

#![forbid(unsafe_code)]

mod host;
mod options;
mod report;

use clap::Parser;
use hemi::{Context, Error, HandleScope, Isolate, Platform, Script};
use options::Options;
use std::process::exit;
use std::time::Instant;

const UNCAUGHT_ERROR: i32 = 1;
const BAD_USAGE: i32 = 2;

fn main() {
    let options = Options::parse();
    let scripts = options.scripts().unwrap_or_else(|message| fail(&message, BAD_USAGE));
    if options.perf_map {
        Platform::enable_perf_map()
            .unwrap_or_else(|error| fail(&format!("cannot write the perf map: {error}"), BAD_USAGE));
    }
    let mut isolate = Isolate::new(options.create_params())
        .unwrap_or_else(|error| fail(&format!("cannot reserve the heap: {error}"), UNCAUGHT_ERROR));
    let context = Context::new(&mut isolate);
    let result = isolate.scope(&context, |scope| {
        host::install(scope)?;
        scripts.into_iter().try_for_each(|(name, text)| scope.nested(|scope| run(scope, &options, &name, text)))
    });
    if let Err(error) = &result {
        report::print_error(&report::uncaught(error));
    }
    // The system frees the heap faster than dropping it would.
    exit(if result.is_ok() { 0 } else { UNCAUGHT_ERROR })
}

fn run(scope: &mut HandleScope<'_>, options: &Options, name: &str, text: String) -> Result<(), Error> {
    let started = Instant::now();
    let script = Script::compile(scope, name, text)?;
    if options.time_compile {
        report::print_error(&format!("compile: {:.2} ms", started.elapsed().as_secs_f64() * 1000.0));
    }
    if !options.check {
        script.run(scope)?;
        scope.run_microtasks()?;
    }
    scope.take_unhandled_rejection().map_or(Ok(()), Err)
}

fn fail(message: &str, status: i32) -> ! {
    report::print_error(&format!("hemi-shell: {message}"));
    exit(status)
}
