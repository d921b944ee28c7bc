//! The cell that holds an object's indexed properties.
//!
//! Dense elements are a run of values that may start anywhere in the cell, so `shift` and `unshift` move nothing.
//! Sparse ones are a hash table behind a cell whose length is zero, so a fast path needs only a bounds check.

use crate::cell::{Field, cell, header, pair, plain_field};
use crate::immortal::EMPTY_ELEMENTS;
use crate::{Attributes, Kind, Table, Value, Vm};

bitflags::bitflags! {
    /// What dense elements may hold besides int32s. Only overwriting or reading them all takes bits away.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Contents: u8 {
        const DOUBLES = 1;
        /// Anything that is not a number. Without this the collector skips the elements.
        const OTHERS = 2;
        const HOLES = 4;
    }
}

plain_field! {
    Contents: Contents::from_bits_retain, |flags: Contents| flags.bits();
}

impl Contents {
    #[inline(always)]
    fn of(value: Value) -> Contents {
        match value {
            _ if value.is_int() => Contents::empty(),
            _ if value.is_number() => Contents::DOUBLES,
            Value::HOLE => Contents::HOLES,
            _ => Contents::OTHERS,
        }
    }
}

cell! {
    /// Slots outside the run hold leftovers that nothing reads.
    pub struct Elements; {
        SIZE = 0 => size: u32;
        TABLE = 0 => table, pub(super) set_table: Table;
        KIND = 4 => kind_byte: u8;
        CONTENTS = 5 => pub contents, set_contents: Contents;
        /// The attributes that sealing or freezing took from every dense element.
        WITHHELD = 6 => pub(crate) withheld, pub(super) set_withheld: Attributes;
        LEN = 8 => pub len, set_len: u32;
        /// The byte offset of element 0.
        START = 12 => start, set_start: u32;
    }
}

impl Elements {
    pub const VALUES: u32 = 16;
    pub const EMPTY: Elements = Elements(EMPTY_ELEMENTS);
    /// An index beyond this is sparse.
    pub const MAX_DENSE: u32 = 1 << 27;

    /// No elements, and room for `capacity` after a gap of `front`.
    #[inline(always)]
    pub(super) fn new(vm: &mut Vm, front: u32, capacity: u32) -> Elements {
        let size = Elements::VALUES + (front + capacity) * 8;
        let cell = vm.allocate(size);
        vm.cage().write(cell, header(size, Kind::Elements, 0));
        vm.cage().write(cell + Elements::LEN, pair(0, Elements::VALUES + front * 8));
        Elements(cell)
    }

    /// `get` may not allocate.
    #[inline(always)]
    pub(crate) fn from_fn(vm: &mut Vm, len: u32, get: impl Fn(&Vm, u32) -> Value) -> Elements {
        if len == 0 {
            return Elements::EMPTY;
        }
        let elements = Elements::new(vm, 0, len);
        let mut contents = Contents::empty();
        for index in 0..len {
            let value = get(vm, index);
            contents |= Contents::of(value);
            vm.cage().write(elements.0 + Elements::VALUES + index * 8, value.bits());
        }
        elements.set_contents(vm, contents);
        elements.set_len(vm, len);
        elements
    }

    /// `len` elements from `from`, in a new cell with room for `capacity` after a gap of `front`.
    #[inline]
    pub(super) fn copy(self, vm: &mut Vm, from: u32, len: u32, front: u32, capacity: u32) -> Elements {
        let copy = Elements::new(vm, front, capacity);
        vm.cage().copy(self.slot(vm, from), copy.slot(vm, 0), len * 8);
        copy.set_contents(vm, self.contents(vm));
        copy.set_len(vm, len);
        copy
    }

    pub(super) fn new_sparse(vm: &mut Vm, table: Table) -> Elements {
        let cell = vm.allocate(Elements::VALUES);
        vm.cage().write_slice(cell, &[header(table.0, Kind::SparseElements, 0), pair(0, Elements::VALUES)]);
        Elements(cell)
    }

    #[inline(always)]
    pub(crate) fn sparse(self, vm: &Vm) -> Option<Table> {
        (self.kind_byte(vm) == Kind::SparseElements as u8).then(|| self.table(vm))
    }

    #[inline(always)]
    pub(crate) fn is_vacant(self, vm: &Vm) -> bool {
        self.len(vm) == 0 && self.sparse(vm).is_none()
    }

    /// How far dense elements can grow in place.
    #[inline(always)]
    pub(super) fn capacity(self, vm: &Vm) -> u32 {
        (self.size(vm) - self.start(vm)) / 8
    }

    #[inline(always)]
    pub(super) fn front_room(self, vm: &Vm) -> u32 {
        (self.start(vm) - Elements::VALUES) / 8
    }

    #[inline(always)]
    fn slot(self, vm: &Vm, index: u32) -> u32 {
        self.0 + self.start(vm) + index * 8
    }

    /// The hole if there is no such dense element.
    #[inline(always)]
    pub fn get(self, vm: &Vm, index: u32) -> Value {
        if index < self.len(vm) { Value::load(vm.cage(), self.0, self.start(vm) + index * 8) } else { Value::HOLE }
    }

    /// Overwrites a dense element, with no regard for attributes.
    #[inline(always)]
    pub fn set(self, vm: &Vm, index: u32, value: Value) {
        debug_assert!(index < self.len(vm));
        if !value.is_int() {
            self.set_contents(vm, self.contents(vm) | Contents::of(value));
        }
        value.store(vm.cage(), self.0, self.start(vm) + index * 8);
    }

    /// Overwrites a range of dense elements, with no regard for attributes.
    #[inline]
    pub fn fill(self, vm: &Vm, range: std::ops::Range<u32>, value: Value) {
        if range.is_empty() {
            return;
        }
        debug_assert!(range.end <= self.len(vm));
        let (start, count) = (self.slot(vm, range.start), range.end - range.start);
        let kept = if count == self.len(vm) { Contents::empty() } else { self.contents(vm) };
        self.set_contents(vm, kept | Contents::of(value));
        vm.cage().write_all(start, std::iter::repeat_n(value.bits(), count as usize));
        if !value.is_number() {
            vm.cage().dirty_range(start, count * 8);
        }
    }

    /// Overwrites an element that is there and writable.
    #[inline(always)]
    pub(crate) fn try_replace(self, vm: &Vm, index: u32, value: Value) -> bool {
        let can_write = !self.get(vm, index).is_hole() && !self.withheld(vm).contains(Attributes::WRITABLE);
        if can_write {
            self.set(vm, index, value);
        }
        can_write
    }

    /// There must be room.
    #[inline(always)]
    pub(super) fn push(self, vm: &Vm, value: Value) {
        let len = self.len(vm);
        self.set_len(vm, len + 1);
        self.set(vm, len, value);
    }

    /// Shortens, or lengthens with holes within the capacity.
    #[inline]
    pub(super) fn resize(self, vm: &Vm, len: u32) {
        let old = self.len(vm);
        if len > old {
            vm.cage().fill(self.slot(vm, old), (len - old) * 8, 0);
            self.set_contents(vm, self.contents(vm) | Contents::HOLES);
        }
        if len != old {
            self.set_len(vm, len);
        }
    }

    /// Drops the first `count` elements.
    #[inline]
    pub(super) fn drop_front(self, vm: &Vm, count: u32) {
        self.set_start(vm, self.start(vm) + count * 8);
        self.set_len(vm, self.len(vm) - count);
    }

    /// Adds `count` slots at the front, within the room there. The caller fills them before it allocates.
    #[inline]
    pub(super) fn grow_front(self, vm: &Vm, count: u32) {
        self.set_start(vm, self.start(vm) - count * 8);
        self.set_len(vm, self.len(vm) + count);
    }

    /// Adds `count` slots at the end, within the capacity. The caller fills them before it allocates.
    #[inline]
    pub(super) fn grow_back(self, vm: &Vm, count: u32) {
        self.set_len(vm, self.len(vm) + count);
    }

    /// Copies `count` elements from `source`, which may be these, to `to`. Both ranges must be in use.
    #[inline]
    pub fn copy_from(self, vm: &Vm, to: u32, source: Elements, from: u32, count: u32) {
        debug_assert!(to + count <= self.len(vm) && from + count <= source.len(vm));
        if count == 0 {
            return;
        }
        vm.cage().copy(source.slot(vm, from), self.slot(vm, to), count * 8);
        self.set_contents(vm, self.contents(vm) | source.contents(vm));
        if source.contents(vm).contains(Contents::OTHERS) {
            vm.cage().dirty_range(self.slot(vm, to), count * 8);
        }
    }

    pub fn reverse(self, vm: &Vm) {
        let (cage, start, len) = (vm.cage(), self.slot(vm, 0), self.len(vm));
        for index in 0..len / 2 {
            let (low, high) = (start + index * 8, start + (len - 1 - index) * 8);
            let first: u64 = cage.read(low);
            cage.write(low, cage.read::<u64>(high));
            cage.write(high, first);
        }
        if self.contents(vm).contains(Contents::OTHERS) {
            cage.dirty_range(start, len * 8);
        }
    }

    /// The first index in `range`, which must be in use, of an element with the same bits as `value`.
    #[inline]
    pub fn position(self, vm: &Vm, range: std::ops::Range<u32>, value: Value) -> Option<u32> {
        // SAFETY: elements are aligned, and nothing writes while this function runs.
        let words: &[u64] = unsafe { vm.cage().slice(self.0, self.start(vm) + range.start * 8, range.len() as u32) };
        // Comparing lower halves, with no branch within a group, takes a few vector instructions.
        let may_match =
            |group: &[u64; 16]| group.iter().fold(false, |found, &it| found | (it as u32 == value.payload()));
        let is_match = |&word: &u64| word == value.bits();
        let (groups, rest) = words.as_chunks();
        if groups.is_empty() {
            return rest.iter().position(is_match).map(|index| range.start + index as u32);
        }
        let mut candidates = groups.iter().enumerate().filter(|(_, group)| may_match(group));
        let found = candidates.find_map(|(index, group)| Some(index * 16 + group.iter().position(is_match)?));
        found
            .or_else(|| Some(groups.len() * 16 + rest.iter().position(is_match)?))
            .map(|index| range.start + index as u32)
    }

    /// Whether any element is missing. [`Contents::HOLES`] says only that one may be, so this corrects it.
    #[inline]
    pub fn has_holes(self, vm: &Vm) -> bool {
        if self.contents(vm).contains(Contents::HOLES) && self.position(vm, 0..self.len(vm), Value::HOLE).is_none() {
            self.set_contents(vm, self.contents(vm) - Contents::HOLES);
        }
        self.contents(vm).contains(Contents::HOLES)
    }

    /// The dense elements, holes included.
    #[inline]
    pub fn iter(self, vm: &Vm) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + '_ {
        let start = self.slot(vm, 0);
        (0..self.len(vm)).map(move |index| Value::from_bits(vm.cage().read(start + index * 8)))
    }
}
