//! Code that makes choices and comes back to them.
//!
//! Invariant: a handler is entered with its own entry on top of the stack, and pops it. A failure can then jump
//! straight to the handler when it is known, and through the entry otherwise. Every way back over the input that
//! can repeat without bound polls the guard: the indirect jump, giving back from a run, and leaving a lookaround.

use super::Entry;
use super::generator::{
    AT, BOUND, Generator, INPUT, Known, LEN, RUN_LIMIT, RUN_START, STACK, TEMP, TRIED, UNIT, field, register,
};
use super::probes::share_of_text;
use crate::input::{FIRST_LEAD, LAST_TRAIL};
use crate::program::{ClassId, Pc, Register};
use crate::sets::Peek;
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler, Mem, Operand, Probe, Reg, Width};
use hemi_regexp_syntax::ast::UNBOUNDED;
use std::mem::offset_of;
use std::ops::Range;

const ENTRY_SIZE: i32 = size_of::<Entry>() as i32;
const HANDLER: Mem = STACK.at(offset_of!(Entry, handler) as i32);
const FIRST_WORD: Mem = STACK.at(offset_of!(Entry, words) as i32);
const SECOND_WORD: Mem = STACK.at(FIRST_WORD.offset + 4);
/// A run is scanned with vectors if what ends it makes up less of a text than this.
const LONG_RUN: f32 = 0.05;

#[derive(Clone, Copy)]
pub(super) enum Handler {
    /// The entry holds a position.
    Resume { at: Label, loaded: bool },
    /// The entry holds where the run last ended, and the earliest that it may end.
    GiveBack { at: Label, next: Peek, reads_pairs: bool, fail: Label },
    /// The entry holds the old value.
    Restore { width: Width, register: Register, fail: Label },
}

impl<A: MacroAssembler> Generator<'_, A> {
    /// Pushes an entry, whose words are for the caller to fill.
    fn push(&mut self, handler: Handler) {
        self.known.fail = self.asm.label();
        self.handlers.push((self.known.fail, handler));
        self.asm.alu(Alu::Add, W64, STACK, ENTRY_SIZE);
        self.asm.address_of(TEMP, self.known.fail);
        self.asm.store(W64, HANDLER, TEMP);
    }

    fn pop_and_jump(&mut self, to: Label) {
        self.asm.alu(Alu::Sub, W64, STACK, ENTRY_SIZE);
        self.asm.jump(to);
    }

    pub fn emit_handlers(&mut self) {
        self.asm.bind(self.backtrack);
        self.poll();
        self.asm.jump_indirect(HANDLER);
        for (label, handler) in std::mem::take(&mut self.handlers) {
            self.asm.bind(label);
            match handler {
                Handler::Resume { at, loaded } => {
                    self.asm.mov(W32, AT, FIRST_WORD);
                    if loaded {
                        self.load_next();
                    }
                    self.pop_and_jump(at);
                }
                Handler::GiveBack { at, next, reads_pairs, fail } => self.give_back(at, next, reads_pairs, fail),
                Handler::Restore { width, register: to, fail } => {
                    self.asm.mov(width, TEMP, FIRST_WORD);
                    self.asm.store(width, register(to), TEMP);
                    self.pop_and_jump(fail);
                }
            }
        }
    }

    /// Writes one register, or with `W64` two, until failure restores them.
    pub fn assign(&mut self, width: Width, to: Register, value: impl Into<Operand>) {
        self.push(Handler::Restore { width, register: to, fail: self.known.fail });
        self.asm.mov(width, TEMP, register(to));
        self.asm.store(width, FIRST_WORD, TEMP);
        self.asm.store(width, register(to), value);
    }

    pub fn split(&mut self, pc: usize, other: Pc) {
        let (wanted, before) = (self.program.ahead[pc + 1], self.known);
        let peeks = !before.next.is_subset_of(wanted);
        let loaded = before.loaded || peeks;
        let pushes = self.program.leaves_choice(pc);
        let at = self.edge(
            other,
            Known { loaded, next: if pushes { before.next } else { before.next.without(wanted) }, ..before },
        );
        if peeks {
            self.branch_on_next(&wanted.units(self.max_unit), false, at);
            self.known.next = before.next & wanted;
        }
        if pushes {
            self.push(Handler::Resume { at, loaded });
            self.asm.store(W32, FIRST_WORD, AT);
        }
    }

    pub fn run(&mut self, pc: usize, class: ClassId, min: u32, max: u32) {
        let pushes = self.program.leaves_choice(pc);
        if pushes || min > 0 {
            self.asm.store(W32, RUN_START, AT);
        }
        self.consume(class, max);
        if let Some(run) = self.program.leading_run.filter(|run| run.pc == pc as Pc) {
            self.asm.lea(W32, TEMP, AT.at(-(run.offset as i32)));
            self.asm.store(W32, TRIED, TEMP);
        }
        if pushes || min > 0 {
            self.asm.mov(W32, BOUND, RUN_START);
        }
        if min > 0 {
            self.asm.alu(Alu::Add, W32, BOUND, min);
            self.asm.branch(Cond::Below, W32, AT, BOUND, self.known.fail);
        }
        if pushes {
            let (at, next, reads_pairs) =
                (self.asm.label(), self.program.ahead[pc + 1], self.program[class].reads_pairs);
            self.push(Handler::GiveBack { at, next, reads_pairs, fail: self.known.fail });
            self.asm.store(W32, SECOND_WORD, BOUND);
            self.asm.bind(at);
            self.asm.store(W32, FIRST_WORD, AT);
        }
    }

    /// Steps over up to `max` members.
    pub fn consume(&mut self, class: ClassId, max: u32) {
        let (set, done) = (&self.program[class].set, self.asm.label());
        if set.is_empty() {
            return;
        }
        self.moved();
        let limit = if max == UNBOUNDED { LEN } else { self.limit_to(max) };
        let stops = set.complement();
        let stop_units = stops.within(0..=self.max_unit);
        // Unless it tells surrogates apart, a run stops at the same place whether it reads pairs or not.
        let by_unit =
            !self.program[class].reads_pairs || !stops.overlaps(FIRST_LEAD..=LAST_TRAIL) && stops == stop_units;
        if by_unit && stop_units.is_empty() {
            return self.asm.mov(W32, AT, limit);
        }
        if by_unit
            && max == UNBOUNDED
            && stop_units.ranges().len() <= Probe::MAX_RANGES
            && share_of_text(&stop_units) < LONG_RUN
        {
            self.asm.scan(self.width(), INPUT, AT, LEN, &[Probe { offset: 0, ranges: stop_units.ranges() }], done);
        }
        if self.first_slow_unit(class).is_some() {
            self.asm.store(W32, RUN_LIMIT, limit);
            let again = self.asm.here();
            self.asm.branch(Cond::AboveEq, W32, AT, RUN_LIMIT, done);
            self.step(class, false, done);
            self.asm.jump(again);
        } else {
            self.asm.alu(Alu::Sub, W32, AT, 1);
            let again = self.asm.here();
            self.asm.alu(Alu::Add, W32, AT, 1);
            self.asm.branch(Cond::AboveEq, W32, AT, limit, done);
            self.asm.mov(self.width(), UNIT, self.unit(0));
            self.branch_on_unit(set, self.max_unit, true, again);
        }
        self.asm.bind(done);
    }

    /// A register that holds the position `max` further on, or the end if that comes first.
    fn limit_to(&mut self, max: u32) -> Reg {
        let within = self.asm.label();
        self.asm.lea(W32, BOUND, AT.at(max as i32));
        self.asm.branch(Cond::BelowEq, W32, BOUND, LEN, within.near());
        self.asm.mov(W32, BOUND, LEN);
        self.asm.bind(within);
        BOUND
    }

    /// Shortens a run until what follows it may match.
    fn give_back(&mut self, resume: Label, next: Peek, reads_pairs: bool, fail: Label) {
        let exhausted = self.asm.label();
        self.asm.mov(W32, AT, FIRST_WORD);
        self.asm.mov(W32, BOUND, SECOND_WORD);
        let again = self.asm.here();
        self.asm.branch(Cond::BelowEq, W32, AT, BOUND, exhausted);
        self.asm.alu(Alu::Sub, W32, AT, 1);
        self.asm.mov(self.width(), UNIT, self.unit(0));
        self.branch_on_unit(&next.units(self.max_unit), self.max_unit, false, again);
        if reads_pairs {
            self.branch_inside_pair(again);
        }
        self.poll();
        self.asm.jump(resume);
        self.asm.bind(exhausted);
        self.pop_and_jump(fail);
    }

    pub fn progress(&mut self, mark: Register, counter: Option<(Register, u32)>) {
        let required = self.asm.label();
        if let Some((counter, min)) = counter {
            self.asm.branch(Cond::Below, W32, register(counter), min, required.near());
        }
        self.asm.branch(Cond::Eq, W32, AT, register(mark), self.known.fail);
        self.asm.bind(required);
    }

    pub fn count(&mut self, pc: usize, counter: Register, bounds: Range<u32>, again: Pc, exit: Pc) {
        self.asm.mov(W32, BOUND, register(counter));
        self.asm.alu(Alu::Add, W32, BOUND, 1);
        self.assign(W32, counter, BOUND);
        if bounds.start > 1 {
            let enough = self.asm.label();
            self.asm.branch(Cond::AboveEq, W32, BOUND, bounds.start, enough.near());
            self.go_to(pc, again);
            self.asm.bind(enough);
        }
        if bounds.end != UNBOUNDED {
            let exit = self.edge(exit, self.known);
            self.asm.branch(Cond::AboveEq, W32, BOUND, bounds.end, exit);
        }
    }

    pub fn enter_look(&mut self, saved: Register) {
        self.looks.push(self.known.fail);
        self.asm.store(W32, register(saved), AT);
        self.asm.mov(W64, TEMP, STACK);
        self.asm.alu(Alu::Sub, W64, TEMP, field!(stack));
        self.asm.store(W32, register(saved + 1), TEMP);
    }

    pub fn leave_look(&mut self, saved: Register, negated: bool) {
        self.known.fail = self.looks.pop().expect("lookarounds nest");
        self.poll();
        self.asm.mov(W32, STACK, register(saved + 1));
        self.asm.alu(Alu::Add, W64, STACK, field!(stack));
        if negated {
            self.asm.jump(self.known.fail)
        } else {
            self.asm.mov(W32, AT, register(saved))
        }
        self.moved();
    }
}
