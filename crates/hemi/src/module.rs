//! ECMAScript modules. The engine links and evaluates them; finding and loading them is the host's job.

use crate::{Error, Global, HandleScope, Isolate, Local};
use hemi_vm::{ModuleHooks, Source, Value, Vm};
use std::sync::Arc;

pub use hemi_vm::{ModuleRequest, ModuleStatus};

/// A module of one context.
///
/// ```
/// use hemi::{Context, Error, Isolate, Module};
///
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let mut isolate = Isolate::new(Default::default())?;
/// let context = Context::new(&mut isolate);
/// let answer = isolate.scope(&context, |scope| {
///     let main = Module::compile(scope, "main", "import { half } from 'lib'; export default half * 2")?;
///     main.instantiate(scope, |scope, request, _referrer| match request.specifier.as_str() {
///         "lib" => Module::compile(scope, "lib", "export const half = await 21"),
///         other => Err(Error::Message(format!("there is no module {other}"))),
///     })?;
///     main.evaluate(scope)?;
///     main.namespace(scope)?.get(scope, "default")?.to_number(scope)
/// })?;
/// assert_eq!(answer, 42.0);
/// # Ok(()) }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Module<'s>(pub(crate) Local<'s>);

impl<'s> Module<'s> {
    /// `name` appears in errors and stack traces, and is the referrer of the module's imports.
    pub fn compile(scope: &mut HandleScope<'s>, name: &str, source: impl Into<String>) -> Result<Module<'s>, Error> {
        let module = scope.attempt(|vm| hemi_vm::Module::compile(vm, Arc::new(Source::new(name, source))))?;
        Ok(Module(scope.local(module)))
    }

    /// A module with no code, which exports these names and values.
    pub fn synthetic(scope: &mut HandleScope<'s>, name: &str, exports: &[(&str, Local<'_>)]) -> Module<'s> {
        exports.iter().for_each(|(_, value)| scope.owner.check(value.owner));
        let names: Vec<_> = exports.iter().map(|&(name, _)| name).collect();
        let module = hemi_vm::Module::synthetic(scope.vm, name, &names, |vm, index| vm.handle(exports[index].1.slot));
        Module(scope.local(module))
    }

    fn record(self, scope: &mut HandleScope<'_>) -> hemi_vm::Module {
        scope.value(self.0).assume()
    }

    pub fn name(self, scope: &mut HandleScope<'_>) -> String {
        self.record(scope).name(scope.vm).to_owned()
    }

    /// What its `import` and `export` declarations ask for, so that they can be fetched before it is instantiated.
    pub fn requests(self, scope: &mut HandleScope<'_>) -> Vec<ModuleRequest> {
        self.record(scope).requests(scope.vm).to_vec()
    }

    pub fn status(self, scope: &mut HandleScope<'_>) -> ModuleStatus {
        self.record(scope).status(scope.vm)
    }

    /// Links this module and all that it imports. `resolve` is given each request, with the name of the module that
    /// makes it. It must give the same module whenever the same one is meant: keep them as [`GlobalModule`]s.
    pub fn instantiate(
        self,
        scope: &mut HandleScope<'_>,
        mut resolve: impl for<'c> FnMut(&mut HandleScope<'c>, &ModuleRequest, &str) -> Result<Module<'c>, Error>,
    ) -> Result<(), Error> {
        let (module, owner) = (self.record(scope), scope.owner);
        let resolve = |vm: &mut Vm, request: &ModuleRequest, referrer: hemi_vm::Module| {
            let referrer = referrer.name(vm).to_owned();
            let resolved = HandleScope::call_host(vm, owner, |scope| Ok(resolve(scope, request, &referrer)?.0));
            resolved.map(Value::assume)
        };
        scope.attempt(|vm| module.instantiate(vm, resolve))
    }

    /// Runs the module, after those that it imports, unless that has been done. Gives a promise that settles when it
    /// has finished, which with a top-level `await` takes microtasks. What the code throws rejects
    /// the promise, and is not an `Err`.
    pub fn evaluate<'r>(self, scope: &mut HandleScope<'r>) -> Result<Local<'r>, Error> {
        let module = self.record(scope);
        scope.run_script(|vm| module.evaluate(vm).map(Value::from))
    }

    /// What the module threw, if its status is [`ModuleStatus::Errored`].
    pub fn exception(self, scope: &mut HandleScope<'_>) -> Option<Error> {
        let module = self.record(scope);
        (module.status(scope.vm) == ModuleStatus::Errored).then(|| Error::thrown(scope, module.exception(scope.vm)))
    }

    /// What `import * as` gives. Fails unless the module is instantiated.
    pub fn namespace<'r>(self, scope: &mut HandleScope<'r>) -> Result<Local<'r>, Error> {
        let module = self.record(scope);
        let namespace = scope.attempt(|vm| module.namespace(vm))?;
        Ok(scope.local(namespace))
    }
}

/// A module that stays alive until this is dropped.
#[derive(Debug)]
pub struct GlobalModule(Global);

impl GlobalModule {
    pub fn new(scope: &mut HandleScope<'_>, module: Module<'_>) -> GlobalModule {
        GlobalModule(Global::new(scope, module.0))
    }

    /// # Panics
    /// If `scope` belongs to another isolate.
    pub fn get<'s>(&self, scope: &mut HandleScope<'s>) -> Module<'s> {
        Module(self.0.get(scope))
    }
}

/// An `import()` that waits for the host. It can be sent to another thread while the module is fetched. If it is
/// dropped, the script's promise never settles.
#[derive(Debug)]
pub struct DynamicImport {
    pub request: ModuleRequest,
    /// The name of the script or module that the call is in.
    pub referrer: String,
    promise: Global,
}

impl DynamicImport {
    /// Evaluates an instantiated module and gives the script its namespace, or else rejects the script's promise.
    /// Call it when no module is running. It fails only if the script is being ended.
    pub fn finish(self, scope: &mut HandleScope<'_>, loaded: Result<Module<'_>, Error>) -> Result<(), Error> {
        let loaded = loaded.map(|module| module.record(scope)).map_err(|error| error.throw(scope));
        let promise = self.promise.value(scope.vm, scope.owner).assume();
        scope.attempt(|vm| vm.catch(loaded).and_then(|loaded| hemi_vm::Module::finish_import(vm, promise, loaded)))
    }
}

impl Isolate {
    /// `callback` receives each `import()`, to [finish](DynamicImport::finish) later. Without one, `import()` rejects.
    pub fn set_host_import_module_dynamically_callback(
        &mut self,
        callback: impl Fn(DynamicImport) + Send + Sync + 'static,
    ) {
        self.set_import_hook(move |_, import| callback(import));
    }

    pub(crate) fn set_import_hook(
        &mut self,
        hook: impl Fn(&mut HandleScope<'_>, DynamicImport) + Send + Sync + 'static,
    ) {
        let owner = self.owner.clone();
        self.vm.extension::<ModuleHooks>().import_dynamically =
            Some(Arc::new(move |vm, request, referrer, promise| {
                let promise = Global::from_value(vm, &owner, promise.into());
                HandleScope::call_hook(vm, &owner, |scope| {
                    hook(scope, DynamicImport { request, referrer: referrer.to_owned(), promise });
                    Ok(())
                })
            }));
    }

    /// `callback` is given a module and its empty `import.meta`, when the module first uses that.
    pub fn set_host_initialize_import_meta_object_callback(
        &mut self,
        callback: impl Fn(&mut HandleScope<'_>, Module<'_>, Local<'_>) -> Result<(), Error> + Send + Sync + 'static,
    ) {
        let owner = self.owner.clone();
        self.vm.extension::<ModuleHooks>().initialize_import_meta = Some(Arc::new(move |vm, module, meta| {
            HandleScope::call_hook(vm, &owner, |scope| {
                let (module, meta) = (Module(scope.local(module)), scope.local(meta));
                callback(scope, module, meta)
            })
        }));
    }
}

impl<'s> HandleScope<'s> {
    /// `import(specifier)`, with an empty referrer: a promise of the module's namespace.
    pub fn import(&mut self, specifier: &str) -> Result<Local<'s>, Error> {
        let hook = self.vm.extension::<ModuleHooks>().import_dynamically.clone();
        let hook = hook.ok_or_else(|| Error::Message("the isolate has no module loader".to_owned()))?;
        let promise = hemi_vm::Promise::new(self.vm);
        self.attempt(|vm| hook(vm, ModuleRequest::new(specifier.to_owned(), Vec::new()), "", promise))?;
        Ok(self.local(promise))
    }
}
