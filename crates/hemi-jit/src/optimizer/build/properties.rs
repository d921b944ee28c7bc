//! Named properties.

use super::Builder;
use super::calls::Call;
use super::memory::{OVERFLOW, SHAPE};
use crate::optimizer::ir::{Class, Field, NodeId, Op};
use crate::optimizer::types::{Repr, Type};
use hemi_asm::Cond;
use hemi_bytecode::{ConstIdx, Insn, Reg, SiteIdx, op};
use hemi_vm::abi::{Assumption, Callees, ExitReason, Helper, Prediction, STRING_SHAPE};
use hemi_vm::{Accessor, Cell, Name, Object, Shape, ShapeFlags, Value, ValueArray};

/// The shapes for which an access does the same.
struct Case {
    shapes: Vec<u32>,
    prediction: Prediction,
    assumptions: Vec<Assumption>,
}

/// An instruction that accesses `object[name]`.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub(super) insn: Insn,
    pub(super) object: Reg,
    pub(super) name: Name,
}

impl Builder<'_> {
    pub(super) fn access_named(&mut self, insn: Insn, object: Reg, name: ConstIdx, site: SiteIdx) {
        let shapes = self.frame().feedback.site(site).shapes(self.vm);
        self.access(Access { insn, object, name: self.frame().feedback.name(self.vm, name) }, shapes);
    }

    fn predict(&self, Access { insn, name, .. }: Access, shape: u32) -> Option<Case> {
        let mut assumptions = Vec::new();
        let assume = &mut |assumption| assumptions.push(assumption);
        let prediction = match insn {
            Insn::SetNamed(_) | Insn::SetKeyed(_) => self.vm.predict_set(shape, name, false, assume),
            Insn::DefineNamed(_) | Insn::DefineKeyed(_) => self.vm.predict_set(shape, name, true, assume),
            _ => self.vm.predict_get(self.realm, shape, name, assume),
        }?;
        Some(Case { shapes: vec![shape], prediction, assumptions })
    }

    /// `seen` is the shapes that the instruction has seen, unless they were too many or are not recorded.
    pub(super) fn access(&mut self, access: Access, seen: Option<Vec<u32>>) {
        let (object, exits) = (self.get(access.object), self.exits());
        if seen.as_ref().is_some_and(Vec::is_empty) {
            return self.unreached(access.insn);
        }
        // Only a read by this very site is sure to have filled the slot of a builtin object.
        let is_filled = |shape: &u32| {
            *shape == STRING_SHAPE
                || seen.iter().flatten().any(|it| it == shape)
                || !Shape::from_offset(*shape).has(self.vm, ShapeFlags::UNIQUE)
        };
        let constant = self.value_of(object).and_then(Value::as_object).filter(|_| exits == 0);
        let likely = self.known_shape(object).or(constant.map(|it| it.shape(self.vm).offset())).filter(is_filled);
        let constant = constant.or(self.namespaces.get(&object).copied().filter(|_| exits == 0));
        let shapes = likely.map(|shape| vec![shape]).or(seen.clone()).unwrap_or_default();
        let (mut cases, mut may_fail) = (Vec::<Case>::new(), exits >= 2);
        for shape in shapes {
            let is_usable = |case: &Case| {
                !matches!(case.prediction, Prediction::AccessorSlot { .. })
                    || constant.is_some_and(|it| it.shape(self.vm).offset() == shape)
            };
            let Some(case) = self.predict(access, shape).filter(is_usable) else {
                may_fail = true;
                continue;
            };
            match cases.iter_mut().find(|other| other.prediction == case.prediction) {
                Some(other) => {
                    other.shapes.push(shape);
                    other.assumptions.extend(case.assumptions);
                }
                None => cases.push(case),
            }
        }
        let count = cases.len();
        for (index, case) in cases.into_iter().enumerate() {
            self.speculate(may_fail || index + 1 < count, |builder| {
                let object = builder.get(access.object);
                builder.check_shape(object, &case.shapes);
                builder.assume(case.assumptions);
                match access.insn {
                    _ if builder.state.is_dead => {}
                    Insn::SetNamed(_) | Insn::SetKeyed(_) | Insn::DefineNamed(_) | Insn::DefineKeyed(_) => {
                        builder.write(object, case.prediction)
                    }
                    _ => builder.read(access, case.prediction, constant),
                }
            });
        }
        self.generic(access.insn);
    }

    pub(super) fn slot(&mut self, object: NodeId, offset: u32, in_overflow: bool) -> (NodeId, Field) {
        (
            if in_overflow { self.load_word(object, OVERFLOW) } else { object },
            Field::value(offset, Class::property(offset)),
        )
    }

    pub(super) fn current_value(&self, object: Object, offset: u32, in_overflow: bool) -> Value {
        let holder = if in_overflow { self.vm.cage().load(object.offset(), Object::OVERFLOW) } else { object.offset() };
        Value::from_bits(self.vm.cage().load(holder, offset))
    }

    /// `constant` is the object, or what it is likely to be.
    fn read(&mut self, access: Access, prediction: Prediction, constant: Option<Object>) {
        let object = self.get(access.object);
        let constant = constant.filter(|it| self.known_shape(object) == Some(it.shape(self.vm).offset()));
        let (mut value, mut getter) = (NodeId::NONE, None);
        match prediction {
            Prediction::Constant(constant) => value = self.constant(constant),
            Prediction::Call(function) => getter = Some(function),
            Prediction::Length(offset) => {
                let is_string = offset != hemi_vm::Array::LENGTH;
                value = if is_string { self.string_length(object) } else { self.array_length(object) };
            }
            Prediction::Slot { offset, in_overflow } => {
                let (holder, field) = self.slot(object, offset, in_overflow);
                value = self.load(holder, field, Repr::Tagged, Type::VALUE);
                // Namespaces such as `Math` and a module's exports keep their functions.
                let current = constant.map(|it| self.current_value(it, offset, in_overflow));
                self.namespaces.extend(current.and_then(Value::as_object).map(|object| (value, object)));
                if let Some(function) = current.filter(|it| it.is_callable(self.vm)) {
                    let is_unchanged = self.is_same(value, function);
                    self.check(is_unchanged, ExitReason::WrongValue);
                    value = self.constant(function);
                }
            }
            Prediction::AccessorSlot { offset, in_overflow } => {
                let Some(constant) = constant else { return self.exit(ExitReason::WrongShape) };
                let ((holder, field), accessor) =
                    (self.slot(object, offset, in_overflow), self.current_value(constant, offset, in_overflow));
                let found = self.load(holder, field, Repr::Tagged, Type::ANY);
                let is_unchanged = self.is_same(found, accessor);
                self.check(is_unchanged, ExitReason::WrongValue);
                getter = Some(accessor.assume::<Accessor>().getter(self.vm)).filter(|it| !it.is_undefined());
                value = self.constant(Value::UNDEFINED);
            }
            Prediction::Add { .. } => unreachable!("a read adds nothing"),
        }
        let mut result = Reg::ACC;
        if let Insn::GetMethod(op::GetMethod { window, .. }) = access.insn {
            self.set(window.plus(Reg::THIS.0), object);
            result = window.plus(Reg::CALLEE.0);
        }
        match getter {
            Some(getter) => self.call_accessor(getter, object, &[], Some(result)),
            None => {
                self.set(result, value);
                self.finish();
            }
        }
    }

    fn call_accessor(&mut self, function: Value, this: NodeId, arguments: &[NodeId], result: Option<Reg>) {
        let (callee, new_target) = (self.constant(function), self.constant(Value::UNDEFINED));
        let call = Call { callee, this, arguments: arguments.into(), new_target, start: self.frame().end(), result };
        self.call(call, Callees::Many);
    }

    fn write(&mut self, object: NodeId, prediction: Prediction) {
        let value = self.acc();
        let (offset, in_overflow) = match prediction {
            Prediction::Call(setter) => return self.call_accessor(setter, object, &[value], None),
            Prediction::Slot { offset, in_overflow } => (offset, in_overflow),
            Prediction::Add { offset, in_overflow, shape } => {
                if in_overflow {
                    let (overflow, used) = (self.load_word(object, OVERFLOW), self.word(offset));
                    let size = self.load_word(overflow, Field::word(ValueArray::SIZE, Class::OVERFLOW));
                    self.grow_if_full(Helper::GrowOverflow, [object, used, size], Class::OVERFLOW);
                }
                // Nothing may allocate between the two stores.
                if !self.is_virtual(object) {
                    self.materialize(value);
                }
                let shape = self.reference(shape.offset());
                self.store(object, SHAPE, shape);
                (offset, in_overflow)
            }
            _ => unreachable!("only a read has this outcome"),
        };
        let (holder, field) = self.slot(object, offset, in_overflow);
        self.store(holder, field, value);
        self.finish();
    }

    pub(super) fn grow_if_full(&mut self, helper: Helper, inputs @ [_, used, capacity]: [NodeId; 3], class: Class) {
        if self.decide(super::checks::compare(used, Cond::Below, capacity)) != Some(true) {
            self.effect(Op::GrowIfFull(helper), &inputs, (Repr::None, Type::empty()), Some(ExitReason::HelperDeclined));
            self.clobber(class);
        }
    }

    pub(super) fn get_super(&mut self, op: op::CallRuntime) {
        let ([prototype, key, this], mut assumptions) =
            ([0, 1, 2].map(|index| self.get({ op.first }.plus(index))), Vec::new());
        let known = self.value_of(prototype).and_then(Value::as_object).zip(self.constant_name(key));
        let prediction = known
            .and_then(|(prototype, name)| self.vm.predict_from(Some(prototype), name, &mut |it| assumptions.push(it)));
        prediction.inspect(|_| self.assume(assumptions));
        match prediction {
            Some(Prediction::Call(getter)) => self.call_accessor(getter, this, &[], Some(Reg::ACC)),
            Some(Prediction::Constant(value)) => self.load_value(Reg::ACC, value),
            _ => self.generic(op.into()),
        }
    }

    pub(super) fn super_constructor(&mut self, insn: Insn) {
        let holder = self.acc();
        let Some(object) = self
            .value_of(holder)
            .and_then(Value::as_object)
            .filter(|it| self.exits() == 0 && !it.kind(self.vm).is_proxy())
        else {
            return self.generic(insn);
        };
        let shape = object.shape(self.vm);
        self.check_shape(holder, &[shape.offset()]);
        let prototype = self.constant(shape.prototype(self.vm).map_or(Value::NULL, Value::from));
        self.set(Reg::ACC, prototype);
    }
}
