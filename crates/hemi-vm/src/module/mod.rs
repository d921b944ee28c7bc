//! Modules: <https://tc39.es/ecma262/#sec-modules>. The host finds and loads them; the VM links and evaluates them.

mod bindings;
mod evaluate;
mod import;
mod link;
mod resolve;

pub use import::ModuleHooks;

use crate::function::Template;
use crate::object::{Namespace, enum_slots};
use crate::scope::Scope;
use crate::{
    Array, Class, Function, HostId, JsResult, Kind, Object, Promise, Shape, Source, Value, ValueArray, Vm, object_class,
};
use hemi_bytecode::ModuleCode;
use std::sync::Arc;

/// How far a module has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModuleStatus {
    /// Its imports have not been resolved.
    Uninstantiated,
    Instantiated,
    /// It or a module that it imports is running.
    Evaluating,
    /// It or a module that it imports has a top-level `await` to finish.
    EvaluatingAsync,
    Evaluated,
    /// It or a module that it imports threw.
    Errored,
}

enum_slots! {
    ModuleStatus: Uninstantiated Instantiated Evaluating EvaluatingAsync Evaluated Errored;
}

object_class! {
    pub struct Module: Kind::Module {
        /// The [`HostId`] of its code, which also tells modules apart.
        id, set_id: u32;
        pub status, set_status: ModuleStatus;
        scope, set_scope: Scope;
        body, set_body: Option<Function>;
        /// The module for each request, or the hole until the host has given it.
        requested, set_requested: ValueArray;
        /// See `bindings`.
        subscribers, set_subscribers: ValueArray;
        cached_namespace, set_cached_namespace: Option<Namespace>;
        meta, set_meta: Option<Object>;

        /// What an errored module threw.
        pub exception, set_exception: Value;
        promise, set_promise: Option<Promise>;
        cycle_root, set_cycle_root: Option<Module>;
        ancestor_index, set_ancestor_index: u32;
        /// Not zero while it waits to finish asynchronously. Those that become ready together run in this order.
        async_order, set_async_order: u32;
        async_parents, set_async_parents: Option<Array>;
        pending_dependencies, set_pending_dependencies: u32;
    }
}

impl Module {
    /// A module of the current realm.
    pub fn compile(vm: &mut Vm, source: Arc<Source>) -> JsResult<Module> {
        let code = hemi_bytecode::compile_module(source.clone(), &vm.guard);
        let code = Arc::new(code.map_err(|error| vm.throw_parse_error(&source, error))?);
        let module = Module::new(vm, code.clone(), source.bytes().len());
        let close = |vm: &mut Vm, function| Template::new(vm, function).instantiate(vm, module.scope(vm));
        for (slot, function) in &code.functions {
            let closure = close(vm, function.clone());
            module.scope(vm).set(vm, *slot, closure.into());
        }
        let body = code.body.clone().map(|body| close(vm, body));
        module.set_body(vm, body);
        Ok(module)
    }

    /// A module with no code, whose exports are `names`. `value_of` is given an index in them.
    pub fn synthetic(vm: &mut Vm, name: &str, names: &[&str], value_of: impl Fn(&Vm, usize) -> Value) -> Module {
        let module = Module::new(vm, Arc::new(ModuleCode::synthetic(name, names.iter().copied())), 0);
        (0..names.len()).for_each(|index| module.scope(vm).set(vm, index as u32 + 1, value_of(vm, index)));
        module
    }

    fn new(vm: &mut Vm, code: Arc<ModuleCode>, bytes: usize) -> Module {
        let shape = Shape::root(vm, None, Kind::Module, Module::SIZE, 0);
        let module = Module(Object::with_shape(vm, shape));
        let scope = Scope::new(vm, Scope::NONE, code.slot_count, code.var_count);
        scope.set(vm, ModuleCode::RECORD_SLOT, module.into());
        module.set_scope(vm, scope);
        let requested = ValueArray::new(vm, code.requests.len() as u32);
        module.set_requested(vm, requested);
        let subscribers = ValueArray::new(vm, code.slot_count);
        module.set_subscribers(vm, subscribers);
        let id = vm.attach(module, code, bytes);
        module.set_id(vm, id.0);
        module
    }

    fn code(self, vm: &Vm) -> &Arc<ModuleCode> {
        vm.host(HostId(self.id(vm)))
    }

    pub fn requests(self, vm: &Vm) -> &[crate::ModuleRequest] {
        &self.code(vm).requests
    }

    pub fn name(self, vm: &Vm) -> &str {
        &self.code(vm).name
    }

    fn requested_module(self, vm: &Vm, request: u32) -> Module {
        self.requested(vm).get(vm, request).assume()
    }

    fn check_instantiated(self, vm: &mut Vm) -> JsResult<()> {
        if self.status(vm) > ModuleStatus::Uninstantiated {
            return Ok(());
        }
        let message = format!("The module '{}' has not been instantiated", self.name(vm));
        Err(vm.type_error(message))
    }
}
