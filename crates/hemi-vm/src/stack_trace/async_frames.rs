//! The async functions that wait for the running job.
//!
//! Nothing is recorded when a function awaits. A trace follows promises from the job's own, for as long as each has
//! just one reaction: that is who will go on next, and so in effect the caller.

use super::Trace;
use super::call_site::{CallSite, Flags};
use crate::vm::Root;
use crate::{Coroutine, Function, Kind, Known, Promise, Value, Vm, promise};

/// What a reaction that `Promise.all` or its kind added to one of its promises leads to.
pub struct CombinatorElement {
    /// The method of `Promise`.
    pub method: &'static str,
    pub index: u32,
    /// The function that settles the combined promise.
    pub settle: Value,
}

impl Vm {
    pub(super) fn async_frames(&mut self, limit: u32) -> Trace {
        let running = self.roots[Root::RunningJob as usize];
        let mut next = promise_after(self, running);
        if limit == 0 || next.and_then(|promise| promise.only_reaction(self)).is_none() {
            return Trace(crate::ValueArray::EMPTY);
        }
        let (trace, mut len) = (Trace::with_len(self, limit), 0);
        // Promises may wait for each other in a cycle, and most links of a `then` chain add no frame.
        for _ in 0..MAX_LINKS {
            let Some((handlers, target)) = next.filter(|_| len < limit).and_then(|it| it.only_reaction(self)) else {
                break;
            };
            let element = handlers.into_iter().find_map(|it| (self.options.library.combinator_element)(self, it));
            let site = match (&element, as_coroutine(self, target)) {
                (Some(element), _) => Some(self.combinator_site(element)),
                (None, Some(coroutine)) => suspended_site(self, coroutine),
                (None, None) => None,
            };
            if let Some(site) = site {
                trace.set(self, len, site);
                len += 1;
            }
            let settle = element.map_or(handlers[0], |element| element.settle);
            next = promise::settled_by(self, settle).or_else(|| promise_after(self, target));
        }
        Trace(trace.0.resized(self, len * CallSite::WORDS))
    }

    fn combinator_site(&mut self, element: &CombinatorElement) -> CallSite {
        let (function, this) = (self.original(Known::Promise, element.method).assume(), Value::UNDEFINED);
        CallSite { function, this, offset: element.index, flags: Flags::ASYNC | Flags::COMBINATOR }
    }
}

const MAX_LINKS: u32 = 1000;

fn as_coroutine(vm: &Vm, target: Value) -> Option<Coroutine> {
    matches!(target.as_object()?.kind(vm), Kind::AsyncFunction | Kind::AsyncGenerator).then(|| target.assume())
}

/// The promise that a reaction's target is, or will settle.
fn promise_after(vm: &Vm, target: Value) -> Option<Promise> {
    as_coroutine(vm, target).map_or_else(|| target.downcast(vm), |coroutine| coroutine.pending_promise(vm))
}

fn suspended_site(vm: &Vm, coroutine: Coroutine) -> Option<CallSite> {
    let (function, this, offset): (Function, _, _) = coroutine.suspension(vm)?;
    let script = function.script(vm).filter(|script| !script.is_builtin)?;
    Some(CallSite {
        function,
        this,
        offset,
        flags: if script.is_strict { Flags::ASYNC | Flags::STRICT } else { Flags::ASYNC },
    })
}
