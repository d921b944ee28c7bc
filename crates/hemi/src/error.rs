use crate::{Global, HandleScope, Local};
use hemi_vm::{Attributes, ErrorType, Object, Stack, Termination, Throw, ThrowSite, Value, Vm, atom};
use std::fmt;

/// Why JavaScript did not finish. It borrows nothing, and can go to any thread.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// Something was thrown and not caught.
    Exception(Box<Exception>),
    /// For a native function to return: it becomes a JavaScript `Error` with this message.
    Message(String),
    /// The same, for a `TypeError`.
    Type(String),
    /// The same, for a `RangeError`.
    Range(String),
    /// The same, for any Rust error. Its `source` becomes the `cause`.
    Host(Box<dyn std::error::Error + Send + Sync>),
    /// By a [`TerminationHandle`](crate::TerminationHandle).
    Terminated,
    /// The isolate's [deadline](crate::Isolate::set_deadline) has passed.
    TimedOut,
    HeapLimit,
    /// A native function or the engine panicked. The isolate runs no more.
    Panicked,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Exception {
    /// What was thrown.
    pub value: Global,
    /// An error's name and message, or another value's description. Finding it runs no JavaScript.
    pub summary: String,
    /// The `name` and `message` properties, if they are strings that are not empty.
    pub name: Option<String>,
    pub message: Option<String>,
    /// The `cause` property, up to eight deep. It is also the [`source`](std::error::Error::source).
    pub cause: Option<Error>,
    /// Where the error was made, innermost first. Empty if a script has read or replaced `stack`.
    pub frames: Vec<StackFrame>,
    /// The `stack` property, if it is a string. `Error.prepareStackTrace` is not called for it.
    pub stack: Option<String>,
    /// Where it was thrown, or for a rejection, where the error was made.
    pub location: Option<SourceLocation>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLocation {
    pub script: String,
    /// From 1.
    pub line: u32,
    /// From 1, in UTF-16 code units.
    pub column: u32,
    /// The text of the line before the place, and from it on. Each is cut to about a hundred bytes.
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackFrame {
    pub function: Option<String>,
    /// `None` for a builtin.
    pub location: Option<SourceLocation>,
    /// The function is waiting in an `await`.
    pub is_async: bool,
}

/// A chain of causes may be a cycle.
const MAX_CAUSES: usize = 8;
/// Minified code has very long lines.
const MAX_CONTEXT: u32 = 100;

impl SourceLocation {
    fn new(ThrowSite { source, offset }: ThrowSite) -> SourceLocation {
        let at = source.locate(offset);
        let (start, end) = (at.line_span.start, at.line_span.end);
        let text = |from: u32, to: u32| {
            let bytes = &source.bytes()[from.clamp(start, end) as usize..to.clamp(start, end) as usize];
            String::from_utf8_lossy(bytes).into_owned()
        };
        let (before, after) = (text(offset.saturating_sub(MAX_CONTEXT), offset), text(offset, offset + MAX_CONTEXT));
        SourceLocation { script: source.name().to_owned(), line: at.line, column: at.column, before, after }
    }
}

fn summarize(vm: &mut Vm, value: Value) -> String {
    let text = |vm: &mut Vm, name| value.as_object()?.peek_text(vm, name);
    match (text(vm, atom::NAME).or_else(|| value.as_object()?.constructor_name(vm)), text(vm, atom::MESSAGE)) {
        (Some(name), Some(message)) => format!("{name}: {message}"),
        (Some(name), None)
            if value.as_object().and_then(|it| it.peek(vm, atom::MESSAGE)).is_some_and(Value::is_string) =>
        {
            name
        }
        _ => value.as_string().map(|string| string.to_rust_string(vm)).unwrap_or_else(|| value.describe(vm)),
    }
}

fn frames(vm: &mut Vm, error: Object) -> Vec<StackFrame> {
    let Some((_, Stack::Captured(trace))) = error.find_stack(vm) else { return Vec::new() };
    let frames = (0..trace.len(vm)).map(|index| {
        let site = trace.get(vm, index);
        let location = site.place(vm).map(SourceLocation::new);
        StackFrame { function: site.function_name(vm), location, is_async: site.is_async() }
    });
    frames.collect()
}

fn new_host_error(vm: &mut Vm, error: &dyn std::error::Error, depth: usize) -> Object {
    let object = vm.new_error(ErrorType::Error, &error.to_string());
    if let Some(source) = error.source().filter(|_| depth < MAX_CAUSES) {
        let cause = new_host_error(vm, source, depth + 1);
        object.init_property(vm, atom::CAUSE, cause, Attributes::HIDDEN);
    }
    object
}

impl Error {
    /// For a native function to return: the script gets `value` itself.
    pub fn from_value(scope: &mut HandleScope<'_>, value: Local<'_>) -> Error {
        let value = scope.value(value);
        Error::describe(scope, value, None, 0)
    }

    /// Says where a conversion failed.
    #[cold]
    pub(crate) fn within(self, place: &str, number: usize) -> Error {
        match self {
            Error::Type(message) => Error::Type(format!("{place} {number}: {message}")),
            other => other,
        }
    }

    /// Takes what is pending out of the VM.
    pub(crate) fn take(scope: &mut HandleScope<'_>, thrown: Throw) -> Error {
        let vm = &mut *scope.vm;
        let location = vm.throw_site();
        let Ok(Err(value)) = vm.catch::<()>(Err(thrown)) else {
            let error = match vm.take_termination() {
                Some(Termination::HeapLimit) => Error::HeapLimit,
                Some(Termination::Panic) => Error::Panicked,
                Some(Termination::Requested) | None => Error::Terminated,
            };
            return scope.owner.termination_error(vm, error);
        };
        Error::describe(scope, value, location, 0)
    }

    fn describe(scope: &mut HandleScope<'_>, value: Value, site: Option<ThrowSite>, depth: usize) -> Error {
        let object = value.as_object();
        let cause = object.and_then(|error| error.peek(scope.vm, atom::CAUSE)).filter(|_| depth < MAX_CAUSES);
        let cause = cause.map(|cause| Error::describe(scope, cause, None, depth + 1));
        let vm = &mut *scope.vm;
        let summary = summarize(vm, value);
        Error::Exception(Box::new(Exception {
            value: Global::from_value(vm, scope.owner, value),
            name: object.and_then(|error| error.peek_text(vm, atom::NAME)),
            message: object.and_then(|error| error.peek_text(vm, atom::MESSAGE)),
            frames: object.map(|error| frames(vm, error)).unwrap_or_default(),
            location: site.or_else(|| object?.creation_site(vm)).map(SourceLocation::new),
            stack: object.and_then(|error| error.peek_stack(vm, &summary)),
            summary,
            cause,
        }))
    }

    /// For a value that was thrown some time ago.
    pub(crate) fn thrown(scope: &mut HandleScope<'_>, value: Value) -> Error {
        let thrown = scope.vm.throw(value);
        Error::take(scope, thrown)
    }

    /// Makes this pending in the VM again.
    #[cold]
    pub(crate) fn throw(self, scope: &mut HandleScope<'_>) -> Throw {
        let vm = &mut *scope.vm;
        match self {
            Error::Exception(exception) if exception.value.belongs_to(scope.owner) => {
                let value = exception.value.value(vm, scope.owner);
                vm.rethrow(value)
            }
            // An exception of another isolate can pass only as text.
            Error::Exception(_) | Error::Host(_) => {
                let error = new_host_error(vm, &self, 0);
                vm.throw(error)
            }
            Error::Range(message) => vm.throw_error(ErrorType::Range, &message),
            Error::Message(message) => vm.throw_error(ErrorType::Error, &message),
            Error::Type(message) => vm.throw_error(ErrorType::Type, &message),
            Error::Terminated | Error::TimedOut => vm.terminate(Termination::Requested),
            Error::HeapLimit => vm.terminate(Termination::HeapLimit),
            Error::Panicked => vm.terminate(Termination::Panic),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Error::Exception(exception) => &exception.summary,
            Error::Message(message) | Error::Type(message) | Error::Range(message) => message,
            Error::Host(error) => return error.fmt(f),
            Error::Terminated => "the script was terminated",
            Error::TimedOut => "the script timed out",
            Error::HeapLimit => "the script reached the heap limit",
            Error::Panicked => "the isolate was stopped by a panic",
        })
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Error::Exception(exception) => exception.cause.as_ref().map(|cause| cause as _),
            Error::Host(error) => error.source(),
            _ => None,
        }
    }
}

impl From<String> for Error {
    fn from(message: String) -> Error {
        Error::Message(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Error {
        Error::Message(message.to_owned())
    }
}

impl From<Box<dyn std::error::Error + Send + Sync>> for Error {
    fn from(error: Box<dyn std::error::Error + Send + Sync>) -> Error {
        Error::Host(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Host(error.into())
    }
}
