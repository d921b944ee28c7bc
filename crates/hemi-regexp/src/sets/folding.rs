//! Which characters are equal when case is ignored.
//!
//! Invariant: a set that only tells ASCII characters apart is closed without the tables, which take a fraction of
//! a millisecond to build.

use super::{CharSet, MAX_POINT};
use icu_casemap::CaseMapper;
use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

const ASCII_CASE_BIT: u32 = 0x20;
const BEYOND_ASCII: RangeInclusive<u32> = 0x80..=MAX_POINT;
/// The long s and the kelvin sign, which alone fold into ASCII from outside it.
const FOLDED_INTO_ASCII: [(u8, u32); 2] = [(b's', 0x17F), (b'k', 0x212A)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Folding {
    /// To upper case, without `u` or `v`.
    Legacy,
    /// Unicode's simple case folding.
    Simple,
}

impl Folding {
    /// <https://tc39.es/ecma262/#sec-runtime-semantics-canonicalize-ch>
    pub fn canonicalize(self, point: u32) -> u32 {
        let Some(c) = char::from_u32(point) else { return point };
        if self == Folding::Simple {
            return CaseMapper::new().simple_fold(c).into();
        }
        let upper =
            if c.len_utf16() == 1 && c.to_uppercase().len() == 1 { CaseMapper::new().simple_uppercase(c) } else { c };
        if upper.is_ascii() && !c.is_ascii() { point } else { upper.into() }
    }

    /// Adds every character that equals a member.
    pub fn close(self, set: &CharSet) -> CharSet {
        if set.overlaps(BEYOND_ASCII) && !(self == Folding::Legacy && set.covers(BEYOND_ASCII)) {
            let pairs = self.equal_pairs();
            let from = |point| pairs.partition_point(|&(member, _)| member < point);
            let partners = set.ranges().iter().flat_map(|&(first, last)| &pairs[from(first)..from(last + 1)]);
            let added = partners.map(|&(_, partner)| partner).filter(|&partner| !set.contains(partner));
            return set.iter().chain(added.map(|partner| partner..=partner)).collect();
        }
        let letters = [set.within(0x41..=0x5A), set.within(0x61..=0x7A)];
        let swapped = letters.iter().flat_map(CharSet::ranges);
        let swapped = swapped.map(|(first, last)| first ^ ASCII_CASE_BIT..=last ^ ASCII_CASE_BIT);
        let has_letter = |letter: u8| set.contains(letter.into()) || set.contains(letter.to_ascii_uppercase().into());
        let outside = FOLDED_INTO_ASCII.iter().filter(|&&(letter, _)| self == Folding::Simple && has_letter(letter));
        set.iter().chain(swapped).chain(outside.map(|&(_, point)| point..=point)).collect()
    }

    /// Every ordered pair of different characters that are equal, sorted.
    fn equal_pairs(self) -> &'static [(u32, u32)] {
        static TABLES: [OnceLock<Vec<(u32, u32)>>; 2] = [const { OnceLock::new() }; 2];
        TABLES[self as usize].get_or_init(|| {
            let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
            let mut by_canonical: Vec<_> = cased.map(|point| (self.canonicalize(point), point)).collect();
            by_canonical.sort();
            let mut pairs = Vec::new();
            for equals in by_canonical.chunk_by(|a, b| a.0 == b.0) {
                let all = equals.iter().flat_map(|a| equals.iter().map(|b| (a.1, b.1)));
                pairs.extend(all.filter(|(a, b)| a != b));
            }
            pairs.sort();
            pairs
        })
    }
}
