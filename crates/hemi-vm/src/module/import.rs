//! `import()` and `import.meta`, for which the VM asks the host.

use super::Module;
use crate::{Builtin, Capability, Function, JsResult, ModuleRequest, Object, Promise, PropertyKey, Value, Vm};
use std::sync::Arc;

/// Is given a request, the name of the script or module that makes it, and the promise for [`Module::finish_import`].
type ImportHook = dyn Fn(&mut Vm, ModuleRequest, &str, Promise) -> JsResult<()> + Send + Sync;
/// Fills a module's `import.meta`.
type MetaHook = dyn Fn(&mut Vm, Module, Object) -> JsResult<()> + Send + Sync;

/// An [extension](Vm::extension) of the VM.
#[derive(Default)]
pub struct ModuleHooks {
    pub import_dynamically: Option<Arc<ImportHook>>,
    pub initialize_import_meta: Option<Arc<MetaHook>>,
}

/// Captures the module.
static GIVE_NAMESPACE: Builtin =
    Builtin::new("", 0, |vm, args| args.captured(vm, 0).assume::<Module>().namespace(vm).map(Value::from));

/// `type` is the only attribute that any host has.
pub(super) fn unsupported_attribute(request: &ModuleRequest) -> Option<String> {
    let (key, _) = request.attributes.iter().find(|(key, _)| key != "type")?;
    Some(format!("Import attribute '{key}' is not supported"))
}

impl Vm {
    /// <https://tc39.es/ecma262/#sec-evaluate-import-call>, in the code of `caller`.
    pub(crate) fn import_dynamically(
        &mut self,
        caller: Function,
        specifier: Value,
        options: Value,
    ) -> JsResult<Promise> {
        let source = caller.script(self).expect("only a script's code imports").source.clone();
        let referrer = source.eval_origin().map_or(&source, |origin| &origin.source).name();
        let promise = Promise::new(self);
        let result = self.module_request(specifier, options).and_then(|request| {
            match self.extension::<ModuleHooks>().import_dynamically.clone() {
                Some(hook) => hook(self, request, referrer, promise),
                None => Err(self.type_error("This host does not support import()")),
            }
        });
        if let Err(reason) = self.catch(result)? {
            Module::finish_import(self, promise, Err(reason))?;
        }
        Ok(promise)
    }

    fn module_request(&mut self, specifier: Value, options: Value) -> JsResult<ModuleRequest> {
        let specifier = specifier.to_string(self)?.to_rust_string(self);
        let optional_object = |vm: &mut Vm, value: Value, what: &str| match value.as_object() {
            None if !value.is_undefined() => {
                Err(vm.type_error(format_args!("The {what} of import() must be an object")))
            }
            object => Ok(object),
        };
        let (mut attributes, mut are_strings) = (Vec::new(), true);
        if let Some(options) = optional_object(self, options, "second argument")? {
            let key = self.name("with");
            let list = options.get(self, key)?;
            if let Some(list) = optional_object(self, list, "'with' option")? {
                let add = |vm: &mut Vm, key: PropertyKey, value: Value| {
                    are_strings &= value.is_string();
                    attributes.extend(value.as_string().map(|value| (key.describe(vm), value.to_rust_string(vm))));
                    Ok(())
                };
                list.for_each_enumerable(self, |vm, key| !key.is_symbol(vm), add)?;
            }
        }
        let request = ModuleRequest::new(specifier, attributes);
        match unsupported_attribute(&request) {
            _ if !are_strings => Err(self.type_error("Import attribute values must be strings")),
            Some(problem) => Err(self.type_error(problem)),
            None => Ok(request),
        }
    }
}

impl Module {
    /// <https://tc39.es/ecma262/#sec-ContinueDynamicImport>, for a module that is instantiated.
    pub fn finish_import(vm: &mut Vm, promise: Promise, loaded: Result<Module, Value>) -> JsResult<()> {
        let evaluated = match loaded {
            Ok(module) => module.evaluate(vm).map(|finished| (module, finished)),
            Err(reason) => Err(vm.throw(reason)),
        };
        match vm.catch(evaluated)? {
            Ok((module, finished)) => {
                let give_namespace = Function::native(vm, &GIVE_NAMESPACE, &[module.into()]);
                finished.then(vm, give_namespace.into(), Value::UNDEFINED, Some(Capability::Own(promise)));
            }
            Err(reason) => promise.reject(vm, reason),
        }
        Ok(())
    }

    pub(crate) fn import_meta(self, vm: &mut Vm) -> JsResult<Object> {
        if let Some(meta) = self.meta(vm) {
            return Ok(meta);
        }
        let meta = Object::with_prototype(vm, None);
        if let Some(hook) = vm.extension::<ModuleHooks>().initialize_import_meta.clone() {
            hook(vm, self, meta)?;
        }
        self.set_meta(vm, Some(meta));
        Ok(meta)
    }
}
