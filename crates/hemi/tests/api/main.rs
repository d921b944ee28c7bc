//! The typed and the asynchronous API, platforms and hooks. Most run with a collection at every allocation.

mod buffers;
mod classes;
mod functions;
mod futures;
mod hooks;
mod isolates;
mod serde;

use hemi::{Context, CreateParams, Error, HandleScope, IntoJs, Isolate};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex};

type Outcome = Result<(), Error>;

fn stressed() -> CreateParams {
    CreateParams { gc_stress: NonZeroU32::new(1), ..CreateParams::default() }
}

fn start(params: CreateParams) -> (Isolate, Context) {
    let mut isolate = Isolate::new(params).unwrap();
    let context = Context::new(&mut isolate);
    (isolate, context)
}

fn with_scope<R>(params: CreateParams, body: impl FnOnce(&mut HandleScope<'_>) -> R) -> R {
    let (mut isolate, context) = start(params);
    isolate.scope(&context, body)
}

fn define(scope: &mut HandleScope<'_>, name: &str, value: impl IntoJs) {
    scope.global().set(scope, name, value).unwrap();
}

/// The script's result, or what it throws, as text.
fn show(scope: &mut HandleScope<'_>, code: &str) -> String {
    let result = scope.nested(|scope| scope.eval::<hemi::Local>(code)?.to_string(scope));
    result.unwrap_or_else(|error| error.to_string())
}

/// On a new thread, no leftover word on the stack can keep garbage alive.
fn collect(isolate: &mut Isolate, context: &Context) {
    std::thread::scope(|threads| _ = threads.spawn(|| isolate.scope(context, |scope| scope.collect_garbage())));
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn add(&self, entry: impl ToString) {
        self.0.lock().unwrap().push(entry.to_string());
    }

    fn take(&self) -> String {
        std::mem::take(&mut *self.0.lock().unwrap()).join(", ")
    }
}
