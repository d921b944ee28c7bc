//! The steps that the array methods share. An index here is any integer up to 2^53 - 1.

use hemi_base::number::MAX_SAFE_INTEGER;
use hemi_vm::{Args, Array, Contents, Elements, JsResult, Kind, Known, Object, PropertyKey, Value, Vm, atom, symbol};

/// `this` as an object, and its length.
#[inline(always)]
pub(super) fn receiver(vm: &mut Vm, args: Args) -> JsResult<(Object, u64)> {
    let object = args.this().to_object(vm)?;
    Ok((object, object.length_of_array_like(vm)?))
}

/// `value` and its elements, if it is an array that may be changed directly.
#[inline(always)]
pub(super) fn writable(vm: &Vm, value: impl Into<Value>) -> Option<(Array, Elements)> {
    let array: Array = value.into().downcast(vm)?;
    Some((array, array.fast_elements(vm)?))
}

/// The elements, if they answer for every index below `end`, a hole being a property that nothing has. This also
/// serves frozen arrays, instances of subclasses and `arguments`.
#[inline(always)]
pub(super) fn readable(vm: &Vm, object: Object, end: u64) -> Option<Elements> {
    let elements = object.elements(vm);
    let is_plain = object.has_fast_elements(vm)
        || (!object.kind(vm).is_exotic() && !elements.contents(vm).contains(Contents::HOLES));
    (is_plain && end <= elements.len(vm).into()).then_some(elements)
}

/// `HasProperty`, then `Get`. It polls, for the loops that it is in.
#[inline(always)]
pub(super) fn get_if_present(vm: &mut Vm, object: Object, index: u64) -> JsResult<Option<Value>> {
    vm.poll()?;
    match object.elements(vm).get(vm, index.min(u32::MAX.into()) as u32) {
        Value::HOLE => look_up_if_present(vm, object, index),
        value => Ok(Some(value)),
    }
}

fn look_up_if_present(vm: &mut Vm, object: Object, index: u64) -> JsResult<Option<Value>> {
    let key = PropertyKey::from_integer(vm, index);
    object.has_property(vm, key)?.then(|| object.get(vm, key)).transpose()
}

pub(super) fn set_or_delete(vm: &mut Vm, object: Object, index: u64, value: Option<Value>) -> JsResult<()> {
    vm.poll()?;
    let key = PropertyKey::from_integer(vm, index);
    match value {
        Some(value) => object.set(vm, key, value),
        None => object.delete_or_throw(vm, key),
    }
}

#[inline(always)]
pub(super) fn define(vm: &mut Vm, object: Object, index: u64, value: Value) -> JsResult<()> {
    match writable(vm, object).map(|(array, elements)| (array, elements, u64::from(array.length(vm)))) {
        Some((_, elements, len)) if index < len => elements.set(vm, index as u32, value),
        Some((array, _, len)) if index == len && len < Elements::MAX_DENSE.into() => array.push(vm, value)?,
        _ => {
            let key = PropertyKey::from_integer(vm, index);
            object.create_data_property(vm, key, value)?;
        }
    }
    Ok(())
}

/// Defines in `target`, from `to` on, the properties that `source` has among the `count` from `from`.
pub(super) fn define_range(
    vm: &mut Vm,
    target: Object,
    to: u64,
    source: Object,
    from: u64,
    count: u64,
) -> JsResult<()> {
    (0..count).try_for_each(|k| {
        get_if_present(vm, source, from + k)?.map_or(Ok(()), |value| define(vm, target, to + k, value))
    })
}

/// `len`, or the `TypeError` for a length that no array-like object can have.
pub(super) fn check_safe_length(vm: &mut Vm, len: u64) -> JsResult<u64> {
    if len <= MAX_SAFE_INTEGER { Ok(len) } else { Err(vm.type_error("Invalid array length")) }
}

/// `len`, or the `RangeError` for a length that no array can have.
#[inline]
pub(super) fn check_array_length(vm: &mut Vm, len: u64) -> JsResult<u32> {
    u32::try_from(len).map_err(|_| vm.range_error("Invalid array length"))
}

/// <https://tc39.es/ecma262/#sec-arraycreate>
pub(super) fn array_create(vm: &mut Vm, len: u64) -> JsResult<Object> {
    let (len, array) = (check_array_length(vm, len)?, Array::new(vm));
    array.set_length(vm, len)?;
    Ok(*array)
}

/// Whether [`species_create`] would run no JavaScript and make a plain array.
#[inline]
pub(super) fn has_plain_species(vm: &mut Vm, object: Object) -> bool {
    match object.kind(vm) {
        Kind::Array => {
            vm.has_original_species() && object.peek(vm, atom::CONSTRUCTOR) == Some(vm.known(Known::Array).into())
        }
        kind => !kind.is_proxy(),
    }
}

/// <https://tc39.es/ecma262/#sec-arrayspeciescreate>
pub(super) fn species_create(vm: &mut Vm, original: Object, len: u64) -> JsResult<Object> {
    if has_plain_species(vm, original) || !Value::from(original).is_array(vm)? {
        return array_create(vm, len);
    }
    let mut constructor = original.get(vm, atom::CONSTRUCTOR)?;
    if let Some(object) = constructor.as_object() {
        if constructor.is_constructor(vm) {
            let realm = object.function_realm(vm)?;
            if realm != vm.realm() && object == realm.known(vm, Known::Array) {
                return array_create(vm, len);
            }
        }
        constructor = Some(object.get(vm, symbol::SPECIES)?).filter(|it| !it.is_null()).unwrap_or(Value::UNDEFINED);
    }
    match constructor {
        Value::UNDEFINED => array_create(vm, len),
        _ if constructor.is_constructor(vm) => vm.construct(constructor, &[len.into()]),
        _ => Err(vm.type_error("object.constructor[Symbol.species] is not a constructor")),
    }
}

/// An index that counts from the end if it is negative, as `at` and `with` take it. `None` if it is out of range.
pub(super) fn absolute_index(relative: f64, len: u64) -> Option<u64> {
    let index = if relative < 0.0 { len as f64 + relative } else { relative };
    (0.0..len as f64).contains(&index).then_some(index as u64)
}

/// Where `splice` or `toSpliced` starts, how many elements it removes, and how many it inserts.
#[inline]
pub(super) fn splice_arguments(vm: &mut Vm, args: Args, len: u64) -> JsResult<(u64, u64, u64)> {
    let start = args.get(0).to_relative_index(vm, len, 0)?;
    let removed = match args.len() {
        0 => 0,
        1 => len - start,
        _ => args.get(1).to_length(vm)?.min(len - start),
    };
    let inserted = args.len().saturating_sub(2) as u64;
    check_safe_length(vm, len - removed + inserted)?;
    Ok((start, removed, inserted))
}
