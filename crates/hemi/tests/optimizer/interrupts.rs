//! Termination reaches optimized code.

use hemi::{Context, CreateParams, Error, Isolate, OptimizerOptions, Script};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

static IS_OPTIMIZED: AtomicBool = AtomicBool::new(false);

#[test]
fn termination_stops_an_optimized_loop() {
    let on_optimize = Some::<fn(&str)>(|_| IS_OPTIMIZED.store(true, Relaxed));
    let optimizer = OptimizerOptions { is_synchronous: true, on_optimize, ..OptimizerOptions::default() };
    for endless in [
        "for (;;);",
        "const next = n => n + 1 | 0; for (let n = 0; ; ) n = next(n);",
        "for (const p = { x: 0 }; ; ) for (const x of [1, 2]) p.x ^= x;",
        "(function both(n) { return n && both(n - 1) | both(n - 1) })(100)",
    ] {
        let mut isolate = Isolate::new(CreateParams { optimizer, ..CreateParams::default() }).unwrap();
        let (context, handle) = (Context::new(&mut isolate), isolate.termination_handle());
        let mut eval = |code: &str| {
            isolate.scope(&context, |scope| Script::compile(scope, "test.js", code)?.run(scope)?.to_string(scope))
        };
        IS_OPTIMIZED.store(false, Relaxed);
        let stopper = thread::spawn(move || {
            while !IS_OPTIMIZED.load(Relaxed) {
                thread::sleep(Duration::from_millis(1));
            }
            // Time to enter the new code.
            thread::sleep(Duration::from_millis(50));
            handle.terminate();
        });
        let result =
            eval(&format!("var ran = false; try {{ {endless} }} catch {{ ran = true }} finally {{ ran = true }}"));
        assert!(matches!(result, Err(Error::Terminated)), "{endless}: {result:?}");
        stopper.join().unwrap();
        assert_eq!(eval("ran").unwrap(), "false");
    }
}
