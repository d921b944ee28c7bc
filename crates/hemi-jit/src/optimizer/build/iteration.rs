//! `for`-`of`, destructuring, `for`-`in`, and resuming a coroutine.

use super::Builder;
use super::builtin_iterators::stepped_by;
use super::checks::{compare, is};
use super::memory::SHAPE;
use crate::optimizer::ir::{Class, Field, NodeId, Op};
use crate::optimizer::types::{Repr, Type};
use crate::stubs::elements::NUMBER_ARRAYS;
use hemi_asm::{Alu, Cond, Shift};
use hemi_bytecode::{Label, Reg, ResumeMode, op};
use hemi_vm::abi::{
    Assumption, Body, Callees, ExitReason, FOR_IN_INDEX, FOR_IN_KEYS, FOR_IN_OBJECT, FOR_IN_SHAPE, Keys, Seen,
};
use hemi_vm::{Cell, Coroutine, Intrinsic, Kind, Known, Name, Value, ValueArray, atom, symbol};

impl Builder<'_> {
    /// What the heirs of a builtin prototype find under `name`.
    fn builtin_property(&self, prototype: Known, name: Name, assumptions: &mut Vec<Assumption>) -> Option<Value> {
        self.vm.predict_value(self.realm.known_if_made(self.vm, prototype)?, name, &mut |it| assumptions.push(it))
    }

    /// What it rests on that arrays are iterated by index, with no iterator object.
    pub(super) fn plain_array_iteration(&self) -> Option<Vec<Assumption>> {
        let mut assumptions = Vec::new();
        let method = self.builtin_property(Known::ArrayPrototype, symbol::ITERATOR, &mut assumptions)?;
        let next = self.builtin_property(Known::ArrayIteratorPrototype, atom::NEXT, &mut assumptions)?;
        let is_original = method == self.realm.known_if_made(self.vm, Known::ArrayValues)?.into();
        (is_original && next.is_intrinsic(self.vm, Intrinsic::ArrayIteratorNext)).then_some(assumptions)
    }

    pub(super) fn get_iterator(&mut self, op: op::GetIterator) {
        let seen = self.seen();
        if seen.is_empty() {
            return self.unreached(op.into());
        }
        if let Some(assumptions) = self.plain_array_iteration().filter(|_| seen.contains(Seen::LEFT_OTHER)) {
            self.speculate(seen.contains(Seen::UNUSUAL) || self.exits() > 0, |builder| {
                let (array, index) = (builder.acc(), builder.int(0));
                builder.check_shape(array, &[builder.frame().feedback.array_shape(builder.vm).offset()]);
                builder.assume(assumptions);
                builder.set(op.iterator, array);
                builder.set({ op.iterator }.plus(1), index);
                builder.finish();
            });
        }
        self.generic(op.into());
    }

    fn end_iteration(&mut self, done: Label) {
        let undefined = self.constant(Value::UNDEFINED);
        self.set(Reg::ACC, undefined);
        self.jump(self.target(done));
    }

    /// After a stub that gives the next item, or the hole.
    fn yield_item(&mut self, item: NodeId, done: Label) {
        self.branch(is(item, Type::HOLE), |builder| builder.end_iteration(done));
        self.set(Reg::ACC, item);
    }

    /// The signature of `next`, the kind and the yield, if the instruction has only stepped one sort of builtin iterator.
    fn builtin_iterator(&self) -> Option<(u32, Kind, u32)> {
        let Callees::One(signature) = self.observation().callees(self.vm) else { return None };
        let Body::Builtin(next) = self.vm.target_of(signature)?.body else { return None };
        Some((signature, stepped_by(next.intrinsic?)?, self.observation().yields(self.vm)?))
    }

    pub(super) fn iterator_step(&mut self, op: op::IteratorStep) {
        let (subject, next) = (op.iterator, { op.iterator }.plus(1));
        let index = self.get(next);
        let may_be_other = self.seen().contains(Seen::UNUSUAL) && !self.type_of(index).is(Type::INT32);
        if let Some((signature, kind, yields)) = self.builtin_iterator().filter(|_| may_be_other) {
            self.speculate(self.exits() > 0, |builder| {
                let (iterator, undefined) = (builder.get(subject), builder.constant(Value::UNDEFINED));
                builder.branch(is(iterator, Type::UNDEFINED), |builder| builder.end_iteration(op.done));
                builder.check_signature(index, signature);
                let walked = builder.observation().subjects().keys(builder.vm);
                let typed =
                    NUMBER_ARRAYS.into_iter().find(|&it| kind == Kind::ArrayIterator && walked == Keys::typed(it));
                let item = builder.step_builtin(iterator, (kind, typed), yields, |builder| {
                    builder.set(subject, undefined);
                    builder.end_iteration(op.done);
                });
                builder.finish_with(item);
            });
        }
        self.speculate(may_be_other || self.exits() > 0, |builder| {
            let (array, index, one) = (builder.get(subject), builder.int32(index), builder.int(1));
            builder.branch(is(array, Type::UNDEFINED), |builder| builder.end_iteration(op.done));
            if builder.type_of(array) != Type::ARRAY {
                builder.add_fact(builder.state.block, array, Type::ARRAY, NodeId::NONE);
            }
            if builder.state.is_dead {
                return;
            }
            let length = builder.array_length(array);
            builder.branch(compare(index, Cond::AboveEq, length), |builder| {
                let undefined = builder.constant(Value::UNDEFINED);
                builder.set(subject, undefined);
                builder.end_iteration(op.done);
            });
            let (item, following) = (builder.dense_element(array, index), builder.checked(Alu::Add, index, one));
            builder.set(next, following);
            builder.finish_with(item);
        });
        if self.state.is_dead {
            return;
        }
        let before = self.get(subject);
        let before = self.materialize(before);
        let item = self.call_stub(op.into());
        self.yield_item(item, op.done);
        // A step that gives an item leaves the subject as it was, so a loop need not carry it.
        self.set(subject, before);
    }

    pub(super) fn iterator_close(&mut self, op: op::IteratorClose) {
        let (subject, mut assumptions) = (self.get(op.iterator), Vec::new());
        self.branch(is(subject, Type::UNDEFINED), Builder::finish);
        if self.builtin_property(Known::ArrayIteratorPrototype, atom::RETURN, &mut assumptions)
            == Some(Value::UNDEFINED)
        {
            self.attempt(|builder| {
                let (next, undefined) = (builder.get({ op.iterator }.plus(1)), builder.constant(Value::UNDEFINED));
                builder.check_type(next, Type::INT32);
                builder.assume(assumptions);
                builder.set(op.iterator, undefined);
                builder.finish();
            });
        }
        self.generic(op.into());
    }

    pub(super) fn for_in_next(&mut self, op: op::ForInNext) {
        // An object with elements, or a dictionary, has no shape that vouches for its keys.
        self.speculate(self.seen().contains(Seen::UNUSUAL) || self.exits() > 0, |builder| {
            let [object, keys, index, shape] =
                [FOR_IN_OBJECT, FOR_IN_KEYS, FOR_IN_INDEX, FOR_IN_SHAPE].map(|at| builder.get({ op.state }.plus(at)));
            let (index, keys, [one, three, header]) =
                (builder.int32(index), builder.cell(keys), [1, 3, ValueArray::VALUES as i32].map(|it| builder.int(it)));
            let (size, first) = (
                builder.load_word(keys, Field::word(ValueArray::SIZE, Class::IMMUTABLE)),
                builder.pure(Op::Int(Alu::Add), &[keys, header], Repr::Word, Type::INTERNAL),
            );
            let bytes = builder.int_operation(Alu::Sub, size, header);
            let count = builder.pure(Op::Shift(Shift::RightUnsigned), &[bytes, three], Repr::Int32, Type::NATURAL);
            builder.branch(compare(index, Cond::AboveEq, count), |builder| builder.end_iteration(op.done));
            let (found, listed) = (builder.load_word(object, SHAPE), builder.cell(shape));
            builder.check(compare(found, Cond::Eq, listed), ExitReason::WrongShape);
            let key = builder.pure(Op::LoadElement, &[first, index], Repr::Tagged, Type::STRING);
            builder.own_keys.insert(key, listed);
            let following = builder.pure(Op::Int(Alu::Add), &[index, one], Repr::Int32, Type::NATURAL);
            builder.set({ op.state }.plus(FOR_IN_INDEX), following);
            builder.finish_with(key);
        });
        let unchanged =
            [FOR_IN_OBJECT, FOR_IN_KEYS, FOR_IN_SHAPE].map(|at| { op.state }.plus(at)).map(|reg| (reg, self.get(reg)));
        let key = self.call_stub(op.into());
        unchanged.into_iter().for_each(|(reg, value)| self.set(reg, value));
        self.yield_item(key, op.done);
        self.add_fact(self.state.block, key, Type::STRING, NodeId::NONE);
    }

    pub(super) fn resume(&mut self, op: op::Resume) {
        self.attempt(|builder| {
            let coroutine = builder.get(op.coroutine);
            let mode =
                builder.load(coroutine, Field::word(Coroutine::MODE, Class::RUNTIME), Repr::Int32, Type::NATURAL);
            let [throws, returns] = [ResumeMode::Throw, ResumeMode::Return].map(|it| builder.is_word(mode, it as u32));
            builder.check(!throws, ExitReason::Exception);
            let sent =
                builder.load(coroutine, Field::value(Coroutine::SENT, Class::RUNTIME), Repr::Tagged, Type::VALUE);
            builder.set(Reg::ACC, sent);
            builder.jump_if(returns, op.returning);
            builder.finish();
        });
        self.generic(op.into());
    }
}
