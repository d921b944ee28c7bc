//! A weak hash set of cells that never move: the atom table, and the table of shape transitions.

use crate::cell::{cell, pair};
use crate::{Kind, Value, Vm};
use hemi_heap::Cage;

cell! {
    /// Open addressing over pairs of a hash and a cell, at most half full.
    pub(crate) struct InternSet: Value::INTERNAL_TAG; {
        MASK = 8 => mask, set_mask: u32;
        LEN = 12 => len: u32;
    }
}

const SLOTS: u32 = 16;

impl InternSet {
    pub(crate) fn new(vm: &mut Vm, capacity: u32) -> InternSet {
        let set = InternSet(vm.allocate_fixed(Kind::InternSet, SLOTS + capacity * 8));
        set.set_mask(vm, capacity - 1);
        set
    }

    #[inline(always)]
    pub(crate) fn find(self, vm: &Vm, hash: u32, is_match: impl Fn(u32) -> bool) -> Option<u32> {
        let (mask, mut index) = (self.mask(vm), hash);
        loop {
            let slot: u64 = vm.cage().read(self.0 + SLOTS + (index & mask) * 8);
            let cell = (slot >> 32) as u32;
            if cell == 0 {
                return None;
            }
            if slot as u32 == hash && is_match(cell) {
                return Some(cell);
            }
            index = index.wrapping_add(1);
        }
    }

    /// The result is the set to use from now on.
    #[must_use]
    pub(crate) fn insert(self, vm: &mut Vm, hash: u32, cell: u32) -> InternSet {
        let mut set = self;
        if self.len(vm) > self.mask(vm) / 2 {
            set = InternSet::new(vm, (self.mask(vm) + 1) * 4);
            self.members(vm.cage()).for_each(|(hash, cell)| set.put(vm.cage(), hash, cell));
        }
        set.put(vm.cage(), hash, cell);
        set
    }

    fn put(self, cage: &Cage, hash: u32, cell: u32) {
        let mask: u32 = cage.read(self.0 + InternSet::MASK);
        let mut slots = (0..).map(|step| self.0 + SLOTS + (hash.wrapping_add(step) & mask) * 8);
        let free = slots.find(|&slot| cage.read::<u64>(slot) == 0).expect("the set is at most half full");
        cage.write(free, pair(hash, cell));
        cage.write(self.0 + InternSet::LEN, cage.read::<u32>(self.0 + InternSet::LEN) + 1);
    }

    fn members(self, cage: &Cage) -> impl Iterator<Item = (u32, u32)> {
        let slots = (self.0 + SLOTS..self.0 + cage.read::<u32>(self.0)).step_by(8);
        slots.map(|slot| (cage.read(slot), cage.read(slot + 4))).filter(|&(_, cell)| cell != 0)
    }

    pub(crate) fn retain(self, cage: &Cage, is_live: impl Fn(u32) -> bool) {
        let live: Vec<_> = self.members(cage).filter(|&(_, cell)| is_live(cell)).collect();
        cage.fill(self.0 + InternSet::LEN, cage.read::<u32>(self.0) - InternSet::LEN, 0);
        live.into_iter().for_each(|(hash, cell)| self.put(cage, hash, cell));
    }
}
