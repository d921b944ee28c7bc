//! Proxies: <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots>.

use crate::cell::cell;
use crate::{
    Args, Array, Builtin, Descriptor, Downcast, Function, HashedKey, JsResult, KeyVec, Kind, Name, Object, OwnProperty,
    PropertyKey, Shape, Table, Throw, Value, Vm, atom,
};

cell! {
    /// Laid out as a function, whether or not it can be called.
    pub struct Proxy extends Object {
        TARGET = 32 => target, set_target: Value;
        /// `null` once revoked.
        HANDLER = 40 => handler, set_handler: Value;
    }
}

impl Downcast for Proxy {
    #[inline(always)]
    fn accepts(kind: Kind) -> bool {
        kind.is_proxy()
    }
}

static CALL: Builtin = Builtin::new("", 0, call);
static CALL_OR_CONSTRUCT: Builtin = Builtin::new("", 0, call).constructor();

/// A handler's method, ready to call.
struct Trap {
    name: Name,
    function: Value,
    handler: Value,
}

impl Trap {
    fn call(&self, vm: &mut Vm, arguments: &[Value]) -> JsResult<Value> {
        vm.call(self.function, self.handler, arguments)
    }

    /// Calls with the target, the key and `more`.
    fn call_for(&self, vm: &mut Vm, target: Object, key: PropertyKey, more: &[Value]) -> JsResult<Value> {
        let mut arguments = [target.into(), key.to_value(vm), Value::UNDEFINED, Value::UNDEFINED];
        arguments[2..2 + more.len()].copy_from_slice(more);
        self.call(vm, &arguments[..2 + more.len()])
    }

    /// A `TypeError` unless the trap's result `holds` up to the invariants.
    fn check(&self, vm: &mut Vm, holds: bool, problem: &str) -> JsResult<()> {
        if holds { Ok(()) } else { Err(self.violation(vm, problem)) }
    }

    fn violation(&self, vm: &mut Vm, problem: &str) -> Throw {
        let name = PropertyKey::from(self.name).describe(vm);
        vm.type_error(format!("'{name}' on proxy: trap {problem}"))
    }

    /// Checks that the target's property `key` may be reported as missing.
    fn check_absent(&self, vm: &mut Vm, target: Object, key: PropertyKey) -> JsResult<()> {
        let Some(actual) = target.get_own_property(vm, key)? else { return Ok(()) };
        let may_vanish = actual.is_configurable() && target.is_extensible(vm)?;
        self.check(vm, may_vanish, "hid a property that the proxy target cannot lose")
    }
}

fn prototype_value(prototype: Option<Object>) -> Value {
    prototype.map_or(Value::NULL, Value::from)
}

impl Proxy {
    pub(crate) fn assume(object: Object) -> Proxy {
        Proxy(object)
    }

    pub fn new(vm: &mut Vm, target: Object, handler: Object) -> Proxy {
        let kind = if target.is_callable(vm) { Kind::CallableProxy } else { Kind::Proxy };
        let shape = Shape::root(vm, None, kind, Proxy::HANDLER + 8, 0);
        let builtin = if Value::from(target).is_constructor(vm) { &CALL_OR_CONSTRUCT } else { &CALL };
        let proxy = Proxy(*Function::for_builtin(vm, shape, builtin));
        proxy.set_target(vm, target.into());
        proxy.set_handler(vm, handler.into());
        proxy
    }

    pub fn revoke(self, vm: &Vm) {
        self.set_target(vm, Value::NULL);
        self.set_handler(vm, Value::NULL);
    }

    /// The target and the handler, or a `TypeError` about `operation` once revoked.
    pub(crate) fn parts(self, vm: &mut Vm, operation: &str) -> JsResult<(Object, Object)> {
        let parts = self.target(vm).as_object().zip(self.handler(vm).as_object());
        parts.ok_or_else(|| vm.type_error(format!("Cannot perform '{operation}' on a proxy that has been revoked")))
    }

    fn trap(self, vm: &mut Vm, name: Name) -> JsResult<(Object, Option<Trap>)> {
        // The target may be a proxy too.
        vm.poll()?;
        let operation = if self.handler(vm).is_null() { PropertyKey::from(name).describe(vm) } else { String::new() };
        let (target, handler) = self.parts(vm, &operation)?;
        let handler = Value::from(handler);
        Ok((target, handler.get_method(vm, name)?.map(|function| Trap { name, function, handler })))
    }

    pub(super) fn get_prototype_of(self, vm: &mut Vm) -> JsResult<Option<Object>> {
        let (target, trap) = self.trap(vm, atom::GET_PROTOTYPE_OF)?;
        let Some(trap) = trap else { return keep_frame(target.get_prototype_of(vm)) };
        let result = trap.call(vm, &[target.into()])?;
        trap.check(vm, result.is_object() || result.is_null(), "returned neither object nor null")?;
        let holds = target.is_extensible(vm)? || target.get_prototype_of(vm)? == result.as_object();
        trap.check(vm, holds, "did not return the prototype of the non-extensible proxy target")?;
        Ok(result.as_object())
    }

    pub(super) fn set_prototype_of(self, vm: &mut Vm, prototype: Option<Object>) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, atom::SET_PROTOTYPE_OF)?;
        let Some(trap) = trap else { return keep_frame(target.set_prototype_of(vm, prototype)) };
        let result = trap.call(vm, &[target.into(), prototype_value(prototype)])?.to_boolean(vm);
        let holds = !result || target.is_extensible(vm)? || target.get_prototype_of(vm)? == prototype;
        trap.check(vm, holds, "accepted a new prototype for the non-extensible proxy target")?;
        Ok(result)
    }

    pub(super) fn is_extensible(self, vm: &mut Vm) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, atom::IS_EXTENSIBLE)?;
        let Some(trap) = trap else { return keep_frame(target.is_extensible(vm)) };
        let result = trap.call(vm, &[target.into()])?.to_boolean(vm);
        let holds = result == target.is_extensible(vm)?;
        trap.check(vm, holds, "result does not reflect extensibility of proxy target")?;
        Ok(result)
    }

    pub(super) fn prevent_extensions(self, vm: &mut Vm) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, atom::PREVENT_EXTENSIONS)?;
        let Some(trap) = trap else { return keep_frame(target.prevent_extensions(vm)) };
        let result = trap.call(vm, &[target.into()])?.to_boolean(vm);
        let holds = !result || !target.is_extensible(vm)?;
        trap.check(vm, holds, "returned truish but the proxy target is extensible")?;
        Ok(result)
    }

    pub(super) fn get_own_property(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
        let (target, trap) = self.trap(vm, atom::GET_OWN_PROPERTY_DESCRIPTOR)?;
        let Some(trap) = trap else { return keep_frame(target.get_own_property(vm, key)) };
        let result = trap.call_for(vm, target, key, &[])?;
        trap.check(vm, result.is_object() || result.is_undefined(), "returned neither object nor undefined")?;
        if result.is_undefined() {
            return trap.check_absent(vm, target, key).map(|()| None);
        }
        let (actual, is_extensible) = (target.get_own_property(vm, key)?, target.is_extensible(vm)?);
        let reported = Descriptor::from_value(vm, result)?.applied_to(vm, None);
        let holds = reported.to_descriptor(vm).is_compatible(vm, is_extensible, actual)
            && (reported.is_configurable()
                || actual.is_some_and(|it| !it.is_configurable() && (reported.is_writable() || !it.is_writable())));
        trap.check(vm, holds, "returned a descriptor that is incompatible with the property in the proxy target")?;
        Ok(Some(reported))
    }

    pub(super) fn define_own_property(self, vm: &mut Vm, key: PropertyKey, new: Descriptor) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, atom::DEFINE_PROPERTY)?;
        let Some(trap) = trap else { return keep_frame(target.define_own_property(vm, key, new)) };
        let descriptor = new.to_object(vm);
        if !trap.call_for(vm, target, key, &[descriptor.into()])?.to_boolean(vm) {
            return Ok(false);
        }
        let (actual, is_extensible) = (target.get_own_property(vm, key)?, target.is_extensible(vm)?);
        let holds = new.is_compatible(vm, is_extensible, actual)
            && match actual.filter(|actual| !actual.is_configurable()) {
                Some(fixed) => !fixed.is_writable() || new.writable != Some(false),
                None => new.configurable != Some(false),
            };
        trap.check(vm, holds, "accepted a descriptor that is incompatible with the property in the proxy target")?;
        Ok(true)
    }

    pub(super) fn has(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, atom::HAS)?;
        let Some(trap) = trap else { return keep_frame(target.has_property(vm, key)) };
        let result = trap.call_for(vm, target, key, &[])?.to_boolean(vm);
        if result { Ok(true) } else { trap.check_absent(vm, target, key).map(|()| false) }
    }

    pub(super) fn get(self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        let (target, trap) = self.trap(vm, atom::GET)?;
        let Some(trap) = trap else { return keep_frame(target.get_with_receiver(vm, key, receiver)) };
        let result = trap.call_for(vm, target, key, &[receiver])?;
        let holds = fixed_property(vm, target, key)?.is_none_or(|fixed| match fixed.accessor() {
            Some(accessor) => !accessor.getter(vm).is_undefined() || result.is_undefined(),
            None => fixed.value.same_value(vm, result),
        });
        trap.check(vm, holds, "did not return the actual value of a non-configurable property of the proxy target")?;
        Ok(result)
    }

    pub(super) fn set(self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, atom::SET)?;
        let Some(trap) = trap else { return keep_frame(target.set_with_receiver(vm, key, value, receiver)) };
        if !trap.call_for(vm, target, key, &[value, receiver])?.to_boolean(vm) {
            return Ok(false);
        }
        let holds = fixed_property(vm, target, key)?.is_none_or(|fixed| match fixed.accessor() {
            Some(accessor) => !accessor.setter(vm).is_undefined(),
            None => fixed.value.same_value(vm, value),
        });
        trap.check(vm, holds, "accepted a value for a property of the proxy target that cannot change")?;
        Ok(true)
    }

    pub(super) fn delete(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, atom::DELETE_PROPERTY)?;
        let Some(trap) = trap else { return keep_frame(target.delete(vm, key)) };
        let result = trap.call_for(vm, target, key, &[])?.to_boolean(vm);
        if result { trap.check_absent(vm, target, key).map(|()| true) } else { Ok(false) }
    }

    pub(super) fn own_keys(self, vm: &mut Vm) -> JsResult<KeyVec> {
        let (target, trap) = self.trap(vm, atom::OWN_KEYS)?;
        let Some(trap) = trap else { return keep_frame(target.own_keys(vm)) };
        let list = trap.call(vm, &[target.into()])?.list_from_array_like(vm)?;
        let (mut keys, mut reported) = (KeyVec::default(), Table::new(vm, 0));
        let hashed = |vm: &mut Vm, key: PropertyKey| HashedKey::new(vm, key.to_compact_value(vm));
        for index in 0..list.len() {
            vm.poll()?;
            let value = list.get(vm, index);
            trap.check(vm, value.is_string() || value.as_symbol().is_some(), "returned an invalid property name")?;
            let key = value.to_property_key(vm)?;
            keys.push(vm, key)?;
            let key = hashed(vm, key);
            reported = reported.insert(vm, key, Value::TRUE);
        }
        trap.check(vm, reported.len(vm) == keys.len(), "returned duplicate entries")?;
        let (is_extensible, actual) = (target.is_extensible(vm)?, target.own_keys(vm)?);
        let mut is_complete = true;
        for index in 0..actual.len() {
            vm.poll()?;
            let key = actual.get(vm, index);
            let is_fixed = target.get_own_property(vm, key)?.is_some_and(|property| !property.is_configurable());
            let key = hashed(vm, key);
            is_complete &= (is_extensible && !is_fixed) || reported.find(vm, key).is_some();
        }
        trap.check(vm, is_complete, "result did not include a property that the proxy target cannot lose")?;
        let holds = is_extensible || keys.len() == actual.len();
        trap.check(vm, holds, "returned extra keys but proxy target is non-extensible")?;
        Ok(keys)
    }
}

/// Keeps a call from becoming a jump, so that a cycle through proxies ends in a stack overflow and not in a hang.
#[inline(always)]
fn keep_frame<T>(result: T) -> T {
    std::hint::black_box(result)
}

/// The target's property, if neither its value nor its accessors can change.
fn fixed_property(vm: &mut Vm, target: Object, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
    Ok(target.get_own_property(vm, key)?.filter(|property| !property.is_configurable() && !property.is_writable()))
}

/// `[[Call]]` and `[[Construct]]`. Unlike a function, a proxy has no realm of its own.
fn call(vm: &mut Vm, args: Args) -> JsResult<Value> {
    vm.in_caller_realm(|vm| call_trap_or_target(vm, args))
}

fn call_trap_or_target(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let proxy = Proxy(*args.callee());
    let (target, trap) = proxy.trap(vm, if args.new_target().is_some() { atom::CONSTRUCT } else { atom::APPLY })?;
    let Some(trap) = trap else {
        let list = args.list_from(vm, 0);
        return match args.new_target() {
            Some(new_target) => vm.construct_with_list(target.into(), &list, new_target).map(Value::from),
            None => vm.call_with_list(target.into(), args.this(), &list),
        };
    };
    let array = Array::from_fn(vm, args.len() as u32, |_, index| args.get(index as usize)).into();
    let Some(new_target) = args.new_target() else { return trap.call(vm, &[target.into(), args.this(), array]) };
    let result = trap.call(vm, &[target.into(), array, new_target.into()])?;
    if result.is_object() { Ok(result) } else { Err(trap.violation(vm, "did not return an object")) }
}
