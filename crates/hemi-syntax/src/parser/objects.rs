//! Array and object literals, and the property definitions that classes share with them.

use super::{ExprResult, Parser, Result};
use crate::ast::{ExprKind, Function, FunctionKind, Property, PropertyKey, Str};
use crate::lexer::{Kind, Token};
use crate::saved::Header;
use crate::scope::ScopeKind;
use hemi_base::number::NumberBuffer;

impl<'a> Parser<'a, '_> {
    #[inline(never)]
    pub(super) fn array_or_object(&mut self) -> ExprResult<'a> {
        let start = self.start();
        let literal = if self.at(Kind::LeftBracket) { self.array_literal() } else { self.object_literal() }?;
        if self.kind().is_suffix() {
            self.operands.insert(start);
        }
        Ok(literal)
    }

    fn array_literal(&mut self) -> ExprResult<'a> {
        let (start, mut elements) = (self.start(), self.list());
        self.advance();
        while !self.eat(Kind::RightBracket) {
            let element = match self.kind() {
                Kind::Comma => self.expr(self.end(), ExprKind::Hole),
                _ => self.assignment_or_spread()?,
            };
            self.push(&mut elements, element);
            self.comma_unless(Kind::RightBracket)?;
        }
        Ok(self.expr(start, ExprKind::Array(elements.into_bump_slice())))
    }

    fn object_literal(&mut self) -> ExprResult<'a> {
        let (start, mut properties, mut has_prototype) = (self.start(), self.list(), false);
        self.advance();
        while !self.eat(Kind::RightBrace) {
            let first = self.token();
            let Some(property) = self.property()? else {
                self.comma_unless(Kind::RightBrace)?;
                continue;
            };
            if matches!(property, Property::Prototype(_)) && std::mem::replace(&mut has_prototype, true) {
                self.fail_unless_pattern(first, Some("Duplicate __proto__ fields are not allowed in object literals"));
            }
            self.push(&mut properties, property);
            self.comma_unless(Kind::RightBrace)?;
        }
        Ok(self.expr(start, ExprKind::Object(properties.into_bump_slice())))
    }

    /// `None` for a method that was only preparsed.
    #[inline(always)]
    fn property(&mut self) -> Result<Option<Property<'a>>> {
        if self.eat(Kind::Ellipsis) {
            return Ok(Some(Property::Spread(self.assignment(true)?)));
        }
        let first = self.token();
        let header = self.method_modifiers();
        let key = self.property_key()?;
        if header.is_some() || self.at(Kind::LeftParen) {
            let header = header.unwrap_or(Header::new(FunctionKind::Method, false, false));
            return Ok(self.method(first.start, header, key)?.map(|function| Property::Method(key, function)));
        }
        if !self.eat(Kind::Colon) {
            return self.shorthand(first).map(|value| Some(Property::Value(key, value)));
        }
        let value = self.assignment(true)?;
        Ok(Some(match key {
            PropertyKey::Named(name) if name == "__proto__" => Property::Prototype(value),
            PropertyKey::Named(name) => Property::Value(key, self.named(value, name)),
            _ => Property::Value(key, value),
        }))
    }

    fn shorthand(&mut self, name: Token) -> ExprResult<'a> {
        if !name.kind.is_identifier() {
            return Err(self.unexpected());
        }
        self.check_reference(name)?;
        let value = self.refer_to(name);
        if self.at(Kind::Assign) {
            self.fail_unless_pattern(self.token(), Some("Invalid shorthand property initializer"));
            self.advance();
            self.assignment(true)?;
        }
        Ok(value)
    }

    /// Takes any `get`, `set`, `async` or `*` that comes before a key.
    #[inline(always)]
    pub(super) fn method_modifiers(&mut self) -> Option<Header> {
        matches!(self.kind(), Kind::Get | Kind::Set | Kind::Async | Kind::Star).then(|| self.possible_modifiers())?
    }

    fn possible_modifiers(&mut self) -> Option<Header> {
        if self.eat(Kind::Star) {
            return Some(Header::new(FunctionKind::Method, false, true));
        }
        let (word, next) = (self.token(), self.lexer.peek());
        let kind = match word.kind {
            _ if word.is_irregular => return None,
            Kind::Async if !next.follows_newline && (starts_key(next.kind) || next.kind == Kind::Star) => {
                FunctionKind::Method
            }
            Kind::Get if starts_key(next.kind) => FunctionKind::Getter,
            Kind::Set if starts_key(next.kind) => FunctionKind::Setter,
            _ => return None,
        };
        self.advance();
        Some(Header::new(kind, word.kind == Kind::Async, self.eat(Kind::Star)))
    }

    /// Any key but a private name. The spelling of a number is right only if a tree is being built.
    #[inline(always)]
    pub(super) fn property_key(&mut self) -> Result<PropertyKey<'a>> {
        if self.kind().is_word() { self.identifier_name().map(PropertyKey::Named) } else { self.unusual_key() }
    }

    fn unusual_key(&mut self) -> Result<PropertyKey<'a>> {
        let name = match self.kind() {
            Kind::String => self.string()?,
            Kind::Number => match self.number()? {
                number if self.is_building => {
                    Str(self.arena.alloc_str(NumberBuffer::default().format(number)).as_bytes())
                }
                _ => Str::default(),
            },
            Kind::BigInt => return self.primary().map(PropertyKey::Computed),
            _ => {
                self.expect(Kind::LeftBracket)?;
                self.pattern_expressions += 1;
                let key = self.assignment(true)?;
                return self.expect(Kind::RightBracket).map(|()| PropertyKey::Computed(key));
            }
        };
        self.advance();
        Ok(PropertyKey::Named(name))
    }

    /// From the parameters on. `None` if no tree is being built.
    pub(super) fn method(
        &mut self,
        start: u32,
        header: Header,
        key: PropertyKey<'a>,
    ) -> Result<Option<&'a Function<'a>>> {
        let is_constructor = matches!(header.kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor);
        self.scopes.open(if is_constructor { ScopeKind::Constructor } else { ScopeKind::Home }, start);
        let function = self.function(start, header, false)?;
        let home = self.scopes.close_home();
        Ok(function.map(|function| {
            let name = match key {
                PropertyKey::Named(name) => Some(name),
                PropertyKey::Private(identifier) => Some(identifier.name),
                PropertyKey::Computed(_) => None,
            };
            let prefixed = |prefix: &[u8], name: Str| Str(self.arena.alloc_slice_copy(&[prefix, name.0].concat()));
            let name = name.map(|name| match header.kind {
                FunctionKind::Getter => prefixed(b"get ", name),
                FunctionKind::Setter => prefixed(b"set ", name),
                _ => name,
            });
            &*self.arena.alloc(Function { name, home, ..function })
        }))
    }
}

pub(super) fn starts_key(kind: Kind) -> bool {
    kind.is_word() || matches!(kind, Kind::String | Kind::Number | Kind::BigInt | Kind::LeftBracket | Kind::PrivateName)
}
