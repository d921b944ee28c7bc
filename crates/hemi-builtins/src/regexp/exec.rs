//! Running an expression once, and turning its offsets into a result.

use super::object::RegExp;
use super::pattern::{OffsetBuffer, Pattern};
use super::state::State;
use crate::string::substitution::Match;
use hemi_regexp::{Flags, UNSET};
use hemi_vm::{Args, Array, Attributes, FlatString, Intrinsic, JsResult, Object, Value, Vm, atom};
use std::ops::Range;

/// A match as the matcher reports it.
#[derive(Clone, Copy)]
pub struct Captures<'a> {
    pub pattern: Pattern,
    pub offsets: &'a [u32],
}

impl Captures<'_> {
    /// `None` for a group that took no part in the match.
    #[inline(always)]
    fn span(self, index: u32) -> Option<Range<u32>> {
        let (start, end) = (self.offsets[index as usize * 2], self.offsets[index as usize * 2 + 1]);
        (start != UNSET).then_some(start..end)
    }

    /// An object with `value(group)` for each name, or `undefined` if there are no names.
    #[inline(always)]
    fn by_name(self, vm: &mut Vm, value: impl Fn(&mut Vm, u32) -> Value) -> Value {
        if self.pattern.name_count(vm) == 0 {
            return Value::UNDEFINED;
        }
        let object = Object::with_prototype(vm, None);
        for index in 0..self.pattern.name_count(vm) {
            let mut groups = self.pattern.program(vm).group_names()[index as usize].groups.iter().copied();
            let value = groups.find(|&group| self.span(group).is_some()).map_or(Value::UNDEFINED, |it| value(vm, it));
            let name = self.pattern.name(vm, index);
            object.init_property(vm, name, value, Attributes::PLAIN);
        }
        object.into()
    }

    /// What `exec` returns.
    fn to_array(self, vm: &mut Vm, subject: FlatString) -> JsResult<Value> {
        let (index, groups) = (self.offsets[0].into(), self.groups(vm, subject)?);
        let array = Array::new_match(vm, self.capture_count(), index, subject.into(), groups);
        for index in 0..self.capture_count() {
            if let Some(span) = self.span(index) {
                let capture = subject.substring(vm, span);
                array.elements(vm).set(vm, index, capture.into());
            }
        }
        if self.pattern.flags(vm).contains(Flags::HAS_INDICES) {
            let indices = self.indices(vm)?;
            array.init_property(vm, atom::INDICES, indices, Attributes::PLAIN);
        }
        Ok(array.into())
    }

    /// <https://tc39.es/ecma262/#sec-makematchindicesindexpairarray>
    #[inline(never)]
    fn indices(self, vm: &mut Vm) -> JsResult<Array> {
        let indices = Array::new(vm);
        for index in 0..self.capture_count() {
            let pair = self.span(index).map(|span| Array::from_slice(vm, &[span.start.into(), span.end.into()]));
            indices.push(vm, pair.map_or(Value::UNDEFINED, Value::from))?;
        }
        let groups = self.by_name(vm, |vm, group| indices.elements(vm).get(vm, group));
        indices.init_property(vm, atom::GROUPS, groups, Attributes::PLAIN);
        Ok(indices)
    }
}

impl Match for Captures<'_> {
    #[inline(always)]
    fn range(&self) -> Range<u32> {
        self.offsets[0]..self.offsets[1]
    }

    #[inline(always)]
    fn capture_count(&self) -> u32 {
        self.offsets.len() as u32 / 2
    }

    #[inline]
    fn capture(&self, vm: &mut Vm, subject: FlatString, index: u32) -> Value {
        self.span(index).map_or(Value::UNDEFINED, |span| subject.substring(vm, span).into())
    }

    #[inline]
    fn groups(&self, vm: &mut Vm, subject: FlatString) -> JsResult<Value> {
        Ok(self.by_name(vm, |vm, group| self.capture(vm, subject, group)))
    }
}

impl RegExp {
    /// <https://tc39.es/ecma262/#sec-regexpbuiltinexec>, except that `finish` makes the result of a match.
    #[inline(always)]
    pub fn run<T>(
        self,
        vm: &mut Vm,
        subject: FlatString,
        finish: impl FnOnce(&mut Vm, Captures) -> JsResult<T>,
    ) -> JsResult<Option<T>> {
        // May run a `valueOf` that calls `compile`, so it comes before the pattern is read.
        let last_index = self.last_index(vm)?.to_length(vm)?;
        let (pattern, flags) = (self.pattern(vm), self.flags(vm));
        let is_stateful = flags.intersects(Flags::GLOBAL | Flags::STICKY);
        let start = if is_stateful { last_index } else { 0 };
        let mut buffer = OffsetBuffer::default();
        let offsets = pattern.offsets_in(vm, &mut buffer);
        let is_found = start <= subject.len(vm).into()
            && pattern.find_quietly(vm, subject, start as u32, flags.contains(Flags::STICKY), offsets)?;
        if is_stateful {
            self.set_last_index(vm, Value::int(if is_found { offsets[1] as i32 } else { 0 }))?;
        }
        if !is_found {
            return Ok(None);
        }
        State::current(vm).record_match(vm, pattern, subject, offsets[0]);
        finish(vm, Captures { pattern, offsets }).map(Some)
    }

    /// The match array, or `null`.
    pub fn exec(self, vm: &mut Vm, subject: FlatString) -> JsResult<Value> {
        Ok(self.run(vm, subject, |vm, found| found.to_array(vm, subject))?.unwrap_or(Value::NULL))
    }
}

/// `this`, which must be an object.
#[inline(always)]
pub fn this_object(vm: &mut Vm, args: Args, method: &str) -> JsResult<Object> {
    args.this().as_object().ok_or_else(|| vm.incompatible_receiver(method, args.this()))
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.exec>
pub fn exec(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let regexp = this_regexp(vm, args.this())?;
    let subject = args.get(0).to_string(vm)?.flatten(vm);
    regexp.exec(vm, subject)
}

#[inline(always)]
fn this_regexp(vm: &mut Vm, this: Value) -> JsResult<RegExp> {
    this.downcast(vm).ok_or_else(|| vm.incompatible_receiver("RegExp.prototype.exec", this))
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.test>
pub fn test(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = this_object(vm, args, "RegExp.prototype.test")?;
    let subject = args.get(0).to_string(vm)?.flatten(vm);
    let is_found = match RegExp::unmodified(vm, object).or_else(|| with_original_exec(vm, object)) {
        Some(regexp) => regexp.run(vm, subject, |_, _| Ok(()))?.is_some(),
        None => regexp_exec(vm, object, subject)?.is_some(),
    };
    Ok(is_found.into())
}

/// `test` needs no more than this of an instance of a subclass, or one with extra properties.
#[inline(never)]
fn with_original_exec(vm: &mut Vm, object: Object) -> Option<RegExp> {
    object.peek(vm, atom::EXEC).filter(|exec| exec.is_intrinsic(vm, Intrinsic::RegExpExec))?;
    object.downcast(vm)
}

/// <https://tc39.es/ecma262/#sec-regexpexec>
pub fn regexp_exec(vm: &mut Vm, object: Object, subject: FlatString) -> JsResult<Option<Object>> {
    let exec = if RegExp::unmodified(vm, object).is_some() { Value::UNDEFINED } else { object.get(vm, atom::EXEC)? };
    let result = if exec.is_callable(vm) {
        vm.call(exec, object.into(), &[subject.into()])?
    } else {
        this_regexp(vm, object.into())?.exec(vm, subject)?
    };
    if result.is_object() || result.is_null() {
        return Ok(result.as_object());
    }
    Err(vm.type_error_about("{} is not an object or null", result))
}
