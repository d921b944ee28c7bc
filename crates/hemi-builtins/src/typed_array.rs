//! <https://tc39.es/ecma262/#sec-typedarray-objects>
//!
//! Any conversion of an argument can detach or shrink the buffer, so a method reads the length again after the last
//! one, and only then touches bytes.

mod bytes;
mod copy;
mod create;
mod encodings;
mod methods;

use crate::array::iterator::{self, IterationKind};
use crate::array::{CHECK_CALLABLE, COMPARATOR, SORT, THROW_EMPTY_REDUCE};
use crate::array_buffer::out_of_bounds;
use crate::iterator::return_this;
use hemi_vm::spec::{ObjectSpec, Property, ScriptLibrary, alias, constant, getter, known, method, script, script_as};
use hemi_vm::{Args, Builtin, ElementType, Intrinsic, JsResult, Kind, Known, TypedArray, Value, Vm};

/// What differs between the types of array, besides their elements.
struct Family {
    name: &'static str,
    constructor: Known,
    prototype: Known,
}

/// The two lists in brackets are further properties of the constructor and of the prototype.
macro_rules! families {
    ($($kind:ident $prototype:ident $constructor_spec:ident $prototype_spec:ident $([$($own:expr,)*] [$($shared:expr,)*])?;)*) => {
        $(
            pub static $constructor_spec: ObjectSpec = ObjectSpec::constructor(
                Builtin::new(stringify!($kind), 3, |vm, args| create::construct(vm, args, ElementType(Kind::$kind))),
                Known::$prototype,
                &[bytes_per_element(Kind::$kind), $($($own),*)?],
            )
            .inherits(Some(Known::TypedArray));

            pub static $prototype_spec: ObjectSpec = ObjectSpec::object(&[
                known("constructor", Known::$kind),
                bytes_per_element(Kind::$kind),
                $($($shared),*)?
            ])
            .inherits(Some(Known::TypedArrayPrototype));
        )*

        fn family(element: ElementType) -> &'static Family {
            match element.0 {
                $(Kind::$kind => {
                    &Family { name: stringify!($kind), constructor: Known::$kind, prototype: Known::$prototype }
                })*
                kind => unreachable!("{kind:?} is not a typed array"),
            }
        }
    };
}

families! {
    Int8Array Int8ArrayPrototype INT8_ARRAY INT8_ARRAY_PROTOTYPE;
    Uint8Array Uint8ArrayPrototype UINT8_ARRAY UINT8_ARRAY_PROTOTYPE [
        method("fromBase64", 1, |vm, args| encodings::from_text(vm, args, false)),
        method("fromHex", 1, |vm, args| encodings::from_text(vm, args, true)),
    ] [
        method("toBase64", 0, encodings::to_base64),
        method("setFromBase64", 1, |vm, args| encodings::set_from_text(vm, args, false)),
        method("toHex", 0, encodings::to_hex),
        method("setFromHex", 1, |vm, args| encodings::set_from_text(vm, args, true)),
    ];
    Uint8ClampedArray Uint8ClampedArrayPrototype UINT8_CLAMPED_ARRAY UINT8_CLAMPED_ARRAY_PROTOTYPE;
    Int16Array Int16ArrayPrototype INT16_ARRAY INT16_ARRAY_PROTOTYPE;
    Uint16Array Uint16ArrayPrototype UINT16_ARRAY UINT16_ARRAY_PROTOTYPE;
    Int32Array Int32ArrayPrototype INT32_ARRAY INT32_ARRAY_PROTOTYPE;
    Uint32Array Uint32ArrayPrototype UINT32_ARRAY UINT32_ARRAY_PROTOTYPE;
    Float16Array Float16ArrayPrototype FLOAT16_ARRAY FLOAT16_ARRAY_PROTOTYPE;
    Float32Array Float32ArrayPrototype FLOAT32_ARRAY FLOAT32_ARRAY_PROTOTYPE;
    Float64Array Float64ArrayPrototype FLOAT64_ARRAY FLOAT64_ARRAY_PROTOTYPE;
    BigInt64Array BigInt64ArrayPrototype BIGINT64_ARRAY BIGINT64_ARRAY_PROTOTYPE;
    BigUint64Array BigUint64ArrayPrototype BIGUINT64_ARRAY BIGUINT64_ARRAY_PROTOTYPE;
}

const fn bytes_per_element(kind: Kind) -> Property {
    constant("BYTES_PER_ELEMENT", (1 << ElementType(kind).shift()) as f64)
}

pub static TYPED_ARRAY: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("TypedArray", 0, |vm, _| Err(vm.type_error("Abstract class TypedArray not directly constructable"))),
    Known::TypedArrayPrototype,
    &[method("of", 0, create::of), method("from", 1, create::from), getter("@@species", return_this)],
);

pub static TYPED_ARRAY_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::TypedArray),
    getter("buffer", |vm, args| Ok(getter_receiver(vm, args, "buffer")?.buffer(vm).into())),
    getter("byteLength", |vm, args| Ok(getter_receiver(vm, args, "byteLength")?.byte_range(vm).len().into())),
    getter("byteOffset", |vm, args| Ok(getter_receiver(vm, args, "byteOffset")?.byte_range(vm).start.into())),
    getter("length", |vm, args| Ok(getter_receiver(vm, args, "length")?.length(vm).into()))
        .intrinsic(Intrinsic::TypedArrayLength),
    method("entries", 0, |vm, args| iterate(vm, args, "entries", IterationKind::Entries)),
    method("keys", 0, |vm, args| iterate(vm, args, "keys", IterationKind::Keys)),
    method("values", 0, |vm, args| iterate(vm, args, "values", IterationKind::Values)),
    method("at", 1, methods::at),
    method("copyWithin", 2, copy::copy_within),
    script("every", &CALLBACKS),
    method("fill", 1, methods::fill),
    script("find", &CALLBACKS),
    script("findIndex", &CALLBACKS),
    script("findLast", &CALLBACKS),
    script("findLastIndex", &CALLBACKS),
    method("includes", 1, methods::includes),
    method("indexOf", 1, methods::index_of),
    method("join", 1, methods::join),
    method("lastIndexOf", 1, methods::last_index_of),
    method("reverse", 0, methods::reverse),
    method("set", 1, copy::set),
    method("slice", 2, copy::slice),
    script("some", &CALLBACKS),
    script("sort", &CALLBACKS),
    method("subarray", 2, create::subarray),
    method("toReversed", 0, methods::to_reversed),
    script("toSorted", &CALLBACKS),
    method("with", 2, methods::with),
    script("filter", &CALLBACKS),
    script("forEach", &CALLBACKS),
    script("map", &CALLBACKS),
    script("reduce", &CALLBACKS),
    script("reduceRight", &CALLBACKS),
    method("toLocaleString", 0, methods::to_locale_string),
    alias("toString", Known::ArrayPrototype, "toString"),
    getter("@@toStringTag", to_string_tag),
    alias("@@iterator", Known::TypedArrayPrototype, "values"),
]);

static CALLBACKS: ScriptLibrary = ScriptLibrary::new(
    "typed_array.js",
    include_str!("typed_array/callbacks.js"),
    &[
        method("$validate", 2, validate_for_script),
        CHECK_CALLABLE,
        COMPARATOR,
        THROW_EMPTY_REDUCE,
        script_as("$mergeSort", &SORT, "mergeSort"),
        method("$speciesCreate", 2, |vm, args| {
            let length = args.get(1).to_uint32(vm)?;
            create::species_with_length(vm, args.get(0).assume(), length).map(Value::from)
        }),
        method("$clone", 1, |vm, args| copy::clone(vm, args.get(0).assume()).map(Value::from)),
        method("$sortNumerically", 1, |vm, args| bytes::sort(vm, args.get(0).assume()).map(|()| args.get(0))),
    ],
);

#[inline]
fn getter_receiver(vm: &mut Vm, args: Args, name: &str) -> JsResult<TypedArray> {
    let array = args.this().downcast(vm);
    array.ok_or_else(|| vm.incompatible_receiver(&format!("get TypedArray.prototype.{name}"), args.this()))
}

#[inline]
fn require_typed_array(vm: &mut Vm, value: Value) -> JsResult<TypedArray> {
    value.downcast(vm).ok_or_else(|| vm.type_error("this is not a typed array."))
}

#[inline]
fn checked_length(vm: &mut Vm, array: TypedArray, method: &str) -> JsResult<u32> {
    array.length_in_bounds(vm).ok_or_else(|| out_of_bounds(vm, format_args!("%TypedArray%.prototype.{method}")))
}

/// <https://tc39.es/ecma262/#sec-validatetypedarray>, which also gives the length.
#[inline]
fn validate(vm: &mut Vm, value: Value, method: &str) -> JsResult<(TypedArray, u32)> {
    let array = require_typed_array(vm, value)?;
    Ok((array, checked_length(vm, array, method)?))
}

/// `$validate(array, method)` is the length of `array`.
fn validate_for_script(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some(length) = require_typed_array(vm, args.get(0))?.length_in_bounds(vm) {
        return Ok(length.into());
    }
    let method = args.get(1).to_string(vm)?.to_rust_string(vm);
    checked_length(vm, args.get(0).assume(), &method).map(Value::from)
}

fn iterate(vm: &mut Vm, args: Args, method: &str, kind: IterationKind) -> JsResult<Value> {
    validate(vm, args.this(), method)?;
    Ok(iterator::create(vm, args.this().assume(), kind).into())
}

/// [`Value::to_relative_index`] for the length of a typed array.
#[inline]
fn relative_index(vm: &mut Vm, value: Value, len: u32, default: u32) -> JsResult<u32> {
    value.to_relative_index(vm, len.into(), default.into()).map(|index| index as u32)
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype-%symbol.tostringtag%>
fn to_string_tag(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let name = args.this().downcast::<TypedArray>(vm).map(|array| family(array.element_type(vm)).name);
    Ok(name.map_or(Value::UNDEFINED, |name| vm.name(name).string().into()))
}
