//! <https://tc39.es/ecma262/#sec-proxy-constructor>. The traps are internal methods, so the VM has them.

use hemi_vm::spec::{ObjectSpec, method};
use hemi_vm::{Args, Attributes, Builtin, Function, JsResult, Object, Proxy, Value, Vm};

/// It has no `prototype` property.
pub static PROXY: ObjectSpec =
    ObjectSpec::function(Builtin::new("Proxy", 2, construct).constructor(), &[method("revocable", 2, revocable)]);

/// Captures the proxy, until it is called.
static REVOKE: Builtin = Builtin::new("", 0, |vm, args| {
    args.captured(vm, 0).downcast::<Proxy>(vm).inspect(|proxy| proxy.revoke(vm));
    args.callee().set_captured(vm, 0, Value::NULL);
    Ok(Value::UNDEFINED)
});

/// <https://tc39.es/ecma262/#sec-proxycreate>
fn create(vm: &mut Vm, args: Args) -> JsResult<Value> {
    match args.get(0).as_object().zip(args.get(1).as_object()) {
        Some((target, handler)) => Ok(Proxy::new(vm, target, handler).into()),
        None => Err(vm.type_error("Cannot create proxy with a non-object as target or handler")),
    }
}

/// <https://tc39.es/ecma262/#sec-proxy-target-handler>
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.new_target().ok_or_else(|| vm.type_error("Constructor Proxy requires 'new'"))?;
    create(vm, args)
}

/// <https://tc39.es/ecma262/#sec-proxy.revocable>
fn revocable(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let proxy = create(vm, args)?;
    let (revoke, result) = (Function::native(vm, &REVOKE, &[proxy]), Object::new(vm));
    for (key, value) in [("proxy", proxy), ("revoke", revoke.into())] {
        let name = vm.name(key);
        result.init_property(vm, name, value, Attributes::PLAIN);
    }
    Ok(result.into())
}
