//! Runs a [`Program`] as machine code.
//!
//! Invariant: the code reads the input only below [`Call::len`], writes the backtrack stack only up to
//! `slack` entries past [`Call::stack_limit`], and calls nothing but the two functions here. It checks the stack
//! only where a loop goes round, since no instruction runs twice between two such places.

mod character;
mod control;
mod generator;
mod probes;
mod search;

use crate::input::{step, step_over_copy};
use crate::program::{ClassId, Insn, Program};
use crate::{KEPT_STACK_ENTRIES, Search, max_stack_entries};
use hemi_asm::{CodeBlock, MacroAssembler};
use hemi_base::{CodeUnit, Guard, Halt};
use std::mem::MaybeUninit;

/// Larger programs stay interpreted. Their registers would not fit the stack that the guard keeps free.
const MAX_REGISTERS: u32 = 4096;
const MAX_INSNS: usize = 1 << 18;
/// What the functions that the code calls return on a mismatch.
const NO_POSITION: i32 = -1;

/// The address of the code that pops it, and two words for that code.
#[repr(C)]
struct Entry {
    handler: usize,
    words: [u32; 2],
}

/// Only its capacity is used.
#[derive(Default)]
pub(crate) struct Stack(Vec<Entry>);

#[repr(C)]
struct Call<'a, U> {
    input: *const U,
    len: usize,
    first_start: usize,
    last_start: usize,
    captures: *mut u32,
    stack: *mut MaybeUninit<Entry>,
    stack_limit: *mut MaybeUninit<Entry>,
    guard: &'a Guard,
    program: &'a Program,
}

#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Mismatch,
    Match,
    StackFull,
    Halted,
}

pub(crate) struct MachineCode {
    block: CodeBlock,
    /// The most entries that the code pushes between two checks.
    slack: usize,
}

impl MachineCode {
    pub fn new(program: &Program) -> Option<MachineCode> {
        cfg_select! {
            all(target_arch = "x86_64", target_os = "linux") => MachineCode::generate::<hemi_asm::Native>(program),
            _ => None,
        }
    }

    fn generate<A: MacroAssembler>(program: &Program) -> Option<MachineCode> {
        let slack = 1 + (0..program.insns.len()).map(|pc| entries_pushed(program, pc)).sum::<usize>();
        if program.register_count > MAX_REGISTERS || program.insns.len() > MAX_INSNS || slack > KEPT_STACK_ENTRIES / 2 {
            return None;
        }
        Some(MachineCode { block: generator::generate::<A>(program).finish()?.code, slack })
    }

    /// `program` is the one that this code was made from.
    #[inline(always)]
    pub fn run<U: CodeUnit>(&self, program: &Program, mut search: Search<U>, stack: &mut Stack) -> Result<bool, Halt> {
        stack.0.reserve(KEPT_STACK_ENTRIES);
        let (guard, mut outcome) = (search.guard, self.enter(program, &mut search, stack.0.spare_capacity_mut()));
        if outcome == Outcome::StackFull {
            outcome = self.enter_with_large_stack(program, search);
        }
        match outcome {
            Outcome::Mismatch | Outcome::Match => Ok(outcome == Outcome::Match),
            Outcome::Halted if guard.is_interrupted() => Err(Halt::Interrupted),
            Outcome::Halted | Outcome::StackFull => Err(Halt::StackOverflow),
        }
    }

    /// Starts over. Pages of the stack cost nothing until they are touched, so it need not grow in steps.
    #[cold]
    fn enter_with_large_stack<U: CodeUnit>(&self, program: &Program, mut search: Search<U>) -> Outcome {
        let mut stack = Vec::new();
        match stack.try_reserve_exact(max_stack_entries(search.guard)) {
            Ok(()) => self.enter(program, &mut search, stack.spare_capacity_mut()),
            Err(_) => Outcome::StackFull,
        }
    }

    #[inline(always)]
    fn enter<U: CodeUnit>(
        &self,
        program: &Program,
        search: &mut Search<U>,
        stack: &mut [MaybeUninit<Entry>],
    ) -> Outcome {
        debug_assert!(program.wide == U::WIDE && search.captures.len() == 2 * program.group_count as usize);
        let call = Call {
            input: search.input.as_ptr(),
            len: search.input.len(),
            first_start: *search.starts.start(),
            last_start: *search.starts.end(),
            captures: search.captures.as_mut_ptr(),
            stack: stack.as_mut_ptr(),
            stack_limit: stack.as_mut_ptr().wrapping_add(stack.len() - self.slack),
            guard: search.guard,
            program,
        };
        // SAFETY: the block begins with a C function of this type, made from `program` for input of this width.
        // `Search` promises starts within the input and room for the captures, and the module's invariant keeps
        // every other access in bounds.
        unsafe { std::mem::transmute::<usize, extern "C" fn(&Call<U>) -> Outcome>(self.block.range().start)(&call) }
    }
}

fn entries_pushed(program: &Program, pc: usize) -> usize {
    match program.insns[pc] {
        Insn::Reset(groups) => (groups.end - groups.start) as usize,
        Insn::Mark(_) | Insn::StartCount(_) | Insn::Count { .. } => 1,
        _ => program.leaves_choice(pc).into(),
    }
}

impl<U> Call<'_, U> {
    fn input(&self) -> &[U] {
        // SAFETY: these are the parts of a slice that `enter` borrows for as long as the call exists.
        unsafe { std::slice::from_raw_parts(self.input, self.len) }
    }
}

/// For surrogates, and for wide units in classes of many ranges.
extern "C" fn step_slowly(call: &Call<u16>, at: usize, class: u32, backward: bool) -> i32 {
    step(call.input(), at, &call.program[ClassId(class)], backward).map_or(NO_POSITION, |at| at as i32)
}

extern "C" fn step_over_reference<U: CodeUnit>(call: &Call<U>, at: usize, pc: u32, captured: &[u32; 2]) -> i32 {
    let Insn::Reference { folding, backward, .. } = call.program.insns[pc as usize] else { return NO_POSITION };
    step_over_copy(call.input(), at, *captured, backward, folding, call.program.has_pairs)
        .map_or(NO_POSITION, |at| at as i32)
}
