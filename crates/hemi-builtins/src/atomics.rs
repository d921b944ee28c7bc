//! <https://tc39.es/ecma262/#sec-atomics-object>

use crate::array_buffer::out_of_bounds;
use hemi_vm::spec::{ObjectSpec, method, to_string_tag};
use hemi_vm::{Args, ElementType, JsResult, Kind, Object, TypedArray, Value, Vm, WaitCondition, WaitResult, atom};
use std::time::{Duration, Instant};

pub static ATOMICS: ObjectSpec = ObjectSpec::object(&[
    method("load", 2, |vm, args| Place::new(vm, args, "load")?.update(vm, |_| None)),
    method("store", 3, store),
    method("add", 3, |vm, args| modify(vm, args, "add", u64::wrapping_add)),
    method("sub", 3, |vm, args| modify(vm, args, "sub", u64::wrapping_sub)),
    method("and", 3, |vm, args| modify(vm, args, "and", |old, operand| old & operand)),
    method("or", 3, |vm, args| modify(vm, args, "or", |old, operand| old | operand)),
    method("xor", 3, |vm, args| modify(vm, args, "xor", |old, operand| old ^ operand)),
    method("exchange", 3, |vm, args| modify(vm, args, "exchange", |_, operand| operand)),
    method("compareExchange", 4, compare_exchange),
    method("isLockFree", 1, |vm, args| {
        Ok([1.0, 2.0, 4.0, 8.0].contains(&args.get(0).to_integer_or_infinity(vm)?).into())
    }),
    method("wait", 4, wait),
    method("waitAsync", 4, wait_async),
    method("notify", 3, notify),
    method("pause", 0, |_, _| {
        std::hint::spin_loop();
        Ok(Value::UNDEFINED)
    }),
    to_string_tag("Atomics"),
]);

const INVALID_INDEX: &str = "Invalid atomic access index";

/// An element of an integer array. It was in bounds, but any conversion since may have shrunk the buffer.
#[derive(Clone, Copy)]
struct Place {
    array: TypedArray,
    element: ElementType,
    /// In the buffer.
    offset: u32,
    method: &'static str,
}

impl Place {
    /// <https://tc39.es/ecma262/#sec-validateatomicaccessonintegertypedarray>
    #[inline]
    fn new(vm: &mut Vm, args: Args, method: &'static str) -> JsResult<Place> {
        let is_integer = |element: ElementType| !element.is_float() && element.0 != Kind::Uint8ClampedArray;
        let array = args.get(0).downcast::<TypedArray>(vm).filter(|array| is_integer(array.element_type(vm)));
        let array = array.ok_or_else(|| vm.type_error_about("{} is not an integer typed array.", args.get(0)))?;
        Place::in_array(vm, array, args.get(1), method)
    }

    /// <https://tc39.es/ecma262/#sec-validateatomicaccess>
    #[inline]
    fn in_array(vm: &mut Vm, array: TypedArray, index: Value, method: &'static str) -> JsResult<Place> {
        let (length, element) = (checked_length(vm, array, method)?, array.element_type(vm));
        let index = index.to_index(vm, INVALID_INDEX)?;
        if index >= length.into() {
            return Err(vm.range_error(INVALID_INDEX));
        }
        Ok(Place { array, element, offset: array.byte_offset(vm) + ((index as u32) << element.shift()), method })
    }

    /// Stores what `change` makes of the element, if anything, and gives the element's old value.
    #[inline]
    fn update(self, vm: &mut Vm, change: impl Fn(u64) -> Option<u64>) -> JsResult<Value> {
        checked_length(vm, self.array, self.method)?;
        if self.offset as usize >= self.array.byte_range(vm).end {
            return Err(vm.range_error(INVALID_INDEX));
        }
        let old = self.array.buffer(vm).update_atomically(vm, self.offset, self.element, change);
        Ok(self.element.decode(vm, old))
    }
}

#[inline]
fn checked_length(vm: &mut Vm, array: TypedArray, method: &str) -> JsResult<u32> {
    array.length_in_bounds(vm).ok_or_else(|| out_of_bounds(vm, format_args!("Atomics.{method}")))
}

/// <https://tc39.es/ecma262/#sec-atomicreadmodifywrite>
#[inline]
fn modify(vm: &mut Vm, args: Args, method: &'static str, combine: impl Fn(u64, u64) -> u64) -> JsResult<Value> {
    let place = Place::new(vm, args, method)?;
    let operand = place.element.encode(vm, args.get(2))?;
    place.update(vm, |old| Some(combine(old, operand)))
}

/// <https://tc39.es/ecma262/#sec-atomics.store>
fn store(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let place = Place::new(vm, args, "store")?;
    let value = match place.element.is_bigint() {
        true => args.get(2).to_bigint(vm)?.into(),
        false => Value::number(args.get(2).to_integer_or_infinity(vm)? + 0.0),
    };
    let bits = place.element.encode(vm, value)?;
    place.update(vm, |_| Some(bits)).map(|_| value)
}

/// <https://tc39.es/ecma262/#sec-atomics.compareexchange>
fn compare_exchange(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let place = Place::new(vm, args, "compareExchange")?;
    let expected = place.element.truncate(place.element.encode(vm, args.get(2))?);
    let replacement = place.element.encode(vm, args.get(3))?;
    place.update(vm, |old| (old == expected).then_some(replacement))
}

fn waitable_array(vm: &mut Vm, value: Value) -> JsResult<TypedArray> {
    let array = value.downcast::<TypedArray>(vm);
    let array = array.filter(|array| matches!(array.kind(vm), Kind::Int32Array | Kind::BigInt64Array));
    array.ok_or_else(|| vm.type_error_about("{} is not an int32 or BigInt64 typed array.", value))
}

/// The steps of <https://tc39.es/ecma262/#sec-dowait> that read the arguments. No timeout means for ever.
fn wait_arguments(vm: &mut Vm, args: Args, method: &'static str) -> JsResult<(WaitCondition, Option<Duration>)> {
    let array = waitable_array(vm, args.get(0))?;
    if !array.buffer(vm).is_shared(vm) {
        return Err(vm.type_error_about("{} is not a shared typed array.", args.get(0)));
    }
    let Place { element, offset, .. } = Place::in_array(vm, array, args.get(1), method)?;
    let (expected, milliseconds) = (element.encode(vm, args.get(2))?, args.get(3).to_number(vm)?);
    let seconds = if milliseconds <= 0.0 { 0.0 } else { milliseconds / 1000.0 };
    Ok((
        WaitCondition { buffer: array.buffer(vm), offset, element, expected },
        Duration::try_from_secs_f64(seconds).ok(),
    ))
}

fn deadline(timeout: Option<Duration>) -> Option<Instant> {
    Instant::now().checked_add(timeout?)
}

/// <https://tc39.es/ecma262/#sec-atomics.wait>
fn wait(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (condition, timeout) = wait_arguments(vm, args, "wait")?;
    if !vm.options.can_block {
        return Err(vm.type_error("Atomics.wait cannot be called in this context"));
    }
    Ok(vm.wait(condition, deadline(timeout))?.to_value(vm))
}

/// <https://tc39.es/ecma262/#sec-atomics.waitasync>
fn wait_async(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (condition, timeout) = wait_arguments(vm, args, "waitAsync")?;
    let promise = match timeout {
        Some(Duration::ZERO) => Err(if condition.holds(vm) { WaitResult::TimedOut } else { WaitResult::NotEqual }),
        _ => vm.wait_async(condition, deadline(timeout)).ok_or(WaitResult::NotEqual),
    };
    let value = promise.map_or_else(|result| result.to_value(vm), Value::from);
    let (result, is_async) = (Object::new(vm), vm.name("async"));
    result.create_data_property(vm, is_async, promise.is_ok())?;
    result.create_data_property(vm, atom::VALUE, value)?;
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-atomics.notify>
fn notify(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = waitable_array(vm, args.get(0))?;
    let place = Place::in_array(vm, array, args.get(1), "notify")?;
    let count = if args.get(2).is_undefined() { usize::MAX } else { args.get(2).to_integer_or_infinity(vm)? as usize };
    vm.notify(array.buffer(vm), place.offset, count).map(Value::from)
}
