//! `Promise.all`, `allSettled`, `any` and `race`, which are one algorithm: they differ in which outcomes of the inputs
//! they collect, and which they pass straight on.

use super::new_promise_with_resolvers;
use crate::error::new_aggregate_error;
use hemi_vm::{Args, Array, Attributes, Builtin, Function, IteratorRecord, JsResult, Name, Object, Value, ValueArray};
use hemi_vm::{CombinatorElement, Known, Promise, Vm, atom};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

/// The outcomes collected so far. Scripts see only a copy of the list, so a hole in it means "not yet called".
#[derive(Clone, Copy)]
struct Tally(ValueArray);

const OUTCOMES: u32 = 0;
const COUNT: u32 = 1;
/// The inputs that have not reported, plus one until the iterator is done.
const REMAINING: u32 = 2;
/// The function that gets the complete list: `reject` for `any`, and otherwise `resolve`.
const FINISH: u32 = 3;

/// Each captures the tally and its input's index.
static ALL_ELEMENT: Builtin = Builtin::new("", 1, |vm, args| report(vm, args, Combinator::All, args.get(0)));
static ANY_ELEMENT: Builtin = Builtin::new("", 1, |vm, args| report(vm, args, Combinator::Any, args.get(0)));
static FULFILLED_ELEMENT: Builtin = Builtin::new("", 1, |vm, args| report_status(vm, args, "fulfilled", atom::VALUE));
static REJECTED_ELEMENT: Builtin = Builtin::new("", 1, |vm, args| report_status(vm, args, "rejected", atom::REASON));

impl Tally {
    fn new(vm: &mut Vm, finish: Value) -> Tally {
        Tally(ValueArray::from_slice(vm, &[ValueArray::EMPTY.into(), Value::int(0), Value::int(1), finish]))
    }

    fn outcomes(self, vm: &Vm) -> ValueArray {
        self.0.get(vm, OUTCOMES).assume()
    }

    /// Gives the counter's new value.
    fn add(self, vm: &Vm, counter: u32, amount: i32) -> u32 {
        let sum = self.0.get(vm, counter).payload().wrapping_add_signed(amount);
        self.0.set(vm, counter, sum.into());
        sum
    }

    /// Makes room for one more outcome, and gives its index.
    fn expect_one(self, vm: &mut Vm) -> JsResult<u32> {
        let index = self.0.get(vm, COUNT).payload();
        if index == self.outcomes(vm).len(vm) {
            let capacity = (index * 2).max(4);
            vm.reserve_values(capacity.into())?;
            let grown = self.outcomes(vm).resized(vm, capacity);
            self.0.set(vm, OUTCOMES, grown.into());
        }
        self.add(vm, COUNT, 1);
        self.add(vm, REMAINING, 1);
        Ok(index)
    }

    fn count_down(self, vm: &mut Vm, combinator: Combinator) -> JsResult<Value> {
        if self.add(vm, REMAINING, -1) > 0 {
            return Ok(Value::UNDEFINED);
        }
        let list = Array::from_fn(vm, self.0.get(vm, COUNT).payload(), |vm, index| self.outcomes(vm).get(vm, index));
        let result = match combinator {
            Combinator::Any => new_aggregate_error(vm, list, "All promises were rejected"),
            _ => *list,
        };
        vm.call(self.0.get(vm, FINISH), Value::UNDEFINED, &[result.into()])
    }
}

pub(crate) fn combinator_element(vm: &Vm, handler: Value) -> Option<CombinatorElement> {
    let function = handler.downcast::<Function>(vm)?;
    let kinds = [(&ALL_ELEMENT, "all"), (&ANY_ELEMENT, "any"), (&FULFILLED_ELEMENT, "allSettled")];
    let builtin = function.builtin(vm)?;
    let (_, method) = kinds.into_iter().find(|&(kind, _)| std::ptr::eq(kind, builtin))?;
    let (tally, index) = (Tally(function.captured(vm, 0).assume()), function.captured(vm, 1).payload());
    Some(CombinatorElement { method, index, settle: tally.0.get(vm, FINISH) })
}

fn report(vm: &mut Vm, args: Args, combinator: Combinator, outcome: Value) -> JsResult<Value> {
    let (tally, index) = (Tally(args.captured(vm, 0).assume()), args.captured(vm, 1).payload());
    if !tally.outcomes(vm).get(vm, index).is_hole() {
        return Ok(Value::UNDEFINED);
    }
    tally.outcomes(vm).set(vm, index, outcome);
    tally.count_down(vm, combinator)
}

fn report_status(vm: &mut Vm, args: Args, status: &str, key: Name) -> JsResult<Value> {
    let (record, status) = (Object::new(vm), vm.name(status));
    record.init_property(vm, atom::STATUS, status.string(), Attributes::PLAIN);
    record.init_property(vm, key, args.get(0), Attributes::PLAIN);
    report(vm, args, Combinator::AllSettled, record.into())
}

/// <https://tc39.es/ecma262/#sec-promise.all>
pub fn combine(vm: &mut Vm, args: Args, combinator: Combinator) -> JsResult<Value> {
    let (promise, resolvers @ [_, reject]) = new_promise_with_resolvers(vm, args.this())?;
    let result = subscribe(vm, args, combinator, resolvers);
    if let Err(reason) = vm.catch(result)? {
        vm.call(reject, Value::UNDEFINED, &[reason])?;
    }
    Ok(promise.into())
}

/// <https://tc39.es/ecma262/#sec-performpromiseall>
fn subscribe(vm: &mut Vm, args: Args, combinator: Combinator, [resolve, reject]: [Value; 2]) -> JsResult<()> {
    let constructor = args.this();
    let to_promise = constructor.get(vm, atom::RESOLVE)?.to_callable(vm)?;
    let is_own = constructor == vm.known(Known::Promise).into();
    let tally = Tally::new(vm, if combinator == Combinator::Any { reject } else { resolve });
    IteratorRecord::new(vm, args.get(0))?.for_each(vm, |vm, input| {
        let promise = vm.call(to_promise, constructor, &[input])?;
        let index = if combinator == Combinator::Race { 0 } else { tally.expect_one(vm)? };
        let mut element = |builtin| Function::native(vm, builtin, &[tally.0.into(), index.into()]).into();
        let handlers = match combinator {
            Combinator::All => [element(&ALL_ELEMENT), reject],
            Combinator::AllSettled => [element(&FULFILLED_ELEMENT), element(&REJECTED_ELEMENT)],
            Combinator::Any => [resolve, element(&ANY_ELEMENT)],
            Combinator::Race => [resolve, reject],
        };
        let then = promise.get(vm, atom::THEN)?;
        // The handlers cannot throw when the result is this realm's promise, so what `then` returns would go unused.
        match Promise::if_plain(vm, promise, then).filter(|_| is_own) {
            Some(promise) => promise.then(vm, handlers[0], handlers[1], None),
            None => _ = vm.call(then, promise, &handlers)?,
        }
        Ok(())
    })?;
    if combinator != Combinator::Race {
        tally.count_down(vm, combinator)?;
    }
    Ok(())
}
