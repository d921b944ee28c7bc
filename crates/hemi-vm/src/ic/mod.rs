//! Inline caches. Feedback is data, so every tier reads the same entries and no code is ever patched.
//!
//! A [`Handler`] says how to access one property on objects of one shape. A site holds one (monomorphic), points to
//! up to four (polymorphic), or defers to a table keyed by shape and name (megamorphic). Keyed accesses and builtins
//! use that table directly.
//!
//! Invariant: a handler names only cells that never move, so caches need no write barrier.

mod copy;
mod get;
mod global;
mod predict;
mod set;
mod validity;

pub use get::GetKind;
pub(crate) use get::{get_indexed, get_keyed, get_missing_element, get_named, has, has_own, peek, quick_get};
pub use predict::Prediction;
pub use set::SetKind;
pub(crate) use set::{define, define_keyed, define_named, quick_set, set, set_keyed, set_named};
pub use validity::{Protector, ValueCell};

use crate::cell::pair;
use crate::immortal::{MEGAMORPHIC_CACHE, MEGAMORPHIC_CACHE_SIZE};
use crate::{Kind, Name, Vm};
use hashbrown::HashMap;
use hemi_heap::Cage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    /// The shape plus a [`GetKind`] or [`SetKind`] in the low three bits, so one comparison checks both.
    pub tag: u32,
    pub data: u32,
}

impl Handler {
    pub const NONE: Handler = Handler { tag: 0, data: 0 };
    /// The tag of a site whose data is a cell of handlers.
    pub const POLYMORPHIC: u32 = 1;
    /// The tag of a site whose data is the name to look up.
    pub const MEGAMORPHIC: u32 = 2;
    pub const KIND_MASK: u32 = 7;
    pub const MAX_POLYMORPHIC: u32 = 4;

    #[inline(always)]
    pub fn shape(self) -> u32 {
        self.tag & !Handler::KIND_MASK
    }

    #[inline(always)]
    pub fn kind(self) -> u32 {
        self.tag & Handler::KIND_MASK
    }
}

/// The cage offset of a [`Handler`].
#[derive(Clone, Copy, Debug)]
pub struct Site(pub(crate) u32);

impl Site {
    #[inline(always)]
    pub fn load(self, cage: &Cage) -> Handler {
        Handler { tag: cage.read(self.0), data: cage.read(self.0 + 4) }
    }

    #[inline(always)]
    pub(crate) fn store(self, cage: &Cage, handler: Handler) {
        cage.write(self.0, pair(handler.tag, handler.data));
    }

    #[inline(always)]
    fn alternatives(cell: u32) -> impl Iterator<Item = Site> {
        (0..Handler::MAX_POLYMORPHIC).map(move |index| Site(cell + 8 + index * 8))
    }

    /// The shapes that the site has seen. `None` if there were too many.
    pub fn shapes(self, vm: &Vm) -> Option<Vec<u32>> {
        let own = self.load(vm.cage());
        let handlers: Vec<_> = match own.tag {
            Handler::MEGAMORPHIC => return None,
            Handler::POLYMORPHIC => Site::alternatives(own.data).map(|site| site.load(vm.cage())).collect(),
            _ => vec![own],
        };
        Some(handlers.into_iter().map(Handler::shape).filter(|&shape| shape != 0).collect())
    }

    /// The site's handler for `shape`, in any of its states.
    #[inline(always)]
    fn find(self, vm: &Vm, access: Access, shape: u32) -> Option<Handler> {
        let own = self.load(vm.cage());
        match own.tag {
            _ if own.shape() == shape => Some(own),
            Handler::MEGAMORPHIC => vm.probe(access, shape, Name(own.data)),
            Handler::POLYMORPHIC => {
                Site::alternatives(own.data).map(|site| site.load(vm.cage())).find(|other| other.shape() == shape)
            }
            _ => None,
        }
    }

    fn record(self, vm: &mut Vm, name: Name, new: Handler) {
        let can_hold = |handler: Handler| handler.tag == 0 || handler.shape() == new.shape();
        let own = self.load(vm.cage());
        match own.tag {
            Handler::MEGAMORPHIC => {}
            Handler::POLYMORPHIC => {
                let same_shape = Site::alternatives(own.data).find(|site| site.load(vm.cage()).shape() == new.shape());
                match same_shape.or_else(|| Site::alternatives(own.data).find(|site| can_hold(site.load(vm.cage())))) {
                    Some(site) => site.store(vm.cage(), new),
                    None => self.store(vm.cage(), Handler { tag: Handler::MEGAMORPHIC, data: name.0 }),
                }
            }
            _ if can_hold(own) => self.store(vm.cage(), new),
            _ => {
                let cell = vm.allocate_fixed(Kind::Polymorphic, 8 + Handler::MAX_POLYMORPHIC * 8);
                // The allocation may have cleared the site.
                let handlers = [self.load(vm.cage()), new];
                Site::alternatives(cell).zip(handlers).for_each(|(site, handler)| site.store(vm.cage(), handler));
                self.store(vm.cage(), Handler { tag: Handler::POLYMORPHIC, data: cell });
            }
        }
    }
}

/// Added to the name to make the megamorphic cache's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Get = 0,
    Set = 1,
}

/// An entry of the megamorphic cache is a handler and then its key. Its offset is
/// `((shape ^ key * 4) * MULTIPLIER >> SHIFT) & mask`.
pub mod megamorphic {
    pub const KEY: u32 = 8;
    pub const ENTRY_SIZE: u32 = 16;
    pub const MULTIPLIER: u32 = 0x9E37_79B1;
    pub const SHIFT: u32 = 14;
}

#[repr(C)]
pub(crate) struct Caches {
    /// The part of the megamorphic cache that is in use starts small, so that a small script touches one page of it.
    pub(crate) megamorphic_mask: u32,
    insertions: u32,
    /// By name: the cells and shapes that rely on no prototype changing that property.
    dependents: HashMap<u32, Vec<u32>>,
}

impl Default for Caches {
    fn default() -> Caches {
        Caches { megamorphic_mask: 4096 - megamorphic::ENTRY_SIZE, insertions: 0, dependents: HashMap::new() }
    }
}

impl Vm {
    #[inline(always)]
    fn megamorphic_entry(&self, shape: u32, key: u32) -> u32 {
        let hash = (shape ^ key << 2).wrapping_mul(megamorphic::MULTIPLIER) >> megamorphic::SHIFT;
        MEGAMORPHIC_CACHE + (hash & self.caches.megamorphic_mask)
    }

    #[inline(always)]
    fn probe(&self, access: Access, shape: u32, name: Name) -> Option<Handler> {
        let key = name.0 + access as u32;
        let entry = self.megamorphic_entry(shape, key);
        let handler = Site(entry).load(self.cage());
        (handler.shape() == shape && self.cage().read::<u32>(entry + megamorphic::KEY) == key).then_some(handler)
    }

    fn remember(&mut self, access: Access, name: Name, handler: Handler) {
        let size = self.caches.megamorphic_mask + megamorphic::ENTRY_SIZE;
        self.caches.insertions = self.caches.insertions.saturating_add(1);
        if self.caches.insertions > size / megamorphic::ENTRY_SIZE && size < MEGAMORPHIC_CACHE_SIZE {
            // Entries left in their old places are still true; most are just not found any more.
            self.caches.megamorphic_mask = size * 4 - megamorphic::ENTRY_SIZE;
        }
        let key = name.0 + access as u32;
        let entry = self.megamorphic_entry(handler.shape(), key);
        Site(entry).store(self.cage(), handler);
        self.cage().write(entry + megamorphic::KEY, key);
    }

    /// The shapes on which the megamorphic cache has lately seen `name` accessed, if there are any and not too many.
    pub fn shapes_with(&self, access: Access, name: Name) -> Option<Vec<u32>> {
        let entries = (MEGAMORPHIC_CACHE..=MEGAMORPHIC_CACHE + self.caches.megamorphic_mask)
            .step_by(megamorphic::ENTRY_SIZE as usize);
        let matching =
            entries.filter(|entry| self.cage().read::<u32>(entry + megamorphic::KEY) == name.0 + access as u32);
        let mut shapes: Vec<_> = matching.map(|entry| Site(entry).load(self.cage()).shape()).collect();
        shapes.sort_unstable();
        shapes.dedup();
        (1..=Handler::MAX_POLYMORPHIC as usize).contains(&shapes.len()).then_some(shapes)
    }

    /// The cache keeps nothing alive, so a major collection empties it.
    pub(crate) fn clear_megamorphic_cache(&mut self) {
        self.cage().fill(MEGAMORPHIC_CACHE, self.caches.megamorphic_mask + megamorphic::ENTRY_SIZE, 0);
    }
}
