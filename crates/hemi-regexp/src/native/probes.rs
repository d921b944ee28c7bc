//! Chooses what a vector scan tests, out of the sets that the first few units of a match lie in.
//!
//! A scan has room for only a few ranges, and may test a superset: `[RTrt]` takes two ranges as `[R-Tr-t]`, which
//! leaves room to test further units too.

use crate::sets::CharSet;
use hemi_asm::Probe;

/// A vector scan pays if it stops at fewer positions than the first share, and needs no more probes below the second.
const WORTH_SCANNING: f32 = 0.2;
const RARE_ENOUGH: f32 = 0.0005;
/// A probe that passes more than this share is of no use.
const TOO_COMMON: f32 = 0.5;

/// Roughly what share of prose and source code the members of `set` make up.
pub(super) fn share_of_text(set: &CharSet) -> f32 {
    let share = |unit: u32| match unit as u8 {
        b' ' => 0.15,
        b'a'..=b'z' => 0.025,
        b'\n' | b'!'..=b'~' => 0.004,
        _ => 0.0001,
    };
    set.within(0..=0x100).iter().flatten().map(share).sum()
}

/// A superset of the units at `offset`.
pub(super) struct Candidate {
    pub offset: u8,
    pub set: CharSet,
    share: f32,
}

/// `set` with ever more of its gaps filled, the rarest first.
fn supersets(offset: u8, set: &CharSet) -> impl Iterator<Item = Candidate> {
    let gaps = set.ranges().windows(2).map(|pair| pair[0].1 + 1..=pair[1].0 - 1);
    let mut gaps: Vec<_> = gaps.map(|gap| (share_of_text(&CharSet::range(*gap.start(), *gap.end())), gap)).collect();
    gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (len, share) = (set.ranges().len(), share_of_text(set));
    (len.saturating_sub(Probe::MAX_RANGES)..len).filter_map(move |count| {
        let share = share + gaps[..count].iter().map(|gap| gap.0).sum::<f32>();
        let filled = || set.iter().chain(gaps[..count].iter().map(|gap| gap.1.clone())).collect();
        (share < TOO_COMMON).then(|| Candidate { offset, set: filled(), share: share.max(f32::EPSILON) })
    })
}

/// Each step spends ranges where they rule out the most. The result is empty if a scan would not pay.
pub(super) fn choose(prefix: &[CharSet]) -> Vec<Candidate> {
    let mut candidates: Vec<_> = (0..).zip(prefix).flat_map(|(offset, set)| supersets(offset, set)).collect();
    let mut chosen: Vec<Candidate> = Vec::new();
    let stops = |chosen: &[Candidate]| chosen.iter().map(|it| it.share).product::<f32>();
    while stops(&chosen) > RARE_ENOUGH {
        let room = Probe::MAX_RANGES - chosen.iter().map(|it| it.set.ranges().len()).sum::<usize>();
        let worth = |new: &Candidate| {
            let old = chosen.iter().find(|old| old.offset == new.offset);
            let (share, ranges) = old.map_or((1.0, 0), |old| (old.share, old.set.ranges().len()));
            let cost = new.set.ranges().len().checked_sub(ranges).filter(|cost| (1..=room).contains(cost))?;
            Some((share / new.share).ln() / cost as f32)
        };
        let offers = candidates.iter().enumerate().filter_map(|(index, it)| Some((index, worth(it)?)));
        let Some((index, _)) = offers.min_by(|a, b| b.1.total_cmp(&a.1)) else { break };
        let best = candidates.remove(index);
        chosen.retain(|old| old.offset != best.offset);
        chosen.push(best);
    }
    if stops(&chosen) < WORTH_SCANNING { chosen } else { Vec::new() }
}
