//! Recursive descent over <https://tc39.es/ecma262/#sec-patterns>: disjunctions, terms and quantifiers.
//!
//! Invariant: the pattern is parsed once. What `\1` and `\k` mean depends on groups further on, which a flat scan
//! counts when the first such escape is met.

mod class;
mod escape;
mod group;

use crate::ast::{Groups, Node, Pattern, Quantifier, UNBOUNDED};
use crate::{Error, Flags};
use bumpalo::Bump;
use group::{Census, Names};
use hemi_base::{Guard, Text};
use std::ops::Range;

/// The most that a pattern may weigh, which bounds the memory that compiling it takes. A code unit weighs 1.
const MAX_WEIGHT: usize = 1 << 22;
/// The most memory that compiling takes for each unit of weight.
const BYTES_PER_WEIGHT: usize = 128;
/// No input is this long, so larger bounds of a quantifier mean the same.
const MAX_BOUND: u32 = i32::MAX as u32;

type Parsed<T> = Result<T, Error>;

fn fail<T>(reason: &'static str) -> Parsed<T> {
    Err(Error::Pattern(reason))
}

pub fn parse<'a>(source: Text, flags: Flags, arena: &'a Bump, guard: &Guard) -> Result<Pattern<'a>, Error> {
    let mut parser = Parser {
        source,
        at: 0,
        unicode: flags.is_unicode(),
        unicode_sets: flags.contains(Flags::UNICODE_SETS),
        arena,
        guard,
        pending: Vec::new(),
        group_count: 1,
        census: None,
        names: Names::default(),
        weight: 0,
    };
    parser.weigh(source.len())?;
    let root = parser.disjunction()?;
    if parser.at < source.len() {
        return fail("Unmatched ')'");
    }
    let named_references = parser.resolve_references()?;
    Ok(Pattern {
        root,
        group_count: parser.group_count,
        names: parser.names.list,
        named_references,
        weight: parser.weight,
    })
}

struct Parser<'a, 's> {
    source: Text<'s>,
    at: usize,
    unicode: bool,
    unicode_sets: bool,
    arena: &'a Bump,
    guard: &'s Guard,
    /// The children so far of every unfinished list.
    pending: Vec<Node<'a>>,
    group_count: u32,
    census: Option<Census>,
    names: Names,
    weight: usize,
}

impl<'a> Parser<'a, '_> {
    /// The unit `offset` ahead, for comparing with syntax characters: those beyond Latin-1 all read as 0xFF.
    fn peek_at(&self, offset: usize) -> Option<u8> {
        self.source.get(self.at + offset).map(|unit| unit.min(0xFF) as u8)
    }

    fn peek(&self) -> Option<u8> {
        self.peek_at(0)
    }

    fn sees(&self, text: &str) -> bool {
        text.bytes().enumerate().all(|(offset, byte)| self.peek_at(offset) == Some(byte))
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.sees(text);
        if found {
            self.at += text.len();
        }
        found
    }

    /// Takes one character, which is a whole surrogate pair if `join_pairs`.
    fn take(&mut self, join_pairs: bool) -> Option<u32> {
        let unit = self.source.get(self.at)?;
        self.at += 1;
        if join_pairs && let Some(point) = self.source.get(self.at).and_then(|trail| escape::join_pair(unit, trail)) {
            self.at += 1;
            return Some(point);
        }
        Some(unit.into())
    }

    /// Runs `parse`, and consumes nothing if it finds nothing.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let result = parse(self);
        if result.is_none() {
            self.at = start;
        }
        result
    }

    fn weigh(&mut self, weight: usize) -> Parsed<()> {
        self.weight += weight;
        let max_weight = MAX_WEIGHT.min(self.guard.working_memory() / BYTES_PER_WEIGHT);
        if self.weight > max_weight { fail("Regular expression too large") } else { Ok(()) }
    }

    /// Makes one node of those that are pending from `base` on.
    fn finish_list(&mut self, base: usize, wrap: fn(&'a [Node<'a>]) -> Node<'a>) -> Node<'a> {
        let node = match self.pending[base..] {
            [only] => only,
            ref nodes => wrap(self.arena.alloc_slice_copy(nodes)),
        };
        self.pending.truncate(base);
        node
    }

    fn disjunction(&mut self) -> Parsed<Node<'a>> {
        self.guard.check()?;
        let alternatives = self.pending.len();
        self.names.enter_disjunction(self.group_count);
        loop {
            let terms = self.pending.len();
            while let Some(next) = self.peek().filter(|next| !matches!(next, b'|' | b')')) {
                let term = self.term(next)?;
                self.pending.push(term);
            }
            let alternative = self.finish_list(terms, Node::Sequence);
            self.pending.push(alternative);
            if !self.eat("|") {
                self.names.leave_disjunction();
                return Ok(self.finish_list(alternatives, Node::Alternatives));
            }
            self.names.next_alternative(self.group_count);
        }
    }

    fn term(&mut self, next: u8) -> Parsed<Node<'a>> {
        if let Some(assertion) = self.assertion(next) {
            return Ok(assertion);
        }
        let first_group = self.group_count;
        let unrepeatable = next == b'('
            && (self.sees("(?<=") || self.sees("(?<!") || self.unicode && (self.sees("(?=") || self.sees("(?!")));
        let atom = self.atom(next)?;
        match self.quantifier()? {
            None => Ok(atom),
            Some(_) if unrepeatable => fail("Invalid quantifier"),
            Some(quantifier) => {
                Ok(Node::Repeat { quantifier, groups: self.groups_since(first_group), body: self.arena.alloc(atom) })
            }
        }
    }

    fn groups_since(&self, start: u32) -> Groups {
        Groups { start, end: self.group_count }
    }

    fn assertion(&mut self, next: u8) -> Option<Node<'a>> {
        let (node, len) = match next {
            b'^' => (Node::Start, 1),
            b'$' => (Node::End, 1),
            b'\\' if self.sees("\\b") => (Node::WordBoundary { negated: false }, 2),
            b'\\' if self.sees("\\B") => (Node::WordBoundary { negated: true }, 2),
            _ => return None,
        };
        self.at += len;
        Some(node)
    }

    fn atom(&mut self, next: u8) -> Parsed<Node<'a>> {
        if next == b'{' && self.attempt(Self::braces).is_some() {
            return fail("Nothing to repeat");
        }
        let point = self.take(self.unicode).expect("the caller saw a character");
        match next {
            b'.' => Ok(Node::Dot),
            b'(' => self.group(),
            b'[' => self.brackets().map(|class| Node::Class(self.arena.alloc(class))),
            b'\\' => self.atom_escape(),
            b'*' | b'+' | b'?' => fail("Nothing to repeat"),
            b'{' | b'}' | b']' if self.unicode => fail("Lone quantifier brackets"),
            _ => Ok(Node::Char(point)),
        }
    }

    fn quantifier(&mut self) -> Parsed<Option<Quantifier>> {
        let (min, max) = match self.peek() {
            Some(sign @ (b'*' | b'+' | b'?')) => {
                self.at += 1;
                (u32::from(sign == b'+'), if sign == b'?' { 1 } else { UNBOUNDED })
            }
            Some(b'{') => match self.attempt(Self::braces) {
                Some((min, Some(max))) if self.exceeds(&min, &max) => {
                    return fail("numbers out of order in {} quantifier");
                }
                Some((min, max)) => (self.value_of(min), max.map_or(UNBOUNDED, |max| self.value_of(max))),
                None if self.unicode => return fail("Incomplete quantifier"),
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        Ok(Some(Quantifier { min, max, greedy: !self.eat("?") }))
    }

    /// The digits of both bounds of `{n}`, `{n,}` or `{n,m}`.
    fn braces(&mut self) -> Option<(Range<usize>, Option<Range<usize>>)> {
        self.at += 1;
        let min = self.digits()?;
        let max = if self.eat(",") { self.digits() } else { Some(min.clone()) };
        self.eat("}").then_some((min, max))
    }

    /// Takes a decimal number, and returns where its significant digits are.
    fn digits(&mut self) -> Option<Range<usize>> {
        self.peek().filter(u8::is_ascii_digit)?;
        while self.eat("0") {}
        let start = self.at;
        while self.peek().is_some_and(|next| next.is_ascii_digit()) {
            self.at += 1;
        }
        Some(start..self.at)
    }

    /// Compares numbers of any length.
    fn exceeds(&self, a: &Range<usize>, b: &Range<usize>) -> bool {
        (a.len(), self.source.slice(a.clone())) > (b.len(), self.source.slice(b.clone()))
    }

    fn value_of(&self, digits: Range<usize>) -> u32 {
        let digits = self.source.slice(digits).units().map(|unit| u32::from(unit - u16::from(b'0')));
        digits.fold(0u32, |value, digit| value.saturating_mul(10).saturating_add(digit)).min(MAX_BOUND)
    }
}
