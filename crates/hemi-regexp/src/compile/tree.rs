//! A pattern with its flags applied and its sets computed.
//!
//! Invariant: a sequence lists its parts in the order in which they are matched, so it is reversed in a lookbehind.

use crate::program::{ClassId, Extent, Insn};
use bumpalo::Bump;
use hemi_regexp_syntax::ast::{Groups, Quantifier};

#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub kind: Kind<'a>,
    pub extent: Extent,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    /// An instruction that neither jumps nor writes a register.
    Leaf(Insn),
    Sequence(&'a [Tree<'a>]),
    Alternatives(&'a [Tree<'a>]),
    Capture {
        group: u32,
        backward: bool,
        body: &'a Tree<'a>,
    },
    Look {
        negated: bool,
        groups: Groups,
        body: &'a Tree<'a>,
    },
    Repeat {
        quantifier: Quantifier,
        groups: Groups,
        body: &'a Tree<'a>,
    },
}

impl<'a> Tree<'a> {
    pub fn zero_width(kind: Kind<'a>) -> Tree<'a> {
        Tree { kind, extent: Extent::default() }
    }

    pub fn sequence(parts: &'a [Tree<'a>]) -> Tree<'a> {
        if let [only] = parts {
            return *only;
        }
        let extent = parts.iter().map(|part| part.extent).fold(Extent::default(), |a, b| Extent {
            min_len: a.min_len.saturating_add(b.min_len),
            max_len: a.max_len.saturating_add(b.max_len),
            at_start: a.at_start || b.at_start,
            at_end: a.at_end || b.at_end,
        });
        Tree { kind: Kind::Sequence(parts), extent }
    }

    /// There is at least one.
    pub fn alternatives(choices: &[Tree<'a>], arena: &'a Bump) -> Tree<'a> {
        if let [only] = choices {
            return *only;
        }
        let extent = choices.iter().map(|choice| choice.extent).fold(choices[0].extent, |a, b| Extent {
            min_len: a.min_len.min(b.min_len),
            max_len: a.max_len.max(b.max_len),
            at_start: a.at_start && b.at_start,
            at_end: a.at_end && b.at_end,
        });
        Tree { kind: Kind::Alternatives(arena.alloc_slice_copy(choices)), extent }
    }

    pub fn repeat(quantifier: Quantifier, groups: Groups, body: Tree<'a>, arena: &'a Bump) -> Tree<'a> {
        let Quantifier { min, max, .. } = quantifier;
        // An optional iteration must consume something.
        match if body.extent.max_len == 0 { (min.min(1), min.min(1)) } else { (min, max) } {
            (_, 0) => return Tree::sequence(&[]),
            (1, 1) => return body,
            _ => {}
        }
        let extent = Extent {
            min_len: body.extent.min_len.saturating_mul(min),
            max_len: body.extent.max_len.saturating_mul(max),
            at_start: body.extent.at_start && min > 0,
            at_end: body.extent.at_end && min > 0,
        };
        Tree { kind: Kind::Repeat { quantifier, groups, body: arena.alloc(body) }, extent }
    }

    /// The class and direction, if this is one character.
    pub fn as_char(&self) -> Option<(ClassId, bool)> {
        match self.kind {
            Kind::Leaf(Insn::Char { class, backward }) => Some((class, backward)),
            _ => None,
        }
    }

    /// This tree as the parts of a sequence.
    pub fn parts(&self) -> &[Tree<'a>] {
        match self.kind {
            Kind::Sequence(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }
}
