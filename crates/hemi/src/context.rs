//! Contexts, and the named extensions that they can be made with.

use crate::{Error, Global, HandleScope, Isolate};
use hemi_vm::Realm;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// A global object with its own standard library, and no I/O of any kind.
#[derive(Debug)]
pub struct Context(pub(crate) Global);

impl Context {
    pub fn new(isolate: &mut Isolate) -> Context {
        Context(isolate.vm.enter(|vm| {
            let realm = Realm::new(vm);
            Global::from_value(vm, &isolate.owner, realm.into())
        }))
    }

    /// Another context in the isolate of `scope`. Values pass freely between the two.
    pub fn new_in(scope: &mut HandleScope<'_>) -> Context {
        let realm = Realm::new(scope.vm);
        Context(Global::from_value(scope.vm, scope.owner, realm.into()))
    }

    /// A context with these [registered](Isolate::register_extension) extensions, each installed once and after those
    /// that it depends on. Every isolate has `"gc"`, which adds the function `gc()`.
    pub fn with_extensions(isolate: &mut Isolate, names: &[&str]) -> Result<Context, Error> {
        let (context, mut started) = (Context::new(isolate), HashSet::new());
        isolate.scope(&context, |scope| names.iter().try_for_each(|name| install(scope, name, &mut started)))?;
        Ok(context)
    }
}

type Installer = dyn Fn(&mut HandleScope<'_>) -> Result<(), Error> + Send + Sync;

/// Something that a context can ask for by name. One can be registered with many isolates.
#[derive(Clone)]
pub struct Extension {
    name: String,
    dependencies: Vec<String>,
    install: Arc<Installer>,
}

impl Extension {
    pub fn new(
        name: &str,
        install: impl Fn(&mut HandleScope<'_>) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Extension {
        Extension { name: name.to_owned(), dependencies: Vec::new(), install: Arc::new(install) }
    }

    pub fn depends_on(mut self, name: &str) -> Extension {
        self.dependencies.push(name.to_owned());
        self
    }
}

struct Extensions(HashMap<String, Extension>);

impl Default for Extensions {
    fn default() -> Extensions {
        let gc = Extension::new("gc", |scope| {
            let gc = scope.typed_function("gc", |scope: &mut HandleScope<'_>| scope.collect_garbage());
            scope.global().define_hidden(scope, "gc", gc)
        });
        Extensions([(gc.name.clone(), gc)].into())
    }
}

impl Isolate {
    /// It replaces any with its name.
    pub fn register_extension(&mut self, extension: Extension) {
        self.vm.extension::<Extensions>().0.insert(extension.name.clone(), extension);
    }
}

fn install(scope: &mut HandleScope<'_>, name: &str, started: &mut HashSet<String>) -> Result<(), Error> {
    if !started.insert(name.to_owned()) {
        return Ok(());
    }
    let extension = scope.vm.extension::<Extensions>().0.get(name).cloned();
    let extension = extension.ok_or_else(|| Error::Message(format!("no extension is registered as '{name}'")))?;
    extension.dependencies.iter().try_for_each(|name| install(scope, name, started))?;
    scope.nested(|scope| (extension.install)(scope))
}
