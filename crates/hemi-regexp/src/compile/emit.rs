//! Lays a [`Tree`] out as instructions.
//!
//! Invariant: a group is `Reset` first unless every path that goes on from the last `Reset` of it, or from the
//! start, writes it anyway. Otherwise a failed path could leave it set.

use super::tree::{Kind, Tree};
use crate::program::{Class, ClassId, Insn, Pc, Register};
use hemi_base::{Guard, Halt};
use hemi_regexp_syntax::ast::{Groups, Quantifier, UNBOUNDED};

/// Up to this many required characters of a loop are spelled out, where they can be compared at once.
const MAX_SPELLED_OUT: u32 = 4;
/// The target of a forward jump until it is known.
const PENDING: Pc = Pc::MAX;

pub(super) struct Emitted {
    pub insns: Vec<Insn>,
    pub register_count: u32,
    /// Each `Skip`, and the `Char` that can be all of its loop's body. The `Skip` has that class until it is narrowed.
    pub skips: Vec<(Pc, Pc)>,
}

pub(super) fn emit(tree: &Tree, group_count: u32, classes: &[Class], guard: &Guard) -> Result<Emitted, Halt> {
    let mut emitter = Emitter { insns: Vec::new(), register_count: 2 * group_count, skips: Vec::new(), classes, guard };
    emitter.tree(&Tree { kind: Kind::Capture { group: 0, backward: false, body: tree }, ..*tree }, false)?;
    emitter.push(Insn::Match);
    let Emitter { insns, register_count, skips, .. } = emitter;
    Ok(Emitted { insns, register_count, skips })
}

/// The first alternative that is one character going forward, and its class.
fn lone_character(body: &Tree) -> Option<(usize, ClassId)> {
    let choices = if let Kind::Alternatives(choices) = body.kind { choices } else { std::slice::from_ref(body) };
    let forward = |choice: &Tree| choice.as_char().filter(|&(_, backward)| !backward);
    choices.iter().enumerate().find_map(|(index, choice)| Some((index, forward(choice)?.0)))
}

struct Emitter<'a> {
    insns: Vec<Insn>,
    register_count: u32,
    skips: Vec<(Pc, Pc)>,
    classes: &'a [Class],
    guard: &'a Guard,
}

impl Emitter<'_> {
    fn here(&self) -> Pc {
        self.insns.len() as Pc
    }

    fn push(&mut self, insn: Insn) -> Pc {
        self.insns.push(insn);
        self.here() - 1
    }

    /// Makes the instruction at `from` lead here.
    fn land(&mut self, from: Pc) {
        let here = self.here();
        match &mut self.insns[from as usize] {
            Insn::Split { other: target }
            | Insn::Jump(target)
            | Insn::Count { exit: target, .. }
            | Insn::EnterLook { after: target, .. } => *target = here,
            _ => unreachable!("only these lead forward"),
        }
    }

    fn registers(&mut self, count: u32) -> Register {
        self.register_count += count;
        self.register_count - count
    }

    fn reset(&mut self, groups: Groups) {
        if groups.start < groups.end {
            self.push(Insn::Reset(groups));
        }
    }

    /// `avoidable`: whether a path may go on without this tree, and without undoing a `Reset` of its groups.
    fn tree(&mut self, tree: &Tree, avoidable: bool) -> Result<(), Halt> {
        self.guard.check()?;
        match tree.kind {
            Kind::Leaf(insn) => _ = self.push(insn),
            Kind::Sequence(parts) => parts.iter().try_for_each(|part| self.tree(part, avoidable))?,
            Kind::Alternatives(choices) => self.alternatives(choices)?,
            Kind::Capture { group, backward, body } => {
                if avoidable {
                    self.reset(Groups { start: group, end: group + 1 });
                }
                self.push(Insn::Save(2 * group + u32::from(backward)));
                self.tree(body, avoidable)?;
                self.push(Insn::Save(2 * group + u32::from(!backward)));
            }
            Kind::Look { negated, groups, body } => {
                // Leaving drops the entries that would undo the groups inside.
                self.reset(groups);
                let saved = self.registers(2);
                let enter = self.push(Insn::EnterLook { saved, negated, after: PENDING });
                let mismatch = negated.then(|| self.push(Insn::Split { other: PENDING }));
                self.tree(body, negated)?;
                self.push(Insn::LeaveLook { saved, negated });
                mismatch.into_iter().chain([enter]).for_each(|from| self.land(from));
            }
            Kind::Repeat { quantifier, groups, body } => match body.as_char() {
                Some((class, false)) => self.repeat_char(quantifier, class, groups, body)?,
                _ => self.repeat(quantifier, groups, body)?,
            },
        }
        Ok(())
    }

    fn alternatives(&mut self, choices: &[Tree]) -> Result<(), Halt> {
        let (last, earlier) = choices.split_last().expect("there are at least two");
        let mut exits = Vec::with_capacity(earlier.len());
        for choice in earlier {
            let split = self.push(Insn::Split { other: PENDING });
            self.tree(choice, true)?;
            exits.push(self.push(Insn::Jump(PENDING)));
            self.land(split);
        }
        self.tree(last, true)?;
        exits.into_iter().for_each(|exit| self.land(exit));
        Ok(())
    }

    /// Where the alternative `index` of those emitted at `pc` begins, if it does not begin with a choice of its own.
    fn start_of_alternative(&self, mut pc: Pc, mut index: usize) -> Pc {
        while let Insn::Split { other } = self.insns[pc as usize] {
            (pc, index) = if index == 0 { (pc + 1, 0) } else { (other, index - 1) };
        }
        pc
    }

    fn repeat_char(&mut self, quantifier: Quantifier, class: ClassId, groups: Groups, body: &Tree) -> Result<(), Halt> {
        let Quantifier { mut min, mut max, greedy } = quantifier;
        if min <= MAX_SPELLED_OUT {
            self.insns.extend((0..min).map(|_| Insn::Char { class, backward: false }));
            (min, max) = (0, if max == UNBOUNDED { max } else { max - min });
        }
        let counts_pairs = self.classes[class.0 as usize].reads_pairs && (min, max) != (0, UNBOUNDED);
        match max {
            0 => {}
            2.. if (greedy || min == max) && !counts_pairs => _ = self.push(Insn::Run { class, min, max }),
            _ => self.repeat(Quantifier { min, max, greedy }, groups, body)?,
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-runtime-semantics-repeatmatcher-abstract-operation>
    fn repeat(&mut self, Quantifier { min, max, greedy }: Quantifier, groups: Groups, body: &Tree) -> Result<(), Halt> {
        let mark = (body.extent.min_len == 0 && min != max).then(|| self.registers(1));
        let counts = min > 1 || (2..UNBOUNDED).contains(&max) || mark.is_some() && min > 0;
        let counter = counts.then(|| self.registers(1));
        self.insns.extend(counter.map(Insn::StartCount));
        let required = (min > 0).then(|| self.push(Insn::Jump(PENDING)));

        let head = self.here();
        let keeps_no_state = max == UNBOUNDED && counter.or(mark).is_none() && groups.start == groups.end;
        let lone = lone_character(body).filter(|_| keeps_no_state);
        self.insns.extend(lone.map(|(_, class)| Insn::Skip(class)));
        let choice = self.push(Insn::Split { other: PENDING });
        let exit = if greedy { choice } else { self.push(Insn::Jump(PENDING)) };
        required.into_iter().chain((!greedy).then_some(choice)).for_each(|from| self.land(from));

        let again = self.here();
        self.insns.extend(mark.map(Insn::Mark));
        self.reset(groups);
        self.tree(body, false)?;
        if let Some((index, _)) = lone {
            self.skips.push((head, self.start_of_alternative(again, index)));
        }
        self.insns.extend(mark.map(|mark| Insn::Progress { mark, counter: counter.map(|counter| (counter, min)) }));
        let count = counter.map(|counter| self.push(Insn::Count { counter, min, max, again, exit: PENDING }));
        if max > 1 {
            self.push(Insn::Jump(head));
        }
        count.into_iter().chain([exit]).for_each(|from| self.land(from));
        Ok(())
    }
}
