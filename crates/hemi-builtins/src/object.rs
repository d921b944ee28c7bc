//! <https://tc39.es/ecma262/#sec-object-constructor>

mod prototype;

pub use prototype::OBJECT_PROTOTYPE;

use hemi_vm::spec::{ObjectSpec, ScriptLibrary, method, script};
use hemi_vm::{
    Args, Array, Builtin, Descriptor, Integrity, IteratorRecord, JsResult, Known, Object, PropertyKey, ShapeFlags,
    Value, ValueVec, Vm,
};

pub static OBJECT: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("Object", 1, construct),
    Known::ObjectPrototype,
    &[
        method("assign", 2, assign),
        method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
        method("getOwnPropertyDescriptors", 1, get_own_property_descriptors),
        method("getOwnPropertyNames", 1, |vm, args| own_keys_of_type(vm, args, false)),
        method("getOwnPropertySymbols", 1, |vm, args| own_keys_of_type(vm, args, true)),
        method("hasOwn", 2, has_own).intrinsic(hemi_vm::Intrinsic::ObjectHasOwn),
        method("is", 2, |vm, args| Ok(args.get(0).same_value(vm, args.get(1)).into())),
        method("preventExtensions", 1, prevent_extensions),
        method("seal", 1, |vm, args| set_integrity_level(vm, args, Integrity::Sealed)),
        method("create", 2, create),
        method("defineProperties", 2, define_properties),
        method("defineProperty", 3, define_property),
        method("freeze", 1, |vm, args| set_integrity_level(vm, args, Integrity::Frozen)),
        method("getPrototypeOf", 1, |vm, args| prototype_of(vm, args.get(0))),
        method("setPrototypeOf", 2, set_prototype_of),
        method("isExtensible", 1, is_extensible),
        method("isFrozen", 1, |vm, args| test_integrity_level(vm, args, Integrity::Frozen)),
        method("isSealed", 1, |vm, args| test_integrity_level(vm, args, Integrity::Sealed)),
        method("keys", 1, keys),
        method("entries", 1, entries),
        method("fromEntries", 1, from_entries),
        method("values", 1, values),
        script("groupBy", &SCRIPTS),
    ],
);

static SCRIPTS: ScriptLibrary = ScriptLibrary::new(
    "object.js",
    include_str!("object.js"),
    &[method("$startGroups", 2, start_groups), method("$addToGroup", 3, add_to_group)],
);

/// <https://tc39.es/ecma262/#sec-object-value>
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    match args.new_target().filter(|&target| target != *args.callee()) {
        Some(subclass) => {
            let prototype = vm.prototype_from_constructor(subclass, Known::ObjectPrototype)?;
            Ok(Object::with_prototype(vm, Some(prototype)).into())
        }
        None if args.get(0).is_nullish() => Ok(Object::new(vm).into()),
        None => args.get(0).to_object(vm).map(Value::from),
    }
}

/// The first argument of `method`, which must be an object already.
pub(crate) fn require_object(vm: &mut Vm, args: Args, method: &str) -> JsResult<Object> {
    args.get(0).as_object().ok_or_else(|| vm.type_error(format_args!("{method} called on non-object")))
}

fn require_coercible(vm: &mut Vm, value: Value, method: &str) -> JsResult<()> {
    if value.is_nullish() { Err(vm.type_error(format_args!("{method} called on null or undefined"))) } else { Ok(()) }
}

/// An argument that must be an object or `null`.
pub(crate) fn to_prototype(vm: &mut Vm, value: Value) -> JsResult<Option<Object>> {
    if value.is_object() || value.is_null() {
        Ok(value.as_object())
    } else {
        Err(vm.type_error_about("Object prototype may only be an Object or null: {}", value))
    }
}

/// <https://tc39.es/ecma262/#sec-object.getprototypeof>
pub(crate) fn prototype_of(vm: &mut Vm, value: Value) -> JsResult<Value> {
    Ok(value.to_object(vm)?.get_prototype_of(vm)?.map_or(Value::NULL, Value::from))
}

/// <https://tc39.es/ecma262/#sec-object.assign>
fn assign(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = args.get(0).to_object(vm)?;
    for source in args.iter().skip(1).filter(|source| !source.is_nullish()) {
        let source = source.to_object(vm)?;
        target.copy_properties(vm, source, |vm, key, value| target.set(vm, key, value))?;
    }
    Ok(target.into())
}

/// <https://tc39.es/ecma262/#sec-object.create>
fn create(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = to_prototype(vm, args.get(0))?;
    let object = Object::with_prototype(vm, prototype);
    if !args.get(1).is_undefined() {
        define_all(vm, object, args.get(1))?;
    }
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-object.defineproperties>
fn define_properties(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = require_object(vm, args, "Object.defineProperties")?;
    define_all(vm, object, args.get(1)).map(|()| object.into())
}

/// <https://tc39.es/ecma262/#sec-objectdefineproperties>
fn define_all(vm: &mut Vm, object: Object, properties: Value) -> JsResult<()> {
    // Every descriptor is read before any is applied. They wait as a key and six fields, with holes for absent ones.
    const FIELDS: usize = 7;
    let mut waiting = ValueVec::default();
    let remember = |vm: &mut Vm, key: PropertyKey, value| {
        let Descriptor { value, get, set, writable, enumerable, configurable } = Descriptor::from_value(vm, value)?;
        let flags = [writable, enumerable, configurable].map(|flag| flag.map(Value::from));
        let mut fields = [Some(key.to_compact_value(vm)), value, get, set].into_iter().chain(flags);
        fields.try_for_each(|field| waiting.push(vm, field.unwrap_or(Value::HOLE)))
    };
    properties.to_object(vm)?.for_each_enumerable(vm, |_, _| true, remember)?;
    for start in (0..waiting.len()).step_by(FIELDS) {
        vm.poll()?;
        let [value, get, set] = [1, 2, 3].map(|field| waiting.get(vm, start + field).unless_hole());
        let [writable, enumerable, configurable] = [4, 5, 6].map(|field| waiting.get(vm, start + field).as_bool());
        let key = PropertyKey::from_compact_value(waiting.get(vm, start));
        object.define_or_throw(vm, key, Descriptor { value, get, set, writable, enumerable, configurable })?;
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-object.defineproperty>
fn define_property(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = require_object(vm, args, "Object.defineProperty")?;
    let key = args.get(1).to_property_key(vm)?;
    let descriptor = Descriptor::from_value(vm, args.get(2))?;
    object.define_or_throw(vm, key, descriptor).map(|()| object.into())
}

/// <https://tc39.es/ecma262/#sec-object.keys>
fn keys(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let keys = args.get(0).to_object(vm)?.enumerable_keys(vm)?;
    Ok(Array::from_fn(vm, keys.len(vm), |vm, index| keys.get(vm, index)).into())
}

/// <https://tc39.es/ecma262/#sec-enumerableownproperties>, with `item` to make each element.
#[inline]
fn map_enumerable(vm: &mut Vm, value: Value, item: impl Fn(&mut Vm, PropertyKey, Value) -> Value) -> JsResult<Value> {
    let (object, items) = (value.to_object(vm)?, Array::new(vm));
    items.reserve_elements(vm, object.shape(vm).len(vm).into())?;
    let push = |vm: &mut Vm, key, value| {
        let item = item(vm, key, value);
        items.push(vm, item)
    };
    object.for_each_enumerable(vm, |vm, key| !key.is_symbol(vm), push).map(|()| items.into())
}

/// <https://tc39.es/ecma262/#sec-object.values>
fn values(vm: &mut Vm, args: Args) -> JsResult<Value> {
    match args.get(0).as_object().and_then(|object| object.plain_values(vm)) {
        Some(values) => Ok(values.into()),
        None => map_enumerable(vm, args.get(0), |_, _, value| value),
    }
}

/// <https://tc39.es/ecma262/#sec-object.entries>
fn entries(vm: &mut Vm, args: Args) -> JsResult<Value> {
    map_enumerable(vm, args.get(0), |vm, key, value| {
        let key = key.to_value(vm);
        Array::from_slice(vm, &[key, value]).into()
    })
}

/// <https://tc39.es/ecma262/#sec-object.fromentries>
fn from_entries(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = Object::new(vm);
    IteratorRecord::new(vm, args.get(0))?.for_each(vm, |vm, entry| {
        let Some(entry) = entry.as_object() else {
            return Err(vm.type_error_about("Iterator value {} is not an entry object", entry));
        };
        let (key, value) = (entry.get_index(vm, 0)?, entry.get_index(vm, 1)?);
        let key = key.to_property_key(vm)?;
        object.create_data_property(vm, key, value)
    })?;
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertydescriptor>
pub(crate) fn get_own_property_descriptor(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, key) = (args.get(0).to_object(vm)?, args.get(1).to_property_key(vm)?);
    Ok(object.get_own_property(vm, key)?.map_or(Value::UNDEFINED, |property| property.to_object(vm).into()))
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertydescriptors>
fn get_own_property_descriptors(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = args.get(0).to_object(vm)?;
    let (keys, descriptors) = (object.own_keys(vm)?, Object::new(vm));
    for index in 0..keys.len() {
        vm.poll()?;
        let key = keys.get(vm, index);
        if let Some(property) = object.get_own_property(vm, key)? {
            let descriptor = property.to_object(vm);
            descriptors.create_data_property(vm, key, descriptor)?;
        }
    }
    Ok(descriptors.into())
}

/// An array of the own keys of `object` that `wanted` accepts.
pub(crate) fn own_keys(vm: &mut Vm, object: Object, wanted: impl Fn(&Vm, PropertyKey) -> bool) -> JsResult<Value> {
    let (keys, array) = (object.own_keys(vm)?, Array::new(vm));
    for index in 0..keys.len() {
        vm.poll()?;
        let key = keys.get(vm, index);
        if wanted(vm, key) {
            let key = key.to_value(vm);
            array.push(vm, key)?;
        }
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-getownpropertykeys>
fn own_keys_of_type(vm: &mut Vm, args: Args, symbols: bool) -> JsResult<Value> {
    let object = args.get(0).to_object(vm)?;
    own_keys(vm, object, |vm, key| key.is_symbol(vm) == symbols)
}

/// Checks the arguments of `groupBy`, and makes its result.
fn start_groups(vm: &mut Vm, args: Args) -> JsResult<Value> {
    require_coercible(vm, args.get(0), "Object.groupBy")?;
    args.get(1).to_callable(vm)?;
    Ok(Object::with_prototype(vm, None).into())
}

/// <https://tc39.es/ecma262/#sec-add-value-to-keyed-group>. No script sees the groups before they are complete.
fn add_to_group(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (groups, key, value) = (args.get(0).assume::<Object>(), args.get(1).to_property_key(vm)?, args.get(2));
    match groups.get(vm, key)?.downcast::<Array>(vm) {
        Some(group) => group.push(vm, value)?,
        None => {
            let group = Array::from_slice(vm, &[value]);
            groups.create_data_property(vm, key, group)?;
        }
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-object.hasown>
fn has_own(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, key) = (args.get(0).to_object(vm)?, args.get(1).to_property_key(vm)?);
    object.has_own_property(vm, key).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.isextensible>
fn is_extensible(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.get(0).as_object().map_or(Ok(false), |object| object.is_extensible(vm)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.preventextensions>
fn prevent_extensions(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let succeeded = args.get(0).as_object().map_or(Ok(true), |object| object.prevent_extensions(vm))?;
    if succeeded { Ok(args.get(0)) } else { Err(vm.type_error("Cannot prevent extensions")) }
}

/// <https://tc39.es/ecma262/#sec-object.freeze> and `seal`.
fn set_integrity_level(vm: &mut Vm, args: Args, level: Integrity) -> JsResult<Value> {
    if args.get(0).as_object().map_or(Ok(true), |object| object.set_integrity_level(vm, level))? {
        Ok(args.get(0))
    } else {
        Err(vm.type_error(if level == Integrity::Frozen { "Cannot freeze" } else { "Cannot seal" }))
    }
}

/// <https://tc39.es/ecma262/#sec-object.isfrozen> and `isSealed`.
fn test_integrity_level(vm: &mut Vm, args: Args, level: Integrity) -> JsResult<Value> {
    args.get(0).as_object().map_or(Ok(true), |object| object.test_integrity_level(vm, level)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.setprototypeof>
fn set_prototype_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    require_coercible(vm, args.get(0), "Object.setPrototypeOf")?;
    let prototype = to_prototype(vm, args.get(1))?;
    if let Some(object) = args.get(0).as_object() {
        set_prototype_or_throw(vm, object, prototype)?;
    }
    Ok(args.get(0))
}

fn set_prototype_or_throw(vm: &mut Vm, object: Object, prototype: Option<Object>) -> JsResult<()> {
    if object.set_prototype_of(vm, prototype)? {
        return Ok(());
    }
    let message = if object.kind(vm).is_proxy() {
        "'setPrototypeOf' on proxy: trap returned falsish"
    } else if object.shape(vm).has(vm, ShapeFlags::NOT_EXTENSIBLE) {
        "{} is not extensible"
    } else if object == vm.known(Known::ObjectPrototype) {
        "Immutable prototype object 'Object.prototype' cannot have their prototype set"
    } else {
        "Cyclic __proto__ value"
    };
    Err(vm.type_error_about(message, object.into()))
}
