//! <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.split%>

use super::exec::{Captures, regexp_exec};
use super::object::RegExp;
use super::pattern::{OffsetBuffer, Pattern, advance};
use super::protocol::Letters;
use crate::string::substitution::Match;
use hemi_vm::{Array, FlatString, JsResult, JsString, Known, Object, Value, Vm, atom};

/// The second argument of `split`.
#[inline]
pub fn split_limit(vm: &mut Vm, limit: Value) -> JsResult<u32> {
    if limit.is_undefined() { Ok(u32::MAX) } else { limit.to_uint32(vm) }
}

pub fn split(vm: &mut Vm, object: Object, string: Value, limit: Value) -> JsResult<Value> {
    let (subject, default) = (string.to_string(vm)?.flatten(vm), vm.known(Known::RegExp));
    let constructor = object.species_constructor(vm, default)?;
    // Converting any other limit could run a script.
    if let Some(regexp) = RegExp::unmodified(vm, object).filter(|_| constructor == default && !limit.is_object()) {
        let parts = Parts::new(vm, subject, limit)?;
        return split_unmodified(vm, regexp.pattern(vm), parts).map(Value::from);
    }
    let letters = Letters::of(vm, object)?;
    let sticky = if letters.is_sticky { JsString::EMPTY } else { JsString::from_latin1_char(b'y') };
    let flags = letters.string.concat(vm, sticky)?;
    let splitter = vm.construct(constructor, &[object.into(), flags.into()])?;
    let parts = Parts::new(vm, subject, limit)?;
    split_by_exec(vm, splitter, parts, letters.is_unicode).map(Value::from)
}

/// The result so far.
struct Parts {
    array: Array,
    limit: u32,
    subject: FlatString,
    /// Where the next part starts.
    start: u32,
}

impl Parts {
    fn new(vm: &mut Vm, subject: FlatString, limit: Value) -> JsResult<Parts> {
        Ok(Parts { limit: split_limit(vm, limit)?, array: Array::new(vm), subject, start: 0 })
    }

    #[inline]
    fn has_room(&self, vm: &Vm) -> bool {
        self.array.length(vm) < self.limit
    }

    /// Ends a part at `end`, and starts another at `next`.
    #[inline]
    fn cut(&mut self, vm: &mut Vm, end: u32, next: u32) -> JsResult<()> {
        let part = self.subject.substring(vm, self.start..end.max(self.start));
        self.start = next;
        self.array.push(vm, part)
    }

    fn finish(mut self, vm: &mut Vm) -> JsResult<Array> {
        if self.has_room(vm) {
            self.cut(vm, self.subject.len(vm), 0)?;
        }
        Ok(self.array)
    }
}

/// Searching finds the same match as trying a sticky copy at each position in turn, and no script sees that copy.
fn split_unmodified(vm: &mut Vm, pattern: Pattern, mut parts: Parts) -> JsResult<Array> {
    let (subject, len) = (parts.subject, parts.subject.len(vm));
    let mut buffer = OffsetBuffer::default();
    let offsets = pattern.offsets_in(vm, &mut buffer);
    if len == 0 && parts.has_room(vm) && pattern.find(vm, subject, 0, false, offsets)? {
        return Ok(parts.array);
    }
    let mut from = 0;
    while from < len && parts.has_room(vm) && pattern.find(vm, subject, from, false, offsets)? && offsets[0] < len {
        vm.poll()?;
        if offsets[1] == parts.start {
            from = advance(vm, subject, from.into(), pattern.flags(vm).is_unicode()) as u32;
            continue;
        }
        parts.cut(vm, offsets[0], offsets[1])?;
        from = parts.start;
        let found = Captures { pattern, offsets };
        for index in (1..found.capture_count()).take((parts.limit - parts.array.length(vm)) as usize) {
            let capture = found.capture(vm, subject, index);
            parts.array.push(vm, capture)?;
        }
    }
    parts.finish(vm)
}

fn split_by_exec(vm: &mut Vm, splitter: Object, mut parts: Parts, is_unicode: bool) -> JsResult<Array> {
    let (subject, len) = (parts.subject, parts.subject.len(vm));
    if len == 0 && parts.has_room(vm) && regexp_exec(vm, splitter, subject)?.is_some() {
        return Ok(parts.array);
    }
    let mut from = 0;
    while from < len && parts.has_room(vm) {
        vm.poll()?;
        splitter.set(vm, atom::LAST_INDEX, from)?;
        let result = regexp_exec(vm, splitter, subject)?;
        let end = match result {
            Some(_) => splitter.get(vm, atom::LAST_INDEX)?.to_length(vm)?.min(len.into()) as u32,
            None => parts.start,
        };
        let Some(result) = result.filter(|_| end != parts.start) else {
            from = advance(vm, subject, from.into(), is_unicode) as u32;
            continue;
        };
        parts.cut(vm, from, end)?;
        from = end;
        let count = if parts.has_room(vm) { result.length_of_array_like(vm)? } else { 0 };
        for index in (1..count).take((parts.limit - parts.array.length(vm)) as usize) {
            vm.poll()?;
            let capture = result.get_index(vm, index)?;
            parts.array.push(vm, capture)?;
        }
    }
    parts.finish(vm)
}
