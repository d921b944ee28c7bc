//! The value slots of ephemerons, by the unreached key that they wait for. Waking them one by one keeps chains linear.

use hashbrown::HashMap;

/// Bits in the filter, which stays in the processor's cache when the table does not.
const FILTER_LEN: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Waiting {
    /// Most keys are in one table only, so a key's newest slot is here. With it is a link to its others.
    newest: HashMap<u32, Link>,
    others: Vec<Link>,
    /// Set for every key. Every cell that is reached is asked for, and few are keys.
    filter: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Link {
    slot: u32,
    /// An index in `others`, or one beyond any.
    next: u32,
}

fn filter_place(key: u32) -> (usize, u64) {
    let bit = (key >> 3) as usize % FILTER_LEN;
    (bit / 64, 1 << (bit % 64))
}

impl Waiting {
    pub fn add(&mut self, key: u32, slot: u32) {
        let (word, bit) = filter_place(key);
        self.filter.resize(FILTER_LEN / 64, 0);
        self.filter[word] |= bit;
        let older = |link: &mut Link| {
            self.others.push(*link);
            *link = Link { slot, next: self.others.len() as u32 - 1 };
        };
        self.newest.entry(key).and_modify(older).or_insert(Link { slot, next: u32::MAX });
    }

    #[inline(always)]
    pub fn may_have(&self, key: u32) -> bool {
        let (word, bit) = filter_place(key);
        self.filter.get(word).is_some_and(|bits| bits & bit != 0)
    }

    pub fn take(&mut self, key: u32) -> impl Iterator<Item = u32> {
        let links =
            std::iter::successors(self.newest.remove(&key), |link| self.others.get(link.next as usize).copied());
        links.map(|link| link.slot)
    }
}
