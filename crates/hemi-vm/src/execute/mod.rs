//! The meaning of each instruction, written once. The interpreter and compiled code have fast paths of their own,
//! and call [`slow`] for the rest.
//!
//! Each gives the new accumulator. A conditional jump gives its test as a boolean; `IteratorStep` and `ForInNext`
//! give the hole when they are done. Instructions that only move values or transfer control are not here.

mod classes;
mod literals;
mod runtime;

use crate::arithmetic::Operator;
use crate::dispatch::Construct;
use crate::feedback::Feedback;
use crate::observation::{Observation, Seen};
use crate::scope::Scope;
use crate::stack::{Frame, Position};
use crate::{Array, Coroutine, Function, IteratorRecord, JsResult, Object, ResumeMode, Value, Vm, for_in, ic};
use hemi_bytecode::{Op, Opcode, Reg, op};
use std::cmp::Ordering;

/// The running function.
#[derive(Clone, Copy)]
pub(crate) struct Activation {
    frame: Frame,
    feedback: Feedback,
    offset: u32,
}

pub(crate) trait Execute: Op {
    fn execute(self, vm: &mut Vm, at: Activation, acc: Value) -> JsResult<Value>;
}

/// Runs the instruction at `offset` in the frame's function. Gives [`Value::EXCEPTION`] if it throws.
pub type SlowPath = unsafe extern "C" fn(&mut Vm, Frame, u32, Value, Feedback) -> Value;

/// # Safety
/// `frame` must be the top frame, `feedback` its function's, and the instruction at `offset` an `O`.
#[inline(never)]
pub(crate) unsafe extern "C" fn slow<O: Execute>(
    vm: &mut Vm,
    frame: Frame,
    offset: u32,
    acc: Value,
    feedback: Feedback,
) -> Value {
    vm.stack.publish(frame, Position::at(offset));
    let start = vm.dispatch.entry(feedback.entry_index(vm)).with(|entry| entry.target);
    // SAFETY: the caller's promise.
    let op = unsafe { O::read(start.add(offset as usize)) };
    crate::abi::boundary(vm, |vm| op.execute(vm, Activation { frame, feedback, offset }, acc))
}

macro_rules! meanings {
    (|$vm:ident, $at:ident, $acc:ident| $($name:ident { $($field:ident),* } => $body:expr,)*) => {
        $(impl Execute for op::$name {
            #[inline(always)]
            #[allow(unused_variables)]
            fn execute(self, $vm: &mut Vm, $at: Activation, $acc: Value) -> JsResult<Value> {
                let op::$name { $($field,)* .. } = self;
                $body
            }
        })*

        pub fn slow_path(opcode: Opcode) -> Option<SlowPath> {
            match opcode {
                $(Opcode::$name => Some(slow::<op::$name>),)*
                _ => None,
            }
        }
    };
}

meanings! { |vm, at, acc|
    PushScope { len, vars } => at.enter_scope(Scope::new(vm, at.scope(), len, vars), acc),
    CloneScope {} => at.enter_scope(at.scope().copy(vm), acc),
    // Only a store that replaces a value comes here, and only the first.
    StaScope { depth, slot } => {
        at.observation(vm).note(vm, Seen::UNUSUAL);
        at.scope().ancestor(vm, depth).set(vm, slot, acc);
        Ok(acc)
    },
    // Only the failing cases of these two come here.
    LdaScopeChecked { name } => Err(vm.uninitialized(at.feedback.name(vm, name))),
    ThrowIfHole { name } => Err(vm.uninitialized(at.feedback.name(vm, name))),
    LdaGlobal { name, site, in_typeof } => vm.load_global(at.feedback.name(vm, name), at.feedback.site(site), in_typeof),
    StaGlobal { name, site } => {
        vm.store_global(at.feedback.name(vm, name), acc, Some(at.feedback.site(site)), at.is_strict(vm)).map(|()| acc)
    },
    CoerceThis {} => at.coerce_this(vm).map(|()| acc),

    GetNamed { object, name, site } => {
        ic::get_named(vm, at.get(object), at.feedback.name(vm, name), at.get(object), Some(at.feedback.site(site)))
    },
    GetNamedOfAcc { name, site } => ic::get_named(vm, acc, at.feedback.name(vm, name), acc, Some(at.feedback.site(site))),
    // Gives the method; the tier fills the window.
    GetMethod { name, site } => op::GetNamedOfAcc { name, site }.execute(vm, at, acc),
    SetNamed { object, name, site } => {
        let (name, site) = (at.feedback.name(vm, name), at.feedback.site(site));
        ic::set_named(vm, at.get(object), name, acc, site, at.is_strict(vm)).map(|()| acc)
    },
    DefineNamed { object, name, site } => {
        ic::define_named(vm, at.get(object).assume(), at.feedback.name(vm, name), acc, at.feedback.site(site)).map(|()| acc)
    },
    GetKeyed { object } => ic::get_keyed(vm, at.indexed(vm, at.get(object), acc), acc),
    SetKeyed { object, key } => {
        ic::set_keyed(vm, at.indexed(vm, at.get(object), at.get(key)), at.get(key), acc, at.is_strict(vm)).map(|()| acc)
    },
    DefineKeyed { object, key } => ic::define_keyed(vm, at.get(object).assume(), at.get(key), acc).map(|()| acc),
    In { key } => has_key(vm, at.indexed(vm, acc, at.get(key)), at.get(key)),
    InstanceOf { value } => at.get(value).instance_of(vm, acc).map(Value::from),
    GetSuperConstructor {} => Ok(acc.assume::<Object>().shape(vm).prototype(vm).map_or(Value::NULL, Value::from)),

    Add { lhs } => at.operate(vm, Operator::Add, at.get(lhs), acc),
    Sub { lhs } => at.operate(vm, Operator::Sub, at.get(lhs), acc),
    Mul { lhs } => at.operate(vm, Operator::Mul, at.get(lhs), acc),
    Div { lhs } => at.operate(vm, Operator::Div, at.get(lhs), acc),
    Mod { lhs } => at.operate(vm, Operator::Mod, at.get(lhs), acc),
    Pow { lhs } => at.operate(vm, Operator::Pow, at.get(lhs), acc),
    BitAnd { lhs } => at.operate(vm, Operator::BitAnd, at.get(lhs), acc),
    BitOr { lhs } => at.operate(vm, Operator::BitOr, at.get(lhs), acc),
    BitXor { lhs } => at.operate(vm, Operator::BitXor, at.get(lhs), acc),
    Shl { lhs } => at.operate(vm, Operator::Shl, at.get(lhs), acc),
    Sar { lhs } => at.operate(vm, Operator::Sar, at.get(lhs), acc),
    Shr { lhs } => at.operate(vm, Operator::Shr, at.get(lhs), acc),
    AddSmi { rhs } => at.operate(vm, Operator::Add, acc, Value::int(rhs)),
    SubSmi { rhs } => at.operate(vm, Operator::Sub, acc, Value::int(rhs)),
    MulSmi { rhs } => at.operate(vm, Operator::Mul, acc, Value::int(rhs)),
    BitAndSmi { rhs } => at.operate(vm, Operator::BitAnd, acc, Value::int(rhs)),
    BitOrSmi { rhs } => at.operate(vm, Operator::BitOr, acc, Value::int(rhs)),
    BitXorSmi { rhs } => at.operate(vm, Operator::BitXor, acc, Value::int(rhs)),
    ShlSmi { rhs } => at.operate(vm, Operator::Shl, acc, Value::int(rhs)),
    SarSmi { rhs } => at.operate(vm, Operator::Sar, acc, Value::int(rhs)),
    ShrSmi { rhs } => at.operate(vm, Operator::Shr, acc, Value::int(rhs)),
    Inc {} => at.operate_on_one(vm, Operator::Add, acc, 1),
    Dec {} => at.operate_on_one(vm, Operator::Add, acc, -1),
    Negate {} => at.operate_on_one(vm, Operator::Mul, acc, -1),
    BitNot {} => at.operate_on_one(vm, Operator::BitXor, acc, -1),
    // These two give the new value; the tier stores it.
    IncReg { variable } => at.operate_on_one(vm, Operator::Add, at.get(variable), 1),
    DecReg { variable } => at.operate_on_one(vm, Operator::Add, at.get(variable), -1),
    TypeOf {} => Ok(acc.type_of(vm).string().into()),
    ToNumber {} => at.converted(vm, acc).to_number(vm).map(Value::number),
    ToNumeric {} => at.converted(vm, acc).to_numeric(vm),
    ToString {} => at.converted(vm, acc).to_string(vm).map(Value::from),

    Loop {} => vm.poll().map(|()| Value::UNDEFINED),
    // Gives the string as it was, or the constant if it is equal to that, so that the tier can compare bits.
    JumpIfString { value } => {
        let constant = at.feedback.constant(vm, value);
        Ok(if acc.strict_equals(vm, constant) { constant } else { acc })
    },
    JumpIfStrictEq { lhs } => Ok(at.get(lhs).strict_equals(vm, acc).into()),
    JumpIfEq { lhs } => {
        at.observation(vm).note_operands(vm, at.get(lhs), acc);
        at.get(lhs).loose_equals(vm, acc).map(Value::from)
    },
    JumpIfLt { lhs } => at.is_ordered(vm, at.get(lhs), acc, Ordering::is_lt),
    JumpIfLe { lhs } => at.is_ordered(vm, at.get(lhs), acc, Ordering::is_le),
    JumpIfGt { lhs } => at.is_ordered(vm, at.get(lhs), acc, Ordering::is_gt),
    JumpIfGe { lhs } => at.is_ordered(vm, at.get(lhs), acc, Ordering::is_ge),

    // These two come here only when the callee is not a function.
    Call { window } => Err(vm.bad_operand(at.get(window.plus(Reg::CALLEE.0)), "is not a function")),
    CallFunction { window, argc } => op::Call { window, argc }.execute(vm, at, acc),
    // These three prepare the window. The spreads give the number of arguments, and leave `new.target` in the
    // window's scope register.
    Construct { window } => at.prepare_construct(vm, window, acc).map(|()| acc),
    CallSpread { window, argc } => match at.get(window.plus(Reg::CALLEE.0)).is_callable(vm) {
        true => at.spread(vm, window, acc, Value::UNDEFINED),
        false => op::Call { window, argc }.execute(vm, at, acc),
    },
    ConstructSpread { window } => {
        at.prepare_construct(vm, window, acc)?;
        at.spread(vm, window, at.get(window.plus(Reg::FIRST_ARGUMENT.0)), acc)
    },
    CallRuntime { function, first } => runtime::call(vm, at, function, first),
    Throw {} => Err(vm.throw(acc)),
    Rethrow {} => Err(vm.rethrow(acc)),

    CreateClosure { function } => literals::closure(vm, at, function),
    CreateObject { keys, first, count, site } => Ok(literals::object(vm, at, keys, first, count, site)),
    CreateArray { first, count } => Ok(literals::array(vm, at, first, count)),
    CreateArrayOfConstants { array } => literals::array_of_constants(vm, at, array),
    CreateRegExp { regexp } => literals::regexp(vm, at, regexp),
    LdaTemplate { template } => literals::template(vm, at, template),
    ArrayPush { array } => at.get(array).assume::<Array>().push(vm, acc).map(|()| acc),

    GetIterator { iterator } => {
        let record = IteratorRecord::new(vm, acc)?;
        at.observation(vm).note(vm, if record.next.is_int() { Seen::LEFT_OTHER } else { Seen::UNUSUAL });
        at.set_iterator(iterator, record);
        Ok(acc)
    },
    IteratorStep { iterator } => {
        if !at.get(iterator.plus(1)).is_int() {
            at.observation(vm).note_iterator(vm, at.get(iterator), at.get(iterator.plus(1)));
        }
        at.with_iterator(iterator, |it| it.step(vm)).map(|next| next.unwrap_or(Value::HOLE))
    },
    IteratorClose { iterator } => at.with_iterator(iterator, |it| it.close(vm)).map(|()| acc),
    ForInPrepare { state } => for_in::prepare(vm, at.frame, state, acc).map(|()| acc),
    ForInNext { state } => {
        if at.get(state.plus(for_in::SHAPE)).is_undefined() {
            at.observation(vm).note(vm, Seen::UNUSUAL);
        }
        for_in::next(vm, at.frame, state)
    },

    Suspend { coroutine, live, resume_index } => {
        at.get(coroutine).assume::<Coroutine>().suspend(vm, at.frame, live, resume_index);
        Ok(acc)
    },
    Restore {} => Ok(acc.assume::<Coroutine>().restore(vm, at.frame).into()),
    // The tier tests for `return()` itself.
    Resume { coroutine } => {
        let coroutine: Coroutine = at.get(coroutine).assume();
        if coroutine.mode(vm) == ResumeMode::Throw { Err(vm.throw(coroutine.sent(vm))) } else { Ok(coroutine.sent(vm)) }
    },
}

fn has_key(vm: &mut Vm, subject: Value, key: Value) -> JsResult<Value> {
    let Some(object) = subject.as_object() else {
        let (key, subject) = (key.describe(vm), subject.describe(vm));
        return Err(vm.type_error(format_args!("Cannot use 'in' operator to search for '{key}' in {subject}")));
    };
    let key = key.to_property_key(vm)?;
    object.has_property(vm, key).map(Value::from)
}

impl Activation {
    #[inline(always)]
    fn get(self, reg: Reg) -> Value {
        self.frame.get(reg)
    }

    #[inline(always)]
    fn observation(self, vm: &Vm) -> Observation {
        self.feedback.observation(vm, self.offset)
    }

    #[inline(always)]
    fn operate(self, vm: &mut Vm, operator: Operator, a: Value, b: Value) -> JsResult<Value> {
        self.observation(vm).note_operands(vm, a, b);
        operator.apply(vm, a, b).map(|result| self.observation(vm).note_result(vm, result))
    }

    #[inline(always)]
    fn operate_on_one(self, vm: &mut Vm, operator: Operator, value: Value, constant: i32) -> JsResult<Value> {
        self.observation(vm).note_operands(vm, value, Value::int(constant));
        operator.apply_unary(vm, value, constant).map(|result| self.observation(vm).note_result(vm, result))
    }

    #[inline(always)]
    fn is_ordered(self, vm: &mut Vm, a: Value, b: Value, test: fn(Ordering) -> bool) -> JsResult<Value> {
        self.observation(vm).note_operands(vm, a, b);
        Ok(a.compare(vm, b)?.is_some_and(test).into())
    }

    /// Notes the operand of a conversion, and passes it on.
    #[inline(always)]
    fn converted(self, vm: &Vm, value: Value) -> Value {
        self.observation(vm).note_operands(vm, value, Value::int(0));
        value
    }

    /// Notes a keyed access, and gives its base.
    #[inline(always)]
    fn indexed(self, vm: &Vm, base: Value, key: Value) -> Value {
        self.observation(vm).note_access(vm, base, key);
        base
    }

    #[inline(always)]
    fn scope(self) -> Scope {
        Scope::of(self.get(Reg::SCOPE))
    }

    #[inline(always)]
    fn is_strict(self, vm: &Vm) -> bool {
        self.feedback.is_strict(vm)
    }

    #[inline(always)]
    fn enter_scope(self, scope: Scope, acc: Value) -> JsResult<Value> {
        self.frame.set(Reg::SCOPE, scope.into());
        Ok(acc)
    }

    fn coerce_this(self, vm: &mut Vm) -> JsResult<()> {
        self.observation(vm).note(vm, Seen::UNUSUAL);
        let this = self.get(Reg::THIS);
        let this = if this.is_nullish() { vm.realm().global(vm) } else { this.to_object(vm)? };
        self.frame.set(Reg::THIS, this.into());
        Ok(())
    }

    #[inline]
    fn prepare_construct(self, vm: &mut Vm, window: Reg, new_target: Value) -> JsResult<()> {
        let callee = self.get(window.plus(Reg::CALLEE.0));
        let can_construct = |&function: &Function| vm.entry_of(function).with(|it| it.construct != Construct::Never);
        let Some(constructor) = callee.downcast(vm).filter(can_construct) else {
            return Err(vm.bad_operand(callee, "is not a constructor"));
        };
        self.frame.set(window.plus(Reg::THIS.0), vm.this_for_construct(constructor, new_target)?);
        Ok(())
    }

    fn spread(self, vm: &mut Vm, window: Reg, arguments: Value, new_target: Value) -> JsResult<Value> {
        let argc = vm.spread_arguments(self.frame.window(window), arguments)?;
        self.frame.set(window.plus(Reg::SCOPE.0), new_target);
        Ok(argc.into())
    }

    #[inline(always)]
    fn set_iterator(self, iterator: Reg, record: IteratorRecord) {
        self.frame.set(iterator, record.subject);
        self.frame.set(iterator.plus(1), record.next);
    }

    #[inline(always)]
    fn with_iterator<R>(self, iterator: Reg, body: impl FnOnce(&mut IteratorRecord) -> R) -> R {
        let mut record = IteratorRecord { subject: self.get(iterator), next: self.get(iterator.plus(1)) };
        let result = body(&mut record);
        self.set_iterator(iterator, record);
        result
    }
}
