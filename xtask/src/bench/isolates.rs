//! Runs the cases of `crates/hemi/benches/isolates.rs`, which measure the embedding API and not the shell.

use super::Options;
use super::cases::{is_wanted, printed_figure};
use super::engines::{Engine, Peer};
use crate::process;
use anyhow::{Context, Result};
use std::process::Command;
use std::time::Duration;

/// Each with its unit, and the most that it may be.
const CASES: [(&str, &str, f64); 3] = [
    ("start", "microseconds to make an isolate and a context, evaluate 1+1 and drop them", f64::INFINITY),
    ("live", "KB for each of 10,000 live isolates, page tables included", 200.0),
    ("churn", "KB of growth from the 20,000th isolate to the 100,000th", 8192.0),
];

/// Whether every figure was within its limit.
pub fn run(options: &Options) -> Result<bool> {
    let measure = |command: &mut Command| {
        let finished = process::measure(command, Duration::from_secs(options.timeout))?;
        printed_figure(&finished).filter(|_| finished.succeeded()).with_context(|| finished.summary())
    };
    let bench = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["bench", "--package", "hemi", "--bench", "isolates", "--no-default-features"]);
        cargo.args(["--profile", &options.profile]).current_dir(crate::project_root());
        cargo
    };
    process::run_tool(bench().arg("--no-run"))?;
    println!("\nIsolates");
    let mut all_right = true;
    for (name, unit, limit) in CASES.into_iter().filter(|case| is_wanted(&options.only, case.0)) {
        let figure = measure(bench().args(["--", name]))?;
        all_right &= figure <= limit;
        println!("{name:8}{figure:10.1} {unit}{}", if figure <= limit { "" } else { ": TOO MUCH" });
        if name == "start" && options.peers.contains(&Peer::Node) {
            let script = crate::project_root().join("bench/new-context.cjs");
            let theirs = measure(Command::new(Engine::peer(Peer::Node)?.program).arg(script))?;
            println!("{:8}{theirs:10.1} for Node's vm.runInNewContext, {:.1} times as long", "", theirs / figure);
        }
    }
    Ok(all_right)
}
