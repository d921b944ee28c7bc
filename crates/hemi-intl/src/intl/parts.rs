//! Formatted text that knows what each piece of it is: the result of both `format` and `formatToParts`.

use super::record::Record;
use crate::to_js::ToJs;
use hemi_vm::{Array, JsResult, Value, Vm};

pub const LITERAL: &str = "literal";

/// A third property of a part, such as `("unit", "day")`.
pub type Label = (&'static str, &'static str);

pub const SHARED: Label = ("source", "shared");
pub const START: Label = ("source", "startRange");
pub const END: Label = ("source", "endRange");

#[derive(Clone, PartialEq)]
struct Part {
    kind: &'static str,
    label: Option<Label>,
    end: usize,
}

#[derive(Clone, Default, PartialEq)]
pub struct Parts {
    pub text: String,
    parts: Vec<Part>,
    /// What the parts that are pushed next will have.
    pub label: Option<Label>,
}

/// Whether a method returns the string or its parts.
#[derive(Clone, Copy)]
pub enum Output {
    Text,
    Parts,
}

impl Parts {
    pub fn push(&mut self, kind: &'static str, text: &str) {
        self.text.push_str(text);
        self.close(kind);
    }

    /// Makes a part even if `text` is empty.
    pub fn push_whole(&mut self, kind: &'static str, text: &str) {
        self.text.push_str(text);
        self.parts.push(Part { kind, label: self.label, end: self.text.len() });
    }

    /// Makes a part of what was added to `text` since the last one, if anything.
    pub fn close(&mut self, kind: &'static str) {
        let (end, label) = (self.text.len(), self.label);
        match self.parts.last_mut() {
            Some(last) if kind == LITERAL && (last.kind, last.label) == (kind, label) => last.end = end,
            last if last.as_ref().map_or(0, |last| last.end) == end => {}
            _ => self.parts.push(Part { kind, label, end }),
        }
    }

    /// Spaces and direction marks around `text` become literals.
    pub fn push_trimmed(&mut self, kind: &'static str, text: &str) {
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}');
        let rest = text.trim_start_matches(is_padding);
        let core = rest.trim_end_matches(is_padding);
        self.push(LITERAL, &text[..text.len() - rest.len()]);
        self.push(kind, core);
        self.push(LITERAL, &rest[core.len()..]);
    }

    /// The parts of `other` keep their labels if they have any.
    pub fn append(&mut self, other: &Parts) {
        let outer = self.label;
        for (part, text) in other.iter() {
            self.label = part.label.or(outer);
            self.push(part.kind, text);
        }
        self.label = outer;
    }

    /// Runs `write` with another label.
    pub fn labelled(&mut self, label: Label, write: impl FnOnce(&mut Parts)) {
        let outer = self.label.replace(label);
        write(self);
        self.label = outer;
    }

    /// Writes a CLDR pattern, whose own text is of `kind`. `argument` writes `{0}` and its kind.
    pub fn template(&mut self, pattern: &str, kind: &'static str, mut argument: impl FnMut(&mut Parts, usize)) {
        for piece in pieces(pattern) {
            match piece {
                Piece::Text(text) => self.push_trimmed(kind, text),
                Piece::Argument(index) => argument(self, index),
            }
        }
    }

    fn iter(&self) -> impl Iterator<Item = (&Part, &str)> {
        self.parts.iter().scan(0, |start, part| Some((part, &self.text[std::mem::replace(start, part.end)..part.end])))
    }

    pub fn output(self, vm: &mut Vm, output: Output) -> JsResult<Value> {
        if let Output::Text = output {
            return self.text.to_js(vm);
        }
        let array = Array::new(vm);
        for (part, text) in self.iter() {
            let mut record = Record::new(vm).with("type", part.kind).with("value", text);
            if let Some((key, value)) = part.label {
                record = record.with(key, value);
            }
            let record = record.finish()?;
            array.push(vm, record)?;
        }
        Ok(array.into())
    }
}

enum Piece<'a> {
    Text(&'a str),
    Argument(usize),
}

fn pieces(mut pattern: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, len) = match pattern.as_bytes() {
            [] => return None,
            [b'{', digit @ b'0'..=b'9', b'}', ..] => (Piece::Argument(usize::from(digit - b'0')), 3),
            [_, rest @ ..] => {
                let len = rest.iter().position(|&byte| byte == b'{').unwrap_or(rest.len()) + 1;
                (Piece::Text(&pattern[..len]), len)
            }
        };
        pattern = &pattern[len..];
        Some(piece)
    })
}

/// Puts `arguments` in place of `{0}` and its kind.
pub fn fill(pattern: &str, arguments: &[&str]) -> String {
    let text = |piece| match piece {
        Piece::Text(text) => text,
        Piece::Argument(index) => arguments[index],
    };
    pieces(pattern).map(text).collect()
}
