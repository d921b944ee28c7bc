//! Arithmetic, on the narrowest representation that the operands have needed so far.

use super::Builder;
use super::checks::compare;
use crate::optimizer::ir::{NodeId, Op};
use crate::optimizer::types::{Repr, Type};
use hemi_asm::{Alu, Cond, FloatOp, Shift};
use hemi_bytecode::{Insn, Reg};
use hemi_vm::Value;
use hemi_vm::abi::{ExitReason, Helper, Observation, Operator, Seen};

/// What an operand is expected to be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Expected {
    Int,
    Number,
    Other,
}

impl Builder<'_> {
    pub(super) fn expect(&self, operands: [NodeId; 2]) -> [Expected; 2] {
        let (seen, is_hopeless) = (self.seen(), self.exits() == Observation::MAX_EXITS);
        let flags = [(Seen::LEFT_DOUBLE, Seen::LEFT_OTHER), (Seen::RIGHT_DOUBLE, Seen::RIGHT_OTHER)];
        [0, 1].map(|side| {
            let (value, (double, other)) = (operands[side], flags[side]);
            let has_seen = |flag| is_hopeless || seen.contains(flag);
            match self.type_of(value) {
                ty if ty.is(Type::INT32) || ty.is(Type::BOOLEAN) => Expected::Int,
                _ if self.graph[value].op == Op::UintToFloat && !has_seen(double) => Expected::Int,
                _ if self.repr(value) == Repr::Float64 => Expected::Number,
                ty if !ty.intersects(Type::NUMBER) || (has_seen(other) && !ty.is(Type::NUMBER)) => Expected::Other,
                _ if has_seen(double) => Expected::Number,
                _ => Expected::Int,
            }
        })
    }

    pub(super) fn float_operands(&mut self, operands: [NodeId; 2], expected: [Expected; 2]) -> [NodeId; 2] {
        [0, 1].map(|side| self.float64(operands[side], expected[side] != Expected::Int))
    }

    /// Whether the instruction may have to run a `valueOf`.
    pub(super) fn has_met_objects(&self) -> bool {
        self.seen().contains(Seen::UNUSUAL) || self.exits() == Observation::MAX_EXITS
    }

    pub(super) fn binary(&mut self, insn: Insn, operator: Operator, left: Reg) {
        let operands = [self.get(left), self.acc()];
        self.operate_or_call(insn, operator, operands);
    }

    pub(super) fn with_literal(&mut self, insn: Insn, operator: Operator, right: i32) {
        let operands = [self.acc(), self.int(right)];
        self.operate_or_call(insn, operator, operands);
    }

    fn operate_or_call(&mut self, insn: Insn, operator: Operator, operands: [NodeId; 2]) {
        if self.expect(operands).contains(&Expected::Other) && self.has_met_objects() {
            return self.generic(insn);
        }
        let result = self.operate(operator, operands);
        self.set(Reg::ACC, result);
    }

    /// `acc = variable = variable op constant`, where the constant stands for a BigInt too.
    pub(super) fn unary(&mut self, insn: Insn, operator: Operator, constant: i32, variable: Reg) {
        let operands = [self.get(variable), self.int(constant)];
        let result = match self.expect(operands) {
            [Expected::Other, _] => self.call_stub(insn),
            _ => self.operate(operator, operands),
        };
        self.set(Reg::ACC, result);
        self.set(variable, result);
    }

    fn operate(&mut self, operator: Operator, operands: [NodeId; 2]) -> NodeId {
        let ([left, right], expected) = (operands, self.expect(operands));
        if let [Some(a), Some(b)] = operands.map(|operand| self.value_of(operand)?.as_number()) {
            return self.constant(operator.on_doubles(a, b));
        }
        let widest = expected[0].max(expected[1]);
        let gives_int = widest == Expected::Int && !self.seen().contains(Seen::DOUBLE_RESULT) && self.exits() < 2;
        let float_op = match operator {
            // Two such operands may be BigInts, if a result has been no int32.
            _ if expected == [Expected::Other; 2]
                && (self.seen().contains(Seen::DOUBLE_RESULT) || self.exits() > 0) =>
            {
                return self.on_primitives(operator, left, right);
            }
            Operator::BitAnd | Operator::BitOr | Operator::BitXor | Operator::Shl | Operator::Sar | Operator::Shr => {
                let [a, b] = [0, 1].map(|side| self.truncated(operands[side], expected[side] != Expected::Int));
                return self.on_bits(operator, a, b);
            }
            Operator::Mod if widest != Expected::Other => return self.remainder(operands, expected, gives_int),
            _ if widest == Expected::Other => return self.on_primitives(operator, left, right),
            Operator::Add => FloatOp::Add,
            Operator::Sub => FloatOp::Sub,
            Operator::Mul => FloatOp::Mul,
            Operator::Div => FloatOp::Div,
            Operator::Mod | Operator::Pow => return self.power(left, right),
        };
        if gives_int && float_op != FloatOp::Div {
            let [a, b] = operands.map(|operand| self.int32_operand(operand));
            return self.checked([Alu::Add, Alu::Sub, Alu::Mul][float_op as usize], a, b);
        }
        let floats = self.float_operands(operands, expected);
        let result = self.pure(Op::Float(float_op), &floats, Repr::Float64, Type::NUMBER);
        if gives_int { self.int32(result) } else { result }
    }

    pub(super) fn power(&mut self, base: NodeId, exponent: NodeId) -> NodeId {
        if self.value_of(exponent) == Some(Value::int(2)) && self.type_of(base).is(Type::NUMBER) {
            let base = self.float64(base, true);
            return self.pure(Op::Float(FloatOp::Mul), &[base, base], Repr::Float64, Type::NUMBER);
        }
        self.on_primitives(Operator::Pow, base, exponent)
    }

    /// A helper that only computes its result.
    pub(super) fn helper(&mut self, helper: Helper, operands: &[NodeId], ty: Type) -> NodeId {
        let operands: Vec<_> = operands.iter().map(|&operand| self.tagged(operand)).collect();
        self.effect(Op::Helper(helper), &operands, (Repr::Tagged, ty), Some(ExitReason::HelperDeclined))
    }

    fn on_primitives(&mut self, operator: Operator, left: NodeId, right: NodeId) -> NodeId {
        let either = |ty: Type| self.type_of(left).is(ty) || self.type_of(right).is(ty);
        let ty = match operator {
            Operator::Add if either(Type::STRING) => Type::STRING,
            Operator::Add => Type::STRING | Type::NUMBER | Type::BIGINT,
            _ if either(Type::NUMBER) => Type::NUMBER,
            _ => Type::NUMBER | Type::BIGINT,
        };
        self.helper(Helper::for_operator(operator), &[left, right], ty)
    }

    fn remainder(&mut self, operands: [NodeId; 2], expected: [Expected; 2], gives_int: bool) -> NodeId {
        let (zero, one) = (self.int(0), self.int(1));
        let (a, b) = match operands.map(|operand| self.as_unsigned(operand)) {
            [Some(a), Some(b)] if self.exits() < 2 => (a, b),
            _ if gives_int && self.exits() == 0 => {
                let [a, b] = operands.map(|operand| self.int32_operand(operand));
                [a, b]
                    .into_iter()
                    .for_each(|int| _ = self.guard(compare(int, Cond::GreaterEq, zero), ExitReason::Overflow));
                (a, b)
            }
            _ => {
                let floats = self.float_operands(operands, expected);
                let result = self.pure(Op::FloatRemainder, &floats, Repr::Float64, Type::NUMBER);
                let is_int = !self.seen().contains(Seen::DOUBLE_RESULT) && self.exits() < 2;
                return if is_int { self.int32(result) } else { result };
            }
        };
        if self.word_of(b).is_some_and(u32::is_power_of_two) {
            let mask = self.int_operation(Alu::Sub, b, one);
            return self.int_operation(Alu::And, a, mask);
        }
        self.guard(compare(b, Cond::Ne, zero), ExitReason::Overflow);
        let is_small = self.type_of(a).is(Type::NATURAL) || self.type_of(b).is(Type::NATURAL);
        let bits = self.pure(Op::Remainder, &[a, b], Repr::Int32, if is_small { Type::NATURAL } else { Type::INT32 });
        self.unsigned(bits)
    }

    pub(super) fn checked(&mut self, op: Alu, a: NodeId, b: NodeId) -> NodeId {
        if op != Alu::Sub && self.word_of(a).is_some() && self.word_of(b).is_none() {
            return self.checked(op, b, a);
        }
        if let Some((a, b)) = self.word_of(a).zip(self.word_of(b)).filter(|_| op == Alu::Add)
            && let Some(sum) = (a as i32).checked_add(b as i32)
        {
            return self.int(sum);
        }
        // Only the nodes' own types hold wherever the result is reused.
        let are_natural = self.graph[a].ty.is(Type::NATURAL) && self.graph[b].ty.is(Type::NATURAL);
        let bounds = self.upper_bound(a).zip(self.upper_bound(b)).filter(|&(a, b)| (a | b) as i32 >= 0);
        let cannot_overflow = match op {
            Alu::Sub => are_natural,
            Alu::Add => bounds.is_some_and(|(a, b)| (a + b) as i32 >= 0),
            _ => bounds.is_some_and(|(a, b)| u64::from(a) * u64::from(b) <= i32::MAX as u64),
        };
        let ty = if are_natural && op != Alu::Sub { Type::NATURAL } else { Type::INT32 };
        match cannot_overflow {
            true => self.pure(Op::Int(op), &[a, b], Repr::Int32, ty),
            false => self.shared(Op::Checked(op), &[a, b], (Repr::Int32, ty), Some(ExitReason::Overflow)),
        }
    }

    /// Modulo 2^32.
    pub(super) fn int_operation(&mut self, op: Alu, a: NodeId, b: NodeId) -> NodeId {
        let is_natural = |builder: &Self, node: NodeId| builder.graph[node].ty.is(Type::NATURAL);
        let is_natural = match (self.word_of(a), self.word_of(b), op) {
            (Some(a), Some(b), _) => {
                let all = [a.wrapping_add(b), a.wrapping_sub(b), a & b, a | b, a ^ b, a.wrapping_mul(b)];
                return self.int(all[op as usize] as i32);
            }
            (Some(_), None, _) if op != Alu::Sub => return self.int_operation(op, b, a),
            (_, Some(0), Alu::Add | Alu::Sub | Alu::Or | Alu::Xor) | (_, Some(u32::MAX), Alu::And)
                if self.repr(a) == Repr::Int32 =>
            {
                return a;
            }
            (.., Alu::And) => is_natural(self, a) || is_natural(self, b),
            (.., Alu::Or | Alu::Xor) => {
                if let Some(rotated) = self.rotation(a, b).or_else(|| self.rotation(b, a)) {
                    return rotated;
                }
                is_natural(self, a) && is_natural(self, b)
            }
            _ => false,
        };
        self.pure(Op::Int(op), &[a, b], Repr::Int32, if is_natural { Type::NATURAL } else { Type::INT32 })
    }

    /// `x << n` and `x >>> 32 - n`, put together.
    fn rotation(&mut self, high: NodeId, low: NodeId) -> Option<NodeId> {
        let (high, low) = (self.graph[high], self.graph[low]);
        let are_halves = (high.op, low.op) == (Op::Shift(Shift::Left), Op::Shift(Shift::RightUnsigned))
            && high.inputs[0] == low.inputs[0];
        (are_halves && self.word_of(high.inputs[1])? + self.word_of(low.inputs[1])? == 32)
            .then(|| self.pure(Op::Shift(Shift::RotateRight), &low.inputs, Repr::Int32, Type::INT32))
    }

    fn on_bits(&mut self, operator: Operator, a: NodeId, b: NodeId) -> NodeId {
        let shift = match operator {
            Operator::BitAnd => return self.int_operation(Alu::And, a, b),
            Operator::BitOr => return self.int_operation(Alu::Or, a, b),
            Operator::BitXor => return self.int_operation(Alu::Xor, a, b),
            Operator::Shl => Shift::Left,
            Operator::Sar => Shift::RightSigned,
            _ => Shift::RightUnsigned,
        };
        let count = self.word_of(b).map(|count| count & 31);
        let is_natural = shift != Shift::Left && self.graph[a].ty.is(Type::NATURAL)
            || shift == Shift::RightUnsigned && count > Some(0);
        let b = count.map_or(b, |count| self.int(count as i32));
        let bits = match count {
            Some(0) => a,
            _ => {
                self.pure(Op::Shift(shift), &[a, b], Repr::Int32, if is_natural { Type::NATURAL } else { Type::INT32 })
            }
        };
        if shift == Shift::RightUnsigned { self.unsigned(bits) } else { bits }
    }

    pub(super) fn make_numeric(&mut self, insn: Insn) {
        let value = self.acc();
        if self.type_of(value).is(Type::BOOLEAN) {
            let int = self.int32_operand(value);
            return self.set(Reg::ACC, int);
        }
        self.speculate(self.seen().contains(Seen::LEFT_OTHER), |builder| {
            builder.check_type(value, Type::NUMBER);
            builder.finish();
        });
        self.generic(insn);
    }

    pub(super) fn make_string(&mut self, insn: Insn) {
        let value = self.acc();
        self.attempt(|builder| {
            builder.check_type(value, Type::STRING);
            builder.finish();
        });
        let value = self.acc();
        let string = if self.has_met_objects() {
            self.call_stub(insn)
        } else {
            self.helper(Helper::ToString, &[value], Type::STRING)
        };
        self.add_fact(self.state.block, string, Type::STRING, NodeId::NONE);
        self.set(Reg::ACC, string);
    }

    pub(super) fn name_type(&mut self) {
        let value = self.acc();
        let name = match self.value_of(value) {
            Some(constant) => self.constant(constant.type_of(self.vm).to_value(self.vm)),
            None => self.helper(Helper::TypeOf, &[value], Type::STRING),
        };
        self.set(Reg::ACC, name);
    }
}
