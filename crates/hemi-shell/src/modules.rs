//! Loads modules from files.

use crate::host;
use hemi::{DynamicImport, Error, GlobalModule, HandleScope, Isolate, Module, ModuleRequest};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Format {
    JavaScript,
    Json,
}

pub struct Modules {
    /// By canonical path, which is also each module's name.
    loaded: HashMap<(PathBuf, Format), GlobalModule>,
    imports: Receiver<DynamicImport>,
}

impl Modules {
    pub fn install(isolate: &mut Isolate) -> Modules {
        let (sender, imports) = mpsc::channel();
        isolate.set_host_import_module_dynamically_callback(move |import| _ = sender.send(import));
        isolate.set_host_initialize_import_meta_object_callback(|scope, module, meta| {
            let url = file_url(&module.name(scope));
            let url = scope.string(&url)?;
            meta.set(scope, "url", url)
        });
        Modules { loaded: HashMap::new(), imports }
    }

    /// The module for a file on the command line, or for code that has no file.
    pub fn compile_main<'s>(
        &mut self,
        scope: &mut HandleScope<'s>,
        name: &str,
        text: String,
    ) -> Result<Module<'s>, Error> {
        match Path::new(name).canonicalize() {
            Ok(path) => self.load(scope, path, Format::JavaScript, |_| Ok(text)),
            Err(_) => Module::compile(scope, name, text),
        }
    }

    pub fn instantiate(&mut self, scope: &mut HandleScope<'_>, module: Module<'_>) -> Result<(), Error> {
        module.instantiate(scope, |scope, request, referrer| self.resolve(scope, request, referrer))
    }

    /// Finishes the oldest `import()`, and says whether there was one.
    pub fn run_next_import(&mut self, scope: &mut HandleScope<'_>) -> Result<bool, Error> {
        let Ok(import) = self.imports.try_recv() else { return Ok(false) };
        let module = self.resolve(scope, &import.request, &import.referrer);
        let module = module.and_then(|module| self.instantiate(scope, module).map(|()| module));
        import.finish(scope, module).map(|()| true)
    }

    /// A specifier is a path, which starts from the referrer's folder.
    fn resolve<'s>(
        &mut self,
        scope: &mut HandleScope<'s>,
        ModuleRequest { specifier, attributes, .. }: &ModuleRequest,
        referrer: &str,
    ) -> Result<Module<'s>, Error> {
        let format = match attributes.iter().find(|(key, _)| key == "type").map(|(_, value)| value.as_str()) {
            None => Format::JavaScript,
            Some("json") => Format::Json,
            Some(other) => return Err(Error::Type(format!("The module type '{other}' is not supported"))),
        };
        let path = Path::new(referrer).with_file_name("").join(specifier).canonicalize().map_err(|error| {
            Error::Message(format!("Cannot find module '{specifier}' imported from {referrer}: {error}"))
        })?;
        self.load(scope, path, format, host::read_text)
    }

    fn load<'s>(
        &mut self,
        scope: &mut HandleScope<'s>,
        path: PathBuf,
        format: Format,
        read: impl FnOnce(&Path) -> Result<String, String>,
    ) -> Result<Module<'s>, Error> {
        let key = (path, format);
        if let Some(module) = self.loaded.get(&key) {
            return Ok(module.get(scope));
        }
        let (name, text) = (key.0.to_string_lossy(), read(&key.0).map_err(Error::Message)?);
        let module = match format {
            Format::JavaScript => Module::compile(scope, &name, text)?,
            Format::Json => {
                let value = scope.parse_json(&text)?;
                Module::synthetic(scope, &name, &[("default", value)])
            }
        };
        self.loaded.insert(key, GlobalModule::new(scope, module));
        Ok(module)
    }
}

fn file_url(name: &str) -> String {
    let path = std::path::absolute(name).unwrap_or_default();
    let encode = |&byte: &u8| match byte {
        b'!'..=b'~' if !b"\"#%<>?\\^`{|}".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file://{}", path.as_os_str().as_encoded_bytes().iter().map(encode).collect::<String>())
}
