//! Spells numbers. Digits are rounded from a double's exact value, and a tie goes away from zero.

use dashu_int::UBig;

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
    digits: Vec<u8>,
    exponent: i32,
}

impl Decimal {
    /// From Rust's `{:e}` format.
    fn parse(text: String) -> Decimal {
        let (significand, exponent) = text.split_once('e').expect("the number is finite");
        let digits = significand.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect();
        Decimal { digits, exponent: exponent.parse().expect("the exponent is an integer") }
    }

    /// Rust rounds ties to even, so this asks for one digit more, and for all of them if that one leaves a doubt.
    fn rounded(number: f64, precision: usize) -> Decimal {
        let mut decimal = Decimal::parse(format!("{number:.precision$e}"));
        if decimal.digits[precision] == 5 {
            decimal = Decimal::parse(format!("{number:.MAX_DIGITS$e}"));
        }
        let rounds_up = decimal.digits[precision] >= 5;
        decimal.digits.truncate(precision);
        if rounds_up && increment(&mut decimal.digits, 10) {
            decimal.digits[0] = 1;
            decimal.exponent += 1;
        }
        decimal
    }

    /// The digits, with a point after the first `whole` of them unless that is all.
    fn with_point(&self, whole: usize) -> String {
        let (whole, fraction) = self.digits.split_at(whole);
        spell(whole).chain((!fraction.is_empty()).then_some('.')).chain(spell(fraction)).collect()
    }

    fn to_exponential(&self) -> String {
        format!("{}e{:+}", self.with_point(1), self.exponent)
    }
}

/// For a finite number. With no `precision`, it has as many digits as identify the number.
pub(super) fn exponential(number: f64, precision: Option<usize>) -> String {
    let decimal = precision.map_or_else(|| Decimal::parse(format!("{number:e}")), |it| Decimal::rounded(number, it));
    format!("{}{}", sign(number), decimal.to_exponential())
}

/// For a finite number.
pub(super) fn with_precision(number: f64, precision: usize) -> String {
    let decimal = Decimal::rounded(number, precision);
    let magnitude = match decimal.exponent {
        exponent @ -6..0 => format!("0.{}{}", "0".repeat((-1 - exponent) as usize), decimal.with_point(precision)),
        exponent @ 0.. if (exponent as usize) < precision => decimal.with_point(exponent as usize + 1),
        _ => decimal.to_exponential(),
    };
    format!("{}{magnitude}", sign(number))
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
