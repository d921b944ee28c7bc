//! JavaScript text: sequences of 16-bit code units, stored in one byte each when all of them fit.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;

/// `u8` (Latin-1) or `u16` (UTF-16), for code that is written once and compiled for both.
pub trait CodeUnit: Copy + Ord + Into<u16> + Into<u32> + 'static {
    const WIDE: bool;
    fn text(units: &[Self]) -> Text<'_>;
    /// `None` if `text` has the other width.
    fn units(text: Text<'_>) -> Option<&[Self]>;

    #[inline(always)]
    fn unit(self) -> u16 {
        self.into()
    }
}

impl CodeUnit for u8 {
    const WIDE: bool = false;
    #[inline(always)]
    fn text(units: &[u8]) -> Text<'_> {
        Text::Latin1(units)
    }

    #[inline(always)]
    fn units(text: Text<'_>) -> Option<&[u8]> {
        if let Text::Latin1(units) = text { Some(units) } else { None }
    }
}

impl CodeUnit for u16 {
    const WIDE: bool = true;
    #[inline(always)]
    fn text(units: &[u16]) -> Text<'_> {
        Text::Utf16(units)
    }

    #[inline(always)]
    fn units(text: Text<'_>) -> Option<&[u16]> {
        if let Text::Utf16(units) = text { Some(units) } else { None }
    }
}

/// Borrowed text. `Utf16` may hold only units that would fit Latin-1; comparisons ignore the width.
#[derive(Clone, Copy, Debug)]
pub enum Text<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// Evaluates `$body` with `$units` bound to the slice of either width.
#[macro_export]
macro_rules! with_units {
    ($text:expr, |$units:ident| $body:expr) => {
        match $text {
            $crate::Text::Latin1($units) => $body,
            $crate::Text::Utf16($units) => $body,
        }
    };
}

impl<'a> Text<'a> {
    #[inline]
    pub fn len(self) -> usize {
        with_units!(self, |units| units.len())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<u16> {
        with_units!(self, |units| units.get(index).map(|unit| unit.unit()))
    }

    #[inline]
    pub fn slice(self, range: Range<usize>) -> Text<'a> {
        with_units!(self, |units| CodeUnit::text(&units[range]))
    }

    #[inline]
    pub fn units(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| with_units!(self, |units| units[index].unit()))
    }

    /// Code points, with each lone surrogate standing for itself.
    pub fn code_points(self) -> impl Iterator<Item = u32> + 'a {
        char::decode_utf16(self.units()).map(|c| c.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from))
    }

    #[inline]
    pub fn fits_latin1(self) -> bool {
        match self {
            Text::Latin1(_) => true,
            Text::Utf16(units) => units.iter().fold(0, |all, unit| all | unit) <= 0xFF,
        }
    }

    /// Whether any unit is half of a pair, with or without its other half.
    #[inline]
    pub fn has_surrogates(self) -> bool {
        matches!(self, Text::Utf16(units) if units.iter().fold(false, |found, unit| found | (unit & 0xF800 == 0xD800)))
    }

    /// `None` for all UTF-16, whatever it holds.
    #[inline(always)]
    pub fn as_ascii(self) -> Option<&'a str> {
        match self {
            // SAFETY: ASCII is UTF-8.
            Text::Latin1(bytes) if bytes.is_ascii() => Some(unsafe { str::from_utf8_unchecked(bytes) }),
            _ => None,
        }
    }

    /// Without leading white space and line terminators.
    #[inline(always)]
    pub fn trim_start(self) -> Text<'a> {
        with_units!(self, |units| CodeUnit::text(&units[count_spaces(units.iter())..]))
    }

    #[inline(always)]
    pub fn trim_end(self) -> Text<'a> {
        with_units!(self, |units| CodeUnit::text(&units[..units.len() - count_spaces(units.iter().rev())]))
    }

    /// UTF-8, except that a lone surrogate is encoded like any other code point (WTF-8).
    pub fn to_wtf8(self) -> Vec<u8> {
        if let Text::Latin1(bytes) = self
            && bytes.is_ascii()
        {
            return bytes.to_vec();
        }
        let mut bytes = Vec::with_capacity(self.len());
        for point in self.code_points() {
            bytes.extend_from_slice(encode_wtf8(point, &mut [0; 4]));
        }
        bytes
    }
}

#[inline(always)]
fn count_spaces<'a, U: CodeUnit>(units: impl Iterator<Item = &'a U>) -> usize {
    units.take_while(|&&unit| is_space(unit.into())).count()
}

impl PartialEq for Text<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Text::Latin1(a), Text::Latin1(b)) => a == b,
            (Text::Utf16(a), Text::Utf16(b)) => a == b,
            (Text::Latin1(a), Text::Utf16(b)) | (Text::Utf16(b), Text::Latin1(a)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| u16::from(a) == b)
            }
        }
    }
}

impl Eq for Text<'_> {}

impl Ord for Text<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (*self, *other) {
            (Text::Latin1(a), Text::Latin1(b)) => a.cmp(b),
            (Text::Utf16(a), Text::Utf16(b)) => a.cmp(b),
            (a, b) => a.units().cmp(b.units()),
        }
    }
}

impl PartialOrd for Text<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Lone surrogates print as U+FFFD.
impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(ascii) = self.as_ascii() {
            return f.pad(ascii);
        }
        let chars = char::decode_utf16(self.units()).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER));
        f.pad(&chars.collect::<String>())
    }
}

/// Owned text that stays Latin-1 until a wider unit is pushed, so equal texts are equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TextBuf {
    Latin1(Vec<u8>),
    Utf16(Vec<u16>),
}

impl Default for TextBuf {
    fn default() -> TextBuf {
        TextBuf::Latin1(Vec::new())
    }
}

impl TextBuf {
    pub fn with_capacity(units: usize) -> TextBuf {
        TextBuf::Latin1(Vec::with_capacity(units))
    }

    /// Decodes what [`Text::to_wtf8`] encodes.
    pub fn from_wtf8(bytes: &[u8]) -> TextBuf {
        let mut text = TextBuf::with_capacity(bytes.len());
        text.push_wtf8(bytes);
        text
    }

    #[inline]
    pub fn as_text(&self) -> Text<'_> {
        match self {
            TextBuf::Latin1(units) => Text::Latin1(units),
            TextBuf::Utf16(units) => Text::Utf16(units),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.as_text().len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        match self {
            TextBuf::Latin1(units) => units.truncate(len),
            TextBuf::Utf16(units) => units.truncate(len),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, unit: u16) {
        match self {
            TextBuf::Latin1(units) if unit <= 0xFF => units.push(unit as u8),
            TextBuf::Latin1(_) => self.widen_with(&[unit]),
            TextBuf::Utf16(units) => units.push(unit),
        }
    }

    pub fn push_code_point(&mut self, point: u32) {
        if let Ok(unit) = u16::try_from(point) {
            return self.push(unit);
        }
        self.push(0xD800 | ((point - 0x10000) >> 10) as u16);
        self.push(0xDC00 | (point & 0x3FF) as u16);
    }

    #[inline(always)]
    pub fn push_text(&mut self, text: Text) {
        match (&mut *self, text) {
            (TextBuf::Latin1(units), Text::Latin1(more)) => units.extend_from_slice(more),
            (TextBuf::Utf16(units), Text::Latin1(more)) => push_widened(units, more),
            (_, Text::Utf16(more)) => self.push_wide(more),
        }
    }

    fn push_wide(&mut self, more: &[u16]) {
        match self {
            TextBuf::Utf16(units) => units.extend_from_slice(more),
            TextBuf::Latin1(units) if Text::Utf16(more).fits_latin1() => units.extend(more.iter().map(|&it| it as u8)),
            TextBuf::Latin1(_) => self.widen_with(more),
        }
    }

    #[inline(always)]
    pub fn push_str(&mut self, text: &str) {
        self.push_wtf8(text.as_bytes());
    }

    /// Appends well-formed WTF-8.
    #[inline(always)]
    pub fn push_wtf8(&mut self, bytes: &[u8]) {
        if bytes.is_ascii() { self.push_text(Text::Latin1(bytes)) } else { self.push_decoded(bytes) }
    }

    fn push_decoded(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (point, len) = decode_wtf8(bytes);
            self.push_code_point(point);
            bytes = &bytes[len..];
        }
    }

    #[cold]
    fn widen_with(&mut self, more: &[u16]) {
        *self = TextBuf::Utf16(self.as_text().units().chain(more.iter().copied()).collect());
    }
}

#[inline(never)]
fn push_widened(units: &mut Vec<u16>, more: &[u8]) {
    units.extend(more.iter().map(|&unit| u16::from(unit)));
}

impl From<&str> for TextBuf {
    fn from(text: &str) -> TextBuf {
        TextBuf::from_wtf8(text.as_bytes())
    }
}

impl From<Text<'_>> for TextBuf {
    fn from(text: Text) -> TextBuf {
        let mut buffer = TextBuf::default();
        buffer.push_text(text);
        buffer
    }
}

impl fmt::Write for TextBuf {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }
}

/// The WTF-8 of one code point, in `buffer`.
#[inline]
pub fn encode_wtf8(point: u32, buffer: &mut [u8; 4]) -> &[u8] {
    match char::from_u32(point) {
        Some(c) => c.encode_utf8(buffer).as_bytes(),
        None => {
            *buffer = [0xED, 0x80 | (point >> 6 & 0x3F) as u8, 0x80 | (point & 0x3F) as u8, 0];
            &buffer[..3]
        }
    }
}

/// The first code point of well-formed, non-empty WTF-8, and its length in bytes.
#[inline]
pub fn decode_wtf8(bytes: &[u8]) -> (u32, usize) {
    let len = bytes[0].leading_ones() as usize;
    if len == 0 {
        return (bytes[0].into(), 1);
    }
    let lead = u32::from(bytes[0]) & (0x7F >> len);
    (bytes[1..len].iter().fold(lead, |point, &byte| point << 6 | u32::from(byte & 0x3F)), len)
}

/// <https://tc39.es/ecma262/#prod-LineTerminator>
#[inline]
pub fn is_line_terminator(point: u32) -> bool {
    matches!(point, 0x0A | 0x0D | 0x2028 | 0x2029)
}

/// <https://tc39.es/ecma262/#prod-StrWhiteSpaceChar>: white space or a line terminator.
#[inline]
pub fn is_space(point: u32) -> bool {
    matches!(
        point,
        0x09..=0x0D | 0x20 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wtf8_keeps_lone_surrogates() {
        let units = [0x61, 0xE9, 0xD800, 0x20AC, 0xD83D, 0xDE00, 0xDFFF];
        assert_eq!(TextBuf::from_wtf8(&Text::Utf16(&units).to_wtf8()), TextBuf::Utf16(units.to_vec()));
    }

    #[test]
    fn width_does_not_affect_comparison() {
        assert_eq!(Text::Latin1(b"a\xE9"), Text::Utf16(&[0x61, 0xE9]));
        assert!(Text::Latin1(b"a\xFF") < Text::Utf16(&[0x61, 0x100]));
        assert_eq!(TextBuf::from(Text::Utf16(&[0x61, 0xE9])), TextBuf::from("aé"));
    }
}
