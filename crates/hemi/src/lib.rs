//! Hemi is a JavaScript engine. This crate embeds it, with no `unsafe` on your side.
//!
//! ```
//! use hemi::{Context, Isolate};
//!
//! let mut isolate = Isolate::new(Default::default())?;
//! let context = Context::new(&mut isolate);
//! let greeting: String = isolate.scope(&context, |scope| scope.eval("`hello, ${6 * 7}`"))?;
//! assert_eq!(greeting, "hello, 42");
//! # Ok::<_, hemi::Error>(())
//! ```
//!
//! An [`Isolate`] is one heap, used by one thread at a time. A [`Context`] is a global object in it, with the standard
//! library and no I/O. A [`HandleScope`] keeps the values that you work with, each a [`Local`], alive until it ends;
//! a [`Global`] keeps one for longer.
//!
//! | To | Use |
//! |---|---|
//! | call Rust from JavaScript | [`HandleScope::typed_function`], [`HandleScope::async_function`], [`macro@class`] |
//! | call JavaScript from Rust | [`Local::invoke`], [`Isolate::resolve`] |
//! | pass data | [`IntoJs`], [`FromJs`], [`Serde`], [`BackingStore`] |
//! | run code | [`Script`], [`Module`], [`ModuleLoader`] |
//! | limit it | [`CreateParams`], [`Isolate::set_deadline`], [`TerminationHandle`] |
//! | drive an event loop | [`TaskRunner`], [`HandleScope::run_tasks`], [`Isolate::run_event_loop`] |

#![forbid(unsafe_code)]

mod buffer;
mod callbacks;
mod class;
mod context;
mod convert;
mod error;
mod function;
mod future;
mod group;
mod handles;
mod isolate;
mod loader;
mod locker;
#[cfg(doctest)]
mod misuse;
mod module;
mod platform;
mod promise;
mod scope;
mod script;
mod serde;
mod shared;
mod tasks;
mod termination;
mod value;
mod weak;

pub use self::serde::Serde;
pub use buffer::{ArrayBufferAllocator, BackingStore};
pub use callbacks::{CodeEvent, PromiseHookType, PromiseRejectEvent};
pub use class::{Class, MemberKind, Members, Trace, Visitor};
pub use context::{Context, Extension};
pub use convert::{FromJs, IntoJs};
pub use error::{Error, Exception, SourceLocation, StackFrame};
pub use function::{Arguments, IntoArguments, TypedFn};
pub use group::IsolateGroup;
pub use handles::{Global, Local};
pub use hemi_vm::OptimizerOptions;
pub use isolate::{CreateParams, HeapStatistics, Isolate, Tier};
pub use loader::ModuleLoader;
pub use locker::{Locker, SharedIsolate};
pub use module::{DynamicImport, GlobalModule, Module, ModuleRequest, ModuleStatus};
pub use platform::{
    Alarm, DefaultPlatform, DelayedTasksPlatform, Platform, PredictablePlatform, WorkerTask, enable_perf_map,
};
pub use promise::{MicrotasksPolicy, PromiseResolver, PromiseState};
pub use scope::HandleScope;
pub use script::Script;
pub use shared::SharedMemory;
pub use tasks::TaskRunner;
pub use termination::TerminationHandle;
pub use value::Key;
pub use weak::Weak;

/// Makes a JavaScript class of an `impl` block, by implementing [`Class`] and [`IntoJs`] for its type.
///
/// ```
/// use hemi::{Error, Global, HandleScope};
///
/// struct Counter {
///     count: u32,
///     listeners: Vec<Global>,
/// }
///
/// #[hemi::class(trace(listeners))]
/// impl Counter {
///     #[hemi(constructor)]
///     fn new(count: u32) -> Counter {
///         Counter { count, listeners: Vec::new() }
///     }
///
///     #[hemi(get)]
///     fn count(&self) -> u32 {
///         self.count
///     }
///
///     fn on_change(&mut self, listener: Global) {
///         self.listeners.push(listener);
///     }
///
///     fn add(&mut self, scope: &mut HandleScope<'_>, step: u32) -> Result<(), Error> {
///         self.count += step;
///         self.listeners.iter().try_for_each(|listener| listener.get(scope).invoke(scope, (self.count,)))
///     }
/// }
///
/// # let mut isolate = hemi::Isolate::new(Default::default())?;
/// # let context = hemi::Context::new(&mut isolate);
/// # isolate.scope(&context, |scope| {
/// let class = scope.class::<Counter>()?;
/// scope.global().set(scope, "Counter", class)?;
/// let code = "let seen, counter = new Counter(40); counter.onChange(n => seen = n); counter.add(2); seen";
/// assert_eq!(scope.eval::<u32>(code)?, 42);
/// # Ok::<_, Error>(()) })?;
/// # Ok::<_, hemi::Error>(())
/// ```
///
/// Each function becomes a method, with its name in camel case, or a static method if it has no `self`. Parameters are
/// `&mut HandleScope`, `&str`, or [`FromJs`]; results are [`IntoJs`]. A call that needs the value while a `&mut self`
/// method has it throws a `TypeError`.
///
/// | Attribute | Meaning |
/// |---|---|
/// | `#[hemi::class(name = "Other")]` | the class's name |
/// | `#[hemi::class(trace(a, b))]` | these fields are [`Trace`]d |
/// | `#[hemi::class(size = path)]` | `path(&self)` gives the bytes that count toward the heap limit |
/// | `#[hemi(constructor)]` | what `new` calls; it gives `Self` or a `Result` of it |
/// | `#[hemi(get)]`, `#[hemi(set)]` | an accessor; a setter's name loses its `set_` |
/// | `#[hemi(name = "other")]` | the member's name |
/// | `#[hemi(skip)]` | not for scripts |
pub use hemi_macros::class;
