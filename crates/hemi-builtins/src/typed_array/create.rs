//! Makes typed arrays: the constructors, `from`, `of`, and species.

use super::{copy, family, relative_index, require_typed_array};
use crate::array_buffer::{self, bad_start_offset, check_attached, out_of_bounds, require_new, to_index};
use hemi_vm::{
    Args, Array, ArrayBuffer, BufferView, Cell, ElementType, IteratorRecord, JsResult, Known, Object, Shape, Throw,
    TypedArray, Value, Vm, atom, symbol,
};

fn default_shape(vm: &mut Vm, element: ElementType) -> Shape {
    vm.instance_shape(family(element).prototype, element.0, BufferView::SIZE)
}

fn view(vm: &mut Vm, shape: Shape, buffer: ArrayBuffer, byte_offset: u32, length: Option<u32>) -> TypedArray {
    let array = TypedArray::from_offset(Object::with_shape(vm, shape).offset());
    array.init(vm, buffer, byte_offset, length);
    array
}

fn zeroed(vm: &mut Vm, shape: Shape, element: ElementType, length: u64) -> JsResult<TypedArray> {
    let buffer = array_buffer::allocate(vm, length << element.shift(), None)?;
    Ok(view(vm, shape, buffer, 0, Some(length as u32)))
}

/// A zeroed array of the current realm.
pub(super) fn with_length(vm: &mut Vm, element: ElementType, length: u32) -> JsResult<TypedArray> {
    let shape = default_shape(vm, element);
    zeroed(vm, shape, element, length.into())
}

#[cold]
fn bad_length(vm: &mut Vm, length: f64) -> Throw {
    let length = Value::number(length).describe(vm);
    vm.range_error(format_args!("Invalid typed array length: {length}"))
}

/// <https://tc39.es/ecma262/#sec-typedarray>
pub(super) fn construct(vm: &mut Vm, args: Args, element: ElementType) -> JsResult<Value> {
    let family = family(element);
    let new_target = require_new(vm, args, family.name)?;
    let shape = |vm: &mut Vm| match new_target == vm.known(family.constructor) {
        // The builtin's `prototype` property cannot be changed.
        true => Ok(default_shape(vm, element)),
        false => vm.shape_from_constructor(new_target, family.prototype, element.0, BufferView::SIZE),
    };
    let Some(source) = args.get(0).as_object() else {
        let length = to_index(vm, args.get(0), bad_length)?;
        let shape = shape(vm)?;
        return zeroed(vm, shape, element, length).map(Value::from);
    };
    let shape = shape(vm)?;
    if let Some(buffer) = source.downcast(vm) {
        return over_buffer(vm, shape, element, buffer, args.get(1), args.get(2)).map(Value::from);
    }
    if let Some(source) = source.downcast::<TypedArray>(vm) {
        let length = source.length_in_bounds(vm).ok_or_else(|| out_of_bounds(vm, "Construct"))?;
        let array = zeroed(vm, shape, element, length.into())?;
        return copy::from_typed_array(vm, array, 0, source, 0, length).map(|()| array.into());
    }
    let values = to_array_like(vm, source.into(), !element.is_bigint())?;
    let length = values.length_of_array_like(vm)?;
    let array = zeroed(vm, shape, element, length)?;
    copy::from_array_like(vm, array, 0, values, length as u32).map(|()| array.into())
}

/// The values of an iterable in a new array, or else `source` as an object.
///
/// With `is_read_at_once`, a plain array of numbers stands for itself: no script runs before its last value is stored.
fn to_array_like(vm: &mut Vm, source: Value, is_read_at_once: bool) -> JsResult<Object> {
    let Some(method) = source.get_method(vm, symbol::ITERATOR)? else { return source.to_object(vm) };
    let iterator = IteratorRecord::from_method(vm, source, method)?;
    let is_all_numbers = |array: &Array| array.fast_elements(vm).is_some_and(|it| it.iter(vm).all(Value::is_number));
    if let Some(array) = iterator.as_unread_array().filter(|array| is_read_at_once && is_all_numbers(array)) {
        return Ok(*array);
    }
    let values = Array::new(vm);
    iterator.append_to(vm, values).map(|()| *values)
}

/// <https://tc39.es/ecma262/#sec-initializetypedarrayfromarraybuffer>
fn over_buffer(
    vm: &mut Vm,
    shape: Shape,
    element: ElementType,
    buffer: ArrayBuffer,
    byte_offset: Value,
    length: Value,
) -> JsResult<TypedArray> {
    let (shift, size) = (element.shift(), 1u64 << element.shift());
    let check_aligned = |vm: &mut Vm, bytes: u64, what| match bytes & (size - 1) {
        0 => Ok(()),
        _ => Err(vm.range_error(format_args!("{what} of {} should be a multiple of {size}", family(element).name))),
    };
    let offset = to_index(vm, byte_offset, bad_start_offset)?;
    check_aligned(vm, offset, "start offset")?;
    let length = (!length.is_undefined()).then(|| to_index(vm, length, bad_length)).transpose()?;
    check_attached(vm, buffer, "Construct")?;
    let byte_length = u64::from(buffer.byte_length(vm));
    let length = match length {
        Some(length) if offset + (length << shift) > byte_length => return Err(bad_length(vm, length as f64)),
        Some(length) => Some(length),
        None => {
            let is_fixed = !buffer.is_resizable(vm);
            if is_fixed {
                check_aligned(vm, byte_length, "byte length")?;
            }
            let available = byte_length.checked_sub(offset).ok_or_else(|| bad_start_offset(vm, offset))?;
            is_fixed.then_some(available >> shift)
        }
    };
    Ok(view(vm, shape, buffer, offset as u32, length.map(|length| length as u32)))
}

/// <https://tc39.es/ecma262/#sec-typedarraycreatefromctor>
fn from_constructor(vm: &mut Vm, constructor: Object, arguments: &[Value]) -> JsResult<TypedArray> {
    let created = vm.construct(constructor, arguments)?;
    let array = require_typed_array(vm, created.into())?;
    let length = array.length_in_bounds(vm).ok_or_else(|| out_of_bounds(vm, "Construct"))?;
    if matches!(arguments, [wanted] if wanted.as_number() > Some(length.into())) {
        return Err(vm.type_error("Derived TypedArray constructor created an array which was too small"));
    }
    Ok(array)
}

/// The species of `exemplar`, unless it is the current realm's own constructor, which need not be called.
fn custom_species(vm: &mut Vm, exemplar: TypedArray) -> JsResult<Option<Object>> {
    let default = vm.known(family(exemplar.element_type(vm)).constructor);
    // Then `default` inherits the builtin getter, which has no effects and returns it.
    if vm.has_original_species()
        && exemplar.peek(vm, atom::CONSTRUCTOR) == Some(default.into())
        && default.get_prototype_of(vm)? == Some(vm.known(Known::TypedArray))
    {
        return Ok(None);
    }
    Ok(Some(exemplar.species_constructor(vm, default)?).filter(|&species| species != default))
}

/// <https://tc39.es/ecma262/#typedarray-species-create>
fn from_species(vm: &mut Vm, exemplar: TypedArray, species: Object, arguments: &[Value]) -> JsResult<TypedArray> {
    let array = from_constructor(vm, species, arguments)?;
    if array.element_type(vm).is_bigint() != exemplar.element_type(vm).is_bigint() {
        return Err(vm.type_error("Content type mismatch"));
    }
    Ok(array)
}

pub(super) fn species_with_length(vm: &mut Vm, exemplar: TypedArray, length: u32) -> JsResult<TypedArray> {
    match custom_species(vm, exemplar)? {
        Some(species) => from_species(vm, exemplar, species, &[length.into()]),
        None => with_length(vm, exemplar.element_type(vm), length),
    }
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.subarray>
pub(super) fn subarray(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = require_typed_array(vm, args.this())?;
    let (buffer, element, len) = (array.buffer(vm), array.element_type(vm), array.length(vm));
    let start = relative_index(vm, args.get(0), len, 0)?;
    let byte_offset = Value::from(array.byte_offset(vm) + (start << element.shift()));
    let length = match array.tracks_length(vm) && args.get(1).is_undefined() {
        true => Value::UNDEFINED,
        false => relative_index(vm, args.get(1), len, len)?.saturating_sub(start).into(),
    };
    let Some(species) = custom_species(vm, array)? else {
        let shape = default_shape(vm, element);
        return over_buffer(vm, shape, element, buffer, byte_offset, length).map(Value::from);
    };
    let arguments = [buffer.into(), byte_offset, length];
    from_species(vm, array, species, &arguments[..3 - usize::from(length.is_undefined())]).map(Value::from)
}

fn this_constructor(vm: &mut Vm, args: Args) -> JsResult<Object> {
    let constructor = args.this().as_object().filter(|_| args.this().is_constructor(vm));
    constructor.ok_or_else(|| vm.type_error_about("{} is not a constructor", args.this()))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.from>
pub(super) fn from(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let constructor = this_constructor(vm, args)?;
    let mapper = (!args.get(1).is_undefined()).then(|| args.get(1).to_callable(vm)).transpose()?;
    let values = to_array_like(vm, args.get(0), false)?;
    let length = values.length_of_array_like(vm)?;
    let array = from_constructor(vm, constructor, &[length.into()])?;
    let Some(mapper) = mapper else {
        return copy::from_array_like(vm, array, 0, values, length as u32).map(|()| array.into());
    };
    for index in 0..length as u32 {
        vm.poll()?;
        let value = values.get_index(vm, index.into())?;
        let value = vm.call(mapper, args.get(2), &[value, index.into()])?;
        array.set_element(vm, index, value)?;
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.of>
pub(super) fn of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let constructor = this_constructor(vm, args)?;
    let array = from_constructor(vm, constructor, &[args.len().into()])?;
    (0..).zip(args.iter()).try_for_each(|(index, value)| array.set_element(vm, index, value))?;
    Ok(array.into())
}
