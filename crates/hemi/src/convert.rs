//! Conversions between Rust's values and JavaScript's. None coerces: a string is not taken for a number.

use crate::{Error, Global, HandleScope, Local};
use hemi_base::{Text, TextBuf};
use hemi_vm::{Array, BigInt, JsResult, JsString, PropertyKey, Value, Vm};
use std::borrow::Cow;

const MAX_SAFE_INTEGER: i128 = (1 << 53) - 1;

/// A Rust value that can become a JavaScript one. An `Err` becomes a throw, `None` and `()` become `undefined`, and an
/// integer beyond 2^53 becomes a BigInt.
pub trait IntoJs {
    fn into_js<'s>(self, scope: &mut HandleScope<'s>) -> Result<Local<'s>, Error>;
}

/// A Rust value that can be made from a JavaScript one. `()` accepts anything, and `None` stands for `null` and
/// `undefined`.
pub trait FromJs<'s>: Sized {
    fn from_js(scope: &mut HandleScope<'s>, value: Local<'s>) -> Result<Self, Error>;
}

#[inline]
pub(crate) fn with_text<R>(text: &str, body: impl FnOnce(Text) -> R) -> R {
    let wide = (!text.is_ascii()).then(|| TextBuf::from(text));
    body(wide.as_ref().map_or(Text::Latin1(text.as_bytes()), TextBuf::as_text))
}

#[inline]
pub(crate) fn new_string(vm: &mut Vm, text: &str) -> JsResult<JsString> {
    with_text(text, |text| JsString::new(vm, text))
}

#[inline]
pub(crate) fn new_key(vm: &mut Vm, name: &str) -> PropertyKey {
    with_text(name, |text| PropertyKey::from_text(vm, text))
}

/// ASCII is borrowed in place. A lone surrogate becomes U+FFFD.
#[inline]
pub(crate) fn read_string(vm: &mut Vm, string: JsString) -> Cow<'_, str> {
    let text = string.to_text(vm);
    text.as_ascii().map_or_else(|| text.to_string().into(), Cow::Borrowed)
}

#[inline]
pub(crate) fn new_integer(vm: &mut Vm, integer: i128) -> Value {
    match i32::try_from(integer) {
        Ok(small) => Value::int(small),
        Err(_) if (-MAX_SAFE_INTEGER..=MAX_SAFE_INTEGER).contains(&integer) => Value::number(integer as i64 as f64),
        Err(_) => new_bigint(vm, integer < 0, integer.unsigned_abs()),
    }
}

pub(crate) fn new_bigint(vm: &mut Vm, is_negative: bool, magnitude: u128) -> Value {
    let digits = [magnitude as u64, (magnitude >> 64) as u64];
    BigInt::from_digits(vm, is_negative, &digits[..1 + usize::from(digits[1] != 0)]).into()
}

/// The absolute value of a BigInt, if it fits.
pub(crate) fn read_magnitude(vm: &Vm, bigint: BigInt) -> Option<u128> {
    let digits = bigint.digits(vm);
    (digits.len() <= 2).then(|| digits.iter().rfold(0, |high, &digit| high << 64 | u128::from(digit)))
}

/// A safe integer, or a BigInt that fits.
#[inline]
pub(crate) fn read_integer(vm: &Vm, value: Value) -> Option<i128> {
    if let Some(small) = value.as_int() {
        return Some(small.into());
    }
    if let Some(number) = value.as_number() {
        return (number.abs() <= MAX_SAFE_INTEGER as f64 && number as i64 as f64 == number)
            .then_some((number as i64).into());
    }
    let bigint = value.as_bigint()?;
    let magnitude = read_magnitude(vm, bigint)?;
    if bigint.is_negative(vm) { 0i128.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }
}

#[cold]
pub(crate) fn mismatch(vm: &mut Vm, expected: &str, found: Value) -> Error {
    let shown = found.describe(vm);
    Error::Type(match found {
        _ if found.is_string() => format!("expected {expected}, found {shown:?}"),
        _ if found.is_callable(vm) => format!("expected {expected}, found a function"),
        _ => format!("expected {expected}, found {shown}"),
    })
}

/// A script can name one string or list many times over, so a copy of a small value can be huge.
pub(crate) fn too_large() -> Error {
    Error::Range("a copy of the value would be larger than the heap limit".to_owned())
}

macro_rules! into_js {
    ($($type:ty: |$scope:ident, $it:pat_param| $make:expr;)*) => {$(
        impl IntoJs for $type {
            #[inline(always)]
            fn into_js<'s>(self, $scope: &mut HandleScope<'s>) -> Result<Local<'s>, Error> {
                let $it = self;
                let value = $make;
                Ok($scope.local(value))
            }
        }
    )*};
}

macro_rules! from_js {
    ($($type:ty, $expected:expr, |$scope:ident, $it:ident| $read:expr;)*) => {$(
        impl<'s> FromJs<'s> for $type {
            #[inline(always)]
            fn from_js($scope: &mut HandleScope<'s>, value: Local<'s>) -> Result<$type, Error> {
                let $it = $scope.value(value);
                $read.ok_or_else(|| mismatch($scope.vm, $expected, $it))
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        into_js! { $type: |scope, integer| new_integer(scope.vm, integer as i128); }
        from_js! {
            $type, concat!("an integer that fits ", stringify!($type)),
            |scope, value| read_integer(scope.vm, value).and_then(|integer| integer.try_into().ok());
        }
    )*};
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

into_js! {
    (): |scope, ()| Value::UNDEFINED;
    bool: |scope, flag| flag;
    f32: |scope, number| Value::number(number.into());
    f64: |scope, number| Value::number(number);
    &str: |scope, text| scope.attempt(|vm| new_string(vm, text))?;
    &String: |scope, text| scope.attempt(|vm| new_string(vm, text))?;
    String: |scope, text| scope.attempt(|vm| new_string(vm, &text))?;
    Local<'_>: |scope, local| scope.value(local);
    Global: |scope, global| global.value(scope.vm, scope.owner);
    &Global: |scope, global| global.value(scope.vm, scope.owner);
}

from_js! {
    bool, "a boolean", |scope, value| value.as_bool();
    f32, "a number", |scope, value| value.as_number().map(|number| number as f32);
    f64, "a number", |scope, value| value.as_number();
    String, "a string", |scope, value| value.as_string().map(|string| {
        scope.copied += string.len(scope.vm) as usize;
        read_string(scope.vm, string).into_owned()
    });
}

impl<'s> FromJs<'s> for () {
    fn from_js(_: &mut HandleScope<'s>, _: Local<'s>) -> Result<(), Error> {
        Ok(())
    }
}

impl<'s> FromJs<'s> for Local<'s> {
    fn from_js(_: &mut HandleScope<'s>, value: Local<'s>) -> Result<Local<'s>, Error> {
        Ok(value)
    }
}

impl<'s> FromJs<'s> for Global {
    fn from_js(scope: &mut HandleScope<'s>, value: Local<'s>) -> Result<Global, Error> {
        Ok(Global::new(scope, value))
    }
}

impl<T: IntoJs> IntoJs for Option<T> {
    #[inline]
    fn into_js<'s>(self, scope: &mut HandleScope<'s>) -> Result<Local<'s>, Error> {
        match self {
            Some(value) => value.into_js(scope),
            None => Ok(scope.undefined()),
        }
    }
}

impl<'s, T: FromJs<'s>> FromJs<'s> for Option<T> {
    #[inline]
    fn from_js(scope: &mut HandleScope<'s>, value: Local<'s>) -> Result<Option<T>, Error> {
        (!scope.value(value).is_nullish()).then(|| T::from_js(scope, value)).transpose()
    }
}

impl<T: IntoJs, E: Into<Error>> IntoJs for Result<T, E> {
    #[inline]
    fn into_js<'s>(self, scope: &mut HandleScope<'s>) -> Result<Local<'s>, Error> {
        self.map_err(Into::into)?.into_js(scope)
    }
}

impl<T: IntoJs> IntoJs for Vec<T> {
    fn into_js<'s>(self, scope: &mut HandleScope<'s>) -> Result<Local<'s>, Error> {
        scope.array(self)
    }
}

impl<'s, T: FromJs<'s>> FromJs<'s> for Vec<T> {
    fn from_js(scope: &mut HandleScope<'s>, list: Local<'s>) -> Result<Vec<T>, Error> {
        let value = scope.value(list);
        let array = value.downcast::<Array>(scope.vm).ok_or_else(|| mismatch(scope.vm, "an array", value))?;
        let (length, budget) = (array.length(scope.vm), scope.copied + scope.vm.heap_limit());
        // Each element also takes a handle.
        scope.copied += length as usize * (size_of::<T>() + size_of::<Value>());
        let element = |index: u32| {
            if scope.copied > budget {
                return Err(too_large());
            }
            scope.attempt(Vm::poll)?;
            list.get_as(scope, index).map_err(|error| error.within("element", index as usize))
        };
        (0..length).map(element).collect()
    }
}
