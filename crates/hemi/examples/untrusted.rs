//! Runs other people's code under limits. Whatever it does, the host gets a result or an error.

use hemi::{Context, CreateParams, Error, Isolate, Local};
use std::time::Duration;

fn run(code: &str, timeout: Duration) -> Result<String, Error> {
    let mut isolate = Isolate::new(CreateParams { heap_limit: 16 << 20, can_block: false, ..Default::default() })?;
    let context = Context::new(&mut isolate);
    isolate.set_timeout(timeout);
    // Converting the result can run the script's code too, so it happens under the same limits.
    isolate.scope(&context, |scope| scope.eval::<Local>(code)?.to_string(scope))
}

fn main() {
    let (brief, ample) = (Duration::from_millis(50), Duration::from_secs(600));
    for (code, timeout, expected) in [
        ("[1, 2, 3].map(n => n * n)", ample, "1,4,9"),
        ("typeof fetch + typeof require", ample, "undefinedundefined"),
        ("try { for (;;); } finally { for (;;); }", brief, "the script timed out"),
        ("(function again() { Promise.resolve().then(again) })()", brief, "the script timed out"),
        ("/(a+)+b/.test('a'.repeat(99))", brief, "the script timed out"),
        ("({ toString() { for (;;); } })", brief, "the script timed out"),
        ("for (const all = []; ;) all.push({})", ample, "the script reached the heap limit"),
        ("(function deeper() { deeper() })()", ample, "RangeError: Maximum call stack size exceeded"),
    ] {
        let outcome = run(code, timeout).unwrap_or_else(|error| error.to_string());
        println!("{code:<56} {outcome}");
        assert_eq!(outcome, expected);
    }
}
