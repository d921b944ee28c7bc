//! The methods that read, search and rearrange one typed array.

use super::{bytes, checked_length, copy, create, relative_index, validate};
use crate::array::{join_elements, localize_elements};
use hemi_vm::{Args, JsResult, TypedArray, Value, Vm};

/// An index that counts from the end if it is negative. It may be out of bounds.
fn absolute_index(vm: &mut Vm, value: Value, len: u32) -> JsResult<f64> {
    let relative = value.to_integer_or_infinity(vm)?;
    Ok(if relative >= 0.0 { relative } else { f64::from(len) + relative })
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.at>
pub(super) fn at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, args.this(), "at")?;
    let index = Some(absolute_index(vm, args.get(0), len)?).filter(|index| (0.0..len.into()).contains(index));
    Ok(index.and_then(|index| array.get_element(vm, index as u32)).unwrap_or(Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.fill>
pub(super) fn fill(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, args.this(), "fill")?;
    let bits = array.element_type(vm).encode(vm, args.get(0))?;
    let range = relative_index(vm, args.get(1), len, 0)?..relative_index(vm, args.get(2), len, len)?;
    checked_length(vm, array, "fill")?;
    bytes::fill(vm, array, range, bits);
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.includes>
pub(super) fn includes(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, args.this(), "includes")?;
    let start = if len == 0 { 0 } else { relative_index(vm, args.get(1), len, 0)? };
    // Elements that the conversion has cut off read as `undefined`.
    let finds_missing = args.get(0).is_undefined() && start.max(array.length(vm)) < len;
    Ok((finds_missing || bytes::find(vm, array, start..len, args.get(0), false).is_some()).into())
}

fn find_strictly(vm: &mut Vm, array: TypedArray, range: std::ops::Range<u32>, value: Value, is_last: bool) -> Value {
    let is_nan = value.as_number().is_some_and(f64::is_nan);
    let index = if is_nan { None } else { bytes::find(vm, array, range, value, is_last) };
    index.map_or(Value::int(-1), Value::from)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.indexof>
pub(super) fn index_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, args.this(), "indexOf")?;
    let start = if len == 0 { 0 } else { relative_index(vm, args.get(1), len, 0)? };
    Ok(find_strictly(vm, array, start..len, args.get(0), false))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.lastindexof>
pub(super) fn last_index_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, args.this(), "lastIndexOf")?;
    let end = if len == 0 || args.len() < 2 { len } else { (absolute_index(vm, args.get(1), len)? + 1.0) as u32 };
    Ok(find_strictly(vm, array, 0..end.min(len), args.get(0), true))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.join>
pub(super) fn join(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, args.this(), "join")?;
    join_elements(vm, args, **array, len.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.tolocalestring>
pub(super) fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, args.this(), "toLocaleString")?;
    localize_elements(vm, args, **array, len.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.reverse>
pub(super) fn reverse(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, _) = validate(vm, args.this(), "reverse")?;
    bytes::reverse(vm, array);
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.toreversed>
pub(super) fn to_reversed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, _) = validate(vm, args.this(), "toReversed")?;
    let copy = copy::clone(vm, array)?;
    bytes::reverse(vm, copy);
    Ok(copy.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.with>
pub(super) fn with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, args.this(), "with")?;
    let (element, index) = (array.element_type(vm), absolute_index(vm, args.get(0), len)?);
    let bits = element.encode(vm, args.get(1))?;
    if !(0.0..array.length(vm).into()).contains(&index) {
        return Err(vm.range_error("Invalid typed array index"));
    }
    let (copy, kept) = (create::with_length(vm, element, len)?, len.min(array.length(vm)));
    copy::from_typed_array(vm, copy, 0, array, 0, kept)?;
    if kept < len {
        let missing = element.encode(vm, Value::UNDEFINED)?;
        bytes::fill(vm, copy, kept..len, missing);
    }
    bytes::fill(vm, copy, index as u32..index as u32 + 1, bits);
    Ok(copy.into())
}
