//! The methods that hand their work to a regular expression, or any object with the right symbol.

use super::substitution::{Replacement, Rewrite};
use super::{coercible_this, find};
use crate::regexp::{self, Protocol};
use hemi_vm::{Args, Array, JsResult, JsString, Value, Vm, atom};

/// Calls the first argument's method for `protocol`, if it is an object that has one.
#[inline(always)]
fn delegate(vm: &mut Vm, args: Args, protocol: &Protocol) -> JsResult<Option<Value>> {
    let Some(pattern) = args.get(0).as_object() else { return Ok(None) };
    if regexp::is_unmodified(vm, pattern) {
        return (protocol.body)(vm, pattern, args.this(), args.get(1)).map(Some);
    }
    let Some(method) = args.get(0).get_method(vm, protocol.symbol)? else { return Ok(None) };
    vm.call(method, pattern.into(), &[args.this(), args.get(1)][..protocol.length.into()]).map(Some)
}

/// The rest of `match`, `matchAll` and `search`, which take any other argument for the source of an expression.
#[inline(always)]
fn delegate_or_compile(vm: &mut Vm, args: Args, protocol: &Protocol, flags: Value) -> JsResult<Value> {
    if let Some(result) = delegate(vm, args, protocol)? {
        return Ok(result);
    }
    let string = args.this().to_string(vm)?;
    regexp::create(vm, args.get(0), flags)?.invoke(vm, protocol.symbol, &[string.into()])
}

/// The `TypeError` of `matchAll` and `replaceAll` for an expression without the `g` flag.
fn require_global(vm: &mut Vm, pattern: Value, method: &str) -> JsResult<()> {
    if regexp::is_unmodified_global(vm, pattern) || !regexp::is_regexp(vm, pattern)? {
        return Ok(());
    }
    let flags = pattern.get(vm, atom::FLAGS)?;
    if flags.is_nullish() {
        let message =
            format!("The .flags property of the argument to String.prototype.{method} cannot be null or undefined");
        return Err(vm.type_error(message));
    }
    if flags.to_string(vm)?.to_text(vm).units().any(|unit| unit == b'g'.into()) {
        return Ok(());
    }
    Err(vm.type_error(format_args!("String.prototype.{method} called with a non-global RegExp argument")))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.match>
pub fn match_(vm: &mut Vm, args: Args) -> JsResult<Value> {
    coercible_this(vm, args, "match")?;
    delegate_or_compile(vm, args, &regexp::MATCH, Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.matchall>
pub fn match_all(vm: &mut Vm, args: Args) -> JsResult<Value> {
    coercible_this(vm, args, "matchAll")?;
    require_global(vm, args.get(0), "matchAll")?;
    delegate_or_compile(vm, args, &regexp::MATCH_ALL, JsString::from_latin1_char(b'g').into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.search>
pub fn search(vm: &mut Vm, args: Args) -> JsResult<Value> {
    coercible_this(vm, args, "search")?;
    delegate_or_compile(vm, args, &regexp::SEARCH, Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.replace>
pub fn replace(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let this = coercible_this(vm, args, "replace")?;
    if let Some(result) = delegate(vm, args, &regexp::REPLACE)? {
        return Ok(result);
    }
    let (string, needle) = (this.to_string(vm)?.flatten(vm), args.get(0).to_string(vm)?.flatten(vm));
    let replacement = Replacement::new(vm, args.get(1))?;
    let Some(start) = find::first(string.text(vm), needle.text(vm), 0) else { return Ok(string.into()) };
    replacement.replace_once(vm, string, &(start..start + needle.len(vm))).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.replaceall>
pub fn replace_all(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let this = coercible_this(vm, args, "replaceAll")?;
    require_global(vm, args.get(0), "replaceAll")?;
    if let Some(result) = delegate(vm, args, &regexp::REPLACE)? {
        return Ok(result);
    }
    let (string, needle) = (this.to_string(vm)?, args.get(0).to_string(vm)?);
    let replacement = Replacement::new(vm, args.get(1))?;
    replace_occurrences(vm, string, needle, replacement).map(Value::from)
}

pub fn replace_occurrences(
    vm: &mut Vm,
    string: JsString,
    needle: JsString,
    replacement: Replacement,
) -> JsResult<JsString> {
    let (string, needle) = (string.flatten(vm), needle.flatten(vm));
    let mut rewrite = Rewrite::new(string, replacement);
    let mut from = 0;
    while let Some(start) = find::first(string.text(vm), needle.text(vm), from) {
        rewrite.replace(vm, &(start..start + needle.len(vm)))?;
        from = start + needle.len(vm).max(1);
    }
    rewrite.finish(vm)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.split>
pub fn split(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let this = coercible_this(vm, args, "split")?;
    if let Some(result) = delegate(vm, args, &regexp::SPLIT)? {
        return Ok(result);
    }
    let (string, limit) = (this.to_string(vm)?.flatten(vm), regexp::split_limit(vm, args.get(1))?);
    let separator = args.get(0).to_string(vm)?.flatten(vm);
    let parts = match () {
        _ if limit == 0 => Array::new(vm),
        _ if args.get(0).is_undefined() => Array::from_slice(vm, &[string.into()]),
        _ if separator.is_empty(vm) => split_into_units(vm, *string, string.len(vm).min(limit))?,
        _ => {
            let (parts, mut from) = (Array::new(vm), 0);
            while from <= string.len(vm) && parts.length(vm) < limit {
                vm.poll()?;
                let end = find::first(string.text(vm), separator.text(vm), from).unwrap_or(string.len(vm));
                let part = string.substring(vm, from..end);
                parts.push(vm, part)?;
                from = end + separator.len(vm);
            }
            parts
        }
    };
    Ok(parts.into())
}

fn split_into_units(vm: &mut Vm, string: JsString, count: u32) -> JsResult<Array> {
    vm.reserve_values(count.into())?;
    let flat = string.flatten(vm);
    let low_byte = |vm: &Vm, index: u32| flat.text(vm).get(index as usize).unwrap_or(0) as u8;
    let units = Array::from_fn(vm, count, |vm, index| JsString::from_latin1_char(low_byte(vm, index)).into());
    // Only units beyond Latin-1 need strings of their own.
    for index in 0..if string.is_wide(vm) { count } else { 0 } {
        vm.poll()?;
        let unit = string.substring(vm, index..index + 1);
        units.elements(vm).set(vm, index, unit.into());
    }
    Ok(units)
}
