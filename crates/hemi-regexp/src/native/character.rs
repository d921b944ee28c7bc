//! Code that reads the input and tests what it finds.
//!
//! Invariant: every load follows a check of its position against the ends of the input.

use super::generator::{AT, BOUND, CALL, Generator, HELD, INPUT, LEN, TABLES, TEMP, UNIT, register};
use super::{NO_POSITION, step_over_reference, step_slowly};
use crate::input::{FIRST_LEAD, FIRST_TRAIL};
use crate::program::{ClassId, Insn};
use crate::sets::{CharSet, Peek};
use hemi_asm::Width::{W8, W16, W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler, Mem, Operand, Reg, Width};

/// A set of more ranges than this is looked up in a table.
const MAX_COMPARED_RANGES: usize = 2;
/// A class with more ranges than this beyond Latin-1 is left to a call there.
const MAX_WIDE_RANGES: usize = 10;
/// A byte for each Latin-1 unit, and one for the end of Latin-1 input.
const TABLE_LEN: usize = 0x101;

/// Lookup tables, in which each of eight sets has one bit of every byte.
pub(super) struct Tables {
    pub label: Label,
    bytes: Vec<u8>,
    indices: foldhash::HashMap<CharSet, usize>,
}

impl Tables {
    pub fn new(label: Label) -> Tables {
        Tables { label, bytes: Vec::new(), indices: Default::default() }
    }

    /// The offset of the table that holds `set`, and its bit there.
    fn place(&mut self, set: CharSet) -> (i32, u32) {
        let place_of = |index: usize| (index / 8 * TABLE_LEN, 1u8 << (index % 8));
        let count = self.indices.len();
        let index = *self.indices.entry(set).or_insert_with_key(|set| {
            let (offset, bit) = place_of(count);
            self.bytes.resize(offset + TABLE_LEN, 0);
            set.iter().flatten().for_each(|unit| self.bytes[offset + unit as usize] |= bit);
            count
        });
        (place_of(index).0 as i32, place_of(index).1.into())
    }

    pub fn emit(&self, asm: &mut impl MacroAssembler) {
        asm.cold(|asm| {
            asm.bind(self.label);
            asm.data(&self.bytes);
        });
    }
}

/// `(value, mask)` if the members are the units for which `unit | mask == value`: one unit, or both cases of one.
fn as_masked_unit(set: &CharSet) -> Option<(u32, u32)> {
    match *set.ranges() {
        [(first, last)] if first == last => Some((first, 0)),
        [(a, a_last), (b, b_last)] if a == a_last && b == b_last && (a ^ b).is_power_of_two() => Some((b, a ^ b)),
        _ => None,
    }
}

fn branch_on_range(asm: &mut impl MacroAssembler, (first, last): (u32, u32), when: bool, to: Label) {
    if first == last {
        asm.branch(Cond::Eq.when(when), W32, UNIT, first, to);
    } else if first == 0 {
        asm.branch(Cond::BelowEq.when(when), W32, UNIT, last, to);
    } else {
        asm.lea(W32, TEMP, UNIT.at(-(first as i32)));
        asm.branch(Cond::BelowEq.when(when), W32, TEMP, last - first, to);
    }
}

fn branch_on_ranges(asm: &mut impl MacroAssembler, set: &CharSet, when: bool, to: Label) {
    let Some((&last, earlier)) = set.ranges().split_last() else {
        return if when {
        } else {
            asm.jump(to)
        };
    };
    let done = asm.label();
    earlier.iter().for_each(|&range| branch_on_range(asm, range, true, if when { to } else { done }));
    branch_on_range(asm, last, when, to);
    asm.bind(done);
}

/// Calls a function of the call, the position and the arguments in `A2` and `A3`, which returns a position.
fn call_step(asm: &mut impl MacroAssembler, function: *const (), mismatch: Label) {
    asm.mov(W64, Reg::A0, CALL);
    asm.mov(W32, Reg::A1, AT);
    asm.call_function(function as usize);
    asm.branch(Cond::Eq, W32, Reg::Ret, NO_POSITION, mismatch);
    asm.mov(W32, AT, Reg::Ret);
}

impl<A: MacroAssembler> Generator<'_, A> {
    pub fn width(&self) -> Width {
        if self.program.wide { W16 } else { W8 }
    }

    /// The unit `offset` from the position.
    pub fn unit(&self, offset: i32) -> Mem {
        let shift = u8::from(self.program.wide);
        INPUT.indexed(AT, shift, offset << shift)
    }

    /// Loads the next unit, or the mark for the end.
    pub fn load_next(&mut self) {
        let done = self.asm.label();
        self.asm.mov(W32, UNIT, self.max_unit + 1);
        self.asm.branch(Cond::AboveEq, W32, AT, LEN, done.near());
        self.asm.mov(self.width(), UNIT, self.unit(0));
        self.asm.bind(done);
    }

    /// Jumps if whether the next unit is in `set`, which may hold the mark for the end, comes out as `when`.
    pub fn branch_on_next(&mut self, set: &CharSet, when: bool, to: Label) {
        if !std::mem::replace(&mut self.known.loaded, true) {
            self.load_next();
        }
        self.branch_on_unit(set, self.max_unit + 1, when, to);
    }

    /// Jumps if whether `UNIT`, which is at most `max`, is in `set` comes out as `when`.
    pub fn branch_on_unit(&mut self, set: &CharSet, max: u32, when: bool, to: Label) {
        let (inside, outside) = (set.within(0..=max), set.complement().within(0..=max));
        let (set, when) =
            if outside.ranges().len() < inside.ranges().len() { (outside, !when) } else { (inside, when) };
        if let Some((value, mask @ 1..)) = as_masked_unit(&set) {
            self.asm.mov(W32, TEMP, UNIT);
            self.asm.alu(Alu::Or, W32, TEMP, mask);
            return self.asm.branch(Cond::Eq.when(when), W32, TEMP, value, to);
        }
        if set.ranges().len() <= MAX_COMPARED_RANGES {
            return branch_on_ranges(&mut self.asm, &set, when, to);
        }
        let (last_in_table, done) = (TABLE_LEN as u32 - 1 - u32::from(self.program.wide), self.asm.label());
        if max > last_in_table {
            let beyond = self.asm.label();
            self.asm.branch(Cond::Above, W32, UNIT, last_in_table, beyond);
            self.asm.cold(|asm| {
                asm.bind(beyond);
                branch_on_ranges(asm, &set.within(last_in_table + 1..=max), when, to);
                asm.jump(done);
            });
        }
        let (offset, bit) = self.tables.place(set.within(0..=last_in_table));
        self.asm.branch_test(Cond::Ne.when(when), W8, TABLES.indexed(UNIT, 0, offset), bit, to);
        self.asm.bind(done);
    }

    /// The least unit for which membership is left to a call, if there is one.
    pub fn first_slow_unit(&self, class: ClassId) -> Option<u32> {
        let class = &self.program[class];
        let ranges = class.set.ranges();
        let wide_ranges = ranges.len() - ranges.partition_point(|&(_, last)| last <= 0xFF);
        if wide_ranges > MAX_WIDE_RANGES { Some(0x100) } else { class.reads_pairs.then_some(FIRST_LEAD) }
    }

    /// Steps over one member, or leaves the position alone and goes to `mismatch`.
    pub fn step(&mut self, class: ClassId, backward: bool, mismatch: Label) {
        if backward {
            self.asm.branch(Cond::Eq, W32, AT, 0, mismatch);
        } else {
            self.asm.branch(Cond::AboveEq, W32, AT, LEN, mismatch);
        }
        self.asm.mov(self.width(), UNIT, self.unit(-i32::from(backward)));
        let (slow, done, first_slow) = (self.asm.label(), self.asm.label(), self.first_slow_unit(class));
        if let Some(first_slow) = first_slow {
            self.asm.branch(Cond::AboveEq, W32, UNIT, first_slow, slow);
            self.asm.cold(|asm| {
                asm.bind(slow);
                asm.mov(W32, Reg::A2, class.0);
                asm.mov(W32, Reg::A3, u32::from(backward));
                call_step(asm, step_slowly as *const (), mismatch);
                asm.jump(done);
            });
        }
        self.branch_on_unit(
            &self.program[class].set,
            first_slow.map_or(self.max_unit, |unit| unit - 1),
            false,
            mismatch,
        );
        self.asm.alu(Alu::Add, W32, AT, if backward { -1 } else { 1 });
        self.asm.bind(done);
        self.moved();
    }

    /// Whether the next character is already known to be a member that takes one unit.
    fn is_known_member(&self, class: ClassId) -> bool {
        let class = &self.program[class];
        let is_latin1 = !self.program.wide || self.known.next.is_subset_of(Peek::of(&CharSet::range(0, 0xFF)));
        self.known.next.is_subset_of(class.peek)
            && (is_latin1 || !class.reads_pairs && class.set.covers(0x100..=0xFFFF))
    }

    /// Matches the forward `Char` at `pc` and those that follow it, with one bounds check. Says how many they were.
    pub fn characters(&mut self, pc: usize) -> usize {
        let (program, fail) = (self.program, self.known.fail);
        let Insn::Char { class, .. } = program.insns[pc] else { unreachable!("the caller saw one") };
        let simple = |(index, insn): (usize, &Insn)| match *insn {
            Insn::Char { class, backward: false } if index == 0 || !self.is_target(pc + index) => {
                self.first_slow_unit(class).is_none().then_some(&program[class].set)
            }
            _ => None,
        };
        let sets: Vec<_> = program.insns[pc..].iter().enumerate().map_while(simple).collect();
        let (count, mut offset) = (sets.len().max(1), usize::from(self.is_known_member(class)));
        if offset == count {
            self.asm.alu(Alu::Add, W32, AT, 1);
        } else if count == 1 {
            self.step(class, false, fail);
        } else {
            self.asm.lea(W32, BOUND, AT.at(count as i32));
            self.asm.branch(Cond::Above, W32, BOUND, LEN, fail);
            while offset < count {
                offset += self.compare_units(&sets[offset..], offset as i32);
            }
            self.asm.mov(W32, AT, BOUND);
        }
        self.moved();
        count
    }

    /// Tests as many of `sets` as one load allows, and says how many.
    fn compare_units(&mut self, sets: &[&CharSet], offset: i32) -> usize {
        let (unit_bytes, at, fail) = (1 + usize::from(self.program.wide), self.unit(offset), self.known.fail);
        let literals: Vec<_> = sets.iter().take(4 / unit_bytes).map_while(|set| as_masked_unit(set)).collect();
        let (width, count) = match literals.len() * unit_bytes {
            4 => (W32, 4 / unit_bytes),
            2.. => (W16, 2 / unit_bytes),
            _ => {
                self.asm.mov(self.width(), UNIT, at);
                self.branch_on_unit(sets[0], self.max_unit, false, fail);
                return 1;
            }
        };
        let pack = |(values, masks): (u32, u32), &(value, mask): &(u32, u32)| {
            (values << (8 * unit_bytes) | value, masks << (8 * unit_bytes) | mask)
        };
        let (value, mask) = literals[..count].iter().rev().fold((0, 0), pack);
        self.asm.mov(width, TEMP, at);
        if mask != 0 {
            self.asm.alu(Alu::Or, W32, TEMP, mask);
        }
        self.asm.branch(Cond::Ne, W32, TEMP, value, fail);
        count
    }

    pub fn adjacent(&mut self, class: ClassId, behind: bool, negated: bool) {
        let (set, fail, done) = (&self.program[class].set, self.known.fail, self.asm.label());
        let absent = if negated { done } else { fail };
        if set.covers(0..=self.max_unit) && (!self.program.has_pairs || set.complement().is_empty()) {
            let edge = if behind { 0.into() } else { Operand::Reg(LEN) };
            self.asm.branch(Cond::Ne.when(negated), W32, AT, edge, fail);
        } else if self.first_slow_unit(class).is_some() {
            self.asm.store(W32, HELD, AT);
            self.step(class, behind, absent);
            if negated { self.asm.jump(fail) } else { self.asm.mov(W32, AT, HELD) }
        } else if behind {
            self.branch_on_previous(set, absent, negated, fail);
        } else {
            self.branch_on_next(set, negated, fail);
        }
        self.asm.bind(done);
    }

    /// Goes to `absent` at the start of the input, and else branches on the unit before the position.
    fn branch_on_previous(&mut self, set: &CharSet, absent: Label, when: bool, to: Label) {
        self.asm.branch(Cond::Eq, W32, AT, 0, absent);
        self.asm.mov(self.width(), UNIT, self.unit(-1));
        self.known.loaded = false;
        self.branch_on_unit(set, self.max_unit, when, to);
    }

    pub fn boundary(&mut self, word: ClassId, negated: bool) {
        let (set, fail) = (&self.program[word].set, self.known.fail);
        let [after_other, done] = [(); 2].map(|()| self.asm.label());
        self.branch_on_previous(set, after_other, false, after_other);
        self.branch_on_next(set, !negated, fail);
        self.asm.jump(done);
        self.asm.bind(after_other);
        self.known.loaded = false;
        self.branch_on_next(set, negated, fail);
        self.asm.bind(done);
    }

    pub fn reference(&mut self, pc: usize, group: u32) {
        let function = if self.program.wide {
            step_over_reference::<u16> as *const ()
        } else {
            step_over_reference::<u8> as *const ()
        };
        self.asm.mov(W32, Reg::A2, pc as u32);
        self.asm.lea(W64, Reg::A3, register(2 * group));
        call_step(&mut self.asm, function, self.known.fail);
        self.moved();
    }

    /// Jumps if the position is between the halves of a surrogate pair.
    pub fn branch_inside_pair(&mut self, to: Label) {
        let (done, half) = (self.asm.label(), FIRST_TRAIL - FIRST_LEAD - 1);
        self.asm.branch(Cond::AboveEq, W32, AT, LEN, done);
        self.asm.mov(W16, UNIT, self.unit(0));
        branch_on_range(&mut self.asm, (FIRST_TRAIL, FIRST_TRAIL + half), false, done);
        self.branch_on_previous(&CharSet::range(FIRST_LEAD, FIRST_LEAD + half), done, true, to);
        self.asm.bind(done);
    }
}
