//! Shared memory between threads, and the tasks that the engine gives an event loop.

use hemi::{Context, CreateParams, Error, HandleScope, Isolate, MicrotasksPolicy, Script, SharedMemory};
use std::thread;
use std::time::Duration;

fn eval(scope: &mut HandleScope<'_>, code: &str) -> Result<String, Error> {
    scope.nested(|scope| Script::compile(scope, "test.js", code)?.run(scope)?.to_string(scope))
}

fn in_isolate<R>(params: CreateParams, body: impl FnOnce(&mut HandleScope<'_>) -> R) -> R {
    let mut isolate = Isolate::new(params).unwrap();
    let context = Context::new(&mut isolate);
    isolate.scope(&context, body)
}

/// Declares `words`, and gives its memory.
fn declare_words(scope: &mut HandleScope<'_>) -> SharedMemory {
    eval(scope, "var buffer = new SharedArrayBuffer(8, { maxByteLength: 64 }), words = new Int32Array(buffer)")
        .unwrap();
    scope.global().get(scope, "buffer").unwrap().as_shared_memory(scope).unwrap()
}

fn spawn_with_words(memory: &SharedMemory, code: &'static str) -> thread::JoinHandle<String> {
    let memory = memory.clone();
    thread::spawn(move || {
        in_isolate(CreateParams::default(), |scope| {
            let buffer = scope.shared_array_buffer(&memory).unwrap();
            scope.global().set(scope, "buffer", buffer).unwrap();
            eval(scope, "var words = new Int32Array(buffer)").and_then(|_| eval(scope, code)).unwrap()
        })
    })
}

#[test]
fn threads_count_together_and_see_growth() {
    in_isolate(CreateParams::default(), |scope| {
        let memory = declare_words(scope);
        let code = "for (let i = 0; i < 20000; i++) Atomics.add(words, 0, 1); buffer.grow(64)";
        for thread in [(); 3].map(|()| spawn_with_words(&memory, code)) {
            thread.join().unwrap();
        }
        assert_eq!(eval(scope, "[words[0], words.length]").unwrap(), "60000,16");
    });
}

#[test]
fn a_notification_wakes_a_blocked_thread_and_an_event_loop() {
    in_isolate(CreateParams::default(), |scope| {
        let memory = declare_words(scope);
        eval(scope, "var result; Atomics.waitAsync(words, 1, 0).value.then(it => result = it)").unwrap();
        let other = spawn_with_words(&memory, "[Atomics.wait(words, 0, 0), Atomics.notify(words, 1)]");
        eval(scope, "while (Atomics.notify(words, 0) === 0) Atomics.pause()").unwrap();
        while scope.run_tasks().map(|()| scope.has_pending_waits()).unwrap() {
            scope.wait_for_tasks(None).unwrap();
        }
        assert_eq!([other.join().unwrap(), eval(scope, "result").unwrap()], ["ok,1", "ok"]);
    });
}

#[test]
fn a_dropped_isolate_stops_waiting() {
    in_isolate(CreateParams::default(), |scope| {
        spawn_with_words(&declare_words(scope), "Atomics.waitAsync(words, 0, 0).async").join().unwrap();
        assert_eq!(eval(scope, "Atomics.notify(words, 0)").unwrap(), "0");
    });
}

#[test]
fn termination_ends_a_wait() {
    let mut isolate = Isolate::new(CreateParams::default()).unwrap();
    let (context, handle) = (Context::new(&mut isolate), isolate.termination_handle());
    isolate.scope(&context, |scope| {
        declare_words(scope);
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(20));
            handle.terminate();
        });
        assert!(matches!(eval(scope, "Atomics.wait(words, 0, 0)"), Err(Error::Terminated)));
        assert_eq!(eval(scope, "Atomics.notify(words, 0)").unwrap(), "0");
    });
}

#[test]
fn an_embedder_can_forbid_blocking() {
    in_isolate(CreateParams { can_block: false, ..CreateParams::default() }, |scope| {
        declare_words(scope);
        assert_eq!(eval(scope, "try { Atomics.wait(words, 0, 0) } catch (e) { e.name }").unwrap(), "TypeError");
    });
}

#[test]
fn weak_targets_die_between_jobs_and_are_finalized() {
    in_isolate(CreateParams { microtasks_policy: MicrotasksPolicy::Explicit, ..CreateParams::default() }, |scope| {
        let code = "var freed = [], refs = [], kept = {}, token = {}, registry = new FinalizationRegistry(id => freed.push(id));
            registry.register(kept, -1);
            for (let id = 0; id < 100; id++) {
                refs.push(new WeakRef({}));
                registry.register(refs[id].deref(), id, id < 50 ? token : {});
            }
            registry.unregister(token)";
        eval(scope, code).unwrap();
        scope.collect_garbage();
        assert_eq!(eval(scope, "refs.every(ref => ref.deref())").unwrap(), "true");
        scope.run_microtasks().unwrap();
        scope.collect_garbage();
        scope.run_tasks().unwrap();
        // A stale word on the native stack may keep a few alive.
        let check = "freed.length > 40 && freed.every(id => id >= 50 && refs[id].deref() === undefined)";
        assert_eq!(eval(scope, check).unwrap(), "true");
    });
}
