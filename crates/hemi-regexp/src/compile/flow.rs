//! What a program's paths demand of the input, which lets a matcher skip choices and starts that must fail.

use crate::program::{Class, ClassId, Insn, LeadingRun, Pc, Program};
use crate::sets::Peek;
use hemi_regexp_syntax::ast::UNBOUNDED;

/// Each pass carries facts around one more loop. The result is sound after any number of them.
const PASSES: usize = 3;

/// Computes [`Program::ahead`], by narrowing from "anything".
pub(super) fn ahead(insns: &[Insn], classes: &[Class], max_member: u32) -> Vec<Peek> {
    let class = |id: ClassId| &classes[id.0 as usize];
    // What rules out that the next character is a member.
    let outside = |id| Peek::of(&class(id).set.complement().within(0..=max_member)) | Peek::END;
    let has_loops = insns.iter().enumerate().any(|(pc, insn)| matches!(*insn, Insn::Jump(target) if target < pc as Pc));
    let mut ahead = vec![Peek::ANY; insns.len()];
    for _ in 0..if has_loops { PASSES } else { 1 } {
        for (pc, &insn) in insns.iter().enumerate().rev().skip(1) {
            let (next, at) = (ahead[pc + 1], |pc: Pc| ahead[pc as usize]);
            ahead[pc] = match insn {
                Insn::Char { class: id, backward: false } | Insn::Run { class: id, min: 1.., .. } => class(id).peek,
                Insn::Run { class: id, .. } => class(id).peek | next,
                Insn::Adjacent { class: id, behind: false, negated: false } => class(id).peek & next,
                Insn::Adjacent { class: id, behind: false, negated: true } => outside(id) & next,
                Insn::Split { other } => next | at(other),
                Insn::Jump(target) => at(target),
                Insn::Count { again, exit, .. } => next | at(again) | at(exit),
                Insn::EnterLook { negated: true, after, .. } => at(after),
                Insn::EnterLook { after, .. } => next & at(after),
                Insn::Char { .. } | Insn::Reference { .. } | Insn::LeaveLook { .. } | Insn::Match => Peek::ANY,
                Insn::Adjacent { .. }
                | Insn::Boundary { .. }
                | Insn::Skip(_)
                | Insn::Save(_)
                | Insn::Reset(_)
                | Insn::Mark(_)
                | Insn::Progress { .. }
                | Insn::StartCount(_) => next,
            };
        }
    }
    ahead
}

/// What the choices on the way from the `Split` at `from` to the instruction at `to` might do instead.
pub(super) fn rivals(insns: &[Insn], ahead: &[Peek], from: Pc, to: Pc) -> Peek {
    let (mut pc, mut rivals) = (from, Peek::NONE);
    while let Insn::Split { other } = insns[pc as usize] {
        let (taken, rival) = if other <= to { (other, pc + 1) } else { (pc + 1, other) };
        (pc, rivals) = (taken, rivals | ahead[rival as usize]);
    }
    rivals
}

/// Every loop begins with an instruction that ends this search, so nothing leads back into what it passes.
pub(super) fn leading_run(insns: &[Insn], classes: &[Class]) -> Option<LeadingRun> {
    // With a reference, what follows the run depends on where the attempt started.
    if insns.iter().any(|insn| matches!(insn, Insn::Reference { .. })) {
        return None;
    }
    let mut offset = 0;
    for (pc, insn) in (0..).zip(insns) {
        match *insn {
            Insn::Run { max: UNBOUNDED, .. } => return Some(LeadingRun { pc, offset }),
            Insn::Char { class, .. } if !classes[class.0 as usize].reads_pairs => offset += 1,
            Insn::Save(_) | Insn::Adjacent { .. } | Insn::Boundary { .. } => {}
            _ => break,
        }
    }
    None
}

/// What each of the first few units of any match may be. It stops short of the shortest match's end.
pub(crate) fn prefix(program: &Program, max_len: u32) -> Vec<Peek> {
    let (mut prefix, mut paths) = (Vec::new(), vec![0]);
    for _ in 0..program.extent.min_len.min(max_len) {
        let mut seen = vec![false; program.insns.len()];
        let (mut units, mut beyond, mut reads_pairs) = (Peek::NONE, Vec::new(), false);
        while let Some(pc) = paths.pop() {
            if std::mem::replace(&mut seen[pc as usize], true) {
                continue;
            }
            let insn = program.insns[pc as usize];
            if let Insn::Char { class, .. } | Insn::Run { class, .. } = insn {
                units = units | program[class].peek;
                reads_pairs |= program[class].reads_pairs;
                beyond.push(pc + 1);
            }
            match insn {
                Insn::Char { .. } => {}
                Insn::Run { min, .. } => {
                    beyond.push(pc);
                    paths.extend((min == 0).then_some(pc + 1));
                }
                Insn::Split { other } => paths.extend([pc + 1, other]),
                Insn::Jump(target) | Insn::EnterLook { after: target, .. } => paths.push(target),
                Insn::Count { again, exit, .. } => paths.extend([pc + 1, again, exit]),
                Insn::Reference { .. } | Insn::Match => return prefix,
                _ => paths.push(pc + 1),
            }
        }
        prefix.push(units);
        if reads_pairs {
            break;
        }
        paths = beyond;
    }
    prefix
}
