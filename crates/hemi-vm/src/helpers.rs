//! Operations that optimized code calls in the middle of an instruction, with its registers saved around them.
//!
//! Invariant: a helper runs no JavaScript and changes nothing that the code may have loaded, unless its name says so.
//! Where it would have to, or would throw, it declines with [`Value::EXCEPTION`] and the interpreter takes over.

use crate::abi::boundary;
use crate::arithmetic::{Operator, remainder};
use crate::stack::{Frame, Position};
use crate::{JsResult, JsString, Object, Throw, Value, Vm};
use hemi_base::number::to_int32;
use std::cmp::Ordering;

/// Takes the optimized code's own frame, and two operands.
pub type HelperFn = extern "C" fn(&mut Vm, Frame, Value, Value) -> Value;

macro_rules! helpers {
    (|$vm:ident, $a:ident, $b:ident| $($(#[$doc:meta])* $name:ident => $body:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Helper { $($(#[$doc])* $name,)* }

        impl Helper {
            pub const ALL: &[Helper] = &[$(Helper::$name,)*];

            pub fn function(self) -> HelperFn {
                match self {$(
                    Helper::$name => {
                        #[allow(unused_variables)]
                        extern "C" fn run(vm: &mut Vm, frame: Frame, $a: Value, $b: Value) -> Value {
                            if matches!(Helper::$name, Helper::NoteThrow | Helper::Catch) {
                                vm.note_thrower();
                            }
                            vm.above_optimized_frame(frame, |vm| boundary(vm, |$vm| $body))
                        }
                        run
                    }
                )*}
            }
        }
    };
}

helpers! { |vm, a, b|
    Add => on_primitives(vm, Operator::Add, a, b),
    Sub => on_primitives(vm, Operator::Sub, a, b),
    Mul => on_primitives(vm, Operator::Mul, a, b),
    Div => on_primitives(vm, Operator::Div, a, b),
    Mod => on_primitives(vm, Operator::Mod, a, b),
    Pow => on_primitives(vm, Operator::Pow, a, b),
    BitAnd => on_primitives(vm, Operator::BitAnd, a, b),
    BitOr => on_primitives(vm, Operator::BitOr, a, b),
    BitXor => on_primitives(vm, Operator::BitXor, a, b),
    Shl => on_primitives(vm, Operator::Shl, a, b),
    Sar => on_primitives(vm, Operator::Sar, a, b),
    Shr => on_primitives(vm, Operator::Shr, a, b),
    /// An int32 with the sign of `a - b`, and positive if they are not ordered.
    Compare => Ok(Value::int(primitive(a)?.compare(vm, primitive(b)?)?.unwrap_or(Ordering::Greater) as i32)),
    StrictEquals => Ok(a.strict_equals(vm, b).into()),
    LooseEquals => match a.is_object() != b.is_object() && !a.is_nullish() && !b.is_nullish() {
        true => Err(Throw),
        false => a.loose_equals(vm, b).map(Value::from),
    },
    TypeOf => Ok(a.type_of(vm).string().into()),
    ToString => if a.is_number() { Ok(vm.spell_number(a).into()) } else { primitive(a)?.to_string(vm).map(Value::from) },
    /// The string of the code unit in `a`'s low bits.
    Character => Ok(JsString::from_unit(vm, a.payload() as u16).into()),
    Flatten => Ok(a.assume::<JsString>().flatten(vm).into()),
    /// `ToInt32` of the double with `a`'s bits, unboxed.
    Truncate => Ok(Value::tagged(0, to_int32(f64::from_bits(a.bits())) as u32)),
    /// Of the doubles with these bits, unboxed.
    FloatRemainder => Ok(Value::from_bits(remainder(f64::from_bits(a.bits()), f64::from_bits(b.bits())).to_bits())),
    /// So many uninitialized bytes.
    Allocate => Ok(Value::tagged(0, vm.allocate(a.payload()))),
    /// Makes room for one more dense element of the object `a`.
    GrowElements => {
        let object: Object = a.assume();
        let elements = Some(object.elements(vm)).filter(|elements| elements.sparse(vm).is_none()).ok_or(Throw)?;
        object.reserve_elements(vm, elements.len(vm) + 1).map(|_| a)
    },
    /// Makes the overflow array of the object `a` one slot longer, at least.
    GrowOverflow => {
        a.assume::<Object>().grow_overflow(vm);
        Ok(a)
    },
    /// Declines once in so many calls.
    Countdown => {
        vm.tiering.until_forced_exit = vm.tiering.until_forced_exit.checked_sub(1).unwrap_or(a.payload() - 1);
        if vm.tiering.until_forced_exit == 0 { Err(Throw) } else { Ok(a) }
    },
    /// Before the code returns the pending exception.
    NoteThrow => Err(Throw),
    /// Takes the pending exception. Declines during termination.
    Catch => vm.catch::<()>(Err(Throw))?.err().ok_or(Throw),
}

#[inline(always)]
fn primitive(value: Value) -> JsResult<Value> {
    if value.is_object() { Err(Throw) } else { Ok(value) }
}

#[inline(always)]
fn on_primitives(vm: &mut Vm, operator: Operator, a: Value, b: Value) -> JsResult<Value> {
    operator.apply(vm, primitive(a)?, primitive(b)?)
}

impl Helper {
    pub fn for_operator(operator: Operator) -> Helper {
        const { assert!(Helper::Shr as u8 == Operator::Shr as u8) };
        Helper::ALL[operator as usize]
    }
}

impl Vm {
    #[inline(always)]
    pub(crate) fn above_optimized_frame<R>(&mut self, frame: Frame, body: impl FnOnce(&mut Vm) -> R) -> R {
        self.stack.publish(frame, Position::at(0));
        self.stack.hides_frames = true;
        let result = body(self);
        self.stack.hides_frames = false;
        result
    }

    /// Optimized code does not ask each frame for a handler, which is when the others learn who threw. But the frames
    /// are still published as they were at the throw.
    fn note_thrower(&mut self) {
        let running = self.frames().filter_map(|(frame, position)| Some((frame, position.offset()?)));
        let mut in_scripts = running.filter(|(frame, _)| frame.callee().script(self).is_some_and(|it| !it.is_builtin));
        let thrower = self.roots[crate::vm::Root::Thrower as usize].is_hole().then(|| in_scripts.next()).flatten();
        drop(in_scripts);
        if let Some((frame, offset)) = thrower {
            self.set_root(crate::vm::Root::Thrower, frame.callee());
            self.throw_offset = offset;
        }
    }
}
