//! <https://tc39.es/ecma262/#sec-iterator-objects>, and the prototype of async iterators.

mod async_from_sync;
mod combine;
mod consume;
mod from;
mod helper;
mod sources;
mod transform;

pub use async_from_sync::ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE;
pub use from::WRAPPED_ITERATOR_PROTOTYPE;
pub use helper::ITERATOR_HELPER_PROTOTYPE;

use consume::call_until;
use helper::Operation;
use hemi_vm::spec::{ObjectSpec, accessor, method};
use hemi_vm::{
    Args, Builtin, Capability, Function, JsResult, Known, Name, Object, Promise, PropertyKey, Value, Vm, atom, symbol,
};

pub static ITERATOR: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("Iterator", 0, construct),
    Known::IteratorPrototype,
    &[
        method("from", 1, from::from),
        method("concat", 0, combine::concat),
        method("zip", 1, combine::zip),
        method("zipKeyed", 1, combine::zip_keyed),
    ],
);

pub static ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    accessor(
        "constructor",
        |vm, _| Ok(vm.known(Known::Iterator).into()),
        |vm, args| set_ignoring_prototype(vm, args, atom::CONSTRUCTOR),
    ),
    method("reduce", 1, consume::reduce),
    method("toArray", 0, consume::to_array),
    method("forEach", 1, |vm, args| call_until(vm, args, "forEach", None).map(|_| Value::UNDEFINED)),
    method("some", 1, |vm, args| Ok(call_until(vm, args, "some", Some(true))?.is_some().into())),
    method("every", 1, |vm, args| Ok(call_until(vm, args, "every", Some(false))?.is_none().into())),
    method("find", 1, |vm, args| Ok(call_until(vm, args, "find", Some(true))?.unwrap_or(Value::UNDEFINED))),
    method("includes", 1, consume::includes),
    method("map", 1, |vm, args| transform::with_callback(vm, args, "map", Operation::Map)),
    method("filter", 1, |vm, args| transform::with_callback(vm, args, "filter", Operation::Filter)),
    method("take", 1, |vm, args| transform::with_limit(vm, args, "take", Operation::Take)),
    method("drop", 1, |vm, args| transform::with_limit(vm, args, "drop", Operation::Drop)),
    method("flatMap", 1, |vm, args| transform::with_callback(vm, args, "flatMap", Operation::FlatMap)),
    method("chunks", 1, transform::chunks),
    method("windows", 1, transform::windows),
    method("@@iterator", 0, return_this),
    method("@@dispose", 0, dispose),
    accessor(
        "@@toStringTag",
        |vm, _| Ok(vm.string("Iterator").into()),
        |vm, args| set_ignoring_prototype(vm, args, symbol::TO_STRING_TAG),
    ),
]);

pub static ASYNC_ITERATOR_PROTOTYPE: ObjectSpec =
    ObjectSpec::object(&[method("@@asyncIterator", 0, return_this), method("@@asyncDispose", 0, async_dispose)]);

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

/// <https://tc39.es/ecma262/#sec-%iteratorprototype%-%symbol.dispose%>
fn dispose(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some(method) = args.this().get_method(vm, atom::RETURN)? {
        vm.call(method, args.this(), &[])?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-%asynciteratorprototype%-%symbol.asyncdispose%>
fn async_dispose(vm: &mut Vm, args: Args) -> JsResult<Value> {
    static DISCARD: Builtin = Builtin::new("", 1, |_, _| Ok(Value::UNDEFINED));
    let close = |vm: &mut Vm, method| vm.call(method, args.this(), &[]).and_then(|it| Promise::from_value(vm, it));
    let closing = args.this().get_method(vm, atom::RETURN).and_then(|it| it.map(|it| close(vm, it)).transpose());
    let (closing, result) = (vm.catch(closing)?, Capability::Own(Promise::new(vm)));
    match closing {
        Ok(Some(closed)) => {
            let discard = Function::native(vm, &DISCARD, &[]);
            closed.then(vm, discard.into(), Value::UNDEFINED, Some(result));
        }
        outcome => result.settle(vm, outcome.map(|_| Value::UNDEFINED))?,
    }
    Ok(result.promise().into())
}

/// The choice that `option` names, without conversion. `undefined` means the first.
fn choose(vm: &mut Vm, option: Value, choices: &[(&str, Operation)]) -> JsResult<Operation> {
    let text = option.as_string().map(|string| string.try_to_rust_string(vm)).transpose()?;
    let chosen = choices.iter().find(|(name, _)| option.is_undefined() || text.as_deref() == Some(name));
    chosen.map(|choice| choice.1).ok_or_else(|| vm.type_error_about("{} is not a valid option", option))
}
