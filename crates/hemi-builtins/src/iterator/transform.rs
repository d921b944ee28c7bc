//! The methods that make a lazy iterator of another: each checks its arguments, and has a function for the next value.

use super::helper::{Helper, Operation};
use super::sources::{Sources, flattenable, open};
use hemi_base::number::MAX_SAFE_INTEGER;
use hemi_vm::{Args, Array, IteratorRecord, JsResult, Value, Vm};

const OUTER: u32 = 0;
/// What `flatMap` is in the middle of.
const INNER: u32 = 1;

fn create(vm: &mut Vm, operation: Operation, source: IteratorRecord, operand: Value, count: f64) -> Value {
    let sources = Sources::new(vm, if operation == Operation::FlatMap { 2 } else { 1 });
    sources.set(vm, OUTER, source);
    Helper::new(vm, operation, sources, operand, count).into()
}

/// `map`, `filter` and `flatMap`: the operand is the callback, and the count its second argument.
pub(super) fn with_callback(vm: &mut Vm, args: Args, method: &str, operation: Operation) -> JsResult<Value> {
    let (source, callback) = open(vm, args.this(), method, |vm| args.get(0).to_callable(vm))?;
    Ok(create(vm, operation, source, callback, 0.0))
}

/// The source's next value, and what the callback makes of it.
#[inline]
fn next_with_result(vm: &mut Vm, helper: Helper) -> JsResult<Option<(Value, Value)>> {
    let Some(value) = helper.sources(vm).step(vm, OUTER)? else { return Ok(None) };
    let index = helper.count(vm);
    helper.set_count(vm, index + 1.0);
    Ok(Some((value, vm.call(helper.operand(vm), Value::UNDEFINED, &[value, index.into()])?)))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.map>
pub(super) fn next_mapped(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    Ok(next_with_result(vm, helper)?.map(|(_, mapped)| mapped))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.filter>
pub(super) fn next_filtered(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    while let Some((value, is_kept)) = next_with_result(vm, helper)? {
        if is_kept.to_boolean(vm) {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.flatmap>
pub(super) fn next_flattened(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    loop {
        if let Some(value) = helper.sources(vm).step(vm, INNER)? {
            return Ok(Some(value));
        }
        let Some((_, mapped)) = next_with_result(vm, helper)? else { return Ok(None) };
        let inner = flattenable(vm, mapped, "Iterator.prototype.flatMap")?;
        helper.sources(vm).set(vm, INNER, inner);
    }
}

/// A number of values: an integer that is safe, or infinity.
pub(super) fn check_limit(vm: &mut Vm, limit: f64) -> JsResult<f64> {
    if (0.0..=MAX_SAFE_INTEGER as f64).contains(&limit) || limit == f64::INFINITY {
        return Ok(limit);
    }
    let shown = Value::number(limit).describe(vm);
    Err(vm.range_error(format_args!("{shown} must be {}", if limit > 0.0 { "a safe integer" } else { "positive" })))
}

/// `take` and `drop`: the count is how many values remain to be taken or dropped.
pub(super) fn with_limit(vm: &mut Vm, args: Args, method: &str, operation: Operation) -> JsResult<Value> {
    let check = |vm: &mut Vm| args.get(0).to_number(vm).and_then(|limit| check_limit(vm, limit.trunc()));
    let (source, limit) = open(vm, args.this(), method, check)?;
    Ok(create(vm, operation, source, Value::UNDEFINED, limit))
}

fn count_down(vm: &Vm, helper: Helper) -> bool {
    helper.count(vm) > 0.0 && {
        helper.set_count(vm, helper.count(vm) - 1.0);
        true
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.take>
pub(super) fn next_taken(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    if count_down(vm, helper) { helper.sources(vm).step(vm, OUTER) } else { Ok(None) }
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.drop>
pub(super) fn next_after_dropped(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    while count_down(vm, helper) && helper.sources(vm).skip(vm, OUTER)? {}
    helper.sources(vm).step(vm, OUTER)
}

fn group_size(vm: &mut Vm, size: Value) -> JsResult<f64> {
    match size.as_number().filter(|size| size.fract() == 0.0) {
        Some(size) if (1.0..=u32::MAX.into()).contains(&size) => Ok(size),
        Some(_) => Err(vm.range_error("The size must be from 1 to 2^32 - 1")),
        None => Err(vm.type_error_about("{} is not an integer", size)),
    }
}

/// Adds to `buffer` until it has as many values as the helper's count, and says whether there were enough.
fn fill(vm: &mut Vm, helper: Helper, buffer: Array) -> JsResult<bool> {
    while f64::from(buffer.length(vm)) < helper.count(vm) {
        let Some(value) = helper.sources(vm).step(vm, OUTER)? else { return Ok(false) };
        buffer.push(vm, value)?;
    }
    Ok(true)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.chunks>
pub(super) fn chunks(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, size) = open(vm, args.this(), "chunks", |vm| group_size(vm, args.get(0)))?;
    Ok(create(vm, Operation::Chunks, source, Value::UNDEFINED, size))
}

pub(super) fn next_chunk(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    let chunk = Array::new(vm);
    fill(vm, helper, chunk)?;
    Ok((chunk.length(vm) > 0).then(|| chunk.into()))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.windows>. The operand is a copy of the last window.
pub(super) fn windows(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, (size, operation)) = open(vm, args.this(), "windows", |vm| {
        let size = group_size(vm, args.get(0))?;
        let choices = [("only-full", Operation::Windows), ("allow-partial", Operation::PartialWindows)];
        Ok((size, super::choose(vm, args.get(1), &choices)?))
    })?;
    Ok(create(vm, operation, source, Value::UNDEFINED, size))
}

pub(super) fn next_window(vm: &mut Vm, helper: Helper, allows_partial: bool) -> JsResult<Option<Value>> {
    let (last, window) = (helper.operand(vm).downcast::<Array>(vm), Array::new(vm));
    if let Some(last) = last {
        window.extend(vm, last.elements(vm), 1, last.length(vm) - 1)?;
    }
    if !fill(vm, helper, window)? {
        return Ok((allows_partial && last.is_none() && window.length(vm) > 0).then(|| window.into()));
    }
    helper.set_operand(vm, window.into());
    vm.reserve_values(window.length(vm).into())?;
    Ok(Some(Array::from_elements(vm, window.elements(vm), 0, window.length(vm)).into()))
}
