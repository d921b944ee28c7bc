//! Reporting errors, in V8's words.

use super::{Failure, Parser};
use crate::context::Context;
use crate::lexer::{Kind, Token};
use crate::{ParseError, Span};

pub(super) const STRICT_EVAL_ARGUMENTS: &str = "Unexpected eval or arguments in strict mode";
pub(super) const STRICT_RESERVED: &str = "Unexpected strict mode reserved word";
pub(super) const RESERVED: &str = "Unexpected reserved word";
pub(super) const ESCAPED_KEYWORD: &str = "Keyword must not contain escaped characters";
pub(super) const INVALID_DESTRUCTURING: &str = "Invalid destructuring assignment target";

impl Parser<'_, '_> {
    #[cold]
    #[inline(never)]
    pub(super) fn fail_with(&mut self, error: ParseError) -> Failure {
        self.error = Some(error);
        Failure
    }

    #[cold]
    #[inline(never)]
    pub(super) fn fail(&mut self, span: Span, message: impl Into<String>) -> Failure {
        self.fail_with(ParseError::syntax(message, span))
    }

    /// An error at the current token.
    #[cold]
    #[inline(never)]
    pub(super) fn fail_here(&mut self, message: &str) -> Failure {
        match self.kind() {
            Kind::Invalid => self.unexpected(),
            _ => self.fail(self.token().span(), message),
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn redeclared(&mut self, name: Token) -> Failure {
        self.fail_with(ParseError::redeclared(self.name(name), name.span()))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn unexpected(&mut self) -> Failure {
        self.unexpected_token(self.token())
    }

    #[cold]
    #[inline(never)]
    pub(super) fn unexpected_token(&mut self, token: Token) -> Failure {
        let message = match token.kind {
            Kind::Invalid => self.lexer.problem,
            Kind::End => "Unexpected end of input",
            Kind::Number | Kind::BigInt => "Unexpected number",
            Kind::String => "Unexpected string",
            Kind::Backtick => "Unexpected template string",
            Kind::EscapedKeyword => ESCAPED_KEYWORD,
            Kind::Enum => RESERVED,
            Kind::Await if self.reserves_await() => RESERVED,
            kind if kind.is_reserved_in_strict_code() && self.is_strict() => STRICT_RESERVED,
            kind if kind.is_identifier() || kind == Kind::PrivateName => {
                return self.fail(token.span(), format!("Unexpected identifier '{}'", self.name(token)));
            }
            _ => return self.fail(token.span(), format!("Unexpected token '{}'", self.name(token))),
        };
        self.fail(token.span(), message)
    }

    pub(super) fn reserves_await(&self) -> bool {
        self.context.intersects(Context::AWAIT | Context::MODULE | Context::STATIC_BLOCK)
    }

    /// Notes an error that reading the text again as a pattern would lift. With no message, the token is unexpected.
    #[cold]
    pub(super) fn fail_unless_pattern(&mut self, token: Token, message: Option<&'static str>) {
        self.unless_pattern.get_or_insert((token, message));
    }

    /// Reports such an error, once no pattern can hold it.
    pub(super) fn check_no_pattern_error(&mut self) -> super::Result<()> {
        match self.unless_pattern {
            None => Ok(()),
            Some((token, None)) => Err(self.unexpected_token(token)),
            Some((token, Some(message))) => Err(self.fail(token.span(), message)),
        }
    }
}
