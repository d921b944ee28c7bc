//! The embedding API, through its public face.

use hemi::{Context, CreateParams, Error, Global, HandleScope, Isolate, Script, Tier};
use std::num::NonZeroU32;
use std::sync::Arc;

fn eval(scope: &mut HandleScope<'_>, code: &str) -> Result<String, Error> {
    Script::compile(scope, "test.js", code)?.run(scope)?.to_string(scope)
}

fn in_each_tier(params: CreateParams, test: impl Fn(&mut Isolate, &Context)) {
    for max_tier in [Tier::Interpreter, Tier::Baseline, Tier::Optimizer] {
        let mut isolate = Isolate::new(CreateParams { max_tier, eager_tiers: true, ..params.clone() }).unwrap();
        let context = Context::new(&mut isolate);
        test(&mut isolate, &context);
    }
}

fn stressed() -> CreateParams {
    CreateParams { gc_stress: NonZeroU32::new(1), ..CreateParams::default() }
}

#[test]
fn calls_go_both_ways_and_exceptions_pass_through() {
    in_each_tier(stressed(), |isolate, context| {
        isolate.scope(context, |scope| {
            let twice = scope.function("twice", |scope, args| {
                let (function, this, value) = (args.get(scope, 0), args.this(scope), args.get(scope, 1));
                let once = function.call(scope, this, &[value])?;
                function.call(scope, this, &[once])
            });
            scope.global().set(scope, "twice", twice).unwrap();
            assert_eq!(eval(scope, "twice(s => s + '!', twice.name)").unwrap(), "twice!!");
            assert_eq!(
                eval(scope, "const o = {}; try { twice(() => { throw o }) } catch (e) { e === o }").unwrap(),
                "true"
            );
            let Err(Error::Exception(exception)) = eval(scope, "\ntwice(1)") else { panic!("no exception") };
            assert_eq!(exception.summary, "TypeError: number 1 is not a function");
            assert_eq!(exception.location.map(|at| (at.line, at.column)), Some((2, 1)));
        });
    });
}

#[test]
fn handles_survive_collections() {
    in_each_tier(stressed(), |isolate, context| {
        let kept = isolate.scope(context, |scope| {
            let (object, text) = (scope.object(), scope.string("é€😀").unwrap());
            scope.nested(|scope| scope.collect_garbage());
            object.set(scope, "0", text).unwrap();
            Global::new(scope, object)
        });
        let text = isolate.scope(context, |scope| {
            scope.collect_garbage();
            kept.get(scope).get(scope, "0")?.to_string(scope)
        });
        assert_eq!(text.unwrap(), "é€😀");
        assert!(isolate.heap_statistics().minor_collections > 0);
    });
}

#[test]
fn contexts_have_their_own_builtins() {
    in_each_tier(CreateParams::default(), |isolate, first| {
        let second = Context::new(isolate);
        for (context, name) in [(first, "first"), (&second, "second")] {
            let code =
                format!("const seen = ''['ow' + 'ner']; String.prototype.owner = '{name}'; [seen, ''['ow' + 'ner']]");
            assert_eq!(isolate.scope(context, |scope| eval(scope, &code)).unwrap(), format!(",{name}"));
        }
    });
}

#[test]
fn a_dead_function_drops_its_closure() {
    in_each_tier(CreateParams::default(), |isolate, context| {
        let witness = Arc::new(());
        isolate.scope(context, |scope| {
            let held = witness.clone();
            scope.function("f", move |scope, _| Ok(scope.number(Arc::strong_count(&held) as f64)));
        });
        // On a new thread, no leftover word on the stack can pin the function.
        std::thread::scope(|threads| _ = threads.spawn(|| isolate.scope(context, |scope| scope.collect_garbage())));
        assert_eq!(Arc::strong_count(&witness), 1);
    });
}

#[test]
fn termination_cannot_be_caught_and_leaves_the_isolate_usable() {
    in_each_tier(CreateParams::default(), |isolate, context| {
        let handle = isolate.termination_handle();
        isolate.scope(context, |scope| {
            let stop = scope.function("stop", move |scope, _| {
                std::thread::scope(|threads| _ = threads.spawn(|| handle.terminate()));
                Ok(scope.undefined())
            });
            scope.global().set(scope, "stop", stop).unwrap();
            let result =
                eval(scope, "var ran = false; try { stop(); for (;;); } catch { ran = true } finally { ran = true }");
            assert!(matches!(result, Err(Error::Terminated)));
            assert_eq!(eval(scope, "ran").unwrap(), "false");
        });
    });
}

#[test]
fn a_passed_deadline_stops_every_script_until_it_is_replaced() {
    in_each_tier(CreateParams::default(), |isolate, context| {
        isolate.set_timeout(std::time::Duration::from_millis(10));
        for code in ["try { for (;;); } catch {}", "1"] {
            assert!(matches!(isolate.scope(context, |scope| eval(scope, code)), Err(Error::TimedOut)), "{code}");
        }
        isolate.set_timeout(std::time::Duration::from_secs(3600));
        assert_eq!(isolate.scope(context, |scope| eval(scope, "1")).unwrap(), "1");
    });
}

#[test]
fn the_heap_limit_ends_the_script() {
    in_each_tier(CreateParams { heap_limit: 16 << 20, ..CreateParams::default() }, |isolate, context| {
        for grow in ["list = { list }", "list = [list, 'x'.repeat(1e5).toUpperCase()]"] {
            let result = isolate.scope(context, |scope| eval(scope, &format!("{{ let list; for (;;) {grow} }}")));
            assert!(matches!(result, Err(Error::HeapLimit)), "{grow}: {result:?}");
        }
    });
}

#[test]
fn builtins_that_grow_meet_the_heap_limit() {
    for code in [
        "for (const array = []; ;) array.push(0.5)",
        "for (const array = []; ;) array.unshift(0.5)",
        "for (const map = new Map(); ;) map.set(map.size, 0)",
        "Array.prototype.fill.call({ length: 2 ** 53 - 1 }, 0)",
        "Array.from({ length: 2 ** 32 - 1 })",
        "Array(2 ** 28).join('separator')",
        "JSON.stringify(Array(2 ** 28))",
        "JSON.parse(`[${'{},'.repeat(5e5)}0]`)",
    ] {
        let mut isolate = Isolate::new(CreateParams { heap_limit: 8 << 20, ..CreateParams::default() }).unwrap();
        let context = Context::new(&mut isolate);
        let result = isolate.scope(&context, |scope| eval(scope, code));
        assert!(matches!(result, Err(Error::HeapLimit)), "{code}: {result:?}");
    }
}

#[test]
fn builtins_that_spin_can_be_terminated() {
    in_each_tier(CreateParams::default(), |isolate, context| {
        for method in ["indexOf", "lastIndexOf", "includes", "join", "reverse", "shift", "sort", "flat", "copyWithin"] {
            let argument = if method == "sort" { "undefined" } else { "''" };
            let (code, handle) =
                (format!("[].{method}.call({{ length: 2 ** 53 - 1 }}, {argument})"), isolate.termination_handle());
            let result = std::thread::scope(|threads| {
                threads.spawn(|| {
                    std::thread::sleep(std::time::Duration::from_millis(5));
                    handle.terminate();
                });
                isolate.scope(context, |scope| eval(scope, &code))
            });
            assert!(matches!(result, Err(Error::Terminated)), "{code}: {result:?}");
        }
    });
}

#[test]
fn a_panic_in_a_callback_poisons_only_its_isolate() {
    in_each_tier(CreateParams::default(), |isolate, context| {
        isolate.scope(context, |scope| {
            let explode = scope.function("explode", |_, _| panic!("on purpose"));
            scope.global().set(scope, "explode", explode).unwrap();
            assert!(matches!(eval(scope, "try { explode() } catch {}"), Err(Error::Panicked)));
            assert!(matches!(eval(scope, "1"), Err(Error::Panicked)));
        });
    });
}

#[test]
fn a_panic_does_not_unwind_through_hot_code() {
    in_each_tier(CreateParams::default(), |isolate, context| {
        isolate.scope(context, |scope| {
            let count = scope.typed_function("count", |n: u32| assert!(n < 50_000, "on purpose"));
            scope.global().set(scope, "count", count).unwrap();
            let code = "const f = (n) => { try { count(n) } catch {} }; for (let n = 0; n <= 50000; n++) f(n)";
            assert!(matches!(eval(scope, code), Err(Error::Panicked)));
        });
    });
}

#[test]
fn overflow_on_a_small_thread_is_a_range_error() {
    let run = || {
        in_each_tier(CreateParams::default(), |isolate, context| {
            let code =
                "try { (function f() { [0].map(() => ({ get x() { return f() } }).x) })() } catch (e) { e.name }";
            assert_eq!(isolate.scope(context, |scope| eval(scope, code)).unwrap(), "RangeError");
        });
    };
    std::thread::Builder::new().stack_size(256 * 1024).spawn(run).unwrap().join().unwrap();
}

#[test]
#[should_panic(expected = "another isolate")]
fn a_context_of_another_isolate_is_refused() {
    let [mut a, mut b] = [(); 2].map(|()| Isolate::new(CreateParams::default()).unwrap());
    b.scope(&Context::new(&mut a), |_| ());
}
