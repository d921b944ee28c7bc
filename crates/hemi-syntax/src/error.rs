use crate::Span;
use hemi_base::Halt;

/// Why source text did not compile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParseError {
    /// A `SyntaxError`, for the grammar, an early error or a limit of the bytecode.
    Syntax { message: String, span: Span },
    /// The stack guard stopped the work.
    Halt(Halt),
}

impl From<Halt> for ParseError {
    fn from(halt: Halt) -> ParseError {
        ParseError::Halt(halt)
    }
}
