//! Conditional jumps.

use super::Builder;
use super::checks::{Condition, compare, is};
use super::operators::Expected;
use crate::optimizer::ir::{NodeId, Op, Test};
use crate::optimizer::types::{Repr, Type};
use hemi_asm::{Alu, Cond, FloatCond};
use hemi_bytecode::{Insn, Label, Reg, TypeName, op};
use hemi_vm::abi::{Assumption, ExitReason, Helper, Prediction};
use hemi_vm::{Cell, Intrinsic, Kind, Object, Shape, Value, atom, symbol};

/// The values for which `typeof` gives `name`.
pub(super) fn named(name: TypeName) -> Type {
    match name {
        TypeName::Undefined => Type::UNDEFINED,
        TypeName::Object => Type::NULL | Type::ARRAY | Type::OTHER_OBJECT,
        TypeName::Boolean => Type::BOOLEAN,
        TypeName::Number => Type::NUMBER,
        TypeName::String => Type::STRING,
        TypeName::Symbol => Type::SYMBOL,
        TypeName::BigInt => Type::BIGINT,
        TypeName::Function => Type::FUNCTION,
    }
}

impl Builder<'_> {
    pub(super) fn jump_if(&mut self, condition: Condition, label: Label) {
        let target = self.target(label);
        self.branch(condition, |builder| builder.jump(target));
    }

    pub(super) fn finish_with_boolean(&mut self, condition: Condition) {
        let [yes, no] = [true, false].map(|flag| self.constant(flag));
        self.branch(condition, |builder| builder.finish_with(yes));
        self.finish_with(no);
    }

    pub(super) fn truthiness(&mut self, value: NodeId) -> Condition {
        let (node, ty) = (self.graph[value], self.type_of(value));
        match (node.op == Op::Int(Alu::And)).then(|| self.word_of(node.inputs[1])).flatten() {
            Some(mask) => Test::AnyBits(mask).of(&node.inputs[..1]),
            None if ty.is(Type::INT32) => compare(self.int32(value), Cond::Ne, self.int(0)),
            None => Test::Truthy.of(&[self.tagged(value)]),
        }
    }

    /// A comparison of two values that are expected to be numbers.
    fn compare_numbers(
        &mut self,
        operands: [NodeId; 2],
        expected: [Expected; 2],
        (cond, float_cond): (Cond, FloatCond),
    ) -> Condition {
        let is_unsigned = operands.iter().any(|&operand| self.graph[operand].op == Op::UintToFloat);
        match operands.map(|operand| self.as_unsigned(operand)) {
            [Some(a), Some(b)] if is_unsigned => {
                let pairs = [
                    (Cond::Less, Cond::Below),
                    (Cond::LessEq, Cond::BelowEq),
                    (Cond::Greater, Cond::Above),
                    (Cond::GreaterEq, Cond::AboveEq),
                ];
                compare(a, pairs.into_iter().find(|pair| pair.0 == cond).map_or(cond, |pair| pair.1), b)
            }
            _ if expected == [Expected::Int; 2] => {
                let [a, b] = operands.map(|operand| self.int32_operand(operand));
                match self.graph[a].op == Op::Int(Alu::And) && cond == Cond::Eq && self.word_of(b) == Some(0) {
                    true => !self.truthiness(a),
                    false => compare(a, cond, b),
                }
            }
            _ => Test::Float(float_cond).of(&self.float_operands(operands, expected)),
        }
    }

    pub(super) fn strictly_equal(&mut self, a: NodeId, b: NodeId) -> Condition {
        let types = [a, b].map(|value| self.type_of(value));
        if types.iter().all(|ty| ty.is(Type::NUMBER)) {
            let expected = types.map(|ty| if ty.is(Type::INT32) { Expected::Int } else { Expected::Number });
            return self.compare_numbers([a, b], expected, (Cond::Eq, FloatCond::Eq));
        }
        let widened = types.map(|ty| if ty.intersects(Type::NUMBER) { ty | Type::NUMBER } else { ty });
        let is_atom = |value| {
            self.value_of(value).and_then(Value::as_string).is_some_and(|it| it.known_atom(self.vm) == Some(it))
        };
        let is_by_bits = types.iter().any(|ty| ty.is(Type::UNIQUE))
            || !widened[0].intersects(widened[1])
            || (is_atom(a) && is_atom(b));
        let (test, operands) = match [a, b].map(is_atom) {
            _ if is_by_bits => (Test::Same, [a, b]),
            [_, true] => (Test::EqualsAtom, [a, b]),
            [true, _] => (Test::EqualsAtom, [b, a]),
            _ => (Test::StrictlyEqual, [a, b]),
        };
        test.of(&operands.map(|value| self.tagged(value)))
    }

    pub(super) fn jump_if_equal_to(&mut self, constant: Value, when: bool, target: Label) {
        let (value, constant) = (self.acc(), self.constant(constant));
        let is_equal = self.strictly_equal(value, constant);
        self.jump_if(is_equal.when(when), target);
    }

    pub(super) fn jump_if_ordered(&mut self, insn: Insn, conds: (Cond, FloatCond), left: Reg, when: bool) {
        let operands @ [a, b] = [self.get(left), self.acc()];
        let (expected, cond) = (self.expect(operands), conds.0);
        let holds = if !expected.contains(&Expected::Other) {
            self.compare_numbers(operands, expected, conds)
        } else if self.has_met_objects() {
            is(self.call_stub(insn), Type::TRUE)
        } else {
            let (operands, cond) =
                if matches!(cond, Cond::Less | Cond::LessEq) { ([a, b], cond) } else { ([b, a], cond.swapped()) };
            let order = self.helper(Helper::Compare, &operands, Type::INT32);
            compare(self.int32(order), cond, self.int(0))
        };
        self.jump_if(holds.when(when), insn.label().expect("it is a jump"));
    }

    pub(super) fn jump_if_loosely_equal(&mut self, op: op::JumpIfEq) {
        let operands @ [a, b] = [self.get(op.lhs), self.acc()];
        let (expected, ty) = (self.expect(operands), self.type_of(a) | self.type_of(b));
        let is_equal = if [Type::OBJECT, Type::STRING, Type::BOOLEAN].into_iter().any(|kind| ty.is(kind)) {
            self.strictly_equal(a, b)
        } else if !expected.contains(&Expected::Other) {
            self.compare_numbers(operands, expected, (Cond::Eq, FloatCond::Eq))
        } else {
            for kind in [Type::OBJECT, Type::STRING] {
                self.attempt(|builder| {
                    let [a, b] = [builder.get(op.lhs), builder.acc()];
                    [a, b].into_iter().for_each(|operand| builder.check_type(operand, kind));
                    let is_equal = builder.strictly_equal(a, b);
                    builder.jump_if(is_equal.when(op.when), op.target);
                    builder.finish();
                });
            }
            let operands = [self.get(op.lhs), self.acc()];
            let result = if self.exits() > 0 {
                self.call_stub(op.into())
            } else {
                self.helper(Helper::LooseEquals, &operands, Type::BOOLEAN)
            };
            is(result, Type::TRUE)
        };
        self.jump_if(is_equal.when(op.when), op.target);
    }

    pub(super) fn switch(&mut self, op: op::Switch) {
        let (value, table) = (self.acc(), &self.frame().code.jump_tables[op.table as usize]);
        let int = if self.exits() == 0 || self.type_of(value).is(Type::INT32) {
            self.int32(value)
        } else {
            self.branch(!is(value, Type::NUMBER), Builder::finish);
            let number = self.float64(value, true);
            let int = self.truncated(number, true);
            let is_whole = Test::Float(FloatCond::Eq).of(&[self.float64(int, false), number]);
            self.branch(!is_whole, Builder::finish);
            int
        };
        let (low, len) = (self.int(table.low), self.int(table.targets.len() as i32));
        let index = self.int_operation(Alu::Sub, int, low);
        self.branch(compare(index, Cond::AboveEq, len), Builder::finish);
        self.jump_through(index, &table.targets);
    }

    /// The shape of a constant function that inherits the original `Symbol.hasInstance`, where its `prototype` is,
    /// and what.
    fn plain_constructor(
        &self,
        constructor: NodeId,
        assumptions: &mut Vec<Assumption>,
    ) -> Option<(u32, u32, bool, Object)> {
        let function = self.value_of(constructor)?.as_object().filter(|it| it.kind(self.vm) >= Kind::Native)?;
        let shape = function.shape(self.vm).offset();
        let mut predict = |name| self.vm.predict_get(self.realm, shape, name, &mut |it| assumptions.push(it));
        let (Prediction::Constant(method), Prediction::Slot { offset, in_overflow }) =
            (predict(symbol::HAS_INSTANCE)?, predict(atom::PROTOTYPE)?)
        else {
            return None;
        };
        let prototype = self.current_value(function, offset, in_overflow).as_object()?;
        method.is_intrinsic(self.vm, Intrinsic::FunctionHasInstance).then_some((shape, offset, in_overflow, prototype))
    }

    pub(super) fn instance_of(&mut self, op: op::InstanceOf) {
        let (value, constructor, mut assumptions) = (self.get(op.value), self.acc(), Vec::new());
        let known = self.plain_constructor(constructor, &mut assumptions).filter(|_| self.exits() == 0);
        let Some((shape, offset, in_overflow, prototype)) = known else { return self.generic(op.into()) };
        self.check_shape(constructor, &[shape]);
        self.assume(assumptions);
        let (holder, field) = self.slot(constructor, offset, in_overflow);
        let found = self.load(holder, field, Repr::Tagged, Type::VALUE);
        let is_unchanged = self.is_same(found, prototype.into());
        self.guard(is_unchanged, ExitReason::WrongValue);
        let no = self.constant(false);
        self.branch(!is(value, Type::OBJECT), |builder| builder.finish_with(no));
        if self.known_shape(value).is_some_and(|shape| Shape::from_offset(shape).prototype(self.vm) == Some(prototype))
        {
            let yes = self.constant(true);
            return self.set(Reg::ACC, yes);
        }
        let prototype = self.reference(prototype.offset());
        let result = self.shared(
            Op::InheritsFrom,
            &[value, prototype],
            (Repr::Tagged, Type::BOOLEAN),
            Some(ExitReason::WrongType),
        );
        self.set(Reg::ACC, result);
    }
}
