//! The scripts that are measured, and how to tell that a run was right.

use super::install;
use crate::process::Finished;
use anyhow::Result;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Each Octane benchmark's files, after `base.js`.
const OCTANE: &[(&str, &[&str])] = &[
    ("richards", &["richards"]),
    ("deltablue", &["deltablue"]),
    ("crypto", &["crypto"]),
    ("raytrace", &["raytrace"]),
    ("earley-boyer", &["earley-boyer"]),
    ("regexp", &["regexp"]),
    ("splay", &["splay"]),
    ("navier-stokes", &["navier-stokes"]),
    ("pdfjs", &["pdfjs"]),
    ("mandreel", &["mandreel"]),
    ("gbemu", &["gbemu-part1", "gbemu-part2"]),
    ("code-load", &["code-load"]),
    ("box2d", &["box2d"]),
    ("zlib", &["zlib", "zlib-data"]),
    ("typescript", &["typescript", "typescript-input", "typescript-compiler"]),
];

pub struct Case {
    pub name: String,
    pub script: PathBuf,
    pub goal: Goal,
}

pub enum Goal {
    /// To print this line last. The figure is the time of the whole process.
    LastLine(String),
    /// To print `NAME: SCORE` first. Its top-level declarations must be globals.
    Score,
    /// To print `NAME: MICROSECONDS` first, and this line last.
    Timed(String),
    /// To print `NAME: MICROSECONDS` first and `done` last, while optimizing on the main thread.
    Pause,
    /// To print `ratio: R` first, with `R` at most this.
    Ratio(f64),
    /// To be compiled and not run. The figure is the time that the engine reports.
    Compile,
}

impl Case {
    /// What the goal says, if the run was right.
    pub fn figure(&self, finished: &Finished) -> Option<f64> {
        let ends_with = |line: &str| finished.stdout.lines().last() == Some(line);
        let printed = || printed_figure(finished);
        let figure = match &self.goal {
            Goal::LastLine(line) => ends_with(line).then_some(finished.elapsed.as_secs_f64() * 1000.0),
            Goal::Score => printed(),
            Goal::Timed(line) => printed().filter(|_| ends_with(line)),
            Goal::Pause => printed().filter(|_| ends_with("done")),
            Goal::Ratio(limit) => printed().filter(|ratio| ratio <= limit),
            Goal::Compile => finished.stderr.split_once("compile: ")?.1.split_once(" ms")?.0.parse().ok(),
        };
        figure.filter(|_| finished.succeeded())
    }
}

/// From a first line of `NAME: FIGURE`.
pub fn printed_figure(finished: &Finished) -> Option<f64> {
    finished.stdout.lines().next()?.split_once(": ")?.1.parse().ok()
}

/// `json-parse` also stands for `json-parse/small`.
pub fn is_wanted(only: &[String], name: &str) -> bool {
    only.is_empty() || only.iter().any(|wanted| wanted == name || name.split('/').next() == Some(wanted))
}

/// The wanted lines of an `expected.txt`, each with its first word.
fn named_lines<'a>(expected: &'a str, only: &[String]) -> impl Iterator<Item = (&'a str, &'a str)> {
    expected.lines().filter_map(|line| Some((line.split_once(' ')?.0, line))).filter(|(name, _)| is_wanted(only, name))
}

pub fn programs(only: &[String]) -> Result<Vec<Case>> {
    let expected = fs::read_to_string(crate::project_root().join("bench/programs/expected.txt"))?;
    let mut cases = Vec::new();
    for (name, line) in named_lines(&expected, only) {
        let script = install::bundle(name)?;
        cases.push(Case { name: name.to_owned(), script, goal: Goal::LastLine(line.to_owned()) });
    }
    Ok(cases)
}

/// Each benchmark as one script, which measures it if `is_scored` and otherwise only validates it.
pub fn octane(only: &[String], is_scored: bool) -> Result<Vec<Case>> {
    let (ours, driver) = (crate::project_root().join("bench/octane"), if is_scored { "score" } else { "check" });
    let mut cases = Vec::new();
    for &(name, files) in OCTANE.iter().filter(|(name, _)| is_wanted(only, name)) {
        let octane = install::npm_package("benchmark-octane", "1.0.1")?.join("lib/octane");
        let script = install::dir(&format!("octane-{driver}"))?.join(format!("{name}.js"));
        let theirs = ["base"].iter().chain(files).map(|file| octane.join(format!("{file}.js")));
        let parts = [ours.join("prelude.js")].into_iter().chain(theirs).chain([ours.join(format!("{driver}.js"))]);
        concatenate(parts, &script)?;
        cases.push(match is_scored {
            true => Case { name: name.to_owned(), script, goal: Goal::Score },
            false => Case { name: format!("octane/{name}"), script, goal: Goal::LastLine("ok".to_owned()) },
        });
    }
    Ok(cases)
}

pub fn parse(only: &[String]) -> Result<Vec<Case>> {
    let name = "typescript";
    if !is_wanted(only, name) {
        return Ok(Vec::new());
    }
    let script = install::programs()?.join("node_modules/typescript/lib/typescript.js");
    Ok(vec![Case { name: name.to_owned(), script, goal: Goal::Compile }])
}

/// The scripts in the same folder as `runner`.
fn scripts_beside(runner: &Path) -> Result<Vec<PathBuf>> {
    let mut scripts = crate::files_under(runner.parent().expect("it is in a folder"))?;
    scripts.retain(|path| path != runner && path.extension().is_some_and(|extension| extension == "js"));
    Ok(scripts)
}

/// Each case is the whole suite, after a line that names the one to run.
pub fn builtins(only: &[String]) -> Result<Vec<Case>> {
    let harness = crate::project_root().join("bench/builtins/harness.js");
    let (topics, expected) = (scripts_beside(&harness)?, fs::read_to_string(harness.with_file_name("expected.txt"))?);
    let (parts, mut cases) = ([vec![harness], topics].concat(), Vec::new());
    for (name, line) in named_lines(&expected, only) {
        let script = with_choice("builtins", name, &parts)?;
        cases.push(Case { name: name.to_owned(), script, goal: Goal::Timed(line.to_owned()) });
    }
    Ok(cases)
}

pub fn optimize(only: &[String]) -> Result<Vec<Case>> {
    let names = ["guards", "branches", "calls", "loops"]
        .into_iter()
        .flat_map(|kind| [40, 400].map(|size| format!("{kind}/{size}")));
    let driver = [crate::project_root().join("bench/optimize.js")];
    let case = |name: String| Ok(Case { script: with_choice("optimize", &name, &driver)?, name, goal: Goal::Pause });
    names.filter(|name| is_wanted(only, name)).map(case).collect()
}

/// A script of `parts`, which read the case's name from `WANTED`.
fn with_choice(suite: &str, name: &str, parts: &[PathBuf]) -> Result<PathBuf> {
    let folder = install::dir(suite)?;
    let (choice, script) = (folder.join("choice.js"), folder.join(format!("{}.js", name.replace('/', "."))));
    fs::write(&choice, format!("const WANTED = {name:?}"))?;
    concatenate([choice].into_iter().chain(parts.iter().cloned()), &script)?;
    Ok(script)
}

pub fn scaling(only: &[String]) -> Result<Vec<Case>> {
    let (runner, mut cases) = (crate::project_root().join("bench/scaling/ratio.js"), Vec::new());
    for workload in scripts_beside(&runner)? {
        let name = workload.file_stem().expect("it is a file").to_string_lossy().into_owned();
        if is_wanted(only, &name) {
            let script = install::dir("scaling")?.join(format!("{name}.js"));
            concatenate([workload, runner.clone()].into_iter(), &script)?;
            // Linear work gives 10, and quadratic 100. No known way to convert a BigInt is linear.
            let goal = Goal::Ratio(if name.starts_with("bigint") { 40.0 } else { 25.0 });
            cases.push(Case { name, script, goal });
        }
    }
    Ok(cases)
}

fn concatenate(parts: impl Iterator<Item = PathBuf>, script: &Path) -> io::Result<()> {
    let mut output = File::create(script)?;
    for part in parts {
        io::copy(&mut File::open(part)?, &mut output)?;
        output.write_all(b"\n;\n")?;
    }
    Ok(())
}
