//! Identifiers and keywords.

use super::{INVALID_TOKEN, Kind, Lexer, equals, literal};
use hemi_base::text::decode_wtf8;
use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};
use wide::u8x16;

fn is_start(point: u32) -> bool {
    match u8::try_from(point) {
        Ok(byte @ 0..0x80) => byte.is_ascii_alphabetic() || byte == b'_' || byte == b'$',
        _ => CodePointSetData::new::<IdStart>().contains32(point),
    }
}

fn is_part(point: u32) -> bool {
    match u8::try_from(point) {
        Ok(byte @ 0..0x80) => byte.is_ascii_digit() || is_start(point),
        _ => matches!(point, 0x200C | 0x200D) || CodePointSetData::new::<IdContinue>().contains32(point),
    }
}

#[inline(always)]
fn is_not_ascii_part(chunk: u8x16) -> u8x16 {
    let in_range = |chunk: u8x16, low: u8, high: u8| {
        let offset = chunk - u8x16::splat(low);
        offset.min(u8x16::splat(high - low)).simd_eq(offset)
    };
    let is_letter = in_range(chunk | u8x16::splat(0x20), b'a', b'z');
    !(is_letter | in_range(chunk, b'0', b'9') | equals(chunk, b'_') | equals(chunk, b'$'))
}

impl Lexer<'_> {
    /// A word that starts with an ASCII letter, `_` or `$`, and its end.
    #[inline(always)]
    pub(super) fn word(&mut self, start: usize) -> (Kind, usize) {
        let end = self.find(start, is_not_ascii_part);
        if matches!(self.byte(end), b'\\' | 0x80..) {
            return self.unusual_word(start);
        }
        let word = &self.bytes[start..end];
        let head = u128::from_le_bytes(self.chunk(start)) as u64 & (u64::MAX >> (64 - 8 * word.len().min(8)));
        (Kind::of_word_with_head(word, head), end)
    }

    /// Any word, with escapes or characters beyond ASCII.
    #[inline(never)]
    pub(super) fn unusual_word(&mut self, start: usize) -> (Kind, usize) {
        let mut at = start;
        while at < self.bytes.len() {
            let is_allowed = if at == start { is_start } else { is_part };
            if self.bytes[at] == b'\\' {
                self.token.is_irregular = true;
                match self.bytes[at + 1..].strip_prefix(b"u").map(literal::unicode_escape) {
                    Some(Ok((point, len))) if is_allowed(point) => at += 2 + len,
                    _ => {
                        self.problem = literal::INVALID_UNICODE_ESCAPE;
                        return (Kind::Invalid, at + 1);
                    }
                }
            } else {
                match decode_wtf8(&self.bytes[at..]) {
                    (point, len) if is_allowed(point) => at += len,
                    _ => break,
                }
            }
        }
        let word = &self.bytes[start..at];
        let kind = match self.token.is_irregular {
            _ if word.is_empty() => {
                self.problem = INVALID_TOKEN;
                Kind::Invalid
            }
            true => match Kind::of_word(&literal::decode_word(word)) {
                kind if kind.is_identifier() => kind,
                _ => Kind::EscapedKeyword,
            },
            false => Kind::of_word(word),
        };
        (kind, at)
    }

    #[inline]
    pub(super) fn starts_word(&self, at: usize) -> bool {
        at < self.bytes.len() && (self.bytes[at] == b'\\' || is_start(decode_wtf8(&self.bytes[at..]).0))
    }

    /// The end of the identifier characters from `at`, without escapes.
    pub(super) fn plain_word_end(&self, mut at: usize) -> usize {
        while at < self.bytes.len()
            && let (point, len) = decode_wtf8(&self.bytes[at..])
            && is_part(point)
        {
            at += len;
        }
        at
    }
}
