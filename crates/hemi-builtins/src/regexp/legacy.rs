//! `RegExp.$1` and its kind: <https://github.com/tc39/proposal-regexp-legacy-features>.
//!
//! Few scripts read them, so a match records only where it started, and each getter finds it again.

use super::exec::Captures;
use super::pattern::OffsetBuffer;
use super::state::State;
use crate::string::substitution::Match;
use hemi_regexp::Flags;
use hemi_vm::{Args, FlatString, JsResult, JsString, Known, Value, Vm};

fn this_state(vm: &mut Vm, args: Args) -> JsResult<State> {
    if args.this() == vm.known(Known::RegExp).into() {
        Ok(State::current(vm))
    } else {
        Err(vm.type_error("The legacy properties of RegExp require that 'this' be the RegExp constructor"))
    }
}

/// The part of the last match that `pick` chooses. The empty string stands for no match, and for `undefined`.
fn part(vm: &mut Vm, args: Args, pick: impl FnOnce(&mut Vm, FlatString, Captures) -> Value) -> JsResult<Value> {
    let mut part = Value::UNDEFINED;
    if let Some((pattern, subject, start)) = this_state(vm, args)?.last_match(vm) {
        let mut buffer = OffsetBuffer::default();
        let (subject, offsets) = (subject.flatten(vm), pattern.offsets_in(vm, &mut buffer));
        if pattern.find_quietly(vm, subject, start, pattern.flags(vm).contains(Flags::STICKY), offsets)? {
            part = pick(vm, subject, Captures { pattern, offsets });
        }
    }
    Ok(if part.is_undefined() { JsString::EMPTY.into() } else { part })
}

pub fn capture<const INDEX: u32>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    part(
        vm,
        args,
        |vm, subject, found| {
            if INDEX < found.capture_count() { found.capture(vm, subject, INDEX) } else { Value::UNDEFINED }
        },
    )
}

pub fn last_paren(vm: &mut Vm, args: Args) -> JsResult<Value> {
    part(vm, args, |vm, subject, found| match found.capture_count() - 1 {
        0 => Value::UNDEFINED,
        last => found.capture(vm, subject, last),
    })
}

pub fn left_context(vm: &mut Vm, args: Args) -> JsResult<Value> {
    part(vm, args, |vm, subject, found| subject.substring(vm, 0..found.range().start).into())
}

pub fn right_context(vm: &mut Vm, args: Args) -> JsResult<Value> {
    part(vm, args, |vm, subject, found| subject.substring(vm, found.range().end..subject.len(vm)).into())
}

pub fn input(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(this_state(vm, args)?.input(vm))
}

pub fn set_input(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (state, input) = (this_state(vm, args)?, args.get(0).to_string(vm)?);
    state.set_input(vm, input);
    Ok(Value::UNDEFINED)
}
