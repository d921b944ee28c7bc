//! The core of promises: <https://tc39.es/ecma262/#sec-promise-abstract-operations>. `await` needs it, so it is here
//! and not in the library.

use crate::jobs::{Job, PromiseEvent};
use crate::{
    Args, Builtin, Coroutine, Function, Intrinsic, JsResult, Kind, Known, Object, ResumeMode, Value, ValueArray, Vm,
    atom, object_class,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromiseState {
    Pending,
    Fulfilled(Value),
    Rejected(Value),
}

object_class! {
    pub struct Promise: Kind::Promise {
        /// The result, or while pending the newest reaction.
        result, set_result: Value;
        /// `true` or `false` once fulfilled or rejected.
        outcome, set_outcome: Value;
        pub(crate) is_handled, set_handled: bool;
    }
}

/// A promise and the means to settle it. The VM's own promises need no functions for that.
#[derive(Clone, Copy)]
pub enum Capability {
    Own(Promise),
    Foreign { promise: Object, resolve: Value, reject: Value },
}

/// A reaction is a list of: the reaction before it, the two handlers, and its target. That is a [`Promise`], a list
/// of a foreign capability's two functions, an awaiting [`Coroutine`], or `undefined`.
const EARLIER: u32 = 0;
const ON_FULFILLED: u32 = 1;
const ON_REJECTED: u32 = 2;
const TARGET: u32 = 3;

/// Both capture one list, which holds the promise until either is called.
static RESOLVE: Builtin = Builtin::new("", 1, |vm, args| settle_once(vm, args, true));
static REJECT: Builtin = Builtin::new("", 1, |vm, args| settle_once(vm, args, false));

fn settle_once(vm: &mut Vm, args: Args, is_resolve: bool) -> JsResult<Value> {
    let shared: ValueArray = args.captured(vm, 0).assume();
    if let Some(promise) = shared.get(vm, 0).downcast::<Promise>(vm) {
        shared.set(vm, 0, Value::UNDEFINED);
        Capability::Own(promise).settle(vm, if is_resolve { Ok(args.get(0)) } else { Err(args.get(0)) })?;
    }
    Ok(Value::UNDEFINED)
}

/// The promise that `function` resolves or rejects, if it is such a function and has not been used.
pub(crate) fn settled_by(vm: &Vm, function: Value) -> Option<Promise> {
    let function = function.downcast::<Function>(vm)?;
    function.builtin(vm).filter(|&it| std::ptr::eq(it, &RESOLVE) || std::ptr::eq(it, &REJECT))?;
    function.captured(vm, 0).assume::<ValueArray>().get(vm, 0).downcast(vm)
}

impl Capability {
    pub fn promise(self) -> Object {
        match self {
            Capability::Own(promise) => *promise,
            Capability::Foreign { promise, .. } => promise,
        }
    }

    /// Resolves with `Ok` or rejects with `Err`. Do so at most once.
    #[inline(always)]
    pub fn settle(self, vm: &mut Vm, outcome: Result<Value, Value>) -> JsResult<()> {
        match (self, outcome) {
            (Capability::Own(promise), Ok(value)) => return promise.resolve(vm, value),
            (Capability::Own(promise), Err(reason)) => promise.reject(vm, reason),
            (Capability::Foreign { resolve: function, .. }, Ok(value))
            | (Capability::Foreign { reject: function, .. }, Err(value)) => {
                _ = vm.call(function, Value::UNDEFINED, &[value])?
            }
        }
        Ok(())
    }
}

impl Promise {
    #[inline]
    pub fn new(vm: &mut Vm) -> Promise {
        let promise = vm.create(Known::PromisePrototype);
        vm.note_promise(PromiseEvent::Init, promise);
        promise
    }

    pub(crate) fn is_rejected(self, vm: &Vm) -> bool {
        self.outcome(vm) == Value::FALSE
    }

    pub fn state(self, vm: &Vm) -> PromiseState {
        match self.outcome(vm).as_bool() {
            None => PromiseState::Pending,
            Some(true) => PromiseState::Fulfilled(self.result(vm)),
            Some(false) => PromiseState::Rejected(self.result(vm)),
        }
    }

    /// The two handlers and the target of a pending promise's reaction, if it has just one.
    pub(crate) fn only_reaction(self, vm: &Vm) -> Option<([Value; 2], Value)> {
        let reaction: ValueArray = self.result(vm).unless_hole().filter(|_| self.outcome(vm).is_hole())?.assume();
        let field = |index| reaction.get(vm, index);
        field(EARLIER)
            .is_hole()
            .then(|| ([field(ON_FULFILLED), field(ON_REJECTED)], vm.split_job_context(field(TARGET)).0))
    }

    /// <https://tc39.es/ecma262/#sec-promise-resolve> for this realm's `Promise`.
    pub fn from_value(vm: &mut Vm, value: Value) -> JsResult<Promise> {
        if let Some(promise) = value.downcast::<Promise>(vm)
            && promise.get(vm, atom::CONSTRUCTOR)? == vm.known(Known::Promise).into()
        {
            return Ok(promise);
        }
        let promise = Promise::new(vm);
        promise.resolve(vm, value).map(|()| promise)
    }

    /// Whether finding its species would run no script, and give this realm's `Promise`.
    #[inline]
    pub fn has_plain_species(self, vm: &mut Vm) -> bool {
        vm.has_original_species() && self.peek(vm, atom::CONSTRUCTOR) == Some(vm.known(Known::Promise).into())
    }

    /// `thenable`, if calling `then` on it would only add a reaction and make a promise that nothing else sees.
    #[inline]
    pub fn if_plain(vm: &mut Vm, thenable: Value, then: Value) -> Option<Promise> {
        let is_own = then.is_intrinsic(vm, Intrinsic::PromiseThen) && then.assume::<Function>().realm(vm) == vm.realm();
        thenable.downcast::<Promise>(vm).filter(|promise| is_own && promise.has_plain_species(vm))
    }

    /// <https://tc39.es/ecma262/#sec-createresolvingfunctions>: `resolve` and `reject`.
    pub fn resolving_functions(self, vm: &mut Vm) -> [Value; 2] {
        let shared = ValueArray::from_slice(vm, &[self.into()]).into();
        let resolve = Function::native(vm, &RESOLVE, &[shared]);
        [resolve.into(), Function::native(vm, &REJECT, &[shared]).into()]
    }

    /// <https://tc39.es/ecma262/#sec-promise-resolve-functions>. It fails only on termination.
    #[inline]
    pub fn resolve(self, vm: &mut Vm, resolution: Value) -> JsResult<()> {
        if resolution.is_object() {
            return self.resolve_with_object(vm, resolution);
        }
        self.settle(vm, true, resolution);
        Ok(())
    }

    fn resolve_with_object(self, vm: &mut Vm, resolution: Value) -> JsResult<()> {
        let then = match resolution == self.into() {
            true => Err(vm.type_error("Chaining cycle detected for promise #<Promise>")),
            false => resolution.get(vm, atom::THEN),
        };
        match vm.catch(then)? {
            Ok(then) if then.is_callable(vm) => {
                let target = vm.with_job_context(self.into());
                vm.enqueue(Job::Thenable, [then, resolution, target]);
            }
            Ok(_) => self.settle(vm, true, resolution),
            Err(reason) => self.reject(vm, reason),
        }
        Ok(())
    }

    pub fn reject(self, vm: &mut Vm, reason: Value) {
        if !self.is_handled(vm) {
            vm.note_unhandled_rejection(self);
        }
        self.settle(vm, false, reason);
    }

    fn settle(self, vm: &mut Vm, is_fulfilled: bool, result: Value) {
        debug_assert_eq!(self.state(vm), PromiseState::Pending);
        vm.note_promise(PromiseEvent::Settle, self);
        // Reverses the list, so that reactions run in the order in which they were added.
        let (mut newer, mut next) = (Value::HOLE, self.result(vm));
        while let Some(reaction) = next.unless_hole().map(Value::assume::<ValueArray>) {
            next = reaction.get(vm, EARLIER);
            reaction.set(vm, EARLIER, newer);
            newer = reaction.into();
        }
        self.set_result(vm, result);
        self.set_outcome(vm, is_fulfilled.into());
        while let Some(reaction) = newer.unless_hole().map(Value::assume::<ValueArray>) {
            let handler = reaction.get(vm, if is_fulfilled { ON_FULFILLED } else { ON_REJECTED });
            enqueue_reaction(vm, is_fulfilled, handler, result, reaction.get(vm, TARGET));
            newer = reaction.get(vm, EARLIER);
        }
    }

    /// <https://tc39.es/ecma262/#sec-performpromisethen>
    #[inline(always)]
    pub fn then(self, vm: &mut Vm, on_fulfilled: Value, on_rejected: Value, result: Option<Capability>) {
        let target = match result {
            None => Value::UNDEFINED,
            Some(Capability::Own(promise)) => promise.into(),
            Some(Capability::Foreign { resolve, reject, .. }) => ValueArray::from_slice(vm, &[resolve, reject]).into(),
        };
        self.react(vm, on_fulfilled, on_rejected, target);
    }

    #[inline(always)]
    fn react(self, vm: &mut Vm, on_fulfilled: Value, on_rejected: Value, target: Value) {
        let target = if vm.jobs.observer.is_on { vm.observe_reaction(self, target) } else { target };
        match self.state(vm) {
            PromiseState::Pending => {
                let reaction = ValueArray::from_slice(vm, &[self.result(vm), on_fulfilled, on_rejected, target]);
                self.set_result(vm, reaction.into());
            }
            PromiseState::Fulfilled(value) => enqueue_reaction(vm, true, on_fulfilled, value, target),
            PromiseState::Rejected(reason) => enqueue_reaction(vm, false, on_rejected, reason, target),
        }
        self.set_handled(vm, true);
    }
}

#[inline(always)]
fn enqueue_reaction(vm: &mut Vm, is_fulfilled: bool, handler: Value, argument: Value, target: Value) {
    vm.enqueue(if is_fulfilled { Job::Fulfilled } else { Job::Rejected }, [handler, argument, target]);
}

/// <https://tc39.es/ecma262/#await>: arranges for `coroutine` to go on when `value` settles.
pub(crate) fn resume_when_settled(vm: &mut Vm, coroutine: Coroutine, value: Value) -> JsResult<()> {
    if value.is_object() {
        Promise::from_value(vm, value)?.react(vm, Value::UNDEFINED, Value::UNDEFINED, coroutine.into());
    } else {
        // No script could see the promise that would wrap a primitive.
        let target = vm.with_job_context(coroutine.into());
        enqueue_reaction(vm, true, Value::UNDEFINED, value, target);
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-newpromisereactionjob>
#[inline(always)]
pub(crate) fn run_reaction(vm: &mut Vm, is_fulfilled: bool, [handler, argument, target]: [Value; 3]) -> JsResult<()> {
    if target.as_object().is_some_and(|object| object.kind(vm) != Kind::Promise) {
        let mode = if is_fulfilled { ResumeMode::Next } else { ResumeMode::Throw };
        return target.assume::<Coroutine>().continue_after_await(vm, mode, argument);
    }
    let outcome = if handler.is_callable(vm) {
        let result = vm.call(handler, Value::UNDEFINED, &[argument]);
        vm.catch(result)?
    } else if is_fulfilled {
        Ok(argument)
    } else {
        Err(argument)
    };
    match target.downcast::<Promise>(vm) {
        Some(promise) => Capability::Own(promise).settle(vm, outcome),
        None if target.is_undefined() => Ok(()),
        None => {
            let function = target.assume::<ValueArray>().get(vm, outcome.is_err().into());
            vm.call(function, Value::UNDEFINED, &[outcome.unwrap_or_else(|reason| reason)]).map(|_| ())
        }
    }
}

/// <https://tc39.es/ecma262/#sec-newpromiseresolvethenablejob>
pub(crate) fn run_thenable(vm: &mut Vm, [then, thenable, promise]: [Value; 3]) -> JsResult<()> {
    // A reaction with no handlers passes the outcome on, just as the resolving functions would.
    if let Some(source) = Promise::if_plain(vm, thenable, then) {
        source.react(vm, Value::UNDEFINED, Value::UNDEFINED, promise);
        return Ok(());
    }
    let functions = promise.assume::<Promise>().resolving_functions(vm);
    let result = vm.call(then, thenable, &functions);
    match vm.catch(result)? {
        Ok(_) => Ok(()),
        Err(reason) => vm.call(functions[1], Value::UNDEFINED, &[reason]).map(|_| ()),
    }
}
