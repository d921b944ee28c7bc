use crate::*;
use futures_channel::oneshot;
use futures_executor::block_on;
use hemi::{Global, ModuleLoader, PredictablePlatform};
use std::time::Duration;

/// Ready once another thread has woken it.
async fn from_thread<T: Send + 'static>(value: T) -> T {
    let (sender, receiver) = oneshot::channel();
    std::thread::spawn(|| sender.send(value).is_ok());
    receiver.await.unwrap()
}

fn await_script(isolate: &mut Isolate, context: &Context, code: &str) -> String {
    let promise = isolate.scope(context, |scope| scope.eval(code)).unwrap();
    block_on(isolate.resolve(context, &promise)).unwrap_or_else(|error| error.to_string())
}

#[test]
fn async_functions_resolve_reject_and_await_promises() {
    let (mut isolate, context) = start(stressed());
    isolate.scope(&context, |scope| {
        let half =
            scope.async_function("half", |n: u32| from_thread(n.is_multiple_of(2).then_some(n / 2).ok_or("odd")));
        let shout = scope.async_function("shout", |scope: &mut HandleScope<'_>, promise: Global| {
            let text = promise.get(scope).into_future::<String>(scope);
            async move { text?.await.map(|text| text.to_uppercase()) }
        });
        define(scope, "half", half);
        define(scope, "shout", shout);
    });
    for (code, expected) in [
        ("Promise.all([half(4), half(8).then(half)]).then(String)", "2,2"),
        ("half(1)", "Error: odd"),
        ("half().catch(error => error.name)", "TypeError"),
        ("shout(half(2).then(n => 'got ' + n))", "GOT 1"),
        ("shout(Promise.reject('same')).catch(reason => reason)", "same"),
        ("'no promise'", "no promise"),
        ("new Promise(() => {})", "the promise can never settle"),
    ] {
        assert_eq!(await_script(&mut isolate, &context, code), expected);
    }
}

#[test]
fn a_deadline_ends_a_wait_and_the_future_dies_with_the_isolate() {
    let ((mut isolate, context), witness) = (start(CreateParams::default()), Arc::new(()));
    let held = witness.clone();
    let promise = isolate.scope(&context, |scope| {
        let promise = scope.promise_of(async move {
            std::future::pending::<()>().await;
            drop(held);
        });
        Global::new(scope, promise)
    });
    isolate.set_timeout(Duration::from_millis(20));
    assert!(matches!(block_on(isolate.resolve::<()>(&context, &promise)), Err(Error::TimedOut)));
    drop(isolate);
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn tasks_run_in_order_of_time_and_idle_ones_only_when_asked() -> Outcome {
    let params = CreateParams { platform: PredictablePlatform::new(0), ..stressed() };
    let ((mut isolate, context), log) = (start(params), Log::default());
    let note = |entry: &'static str| {
        let log = log.clone();
        move |_: &mut HandleScope<'_>| {
            log.add(entry);
            Ok(())
        }
    };
    let (runner, now) = (isolate.task_runner(), note("now"));
    runner.post_idle_task(note("idle"));
    runner.post_delayed_task(Duration::from_secs(7200), note("later"));
    runner.post_delayed_task(Duration::from_secs(3600), note("soon"));
    std::thread::spawn(move || runner.post_task(now)).join().unwrap();
    block_on(isolate.run_event_loop(&context))?;
    assert_eq!(log.take(), "now, soon, later");
    isolate.scope(&context, |scope| scope.run_idle_tasks(Duration::from_secs(1)))?;
    assert_eq!(log.take(), "idle");
    Ok(())
}

#[test]
fn a_thread_settles_a_promise_while_the_loop_sleeps() -> Outcome {
    with_scope(stressed(), |scope| {
        let ((promise, resolver), runner) = (scope.promise(), scope.task_runner());
        std::thread::spawn(move || {
            runner.post_delayed_task(Duration::from_millis(10), |scope| resolver.settle(scope, 7))
        });
        scope.run_event_loop()?;
        let Some(hemi::PromiseState::Fulfilled(value)) = promise.promise_state(scope) else { panic!("not fulfilled") };
        assert_eq!(value.as_number(scope), Some(7.0));
        Ok(())
    })
}

struct Files(Log);

impl ModuleLoader for Files {
    fn resolve(&self, specifier: &str, _: &str) -> Result<String, Error> {
        Ok(specifier.trim_start_matches("./").to_owned())
    }

    async fn load(&self, name: &str) -> Result<String, Error> {
        self.0.add(name);
        let source = match name {
            "main" => "import a from './a'; import b from 'b'; export default a + b + (await import('b')).default",
            "a" => "import 'main'; import 'b'; export default 'a'",
            "b" => "import data from 'data' with { type: 'json' }; export default data.text",
            "data" => r#"{ "text": "b" }"#,
            "broken" => "import 'a'; import 'missing'",
            _ => return Err(format!("no {name}").into()),
        };
        Ok(from_thread(source.to_owned()).await)
    }
}

#[test]
fn a_loader_fetches_each_module_of_a_graph_once() -> Outcome {
    let ((mut isolate, context), log) = (start(stressed()), Log::default());
    isolate.set_module_loader(Files(log.clone()));
    isolate.scope(&context, |scope| scope.import("main").map(|promise| define(scope, "main", promise)))?;
    assert_eq!(await_script(&mut isolate, &context, "main.then(main => main.default)"), "abb");
    log.0.lock().unwrap().sort();
    assert_eq!(log.take(), "a, b, data, main");
    assert_eq!(await_script(&mut isolate, &context, "import('broken')"), "Error: no missing");
    assert_eq!(log.take(), "broken, missing");
    Ok(())
}
