//! <https://tc39.es/ecma262/#sec-promise-objects>. States, reactions and jobs are the VM's.

mod combinators;

pub(crate) use combinators::combinator_element;

use crate::iterator::return_this;
use combinators::{Combinator, combine};
use hemi_vm::spec::{ObjectSpec, getter, known, method, to_string_tag};
use hemi_vm::{
    Args, Attributes, Builtin, Capability, Function, Intrinsic, JsResult, Known, Object, Promise, Value, Vm, atom,
};

pub static PROMISE: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("Promise", 1, construct),
    Known::PromisePrototype,
    &[
        method("all", 1, |vm, args| combine(vm, args, Combinator::All)),
        method("allSettled", 1, |vm, args| combine(vm, args, Combinator::AllSettled)),
        method("any", 1, |vm, args| combine(vm, args, Combinator::Any)),
        method("resolve", 1, resolve),
        method("withResolvers", 0, with_resolvers),
        method("race", 1, |vm, args| combine(vm, args, Combinator::Race)),
        method("reject", 1, reject),
        method("try", 1, attempt),
        getter("@@species", return_this),
    ],
);

pub static PROMISE_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::Promise),
    method("then", 2, then).intrinsic(Intrinsic::PromiseThen),
    method("catch", 1, |vm, args| args.this().invoke(vm, atom::THEN, &[Value::UNDEFINED, args.get(0)])),
    method("finally", 1, finally),
    to_string_tag("Promise"),
]);

/// <https://tc39.es/ecma262/#sec-promise-executor>
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let Some(new_target) = args.new_target() else {
        return Err(vm.type_error("Promise constructor cannot be invoked without 'new'"));
    };
    let executor = args.get(0);
    if !executor.is_callable(vm) {
        return Err(vm.type_error_about("Promise resolver {} is not a function", executor));
    }
    let promise = match new_target == *args.callee() {
        true => Promise::new(vm),
        false => {
            let promise = vm.create_from_constructor(new_target, Known::PromisePrototype)?;
            vm.note_promise(hemi_vm::PromiseEvent::Init, promise);
            promise
        }
    };
    let [resolve, reject] = promise.resolving_functions(vm);
    let result = vm.call(executor, Value::UNDEFINED, &[resolve, reject]);
    if let Err(reason) = vm.catch(result)? {
        vm.call(reject, Value::UNDEFINED, &[reason])?;
    }
    Ok(promise.into())
}

/// Keeps its two arguments as its captured values.
static CAPABILITY_EXECUTOR: Builtin = Builtin::new("", 2, |vm, args| {
    if (0..2).any(|index| !args.captured(vm, index).is_undefined()) {
        return Err(vm.type_error("Promise executor has already been invoked with non-undefined arguments"));
    }
    (0..2).for_each(|index| args.callee().set_captured(vm, index, args.get(index as usize)));
    Ok(Value::UNDEFINED)
});

/// <https://tc39.es/ecma262/#sec-newpromisecapability>. No script can watch this realm's `Promise` run an executor.
#[inline(always)]
fn new_capability(vm: &mut Vm, constructor: Value) -> JsResult<Capability> {
    if constructor == vm.known(Known::Promise).into() {
        return Ok(Capability::Own(Promise::new(vm)));
    }
    new_foreign_capability(vm, constructor)
}

fn new_foreign_capability(vm: &mut Vm, constructor: Value) -> JsResult<Capability> {
    let executor = Function::native(vm, &CAPABILITY_EXECUTOR, &[Value::UNDEFINED; 2]);
    let promise = vm.construct(constructor, &[executor.into()])?;
    let [resolve, reject] = [0, 1].map(|index| executor.captured(vm, index));
    if !resolve.is_callable(vm) || !reject.is_callable(vm) {
        return Err(vm.type_error("Promise resolve or reject function is not callable"));
    }
    Ok(Capability::Foreign { promise, resolve, reject })
}

/// A new promise of `constructor` with its `resolve` and `reject`, for when scripts get to see those.
fn new_promise_with_resolvers(vm: &mut Vm, constructor: Value) -> JsResult<(Object, [Value; 2])> {
    Ok(match new_capability(vm, constructor)? {
        Capability::Own(promise) => (*promise, promise.resolving_functions(vm)),
        Capability::Foreign { promise, resolve, reject } => (promise, [resolve, reject]),
    })
}

fn settle(vm: &mut Vm, capability: Capability, outcome: Result<Value, Value>) -> JsResult<Value> {
    capability.settle(vm, outcome).map(|()| capability.promise().into())
}

/// <https://tc39.es/ecma262/#sec-promise-resolve>
fn promise_resolve(vm: &mut Vm, constructor: Value, value: Value) -> JsResult<Value> {
    if value.downcast::<Promise>(vm).is_some() && value.get(vm, atom::CONSTRUCTOR)? == constructor {
        return Ok(value);
    }
    let capability = new_capability(vm, constructor)?;
    settle(vm, capability, Ok(value))
}

fn this_object(vm: &mut Vm, args: Args, method: &str) -> JsResult<Object> {
    args.this().as_object().ok_or_else(|| vm.type_error(format_args!("{method} called on non-object")))
}

/// <https://tc39.es/ecma262/#sec-promise.resolve>
fn resolve(vm: &mut Vm, args: Args) -> JsResult<Value> {
    this_object(vm, args, "PromiseResolve")?;
    promise_resolve(vm, args.this(), args.get(0))
}

/// <https://tc39.es/ecma262/#sec-promise.reject>
fn reject(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let capability = new_capability(vm, args.this())?;
    settle(vm, capability, Err(args.get(0)))
}

/// <https://tc39.es/ecma262/#sec-promise.try>
fn attempt(vm: &mut Vm, args: Args) -> JsResult<Value> {
    this_object(vm, args, "Promise.try")?;
    let capability = new_capability(vm, args.this())?;
    let argc = args.len().saturating_sub(1) as u32;
    let result = vm.call_with(args.get(0), Value::UNDEFINED, argc, |_, index| args.get(index as usize + 1));
    let outcome = vm.catch(result)?;
    settle(vm, capability, outcome)
}

/// <https://tc39.es/ecma262/#sec-promise.withResolvers>
fn with_resolvers(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (promise, [resolve, reject]) = new_promise_with_resolvers(vm, args.this())?;
    let result = Object::new(vm);
    for (key, value) in [("promise", promise.into()), ("resolve", resolve), ("reject", reject)] {
        let name = vm.name(key);
        result.init_property(vm, name, value, Attributes::PLAIN);
    }
    Ok(result.into())
}

#[inline(always)]
fn species_of(vm: &mut Vm, promise: Object) -> JsResult<Value> {
    let default = vm.known(Known::Promise);
    if promise.downcast::<Promise>(vm).is_some_and(|promise| promise.has_plain_species(vm)) {
        return Ok(default.into());
    }
    promise.species_constructor(vm, default).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-promise.prototype.then>
fn then(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let promise = args.this().downcast::<Promise>(vm);
    let promise = promise.ok_or_else(|| vm.incompatible_receiver("Promise.prototype.then", args.this()))?;
    let constructor = species_of(vm, *promise)?;
    let capability = new_capability(vm, constructor)?;
    promise.then(vm, args.get(0), args.get(1), Some(capability));
    Ok(capability.promise().into())
}

/// Both capture the callback and the constructor.
static THEN_FINALLY: Builtin = Builtin::new("", 1, |vm, args| run_finally(vm, args, &RETURN_CAPTURED));
static CATCH_FINALLY: Builtin = Builtin::new("", 1, |vm, args| run_finally(vm, args, &THROW_CAPTURED));
static RETURN_CAPTURED: Builtin = Builtin::new("", 0, |vm, args| Ok(args.captured(vm, 0)));
static THROW_CAPTURED: Builtin = Builtin::new("", 0, |vm, args| Err(vm.throw(args.captured(vm, 0))));

/// <https://tc39.es/ecma262/#sec-promise.prototype.finally>
fn finally(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let promise = this_object(vm, args, "Promise.prototype.finally")?;
    let (constructor, callback) = (species_of(vm, promise)?, args.get(0));
    let handlers = [&THEN_FINALLY, &CATCH_FINALLY].map(|handler| {
        if callback.is_callable(vm) { Function::native(vm, handler, &[callback, constructor]).into() } else { callback }
    });
    args.this().invoke(vm, atom::THEN, &handlers)
}

/// Waits for the callback, and then passes the original outcome on through `restore`.
fn run_finally(vm: &mut Vm, args: Args, restore: &'static Builtin) -> JsResult<Value> {
    let result = vm.call(args.captured(vm, 0), Value::UNDEFINED, &[])?;
    let promise = promise_resolve(vm, args.captured(vm, 1), result)?;
    let restore = Function::native(vm, restore, &[args.get(0)]);
    promise.invoke(vm, atom::THEN, &[restore.into()])
}
