//! Steps of the library's iterators over arrays, maps and sets.

use super::Builder;
use super::checks::{compare, is};
use crate::optimizer::ir::{Class, Field, NodeId, Op};
use crate::optimizer::types::{Repr, Type};
use hemi_asm::{Alu, Cond};
use hemi_vm::abi::{ExitReason, builtin_iterator};
use hemi_vm::{Entry, Intrinsic, Kind, Table, Value};

pub(super) const KEYS: u32 = 0;
pub(super) const VALUES: u32 = 1;

const SUBJECT: Field = Field::value(builtin_iterator::SUBJECT, Class::ITERATOR);
const POSITION: Field = Field::value(builtin_iterator::POSITION, Class::ITERATOR);

/// The kind of iterator that `next` is for.
pub(super) fn stepped_by(next: Intrinsic) -> Option<Kind> {
    match next {
        Intrinsic::ArrayIteratorNext => Some(Kind::ArrayIterator),
        Intrinsic::MapIteratorNext => Some(Kind::MapIterator),
        Intrinsic::SetIteratorNext => Some(Kind::SetIterator),
        _ => None,
    }
}

impl Builder<'_> {
    /// Gives the next item, of an array iterator over a `typed` array if one is named.
    /// `at_end` builds what happens if there is none, and must end in a jump.
    pub(super) fn step_builtin(
        &mut self,
        iterator: NodeId,
        (kind, typed): (Kind, Option<Kind>),
        yields: u32,
        at_end: impl FnOnce(&mut Self),
    ) -> NodeId {
        self.check_kind(iterator, kind);
        let found = self.load_word(iterator, Field::word(builtin_iterator::YIELDS, Class::IMMUTABLE));
        let is_as_before = self.is_word(found, yields);
        self.check(is_as_before, ExitReason::WrongValue);
        let subject = self.load(iterator, SUBJECT, Repr::Tagged, Type::ANY);
        let position = self.load(iterator, POSITION, Repr::Tagged, Type::NATURAL | Type::DOUBLE);
        let position = self.int32(position);
        let table_field = |offset| Field::word(offset, Class::RUNTIME);
        let end = if let Some(typed) = typed {
            self.check_kind(subject, typed);
            self.check_fixed_length(subject);
            self.fixed_length(subject)
        } else if kind == Kind::ArrayIterator {
            self.check_type(subject, Type::ARRAY);
            self.array_length(subject)
        } else {
            self.check(!is(subject, Type::HOLE), ExitReason::Hole);
            let successor = self.load_word(subject, table_field(Table::SUCCESSOR));
            let is_current = self.is_word(successor, 0);
            self.check(is_current, ExitReason::WrongValue);
            self.load(subject, table_field(Table::USED), Repr::Int32, Type::NATURAL)
        };
        self.branch(compare(position, Cond::AboveEq, end), |builder| {
            let hole = builder.constant(Value::HOLE);
            builder.store(iterator, SUBJECT, hole);
            at_end(builder);
        });
        let (key, value) = match kind {
            Kind::ArrayIterator if yields == KEYS => (position, position),
            Kind::ArrayIterator => match typed {
                Some(typed) => (position, self.load_typed(subject, typed, position)),
                None => (position, self.dense_element(subject, position)),
            },
            _ => self.table_entry(subject, position),
        };
        let one = self.int(1);
        let following = self.pure(Op::Int(Alu::Add), &[position, one], Repr::Int32, Type::NATURAL);
        self.store(iterator, POSITION, following);
        match yields {
            KEYS => key,
            VALUES => value,
            _ => self.new_array(&[key, value]),
        }
    }

    /// The key and the value at `index`, checked not to be a gap.
    fn table_entry(&mut self, table: NodeId, index: NodeId) -> (NodeId, NodeId) {
        let (cell, mask) = (self.cell(table), self.load_word(table, Field::word(Table::MASK, Class::IMMUTABLE)));
        let (bucket_size, entry_size) = (self.int(Table::BUCKET_SIZE as i32), self.int(Entry::SIZE as i32));
        let (buckets, entries) =
            (self.int_operation(Alu::Mul, mask, bucket_size), self.int_operation(Alu::Mul, index, entry_size));
        let entry = [buckets, entries]
            .into_iter()
            .fold(cell, |at, size| self.pure(Op::Int(Alu::Add), &[at, size], Repr::Word, Type::INTERNAL));
        let field = |offset| Field::value(Table::entry_offset(0, 0) + offset, Class::RUNTIME);
        let key = self.load(entry, field(Entry::KEY), Repr::Tagged, Type::VALUE | Type::HOLE);
        self.check(!is(key, Type::HOLE), ExitReason::Hole);
        (key, self.load(entry, field(Entry::VALUE), Repr::Tagged, Type::VALUE))
    }
}
