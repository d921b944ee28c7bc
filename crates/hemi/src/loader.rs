//! Fetches a graph of modules concurrently, and then links and evaluates it.

use crate::convert::new_string;
use crate::platform::lock;
use crate::{DynamicImport, Error, HandleScope, Isolate, Module, ModuleRequest};
use hemi_vm::{HashedKey, Table};
use std::collections::HashSet;
use std::sync::{Arc, Mutex};

/// Finds modules for `import` and `import()`. Each context evaluates a module once, and takes
/// `with { type: "json" }` to mean JSON.
pub trait ModuleLoader: Send + Sync + 'static {
    /// The one name of the module that `specifier` means in the module or script `referrer`.
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String, Error>;

    /// The source of the module that [`ModuleLoader::resolve`] named.
    fn load(&self, name: &str) -> impl Future<Output = Result<String, Error>> + Send;
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ModuleId {
    name: String,
    is_json: bool,
}

impl ModuleId {
    /// The context's table of modules, and this one's key in it.
    fn locate(&self, scope: &mut HandleScope<'_>) -> Result<(Table, HashedKey), Error> {
        let key = scope.attempt(|vm| new_string(vm, &format!("{} {}", self.is_json, self.name)))?;
        let table = scope.context_slots::<ModuleId>(1).get(scope.vm, 0).unless_hole();
        let table = table.map_or_else(|| Table::new(scope.vm, 0), |table| table.assume());
        Ok((table, HashedKey::new(scope.vm, key.into())))
    }

    fn find<'s>(&self, scope: &mut HandleScope<'s>) -> Result<Option<Module<'s>>, Error> {
        let (table, key) = self.locate(scope)?;
        Ok(table.find(scope.vm, key).map(|entry| Module(scope.local(table.value(scope.vm, entry)))))
    }

    /// Another import may have loaded it meanwhile.
    fn compile_once(&self, scope: &mut HandleScope<'_>, source: String) -> Result<(), Error> {
        if self.find(scope)?.is_some() {
            return Ok(());
        }
        let module = if self.is_json {
            let value = scope.parse_json(&source)?;
            Module::synthetic(scope, &self.name, &[("default", value)])
        } else {
            Module::compile(scope, &self.name, source)?
        };
        let ((table, key), module) = (self.locate(scope)?, scope.value(module.0));
        let table = table.insert_new(scope.vm, key, module);
        scope.context_slots::<ModuleId>(1).set(scope.vm, 0, table.into());
        Ok(())
    }
}

/// One `import()`.
struct Job<L> {
    loader: Arc<L>,
    progress: Mutex<Progress>,
}

struct Progress {
    /// `None` once it has been finished.
    import: Option<DynamicImport>,
    seen: HashSet<ModuleId>,
    loading: usize,
}

impl<L: ModuleLoader> Job<L> {
    fn identify(&self, request: &ModuleRequest, referrer: &str) -> Result<ModuleId, Error> {
        let is_json = match request.attributes.iter().find(|(key, _)| key == "type") {
            Some((_, kind)) if kind != "json" => return Err(Error::Type(format!("Cannot import the type '{kind}'"))),
            kind => kind.is_some(),
        };
        Ok(ModuleId { name: self.loader.resolve(&request.specifier, referrer)?, is_json })
    }

    /// Starts to load whatever `first` leads to that the context does not have.
    fn explore(self: &Arc<Self>, scope: &mut HandleScope<'_>, first: ModuleId) -> Result<(), Error> {
        let mut unexplored = vec![first];
        while let Some(id) = unexplored.pop() {
            let Some(module) = id.find(scope)? else {
                self.load(scope, id);
                continue;
            };
            for request in module.requests(scope) {
                let next = self.identify(&request, &id.name)?;
                unexplored.extend(lock(&self.progress).seen.insert(next.clone()).then_some(next));
            }
        }
        Ok(())
    }

    fn load(self: &Arc<Self>, scope: &mut HandleScope<'_>, id: ModuleId) {
        lock(&self.progress).loading += 1;
        let (job, loader, name) = (self.clone(), self.loader.clone(), id.name.clone());
        scope.spawn(async move { loader.load(&name).await }, move |scope, source| {
            lock(&job.progress).loading -= 1;
            let step = source.and_then(|source| id.compile_once(scope, source)).and_then(|()| job.explore(scope, id));
            job.finish_if_done(scope, step)
        });
    }

    fn finish_if_done(&self, scope: &mut HandleScope<'_>, step: Result<(), Error>) -> Result<(), Error> {
        let mut progress = lock(&self.progress);
        let is_done = step.is_err() || progress.loading == 0;
        let Some(import) = progress.import.take_if(|_| is_done) else { return Ok(()) };
        drop(progress);
        let root = step.and_then(|()| self.loaded(scope, &import.request, &import.referrer)).and_then(|root| {
            root.instantiate(scope, |scope, request, referrer| self.loaded(scope, request, referrer)).map(|()| root)
        });
        import.finish(scope, root)
    }

    fn loaded<'s>(
        &self,
        scope: &mut HandleScope<'s>,
        request: &ModuleRequest,
        referrer: &str,
    ) -> Result<Module<'s>, Error> {
        let module = self.identify(request, referrer)?.find(scope)?;
        module.ok_or_else(|| Error::Message(format!("'{}' was resolved in two ways", request.specifier)))
    }
}

impl Isolate {
    /// Serves `import()` and [`HandleScope::import`] from `loader`, whose futures run among the isolate's tasks.
    pub fn set_module_loader<L: ModuleLoader>(&mut self, loader: L) {
        let loader = Arc::new(loader);
        self.set_import_hook(move |scope, import| {
            let (request, referrer) = (import.request.clone(), import.referrer.clone());
            let progress = Mutex::new(Progress { import: Some(import), seen: HashSet::new(), loading: 0 });
            let job = Arc::new(Job { loader: loader.clone(), progress });
            // In a task, because the importer may be a module that is still running.
            scope.spawn(async {}, move |scope, ()| {
                let step = job.identify(&request, &referrer).and_then(|root| {
                    lock(&job.progress).seen.insert(root.clone());
                    job.explore(scope, root)
                });
                job.finish_if_done(scope, step)
            });
        });
    }
}
