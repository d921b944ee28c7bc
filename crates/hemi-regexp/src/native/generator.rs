//! Walks a program once, front to back, keeping track of what is known at each instruction.
//!
//! Invariant: [`Known`] holds on every path to the current instruction. Forward jumps contribute to their targets;
//! at the head of a loop nothing is known.

use super::character::Tables;
use super::control::Handler;
use super::entries_pushed;
use crate::input::max_unit;
use crate::program::{Insn, Pc, Program, Register};
use crate::sets::Peek;
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Cond, Label, MacroAssembler, Mem, Reg};
use hemi_regexp_syntax::ast::UNBOUNDED;

pub(super) const CALL: Reg = Reg::S0;
/// The top entry of the backtrack stack. The bottom one tries the next start, and is never popped.
pub(super) const STACK: Reg = Reg::S1;
pub(super) const INPUT: Reg = Reg::S2;
pub(super) const AT: Reg = Reg::S3;
pub(super) const LEN: Reg = Reg::S4;
pub(super) const TABLES: Reg = Reg::S5;
/// The unit under test. At the end of the input it is one more than any unit.
pub(super) const UNIT: Reg = Reg::Ret;
/// Any step may overwrite this.
pub(super) const TEMP: Reg = Reg::A0;
/// Survives a test of `UNIT`, but not a call.
pub(super) const BOUND: Reg = Reg::A1;

/// Following every chain of jumps to its end would take time quadratic in the depth of a pattern.
const MAX_JUMPS_FOLLOWED: usize = 4;

/// The native frame holds these words, and then the program's registers.
pub(super) const TRIED: Mem = Reg::Sp.at(0);
pub(super) const RUN_START: Mem = Reg::Sp.at(4);
pub(super) const RUN_LIMIT: Mem = Reg::Sp.at(8);
pub(super) const HELD: Mem = Reg::Sp.at(12);

pub(super) fn register(register: Register) -> Mem {
    Reg::Sp.at(16 + 4 * register as i32)
}

/// A field of the [`super::Call`], whose layout is the same for both widths.
macro_rules! field {
    ($name:ident) => {
        $crate::native::generator::CALL.at(std::mem::offset_of!($crate::native::Call<u8>, $name) as i32)
    };
}
pub(super) use field;

#[derive(Clone, Copy)]
pub(super) struct Known {
    /// Whether `UNIT` holds what lies at the position.
    pub loaded: bool,
    pub next: Peek,
    /// Where to go on failure: the top entry's handler if all paths agree on it, or else code that reads it.
    pub fail: Label,
}

/// An instruction that something jumps to.
#[derive(Clone, Copy)]
struct Target {
    label: Label,
    /// Merged from the forward jumps so far.
    known: Option<Known>,
    is_loop_head: bool,
}

pub(super) struct Generator<'a, A> {
    pub asm: A,
    pub program: &'a Program,
    pub max_unit: u32,
    pub known: Known,
    /// Whether control falls into the next instruction.
    reachable: bool,
    targets: Vec<Option<Target>>,
    /// For each instruction, how many entries those before it push.
    pushed_before: Vec<usize>,
    pub handlers: Vec<(Label, Handler)>,
    /// Where failure led on entering each unfinished lookaround.
    pub looks: Vec<Label>,
    pub tables: Tables,
    pub backtrack: Label,
    pub stack_full: Label,
    pub halted: Label,
}

pub(super) fn generate<A: MacroAssembler>(program: &Program) -> A {
    let mut asm = A::default();
    let mut targets = vec![None; program.insns.len()];
    for (pc, &insn) in (0..).zip(&program.insns) {
        let leads_to = match insn {
            Insn::Split { other: target } | Insn::Jump(target) => [Some(target), None],
            Insn::Count { min, again, exit, .. } => [(min > 1).then_some(again), Some(exit)],
            _ => continue,
        };
        for to in leads_to.into_iter().flatten() {
            let new = || Target { label: asm.label(), known: None, is_loop_head: false };
            targets[to as usize].get_or_insert_with(new).is_loop_head |= to <= pc;
        }
    }
    let running_total = |total: &mut usize, pc| Some(std::mem::replace(total, *total + entries_pushed(program, pc)));
    let backtrack = asm.label();
    let mut generator = Generator {
        program,
        max_unit: max_unit(program.wide),
        known: Known { loaded: false, next: Peek::ANY, fail: backtrack },
        reachable: true,
        targets,
        pushed_before: (0..program.insns.len()).scan(0, running_total).collect(),
        handlers: Vec::new(),
        looks: Vec::new(),
        tables: Tables::new(asm.label()),
        backtrack,
        stack_full: asm.label(),
        halted: asm.label(),
        asm,
    };
    generator.function();
    generator.asm
}

impl<A: MacroAssembler> Generator<'_, A> {
    /// Everything up to `Match`, which is the last instruction.
    pub fn body(&mut self) {
        let mut pc = 0;
        loop {
            self.arrive(pc);
            match self.program.insns[pc] {
                Insn::Char { backward: false, .. } => pc += self.characters(pc) - 1,
                Insn::Char { class, backward } => self.step(class, backward, self.known.fail),
                Insn::Run { class, min, max } => self.run(pc, class, min, max),
                Insn::Skip(class) => self.consume(class, UNBOUNDED),
                Insn::Adjacent { class, behind, negated } => self.adjacent(class, behind, negated),
                Insn::Boundary { word, negated } => self.boundary(word, negated),
                Insn::Reference { group, .. } => self.reference(pc, group),
                Insn::Split { other } => self.split(pc, other),
                Insn::Jump(target) => {
                    self.go_to(pc, target);
                    self.reachable = false;
                }
                Insn::Save(to) => self.asm.store(W32, register(to), AT),
                Insn::Reset(groups) => (groups.start..groups.end).for_each(|group| self.assign(W64, 2 * group, -1)),
                Insn::Mark(mark) => self.assign(W32, mark, AT),
                Insn::Progress { mark, counter } => self.progress(mark, counter),
                Insn::StartCount(counter) => self.assign(W32, counter, 0),
                Insn::Count { counter, min, max, again, exit } => self.count(pc, counter, min..max, again, exit),
                Insn::EnterLook { saved, .. } => self.enter_look(saved),
                Insn::LeaveLook { saved, negated } => {
                    self.leave_look(saved, negated);
                    self.reachable = !negated;
                }
                Insn::Match => return,
            }
            pc += 1;
        }
    }

    fn arrive(&mut self, pc: usize) {
        if let Some(target) = self.targets[pc] {
            self.known = match target.known {
                _ if target.is_loop_head => Known { loaded: false, next: Peek::ANY, fail: self.backtrack },
                Some(known) if self.reachable => self.merge(known, self.known),
                known => known.unwrap_or(self.known),
            };
            self.asm.bind(target.label);
            self.reachable = true;
        }
    }

    fn merge(&self, a: Known, b: Known) -> Known {
        Known {
            loaded: a.loaded && b.loaded,
            next: a.next | b.next,
            fail: if a.fail == b.fail { a.fail } else { self.backtrack },
        }
    }

    pub fn is_target(&self, pc: usize) -> bool {
        self.targets[pc].is_some()
    }

    /// The label of `to`, for a jump that arrives there with `known`.
    pub fn edge(&mut self, to: Pc, known: Known) -> Label {
        let target = self.targets[to as usize].expect("every target was noted");
        let known = Some(target.known.map_or(known, |earlier| self.merge(earlier, known)));
        self.targets[to as usize] = Some(Target { known, ..target });
        target.label
    }

    pub fn go_to(&mut self, from: usize, to: Pc) {
        // An alternative that ends a loop's body goes round without a stop on the way.
        let (mut from, mut to) = (from, to);
        for _ in 0..MAX_JUMPS_FOLLOWED {
            let (Insn::Jump(onward), true) = (self.program.insns[to as usize], to as usize > from) else { break };
            (from, to) = (to as usize, onward);
        }
        if to as usize <= from && self.pushed_before[to as usize] < self.pushed_before[from + 1] {
            self.asm.branch(Cond::AboveEq, W64, STACK, field!(stack_limit), self.stack_full);
        }
        let label = self.edge(to, self.known);
        self.asm.jump(label);
    }

    /// Notes that the position has changed.
    pub fn moved(&mut self) {
        self.known = Known { loaded: false, next: Peek::ANY, ..self.known };
    }

    pub fn poll(&mut self) {
        self.asm.mov(W64, TEMP, field!(guard));
        self.asm.branch(Cond::Below, W64, Reg::Sp, TEMP.at(0), self.halted);
    }
}
