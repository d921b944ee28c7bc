//! A hash table that remembers insertion order. It stores Maps, Sets, WeakMaps, dictionary-mode properties and
//! sparse elements.
//!
//! Entries are appended, and chained from their bucket. Removing one leaves a gap; when the entries run out, the live
//! ones move to a new table. The old one then stays as it was and names its successor, which is how an iterator finds
//! its place again.

use crate::cell::{Field, HASH_MASK, cell, header, header_rest};
use crate::{Attributes, JsResult, Kind, Name, Value, Vm};

cell! {
    pub struct Table: Value::INTERNAL_TAG; {
        KIND = 4 => kind: Kind;
        IS_CLEARED = 5 => is_cleared, set_cleared: bool;
        /// One less than the number of buckets, which is also the number of entries there is room for.
        MASK = 8 => mask, set_mask: u32;
        /// Entries so far, gaps included.
        USED = 12 => pub used, set_used: u32;
        LEN = 16 => pub len, set_len: u32;
        SUCCESSOR = 20 => successor, set_successor: Option<Table>;
    }
}

/// The place of an entry, as a byte offset in its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry(pub(crate) u32);

impl Entry {
    pub const KEY: u32 = 0;
    pub const VALUE: u32 = 8;
    /// The next entry of the chain. In a gap: zero, or an index up to which only gaps follow.
    pub const NEXT: u32 = 16;
    /// The hash in 24 bits, then the attributes. The top bit is set, so the collector takes the word for a number.
    pub const META: u32 = 20;
    pub const SIZE: u32 = 24;
}

const META_MARK: u32 = 1 << 31;

/// A key in the form that tables compare, with its hash.
#[derive(Clone, Copy)]
pub struct HashedKey {
    value: Value,
    hash: u32,
    /// Whether keys with other bits can be equal to it.
    by_content: bool,
}

impl HashedKey {
    /// Multiplying by this spreads the bits of a number into the top 24.
    pub const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

    /// Keys are equal by SameValueZero.
    #[inline(always)]
    pub fn new(vm: &mut Vm, value: Value) -> HashedKey {
        if value.is_int() {
            HashedKey::of_bits(vm, value)
        } else if let Some(object) = value.as_object() {
            HashedKey { value, hash: object.identity_hash(vm), by_content: false }
        } else if let Some(string) = value.as_string() {
            HashedKey { value, hash: string.hash(vm), by_content: true }
        } else {
            HashedKey::of_rare(vm, value)
        }
    }

    /// The key as a table stores it: -0 has become 0.
    #[inline(always)]
    pub fn value(self) -> Value {
        self.value
    }

    fn of_rare(vm: &Vm, value: Value) -> HashedKey {
        if let Some(bigint) = value.as_bigint() {
            return HashedKey { value, hash: bigint.hash(vm), by_content: true };
        }
        match (value.as_symbol(), value.as_number()) {
            (Some(symbol), _) => HashedKey { value, hash: header_rest(vm.cage(), symbol.0), by_content: false },
            // Adding zero turns -0 into 0.
            (_, Some(number)) => HashedKey::of_bits(vm, Value::number(number + 0.0)),
            _ => HashedKey::of_bits(vm, value),
        }
    }

    #[inline(always)]
    fn of_bits(vm: &Vm, value: Value) -> HashedKey {
        let mixed = (value.bits() ^ vm.hash_seed).wrapping_mul(HashedKey::MULTIPLIER);
        let hash = ((mixed ^ mixed >> 32).wrapping_mul(HashedKey::MULTIPLIER) >> 40) as u32;
        HashedKey { value, hash, by_content: false }
    }

    /// For tables whose keys are all names.
    #[inline(always)]
    pub(crate) fn of_name(vm: &Vm, name: Name) -> HashedKey {
        HashedKey { value: name.to_value(vm), hash: name.hash(vm), by_content: false }
    }

    #[inline(always)]
    pub(crate) fn of_index(vm: &Vm, index: u32) -> HashedKey {
        HashedKey::of_bits(vm, index.into())
    }
}

impl Table {
    pub const BUCKETS: u32 = 24;
    pub const BUCKET_SIZE: u32 = 4;
    /// What V8 allows in a Map.
    pub const MAX_LEN: u32 = 1 << 24;

    pub fn new(vm: &mut Vm, capacity: u32) -> Table {
        Table::allocate(vm, Kind::Table, capacity)
    }

    /// A table that keeps a value alive only while something else keeps its key, an object or a symbol, alive.
    pub fn new_weak(vm: &mut Vm) -> Table {
        Table::allocate(vm, Kind::WeakTable, 0)
    }

    #[inline]
    fn allocate(vm: &mut Vm, kind: Kind, capacity: u32) -> Table {
        let capacity = capacity.next_power_of_two().max(4);
        let size = Table::entry_offset(capacity - 1, capacity);
        let table = Table(vm.allocate(size));
        vm.cage().fill(table.0, Table::BUCKETS + capacity * 4, 0);
        vm.cage().write(table.0, header(size, kind, 0));
        table.set_mask(vm, capacity - 1);
        table
    }

    #[inline(always)]
    pub const fn entry_offset(mask: u32, index: u32) -> u32 {
        Table::BUCKETS + (mask + 1) * Table::BUCKET_SIZE + index * Entry::SIZE
    }

    #[inline(always)]
    fn field<T: Field>(self, vm: &Vm, entry: Entry, field: u32) -> T {
        T::load(vm.cage(), self.0, entry.0 + field)
    }

    #[inline(always)]
    fn bucket(self, vm: &Vm, hash: u32) -> u32 {
        Table::BUCKETS + (hash & self.mask(vm)) * 4
    }

    #[inline(always)]
    pub fn key(self, vm: &Vm, entry: Entry) -> Value {
        self.field(vm, entry, Entry::KEY)
    }

    /// The key, with the hash that was stored with it, so its cell is not read.
    #[inline(always)]
    pub fn hashed_key(self, vm: &Vm, entry: Entry) -> HashedKey {
        let (value, hash) = (self.key(vm, entry), self.field::<u32>(vm, entry, Entry::META) & HASH_MASK);
        HashedKey { value, hash, by_content: value.is_string() || value.as_bigint().is_some() }
    }

    #[inline(always)]
    pub fn value(self, vm: &Vm, entry: Entry) -> Value {
        self.field(vm, entry, Entry::VALUE)
    }

    #[inline(always)]
    pub fn set_value(self, vm: &Vm, entry: Entry, value: Value) {
        value.store(vm.cage(), self.0, entry.0 + Entry::VALUE);
    }

    #[inline(always)]
    pub(crate) fn attributes(self, vm: &Vm, entry: Entry) -> Attributes {
        Attributes::from_bits_truncate(self.field(vm, entry, Entry::META + 3))
    }

    pub(crate) fn set_attributes(self, vm: &Vm, entry: Entry, attributes: Attributes) {
        vm.cage().store(self.0, entry.0 + Entry::META + 3, attributes.bits() | (META_MARK >> 24) as u8);
    }

    #[inline(always)]
    pub fn find(self, vm: &Vm, key: HashedKey) -> Option<Entry> {
        let mut entry = Entry(vm.cage().load(self.0, self.bucket(vm, key.hash)));
        while entry.0 != 0 {
            let candidate = self.key(vm, entry);
            if candidate == key.value
                || (key.by_content
                    && self.field::<u32>(vm, entry, Entry::META) & HASH_MASK == key.hash
                    && has_equal_content(vm, candidate, key.value))
            {
                return Some(entry);
            }
            entry = Entry(self.field(vm, entry, Entry::NEXT));
        }
        None
    }

    /// Adds a key that is not in the table. The result is the table to use from now on.
    #[must_use]
    #[inline(always)]
    pub fn insert_new(self, vm: &mut Vm, key: HashedKey, value: Value) -> Table {
        self.insert_property(vm, key, value, Attributes::empty())
    }

    /// Adds or replaces. The result is the table to use from now on.
    #[must_use]
    #[inline]
    pub fn insert(self, vm: &mut Vm, key: HashedKey, value: Value) -> Table {
        let Some(entry) = self.find(vm, key) else { return self.insert_new(vm, key, value) };
        self.set_value(vm, entry, value);
        self
    }

    #[must_use]
    #[inline(always)]
    pub(crate) fn insert_property(self, vm: &mut Vm, key: HashedKey, value: Value, attributes: Attributes) -> Table {
        let table = if self.is_full(vm) { self.rebuild(vm, self.grown_capacity(vm)) } else { self };
        let entry = table.append(vm, META_MARK | u32::from(attributes.bits()) << 24 | key.hash);
        key.value.store(vm.cage(), table.0, entry.0 + Entry::KEY);
        table.set_value(vm, entry, value);
        table
    }

    #[inline]
    pub(crate) fn is_full(self, vm: &Vm) -> bool {
        self.used(vm) > self.mask(vm)
    }

    fn grown_capacity(self, vm: &Vm) -> u32 {
        // Most tables that outgrow the smallest size outgrow the next too.
        (self.len(vm) + self.len(vm) / 2 + 1).max(if self.len(vm) == 4 { 16 } else { 0 })
    }

    /// [`Vm::reserve`] for a new table.
    pub(crate) fn reserve(vm: &mut Vm, capacity: u32) -> JsResult<()> {
        vm.reserve(capacity.next_power_of_two() as usize * (4 + Entry::SIZE as usize))
    }

    /// Call before adding to a table whose length a script controls.
    #[inline(always)]
    pub fn reserve_entry(self, vm: &mut Vm) -> JsResult<()> {
        if self.is_full(vm) { Table::reserve(vm, self.grown_capacity(vm)) } else { Ok(()) }
    }

    #[inline(always)]
    fn append(self, vm: &Vm, meta: u32) -> Entry {
        let (cage, used, bucket) = (vm.cage(), self.used(vm), self.bucket(vm, meta & HASH_MASK));
        let entry = Table::entry_offset(self.mask(vm), used);
        cage.store(self.0, entry + Entry::NEXT, crate::cell::pair(cage.load(self.0, bucket), meta));
        cage.store(self.0, bucket, entry);
        self.set_used(vm, used + 1);
        self.set_len(vm, self.len(vm) + 1);
        Entry(entry)
    }

    #[inline(never)]
    fn rebuild(self, vm: &mut Vm, capacity: u32) -> Table {
        let new = self.compacted(vm, capacity);
        self.set_successor(vm, Some(new));
        new
    }

    /// Another table with the same entries.
    pub fn copy(self, vm: &mut Vm) -> JsResult<Table> {
        Table::reserve(vm, self.len(vm))?;
        if self.used(vm) > self.len(vm) {
            return Ok(self.compacted(vm, self.len(vm)));
        }
        // Links are offsets within the table, so its bytes serve as they are.
        let copy = Table(vm.allocate(Table::entry_offset(self.mask(vm), self.mask(vm) + 1)));
        vm.cage().copy(self.0, copy.0, Table::entry_offset(self.mask(vm), self.used(vm)));
        Ok(copy)
    }

    fn compacted(self, vm: &mut Vm, capacity: u32) -> Table {
        let new = Table::allocate(vm, self.kind(vm), capacity);
        for old in self.entries(vm) {
            let entry = new.append(vm, self.field(vm, old, Entry::META));
            vm.cage().copy(self.0 + old.0, new.0 + entry.0, Entry::NEXT);
        }
        new
    }

    /// The result is the table to use from now on.
    #[must_use]
    #[inline]
    pub fn remove(self, vm: &mut Vm, entry: Entry) -> Table {
        Table::unlink(vm.cage(), self.0, entry);
        let is_sparse = self.mask(vm) > 16 && self.len(vm) < self.mask(vm) / 8;
        if is_sparse { self.rebuild(vm, self.len(vm) * 2) } else { self }
    }

    /// Turns `entry` into a gap. It leaves its chain, so a key that comes and goes does not lengthen that.
    #[inline(always)]
    pub(crate) fn unlink(cage: &hemi_heap::Cage, table: u32, entry: Entry) {
        let hash = cage.load::<u32>(table, entry.0 + Entry::META) & HASH_MASK;
        let mut link = Table::BUCKETS + (hash & cage.load::<u32>(table, Table::MASK)) * 4;
        while cage.load::<u32>(table, link) != entry.0 {
            link = cage.load::<u32>(table, link) + Entry::NEXT;
        }
        cage.store(table, link, cage.load::<u32>(table, entry.0 + Entry::NEXT));
        cage.fill(table + entry.0, Entry::META, 0);
        cage.store(table, Table::LEN, cage.load::<u32>(table, Table::LEN) - 1);
    }

    /// An empty table to use from now on.
    #[must_use]
    pub fn clear(self, vm: &mut Vm) -> Table {
        let new = Table::allocate(vm, self.kind(vm), 0);
        self.set_cleared(vm, true);
        self.set_successor(vm, Some(new));
        new
    }

    /// In insertion order. To run JavaScript meanwhile, use a [`TableCursor`].
    pub fn entries(self, vm: &Vm) -> impl Iterator<Item = Entry> + '_ {
        let entries = (0..self.used(vm)).map(move |index| Entry(Table::entry_offset(self.mask(vm), index)));
        entries.filter(move |&entry| !self.key(vm, entry).is_hole())
    }
}

#[inline(never)]
fn has_equal_content(vm: &Vm, a: Value, b: Value) -> bool {
    match (a.as_string(), b.as_string(), a.as_bigint(), b.as_bigint()) {
        // Hashing flattened both.
        (Some(a), Some(b), ..) => a.assume_flat().has_same_text(vm, b.assume_flat()),
        (.., Some(a), Some(b)) => a.compare(vm, b).is_eq(),
        _ => false,
    }
}

/// A place in a table's order that survives any change to the table.
#[derive(Clone, Copy)]
pub struct TableCursor {
    pub table: Table,
    pub index: u32,
}

impl TableCursor {
    pub fn new(table: Table) -> TableCursor {
        TableCursor { table, index: 0 }
    }

    /// The next entry, which belongs to `self.table` as it is after the call.
    #[inline(always)]
    pub fn advance(&mut self, vm: &Vm) -> Option<Entry> {
        while let Some(successor) = self.table.successor(vm) {
            (self.table, self.index) = (successor, self.index_in_successor(vm));
        }
        while self.index < self.table.used(vm) {
            let entry = Entry(Table::entry_offset(self.table.mask(vm), self.index));
            if !self.table.key(vm, entry).is_hole() {
                self.index += 1;
                return Some(entry);
            }
            self.index = self.skip_gaps(vm, entry);
        }
        None
    }

    #[inline(never)]
    fn index_in_successor(self, vm: &Vm) -> u32 {
        let end = Table::entry_offset(self.table.mask(vm), if self.table.is_cleared(vm) { 0 } else { self.index });
        self.table.entries(vm).take_while(|entry| entry.0 < end).count() as u32
    }

    /// Finds where the gaps from `first`, the current entry, end, and notes that there. Without that, a map whose
    /// oldest key is deleted again and again would be searched from the start each time.
    #[inline(never)]
    fn skip_gaps(mut self, vm: &Vm, first: Entry) -> u32 {
        let (table, mut entry) = (self.table, first);
        while self.index < table.used(vm) && table.key(vm, entry).is_hole() {
            self.index = table.field::<u32>(vm, entry, Entry::NEXT).max(self.index + 1);
            entry = Entry(Table::entry_offset(table.mask(vm), self.index));
        }
        vm.cage().store(table.0, first.0 + Entry::NEXT, self.index);
        self.index
    }
}
