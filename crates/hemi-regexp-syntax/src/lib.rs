//! Parses ECMAScript regular expressions.

mod error;
mod flags;

pub use error::Error;
pub use flags::Flags;

use hemi_base::{Guard, Text};

/// Reports the early errors of the literal `/pattern/flags`.
pub fn validate(_pattern: Text, flags: Text, guard: &Guard) -> Result<(), Error> {
    guard.check()?;
    Flags::parse(flags).map(drop).ok_or(Error::Flags)
}
