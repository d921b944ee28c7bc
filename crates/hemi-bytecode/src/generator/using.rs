//! `using` and `await using`. A block's resources are known here, so each gets two registers, for its value and its
//! dispose method, and one `finally` disposes of them in line.

use super::Generator;
use super::analysis::Literal;
use super::control::{Pending, THREW};
use crate::{Reg, Runtime, op};
use hemi_syntax::ast::{Declaration, DeclarationKind, Stmt, StmtKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hint {
    Sync,
    Async,
}

impl Hint {
    pub(super) fn of(kind: DeclarationKind) -> Option<Hint> {
        match kind {
            DeclarationKind::Using => Some(Hint::Sync),
            DeclarationKind::AwaitUsing => Some(Hint::Async),
            _ => None,
        }
    }
}

/// A nullish async resource is owed an `await`, unless the disposal of another has had one.
const NOT_OWED: i32 = 0;
const OWED: i32 = 1;
const AWAITED: i32 = 2;

/// The resources that these statements declare, in order.
pub(super) fn resources_of(statements: &[&Stmt]) -> Vec<Hint> {
    let declared = |statement: &&Stmt| match statement.kind {
        StmtKind::Declaration(it) => Some(std::iter::repeat_n(Hint::of(it.kind)?, it.declarators.len())),
        _ => None,
    };
    statements.iter().filter_map(declared).flatten().collect()
}

impl<'a> Generator<'a> {
    pub(super) fn statements_disposing(&mut self, statements: &[&'a Stmt<'a>]) {
        self.disposing(resources_of(statements), |this| this.statements(statements));
    }

    /// Runs `step`, which adds `resources` and starts with the accumulator intact, and then disposes of them.
    pub(super) fn disposing(&mut self, resources: Vec<Hint>, step: impl FnOnce(&mut Self)) {
        if resources.is_empty() {
            return step(self);
        }
        self.with_temporaries(|this| {
            let (scope, first) = (this.push_copy(Reg::SCOPE), this.reserve(resources.len() * 2));
            if this.error.is_some() {
                return;
            }
            let registers = || (0..resources.len() as u16).map(|index| first.plus(index * 2));
            registers().for_each(|resource| this.emit(op::MovUndefined { to: resource.plus(1) }));
            let outer = this.next_resource.replace(first);
            this.try_finally(scope, step, |this, pending| {
                let debt = resources.contains(&Hint::Async).then(|| this.push_smi(NOT_OWED));
                for (resource, &hint) in registers().zip(&resources).rev() {
                    this.with_temporaries(|this| this.dispose(resource, hint, pending, debt));
                }
                debt.inspect(|&debt| this.await_if_owed(debt));
            });
            this.next_resource = outer;
        });
    }

    pub(super) fn using_declaration(&mut self, declaration: Declaration<'a>) {
        for declarator in declaration.declarators {
            self.value_or_undefined(declarator.value);
            declarator.value.inspect(|value| self.code.at(value.span.start));
            Hint::of(declaration.kind).inspect(|&hint| self.add_resource(hint));
            self.bind_acc(declarator.target, true);
        }
    }

    /// Makes the accumulator the next resource, and keeps it.
    pub(super) fn add_resource(&mut self, hint: Hint) {
        let resource = self.next_resource.expect("`using` is inside `disposing`");
        self.next_resource = Some(resource.plus(2));
        self.star(resource);
        self.with_temporaries(|this| {
            let first = this.push_acc();
            this.push_literal(Literal::Boolean(hint == Hint::Async));
            this.runtime(Runtime::GetDisposeMethod, first);
        });
        self.star(resource.plus(1));
        self.ldar(resource);
    }

    /// One step of <https://tc39.es/ecma262/#sec-disposeresources>.
    fn dispose(&mut self, resource: Reg, hint: Hint, pending: Pending, debt: Option<Reg>) {
        let (method, end) = (resource.plus(1), self.code.target());
        self.ldar(method);
        self.code.branch(end, |target| op::JumpIfUndefined { when: true, target });
        match (debt, hint) {
            (None, _) => {}
            (Some(debt), Hint::Sync) => self.await_if_owed(debt),
            (Some(debt), Hint::Async) => self.unless(
                |target| op::JumpIfNull { when: false, target },
                |this| {
                    this.if_holds(debt, NOT_OWED, |this| this.emit(op::MovSmi { value: OWED, to: debt }));
                    this.code.jump(end);
                },
            ),
        }
        let call = |this: &mut Self| {
            let window = this.window();
            this.mov(method, window.callee());
            this.mov(resource, window.this());
            this.emit_call(window, 0, None);
            if let (Some(debt), Hint::Async) = (debt, hint) {
                this.emit(op::MovSmi { value: AWAITED, to: debt });
                this.await_acc();
            }
        };
        self.try_catch(call, |this| this.throw_later(pending));
        self.code.bind(end);
    }

    /// Makes the exception in the accumulator the pending one, which suppresses any that was.
    fn throw_later(&mut self, pending: Pending) {
        let error = self.push_acc();
        self.if_holds(pending.reason, THREW, |this| {
            this.push_copy(pending.value);
            this.runtime(Runtime::SuppressError, error);
            this.star(error);
        });
        self.mov(error, pending.value);
        self.emit(op::MovSmi { value: THREW, to: pending.reason });
    }

    fn await_if_owed(&mut self, debt: Reg) {
        self.if_holds(debt, OWED, |this| {
            this.emit(op::MovSmi { value: NOT_OWED, to: debt });
            this.emit(op::LdaUndefined {});
            this.await_acc();
        });
    }
}
