//! Spells numbers. Digits are rounded from a double's exact value, and a tie goes away from zero.

use dashu_int::UBig;
use hemi_base::number::NumberBuffer;
use smallvec::SmallVec;

/// No double has more significant decimal digits.
const MAX_DIGITS: usize = 767;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

fn sign(number: f64) -> &'static str {
    if number < 0.0 { "-" } else { "" }
}

/// Adds one to the last of `digits`, and says whether that carried out of the first.
fn increment(digits: &mut [u8], radix: u8) -> bool {
    digits.iter_mut().rev().all(|digit| {
        *digit = (*digit + 1) % radix;
        *digit == 0
    })
}

fn spell(digits: &[u8]) -> impl Iterator<Item = char> {
    digits.iter().map(|&digit| char::from(DIGITS[usize::from(digit)]))
}

/// Significant digits, the first of which stands for a multiple of `10 ** exponent`.
struct Decimal {
    digits: SmallVec<[u8; 32]>,
    exponent: i32,
}

impl Decimal {
    /// From digits that may have a sign, a point and an exponent.
    #[inline(always)]
    fn parse(text: &str) -> Decimal {
        let end = text.bytes().position(|byte| byte == b'e').unwrap_or(text.len());
        let mut exponent = text.get(end + 1..).map_or(0, |it| it.parse().expect("an integer")) - 1;
        let (mut digits, mut is_whole) = (SmallVec::new(), true);
        for &byte in &text.as_bytes()[..end] {
            match byte {
                b'-' => {}
                b'.' => is_whole = false,
                b'0' if digits.is_empty() => exponent -= i32::from(!is_whole),
                _ => {
                    digits.push(byte - b'0');
                    exponent += i32::from(is_whole);
                }
            }
        }
        Decimal { exponent: if digits.is_empty() { 0 } else { exponent }, digits }
    }

    /// As few digits as identify the number, and at least one.
    #[inline(always)]
    fn shortest(number: f64) -> Decimal {
        let mut decimal = Decimal::parse(NumberBuffer::default().format(number));
        decimal.digits.resize(decimal.digits.iter().rposition(|&digit| digit != 0).map_or(1, |last| last + 1), 0);
        decimal
    }

    /// The shortest digits round as the exact ones do, unless they end in the very midpoint or stop too soon.
    #[inline(always)]
    fn rounded(number: f64, precision: usize) -> Decimal {
        let mut decimal = Decimal::shortest(number);
        let is_in_doubt = match decimal.digits.get(precision..) {
            Some([5]) => true,
            Some([_, ..]) => false,
            _ => precision > f64::DIGITS as usize || number.is_subnormal(),
        };
        if is_in_doubt {
            // Rust rounds ties to even, so this asks for more digits, and for all if those leave a doubt.
            decimal = Decimal::parse(&format!("{number:.*e}", precision.max(20)));
            if matches!(decimal.digits.get(precision..), Some([5, rest @ ..]) if rest.iter().all(|&digit| digit == 0)) {
                decimal = Decimal::parse(&format!("{number:.MAX_DIGITS$e}"));
            }
        }
        let rounds_up = decimal.digits.get(precision).is_some_and(|&digit| digit >= 5);
        decimal.digits.resize(precision, 0);
        if rounds_up && increment(&mut decimal.digits, 10) {
            decimal.digits[0] = 1;
            decimal.exponent += 1;
        }
        decimal
    }

    /// Writes the digits, with a point after the first `whole` of them unless that is all.
    fn write(&self, text: &mut String, whole: usize) {
        for (index, digit) in spell(&self.digits).enumerate() {
            text.extend((index == whole).then_some('.'));
            text.push(digit);
        }
    }

    fn write_exponential(&self, text: &mut String) {
        self.write(text, 1);
        text.push_str(if self.exponent < 0 { "e" } else { "e+" });
        text.push_str(NumberBuffer::default().format(self.exponent.into()));
    }
}

fn start_with_sign(number: f64) -> String {
    String::with_capacity(32) + sign(number)
}

/// For a finite number. With no `precision`, it has as many digits as identify the number.
pub(super) fn exponential(number: f64, precision: Option<usize>) -> String {
    let mut text = start_with_sign(number);
    precision.map_or_else(|| Decimal::shortest(number), |it| Decimal::rounded(number, it)).write_exponential(&mut text);
    text
}

/// For a finite number.
pub(super) fn with_precision(number: f64, precision: usize) -> String {
    if (1.0..1e15).contains(&number.abs())
        && let Some(decimals) = precision.checked_sub((number.abs() as u64).ilog10() as usize + 1)
    {
        // These are the digits of `toFixed`, unless rounding has made the whole part longer.
        let mut buffer = ryu_js::Buffer::new();
        let fixed = buffer.format_to_fixed(number, decimals as u8);
        if fixed.len() == sign(number).len() + precision + usize::from(decimals > 0) {
            return fixed.to_owned();
        }
    }
    let (decimal, mut text) = (Decimal::rounded(number, precision), start_with_sign(number));
    match decimal.exponent {
        exponent @ -6..0 => {
            text.push_str(&"0.00000"[..(1 - exponent) as usize]);
            decimal.write(&mut text, precision);
        }
        exponent @ 0.. if (exponent as usize) < precision => decimal.write(&mut text, exponent as usize + 1),
        _ => decimal.write_exponential(&mut text),
    }
    text
}

/// The same as [`in_radix`], at the end of `buffer`.
#[inline]
pub(super) fn unsigned_in_radix(mut integer: u32, radix: u8, buffer: &mut [u8; 32]) -> &[u8] {
    let mut start = buffer.len();
    while integer > 0 || start == buffer.len() {
        start -= 1;
        let (quotient, digit) = match radix {
            16 => (integer / 16, integer % 16),
            _ => (integer / u32::from(radix), integer % u32::from(radix)),
        };
        (integer, buffer[start]) = (quotient, DIGITS[digit as usize]);
    }
    &buffer[start..]
}

/// For a finite number. The whole part is exact, and the fraction stops once it identifies the number.
pub(super) fn in_radix(number: f64, radix: u8) -> String {
    let magnitude = number.abs();
    let (mut whole, mut rest) = (magnitude.trunc(), magnitude.fract());
    let mut tolerance = ((magnitude.next_up() - magnitude) / 2.0).max(f64::from_bits(1));
    let mut fraction = Vec::new();
    while rest >= tolerance {
        let scaled = rest * f64::from(radix);
        fraction.push(scaled as u8);
        (rest, tolerance) = (scaled.fract(), tolerance * f64::from(radix));
        let is_nearer_up = rest > 0.5 || (rest == 0.5 && scaled as u8 % 2 == 1);
        if is_nearer_up && rest + tolerance > 1.0 {
            whole += f64::from(increment(&mut fraction, radix));
            fraction.truncate(fraction.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1));
            break;
        }
    }
    let whole = UBig::try_from(whole).expect("a whole number");
    let mut text = format!("{}{}", sign(number), whole.in_radix(radix));
    text.extend((!fraction.is_empty()).then_some('.').into_iter().chain(spell(&fraction)));
    text
}

/// With at most three decimals, and commas between thousands.
pub(super) fn for_locale(number: f64) -> String {
    if number.is_nan() {
        return "NaN".into();
    }
    if number.is_infinite() {
        return format!("{}∞", sign(number));
    }
    let shortest = number.to_string();
    let mut buffer = ryu_js::Buffer::new();
    let text = match shortest.split_once('.') {
        Some((_, fraction)) if fraction.len() > 3 => buffer.format_to_fixed(number, 3).trim_end_matches('0'),
        _ => &shortest,
    };
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    group_thousands(whole) + fraction.trim_end_matches('.')
}

/// Puts commas into a decimal integer, which may have a sign.
pub(crate) fn group_thousands(integer: &str) -> String {
    let mut text = String::new();
    for (at, c) in integer.char_indices() {
        text.push(c);
        let remaining = integer.len() - at - 1;
        if c != '-' && remaining > 0 && remaining.is_multiple_of(3) {
            text.push(',');
        }
    }
    text
}
