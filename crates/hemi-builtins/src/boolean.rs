//! <https://tc39.es/ecma262/#sec-boolean-objects>

use hemi_vm::spec::{ObjectSpec, known, method};
use hemi_vm::{Args, Builtin, JsResult, Known, Value, Vm, Wrapper};

pub static BOOLEAN: ObjectSpec =
    ObjectSpec::constructor(Builtin::new("Boolean", 1, construct), Known::BooleanPrototype, &[]);

pub static BOOLEAN_PROTOTYPE: ObjectSpec = ObjectSpec::wrapper(
    Value::FALSE,
    &[known("constructor", Known::Boolean), method("toString", 0, to_string), method("valueOf", 0, value_of)],
);

/// <https://tc39.es/ecma262/#sec-boolean-constructor-boolean-value>
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let flag = args.get(0).to_boolean(vm).into();
    if args.new_target().is_none() { Ok(flag) } else { Wrapper::new(vm, flag, args.new_target()).map(Value::from) }
}

/// <https://tc39.es/ecma262/#sec-boolean.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    value_of(vm, args)?.to_string(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-boolean.prototype.valueof>
fn value_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let flag = args.this().unwrapped(vm).as_bool();
    flag.map(Value::from).ok_or_else(|| vm.type_error("Boolean.prototype.valueOf requires that 'this' be a Boolean"))
}
