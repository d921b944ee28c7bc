//! Statements other than loops and `try`.

use super::Generator;
use super::analysis::{Literal, is_test};
use super::condition::has_own_jump;
use super::control::Exit;
use crate::builder::Target;
use crate::{FunctionKind, Reg, Runtime, op};
use hemi_syntax::ScopeId;
use hemi_syntax::ast::{BinaryOp, Case, Declaration, DeclarationKind, Expr, ExprKind, Identifier, Stmt, StmtKind};

/// With fewer cases, comparing each is as fast as a jump through a table.
const MIN_TABLE_CASES: usize = 5;
const MAX_TABLE_ENTRIES_PER_CASE: usize = 32;

impl<'a> Generator<'a> {
    pub(super) fn statements(&mut self, statements: &[&'a Stmt<'a>]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt<'a>) {
        if self.code.is_reachable() {
            self.descend(|this| this.reachable_statement(statement));
        }
    }

    fn reachable_statement(&mut self, statement: &'a Stmt<'a>) {
        use StmtKind::*;
        if let If { .. } | While { .. } | DoWhile { .. } | For(_) | ForEach(_) | Switch { .. } | Try(_) | With { .. } =
            statement.kind
        {
            self.reset_completion();
        }
        match statement.kind {
            Empty | Debugger | Function { var: None, .. } => {}
            Expression(expr) => match self.completion {
                Some(completion) => self.value_into(expr, completion),
                None => self.effect(expr),
            },
            Declaration(declaration) => self.declaration(declaration),
            Function { name, var: Some(reference), .. } => {
                self.load_static(name, statement.span.start, false);
                self.define_variable(Identifier { reference, ..name }, Runtime::SetGlobalBlockFunction);
            }
            Class { name, class } => {
                self.class(class, None);
                self.initialize(name);
            }
            Block(block) => self.block(block),
            If { test, then, otherwise: Some(otherwise) } => self.choose(test, then, otherwise, Self::statement),
            If { test, then, otherwise: None } => {
                let end = self.code.target();
                self.branch(test, false, end);
                self.statement(then);
                self.code.bind(end);
            }
            While { test, body } => self.for_loop(Some(test), None, body, false),
            DoWhile { body, test } => self.do_while(body, test),
            For(head) => self.for_statement(head),
            ForEach(head) => self.for_each(head),
            Switch { discriminant, scope, cases } => self.switch(discriminant, scope, cases),
            Labeled { label, body } => self.breakable(Some(label), |this, _| this.statement(body)),
            Break(label) => self.break_statement(label),
            Continue(label) => self.continue_statement(label),
            Return(Some(value)) if self.function.kind == FunctionKind::AsyncGenerator => {
                self.value(value);
                self.await_acc();
                self.exit(Exit::Return);
            }
            Return(Some(value)) => self.return_value(value),
            Return(None) => self.return_literal(Literal::Undefined),
            Throw(exception) => {
                self.value(exception);
                self.code.at(statement.span.start);
                self.emit(op::Throw {});
            }
            Try(statement) => self.try_statement(statement),
            With { object, scope, body } => self.with_statement(object, scope, body),
            Field { key, value } => self.field(key, value, statement.span.start),
            Brand(brand) => self.brand(brand),
        }
    }

    /// A statement that chooses what to run has the value `undefined` if what it runs has none.
    pub(super) fn reset_completion(&mut self) {
        if let Some(to) = self.completion {
            self.emit(op::MovUndefined { to });
        }
    }

    pub(super) fn value_or_undefined(&mut self, expr: Option<&'a Expr<'a>>) {
        match expr {
            Some(expr) => self.value(expr),
            None => self.emit(op::LdaUndefined {}),
        }
    }

    pub(super) fn declaration(&mut self, declaration: Declaration<'a>) {
        if let DeclarationKind::Using | DeclarationKind::AwaitUsing = declaration.kind {
            return self.using_declaration(declaration);
        }
        let is_init = declaration.kind != DeclarationKind::Var;
        for declarator in declaration.declarators {
            match (declarator.value, self.target_register(declarator.target, is_init)) {
                (Some(value), _) => self.descend(|this| this.bind_expression(declarator.target, value, is_init)),
                (None, _) if !is_init => {}
                (None, Some(to)) => self.emit(op::MovUndefined { to }),
                (None, None) => self.bind(*declarator, true, |this| this.emit(op::LdaUndefined {})),
            }
        }
    }

    pub(super) fn return_literal(&mut self, literal: Literal<'a>) {
        self.load_literal(literal);
        self.exit(Exit::Return);
    }

    /// Each arm of the expression returns by itself, which saves a jump to a shared `Return`.
    fn return_value(&mut self, expr: &'a Expr<'a>) {
        self.descend(|this| match expr.kind {
            ExprKind::Conditional { test, then, otherwise } => this.choose(test, then, otherwise, Self::return_value),
            ExprKind::Sequence(items) => this.sequence(items, Self::return_value),
            ExprKind::Logical { op, left, right } => {
                this.logical_then(op, left, right, Self::return_value, |this| this.exit(Exit::Return));
            }
            _ if is_test(expr) => this.choose(expr, true, false, |this, it| this.return_literal(Literal::Boolean(it))),
            _ => {
                this.value(expr);
                this.exit(Exit::Return);
            }
        });
    }

    fn with_statement(&mut self, object: &'a Expr<'a>, scope: ScopeId, body: &'a Stmt<'a>) {
        let operand = self.operand(object, &[]);
        self.code.at(object.span.start);
        self.runtime(Runtime::ToObject, operand);
        // The scope has no locals, so entering it keeps the accumulator.
        self.in_scope(scope, |this| {
            this.scopes.scope(scope).object.inspect(|object| this.store_slot(object.slot));
            this.statement(body);
        });
    }

    fn switch(&mut self, discriminant: &'a Expr<'a>, scope: ScopeId, cases: &'a [Case<'a>]) {
        let tests: Vec<_> = cases.iter().filter_map(|case| case.test).collect();
        let all_literals = tests.iter().all(|test| self.literal(test).is_some_and(has_own_jump));
        let subject = if all_literals && self.entry_keeps_acc(scope) {
            self.value(discriminant);
            None
        } else {
            Some(self.operand(discriminant, &tests))
        };
        self.in_scope(scope, |this| {
            cases.iter().for_each(|case| this.hoist_functions(case.statements));
            this.breakable(None, |this, end| {
                let arms: Vec<_> = cases.iter().map(|case| (case.test, this.code.target())).collect();
                let default = arms.iter().find(|(test, _)| test.is_none()).map_or(end, |&(_, arm)| arm);
                let tested: Vec<_> = arms.iter().filter_map(|&(test, arm)| Some((test?, arm))).collect();
                if !this.jump_through_table(subject, &tested, default) {
                    tested.iter().for_each(|&(test, arm)| this.jump_if_case(subject, test, arm));
                }
                this.code.jump(default);
                for (case, &(_, arm)) in cases.iter().zip(&arms) {
                    this.code.bind(arm);
                    this.statements(case.statements);
                }
            });
        });
    }

    /// With no `subject`, that is the accumulator, and `test` has a jump of its own.
    fn jump_if_case(&mut self, subject: Option<Reg>, test: &'a Expr<'a>, arm: Target) {
        if let Some(literal) = self.literal(test).filter(|&literal| has_own_jump(literal)) {
            subject.inspect(|&subject| self.ldar(subject));
            self.jump_if_literal(literal, true, arm);
        } else if let Some(subject) = subject {
            self.value(test);
            self.jump_if(BinaryOp::StrictEq, subject, true, arm);
        }
    }

    /// Emits a `Switch` if the cases are integers that lie close enough together.
    fn jump_through_table(&mut self, subject: Option<Reg>, cases: &[(&'a Expr<'a>, Target)], default: Target) -> bool {
        if cases.len() < MIN_TABLE_CASES || !self.code.is_reachable() {
            return false;
        }
        let ints: Option<Vec<_>> = cases.iter().map(|&(test, arm)| Some((self.smi(test)?, arm))).collect();
        let Some(ints) = ints else { return false };
        let (low, high) =
            ints.iter().fold((i32::MAX, i32::MIN), |(low, high), &(int, _)| (low.min(int), high.max(int)));
        if high.abs_diff(low) as usize >= ints.len() * MAX_TABLE_ENTRIES_PER_CASE {
            return false;
        }
        let mut targets = vec![default; high.abs_diff(low) as usize + 1];
        // Of two equal cases the first wins.
        ints.iter().rev().for_each(|&(int, arm)| targets[int.abs_diff(low) as usize] = arm);
        subject.inspect(|&subject| self.ldar(subject));
        let table = self.code.switch(low);
        for target in targets {
            self.code.add_case(table, target);
        }
        true
    }
}
