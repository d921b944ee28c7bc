//! Why a pattern was rejected.

use hemi_base::{Halt, Text, TextBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The flags of a literal are malformed.
    Flags,
    /// The pattern is malformed, for a reason such as "Nothing to repeat".
    Pattern(&'static str),
    /// The pattern nests too deeply, or parsing was interrupted.
    Halt(Halt),
}

impl Error {
    /// The message of the `SyntaxError` that reports this error in `/pattern/flags`.
    pub fn message(self, pattern: Text, flags: Text) -> TextBuf {
        let reason = match self {
            Error::Flags => return TextBuf::from("Invalid regular expression flags"),
            Error::Pattern(reason) => reason,
            Error::Halt(_) => "Stack overflow",
        };
        let mut message = TextBuf::from("Invalid regular expression: /");
        message.push_text(pattern);
        message.push_str("/");
        message.push_text(flags);
        message.push_str(": ");
        message.push_str(reason);
        message
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Error {
        Error::Halt(halt)
    }
}
