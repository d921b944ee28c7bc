//! Evaluates an expression for the accumulator, for a register, or only for its effects.

use super::Generator;
use super::analysis::{Literal, is_test};
use super::reference::key_slot;
use super::variable::this_identifier;
use crate::builder::Target;
use crate::{Constant, Reg, Runtime, op};
use hemi_syntax::ast::{Expr, ExprKind, Pattern, UnaryOp};
use hemi_syntax::{Place, Slot};

impl<'a> Generator<'a> {
    /// `acc = expr`
    pub(super) fn value(&mut self, expr: &'a Expr<'a>) {
        match self.literal(expr) {
            Some(literal) => self.load_literal(literal),
            None => self.descend(|this| this.compute(expr)),
        }
    }

    fn compute(&mut self, expr: &'a Expr<'a>) {
        let at = expr.span.start;
        match expr.kind {
            ExprKind::Null | ExprKind::Boolean(_) | ExprKind::Number(_) | ExprKind::String(_) => {
                unreachable!("a literal needs no computing")
            }
            ExprKind::Spread(_) => unreachable!("a spread is part of its list"),
            ExprKind::Hole => self.emit(op::LdaHole {}),
            ExprKind::BigInt(digits) => {
                let constant = self.pool.add(Constant::BigInt(digits.into()));
                self.emit(op::LdaConstant { constant });
            }
            ExprKind::RegExp { pattern, flags } => self.regexp(pattern, flags, at),
            ExprKind::Template { strings, expressions } => self.template(strings, expressions),
            ExprKind::TaggedTemplate(template) => self.tagged_template(template),
            ExprKind::Identifier(identifier) => self.load_variable(identifier, at, false),
            ExprKind::This(reference) | ExprKind::NewTarget(reference) => {
                self.load_static(this_identifier(reference), at, false);
            }
            ExprKind::ImportMeta => {
                let module = self.push_slot(Slot::MODULE);
                self.runtime(Runtime::ImportMeta, module);
            }
            ExprKind::Array(items) => self.array(items),
            ExprKind::Object(properties) => self.object(properties),
            ExprKind::Function(function) => self.closure(function, None),
            ExprKind::Class(class) => self.class(class, None),
            ExprKind::Member { .. }
            | ExprKind::Index { .. }
            | ExprKind::PrivateMember { .. }
            | ExprKind::SuperMember { .. } => self.member(expr),
            ExprKind::Call { callee, arguments } => self.call(callee, arguments),
            ExprKind::Eval { callee, arguments, site } => self.call_eval(callee, arguments, site),
            ExprKind::New { callee, arguments } => self.construct(callee, arguments, at),
            ExprKind::SuperCall { this, new_target, function, arguments } => {
                self.super_call([this, new_target, function], arguments, at);
            }
            ExprKind::Import { specifier, options } => {
                let first = self.push(specifier);
                match options {
                    Some(options) => self.push(options),
                    None => self.push_literal(Literal::Undefined),
                };
                self.code.at(at);
                self.runtime(Runtime::DynamicImport, first);
            }
            ExprKind::Chain(inner) => {
                let skipped = self.code.target();
                self.in_chain(skipped, |this| this.value(inner));
                self.otherwise(skipped, |this| this.emit(op::LdaUndefined {}));
            }
            ExprKind::Optional(inner) => {
                self.value(inner);
                self.leave_chain_if_nullish();
            }
            ExprKind::Unary { .. } | ExprKind::Binary { .. } if is_test(expr) => {
                let is_false = self.code.target();
                self.branch(expr, false, is_false);
                self.emit(op::LdaTrue {});
                self.otherwise(is_false, |this| this.emit(op::LdaFalse {}));
            }
            ExprKind::Unary { op, operand } => self.unary(op, operand, at),
            ExprKind::Binary { op, at, left, right } => self.binary(op, left, right, at),
            ExprKind::Update { is_increment, is_prefix: true, target } => self.update(target, is_increment, None),
            ExprKind::Update { is_increment, is_prefix: false, target } => {
                let old = self.reserve(1);
                self.update(target, is_increment, Some(old));
                self.ldar(old);
            }
            ExprKind::Logical { op, left, right } => self.logical(op, left, right),
            ExprKind::PrivateIn { name, object } => {
                let key = self.push_slot(key_slot(self.scopes.private(name.reference)));
                self.value(object);
                self.code.at(at);
                self.emit(op::In { key });
            }
            ExprKind::Conditional { test, then, otherwise } => self.choose(test, then, otherwise, Self::value),
            ExprKind::Assign { target: Pattern::Target(target), value } => self.assign(target, value),
            ExprKind::Assign { target, value } => {
                let source = self.push(value);
                self.destructure(target, source, false, Some(value.span));
                self.ldar(source);
            }
            ExprKind::CompoundAssign { op, target, value } => self.compound_assign(op, target, value),
            ExprKind::LogicalAssign { op, target, value } => self.logical_assign(op, target, value),
            ExprKind::Sequence(items) => self.sequence(items, Self::value),
            ExprKind::Yield(operand) => self.yield_value(operand, at),
            ExprKind::YieldStar(operand) => self.yield_star(operand),
            ExprKind::Await(operand) => {
                self.value(operand);
                self.code.at(at);
                self.await_acc();
            }
        }
    }

    /// Leaves anything in the accumulator.
    pub(super) fn effect(&mut self, expr: &'a Expr<'a>) {
        self.descend(|this| match expr.kind {
            ExprKind::Assign { target, value } => this.bind_expression(target, value, false),
            ExprKind::Update { is_increment, target, .. } => this.update(target, is_increment, None),
            ExprKind::Sequence(items) => this.sequence(items, Self::effect),
            ExprKind::Unary { op: UnaryOp::Void | UnaryOp::Not, operand } => this.effect(operand),
            ExprKind::Conditional { test, then, otherwise } => this.choose(test, then, otherwise, Self::effect),
            ExprKind::Logical { op, left, right } => {
                let end = this.code.target();
                this.skip_if_decided(op, left, end);
                this.effect(right);
                this.code.bind(end);
            }
            ExprKind::Chain(inner) => {
                let end = this.code.target();
                this.in_chain(end, |this| this.effect(inner));
                this.code.bind(end);
            }
            _ if this.literal(expr).is_some() => {}
            _ => this.compute(expr),
        });
    }

    /// `to = expr`, as its last step. The accumulator is lost.
    pub(super) fn value_into(&mut self, expr: &'a Expr<'a>, to: Reg) {
        if let Some(literal) = self.literal(expr) {
            self.move_literal(literal, to);
        } else if !self.move_variable(expr, to) {
            self.descend(|this| this.compute(expr));
            self.star(to);
        }
    }

    pub(super) fn push(&mut self, expr: &'a Expr<'a>) -> Reg {
        if let ExprKind::Update { is_increment, is_prefix: false, target } = expr.kind {
            let old = self.reserve(1);
            self.descend(|this| this.update(target, is_increment, Some(old)));
            return old;
        }
        // The register is free until the last step, so the expression's own temporaries can start there.
        self.value_into(expr, self.top);
        self.reserve(1)
    }

    /// A register that holds the value of `expr` until `later` has been evaluated: a local's own, if possible.
    pub(super) fn operand(&mut self, expr: &'a Expr<'a>, later: &[&'a Expr<'a>]) -> Reg {
        let (local, is_written) = match expr.kind {
            ExprKind::Assign { target: Pattern::Target(target), .. }
            | ExprKind::CompoundAssign { target, .. }
            | ExprKind::Update { is_prefix: true, target, .. } => (self.writable_local(target), true),
            _ => match self.plain_variable(expr).map(|variable| variable.place) {
                Some(Place::Local(local)) => (Some(local), false),
                _ => (None, false),
            },
        };
        let Some(local) = local.filter(|&local| self.survives(local, later)) else { return self.push(expr) };
        if is_written {
            self.effect(expr);
        }
        self.read_local(local)
    }

    pub(super) fn load_literal(&mut self, literal: Literal<'a>) {
        let constant = match literal {
            Literal::Undefined => return self.emit(op::LdaUndefined {}),
            Literal::Null => return self.emit(op::LdaNull {}),
            Literal::Boolean(true) => return self.emit(op::LdaTrue {}),
            Literal::Boolean(false) => return self.emit(op::LdaFalse {}),
            Literal::Smi(value) => return self.emit(op::LdaSmi { value }),
            Literal::Double(number) => self.pool.add(Constant::Number(number)),
            Literal::String(text) => self.pool.string(text),
        };
        self.emit(op::LdaConstant { constant });
    }

    /// Keeps the accumulator, unless the value is `null` or a boolean.
    fn move_literal(&mut self, literal: Literal<'a>, to: Reg) {
        let constant = match literal {
            Literal::Undefined => return self.emit(op::MovUndefined { to }),
            Literal::Smi(value) => return self.emit(op::MovSmi { value, to }),
            Literal::Double(number) => self.pool.add(Constant::Number(number)),
            Literal::String(text) => self.pool.string(text),
            Literal::Null | Literal::Boolean(_) => {
                self.load_literal(literal);
                return self.star(to);
            }
        };
        self.emit(op::MovConstant { constant, to });
    }

    pub(super) fn push_literal(&mut self, literal: Literal<'a>) -> Reg {
        let to = self.reserve(1);
        self.move_literal(literal, to);
        to
    }

    /// `test ? then : otherwise`, with `arm` for each of the two.
    pub(super) fn choose<T>(&mut self, test: &'a Expr<'a>, then: T, otherwise: T, arm: impl Fn(&mut Self, T)) {
        let is_false = self.code.target();
        self.branch(test, false, is_false);
        arm(self, then);
        self.otherwise(is_false, |this| arm(this, otherwise));
    }

    pub(super) fn sequence(&mut self, items: &[&'a Expr<'a>], last: impl FnOnce(&mut Self, &'a Expr<'a>)) {
        if let Some((result, effects)) = items.split_last() {
            effects.iter().for_each(|item| self.effect(item));
            last(self, result);
        }
    }

    pub(super) fn in_chain<R>(&mut self, skipped: Target, step: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.chain.replace(skipped);
        let result = step(self);
        self.chain = outer;
        result
    }

    pub(super) fn leave_chain_if_nullish(&mut self) {
        let skipped = self.chain.expect("`?.` is part of a chain");
        self.code.branch(skipped, |target| op::JumpIfNullish { when: true, target });
    }
}
