//! The array methods that change their receiver.

use super::operations::{
    check_safe_length, define_range, get_if_present, has_plain_species, receiver, set_or_delete, species_create,
    splice_arguments, writable,
};
use hemi_vm::{Args, Array, JsResult, Object, Value, Vm, atom};

/// <https://tc39.es/ecma262/#sec-array.prototype.push>
pub(super) fn push(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some((array, _)) = writable(vm, args.this()) {
        array.reserve_elements(vm, array.length(vm) + args.len() as u32)?;
        args.iter().try_for_each(|value| array.push(vm, value))?;
        return Ok(array.length(vm).into());
    }
    let (object, len) = receiver(vm, args)?;
    replace_range(vm, object, len, len, 0, args.iter())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.unshift>
pub(super) fn unshift(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some((array, _)) = writable(vm, args.this()) {
        replace_dense_range(vm, array, 0, 0, args.iter())?;
        return Ok(array.length(vm).into());
    }
    let (object, len) = receiver(vm, args)?;
    replace_range(vm, object, len, 0, 0, args.iter())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.pop>
pub(super) fn pop(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some((array, elements)) = writable(vm, args.this()) {
        let last = array.length(vm).saturating_sub(1);
        let value = elements.get(vm, last).or_undefined();
        return array.set_length(vm, last).map(|_| value);
    }
    let (object, len) = receiver(vm, args)?;
    take(vm, object, len, len.saturating_sub(1))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.shift>
pub(super) fn shift(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some((array, elements)) = writable(vm, args.this()) {
        let value = elements.get(vm, 0).or_undefined();
        return array.splice_room(vm, 0, array.length(vm).min(1), 0).map(|_| value);
    }
    let (object, len) = receiver(vm, args)?;
    take(vm, object, len, 0)
}

/// Removes and returns the element at `index`, if there are any.
#[inline(never)]
fn take(vm: &mut Vm, object: Object, len: u64, index: u64) -> JsResult<Value> {
    let value = if len == 0 { Value::UNDEFINED } else { object.get_index(vm, index)? };
    replace_range(vm, object, len, index, len.min(1), std::iter::empty()).map(|_| value)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.splice>
pub(super) fn splice(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    let (start, removed, _) = splice_arguments(vm, args, len)?;
    if let Some((array, elements)) = writable(vm, object).filter(|(array, _)| len == array.length(vm).into())
        && has_plain_species(vm, object)
    {
        vm.reserve_values(removed)?;
        let result = Array::from_elements(vm, elements, start as u32, removed as u32);
        replace_dense_range(vm, array, start as u32, removed as u32, args.iter().skip(2))?;
        return Ok(result.into());
    }
    let result = species_create(vm, object, removed)?;
    define_range(vm, result, 0, object, start, removed)?;
    result.set(vm, atom::LENGTH, removed)?;
    replace_range(vm, object, len, start, removed, args.iter().skip(2))?;
    Ok(result.into())
}

#[inline]
fn replace_dense_range(
    vm: &mut Vm,
    array: Array,
    start: u32,
    removed: u32,
    items: impl ExactSizeIterator<Item = Value>,
) -> JsResult<()> {
    let elements = array.splice_room(vm, start, removed, items.len() as u32)?;
    (start..).zip(items).for_each(|(index, item)| elements.set(vm, index, item));
    Ok(())
}

/// The last steps of `splice`, of which those of `push`, `pop`, `shift` and `unshift` are special cases. Gives the
/// new length.
#[inline(never)]
fn replace_range(
    vm: &mut Vm,
    object: Object,
    len: u64,
    start: u64,
    removed: u64,
    items: impl ExactSizeIterator<Item = Value>,
) -> JsResult<Value> {
    let (inserted, after) = (items.len() as u64, len - start - removed);
    let new_len = check_safe_length(vm, len - removed + inserted)?;
    if inserted != removed {
        move_range(vm, object, start + removed, start + inserted, after, inserted > removed)?;
    }
    (new_len..len).rev().try_for_each(|index| set_or_delete(vm, object, index, None))?;
    (start..).zip(items).try_for_each(|(index, item)| object.set_index(vm, index, item))?;
    object.set(vm, atom::LENGTH, new_len)?;
    Ok(new_len.into())
}

fn move_range(vm: &mut Vm, object: Object, from: u64, to: u64, count: u64, backwards: bool) -> JsResult<()> {
    (0..count).map(|k| if backwards { count - 1 - k } else { k }).try_for_each(|k| {
        let value = get_if_present(vm, object, from + k)?;
        set_or_delete(vm, object, to + k, value)
    })
}

/// <https://tc39.es/ecma262/#sec-array.prototype.copywithin>
pub(super) fn copy_within(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    let (to, from) = (args.get(0).to_relative_index(vm, len, 0)?, args.get(1).to_relative_index(vm, len, 0)?);
    let count = args.get(2).to_relative_index(vm, len, len)?.saturating_sub(from).min(len - to);
    match writable(vm, object).filter(|(array, _)| len <= array.length(vm).into()) {
        Some((_, elements)) => elements.copy_from(vm, to as u32, elements, from as u32, count as u32),
        None => move_range(vm, object, from, to, count, from < to && to < from + count)?,
    }
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.fill>
pub(super) fn fill(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let ((object, len), value) = (receiver(vm, args)?, args.get(0));
    let (start, end) = (args.get(1).to_relative_index(vm, len, 0)?, args.get(2).to_relative_index(vm, len, len)?);
    match writable(vm, object).filter(|(array, _)| len <= array.length(vm).into()) {
        Some((_, elements)) => elements.fill(vm, start as u32..end as u32, value),
        None => (start..end).try_for_each(|index| set_or_delete(vm, object, index, Some(value)))?,
    }
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.reverse>
pub(super) fn reverse(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    if let Some((_, elements)) = writable(vm, object) {
        elements.reverse(vm);
        return Ok(object.into());
    }
    for (lower, upper) in (0..len / 2).zip((0..len).rev()) {
        let (first, second) = (get_if_present(vm, object, lower)?, get_if_present(vm, object, upper)?);
        if first.is_some() || second.is_some() {
            set_or_delete(vm, object, lower, second)?;
            set_or_delete(vm, object, upper, first)?;
        }
    }
    Ok(object.into())
}
