//! Conversions between doubles, integers and text, as ECMAScript defines them.

use crate::Text;

/// 2^53 - 1.
pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// <https://tc39.es/ecma262/#sec-toint32>
#[inline]
pub fn to_int32(number: f64) -> i32 {
    if number.abs() < 9e18 {
        return number as i64 as i32;
    }
    // Exact, and NaN for the infinities, which the cast turns into 0.
    (number % 4_294_967_296.0) as i64 as i32
}

/// The `i32` that is exactly `number`. Negative zero has none.
#[inline(always)]
pub fn exact_int32(number: f64) -> Option<i32> {
    // The sum has a whole number in its low bits. This is shorter than a cast, which has to saturate.
    let int = (number + (3_u64 << 51) as f64).to_bits() as i32;
    (f64::from(int).to_bits() == number.to_bits()).then_some(int)
}

/// <https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate>
pub fn power(base: f64, exponent: f64) -> f64 {
    // Small integers are common, exact, and several times quicker this way.
    if let (Some(base @ 1..), Some(exponent @ 0..)) = (exact_int32(base), exact_int32(exponent))
        && let Some(exact) = (base as u64).checked_pow(exponent as u32)
    {
        return exact as f64;
    }
    // C's `pow` gives 1 in these cases.
    if exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) { f64::NAN } else { base.powf(exponent) }
}

/// Room for the decimal text of any number.
#[derive(Default)]
pub struct NumberBuffer {
    int: itoa::Buffer,
    fraction: zmij::Buffer,
    float: ryu_js::Buffer,
}

impl NumberBuffer {
    /// <https://tc39.es/ecma262/#sec-numeric-types-number-tostring> in base 10.
    #[inline]
    pub fn format(&mut self, number: f64) -> &str {
        match exact_int32(number) {
            Some(int) => self.int.format(int),
            // The quicker library spells these as JavaScript does: with no exponent and no `.0`.
            None if (1e-4..1e15).contains(&number.abs()) && number as i64 as f64 != number => {
                self.fraction.format_finite(number)
            }
            None => self.float.format(number),
        }
    }
}

/// The array index (0 to 2^32 - 2) whose canonical spelling is `text`.
#[inline]
pub fn parse_array_index(text: Text) -> Option<u32> {
    let digit = |unit: u16| unit.checked_sub(b'0'.into()).filter(|&digit| digit < 10).map(u64::from);
    if (digit(text.get(0)?)? == 0 && text.len() > 1) || text.len() > 10 {
        return None;
    }
    let index = text.units().try_fold(0, |index, unit| Some(index * 10 + digit(unit)?))?;
    u32::try_from(index).ok().filter(|&index| index != u32::MAX)
}

/// The correctly rounded value of `digits` (each below the radix) in radix `1 << bits_per_digit`.
pub fn from_binary_digits(digits: impl Iterator<Item = u32>, bits_per_digit: u32) -> f64 {
    let (mut significand, mut exponent) = (0u64, 0i32);
    for digit in digits {
        if significand >> (64 - bits_per_digit) == 0 {
            significand = significand << bits_per_digit | u64::from(digit);
        } else {
            // Far below the 53 bits that stay, a digit matters only for breaking a tie.
            significand |= u64::from(digit != 0);
            exponent = exponent.saturating_add(bits_per_digit as i32);
        }
    }
    significand as f64 * 2f64.powi(exponent)
}

/// A `u64` holds any number of so many decimal digits.
pub const MAX_WORD_DIGITS: usize = 19;
static POWERS_OF_TEN: [u64; MAX_WORD_DIGITS + 1] = {
    let (mut powers, mut index) = ([1; MAX_WORD_DIGITS + 1], 1);
    while index < powers.len() {
        (powers[index], index) = (powers[index - 1] * 10, index + 1);
    }
    powers
};

/// `significand / 10 ** decimals`, correctly rounded. `decimals` is at most [`MAX_WORD_DIGITS`], and the significand
/// has at most `digits` digits.
#[inline(always)]
pub fn from_decimal(significand: u64, digits: usize, decimals: usize) -> f64 {
    let power = POWERS_OF_TEN[decimals];
    // The count is known long before the significand, so a wrong guess at this branch costs less.
    if digits <= 15 {
        // Both are exact, so only the quotient is rounded.
        return significand as i64 as f64 / power as f64;
    }
    // The quotient has 62 or 63 bits. A remainder matters only for breaking a tie.
    let (up, down) = (62 + significand.leading_zeros(), power.leading_zeros());
    let (dividend, divisor) = (u128::from(significand) << up, u128::from(power << down));
    let quotient = dividend / divisor;
    (quotient as i64 | i64::from(quotient * divisor != dividend)) as f64
        * f64::from_bits(u64::from(1023 + down - up) << 52)
}

/// The value and length of the longest prefix that is a `StrDecimalLiteral`.
#[inline(always)]
pub fn parse_decimal_prefix(text: Text) -> Option<(f64, usize)> {
    match text {
        Text::Latin1(bytes) => parse_narrow_prefix(bytes),
        Text::Utf16(units) => parse_wide_prefix(units),
    }
}

#[inline]
fn parse_narrow_prefix(bytes: &[u8]) -> Option<(f64, usize)> {
    let unsigned = bytes.strip_prefix(b"-").or(bytes.strip_prefix(b"+")).unwrap_or(bytes);
    // The library also takes `nan` and `inf`, in either case.
    let is_decimal = matches!(unsigned, [b'0'..=b'9' | b'.', ..]) || unsigned.starts_with(b"Infinity");
    is_decimal.then(|| fast_float2::parse_partial(bytes).ok())?
}

fn parse_wide_prefix(units: &[u16]) -> Option<(f64, usize)> {
    let narrow = |unit: &u16| u8::try_from(*unit).unwrap_or(0);
    let mut few = [0; 32];
    if units.len() > few.len() {
        return parse_narrow_prefix(&units.iter().map(narrow).take_while(u8::is_ascii_graphic).collect::<Vec<u8>>());
    }
    few.iter_mut().zip(units).for_each(|(byte, unit)| *byte = narrow(unit));
    parse_narrow_prefix(&few[..units.len()])
}

/// The bits per digit that a leading `0x`, `0o` or `0b` announces, if digits may follow.
#[inline]
pub fn radix_prefix(text: Text) -> Option<u32> {
    match (text.get(0)?, text.get(1)? | 0x20, text.get(2)?) {
        (0x30, 0x78, _) => Some(4),
        (0x30, 0x6F, _) => Some(3),
        (0x30, 0x62, _) => Some(1),
        _ => None,
    }
}

/// <https://tc39.es/ecma262/#sec-stringtonumber>
#[inline]
pub fn string_to_number(text: Text) -> f64 {
    let text = text.trim_start().trim_end();
    if text.is_empty() {
        return 0.0;
    }
    if let Some(bits) = radix_prefix(text) {
        let digits = text.units().skip(2).map(|unit| char::from_u32(unit.into())?.to_digit(1 << bits));
        let is_valid = digits.clone().all(|digit| digit.is_some());
        return if is_valid { from_binary_digits(digits.flatten(), bits) } else { f64::NAN };
    }
    parse_decimal_prefix(text).filter(|&(_, len)| len == text.len()).map_or(f64::NAN, |(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_convert_to_numbers() {
        let convert = |text: &str| string_to_number(Text::Latin1(text.as_bytes()));
        for (text, number) in [(" 12 ", 12.0), ("", 0.0), ("-.5e1", -5.0), ("5.", 5.0), ("0x1F", 31.0), ("0b11", 3.0)] {
            assert_eq!(convert(text), number, "{text}");
        }
        assert_eq!(convert("-Infinity"), f64::NEG_INFINITY);
        assert_eq!(convert("0x20000000000001000000001"), 9007199254740994.0 * 2f64.powi(36));
        for text in [".", "1e", "inf", "nan", "0x", "-0x1", "1_0", "1 2", "0b2", "+"] {
            assert!(convert(text).is_nan(), "{text}");
        }
    }

    #[test]
    fn both_libraries_spell_fractions_alike() {
        for exponent in -8..18 {
            for significand in [1.0, 1.5, -9.999_999_999_999_998, 1.0 / 3.0, 1.234_567_890_123_456_7] {
                let number = significand * 10f64.powi(exponent);
                assert_eq!(NumberBuffer::default().format(number), ryu_js::Buffer::new().format(number));
            }
        }
    }

    #[test]
    fn decimals_round_as_the_library_does() {
        let scrambled = (1..20_000_u64).map(|index| index.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (index % 16));
        for significand in scrambled.chain([0, u64::MAX, (1 << 53) + 1, ((1 << 53) + 1) * 1000, ((1 << 53) + 3) * 10]) {
            for decimals in 0..=MAX_WORD_DIGITS {
                let text = format!("{significand}e-{decimals}");
                assert_eq!(
                    Ok(from_decimal(significand, significand.to_string().len(), decimals)),
                    text.parse(),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn int32_wraps() {
        let cases = [(-1.9, -1), (2147483648.0, i32::MIN), (1e19, -1981284352), (f64::INFINITY, 0), (f64::NAN, 0)];
        for (number, int) in cases {
            assert_eq!(to_int32(number), int, "{number}");
        }
    }

    #[test]
    fn array_indices_are_canonical() {
        let parse = |text: &str| parse_array_index(Text::Latin1(text.as_bytes()));
        assert_eq!([parse("0"), parse("4294967294")], [Some(0), Some(u32::MAX - 1)]);
        assert_eq!([parse(""), parse("01"), parse("4294967295"), parse("1a")], [None; 4]);
    }
}
