//! Generators and async functions. Each place that suspends adds a case to the `Switch` at the function's start.

use super::Generator;
use super::analysis::Literal;
use super::control::Exit;
use crate::builder::Target;
use crate::{FunctionKind, Reg, ResumeMode, Runtime, Span, op};
use hemi_syntax::ast::{Expr, Str};

#[derive(Clone, Copy)]
pub(super) struct Coroutine {
    /// Holds the coroutine. The next register is for the second operand of its runtime functions.
    reg: Reg,
    table: u32,
}

impl<'a> Generator<'a> {
    /// Emits the way back in, which must come first.
    pub(super) fn prepare_coroutine(&mut self) {
        let reg = self.reserve(2);
        self.unless(
            |target| op::JumpIfUndefined { when: true, target },
            |this| {
                this.emit(op::Restore {});
                this.coroutine = Some(Coroutine { reg, table: this.code.switch(0) });
            },
        );
    }

    fn coroutine(&self) -> Coroutine {
        self.coroutine.expect("only a coroutine suspends")
    }

    /// `acc = function(coroutine, acc)`
    pub(super) fn tell_coroutine(&mut self, function: Runtime) {
        let reg = self.coroutine().reg;
        self.star(reg.plus(1));
        self.runtime(function, reg);
    }

    pub(super) fn create_coroutine(&mut self, function: Runtime) {
        let reg = self.coroutine().reg;
        self.runtime(function, reg);
        self.star(reg);
    }

    /// Returns the accumulator, and continues here when the coroutine is resumed.
    pub(super) fn suspend(&mut self) {
        if self.code.is_reachable() {
            let (Coroutine { reg, table }, resumed) = (self.coroutine(), self.code.target());
            let resume_index = self.code.add_case(table, resumed) as u32;
            self.emit(op::Suspend { coroutine: reg, live: self.top, resume_index });
            self.emit(op::Return {});
            self.code.bind(resumed);
        }
    }

    pub(super) fn await_acc(&mut self) {
        let coroutine = self.coroutine().reg;
        self.tell_coroutine(Runtime::Await);
        self.suspend();
        self.unless(|returning| op::Resume { coroutine, returning }, |_| ());
    }

    fn await_if(&mut self, is_async: bool) {
        if is_async {
            self.await_acc();
        }
    }

    pub(super) fn yield_value(&mut self, operand: Option<&'a Expr<'a>>, at: u32) {
        let (coroutine, is_async) = (self.coroutine().reg, self.function.kind == FunctionKind::AsyncGenerator);
        self.value_or_undefined(operand);
        self.code.at(at);
        self.await_if(is_async);
        self.suspend();
        let direct = self.next_stop(Exit::Return).filter(|&(_, level)| !is_async && level >= self.level);
        let returning = direct.map_or_else(|| self.code.target(), |(stub, _)| stub);
        self.code.branch(returning, |returning| op::Resume { coroutine, returning });
        if direct.is_none() {
            self.otherwise(returning, |this| {
                this.await_if(is_async);
                this.exit(Exit::Return);
            });
        }
    }

    /// Gives two new registers: the iterator object that `getter` finds for the accumulator, and its `next`.
    pub(super) fn start_iterating(&mut self, getter: Runtime, culprit: Span) -> Reg {
        let iterator = self.push_acc();
        self.code.blame(culprit.start, Some(culprit));
        self.runtime(getter, iterator);
        self.star(iterator);
        self.get_named(iterator, Str(b"next"));
        self.push_acc();
        iterator
    }

    /// Throws unless the accumulator is an object.
    fn check_iterator_result(&mut self) {
        self.unless(
            |target| op::JumpIfObject { when: true, target },
            |this| this.runtime_on_acc(Runtime::CheckIteratorResult),
        );
    }

    pub(super) fn push_iterator_result(&mut self) -> Reg {
        self.check_iterator_result();
        self.push_acc()
    }

    pub(super) fn jump_if_done(&mut self, result: Reg, done: Target) {
        self.get_named(result, Str(b"done"));
        self.code.branch(done, |target| op::JumpIfTruthy { when: true, target });
    }

    /// <https://tc39.es/ecma262/#sec-asynciteratorclose> or its sync twin, for an iterator object.
    pub(super) fn call_return_method(&mut self, iterator: Reg, is_async: bool) {
        self.ldar(iterator);
        let window = self.method_of_acc(Str(b"return"));
        self.ldar(window.callee());
        self.unless(
            |target| op::JumpIfNullish { when: true, target },
            |this| {
                this.emit_call(window, 0, None);
                this.await_if(is_async);
                this.check_iterator_result();
            },
        );
    }

    /// <https://tc39.es/ecma262/#sec-generator-function-definitions-runtime-semantics-evaluation>
    pub(super) fn yield_star(&mut self, operand: &'a Expr<'a>) {
        let is_async = self.function.kind == FunctionKind::AsyncGenerator;
        self.value(operand);
        let iterator = self
            .start_iterating(if is_async { Runtime::GetAsyncIterator } else { Runtime::GetSyncIterator }, operand.span);
        let (mode, received) = (self.push_smi(ResumeMode::Next as i32), self.push_literal(Literal::Undefined));

        let (header, done) = (self.code.start_loop(), self.code.target());
        self.forward_to_iterator(iterator, mode, received, is_async);
        self.await_if(is_async);
        let result = self.push_iterator_result();
        self.jump_if_done(result, done);
        if is_async {
            self.get_named(result, Str(b"value"));
        } else {
            self.ldar(result);
            self.tell_coroutine(Runtime::YieldResult);
        }
        self.suspend();
        for (function, to) in [(Runtime::ResumeValue, received), (Runtime::ResumeMode, mode)] {
            self.runtime(function, self.coroutine().reg);
            self.star(to);
        }
        if is_async {
            self.in_mode(mode, ResumeMode::Return, |this| {
                this.ldar(received);
                this.try_catch(Self::await_acc, |this| {
                    this.emit(op::MovSmi { value: ResumeMode::Throw as i32, to: mode })
                });
                this.star(received);
            });
        }
        self.code.end_loop(header);

        self.code.bind(done);
        self.get_named(result, Str(b"value"));
        self.star(received);
        self.in_mode(mode, ResumeMode::Return, |this| {
            this.ldar(received);
            this.exit(Exit::Return);
        });
        self.ldar(received);
    }

    fn in_mode(&mut self, mode: Reg, expected: ResumeMode, step: impl FnOnce(&mut Self)) {
        self.if_holds(mode, expected as i32, step);
    }

    /// `acc` = what the iterator's method for `mode` gives for `received`.
    fn forward_to_iterator(&mut self, iterator: Reg, mode: Reg, received: Reg, is_async: bool) {
        let (window, call) = (self.window(), self.code.target());
        let try_method = |this: &mut Self, name: &'static [u8]| {
            this.ldar(iterator);
            this.get_method(window, Str(name));
            this.ldar(window.callee());
            this.code.branch(call, |target| op::JumpIfNullish { when: false, target });
        };
        self.in_mode(mode, ResumeMode::Return, |this| {
            try_method(this, b"return");
            this.ldar(received);
            this.await_if(is_async);
            this.exit(Exit::Return);
        });
        self.in_mode(mode, ResumeMode::Throw, |this| {
            try_method(this, b"throw");
            this.with_temporaries(|this| this.call_return_method(iterator, is_async));
            this.throw_error(Runtime::ThrowTypeError, "The iterator does not provide a 'throw' method");
        });
        self.mov(iterator.plus(1), window.callee());
        self.mov(iterator, window.this());
        self.code.bind(call);
        self.ldar(received);
        self.emit_call(window, 1, None);
    }
}
