//! Numbers, strings, templates and regular expressions.

use super::{ExprResult, Failure, OTHER, Parser, Result};
use crate::Span;
use crate::ast::{Expr, ExprKind, Str, TaggedTemplate};
use crate::lexer::Kind;
use crate::lexer::literal::{self, LegacyEscape};
use std::borrow::Cow;

/// A value and its first legacy escape, or what is wrong with an escape.
type Cooked<'a> = std::result::Result<(Str<'a>, Option<LegacyEscape>), &'static str>;

impl<'a> Parser<'a, '_> {
    /// Checks the current token, and gives its value if a tree is being built.
    #[inline(always)]
    pub(super) fn number(&mut self) -> Result<f64> {
        let token = self.token();
        if token.is_irregular && self.is_strict() {
            return Err(self.fail_here(match literal::is_octal(self.text(token)) {
                true => "Octal literals are not allowed in strict mode.",
                false => "Decimals with leading zeros are not allowed in strict mode.",
            }));
        }
        Ok(if self.is_building { literal::number(self.text(token)) } else { 0.0 })
    }

    /// The digits of the current token.
    pub(super) fn bigint(&self) -> &'a str {
        let text = self.text(self.token());
        match literal::without_separators(&text[..text.len() - 1]) {
            Cow::Borrowed(digits) => digits,
            Cow::Owned(digits) => self.arena.alloc_str(&digits),
        }
    }

    /// The value of the current token.
    #[inline(always)]
    pub(super) fn string(&mut self) -> Result<Str<'a>> {
        let token = self.token();
        let text = &self.lexer.bytes[token.start as usize + 1..token.end as usize - 1];
        if token.is_irregular { self.string_with_escapes(text) } else { Ok(Str(text)) }
    }

    #[inline(never)]
    fn string_with_escapes(&mut self, text: &[u8]) -> Result<Str<'a>> {
        let (value, legacy) = self.cook(text).map_err(|message| self.fail_here(message))?;
        if let Some(escape) = legacy {
            if self.is_strict() {
                return Err(self.reject_legacy_escape(self.token().span(), escape, "strict mode"));
            }
            self.last_legacy_string = Some((self.token().span(), escape));
        }
        Ok(value)
    }

    pub(super) fn reject_legacy_escape(&mut self, span: Span, escape: LegacyEscape, place: &str) -> Failure {
        let what = if escape == LegacyEscape::Octal { "Octal escape sequences" } else { "\\8 and \\9" };
        self.fail(span, format!("{what} are not allowed in {place}."))
    }

    fn cook(&mut self, text: &[u8]) -> Cooked<'a> {
        self.scratch.clear();
        let legacy = literal::cook(text, &mut self.scratch)?;
        Ok((Str(self.arena.alloc_slice_copy(&self.scratch)), legacy))
    }

    #[inline(never)]
    pub(super) fn regexp(&mut self) -> ExprResult<'a> {
        let start = self.start();
        let Some((pattern, flags)) = self.lexer.regexp() else {
            return Err(self.fail_here("Invalid regular expression: missing /"));
        };
        let (pattern, flags) = (Str(pattern), Str(flags));
        if self.is_first_parse() {
            let (pattern, flags) = (pattern.to_text(), flags.to_text());
            match hemi_regexp_syntax::validate(pattern.as_text(), flags.as_text(), self.guard) {
                Ok(()) => {}
                Err(hemi_regexp_syntax::Error::Halt(halt)) => return Err(self.fail_with(halt.into())),
                Err(error) => {
                    return Err(
                        self.fail_here(&error.message(pattern.as_text(), flags.as_text()).as_text().to_string())
                    );
                }
            }
        }
        self.advance();
        Ok(self.expr(start, ExprKind::RegExp { pattern, flags }))
    }

    #[inline(never)]
    pub(super) fn template(&mut self) -> ExprResult<'a> {
        let start = self.start();
        let (strings, expressions) = self.template_parts(|parser, raw| match parser.cook_template(raw) {
            Ok((cooked, None)) => Ok(cooked),
            Ok((_, Some(escape))) => {
                Err(parser.reject_legacy_escape(parser.token().span(), escape, "template strings"))
            }
            Err(message) => Err(parser.fail_here(message)),
        })?;
        Ok(self.expr(start, ExprKind::Template { strings, expressions }))
    }

    #[inline(never)]
    pub(super) fn tagged_template(&mut self, start: u32, tag: &'a Expr<'a>) -> ExprResult<'a> {
        let (strings, expressions) = self.template_parts(|parser, raw| {
            Ok((parser.cook_template(raw).ok().and_then(|(cooked, legacy)| legacy.is_none().then_some(cooked)), raw))
        })?;
        if !self.is_building {
            return Ok(OTHER);
        }
        Ok(self.expr(start, ExprKind::TaggedTemplate(self.arena.alloc(TaggedTemplate { tag, strings, expressions }))))
    }

    fn cook_template(&mut self, raw: Str<'a>) -> Cooked<'a> {
        if raw.0.contains(&b'\\') { self.cook(raw.0) } else { Ok((raw, None)) }
    }

    /// `string` makes each piece from its raw text.
    fn template_parts<T>(
        &mut self,
        string: impl Fn(&mut Self, Str<'a>) -> Result<T>,
    ) -> Result<(&'a [T], &'a [&'a Expr<'a>])> {
        let (mut strings, mut expressions) = (self.list(), self.list());
        loop {
            let Some((text, is_last)) = self.lexer.template_text() else {
                return Err(self.fail_here("Unexpected end of input"));
            };
            let raw = match literal::normalize_newlines(text) {
                Cow::Borrowed(text) => text,
                Cow::Owned(text) => self.arena.alloc_slice_copy(&text),
            };
            let piece = string(self, Str(raw))?;
            self.push(&mut strings, piece);
            self.advance();
            if is_last {
                return Ok((strings.into_bump_slice(), expressions.into_bump_slice()));
            }
            let expression = self.expression(true)?;
            self.push(&mut expressions, expression);
            if !self.at(Kind::RightBrace) {
                return Err(self.fail_here("Missing } in template expression"));
            }
        }
    }
}
