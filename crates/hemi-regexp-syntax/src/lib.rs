//! Parses ECMAScript regular expressions, with the web's extensions of Annex B.
//!
//! Invariant: every early error is found here, in time linear in the pattern, and no character set is computed.
//! The JavaScript parser checks each literal that it passes, and most of them never run.

pub mod ast;
mod error;
mod flags;
mod parser;
mod property;

pub use error::Error;
pub use flags::Flags;
pub use parser::parse;
pub use property::{EmojiSequences, Property};

use bumpalo::Bump;
use hemi_base::{Guard, Text};

/// Reports the early errors of the literal `/pattern/flags`.
pub fn validate(pattern: Text, flags: Text, guard: &Guard) -> Result<(), Error> {
    parse(pattern, Flags::parse(flags).ok_or(Error::Flags)?, &Bump::new(), guard).map(drop)
}
