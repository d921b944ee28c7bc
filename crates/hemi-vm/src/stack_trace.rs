//! Stack traces. Frames are captured when an error is made, and formatted only if its `stack` is read.

use crate::{
    Attributes, Function, JsResult, JsString, Kind, Known, Location, Object, OwnProperty, Source, Value, ValueArray,
    Vm, atom,
};
use hemi_base::TextBuf;
use hemi_bytecode::{FunctionKind, Reg};
use std::fmt::{self, Write};
use std::sync::Arc;

/// A captured stack starts with the error's name and message; each frame is a callee, `this` and a bytecode offset.
const HEADER_LEN: u32 = 2;
const FRAME_LEN: u32 = 3;
const MAX_FRAMES: f64 = 200.0;

#[derive(Clone, Debug)]
pub struct StackFrame {
    /// As a trace shows it: `Type.method`, `new Class`, or empty.
    pub function: String,
    /// `None` for builtins.
    pub place: Option<(Arc<Source>, Location)>,
}

impl fmt::Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match &self.place {
            Some((source, at)) => format!("{}:{}:{}", source.name(), at.line, at.column),
            None => "<anonymous>".to_owned(),
        };
        if self.function.is_empty() { f.write_str(&place) } else { write!(f, "{} ({place})", self.function) }
    }
}

impl Vm {
    /// What the `stack` slot of `error` holds until it is read.
    pub(crate) fn capture_stack(&mut self, error: Object, skip: Option<Value>) -> Value {
        let limit = self.known(Known::Error).peek(self, atom::STACK_TRACE_LIMIT).and_then(Value::as_number);
        let Some(limit) = limit else { return Value::UNDEFINED };
        let header = [atom::NAME, atom::MESSAGE].map(|name| error.peek(self, name).unwrap_or(Value::UNDEFINED));
        let skipped = skip.map_or(0, |skip| {
            self.frames().position(|(frame, _)| frame.get(Reg::CALLEE) == skip).map_or(usize::MAX, |index| index + 1)
        });
        // Frames are not values, and they outlast the allocation below.
        let frames = self.frames().skip(skipped).filter(|(frame, _)| frame.get(Reg::CALLEE).is_object());
        let frames: Vec<_> = frames.take(limit.min(MAX_FRAMES) as usize).collect();
        let captured = ValueArray::new(self, HEADER_LEN + frames.len() as u32 * FRAME_LEN);
        let values = frames.into_iter().flat_map(|(frame, position)| {
            [frame.get(Reg::CALLEE), frame.get(Reg::THIS), position.offset().unwrap_or(0).into()]
        });
        (0..).zip(header.into_iter().chain(values)).for_each(|(index, value)| captured.set(self, index, value));
        captured.into()
    }

    /// `Error.captureStackTrace`: gives `object` a `stack` that leaves out the frames down to `skip`'s.
    pub fn install_stack(&mut self, object: Object, skip: Value) -> JsResult<()> {
        object.define_or_throw(self, atom::STACK, crate::Descriptor::data(Value::UNDEFINED, Attributes::HIDDEN))?;
        let stack = self.capture_stack(object, Some(skip));
        if let Some(slot) = object.find_named(self, atom::STACK) {
            object.redefine_named(
                self,
                atom::STACK,
                slot,
                OwnProperty::new(stack, slot.attributes | Attributes::DEFERRED),
            );
        }
        Ok(())
    }

    fn describe_frame(&mut self, callee: Function, this: Value, offset: u32) -> StackFrame {
        let script = callee.script(self).cloned();
        let mut function = callee.peek_text(self, atom::NAME).unwrap_or_default();
        let receiver = this.as_object().filter(|object| object.kind(self) != Kind::Global);
        if script
            .as_ref()
            .is_some_and(|script| matches!(script.kind, FunctionKind::BaseClass | FunctionKind::DerivedClass))
        {
            function.insert_str(0, "new ");
        } else if let Some(receiver) = receiver {
            let own_name = receiver.is_callable(self).then(|| receiver.peek_text(self, atom::NAME)).flatten();
            let type_name = own_name.or_else(|| receiver.constructor_name(self)).unwrap_or_else(|| "Object".to_owned());
            function = match function.as_str() {
                "" => format!("{type_name}.<anonymous>"),
                name if name == type_name => format!("new {name}"),
                name => format!("{type_name}.{name}"),
            };
        }
        let place = script.filter(|script| !script.is_builtin).map(|script| {
            let offset = script.code().map_or(script.span.start, |code| code.source_offset(offset));
            (script.source.clone(), script.source.locate(offset))
        });
        StackFrame { function, place }
    }

    pub(crate) fn format_captured_stack(&mut self, captured: ValueArray) -> JsString {
        let [name, message] = [0, 1].map(|index| captured.get(self, index).as_string());
        let mut text = name.map_or_else(|| "Error".into(), |name| TextBuf::from(name.to_text(self)));
        if let Some(message) = message.filter(|message| !message.is_empty(self)) {
            text.push_str(if text.is_empty() { "" } else { ": " });
            text.push_text(message.to_text(self));
        }
        for index in (HEADER_LEN..captured.len(self)).step_by(FRAME_LEN as usize) {
            let [callee, this, offset] = [0, 1, 2].map(|field| captured.get(self, index + field));
            let frame = self.describe_frame(callee.assume(), this, offset.payload());
            let _ = write!(text, "\n    at {frame}");
        }
        text.truncate(JsString::MAX_LEN as usize);
        JsString::copy_of(self, text.as_text())
    }
}
