//! Copies elements into typed arrays.

use super::{checked_length, create, relative_index, require_typed_array, validate};
use hemi_vm::{Args, Array, ElementType, JsResult, Kind, Object, TypedArray, Value, Vm};

const BAD_OFFSET: &str = "offset is out of bounds";
/// Elements change their type by way of doubles, so many at a time.
const BATCH: usize = 64;

/// Where the element at `index` lies in the buffer.
#[inline]
fn position(vm: &Vm, array: TypedArray, index: u32) -> usize {
    array.byte_offset(vm) as usize + ((index as usize) << array.element_type(vm).shift())
}

/// Whether converting an element leaves its bits as they are.
fn keeps_bits(from: ElementType, to: ElementType) -> bool {
    let clamps = (from.0, to.0) == (Kind::Int8Array, Kind::Uint8ClampedArray);
    from.shift() == to.shift() && from.is_float() == to.is_float() && !clamps
}

/// Copies `count` elements, all in bounds, as if through a temporary array.
pub(super) fn from_typed_array(
    vm: &mut Vm,
    target: TypedArray,
    to: u32,
    source: TypedArray,
    from: u32,
    count: u32,
) -> JsResult<()> {
    let (source_type, target_type) = (source.element_type(vm), target.element_type(vm));
    if source_type.is_bigint() != target_type.is_bigint() {
        return Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions"));
    }
    if keeps_bits(source_type, target_type) {
        let (to, from) = (position(vm, target, to), position(vm, source, from));
        target.buffer(vm).copy_from(vm, to, source.buffer(vm), from, (count as usize) << source_type.shift());
        return Ok(());
    }
    let source = if source.buffer(vm).has_same_bytes(vm, target.buffer(vm)) { clone(vm, source)? } else { source };
    let (mut numbers, end) = ([0.0; BATCH], from + count);
    for start in (from..end).step_by(BATCH) {
        vm.poll()?;
        let numbers = &mut numbers[..BATCH.min((end - start) as usize)];
        read_numbers(source_type, &source.buffer(vm).bytes(vm)[position(vm, source, start)..], numbers);
        store_numbers(vm, target, to + (start - from), numbers);
    }
    Ok(())
}

/// Runs `$body` with `$element` as a constant, so that its loop is compiled for each type of number.
macro_rules! for_type {
    ($element:ident, $body:expr) => {
        for_type!($element, $body, Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array)
    };
    ($element:ident, $body:expr, $($kind:ident)*) => {
        match $element.0 {
            $(Kind::$kind => {
                let $element = ElementType(Kind::$kind);
                $body
            })*
            _ => $body,
        }
    };
}

fn read_numbers(element: ElementType, bytes: &[u8], numbers: &mut [f64]) {
    for_type!(element, {
        for (number, bytes) in numbers.iter_mut().zip(bytes.chunks_exact(1 << element.shift())) {
            *number = element.bits_to_number(element.read(bytes));
        }
    })
}

fn store_numbers(vm: &mut Vm, target: TypedArray, to: u32, numbers: &[f64]) {
    let (element, start) = (target.element_type(vm), position(vm, target, to));
    let bytes = &mut target.buffer(vm).bytes_mut(vm)[start..];
    for_type!(element, {
        for (&number, bytes) in numbers.iter().zip(bytes.chunks_exact_mut(1 << element.shift())) {
            element.write(bytes, element.number_to_bits(number));
        }
    })
}

fn convert_each(vm: &mut Vm, target: TypedArray, to: u32, source: TypedArray, from: u32, count: u32) -> JsResult<()> {
    (0..count).try_for_each(|index| {
        vm.poll()?;
        let value = source.get_element(vm, from + index).unwrap_or(Value::UNDEFINED);
        target.set_element(vm, to + index, value)
    })
}

/// A new array with the same type and elements. `source` must be in bounds.
pub(super) fn clone(vm: &mut Vm, source: TypedArray) -> JsResult<TypedArray> {
    let length = source.length(vm);
    let copy = create::with_length(vm, source.element_type(vm), length)?;
    from_typed_array(vm, copy, 0, source, 0, length).map(|()| copy)
}

/// Stores the first `count` values of `source` from `to` on, as far as they are in bounds at the time.
pub(super) fn from_array_like(vm: &mut Vm, target: TypedArray, to: u32, source: Object, count: u32) -> JsResult<()> {
    let copied = copy_leading_numbers(vm, target, to, source, count)?;
    (copied..count).try_for_each(|index| {
        vm.poll()?;
        let value = source.get_index(vm, index.into())?;
        target.set_element(vm, to + index, value)
    })
}

/// Copies from a dense array up to the first value whose conversion could run a script, and returns how many.
fn copy_leading_numbers(vm: &mut Vm, target: TypedArray, to: u32, source: Object, count: u32) -> JsResult<u32> {
    let Some(elements) = source.downcast::<Array>(vm).and_then(|array| array.fast_elements(vm)) else { return Ok(0) };
    let count = count.min(elements.len(vm)).min(target.length(vm).saturating_sub(to));
    let (mut numbers, mut copied) = ([0.0; BATCH], 0);
    while !target.element_type(vm).is_bigint() {
        let leading = (copied..count).map_while(|index| elements.get(vm, index).as_number());
        let mut len = 0;
        for number in leading.take(BATCH) {
            (numbers[len], len) = (number, len + 1);
        }
        if len == 0 {
            break;
        }
        store_numbers(vm, target, to + copied, &numbers[..len]);
        copied += len as u32;
    }
    Ok(copied)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.set>
pub(super) fn set(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = require_typed_array(vm, args.this())?;
    let offset = args.get(1).to_integer_or_infinity(vm)?;
    if offset < 0.0 {
        return Err(vm.range_error(BAD_OFFSET));
    }
    let room = f64::from(checked_length(vm, target, "set")?) - offset;
    let source = args.get(0).to_object(vm)?;
    let typed_source = source.downcast::<TypedArray>(vm);
    let count = match typed_source {
        Some(source) => checked_length(vm, source, "set")?.into(),
        None => source.length_of_array_like(vm)?,
    };
    if count as f64 > room {
        return Err(vm.range_error(BAD_OFFSET));
    }
    match typed_source {
        Some(source) => from_typed_array(vm, target, offset as u32, source, 0, count as u32)?,
        None => from_array_like(vm, target, offset as u32, source, count as u32)?,
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.copywithin>
pub(super) fn copy_within(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, args.this(), "copyWithin")?;
    let to = relative_index(vm, args.get(0), len, 0)?;
    let from = relative_index(vm, args.get(1), len, 0)?;
    let count = relative_index(vm, args.get(2), len, len)?.saturating_sub(from).min(len - to);
    if count > 0
        && let Some(room) = checked_length(vm, array, "copyWithin")?.checked_sub(to.max(from))
    {
        from_typed_array(vm, array, to, array, from, count.min(room))?;
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.slice>
pub(super) fn slice(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, len) = validate(vm, args.this(), "slice")?;
    let start = relative_index(vm, args.get(0), len, 0)?;
    let count = relative_index(vm, args.get(1), len, len)?.saturating_sub(start);
    let copy = create::species_with_length(vm, source, count)?;
    if count > 0
        && let Some(available) = checked_length(vm, source, "slice")?.checked_sub(start)
    {
        let count = count.min(available);
        // A species may share the buffer. Then the copy runs forward, and reads what it has written.
        if !copy.buffer(vm).has_same_bytes(vm, source.buffer(vm)) {
            from_typed_array(vm, copy, 0, source, start, count)?;
        } else if copy.element_type(vm) == source.element_type(vm) {
            (0..count).try_for_each(|index| {
                vm.poll()?;
                from_typed_array(vm, copy, index, source, start + index, 1)
            })?;
        } else {
            convert_each(vm, copy, 0, source, start, count)?;
        }
    }
    Ok(copy.into())
}
