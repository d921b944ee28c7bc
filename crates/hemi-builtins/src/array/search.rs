//! The array methods that look for one element.

use super::operations::{absolute_index, get_if_present, readable, receiver};
use hemi_vm::{Args, Contents, Elements, FlatString, JsResult, Object, Value, Vm};
use std::ops::Range;

/// <https://tc39.es/ecma262/#sec-array.prototype.at>
pub(super) fn at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    let index = match args.get(0).as_int() {
        Some(relative) => {
            (if relative < 0 { len } else { 0 }).checked_add_signed(relative.into()).filter(|&it| it < len)
        }
        None => absolute_index(args.get(0).to_integer_or_infinity(vm)?, len),
    };
    index.map_or(Ok(Value::UNDEFINED), |index| object.get_index(vm, index))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.includes>
pub(super) fn includes(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let ((object, len), wanted) = (receiver(vm, args)?, args.get(0));
    let start = if len == 0 { 0 } else { args.get(1).to_relative_index(vm, len, 0)? };
    // Only for these two does this method differ from `indexOf`.
    let is_special = wanted.is_undefined() || wanted.as_number().is_some_and(f64::is_nan);
    if let Some(elements) = readable(vm, object, len).filter(|_| !is_special) {
        return Ok(find_first_dense(vm, elements, start as u32..len as u32, wanted)?.is_some().into());
    }
    for index in start..len {
        vm.poll()?;
        if object.get_index(vm, index)?.same_value_zero(vm, wanted) {
            return Ok(Value::TRUE);
        }
    }
    Ok(Value::FALSE)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.indexof>
pub(super) fn index_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    let start = if len == 0 { 0 } else { args.get(1).to_relative_index(vm, len, 0)? };
    let found = match readable(vm, object, len) {
        Some(elements) => find_first_dense(vm, elements, start as u32..len as u32, args.get(0))?,
        None => find(vm, object, start..len, args.get(0))?,
    };
    Ok(found.map_or(Value::int(-1), Value::from))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.lastindexof>
pub(super) fn last_index_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    let last = if len == 0 || args.len() < 2 { -1.0 } else { args.get(1).to_integer_or_infinity(vm)? };
    let end = len.min((if last < 0.0 { len as f64 + last } else { last } + 1.0) as u64);
    let found = match readable(vm, object, end) {
        Some(elements) => find_dense(vm, elements, (0..end as u32).rev(), args.get(0))?,
        None => find(vm, object, (0..end).rev(), args.get(0))?,
    };
    Ok(found.map_or(Value::int(-1), Value::from))
}

fn find(vm: &mut Vm, object: Object, indices: impl Iterator<Item = u64>, wanted: Value) -> JsResult<Option<u64>> {
    for index in indices {
        if get_if_present(vm, object, index)?.is_some_and(|value| value.strict_equals(vm, wanted)) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// [`find_dense`] from the front, which is quicker where only the same bits can be equal.
#[inline(always)]
fn find_first_dense(vm: &mut Vm, elements: Elements, range: Range<u32>, wanted: Value) -> JsResult<Option<u64>> {
    let is_unique = match wanted.as_int() {
        Some(_) => !elements.contents(vm).contains(Contents::DOUBLES),
        None => !wanted.is_number() && !wanted.is_string() && wanted.as_bigint().is_none(),
    };
    if is_unique {
        Ok(elements.position(vm, range, wanted).map(u64::from))
    } else {
        find_dense(vm, elements, range, wanted)
    }
}

/// [`find`], with one loop for each way in which values can be equal.
#[inline(never)]
fn find_dense(
    vm: &mut Vm,
    elements: Elements,
    mut indices: impl Iterator<Item = u32>,
    wanted: Value,
) -> JsResult<Option<u64>> {
    if let Some(number) = wanted.as_number() {
        return Ok(indices.find(|&index| elements.get(vm, index).as_number() == Some(number)).map(u64::from));
    }
    if !wanted.is_string() && wanted.as_bigint().is_none() {
        return Ok(indices.find(|&index| elements.get(vm, index) == wanted).map(u64::from));
    }
    // The length and the first unit rule out most strings without a call.
    let sketch = |vm: &Vm, value: Value| value.as_string().map(|it| (it.len(vm), it.as_flat(vm)));
    let first = |vm: &Vm, string: FlatString| string.text(vm).get(0);
    let may_equal = |vm: &Vm, value| match (sketch(vm, value), sketch(vm, wanted)) {
        (Some((len, a)), Some((wanted_len, b))) => {
            len == wanted_len && a.zip(b).is_none_or(|(a, b)| first(vm, a) == first(vm, b))
        }
        (a, b) => a.is_none() && b.is_none(),
    };
    while let Some(index) = indices.find(|&index| may_equal(vm, elements.get(vm, index))) {
        // One comparison can take as long as a string is.
        vm.poll()?;
        if elements.get(vm, index).strict_equals(vm, wanted) {
            return Ok(Some(index.into()));
        }
    }
    Ok(None)
}
