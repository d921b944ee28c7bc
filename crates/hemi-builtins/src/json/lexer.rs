//! The tokens of JSON, read in place from text of either width. Nothing here touches the heap.

use super::block::{Block, run_end};
use hemi_base::number::parse_decimal_prefix;
use hemi_base::{CodeUnit, Text, TextBuf};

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
    if byte(units, at) <= b' ' {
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

/// The value and the end of the number at `start`.
#[inline(always)]
pub(super) fn number<U: CodeUnit>(units: &[U], start: usize) -> Result<(f64, usize), Malformed> {
    let digits = |from: usize, problem| match run_end(units, from, Block::digit_len) {
        end if end == from => malformed(from, problem),
        end => Ok(end),
    };
    let first = start + usize::from(byte(units, start) == b'-');
    let integer_end = digits(first, "No number after minus sign in JSON")?;
    if byte(units, first) == b'0' && integer_end > first + 1 {
        return Err(Malformed { at: first + 1, problem: None });
    }
    let mut end = integer_end;
    if byte(units, end) == b'.' {
        end = digits(end + 1, "Unterminated fractional number in JSON")?;
    }
    if matches!(byte(units, end), b'e' | b'E') {
        let sign = usize::from(matches!(byte(units, end + 1), b'+' | b'-'));
        end = digits(end + 1 + sign, "Exponent part is missing a number in JSON")?;
    } else if end == integer_end && end - first <= 15 {
        // A double holds any integer of this many digits exactly.
        let size = units[first..end].iter().fold(0, |sum, digit| sum * 10 + i64::from(digit.unit() - 0x30)) as f64;
        return Ok((if first > start { -size } else { size }, end));
    }
    Ok((parse_decimal_prefix(U::text(&units[start..end])).map_or(f64::NAN, |(number, _)| number), end))
}

/// The end of the run of units from `start` that stand for themselves in a string, and whether a quote follows.
#[inline(always)]
pub(super) fn plain_run<U: CodeUnit>(units: &[U], start: usize) -> (usize, bool) {
    let end = run_end(units, start, Block::plain_len);
    (end, byte(units, end) == b'"')
}

/// Decodes into `text` the string whose first unit is at `at`. Gives the place after its closing quote.
pub(super) fn string<U: CodeUnit>(units: &[U], mut at: usize, text: &mut TextBuf) -> Result<usize, Malformed> {
    const UNTERMINATED: &str = "Unterminated string in JSON";
    text.truncate(0);
    loop {
        let (end, is_closed) = plain_run(units, at);
        if end > at {
            text.push_text(U::text(&units[at..end]));
        }
        match byte(units, end) {
            _ if is_closed => return Ok(end + 1),
            _ if end == units.len() => return malformed(end, UNTERMINATED),
            b'\\' if end + 1 == units.len() => return Err(Malformed { at: end + 1, problem: None }),
            b'\\' => at = end + 2,
            _ => return malformed(end, "Bad control character in string literal in JSON"),
        }
        text.push(match byte(units, end + 1) {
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
