//! What can be done with a value. Each operation behaves as the JavaScript in its description.

use crate::{Error, HandleScope, Local};
use hemi_base::TextBuf;
use hemi_vm::{ArrayBuffer, Attributes, Descriptor, JsResult, PropertyKey, Value, Vm};

fn key(vm: &mut Vm, name: &str) -> PropertyKey {
    PropertyKey::from_text(vm, TextBuf::from(name).as_text())
}

impl Local<'_> {
    pub fn is_undefined(self, scope: &mut HandleScope<'_>) -> bool {
        scope.value(self).is_undefined()
    }

    /// `typeof value === "function"`
    pub fn is_function(self, scope: &mut HandleScope<'_>) -> bool {
        scope.value(self).is_callable(scope.vm)
    }

    /// The number, if the value is one.
    pub fn as_number(self, scope: &mut HandleScope<'_>) -> Option<f64> {
        scope.value(self).as_number()
    }

    /// `!!value`
    pub fn to_boolean(self, scope: &mut HandleScope<'_>) -> bool {
        scope.value(self).to_boolean(scope.vm)
    }

    /// `+value`
    pub fn to_number(self, scope: &mut HandleScope<'_>) -> Result<f64, Error> {
        self.with(scope, |vm, value| value.to_number(vm))
    }

    /// `String(value)`. A lone surrogate becomes U+FFFD.
    pub fn to_string(self, scope: &mut HandleScope<'_>) -> Result<String, Error> {
        self.with(scope, |vm, value| match value.as_symbol() {
            Some(_) => Ok(value.describe(vm)),
            None => Ok(value.to_string(vm)?.to_rust_string(vm)),
        })
    }

    /// `value[name]`
    pub fn get<'s>(self, scope: &mut HandleScope<'s>, name: &str) -> Result<Local<'s>, Error> {
        let found = self.with(scope, |vm, value| {
            let key = key(vm, name);
            value.get(vm, key)
        })?;
        Ok(scope.local(found))
    }

    /// `Object(value)[name] = new`, in strict mode.
    pub fn set(self, scope: &mut HandleScope<'_>, name: &str, new: Local<'_>) -> Result<(), Error> {
        let new = scope.value(new);
        self.with(scope, |vm, value| {
            let key = key(vm, name);
            value.to_object(vm)?.set(vm, key, new)
        })
    }

    /// Defines a property that is writable and configurable but not enumerable, as builtins are.
    pub fn define_hidden(self, scope: &mut HandleScope<'_>, name: &str, new: Local<'_>) -> Result<(), Error> {
        let descriptor = Descriptor::data(scope.value(new), Attributes::HIDDEN);
        self.with(scope, |vm, value| {
            let key = key(vm, name);
            value.to_object(vm)?.define_or_throw(vm, key, descriptor)
        })
    }

    /// `value.call(this, ...arguments)`
    pub fn call<'s>(
        self,
        scope: &mut HandleScope<'s>,
        this: Local<'_>,
        arguments: &[Local<'_>],
    ) -> Result<Local<'s>, Error> {
        arguments.iter().for_each(|argument| scope.owner.check(argument.owner));
        let (this, argc) = (scope.value(this), u32::try_from(arguments.len()).unwrap_or(u32::MAX));
        let result = self.with(scope, |vm, callee| {
            vm.call_with(callee, this, argc, |vm, index| vm.handle(arguments[index as usize].slot))
        })?;
        Ok(scope.local(result))
    }

    /// Frees an ArrayBuffer's bytes, which leaves it and its views empty. Fails for any other value.
    pub fn detach(self, scope: &mut HandleScope<'_>) -> Result<(), Error> {
        self.with(scope, |vm, value| {
            let buffer = value.downcast::<ArrayBuffer>(vm).filter(|buffer| !buffer.is_shared(vm));
            buffer.ok_or_else(|| vm.type_error("Only an ArrayBuffer can be detached"))?.detach(vm);
            Ok(())
        })
    }

    fn with<T>(
        self,
        scope: &mut HandleScope<'_>,
        body: impl FnOnce(&mut Vm, Value) -> JsResult<T>,
    ) -> Result<T, Error> {
        let value = scope.value(self);
        scope.attempt(|vm| body(vm, value))
    }
}
