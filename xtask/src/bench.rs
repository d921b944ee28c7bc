//! Measures the shell beside other engines.
//!
//! Invariant: a figure is printed only for a run whose result was right. Engines take turns on each case, so that a
//! change in the machine's load falls on all of them.

mod cases;
mod engines;
mod install;
mod isolates;
mod report;

use crate::process;
use anyhow::{Result, ensure};
use cases::Case;
use engines::{Engine, Peer};
use report::{Sample, Table};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Suite {
    /// Real libraries doing fixed work: the time and peak memory of the whole process
    Programs,
    /// The programs without compilers, against QuickJS
    Jitless,
    /// Octane's 15 benchmarks, each in its own process
    Octane,
    /// The time to compile TypeScript lazily, against Node
    Parse,
    /// The time to optimize functions of two sizes, against V8's Maglev
    Optimize,
    /// The standard library's most used functions, each on a small and a large input
    Builtins,
    /// Idioms that are quadratic in some engines: the time for ten times the input, as a multiple
    Scaling,
    /// The time to make an isolate, the memory of 10,000, and whether making 100,000 leaks
    Isolates,
    /// The Rust API against rquickjs: new isolates, calls each way, and serde. It needs a C compiler
    Embedding,
    /// Only right results: the programs and Octane, in each of the shell's tier settings
    Check,
}

#[derive(clap::Args)]
pub struct Options {
    #[arg(default_values = ["programs", "octane", "parse"])]
    suites: Vec<Suite>,
    /// Run only these programs or benchmarks
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    only: Vec<String>,
    /// Run each case this many times, and report the median
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// The engines to compare with; the bare flag means none
    #[arg(long, value_delimiter = ',', num_args = 0..=1, default_values = ["node", "bun", "quickjs"])]
    peers: Vec<Peer>,
    /// The shell to measure [default: a fresh release build]
    #[arg(long)]
    shell: Option<PathBuf>,
    /// A flag for the shell in the programs and Octane suites, such as --max-tier=baseline
    #[arg(long, allow_hyphen_values = true)]
    flag: Option<String>,
    /// The cargo profile that the `isolates` suite is built with
    #[arg(long, default_value = "release")]
    profile: String,
    /// Seconds before a run counts as hung
    #[arg(long, default_value_t = 600)]
    timeout: u64,
}

/// Whether all of Hemi's results were right.
pub fn run(options: &Options) -> Result<bool> {
    let needs_shell = options.suites.iter().any(|suite| !matches!(suite, Suite::Isolates | Suite::Embedding));
    let shell = needs_shell.then(|| crate::find_shell(options.shell.as_deref())).transpose()?.unwrap_or_default();
    let hemi = |flags| Engine::hemi(&shell, flags);
    let (mut all_right, mut ran) = (true, false);
    for &suite in &options.suites {
        let only = &options.only;
        let (cases, mut engines, peers): (_, _, &[Peer]) = match suite {
            Suite::Programs => (cases::programs(only)?, vec![hemi(options.flag.as_deref())], &Peer::ALL),
            Suite::Jitless => (cases::programs(only)?, vec![hemi(Some("--jitless"))], &[Peer::Quickjs]),
            Suite::Octane => (cases::octane(only, true)?, vec![hemi(options.flag.as_deref())], &Peer::ALL),
            Suite::Parse => (cases::parse(only)?, vec![hemi(None)], &[Peer::Node]),
            Suite::Optimize => (cases::optimize(only)?, vec![hemi(Some("--sync-optimizer"))], &[Peer::Node]),
            Suite::Builtins => (cases::builtins(only)?, vec![hemi(None)], &Peer::ALL),
            Suite::Scaling => (cases::scaling(only)?, vec![hemi(None)], &[]),
            Suite::Isolates => {
                (all_right, ran) = (all_right & isolates::run(options)?, true);
                continue;
            }
            Suite::Embedding => {
                run_embedding(options)?;
                ran = true;
                continue;
            }
            Suite::Check => {
                let cases = cases::programs(only)?.into_iter().chain(cases::octane(only, false)?).collect();
                (
                    cases,
                    [Some("--jitless"), Some("--max-tier=baseline"), None, Some("--eager-tiers")].map(hemi).into(),
                    &[],
                )
            }
        };
        if cases.is_empty() {
            continue;
        }
        for &peer in peers.iter().filter(|peer| options.peers.contains(peer)) {
            match Engine::peer(peer) {
                Ok(engine) => engines.push(engine),
                Err(error) => println!("{peer:?} is left out: {error:#}"),
            }
        }
        all_right &= run_suite(suite, &cases, &engines, options)?;
        ran = true;
    }
    ensure!(ran, "nothing in these suites is named {}", options.only.join(" or "));
    Ok(all_right)
}

/// That benchmark is a program of its own, which checks its results and prints its table.
fn run_embedding(options: &Options) -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--release", "--manifest-path", "bench/embedding/Cargo.toml", "--"]).args(&options.only);
    ensure!(cargo.current_dir(crate::project_root()).status()?.success(), "the embedding benchmark failed");
    Ok(())
}

fn run_suite(suite: Suite, cases: &[Case], engines: &[Engine], options: &Options) -> Result<bool> {
    let (mut table, mut faults, mut all_right) = (Table::start(suite, engines), Vec::new(), true);
    for case in cases {
        // An engine's samples become `None` at its first wrong result.
        let mut row: Vec<Option<Vec<Sample>>> = vec![Some(Vec::new()); engines.len()];
        for _ in 0..options.runs {
            for (engine, samples) in engines.iter().zip(&mut row).filter(|(_, samples)| samples.is_some()) {
                let finished = process::measure(&mut engine.command(case), Duration::from_secs(options.timeout))?;
                match case.figure(&finished) {
                    Some(figure) => {
                        samples.get_or_insert_default().push(Sample { figure, peak_bytes: finished.peak_bytes as f64 })
                    }
                    None => {
                        faults.push(format!("WRONG {} in {}: {}", case.name, engine.name, finished.summary()));
                        all_right &= engine.peer.is_some();
                        *samples = None;
                    }
                }
            }
        }
        table.add_row(&case.name, row.iter().map(|samples| samples.as_deref().map(Sample::median)).collect());
    }
    table.finish();
    faults.iter().for_each(|fault| println!("{fault}"));
    Ok(all_right)
}
