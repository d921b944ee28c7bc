//! Divides and converts huge numbers a piece at a time. One call of the library cannot be interrupted, and for the
//! longest numbers these would take a second.

use crate::{JsResult, Vm};
use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

/// The most bits of a quotient, or of a number as text, that one call works out.
pub(super) const PIECE_BITS: usize = 1 << 21;

/// Long division whose digits are pieces.
pub(super) fn divide(vm: &mut Vm, dividend: UBig, divisor: &UBig) -> JsResult<(UBig, UBig)> {
    let extra = dividend.bit_len().saturating_sub(divisor.bit_len());
    if extra <= PIECE_BITS {
        return vm.poll().map(|()| dividend.div_rem(divisor));
    }
    let (low, high) = dividend.split_bits(extra / 2);
    let (upper, rest) = divide(vm, high, divisor)?;
    let (lower, rest) = divide(vm, rest << (extra / 2) | low, divisor)?;
    Ok((upper << (extra / 2) | lower, rest))
}

/// Appends the digits of `number`, with zeros before them if they are fewer than `width`.
pub(super) fn write(vm: &mut Vm, text: &mut String, number: UBig, radix: u8, width: usize) -> JsResult<()> {
    vm.poll()?;
    if number.bit_len() <= PIECE_BITS || radix.is_power_of_two() {
        let digits = number.in_radix(radix).to_string();
        text.extend(std::iter::repeat_n('0', width.saturating_sub(digits.len())));
        text.push_str(&digits);
        return Ok(());
    }
    let low_len = (number.bit_len() as f64 / 2.0 / f64::from(radix).log2()) as usize;
    let (high, low) = divide(vm, number, &UBig::from(radix).pow(low_len))?;
    write(vm, text, high, radix, width.saturating_sub(low_len))?;
    write(vm, text, low, radix, low_len)
}

/// `digits` are all valid in `radix`. None at all are zero.
pub(super) fn read(vm: &mut Vm, digits: &str, radix: u32) -> JsResult<UBig> {
    vm.poll()?;
    if digits.len() * radix.ilog2() as usize <= PIECE_BITS || radix.is_power_of_two() {
        return Ok(UBig::from_str_radix(digits, radix).unwrap_or_default());
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let (upper, lower) = (read(vm, high, radix)?, read(vm, low, radix)?);
    let scale = UBig::from(radix).pow(low.len());
    vm.poll().map(|()| upper * scale + lower)
}
