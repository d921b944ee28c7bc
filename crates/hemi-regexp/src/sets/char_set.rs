//! Exact sets of code points.
//!
//! Invariant: the ranges are sorted, and neither overlap nor touch, so equal sets are equal values.

use smallvec::SmallVec;
use std::fmt;
use std::ops::RangeInclusive;

pub(crate) const MAX_POINT: u32 = char::MAX as u32;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct CharSet {
    ranges: SmallVec<[(u32, u32); 4]>,
}

impl CharSet {
    pub fn range(first: u32, last: u32) -> CharSet {
        CharSet { ranges: smallvec::smallvec![(first, last)] }
    }

    /// The first and last member of each range.
    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.ranges
    }

    pub fn iter(&self) -> impl Iterator<Item = RangeInclusive<u32>> + Clone + '_ {
        self.ranges.iter().map(|&(first, last)| first..=last)
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub fn contains(&self, point: u32) -> bool {
        self.first_reaching(point).is_some_and(|(first, _)| first <= point)
    }

    pub fn overlaps(&self, range: RangeInclusive<u32>) -> bool {
        self.first_reaching(*range.start()).is_some_and(|(first, _)| first <= *range.end())
    }

    pub fn covers(&self, range: RangeInclusive<u32>) -> bool {
        self.first_reaching(*range.start()).is_some_and(|(first, last)| first <= *range.start() && last >= *range.end())
    }

    fn first_reaching(&self, point: u32) -> Option<(u32, u32)> {
        self.ranges.get(self.ranges.partition_point(|&(_, last)| last < point)).copied()
    }

    /// The members in `range`.
    pub fn within(&self, range: RangeInclusive<u32>) -> CharSet {
        let clipped = self.ranges.iter().map(|&(first, last)| (first.max(*range.start()), last.min(*range.end())));
        CharSet { ranges: clipped.filter(|(first, last)| first <= last).collect() }
    }

    pub fn complement(&self) -> CharSet {
        let starts = [0].into_iter().chain(self.ranges.iter().map(|&(_, last)| last + 1));
        let ends = self.ranges.iter().map(|&(first, _)| first).chain([MAX_POINT + 1]);
        CharSet {
            ranges: starts.zip(ends).filter(|(start, end)| start < end).map(|(start, end)| (start, end - 1)).collect(),
        }
    }

    pub fn complement_if(self, negated: bool) -> CharSet {
        if negated { self.complement() } else { self }
    }
}

/// The union of ranges in any order.
impl FromIterator<RangeInclusive<u32>> for CharSet {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<u32>>>(ranges: I) -> CharSet {
        let mut ranges: SmallVec<[(u32, u32); 4]> = ranges.into_iter().map(RangeInclusive::into_inner).collect();
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        CharSet { ranges }
    }
}

impl fmt::Debug for CharSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |point: u32| match point {
            0x21..0x7F => char::from(point as u8).to_string(),
            _ => format!("\\u{{{point:X}}}"),
        };
        let show_range = |&(first, last): &_| if first == last { show(first) } else { show(first) + "-" + &show(last) };
        write!(f, "[{}]", self.ranges.iter().map(show_range).collect::<String>())
    }
}
