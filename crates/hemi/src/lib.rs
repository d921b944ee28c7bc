//! Hemi is a JavaScript engine. This crate embeds it, with no `unsafe` on your side.
//!
//! ```
//! use hemi::{Context, CreateParams, Isolate, Script};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut isolate = Isolate::new(CreateParams::default())?;
//! let context = Context::new(&mut isolate);
//! let greeting = isolate.scope(&context, |scope| {
//!     let shout = scope.function("shout", |scope, args| {
//!         let text = args.get(scope, 0).to_string(scope)?;
//!         scope.string(&text.to_uppercase())
//!     });
//!     scope.global().set(scope, "shout", shout)?;
//!     Script::compile(scope, "hello.js", "shout(`hello, ${6 * 7}`)")?.run(scope)?.to_string(scope)
//! })?;
//! assert_eq!(greeting, "HELLO, 42");
//! # Ok(()) }
//! ```
//!
//! An [`Isolate`] is one heap, used by one thread at a time. A [`Context`] is a global object in it, with the standard
//! library and no I/O. A [`HandleScope`] keeps the values that you work with, each a [`Local`], alive until it ends;
//! a [`Global`] keeps one for longer.

#![forbid(unsafe_code)]

mod error;
mod function;
mod group;
mod handles;
mod isolate;
mod module;
mod platform;
mod scope;
mod script;
mod shared;
mod termination;
mod value;

pub use error::{Error, Exception, SourceLocation};
pub use function::Arguments;
pub use group::IsolateGroup;
pub use handles::{Global, Local};
pub use hemi_vm::OptimizerOptions;
pub use isolate::{Context, CreateParams, HeapStatistics, Isolate, Tier};
pub use module::{DynamicImport, GlobalModule, Module, ModuleRequest, ModuleStatus};
pub use platform::{
    Alarm, DefaultPlatform, DelayedTasksPlatform, Platform, PredictablePlatform, WorkerTask, enable_perf_map,
};
pub use scope::HandleScope;
pub use script::Script;
pub use shared::SharedMemory;
pub use termination::TerminationHandle;
