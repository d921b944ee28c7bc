//! <https://tc39.es/ecma262/#sec-reflect-object>

use crate::object::{self, require_object};
use hemi_vm::spec::{ObjectSpec, method, to_string_tag};
use hemi_vm::{Args, Descriptor, JsResult, Object, PropertyKey, Value, Vm};

pub static REFLECT: ObjectSpec = ObjectSpec::object(&[
    method("defineProperty", 3, define_property),
    method("deleteProperty", 2, delete_property),
    method("apply", 3, apply),
    method("construct", 2, construct),
    method("get", 2, get),
    method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
    method("getPrototypeOf", 1, get_prototype_of),
    method("has", 2, has),
    method("isExtensible", 1, is_extensible),
    method("ownKeys", 1, own_keys),
    method("preventExtensions", 1, prevent_extensions),
    method("set", 3, set),
    method("setPrototypeOf", 2, set_prototype_of),
    to_string_tag("Reflect"),
]);

fn target_and_key(vm: &mut Vm, args: Args, method: &str) -> JsResult<(Object, PropertyKey)> {
    Ok((require_object(vm, args, method)?, args.get(1).to_property_key(vm)?))
}

/// The argument at `index` if there is one, even `undefined`, or else the target.
fn argument_or_target(args: Args, index: usize) -> Value {
    args.get(if index < args.len() { index } else { 0 })
}

/// <https://tc39.es/ecma262/#sec-reflect.apply>
fn apply(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (target, this, list) = (args.get(0).to_callable(vm)?, args.get(1), args.get(2));
    if let Some(elements) = list.as_object().and_then(|list| list.elements_as_list(vm)) {
        return vm.call_with(target, this, elements.len(vm), |vm, index| elements.get(vm, index).or_undefined());
    }
    let arguments = list.list_from_array_like(vm)?;
    vm.call_with_list(target, this, &arguments)
}

/// <https://tc39.es/ecma262/#sec-reflect.construct>
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (target, new_target) = (args.get(0), argument_or_target(args, 2));
    if let Some(culprit) = [target, new_target].into_iter().find(|value| !value.is_constructor(vm)) {
        return Err(vm.type_error_about("{} is not a constructor", culprit));
    }
    let arguments = args.get(1).list_from_array_like(vm)?;
    vm.construct_with_list(target, &arguments, new_target.assume()).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.defineproperty>
fn define_property(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, args, "Reflect.defineProperty")?;
    let descriptor = Descriptor::from_value(vm, args.get(2))?;
    target.define_own_property(vm, key, descriptor).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.deleteproperty>
fn delete_property(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, args, "Reflect.deleteProperty")?;
    target.delete(vm, key).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.get>
fn get(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, args, "Reflect.get")?;
    target.get_with_receiver(vm, key, argument_or_target(args, 2))
}

/// <https://tc39.es/ecma262/#sec-reflect.getownpropertydescriptor>
fn get_own_property_descriptor(vm: &mut Vm, args: Args) -> JsResult<Value> {
    require_object(vm, args, "Reflect.getOwnPropertyDescriptor")?;
    object::get_own_property_descriptor(vm, args)
}

/// <https://tc39.es/ecma262/#sec-reflect.getprototypeof>
fn get_prototype_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = require_object(vm, args, "Reflect.getPrototypeOf")?;
    object::prototype_of(vm, target.into())
}

/// <https://tc39.es/ecma262/#sec-reflect.has>
fn has(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, args, "Reflect.has")?;
    target.has_property(vm, key).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.isextensible>
fn is_extensible(vm: &mut Vm, args: Args) -> JsResult<Value> {
    require_object(vm, args, "Reflect.isExtensible")?.is_extensible(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.ownkeys>
fn own_keys(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = require_object(vm, args, "Reflect.ownKeys")?;
    object::own_keys(vm, target, |_, _| true)
}

/// <https://tc39.es/ecma262/#sec-reflect.preventextensions>
fn prevent_extensions(vm: &mut Vm, args: Args) -> JsResult<Value> {
    require_object(vm, args, "Reflect.preventExtensions")?.prevent_extensions(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.set>
fn set(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, args, "Reflect.set")?;
    target.set_with_receiver(vm, key, args.get(2), argument_or_target(args, 3)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.setprototypeof>
fn set_prototype_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = require_object(vm, args, "Reflect.setPrototypeOf")?;
    let prototype = object::to_prototype(vm, args.get(1))?;
    target.set_prototype_of(vm, prototype).map(Value::from)
}
