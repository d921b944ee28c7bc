//! <https://tc39.es/ecma262/#sec-dataview-objects>

use crate::array_buffer::{bad_start_offset, check_attached, out_of_bounds, require_new, to_index};
use hemi_vm::spec::{ObjectSpec, getter, known, method, to_string_tag};
use hemi_vm::{
    Args, ArrayBuffer, BufferView, Builtin, Cell, ElementType, Intrinsic, JsResult, Kind, Known, Object, Value, Vm,
};

const OUTSIDE: &str = "Offset is outside the bounds of the DataView";

pub static DATA_VIEW: ObjectSpec =
    ObjectSpec::constructor(Builtin::new("DataView", 1, construct), Known::DataViewPrototype, &[]);

macro_rules! prototype {
    ($($kind:ident $get:literal $set:literal)*) => {
        pub static DATA_VIEW_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
            known("constructor", Known::DataView),
            getter("buffer", |vm, args| Ok(this_view(vm, args, "buffer")?.buffer(vm).into())),
            getter("byteLength", byte_length),
            getter("byteOffset", byte_offset),
            $(
                method($get, 1, |vm, args| get(vm, args, ElementType(Kind::$kind), $get)).intrinsic(Intrinsic::DataViewGet(Kind::$kind)),
                method($set, 2, |vm, args| set(vm, args, ElementType(Kind::$kind), $set)).intrinsic(Intrinsic::DataViewSet(Kind::$kind)),
            )*
            to_string_tag("DataView"),
        ]);
    };
}

prototype! {
    Int8Array "getInt8" "setInt8"
    Uint8Array "getUint8" "setUint8"
    Int16Array "getInt16" "setInt16"
    Uint16Array "getUint16" "setUint16"
    Int32Array "getInt32" "setInt32"
    Uint32Array "getUint32" "setUint32"
    Float16Array "getFloat16" "setFloat16"
    Float32Array "getFloat32" "setFloat32"
    Float64Array "getFloat64" "setFloat64"
    BigInt64Array "getBigInt64" "setBigInt64"
    BigUint64Array "getBigUint64" "setBigUint64"
}

/// <https://tc39.es/ecma262/#sec-dataview-buffer-byteoffset-bytelength>
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let new_target = require_new(vm, args, "DataView")?;
    let Some(buffer) = args.get(0).downcast::<ArrayBuffer>(vm) else {
        return Err(vm.type_error("First argument to DataView constructor must be an ArrayBuffer"));
    };
    let offset = to_index(vm, args.get(1), bad_start_offset)?;
    let available = |vm: &mut Vm| {
        check_attached(vm, buffer, "DataView constructor")?;
        u64::from(buffer.byte_length(vm)).checked_sub(offset).ok_or_else(|| bad_start_offset(vm, offset))
    };
    let invalid = |vm: &mut Vm, length: f64| vm.range_error(format_args!("Invalid DataView length {length}"));
    let check_fits = |vm: &mut Vm, length: Option<u64>, room| match length {
        Some(length) if length > room => Err(invalid(vm, length as f64)),
        _ => Ok(()),
    };
    let room = available(vm)?;
    let length = match args.get(2) {
        length if length.is_undefined() => (!buffer.is_resizable(vm)).then_some(room),
        length => Some(to_index(vm, length, invalid)?),
    };
    check_fits(vm, length, room)?;
    // Reading the prototype may run a getter that shrinks the buffer.
    let shape = vm.shape_from_constructor(new_target, Known::DataViewPrototype, Kind::DataView, BufferView::SIZE)?;
    let room = available(vm)?;
    check_fits(vm, length, room)?;
    let view = BufferView::from_offset(Object::with_shape(vm, shape).offset());
    view.init(vm, buffer, offset as u32, length.map(|length| length as u32));
    Ok(view.into())
}

#[inline(always)]
fn this_view(vm: &mut Vm, args: Args, method: &str) -> JsResult<BufferView> {
    let view = args.this().downcast::<BufferView>(vm).filter(|view| view.kind(vm) == Kind::DataView);
    view.ok_or_else(|| vm.incompatible_receiver(&format!("DataView.prototype.{method}"), args.this()))
}

#[inline(always)]
fn checked_length(vm: &mut Vm, view: BufferView, method: &str) -> JsResult<u32> {
    view.length_in_bounds(vm).ok_or_else(|| out_of_bounds(vm, format_args!("DataView.prototype.{method}")))
}

fn byte_length(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let view = this_view(vm, args, "byteLength")?;
    checked_length(vm, view, "byteLength").map(Value::from)
}

fn byte_offset(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let view = this_view(vm, args, "byteOffset")?;
    checked_length(vm, view, "byteOffset").map(|_| view.byte_offset(vm).into())
}

#[inline(always)]
fn index_argument(vm: &mut Vm, args: Args) -> JsResult<u64> {
    match args.get(0).as_int() {
        Some(index @ 0..) => Ok(index as u64),
        _ => args.get(0).to_index(vm, OUTSIDE),
    }
}

/// Where the element at `index` lies in the buffer.
#[inline(always)]
fn locate(vm: &mut Vm, view: BufferView, index: u64, element: ElementType, method: &str) -> JsResult<usize> {
    if index + (1 << element.shift()) > checked_length(vm, view, method)?.into() {
        return Err(vm.range_error(OUTSIDE));
    }
    Ok(view.byte_offset(vm) as usize + index as usize)
}

/// Converts an element between little-endian and the order that the script asks for.
#[inline(always)]
fn reorder(vm: &Vm, bits: u64, element: ElementType, is_little_endian: Value) -> u64 {
    if is_little_endian.to_boolean(vm) { bits } else { bits.swap_bytes() >> (64 - (8 << element.shift())) }
}

/// <https://tc39.es/ecma262/#sec-getviewvalue>
#[inline(always)]
fn get(vm: &mut Vm, args: Args, element: ElementType, method: &str) -> JsResult<Value> {
    let view = this_view(vm, args, method)?;
    let index = index_argument(vm, args)?;
    let at = locate(vm, view, index, element, method)?;
    let bits = reorder(vm, element.read(&view.buffer(vm).bytes(vm)[at..]), element, args.get(1));
    Ok(element.decode(vm, bits))
}

/// <https://tc39.es/ecma262/#sec-setviewvalue>
#[inline(always)]
fn set(vm: &mut Vm, args: Args, element: ElementType, method: &str) -> JsResult<Value> {
    let view = this_view(vm, args, method)?;
    let index = index_argument(vm, args)?;
    let bits = element.encode(vm, args.get(1))?;
    let bits = reorder(vm, bits, element, args.get(2));
    let at = locate(vm, view, index, element, method)?;
    element.write(&mut view.buffer(vm).bytes_mut(vm)[at..], bits);
    Ok(Value::UNDEFINED)
}
