//! Steps through the input, for the interpreter and for the cases that machine code hands back.

use crate::program::Class;
use crate::sets::Folding;
use hemi_base::CodeUnit;

pub(crate) const FIRST_LEAD: u32 = 0xD800;
pub(crate) const FIRST_TRAIL: u32 = 0xDC00;
pub(crate) const LAST_TRAIL: u32 = 0xDFFF;

pub(crate) fn max_unit(wide: bool) -> u32 {
    if wide { 0xFFFF } else { 0xFF }
}

#[inline(always)]
pub(crate) fn unit_at<U: CodeUnit>(input: &[U], at: usize) -> Option<u32> {
    input.get(at).map(|&unit| unit.into())
}

/// The code point of the surrogate pair that starts at `at`.
#[inline(always)]
fn pair_at<U: CodeUnit>(input: &[U], at: usize) -> Option<u32> {
    let lead = unit_at(input, at).filter(|lead| U::WIDE && (FIRST_LEAD..FIRST_TRAIL).contains(lead))?;
    let trail = unit_at(input, at + 1).filter(|trail| (FIRST_TRAIL..=LAST_TRAIL).contains(trail))?;
    Some(0x10000 + ((lead - FIRST_LEAD) << 10) + (trail - FIRST_TRAIL))
}

#[inline(always)]
pub(crate) fn splits_pair<U: CodeUnit>(input: &[U], at: usize) -> bool {
    pair_at(input, at.wrapping_sub(1)).is_some()
}

/// The character next to `at`, and the position beyond it.
#[inline(always)]
fn read<U: CodeUnit>(input: &[U], at: usize, backward: bool, pairs: bool) -> Option<(u32, usize)> {
    let span = |len: usize| if backward { (at.wrapping_sub(len), at.wrapping_sub(len)) } else { (at, at + len) };
    if pairs && let Some(point) = pair_at(input, span(2).0) {
        return Some((point, span(2).1));
    }
    Some((unit_at(input, span(1).0)?, span(1).1))
}

/// The position beyond the character next to `at`, if it is a member.
#[inline(always)]
pub(crate) fn step<U: CodeUnit>(input: &[U], at: usize, class: &Class, backward: bool) -> Option<usize> {
    read(input, at, backward, class.reads_pairs).filter(|&(point, _)| class.contains(point)).map(|(_, beyond)| beyond)
}

/// The position beyond a copy of `captured` next to `at`. An unset group, whose ends are equal, is an empty one.
pub(crate) fn step_over_copy<U: CodeUnit>(
    input: &[U],
    at: usize,
    captured: [u32; 2],
    backward: bool,
    folding: Option<Folding>,
    pairs: bool,
) -> Option<usize> {
    let original = input.get(captured[0] as usize..captured[1] as usize).unwrap_or_default();
    // Case folding keeps a character's length, so the copy is as long as the original.
    let start = if backward { at.checked_sub(original.len())? } else { at };
    let copy = input.get(start..start + original.len())?;
    let beyond = if backward { start } else { start + copy.len() };
    let is_equal = original == copy || folding.is_some_and(|folding| equal_folded(original, copy, folding));
    (is_equal && !(pairs && splits_pair(input, beyond))).then_some(beyond)
}

fn equal_folded<U: CodeUnit>(a: &[U], b: &[U], folding: Folding) -> bool {
    let read = |text, at| read(text, at, false, folding == Folding::Simple);
    let mut at = 0;
    while let (Some((a, next)), Some((b, _))) = (read(a, at), read(b, at)) {
        if a != b && folding.canonicalize(a) != folding.canonicalize(b) {
            return false;
        }
        at = next;
    }
    true
}
