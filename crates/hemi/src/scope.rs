use crate::convert::new_string;
use crate::handles::Owner;
use crate::{Context, Error, FromJs, Global, IntoJs, Local, MicrotasksPolicy, Script};
use hemi_vm::{Array, Collection, JsResult, Known, Object, Symbol, Value, ValueArray, Vm};
use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

/// Access to an isolate, in one context. It keeps its [`Local`]s alive. It stays on its thread, whose stack the
/// collector reads.
pub struct HandleScope<'s> {
    pub(crate) vm: &'s mut Vm,
    pub(crate) owner: &'s Arc<Owner>,
    mark: u32,
    /// False in anything that the engine has called.
    pub(crate) is_outermost: bool,
    /// Bytes that [`FromJs`] has copied out of the heap, roughly.
    pub(crate) copied: usize,
    not_send: PhantomData<*const ()>,
}

impl Drop for HandleScope<'_> {
    #[inline]
    fn drop(&mut self) {
        self.vm.handles().release_to(self.mark);
    }
}

impl<'s> HandleScope<'s> {
    #[inline(always)]
    pub(crate) fn run<R>(
        vm: &mut Vm,
        owner: &Arc<Owner>,
        is_outermost: bool,
        body: impl FnOnce(&mut HandleScope<'_>) -> R,
    ) -> R {
        let mark = vm.handles().mark();
        body(&mut HandleScope { vm, owner, mark, is_outermost, copied: 0, not_send: PhantomData })
    }

    /// Runs the host's code for the engine. An `Err` is thrown, and a panic ends the script.
    #[inline(always)]
    pub(crate) fn call_host(
        vm: &mut Vm,
        owner: &Arc<Owner>,
        body: impl for<'c> FnOnce(&mut HandleScope<'c>) -> Result<Local<'c>, Error>,
    ) -> JsResult<Value> {
        let call = |scope: &mut HandleScope<'_>| match body(scope) {
            Ok(result) => Ok(scope.value(result)),
            Err(error) => Err(error.throw(scope)),
        };
        hemi_vm::abi::catch_panic(vm, |vm| HandleScope::run(vm, owner, false, call))
    }

    /// [`HandleScope::call_host`] with no result.
    pub(crate) fn call_hook(
        vm: &mut Vm,
        owner: &Arc<Owner>,
        hook: impl FnOnce(&mut HandleScope<'_>) -> Result<(), Error>,
    ) -> JsResult<()> {
        HandleScope::call_host(vm, owner, |scope| hook(scope).into_js(scope)).map(drop)
    }

    /// Runs `body` in a scope of its own, so that a loop does not pile up handles.
    #[inline(always)]
    pub fn nested<R>(&mut self, body: impl FnOnce(&mut HandleScope<'_>) -> R) -> R {
        HandleScope::run(self.vm, self.owner, self.is_outermost, body)
    }

    /// Runs `body` in a scope of its own, from which its result escapes: V8's `EscapableHandleScope`.
    #[doc(alias = "EscapableHandleScope")]
    pub fn escapable(
        &mut self,
        body: impl for<'c> FnOnce(&mut HandleScope<'c>) -> Result<Local<'c>, Error>,
    ) -> Result<Local<'s>, Error> {
        let result = self.nested(|scope| body(scope).map(|result| scope.value(result)))?;
        Ok(self.local(result))
    }

    /// [`HandleScope::escapable`], in `context`.
    ///
    /// # Panics
    /// If `context` belongs to another isolate.
    pub fn in_context(
        &mut self,
        context: &Context,
        body: impl for<'c> FnOnce(&mut HandleScope<'c>) -> Result<Local<'c>, Error>,
    ) -> Result<Local<'s>, Error> {
        let (owner, is_outermost, realm) =
            (self.owner, self.is_outermost, context.0.value(self.vm, self.owner).assume());
        let escape = |scope: &mut HandleScope<'_>| body(scope).map(|result| scope.value(result));
        let result = self.vm.in_realm(realm, |vm| HandleScope::run(vm, owner, is_outermost, escape))?;
        Ok(self.local(result))
    }

    /// The context that this scope is in.
    pub fn context(&mut self) -> Context {
        let realm = self.vm.realm();
        Context(Global::from_value(self.vm, self.owner, realm.into()))
    }

    /// Values that this context keeps on behalf of the type `K`. They start as holes.
    pub(crate) fn context_slots<K: 'static>(&mut self, len: u32) -> ValueArray {
        #[derive(Default)]
        struct Keys(Vec<TypeId>);
        let Keys(keys) = self.vm.extension();
        let index = keys.iter().position(|&key| key == TypeId::of::<K>()).unwrap_or_else(|| {
            keys.push(TypeId::of::<K>());
            keys.len() - 1
        });
        self.vm.shared(Value::int(-1 - index as i32), |vm| ValueArray::new(vm, len).into()).assume()
    }

    #[inline(always)]
    pub(crate) fn local(&mut self, value: impl Into<Value>) -> Local<'s> {
        Local { slot: self.vm.handles().push(value.into()), owner: self.owner, not_send: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn value(&mut self, local: Local<'_>) -> Value {
        self.owner.check(local.owner);
        self.vm.handle(local.slot)
    }

    /// Converts, and leaves no handle.
    pub(crate) fn raw(&mut self, value: impl IntoJs) -> Result<Value, Error> {
        self.nested(|scope| value.into_js(scope).map(|local| scope.value(local)))
    }

    /// Runs engine code that may throw.
    #[inline(always)]
    pub(crate) fn attempt<T>(&mut self, body: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T, Error> {
        let result = body(self.vm);
        result.map_err(|thrown| self.fail(thrown))
    }

    /// [`HandleScope::attempt`] for a script or a call, after which microtasks may be due.
    #[inline(always)]
    pub(crate) fn run_script(&mut self, body: impl FnOnce(&mut Vm) -> JsResult<Value>) -> Result<Local<'s>, Error> {
        let result = self.attempt(body)?;
        let result = self.local(result);
        if self.vm.has_microtasks() && self.is_outermost && self.owner.microtasks_policy == MicrotasksPolicy::Auto {
            self.run_microtasks()?;
        }
        Ok(result)
    }

    /// Runs `source` as a script, and converts its result.
    pub fn eval<T: FromJs<'s>>(&mut self, source: impl Into<String>) -> Result<T, Error> {
        Script::compile(self, "[eval]", source)?.run(self)?.parse(self)
    }

    #[inline]
    pub fn undefined(&mut self) -> Local<'s> {
        self.local(Value::UNDEFINED)
    }

    #[inline]
    pub fn null(&mut self) -> Local<'s> {
        self.local(Value::NULL)
    }

    #[inline]
    pub fn boolean(&mut self, flag: bool) -> Local<'s> {
        self.local(flag)
    }

    #[inline]
    pub fn number(&mut self, number: f64) -> Local<'s> {
        self.local(number)
    }

    /// Fails if the text is longer than a string can be.
    pub fn string(&mut self, text: &str) -> Result<Local<'s>, Error> {
        text.into_js(self)
    }

    /// `Symbol(description)`
    pub fn symbol(&mut self, description: &str) -> Result<Local<'s>, Error> {
        let description = self.attempt(|vm| new_string(vm, description))?;
        let symbol = Symbol::new(self.vm, Some(description));
        Ok(self.local(symbol))
    }

    /// `{}`
    pub fn object(&mut self) -> Local<'s> {
        let object = Object::new(self.vm);
        self.local(object)
    }

    /// `[...elements]`
    pub fn array(&mut self, elements: impl IntoIterator<Item: IntoJs>) -> Result<Local<'s>, Error> {
        let array = Array::new(self.vm);
        for element in elements {
            let element = self.raw(element)?;
            self.attempt(|vm| vm.poll().and_then(|()| array.push(vm, element)))?;
        }
        Ok(self.local(array))
    }

    /// `JSON.parse(text)`, whatever scripts have done to that function.
    pub fn parse_json(&mut self, text: &str) -> Result<Local<'s>, Error> {
        let (text, parse) = (self.raw(text)?, self.vm.original(Known::Json, "parse"));
        let value = self.attempt(|vm| vm.call(parse, Value::UNDEFINED, &[text]))?;
        Ok(self.local(value))
    }

    /// `globalThis`
    pub fn global(&mut self) -> Local<'s> {
        self.local(self.vm.realm().global(self.vm))
    }

    pub fn collect_garbage(&mut self) {
        self.owner.release_dropped(self.vm);
        self.vm.collect(Collection::Major);
    }
}
