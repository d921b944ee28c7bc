//! The methods that run an iterator at once.

use super::sources::open;
use super::transform::check_limit;
use hemi_vm::{Args, Array, IteratorRecord, JsResult, Value, Vm};

/// The first value that `test`, which also gets its index, accepts. The iterator is closed unless it runs out.
fn search(
    vm: &mut Vm,
    mut source: IteratorRecord,
    mut test: impl FnMut(&mut Vm, Value, f64) -> JsResult<bool>,
) -> JsResult<Option<Value>> {
    let mut index = 0.0;
    while let Some(value) = source.step(vm)? {
        if vm.poll().and_then(|()| test(vm, value, index)).map_err(|thrown| source.close_after(vm, thrown))? {
            return source.close(vm).map(|()| Some(value));
        }
        index += 1.0;
    }
    Ok(None)
}

/// `forEach`, `every`, `some` and `find`: the first value for which the callback's result is as true as `stop_at`.
pub(super) fn call_until(vm: &mut Vm, args: Args, method: &str, stop_at: Option<bool>) -> JsResult<Option<Value>> {
    let (source, callback) = open(vm, args.this(), method, |vm| args.get(0).to_callable(vm))?;
    search(vm, source, |vm, value, index| {
        Ok(Some(vm.call(callback, Value::UNDEFINED, &[value, index.into()])?.to_boolean(vm)) == stop_at)
    })
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.reduce>
pub(super) fn reduce(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, callback) = open(vm, args.this(), "reduce", |vm| args.get(0).to_callable(vm))?;
    let mut total = (args.len() > 1).then(|| args.get(1));
    search(vm, source, |vm, value, index| {
        total =
            Some(total.map_or(Ok(value), |total| vm.call(callback, Value::UNDEFINED, &[total, value, index.into()]))?);
        Ok(false)
    })?;
    total.ok_or_else(|| vm.type_error("Reduce of a done iterator with no initial value"))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.toarray>
pub(super) fn to_array(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let ((source, ()), array) = (open(vm, args.this(), "toArray", |_| Ok(()))?, Array::new(vm));
    source.append_to(vm, array).map(|()| array.into())
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.includes>
pub(super) fn includes(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, skipped) = open(vm, args.this(), "includes", |vm| match args.get(1).as_number() {
        Some(count) if count.trunc() == count => check_limit(vm, count),
        _ if args.get(1).is_undefined() => Ok(0.0),
        _ => Err(vm.type_error_about("{} is not an integer", args.get(1))),
    })?;
    let found = search(vm, source, |vm, value, index| Ok(index >= skipped && value.same_value_zero(vm, args.get(0))))?;
    Ok(found.is_some().into())
}
