//! What the methods in `callbacks.js` import.

use super::copy::flatten_value;
use super::operations::{define, has_plain_species, readable, species_create};
use hemi_vm::spec::{Property, ScriptLibrary, method};
use hemi_vm::{Args, Array, Intrinsic, JsResult, Value, Vm};

pub(super) static CALLBACKS: ScriptLibrary = ScriptLibrary::new(
    "array.js",
    include_str!("callbacks.js"),
    &[
        DEFINE,
        method("$receiver", 2, receiver).intrinsic(Intrinsic::ToObject),
        method("$lengthFor", 2, length_for).intrinsic(Intrinsic::LengthOf),
        method("$zerosLike", 2, zeros_like),
        method("$prefix", 2, prefix),
        method("$speciesCreate", 2, |vm, args| {
            let len = args.get(1).to_length(vm)?;
            species_create(vm, args.get(0).assume(), len).map(Value::from)
        }),
        method("$appendFlat", 3, |vm, args| {
            let at = args.get(1).to_length(vm)?;
            flatten_value(vm, args.get(0).assume(), at, args.get(2), 1.0).map(Value::from)
        }),
        THROW_EMPTY_REDUCE,
    ],
);

pub(crate) const THROW_EMPTY_REDUCE: Property =
    method("$throwEmptyReduce", 0, |vm, _| Err(vm.type_error("Reduce of empty array with no initial value")));

pub(crate) const CHECK_CALLABLE: Property = method("$checkCallable", 1, |vm, args| args.get(0).to_callable(vm));

pub(super) const TO_OBJECT: Property =
    method("$toObject", 1, |vm, args| args.get(0).to_object(vm).map(Value::from)).intrinsic(Intrinsic::ToObject);

pub(super) const LENGTH_OF: Property = method("$lengthOf", 1, length_of).intrinsic(Intrinsic::LengthOf);

/// `CreateDataPropertyOrThrow(object, index, value)`
pub(super) const DEFINE: Property = method("$define", 3, |vm, args| {
    let index = args.get(1).to_length(vm)?;
    define(vm, args.get(0).assume(), index, args.get(2)).map(|()| Value::UNDEFINED)
});

/// `ToObject` of the `this` of the method that the second argument names.
fn receiver(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.get(0).is_nullish() {
        return Err(vm.type_error_about("Array.prototype.{} called on null or undefined", args.get(1)));
    }
    args.get(0).to_object(vm).map(Value::from)
}

#[inline]
fn length_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.get(0).to_object(vm)?.length_of_array_like(vm).map(Value::from)
}

/// The length of an object, and then the check that the second argument is a function.
fn length_for(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let len = length_of(vm, args)?;
    args.get(1).to_callable(vm).map(|_| len)
}

/// As many [`zeros`] as a dense array has elements, if its species is plain.
fn zeros_like(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, len) = (args.get(0).assume(), args.get(1).to_length(vm)?);
    if readable(vm, source, len).is_none() || !has_plain_species(vm, source) {
        return Ok(Value::UNDEFINED);
    }
    zeros(vm, len)
}

/// An array to fill by assignment. That cannot reach a setter on a prototype for an element that exists, so it is as
/// good as defining it.
pub(super) fn zeros(vm: &mut Vm, len: u64) -> JsResult<Value> {
    vm.reserve_values(len)?;
    Ok(Array::from_fn(vm, len as u32, |_, _| Value::int(0)).into())
}

/// The first so many elements of a dense array, without the room that the others took.
fn prefix(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, len): (Array, _) = (args.get(0).assume(), args.get(1).to_uint32(vm)?);
    vm.reserve_values(len.into())?;
    Ok(Array::from_elements(vm, array.elements(vm), 0, len).into())
}
