//! Runs test262 through the shell, one process for each mode of each test. See the suite's `INTERPRETING.md`.

mod metadata;

use crate::process::{self, Finished};
use anyhow::{Context, Result, ensure};
use metadata::Metadata;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, thread};

/// Features that Hemi does not have, apart from the proposals that `features.txt` lists.
const MISSING_FEATURES: &[&str] = &[
    "Atomics",
    "Atomics.pause",
    "Atomics.waitAsync",
    "FinalizationRegistry",
    "Float16Array",
    "SharedArrayBuffer",
    "Temporal",
    "WeakRef",
    "dynamic-import",
    "explicit-resource-management",
    "iterator-chunking",
    "iterator-helpers",
    "iterator-includes",
    "iterator-sequencing",
    "joint-iteration",
    "tail-call-optimization",
];

/// Run only when a filter starts with their name.
const OPTIONAL_FOLDERS: &[&str] = &["intl402", "staging"];

/// What the last line of a synchronous test prints. The exit status cannot say as much, because many tests leave a
/// rejected promise unhandled.
const COMPLETED: &str = "Test262:Completed";

#[derive(clap::Args)]
pub struct Options {
    /// Run the tests whose path under test/ contains one of these, such as built-ins/Promise/
    filters: Vec<String>,
    /// The shell to test [default: a fresh release build]
    #[arg(long)]
    shell: Option<PathBuf>,
    /// How many tests run at once
    #[arg(short, long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    jobs: u16,
    /// Seconds before a test counts as hung
    #[arg(long, default_value_t = 10)]
    timeout: u64,
    /// Flags for the shell
    #[arg(last = true)]
    shell_flags: Vec<String>,
}

enum Verdict {
    Passed,
    Failed(String),
    Skipped,
}

struct Runner<'a> {
    options: &'a Options,
    root: PathBuf,
    shell: PathBuf,
    proposals: Vec<String>,
}

/// Whether no test failed.
pub fn run(options: &Options) -> Result<bool> {
    let root = std::env::var_os("HEMI_TEST262").map_or(crate::cache_dir()?.join("test262"), PathBuf::from);
    let features = fs::read_to_string(root.join("features.txt"))
        .with_context(|| format!("clone https://github.com/tc39/test262 to {}, or set HEMI_TEST262", root.display()))?;
    let tests = select(&root.join("test"), &options.filters)?;
    let shell = crate::find_shell(options.shell.as_deref())?;
    let runner = Runner { options, root, shell, proposals: metadata::proposals(&features) };

    let scratch = std::env::temp_dir().join(format!("hemi-test262-{}", std::process::id()));
    fs::create_dir_all(&scratch)?;
    let [next, passed, failed, skipped] = [0; 4].map(AtomicUsize::new);
    let work = |job: u16| -> Result<()> {
        while let Some(name) = tests.get(next.fetch_add(1, Relaxed)) {
            let counter = match runner.judge(name, &scratch.join(format!("{job}.js")))? {
                Verdict::Passed => &passed,
                Verdict::Skipped => &skipped,
                Verdict::Failed(reason) => {
                    println!("{name}: {reason}");
                    &failed
                }
            };
            counter.fetch_add(1, Relaxed);
        }
        Ok(())
    };
    let finished = thread::scope(|scope| {
        let workers: Vec<_> = (0..options.jobs).map(|job| scope.spawn(move || work(job))).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("workers do not panic"))
    });
    fs::remove_dir_all(&scratch)?;
    finished?;
    let [passed, failed, skipped] = [passed, failed, skipped].map(AtomicUsize::into_inner);
    println!("{passed} passed, {failed} failed, {skipped} skipped");
    Ok(failed == 0)
}

/// The paths of the wanted tests, relative to `dir`.
fn select(dir: &Path, filters: &[String]) -> Result<Vec<String>> {
    let is_asked_for = |folder: &str| filters.iter().any(|filter| filter.starts_with(folder));
    let mut names = Vec::new();
    for path in crate::files_under(dir)? {
        let name = path.strip_prefix(dir)?.to_string_lossy().into_owned();
        let is_test = name.ends_with(".js") && !name.contains("_FIXTURE");
        let is_optional = OPTIONAL_FOLDERS.iter().any(|folder| name.starts_with(folder) && !is_asked_for(folder));
        if is_test && !is_optional && (filters.is_empty() || filters.iter().any(|filter| name.contains(filter))) {
            names.push(name);
        }
    }
    ensure!(!names.is_empty(), "no test matches {filters:?}");
    Ok(names)
}

impl Runner<'_> {
    /// Runs the test in each of its modes, from the file `scratch`.
    fn judge(&self, name: &str, scratch: &Path) -> Result<Verdict> {
        let source = fs::read_to_string(self.root.join("test").join(name)).with_context(|| name.to_owned())?;
        let test = Metadata::parse(&source);
        if self.must_skip(&test, &source) {
            return Ok(Verdict::Skipped);
        }
        let sloppy = (!test.has_flag("onlyStrict")).then_some(("", ""));
        let strict = (!test.has_flag("noStrict") && !test.has_flag("raw")).then_some(("'use strict';", "[strict] "));
        let ending = if test.negative.is_some() { String::new() } else { format!("\n;print('{COMPLETED}');") };
        for (directive, label) in sloppy.into_iter().chain(strict) {
            fs::write(scratch, format!("{directive}{source}{ending}"))?;
            let mut command = Command::new(&self.shell);
            command.args(&self.options.shell_flags);
            command.args(test.harness_files().map(|file| self.root.join("harness").join(file))).arg(scratch);
            let finished = process::measure(&mut command, Duration::from_secs(self.options.timeout))?;
            if !is_expected(&test, &finished) {
                let wanted = test.negative.map_or_else(String::new, |error| format!("expected {error}: "));
                return Ok(Verdict::Failed(format!("{label}{wanted}{}", finished.summary())));
            }
        }
        Ok(Verdict::Passed)
    }

    fn must_skip(&self, test: &Metadata, source: &str) -> bool {
        let is_missing = |name: &&str| MISSING_FEATURES.contains(name) || self.proposals.iter().any(|it| it == name);
        let needs_host = source.contains("$262") || test.includes.contains(&"detachArrayBuffer.js");
        test.has_flag("module") || needs_host || test.features.iter().any(is_missing)
    }
}

fn is_expected(test: &Metadata, finished: &Finished) -> bool {
    let printed = |text| finished.stdout.contains(text);
    let is_right = match test.negative {
        Some(error) => !finished.succeeded() && finished.stderr.contains(error),
        None if test.has_flag("async") => printed("Test262:AsyncTestComplete") && !printed("Test262:AsyncTestFailure"),
        None => printed(COMPLETED),
    };
    is_right && finished.exited()
}
