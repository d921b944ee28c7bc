use crate::*;
use hemi::{DefaultPlatform, DelayedTasksPlatform, Extension, Locker, Platform, PredictablePlatform, SharedIsolate};
use std::sync::{Barrier, mpsc};
use std::time::{Duration, Instant};

#[test]
fn the_predictable_platform_repeats_a_run() {
    let run = |seed| {
        let params = CreateParams { platform: PredictablePlatform::new(seed), ..CreateParams::default() };
        with_scope(params, |scope| {
            show(scope, "for (const t = Date.now(); Date.now() < t + 2;); [new Date().toJSON(), Math.random()]")
        })
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
    assert!(run(1).starts_with("2000-01-01T00:00:00.002Z"));
}

#[test]
fn late_background_compilation_changes_no_result() {
    let platform = DelayedTasksPlatform::new(DefaultPlatform::new(None), Duration::from_millis(5), 1);
    let code =
        "const add = (a, b) => a + b; let sum = 0; for (let i = 0; i < 3e6; i++) sum = add(sum, i % 3); add(sum, '!')";
    assert_eq!(with_scope(CreateParams { platform, ..Default::default() }, |scope| show(scope, code)), "3000000!");
}

#[test]
fn the_pool_runs_tasks_side_by_side() {
    let (platform, barrier) = (DefaultPlatform::new(2.try_into().ok()), Arc::new(Barrier::new(2)));
    let (sender, done) = mpsc::channel();
    for (barrier, sender) in [(barrier.clone(), sender.clone()), (barrier, sender)] {
        platform.post_worker_task(Box::new(move || sender.send(barrier.wait().is_leader()).unwrap()));
    }
    assert_eq!(done.iter().filter(|&is_leader| is_leader).count(), 1);
}

#[test]
fn an_early_alarm_overtakes_a_late_one_and_a_dropped_one_is_silent() {
    let (platform, (sender, rung)) = (DefaultPlatform::shared(), mpsc::channel());
    let set = |milliseconds| {
        let (sender, time) = (sender.clone(), Instant::now() + Duration::from_millis(milliseconds));
        platform.set_alarm(time, Box::new(move || sender.send(milliseconds).unwrap()))
    };
    let (late, _early) = (set(3_600_000), set(5));
    assert_eq!(rung.recv(), Ok(5));
    drop((late, sender));
    assert!(rung.recv().is_err());
}

#[test]
fn an_isolate_has_its_own_seed_zone_and_stack() {
    let run = |params, code| with_scope(params, |scope| show(scope, code));
    let seeded = || run(CreateParams { random_seed: Some(7), ..Default::default() }, "Math.random()");
    assert_eq!(seeded(), seeded());
    let zoned = |zone: &str| CreateParams { time_zone: Some(zone.into()), ..Default::default() };
    assert_eq!(run(zoned("Asia/Tokyo"), "new Date(0).getHours()"), "9");
    assert!(Isolate::new(zoned("Nowhere/Land")).is_err());
    let depth = |stack_limit| -> u32 {
        let code = "let n = 0; try { ({ get x() { n++; return Reflect.get(this, 'x') } }).x } catch {} n";
        run(CreateParams { stack_limit, ..Default::default() }, code).parse().unwrap()
    };
    assert!(depth(128 << 10) * 4 < depth(1 << 20));
}

#[test]
#[cfg(feature = "intl")]
fn an_isolate_has_its_own_locale() {
    let code = "[1234.5.toLocaleString(), 'ä'.localeCompare('z'), 'i'.toLocaleUpperCase()].join(' ')";
    for (locale, expected) in [("de", "1.234,5 -1 I"), ("sv-SE", "1\u{a0}234,5 1 I"), ("tr", "1.234,5 -1 İ")] {
        let params = CreateParams { locale: Some(locale.into()), ..Default::default() };
        assert_eq!(with_scope(params, |scope| show(scope, code)), expected);
    }
}

#[test]
fn threads_take_turns_through_a_locker() {
    let (isolate, context) = start(CreateParams::default());
    let shared = SharedIsolate::new(isolate);
    let count = || Locker::new(&shared).scope(&context, |scope| show(scope, "globalThis.n = (globalThis.n ?? 0) + 1"));
    std::thread::scope(|threads| (0..4).for_each(|_| _ = threads.spawn(|| (0..25).for_each(|_| drop(count())))));
    assert_eq!(count(), "101");
    let _held = Locker::new(&shared);
    assert!(Locker::try_new(&shared).is_none());
}

#[test]
fn extensions_are_installed_once_after_their_dependencies() -> Outcome {
    let (mut isolate, plain) = start(stressed());
    isolate.register_extension(Extension::new("base", |scope| scope.eval("let order = [typeof gc]")).depends_on("gc"));
    isolate.register_extension(Extension::new("top", |scope| scope.eval("order.push('top')")).depends_on("base"));
    let context = Context::with_extensions(&mut isolate, &["top", "base"])?;
    assert_eq!(isolate.scope(&context, |scope| show(scope, "gc(); order")), "function,top");
    assert_eq!(isolate.scope(&plain, |scope| show(scope, "[typeof gc, typeof console]")), "undefined,undefined");
    assert!(Context::with_extensions(&mut isolate, &["absent"]).is_err());
    Ok(())
}
