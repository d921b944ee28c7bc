//! A JavaScript value in 64 bits.
//!
//! | Upper half | Lower half |
//! |---|---|
//! | 0 | a constant (below 64), or the offset of an object |
//! | 1 to 4 | the offset of a string, symbol, BigInt or internal cell |
//! | `0x0001_xxxx` | an unfilled builtin: see `spec.rs` |
//! | `0x0002_0000` to `0xFFFD_FFFF` | the whole is a double's bits plus 2^49 |
//! | `0xFFFE_0000` | an int32 |
//!
//! So zeroed memory is full of holes, constants are short immediates, and one mask tells numbers from all else.
//! Whatever is not a number can be read as a cell, since the cage's first bytes are set aside for the constants.
//!
//! Invariant: a double is never a NaN with a payload, which could wrap into another tag. An integral number may be
//! either an int32 or a double.

use crate::{BigInt, Cell, JsString, Kind, Object, Symbol, Vm};
use hemi_base::number::exact_int32;
use std::fmt;

#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value(u64);

impl Value {
    /// A missing element or an uninitialized binding. Scripts never see it.
    pub const HOLE: Value = Value(0);
    /// What compiled code returns while an exception is pending.
    pub const EXCEPTION: Value = Value(1);
    pub const UNDEFINED: Value = Value(2);
    pub const NULL: Value = Value(3);
    pub const FALSE: Value = Value(4);
    pub const TRUE: Value = Value(5);
    pub const NAN: Value = Value::double(f64::NAN);

    /// Constants lie below this, and cells above.
    pub const CONSTANTS_END: u32 = 64;
    /// The bits of the int32 zero. Some of them are set in every number, and adding them to a double unboxes it.
    pub const INT_TAG: u64 = hemi_heap::NOT_A_REFERENCE;
    pub const STRING_TAG: u32 = 1;
    pub const SYMBOL_TAG: u32 = 2;
    pub const BIGINT_TAG: u32 = 3;
    pub const INTERNAL_TAG: u32 = 4;
    pub(crate) const UNFILLED_TAG: u32 = 0x1_0000;

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Value {
        Value(bits)
    }

    #[inline(always)]
    pub(crate) fn bits_mut(&mut self) -> &mut u64 {
        &mut self.0
    }

    #[inline(always)]
    pub(crate) const fn tagged(tag: u32, payload: u32) -> Value {
        Value((tag as u64) << 32 | payload as u64)
    }

    #[inline(always)]
    pub const fn tag(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub const fn payload(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub const fn int(int: i32) -> Value {
        Value(Value::INT_TAG | int as u32 as u64)
    }

    /// For the results of arithmetic, which are never NaNs with payloads. Prefer [`Value::number`].
    #[inline(always)]
    pub const fn double(number: f64) -> Value {
        Value(number.to_bits().wrapping_sub(Value::INT_TAG))
    }

    /// An int32 if there is one for `number`. Safe for any bits.
    #[inline(always)]
    pub fn number(number: f64) -> Value {
        match exact_int32(number) {
            Some(int) => Value::int(int),
            None if number.is_nan() => Value::NAN,
            None => Value::double(number),
        }
    }

    #[inline(always)]
    pub fn is_hole(self) -> bool {
        self == Value::HOLE
    }

    #[inline(always)]
    pub fn is_undefined(self) -> bool {
        self == Value::UNDEFINED
    }

    /// Whether this is what a variable holds before its first assignment: the hole or `undefined`.
    #[inline(always)]
    pub fn is_unset(self) -> bool {
        self.0 <= Value::UNDEFINED.0
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self == Value::NULL
    }

    #[inline(always)]
    pub fn is_nullish(self) -> bool {
        self.0 | 1 == Value::NULL.0
    }

    #[inline(always)]
    pub fn is_int(self) -> bool {
        self.0 >= Value::INT_TAG
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.0 & Value::INT_TAG != 0
    }

    #[inline(always)]
    pub fn is_object(self) -> bool {
        self.0.wrapping_sub(Value::CONSTANTS_END.into()) >> 32 == 0
    }

    #[inline(always)]
    pub fn is_string(self) -> bool {
        self.tag() == Value::STRING_TAG
    }

    /// The hole reads as `undefined`.
    #[inline(always)]
    pub fn or_undefined(self) -> Value {
        if self.is_hole() { Value::UNDEFINED } else { self }
    }

    #[inline(always)]
    pub fn unless_hole(self) -> Option<Value> {
        (!self.is_hole()).then_some(self)
    }

    #[inline(always)]
    pub fn as_bool(self) -> Option<bool> {
        (self.0 | 1 == Value::TRUE.0).then_some(self == Value::TRUE)
    }

    /// Only a number that is stored as an int32.
    #[inline(always)]
    pub fn as_int(self) -> Option<i32> {
        self.is_int().then_some(self.0 as i32)
    }

    #[inline(always)]
    pub fn as_number(self) -> Option<f64> {
        if self.is_int() {
            Some((self.0 as i32).into())
        } else {
            self.is_number().then(|| f64::from_bits(self.0.wrapping_add(Value::INT_TAG)))
        }
    }

    #[inline(always)]
    pub fn as_object(self) -> Option<Object> {
        self.is_object().then(|| Object::from_offset(self.payload()))
    }

    #[inline(always)]
    pub fn as_string(self) -> Option<JsString> {
        self.with_tag(Value::STRING_TAG)
    }

    #[inline(always)]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.with_tag(Value::SYMBOL_TAG)
    }

    #[inline(always)]
    pub fn as_bigint(self) -> Option<BigInt> {
        self.with_tag(Value::BIGINT_TAG)
    }

    #[inline(always)]
    fn with_tag<T: Cell>(self, tag: u32) -> Option<T> {
        (self.tag() == tag).then(|| T::from_offset(self.payload()))
    }

    /// The kind of the cell, if this is one that scripts never see.
    #[inline(always)]
    pub(crate) fn internal_kind(self, vm: &Vm) -> Option<Kind> {
        (self.tag() == Value::INTERNAL_TAG).then(|| Kind::of(vm.cage(), self.payload()))
    }

    /// For a value whose type the caller knows. A mistake gives wrong results, but stays in the sandbox.
    #[inline(always)]
    pub fn assume<T: Cell>(self) -> T {
        debug_assert!(!self.is_number() && self.payload() >= Value::CONSTANTS_END, "{self:?} is not a cell");
        T::from_offset(self.payload())
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(flag: bool) -> Value {
        Value(Value::FALSE.0 | u64::from(flag))
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(number: f64) -> Value {
        Value::number(number)
    }
}

macro_rules! from_integer {
    ($($type:ty)*) => {$(
        impl From<$type> for Value {
            #[inline(always)]
            fn from(integer: $type) -> Value {
                i32::try_from(integer).map_or_else(|_| Value::double(integer as f64), Value::int)
            }
        }
    )*};
}
from_integer!(u8 u16 i32 u32 i64 u64 usize);

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_number() {
            Some(number) => number.fmt(f),
            None => write!(f, "Value({:x}:{:x})", self.tag(), self.payload()),
        }
    }
}
