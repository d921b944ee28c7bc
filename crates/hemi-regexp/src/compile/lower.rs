//! Turns a syntax tree into a [`Tree`].
//!
//! Invariant: nodes are visited in the order in which they match. A reference that is met before its group has
//! closed always finds it unset, even in a loop, and is dropped; so no matcher reads a group that is half written.

use super::alternatives::choose;
use super::class::{Classes, all_cases, folding, members};
use super::tree::{Kind, Tree};
use crate::program::{Extent, Insn};
use crate::sets::{CharSet, MAX_POINT, property};
use bumpalo::Bump;
use hemi_base::{Guard, Halt};
use hemi_regexp_syntax::Flags;
use hemi_regexp_syntax::ast::{self, Node, Pattern, UNBOUNDED};
use std::cmp::Reverse;

pub(super) fn lower<'a>(
    pattern: &Pattern,
    flags: Flags,
    classes: &mut Classes,
    arena: &'a Bump,
    guard: &Guard,
) -> Result<Tree<'a>, Halt> {
    let closed = vec![false; pattern.group_count as usize];
    let mut lowering = Lowering { pattern, classes, arena, guard, closed, parts: Vec::new() };
    lowering.tree(&pattern.root, Mode { flags, backward: false })
}

#[derive(Clone, Copy)]
struct Mode {
    flags: Flags,
    backward: bool,
}

struct Lowering<'a, 'p> {
    pattern: &'p Pattern<'p>,
    classes: &'p mut Classes,
    arena: &'a Bump,
    guard: &'p Guard,
    closed: Vec<bool>,
    /// The parts so far of every unfinished sequence.
    parts: Vec<Tree<'a>>,
}

impl<'a> Lowering<'a, '_> {
    fn tree(&mut self, node: &Node, mode: Mode) -> Result<Tree<'a>, Halt> {
        let base = self.parts.len();
        self.append(node, mode)?;
        Ok(Tree::sequence(self.arena.alloc_slice_fill_iter(self.parts.drain(base..))))
    }

    fn append(&mut self, node: &Node, mode: Mode) -> Result<(), Halt> {
        self.guard.check()?;
        let Mode { flags, backward } = mode;
        let part = match *node {
            Node::Sequence(nodes) if backward => {
                return nodes.iter().rev().try_for_each(|node| self.append(node, mode));
            }
            Node::Sequence(nodes) => return nodes.iter().try_for_each(|node| self.append(node, mode)),
            Node::Modified { add, remove, body } => {
                return self.append(body, Mode { flags: (flags | add) - remove, backward });
            }
            Node::NamedReference(index) => {
                let groups = &self.pattern.names[self.pattern.named_references[index]].groups;
                return groups.iter().try_for_each(|&group| self.append(&Node::Reference(group), mode));
            }
            Node::Reference(group) if !self.closed[group as usize] => return Ok(()),
            Node::Reference(group) => Tree {
                kind: Kind::Leaf(Insn::Reference { group, folding: folding(flags), backward }),
                extent: Extent { max_len: UNBOUNDED, ..Extent::default() },
            },
            Node::Char(point) => self.literal(point, mode),
            Node::Dot => self.classes.char(&any_but_line_terminators(!flags.contains(Flags::DOT_ALL)), backward),
            Node::Class(class) => self.class(class, mode)?,
            Node::Start => self.anchor(true, flags),
            Node::End => self.anchor(false, flags),
            Node::WordBoundary { negated } => {
                let word = self.classes.intern(&all_cases(property::word(), flags));
                Tree::zero_width(Kind::Leaf(Insn::Boundary { word, negated }))
            }
            Node::Alternatives(nodes) => {
                let choices = nodes.iter().map(|node| self.tree(node, mode)).collect::<Result<Vec<_>, _>>()?;
                choose(&choices, self.classes, self.arena)
            }
            Node::Capture { group, body } => {
                let body = &*self.arena.alloc(self.tree(body, mode)?);
                self.closed[group as usize] = true;
                Tree { kind: Kind::Capture { group, backward, body }, extent: body.extent }
            }
            Node::Look { behind, negated, groups, body } => {
                let body = self.tree(body, Mode { flags, backward: behind })?;
                Tree::zero_width(match body.as_char() {
                    Some((class, _)) => Kind::Leaf(Insn::Adjacent { class, behind, negated }),
                    None => Kind::Look { negated, groups, body: self.arena.alloc(body) },
                })
            }
            Node::Repeat { quantifier, groups, body } => {
                Tree::repeat(quantifier, groups, self.tree(body, mode)?, self.arena)
            }
        };
        self.parts.push(part);
        Ok(())
    }

    fn literal(&mut self, point: u32, mode: Mode) -> Tree<'a> {
        self.classes.char(&all_cases(CharSet::range(point, point), mode.flags), mode.backward)
    }

    /// `^` and `$` say that no character is adjacent, or with `m` none but a line terminator.
    fn anchor(&mut self, behind: bool, flags: Flags) -> Tree<'a> {
        let multiline = flags.contains(Flags::MULTILINE);
        let class = self.classes.intern(&any_but_line_terminators(multiline));
        let extent = Extent { at_start: behind && !multiline, at_end: !behind && !multiline, ..Extent::default() };
        Tree { kind: Kind::Leaf(Insn::Adjacent { class, behind, negated: true }), extent }
    }

    /// The longest member that matches is tried first.
    fn class(&mut self, class: &ast::Class, mode: Mode) -> Result<Tree<'a>, Halt> {
        let members = members(class, mode.flags, self.guard)?;
        let single = self.classes.char(&members.chars, mode.backward);
        if members.strings.is_empty() {
            return Ok(single);
        }
        let mut choices = vec![single];
        for string in &members.strings {
            let parts = self.arena.alloc_slice_fill_iter(string.iter().map(|&point| self.literal(point, mode)));
            if mode.backward {
                parts.reverse();
            }
            choices.push(Tree::sequence(parts));
        }
        choices.sort_by_key(|choice| Reverse(choice.extent.min_len));
        Ok(choose(&choices, self.classes, self.arena))
    }
}

fn any_but_line_terminators(exclude: bool) -> CharSet {
    if exclude { property::LINE_TERMINATOR.complement() } else { CharSet::range(0, MAX_POINT) }
}
