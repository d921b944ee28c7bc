//! What `using` and the disposable stacks share.

use crate::{Attributes, Builtin, Capability, ErrorType, Function, JsResult, Object, Promise, Value, Vm, symbol};

/// Calls the captured `[Symbol.dispose]` in place of a missing `[Symbol.asyncDispose]`.
static DISPOSE_AS_ASYNC: Builtin = Builtin::new("", 0, |vm, args| {
    let result = vm.call(args.captured(vm, 0), args.this(), &[]);
    let (outcome, promise) = (vm.catch(result)?, Promise::new(vm));
    Capability::Own(promise).settle(vm, outcome.map(|_| Value::UNDEFINED)).map(|()| promise.into())
});

impl Value {
    /// The method of <https://tc39.es/ecma262/#sec-createdisposableresource>. A nullish value needs none: that gives
    /// `undefined`, or `null` if `is_async`, since its disposal must still await.
    pub fn dispose_method(self, vm: &mut Vm, is_async: bool) -> JsResult<Value> {
        if self.is_nullish() {
            return Ok(if is_async { Value::NULL } else { Value::UNDEFINED });
        }
        if !self.is_object() {
            return Err(vm.type_error_about("{} is not an object, so it cannot be disposed of", self));
        }
        if is_async && let Some(method) = self.get_method(vm, symbol::ASYNC_DISPOSE)? {
            return Ok(method);
        }
        match (self.get_method(vm, symbol::DISPOSE)?, is_async) {
            (Some(method), false) => Ok(method),
            (Some(method), true) => Ok(Function::native(vm, &DISPOSE_AS_ASYNC, &[method]).into()),
            (None, false) => Err(vm.type_error_about("{} has no [Symbol.dispose] method", self)),
            (None, true) => Err(vm.type_error_about("{} has no [Symbol.asyncDispose] method", self)),
        }
    }
}

impl Vm {
    /// What is thrown when disposal throws `error` while `suppressed` is on its way.
    pub fn suppress_error(&mut self, error: Value, suppressed: Value) -> Object {
        let wrapper = self.new_error(ErrorType::Suppressed, "An error was suppressed during disposal");
        self.init_suppressed_error(wrapper, error, suppressed)
    }

    /// Gives a new `SuppressedError` its two properties.
    pub fn init_suppressed_error(&mut self, wrapper: Object, error: Value, suppressed: Value) -> Object {
        for (key, value) in [("error", error), ("suppressed", suppressed)] {
            let name = self.name(key);
            wrapper.init_property(self, name, value, Attributes::HIDDEN);
        }
        wrapper
    }
}
