//! The letters after a pattern.

use hemi_base::Text;
use std::fmt::{self, Write};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        const HAS_INDICES = 1 << 0;
        const GLOBAL = 1 << 1;
        const IGNORE_CASE = 1 << 2;
        const MULTILINE = 1 << 3;
        const DOT_ALL = 1 << 4;
        const UNICODE = 1 << 5;
        const UNICODE_SETS = 1 << 6;
        const STICKY = 1 << 7;
    }
}

/// The letter of each bit, lowest first, which is also the order in which `flags` prints them.
const LETTERS: &[u8; 8] = b"dgimsuvy";

impl Flags {
    /// `None` for an unknown or repeated letter, or for `u` together with `v`.
    pub fn parse(text: Text) -> Option<Flags> {
        let mut flags = Flags::empty();
        for unit in text.units() {
            flags |= Flags::from_letter(unit).filter(|&flag| !flags.contains(flag))?;
        }
        (!flags.contains(Flags::UNICODE | Flags::UNICODE_SETS)).then_some(flags)
    }

    pub(crate) fn from_letter(unit: u16) -> Option<Flags> {
        LETTERS.iter().position(|&letter| u16::from(letter) == unit).map(|bit| Flags::from_bits_retain(1 << bit))
    }

    /// Whether pattern and input are read as code points: `u` or `v`.
    #[inline]
    pub fn is_unicode(self) -> bool {
        self.intersects(Flags::UNICODE | Flags::UNICODE_SETS)
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..8).filter(|bit| self.bits() >> bit & 1 != 0).try_for_each(|bit| f.write_char(LETTERS[bit].into()))
    }
}
