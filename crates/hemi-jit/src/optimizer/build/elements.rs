//! Keyed access: dense elements, and the characters of strings.

use super::Builder;
use super::checks::{compare, is};
use super::memory::{ELEMENTS, SHAPE};
use super::properties::Access;
use crate::optimizer::ir::{Class, Field, NodeId, Op, Test};
use crate::optimizer::types::{Repr, Type};
use crate::stubs::elements::NUMBER_ARRAYS;
use hemi_asm::{Alu, Cond, Shift, Width};
use hemi_bytecode::{Insn, Reg, op};
use hemi_vm::abi::{self, Assumption, ExitReason, Helper, Keys};
use hemi_vm::{Array, Cell, Elements, JsString, Kind, Name, Shape, ShapeFlags, Value};

pub(super) const LENGTH: Field = Field::word(Array::LENGTH, Class::STRUCTURE);
pub(super) const SIZE: Field = Field::word(Elements::SIZE, Class::STRUCTURE);
pub(super) const LEN: Field = Field::word(Elements::LEN, Class::STRUCTURE);
pub(super) const START: Field = Field::word(Elements::START, Class::STRUCTURE);

/// What a keyed instruction has indexed.
#[derive(Clone, Copy, PartialEq)]
enum Base {
    Dense,
    Typed(Kind),
    String,
}

impl Builder<'_> {
    /// Builds `access` for each kind of base that the instruction has seen, and then its generic form if need be.
    fn keyed(&mut self, insn: Insn, (object, key): (Reg, Reg), access: impl Fn(&mut Self, Base, NodeId, NodeId, bool)) {
        let (base, key_value, keys, exits) =
            (self.get(object), self.get(key), self.observation().keys(self.vm), self.exits());
        if let Some(&symbol) = self.samples.get(&key_value).filter(|it| it.as_symbol().is_some() && exits == 0) {
            let is_unchanged = self.is_same(key_value, symbol);
            self.guard(is_unchanged, ExitReason::WrongValue);
        }
        if let Some(name) = self.constant_name(self.resolve(key_value)).filter(|_| !matches!(insn, Insn::In(_))) {
            // A keyed instruction records no shapes, but few other instructions use the same symbol.
            let access = if matches!(insn, Insn::GetKeyed(_)) { abi::Access::Get } else { abi::Access::Set };
            let is_worth_a_search = name.as_symbol(self.vm).is_some() && self.known_shape(base).is_none();
            let search = |_: &_| self.vm.shapes_with(access, name);
            let shapes = is_worth_a_search
                .then(|| self.lessons.symbols.entry((name.offset(), access as u8)).or_insert_with_key(search).clone());
            return self.access(Access { insn, object, name }, shapes.flatten());
        }
        let constant = self.value_of(base).and_then(Value::as_object).map(|object| object.kind(self.vm));
        let mut bases: Vec<_> = NUMBER_ARRAYS
            .into_iter()
            .filter(|&kind| constant.map_or(keys.contains(Keys::typed(kind)), |it| it == kind))
            .map(Base::Typed)
            .collect();
        if constant.is_none_or(|kind| !kind.is_typed_array())
            && (keys.contains(Keys::DENSE) || (keys - Keys::DOUBLE).is_empty())
        {
            bases.push(Base::Dense);
        }
        if keys.contains(Keys::CHARACTER) && matches!(insn, Insn::GetKeyed(_)) {
            bases.push(Base::String);
        }
        bases.retain(|&base| exits < 3 && (base == Base::Dense || !matches!(insn, Insn::In(_))));
        bases.truncate(4);
        let may_fail = keys.contains(Keys::OTHER) || keys.contains(Keys::CHARACTER | Keys::MISSING) || exits >= 2;
        for (position, &kind) in bases.iter().enumerate() {
            self.speculate(may_fail || position + 1 < bases.len(), |builder| {
                let (base, key) = (builder.get(object), builder.get(key));
                match kind {
                    Base::Dense => builder.check_type(base, Type::OBJECT),
                    Base::Typed(kind) => builder.check_kind(base, kind),
                    Base::String => builder.check_type(base, Type::STRING),
                }
                let key = if keys.contains(Keys::DOUBLE) && !may_fail && !builder.type_of(key).is(Type::INT32) {
                    builder.float64(key, true)
                } else {
                    key
                };
                let index = builder.int32(key);
                if !builder.state.is_dead {
                    access(builder, kind, base, index, keys.contains(Keys::MISSING) && kind != Base::String);
                }
            });
        }
        self.generic(insn);
    }

    /// A symbol, or an atom that is plainly no index.
    pub(super) fn constant_name(&self, key: NodeId) -> Option<Name> {
        let key = self.value_of(key)?;
        let is_name = |atom: &JsString| {
            atom.as_flat(self.vm).and_then(|flat| flat.text(self.vm).get(0)).is_some_and(|unit| unit > b'9'.into())
        };
        key.as_symbol()
            .map(Name::from)
            .or_else(|| Some(Name::from_offset(key.as_string()?.known_atom(self.vm).filter(is_name)?.offset())))
    }

    pub(super) fn get_keyed(&mut self, op: op::GetKeyed) {
        self.keyed(op.into(), (op.object, Reg::ACC), |builder, kind, base, index, may_miss| {
            builder.speculate(may_miss, |builder| {
                let value = match kind {
                    Base::Dense => builder.dense_element(base, index),
                    Base::Typed(kind) => builder.load_typed(base, kind, index),
                    Base::String => builder.character(base, index),
                };
                builder.finish_with(value);
            });
            let base = builder.get(op.object);
            builder.finish_if_missing(kind, base, index, Value::UNDEFINED);
        });
    }

    pub(super) fn has_key(&mut self, op: op::In) {
        self.keyed(op.into(), (Reg::ACC, op.key), |builder, kind, base, index, may_miss| {
            builder.speculate(may_miss, |builder| {
                builder.dense_element(base, index);
                let yes = builder.constant(true);
                builder.finish_with(yes);
            });
            let base = builder.acc();
            builder.finish_if_missing(kind, base, index, Value::FALSE);
        });
    }

    /// Gives `result` if no prototype can have the element that the base lacks.
    fn finish_if_missing(&mut self, kind: Base, base: NodeId, index: NodeId, result: Value) {
        if self.state.is_dead {
            return;
        }
        let zero = self.int(0);
        self.check(compare(index, Cond::GreaterEq, zero), ExitReason::OutOfBounds);
        match kind {
            Base::Dense => _ = self.growable_elements(base),
            Base::Typed(_) => self.check_fixed_length(base),
            Base::String => unreachable!("the VM looks for what a string lacks"),
        }
        let result = self.constant(result);
        self.finish_with(result);
    }

    pub(super) fn set_keyed(&mut self, op: op::SetKeyed) {
        self.keyed(op.into(), (op.object, op.key), |builder, kind, base, index, may_miss| {
            let value = builder.acc();
            if let Base::Typed(kind) = kind {
                return builder.store_typed(base, kind, index, value, may_miss);
            }
            builder.check_fast_elements(base);
            builder.speculate(may_miss, |builder| {
                let elements = builder.bounded_elements(base, index);
                builder.store_element(elements, index, value);
                builder.finish();
            });
            if builder.state.is_dead {
                return;
            }
            let (base, value) = (builder.get(op.object), builder.acc());
            builder.check_type(base, Type::ARRAY);
            let length = builder.array_length(base);
            builder.check(compare(index, Cond::Eq, length), ExitReason::OutOfBounds);
            builder.append(base, value);
            builder.finish();
        });
    }

    pub(super) fn define_keyed(&mut self, op: op::DefineKeyed) {
        let key = self.get(op.key);
        match self.constant_name(key) {
            Some(name) => self.access(Access { insn: op.into(), object: op.object, name }, None),
            None => self.generic(op.into()),
        }
    }

    /// Checks that elements may be written and added at will, and that a missing one is missing all the way up.
    pub(super) fn check_fast_elements(&mut self, object: NodeId) {
        let shape = self.load_word(object, SHAPE);
        let flags = match self.word_of(shape) {
            _ if !self.vm.may_assume(Assumption::FastElements) => self.word(0),
            Some(shape) => self.word(Shape::from_offset(shape).flags(self.vm).bits().into()),
            None => self.load_word(shape, Field { offset: Shape::FLAGS, width: Width::W16, class: Class::IMMUTABLE }),
        };
        self.check(Test::AnyBits(ShapeFlags::FAST_ELEMENTS.bits().into()).of(&[flags]), ExitReason::SlowElements);
        self.assume([Assumption::FastElements]);
    }

    /// The object's elements, checked to be fast and not sparse.
    fn growable_elements(&mut self, object: NodeId) -> NodeId {
        self.check_fast_elements(object);
        let elements = self.load_word(object, ELEMENTS);
        let kind = self.load_word(elements, super::memory::KIND);
        let is_dense = self.is_word(kind, Kind::Elements as u32);
        self.check(is_dense, ExitReason::SlowElements);
        elements
    }

    pub(super) fn array_length(&mut self, array: NodeId) -> NodeId {
        let (length, zero) = (self.load(array, LENGTH, Repr::Int32, Type::INT32), self.int(0));
        self.check(compare(length, Cond::GreaterEq, zero), ExitReason::Overflow);
        length
    }

    pub(super) fn elements_len(&mut self, elements: NodeId) -> NodeId {
        self.load(elements, LEN, Repr::Int32, Type::NATURAL)
    }

    /// The object's elements, checked to reach `index`.
    fn bounded_elements(&mut self, object: NodeId, index: NodeId) -> NodeId {
        let elements = self.load_word(object, ELEMENTS);
        let len = self.elements_len(elements);
        let length = self
            .known_field(object, LENGTH, Repr::Int32)
            .filter(|_| self.type_of(object) == Type::ARRAY && self.misses.is_none() && self.exits() == 0);
        // A loop up to an array's length then needs one check, which may be hoisted.
        match length.filter(|&length| self.decide(compare(index, Cond::Below, length)) == Some(true)) {
            Some(length) => self.check(compare(len, Cond::AboveEq, length), ExitReason::OutOfBounds),
            None => self.check(compare(index, Cond::Below, len), ExitReason::OutOfBounds),
        };
        elements
    }

    /// The offset of element 0.
    fn first_element(&mut self, elements: NodeId) -> NodeId {
        let start = self.load_word(elements, START);
        self.pure(Op::Int(Alu::Add), &[elements, start], Repr::Word, Type::INTERNAL)
    }

    fn virtual_element(&self, elements: NodeId, index: NodeId) -> Option<(NodeId, u32)> {
        let offset = self.word_of(index)?.checked_mul(8)?.checked_add(Elements::VALUES)?;
        self.is_virtual(elements).then(|| (self.current_name(elements), offset))
    }

    /// Checks that the object has a dense element at `index`, and gives it.
    pub(super) fn dense_element(&mut self, object: NodeId, index: NodeId) -> NodeId {
        let elements = self.bounded_elements(object, index);
        let known = self.virtual_element(elements, index).and_then(|(cell, offset)| self.read_virtual(cell, offset));
        let value = known.unwrap_or_else(|| {
            let first = self.first_element(elements);
            self.pure(Op::LoadElement, &[first, index], Repr::Tagged, Type::VALUE | Type::HOLE)
        });
        self.check(!is(value, Type::HOLE), ExitReason::Hole);
        value
    }

    fn store_element(&mut self, elements: NodeId, index: NodeId, value: NodeId) {
        if self.virtual_element(elements, index).is_some_and(|(cell, offset)| self.write_virtual(cell, offset, value)) {
            return;
        }
        let (first, value) = (self.first_element(elements), self.materialize(value));
        let stored = self.tagged(value);
        if !self.type_of(value).is(Type::INT32) {
            self.effect(Op::NoteContents, &[elements, stored], (Repr::None, self.type_of(value)), None);
        }
        self.act(Op::StoreElement { has_barrier: self.needs_barrier(value) }, &[first, index, stored]);
        self.clobber(Class::ELEMENT);
        self.remember(self.state.block, Op::LoadElement, &[first, index], value);
    }

    /// The elements of an array, checked to be fast and to reach its length, and that length.
    pub(super) fn whole_elements(&mut self, array: NodeId) -> (NodeId, NodeId) {
        self.check_type(array, Type::ARRAY);
        let elements = self.growable_elements(array);
        let (len, length) = (self.elements_len(elements), self.load(array, LENGTH, Repr::Int32, Type::INT32));
        self.check(compare(length, Cond::Eq, len), ExitReason::SlowElements);
        (elements, len)
    }

    pub(super) fn set_length(&mut self, array: NodeId, elements: NodeId, len: NodeId) {
        self.store(elements, LEN, len);
        self.store(array, LENGTH, len);
    }

    /// Gives the new length.
    pub(super) fn append(&mut self, array: NodeId, value: NodeId) -> NodeId {
        let (elements, len) = self.whole_elements(array);
        let (start, size, three, one) =
            (self.load_word(elements, START), self.load_word(elements, SIZE), self.int(3), self.int(1));
        let bytes = self.pure(Op::Shift(Shift::Left), &[len, three], Repr::Int32, Type::NATURAL);
        let used = self.int_operation(Alu::Add, bytes, start);
        // Nothing may allocate between the stores below.
        self.materialize(value);
        self.grow_if_full(Helper::GrowElements, [array, used, size], Class::STRUCTURE);
        let elements = self.load_word(array, ELEMENTS);
        self.store_element(elements, len, value);
        let longer = self.pure(Op::Int(Alu::Add), &[len, one], Repr::Int32, Type::NATURAL);
        self.set_length(array, elements, longer);
        longer
    }

    pub(super) fn string_length(&mut self, string: NodeId) -> NodeId {
        self.load(string, Field::word(JsString::LEN, Class::IMMUTABLE), Repr::Int32, Type::NATURAL)
    }

    pub(super) fn code_unit(&mut self, string: NodeId, index: NodeId) -> NodeId {
        let (cell, len) = (self.cell(string), self.string_length(string));
        self.shared(Op::Flatten, &[cell], (Repr::None, Type::empty()), None);
        self.check(compare(index, Cond::Below, len), ExitReason::OutOfBounds);
        self.pure(Op::CodeUnit, &[cell, index], Repr::Int32, Type::NATURAL)
    }

    pub(super) fn character(&mut self, string: NodeId, index: NodeId) -> NodeId {
        let unit = self.code_unit(string, index);
        self.pure(Op::Character, &[unit], Repr::Tagged, Type::STRING)
    }
}
