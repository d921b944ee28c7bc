//! <https://tc39.es/ecma262/#sec-string-iterator-objects>

use super::{code_point_len, this_string};
use hemi_vm::spec::{ObjectSpec, next_method, step_as_next, to_string_tag};
use hemi_vm::{Args, JsResult, JsString, Kind, Known, Value, Vm, object_class};

object_class! {
    struct StringIterator: Kind::StringIterator {
        string, set_string: JsString;
        position, set_position: u32;
    }
}

pub static STRING_ITERATOR_PROTOTYPE: ObjectSpec =
    ObjectSpec::object(&[next_method(step_as_next, step), to_string_tag("String Iterator")])
        .inherits(Some(Known::IteratorPrototype));

/// <https://tc39.es/ecma262/#sec-string.prototype-%symbol.iterator%>
pub fn create(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "[Symbol.iterator]")?;
    let iterator: StringIterator = vm.create(Known::StringIteratorPrototype);
    iterator.set_string(vm, string);
    Ok(iterator.into())
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator: StringIterator =
        this.downcast(vm).ok_or_else(|| vm.incompatible_receiver("String Iterator.prototype.next", this))?;
    let (string, start) = (iterator.string(vm), iterator.position(vm));
    if start >= string.len(vm) {
        return Ok(None);
    }
    let end = start + code_point_len(string.to_text(vm), start as usize);
    iterator.set_position(vm, end);
    Ok(Some(string.substring(vm, start..end).into()))
}
