//! Defines classes and methods: <https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation>.

use crate::{Attributes, Descriptor, JsResult, JsString, Known, Object, PropertyKey, Value, Vm, atom};

/// Gives the prototype object.
pub(super) fn create(vm: &mut Vm, constructor: Object, heritage: Value) -> JsResult<Object> {
    let parent = if heritage.is_hole() {
        Some(vm.known(Known::ObjectPrototype))
    } else if heritage.is_null() {
        None
    } else if heritage.is_constructor(vm) {
        let parent = heritage.get(vm, atom::PROTOTYPE)?;
        if !parent.is_object() && !parent.is_null() {
            return Err(vm.type_error_about("Class extends value does not have valid prototype property {}", parent));
        }
        constructor.set_prototype_of(vm, heritage.as_object())?;
        parent.as_object()
    } else {
        return Err(vm.type_error_about("Class extends value {} is not a constructor or null", heritage));
    };
    let prototype = Object::new_prototype(vm, parent);
    prototype.init_property(vm, atom::CONSTRUCTOR, constructor, Attributes::HIDDEN);
    constructor.init_property(vm, atom::PROTOTYPE, prototype, Attributes::empty());
    Ok(prototype)
}

/// `descriptor` has the value, the getter or the setter.
pub(super) fn define_member(
    vm: &mut Vm,
    owner: Value,
    key: Value,
    descriptor: Descriptor,
    enumerable: bool,
) -> JsResult<()> {
    let key = key.to_property_key(vm)?;
    let writable = descriptor.value.map(|_| true);
    let descriptor = Descriptor { writable, enumerable: Some(enumerable), configurable: Some(true), ..descriptor };
    owner.assume::<Object>().define_or_throw(vm, key, descriptor)
}

/// <https://tc39.es/ecma262/#sec-setfunctionname>
pub(super) fn set_function_name(vm: &mut Vm, function: Object, key: Value, prefix: JsString) -> JsResult<()> {
    let name = match key.as_symbol() {
        None => key.to_string(vm)?,
        Some(symbol) => match symbol.description(vm) {
            None => JsString::EMPTY,
            Some(description) if symbol.is_private(vm) => description,
            Some(description) => JsString::from_latin1_char(b'[')
                .concat(vm, description)?
                .concat(vm, JsString::from_latin1_char(b']'))?,
        },
    };
    let name = prefix.concat(vm, name)?;
    function.define_or_throw(vm, atom::NAME, Descriptor::of_value(name.into()))
}

/// The object on which `super[key]` starts, and the key.
pub(super) fn super_reference(vm: &mut Vm, base: Value, key: Value) -> JsResult<(Object, PropertyKey)> {
    let base =
        base.as_object().ok_or_else(|| vm.type_error_about("Cannot read properties of null (reading '{}')", key))?;
    Ok((base, key.to_property_key(vm)?))
}
