use crate::{Global, HandleScope};
use hemi_vm::{ErrorType, Termination, Throw, ThrowSite, Value, Vm, atom};
use std::fmt;

/// Why JavaScript did not finish.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// Something was thrown and not caught.
    Exception(Box<Exception>),
    /// For a native function to return: it becomes a JavaScript `Error` with this message.
    Message(String),
    /// The same, for a `TypeError`.
    Type(String),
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

impl Error {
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
        let location = location.or_else(|| value.as_object()?.creation_site(vm)).map(SourceLocation::new);
        let summary = summarize(vm, value);
        let stack = value.as_object().and_then(|error| error.peek_stack(vm, &summary));
        Error::Exception(Box::new(Exception {
            value: Global::from_value(vm, scope.owner, value),
            summary,
            stack,
            location,
        }))
    }

    /// For a value that was thrown some time ago.
    pub(crate) fn thrown(scope: &mut HandleScope<'_>, value: Value) -> Error {
        let thrown = scope.vm.throw(value);
        Error::take(scope, thrown)
    }

    /// Makes this pending in the VM again.
    pub(crate) fn throw(self, scope: &mut HandleScope<'_>) -> Throw {
        let vm = &mut *scope.vm;
        match self {
            Error::Exception(exception) => {
                let value = exception.value.value(vm, scope.owner);
                vm.rethrow(value)
            }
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
            Error::Message(message) | Error::Type(message) => message,
            Error::Terminated => "the script was terminated",
            Error::TimedOut => "the script timed out",
            Error::HeapLimit => "the script reached the heap limit",
            Error::Panicked => "the isolate was stopped by a panic",
        })
    }
}

impl std::error::Error for Error {}
