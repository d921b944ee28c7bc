//! <https://tc39.es/ecma262/#sec-arraybuffer-objects> and <https://tc39.es/ecma262/#sec-sharedarraybuffer-objects>

use crate::iterator::return_this;
use hemi_vm::spec::{ObjectSpec, getter, known, method, to_string_tag};
use hemi_vm::{Args, ArrayBuffer, BufferView, Builtin, JsResult, Known, Object, Throw, Value, Vm};
use std::fmt::Display;

const INVALID_LENGTH: &str = "Invalid array buffer length";
const INVALID_MAX_LENGTH: &str = "Invalid array buffer max length";

pub static ARRAY_BUFFER: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("ArrayBuffer", 1, |vm, args| construct(vm, args, &UNSHARED)),
    Known::ArrayBufferPrototype,
    &[
        method("isView", 1, |vm, args| Ok(args.get(0).downcast::<BufferView>(vm).is_some().into())),
        getter("@@species", return_this),
    ],
);

pub static ARRAY_BUFFER_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::ArrayBuffer),
    getter("byteLength", |vm, args| Ok(this_buffer(vm, args, "byteLength")?.byte_length(vm).into())),
    method("slice", 2, |vm, args| slice(vm, args, &UNSHARED)),
    getter("maxByteLength", |vm, args| Ok(this_buffer(vm, args, "maxByteLength")?.max_byte_length(vm).into())),
    getter("resizable", |vm, args| Ok(this_buffer(vm, args, "resizable")?.is_resizable(vm).into())),
    method("resize", 1, resize),
    method("transfer", 0, |vm, args| copy_and_detach(vm, args, "transfer", true)),
    method("transferToFixedLength", 0, |vm, args| copy_and_detach(vm, args, "transferToFixedLength", false)),
    getter("detached", |vm, args| Ok(this_buffer(vm, args, "detached")?.is_detached(vm).into())),
    to_string_tag("ArrayBuffer"),
]);

pub static SHARED_ARRAY_BUFFER: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("SharedArrayBuffer", 1, |vm, args| construct(vm, args, &SHARED)),
    Known::SharedArrayBufferPrototype,
    &[getter("@@species", return_this)],
);

pub static SHARED_ARRAY_BUFFER_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::SharedArrayBuffer),
    getter("byteLength", |vm, args| Ok(SHARED.require(vm, args.this(), "byteLength")?.byte_length(vm).into())),
    method("slice", 2, |vm, args| slice(vm, args, &SHARED)),
    getter("maxByteLength", |vm, args| {
        Ok(SHARED.require(vm, args.this(), "maxByteLength")?.max_byte_length(vm).into())
    }),
    getter("growable", |vm, args| Ok(SHARED.require(vm, args.this(), "growable")?.is_resizable(vm).into())),
    method("grow", 1, grow),
    to_string_tag("SharedArrayBuffer"),
]);

/// One of the two classes of buffer.
struct Family {
    name: &'static str,
    constructor: Known,
    prototype: Known,
    is_shared: bool,
}

const UNSHARED: Family = Family {
    name: "ArrayBuffer",
    constructor: Known::ArrayBuffer,
    prototype: Known::ArrayBufferPrototype,
    is_shared: false,
};

const SHARED: Family = Family {
    name: "SharedArrayBuffer",
    constructor: Known::SharedArrayBuffer,
    prototype: Known::SharedArrayBufferPrototype,
    is_shared: true,
};

impl Family {
    #[inline]
    fn require(&self, vm: &mut Vm, value: Value, method: &str) -> JsResult<ArrayBuffer> {
        let buffer = value.downcast::<ArrayBuffer>(vm).filter(|buffer| buffer.is_shared(vm) == self.is_shared);
        buffer.ok_or_else(|| self.incompatible(vm, value, method))
    }

    fn incompatible(&self, vm: &mut Vm, value: Value, method: &str) -> Throw {
        vm.incompatible_receiver(&format!("{}.prototype.{method}", self.name), value)
    }

    fn invalid_length(&self, vm: &mut Vm, method: &str) -> Throw {
        vm.range_error(format_args!("{}.prototype.{method}: Invalid length parameter", self.name))
    }

    /// The receiver and the argument of `resize` or `grow`.
    fn new_length(&self, vm: &mut Vm, args: Args, method: &str) -> JsResult<(ArrayBuffer, u64)> {
        let buffer = self.require(vm, args.this(), method)?;
        if !buffer.is_resizable(vm) {
            return Err(self.incompatible(vm, args.this(), method));
        }
        Ok((buffer, to_index(vm, args.get(0), |vm, _| self.invalid_length(vm, method))?))
    }
}

/// The `new.target` of the constructor `name`, which cannot be called.
pub(crate) fn require_new(vm: &mut Vm, args: Args, name: &str) -> JsResult<Object> {
    args.new_target().ok_or_else(|| vm.type_error(format_args!("Constructor {name} requires 'new'")))
}

/// A buffer of the current realm.
pub(crate) fn allocate(vm: &mut Vm, length: u64, max_length: Option<u64>) -> JsResult<ArrayBuffer> {
    let buffer: ArrayBuffer = vm.create(Known::ArrayBufferPrototype);
    buffer.allocate(vm, length, max_length).map(|()| buffer)
}

pub(crate) fn check_attached(vm: &mut Vm, buffer: ArrayBuffer, operation: impl Display) -> JsResult<()> {
    if buffer.is_detached(vm) {
        return Err(vm.type_error(format_args!("Cannot perform {operation} on a detached ArrayBuffer")));
    }
    Ok(())
}

/// The `TypeError` for a view whose buffer no longer holds it.
#[cold]
pub(crate) fn out_of_bounds(vm: &mut Vm, operation: impl Display) -> Throw {
    vm.type_error(format_args!("Cannot perform {operation} on a detached or out-of-bounds ArrayBuffer"))
}

/// The `RangeError` for a view that would start at `offset`.
#[cold]
pub(crate) fn bad_start_offset(vm: &mut Vm, offset: impl Display) -> Throw {
    vm.range_error(format_args!("Start offset {offset} is outside the bounds of the buffer"))
}

/// <https://tc39.es/ecma262/#sec-toindex>, with an error that can show the number.
#[inline]
pub(crate) fn to_index(vm: &mut Vm, value: Value, fail: impl FnOnce(&mut Vm, f64) -> Throw) -> JsResult<u64> {
    let integer = value.to_integer_or_infinity(vm)?;
    let is_index = (0.0..=hemi_base::number::MAX_SAFE_INTEGER as f64).contains(&integer);
    if is_index { Ok(integer as u64) } else { Err(fail(vm, integer)) }
}

#[inline]
fn this_buffer(vm: &mut Vm, args: Args, method: &str) -> JsResult<ArrayBuffer> {
    UNSHARED.require(vm, args.this(), method)
}

/// <https://tc39.es/ecma262/#sec-arraybuffer-length>
fn construct(vm: &mut Vm, args: Args, family: &Family) -> JsResult<Value> {
    let new_target = require_new(vm, args, family.name)?;
    let length = args.get(0).to_index(vm, INVALID_LENGTH)?;
    let max_length = max_length_option(vm, args.get(1))?;
    if max_length.is_some_and(|max| length > max) {
        return Err(vm.range_error(INVALID_MAX_LENGTH));
    }
    let buffer: ArrayBuffer = vm.create_from_constructor(new_target, family.prototype)?;
    let allocate = if family.is_shared { ArrayBuffer::allocate_shared } else { ArrayBuffer::allocate };
    allocate(buffer, vm, length, max_length).map(|()| buffer.into())
}

/// <https://tc39.es/ecma262/#sec-getarraybuffermaxbytelengthoption>
fn max_length_option(vm: &mut Vm, options: Value) -> JsResult<Option<u64>> {
    let Some(options) = options.as_object() else { return Ok(None) };
    let name = vm.name("maxByteLength");
    let max = options.get(vm, name)?;
    (!max.is_undefined()).then(|| max.to_index(vm, INVALID_MAX_LENGTH)).transpose()
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.resize>
fn resize(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (buffer, length) = UNSHARED.new_length(vm, args, "resize")?;
    check_attached(vm, buffer, "ArrayBuffer.prototype.resize")?;
    if length > buffer.max_byte_length(vm).into() {
        return Err(UNSHARED.invalid_length(vm, "resize"));
    }
    buffer.resize(vm, length as u32);
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-sharedarraybuffer.prototype.grow>
fn grow(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (buffer, length) = SHARED.new_length(vm, args, "grow")?;
    let has_grown = buffer.shared_memory(vm).is_some_and(|memory| memory.grow(length));
    if has_grown { Ok(Value::UNDEFINED) } else { Err(SHARED.invalid_length(vm, "grow")) }
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.slice>
fn slice(vm: &mut Vm, args: Args, family: &Family) -> JsResult<Value> {
    const NAME: &str = "ArrayBuffer.prototype.slice";
    let buffer = family.require(vm, args.this(), "slice")?;
    check_attached(vm, buffer, NAME)?;
    let len = buffer.byte_length(vm).into();
    let first = args.get(0).to_relative_index(vm, len, 0)?;
    let count = args.get(1).to_relative_index(vm, len, len)?.saturating_sub(first);
    let default = vm.known(family.constructor);
    let constructor = buffer.species_constructor(vm, default)?;
    let created = vm.construct(constructor, &[count.into()])?;
    let copy = family.require(vm, created.into(), "slice")?;
    check_attached(vm, copy, NAME)?;
    if copy.has_same_bytes(vm, buffer) {
        return Err(vm.type_error("ArrayBuffer subclass returned this from species constructor"));
    }
    if u64::from(copy.byte_length(vm)) < count {
        return Err(vm.type_error("ArrayBuffer subclass returned a buffer that is too short"));
    }
    check_attached(vm, buffer, NAME)?;
    if let Some(available) = u64::from(buffer.byte_length(vm)).checked_sub(first) {
        copy.copy_from(vm, 0, buffer, first as usize, count.min(available) as usize);
    }
    Ok(copy.into())
}

/// <https://tc39.es/ecma262/#sec-arraybuffercopyanddetach>
fn copy_and_detach(vm: &mut Vm, args: Args, method: &str, stays_resizable: bool) -> JsResult<Value> {
    let buffer = this_buffer(vm, args, method)?;
    let length = match args.get(0) {
        length if length.is_undefined() => buffer.byte_length(vm).into(),
        length => length.to_index(vm, INVALID_LENGTH)?,
    };
    check_attached(vm, buffer, format_args!("ArrayBuffer.prototype.{method}"))?;
    let max_length = (stays_resizable && buffer.is_resizable(vm)).then(|| buffer.max_byte_length(vm).into());
    if max_length.is_some_and(|max| length > max) {
        return Err(vm.range_error(INVALID_LENGTH));
    }
    let copy = allocate(vm, length, max_length)?;
    copy.copy_from(vm, 0, buffer, 0, copy.byte_length(vm).min(buffer.byte_length(vm)) as usize);
    buffer.detach(vm);
    Ok(copy.into())
}
