//! Source text, and the mapping from byte offsets to lines and columns.

use hemi_base::{Text, TextBuf};
use std::sync::{Arc, OnceLock};

/// Byte offsets in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// From 1.
    pub line: u32,
    /// From 1, in UTF-16 code units.
    pub column: u32,
    /// The line, without its terminator.
    pub line_span: Span,
}

/// The call of `eval` or `Function` that made a source. For code that other such code made, the outermost call.
#[derive(Clone, Debug)]
pub struct EvalOrigin {
    /// The name of the function that made the call.
    pub function: TextBuf,
    pub source: Arc<Source>,
    pub offset: u32,
}

/// Well-formed WTF-8: UTF-8 in which text from `eval` may also hold lone surrogates.
#[derive(Debug)]
pub struct Source {
    name: String,
    text: Vec<u8>,
    line_starts: OnceLock<Vec<u32>>,
    /// The code units before each block, so that a column in minified code is quick to find.
    block_units: OnceLock<Vec<u32>>,
    eval_origin: OnceLock<EvalOrigin>,
}

const BLOCK_LEN: usize = 256;

impl Source {
    /// The longest source in bytes. The parser refuses longer ones.
    pub const MAX_LEN: usize = 1 << 30;

    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source::from_wtf8(name.into(), text.into().into_bytes())
    }

    pub fn from_text(name: impl Into<String>, text: Text) -> Source {
        Source::from_wtf8(name.into(), text.to_wtf8())
    }

    fn from_wtf8(name: String, text: Vec<u8>) -> Source {
        Source { name, text, line_starts: OnceLock::new(), block_units: OnceLock::new(), eval_origin: OnceLock::new() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn eval_origin(&self) -> Option<&EvalOrigin> {
        self.eval_origin.get()
    }

    /// Only the first call has an effect.
    pub fn set_eval_origin(&self, origin: EvalOrigin) {
        self.eval_origin.get_or_init(|| origin);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.text
    }

    pub fn text(&self, span: Span) -> TextBuf {
        TextBuf::from_wtf8(&self.text[span.start as usize..span.end as usize])
    }

    pub fn locate(&self, offset: u32) -> Location {
        let starts = self.line_starts.get_or_init(|| self.find_line_starts());
        let line = starts.partition_point(|&start| start <= offset);
        let start = starts[line - 1];
        let mut text = &self.text[start as usize..starts.get(line).map_or(self.text.len(), |&next| next as usize)];
        for terminator in ["\n", "\r", "\u{2028}", "\u{2029}"] {
            text = text.strip_suffix(terminator.as_bytes()).unwrap_or(text);
        }
        let units = self.units_before(offset) - self.units_before(start);
        Location { line: line as u32, column: units + 1, line_span: Span { start, end: start + text.len() as u32 } }
    }

    /// A byte offset as an offset in UTF-16 code units.
    pub fn units_before(&self, offset: u32) -> u32 {
        // Each byte that starts a character is one code unit, and a four-byte character has a second.
        let count =
            |bytes: &[u8]| bytes.iter().map(|&it| u32::from(it & 0xC0 != 0x80) + u32::from(it >= 0xF0)).sum::<u32>();
        let totals = self.block_units.get_or_init(|| {
            let add = |total: &mut u32, block| Some(std::mem::replace(total, *total + count(block)));
            self.text.chunks(BLOCK_LEN).chain([&[][..]]).scan(0, add).collect()
        });
        let block = offset as usize / BLOCK_LEN;
        totals[block] + count(&self.text[block * BLOCK_LEN..offset as usize])
    }

    fn find_line_starts(&self) -> Vec<u32> {
        let after_terminator = |at: usize| match self.text[at..] {
            [b'\r', b'\n', ..] => None,
            [b'\r' | b'\n', ..] => Some(at as u32 + 1),
            [0xE2, 0x80, 0xA8 | 0xA9, ..] => Some(at as u32 + 3),
            _ => None,
        };
        let candidates = memchr::memchr3_iter(b'\n', b'\r', 0xE2, &self.text);
        std::iter::once(0).chain(candidates.filter_map(after_terminator)).collect()
    }
}
