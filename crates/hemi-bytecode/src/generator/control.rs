//! `break`, `continue`, `return`, and the code that must run on their way out.
//!
//! A jump that leaves a `finally`'s block or an open iterator goes to a stub after that code, which cleans up and
//! jumps on. So cleanup is never inside the range of a handler that has been left.

use super::Generator;
use crate::builder::{Target, TryStart};
use crate::{Reg, Runtime, op};
use hemi_syntax::ast::{Block, Catch, Str, Try};

pub(super) struct Control<'a> {
    kind: ControlKind<'a>,
    /// The level of the scope that a jump to it must be in.
    level: u32,
}

enum ControlKind<'a> {
    /// The end of a labeled statement, or with no label, of a loop or `switch`.
    Break(Option<Str<'a>>, Target),
    Continue(Target),
    /// Each way out that has been taken so far, with its stub.
    Cleanup(Vec<(Exit, Target)>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    /// To the control with this index.
    Jump(usize),
    /// With the value in the accumulator.
    Return,
}

/// Code that has been emitted, and the ways out of it that need a stub.
pub(super) struct Protected {
    pub(super) start: TryStart,
    pub(super) end: u32,
    pub(super) exits: Vec<(Exit, Target)>,
}

/// The registers that say what happens after a `finally` block.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub(super) reason: Reg,
    /// What was thrown or returned.
    pub(super) value: Reg,
}

/// Why a `finally` block runs. Higher numbers are exits.
const FELL_THROUGH: i32 = 0;
pub(super) const THREW: i32 = 1;

impl<'a> Generator<'a> {
    fn with_control(&mut self, kind: ControlKind<'a>, level: u32, step: impl FnOnce(&mut Self)) -> ControlKind<'a> {
        self.controls.push(Control { kind, level });
        step(self);
        self.controls.pop().expect("it was just pushed").kind
    }

    /// `step` is given the place after itself, where `break` goes.
    pub(super) fn breakable(&mut self, label: Option<Str<'a>>, step: impl FnOnce(&mut Self, Target)) {
        let end = self.code.target();
        self.with_control(ControlKind::Break(label, end), self.level, |this| step(this, end));
        self.code.bind(end);
    }

    pub(super) fn continuable(&mut self, step: impl FnOnce(&mut Self)) {
        let end = self.code.target();
        self.with_control(ControlKind::Continue(end), self.level, step);
        self.code.bind(end);
    }

    /// Stubs start in the current scope if they `need_scope`, and otherwise in any.
    pub(super) fn protect(&mut self, need_scope: bool, step: impl FnOnce(&mut Self)) -> Protected {
        let (start, level) = (self.code.start_try(), if need_scope { self.level } else { u32::MAX });
        let ControlKind::Cleanup(exits) = self.with_control(ControlKind::Cleanup(Vec::new()), level, step) else {
            unreachable!("controls are a stack")
        };
        Protected { start, end: self.code.here(), exits }
    }

    fn find_break(&self, label: Option<Str>) -> usize {
        let is_match = |control: &Control| matches!(control.kind, ControlKind::Break(it, _) if it == label);
        self.controls.iter().rposition(is_match).expect("the parser has checked the label")
    }

    pub(super) fn break_statement(&mut self, label: Option<Str>) {
        self.exit(Exit::Jump(self.find_break(label)));
    }

    pub(super) fn continue_statement(&mut self, label: Option<Str>) {
        let is_loop = |&index: &usize| matches!(self.controls[index].kind, ControlKind::Continue(_));
        let index = match label {
            Some(_) => (self.find_break(label)..self.controls.len()).find(is_loop),
            None => (0..self.controls.len()).rfind(is_loop),
        };
        self.exit(Exit::Jump(index.expect("the parser has checked that there is a loop")));
    }

    pub(super) fn exit(&mut self, exit: Exit) {
        match self.next_stop(exit) {
            Some((target, level)) => {
                self.pop_scopes(level);
                self.code.jump(target);
            }
            None => self.emit(op::Return {}),
        }
    }

    /// Where `exit` jumps first, and the level of the scope there. `None` if it returns at once.
    pub(super) fn next_stop(&mut self, exit: Exit) -> Option<(Target, u32)> {
        for (index, control) in self.controls.iter_mut().enumerate().rev() {
            let target = match &mut control.kind {
                ControlKind::Cleanup(exits) => match exits.iter().find(|(known, _)| *known == exit) {
                    Some(&(_, stub)) => stub,
                    None => {
                        let stub = self.code.target();
                        exits.push((exit, stub));
                        stub
                    }
                },
                ControlKind::Break(_, target) | ControlKind::Continue(target) if exit == Exit::Jump(index) => *target,
                _ => continue,
            };
            return Some((target, control.level));
        }
        None
    }

    /// Closes the iterator if `step` throws or jumps out, but not if it falls through.
    pub(super) fn closing_iterator(&mut self, iterator: Reg, is_async: bool, step: impl FnOnce(&mut Self)) {
        let (protected, end) = (self.protect(true, step), self.code.target());
        self.code.jump(end);
        self.close_on_exit(protected, iterator, is_async);
        self.code.bind(end);
    }

    /// Emits the handler and the stubs that close an iterator. The handler needs no scope, since it throws again.
    pub(super) fn close_on_exit(&mut self, protected: Protected, iterator: Reg, is_async: bool) {
        self.with_temporaries(|this| {
            let saved = this.reserve(1);
            this.code.catch(protected.start, protected.end);
            this.star(saved);
            if is_async {
                this.try_catch(|this| this.call_return_method(iterator, true), |_| ());
            } else {
                this.runtime(Runtime::IteratorCloseQuietly, iterator);
            }
            this.ldar(saved);
            this.emit(op::Rethrow {});
            for (exit, stub) in protected.exits {
                this.code.bind(stub);
                if !is_async {
                    this.emit(op::IteratorClose { iterator });
                } else if exit == Exit::Return {
                    this.star(saved);
                    this.call_return_method(iterator, true);
                    this.ldar(saved);
                } else {
                    this.call_return_method(iterator, true);
                }
                this.exit(exit);
            }
        });
    }

    /// `handler` starts with the exception in the accumulator, in whichever scope threw it.
    pub(super) fn try_catch(&mut self, step: impl FnOnce(&mut Self), handler: impl FnOnce(&mut Self)) {
        let (start, after) = (self.code.start_try(), self.code.target());
        step(self);
        let end = self.code.here();
        self.code.jump(after);
        self.code.catch(start, end);
        handler(self);
        self.code.bind(after);
    }

    pub(super) fn try_statement(&mut self, statement: &'a Try<'a>) {
        let scope = self.push_copy(Reg::SCOPE);
        let guarded = |this: &mut Self| match statement.catch {
            Some(catch) => this.try_catch(|this| this.block(statement.block), |this| this.catch_clause(catch, scope)),
            None => this.block(statement.block),
        };
        match statement.finally {
            Some(block) => self.try_finally(scope, guarded, |this, _| this.finally_block(block)),
            None => guarded(self),
        }
    }

    fn catch_clause(&mut self, catch: Catch<'a>, scope: Reg) {
        self.mov(scope, Reg::SCOPE);
        self.reset_completion();
        self.with_temporaries(|this| {
            let parameter = catch.parameter.map(|parameter| (parameter, this.push_acc()));
            this.in_scope(catch.scope, |this| {
                parameter.inspect(|&(parameter, exception)| this.destructure(parameter, exception, true, None));
                this.block(catch.block);
            });
        });
    }

    fn finally_block(&mut self, block: Block<'a>) {
        let completion = self.completion.map(|completion| (self.push_copy(completion), completion));
        self.reset_completion();
        self.block(block);
        completion.inspect(|&(saved, completion)| self.mov(saved, completion));
    }

    /// Runs `finally` however `guarded` ends, and then goes on as its [`Pending`] says. `scope` holds the current scope.
    pub(super) fn try_finally(
        &mut self,
        scope: Reg,
        guarded: impl FnOnce(&mut Self),
        finally: impl FnOnce(&mut Self, Pending),
    ) {
        let (reason, value, entry) = (self.reserve(1), self.reserve(1), self.code.target());
        let Protected { start, end, exits } = self.protect(true, guarded);
        let enter_for = |this: &mut Self, why| {
            this.emit(op::MovSmi { value: why, to: reason });
            this.code.jump(entry);
        };
        enter_for(self, FELL_THROUGH);
        for (why, &(exit, stub)) in (THREW + 1..).zip(&exits) {
            self.code.bind(stub);
            if exit == Exit::Return {
                self.star(value);
            }
            enter_for(self, why);
        }
        self.code.catch(start, end);
        self.mov(scope, Reg::SCOPE);
        self.star(value);
        enter_for(self, THREW);

        self.code.bind(entry);
        finally(self, Pending { reason, value });

        for (why, exit) in (THREW..).zip(std::iter::once(None).chain(exits.iter().map(|&(exit, _)| Some(exit)))) {
            self.if_holds(reason, why, |this| {
                if !matches!(exit, Some(Exit::Jump(_))) {
                    this.ldar(value);
                }
                match exit {
                    Some(exit) => this.exit(exit),
                    None => this.emit(op::Rethrow {}),
                }
            });
        }
    }
}
