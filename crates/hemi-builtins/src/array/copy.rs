//! The array methods that make a new array.

use super::operations::{
    absolute_index, check_array_length, check_safe_length, define, define_range, get_if_present, has_plain_species,
    readable, receiver, species_create, splice_arguments,
};
use hemi_vm::{Args, Array, Elements, JsResult, Object, Value, Vm, atom, symbol};
use std::iter::once;
use std::ops::Range;

/// <https://tc39.es/ecma262/#sec-array.prototype.slice>
pub(super) fn slice(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    let start = args.get(0).to_relative_index(vm, len, 0)?;
    let count = args.get(1).to_relative_index(vm, len, len)?.saturating_sub(start);
    if let Some(elements) = readable(vm, object, start + count)
        && has_plain_species(vm, object)
    {
        vm.reserve_values(count)?;
        return Ok(Array::from_elements(vm, elements, start as u32, count as u32).into());
    }
    let result = species_create(vm, object, count)?;
    define_range(vm, result, 0, object, start, count)?;
    result.set(vm, atom::LENGTH, count)?;
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.concat>
pub(super) fn concat(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let first = args.this().to_object(vm)?;
    let items = || once(first.into()).chain(args.iter());
    if has_plain_species(vm, first)
        && let Some(total) = items().map(|item| plain_concat_length(vm, item)).sum()
    {
        return concat_dense(vm, items(), total).map(Value::from);
    }
    let (result, mut count) = (species_create(vm, first, 0)?, 0);
    for item in items() {
        let source = concat_source(vm, item)?;
        let len = source.map_or(Ok(1), |source| source.length_of_array_like(vm))?;
        check_safe_length(vm, count + len)?;
        match source {
            Some(source) => define_range(vm, result, count, source, 0, len)?,
            None => define(vm, result, count, item)?,
        }
        count += len;
    }
    result.set(vm, atom::LENGTH, count)?;
    Ok(result.into())
}

/// `item`, if <https://tc39.es/ecma262/#sec-isconcatspreadable> says so.
fn concat_source(vm: &mut Vm, item: Value) -> JsResult<Option<Object>> {
    let Some(object) = item.as_object() else { return Ok(None) };
    let is_spreadable = match object.get(vm, symbol::IS_CONCAT_SPREADABLE)? {
        Value::UNDEFINED => item.is_array(vm)?,
        flag => flag.to_boolean(vm),
    };
    Ok(is_spreadable.then_some(object))
}

/// How many elements `item` adds, if it is a dense array or no array, and has no say in whether it is spread.
#[inline]
fn plain_concat_length(vm: &mut Vm, item: Value) -> Option<u64> {
    let Some(object) = item.as_object() else { return Some(1) };
    object.peek(vm, symbol::IS_CONCAT_SPREADABLE).filter(|flag| flag.is_undefined())?;
    let Some(array) = object.downcast::<Array>(vm) else { return Some(1) };
    let len = array.length(vm).into();
    readable(vm, object, len).map(|_| len)
}

#[inline]
fn concat_dense(vm: &mut Vm, items: impl Iterator<Item = Value>, total: u64) -> JsResult<Array> {
    let (total, result) = (check_array_length(vm, total)?, Array::new(vm));
    result.reserve_elements(vm, total)?;
    for item in items {
        match item.downcast::<Array>(vm) {
            Some(array) => result.extend(vm, array.elements(vm), 0, array.length(vm))?,
            None => result.push(vm, item)?,
        }
    }
    Ok(result)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.flat>
pub(super) fn flat(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    let depth = if args.get(0).is_undefined() { 1.0 } else { args.get(0).to_integer_or_infinity(vm)? };
    let result = species_create(vm, object, 0)?;
    flatten_into(vm, result, 0, object, len, depth).map(|_| result.into())
}

/// <https://tc39.es/ecma262/#sec-flattenintoarray>
fn flatten_into(vm: &mut Vm, target: Object, at: u64, source: Object, len: u64, depth: f64) -> JsResult<u64> {
    (0..len).try_fold(at, |at, index| {
        get_if_present(vm, source, index)?.map_or(Ok(at), |value| flatten_value(vm, target, at, value, depth))
    })
}

/// Puts `value`, or its elements if it is an array and `depth` allows, in `target` from `at`. Gives the next index.
pub(super) fn flatten_value(vm: &mut Vm, target: Object, at: u64, value: Value, depth: f64) -> JsResult<u64> {
    if depth > 0.0 && value.is_array(vm)? {
        let source: Object = value.assume();
        let len = source.length_of_array_like(vm)?;
        return flatten_into(vm, target, at, source, len, depth - 1.0);
    }
    define(vm, target, at, value).map(|()| at + 1)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.toreversed>
pub(super) fn to_reversed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    let result = with_room(vm, len)?;
    if readable(vm, object, len).is_none() {
        return append_each(vm, result, object, (0..len).rev()).map(|()| result.into());
    }
    // No getter can see the order.
    append_range(vm, result, object, 0..len)?;
    result.elements(vm).reverse(vm);
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tospliced>
pub(super) fn to_spliced(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    let (start, removed, _) = splice_arguments(vm, args, len)?;
    copy_replacing(vm, object, len, start..start + removed, args.iter().skip(2))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.with>
pub(super) fn with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    let relative = args.get(0).to_integer_or_infinity(vm)?;
    let Some(index) = absolute_index(relative, len) else {
        let shown = Value::from(relative).describe(vm);
        return Err(vm.range_error(format_args!("Invalid index : {shown}")));
    };
    copy_replacing(vm, object, len, index..index + 1, once(args.get(1)))
}

fn copy_replacing(
    vm: &mut Vm,
    source: Object,
    len: u64,
    gap: Range<u64>,
    mut items: impl ExactSizeIterator<Item = Value>,
) -> JsResult<Value> {
    let result = with_room(vm, len - (gap.end - gap.start) + items.len() as u64)?;
    append_range(vm, result, source, 0..gap.start)?;
    items.try_for_each(|item| result.push(vm, item))?;
    append_range(vm, result, source, gap.end..len)?;
    Ok(result.into())
}

/// An empty array that `len` elements are about to be pushed on.
fn with_room(vm: &mut Vm, len: u64) -> JsResult<Array> {
    let (len, array) = (check_array_length(vm, len)?, Array::new(vm));
    // A longer one fails as it grows, unless a getter throws first.
    if len <= Elements::MAX_DENSE {
        array.reserve_elements(vm, len)?;
    }
    Ok(array)
}

fn append_range(vm: &mut Vm, result: Array, source: Object, range: Range<u64>) -> JsResult<()> {
    match readable(vm, source, range.end).filter(|elements| !elements.has_holes(vm)) {
        Some(elements) => result.extend(vm, elements, range.start as u32, (range.end - range.start) as u32),
        None => append_each(vm, result, source, range),
    }
}

fn append_each(vm: &mut Vm, result: Array, source: Object, mut indices: impl Iterator<Item = u64>) -> JsResult<()> {
    indices.try_for_each(|index| {
        vm.poll()?;
        let value = source.get_index(vm, index)?;
        result.push(vm, value)
    })
}
