//! Stack traces, as <https://v8.dev/docs/stack-trace-api> describes them.
//!
//! Making an error only copies a few words for each frame to a private property. The `stack` accessor, which is the
//! library's, turns them into text when it is first read.

mod async_frames;
mod call_site;

pub use async_frames::CombinatorElement;
pub use call_site::CallSite;

use crate::object::Growth;
use crate::stack::{Frame, Position};
use crate::vm::Root;
use crate::{
    Accessor, Attributes, Descriptor, Function, FunctionKind, JsResult, Known, Name, Object, OwnProperty, Symbol,
    ThrowSite, Value, ValueArray, Vm, atom,
};
use call_site::Flags;
use hemi_base::TextBuf;
use hemi_bytecode::{Opcode, Reg};
use std::fmt::Write;

const MAX_FRAMES: f64 = 200.0;
const STACK_ATTRIBUTES: Attributes = Attributes::ACCESSOR.union(Attributes::CONFIGURABLE);

/// Captured frames, innermost first.
#[derive(Clone, Copy)]
pub struct Trace(ValueArray);

/// What the `stack` accessor finds.
#[derive(Clone, Copy)]
pub enum Stack {
    Captured(Trace),
    /// What it was formatted as, or set to.
    Value(Value),
}

impl Trace {
    fn with_len(vm: &mut Vm, len: u32) -> Trace {
        Trace(ValueArray::new(vm, len * CallSite::WORDS))
    }

    pub fn len(self, vm: &Vm) -> u32 {
        self.0.len(vm) / CallSite::WORDS
    }

    pub fn get(self, vm: &Vm, index: u32) -> CallSite {
        CallSite::from_words(std::array::from_fn(|word| self.0.get(vm, index * CallSite::WORDS + word as u32)))
    }

    fn set(self, vm: &Vm, index: u32, site: CallSite) {
        (index * CallSite::WORDS..).zip(site.to_words()).for_each(|(at, word)| self.0.set(vm, at, word));
    }

    /// Appends a line for each frame.
    pub fn write(self, vm: &mut Vm, text: &mut TextBuf) {
        /// Each frame may repeat a name that is as long as a source.
        const MAX_TEXT: usize = 1 << 20;
        let start = text.len();
        for index in 0..self.len(vm) {
            if text.len() - start > MAX_TEXT {
                break;
            }
            _ = write!(text, "\n    at {}", self.get(vm, index).describe(vm));
        }
    }
}

impl Vm {
    /// The frames below that of `skip`, and then the async functions that wait for them.
    fn capture_stack(&mut self, skip: Option<Value>) -> Stack {
        let limit = self.known(Known::Error).peek(self, atom::STACK_TRACE_LIMIT).and_then(Value::as_number);
        let Some(limit) = limit.map(|limit| limit.clamp(0.0, MAX_FRAMES) as u32) else {
            return Stack::Value(Value::UNDEFINED);
        };
        let skipped = skip.map_or(Some(0), |skip| {
            self.frames().position(|(frame, _)| frame.get(Reg::CALLEE) == skip).map(|index| index + 1)
        });
        let Some(skipped) = skipped else { return Stack::Captured(Trace(ValueArray::EMPTY)) };
        let shown =
            |vm: &Vm| vm.frames().skip(skipped).filter(|&(frame, _)| is_shown(vm, frame)).take(limit as usize).count();
        let len = shown(self) as u32;
        let waiting = self.async_frames(limit - len);
        let trace = Trace::with_len(self, len + waiting.len(self));
        let mut frames = self.frames().skip(skipped).peekable();
        let (mut index, mut flags) = (0, Flags::empty());
        while let Some((frame, position)) = frames.next().filter(|_| index < len) {
            if is_shown(self, frame) {
                let script = frame.callee().script(self);
                flags |= if script.is_some_and(|it| it.is_strict && !it.is_builtin) { Flags::STRICT } else { flags };
                let is_class =
                    script.is_some_and(|it| matches!(it.kind, FunctionKind::BaseClass | FunctionKind::DerivedClass));
                flags.set(
                    Flags::CONSTRUCTOR,
                    is_class || frames.peek().is_some_and(|&caller| is_constructing(self, caller)),
                );
                let (this, offset) = (frame.get(Reg::THIS).or_undefined(), position.offset().unwrap_or(0));
                trace.set(self, index, CallSite { function: frame.callee(), this, offset, flags });
                index += 1;
            }
        }
        (0..waiting.len(self)).for_each(|index| trace.set(self, len + index, waiting.get(self, index)));
        Stack::Captured(trace)
    }

    /// The private name under which an object keeps its [`Stack`].
    fn stack_key(&mut self) -> Name {
        if self.roots[Root::StackKey as usize].is_hole() {
            let key = Symbol::new_private(self, atom::STACK.string());
            self.set_root(Root::StackKey, key);
        }
        self.root(Root::StackKey)
    }

    /// Gives an error that scripts have not seen a `stack`, which leaves out the frames down to `skip`'s.
    pub(crate) fn init_stack(&mut self, error: Object, skip: Option<Value>) {
        let (getter, setter) = (self.known(Known::StackGetter), self.known(Known::StackSetter));
        let accessor = Accessor::new(self, getter.into(), setter.into());
        error.init_property(self, atom::STACK, accessor, STACK_ATTRIBUTES);
        let stack = self.capture_stack(skip);
        error.set_stack(self, stack);
    }

    /// `Error.captureStackTrace`
    pub fn install_stack(&mut self, object: Object, skip: Value) -> JsResult<()> {
        let [get, set] = [Known::StackGetter, Known::StackSetter].map(|id| Some(self.known(id).into()));
        let descriptor =
            Descriptor { get, set, enumerable: Some(false), configurable: Some(true), ..Descriptor::default() };
        object.define_or_throw(self, atom::STACK, descriptor)?;
        let stack = self.capture_stack(Some(skip));
        object.set_stack(self, stack);
        Ok(())
    }
}

/// The library's helper functions are left out. Unlike its methods, they are called with no `this`.
fn is_shown(vm: &Vm, frame: Frame) -> bool {
    let Some(function) = frame.get(Reg::CALLEE).downcast::<Function>(vm) else { return false };
    match function.script(vm) {
        Some(script) => !script.is_builtin || !frame.get(Reg::THIS).is_undefined(),
        None => function.builtin(vm).is_some_and(|it| !it.name.is_empty() && !it.name.starts_with('$')),
    }
}

fn is_constructing(vm: &Vm, (frame, position): (Frame, Position)) -> bool {
    let opcode = || {
        let offset = position.offset()?;
        frame.callee().script(vm)?.code()?.bytes.get(offset as usize).copied()
    };
    opcode().is_some_and(|opcode| opcode == Opcode::Construct as u8 || opcode == Opcode::ConstructSpread as u8)
}

impl Object {
    /// The stack of this object or of the nearest prototype that has one, with its holder.
    pub fn find_stack(self, vm: &mut Vm) -> Option<(Object, Stack)> {
        let (key, mut holder) = (vm.stack_key(), self);
        loop {
            if let Some(value) = holder.find_named(vm, key).map(|slot| slot.raw(vm)) {
                let is_captured = value.internal_kind(vm).is_some();
                return Some((
                    holder,
                    if is_captured { Stack::Captured(Trace(value.assume())) } else { Stack::Value(value) },
                ));
            }
            holder = holder.shape(vm).prototype(vm)?;
        }
    }

    pub fn set_stack(self, vm: &mut Vm, stack: Stack) {
        let value = match stack {
            Stack::Captured(trace) => trace.0.into(),
            Stack::Value(value) => value,
        };
        let key = vm.stack_key();
        match self.find_named(vm, key) {
            Some(slot) => slot.set_raw(vm, value),
            None => self.add_named(vm, key, OwnProperty::new(value, Attributes::empty()), Growth::Named),
        }
    }

    /// The `stack` if it is a string, or else `header` and the captured frames. This runs no JavaScript.
    pub fn peek_stack(self, vm: &mut Vm, header: &str) -> Option<String> {
        self.peek_text(vm, atom::STACK).or_else(|| match self.find_stack(vm)?.1 {
            Stack::Value(value) => Some(value.as_string()?.to_rust_string(vm)),
            Stack::Captured(trace) => {
                let mut text = TextBuf::from(header);
                trace.write(vm, &mut text);
                Some(text.as_text().to_string())
            }
        })
    }

    /// Where an error was made, unless its `stack` has been read.
    pub fn creation_site(self, vm: &mut Vm) -> Option<ThrowSite> {
        let (_, Stack::Captured(trace)) = self.find_stack(vm)? else { return None };
        (0..trace.len(vm)).find_map(|index| trace.get(vm, index).place(vm))
    }
}
