use crate::{Error, HandleScope, Local};
use hemi_vm::Source;
use std::sync::Arc;

/// A classic script, compiled for one context. Its functions are compiled when they are first called.
#[derive(Clone, Copy, Debug)]
pub struct Script<'s>(Local<'s>);

impl<'s> Script<'s> {
    /// `name` appears in errors and stack traces. All syntax errors are found now.
    pub fn compile(scope: &mut HandleScope<'s>, name: &str, source: impl Into<String>) -> Result<Script<'s>, Error> {
        let function = scope.attempt(|vm| vm.compile_script(Arc::new(Source::new(name, source))))?;
        Ok(Script(scope.local(function)))
    }

    /// Gives the value of the last statement that has one.
    pub fn run<'r>(self, scope: &mut HandleScope<'r>) -> Result<Local<'r>, Error> {
        let function = scope.value(self.0).assume();
        scope.run_script(|vm| vm.run_script(function))
    }
}
