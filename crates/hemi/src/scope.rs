use crate::handles::Owner;
use crate::{Context, Error, Local};
use hemi_base::TextBuf;
use hemi_vm::{Collection, JsResult, JsString, Known, Object, Value, Vm};
use std::marker::PhantomData;
use std::sync::Arc;

/// Access to an isolate, in one context. It keeps its [`Local`]s alive.
pub struct HandleScope<'s> {
    pub(crate) vm: &'s mut Vm,
    pub(crate) owner: &'s Arc<Owner>,
    mark: u32,
}

impl Drop for HandleScope<'_> {
    fn drop(&mut self) {
        self.vm.handles().release_to(self.mark);
    }
}

impl<'s> HandleScope<'s> {
    pub(crate) fn run<R>(vm: &mut Vm, owner: &Arc<Owner>, body: impl FnOnce(&mut HandleScope<'_>) -> R) -> R {
        let mark = vm.handles().mark();
        body(&mut HandleScope { vm, owner, mark })
    }

    /// Runs the host's code for the engine. An `Err` is thrown, and a panic ends the script.
    pub(crate) fn call_host(
        vm: &mut Vm,
        owner: &Arc<Owner>,
        body: impl for<'c> FnOnce(&mut HandleScope<'c>) -> Result<Local<'c>, Error>,
    ) -> JsResult<Value> {
        let call = |scope: &mut HandleScope<'_>| match body(scope) {
            Ok(result) => Ok(scope.value(result)),
            Err(error) => Err(error.throw(scope)),
        };
        hemi_vm::abi::catch_panic(vm, |vm| HandleScope::run(vm, owner, call))
    }

    /// Runs `body` in a scope of its own, so that a loop does not pile up handles.
    pub fn nested<R>(&mut self, body: impl FnOnce(&mut HandleScope<'_>) -> R) -> R {
        HandleScope::run(self.vm, self.owner, body)
    }

    /// Runs `body` in `context`, in a scope of its own from which its result escapes.
    ///
    /// # Panics
    /// If `context` belongs to another isolate.
    pub fn in_context(
        &mut self,
        context: &Context,
        body: impl for<'c> FnOnce(&mut HandleScope<'c>) -> Result<Local<'c>, Error>,
    ) -> Result<Local<'s>, Error> {
        let (owner, realm) = (self.owner, context.0.value(self.vm, self.owner).assume());
        let escape = |scope: &mut HandleScope<'_>| body(scope).map(|result| scope.value(result));
        let result = self.vm.in_realm(realm, |vm| HandleScope::run(vm, owner, escape))?;
        Ok(self.local(result))
    }

    pub(crate) fn local(&mut self, value: impl Into<Value>) -> Local<'s> {
        Local { slot: self.vm.handles().push(value.into()), owner: self.owner, not_send: PhantomData }
    }

    pub(crate) fn value(&mut self, local: Local<'_>) -> Value {
        self.owner.check(local.owner);
        self.vm.handle(local.slot)
    }

    /// Runs engine code that may throw.
    pub(crate) fn attempt<T>(&mut self, body: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T, Error> {
        let result = body(self.vm);
        result.map_err(|thrown| Error::take(self, thrown))
    }

    pub fn undefined(&mut self) -> Local<'s> {
        self.local(Value::UNDEFINED)
    }

    pub fn null(&mut self) -> Local<'s> {
        self.local(Value::NULL)
    }

    pub fn boolean(&mut self, flag: bool) -> Local<'s> {
        self.local(flag)
    }

    pub fn number(&mut self, number: f64) -> Local<'s> {
        self.local(number)
    }

    /// Fails if the text is longer than a string can be.
    pub fn string(&mut self, text: &str) -> Result<Local<'s>, Error> {
        let string = self.attempt(|vm| JsString::new(vm, TextBuf::from(text).as_text()))?;
        Ok(self.local(string))
    }

    /// `{}`
    pub fn object(&mut self) -> Local<'s> {
        let object = Object::new(self.vm);
        self.local(object)
    }

    /// `JSON.parse(text)`, whatever scripts have done to that function.
    pub fn parse_json(&mut self, text: &str) -> Result<Local<'s>, Error> {
        let (text, parse) = (self.string(text)?, self.vm.original(Known::Json, "parse"));
        self.local(parse).call(self, text, &[text])
    }

    /// `globalThis`
    pub fn global(&mut self) -> Local<'s> {
        self.local(self.vm.realm().global(self.vm))
    }

    /// Runs promise jobs until there are none.
    pub fn run_microtasks(&mut self) -> Result<(), Error> {
        self.attempt(Vm::run_microtasks)
    }

    /// The oldest rejection that no handler has been attached to. Each is given once.
    pub fn take_unhandled_rejection(&mut self) -> Option<Error> {
        let reason = self.vm.take_unhandled_rejection()?;
        Some(Error::thrown(self, reason))
    }

    pub fn collect_garbage(&mut self) {
        self.owner.release_dropped(self.vm);
        self.vm.collect(Collection::Major);
    }
}
