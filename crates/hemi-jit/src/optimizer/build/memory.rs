//! Loads and stores of cells' fields, which see through virtual cells and remember what they stored.

use super::Builder;
use super::checks::is;
use crate::optimizer::ir::{Class, Field, NodeId, Op, Test};
use crate::optimizer::types::{Repr, Type};
use hemi_asm::Width;
use hemi_vm::abi::{ExitReason, STRING_SHAPE};
use hemi_vm::{Cell, Kind, Object, Shape};

pub(super) const SHAPE: Field = Field::word(Object::SHAPE, Class::SHAPE);
/// A string's kind may change, but never into an object's.
pub(super) const KIND: Field = Field { offset: Object::KIND, width: Width::W8, class: Class::IMMUTABLE };
pub(super) const OVERFLOW: Field = Field::word(Object::OVERFLOW, Class::OVERFLOW);
pub(super) const ELEMENTS: Field = Field::word(Object::ELEMENTS, Class::STRUCTURE);

impl Builder<'_> {
    /// What a load would give, if that needs no code.
    pub(super) fn known_field(&mut self, holder: NodeId, field: Field, repr: Repr) -> Option<NodeId> {
        let holder = self.resolve(holder);
        if let Some(cell) = self
            .word_of(holder)
            .filter(|_| field.class == Class::IMMUTABLE && !self.type_of(holder).intersects(Type::NUMBER))
        {
            let word: u32 = self.vm.cage().load(cell, field.offset);
            let word = if field.width == Width::W8 { word & 0xFF } else { word };
            return Some(if repr == Repr::Int32 { self.int(word as i32) } else { self.word(word) });
        }
        let holder = self.word_of(holder).map_or(holder, |cell| self.word(cell));
        let value = self.read_virtual(holder, field.offset).or_else(|| self.recall(Op::Load(field), &[holder]))?;
        let value = self.resolve(value);
        Some(match self.word_of(value) {
            Some(word) if field.width == Width::W8 => self.word(word & 0xFF),
            _ => value,
        })
    }

    /// `holder` is a cell, or a value that is no number.
    pub(super) fn load(&mut self, holder: NodeId, field: Field, repr: Repr, ty: Type) -> NodeId {
        self.known_field(holder, field, repr).unwrap_or_else(|| {
            let cell = self.cell(self.resolve(holder));
            self.pure(Op::Load(field), &[cell], repr, ty)
        })
    }

    pub(super) fn load_word(&mut self, holder: NodeId, field: Field) -> NodeId {
        self.load(holder, field, Repr::Word, Type::INTERNAL)
    }

    /// A field that refers to a cell.
    pub(super) fn load_reference(&mut self, holder: NodeId, field: Field) -> NodeId {
        let reference = self.load_word(holder, field);
        self.pinned.extend(self.word_of(reference));
        reference
    }

    pub(super) fn store(&mut self, holder: NodeId, field: Field, value: NodeId) {
        let holder = self.resolve(holder);
        if self.write_virtual(holder, field.offset, value) {
            return;
        }
        let (cell, value) = (self.cell(holder), self.materialize(value));
        let stored = if field.width == Width::W64 { self.tagged(value) } else { value };
        let has_barrier = field.width == Width::W64 && self.needs_barrier(value);
        self.act(Op::Store { field, has_barrier }, &[cell, stored]);
        self.clobber(field.class);
        self.remember(self.state.block, Op::Load(field), &[self.current_name(cell)], value);
    }

    /// A constant is pinned, so the next collection finds it with no help, and leaves it old.
    pub(super) fn needs_barrier(&self, value: NodeId) -> bool {
        self.type_of(value).may_be_cell() && self.graph.constant(value).is_none()
    }

    pub(super) fn known_shape(&mut self, value: NodeId) -> Option<u32> {
        match self.type_of(value) {
            Type::STRING => Some(STRING_SHAPE),
            ty if ty.is(Type::OBJECT) => {
                self.known_field(value, SHAPE, Repr::Word).and_then(|shape| self.word_of(shape))
            }
            _ => None,
        }
    }

    /// Checks that `value` has one of up to four shapes.
    pub(super) fn check_shape(&mut self, value: NodeId, shapes: &[u32]) {
        if shapes == [STRING_SHAPE] {
            return self.check_type(value, Type::STRING);
        }
        self.check(!is(value, Type::NUMBER), ExitReason::WrongShape);
        let shape = self.load_word(value, SHAPE);
        self.pinned.extend(shapes);
        let condition = match *shapes {
            [only] => self.is_word(shape, only),
            _ => Test::Among(std::array::from_fn(|index| shapes.get(index).copied().unwrap_or(0))).of(&[shape]),
        };
        let is_known = self.decide(condition) == Some(true);
        let block = self.check(condition, ExitReason::WrongShape);
        let type_of = |&shape: &u32| match shape {
            STRING_SHAPE => Type::STRING,
            _ => Type::of_kind(Shape::from_offset(shape).object_kind(self.vm)),
        };
        let ty = shapes.iter().map(type_of).collect();
        if !is_known || !self.type_of(value).is(ty) {
            self.add_fact(block, value, ty, NodeId::NONE);
        }
    }

    /// Checks that `value` is an object of one kind.
    pub(super) fn check_kind(&mut self, value: NodeId, kind: Kind) {
        self.check(!is(value, Type::NUMBER), ExitReason::WrongType);
        let found = self.load_word(value, KIND);
        let condition = self.is_word(found, kind as u32);
        if self.decide(condition) != Some(true) || !self.type_of(value).is(Type::OBJECT) {
            let block = self.check(condition, ExitReason::WrongType);
            self.add_fact(block, value, Type::of_kind(kind), NodeId::NONE);
        }
    }
}
