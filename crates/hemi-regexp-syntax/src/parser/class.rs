//! Character classes in brackets, in the classic grammar and in that of the `v` flag.

use super::{Parsed, Parser, fail};
use crate::Property;
use crate::ast::{Class, SetOperator};
use bumpalo::collections::Vec;

const BAD_OPERATION: &str = "Invalid set operation in character class";
const BAD_CHARACTER: &str = "Invalid character in character class";
const BAD_PROPERTY: &str = "Invalid property name in character class";
const BAD_RANGE: &str = "Invalid character class";
const UNTERMINATED: &str = "Unterminated character class";

#[derive(Clone, Copy)]
enum Operand<'a> {
    /// May be an end of a range.
    Char(u32),
    Set {
        class: Class<'a>,
        may_contain_strings: bool,
    },
}

impl<'a> Operand<'a> {
    fn class(self) -> Class<'a> {
        match self {
            Operand::Char(point) => Class::Range(point, point),
            Operand::Set { class, .. } => class,
        }
    }

    /// <https://tc39.es/ecma262/#sec-static-semantics-maycontainstrings>
    fn may_contain_strings(self) -> bool {
        matches!(self, Operand::Set { may_contain_strings: true, .. })
    }
}

fn range<'a>(first: Operand, last: Operand) -> Parsed<Class<'a>> {
    match (first, last) {
        (Operand::Char(first), Operand::Char(last)) if first <= last => Ok(Class::Range(first, last)),
        (Operand::Char(_), Operand::Char(_)) => fail("Range out of order in character class"),
        _ => fail(BAD_RANGE),
    }
}

impl<'a> Parser<'a, '_> {
    /// After `[`.
    pub(super) fn brackets(&mut self) -> Parsed<Class<'a>> {
        if self.unicode_sets { self.set_expression().map(Operand::class) } else { self.class_ranges() }
    }

    fn class_ranges(&mut self) -> Parsed<Class<'a>> {
        let negated = self.eat("^");
        let mut operands = Vec::new_in(self.arena);
        while !self.eat("]") {
            let first = self.class_atom()?;
            if self.sees("-]") || !self.eat("-") {
                operands.push(first.class());
                continue;
            }
            match (first, self.class_atom()?) {
                (Operand::Char(_), last @ Operand::Char(_)) => operands.push(range(first, last)?),
                _ if self.unicode => return fail(BAD_RANGE),
                (_, last) => operands.extend([first, Operand::Char(b'-'.into()), last].map(Operand::class)),
            }
        }
        Ok(Class::Brackets { negated, operator: SetOperator::Union, operands: operands.into_bump_slice() })
    }

    fn class_atom(&mut self) -> Parsed<Operand<'a>> {
        if !self.eat("\\") {
            return self.take(self.unicode).map_or(fail(UNTERMINATED), |point| Ok(Operand::Char(point)));
        }
        let Some(class) = self.class_escape(BAD_PROPERTY)? else {
            return self.character_escape(true).map(Operand::Char);
        };
        let may_contain_strings = matches!(class, Class::Property { property: Property::Strings(_), .. });
        Ok(Operand::Set { class, may_contain_strings })
    }

    /// After `[`. One pair of brackets holds one kind of operator, and only a union holds ranges.
    fn set_expression(&mut self) -> Parsed<Operand<'a>> {
        self.guard.check()?;
        let negated = self.eat("^");
        let mut operands = Vec::new_in(self.arena);
        let (mut operator, mut may_contain_strings) = (SetOperator::Union, false);
        while !self.eat("]") {
            if self.peek().is_none() {
                return fail(UNTERMINATED);
            }
            if !operands.is_empty() {
                self.set_operator(operator)?;
            }
            let operand = self.set_operand()?;
            if operands.is_empty() {
                (operator, may_contain_strings) = (self.next_operator(), operand.may_contain_strings());
            }
            match operator {
                SetOperator::Union => may_contain_strings |= operand.may_contain_strings(),
                SetOperator::Intersection => may_contain_strings &= operand.may_contain_strings(),
                SetOperator::Subtraction => {}
            }
            let is_range = operator == SetOperator::Union && !self.sees("--") && self.eat("-");
            operands.push(if is_range { range(operand, self.set_operand()?)? } else { operand.class() });
        }
        if negated && may_contain_strings {
            return fail("Negated character class may contain strings");
        }
        let class = Class::Brackets { negated, operator, operands: operands.into_bump_slice() };
        Ok(Operand::Set { class, may_contain_strings })
    }

    fn next_operator(&self) -> SetOperator {
        match () {
            () if self.sees("&&") => SetOperator::Intersection,
            () if self.sees("--") => SetOperator::Subtraction,
            () => SetOperator::Union,
        }
    }

    fn set_operator(&mut self, expected: SetOperator) -> Parsed<()> {
        if self.next_operator() != expected {
            return fail(BAD_OPERATION);
        }
        if expected != SetOperator::Union {
            self.at += 2;
        }
        if expected == SetOperator::Intersection && self.sees("&") { fail(BAD_CHARACTER) } else { Ok(()) }
    }

    fn set_operand(&mut self) -> Parsed<Operand<'a>> {
        if self.eat("[") {
            self.set_expression()
        } else if self.eat("\\q{") {
            self.string_disjunction()
        } else if self.sees("\\") {
            self.class_atom()
        } else {
            self.set_character().map(Operand::Char)
        }
    }

    /// After `\q{`.
    fn string_disjunction(&mut self) -> Parsed<Operand<'a>> {
        let mut strings = Vec::new_in(self.arena);
        let mut may_contain_strings = false;
        loop {
            let mut string = Vec::new_in(self.arena);
            while !self.sees("|") && !self.sees("}") {
                string.push(self.set_character()?);
            }
            may_contain_strings |= string.len() != 1;
            strings.push(Class::String(string.into_bump_slice()));
            if !self.eat("|") {
                self.at += 1;
                let operands = strings.into_bump_slice();
                let class = Class::Brackets { negated: false, operator: SetOperator::Union, operands };
                return Ok(Operand::Set { class, may_contain_strings });
            }
        }
    }

    /// <https://tc39.es/ecma262/#prod-ClassSetCharacter>
    fn set_character(&mut self) -> Parsed<u32> {
        if self.eat("\\") {
            return self.character_escape(true);
        }
        match self.peek() {
            Some(next) if b"()[]{}/-|".contains(&next) => fail(BAD_CHARACTER),
            Some(next) if b"&!#$%*+,.:;<=>?@^`~".contains(&next) && self.peek_at(1) == Some(next) => {
                fail(BAD_OPERATION)
            }
            _ => self.take(true).map_or(fail(UNTERMINATED), Ok),
        }
    }
}
