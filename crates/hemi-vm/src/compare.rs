//! Equality and order: <https://tc39.es/ecma262/#sec-testing-and-comparison-operations>.

use crate::{Hint, JsResult, Value, Vm};
use std::cmp::Ordering;

impl Value {
    /// `===`, where the bits alone decide it.
    #[inline(always)]
    pub(crate) fn quick_strict_equals(self, other: Value) -> Option<bool> {
        if self.tag() == 0 || other.tag() == 0 || (self.is_int() && other.is_int()) {
            Some(self == other)
        } else {
            (self == other && !self.is_number()).then_some(true)
        }
    }

    #[inline]
    pub fn strict_equals(self, vm: &mut Vm, other: Value) -> bool {
        self.quick_strict_equals(other).unwrap_or_else(|| {
            if let (Some(a), Some(b)) = (self.as_string(), other.as_string()) {
                a.equals(vm, b)
            } else if let (Some(a), Some(b)) = (self.as_number(), other.as_number()) {
                a == b
            } else {
                self.as_bigint().zip(other.as_bigint()).is_some_and(|(a, b)| a.compare(vm, b).is_eq())
            }
        })
    }

    /// Like `===`, but NaN equals itself.
    #[inline]
    pub fn same_value_zero(self, vm: &mut Vm, other: Value) -> bool {
        let is_nan = |value: Value| value.as_number().is_some_and(f64::is_nan);
        self.strict_equals(vm, other) || (is_nan(self) && is_nan(other))
    }

    /// `Object.is`
    pub fn same_value(self, vm: &mut Vm, other: Value) -> bool {
        match self.as_number().zip(other.as_number()) {
            Some((a, b)) => Value::number(a) == Value::number(b),
            None => self.strict_equals(vm, other),
        }
    }

    /// <https://tc39.es/ecma262/#sec-islooselyequal>
    pub(crate) fn loose_equals(self, vm: &mut Vm, other: Value) -> JsResult<bool> {
        if self.is_nullish() || other.is_nullish() {
            return Ok(self.is_nullish() && other.is_nullish());
        }
        if self.is_object() && other.is_object() {
            return Ok(self == other);
        }
        let (a, b) = (self.to_primitive(vm, Hint::Default)?, other.to_primitive(vm, Hint::Default)?);
        let is_apart = |value: Value| value.is_nullish() || value.as_symbol().is_some();
        if is_apart(a) || is_apart(b) || (a.is_string() && b.is_string()) {
            return Ok(a.strict_equals(vm, b));
        }
        Ok(compare_numerically(vm, a, b)? == Some(Ordering::Equal))
    }

    /// The order behind `<`, `<=`, `>` and `>=`. `None` if a NaN is involved.
    pub(crate) fn compare(self, vm: &mut Vm, other: Value) -> JsResult<Option<Ordering>> {
        let (a, b) = (self.to_primitive(vm, Hint::Number)?, other.to_primitive(vm, Hint::Number)?);
        match a.as_string().zip(b.as_string()) {
            Some((a, b)) => Ok(Some(a.compare(vm, b))),
            None => compare_numerically(vm, a, b),
        }
    }
}

/// For primitives that are not both strings.
fn compare_numerically(vm: &mut Vm, a: Value, b: Value) -> JsResult<Option<Ordering>> {
    let with_bigint = |vm: &mut Vm, bigint: crate::BigInt, other: Value| match (other.as_bigint(), other.as_string()) {
        (Some(other), _) => Ok(Some(bigint.compare(vm, other))),
        (_, Some(string)) => Ok(string.parse_bigint(vm)?.map(|other| bigint.compare(vm, other))),
        _ => other.to_number(vm).map(|number| bigint.compare_with_number(vm, number)),
    };
    match (a.as_bigint(), b.as_bigint()) {
        (Some(a), _) => with_bigint(vm, a, b),
        (_, Some(b)) => Ok(with_bigint(vm, b, a)?.map(Ordering::reverse)),
        _ => Ok(a.to_number(vm)?.partial_cmp(&b.to_number(vm)?)),
    }
}
