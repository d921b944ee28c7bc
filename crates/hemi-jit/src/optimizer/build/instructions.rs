//! What each instruction becomes.

use super::Builder;
use super::checks::is;
use crate::optimizer::ir::NodeId;
use crate::optimizer::types::Type;
use hemi_asm::{Cond, FloatCond};
use hemi_bytecode::{ConstIdx, Insn, Reg, op};
use hemi_vm::Value;
use hemi_vm::abi::{ExitReason, Operator, Seen};

impl Builder<'_> {
    pub(super) fn load_value(&mut self, to: Reg, value: Value) {
        let value = self.constant(value);
        self.set(to, value);
    }

    pub(super) fn pool(&self, constant: ConstIdx) -> Value {
        self.frame().feedback.constant(self.vm, constant)
    }

    fn copy(&mut self, from: Reg, to: Reg) {
        // Not `get`: a constant that holds only on this path would need a parameter at the next merge.
        let (from, to) = (self.frame().slot(from), self.frame().slot(to));
        self.state.slots[to] = self.state.slots[from];
    }

    pub(super) fn instruction(&mut self, insn: Insn) {
        let acc = self.acc();
        match insn {
            Insn::LdaUndefined(_) => self.load_value(Reg::ACC, Value::UNDEFINED),
            Insn::LdaNull(_) => self.load_value(Reg::ACC, Value::NULL),
            Insn::LdaTrue(_) => self.load_value(Reg::ACC, Value::TRUE),
            Insn::LdaFalse(_) => self.load_value(Reg::ACC, Value::FALSE),
            Insn::LdaHole(_) => self.load_value(Reg::ACC, Value::HOLE),
            Insn::LdaSmi(op) => self.load_value(Reg::ACC, Value::int(op.value)),
            Insn::LdaConstant(op) => self.load_value(Reg::ACC, self.pool(op.constant)),
            Insn::Ldar(op) => self.copy(op.from, Reg::ACC),
            Insn::Star(op) => self.copy(Reg::ACC, op.to),
            Insn::Mov(op) => self.copy(op.from, op.to),
            Insn::MovUndefined(op) => self.load_value(op.to, Value::UNDEFINED),
            Insn::MovSmi(op) => self.load_value(op.to, Value::int(op.value)),
            Insn::MovConstant(op) => self.load_value(op.to, self.pool(op.constant)),

            Insn::PushScope(op) => self.push_scope(op),
            Insn::PopScope(_) => self.pop_scope(),
            Insn::CloneScope(_) => self.clone_scope(insn),
            Insn::LdaScope(op) => self.load_variable(Reg::ACC, op.depth, op.slot, false),
            Insn::LdaScopeChecked(op) => self.load_variable(Reg::ACC, op.depth, op.slot, true),
            Insn::MovScope(op) => self.load_variable(op.to, op.depth, op.slot, false),
            Insn::StaScope(op) => self.store_variable(op),
            Insn::ThrowIfHole(_) => _ = self.guard(!is(acc, Type::HOLE), ExitReason::Exception),
            Insn::LdaGlobal(op) => self.load_global(op),
            Insn::StaGlobal(op) => self.store_global(op),
            Insn::CoerceThis(_) => self.coerce_this(insn),

            Insn::GetNamed(op) => self.access_named(insn, op.object, op.name, op.site),
            Insn::GetNamedOfAcc(op) => self.access_named(insn, Reg::ACC, op.name, op.site),
            Insn::GetMethod(op) => self.access_named(insn, Reg::ACC, op.name, op.site),
            Insn::SetNamed(op) => self.access_named(insn, op.object, op.name, op.site),
            Insn::DefineNamed(op) => self.access_named(insn, op.object, op.name, op.site),
            Insn::GetKeyed(op) => self.get_keyed(op),
            Insn::SetKeyed(op) => self.set_keyed(op),
            Insn::DefineKeyed(op) => self.define_keyed(op),
            Insn::In(op) => self.has_key(op),
            Insn::InstanceOf(op) => self.instance_of(op),
            Insn::GetSuperConstructor(_) => self.super_constructor(insn),

            Insn::Add(op) => self.binary(insn, Operator::Add, op.lhs),
            Insn::Sub(op) => self.binary(insn, Operator::Sub, op.lhs),
            Insn::Mul(op) => self.binary(insn, Operator::Mul, op.lhs),
            Insn::Div(op) => self.binary(insn, Operator::Div, op.lhs),
            Insn::Mod(op) => self.binary(insn, Operator::Mod, op.lhs),
            Insn::Pow(op) => self.binary(insn, Operator::Pow, op.lhs),
            Insn::BitAnd(op) => self.binary(insn, Operator::BitAnd, op.lhs),
            Insn::BitOr(op) => self.binary(insn, Operator::BitOr, op.lhs),
            Insn::BitXor(op) => self.binary(insn, Operator::BitXor, op.lhs),
            Insn::Shl(op) => self.binary(insn, Operator::Shl, op.lhs),
            Insn::Sar(op) => self.binary(insn, Operator::Sar, op.lhs),
            Insn::Shr(op) => self.binary(insn, Operator::Shr, op.lhs),
            Insn::AddSmi(op) => self.with_literal(insn, Operator::Add, op.rhs),
            Insn::SubSmi(op) => self.with_literal(insn, Operator::Sub, op.rhs),
            Insn::MulSmi(op) => self.with_literal(insn, Operator::Mul, op.rhs),
            Insn::BitAndSmi(op) => self.with_literal(insn, Operator::BitAnd, op.rhs),
            Insn::BitOrSmi(op) => self.with_literal(insn, Operator::BitOr, op.rhs),
            Insn::BitXorSmi(op) => self.with_literal(insn, Operator::BitXor, op.rhs),
            Insn::ShlSmi(op) => self.with_literal(insn, Operator::Shl, op.rhs),
            Insn::SarSmi(op) => self.with_literal(insn, Operator::Sar, op.rhs),
            Insn::ShrSmi(op) => self.with_literal(insn, Operator::Shr, op.rhs),
            Insn::Inc(_) => self.unary(insn, Operator::Add, 1, Reg::ACC),
            Insn::Dec(_) => self.unary(insn, Operator::Add, -1, Reg::ACC),
            Insn::Negate(_) => self.unary(insn, Operator::Mul, -1, Reg::ACC),
            Insn::BitNot(_) => self.unary(insn, Operator::BitXor, -1, Reg::ACC),
            Insn::IncReg(op) => self.unary(insn, Operator::Add, 1, op.variable),
            Insn::DecReg(op) => self.unary(insn, Operator::Add, -1, op.variable),
            Insn::Not(_) => {
                let is_truthy = self.truthiness(acc);
                self.finish_with_boolean(!is_truthy);
            }
            Insn::TypeOf(_) => self.name_type(),
            Insn::ToNumber(_) | Insn::ToNumeric(_) => self.make_numeric(insn),
            Insn::ToString(_) => self.make_string(insn),

            Insn::Jump(op) => self.jump(self.target(op.target)),
            Insn::Loop(op) => self.back_edge(self.target(op.target)),
            Insn::JumpIfTruthy(op) => {
                let is_truthy = self.truthiness(acc);
                self.jump_if(is_truthy.when(op.when), op.target);
            }
            Insn::JumpIfUndefined(op) => self.jump_if(is(acc, Type::UNDEFINED).when(op.when), op.target),
            Insn::JumpIfNull(op) => self.jump_if(is(acc, Type::NULL).when(op.when), op.target),
            Insn::JumpIfNullish(op) => self.jump_if(is(acc, Type::NULLISH).when(op.when), op.target),
            Insn::JumpIfHole(op) => self.jump_if(is(acc, Type::HOLE).when(op.when), op.target),
            Insn::JumpIfObject(op) => self.jump_if(is(acc, Type::OBJECT).when(op.when), op.target),
            Insn::JumpIfTypeOf(op) => {
                self.jump_if(is(acc, super::comparisons::named(op.name)).when(op.when), op.target)
            }
            Insn::JumpIfSmi(op::JumpIfSmi { value, when, target }) => {
                self.jump_if_equal_to(Value::int(value), when, target)
            }
            Insn::JumpIfString(op::JumpIfString { value, when, target }) => {
                self.jump_if_equal_to(self.pool(value), when, target)
            }
            Insn::JumpIfStrictEq(op) => {
                let left = self.get(op.lhs);
                let is_equal = self.strictly_equal(left, acc);
                self.jump_if(is_equal.when(op.when), op.target);
            }
            Insn::JumpIfEq(op) => self.jump_if_loosely_equal(op),
            Insn::JumpIfLt(op) => self.jump_if_ordered(insn, (Cond::Less, FloatCond::Less), op.lhs, op.when),
            Insn::JumpIfLe(op) => self.jump_if_ordered(insn, (Cond::LessEq, FloatCond::LessEq), op.lhs, op.when),
            Insn::JumpIfGt(op) => self.jump_if_ordered(insn, (Cond::Greater, FloatCond::Greater), op.lhs, op.when),
            Insn::JumpIfGe(op) => self.jump_if_ordered(insn, (Cond::GreaterEq, FloatCond::GreaterEq), op.lhs, op.when),
            Insn::Switch(op) => self.switch(op),

            Insn::Call(op) => self.call_instruction(op.window, op.argc, true),
            Insn::CallFunction(op) => self.call_instruction(op.window, op.argc, false),
            Insn::Construct(op) => self.construct_instruction(op),
            Insn::CallSpread(op::CallSpread { window, .. })
            | Insn::ConstructSpread(op::ConstructSpread { window, .. }) => self.spread_instruction(insn, window),
            Insn::ConstructResult(op) => {
                self.branch(is(acc, Type::OBJECT), Builder::finish);
                let this = self.get(op.window.plus(Reg::THIS.0));
                self.add_fact(self.state.block, this, Type::OBJECT, NodeId::NONE);
                self.set(Reg::ACC, this);
            }
            Insn::CallRuntime(op) => self.call_runtime(op),
            Insn::Return(_) => self.return_from(self.frames.len() - 1, acc),
            Insn::Throw(_) | Insn::Rethrow(_) => self.generic(insn),

            Insn::CreateClosure(op) => self.create_closure(op),
            Insn::CreateObject(op) => self.create_object(op),
            Insn::CreateArray(op) => self.create_array(op),
            Insn::CreateArrayOfConstants(op) => self.create_array_of_constants(op),
            Insn::LdaTemplate(op) if !self.pool(op.template).is_hole() => {
                self.load_value(Reg::ACC, self.pool(op.template))
            }

            Insn::ArrayPush(op) => self.push_to_literal(op),

            Insn::GetIterator(op) => self.get_iterator(op),
            Insn::IteratorStep(op) => self.iterator_step(op),
            Insn::IteratorClose(op) => self.iterator_close(op),
            Insn::ForInNext(op) => self.for_in_next(op),
            Insn::Resume(op) => self.resume(op),

            Insn::CreateRegExp(_)
            | Insn::LdaTemplate(_)
            | Insn::ForInPrepare(_)
            | Insn::Suspend(_)
            | Insn::Restore(_) => self.generic(insn),
        }
    }

    fn coerce_this(&mut self, insn: Insn) {
        let this = self.get(Reg::THIS);
        if self.type_of(this).is(Type::NULLISH) {
            return self.load_value(Reg::THIS, self.realm.global(self.vm).into());
        }
        self.speculate(self.seen().contains(Seen::UNUSUAL), |builder| {
            builder.check_type(this, Type::OBJECT);
            builder.finish();
        });
        self.generic(insn);
    }
}
