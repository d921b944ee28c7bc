//! <https://tc39.es/ecma262/#sec-managing-memory>

use crate::array_buffer::require_new;
use hemi_vm::spec::{ObjectSpec, known, method, to_string_tag};
use hemi_vm::{Args, Builtin, FinalizationRegistry, JsResult, Kind, Known, Value, Vm, WeakCell, object_class};

pub static WEAK_REF: ObjectSpec =
    ObjectSpec::constructor(Builtin::new("WeakRef", 1, construct_weak_ref), Known::WeakRefPrototype, &[]);

pub static WEAK_REF_PROTOTYPE: ObjectSpec =
    ObjectSpec::object(&[known("constructor", Known::WeakRef), method("deref", 0, deref), to_string_tag("WeakRef")]);

pub static FINALIZATION_REGISTRY: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("FinalizationRegistry", 1, construct_registry),
    Known::FinalizationRegistryPrototype,
    &[],
);

pub static FINALIZATION_REGISTRY_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::FinalizationRegistry),
    method("register", 2, register),
    method("unregister", 1, unregister),
    to_string_tag("FinalizationRegistry"),
]);

object_class! {
    struct WeakRef: Kind::WeakRef {
        cell, set_cell: WeakCell;
    }
}

const INVALID_TOKEN: &str = "Invalid unregisterToken ('{}')";

fn require_weak(vm: &mut Vm, value: Value, message: &str) -> JsResult<Value> {
    if value.can_be_held_weakly(vm) { Ok(value) } else { Err(vm.type_error_about(message, value)) }
}

/// <https://tc39.es/ecma262/#sec-weak-ref-target>
fn construct_weak_ref(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let new_target = require_new(vm, args, "WeakRef")?;
    let target = require_weak(vm, args.get(0), "Invalid WeakRef constructor: invalid target {}")?;
    let weak_ref: WeakRef = vm.create_from_constructor(new_target, Known::WeakRefPrototype)?;
    let cell = WeakCell::new(vm, target);
    weak_ref.set_cell(vm, cell);
    cell.keep_during_job(vm);
    Ok(weak_ref.into())
}

/// <https://tc39.es/ecma262/#sec-weak-ref.prototype.deref>
fn deref(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let weak_ref: WeakRef = args.receiver(vm, "WeakRef.prototype.deref")?;
    weak_ref.cell(vm).keep_during_job(vm);
    Ok(weak_ref.cell(vm).target(vm).unwrap_or(Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-finalization-registry-cleanup-callback>
fn construct_registry(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let new_target = require_new(vm, args, "FinalizationRegistry")?;
    if !args.get(0).is_callable(vm) {
        return Err(vm.type_error("FinalizationRegistry: cleanup must be callable"));
    }
    let registry: FinalizationRegistry =
        vm.create_from_constructor(new_target, Known::FinalizationRegistryPrototype)?;
    registry.init(vm, args.get(0)).map(|()| registry.into())
}

/// <https://tc39.es/ecma262/#sec-finalization-registry.prototype.register>
fn register(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let registry: FinalizationRegistry = args.receiver(vm, "FinalizationRegistry.prototype.register")?;
    let target = require_weak(vm, args.get(0), "FinalizationRegistry.prototype.register: invalid target {}")?;
    if target == args.get(1) {
        return Err(vm.type_error("FinalizationRegistry.prototype.register: target and holdings must not be same"));
    }
    let token = (!args.get(2).is_undefined()).then(|| require_weak(vm, args.get(2), INVALID_TOKEN)).transpose()?;
    registry.register(vm, target, args.get(1), token).map(|()| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-finalization-registry.prototype.unregister>
fn unregister(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let registry: FinalizationRegistry = args.receiver(vm, "FinalizationRegistry.prototype.unregister")?;
    let token = require_weak(vm, args.get(0), INVALID_TOKEN)?;
    registry.unregister(vm, token).map(Value::from)
}
