//! `Iterator.from`, and <https://tc39.es/ecma262/#sec-%wrapforvaliditeratorprototype%-object>.

use super::sources::{require_object, to_iterator};
use hemi_vm::spec::{ObjectSpec, method};
use hemi_vm::{Args, JsResult, Kind, Known, Value, Vm, atom, object_class};

pub static WRAPPED_ITERATOR_PROTOTYPE: ObjectSpec =
    ObjectSpec::object(&[method("next", 0, next), method("return", 0, finish)])
        .inherits(Some(Known::IteratorPrototype));

object_class! {
    struct WrappedIterator: Kind::WrappedIterator {
        iterator, set_iterator: Value;
        next, set_next: Value;
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.from>
pub(super) fn from(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if !args.get(0).is_string() {
        require_object(vm, args.get(0), "Iterator.from")?;
    }
    let iterator = to_iterator(vm, args.get(0))?;
    let (next, constructor) = (iterator.get(vm, atom::NEXT)?, vm.known(Known::Iterator));
    if iterator.ordinary_instance_of(vm, constructor.into())? {
        return Ok(iterator);
    }
    let wrapper: WrappedIterator = vm.create(Known::WrappedIteratorPrototype);
    wrapper.set_iterator(vm, iterator);
    wrapper.set_next(vm, next);
    Ok(wrapper.into())
}

fn next(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let wrapper: WrappedIterator = args.receiver(vm, "%WrapForValidIteratorPrototype%.next")?;
    vm.call(wrapper.next(vm), wrapper.iterator(vm), &[])
}

fn finish(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let iterator = args.receiver::<WrappedIterator>(vm, "%WrapForValidIteratorPrototype%.return")?.iterator(vm);
    match iterator.get_method(vm, atom::RETURN)? {
        Some(method) => vm.call(method, iterator, &[]),
        None => Ok(vm.iterator_result(Value::UNDEFINED, true).into()),
    }
}
