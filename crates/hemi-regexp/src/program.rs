//! The backtracking program that both matchers run, specialized to one width of input.
//!
//! A matcher has a position, registers, and a stack. An instruction that fails pops the stack, restoring registers,
//! until it finds a choice to resume. Registers `2n` and `2n + 1` are the ends of group `n`.
//!
//! Invariant: when a path fails back past an instruction, every register that can be read before it is written again
//! has its old value. `Save` and `EnterLook` push nothing, so the compiler must arrange that with `Reset`.

use crate::input::splits_pair;
use crate::sets::{CharSet, Folding, Peek};
use hemi_base::CodeUnit;
use hemi_regexp_syntax::ast::Groups;
use std::fmt;
use std::ops::{Index, RangeInclusive};

pub(crate) type Pc = u32;
pub(crate) type Register = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClassId(pub u32);

pub(crate) struct Class {
    /// Only members that input of this width can hold.
    pub set: CharSet,
    pub peek: Peek,
    /// Whether a surrogate pair must be read as one character to tell membership.
    pub reads_pairs: bool,
}

impl Class {
    #[inline(always)]
    pub fn contains(&self, point: u32) -> bool {
        self.peek.allows(Some(point)) && (point <= 0xFF || self.set.contains(point))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Insn {
    /// Steps over one member of `class`.
    Char {
        class: ClassId,
        backward: bool,
    },
    /// Steps forward over as many members as it may, and gives them back one by one from a single stack entry.
    /// A class that reads pairs has no bounds here.
    Run {
        class: ClassId,
        min: u32,
        max: u32,
    },
    /// Steps forward over all members, for good. It heads a loop that could do nothing else with them.
    Skip(ClassId),
    /// Requires that the adjacent character exists and is a member, or with `negated` that it is not so.
    Adjacent {
        class: ClassId,
        behind: bool,
        negated: bool,
    },
    /// `\b`, where `word` reads no pairs.
    Boundary {
        word: ClassId,
        negated: bool,
    },
    Reference {
        group: u32,
        folding: Option<Folding>,
        backward: bool,
    },
    /// Goes on, and continues at `other` if that fails.
    Split {
        other: Pc,
    },
    Jump(Pc),
    /// Stores the position, for good.
    Save(Register),
    /// Unsets groups, and restores them on failure.
    Reset(Groups),
    /// Stores the position, and restores the register on failure.
    Mark(Register),
    /// Fails if the position is that of `mark`, unless the counter, if any, is below the given minimum.
    Progress {
        mark: Register,
        counter: Option<(Register, u32)>,
    },
    /// Zeroes a counter, and restores it on failure.
    StartCount(Register),
    /// Increments likewise. Continues at `again` below `min`, and at `exit` once `max` is reached.
    Count {
        counter: Register,
        min: u32,
        max: u32,
        again: Pc,
        exit: Pc,
    },
    /// Stores the position in `saved` and the stack's height in the next register. The lookaround ends before `after`.
    EnterLook {
        saved: Register,
        negated: bool,
        after: Pc,
    },
    /// Goes back to the saved position and height. Then fails if `negated`.
    LeaveLook {
        saved: Register,
        negated: bool,
    },
    Match,
}

/// What holds for every match of a pattern, or of a part of one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    /// In code units. Both saturate, and `UNBOUNDED` is longer than any input.
    pub min_len: u32,
    pub max_len: u32,
    pub at_start: bool,
    pub at_end: bool,
}

/// An unbounded `Run` that every attempt reaches `offset` units after its start. If an attempt fails, so would any
/// that enters the run further on, because it could leave it only at places that were tried.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LeadingRun {
    pub pc: Pc,
    pub offset: u32,
}

pub(crate) struct Program {
    pub insns: Vec<Insn>,
    /// For each instruction, what must lie at the position for a path from there to succeed.
    pub ahead: Vec<Peek>,
    pub classes: Vec<Class>,
    pub group_count: u32,
    pub register_count: u32,
    pub extent: Extent,
    pub leading_run: Option<LeadingRun>,
    pub wide: bool,
    /// Whether the input is wide and read as code points. The position is then never inside a pair.
    pub has_pairs: bool,
}

impl Program {
    /// Where a match may start, if anywhere.
    #[inline(always)]
    pub fn starts<U: CodeUnit>(&self, input: &[U], start: usize, sticky: bool) -> Option<RangeInclusive<usize>> {
        let mut first = start - usize::from(self.has_pairs && splits_pair(input, start));
        let mut last = input.len().checked_sub(self.extent.min_len as usize)?;
        if sticky || self.extent.at_start {
            last = last.min(if self.extent.at_start { 0 } else { first });
        } else if self.extent.at_end {
            first = first.max(input.len().saturating_sub(self.extent.max_len as usize));
        }
        (first <= last).then_some(first..=last)
    }

    /// Whether the `Split` or `Run` at `pc` needs a stack entry, because one look ahead may not settle its choice.
    #[inline]
    pub fn leaves_choice(&self, pc: usize) -> bool {
        match self.insns[pc] {
            Insn::Split { other } => self.ahead[pc + 1].overlaps(self.ahead[other as usize]),
            Insn::Run { class, min, max } => min != max && self.ahead[pc + 1].overlaps(self[class].peek),
            _ => false,
        }
    }
}

impl Index<ClassId> for Program {
    type Output = Class;

    #[inline(always)]
    fn index(&self, id: ClassId) -> &Class {
        &self.classes[id.0 as usize]
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.insns.iter().enumerate().try_for_each(|(pc, &insn)| {
            write!(f, "{pc}: ")?;
            match insn {
                Insn::Char { class, backward: false } => write!(f, "{:?}", self[class].set),
                Insn::Skip(class) => write!(f, "skip {:?}", self[class].set),
                Insn::Run { class, min, max: u32::MAX } => write!(f, "{:?}{{{min},}}", self[class].set),
                Insn::Run { class, min, max } => write!(f, "{:?}{{{min},{max}}}", self[class].set),
                _ => write!(f, "{insn:?}"),
            }?;
            writeln!(f, "{}", if self.leaves_choice(pc) { " pushes" } else { "" })
        })
    }
}
