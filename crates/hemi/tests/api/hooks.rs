use crate::*;
use hemi::{Local, MicrotasksPolicy, PredictablePlatform, PromiseHookType, Weak};

#[test]
fn microtasks_run_when_the_policy_says() {
    for (microtasks_policy, expected) in [(MicrotasksPolicy::Auto, "end,job"), (MicrotasksPolicy::Explicit, "end")] {
        with_scope(CreateParams { microtasks_policy, ..stressed() }, |scope| {
            let nested = scope.typed_function("nested", |scope: &mut HandleScope<'_>| scope.eval::<()>("0"));
            define(scope, "nested", nested);
            show(scope, "var order = []; Promise.resolve().then(() => order.push('job')); nested(); order.push('end')");
            assert_eq!(show(scope, "order"), expected);
        });
    }
}

#[test]
fn the_context_value_follows_jobs_in_every_tier() {
    for eager_tiers in [false, true] {
        with_scope(CreateParams { eager_tiers, ..stressed() }, |scope| {
            let get = scope.function("get", |scope, _| Ok(scope.continuation_preserved_embedder_data()));
            let set = scope.function("set", |scope, args| {
                let data = args.get(scope, 0);
                scope.set_continuation_preserved_embedder_data(data);
                Ok(data)
            });
            define(scope, "get", get);
            define(scope, "set", set);
            let code = "var seen = [], open, gate = new Promise(resolve => open = resolve);
                async function work(id) {
                    await 0; seen.push(get()?.id === id);
                    await gate; seen.push(get()?.id === id);
                    await { then(go) { seen.push(get()?.id === id); go() } };
                    gate.then(() => seen.push(get()?.id === id));
                }
                for (const id of [1, 2, undefined, 3]) { set(id && { id }); work(id) }
                set('outer'); open()";
            show(scope, code);
            assert_eq!(show(scope, "[seen.length, seen.every(Boolean), get()]"), "16,true,outer");
        });
    }
}

#[test]
fn the_promise_hook_sees_each_step_in_order() {
    let ((mut isolate, context), log) = (start(stressed()), Log::default());
    let sink = log.clone();
    isolate.set_promise_hook(move |scope, kind, promise| {
        let mut name = |promise: Local<'_>| promise.get_as::<String>(scope, "name");
        sink.add(match kind {
            PromiseHookType::Init { parent: Some(parent) } => format!("Init {} from {}", name(promise)?, name(parent)?),
            PromiseHookType::Init { parent: None } => format!("Init {}", name(promise)?),
            _ => format!("{kind:?} {}", name(promise)?),
        });
        Ok(())
    });
    isolate
        .scope(&context, |scope| show(scope, "const a = Promise.resolve(); a.name = 'a'; a.then(() => {}).name = 'b'"));
    assert_eq!(log.take(), "Init a, Resolve a, Init b from a, Before b, Resolve b, After b");
}

#[test]
fn rejections_are_reported_and_taken_back() {
    let ((mut isolate, context), log) = (start(stressed()), Log::default());
    let sink = log.clone();
    isolate.set_promise_reject_callback(move |_, event, _| {
        sink.add(format!("{event:?}"));
        Ok(())
    });
    isolate.scope(&context, |scope| {
        show(
            scope,
            "var promise = Promise.reject(1); new Promise((_, no) => Promise.resolve().then(no)).catch(() => {})",
        );
        assert_eq!(log.take(), "RejectWithNoHandler");
        assert!(scope.take_unhandled_rejection().is_none());
        show(scope, "promise.catch(() => {}); promise.catch(() => {})");
        assert_eq!(log.take(), "HandlerAddedAfterReject");
    });
}

#[test]
fn uncaught_exceptions_reach_the_listener_once_and_the_loop_goes_on() -> Outcome {
    let ((mut isolate, context), log) = (start(stressed()), Log::default());
    let (messages, uncaught) = (log.clone(), log.clone());
    isolate.set_message_listener(move |exception| messages.add(&exception.summary));
    isolate.set_uncaught_exception_callback(move |_, exception| {
        uncaught.add(format!("uncaught {}", exception.summary));
        Ok(())
    });
    for code in ["throw 1", "try { throw 2 } catch {} throw 3"] {
        isolate.task_runner().post_task(move |scope| scope.eval(code));
    }
    isolate.scope(&context, |scope| scope.run_event_loop())?;
    assert_eq!(log.take(), "1, uncaught 1, 3, uncaught 3");
    Ok(())
}

#[test]
fn the_heap_limit_can_be_raised_and_then_is_fatal() {
    let ((mut isolate, context), log) =
        (start(CreateParams { heap_limit: 8 << 20, ..Default::default() }), Log::default());
    let sink = log.clone();
    isolate.set_fatal_error_handler(move |error| sink.add(error));
    isolate.set_near_heap_limit_callback(|limit| (limit * 2).min(32 << 20));
    let code = |megabytes| format!("Array.from({{ length: {megabytes} }}, () => Array(2 ** 17).fill(0)).length");
    assert_eq!(isolate.scope(&context, |scope| show(scope, &code(20))), "20");
    let statistics = isolate.heap_statistics();
    assert!(statistics.heap_limit == 32 << 20 && statistics.large_object_space > 19 << 20, "{statistics:?}");
    isolate.scope(&context, |scope| show(scope, &code(40)));
    assert_eq!(log.take(), "the script reached the heap limit");
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn code_events_follow_a_function_through_the_tiers() {
    let params = CreateParams { platform: PredictablePlatform::new(0), ..CreateParams::default() };
    let ((mut isolate, context), log) = (start(params), Log::default());
    let sink = log.clone();
    isolate.set_code_event_handler(move |event| {
        if event.function.starts_with("hot ") && !event.addresses.is_empty() {
            sink.add(format!("{:?}", event.tier));
        }
    });
    isolate.scope(&context, |scope| {
        let hot: Local = scope.eval("(function hot(n) { return n + 1 })").unwrap();
        (0..20_000).for_each(|n| hot.invoke(scope, (n,)).unwrap());
    });
    assert_eq!(log.take(), "Baseline, Optimizer");
}

#[test]
fn weak_handles_and_registries_learn_of_a_death() -> Outcome {
    let ((mut isolate, context), log) = (start(CreateParams::default()), Log::default());
    let sink = log.clone();
    isolate.set_host_cleanup_finalization_registry_callback(move || sink.add("cleanup"));
    let [kept, lost, cancelled] = isolate.scope(&context, |scope| {
        show(scope, "var kept = {}, registry = new FinalizationRegistry(() => {})");
        ["kept", "['lost']", "['cancelled']"].map(|code| {
            let (object, log) = (scope.eval(code).unwrap(), log.clone());
            let finalizer = move |_: &mut HandleScope<'_>| {
                log.add(code);
                Ok(())
            };
            Weak::with_finalizer(scope, object, finalizer).unwrap()
        })
    });
    drop(cancelled);
    collect(&mut isolate, &context);
    isolate.scope(&context, |scope| {
        assert!(kept.get(scope).is_some() && lost.get(scope).is_none());
        scope.run_tasks()
    })?;
    assert_eq!(log.take(), "cleanup, ['lost']");
    Ok(())
}
