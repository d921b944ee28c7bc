//! The arithmetic operators.

use crate::{BigInt, Hint, JsResult, Value, Vm};
use hemi_base::number::{power, to_int32};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Sar,
    Shr,
}

impl Operator {
    /// `None` if the result is not plainly an int32.
    #[inline(always)]
    fn on_ints(self, a: i32, b: i32) -> Option<i32> {
        match self {
            Operator::Add => a.checked_add(b),
            Operator::Sub => a.checked_sub(b),
            // A zero may be a negative one.
            Operator::Mul => a.checked_mul(b).filter(|&product| product != 0 || a | b >= 0),
            Operator::Mod => (a >= 0 && b > 0).then(|| a % b),
            Operator::Div | Operator::Pow => None,
            Operator::BitAnd => Some(a & b),
            Operator::BitOr => Some(a | b),
            Operator::BitXor => Some(a ^ b),
            Operator::Shl => Some(a.wrapping_shl(b as u32)),
            Operator::Sar => Some(a.wrapping_shr(b as u32)),
            Operator::Shr => i32::try_from((a as u32).wrapping_shr(b as u32)).ok(),
        }
    }

    #[inline(always)]
    pub fn on_doubles(self, a: f64, b: f64) -> Value {
        match self {
            Operator::Add => Value::double(a + b),
            Operator::Sub => Value::double(a - b),
            Operator::Mul => Value::double(a * b),
            Operator::Div => Value::number(a / b),
            Operator::Mod => Value::number(remainder(a, b)),
            Operator::Pow => Value::number(power(a, b)),
            Operator::Shr => (to_int32(a) as u32).wrapping_shr(to_int32(b) as u32).into(),
            _ => self.on_ints(to_int32(a), to_int32(b)).map_or(Value::NAN, Value::int),
        }
    }

    /// The result, if it and both operands are int32s.
    #[inline(always)]
    pub fn on_int_values(self, a: Value, b: Value) -> Option<Value> {
        (a.is_int() && b.is_int()).then(|| self.on_ints(a.payload() as i32, b.payload() as i32))?.map(Value::int)
    }

    /// The other cases that are cheap enough for the interpreter's loop.
    #[inline(always)]
    pub(crate) fn on_cheap_numbers(self, a: Value, b: Value) -> Option<Value> {
        let is_cheap = matches!(self, Operator::Add | Operator::Sub | Operator::Mul | Operator::Div);
        if is_cheap { Some(self.on_doubles(a.as_number()?, b.as_number()?)) } else { None }
    }

    /// <https://tc39.es/ecma262/#sec-applystringornumericbinaryoperator>
    #[inline(always)]
    pub(crate) fn apply(self, vm: &mut Vm, a: Value, b: Value) -> JsResult<Value> {
        if self == Operator::Add
            && let (Some(a), Some(b)) = (a.as_string(), b.as_string())
        {
            return a.concat(vm, b).map(Value::from);
        }
        if let Some(int) = self.on_int_values(a, b) {
            return Ok(int);
        }
        match (a.as_number().zip(b.as_number()), a.as_bigint().zip(b.as_bigint())) {
            (Some((a, b)), _) => Ok(self.on_doubles(a, b)),
            (_, Some((a, b))) => a.apply(vm, self, b).map(Value::from),
            _ => self.convert_and_apply(vm, a, b),
        }
    }

    #[inline(never)]
    fn convert_and_apply(self, vm: &mut Vm, mut a: Value, mut b: Value) -> JsResult<Value> {
        let as_int = |value: Value| value.as_bool().map_or(value, |flag| Value::int(flag.into()));
        if let Some(result) = self.on_int_values(as_int(a), as_int(b)) {
            return Ok(result);
        }
        if self == Operator::Add {
            (a, b) = (a.to_primitive(vm, Hint::Default)?, b.to_primitive(vm, Hint::Default)?);
            if a.is_string() || b.is_string() {
                let (a, b) = (a.to_string(vm)?, b.to_string(vm)?);
                return a.concat(vm, b).map(Value::from);
            }
        }
        let (a, b) = (a.to_numeric(vm)?, b.to_numeric(vm)?);
        match (a.as_bigint(), b.as_bigint()) {
            (Some(a), Some(b)) => a.apply(vm, self, b).map(Value::from),
            (None, None) => self.apply(vm, a, b),
            _ => Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions")),
        }
    }

    /// A unary operator, as this one with a constant: `x++` is `x + 1`, `-x` is `x * -1` and `~x` is `x ^ -1`.
    #[inline(always)]
    pub(crate) fn apply_unary(self, vm: &mut Vm, value: Value, constant: i32) -> JsResult<Value> {
        let value = value.to_numeric(vm)?;
        match value.as_bigint() {
            Some(bigint) => {
                let constant = BigInt::from_i64(vm, constant.into());
                bigint.apply(vm, self, constant).map(Value::from)
            }
            None => self.apply(vm, value, Value::int(constant)),
        }
    }
}

/// `%`, with integer division where that is exact: `fmod` takes time in proportion to the exponents' difference.
pub(crate) fn remainder(a: f64, b: f64) -> f64 {
    let (whole_a, whole_b) = (a as i64, b as i64);
    let is_exact = whole_a as f64 == a && whole_b as f64 == b && a.abs() < 9e18 && b.abs() < 9e18 && whole_b != 0;
    if is_exact { ((whole_a % whole_b) as f64).copysign(a) } else { a % b }
}
