//! New objects, arrays and closures, all of which start out virtual.

use super::Builder;
use super::elements::{LEN, LENGTH, SIZE, START};
use super::memory::{ELEMENTS, OVERFLOW, SHAPE};
use super::variables::CLOSURE_SCOPE;
use crate::optimizer::ir::{Class, Field, NodeId};
use crate::optimizer::types::Type;
use hemi_bytecode::{Collect, Insn, Reg, op};
use hemi_vm::abi::{EMPTY_ELEMENTS, EMPTY_VALUE_ARRAY, Template};
use hemi_vm::{Array, Cell, Contents, Elements, Function, Kind, Known, KnownShape, Object, Shape, Value};

/// Anything with more slots is left to the VM.
pub(super) const MAX_SLOTS: u32 = 48;
pub(super) const SIGNATURE: Field = Field::word(Function::SIGNATURE, Class::IMMUTABLE);
pub(super) const INSTANCE_SHAPE: Field = Field::word(Function::INSTANCE_SHAPE, Class::RUNTIME);
/// The kind, and above it an object's hash or what elements hold.
const HEADER: Field = Field::word(Object::KIND, Class::RUNTIME);

impl Builder<'_> {
    /// `own` is the fields between the header and `values`, after which come holes.
    fn new_object_with(
        &mut self,
        shape: Shape,
        elements: Option<NodeId>,
        own: &[(Field, NodeId)],
        values: &[NodeId],
    ) -> NodeId {
        let (kind, size, hole) =
            (shape.object_kind(self.vm), u32::from(shape.object_size(self.vm)), self.constant(Value::HOLE));
        let mut fields = vec![
            (SHAPE, self.reference(shape.offset())),
            (HEADER, self.word(kind as u32)),
            (OVERFLOW, self.word(EMPTY_VALUE_ARRAY)),
            (ELEMENTS, elements.unwrap_or_else(|| self.word(EMPTY_ELEMENTS))),
        ];
        fields.extend(own);
        let slots = (Object::HEADER + (own.len() as u32 * 4).next_multiple_of(8)..size).step_by(8);
        let values = values.iter().copied().chain(std::iter::repeat(hole));
        fields.extend(slots.map(|offset| Field::value(offset, Class::property(offset))).zip(values));
        self.new_virtual(Type::of_kind(kind), size, fields)
    }

    pub(super) fn new_object(&mut self, shape: Shape, values: &[NodeId]) -> NodeId {
        self.new_object_with(shape, None, &[], values)
    }

    fn new_elements(&mut self, values: &[NodeId]) -> Option<NodeId> {
        let (len, contents) = (values.len() as u32, u32::from((Contents::DOUBLES | Contents::OTHERS).bits()));
        let size = Elements::VALUES + len * 8;
        let mut fields = vec![
            (SIZE, self.word(size)),
            (HEADER, self.word(Kind::Elements as u32 | contents << 8)),
            (LEN, self.int(len as i32)),
            (START, self.word(Elements::VALUES)),
        ];
        fields.extend(
            (Elements::VALUES..size)
                .step_by(8)
                .map(|offset| Field::value(offset, Class::ELEMENT))
                .zip(values.iter().copied()),
        );
        (len > 0).then(|| self.new_virtual(Type::INTERNAL, size, fields))
    }

    pub(super) fn new_array(&mut self, values: &[NodeId]) -> NodeId {
        let (elements, length) = (self.new_elements(values), self.int(values.len() as i32));
        self.new_object_with(self.frame().feedback.array_shape(self.vm), elements, &[(LENGTH, length)], &[])
    }

    /// The shape of an `arguments` object, and its `callee` if that is not the function.
    fn arguments_layout(&self, collect: Collect) -> Option<(Shape, Option<Value>, Object)> {
        let (id, callee) = match collect {
            Collect::StrictArguments => (KnownShape::StrictArguments, Some(self.realm.strict_callee(self.vm)?.into())),
            _ => (KnownShape::SloppyArguments, None),
        };
        Some((self.realm.shape_if_made(self.vm, id)?, callee, self.realm.known_if_made(self.vm, Known::ArrayValues)?))
    }

    pub(super) fn can_collect(&self, collect: Collect) -> bool {
        matches!(collect, Collect::Nothing | Collect::Rest) || self.arguments_layout(collect).is_some()
    }

    pub(super) fn new_arguments(&mut self, collect: Collect, values: &[NodeId]) -> NodeId {
        let (shape, callee, iterator) = self.arguments_layout(collect).expect("`can_collect` was asked");
        let callee = match callee {
            Some(accessor) => self.constant(accessor),
            None => self.get(Reg::CALLEE),
        };
        let (elements, properties) =
            (self.new_elements(values), [self.int(values.len() as i32), callee, self.constant(iterator)]);
        self.new_object_with(shape, elements, &[], &properties)
    }

    /// The elements of an array or `arguments` object that is still virtual and as it was made.
    pub(super) fn virtual_list(&mut self, list: NodeId) -> Option<Vec<NodeId>> {
        let shape = Shape::from_offset(self.known_shape(list).filter(|_| self.is_virtual(list))?);
        let is_arguments = |id| self.realm.shape_if_made(self.vm, id) == Some(shape);
        let is_list = shape == self.frame().feedback.array_shape(self.vm)
            || is_arguments(KnownShape::StrictArguments)
            || is_arguments(KnownShape::SloppyArguments);
        // Either kind has its length right after the header.
        let (elements, length) =
            (self.read_virtual(list, Object::ELEMENTS).filter(|_| is_list)?, self.read_virtual(list, Array::LENGTH)?);
        let len = if self.word_of(elements) == Some(EMPTY_ELEMENTS) {
            0
        } else {
            self.word_of(self.read_virtual(elements, Elements::LEN)?)?
        };
        (self.value_of(length) == Some(len.into()))
            .then(|| (0..len).map(|index| self.read_virtual(elements, Elements::VALUES + index * 8)).collect())?
    }

    /// Appends to an array literal, if that is still virtual. Says whether it was.
    fn extend_virtual(&mut self, array: NodeId, more: &[NodeId]) -> bool {
        let all =
            self.virtual_list(array).map(|list| [&list, more].concat()).filter(|all| all.len() < MAX_SLOTS as usize);
        all.is_some_and(|all| {
            let length = self.int(all.len() as i32);
            self.new_elements(&all).inspect(|&elements| self.store(array, ELEMENTS, elements));
            self.store(array, LENGTH, length);
            true
        })
    }

    pub(super) fn push_to_literal(&mut self, op: op::ArrayPush) {
        let (array, value) = (self.get(op.array), self.acc());
        if self.type_of(value).contains(Type::HOLE) || !self.extend_virtual(array, &[value]) {
            self.generic(op.into());
        }
    }

    /// Whether the array in `reg` goes straight to a `CallSpread` after this instruction.
    fn feeds_call(&self, reg: Reg) -> bool {
        let liveness = &self.frame().analysis.liveness;
        let mut later = liveness.instructions[liveness.index(self.frame().next_offset)..].iter().map(|it| it.1);
        matches!(later.next(), Some(Insn::Ldar(op)) if { op.from } == reg)
            && matches!(later.find(|insn| !matches!(insn, Insn::MovUndefined(_))), Some(Insn::CallSpread(_)))
    }

    /// `[...list]`, as in a call that passes on its rest parameter.
    pub(super) fn spread_into_literal(&mut self, op: op::CallRuntime) {
        let (array, list) = (self.get(op.first), self.get({ op.first }.plus(1)));
        let items = self.virtual_list(list).filter(|_| self.is_virtual(array) && self.type_of(list) == Type::ARRAY);
        if let Some((items, assumptions)) = items.zip(self.plain_array_iteration()) {
            self.assume(assumptions);
            if self.extend_virtual(array, &items) {
                let undefined = self.constant(Value::UNDEFINED);
                return self.set(Reg::ACC, undefined);
            }
        }
        // `f(...array)` reads the array at once, so it needs no copy.
        let is_all = self.feeds_call(op.first) && self.virtual_list(array).is_some_and(|it| it.is_empty());
        if let Some(assumptions) = self.plain_array_iteration().filter(|_| is_all) {
            self.attempt(|builder| {
                builder.check_shape(list, &[builder.frame().feedback.array_shape(builder.vm).offset()]);
                builder.whole_elements(list);
                builder.assume(assumptions);
                builder.set(op.first, list);
                builder.finish_with(list);
            });
        }
        self.generic(op.into());
    }

    fn registers_from(&mut self, first: Reg, count: u16) -> Vec<NodeId> {
        (0..count).map(|index| self.get(first.plus(index))).collect()
    }

    pub(super) fn create_object(&mut self, op: op::CreateObject) {
        let shape = self.frame().feedback.site(op.site).load(self.vm.cage()).tag;
        match (shape, u32::from(op.count)) {
            (0, _) => self.unreached(op.into()),
            (_, MAX_SLOTS..) => self.generic(op.into()),
            _ => {
                let values = self.registers_from(op.first, op.count);
                let object = self.new_object(Shape::from_offset(shape), &values);
                self.set(Reg::ACC, object);
            }
        }
    }

    pub(super) fn create_array(&mut self, op: op::CreateArray) {
        if u32::from(op.count) >= MAX_SLOTS {
            return self.generic(op.into());
        }
        let values = self.registers_from(op.first, op.count);
        let array = self.new_array(&values);
        self.set(Reg::ACC, array);
    }

    pub(super) fn create_array_of_constants(&mut self, op: op::CreateArrayOfConstants) {
        let model = self.pool(op.array).as_object().map(|model| model.elements(self.vm));
        let Some(model) = model.filter(|it| it.len(self.vm) <= 16) else { return self.generic(op.into()) };
        let values: Vec<_> = model.iter(self.vm).map(|value| self.constant(value)).collect();
        let array = self.new_array(&values);
        self.set(Reg::ACC, array);
    }

    pub(super) fn create_closure(&mut self, op: op::CreateClosure) {
        let Some(template) = self.pool(op.function).unless_hole().map(Value::assume::<Template>) else {
            return self.unreached(op.into());
        };
        let own = [
            (Field::word(Function::ORIGIN, Class::IMMUTABLE), self.reference(template.offset())),
            (CLOSURE_SCOPE, self.scope()),
            (INSTANCE_SHAPE, self.word(0)),
            (SIGNATURE, self.word(template.signature(self.vm))),
        ];
        let closure = self.new_object_with(template.closure_shape(self.vm), None, &own, &[]);
        self.set(Reg::ACC, closure);
    }
}
