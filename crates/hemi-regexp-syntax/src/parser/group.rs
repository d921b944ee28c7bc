//! Parenthesized groups, their names, and references to them.

use super::{Parsed, Parser, fail};
use crate::ast::{GroupName, Node};
use crate::{Error, Flags};
use hemi_base::TextBuf;
use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};
use std::collections::HashMap;

const MAX_GROUPS: u32 = 1 << 15;

/// The groups of the whole pattern.
#[derive(Clone, Copy)]
pub(super) struct Census {
    pub group_count: u32,
    pub has_names: bool,
}

/// The first group numbers of an unfinished disjunction and of its current alternative.
struct OpenDisjunction {
    start: u32,
    alternative: u32,
}

#[derive(Default)]
pub(super) struct Names {
    pub list: Vec<GroupName>,
    index: HashMap<TextBuf, usize>,
    references: Vec<TextBuf>,
    open: Vec<OpenDisjunction>,
}

impl Names {
    pub fn enter_disjunction(&mut self, next_group: u32) {
        self.open.push(OpenDisjunction { start: next_group, alternative: next_group });
    }

    pub fn next_alternative(&mut self, next_group: u32) {
        self.open.last_mut().expect("inside a disjunction").alternative = next_group;
    }

    pub fn leave_disjunction(&mut self) {
        self.open.pop();
    }

    fn declare(&mut self, name: TextBuf, group: u32) -> Parsed<()> {
        let index = *self.index.entry(name).or_insert_with_key(|name| {
            self.list.push(GroupName { name: name.clone(), groups: Vec::new() });
            self.list.len() - 1
        });
        // A `|` must part this group from the last of its name. Then one parts it from the earlier ones too.
        if let Some(&last) = self.list[index].groups.last() {
            let common = &self.open[self.open.partition_point(|open| open.start <= last) - 1];
            if last >= common.alternative {
                return fail("Duplicate capture group name");
            }
        }
        self.list[index].groups.push(group);
        Ok(())
    }
}

impl<'a> Parser<'a, '_> {
    /// After `(`.
    pub(super) fn group(&mut self) -> Parsed<Node<'a>> {
        if !self.eat("?") {
            return self.capture(None);
        }
        let behind = self.eat("<");
        if let Some(sign @ (b'=' | b'!')) = self.peek() {
            self.at += 1;
            let first_group = self.group_count;
            let body = self.group_body()?;
            return Ok(Node::Look { behind, negated: sign == b'!', groups: self.groups_since(first_group), body });
        }
        if behind {
            let name = self.group_name()?;
            return self.capture(Some(name));
        }
        let (add, remove) = self.modifiers()?;
        let body = self.group_body()?;
        Ok(if (add | remove).is_empty() { *body } else { Node::Modified { add, remove, body } })
    }

    fn group_body(&mut self) -> Parsed<&'a Node<'a>> {
        let body = self.disjunction()?;
        if self.eat(")") { Ok(self.arena.alloc(body)) } else { fail("Unterminated group") }
    }

    fn capture(&mut self, name: Option<TextBuf>) -> Parsed<Node<'a>> {
        let group = self.group_count;
        if group == MAX_GROUPS {
            return fail("Too many captures");
        }
        self.group_count += 1;
        if let Some(name) = name {
            self.names.declare(name, group)?;
        }
        Ok(Node::Capture { group, body: self.group_body()? })
    }

    /// `ims-ims:`, as the flags to add and to remove.
    fn modifiers(&mut self) -> Parsed<(Flags, Flags)> {
        let (mut add, mut remove, mut removing) = (Flags::empty(), Flags::empty(), false);
        while !self.eat(":") {
            match self.peek() {
                Some(b'-') if removing => return fail("Multiple dashes in flag group"),
                Some(b'-') => removing = true,
                Some(letter @ (b'i' | b'm' | b's')) => {
                    let flag = Flags::from_letter(letter.into()).expect("these letters are flags");
                    if (add | remove).contains(flag) {
                        return fail("Repeated flag in flag group");
                    }
                    if removing { &mut remove } else { &mut add }.insert(flag);
                }
                _ => return fail("Invalid group"),
            }
            self.at += 1;
        }
        if removing && (add | remove).is_empty() { fail("Invalid flag group") } else { Ok((add, remove)) }
    }

    /// After `<`. Names are read as code points whatever the flags.
    fn group_name(&mut self) -> Parsed<TextBuf> {
        let mut name = TextBuf::default();
        while name.is_empty() || !self.eat(">") {
            let point = if self.eat("\\u") {
                Some(self.unicode_escape(true).ok_or(Error::Pattern("Invalid Unicode escape"))?)
            } else {
                self.take(true)
            };
            match point {
                Some(point) if is_name_character(point, name.is_empty()) => name.push_code_point(point),
                _ => return fail("Invalid capture group name"),
            }
        }
        Ok(name)
    }

    /// After `\k`.
    pub(super) fn named_reference(&mut self) -> Parsed<Node<'a>> {
        if !self.eat("<") {
            return fail("Invalid named reference");
        }
        let name = self.group_name()?;
        self.names.references.push(name);
        Ok(Node::NamedReference(self.names.references.len() - 1))
    }

    pub(super) fn resolve_references(&mut self) -> Parsed<Vec<usize>> {
        let resolve = |name| self.names.index.get(name).copied();
        let Some(indices) = self.names.references.iter().map(resolve).collect::<Option<Vec<_>>>() else {
            return fail("Invalid named capture referenced");
        };
        self.weigh(indices.iter().map(|&index| self.names.list[index].groups.len()).sum())?;
        Ok(indices)
    }

    pub(super) fn census(&mut self) -> Census {
        if let Some(census) = self.census {
            return census;
        }
        let resume = std::mem::take(&mut self.at);
        let mut census = Census { group_count: 1, has_names: false };
        let mut bracket_depth = 0;
        while let Some(next) = self.peek() {
            self.at += 1;
            match next {
                b'\\' => self.at += 1,
                b'[' if bracket_depth == 0 || self.unicode_sets => bracket_depth += 1,
                b']' if bracket_depth > 0 => bracket_depth -= 1,
                b'(' if bracket_depth == 0 => {
                    let named = self.sees("?<") && !matches!(self.peek_at(2), Some(b'=' | b'!'));
                    census.has_names |= named;
                    census.group_count += u32::from(named || !self.sees("?"));
                }
                _ => {}
            }
        }
        self.at = resume;
        *self.census.insert(census)
    }
}

fn is_name_character(point: u32, first: bool) -> bool {
    match point {
        0x24 | 0x5F => true,
        0x200C | 0x200D => !first,
        _ if first => CodePointSetData::new::<IdStart>().contains32(point),
        _ => CodePointSetData::new::<IdContinue>().contains32(point),
    }
}
