//! Runs the scripts in `tests/limits`, which try to hang, crash or exhaust the engine, in each tier.
//!
//! A script's first line says how it must end: `ok`, `timeout` or `heap-limit`.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const SHELL: &str = env!("CARGO_BIN_EXE_hemi-shell");
const HARNESS: &str = "harness.js";
/// Turns a hang into a failure.
const PATIENCE: &str = "--timeout=300000";

fn scripts() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/limits");
    let mut scripts: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    scripts.retain(|script| !script.ends_with(HARNESS));
    scripts.sort();
    assert!(!scripts.is_empty());
    scripts
}

/// What is wrong with how `script` ends, if anything.
fn fault(mut shell: Command, script: &Path) -> Option<String> {
    let source = std::fs::read_to_string(script).unwrap();
    let (flags, status): (&[_], _) = match source.lines().next().and_then(|line| line.strip_prefix("// expect: ")) {
        Some("ok") => (&[PATIENCE], 0),
        Some("timeout") => (&["--timeout=200"], 124),
        Some("heap-limit") => (&[PATIENCE, "--max-heap-size=16"], 125),
        _ => panic!("{} does not say what to expect", script.display()),
    };
    let Output { status: got, stdout, stderr } =
        shell.args(flags).arg(script.with_file_name(HARNESS)).arg(script).output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let has_said_so = if status == 0 { stdout.ends_with("ok\n") } else { stderr.lines().count() == 1 };
    (got.code() != Some(status) || !has_said_so).then(|| format!("{} ({got})\n{stdout}{stderr}", script.display()))
}

fn run_all(scripts: &[PathBuf], shell: impl Fn() -> Command) {
    let faults: Vec<_> = scripts.iter().filter_map(|script| fault(shell(), script)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn run_in(tier: &str) {
    run_all(&scripts(), || {
        let mut shell = Command::new(SHELL);
        shell.arg(tier);
        shell
    });
}

#[test]
fn in_the_interpreter() {
    run_in("--jitless");
}

#[test]
fn in_baseline_code() {
    run_in("--max-tier=baseline");
}

#[test]
fn as_functions_warm_up() {
    run_in("--max-tier=optimizer");
}

#[test]
fn in_optimized_code() {
    run_in("--eager-tiers");
}

#[test]
fn on_a_stack_of_256_kilobytes() {
    let mut scripts = scripts();
    scripts.retain(|script| script.file_name().unwrap().to_string_lossy().starts_with("depth-"));
    for tier in ["--jitless", "--max-tier=baseline", "--max-tier=optimizer", "--eager-tiers"] {
        run_all(&scripts, || {
            let mut shell = Command::new("sh");
            shell.args(["-c", "ulimit -s 256 && exec \"$0\" \"$@\"", SHELL, tier]);
            shell
        });
    }
}

/// A builtin that does not poll hangs here, and one that recurses or allocates unchecked crashes.
#[test]
fn every_builtin_ends_on_hostile_arguments() {
    let (mut first, mut timeout, mut terminations) = (0, 50, 0);
    loop {
        let start = format!("const FIRST = {first};");
        let mut shell = Command::new(SHELL);
        shell.args(["--max-heap-size=4", &format!("--timeout={timeout}"), "-e", &start]);
        let output = shell.args(["-e", include_str!("hostile.js")]).output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let last = stdout.lines().last().unwrap_or_default();
        if last == "done" {
            return assert!(terminations > 50, "the arguments are not hostile enough");
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(124 | 125)), "{last}: {}\n{stderr}", output.status);
        match last.split_once(' ') {
            Some((index, _)) => {
                (first, timeout, terminations) = (index.parse::<u32>().unwrap() + 1, 50, terminations + 1)
            }
            // The machine is too busy to have reached the first call.
            None => timeout *= 2,
        }
    }
}
