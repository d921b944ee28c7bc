//! Matches ECMAScript regular expressions against Latin-1 and UTF-16 text in place.
//!
//! A pattern is compiled once per input width, when it first meets such input, to a backtracking program. That is
//! interpreted until it has done enough work to pay for machine code.
//!
//! Invariant: both matchers run the same program, so they differ only in speed. Neither recurses; each keeps a
//! bounded stack of its own, and polls the guard whenever it backtracks.

mod compile;
mod input;
mod interpreter;
#[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), allow(dead_code))]
mod native;
mod program;
mod sets;

pub use hemi_regexp_syntax::ast::GroupName;
pub use hemi_regexp_syntax::{Error, Flags};

use bumpalo::Bump;
use hemi_base::{Guard, Halt, Text, TextBuf, with_units};
use hemi_regexp_syntax::parse;
use native::MachineCode;
use program::Program;
use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Both ends of a group that took no part in the match.
pub const UNSET: u32 = u32::MAX;

/// The most entries, of 16 bytes each, on a backtrack stack.
const MAX_STACK_ENTRIES: usize = 1 << 23;
/// How many entries a [`Scratch`] keeps room for between matches.
const KEPT_STACK_ENTRIES: usize = 1 << 16;
/// The heat at which a program gets machine code. A run adds one per unit of input, plus [`HEAT_PER_RUN`].
const HOT: usize = 2000;
const HEAT_PER_RUN: usize = 100;

/// Working memory that one thread reuses from match to match.
#[derive(Default)]
pub struct Scratch {
    interpreter: interpreter::Memory,
    native: native::Stack,
}

pub struct Regex {
    source: TextBuf,
    flags: Flags,
    group_count: usize,
    weight: usize,
    names: Vec<GroupName>,
    allow_machine_code: bool,
    /// For Latin-1 input, and for UTF-16.
    matchers: [OnceLock<Box<Matcher>>; 2],
}

struct Matcher {
    program: Program,
    heat: AtomicUsize,
    /// Holds `None` if the program stays interpreted for good.
    code: OnceLock<Option<MachineCode>>,
}

/// One request to a matcher.
struct Search<'a, U> {
    input: &'a [U],
    /// Where a match may start. It leaves room for the program's shortest match.
    starts: RangeInclusive<usize>,
    /// Exactly two per group.
    captures: &'a mut [u32],
    guard: &'a Guard,
}

/// How many entries a backtrack stack may have.
fn max_stack_entries(guard: &Guard) -> usize {
    (guard.working_memory() / 16).clamp(KEPT_STACK_ENTRIES, MAX_STACK_ENTRIES)
}

impl Regex {
    /// Checks the pattern. It is compiled when it first runs.
    pub fn new(pattern: Text, flags: Flags, guard: &Guard, allow_machine_code: bool) -> Result<Regex, Error> {
        let arena = Bump::new();
        let parsed = parse(pattern, flags, &arena, guard)?;
        Ok(Regex {
            source: pattern.into(),
            flags,
            group_count: parsed.group_count as usize,
            weight: parsed.weight,
            names: parsed.names,
            allow_machine_code,
            matchers: Default::default(),
        })
    }

    #[inline]
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The number of groups, counting the whole match as group 0.
    #[inline]
    pub fn capture_count(&self) -> usize {
        self.group_count
    }

    /// Each name once, in order of first appearance.
    #[inline]
    pub fn group_names(&self) -> &[GroupName] {
        &self.names
    }

    /// Roughly how many bytes this holds once it has run.
    pub fn approximate_size(&self) -> usize {
        const BYTES_PER_PATTERN_UNIT: usize = 64;
        size_of::<Regex>() + size_of::<Matcher>() + self.weight * BYTES_PER_PATTERN_UNIT
    }

    /// Finds the first match at or after `start`, or only at `start` if `sticky`; the `g` and `y` flags are ignored.
    ///
    /// `start` is at most `input.len()`, and `captures` has room for two offsets per group. A match fills them in,
    /// in code units; after a failure they are unchanged. A full backtrack stack is [`Halt::StackOverflow`].
    #[inline(always)]
    pub fn exec(
        &self,
        input: Text,
        start: usize,
        sticky: bool,
        captures: &mut [u32],
        scratch: &mut Scratch,
        guard: &Guard,
    ) -> Result<bool, Halt> {
        let matcher = self.matcher(matches!(input, Text::Utf16(_)), guard)?;
        with_units!(input, |input| {
            let Some(starts) = matcher.program.starts(input, start, sticky) else { return Ok(false) };
            let search = Search { input, starts, captures: &mut captures[..2 * self.group_count], guard };
            match matcher.code.get().map_or_else(|| matcher.warm_up(input.len() - start), Option::as_ref) {
                Some(code) => code.run(&matcher.program, search, &mut scratch.native),
                None => interpreter::run(&matcher.program, search, &mut scratch.interpreter),
            }
        })
    }

    /// Generates machine code for both widths now, if it is allowed, and says whether both have it.
    pub fn compile_eagerly(&self, guard: &Guard) -> Result<bool, Halt> {
        Ok(self.matcher(false, guard)?.warm_up(HOT).is_some() & self.matcher(true, guard)?.warm_up(HOT).is_some())
    }

    #[inline]
    fn matcher(&self, wide: bool, guard: &Guard) -> Result<&Matcher, Halt> {
        self.matchers[usize::from(wide)].get().map_or_else(|| self.compile(wide, guard), |matcher| Ok(matcher))
    }

    #[cold]
    fn compile(&self, wide: bool, guard: &Guard) -> Result<&Matcher, Halt> {
        let program = compile::compile(self.source.as_text(), self.flags, wide, guard)?;
        let code = if self.allow_machine_code { OnceLock::new() } else { OnceLock::from(None) };
        let matcher = Box::new(Matcher { program, heat: AtomicUsize::new(0), code });
        Ok(self.matchers[usize::from(wide)].get_or_init(|| matcher))
    }
}

impl Matcher {
    #[cold]
    fn warm_up(&self, input_len: usize) -> Option<&MachineCode> {
        let heat = input_len + HEAT_PER_RUN;
        let is_hot = self.heat.fetch_add(heat, Relaxed) + heat >= HOT;
        is_hot.then(|| self.code.get_or_init(|| MachineCode::new(&self.program)).as_ref())?
    }
}

#[cfg(test)]
mod tests;
