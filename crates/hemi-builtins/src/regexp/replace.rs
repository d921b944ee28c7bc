//! <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace%>

use super::exec::{Captures, regexp_exec};
use super::object::RegExp;
use super::protocol::{Letters, matched_and_advance};
use crate::string::substitution::{Match, Replacement, Rewrite};
use hemi_regexp::Flags;
use hemi_vm::{FlatString, JsResult, JsString, Object, Value, ValueVec, Vm, atom};
use smallvec::SmallVec;
use std::ops::Range;

pub fn replace(vm: &mut Vm, object: Object, string: Value, replacement: Value) -> JsResult<Value> {
    let (subject, replacement) = (string.to_string(vm)?.flatten(vm), Replacement::new(vm, replacement)?);
    let result = match RegExp::unmodified(vm, object) {
        Some(regexp) => replace_unmodified(vm, regexp, subject, replacement)?,
        None => replace_by_exec(vm, object, subject, replacement)?,
    };
    Ok(result.into())
}

/// No script would see the match arrays, or `lastIndex` before a global search has set it back to zero.
#[inline]
fn replace_unmodified(vm: &mut Vm, regexp: RegExp, subject: FlatString, with: Replacement) -> JsResult<JsString> {
    if !regexp.flags(vm).contains(Flags::GLOBAL) {
        return Ok(regexp.run(vm, subject, |vm, found| with.replace_once(vm, subject, &found))?.unwrap_or(*subject));
    }
    regexp.set_last_index(vm, 0)?;
    let pattern = regexp.pattern(vm);
    let mut rewrite = Rewrite::new(subject, with);
    if let Replacement::Function(_) = with {
        // The function runs after the whole search, and can tell from the legacy properties.
        let (mut all, mut loan) = (SmallVec::<[u32; 64]>::new(), hemi_vm::Loan::default());
        pattern.for_each_match(vm, subject, |vm, offsets| {
            if all.len() + offsets.len() > all.capacity() {
                loan.raise_to(vm, (all.len() + offsets.len()).next_power_of_two() * size_of::<u32>())?;
            }
            all.extend_from_slice(offsets);
            Ok(())
        })?;
        for offsets in all.chunks_exact(pattern.offset_count(vm)) {
            rewrite.replace(vm, &Captures { pattern, offsets })?;
        }
    } else {
        pattern.for_each_match(vm, subject, |vm, offsets| rewrite.replace(vm, &Captures { pattern, offsets }))?;
    }
    rewrite.finish(vm)
}

fn replace_by_exec(vm: &mut Vm, object: Object, subject: FlatString, with: Replacement) -> JsResult<JsString> {
    let letters = Letters::of(vm, object)?;
    if letters.is_global {
        object.set(vm, atom::LAST_INDEX, 0)?;
    }
    let mut results = ValueVec::default();
    while let Some(result) = regexp_exec(vm, object, subject)? {
        results.push(vm, result.into())?;
        if !letters.is_global {
            break;
        }
        matched_and_advance(vm, object, subject, result, letters.is_unicode)?;
    }
    let mut rewrite = Rewrite::new(subject, with);
    for index in 0..results.len() {
        let found = ExecResult::read(vm, results.get(vm, index).assume(), subject, with)?;
        rewrite.replace(vm, &found)?;
    }
    rewrite.finish(vm)
}

/// A match as a script's `exec` reports it, which need not have anything to do with the subject.
struct ExecResult {
    range: Range<u32>,
    captures: ValueVec,
    groups: Value,
}

impl ExecResult {
    fn read(vm: &mut Vm, result: Object, subject: FlatString, with: Replacement) -> JsResult<ExecResult> {
        let count = result.length_of_array_like(vm)?;
        let matched = result.get_index(vm, 0)?.to_string(vm)?;
        let start = (result.get(vm, atom::INDEX)?.to_number(vm)? as u32).min(subject.len(vm));
        let mut captures = ValueVec::default();
        captures.push(vm, matched.into())?;
        for index in 1..count {
            vm.poll()?;
            let capture = result.get_index(vm, index)?;
            let capture = if capture.is_undefined() { capture } else { capture.to_string(vm)?.into() };
            captures.push(vm, capture)?;
        }
        let mut groups = result.get(vm, atom::GROUPS)?;
        if !groups.is_undefined() && !matches!(with, Replacement::Function(_)) {
            groups = groups.to_object(vm)?.into();
        }
        Ok(ExecResult { range: start..start + matched.len(vm), captures, groups })
    }
}

impl Match for ExecResult {
    fn range(&self) -> Range<u32> {
        self.range.clone()
    }

    fn capture_count(&self) -> u32 {
        self.captures.len()
    }

    fn capture(&self, vm: &mut Vm, _: FlatString, index: u32) -> Value {
        self.captures.get(vm, index)
    }

    fn groups(&self, _: &mut Vm, _: FlatString) -> JsResult<Value> {
        Ok(self.groups)
    }
}
