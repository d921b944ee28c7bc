//! BigInt values, whose digits are a cell.
//!
//! Numbers of the sizes that cryptography uses are computed on the native stack, straight from those digits. Larger
//! ones are copied into `dashu-int`'s, whose algorithms then repay the allocations.

mod large;
mod pieces;
mod small;
mod words;

use crate::arithmetic::Operator;
use crate::cell::{HASH_MASK, cell, header, pair};
use crate::immortal::BIGINT_SHAPE;
use crate::{JsResult, JsString, Kind, Value, Vm};
use dashu_int::{IBig, Sign, UBig};
use hemi_base::Text;
use hemi_base::number::radix_prefix;
use std::cmp::Ordering;
use std::hash::BuildHasher;

/// Most BigInts have no more.
const FEW_DIGITS: usize = 8;

cell! {
    /// A sign and a magnitude with no leading zero digits.
    pub struct BigInt: Value::BIGINT_TAG; {
        IS_NEGATIVE = 5 => pub is_negative: bool;
        LEN = 8 => len: u32;
    }
}

impl BigInt {
    pub(crate) const DIGITS: u32 = 16;
    /// Bounds the time of one multiplication, which cannot be interrupted.
    pub const MAX_BITS: u64 = 1 << 24;

    #[inline]
    pub fn from_digits(vm: &mut Vm, is_negative: bool, digits: &[u64]) -> BigInt {
        let len = words::trimmed(digits).len();
        let cell = vm.allocate(BigInt::DIGITS + len as u32 * 8);
        vm.cage().write(cell, header(BIGINT_SHAPE, Kind::BigInt, (is_negative && len > 0).into()));
        vm.cage().write(cell + BigInt::LEN, pair(len as u32, 0));
        if len <= FEW_DIGITS {
            // They were just stored a word at a time. A wider load would wait for those stores to finish.
            (0..).zip(&digits[..len]).for_each(|(at, &digit)| vm.cage().store(cell, BigInt::DIGITS + at * 8, digit));
        } else {
            vm.cage().write_slice(cell + BigInt::DIGITS, &digits[..len]);
        }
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
        BigInt::from_checked_digits(vm, sign == Sign::Negative, digits)
    }

    fn from_checked_digits(vm: &mut Vm, is_negative: bool, digits: &[u64]) -> JsResult<BigInt> {
        BigInt::check_bits(vm, digits.len() as u64 * 64)?;
        vm.reserve(size_of_val(digits))?;
        Ok(BigInt::from_digits(vm, is_negative, digits))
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
        match *self.digits(vm) {
            [digit] if self.is_negative(vm) => -(digit as f64),
            [digit] => digit as f64,
            _ => self.to_ibig(vm).to_f64().value(),
        }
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
        let magnitude = words::compare(self.digits(vm), other.digits(vm));
        let sign = other.is_negative(vm).cmp(&self.is_negative(vm));
        sign.then(if self.is_negative(vm) { magnitude.reverse() } else { magnitude })
    }

    pub fn compare_with_number(self, vm: &Vm, number: f64) -> Option<Ordering> {
        // Rounding keeps the order, so only a tie needs the exact values.
        if let [] | [_] = self.digits(vm)
            && self.to_f64(vm) != number
        {
            return self.to_f64(vm).partial_cmp(&number);
        }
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
        let digits = text.slice(skip..text.len());
        if let Some(small) = hemi_base::with_units!(digits, |units| parse_small(units, radix)) {
            return Ok(Some(BigInt::from_digits(vm, sign == Sign::Negative, &[small as u64, (small >> 64) as u64])));
        }
        // The library also accepts separators and a second sign.
        let is_digit = |unit: u16| char::from_u32(unit.into()).is_some_and(|c| c.is_digit(radix));
        if digits.is_empty() || !digits.units().all(is_digit) {
            return Ok(None);
        }
        let digits = digits.to_string();
        let digits = digits.trim_start_matches('0');
        BigInt::check_bits(vm, digits.len() as u64 * u64::from(radix.ilog2()))?;
        let magnitude = pieces::read(vm, digits, radix)?;
        BigInt::new(vm, &IBig::from_parts(sign, magnitude)).map(Some)
    }

    /// `radix` is from 2 to 36.
    pub fn to_string(self, vm: &mut Vm, radix: u8) -> JsResult<JsString> {
        let low = |high: u64| u128::from(high) << 64 | u128::from(self.digits(vm).first().copied().unwrap_or(0));
        let magnitude = match *self.digits(vm) {
            [] | [_] if radix == 10 => low(0),
            [_, high] if radix == 10 => low(high),
            _ => {
                vm.reserve(self.len(vm) as usize * (large::BYTES_PER_DIGIT + 64 / radix.ilog2() as usize))?;
                let mut text = String::from(if self.is_negative(vm) { "-" } else { "" });
                pieces::write(vm, &mut text, UBig::from_words(self.digits(vm)), radix, 0)?;
                return JsString::new(vm, Text::Latin1(text.as_bytes()));
            }
        };
        let digits = vm.string(itoa::Buffer::new().format(magnitude));
        if self.is_negative(vm) { JsString::from_latin1_char(b'-').concat(vm, digits) } else { Ok(digits) }
    }

    #[inline(always)]
    fn operand(self, vm: &Vm) -> small::Operand<'_> {
        small::Operand { is_negative: self.is_negative(vm), words: self.digits(vm) }
    }

    pub(crate) fn apply(self, vm: &mut Vm, operator: Operator, other: BigInt) -> JsResult<BigInt> {
        match small::apply(operator, self.operand(vm), other.operand(vm), &mut [0; small::CAPACITY]) {
            Some(result) => Ok(BigInt::from_digits(vm, result.is_negative, result.words)),
            None => self.apply_to_large(vm, operator, other),
        }
    }

    /// For a sum the library has no better method to repay copying the operands.
    #[inline(never)]
    fn apply_to_large(self, vm: &mut Vm, operator: Operator, other: BigInt) -> JsResult<BigInt> {
        let is_sum = matches!(operator, Operator::Add | Operator::Sub);
        let mut buffer = vec![0; if is_sum { self.len(vm).max(other.len(vm)) as usize + 1 } else { 0 }];
        match is_sum.then(|| small::apply(operator, self.operand(vm), other.operand(vm), &mut buffer)).flatten() {
            Some(result) => BigInt::from_checked_digits(vm, result.is_negative, words::trimmed(result.words)),
            None => large::apply(vm, operator, self, other),
        }
    }
}

/// `None` if `units` are not all digits, or are none or too many.
fn parse_small<U: hemi_base::CodeUnit>(units: &[U], radix: u32) -> Option<u128> {
    // So many digits of any radix up to 16 fit a word.
    units.chunks(15).try_fold((!units.is_empty()).then_some(0_u128)?, |total, chunk| {
        let push = |word: u64, unit: &U| {
            Some(word * u64::from(radix) + u64::from(char::from_u32((*unit).into())?.to_digit(radix)?))
        };
        total
            .checked_mul(u64::from(radix).pow(chunk.len() as u32).into())?
            .checked_add(chunk.iter().try_fold(0, push)?.into())
    })
}
