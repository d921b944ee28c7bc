//! Compiles tests to jumps, so that they make no booleans.

use super::Generator;
use super::analysis::{Literal, is_comparison, is_primitive, is_test};
use crate::builder::Target;
use crate::{Reg, TypeName, op};
use hemi_syntax::ast::{BinaryOp, Expr, ExprKind, LogicalOp, Str, UnaryOp};

fn type_name(text: Str) -> Option<TypeName> {
    Some(match text.0 {
        b"undefined" => TypeName::Undefined,
        b"object" => TypeName::Object,
        b"boolean" => TypeName::Boolean,
        b"number" => TypeName::Number,
        b"string" => TypeName::String,
        b"symbol" => TypeName::Symbol,
        b"bigint" => TypeName::BigInt,
        b"function" => TypeName::Function,
        _ => return None,
    })
}

/// The operator that gives the same result with its operands exchanged.
fn mirrored(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::Less => BinaryOp::Greater,
        BinaryOp::LessEq => BinaryOp::GreaterEq,
        BinaryOp::Greater => BinaryOp::Less,
        BinaryOp::GreaterEq => BinaryOp::LessEq,
        _ => op,
    }
}

/// Whether one instruction tests the accumulator for strict equality with it.
pub(super) fn has_own_jump(literal: Literal) -> bool {
    matches!(literal, Literal::Undefined | Literal::Null | Literal::Smi(_) | Literal::String(_))
}

impl<'a> Generator<'a> {
    /// Jumps to `to` if the truth of `expr` is `when`. Either way the accumulator is lost.
    pub(super) fn branch(&mut self, expr: &'a Expr<'a>, when: bool, to: Target) {
        if let Some(literal) = self.literal(expr) {
            if literal.is_truthy() == when {
                self.code.jump(to);
            }
            return;
        }
        self.descend(|this| match expr.kind {
            ExprKind::Unary { op: UnaryOp::Not, operand } => this.branch(operand, !when, to),
            ExprKind::Binary { op, at, left, right } if is_comparison(op) => {
                this.compare(op, [left, right], at, when, to);
            }
            ExprKind::Logical { op: op @ (LogicalOp::And | LogicalOp::Or), left, right } => {
                let (decisive, end) = (op == LogicalOp::Or, this.code.target());
                this.branch(left, decisive, if decisive == when { to } else { end });
                this.branch(right, when, to);
                this.code.bind(end);
            }
            ExprKind::Conditional { test, then, otherwise } => {
                this.choose(test, then, otherwise, |this, arm| this.branch(arm, when, to));
            }
            ExprKind::Sequence(items) => this.sequence(items, |this, last| this.branch(last, when, to)),
            ExprKind::Chain(inner) => {
                let end = this.code.target();
                this.in_chain(if when { end } else { to }, |this| this.branch(inner, when, to));
                this.code.bind(end);
            }
            _ => {
                this.value(expr);
                this.code.branch(to, |target| op::JumpIfTruthy { when, target });
            }
        });
    }

    fn compare(&mut self, op: BinaryOp, [left, right]: [&'a Expr<'a>; 2], at: u32, when: bool, to: Target) {
        let (op, when) = match op {
            BinaryOp::NotEq => (BinaryOp::Eq, !when),
            BinaryOp::StrictNotEq => (BinaryOp::StrictEq, !when),
            _ => (op, when),
        };
        let is_equality = matches!(op, BinaryOp::Eq | BinaryOp::StrictEq);
        let mut with_literal = |subject, literal| self.compare_with_literal(op, subject, literal, when, to);
        if is_equality && (with_literal(left, right) || with_literal(right, left)) {
            return;
        }
        // Exchanging the operands saves a temporary. It also changes which is converted first, if both are objects.
        let can_exchange = (is_equality || is_primitive(left)) && self.as_register(left).is_none();
        let (op, lhs) = match can_exchange.then(|| self.as_register(right)).flatten() {
            Some(rhs) => {
                self.value(left);
                (mirrored(op), rhs)
            }
            None => {
                let lhs = self.operand(left, &[right]);
                self.value(right);
                (op, lhs)
            }
        };
        if op != BinaryOp::StrictEq {
            self.code.at(at);
        }
        self.jump_if(op, lhs, when, to);
    }

    /// Tests `lhs op acc`.
    pub(super) fn jump_if(&mut self, op: BinaryOp, lhs: Reg, when: bool, to: Target) {
        match op {
            BinaryOp::StrictEq => self.code.branch(to, |target| op::JumpIfStrictEq { lhs, when, target }),
            BinaryOp::Eq => self.code.branch(to, |target| op::JumpIfEq { lhs, when, target }),
            BinaryOp::Less => self.code.branch(to, |target| op::JumpIfLt { lhs, when, target }),
            BinaryOp::LessEq => self.code.branch(to, |target| op::JumpIfLe { lhs, when, target }),
            BinaryOp::Greater => self.code.branch(to, |target| op::JumpIfGt { lhs, when, target }),
            BinaryOp::GreaterEq => self.code.branch(to, |target| op::JumpIfGe { lhs, when, target }),
            _ => unreachable!("the operator has no jump"),
        }
    }

    /// Tests for equality, if `other` is a literal that has an instruction of its own.
    fn compare_with_literal(
        &mut self,
        op: BinaryOp,
        subject: &'a Expr<'a>,
        other: &Expr<'a>,
        when: bool,
        to: Target,
    ) -> bool {
        let Some(literal) = self.literal(other) else { return false };
        match (subject.kind, literal) {
            (ExprKind::Unary { op: UnaryOp::TypeOf, operand }, Literal::String(text))
                if let Some(name) = type_name(text) =>
            {
                self.typeof_operand(operand);
                self.code.branch(to, |target| op::JumpIfTypeOf { name, when, target });
            }
            (_, Literal::Undefined | Literal::Null) if op == BinaryOp::Eq => {
                self.value(subject);
                self.code.branch(to, |target| op::JumpIfNullish { when, target });
            }
            _ if op == BinaryOp::StrictEq && has_own_jump(literal) => {
                self.value(subject);
                self.jump_if_literal(literal, when, to);
            }
            _ => return false,
        }
        true
    }

    /// Tests `acc === literal`, for one that [`has_own_jump`].
    pub(super) fn jump_if_literal(&mut self, literal: Literal<'a>, when: bool, to: Target) {
        match literal {
            Literal::Undefined => self.code.branch(to, |target| op::JumpIfUndefined { when, target }),
            Literal::Null => self.code.branch(to, |target| op::JumpIfNull { when, target }),
            Literal::Smi(value) => self.code.branch(to, |target| op::JumpIfSmi { value, when, target }),
            Literal::String(text) => {
                let value = self.pool.string(text);
                self.code.branch(to, |target| op::JumpIfString { value, when, target });
            }
            Literal::Boolean(_) | Literal::Double(_) => unreachable!("the literal has no jump"),
        }
    }

    /// Jumps if the accumulator, as the left operand of `op`, is the result.
    pub(super) fn jump_if_decided(&mut self, op: LogicalOp, to: Target) {
        match op {
            LogicalOp::Coalesce => self.code.branch(to, |target| op::JumpIfNullish { when: false, target }),
            _ => self.code.branch(to, |target| op::JumpIfTruthy { when: op == LogicalOp::Or, target }),
        }
    }

    /// Jumps if `op` does not evaluate its right operand. The value of `left` is lost.
    pub(super) fn skip_if_decided(&mut self, op: LogicalOp, left: &'a Expr<'a>, to: Target) {
        if op == LogicalOp::Coalesce {
            self.value(left);
            self.jump_if_decided(op, to);
        } else {
            self.branch(left, op == LogicalOp::Or, to);
        }
    }

    pub(super) fn logical(&mut self, op: LogicalOp, left: &'a Expr<'a>, right: &'a Expr<'a>) {
        self.logical_then(op, left, right, Self::value, |_| ());
    }

    /// Evaluates `left op right`. `last` takes over from `right`, and `decided` from any other result in `acc`.
    pub(super) fn logical_then(
        &mut self,
        op: LogicalOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        last: impl FnOnce(&mut Self, &'a Expr<'a>),
        decided: impl FnOnce(&mut Self),
    ) {
        let (with_value, with_boolean) = (self.code.target(), self.code.target());
        self.short_circuit(op, left, with_value, with_boolean);
        last(self, right);
        if self.code.is_used(with_boolean) {
            self.otherwise(with_boolean, |this| this.load_literal(Literal::Boolean(op == LogicalOp::Or)));
        }
        self.code.bind(with_value);
        decided(self);
    }

    /// Falls through if the operand after `expr` is needed. Otherwise the result is `acc` at `with_value`, or the
    /// boolean that decides `op` at `with_boolean`.
    fn short_circuit(&mut self, op: LogicalOp, expr: &'a Expr<'a>, with_value: Target, with_boolean: Target) {
        let is_boolean = is_test(expr) || matches!(expr.kind, ExprKind::Unary { op: UnaryOp::Not, .. });
        self.descend(|this| match expr.kind {
            ExprKind::Logical { op: inner, left, right } if inner == op => {
                this.short_circuit(op, left, with_value, with_boolean);
                this.short_circuit(op, right, with_value, with_boolean);
            }
            // In `a && b || c` a falsy `a` only leads to `c`, so its value is not needed.
            ExprKind::Logical { op: inner, left, right }
                if op != LogicalOp::Coalesce && inner != LogicalOp::Coalesce =>
            {
                let next = this.code.target();
                this.skip_if_decided(inner, left, next);
                this.short_circuit(op, right, with_value, with_boolean);
                this.code.bind(next);
            }
            _ if is_boolean && op != LogicalOp::Coalesce => this.skip_if_decided(op, expr, with_boolean),
            _ => {
                this.value(expr);
                this.jump_if_decided(op, with_value);
            }
        });
    }
}
