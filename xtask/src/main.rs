//! Development tasks: `cargo xtask --help`. What they download or generate lives in `~/.cache/hemi`, never in the
//! repository.

mod bench;
mod fuzz;
mod process;
mod test262;
mod worker;

use anyhow::{Context, Result};
use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

#[derive(Parser)]
#[command(name = "cargo xtask", about)]
enum Task {
    /// Measure the shell beside other engines, and check every result
    Bench(bench::Options),
    /// Run generated programs in each tier, and compare what they print
    Fuzz(fuzz::Options),
    /// Run the conformance suite in $HEMI_TEST262 (default: ~/.cache/hemi/test262)
    Test262(test262::Options),
}

fn main() -> Result<ExitCode> {
    let all_passed = match Task::parse() {
        Task::Bench(options) => bench::run(&options)?,
        Task::Fuzz(options) => fuzz::run(&options)?,
        Task::Test262(options) => test262::run(&options)?,
    };
    Ok(if all_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

fn cache_dir() -> Result<PathBuf> {
    Ok(std::env::home_dir().context("there is no home directory")?.join(".cache/hemi"))
}

/// The shell that the user named, or else a fresh release build.
fn find_shell(named: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = named {
        return path.canonicalize().with_context(|| format!("no shell at {}", path.display()));
    }
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| project_root().join("target"), PathBuf::from);
    let target = std::path::absolute(target)?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", "hemi-shell", "--target-dir"]).arg(&target);
    process::run_tool(cargo.current_dir(project_root()))?;
    Ok(target.join("release/hemi-shell"))
}

/// Every file under `dir`, in order.
fn files_under(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in dir.read_dir().with_context(|| format!("cannot list {}", dir.display()))? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            files.extend(files_under(&entry.path())?);
        } else {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}
