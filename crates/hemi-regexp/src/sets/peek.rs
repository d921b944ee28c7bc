//! What may lie at a position of the input, in five words: each Latin-1 unit, any wider unit, and the end.
//!
//! Invariant: a peek errs only by allowing too much. It may rule a path out, but never prove that it matches.

use super::{CharSet, MAX_POINT};
use std::array;
use std::ops::{BitAnd, BitOr};

const WIDE: u32 = 0x100;
const END: u32 = 0x101;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Peek([u64; 5]);

impl Peek {
    pub const NONE: Peek = Peek([0; 5]);
    pub const END: Peek = Peek([0, 0, 0, 0, 1 << (END % 64)]);
    pub const ANY: Peek = Peek([!0, !0, !0, !0, 0b11]);

    /// The first units of the members of `set`.
    pub fn of(set: &CharSet) -> Peek {
        let mut peek = Peek::NONE;
        for &(first, last) in set.ranges().iter().take_while(|&&(first, _)| first < WIDE) {
            for word in first / 64..=last.min(WIDE - 1) / 64 {
                let (low, high) = (first.saturating_sub(word * 64), (last - word * 64).min(63));
                peek.0[word as usize] |= (!0 << low) & (!0 >> (63 - high));
            }
        }
        peek.0[4] = set.overlaps(WIDE..=MAX_POINT).into();
        peek
    }

    #[inline(always)]
    fn has(&self, bit: u32) -> bool {
        self.0[bit as usize / 64] >> (bit % 64) & 1 != 0
    }

    /// `None` is the end of the input.
    #[inline(always)]
    pub fn allows(&self, next: Option<u32>) -> bool {
        self.has(next.map_or(END, |unit| unit.min(WIDE)))
    }

    #[inline]
    pub fn overlaps(self, other: Peek) -> bool {
        self & other != Peek::NONE
    }

    pub fn is_subset_of(self, other: Peek) -> bool {
        self & other == self
    }

    pub fn without(self, other: Peek) -> Peek {
        Peek(array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// The units up to `max_unit` that this allows, with `max_unit + 1` standing for the end.
    pub fn units(self, max_unit: u32) -> CharSet {
        let mut ranges = Vec::new();
        for (base, mut bits) in (0..WIDE).step_by(64).zip(self.0) {
            while bits != 0 {
                let first = bits.trailing_zeros();
                ranges.push(base + first..=base + first + (bits >> first).trailing_ones() - 1);
                bits &= bits.wrapping_add(1 << first);
            }
        }
        ranges.extend((self.has(WIDE) && max_unit >= WIDE).then_some(WIDE..=max_unit));
        ranges.extend(self.has(END).then_some(max_unit + 1..=max_unit + 1));
        ranges.into_iter().collect()
    }
}

impl BitOr for Peek {
    type Output = Peek;

    #[inline]
    fn bitor(self, other: Peek) -> Peek {
        Peek(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Peek {
    type Output = Peek;

    #[inline]
    fn bitand(self, other: Peek) -> Peek {
        Peek(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}
