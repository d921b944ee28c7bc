//! The values of words, numbers, strings and templates.

use hemi_base::number::from_binary_digits;
use hemi_base::text::{decode_wtf8, encode_wtf8, is_line_terminator};
use std::borrow::Cow;

pub(crate) const INVALID_UNICODE_ESCAPE: &str = "Invalid Unicode escape sequence";

/// An escape that only the strings of sloppy code may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LegacyEscape {
    Octal,
    EightOrNine,
}

/// Appends the value of the text of a string or template, between its delimiters. Returns its first legacy escape.
pub(crate) fn cook(mut rest: &[u8], out: &mut Vec<u8>) -> Result<Option<LegacyEscape>, &'static str> {
    let mut legacy = None;
    while let Some(at) = memchr::memchr(b'\\', rest) {
        append(out, &rest[..at]);
        let escape = &rest[at + 1..];
        let (point, len) = match *escape {
            [b'b', ..] => (Some(0x08), 1),
            [b't', ..] => (Some(0x09), 1),
            [b'n', ..] => (Some(0x0A), 1),
            [b'v', ..] => (Some(0x0B), 1),
            [b'f', ..] => (Some(0x0C), 1),
            [b'r', ..] => (Some(0x0D), 1),
            [b'x', ..] => {
                (Some(escape.get(1..3).and_then(hexadecimal).ok_or("Invalid hexadecimal escape sequence")?), 3)
            }
            [b'u', ..] => unicode_escape(&escape[1..]).map(|(point, len)| (Some(point), 1 + len))?,
            [b'0', ..] if !escape.get(1).is_some_and(u8::is_ascii_digit) => (Some(0), 1),
            [first @ b'0'..=b'7', ..] => {
                legacy.get_or_insert(LegacyEscape::Octal);
                let digits =
                    escape.iter().take(if first < b'4' { 3 } else { 2 }).take_while(|&&byte| is_octal(&[byte]));
                digits.fold((Some(0), 0), |(sum, len), byte| (sum.map(|sum| sum * 8 + u32::from(byte - b'0')), len + 1))
            }
            [digit @ (b'8' | b'9'), ..] => {
                legacy.get_or_insert(LegacyEscape::EightOrNine);
                (Some(digit.into()), 1)
            }
            [b'\r', b'\n', ..] => (None, 2),
            _ => {
                let (point, len) = decode_wtf8(escape);
                (Some(point).filter(|&point| !is_line_terminator(point)), len)
            }
        };
        match point {
            Some(ascii @ 0..0x80) => out.push(ascii as u8),
            Some(point) => append(out, encode_wtf8(point, &mut [0; 4])),
            None => {}
        }
        rest = &escape[len..];
    }
    append(out, rest);
    Ok(legacy)
}

/// Keeps `out` well-formed: two surrogates that meet become one character.
#[inline]
fn append(out: &mut Vec<u8>, mut text: &[u8]) {
    if let ([0xED, 0xB0..=0xBF, _, rest @ ..], [.., 0xED, 0xA0..=0xAF, _]) = (text, &out[..]) {
        let lead = out.len() - 3;
        let point = 0x1_0000 + ((decode_wtf8(&out[lead..]).0 & 0x3FF) << 10 | decode_wtf8(text).0 & 0x3FF);
        out.truncate(lead);
        out.extend_from_slice(encode_wtf8(point, &mut [0; 4]));
        text = rest;
    }
    out.extend_from_slice(text);
}

/// A word whose escapes the lexer has checked.
pub(crate) fn decode_word(word: &[u8]) -> Vec<u8> {
    let mut decoded = Vec::with_capacity(word.len());
    cook(word, &mut decoded).expect("a word has only valid escapes");
    decoded
}

/// A template's raw text, in which every `\r\n` and `\r` is `\n`.
pub(crate) fn normalize_newlines(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\r') {
        return Cow::Borrowed(text);
    }
    let kept = text.iter().enumerate().filter(|&(at, _)| !text[at..].starts_with(b"\r\n"));
    kept.map(|(_, &byte)| if byte == b'\r' { b'\n' } else { byte }).collect()
}

/// The code point of the escape whose `\u` came just before `text`, and how much of `text` it takes.
pub(crate) fn unicode_escape(text: &[u8]) -> Result<(u32, usize), &'static str> {
    let Some(braced) = text.strip_prefix(b"{") else {
        return Ok((text.get(..4).and_then(hexadecimal).ok_or(INVALID_UNICODE_ESCAPE)?, 4));
    };
    let len = braced.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    match hexadecimal(&braced[..len]) {
        Some(0x11_0000..) => Err("Undefined Unicode code-point"),
        Some(point) if len > 0 && braced.get(len) == Some(&b'}') => Ok((point, len + 2)),
        _ => Err(INVALID_UNICODE_ESCAPE),
    }
}

fn hexadecimal(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0u32, |sum, &byte| Some(sum.saturating_mul(16) | char::from(byte).to_digit(16)?))
}

pub(crate) fn is_octal(digits: &[u8]) -> bool {
    digits.iter().all(|byte| matches!(byte, b'0'..=b'7'))
}

pub(crate) fn without_separators(number: &[u8]) -> Cow<'_, str> {
    let text = str::from_utf8(number).expect("a number is ASCII");
    if text.contains('_') { Cow::Owned(text.replace('_', "")) } else { Cow::Borrowed(text) }
}

/// The value of a number token.
pub(crate) fn number(text: &[u8]) -> f64 {
    let binary =
        |digits: &[u8], bits| from_binary_digits(digits.iter().filter_map(|&byte| char::from(byte).to_digit(16)), bits);
    match text {
        [b'0', b'x' | b'X', digits @ ..] => binary(digits, 4),
        [b'0', b'o' | b'O', digits @ ..] => binary(digits, 3),
        [b'0', b'b' | b'B', digits @ ..] => binary(digits, 1),
        [b'0', digits @ ..] if is_octal(digits) => binary(digits, 3),
        _ if text.len() <= 9 && text.iter().all(u8::is_ascii_digit) => {
            text.iter().fold(0, |sum, byte| sum * 10 + u32::from(byte - b'0')).into()
        }
        _ => without_separators(text).parse().expect("the lexer checked the syntax"),
    }
}
