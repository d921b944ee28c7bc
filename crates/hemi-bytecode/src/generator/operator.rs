//! Arithmetic and assignment operators.

use super::Generator;
use super::analysis::is_primitive;
use crate::{Reg, op};
use hemi_syntax::ast::{BinaryOp, Expr, ExprKind, LogicalOp, UnaryOp};

fn has_smi_form(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Shl | BinaryOp::Sar | BinaryOp::Shr) || is_commutative(op)
}

/// Not `+`, which joins strings in order.
fn is_commutative(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Mul | BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor)
}

impl<'a> Generator<'a> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &'a Expr<'a>, at: u32) {
        match op {
            UnaryOp::Delete => return self.delete(operand),
            UnaryOp::Void => self.effect(operand),
            UnaryOp::TypeOf => self.typeof_operand(operand),
            UnaryOp::Not => self.value(operand),
            UnaryOp::Minus | UnaryOp::Plus | UnaryOp::BitNot => {
                self.value(operand);
                self.code.at(at);
            }
        }
        match op {
            UnaryOp::Minus => self.emit(op::Negate {}),
            UnaryOp::Plus => self.emit(op::ToNumber {}),
            UnaryOp::BitNot => self.emit(op::BitNot {}),
            UnaryOp::Not => self.emit(op::Not {}),
            UnaryOp::TypeOf => self.emit(op::TypeOf {}),
            UnaryOp::Void | UnaryOp::Delete => self.emit(op::LdaUndefined {}),
        }
    }

    pub(super) fn typeof_operand(&mut self, operand: &'a Expr<'a>) {
        match operand.kind {
            ExprKind::Identifier(identifier) if self.literal(operand).is_none() => {
                self.load_variable(identifier, operand.span.start, true);
            }
            _ => self.value(operand),
        }
    }

    /// Any operator but a comparison.
    pub(super) fn binary(&mut self, op: BinaryOp, left: &'a Expr<'a>, right: &'a Expr<'a>, at: u32) {
        if let Some(rhs) = self.smi(right).filter(|_| has_smi_form(op)) {
            self.value(left);
            return self.apply_smi(op, rhs, at);
        }
        if is_commutative(op) && is_primitive(left) {
            if let Some(lhs) = self.smi(left) {
                self.value(right);
                return self.apply_smi(op, lhs, at);
            }
            if let Some(rhs) = self.as_register(right) {
                self.value(left);
                return self.apply(op, rhs, at);
            }
        }
        let lhs = self.operand(left, &[right]);
        self.value(right);
        self.apply(op, lhs, at);
    }

    /// `acc = lhs op acc`
    fn apply(&mut self, op: BinaryOp, lhs: Reg, at: u32) {
        self.code.at(at);
        match op {
            BinaryOp::Add => self.emit(op::Add { lhs }),
            BinaryOp::Sub => self.emit(op::Sub { lhs }),
            BinaryOp::Mul => self.emit(op::Mul { lhs }),
            BinaryOp::Div => self.emit(op::Div { lhs }),
            BinaryOp::Mod => self.emit(op::Mod { lhs }),
            BinaryOp::Exp => self.emit(op::Pow { lhs }),
            BinaryOp::Shl => self.emit(op::Shl { lhs }),
            BinaryOp::Sar => self.emit(op::Sar { lhs }),
            BinaryOp::Shr => self.emit(op::Shr { lhs }),
            BinaryOp::BitAnd => self.emit(op::BitAnd { lhs }),
            BinaryOp::BitOr => self.emit(op::BitOr { lhs }),
            BinaryOp::BitXor => self.emit(op::BitXor { lhs }),
            BinaryOp::In => self.emit(op::In { key: lhs }),
            BinaryOp::InstanceOf => self.emit(op::InstanceOf { value: lhs }),
            _ => unreachable!("a comparison is a jump"),
        }
    }

    /// `acc = acc op rhs`
    fn apply_smi(&mut self, op: BinaryOp, rhs: i32, at: u32) {
        self.code.at(at);
        match op {
            BinaryOp::Add => self.emit(op::AddSmi { rhs }),
            BinaryOp::Sub => self.emit(op::SubSmi { rhs }),
            BinaryOp::Mul => self.emit(op::MulSmi { rhs }),
            BinaryOp::Shl => self.emit(op::ShlSmi { rhs }),
            BinaryOp::Sar => self.emit(op::SarSmi { rhs }),
            BinaryOp::Shr => self.emit(op::ShrSmi { rhs }),
            BinaryOp::BitAnd => self.emit(op::BitAndSmi { rhs }),
            BinaryOp::BitOr => self.emit(op::BitOrSmi { rhs }),
            BinaryOp::BitXor => self.emit(op::BitXorSmi { rhs }),
            _ => unreachable!("the operator has no form for a small integer"),
        }
    }

    /// `acc` = the new value. `old` gets the numeric value from before.
    pub(super) fn update(&mut self, target: &'a Expr<'a>, is_increment: bool, old: Option<Reg>) {
        let at = target.span.start;
        if let (Some(local), None) = (self.writable_local(target), old) {
            let variable = self.read_local(local);
            self.code.at(at);
            return if is_increment { self.emit(op::IncReg { variable }) } else { self.emit(op::DecReg { variable }) };
        }
        let reference = self.load_for_update(target, &[]);
        self.code.at(at);
        if let Some(old) = old {
            self.emit(op::ToNumeric {});
            self.star(old);
        }
        if is_increment {
            self.emit(op::Inc {})
        } else {
            self.emit(op::Dec {})
        }
        self.store(reference, at);
    }

    /// The position of the assignment operator after `target`, unless a comment comes first.
    fn operator_after(&self, target: &Expr) -> u32 {
        let rest = &self.unit.source.bytes()[target.span.end as usize..];
        target.span.end + (rest.len() - rest.trim_ascii_start().len()) as u32
    }

    pub(super) fn assign(&mut self, target: &'a Expr<'a>, value: &'a Expr<'a>) {
        let reference = self.reference(target, &[value]);
        self.value(value);
        if let (ExprKind::Member { .. }, ExprKind::Function(function)) = (target.kind, value.kind) {
            self.note_assigned(function, target.span);
        }
        self.store(reference, self.operator_after(target));
    }

    pub(super) fn compound_assign(&mut self, op: BinaryOp, target: &'a Expr<'a>, value: &'a Expr<'a>) {
        let at = self.operator_after(target);
        if let Some(local) = self.writable_local(target) {
            self.binary(op, target, value, at);
            return self.star(self.register_of(local));
        }
        let reference = self.load_for_update(target, &[value]);
        if let Some(rhs) = self.smi(value).filter(|_| has_smi_form(op)) {
            self.apply_smi(op, rhs, at);
        } else {
            let lhs = self.push_acc();
            self.value(value);
            self.apply(op, lhs, at);
        }
        self.store(reference, at);
    }

    pub(super) fn logical_assign(&mut self, op: LogicalOp, target: &'a Expr<'a>, value: &'a Expr<'a>) {
        let (reference, end) = (self.load_for_update(target, &[value]), self.code.target());
        self.jump_if_decided(op, end);
        self.value(value);
        self.store(reference, self.operator_after(target));
        self.code.bind(end);
    }
}
