//! The tokens of JSON, read in place from text of either width. Nothing here touches the heap.

use super::block::{self, Block, run_end};
use hemi_base::number::{MAX_WORD_DIGITS, from_decimal, parse_decimal_prefix};
use hemi_base::{CodeUnit, Text};
use hemi_vm::{StringBuilder, Value};

/// Where the text stops being JSON.
pub(super) struct Malformed {
    pub at: usize,
    /// `None` if there is only the unexpected token to speak of.
    pub problem: Option<&'static str>,
}

fn malformed<T>(at: usize, problem: &'static str) -> Result<T, Malformed> {
    Err(Malformed { at, problem: Some(problem) })
}

/// The unit at `at` if it is Latin-1, and zero at the end. JSON gives neither 0xFF nor zero a meaning.
#[inline(always)]
pub(super) fn byte<U: CodeUnit>(units: &[U], at: usize) -> u8 {
    units.get(at).map_or(0, |unit| unit.unit().min(0xFF) as u8)
}

/// The place and the first byte of the next token.
#[inline(always)]
pub(super) fn skip_space<U: CodeUnit>(units: &[U], mut at: usize) -> (usize, u8) {
    if byte(units, at) == b' ' && byte(units, at + 1) > b' ' {
        at += 1;
    } else if byte(units, at) <= b' ' {
        at = run_end(units, at, Block::space_len);
    }
    (at, byte(units, at))
}

/// The end of `word`, which should be at `start`.
#[inline(always)]
pub(super) fn keyword<U: CodeUnit>(units: &[U], start: usize, word: &str) -> Result<usize, Malformed> {
    match (start..).zip(word.bytes()).find(|&(at, wanted)| byte(units, at) != wanted) {
        Some((at, _)) => Err(Malformed { at, problem: None }),
        None => Ok(start + word.len()),
    }
}

/// The number that `bytes` spell, if all are digits.
#[inline(always)]
fn four_digits(bytes: [u8; 4]) -> Option<u32> {
    let values = u32::from_le_bytes(bytes) ^ 0x3030_3030;
    // Each step joins neighbours into lanes of twice the width.
    let pairs = values.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF;
    ((values | values.wrapping_add(0x7676_7676)) & 0x8080_8080 == 0).then_some(pairs.wrapping_mul(100 << 16 | 1) >> 16)
}

/// The end of the digits at `from`, and the number that they spell, which may wrap.
#[inline(always)]
fn digits<U: CodeUnit>(units: &[U], from: usize, mut number: u64) -> (usize, u64) {
    let mut end = from;
    if let Text::Latin1(bytes) = U::text(units) {
        while let Some(four) = bytes.get(end..).and_then(|rest| four_digits(*rest.first_chunk()?)) {
            (end, number) = (end + 4, number.wrapping_mul(10_000).wrapping_add(four.into()));
        }
    }
    while let Some(digit @ 0..=9) = units.get(end).map(|unit| u64::from(unit.unit()).wrapping_sub(b'0'.into())) {
        (end, number) = (end + 1, number.wrapping_mul(10).wrapping_add(digit));
    }
    (end, number)
}

/// The value and the end of the number at `start`.
#[inline(always)]
pub(super) fn number<U: CodeUnit>(units: &[U], start: usize) -> Result<(Value, usize), Malformed> {
    let is_negative = byte(units, start) == b'-';
    let first = start + usize::from(is_negative);
    let (integer_end, mut significand) = digits(units, first, 0);
    if integer_end == first {
        return malformed(first, "No number after minus sign in JSON");
    }
    if byte(units, first) == b'0' && integer_end > first + 1 {
        return Err(Malformed { at: first + 1, problem: None });
    }
    let (mut end, mut decimals) = (integer_end, 0);
    if byte(units, end) == b'.' {
        (end, significand) = digits(units, end + 1, significand);
        if end == integer_end + 1 {
            return malformed(end, "Unterminated fractional number in JSON");
        }
        decimals = end - integer_end - 1;
    }
    let count = integer_end - first + decimals;
    if matches!(byte(units, end), b'e' | b'E') {
        let from = end + 1 + usize::from(matches!(byte(units, end + 1), b'+' | b'-'));
        end = digits(units, from, 0).0;
        if end == from {
            return malformed(from, "Exponent part is missing a number in JSON");
        }
    } else if decimals == 0 && count < 10 && (significand != 0 || !is_negative) {
        return Ok((Value::int(if is_negative { -(significand as i32) } else { significand as i32 }), end));
    } else if count <= MAX_WORD_DIGITS {
        let size = from_decimal(significand, count, decimals);
        let number = if is_negative { -size } else { size };
        // Asking whether a fraction is an int32 after all would wait for the division.
        let is_fraction = decimals > 0 && byte(units, end - 1) != b'0';
        return Ok((if is_fraction { Value::double(number) } else { Value::number(number) }, end));
    }
    Ok((parse_decimal_prefix(U::text(&units[start..end])).map_or(Value::NAN, |(number, _)| number.into()), end))
}

/// Decodes into `out` the string whose first unit is at `at`. Gives the place after its closing quote.
pub(super) fn string<U: CodeUnit>(units: &[U], mut at: usize, out: &mut StringBuilder) -> Result<usize, Malformed> {
    const UNTERMINATED: &str = "Unterminated string in JSON";
    out.text.truncate(0);
    loop {
        let block = Block::at(units, at);
        let end = at + block.plain_len();
        if U::WIDE {
            out.text.push_text(U::text(&units[at..end]))
        } else {
            out.push_block(block.0, end - at)
        }
        match byte(units, end) {
            _ if end - at == block::LEN => {
                at = end;
                continue;
            }
            b'"' => return Ok(end + 1),
            _ if end == units.len() => return malformed(end, UNTERMINATED),
            b'\\' if end + 1 == units.len() => return Err(Malformed { at: end + 1, problem: None }),
            b'\\' => at = end + 2,
            _ => return malformed(end, "Bad control character in string literal in JSON"),
        }
        out.text.push(match byte(units, end + 1) {
            itself @ (b'"' | b'\\' | b'/') => itself.into(),
            b'b' => 0x08,
            b't' => 0x09,
            b'n' => 0x0A,
            b'f' => 0x0C,
            b'r' => 0x0D,
            b'u' => {
                at += 4;
                (at - 4..at).try_fold(0, |unit, place| match char::from(byte(units, place)).to_digit(16) {
                    Some(digit) => Ok(unit << 4 | digit as u16),
                    None => malformed(place, "Bad Unicode escape in JSON"),
                })?
            }
            _ => return malformed(end + 1, "Bad escaped character in JSON"),
        });
    }
}

impl Malformed {
    #[cold]
    pub(super) fn message(&self, source: Text) -> String {
        const CONTEXT: usize = 10;
        let (at, len) = (self.at, source.len());
        let problem = match (self.problem, source.get(at)) {
            (Some(problem), _) => problem,
            (_, None) => return "Unexpected end of JSON input".to_owned(),
            (_, Some(0x22)) => "Unexpected string in JSON",
            (_, Some(0x2D | 0x30..=0x39)) => "Unexpected number in JSON",
            _ if ["undefined", "NaN", "Infinity", "[object Object]"]
                .iter()
                .any(|whole| source == Text::Latin1(whole.as_bytes())) =>
            {
                return format!("\"{source}\" is not valid JSON");
            }
            _ => {
                let (cuts_start, cuts_end) =
                    (len > 4 * CONTEXT && at >= CONTEXT, len > 4 * CONTEXT && at + CONTEXT < len);
                let shown =
                    source.slice(if cuts_start { at - CONTEXT } else { 0 }..if cuts_end { at + CONTEXT } else { len });
                let [before, after] = [cuts_start, cuts_end].map(|is_cut| if is_cut { "..." } else { "" });
                let token = source.slice(at..at + 1);
                return format!("Unexpected token '{token}', {before}\"{shown}\"{after} is not valid JSON");
            }
        };
        let ends_line = |&index: &usize| match source.get(index) {
            Some(0x0D) => index + 1 == at || source.get(index + 1) != Some(0x0A),
            unit => unit == Some(0x0A),
        };
        let (line, start) = (0..at).filter(ends_line).fold((1, 0), |(line, _), index| (line + 1, index + 1));
        format!("{problem} at position {at} (line {line} column {})", at - start + 1)
    }
}
