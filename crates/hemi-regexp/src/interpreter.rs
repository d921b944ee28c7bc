//! Runs a [`Program`] directly.
//!
//! Invariant: each loop of a program consumes input or grows the stack, so a match can run long only by
//! going back over it: by failing, or by leaving a lookaround. Those are the places that poll the guard.

use crate::input::{splits_pair, step, step_over_copy, unit_at};
use crate::program::{Class, Insn, Pc, Program, Register};
use crate::{KEPT_STACK_ENTRIES, Search, UNSET, max_stack_entries};
use hemi_base::{CodeUnit, Guard, Halt};
use hemi_regexp_syntax::ast::UNBOUNDED;

#[derive(Clone, Copy)]
enum Entry {
    Resume {
        pc: Pc,
        at: u32,
    },
    /// The `Run` before `pc` last ended at `at`, and may end as early as `floor`.
    GiveBack {
        pc: Pc,
        at: u32,
        floor: u32,
    },
    Restore {
        register: Register,
        value: u32,
    },
    RestoreGroup {
        group: u32,
        ends: [u32; 2],
    },
}

#[derive(Default)]
pub(crate) struct Memory {
    registers: Vec<u32>,
    stack: Vec<Entry>,
}

pub(crate) fn run<U: CodeUnit>(program: &Program, search: Search<U>, memory: &mut Memory) -> Result<bool, Halt> {
    memory.registers.clear();
    memory.registers.resize(program.register_count as usize, UNSET);
    let Memory { registers, stack } = memory;
    let (first, last) = search.starts.into_inner();
    let mut machine = Machine { program, input: search.input, guard: search.guard, registers, stack, tried: first };
    let result = machine.search(last);
    if result == Ok(true) {
        search.captures.copy_from_slice(&registers[..search.captures.len()]);
    }
    stack.clear();
    stack.shrink_to(KEPT_STACK_ENTRIES);
    result
}

/// The position beyond all the members from `at` on, or beyond `max` units of them.
fn run_end<U: CodeUnit>(input: &[U], mut at: usize, class: &Class, max: u32) -> usize {
    let limit = at.saturating_add(max as usize);
    while at < limit
        && let Some(beyond) = step(input, at, class, false)
    {
        at = beyond;
    }
    at
}

struct Machine<'a, U> {
    program: &'a Program,
    input: &'a [U],
    guard: &'a Guard,
    registers: &'a mut [u32],
    stack: &'a mut Vec<Entry>,
    /// The last start that the current attempt decides.
    tried: usize,
}

impl<U: CodeUnit> Machine<'_, U> {
    fn search(&mut self, last: usize) -> Result<bool, Halt> {
        let (program, input) = (self.program, self.input);
        let may_start = |&at: &usize| program.ahead[0].allows(unit_at(input, at));
        while let Some(start) = (self.tried..last + 1).find(may_start) {
            self.tried = start;
            if !(program.has_pairs && splits_pair(input, start)) && self.attempt(start)? {
                return Ok(true);
            }
            self.tried += 1;
        }
        Ok(false)
    }

    fn attempt(&mut self, mut at: usize) -> Result<bool, Halt> {
        let mut pc = 0;
        while !matches!(self.program.insns[pc], Insn::Match) {
            (pc, at) = match self.execute(pc, at)? {
                Some(next) => next,
                None => {
                    self.guard.check()?;
                    let Some(choice) = self.backtrack() else { return Ok(false) };
                    choice
                }
            };
        }
        Ok(true)
    }

    /// The next instruction and position, or `None` on failure.
    #[inline(always)]
    fn execute(&mut self, pc: usize, at: usize) -> Result<Option<(usize, usize)>, Halt> {
        let (program, input) = (self.program, self.input);
        let is_adjacent = |class, behind| step(input, at, &program[class], behind).is_some();
        let mut next = pc + 1;
        let mut position = Some(at);
        match program.insns[pc] {
            Insn::Char { class, backward } => position = step(input, at, &program[class], backward),
            Insn::Run { class, min, max } => {
                let (floor, end) = (at + min as usize, run_end(input, at, &program[class], max));
                if let Some(run) = program.leading_run.filter(|run| run.pc == pc as Pc) {
                    self.tried = end - run.offset as usize;
                }
                if end > floor && program.leaves_choice(pc) {
                    self.push(Entry::GiveBack { pc: next as Pc, at: end as u32, floor: floor as u32 })?;
                }
                position = (end >= floor).then_some(end);
            }
            Insn::Skip(class) => position = Some(run_end(input, at, &program[class], UNBOUNDED)),
            Insn::Adjacent { class, behind, negated } => {
                position = (is_adjacent(class, behind) != negated).then_some(at)
            }
            Insn::Boundary { word, negated } => {
                position = ((is_adjacent(word, true) != is_adjacent(word, false)) != negated).then_some(at);
            }
            Insn::Reference { group, folding, backward } => {
                position = step_over_copy(input, at, *self.group(group), backward, folding, program.has_pairs);
            }
            Insn::Split { other } => {
                let unit = unit_at(input, at);
                if !program.ahead[next].allows(unit) {
                    next = other as usize;
                } else if program.ahead[other as usize].allows(unit) {
                    self.push(Entry::Resume { pc: other, at: at as u32 })?;
                }
            }
            Insn::Jump(target) => next = target as usize,
            Insn::Save(register) => self.registers[register as usize] = at as u32,
            Insn::Reset(groups) => {
                for group in groups.start..groups.end {
                    let ends = std::mem::replace(self.group(group), [UNSET; 2]);
                    self.push(Entry::RestoreGroup { group, ends })?;
                }
            }
            Insn::Mark(register) => self.assign(register, at as u32)?,
            Insn::Progress { mark, counter } => {
                let is_required = counter.is_some_and(|(counter, min)| self.registers[counter as usize] < min);
                position = (is_required || self.registers[mark as usize] != at as u32).then_some(at);
            }
            Insn::StartCount(counter) => self.assign(counter, 0)?,
            Insn::Count { counter, min, max, again, exit } => {
                let count = self.registers[counter as usize] + 1;
                self.assign(counter, count)?;
                if count < min {
                    next = again as usize;
                } else if count >= max {
                    next = exit as usize;
                }
            }
            Insn::EnterLook { saved, .. } => {
                self.registers[saved as usize..][..2].copy_from_slice(&[at as u32, self.stack.len() as u32]);
            }
            Insn::LeaveLook { saved, negated } => {
                self.guard.check()?;
                self.stack.truncate(self.registers[saved as usize + 1] as usize);
                position = (!negated).then_some(self.registers[saved as usize] as usize);
            }
            Insn::Match => unreachable!("the attempt has ended"),
        }
        Ok(position.map(|at| (next, at)))
    }

    fn backtrack(&mut self) -> Option<(usize, usize)> {
        loop {
            match self.stack.pop()? {
                Entry::Resume { pc, at } => return Some((pc as usize, at as usize)),
                Entry::GiveBack { pc, at, floor } => {
                    let (program, input) = (self.program, self.input);
                    let may_end = |&at: &usize| {
                        program.ahead[pc as usize].allows(unit_at(input, at))
                            && !(program.has_pairs && splits_pair(input, at))
                    };
                    if let Some(at) = (floor as usize..at as usize).rfind(may_end) {
                        self.stack.push(Entry::GiveBack { pc, at: at as u32, floor });
                        return Some((pc as usize, at));
                    }
                }
                Entry::Restore { register, value } => self.registers[register as usize] = value,
                Entry::RestoreGroup { group, ends } => *self.group(group) = ends,
            }
        }
    }

    fn group(&mut self, group: u32) -> &mut [u32; 2] {
        &mut self.registers.as_chunks_mut().0[group as usize]
    }

    fn assign(&mut self, register: Register, value: u32) -> Result<(), Halt> {
        let value = std::mem::replace(&mut self.registers[register as usize], value);
        self.push(Entry::Restore { register, value })
    }

    #[inline]
    fn push(&mut self, entry: Entry) -> Result<(), Halt> {
        if self.stack.len() == self.stack.capacity() && self.stack.len() >= max_stack_entries(self.guard) {
            return Err(Halt::StackOverflow);
        }
        self.stack.push(entry);
        Ok(())
    }
}
