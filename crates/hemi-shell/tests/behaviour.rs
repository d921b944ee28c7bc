//! Runs every script and module in `tests/js`, in each tier and under GC stress.

use std::path::{Path, PathBuf};
use std::process::Command;

fn scripts_in(folder: &Path) -> Vec<PathBuf> {
    let paths = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    let mut scripts: Vec<_> =
        paths(folder).iter().filter(|path| path.is_dir()).flat_map(|topic| paths(topic)).collect();
    scripts.retain(|path| path.is_file());
    scripts.sort();
    scripts
}

/// Scripts in `limits` push sizes and depths, which would take hours under stress.
fn run_all(flags: &[&str], include_limits: bool) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/js");
    let mut scripts = scripts_in(&root);
    scripts.retain(|script| include_limits || !script.starts_with(root.join("limits")));
    for (topic, is_built) in [("intl", cfg!(feature = "intl")), ("temporal", cfg!(feature = "temporal"))] {
        scripts.retain(|script| is_built || !script.starts_with(root.join(topic)));
    }
    assert!(!scripts.is_empty());
    let failure = |script: &PathBuf| {
        let mut shell = Command::new(env!("CARGO_BIN_EXE_hemi-shell"));
        shell.env("LC_ALL", "C");
        shell.args(script.starts_with(root.join("realm")).then_some("--test262"));
        let output =
            shell.args(flags).arg(root.join("harness.js")).arg(script).args(["-e", "finish()"]).output().unwrap();
        let report =
            || format!("{} ({})\n{}", script.display(), output.status, String::from_utf8_lossy(&output.stderr));
        (!output.status.success()).then(report)
    };
    let failures: Vec<String> = scripts.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "with {flags:?}:\n{}", failures.join("\n"));
}

#[test]
fn in_the_interpreter() {
    run_all(&["--jitless"], true);
}

#[test]
fn as_functions_warm_up() {
    run_all(&[], true);
}

#[test]
fn in_baseline_code() {
    run_all(&["--eager-tiers", "--max-tier=baseline"], true);
}

#[test]
fn in_optimized_code() {
    run_all(&["--eager-tiers"], true);
}

#[test]
fn in_code_that_is_optimized_from_more_feedback() {
    run_all(&["--sync-optimizer", "--hot-calls=10"], true);
}

#[test]
fn with_forced_exits_from_optimized_code() {
    run_all(&["--eager-tiers", "--force-deopt=7"], true);
}

#[test]
fn in_the_interpreter_under_gc_stress() {
    run_all(&["--jitless", "--gc-stress=3"], false);
}

#[test]
fn in_compiled_code_under_gc_stress() {
    run_all(&["--eager-tiers", "--gc-stress=7"], false);
}
