//! The shell as a user meets it.

use std::path::PathBuf;
use std::process::Command;

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

/// Runs the shell in a folder of its own that holds `files`.
fn shell(test: &str, files: &[(&str, &[u8])], arguments: &[&str]) -> Outcome {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(test);
    std::fs::create_dir_all(&folder).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
    let output = Command::new(env!("CARGO_BIN_EXE_hemi-shell")).current_dir(folder).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

#[test]
fn scripts_share_a_global_and_jobs_run_between_them() {
    let files: [(_, &[u8]); _] =
        [("a.js", b"let n = 1; Promise.resolve().then(() => n++)"), ("b.js", b"print(n, 'x')")];
    let outcome = shell("order", &files, &["a.js", "b.js", "-e", "console.log(n * 2, Symbol('s'))"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), "2 x\n4 Symbol(s)\n"));
}

#[test]
fn host_functions() {
    let code = "load('lib.js'); print(twice(read('data.txt')), performance.now() >= 0);
        try { read('none.txt') } catch (e) { print(e.message.startsWith('cannot read none.txt')) } quit(7); print('no')";
    let outcome =
        shell("host", &[("lib.js", b"function twice(s) { return s + s }"), ("data.txt", b"ab")], &["-e", code]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(7), "abab true\ntrue\n"));
}

#[test]
fn an_uncaught_error_shows_its_place_and_stack() {
    let source = b"function f(o) {\r\n\treturn o.a.b;\r\n}\r\nf({});\r\n";
    for tier in ["--jitless", "--eager-tiers"] {
        let outcome = shell("uncaught", &[("bad.js", source)], &[tier, "bad.js"]);
        let expected = "bad.js:2\n\treturn o.a.b;\n\t           ^\n\n\
            TypeError: Cannot read properties of undefined (reading 'b')\n    at f (bad.js:2:13)\n    at bad.js:4:1\n";
        assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(1), expected));
    }
}

#[test]
fn an_uncaught_error_in_inlined_code_shows_its_place_and_stack() {
    let source = b"const inner = o => o.a.b;\nfunction outer(o) { return inner(o); }\n\
        for (let i = 0; i < 5000; i++) outer({ a: i < 4999 ? i : null });\n";
    let outcome =
        shell("inlined", &[("bad.js", source)], &["--sync-optimizer", "--hot-calls=100", "--trace-opt", "bad.js"]);
    let expected = "bad.js:1\nconst inner = o => o.a.b;\n                       ^\n\n\
        TypeError: Cannot read properties of null (reading 'b')\n    \
        at inner (bad.js:1:24)\n    at outer (bad.js:2:28)\n    at bad.js:3:32\n";
    assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(1), expected));
    assert!(outcome.stdout.contains("optimized outer"), "{}", outcome.stdout);
}

#[test]
fn other_failures_exit_with_one() {
    for (code, expected) in [
        ("let a = ;", "[eval]:1\nlet a = ;\n        ^\n\nSyntaxError: Unexpected token ';'"),
        ("throw 'plain'", "Uncaught plain"),
        ("Promise.reject(new RangeError('late'))", "RangeError: late"),
        ("(function f() { f() })()", "RangeError: Maximum call stack size exceeded"),
    ] {
        let outcome = shell("failures", &[], &["-e", code]);
        assert_eq!(outcome.status, Some(1), "{code}");
        assert!(outcome.stderr.contains(expected), "{code}: {}", outcome.stderr);
    }
}

#[test]
fn timers_run_in_order_with_jobs_between_them() {
    let code = "const id = setTimeout(print, 0, 'cleared'); setTimeout(print, 20, 'late', 1);
        setTimeout(() => Promise.resolve('job').then(print)); setTimeout(print, NaN, 'next'); clearTimeout(id)";
    let outcome = shell("timers", &[], &["-e", code]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), "job\nnext\nlate 1\n"));
}

#[test]
fn modules_run_once_and_report_their_failures() {
    let files: [(_, &[u8]); _] =
        [("lib.mjs", b"print('lib'); export let n = 1"), ("main.js", b"import { n } from './lib.mjs'; print(n)")];
    let outcome = shell("modules", &files, &["--module", "lib.mjs", "main.js"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), "lib\n1\n"));
    for (code, expected) in [
        ("import { m } from './lib.mjs'", "^\n\nSyntaxError: The requested module './lib.mjs' does not provide"),
        ("import './none.mjs'", "Cannot find module './none.mjs'"),
        ("await 0; null.x", "[eval]:1\nawait 0; null.x\n"),
        ("await new Promise(() => {})", "top-level await in [eval] never settled"),
    ] {
        let outcome = shell("modules", &files, &["--module", "-e", code]);
        assert_eq!(outcome.status, Some(1), "{code}");
        assert!(outcome.stderr.contains(expected), "{code}: {}", outcome.stderr);
    }
}

#[test]
fn bad_usage_is_named_and_nothing_runs() {
    let cases: [(&[&str], _); _] = [
        (&["ok.js", "missing.js"], "missing.js"),
        (&["--turbo", "ok.js"], "--turbo"),
        (&["--gc-stress=0", "ok.js"], "--gc-stress"),
        (&[], "FILE"),
    ];
    for (arguments, named) in cases {
        let outcome = shell("usage", &[("ok.js", b"print(1)")], arguments);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(2), ""));
        assert!(outcome.stderr.contains(named), "{}", outcome.stderr);
    }
}

#[test]
fn files_as_editors_save_them() {
    let cases: [(&[u8], _); _] = [
        (b"\xEF\xBB\xBFprint('a')", "a\n"),
        (b"#!/usr/bin/env hemi-shell\r\nprint(JSON.stringify(`a\r\nb`))\r\n", "\"a\\nb\"\n"),
        (b"print('\xFF\xC3'.length, escape('\xE2\x82'))", "2 %uFFFD\n"),
        (b"", ""),
    ];
    for (source, expected) in cases {
        let outcome = shell("encodings", &[("file.js", source)], &["file.js"]);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), expected));
    }
}

#[test]
fn bytecode_is_printed_only_for_functions_that_run() {
    let outcome = shell(
        "bytecode",
        &[],
        &["--print-bytecode", "-e", "function used(a) { return a + 1 } function idle(a) { return a * 2 } used(1)"],
    );
    assert!(outcome.stdout.contains("AddSmi 1") && !outcome.stdout.contains("MulSmi"), "{}", outcome.stdout);
}

#[test]
fn check_runs_nothing() {
    let outcome = shell("check", &[], &["--check", "--time-compile", "-e", "print(1)"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), ""));
    assert!(outcome.stderr.starts_with("compile: "));
}

/// The flags that choose a tier really do, as the process's own mappings show.
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[test]
fn only_compiling_tiers_map_executable_memory() {
    let has_code_space = |flag, work: &str| {
        let code = format!("{work}; print(read('/proc/self/maps').includes('r-xs'))");
        shell("tiers", &[], &[flag, "-e", &code]).stdout == "true\n"
    };
    let (hot_loop, hot_regexp) = ("for (let i = 0; i < 1e4; i++);", "for (let i = 0; i < 1e3; i++) /a+b/.test('caab')");
    assert!(has_code_space("--max-tier=baseline", hot_loop));
    assert!(!has_code_space("--max-tier=interpreter", hot_loop));
    assert!(has_code_space("--max-tier=interpreter", hot_regexp));
    assert!(!has_code_space("--jitless", hot_regexp));
}

#[test]
fn dates_follow_the_time_zone() {
    let code = "print(new Date(2021, 0, 1).getTimezoneOffset(), new Date(2021, 2, 14, 2, 30).toISOString())";
    for (zone, expected) in [("EST5EDT,M3.2.0,M11.1.0", "300 2021-03-14T07:30"), ("IST-5:30", "-330 2021-03-13T21:00")]
    {
        let output =
            Command::new(env!("CARGO_BIN_EXE_hemi-shell")).env("TZ", zone).args(["-e", code]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), format!("{expected}:00.000Z\n"));
    }
}
