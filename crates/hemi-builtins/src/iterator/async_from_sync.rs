//! <https://tc39.es/ecma262/#sec-async-from-sync-iterator-objects>. Scripts never hold one, so `this` needs no check.

use hemi_vm::spec::{ObjectSpec, method};
use hemi_vm::{
    Args, AsyncFromSyncIterator, Builtin, Capability, Function, IteratorRecord, JsResult, Known, Promise, ResumeMode,
    Value, Vm, atom,
};

pub static ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    method("next", 1, |vm, args| request(vm, args, ResumeMode::Next)),
    method("return", 1, |vm, args| request(vm, args, ResumeMode::Return)),
    method("throw", 1, |vm, args| request(vm, args, ResumeMode::Throw)),
])
.inherits(Some(Known::AsyncIteratorPrototype));

/// Captures `done`.
static UNWRAP: Builtin =
    Builtin::new("", 1, |vm, args| Ok(vm.iterator_result(args.get(0), args.captured(vm, 0) == Value::TRUE).into()));

/// Captures the sync iterator.
static CLOSE_AND_RETHROW: Builtin = Builtin::new("", 1, |vm, args| {
    let thrown = vm.throw(args.get(0));
    Err(IteratorRecord::for_closing(args.captured(vm, 0)).close_after(vm, thrown))
});

fn request(vm: &mut Vm, args: Args, mode: ResumeMode) -> JsResult<Value> {
    let promise = Promise::new(vm);
    let forwarded = forward(vm, args, mode, promise);
    if let Err(reason) = vm.catch(forwarded)? {
        promise.reject(vm, reason);
    }
    Ok(promise.into())
}

/// Calls the sync iterator's method, and arranges for `promise` to get its result.
fn forward(vm: &mut Vm, args: Args, mode: ResumeMode, promise: Promise) -> JsResult<()> {
    let this: AsyncFromSyncIterator = args.this().assume();
    let iterator = this.iterator(vm);
    let method = match mode {
        ResumeMode::Next => Some(this.next(vm)),
        ResumeMode::Return => iterator.get_method(vm, atom::RETURN)?,
        ResumeMode::Throw => iterator.get_method(vm, atom::THROW)?,
    };
    let result = match method {
        Some(method) => vm.call(method, iterator, &[args.get(0)][..args.len().min(1)])?,
        None if mode == ResumeMode::Return => {
            let result = vm.iterator_result(args.get(0), true);
            return promise.resolve(vm, result.into());
        }
        None => {
            IteratorRecord::for_closing(iterator).close(vm)?;
            return Err(vm.type_error("The iterator does not provide a 'throw' method"));
        }
    };
    await_value(vm, result, promise, (mode != ResumeMode::Return).then_some(iterator))
}

/// <https://tc39.es/ecma262/#sec-asyncfromsynciteratorcontinuation>. A rejection closes `to_close`, unless it is done.
fn await_value(vm: &mut Vm, result: Value, promise: Promise, to_close: Option<Value>) -> JsResult<()> {
    let result = vm.check_iterator_result(result)?;
    let (done, value) = (result.get(vm, atom::DONE)?.to_boolean(vm), result.get(vm, atom::VALUE)?);
    let to_close = to_close.filter(|_| !done);
    let awaited = Promise::from_value(vm, value).map_err(|thrown| {
        to_close.map_or(thrown, |iterator| IteratorRecord::for_closing(iterator).close_after(vm, thrown))
    })?;
    let on_fulfilled = Function::native(vm, &UNWRAP, &[done.into()]).into();
    let on_rejected = to_close.map_or(Value::UNDEFINED, |it| Function::native(vm, &CLOSE_AND_RETHROW, &[it]).into());
    awaited.then(vm, on_fulfilled, on_rejected, Some(Capability::Own(promise)));
    Ok(())
}
