//! Lexer, parser, preparser and scope analysis.

mod error;
mod source;

pub use error::ParseError;
pub use source::{Location, Source, Span};
