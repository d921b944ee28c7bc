//! BigInt values. The digits are a cell; the arithmetic is `dashu-int`'s.

use crate::arithmetic::Operator;
use crate::cell::{HASH_MASK, cell, header, pair};
use crate::immortal::BIGINT_SHAPE;
use crate::{JsResult, Kind, Value, Vm};
use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign, UBig};
use hemi_base::Text;
use hemi_base::number::radix_prefix;
use std::cmp::Ordering;
use std::hash::BuildHasher;

cell! {
    /// A sign and a magnitude with no leading zero digits.
    pub struct BigInt: Value::BIGINT_TAG; {
        IS_NEGATIVE = 5 => pub is_negative: bool;
        LEN = 8 => len: u32;
    }
}

impl BigInt {
    pub(crate) const DIGITS: u32 = 16;
    /// Bounds the time of one library call, which cannot be interrupted.
    pub const MAX_BITS: u64 = 1 << 24;

    pub fn from_digits(vm: &mut Vm, is_negative: bool, digits: &[u64]) -> BigInt {
        let len = digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1);
        let cell = vm.allocate(BigInt::DIGITS + len as u32 * 8);
        vm.cage().write(cell, header(BIGINT_SHAPE, Kind::BigInt, (is_negative && len > 0).into()));
        vm.cage().write(cell + BigInt::LEN, pair(len as u32, 0));
        vm.cage().write_slice(cell + BigInt::DIGITS, &digits[..len]);
        BigInt(cell)
    }

    pub fn from_i64(vm: &mut Vm, integer: i64) -> BigInt {
        BigInt::from_digits(vm, integer < 0, &[integer.unsigned_abs()])
    }

    pub fn from_u64(vm: &mut Vm, integer: u64) -> BigInt {
        BigInt::from_digits(vm, false, &[integer])
    }

    pub fn new(vm: &mut Vm, integer: &IBig) -> JsResult<BigInt> {
        let (sign, digits) = integer.as_sign_words();
        BigInt::check_bits(vm, digits.len() as u64 * 64)?;
        Ok(BigInt::from_digits(vm, sign == Sign::Negative, digits))
    }

    /// A `RangeError` if no BigInt can have so many bits.
    pub fn check_bits(vm: &mut Vm, bits: u64) -> JsResult<()> {
        if bits > BigInt::MAX_BITS { Err(vm.range_error("Maximum BigInt size exceeded")) } else { Ok(()) }
    }

    /// The magnitude, least significant digit first.
    #[inline]
    pub fn digits(self, vm: &Vm) -> &[u64] {
        // SAFETY: the digits are aligned and never change. Freeing or moving them needs `&mut Vm`.
        unsafe { vm.cage().slice(self.0, BigInt::DIGITS, self.len(vm)) }
    }

    #[inline]
    pub fn is_zero(self, vm: &Vm) -> bool {
        self.len(vm) == 0
    }

    pub fn to_ibig(self, vm: &Vm) -> IBig {
        IBig::from_sign_words(if self.is_negative(vm) { Sign::Negative } else { Sign::Positive }, self.digits(vm))
    }

    pub fn to_f64(self, vm: &Vm) -> f64 {
        self.to_ibig(vm).to_f64().value()
    }

    /// The value modulo 2^64.
    pub fn to_u64(self, vm: &Vm) -> u64 {
        let low = self.digits(vm).first().copied().unwrap_or(0);
        if self.is_negative(vm) { low.wrapping_neg() } else { low }
    }

    pub(crate) fn hash(self, vm: &Vm) -> u32 {
        foldhash::quality::FixedState::with_seed(vm.hash_seed).hash_one(self.digits(vm)) as u32 & HASH_MASK
    }

    pub fn compare(self, vm: &Vm, other: BigInt) -> Ordering {
        let (a, b) = (self.digits(vm), other.digits(vm));
        let magnitude = a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()));
        let sign = other.is_negative(vm).cmp(&self.is_negative(vm));
        sign.then(if self.is_negative(vm) { magnitude.reverse() } else { magnitude })
    }

    pub fn compare_with_number(self, vm: &Vm, number: f64) -> Option<Ordering> {
        match IBig::try_from(number.trunc()) {
            Ok(whole) => Some(self.to_ibig(vm).cmp(&whole).then(0.0.partial_cmp(&number.fract())?)),
            Err(_) => 0.0.partial_cmp(&number),
        }
    }

    /// <https://tc39.es/ecma262/#sec-stringtobigint>, with `None` for bad syntax.
    pub fn parse(vm: &mut Vm, text: Text) -> JsResult<Option<BigInt>> {
        let text = text.trim_start().trim_end();
        if text.is_empty() {
            return Ok(Some(BigInt::from_u64(vm, 0)));
        }
        let (sign, radix, skip) = match (radix_prefix(text), text.get(0)) {
            (Some(bits), _) => (Sign::Positive, 1u32 << bits, 2),
            (_, Some(0x2D)) => (Sign::Negative, 10, 1),
            (_, first) => (Sign::Positive, 10, usize::from(first == Some(0x2B))),
        };
        let digits = text.slice(skip..text.len()).to_string();
        // The library also accepts separators and a second sign.
        if !digits.chars().all(|c| c.is_digit(radix)) {
            return Ok(None);
        }
        BigInt::check_bits(vm, digits.trim_start_matches('0').len() as u64 * u64::from(radix.ilog2()))?;
        let magnitude = UBig::from_str_radix(&digits, radix).ok();
        magnitude.map(|magnitude| BigInt::new(vm, &IBig::from_parts(sign, magnitude))).transpose()
    }

    pub(crate) fn apply(self, vm: &mut Vm, operator: Operator, other: BigInt) -> JsResult<BigInt> {
        let (a, b) = (self.to_ibig(vm), other.to_ibig(vm));
        let result = match operator {
            Operator::Add => a + b,
            Operator::Sub => a - b,
            Operator::Mul => {
                BigInt::check_bits(vm, (a.bit_len() + b.bit_len()) as u64)?;
                a * b
            }
            Operator::Div | Operator::Mod if b.is_zero() => return Err(vm.range_error("Division by zero")),
            Operator::Div => a / b,
            Operator::Mod => a % b,
            Operator::Pow => power(vm, a, b)?,
            Operator::BitAnd => a & b,
            Operator::BitOr => a | b,
            Operator::BitXor => a ^ b,
            Operator::Shl => shift_left(vm, a, b)?,
            Operator::Sar => shift_left(vm, a, -b)?,
            Operator::Shr => return Err(vm.type_error("BigInts have no unsigned right shift, use >> instead")),
        };
        BigInt::new(vm, &result)
    }
}

fn shift_left(vm: &mut Vm, value: IBig, by: IBig) -> JsResult<IBig> {
    let (direction, distance) = by.into_parts();
    let distance = u32::try_from(distance).unwrap_or(u32::MAX) as usize;
    if direction == Sign::Negative || value.is_zero() {
        return Ok(value >> distance);
    }
    BigInt::check_bits(vm, (value.bit_len() + distance) as u64)?;
    Ok(value << distance)
}

fn power(vm: &mut Vm, base: IBig, exponent: IBig) -> JsResult<IBig> {
    if exponent.sign() == Sign::Negative {
        return Err(vm.range_error("Exponent must be non-negative"));
    }
    // A huge exponent is possible only for 0, 1 and -1, where just its parity matters.
    let exponent = u32::try_from(&exponent).unwrap_or(u32::MAX - u32::from(!exponent.bit(0)));
    BigInt::check_bits(vm, base.bit_len().saturating_sub(1) as u64 * u64::from(exponent))?;
    Ok(base.pow(exponent as usize))
}
