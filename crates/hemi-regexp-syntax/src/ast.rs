//! The syntax tree of a pattern.
//!
//! Invariant: nodes live in an arena and own nothing, so dropping a deep tree does not recurse.

use crate::{Flags, Property};
use hemi_base::TextBuf;

/// The `max` of a quantifier that has none. Explicit bounds are clamped below it.
pub const UNBOUNDED: u32 = u32::MAX;

#[derive(Debug)]
pub struct Pattern<'a> {
    pub root: Node<'a>,
    /// Counts the whole match as group 0.
    pub group_count: u32,
    /// Each name once, in order of first appearance.
    pub names: Vec<GroupName>,
    /// For each [`Node::NamedReference`], an index into `names`.
    pub named_references: Vec<usize>,
    /// The length, plus as many units as would take the memory that its Unicode properties do.
    pub weight: usize,
}

/// A group name and its groups in ascending order, of which at most one takes part in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupName {
    pub name: TextBuf,
    pub groups: Vec<u32>,
}

/// The groups numbered `start..end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Groups {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quantifier {
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    /// A code point under `u` or `v`, and otherwise a code unit.
    Char(u32),
    Dot,
    Class(&'a Class<'a>),
    Start,
    End,
    WordBoundary {
        negated: bool,
    },
    Sequence(&'a [Node<'a>]),
    Alternatives(&'a [Node<'a>]),
    Capture {
        group: u32,
        body: &'a Node<'a>,
    },
    /// `(?ims-ims:body)`
    Modified {
        add: Flags,
        remove: Flags,
        body: &'a Node<'a>,
    },
    Look {
        behind: bool,
        negated: bool,
        groups: Groups,
        body: &'a Node<'a>,
    },
    Repeat {
        quantifier: Quantifier,
        groups: Groups,
        body: &'a Node<'a>,
    },
    Reference(u32),
    /// An index into [`Pattern::named_references`].
    NamedReference(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Class<'a> {
    /// Both ends are included.
    Range(u32, u32),
    /// One alternative of `\q{..}`.
    String(&'a [u32]),
    Digit {
        negated: bool,
    },
    Space {
        negated: bool,
    },
    Word {
        negated: bool,
    },
    Property {
        property: Property,
        negated: bool,
    },
    Brackets {
        negated: bool,
        operator: SetOperator,
        operands: &'a [Class<'a>],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetOperator {
    Union,
    Intersection,
    Subtraction,
}
