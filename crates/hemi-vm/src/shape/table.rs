//! The property names of a chain of shapes, in order.
//!
//! Invariant: entries never change once written. A shape that sees all of a table's entries may append to it; any
//! other must copy it first.

use crate::cell::{Field, cell, header, pair};
use crate::immortal::EMPTY_PROPERTY_TABLE;
use crate::{Attributes, Kind, Name, Vm};

cell! {
    /// Entries of a name and its attributes. A large table is followed by an open-addressed index of twice as many
    /// `u16`s, each an entry's number plus one.
    pub(crate) struct PropertyTable; {
        USED = 8 => used, set_used: u32;
        CAPACITY = 12 => capacity: u32;
    }
}

/// Up to this many entries are searched in order.
const MAX_LINEAR: u32 = 8;

impl PropertyTable {
    pub(crate) const ENTRIES: u32 = 16;
    pub(super) const EMPTY: PropertyTable = PropertyTable(EMPTY_PROPERTY_TABLE);

    pub(super) fn new(vm: &mut Vm, capacity: u32) -> PropertyTable {
        let capacity = capacity.next_power_of_two().max(4);
        let size = PropertyTable::ENTRIES + capacity * if capacity > MAX_LINEAR { 12 } else { 8 };
        let cell = vm.allocate_zeroed(size);
        vm.cage().write(cell, header(size, Kind::PropertyTable, 0));
        vm.cage().write(cell + PropertyTable::USED, pair(0, capacity));
        PropertyTable(cell)
    }

    #[inline(always)]
    pub(super) fn get(self, vm: &Vm, index: u32) -> (Name, Attributes) {
        let entry: u64 = vm.cage().load(self.0, PropertyTable::ENTRIES + index * 8);
        (Name(entry as u32), Attributes::from_bits_retain((entry >> 32) as u8))
    }

    /// The offsets of the index's slots, in the order that `name` probes them.
    #[inline(always)]
    fn probes(self, vm: &Vm, name: Name) -> impl Iterator<Item = u32> + use<> {
        let capacity = self.capacity(vm);
        let first = name.0.wrapping_mul(0x9E37_79B1) >> 16;
        (first..).map(move |probe| PropertyTable::ENTRIES + capacity * 8 + (probe & (capacity * 2 - 1)) * 2)
    }

    /// Looks among the first `len` entries.
    #[inline]
    pub(super) fn find(self, vm: &Vm, name: Name, len: u32) -> Option<u32> {
        let is_match = |&index: &u32| self.get(vm, index).0 == name;
        if len <= MAX_LINEAR {
            return (0..len).find(is_match);
        }
        let indices = self.probes(vm, name).map_while(|slot| vm.cage().load::<u16>(self.0, slot).checked_sub(1));
        indices.map(u32::from).find(is_match).filter(|&index| index < len)
    }

    pub(super) fn push(self, vm: &Vm, name: Name, attributes: Attributes) {
        let index = self.used(vm);
        // Names are never young, so this needs no barrier.
        pair(name.0, attributes.bits().into()).store(vm.cage(), self.0, PropertyTable::ENTRIES + index * 8);
        self.set_used(vm, index + 1);
        if self.capacity(vm) > MAX_LINEAR
            && let Some(slot) = self.probes(vm, name).find(|&slot| vm.cage().load::<u16>(self.0, slot) == 0)
        {
            vm.cage().store(self.0, slot, index as u16 + 1);
        }
    }

    /// A table of the first `len` entries, with attributes changed by `change`, and room for one more.
    pub(super) fn copy(self, vm: &mut Vm, len: u32, change: impl Fn(&Vm, Name, Attributes) -> Attributes) -> Self {
        let copy = PropertyTable::new(vm, len + 1);
        for index in 0..len {
            let (name, attributes) = self.get(vm, index);
            copy.push(vm, name, change(vm, name, attributes));
        }
        copy
    }

    /// A table of the first `len` entries and one more.
    pub(super) fn extended(self, vm: &mut Vm, len: u32, name: Name, attributes: Attributes) -> PropertyTable {
        let can_append = self.used(vm) == len && len < self.capacity(vm);
        let table = if can_append { self } else { self.copy(vm, len, |_, _, attributes| attributes) };
        table.push(vm, name, attributes);
        table
    }
}
