//! Rust closures as JavaScript functions.

use crate::handles::Owner;
use crate::{Error, HandleScope, Local};
use hemi_vm::{Args, Builtin, Descriptor, Function, HostId, JsResult, Value, Vm, atom};
use std::marker::PhantomData;
use std::sync::Arc;

type Callback = dyn for<'s> Fn(&mut HandleScope<'s>, &Arguments<'_>) -> Result<Local<'s>, Error> + Send + Sync;

struct HostFunction {
    owner: Arc<Owner>,
    callback: Box<Callback>,
}

/// What a native function was called with.
pub struct Arguments<'a> {
    args: Args,
    owner: &'a Owner,
    not_send: PhantomData<*const ()>,
}

impl Arguments<'_> {
    pub fn len(&self) -> usize {
        self.args.len()
    }

    pub fn is_empty(&self) -> bool {
        self.args.is_empty()
    }

    /// `undefined` beyond the last.
    pub fn get<'s>(&self, scope: &mut HandleScope<'s>, index: usize) -> Local<'s> {
        self.owner.check(scope.owner);
        scope.local(self.args.get(index))
    }

    pub fn this<'s>(&self, scope: &mut HandleScope<'s>) -> Local<'s> {
        self.owner.check(scope.owner);
        scope.local(self.args.this())
    }
}

static HOST_FUNCTION: Builtin = Builtin::new("", 0, call_host);

fn call_host(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let function = vm.host::<Arc<HostFunction>>(HostId(args.captured(vm, 0).payload())).clone();
    let arguments = Arguments { args, owner: &function.owner, not_send: PhantomData };
    HandleScope::call_host(vm, &function.owner, |scope| (function.callback)(scope, &arguments))
}

impl<'s> HandleScope<'s> {
    /// A function that runs `callback`. An `Err` is thrown in the script. A panic ends the script, and the isolate
    /// runs no more.
    pub fn function<F>(&mut self, name: &str, callback: F) -> Local<'s>
    where
        F: for<'c> Fn(&mut HandleScope<'c>, &Arguments<'_>) -> Result<Local<'c>, Error> + Send + Sync + 'static,
    {
        let function = Function::native(self.vm, &HOST_FUNCTION, &[Value::UNDEFINED]);
        let host = Arc::new(HostFunction { owner: self.owner.clone(), callback: Box::new(callback) });
        let id = self.vm.attach(function, host, size_of::<F>());
        function.set_captured(self.vm, 0, id.0.into());
        let name = Descriptor::of_value(self.vm.string(name).into());
        function.define_or_throw(self.vm, atom::NAME, name).expect("a new function's name is configurable");
        self.local(function)
    }
}
