//! Finds one text in another, of any two widths, in time linear in their lengths.
//!
//! Most searches end after a few characters, sooner than a searcher could be built for the needle. So a search first
//! tries the places where the needle's first unit occurs, and builds a searcher only when several of those have failed.

use bytemuck::{Pod, cast_slice};
use hemi_base::Text;
use memchr::{memchr, memmem, memrchr};
use smallvec::SmallVec;

/// How many false starts are worth the cost of building a searcher.
const MAX_FALSE_STARTS: usize = 8;

/// <https://tc39.es/ecma262/#sec-stringindexof>
#[inline(always)]
pub fn first(haystack: Text, needle: Text, from: u32) -> Option<u32> {
    let rest = (from as usize <= haystack.len()).then(|| haystack.slice(from as usize..haystack.len()))?;
    in_text::<false>(rest, needle).map(|index| from + index as u32)
}

/// The last occurrence that starts at or before `from`.
#[inline]
pub fn last(haystack: Text, needle: Text, from: u32) -> Option<u32> {
    let end = haystack.len().min(from as usize + needle.len());
    in_text::<true>(haystack.slice(0..end), needle).map(|index| index as u32)
}

#[inline(always)]
fn in_text<const BACKWARD: bool>(haystack: Text, needle: Text) -> Option<usize> {
    match (haystack, needle) {
        _ if needle.len() > haystack.len() => None,
        _ if needle.is_empty() => Some(if BACKWARD { haystack.len() } else { 0 }),
        (Text::Latin1(haystack), Text::Latin1(&[byte])) => find_byte::<BACKWARD>(haystack, byte),
        (Text::Utf16(haystack), Text::Latin1(&[byte])) => in_units::<_, BACKWARD>(haystack, &[byte.into()]),
        (Text::Latin1(haystack), Text::Latin1(needle)) => in_units::<_, BACKWARD>(haystack, needle),
        (Text::Utf16(haystack), Text::Utf16(needle)) => in_units::<_, BACKWARD>(haystack, needle),
        (Text::Utf16(haystack), Text::Latin1(needle)) => in_other_width::<_, _, BACKWARD>(haystack, needle),
        (Text::Latin1(haystack), Text::Utf16(needle)) => in_other_width::<_, _, BACKWARD>(haystack, needle),
    }
}

#[inline(never)]
fn in_other_width<U, N, const BACKWARD: bool>(haystack: &[U], needle: &[N]) -> Option<usize>
where
    U: Pod + Eq + TryFrom<N>,
    N: Copy,
{
    let mut converted = SmallVec::<[U; 32]>::new();
    converted.extend(needle.iter().map_while(|&unit| U::try_from(unit).ok()));
    if converted.len() == needle.len() { in_units::<U, BACKWARD>(haystack, &converted) } else { None }
}

#[inline(always)]
fn find_byte<const BACKWARD: bool>(haystack: &[u8], byte: u8) -> Option<usize> {
    if BACKWARD { memrchr(byte, haystack) } else { memchr(byte, haystack) }
}

/// `needle` is neither empty nor longer than `haystack`.
fn in_units<U: Pod + Eq, const BACKWARD: bool>(haystack: &[U], needle: &[U]) -> Option<usize> {
    // In UTF-16 the smaller byte of a unit is mostly zero, and would be found everywhere.
    let byte = cast_slice::<U, u8>(&needle[..1]).iter().copied().max()?;
    let mut starts = 0..haystack.len() - needle.len() + 1;
    for _ in 0..MAX_FALSE_STARTS {
        let start = starts.start + find_byte::<BACKWARD>(cast_slice(&haystack[starts.clone()]), byte)? / size_of::<U>();
        // The last unit settles most false starts without a call.
        let candidate = &haystack[start..start + needle.len()];
        if candidate.last() == needle.last() && candidate == needle {
            return Some(start);
        }
        starts = if BACKWARD { starts.start..start } else { start + 1..starts.end };
    }
    let rest = &haystack[starts.start..starts.end + needle.len() - 1];
    with_searcher::<U, BACKWARD>(rest, needle).map(|index| starts.start + index)
}

#[inline(never)]
fn with_searcher<U: Pod + Eq, const BACKWARD: bool>(haystack: &[U], needle: &[U]) -> Option<usize> {
    let search = if BACKWARD { memmem::rfind } else { memmem::find };
    let offset = search(cast_slice(haystack), cast_slice(needle))?;
    if offset.is_multiple_of(size_of::<U>()) {
        Some(offset / size_of::<U>())
    } else if BACKWARD {
        let reversed: Vec<U> = needle.iter().rev().copied().collect();
        unit_by_unit(haystack.iter().rev(), &reversed).map(|index| haystack.len() - needle.len() - index)
    } else {
        unit_by_unit(haystack.iter(), needle)
    }
}

/// Knuth-Morris-Pratt, for when the needle's bytes turn up astride units. Searching the bytes again after each such
/// match would be quadratic.
#[cold]
fn unit_by_unit<'a, U: Eq + 'a>(mut haystack: impl Iterator<Item = &'a U>, needle: &[U]) -> Option<usize> {
    let advance = |borders: &[u32], mut matched: usize, unit: &U| {
        while matched > 0 && needle[matched] != *unit {
            matched = borders[matched - 1] as usize;
        }
        matched + usize::from(needle[matched] == *unit)
    };
    let mut borders = vec![0];
    for (index, unit) in needle[1..].iter().enumerate() {
        borders.push(advance(&borders, borders[index] as usize, unit) as u32);
    }
    let mut matched = 0;
    let last = haystack.position(|unit| {
        matched = advance(&borders, matched, unit);
        matched == needle.len()
    })?;
    Some(last + 1 - needle.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use hemi_base::TextBuf;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    /// Few units, whose bytes are easily mistaken for each other's.
    fn units(max_len: usize) -> impl Strategy<Value = Vec<u16>> {
        prop_oneof![vec(select(&[0, 1][..]), 0..max_len), vec(select(&[0, 1, 0x100, 0x101][..]), 0..max_len)]
    }

    proptest! {
        #[test]
        fn agrees_with_trying_every_place(haystack in units(300), needle in units(7), from in 0..300u32) {
            let places = || (0..=haystack.len() as u32).filter(|&at| haystack[at as usize..].starts_with(&needle));
            let widths = |units: &[u16]| [TextBuf::Utf16(units.to_vec()), TextBuf::from(Text::Utf16(units))];
            for (haystack, needle) in widths(&haystack).iter().flat_map(|it| widths(&needle).map(|other| (it, other))) {
                let (haystack, needle) = (haystack.as_text(), needle.as_text());
                prop_assert_eq!(first(haystack, needle, from), places().find(|&at| at >= from));
                prop_assert_eq!(last(haystack, needle, from), places().rfind(|&at| at <= from));
            }
        }
    }
}
