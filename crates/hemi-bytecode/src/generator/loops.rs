//! Loops. Each has one back edge, which `continue` jumps forward to.

use super::Generator;
use super::using::{Hint, resources_of};
use crate::builder::Target;
use crate::{Reg, Runtime, op};
use hemi_syntax::ast::{DeclarationKind, Expr, For, ForEach, ForEachKind, Stmt, StmtKind, Str};

impl<'a> Generator<'a> {
    pub(super) fn do_while(&mut self, body: &'a Stmt<'a>, test: &'a Expr<'a>) {
        self.breakable(None, |this, end| {
            let header = this.code.start_loop();
            this.continuable(|this| this.statement(body));
            this.branch(test, false, end);
            this.code.end_loop(header);
        });
    }

    pub(super) fn for_statement(&mut self, head: &'a For<'a>) {
        let outer_level = self.level;
        self.in_scope(head.scope, |this| {
            this.disposing(resources_of(head.init.as_slice()), |this| {
                let mut copies_scope = false;
                match head.init.map(|init| init.kind) {
                    Some(StmtKind::Declaration(declaration)) => {
                        this.declaration(declaration);
                        copies_scope = declaration.kind == DeclarationKind::Let && this.level > outer_level;
                    }
                    Some(StmtKind::Expression(expr)) => this.effect(expr),
                    _ => {}
                }
                this.for_loop(head.test, head.update, head.body, copies_scope);
            });
        });
    }

    /// With `copies_scope`, each iteration has its own copy of the innermost scope.
    pub(super) fn for_loop(
        &mut self,
        test: Option<&'a Expr<'a>>,
        update: Option<&'a Expr<'a>>,
        body: &'a Stmt<'a>,
        copies_scope: bool,
    ) {
        let next_scope = |this: &mut Self| {
            if copies_scope {
                this.emit(op::CloneScope {});
            }
        };
        next_scope(self);
        self.breakable(None, |this, end| {
            let header = this.code.start_loop();
            test.inspect(|test| this.branch(test, false, end));
            this.continuable(|this| this.statement(body));
            next_scope(this);
            update.inspect(|update| this.effect(update));
            this.code.end_loop(header);
        });
    }

    pub(super) fn for_each(&mut self, head: &'a ForEach<'a>) {
        let is_init = head.declaration.is_some_and(|kind| kind != DeclarationKind::Var);
        head.initializer.inspect(|value| self.descend(|this| this.bind_expression(head.target, value, false)));
        self.in_scope(head.scope, |this| this.value(head.subject));
        self.code.blame(head.subject.span.start, Some(head.subject.span));
        self.breakable(None, |this, end| match head.kind {
            ForEachKind::In => {
                let state = this.reserve(4);
                this.emit(op::ForInPrepare { state });
                let header = this.code.start_loop();
                this.code.branch(end, |done| op::ForInNext { state, done });
                this.iteration(head, is_init, header);
            }
            ForEachKind::Of => {
                let iterator = this.reserve(2);
                this.emit(op::GetIterator { iterator });
                let header = this.code.start_loop();
                this.code.branch(end, |done| op::IteratorStep { iterator, done });
                let protected = this.protect(true, |this| this.iteration(head, is_init, header));
                this.close_on_exit(protected, iterator, false);
            }
            ForEachKind::AwaitOf => {
                let iterator = this.start_iterating(Runtime::GetAsyncIterator, head.subject.span);
                let header = this.code.start_loop();
                this.await_next(iterator, end);
                let protected = this.protect(true, |this| this.iteration(head, is_init, header));
                this.close_on_exit(protected, iterator, true);
            }
        });
    }

    /// Runs the body for the value in the accumulator, and goes back to `header`.
    fn iteration(&mut self, head: &'a ForEach<'a>, is_init: bool, header: u32) {
        self.continuable(|this| {
            let saved = head.scope.filter(|&scope| !this.entry_keeps_acc(scope)).map(|_| this.push_acc());
            this.in_scope(head.scope, |this| {
                saved.inspect(|&saved| this.ldar(saved));
                let hint = head.declaration.and_then(Hint::of);
                this.disposing(hint.into_iter().collect(), |this| {
                    hint.inspect(|&hint| this.add_resource(hint));
                    this.bind_acc(head.target, is_init);
                    this.statement(head.body);
                });
            });
        });
        self.code.end_loop(header);
    }

    /// `acc` = the next value of an async iterator, unless it is `done`.
    fn await_next(&mut self, iterator: Reg, done: Target) {
        self.with_temporaries(|this| {
            let window = this.window();
            this.mov(iterator.plus(1), window.callee());
            this.mov(iterator, window.this());
            this.emit_call(window, 0, None);
            this.await_acc();
            let result = this.push_iterator_result();
            this.jump_if_done(result, done);
            this.get_named(result, Str(b"value"));
        });
    }
}
