//! Exceptions and termination.
//!
//! A throw stores the exception in the VM and returns [`Throw`]. Termination travels the same way, but the guard
//! stays interrupted, and nothing catches while it is.

use crate::stack::Frame;
use crate::vm::Root;
use crate::{Attributes, Function, Kind, Known, Object, PropertyKey, Shape, Value, Vm, atom};
use hemi_base::Halt;
use hemi_bytecode::{Code, ParseError, Source};
use std::fmt::Display;
use std::sync::Arc;

/// Says that an exception is pending in the VM, or that the script is being terminated.
#[derive(Clone, Copy, Debug)]
pub struct Throw;

pub type JsResult<T> = Result<T, Throw>;

/// Why a script was ended from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Requested,
    HeapLimit,
    /// The engine or a host function panicked. The isolate runs nothing more.
    Panic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorType {
    Error,
    Aggregate,
    Range,
    Reference,
    Suppressed,
    Syntax,
    Type,
    Uri,
}

/// Where an exception was thrown.
#[derive(Clone, Debug)]
pub struct ThrowSite {
    pub source: Arc<Source>,
    pub offset: u32,
}

/// The longest text that an error message quotes.
const MAX_QUOTED: usize = 200;

impl Vm {
    pub fn throw(&mut self, exception: impl Into<Value>) -> Throw {
        self.set_root(Root::Thrower, Value::HOLE);
        self.parse_error_site = None;
        self.rethrow(exception.into())
    }

    /// Throws again what was caught, keeping the place where it was first thrown.
    pub fn rethrow(&mut self, exception: Value) -> Throw {
        self.set_root(Root::Exception, exception);
        Throw
    }

    /// Takes the exception out of a failed `result`. Termination stays an `Err`, and must be passed on.
    pub fn catch<T>(&mut self, result: JsResult<T>) -> JsResult<Result<T, Value>> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Throw) if self.guard.is_interrupted() => Err(Throw),
            Err(Throw) => Ok(Err(std::mem::replace(&mut self.roots[Root::Exception as usize], Value::UNDEFINED))),
        }
    }

    /// Where the last exception was thrown, if a script's code was involved.
    pub fn throw_site(&self) -> Option<ThrowSite> {
        self.parse_error_site.clone().or_else(|| {
            let script = self.roots[Root::Thrower as usize].downcast::<Function>(self)?.script(self)?;
            Some(ThrowSite { source: script.source.clone(), offset: script.code()?.source_offset(self.throw_offset) })
        })
    }

    /// Catches the pending exception, if the instruction at `offset` in `frame` has a handler: gives its offset and
    /// the exception.
    pub fn find_handler(&mut self, frame: Frame, offset: u32) -> Option<(&Code, u32, Value)> {
        let callee = frame.callee();
        if self.roots[Root::Thrower as usize].is_hole() && !callee.script(self)?.is_builtin {
            self.set_root(Root::Thrower, callee);
            self.throw_offset = offset;
        }
        let target = callee.script(self)?.code()?.handler_for(offset)?;
        self.entry_of(callee)
            .with(|entry| entry.feedback)
            .observation(self, target)
            .note(self, crate::abi::Seen::UNUSUAL);
        let exception = self.catch::<()>(Err(Throw)).ok()?.err()?;
        Some((callee.script(self)?.code()?, target, exception))
    }

    /// Fails on stack overflow and termination. Call it in every recursion, and in every loop whose length a script
    /// controls.
    #[inline(always)]
    pub fn poll(&mut self) -> JsResult<()> {
        self.guard.check().map_err(|halt| self.halt(halt))
    }

    /// Turns a failed guard check into a throw.
    #[cold]
    pub fn halt(&mut self, halt: Halt) -> Throw {
        match halt {
            Halt::StackOverflow => self.stack_overflow(),
            Halt::Interrupted => self.terminate(Termination::Requested),
            Halt::OutOfMemory => self.terminate(Termination::HeapLimit),
        }
    }

    pub fn terminate(&mut self, reason: Termination) -> Throw {
        if self.termination.is_none() || (reason == Termination::Panic && !self.is_poisoned) {
            self.termination = Some(reason);
        }
        self.is_poisoned |= reason == Termination::Panic;
        self.guard.interrupt();
        Throw
    }

    /// Ends the script at once, from code that cannot fail. What that code was doing stays half done, so the isolate
    /// runs nothing more.
    #[cold]
    pub(crate) fn abandon(&mut self, reason: Termination) -> ! {
        self.terminate(reason);
        self.is_poisoned = true;
        std::panic::resume_unwind(Box::new("the heap limit's reserve is used up"))
    }

    /// Why the script is being ended, if it is. With no script left on the stack, the isolate can run again.
    pub fn take_termination(&mut self) -> Option<Termination> {
        let reason = self.guard.is_interrupted().then(|| self.termination.unwrap_or(Termination::Requested))?;
        if !self.is_poisoned && self.frames().all(|(frame, _)| !frame.get(hemi_bytecode::Reg::CALLEE).is_object()) {
            self.termination = None;
            self.jobs.clear();
            self.guard.clear_interrupt();
        }
        Some(reason)
    }

    /// An error object with a `stack` and perhaps a `message`. The stack leaves out the frames down to `skip`'s.
    pub fn new_error_with_shape(&mut self, shape: Shape, message: Option<Value>, skip: Option<Value>) -> Object {
        let error = Object::with_shape(self, shape);
        self.init_stack(error, skip);
        message.inspect(|&message| error.init_property(self, atom::MESSAGE, message, Attributes::HIDDEN));
        error
    }

    pub fn new_error(&mut self, kind: ErrorType, message: &str) -> Object {
        let prototype = match kind {
            ErrorType::Error => Known::ErrorPrototype,
            ErrorType::Aggregate => Known::AggregateErrorPrototype,
            ErrorType::Range => Known::RangeErrorPrototype,
            ErrorType::Reference => Known::ReferenceErrorPrototype,
            ErrorType::Suppressed => Known::SuppressedErrorPrototype,
            ErrorType::Syntax => Known::SyntaxErrorPrototype,
            ErrorType::Type => Known::TypeErrorPrototype,
            ErrorType::Uri => Known::UriErrorPrototype,
        };
        let (shape, message) = (self.instance_shape(prototype, Kind::Error, Object::HEADER), self.string(message));
        self.new_error_with_shape(shape, Some(message.into()), None)
    }

    #[cold]
    #[inline(never)]
    pub fn throw_error(&mut self, kind: ErrorType, message: &dyn Display) -> Throw {
        let error = self.new_error(kind, &message.to_string());
        self.throw(error)
    }

    #[cold]
    pub fn type_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorType::Type, &message)
    }

    #[cold]
    pub fn range_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorType::Range, &message)
    }

    #[cold]
    pub fn syntax_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorType::Syntax, &message)
    }

    #[cold]
    pub fn reference_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorType::Reference, &message)
    }

    /// A `TypeError` whose message has a description of `culprit` in place of `{}`.
    #[cold]
    pub fn type_error_about(&mut self, message: &str, culprit: Value) -> Throw {
        let culprit = culprit.describe(self);
        self.type_error(message.replacen("{}", &culprit, 1))
    }

    /// The `TypeError` for a method that was called on the wrong kind of `this`.
    #[cold]
    pub fn incompatible_receiver(&mut self, method: &str, receiver: Value) -> Throw {
        self.type_error_about(&format!("Method {method} called on incompatible receiver {{}}"), receiver)
    }

    /// The `TypeError` for an assignment that `[[Set]]` refused.
    #[cold]
    pub(crate) fn failed_store(&mut self, base: Value, key: PropertyKey) -> Throw {
        let (name, described) = (key.describe(self), base.describe(self));
        let Some(object) = base.as_object() else {
            let type_name = PropertyKey::from(base.type_of(self)).describe(self);
            return self.type_error(format_args!("Cannot create property '{name}' on {type_name} '{described}'"));
        };
        let mut holder = Some(object);
        while let Some(object) = holder {
            if object.kind(self).is_proxy() {
                return self.type_error(format_args!("'set' on proxy: trap returned falsish for property '{name}'"));
            }
            match object.get_own_property(self, key) {
                Ok(Some(found)) if found.accessor().is_some() => {
                    return self
                        .type_error(format_args!("Cannot set property {name} of {described} which has only a getter"));
                }
                Ok(Some(found)) if !found.is_writable() || object.kind(self) == Kind::Namespace => {
                    return self.type_error(format_args!(
                        "Cannot assign to read only property '{name}' of object '{described}'"
                    ));
                }
                _ => holder = object.shape(self).prototype(self),
            }
        }
        self.type_error(format_args!("Cannot add property {name}, object is not extensible"))
    }

    #[cold]
    pub(crate) fn throw_parse_error(&mut self, source: &Arc<Source>, error: ParseError) -> Throw {
        match error {
            ParseError::Halt(halt) => self.halt(halt),
            ParseError::Syntax { message, span } => {
                self.syntax_error(message);
                self.parse_error_site = Some(ThrowSite { source: source.clone(), offset: span.start });
                Throw
            }
        }
    }
}

fn shorten(text: hemi_base::Text, max_len: usize) -> String {
    let shown = text.slice(0..text.len().min(max_len));
    format!("{shown}{}", if shown.len() < text.len() { "..." } else { "" })
}

impl Value {
    /// Text for an error message. It runs no JavaScript.
    pub fn describe(self, vm: &mut Vm) -> String {
        let quote = |text: hemi_base::Text| shorten(text, MAX_QUOTED);
        if let Some(symbol) = self.as_symbol() {
            let description = symbol.description(vm).map_or_else(String::new, |text| quote(text.to_text(vm)));
            return if symbol.is_private(vm) { description } else { format!("Symbol({description})") };
        }
        let Some(object) = self.as_object() else {
            return self.to_string(vm).map_or_else(|_| String::new(), |string| quote(string.to_text(vm)));
        };
        match self.downcast::<Function>(vm).and_then(|function| function.script(vm)) {
            Some(script) if !script.is_builtin => quote(script.source.text(script.span).as_text()),
            _ if object.kind(vm) == Kind::Array => "[object Array]".to_owned(),
            _ => format!("#<{}>", object.constructor_name(vm).unwrap_or_else(|| "Object".to_owned())),
        }
    }
}

impl Object {
    /// A string-valued data property that is not empty, found without running JavaScript.
    pub fn peek_text(self, vm: &mut Vm, name: crate::Name) -> Option<String> {
        Some(self.peek(vm, name)?.as_string()?.to_rust_string(vm)).filter(|text| !text.is_empty())
    }

    /// [`Object::peek_text`] for a name in a message or a stack trace, where a long one is cut short.
    pub(crate) fn peek_name(self, vm: &mut Vm, name: crate::Name) -> Option<String> {
        Some(shorten(self.peek(vm, name)?.as_string()?.to_text(vm), MAX_QUOTED)).filter(|text| !text.is_empty())
    }

    pub fn constructor_name(self, vm: &mut Vm) -> Option<String> {
        self.peek(vm, atom::CONSTRUCTOR)?.as_object()?.peek_name(vm, atom::NAME)
    }
}
