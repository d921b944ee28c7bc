//! The builtins that become a few instructions. Each checks that its arguments are the usual ones.

use super::Builder;
use super::builtin_iterators::{VALUES, stepped_by};
use super::calls::Call;
use super::checks::{compare, is};
use super::memory::KIND;
use crate::optimizer::ir::{NodeId, Op, Test};
use crate::optimizer::types::{Repr, Type};
use hemi_asm::{Alu, Cond, FloatCond, FloatOp, Rounding};
use hemi_vm::abi::{ExitReason, Target};
use hemi_vm::{Function, Intrinsic, Kind, KnownShape, Value};

impl Builder<'_> {
    /// Finishes the instruction.
    pub(super) fn call_intrinsic(&mut self, call: Call, target: Target, intrinsic: Intrinsic) {
        // Some of the checks are guards even in an attempt.
        let result = (self.exits() < 3).then(|| self.intrinsic(&call, intrinsic)).flatten();
        let Some(result) = result else {
            use Intrinsic::{MapGet, MapHas, MapSet, SetAdd, SetHas};
            return self.emit_call(call, Some(target), matches!(intrinsic, MapGet | MapHas | MapSet | SetAdd | SetHas));
        };
        self.finish_call(&call, result);
    }

    pub(super) fn finish_call(&mut self, call: &Call, result: NodeId) {
        call.result.inspect(|&reg| self.set(reg, result));
        self.finish();
    }

    /// Whether the function is known to be of the realm that is being compiled for.
    fn is_own(&self, function: NodeId) -> bool {
        self.value_of(function).is_some_and(|it| it.assume::<Function>().realm(self.vm) == self.realm)
    }

    fn intrinsic(&mut self, call: &Call, intrinsic: Intrinsic) -> Option<NodeId> {
        let (this, zero) = (call.this, self.int(0));
        Some(match (intrinsic, &*call.arguments) {
            (Intrinsic::MathImul, &[a, b]) => {
                let [a, b] = [a, b].map(|value| self.truncated(value, true));
                self.int_operation(Alu::Mul, a, b)
            }
            (Intrinsic::MathClz32, &[value]) => {
                let bits = self.truncated(value, true);
                self.pure(Op::LeadingZeros, &[bits], Repr::Int32, Type::NATURAL)
            }
            (Intrinsic::MathSqrt, &[value]) => self.on_float(Op::Float(FloatOp::Sqrt), value),
            (Intrinsic::MathFround, &[value]) => {
                let single = self.on_float(Op::Float(FloatOp::ToSingle), value);
                self.on_float(Op::Float(FloatOp::FromSingle), single)
            }
            (Intrinsic::MathAbs, &[value]) if self.type_of(value).is(Type::INT32) && self.exits() == 0 => {
                let int = self.int32(value);
                let negated = self.checked(Alu::Sub, zero, int);
                self.pure(Op::Pick(Cond::Greater), &[int, negated], Repr::Int32, Type::NATURAL)
            }
            (Intrinsic::MathAbs, &[value]) => self.on_float(Op::FloatAbs, value),
            (Intrinsic::MathFloor, &[value]) => self.round(Rounding::Down, value)?,
            (Intrinsic::MathCeil, &[value]) => self.round(Rounding::Up, value)?,
            (Intrinsic::MathTrunc, &[value]) => self.round(Rounding::TowardZero, value)?,
            (Intrinsic::MathRound, &[value]) => {
                // From a half up to 2^31 the sum is exact enough, and nothing rounds to -0.
                let (number, half) = (self.float64(value, true), self.float(0.5));
                self.check(Test::Float(FloatCond::GreaterEq).of(&[number, half]), ExitReason::NotAnInteger);
                let limit = self.float(i32::MAX.into());
                self.check(Test::Float(FloatCond::Less).of(&[number, limit]), ExitReason::NotAnInteger);
                let sum = self.pure(Op::Float(FloatOp::Add), &[number, half], Repr::Float64, Type::NUMBER);
                self.pure(Op::Truncate, &[sum], Repr::Int32, Type::INT32)
            }
            (Intrinsic::MathMin | Intrinsic::MathMax, &[a, b]) => {
                self.extreme(call, intrinsic == Intrinsic::MathMax, a, b)
            }
            (Intrinsic::MathPow, &[base, exponent]) => {
                [base, exponent].into_iter().for_each(|value| self.check_type(value, Type::NUMBER));
                self.power(base, exponent)
            }

            (Intrinsic::StringCharCodeAt | Intrinsic::StringCodePointAt | Intrinsic::StringCharAt, &[index]) => {
                self.check_type(this, Type::STRING);
                let index = self.int32(index);
                if intrinsic == Intrinsic::StringCharAt {
                    return Some(self.character(this, index));
                }
                let (unit, first_surrogate) = (self.code_unit(this, index), self.int(0xD800));
                if intrinsic == Intrinsic::StringCodePointAt {
                    self.check(compare(unit, Cond::Below, first_surrogate), ExitReason::WrongValue);
                }
                unit
            }
            (Intrinsic::StringFromCharCode, &[code]) => {
                let (bits, mask) = (self.truncated(code, true), self.int(u16::MAX.into()));
                let unit = self.int_operation(Alu::And, bits, mask);
                self.pure(Op::Character, &[unit], Repr::Tagged, Type::STRING)
            }

            (Intrinsic::ArrayPush, &[value]) => self.append(this, value),
            (Intrinsic::ArrayPop, &[]) => {
                let ((elements, len), one) = (self.whole_elements(this), self.int(1));
                let last = self.int_operation(Alu::Sub, len, one);
                let value = self.dense_element(this, last);
                self.set_length(this, elements, last);
                value
            }
            (Intrinsic::ArrayIsArray, &[value]) => {
                self.branch_to_result(call, is(value, Type::ARRAY), Value::TRUE);
                self.branch_to_result(call, !is(value, Type::OBJECT), Value::FALSE);
                let kind = self.load_word(value, KIND);
                let is_proxy = self.is_word(kind, Kind::Proxy as u32);
                self.check(!is_proxy, ExitReason::WrongType);
                self.check(!is(value, Type::FUNCTION), ExitReason::WrongType);
                self.constant(false)
            }
            (Intrinsic::ArrayIteratorNext | Intrinsic::MapIteratorNext | Intrinsic::SetIteratorNext, _) => {
                let shape = self
                    .realm
                    .shape_if_made(self.vm, KnownShape::IteratorResult)
                    .filter(|_| self.is_own(call.callee))?;
                let [undefined, yes, no] = [Value::UNDEFINED, Value::TRUE, Value::FALSE].map(|it| self.constant(it));
                let item = self.step_builtin(this, (stepped_by(intrinsic)?, None), VALUES, |builder| {
                    let result = builder.new_object(shape, &[undefined, yes]);
                    builder.finish_call(call, result);
                });
                self.new_object(shape, &[item, no])
            }
            (Intrinsic::HasOwnProperty, &[key]) => self.is_listed_key(this, key)?,
            (Intrinsic::ObjectHasOwn, &[object, key]) => self.is_listed_key(object, key)?,
            (Intrinsic::DataViewGet(kind), &[index, ref order @ ..]) => {
                self.access_view(this, kind, index, None, order)?
            }
            (Intrinsic::DataViewSet(kind), &[index, value, ref order @ ..]) => {
                self.access_view(this, kind, index, Some(value), order)?
            }
            (Intrinsic::TypedArrayLength, &[]) => {
                self.check_type(this, Type::OBJECT);
                let (kind, first) = (self.load_word(this, KIND), self.int(Kind::Int8Array as i32));
                let (position, count) = (
                    self.int_operation(Alu::Sub, kind, first),
                    self.int(Kind::BigUint64Array as i32 - Kind::Int8Array as i32),
                );
                self.check(compare(position, Cond::BelowEq, count), ExitReason::WrongType);
                self.check_fixed_length(this);
                self.fixed_length(this)
            }
            (Intrinsic::ToObject, &[value, ..]) => {
                self.check_type(value, Type::OBJECT);
                value
            }
            (Intrinsic::LengthOf, &[array, ref callback @ ..]) => {
                self.check_type(array, Type::ARRAY);
                callback.iter().for_each(|&callback| self.check_type(callback, Type::FUNCTION));
                self.array_length(array)
            }
            _ => return None,
        })
    }

    /// `true`, if the key comes from a `for`-`in` over an object that still has the shape that listed it.
    fn is_listed_key(&mut self, object: NodeId, key: NodeId) -> Option<NodeId> {
        let &shape = self.own_keys.get(&key)?;
        self.check(!is(object, Type::NUMBER), ExitReason::WrongShape);
        let found = self.load_word(object, super::memory::SHAPE);
        self.check(compare(found, Cond::Eq, shape), ExitReason::WrongShape);
        Some(self.constant(true))
    }

    fn branch_to_result(&mut self, call: &Call, condition: super::checks::Condition, result: impl Into<Value>) {
        let result = self.constant(result);
        self.branch_to(call, condition, result);
    }

    fn branch_to(&mut self, call: &Call, condition: super::checks::Condition, result: NodeId) {
        self.branch(condition, |builder| builder.finish_call(call, result));
    }

    fn on_float(&mut self, op: Op, value: NodeId) -> NodeId {
        let number = self.float64(value, true);
        self.pure(op, &[number], Repr::Float64, Type::NUMBER)
    }

    fn round(&mut self, rounding: Rounding, value: NodeId) -> Option<NodeId> {
        if self.type_of(value).is(Type::INT32) {
            return Some(value);
        }
        let rounded = self.can_round.then(|| self.on_float(Op::Round(rounding), value))?;
        Some(if self.exits() == 0 { self.int32(rounded) } else { rounded })
    }

    fn extreme(&mut self, call: &Call, is_max: bool, a: NodeId, b: NodeId) -> NodeId {
        let may_be_int =
            |value| self.type_of(value).is(Type::INT32) || (self.repr(value) == Repr::Tagged && self.exits() == 0);
        if may_be_int(a) && may_be_int(b) {
            let ints = [a, b].map(|value| self.int32(value));
            return self.pure(
                Op::Pick(if is_max { Cond::Greater } else { Cond::Less }),
                &ints,
                Repr::Int32,
                Type::INT32,
            );
        }
        let ([a, b], zero) = ([a, b].map(|value| self.float64(value, true)), self.float(0.0));
        let wins = Test::Float(if is_max { FloatCond::Greater } else { FloatCond::Less });
        self.branch_to(call, wins.of(&[a, b]), a);
        self.branch_to(call, wins.of(&[b, a]), b);
        self.check(Test::Float(FloatCond::Eq).of(&[a, b]), ExitReason::WrongValue);
        self.branch_to(call, !Test::Float(FloatCond::Eq).of(&[a, zero]), a);
        // The sum of two zeros has the sign that their maximum should have.
        let minus_one = self.float(-1.0);
        let sign = |builder: &mut Self, value| {
            if is_max {
                value
            } else {
                builder.pure(Op::Float(FloatOp::Mul), &[value, minus_one], Repr::Float64, Type::NUMBER)
            }
        };
        let terms = [sign(self, a), sign(self, b)];
        let sum = self.pure(Op::Float(FloatOp::Add), &terms, Repr::Float64, Type::NUMBER);
        sign(self, sum)
    }
}
