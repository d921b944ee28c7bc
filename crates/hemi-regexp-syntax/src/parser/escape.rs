//! What follows a backslash.

use super::{Parsed, Parser, fail};
use crate::ast::{Class, Node};
use crate::{Error, Property};

/// What `\p{..}` adds to a pattern's weight: about as much memory as the largest sets take.
const PROPERTY_WEIGHT: usize = 256;
const STRINGS_WEIGHT: usize = 32 * 1024;

/// The code point of a surrogate pair, if the units are one.
pub(super) fn join_pair(lead: u16, trail: u16) -> Option<u32> {
    char::decode_utf16([lead, trail]).next()?.ok().map(u32::from).filter(|&point| point > 0xFFFF)
}

impl<'a> Parser<'a, '_> {
    pub(super) fn atom_escape(&mut self) -> Parsed<Node<'a>> {
        match self.peek() {
            Some(b'1'..=b'9') => {
                let group_count = self.census().group_count;
                let group = self.attempt(|parser| {
                    parser.digits().map(|digits| parser.value_of(digits)).filter(|&group| group < group_count)
                });
                match group {
                    Some(group) => return Ok(Node::Reference(group)),
                    None if self.unicode => return fail("Invalid escape"),
                    None => {}
                }
            }
            Some(b'k') if self.unicode || self.census().has_names => {
                self.at += 1;
                return self.named_reference();
            }
            _ => {}
        }
        match self.class_escape("Invalid property name")? {
            Some(class) => Ok(Node::Class(self.arena.alloc(class))),
            None => self.character_escape(false).map(Node::Char),
        }
    }

    /// An escape that stands for a set, if one is next.
    pub(super) fn class_escape(&mut self, bad_property: &'static str) -> Parsed<Option<Class<'a>>> {
        let Some(letter) = self.peek() else { return Ok(None) };
        let negated = letter.is_ascii_uppercase();
        let class = match letter.to_ascii_lowercase() {
            b'd' => Class::Digit { negated },
            b's' => Class::Space { negated },
            b'w' => Class::Word { negated },
            b'p' if self.unicode => {
                self.at += 1;
                let property = self.property().ok_or(Error::Pattern(bad_property))?;
                match property {
                    Property::Strings(_) if negated || !self.unicode_sets => return fail(bad_property),
                    Property::Strings(_) => self.weigh(STRINGS_WEIGHT)?,
                    _ => self.weigh(PROPERTY_WEIGHT)?,
                }
                return Ok(Some(Class::Property { property, negated }));
            }
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(class))
    }

    /// `{name}` or `{name=value}`.
    fn property(&mut self) -> Option<Property> {
        self.eat("{").then_some(())?;
        let name = self.property_word();
        let property =
            if self.eat("=") { Property::with_value(&name, &self.property_word()) } else { Property::lone(&name) };
        property.filter(|_| self.eat("}"))
    }

    fn property_word(&mut self) -> String {
        let mut word = String::new();
        while let Some(next) = self.peek().filter(|&next| next.is_ascii_alphanumeric() || next == b'_') {
            word.push(next.into());
            self.at += 1;
        }
        word
    }

    /// An escape that stands for one character.
    pub(super) fn character_escape(&mut self, in_class: bool) -> Parsed<u32> {
        let Some(next) = self.peek() else { return fail("\\ at end of pattern") };
        let point = self.take(self.unicode).expect("a character is next");
        let before_digit = self.peek().is_some_and(|next| next.is_ascii_digit());
        match next {
            b'b' if in_class => Ok(0x08),
            b't' => Ok(0x09),
            b'n' => Ok(0x0A),
            b'v' => Ok(0x0B),
            b'f' => Ok(0x0C),
            b'r' => Ok(0x0D),
            b'c' => self.control_escape(in_class),
            b'0' if !before_digit => Ok(0),
            b'0'..=b'7' if self.unicode => fail("Invalid decimal escape"),
            b'0'..=b'7' => Ok(self.octal_escape(next)),
            b'x' => self.hex_digits(2).map_or_else(|| self.or_identity(point, "Invalid escape"), Ok),
            b'u' => {
                self.unicode_escape(self.unicode).map_or_else(|| self.or_identity(point, "Invalid Unicode escape"), Ok)
            }
            b'k' if self.census().has_names => fail("Invalid escape"),
            b'-' if in_class => Ok(point),
            _ if b"^$\\.*+?()[]{}|/".contains(&next) => Ok(point),
            _ if in_class && self.unicode_sets && b"&!#%,:;<=>@`~".contains(&next) => Ok(point),
            _ => self.or_identity(point, "Invalid escape"),
        }
    }

    /// Annex B lets an escape that means nothing else stand for its own letter.
    fn or_identity(&self, point: u32, reason: &'static str) -> Parsed<u32> {
        if self.unicode { fail(reason) } else { Ok(point) }
    }

    /// After `\c`.
    fn control_escape(&mut self, in_class: bool) -> Parsed<u32> {
        let lenient = in_class && !self.unicode;
        match self.peek() {
            Some(next) if next.is_ascii_alphabetic() || lenient && (next.is_ascii_digit() || next == b'_') => {
                self.at += 1;
                Ok(u32::from(next % 32))
            }
            _ => {
                // The backslash stands for itself, and the `c` is read again.
                self.at -= 1;
                self.or_identity(b'\\'.into(), "Invalid Unicode escape")
            }
        }
    }

    /// After the first of up to three digits, which make at most `\377`.
    fn octal_escape(&mut self, first: u8) -> u32 {
        let mut value = u32::from(first - b'0');
        for _ in 0..if value < 4 { 2 } else { 1 } {
            let Some(digit) = self.digit(8) else { break };
            value = value * 8 + digit;
        }
        value
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        char::from(self.peek()?).to_digit(radix).inspect(|_| self.at += 1)
    }

    fn hex_digits(&mut self, count: usize) -> Option<u32> {
        self.attempt(|parser| (0..count).try_fold(0, |value, _| Some(value * 16 + parser.digit(16)?)))
    }

    /// After `\u`. With `code_points`, braces and an escaped surrogate pair are understood.
    pub(super) fn unicode_escape(&mut self, code_points: bool) -> Option<u32> {
        if code_points && self.eat("{") {
            let mut value = self.digit(16)?;
            while !self.eat("}") {
                value = Some(value * 16 + self.digit(16)?).filter(|&value| value <= char::MAX.into())?;
            }
            return Some(value);
        }
        let unit = self.hex_digits(4)?;
        let pair = self.attempt(|parser| {
            (code_points && parser.eat("\\u")).then_some(())?;
            join_pair(unit as u16, parser.hex_digits(4)? as u16)
        });
        Some(pair.unwrap_or(unit))
    }
}
