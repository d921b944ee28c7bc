//! <https://tc39.es/ecma262/#sec-properties-of-the-array-constructor>

use super::callbacks::{CHECK_CALLABLE, DEFINE, LENGTH_OF, TO_OBJECT};
use super::operations::{array_create, define};
use hemi_vm::spec::{ScriptLibrary, method, symbol_constant};
use hemi_vm::{Args, Array, Class, IteratorRecord, JsResult, Kind, Known, Object, Value, Vm, atom, symbol};

pub(super) static FROM_ASYNC: ScriptLibrary = ScriptLibrary::new(
    "from_async.js",
    include_str!("from_async.js"),
    &[
        CHECK_CALLABLE,
        DEFINE,
        LENGTH_OF,
        symbol_constant("$asyncIterator", symbol::ASYNC_ITERATOR),
        symbol_constant("$iterator", symbol::ITERATOR),
        TO_OBJECT,
        method("$create", 2, |vm, args| {
            let len = args.get(1).as_number().map(|len| len as u64);
            create(vm, args.get(0), len).map(Value::from)
        }),
    ],
);

/// <https://tc39.es/ecma262/#sec-array>
pub(super) fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = match args.new_target().filter(|&target| target != *args.callee()) {
        Some(target) => {
            let shape = vm.shape_from_constructor(target, Known::ArrayPrototype, Kind::Array, Array::SIZE)?;
            Value::from(Object::with_shape(vm, shape)).assume()
        }
        None => Array::new(vm),
    };
    match args.get(0).as_number().filter(|_| args.len() == 1) {
        Some(len) if f64::from(len as u32) == len => _ = array.set_length(vm, len as u32)?,
        Some(_) => return Err(vm.range_error("Invalid array length")),
        None => {
            array.reserve_elements(vm, args.len() as u32)?;
            args.iter().try_for_each(|value| array.push(vm, value))?;
        }
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-array.isarray>
pub(super) fn is_array(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.get(0).is_array(vm).map(Value::from)
}

/// Whether `from` or `of` with this `this` makes a plain array, which no script sees before it is returned.
fn makes_plain_array(vm: &mut Vm, constructor: Value) -> bool {
    constructor == vm.known(Known::Array).into() || !constructor.is_constructor(vm)
}

fn create(vm: &mut Vm, constructor: Value, len: Option<u64>) -> JsResult<Object> {
    if makes_plain_array(vm, constructor) {
        array_create(vm, len.unwrap_or(0))
    } else {
        vm.construct(constructor, len.map(Value::from).as_slice())
    }
}

/// <https://tc39.es/ecma262/#sec-array.from>
pub(super) fn from(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (items, mapper) = (args.get(0), args.get(1));
    let mapper = (!mapper.is_undefined()).then(|| mapper.to_callable(vm)).transpose()?;
    if items.is_nullish() {
        return Err(vm.type_error_about("{} is not iterable", items));
    }
    let mut count = 0;
    let mut append = |vm: &mut Vm, result, value| {
        let value = mapper.map_or(Ok(value), |mapper| vm.call(mapper, args.get(2), &[value, Value::from(count)]))?;
        count += 1;
        define(vm, result, count - 1, value)
    };
    let result = match items.get_method(vm, symbol::ITERATOR)? {
        Some(method) if mapper.is_none() && makes_plain_array(vm, args.this()) => {
            let array = Array::new(vm);
            IteratorRecord::from_method(vm, items, method)?.append_to(vm, array)?;
            return Ok(array.into());
        }
        Some(method) => {
            let result = create(vm, args.this(), None)?;
            IteratorRecord::from_method(vm, items, method)?.for_each(vm, |vm, value| append(vm, result, value))?;
            result
        }
        None => {
            let source = items.to_object(vm)?;
            let len = source.length_of_array_like(vm)?;
            let result = create(vm, args.this(), Some(len))?;
            for index in 0..len {
                vm.poll()?;
                let value = source.get_index(vm, index)?;
                append(vm, result, value)?;
            }
            result
        }
    };
    result.set(vm, atom::LENGTH, count)?;
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-array.of>
pub(super) fn of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let result = create(vm, args.this(), Some(args.len() as u64))?;
    (0..).zip(args.iter()).try_for_each(|(index, value)| define(vm, result, index, value))?;
    result.set(vm, atom::LENGTH, args.len())?;
    Ok(result.into())
}
