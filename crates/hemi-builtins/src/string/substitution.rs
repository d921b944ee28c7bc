//! What `replace` puts in place of a match, and the string that it builds.

use hemi_base::{CodeUnit, with_units};
use hemi_vm::{FlatString, JsResult, JsString, PropertyKey, StringBuilder, Value, ValueVec, Vm};
use smallvec::SmallVec;
use std::ops::Range;

/// One match, from whichever kind of search.
pub trait Match {
    /// Where it lies in the subject. A script's own `exec` can make it end beyond that.
    fn range(&self) -> Range<u32>;

    /// The number of captures, with the whole match as capture 0.
    fn capture_count(&self) -> u32;

    /// A string, or `undefined`.
    fn capture(&self, vm: &mut Vm, subject: FlatString, index: u32) -> Value;

    /// The object with the named captures, or `undefined`.
    fn groups(&self, vm: &mut Vm, subject: FlatString) -> JsResult<Value>;
}

/// A match of a plain string.
impl Match for Range<u32> {
    #[inline]
    fn range(&self) -> Range<u32> {
        self.clone()
    }

    #[inline]
    fn capture_count(&self) -> u32 {
        1
    }

    #[inline]
    fn capture(&self, vm: &mut Vm, subject: FlatString, _: u32) -> Value {
        subject.substring(vm, self.clone()).into()
    }

    #[inline]
    fn groups(&self, _: &mut Vm, _: FlatString) -> JsResult<Value> {
        Ok(Value::UNDEFINED)
    }
}

/// The second argument of `replace`.
#[derive(Clone, Copy)]
pub enum Replacement {
    Function(Value),
    /// A string with no `$`.
    Text(FlatString),
    Template(FlatString),
}

impl Replacement {
    #[inline]
    pub fn new(vm: &mut Vm, value: Value) -> JsResult<Replacement> {
        if value.is_callable(vm) {
            return Ok(Replacement::Function(value));
        }
        let string = value.to_string(vm)?.flatten(vm);
        let has_dollar = position_of(vm, string, b'$', 0).is_some();
        Ok(if has_dollar { Replacement::Template(string) } else { Replacement::Text(string) })
    }

    #[inline]
    fn evaluate(self, vm: &mut Vm, subject: FlatString, found: &impl Match) -> JsResult<JsString> {
        match self {
            Replacement::Text(text) => Ok(*text),
            Replacement::Function(function) => call(vm, function, subject, found),
            Replacement::Template(template) => {
                let mut output = StringBuilder::default();
                expand(vm, &mut output, template, subject, found)?;
                output.finish(vm)
            }
        }
    }

    /// `subject` with one match replaced. What lies around the match is shared, not copied.
    pub fn replace_once(self, vm: &mut Vm, subject: FlatString, found: &impl Match) -> JsResult<JsString> {
        let (middle, range) = (self.evaluate(vm, subject, found)?, found.range());
        let (before, after) =
            (subject.substring(vm, 0..range.start), subject.substring(vm, range.end..subject.len(vm)));
        before.concat(vm, middle)?.concat(vm, after)
    }
}

/// A subject with some of its matches replaced so far.
pub struct Rewrite {
    subject: FlatString,
    replacement: Replacement,
    output: StringBuilder,
    /// How much of the subject `output` accounts for.
    consumed: u32,
}

impl Rewrite {
    #[inline]
    pub fn new(subject: FlatString, replacement: Replacement) -> Rewrite {
        Rewrite { subject, replacement, output: StringBuilder::default(), consumed: 0 }
    }

    #[inline]
    pub fn replace(&mut self, vm: &mut Vm, found: &impl Match) -> JsResult<()> {
        vm.poll()?;
        let range = found.range();
        if range.start < self.consumed {
            // Only a script's own `exec` goes backward. The replacement is worked out, and then not used.
            return self.replacement.evaluate(vm, self.subject, found).map(drop);
        }
        self.output.push_range(vm, self.subject, self.consumed..range.start)?;
        self.consumed = range.end;
        if let Replacement::Template(template) = self.replacement {
            return expand(vm, &mut self.output, template, self.subject, found);
        }
        let string = self.replacement.evaluate(vm, self.subject, found)?;
        self.output.push(vm, string)
    }

    #[inline]
    pub fn finish(&mut self, vm: &mut Vm) -> JsResult<JsString> {
        let len = self.subject.len(vm);
        if self.output.text.is_empty() {
            return Ok(self.subject.substring(vm, self.consumed.min(len)..len));
        }
        self.output.push_range(vm, self.subject, self.consumed..len)?;
        self.output.finish(vm)
    }
}

fn call(vm: &mut Vm, function: Value, subject: FlatString, found: &impl Match) -> JsResult<JsString> {
    let last = [found.range().start.into(), subject.into(), found.groups(vm, subject)?];
    let last = &last[..if last[2].is_undefined() { 2 } else { 3 }];
    let count = found.capture_count();
    // The collector sees these only while they are on the stack.
    let mut few = SmallVec::<[Value; 16]>::new();
    let result = if count as usize + last.len() <= few.inline_size() {
        (0..count).for_each(|index| few.push(found.capture(vm, subject, index)));
        few.extend_from_slice(last);
        vm.call(function, Value::UNDEFINED, &few)?
    } else {
        let mut many = ValueVec::default();
        for index in 0..count {
            let capture = found.capture(vm, subject, index);
            many.push(vm, capture)?;
        }
        last.iter().try_for_each(|&value| many.push(vm, value))?;
        vm.call_with_list(function, Value::UNDEFINED, &many)?
    };
    result.to_string(vm)
}

#[inline]
fn position_of(vm: &Vm, string: FlatString, wanted: u8, from: u32) -> Option<u32> {
    let is_wanted = |unit: u16| unit == wanted.into();
    let index = with_units!(string.text(vm), |units| units[from as usize..].iter().position(|it| is_wanted(it.unit())));
    index.map(|index| from + index as u32)
}

/// <https://tc39.es/ecma262/#sec-getsubstitution>
fn expand(
    vm: &mut Vm,
    output: &mut StringBuilder,
    template: FlatString,
    subject: FlatString,
    found: &impl Match,
) -> JsResult<()> {
    let (range, mut groups) = (found.range(), None);
    let tail = range.end.min(subject.len(vm))..subject.len(vm);
    // `template[copied..next]` is literal text that has not been written yet.
    let (mut copied, mut next) = (0, 0);
    let mut has_closing_bracket = true;
    while let Some(dollar) = position_of(vm, template, b'$', next) {
        vm.poll()?;
        next = dollar + 1;
        let ascii_at = |index: u32| template.text(vm).get(index as usize).and_then(|unit| u8::try_from(unit).ok());
        let (piece, end) = match (ascii_at(dollar + 1), ascii_at(dollar + 2)) {
            (Some(b'$'), _) => (JsString::from_latin1_char(b'$').into(), dollar + 2),
            (Some(b'&'), _) => (found.capture(vm, subject, 0), dollar + 2),
            (Some(b'`'), _) => (subject.substring(vm, 0..range.start).into(), dollar + 2),
            (Some(b'\''), _) => (subject.substring(vm, tail.clone()).into(), dollar + 2),
            (Some(first @ b'0'..=b'9'), second) => {
                let first = u32::from(first - b'0');
                let both = second.filter(u8::is_ascii_digit).map(|second| first * 10 + u32::from(second - b'0'));
                let (index, len) = both.filter(|&both| both < found.capture_count()).map_or((first, 2), |it| (it, 3));
                if !(1..found.capture_count()).contains(&index) {
                    continue;
                }
                (found.capture(vm, subject, index), dollar + len)
            }
            (Some(b'<'), _) if has_closing_bracket => {
                let groups = match groups {
                    Some(groups) => groups,
                    None => *groups.insert(found.groups(vm, subject)?),
                };
                let close = if groups.is_undefined() { None } else { position_of(vm, template, b'>', dollar) };
                let Some(close) = close else {
                    has_closing_bracket = false;
                    continue;
                };
                let name = template.substring(vm, dollar + 2..close);
                let key = PropertyKey::from_string(vm, name);
                (groups.get(vm, key)?, close + 1)
            }
            _ => continue,
        };
        output.push_range(vm, template, copied..dollar)?;
        if !piece.is_undefined() {
            let piece = piece.to_string(vm)?;
            output.push(vm, piece)?;
        }
        (copied, next) = (end, end);
    }
    output.push_range(vm, template, copied..template.len(vm))
}
