//! The elements of typed arrays. While no buffer has ever been detached, a view's address and length are constant.

use super::Builder;
use super::checks::compare;
use crate::optimizer::ir::{Class, Field, NodeId, Op, Scalar, Test};
use crate::optimizer::types::{Repr, Type};
use crate::stubs::elements::NUMBER_ARRAYS;
use hemi_asm::Width::{W8, W16, W32, W64};
use hemi_asm::{Alu, Cond, Shift};
use hemi_vm::abi::{Assumption, ExitReason};
use hemi_vm::{BufferView, ElementType, Kind, Value};

fn scalar(kind: Kind) -> Scalar {
    match kind {
        Kind::Int8Array => Scalar::Signed(W8),
        Kind::Int16Array => Scalar::Signed(W16),
        Kind::Uint16Array => Scalar::Unsigned(W16),
        Kind::Int32Array | Kind::Uint32Array => Scalar::Unsigned(W32),
        Kind::Float32Array => Scalar::Float(W32),
        Kind::Float64Array => Scalar::Float(W64),
        _ => Scalar::Unsigned(W8),
    }
}

impl Builder<'_> {
    /// Zero for a view of a resizable buffer.
    pub(super) fn fixed_length(&mut self, view: NodeId) -> NodeId {
        let may_assume = self.word(self.vm.may_assume(Assumption::NoBufferDetached).into());
        self.check(Test::AnyBits(1).of(&[may_assume]), ExitReason::SlowElements);
        self.assume([Assumption::NoBufferDetached]);
        let (length, zero) = (
            self.load(view, Field::word(BufferView::FAST_LENGTH, Class::IMMUTABLE), Repr::Int32, Type::INT32),
            self.int(0),
        );
        self.check(compare(length, Cond::GreaterEq, zero), ExitReason::Overflow);
        length
    }

    pub(super) fn check_fixed_length(&mut self, view: NodeId) {
        let (length, zero) = (self.fixed_length(view), self.int(0));
        self.check(compare(length, Cond::Ne, zero), ExitReason::SlowElements);
    }

    /// The address of the elements, checked to reach `index`.
    fn bounded_bytes(&mut self, view: NodeId, index: NodeId) -> NodeId {
        let length = self.fixed_length(view);
        let constant = self.value_of(view).and_then(|it| it.downcast::<BufferView>(self.vm));
        let bytes = match constant {
            Some(view) => {
                let address = view.buffer(self.vm).start(self.vm) as u64 + u64::from(view.byte_offset(self.vm));
                self.raw_constant(address, Repr::Word, Type::INTERNAL)
            }
            None => self.pure(Op::Bytes, &[view], Repr::Word, Type::INTERNAL),
        };
        self.check(compare(index, Cond::Below, length), ExitReason::OutOfBounds);
        bytes
    }

    pub(super) fn load_typed(&mut self, view: NodeId, kind: Kind, index: NodeId) -> NodeId {
        let bytes = self.bounded_bytes(view, index);
        self.load_scalar(view, kind, [bytes, index], false)
    }

    fn load_scalar(&mut self, view: NodeId, kind: Kind, address: [NodeId; 2], is_big_endian: bool) -> NodeId {
        let scalar = scalar(kind);
        let (repr, ty) = match scalar {
            Scalar::Float(_) => (Repr::Float64, Type::NUMBER),
            Scalar::Unsigned(W8 | W16) => (Repr::Int32, Type::NATURAL),
            _ => (Repr::Int32, Type::INT32),
        };
        let value = self.pure(Op::LoadScalar(scalar), &address, repr, ty);
        let value = if is_big_endian { self.swap_bytes(value, scalar) } else { value };
        self.act(Op::KeepAlive, &[view]);
        match kind {
            Kind::Uint32Array => self.unsigned(value),
            Kind::Float32Array | Kind::Float64Array => self.pure(Op::Purify, &[value], Repr::Float64, Type::NUMBER),
            _ => value,
        }
    }

    fn swap_bytes(&mut self, value: NodeId, scalar: Scalar) -> NodeId {
        let (shift, ty) = match scalar {
            Scalar::Signed(W8) | Scalar::Unsigned(W8) => return value,
            Scalar::Signed(W16) => (Shift::RightSigned, Type::INT32),
            Scalar::Unsigned(W16) => (Shift::RightUnsigned, Type::NATURAL),
            _ => return self.pure(Op::SwapBytes, &[value], Repr::Int32, Type::INT32),
        };
        let halves = [self.pure(Op::SwapBytes, &[value], Repr::Int32, Type::INT32), self.int(16)];
        self.pure(Op::Shift(shift), &halves, Repr::Int32, ty)
    }

    /// A DataView's getter, or with a `value` its setter. `order` is the arguments that say which end comes first.
    pub(super) fn access_view(
        &mut self,
        view: NodeId,
        kind: Kind,
        index: NodeId,
        value: Option<NodeId>,
        order: &[NodeId],
    ) -> Option<NodeId> {
        let is_big_endian = !order.first().map_or(Some(false), |&flag| self.decide(Test::Truthy.of(&[flag])))?;
        let scalar = Some(scalar(kind))
            .filter(|_| NUMBER_ARRAYS.contains(&kind))
            .filter(|it| !is_big_endian || !matches!(it, Scalar::Float(_)))?;
        self.check_kind(view, Kind::DataView);
        let (index, beyond_first, zero) =
            (self.int32(index), self.int((1 << ElementType(kind).shift()) - 1), self.int(0));
        let (bytes, last, length) = (
            self.bounded_bytes(view, index),
            self.int_operation(Alu::Add, index, beyond_first),
            self.fixed_length(view),
        );
        self.check(compare(last, Cond::Below, length), ExitReason::OutOfBounds);
        let address = self.pure(Op::Displace, &[bytes, index], Repr::Word, Type::INTERNAL);
        let Some(value) = value else { return Some(self.load_scalar(view, kind, [address, zero], is_big_endian)) };
        let stored =
            if let Scalar::Float(_) = scalar { self.float64(value, true) } else { self.truncated(value, true) };
        let stored = if is_big_endian { self.swap_bytes(stored, scalar) } else { stored };
        self.store_scalar(view, scalar, [address, zero, stored]);
        Some(self.constant(Value::UNDEFINED))
    }

    fn store_scalar(&mut self, view: NodeId, scalar: Scalar, inputs: [NodeId; 3]) {
        self.act(Op::StoreScalar(scalar), &inputs);
        self.act(Op::KeepAlive, &[view]);
        self.clobber(Class::BYTES);
    }

    /// Finishes the instruction.
    pub(super) fn store_typed(&mut self, view: NodeId, kind: Kind, index: NodeId, value: NodeId, may_miss: bool) {
        let stored = match kind {
            Kind::Float32Array | Kind::Float64Array => self.float64(value, true),
            Kind::Uint8ClampedArray => {
                let (int, least, greatest) = (self.int32(value), self.int(0), self.int(u8::MAX.into()));
                let natural = self.pure(Op::Pick(Cond::Greater), &[int, least], Repr::Int32, Type::NATURAL);
                self.pure(Op::Pick(Cond::Less), &[natural, greatest], Repr::Int32, Type::NATURAL)
            }
            _ => self.truncated(value, true),
        };
        self.speculate(may_miss, |builder| {
            let bytes = builder.bounded_bytes(view, index);
            builder.store_scalar(view, scalar(kind), [bytes, index, stored]);
            builder.finish();
        });
        if !self.state.is_dead {
            self.check_fixed_length(view);
            self.finish();
        }
    }
}
