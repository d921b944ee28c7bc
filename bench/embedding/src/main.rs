//! Times the same work through Hemi's API and through rquickjs. Arguments choose cases by a part of their names.

use hemi::{Context, Isolate, Local, Serde};
use rquickjs::{Ctx, Function, Runtime};
use serde::{Deserialize, Serialize};
use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUND: Duration = Duration::from_millis(60);
const ROUNDS: usize = 5;
const CALLS: u32 = 10_000;
const CALL_LOOP: &str = "(add, n) => { let sum = 0; for (let i = 0; i < n; i++) sum = add(sum, 1); return sum }";
const ADD: &str = "(a, b) => a + b";
/// So many take 10 MB as JSON.
const ORDERS: u32 = 65_000;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Order {
    id: u32,
    customer: String,
    total: f64,
    paid: bool,
    tags: Vec<String>,
    address: Address,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Address {
    street: String,
    zip: u32,
}

fn order(id: u32) -> Order {
    Order {
        id,
        customer: format!("customer number {id}"),
        total: f64::from(id) + 0.25,
        paid: id.is_multiple_of(2),
        tags: vec!["priority".into(), "gift".into()],
        address: Address { street: format!("{id} Long Street"), zip: 10_000 + id },
    }
}

/// Nanoseconds for one run of `work`, in the best round.
fn time(mut work: impl FnMut()) -> f64 {
    let mut round = |runs: u32| {
        let started = Instant::now();
        (0..runs).for_each(|_| work());
        started.elapsed()
    };
    let runs = (0..).map(|power| 1 << power).find(|&runs| round(runs) >= ROUND).unwrap();
    (0..ROUNDS).map(|_| round(runs)).min().unwrap().as_secs_f64() * 1e9 / f64::from(runs)
}

fn in_hemi<R>(body: impl FnOnce(&mut hemi::HandleScope<'_>) -> R) -> R {
    let mut isolate = Isolate::new(Default::default()).unwrap();
    let context = Context::new(&mut isolate);
    isolate.scope(&context, body)
}

fn in_quickjs<R>(body: impl FnOnce(Ctx<'_>) -> R) -> R {
    rquickjs::Context::full(&Runtime::new().unwrap()).unwrap().with(body)
}

fn start() -> [f64; 2] {
    [
        time(|| assert_eq!(in_hemi(|scope| scope.eval::<i32>("1+1").unwrap()), 2)),
        time(|| assert_eq!(in_quickjs(|context| context.eval::<i32, _>("1+1").unwrap()), 2)),
    ]
}

fn call_rust() -> [f64; 2] {
    let hemi = in_hemi(|scope| {
        let (add, run) = (scope.typed_function("add", |a: u32, b: u32| a + b), scope.eval::<Local>(CALL_LOOP).unwrap());
        time(|| assert_eq!(run.invoke::<u32>(scope, (add, CALLS)).unwrap(), CALLS))
    });
    let quickjs = in_quickjs(|context| {
        let add = Function::new(context.clone(), |a: u32, b: u32| a + b).unwrap();
        let run: Function = context.eval(CALL_LOOP).unwrap();
        time(|| assert_eq!(run.call::<_, u32>((add.clone(), CALLS)).unwrap(), CALLS))
    });
    [hemi, quickjs].map(|all| all / f64::from(CALLS))
}

fn call_javascript() -> [f64; 2] {
    let hemi = in_hemi(|scope| {
        let add: Local = scope.eval(ADD).unwrap();
        time(|| assert_eq!(add.invoke::<i32>(scope, (black_box(1), 2)).unwrap(), 3))
    });
    let quickjs = in_quickjs(|context| {
        let add: Function = context.eval(ADD).unwrap();
        time(|| assert_eq!(add.call::<_, i32>((black_box(1), 2)).unwrap(), 3))
    });
    [hemi, quickjs]
}

fn serialize(data: impl Serialize) -> [f64; 2] {
    [
        in_hemi(|scope| time(|| scope.nested(|scope| _ = hemi::IntoJs::into_js(Serde(&data), scope).unwrap()))),
        in_quickjs(|context| time(|| drop(rquickjs_serde::to_value(context.clone(), &data).unwrap()))),
    ]
}

fn deserialize<T: Serialize + for<'de> Deserialize<'de> + PartialEq>(data: T) -> [f64; 2] {
    let checked = |read: &mut dyn FnMut() -> T| {
        assert!(read() == data);
        time(|| drop(black_box(read())))
    };
    let hemi = in_hemi(|scope| {
        let value = hemi::IntoJs::into_js(Serde(&data), scope).unwrap();
        checked(&mut || value.parse::<Serde<T>>(scope).unwrap().0)
    });
    let quickjs = in_quickjs(|context| {
        let value = rquickjs_serde::to_value(context, &data).unwrap();
        checked(&mut || rquickjs_serde::from_value(value.clone()).unwrap())
    });
    [hemi, quickjs]
}

fn main() {
    let orders = || (0..ORDERS).map(order).collect::<Vec<_>>();
    let cases: [(&str, &dyn Fn() -> [f64; 2]); 7] = [
        ("isolate, context, 1+1, drop", &start),
        ("JavaScript calls Rust", &call_rust),
        ("Rust calls JavaScript", &call_javascript),
        ("serde, small, to JavaScript", &|| serialize(order(1))),
        ("serde, small, to Rust", &|| deserialize(order(1))),
        ("serde, 10 MB, to JavaScript", &|| serialize(orders())),
        ("serde, 10 MB, to Rust", &|| deserialize(orders())),
    ];
    let only: Vec<String> = std::env::args().skip(1).collect();
    println!("{:<30}{:>16}{:>16}{:>10}", "embedding", "hemi (ns)", "rquickjs (ns)", "speed");
    for (name, case) in cases.iter().filter(|case| only.is_empty() || only.iter().any(|part| case.0.contains(part))) {
        let [hemi, quickjs] = case();
        println!("{name:<30}{hemi:>16.1}{quickjs:>16.1}{:>9.1}x", quickjs / hemi);
    }
}
