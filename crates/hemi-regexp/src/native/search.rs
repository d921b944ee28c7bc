//! The function around a program's body: entry, the search for a start worth trying, and the exits.

use super::generator::{AT, BOUND, CALL, Generator, INPUT, LEN, STACK, TABLES, TEMP, TRIED, UNIT, field, register};
use super::{Outcome, probes};
use crate::compile::flow;
use crate::sets::Peek;
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler, Probe, Reg};

const KEPT_REGISTERS: [Reg; 6] = [CALL, STACK, INPUT, AT, LEN, TABLES];
/// How many units at the start of a match may be probed.
const MAX_PREFIX: u32 = 8;

impl<A: MacroAssembler> Generator<'_, A> {
    pub fn function(&mut self) {
        let [next_start, mismatch, exit] = [(); 3].map(|()| self.asm.label());
        // With the return address and the kept registers, this aligns the stack for calls.
        let frame = (register(self.program.register_count).offset as u32).next_multiple_of(16) + 8;
        self.enter(frame, next_start);
        let find_start = self.asm.here();
        self.find_start(next_start);
        self.known.fail = next_start;
        self.body();

        self.asm.mov(W64, BOUND, field!(captures));
        for end in 0..2 * self.program.group_count {
            self.asm.mov(W32, TEMP, register(end));
            self.asm.store(W32, BOUND.at(4 * end as i32), TEMP);
        }
        self.asm.mov(W32, Reg::Ret, Outcome::Match as u32);
        self.asm.bind(exit);
        self.asm.alu(Alu::Add, W64, Reg::Sp, frame);
        KEPT_REGISTERS.iter().rev().for_each(|&kept| self.asm.pop(kept));
        self.asm.ret();

        self.asm.bind(next_start);
        self.asm.mov(W32, AT, TRIED);
        self.asm.branch(Cond::AboveEq, W64, AT, field!(last_start), mismatch);
        self.asm.alu(Alu::Add, W32, AT, 1);
        self.poll();
        self.asm.jump(find_start);
        for (label, outcome) in
            [(mismatch, Outcome::Mismatch), (self.stack_full, Outcome::StackFull), (self.halted, Outcome::Halted)]
        {
            self.asm.bind(label);
            self.asm.mov(W32, Reg::Ret, outcome as u32);
            self.asm.jump(exit);
        }
        self.emit_handlers();
        self.tables.emit(&mut self.asm);
    }

    fn enter(&mut self, frame: u32, next_start: Label) {
        KEPT_REGISTERS.iter().for_each(|&kept| self.asm.push(kept));
        self.asm.alu(Alu::Sub, W64, Reg::Sp, frame);
        self.asm.mov(W64, CALL, Reg::A0);
        for (to, from) in
            [(STACK, field!(stack)), (INPUT, field!(input)), (AT, field!(first_start)), (LEN, field!(len))]
        {
            self.asm.mov(W64, to, from);
        }
        self.asm.address_of(TABLES, self.tables.label);
        self.asm.address_of(TEMP, next_start);
        self.asm.store(W64, STACK.at(0), TEMP);
        for group in 1..self.program.group_count {
            self.asm.store(W64, register(2 * group), -1);
        }
    }

    /// Moves on, no further than the last start, to a position at which a match may begin.
    fn find_start(&mut self, next_start: Label) {
        let first = self.program.ahead[0].units(self.max_unit);
        if !self.program.extent.at_start && !first.covers(0..=self.max_unit) {
            let (found, test) = (self.asm.label(), self.asm.label());
            self.asm.mov(W64, BOUND, field!(last_start));
            self.asm.branch(Cond::AboveEq, W32, AT, BOUND, found);
            self.scan_for_prefix(found);
            self.asm.jump(test);
            let skip = self.asm.here();
            self.asm.alu(Alu::Add, W32, AT, 1);
            self.asm.bind(test);
            self.asm.branch(Cond::AboveEq, W32, AT, BOUND, found);
            self.asm.mov(self.width(), UNIT, self.unit(0));
            self.branch_on_unit(&first, self.max_unit, false, skip);
            self.asm.bind(found);
        }
        self.asm.store(W32, TRIED, AT);
        if self.program.has_pairs {
            self.branch_inside_pair(next_start);
        }
    }

    /// Probes the rarest of the first few units of a match.
    fn scan_for_prefix(&mut self, found: Label) {
        let mut prefix = flow::prefix(self.program, MAX_PREFIX);
        match prefix.first_mut() {
            Some(first) => *first = *first & self.program.ahead[0],
            None => prefix.push(self.program.ahead[0].without(Peek::END)),
        }
        let chosen = probes::choose(&prefix.iter().map(|peek| peek.units(self.max_unit)).collect::<Vec<_>>());
        let probes: Vec<_> = chosen.iter().map(|it| Probe { offset: it.offset, ranges: it.set.ranges() }).collect();
        if !probes.is_empty() {
            self.asm.scan(self.width(), INPUT, AT, BOUND, &probes, found);
        }
    }
}
