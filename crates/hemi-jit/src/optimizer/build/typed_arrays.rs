//! The elements of typed arrays. While no buffer has ever been detached, a view's address and length are constant.

use super::Builder;
use super::checks::compare;
use crate::optimizer::ir::{Class, Field, NodeId, Op, Scalar, Test};
use crate::optimizer::types::{Repr, Type};
use hemi_asm::Cond;
use hemi_asm::Width::{W8, W16, W32, W64};
use hemi_vm::abi::{Assumption, ExitReason};
use hemi_vm::{BufferView, Kind};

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
        let (bytes, scalar) = (self.bounded_bytes(view, index), scalar(kind));
        let (repr, ty) = match scalar {
            Scalar::Float(_) => (Repr::Float64, Type::NUMBER),
            Scalar::Unsigned(W8 | W16) => (Repr::Int32, Type::NATURAL),
            _ => (Repr::Int32, Type::INT32),
        };
        let value = self.pure(Op::LoadScalar(scalar), &[bytes, index], repr, ty);
        self.act(Op::KeepAlive, &[view]);
        match kind {
            Kind::Uint32Array => self.unsigned(value),
            Kind::Float32Array | Kind::Float64Array => self.pure(Op::Purify, &[value], Repr::Float64, Type::NUMBER),
            _ => value,
        }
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
            builder.act(Op::StoreScalar(scalar(kind)), &[bytes, index, stored]);
            builder.act(Op::KeepAlive, &[view]);
            builder.clobber(Class::BYTES);
            builder.finish();
        });
        if !self.state.is_dead {
            self.check_fixed_length(view);
            self.finish();
        }
    }
}
