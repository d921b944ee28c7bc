//! A sort that can be interrupted.

use crate::{Guard, Halt};

/// Longer runs are split at the median first.
const STEP: usize = 1 << 20;

/// It is not stable.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Copy, guard: &Guard) -> Result<(), Halt> {
    guard.check()?;
    if items.len() <= STEP {
        items.sort_unstable_by_key(key);
        return Ok(());
    }
    let (below, _, above) = items.select_nth_unstable_by_key(items.len() / 2, key);
    sort_by_key(below, key, guard)?;
    sort_by_key(above, key, guard)
}
