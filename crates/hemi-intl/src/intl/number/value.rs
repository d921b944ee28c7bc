//! The numbers that can be formatted, as exact decimals.

use fixed_decimal::{Decimal, FloatPrecision, Sign};
use hemi_base::number::{radix_prefix, string_to_number};
use hemi_vm::{Args, BigInt, Hint, JsResult, Value, Vm};

/// A decimal has at most 32,767 digits before its point, and scaling and rounding need room.
const MAX_BIGINT_WORDS: usize = 1650;
/// More than rounding can see: 309 before the point and 100 after it.
const MAX_STRING_DIGITS: usize = 2000;

#[derive(Clone, PartialEq)]
pub enum Number {
    NaN,
    Infinite(Sign),
    Finite(Decimal),
}

impl From<f64> for Number {
    fn from(number: f64) -> Number {
        match Decimal::try_from_f64(number, FloatPrecision::RoundTrip) {
            Ok(decimal) => Number::Finite(decimal),
            Err(_) if number.is_nan() => Number::NaN,
            Err(_) => Number::Infinite(if number < 0.0 { Sign::Negative } else { Sign::None }),
        }
    }
}

impl Number {
    pub fn as_finite(&self) -> Option<&Decimal> {
        if let Number::Finite(decimal) = self { Some(decimal) } else { None }
    }

    /// <https://tc39.es/ecma402/#sec-tointlmathematicalvalue>
    pub fn from_value(vm: &mut Vm, value: Value) -> JsResult<Number> {
        if let Some(int) = value.as_int() {
            return Ok(Number::Finite(int.into()));
        }
        let primitive = value.to_primitive(vm, Hint::Number)?;
        if let Some(bigint) = primitive.as_bigint() {
            return Number::from_bigint(vm, bigint);
        }
        let Some(string) = primitive.as_string() else { return primitive.to_number(vm).map(Number::from) };
        let text = string.to_text(vm).trim_start().trim_end();
        match string_to_number(text) {
            nearest if nearest == 0.0 || !nearest.is_finite() => Ok(nearest.into()),
            _ if radix_prefix(text).is_some() => primitive.to_bigint(vm).and_then(|it| Number::from_bigint(vm, it)),
            nearest => Ok(parse_literal(&text.to_string()).map_or(nearest.into(), Number::Finite)),
        }
    }

    fn from_bigint(vm: &mut Vm, bigint: BigInt) -> JsResult<Number> {
        if bigint.digits(vm).len() > MAX_BIGINT_WORDS {
            return Err(vm.range_error("The BigInt is too large to format for a locale"));
        }
        Ok(Number::Finite(bigint.to_ibig(vm).to_string().parse().expect("few enough digits")))
    }

    /// The two arguments of a method that takes a range.
    pub fn range(vm: &mut Vm, args: Args) -> JsResult<[Number; 2]> {
        require_range(vm, args)?;
        let ends = [Number::from_value(vm, args.get(0))?, Number::from_value(vm, args.get(1))?];
        if ends.contains(&Number::NaN) { Err(vm.range_error("A range cannot start or end with NaN")) } else { Ok(ends) }
    }
}

pub fn require_range(vm: &mut Vm, args: Args) -> JsResult<()> {
    let is_missing = args.get(0).is_undefined() || args.get(1).is_undefined();
    if is_missing { Err(vm.type_error("A range needs a start and an end")) } else { Ok(()) }
}

/// A valid decimal literal whose value is within the range of a double.
fn parse_literal(literal: &str) -> Option<Decimal> {
    let (mantissa, exponent) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [integer, fraction].concat();
    let digits = digits.trim_start_matches(['+', '-', '0']);
    let (kept, dropped) = digits.split_at(digits.len().min(MAX_STRING_DIGITS));
    // One more digit stands for all that are dropped, so that rounding still knows whether they were zero.
    let sticky = u8::from(dropped.bytes().any(|digit| digit != b'0'));
    let mut decimal: Decimal = format!("{kept}{sticky}").parse().ok()?;
    let scale = exponent.parse::<i64>().ok()? + dropped.len() as i64 - fraction.len() as i64 - 1;
    decimal.multiply_pow10(scale.try_into().ok()?);
    Some(decimal.with_sign(if literal.starts_with('-') { Sign::Negative } else { Sign::None }))
}
