//! The array methods that make a string.

use super::operations::receiver;
use hemi_vm::{Args, Cell, JsResult, JsString, Known, Object, StringBuilder, Value, Vm, atom};
use std::collections::BTreeSet;

const COMMA: JsString = JsString::from_latin1_char(b',');

/// The offsets of the objects whose elements are being converted. Each is also in a frame on the native stack, so
/// it does not move.
#[derive(Default)]
struct Joining(BTreeSet<u32>);

/// <https://tc39.es/ecma262/#sec-array.prototype.join>
pub(super) fn join(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    join_elements(vm, args, object, len)
}

pub(crate) fn join_elements(vm: &mut Vm, args: Args, object: Object, len: u64) -> JsResult<Value> {
    let separator = if args.get(0).is_undefined() { COMMA } else { args.get(0).to_string(vm)? };
    join_with(vm, object, len, separator, |_, value| Ok(value))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tolocalestring>
pub(super) fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len) = receiver(vm, args)?;
    localize_elements(vm, args, object, len)
}

/// Only ECMA-402 passes the locale and the options on.
pub(crate) fn localize_elements(vm: &mut Vm, args: Args, object: Object, len: u64) -> JsResult<Value> {
    let name = vm.name("toLocaleString");
    let passed = if vm.options.supplement.has_locales { 2 } else { 0 };
    join_with(vm, object, len, COMMA, |vm, value| value.invoke(vm, name, &[args.get(0), args.get(1)][..passed]))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tostring>
pub(super) fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = args.this().to_object(vm)?;
    let join = object.get(vm, atom::JOIN)?;
    let method = if join.is_callable(vm) { join } else { vm.original(Known::ObjectPrototype, "toString") };
    vm.call(method, object.into(), &[])
}

/// Joins what `convert` makes of each element that is not nullish. The specification recurses without end into an
/// array that contains itself; like every engine, this takes it to be empty the second time.
#[inline]
fn join_with(
    vm: &mut Vm,
    object: Object,
    len: u64,
    separator: JsString,
    convert: impl Fn(&mut Vm, Value) -> JsResult<Value>,
) -> JsResult<Value> {
    let mut is_registered = false;
    let mut join = |vm: &mut Vm| {
        let mut text = StringBuilder::default();
        for index in 0..len {
            vm.poll()?;
            if index > 0 {
                text.push(vm, separator)?;
            }
            let element = object.get_index(vm, index)?;
            if element.is_object() && !is_registered {
                is_registered = vm.extension::<Joining>().0.insert(object.offset());
                if !is_registered {
                    return Ok(JsString::EMPTY);
                }
            }
            if element.is_nullish() {
                continue;
            }
            let element = convert(vm, element)?;
            match element.as_number() {
                Some(number) => text.reserve(vm, 1).map(|()| text.push_number(number))?,
                None => element.to_string(vm).and_then(|string| text.push(vm, string))?,
            }
        }
        text.finish(vm)
    };
    let result = join(vm);
    if is_registered {
        vm.extension::<Joining>().0.remove(&object.offset());
    }
    result.map(Value::from)
}
