//! Matches ECMAScript regular expressions against Latin-1 and UTF-16 text in place.

use hemi_base::{Guard, Halt, Text, TextBuf};
pub use hemi_regexp_syntax::{Error, Flags};

/// Both ends of a group that took no part in the match.
pub const UNSET: u32 = u32::MAX;

/// A group name and its groups in ascending order, of which at most one takes part in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupName {
    pub name: TextBuf,
    pub groups: Vec<u32>,
}

/// Working memory that one thread reuses from match to match.
#[derive(Default)]
pub struct Scratch {}

pub struct Regex {
    flags: Flags,
}

impl Regex {
    /// Checks the pattern. It is compiled when it first runs.
    pub fn new(_pattern: Text, flags: Flags, _guard: &Guard, _allow_machine_code: bool) -> Result<Regex, Error> {
        Ok(Regex { flags })
    }

    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The number of groups, counting the whole match as group 0.
    pub fn capture_count(&self) -> usize {
        todo!()
    }

    /// Each name once, in order of first appearance.
    pub fn group_names(&self) -> &[GroupName] {
        todo!()
    }

    /// Roughly how many bytes this holds.
    pub fn approximate_size(&self) -> usize {
        todo!()
    }

    /// Finds the first match at or after `start`, or only at `start` if `sticky`; the `g` and `y` flags are ignored.
    ///
    /// `start` is at most `input.len()`, and `captures` has room for two offsets per group. A match fills them in,
    /// in code units; after a failure they are unchanged. A full backtrack stack is [`Halt::StackOverflow`].
    pub fn exec(
        &self,
        _input: Text,
        _start: usize,
        _sticky: bool,
        _captures: &mut [u32],
        _scratch: &mut Scratch,
        _guard: &Guard,
    ) -> Result<bool, Halt> {
        todo!()
    }
}
