//! <https://tc39.es/ecma262/#sec-iterator-helper-objects>
//!
//! A helper is no generator but a function from its state to its next value, so a chain of them makes no result
//! objects. However one ends, the sources that are still open are closed, last first. That one rule gives every
//! `IteratorClose` in their algorithms.

use super::sources::Sources;
use super::{combine, transform};
use hemi_vm::spec::{ObjectSpec, method, next_method, step_as_next, to_string_tag};
use hemi_vm::{Args, JsResult, Kind, Known, Value, Vm, object_class};

pub static ITERATOR_HELPER_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    next_method(step_as_next, step),
    method("return", 0, finish),
    to_string_tag("Iterator Helper"),
])
.inherits(Some(Known::IteratorPrototype));

slot_enum! {
    pub(super) enum Operation {
        Map, Filter, Take, Drop, FlatMap, Chunks, Windows, PartialWindows, Concat, ZipShortest, ZipLongest, ZipStrict,
    }
}

slot_enum! {
    enum State { Unstarted, Suspended, Running, Done, }
}

object_class! {
    pub(super) struct Helper: Kind::IteratorHelper {
        operation, set_operation: Operation;
        state, set_state: State;
        pub(super) sources, set_sources: Sources;
        // The operation gives these their meaning.
        pub(super) operand, set_operand: Value;
        pub(super) extra, set_extra: Value;
        pub(super) count, set_count: f64;
    }
}

impl Helper {
    pub(super) fn new(vm: &mut Vm, operation: Operation, sources: Sources, operand: Value, count: f64) -> Helper {
        let helper: Helper = vm.create(Known::IteratorHelperPrototype);
        helper.set_operation(vm, operation);
        helper.set_sources(vm, sources);
        helper.set_operand(vm, operand);
        helper.set_count(vm, count);
        helper
    }

    /// `None` if it is done.
    fn resumable(vm: &mut Vm, this: Value, method: &str) -> JsResult<Option<Helper>> {
        let helper: Helper = this.downcast(vm).ok_or_else(|| vm.incompatible_receiver(method, this))?;
        match helper.state(vm) {
            State::Running => Err(vm.type_error("Generator is already running")),
            State::Done => Ok(None),
            State::Unstarted | State::Suspended => Ok(Some(helper)),
        }
    }

    fn close<T>(self, vm: &mut Vm, completion: JsResult<T>) -> JsResult<T> {
        let completion = self.sources(vm).close(vm, completion);
        self.set_state(vm, State::Done);
        completion
    }
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let Some(helper) = Helper::resumable(vm, this, "Iterator Helper.prototype.next")? else { return Ok(None) };
    helper.set_state(vm, State::Running);
    let result = match helper.operation(vm) {
        Operation::Map => transform::next_mapped(vm, helper),
        Operation::Filter => transform::next_filtered(vm, helper),
        Operation::Take => transform::next_taken(vm, helper),
        Operation::Drop => transform::next_after_dropped(vm, helper),
        Operation::FlatMap => transform::next_flattened(vm, helper),
        Operation::Chunks => transform::next_chunk(vm, helper),
        Operation::Windows => transform::next_window(vm, helper, false),
        Operation::PartialWindows => transform::next_window(vm, helper, true),
        Operation::Concat => combine::next_concatenated(vm, helper),
        mode @ (Operation::ZipShortest | Operation::ZipLongest | Operation::ZipStrict) => {
            combine::next_zipped(vm, helper, mode)
        }
    };
    if !matches!(result, Ok(Some(_))) {
        return helper.close(vm, result);
    }
    helper.set_state(vm, State::Suspended);
    result
}

/// <https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return>
fn finish(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some(helper) = Helper::resumable(vm, args.this(), "Iterator Helper.prototype.return")? {
        helper.set_state(vm, if helper.state(vm) == State::Unstarted { State::Done } else { State::Running });
        helper.close(vm, Ok(()))?;
    }
    Ok(vm.iterator_result(Value::UNDEFINED, true).into())
}
