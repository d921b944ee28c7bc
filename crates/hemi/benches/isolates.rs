//! What isolates cost in time and memory. `cargo xtask bench isolates` runs each case and checks its figure.
//!
//! The argument names a case, which prints `NAME: FIGURE`.

use hemi::{Context, CreateParams, Error, Isolate, Script};
use std::time::{Duration, Instant};

fn run(isolate: &mut Isolate, source: &str) -> Result<Context, Error> {
    let context = Context::new(isolate);
    isolate.scope(&context, |scope| Script::compile(scope, "bench.js", source)?.run(scope).map(drop))?;
    Ok(context)
}

fn add_in_new_isolate() -> (Isolate, Context) {
    let mut isolate = Isolate::new(CreateParams::default()).unwrap();
    let context = run(&mut isolate, "1+1").unwrap();
    (isolate, context)
}

/// With the page tables, which are not part of the resident set.
fn kilobytes_in_use() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("this case needs Linux");
    let lines = status.lines().filter(|line| line.starts_with("VmRSS:") || line.starts_with("VmPTE:"));
    lines.map(|line| line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap()).sum()
}

/// Microseconds for each, in the fastest of twenty batches.
fn start() -> f64 {
    const BATCH: u32 = 1000;
    let batch = |_| {
        let started = Instant::now();
        (0..BATCH).for_each(|_| drop(add_in_new_isolate()));
        started.elapsed() / BATCH
    };
    (0..20).map(batch).min().unwrap().as_secs_f64() * 1e6
}

/// Kilobytes for each of 10,000.
fn live() -> f64 {
    let all: Vec<_> = (0..10_000).map(|_| add_in_new_isolate()).collect();
    kilobytes_in_use() / all.len() as f64
}

fn use_and_drop(index: u32) {
    let mut isolate = Isolate::new(CreateParams { heap_limit: 1 << 20, ..CreateParams::default() }).unwrap();
    match index % 100 {
        0 => {
            isolate.set_timeout(Duration::from_micros(500));
            assert!(matches!(run(&mut isolate, "for (;;);"), Err(Error::TimedOut)));
        }
        1 => {
            let source = "for (let list; ; ) list = [list, new Uint8Array(100)]";
            assert!(matches!(run(&mut isolate, source), Err(Error::HeapLimit)));
        }
        2 => drop(run(&mut isolate, "for (let i = 0; i < 500; i++) /a+b/.test(`aab${i}`)").unwrap()),
        _ => drop(run(&mut isolate, "JSON.stringify([1, 2].map((x) => ({ x })))").unwrap()),
    }
}

/// Kilobytes that the process grows by from the 20,000th isolate to the 100,000th, on two threads.
fn churn() -> f64 {
    let [before, after] = [10_000, 40_000].map(|count| {
        std::thread::scope(|threads| (0..2).for_each(|_| _ = threads.spawn(|| (0..count).for_each(use_and_drop))));
        kilobytes_in_use()
    });
    (after - before).max(0.0)
}

fn main() {
    for (name, case) in [("start", start as fn() -> f64), ("live", live), ("churn", churn)] {
        if std::env::args().any(|argument| argument == name) {
            println!("{name}: {}", case());
        }
    }
}
