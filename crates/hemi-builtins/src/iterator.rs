//! <https://tc39.es/ecma262/#sec-iterator-objects>, and the prototype of async iterators.

mod async_from_sync;

pub use async_from_sync::ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE;

use hemi_vm::spec::{ObjectSpec, accessor, method};
use hemi_vm::{Args, Builtin, JsResult, Known, Name, Object, PropertyKey, Value, Vm, atom, symbol};

pub static ITERATOR: ObjectSpec =
    ObjectSpec::constructor(Builtin::new("Iterator", 0, construct), Known::IteratorPrototype, &[]);

pub static ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    accessor(
        "constructor",
        |vm, _| Ok(vm.known(Known::Iterator).into()),
        |vm, args| set_ignoring_prototype(vm, args, atom::CONSTRUCTOR),
    ),
    method("@@iterator", 0, return_this),
    accessor(
        "@@toStringTag",
        |vm, _| Ok(vm.string("Iterator").into()),
        |vm, args| set_ignoring_prototype(vm, args, symbol::TO_STRING_TAG),
    ),
]);

pub static ASYNC_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[method("@@asyncIterator", 0, return_this)]);

pub(crate) fn return_this(_: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(args.this())
}

/// <https://tc39.es/ecma262/#sec-iterator>
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let new_target = args.new_target().ok_or_else(|| vm.type_error("Constructor Iterator requires 'new'"))?;
    if new_target == *args.callee() {
        return Err(vm.type_error("Abstract class Iterator not directly constructable"));
    }
    let prototype = vm.prototype_from_constructor(new_target, Known::IteratorPrototype)?;
    Ok(Object::with_prototype(vm, Some(prototype)).into())
}

/// <https://tc39.es/ecma262/#sec-SetterThatIgnoresPrototypeProperties>
fn set_ignoring_prototype(vm: &mut Vm, args: Args, name: Name) -> JsResult<Value> {
    let home = vm.known(Known::IteratorPrototype);
    let Some(this) = args.this().as_object().filter(|&this| this != home) else {
        let method = format!("set Iterator.prototype.{}", PropertyKey::from(name).describe(vm));
        return Err(vm.incompatible_receiver(&method, args.this()));
    };
    if this.has_own_property(vm, name)? {
        this.set(vm, name, args.get(0))?;
    } else {
        this.create_data_property(vm, name, args.get(0))?;
    }
    Ok(Value::UNDEFINED)
}
