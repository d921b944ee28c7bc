//! Splits WTF-8 into tokens.
//!
//! Invariant: the lexer's whole state is the current token, and no token depends on the grammar or on strictness. So
//! the parser can look ahead, go back or skip by copying a token. A `/` is always an operator and a `}` a brace; the
//! parser asks for the rest of a regular expression or template. Tokens have no values: [`literal`] decodes them.

pub(crate) mod literal;
mod token;
mod word;

pub(crate) use token::{Kind, Operator, Token};

use hemi_base::text::{decode_wtf8, is_line_terminator, is_space};
use wide::u8x16;

pub(crate) const INVALID_TOKEN: &str = "Invalid or unexpected token";

#[derive(Clone, Copy)]
pub(crate) struct Lexer<'a> {
    pub bytes: &'a [u8],
    pub token: Token,
    pub previous_end: u32,
    /// Why the token is [`Kind::Invalid`].
    pub problem: &'static str,
    allows_html_comments: bool,
}

#[inline(always)]
fn equals(chunk: u8x16, byte: u8) -> u8x16 {
    chunk.simd_eq(u8x16::splat(byte))
}

/// `\n`, `\r`, and the first byte of U+2028 and U+2029.
#[inline(always)]
fn may_end_line(chunk: u8x16) -> u8x16 {
    equals(chunk, b'\n') | equals(chunk, b'\r') | equals(chunk, 0xE2)
}

impl<'a> Lexer<'a> {
    /// There is no token until the first [`Lexer::seek`].
    pub fn new(bytes: &'a [u8], allows_html_comments: bool) -> Lexer<'a> {
        let token = Token { kind: Kind::End, follows_newline: false, is_irregular: false, start: 0, end: 0 };
        Lexer { bytes, token, previous_end: 0, problem: INVALID_TOKEN, allows_html_comments }
    }

    /// Goes to the first token at or after `offset`.
    pub fn seek(&mut self, offset: u32) {
        self.token.end = offset;
        self.advance();
    }

    /// The token after the current one.
    pub fn peek(&self) -> Token {
        let mut ahead = *self;
        ahead.advance();
        ahead.token
    }

    /// Zero past the end.
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    /// Sixteen bytes, with zeros past the end.
    #[inline(always)]
    pub fn chunk(&self, at: usize) -> [u8; 16] {
        #[cold]
        #[inline(never)]
        fn padded(bytes: &[u8], at: usize) -> u128 {
            u128::from_le_bytes(std::array::from_fn(|index| bytes.get(at + index).copied().unwrap_or(0)))
        }
        // A number is returned in registers. An array would make both paths go through the stack.
        let chunk = self.bytes.get(at..at + 16).and_then(<[u8]>::first_chunk);
        chunk.map_or_else(|| padded(self.bytes, at), |&chunk| u128::from_le_bytes(chunk)).to_le_bytes()
    }

    /// The offset of the first byte from `at` that `stops` selects, or else of the end.
    #[inline(always)]
    fn find(&self, mut at: usize, stops: impl Fn(u8x16) -> u8x16) -> usize {
        let first_stop = |chunk| stops(u8x16::from_array(chunk)).to_bitmask().trailing_zeros() as usize;
        // The last chunk is apart, so that the others go straight from the source to a register.
        while let Some(&chunk) = self.bytes.get(at..at + 16).and_then(<[u8]>::first_chunk) {
            match first_stop(chunk) {
                offset @ ..16 => return at + offset,
                _ => at += 16,
            }
        }
        (at + first_stop(self.chunk(at))).min(self.bytes.len())
    }

    fn is_line_end(&self, at: usize) -> bool {
        at >= self.bytes.len() || is_line_terminator(decode_wtf8(&self.bytes[at..]).0)
    }

    pub fn advance(&mut self) {
        self.previous_end = self.token.end;
        self.token.follows_newline = false;
        self.token.is_irregular = false;
        let mut at = self.token.end as usize;
        at += usize::from(self.byte(at) == b' ');
        let (kind, end) = loop {
            let byte = self.byte(at);
            // Tests on bits predict better than the jump below, and cover most tokens.
            match FIRST_BYTES[usize::from(byte)] {
                Kind::Identifier => break self.word(at),
                Kind::Invalid => {}
                single => break (single, at + 1),
            }
            if byte == b'\n' {
                self.token.follows_newline = true;
                at = self.find(at + 1, |chunk| !equals(chunk, b' '));
                continue;
            }
            match self.other(byte, at) {
                (None, end) => at = end,
                (Some(kind), end) => break (kind, end),
            }
        };
        self.token.kind = kind;
        self.token.start = at as u32;
        self.token.end = end as u32;
    }

    /// A token, or else white space or a comment, and where it ends.
    #[inline(always)]
    fn other(&mut self, byte: u8, at: usize) -> (Option<Kind>, usize) {
        let follows = |offset: usize, byte: u8| self.byte(at + offset) == byte;
        let or_assign = |len, plain, assign| if follows(len, b'=') { (assign, len + 1) } else { (plain, len) };
        let (kind, len) = match byte {
            b'.' if self.byte(at + 1).is_ascii_digit() => return self.number(at),
            b'.' if follows(1, b'.') && follows(2, b'.') => (Kind::Ellipsis, 3),
            b'.' => (Kind::Dot, 1),
            b'=' if follows(1, b'=') => or_assign(2, Kind::Eq, Kind::StrictEq),
            b'=' if follows(1, b'>') => (Kind::Arrow, 2),
            b'=' => (Kind::Assign, 1),
            b'!' if follows(1, b'=') => or_assign(2, Kind::NotEq, Kind::StrictNotEq),
            b'!' => (Kind::Bang, 1),
            b'+' if follows(1, b'+') => (Kind::Increment, 2),
            b'+' => or_assign(1, Kind::Plus, Kind::PlusAssign),
            b'-' if follows(1, b'-') => {
                let starts_line = self.token.follows_newline || self.previous_end == 0;
                if follows(2, b'>') && starts_line && self.allows_html_comments {
                    return (None, self.line_end(at));
                }
                (Kind::Decrement, 2)
            }
            b'-' => or_assign(1, Kind::Minus, Kind::MinusAssign),
            b'*' if follows(1, b'*') => or_assign(2, Kind::StarStar, Kind::StarStarAssign),
            b'*' => or_assign(1, Kind::Star, Kind::StarAssign),
            b'/' if follows(1, b'/') => return (None, self.line_end(at)),
            b'/' if follows(1, b'*') => return self.block_comment(at + 2),
            b'/' => or_assign(1, Kind::Slash, Kind::SlashAssign),
            b'%' => or_assign(1, Kind::Percent, Kind::PercentAssign),
            b'^' => or_assign(1, Kind::Caret, Kind::CaretAssign),
            b'&' if follows(1, b'&') => or_assign(2, Kind::AndAnd, Kind::AndAssign),
            b'&' => or_assign(1, Kind::Amp, Kind::AmpAssign),
            b'|' if follows(1, b'|') => or_assign(2, Kind::OrOr, Kind::OrAssign),
            b'|' => or_assign(1, Kind::Pipe, Kind::PipeAssign),
            b'?' if follows(1, b'?') => or_assign(2, Kind::Coalesce, Kind::CoalesceAssign),
            b'?' if follows(1, b'.') && !self.byte(at + 2).is_ascii_digit() => (Kind::QuestionDot, 2),
            b'?' => (Kind::Question, 1),
            b'<' if follows(1, b'<') => or_assign(2, Kind::Shl, Kind::ShlAssign),
            b'<' if self.bytes[at..].starts_with(b"<!--") && self.allows_html_comments => {
                return (None, self.line_end(at));
            }
            b'<' => or_assign(1, Kind::Less, Kind::LessEq),
            b'>' if follows(1, b'>') && follows(2, b'>') => or_assign(3, Kind::Shr, Kind::ShrAssign),
            b'>' if follows(1, b'>') => or_assign(2, Kind::Sar, Kind::SarAssign),
            b'>' => or_assign(1, Kind::Greater, Kind::GreaterEq),
            b'0'..=b'9' => return self.number(at),
            b'"' | b'\'' => return self.string(at, byte),
            b' ' | b'\t' => return (None, self.find(at, |chunk| !(equals(chunk, b' ') | equals(chunk, b'\t')))),
            b'\r' => {
                self.token.follows_newline = true;
                return (None, at + 1);
            }
            _ => return self.rare(at),
        };
        (Some(kind), at + len)
    }

    #[inline(never)]
    fn rare(&mut self, at: usize) -> (Option<Kind>, usize) {
        match self.bytes[at..] {
            [] => (Some(Kind::End), at),
            [b'#', b'!', ..] if at == 0 => (None, self.line_end(at)),
            [b'#', ..] => match self.unusual_word(at + 1) {
                (Kind::Invalid, end) => (Some(Kind::Invalid), end),
                (_, end) => (Some(Kind::PrivateName), end),
            },
            _ => match decode_wtf8(&self.bytes[at..]) {
                (point, len) if is_space(point) => {
                    self.token.follows_newline |= is_line_terminator(point);
                    (None, at + len)
                }
                _ => {
                    let (kind, end) = self.unusual_word(at);
                    (Some(kind), end)
                }
            },
        }
    }

    #[cold]
    fn invalid(&mut self, problem: &'static str, end: usize) -> (Option<Kind>, usize) {
        self.problem = problem;
        (Some(Kind::Invalid), end.min(self.bytes.len()))
    }

    #[inline(never)]
    fn line_end(&self, mut at: usize) -> usize {
        loop {
            at = self.find(at, may_end_line);
            if self.is_line_end(at) {
                return at;
            }
            at += 1;
        }
    }

    #[inline(never)]
    fn block_comment(&mut self, mut at: usize) -> (Option<Kind>, usize) {
        loop {
            at = match self.token.follows_newline {
                true => self.find(at, |chunk| equals(chunk, b'*')),
                false => self.find(at, |chunk| equals(chunk, b'*') | may_end_line(chunk)),
            };
            match self.bytes[at..] {
                [] => return self.invalid(INVALID_TOKEN, at),
                [b'*', b'/', ..] => return (None, at + 2),
                _ => self.token.follows_newline |= self.is_line_end(at),
            }
            at += 1;
        }
    }

    /// Escapes are skipped here, and checked when they are decoded.
    #[inline(never)]
    fn string(&mut self, start: usize, quote: u8) -> (Option<Kind>, usize) {
        let mut at = start + 1;
        loop {
            at = self.find(at, |chunk| {
                equals(chunk, quote) | equals(chunk, b'\\') | equals(chunk, b'\n') | equals(chunk, b'\r')
            });
            match self.bytes[at..] {
                [byte, ..] if byte == quote => return (Some(Kind::String), at + 1),
                [b'\\', b'\r', b'\n', ..] => at += 3,
                [b'\\', _, ..] => at += 2,
                _ => return self.invalid(INVALID_TOKEN, at),
            }
            self.token.is_irregular = true;
        }
    }

    #[inline(never)]
    fn number(&mut self, start: usize) -> (Option<Kind>, usize) {
        match self.scan_number(start) {
            Ok((_, end)) if self.byte(end).is_ascii_digit() || self.starts_word(end) => {
                self.invalid(INVALID_TOKEN, end)
            }
            Ok((kind, end)) => (Some(kind), end),
            Err(problem) => self.invalid(problem, start + 1),
        }
    }

    fn scan_number(&mut self, start: usize) -> Result<(Kind, usize), &'static str> {
        let integer =
            |lexer: &Self, end| if lexer.byte(end) == b'n' { (Kind::BigInt, end + 1) } else { (Kind::Number, end) };
        let mut at = match (self.byte(start), self.byte(start + 1)) {
            (b'0', b'x' | b'X') => return Ok(integer(self, self.digits(start + 2, 16)?)),
            (b'0', b'o' | b'O') => return Ok(integer(self, self.digits(start + 2, 8)?)),
            (b'0', b'b' | b'B') => return Ok(integer(self, self.digits(start + 2, 2)?)),
            (b'0', b'_') => return Err("Numeric separator can not be used after leading 0."),
            (b'0', b'0'..=b'9') => {
                self.token.is_irregular = true;
                let end = start + self.bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                if literal::is_octal(&self.bytes[start..end]) {
                    return Ok((Kind::Number, end));
                }
                end
            }
            (b'.', _) => start,
            _ => self.digits(start, 10)?,
        };
        if self.byte(at) == b'n' && !self.token.is_irregular {
            return Ok((Kind::BigInt, at + 1));
        }
        if self.byte(at) == b'.' {
            at = if self.byte(at + 1).is_ascii_digit() { self.digits(at + 1, 10)? } else { at + 1 };
        }
        if self.byte(at) | 0x20 == b'e' {
            at = self.digits(at + 1 + usize::from(matches!(self.byte(at + 1), b'+' | b'-')), 10)?;
        }
        Ok((Kind::Number, at))
    }

    /// One or more digits, with single separators between them.
    #[inline(always)]
    fn digits(&self, mut at: usize, radix: u32) -> Result<usize, &'static str> {
        let is_digit = |at| char::from(self.byte(at)).is_digit(radix);
        if !is_digit(at) {
            return Err(INVALID_TOKEN);
        }
        loop {
            at += 1;
            match self.byte(at) {
                _ if is_digit(at) => {}
                b'_' if is_digit(at + 1) => {}
                b'_' if self.byte(at + 1) == b'_' => return Err("Only one underscore is allowed as numeric separator"),
                b'_' => return Err("Numeric separators are not allowed at the end of numeric literals"),
                _ => return Ok(at),
            }
        }
    }

    /// Extends the current `/` or `/=` over a regular expression literal, and returns its pattern and flags.
    pub fn regexp(&mut self) -> Option<(&'a [u8], &'a [u8])> {
        let start = self.token.start as usize + 1;
        let (mut at, mut in_class, mut is_escaped) = (start, false, false);
        loop {
            let (point, len) = self.bytes.get(at).map(|_| decode_wtf8(&self.bytes[at..]))?;
            match self.bytes[at] {
                _ if is_line_terminator(point) => return None,
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = true,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                _ => {}
            }
            at += len;
        }
        let end = self.plain_word_end(at + 1);
        self.token.end = end as u32;
        Some((&self.bytes[start..at], &self.bytes[at + 1..end]))
    }

    /// Extends the current `` ` `` or `}` over a template's text. Returns the text, and whether the template ends there.
    pub fn template_text(&mut self) -> Option<(&'a [u8], bool)> {
        let start = self.token.start as usize + 1;
        let mut at = start;
        let (len, is_last) = loop {
            at = self.find(at, |chunk| equals(chunk, b'`') | equals(chunk, b'$') | equals(chunk, b'\\'));
            match self.bytes[at..] {
                [] => return None,
                [b'`', ..] => break (1, true),
                [b'$', b'{', ..] => break (2, false),
                [b'\\', _, ..] => at += 2,
                _ => at += 1,
            }
        };
        self.token.end = (at + len) as u32;
        Some((&self.bytes[start..at], is_last))
    }
}

/// `Identifier` if the byte starts a word, the token if it is one by itself, and otherwise `Invalid`.
static FIRST_BYTES: [Kind; 256] = {
    let mut table = [Kind::Invalid; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => Kind::Identifier,
            b'(' => Kind::LeftParen,
            b')' => Kind::RightParen,
            b'[' => Kind::LeftBracket,
            b']' => Kind::RightBracket,
            b'{' => Kind::LeftBrace,
            b'}' => Kind::RightBrace,
            b';' => Kind::Semicolon,
            b',' => Kind::Comma,
            b':' => Kind::Colon,
            b'~' => Kind::Tilde,
            b'`' => Kind::Backtick,
            _ => Kind::Invalid,
        };
        byte += 1;
    }
    table
};
