//! The methods that look for a substring.

use super::{clamped, find, this_string};
use crate::regexp::is_regexp;
use hemi_vm::{Args, FlatString, JsResult, JsString, Value, Vm};

/// `this` and the first argument, which must not be a regular expression.
#[inline(always)]
fn operands(vm: &mut Vm, args: Args, method: &str) -> JsResult<(JsString, JsString)> {
    let string = this_string(vm, args, method)?;
    if is_regexp(vm, args.get(0))? {
        let message = format!("First argument to String.prototype.{method} must not be a regular expression");
        return Err(vm.type_error(message));
    }
    Ok((string, args.get(0).to_string(vm)?))
}

#[inline(always)]
fn first_from(vm: &mut Vm, string: JsString, needle: JsString, position: Value) -> JsResult<Option<u32>> {
    let from = clamped(vm, position, string.len(vm), 0)?;
    let (string, needle) = (string.flatten(vm), needle.flatten(vm));
    Ok(find::first(string.text(vm), needle.text(vm), from))
}

#[inline(always)]
fn index_or_minus_one(index: Option<u32>) -> Value {
    Value::int(index.map_or(-1, |index| index as i32))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.indexof>
pub fn index_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, needle) = (this_string(vm, args, "indexOf")?, args.get(0).to_string(vm)?);
    first_from(vm, string, needle, args.get(1)).map(index_or_minus_one)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.includes>
pub fn includes(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, needle) = operands(vm, args, "includes")?;
    Ok(first_from(vm, string, needle, args.get(1))?.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.lastindexof>
pub fn last_index_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, needle) = (this_string(vm, args, "lastIndexOf")?, args.get(0).to_string(vm)?);
    let position = if args.get(1).is_undefined() { f64::NAN } else { args.get(1).to_number(vm)? };
    // `min` ignores NaN, as the specification does here.
    let from = position.min(string.len(vm).into()) as u32;
    let (string, needle) = (string.flatten(vm), needle.flatten(vm));
    Ok(index_or_minus_one(find::last(string.text(vm), needle.text(vm), from)))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.startswith>
pub fn starts_with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, prefix) = operands(vm, args, "startsWith")?;
    let start = clamped(vm, args.get(1), string.len(vm), 0)?;
    let (string, prefix) = (string.flatten(vm), prefix.flatten(vm));
    Ok((start + prefix.len(vm) <= string.len(vm) && occurs_at(vm, string, prefix, start)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.endswith>
pub fn ends_with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, suffix) = operands(vm, args, "endsWith")?;
    let end = clamped(vm, args.get(1), string.len(vm), string.len(vm))?;
    let (string, suffix) = (string.flatten(vm), suffix.flatten(vm));
    Ok(end.checked_sub(suffix.len(vm)).is_some_and(|start| occurs_at(vm, string, suffix, start)).into())
}

/// `needle` must fit between `start` and the end.
#[inline(always)]
fn occurs_at(vm: &Vm, string: FlatString, needle: FlatString, start: u32) -> bool {
    let needle = needle.text(vm);
    let part = string.text(vm).slice(start as usize..start as usize + needle.len());
    // The first unit settles most comparisons without a call.
    part.get(0) == needle.get(0) && (needle.len() <= 1 || part == needle)
}
