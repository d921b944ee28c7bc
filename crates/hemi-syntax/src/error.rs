use crate::Span;
use crate::ast::Str;
use hemi_base::Halt;

/// Why source text did not compile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParseError {
    /// A `SyntaxError`, for the grammar, an early error or a limit of the bytecode.
    Syntax { message: String, span: Span },
    /// The stack guard stopped the work.
    Halt(Halt),
}

impl ParseError {
    pub(crate) fn syntax(message: impl Into<String>, span: Span) -> ParseError {
        ParseError::Syntax { message: message.into(), span }
    }

    pub(crate) fn redeclared(name: Str, span: Span) -> ParseError {
        ParseError::syntax(format!("Identifier '{name}' has already been declared"), span)
    }
}

impl From<Halt> for ParseError {
    fn from(halt: Halt) -> ParseError {
        ParseError::Halt(halt)
    }
}
