//! Runs test262 through the shell, and compares the failures with the lists in `tests/test262`. See the suite's
//! `INTERPRETING.md`.

mod known_failures;
mod metadata;
mod suite;

use crate::worker::{Ending, Outcome, Worker};
use anyhow::{Context, Result};
use metadata::Metadata;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, thread};
use suite::Suite;

#[derive(clap::Args)]
pub struct Options {
    /// Run the tests whose path under test/ contains one of these, such as built-ins/Promise/
    filters: Vec<String>,
    /// The shell to test [default: a fresh release build]
    #[arg(long)]
    shell: Option<PathBuf>,
    /// How many tests run at once [default: one for each processor]
    #[arg(short, long)]
    jobs: Option<NonZeroUsize>,
    /// Run only every Nth test
    #[arg(long, value_name = "N", default_value = "1")]
    sample: NonZeroUsize,
    /// Seconds before a test counts as hung
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    /// Also run the tests of proposals
    #[arg(long)]
    proposals: bool,
    /// Print known failures too
    #[arg(short, long)]
    verbose: bool,
    /// Warn and succeed if the suite is missing and cannot be cloned
    #[arg(long)]
    if_available: bool,
    /// Flags for the shell, such as --jitless, --eager-tiers or --gc-stress=100
    #[arg(last = true)]
    shell_flags: Vec<String>,
}

enum Verdict {
    Passed,
    Failed(String),
    Skipped,
}

/// Whether exactly the known failures failed.
pub fn run(options: &Options) -> Result<bool> {
    let suite = match Suite::find_or_clone() {
        Err(error) if options.if_available => {
            eprintln!("{0}\nWARNING: TEST262 DID NOT RUN: {error:#}\n{0}", "!".repeat(80));
            return Ok(true);
        }
        found => found?,
    };
    let known = known_failures::load(&crate::project_root().join("tests/test262"), &suite)?;
    let tests: Vec<_> = suite.select(&options.filters)?.into_iter().step_by(options.sample.get()).collect();
    let shell = crate::find_shell(options.shell.as_deref())?;

    let next = AtomicUsize::new(0);
    let work = || -> Result<Vec<(&str, Verdict)>> {
        let mut worker = Worker::new(&shell, Duration::from_secs(options.timeout));
        let mut verdicts = Vec::new();
        while let Some(name) = tests.get(next.fetch_add(1, Relaxed)) {
            let verdict = judge(options, &suite, &mut worker, name).with_context(|| name.clone())?;
            match (&verdict, known.contains(name)) {
                (Verdict::Failed(why), false) => println!("FAIL {name}: {why}"),
                (Verdict::Failed(why), true) if options.verbose => println!("known {name}: {why}"),
                (Verdict::Passed, true) => println!("UNEXPECTED PASS {name}"),
                _ => {}
            }
            verdicts.push((name.as_str(), verdict));
        }
        Ok(verdicts)
    };
    let jobs = options.jobs.map_or_else(thread::available_parallelism, Ok)?;
    let verdicts = thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(work)).collect();
        threads.into_iter().map(|thread| thread.join().expect("workers do not panic")).collect::<Result<Vec<_>>>()
    })?;

    let mut folders = BTreeMap::<_, Tally>::new();
    for (name, verdict) in verdicts.into_iter().flatten() {
        folders.entry(name.split('/').next().unwrap_or(name)).or_default().add(&verdict, known.contains(name));
    }
    folders.iter().for_each(|(folder, tally)| println!("{folder}: {tally}"));
    Ok(folders.values().all(|tally| tally.surprises == 0))
}

#[derive(Default)]
struct Tally {
    passed: u32,
    failed: u32,
    skipped: u32,
    surprises: u32,
}

impl Tally {
    fn add(&mut self, verdict: &Verdict, is_known_failure: bool) {
        let (count, is_surprise) = match verdict {
            Verdict::Passed => (&mut self.passed, is_known_failure),
            Verdict::Failed(_) => (&mut self.failed, !is_known_failure),
            Verdict::Skipped => (&mut self.skipped, false),
        };
        *count += 1;
        self.surprises += u32::from(is_surprise);
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Tally { passed, failed, skipped, surprises } = *self;
        let percent = 100.0 * f64::from(passed) / f64::from((passed + failed).max(1));
        write!(f, "{passed} passed ({percent:.2}%), {failed} failed, {skipped} skipped; {surprises} unexpected")
    }
}

/// Runs the test in each of its modes.
fn judge(options: &Options, suite: &Suite, worker: &mut Worker, name: &str) -> Result<Verdict> {
    let path = suite.test(name);
    let source = fs::read_to_string(&path)?;
    let test = Metadata::parse(&source);
    let is_left_out =
        |&feature: &&str| feature == "tail-call-optimization" || (!options.proposals && suite.is_proposal(feature));
    // The shell's main thread may block.
    if test.features.iter().any(is_left_out) || test.has_flag("CanBlockIsFalse") {
        return Ok(Verdict::Skipped);
    }
    for &mode in test.modes() {
        let mut arguments = options.shell_flags.clone();
        arguments.extend(["--test262"].into_iter().chain(mode).map(str::to_owned));
        let files = test.harness_files().map(|file| suite.harness(file)).chain([path.clone()]);
        arguments.extend(files.map(|file| file.display().to_string()));
        let outcome = worker.run(&arguments)?;
        if source.contains("$262.agent") {
            // Its threads may outlive the test.
            worker.stop();
        }
        if !is_expected(&test, &outcome) {
            let label = mode.map_or_else(String::new, |flag| format!("[{flag}] "));
            let wanted = test.negative.map_or_else(String::new, |error| format!("expected {error}: "));
            return Ok(Verdict::Failed(format!("{label}{wanted}{}", outcome.summary())));
        }
    }
    Ok(Verdict::Passed)
}

fn is_expected(test: &Metadata, Outcome { ending, output }: &Outcome) -> bool {
    let printed = |start| output.lines().any(|line| line.trim_start_matches("Uncaught ").starts_with(start));
    match (test.negative, ending) {
        (Some(error), Ending::Threw) => printed(error),
        (None, Ending::Finished) if test.has_flag("async") => {
            printed("Test262:AsyncTestComplete") && !printed("Test262:AsyncTestFailure")
        }
        (None, Ending::Finished) => true,
        _ => false,
    }
}
