//! `for`-`in`, whose state is four registers: the object, its keys, the next index, and the shape that they are the
//! own keys of. While the object has that shape, no key needs to be checked for deletion.

use crate::stack::Frame;
use crate::{HashedKey, JsResult, Object, Table, Value, ValueArray, ValueVec, Vm};
use hemi_bytecode::Reg;

pub const OBJECT: u16 = 0;
pub const KEYS: u16 = 1;
pub const INDEX: u16 = 2;
pub const SHAPE: u16 = 3;

pub(crate) fn prepare(vm: &mut Vm, frame: Frame, state: Reg, subject: Value) -> JsResult<()> {
    let (mut object, mut keys, mut shape) = (subject, ValueArray::EMPTY, Value::UNDEFINED);
    if !subject.is_nullish() {
        let subject = subject.to_object(vm)?;
        object = subject.into();
        if inherits_no_keys(vm, subject)? {
            keys = subject.enumerable_keys(vm)?;
            shape = subject.listing_shape(vm).map_or(shape, Value::from);
        } else {
            keys = all_keys(vm, subject)?;
        }
    }
    for (register, value) in [(OBJECT, object), (KEYS, keys.into()), (INDEX, Value::int(0)), (SHAPE, shape)] {
        frame.set(state.plus(register), value);
    }
    Ok(())
}

fn inherits_no_keys(vm: &mut Vm, mut object: Object) -> JsResult<bool> {
    while let Some(prototype) = object.shape(vm).prototype(vm) {
        if prototype.kind(vm).is_proxy() || prototype.enumerable_keys(vm)?.len(vm) > 0 {
            return Ok(false);
        }
        object = prototype;
    }
    Ok(!object.kind(vm).is_proxy())
}

/// <https://tc39.es/ecma262/#sec-enumerate-object-properties>
fn all_keys(vm: &mut Vm, object: Object) -> JsResult<ValueArray> {
    let (mut found, mut seen, mut next) = (ValueVec::default(), Table::new(vm, 0), Some(object));
    while let Some(object) = next {
        vm.poll()?;
        let keys = object.own_keys(vm)?;
        for index in 0..keys.len() {
            vm.poll()?;
            let key = keys.get(vm, index);
            let hashed = HashedKey::new(vm, key.to_compact_value(vm));
            if key.is_symbol(vm) || seen.find(vm, hashed).is_some() {
                continue;
            }
            let Some(property) = object.get_own_property(vm, key)? else { continue };
            seen.reserve_entry(vm)?;
            seen = seen.insert_new(vm, hashed, Value::TRUE);
            if property.is_enumerable() {
                let key = key.to_value(vm);
                found.push(vm, key)?;
            }
        }
        next = object.get_prototype_of(vm)?;
    }
    Ok(found.to_value_array(vm))
}

/// The next key that the object still has, or the hole.
pub(crate) fn next(vm: &mut Vm, frame: Frame, state: Reg) -> JsResult<Value> {
    let keys: ValueArray = frame.get(state.plus(KEYS)).assume();
    for index in frame.get(state.plus(INDEX)).payload()..keys.len(vm) {
        frame.set(state.plus(INDEX), (index + 1).into());
        let (object, key): (Object, _) = (frame.get(state.plus(OBJECT)).assume(), keys.get(vm, index));
        if frame.get(state.plus(SHAPE)) == object.shape(vm).into() || object.kind(vm).is_proxy() {
            return Ok(key);
        }
        vm.poll()?;
        let property_key = key.to_property_key(vm)?;
        if object.has_property(vm, property_key)? {
            return Ok(key);
        }
    }
    Ok(Value::HOLE)
}
