//! Changes of representation. Each looks through the conversions that made its input.

use super::Builder;
use super::checks::compare;
use crate::optimizer::ir::{NodeId, Op};
use crate::optimizer::types::{Repr, Type};
use hemi_asm::{Alu, Cond, FloatOp, Shift};
use hemi_vm::Value;
use hemi_vm::abi::{ExitReason, Operator};

/// A sum of this many 32-bit integers is exact in a double, and cheap for an exit to redo.
const MAX_TERMS: u32 = 12;

impl Builder<'_> {
    fn source(&self, value: NodeId) -> (Op, NodeId) {
        (self.graph[value].op, self.graph[value].inputs[0])
    }

    /// For a value whose type allows it with no check.
    pub(super) fn convert(&mut self, value: NodeId, repr: Repr) -> NodeId {
        match repr {
            Repr::Int32 => self.int32(value),
            Repr::Float64 => self.float64(value, true),
            _ => self.tagged(value),
        }
    }

    pub(super) fn tagged(&mut self, value: NodeId) -> NodeId {
        let ty = self.graph[value].ty;
        match (self.repr(value), self.source(value)) {
            (Repr::Tagged | Repr::Word | Repr::None, _) => value,
            (_, (Op::Constant(_), _)) => {
                let boxed = self.value_of(value).expect("a number");
                self.raw_constant(boxed.bits(), Repr::Tagged, Type::of(self.vm, boxed))
            }
            (_, (Op::UnboxInt | Op::UnboxNumber | Op::IntToFloat, source)) => self.tagged(source),
            (Repr::Int32, _) => self.pure(Op::BoxInt, &[value], Repr::Tagged, ty),
            (_, (Op::UintToFloat, source)) => self.pure(Op::BoxUint, &[source], Repr::Tagged, Type::NUMBER),
            (_, (op, _)) => {
                // The other tiers leave these as doubles too. The rest may be ints that other code relies on.
                let is_double = matches!(op, Op::Purify | Op::Float(FloatOp::Add | FloatOp::Sub | FloatOp::Mul));
                let prefers_int = !is_double || self.terms(value).is_some();
                self.pure(Op::BoxFloat { prefers_int }, &[value], Repr::Tagged, Type::NUMBER)
            }
        }
    }

    /// The offset of a value that is no number.
    pub(super) fn cell(&mut self, value: NodeId) -> NodeId {
        match self.word_of(value) {
            Some(offset) => self.word(offset),
            None if self.repr(value) == Repr::Word || self.type_of(value).is(Type::OBJECT) => value,
            None => self.pure(Op::Payload, &[value], Repr::Word, Type::INTERNAL),
        }
    }

    /// Checks that the value is an int32. One that is stored as a double does not count.
    pub(super) fn int32(&mut self, value: NodeId) -> NodeId {
        match (self.repr(value), self.source(value)) {
            (Repr::Int32, _) => value,
            _ if self.value_of(value).is_some_and(Value::is_int) => {
                self.int(self.value_of(value).map_or(0, |it| it.payload() as i32))
            }
            (_, (Op::BoxInt | Op::IntToFloat, source)) => source,
            (_, (Op::UintToFloat, source)) => {
                let zero = self.int(0);
                self.check(compare(source, Cond::GreaterEq, zero), ExitReason::Overflow);
                source
            }
            (Repr::Float64, _) => {
                self.shared(Op::ExactInt, &[value], (Repr::Int32, Type::INT32), Some(ExitReason::NotAnInteger))
            }
            _ => {
                self.check_type(value, Type::INT32);
                self.pure(Op::UnboxInt, &[value], Repr::Int32, self.graph[value].ty & Type::INT32)
            }
        }
    }

    /// Like `int32`, but a value that is known to be a boolean counts as a number.
    pub(super) fn int32_operand(&mut self, value: NodeId) -> NodeId {
        if !self.type_of(value).is(Type::BOOLEAN) {
            return self.int32(value);
        }
        let (bits, one) = (self.cell(value), self.int(1));
        self.int_operation(Alu::And, bits, one)
    }

    /// Checks that the value is a number, or an int32 unless it `may_be_double`.
    pub(super) fn float64(&mut self, value: NodeId, may_be_double: bool) -> NodeId {
        if let Some(number) = self.value_of(value).and_then(Value::as_number) {
            return self.float(number);
        }
        match (self.repr(value), self.source(value)) {
            (Repr::Float64, _) => value,
            (_, (Op::BoxFloat { .. }, source)) => source,
            (Repr::Tagged, _) if may_be_double && !self.type_of(value).is(Type::INT32 | Type::BOOLEAN) => {
                self.check_type(value, Type::NUMBER);
                self.pure(Op::UnboxNumber, &[value], Repr::Float64, Type::NUMBER)
            }
            _ => {
                let int = self.int32_operand(value);
                match self.word_of(int) {
                    Some(word) => self.float((word as i32).into()),
                    None => self.pure(Op::IntToFloat, &[int], Repr::Float64, Type::NUMBER),
                }
            }
        }
    }

    /// The number whose 32 unsigned bits are in `bits`.
    pub(super) fn unsigned(&mut self, bits: NodeId) -> NodeId {
        match self.word_of(bits) {
            Some(word) => self.constant(word),
            None if self.type_of(bits).is(Type::NATURAL) => bits,
            None => self.pure(Op::UintToFloat, &[bits], Repr::Float64, Type::NUMBER),
        }
    }

    /// The bits of a value that is known to be a 32-bit unsigned integer.
    pub(super) fn as_unsigned(&mut self, value: NodeId) -> Option<NodeId> {
        let constant = self
            .value_of(value)
            .and_then(Value::as_number)
            .filter(|&number| f64::from(number as u32).to_bits() == number.to_bits());
        match (constant, self.source(value)) {
            (Some(number), _) => Some(self.int(number as u32 as i32)),
            (_, (Op::UintToFloat, source)) => Some(source),
            _ => (self.repr(value) == Repr::Int32 && self.type_of(value).is(Type::NATURAL)).then_some(value),
        }
    }

    /// How many 32-bit integers a double is the sum of, if it is known to be one.
    pub(super) fn terms(&self, value: NodeId) -> Option<u32> {
        fn count(builder: &Builder<'_>, value: NodeId, room: u32) -> Option<u32> {
            let node = &builder.graph[value];
            match node.op {
                Op::IntToFloat | Op::UintToFloat => Some(1),
                Op::Constant(bits) => {
                    let number = f64::from_bits(bits);
                    (number.abs() <= 4_294_967_296.0 && (number as i64 as f64).to_bits() == bits).then_some(1)
                }
                Op::Float(FloatOp::Add | FloatOp::Sub) if room > 1 => {
                    let left = count(builder, node.inputs[0], room - 1)?;
                    Some(left + count(builder, node.inputs[1], room - left)?)
                }
                _ => None,
            }
        }
        count(self, value, MAX_TERMS)
    }

    /// `ToInt32`. A boxed value is checked to be an int32, unless it `may_be_other`.
    pub(super) fn truncated(&mut self, value: NodeId, may_be_other: bool) -> NodeId {
        if let Some(number) = self.value_of(value).and_then(Value::as_number) {
            return self.constant(Operator::BitOr.on_doubles(number, 0.0));
        }
        let [a, b, _] = self.graph[value].inputs;
        match (self.repr(value), self.graph[value].op) {
            (_, Op::IntToFloat | Op::UintToFloat | Op::BoxUint) => a,
            (_, Op::BoxFloat { .. }) => self.truncated(a, true),
            // Integer arithmetic that overflows gives the same low bits.
            (_, Op::Float(op)) if self.terms(value).is_some() => {
                let (a, b) = (self.truncated(a, true), self.truncated(b, true));
                self.int_operation(if op == FloatOp::Add { Alu::Add } else { Alu::Sub }, a, b)
            }
            (Repr::Float64, _) => self.pure(Op::Truncate, &[value], Repr::Int32, Type::INT32),
            (Repr::Tagged, _)
                if may_be_other && !self.type_of(value).is(Type::INT32) && !self.type_of(value).is(Type::BOOLEAN) =>
            {
                self.shared(Op::TruncateValue, &[value], (Repr::Int32, Type::INT32), Some(ExitReason::WrongType))
            }
            _ => self.int32_operand(value),
        }
    }

    /// The greatest that an int32 can be, read as unsigned.
    pub(super) fn upper_bound(&self, value: NodeId) -> Option<u32> {
        use crate::optimizer::ir::Scalar::Unsigned;
        let [a, b, _] = self.graph[value].inputs;
        match self.graph[value].op {
            Op::Constant(bits) => Some(bits as u32),
            Op::Int(Alu::And) => self.word_of(b),
            Op::Shift(Shift::RightUnsigned) => Some(self.upper_bound(a).unwrap_or(u32::MAX) >> (self.word_of(b)? & 31)),
            Op::Shift(Shift::RightSigned) => {
                Some(self.upper_bound(a).filter(|&bound| bound as i32 >= 0)? >> (self.word_of(b)? & 31))
            }
            Op::LoadScalar(Unsigned(hemi_asm::Width::W8)) => Some(u8::MAX.into()),
            Op::LoadScalar(Unsigned(hemi_asm::Width::W16)) | Op::CodeUnit => Some(u16::MAX.into()),
            _ => None,
        }
    }
}
