//! The methods under well-known symbols that strings hand their work to, and `match` and `search` themselves.

use super::exec::{regexp_exec, this_object};
use super::object::RegExp;
use super::pattern::{OffsetBuffer, advance};
use super::{match_all, replace, split};
use hemi_regexp::Flags;
use hemi_vm::{Args, Array, FlatString, JsResult, JsString, Name, Object, Value, Vm, atom, symbol};

pub struct Protocol {
    pub symbol: Name,
    /// The number of arguments.
    pub length: u8,
    /// The original method, given its `this` and arguments.
    pub body: fn(&mut Vm, Object, Value, Value) -> JsResult<Value>,
    name: &'static str,
}

pub const MATCH: Protocol =
    Protocol { symbol: symbol::MATCH, length: 1, body: match_, name: "RegExp.prototype.@@match" };
pub const MATCH_ALL: Protocol =
    Protocol { symbol: symbol::MATCH_ALL, length: 1, body: match_all::match_all, name: "RegExp.prototype.@@matchAll" };
pub const REPLACE: Protocol =
    Protocol { symbol: symbol::REPLACE, length: 2, body: replace::replace, name: "RegExp.prototype.@@replace" };
pub const SEARCH: Protocol =
    Protocol { symbol: symbol::SEARCH, length: 1, body: search, name: "RegExp.prototype.@@search" };
pub const SPLIT: Protocol =
    Protocol { symbol: symbol::SPLIT, length: 2, body: split::split, name: "RegExp.prototype.@@split" };

impl Protocol {
    pub(super) fn call(&self, vm: &mut Vm, args: Args) -> JsResult<Value> {
        let object = this_object(vm, args, self.name)?;
        (self.body)(vm, object, args.get(0), args.get(1))
    }
}

/// What an object's `flags` property says.
#[derive(Clone, Copy)]
pub struct Letters {
    pub string: JsString,
    pub is_global: bool,
    pub is_sticky: bool,
    pub is_unicode: bool,
}

impl Letters {
    pub fn of(vm: &mut Vm, object: Object) -> JsResult<Letters> {
        let string = object.get(vm, atom::FLAGS)?.to_string(vm)?;
        let text = string.to_text(vm);
        let has = |letter: u8| text.units().any(|unit| unit == letter.into());
        Ok(Letters { string, is_global: has(b'g'), is_sticky: has(b'y'), is_unicode: has(b'u') || has(b'v') })
    }
}

/// The text that `result` matched. If that is empty, moves `lastIndex` on, so that a global search makes progress.
pub fn matched_and_advance(
    vm: &mut Vm,
    object: Object,
    subject: FlatString,
    result: Object,
    is_unicode: bool,
) -> JsResult<JsString> {
    vm.poll()?;
    let matched = result.get_index(vm, 0)?.to_string(vm)?;
    if matched.is_empty(vm) {
        let index = object.get(vm, atom::LAST_INDEX)?.to_length(vm)?;
        object.set(vm, atom::LAST_INDEX, advance(vm, subject, index, is_unicode))?;
    }
    Ok(matched)
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.match%>
fn match_(vm: &mut Vm, object: Object, string: Value, _: Value) -> JsResult<Value> {
    let subject = string.to_string(vm)?.flatten(vm);
    if let Some(regexp) = RegExp::unmodified(vm, object) {
        return match_unmodified(vm, regexp, subject);
    }
    let letters = Letters::of(vm, object)?;
    if !letters.is_global {
        return Ok(regexp_exec(vm, object, subject)?.map_or(Value::NULL, Value::from));
    }
    object.set(vm, atom::LAST_INDEX, 0)?;
    let matches = Array::new(vm);
    while let Some(result) = regexp_exec(vm, object, subject)? {
        let matched = matched_and_advance(vm, object, subject, result, letters.is_unicode)?;
        matches.push(vm, matched)?;
    }
    Ok(if matches.length(vm) == 0 { Value::NULL } else { matches.into() })
}

/// A global search starts and ends with `lastIndex` zero, and no script runs in between.
fn match_unmodified(vm: &mut Vm, regexp: RegExp, subject: FlatString) -> JsResult<Value> {
    if !regexp.flags(vm).contains(Flags::GLOBAL) {
        return regexp.exec(vm, subject);
    }
    regexp.set_last_index(vm, 0)?;
    let mut matches = None;
    regexp.pattern(vm).for_each_match(vm, subject, |vm, offsets| {
        let matched = subject.substring(vm, offsets[0]..offsets[1]);
        matches.get_or_insert_with(|| Array::new(vm)).push(vm, matched)
    })?;
    Ok(matches.map_or(Value::NULL, Value::from))
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.search%>
fn search(vm: &mut Vm, object: Object, string: Value, _: Value) -> JsResult<Value> {
    let subject = string.to_string(vm)?.flatten(vm);
    if let Some(regexp) = RegExp::unmodified(vm, object) {
        return search_unmodified(vm, regexp, subject);
    }
    let previous = object.get(vm, atom::LAST_INDEX)?;
    if !previous.same_value(vm, Value::int(0)) {
        object.set(vm, atom::LAST_INDEX, 0)?;
    }
    let result = regexp_exec(vm, object, subject)?;
    if !object.get(vm, atom::LAST_INDEX)?.same_value(vm, previous) {
        object.set(vm, atom::LAST_INDEX, previous)?;
    }
    result.map_or(Ok(Value::int(-1)), |result| result.get(vm, atom::INDEX))
}

/// `lastIndex` would be put back before any script could see it.
fn search_unmodified(vm: &mut Vm, regexp: RegExp, subject: FlatString) -> JsResult<Value> {
    let (pattern, is_sticky) = (regexp.pattern(vm), regexp.flags(vm).contains(Flags::STICKY));
    let mut buffer = OffsetBuffer::default();
    let offsets = pattern.offsets_in(vm, &mut buffer);
    Ok(if pattern.find(vm, subject, 0, is_sticky, offsets)? { offsets[0].into() } else { Value::int(-1) })
}
