//! Stores named properties: in slots that the shape describes, or in a dictionary.
//!
//! Invariant: every change to a prototype's property goes through here, and so invalidates the caches that depend on
//! its name. Store caches never record a prototype's shape.

use crate::cell::Field;
use crate::ic::ValueCell;
use crate::shape::{Edge, Place};
use crate::table::Entry;
use crate::{
    Attributes, Function, HashedKey, Kind, Name, Object, OwnProperty, Shape, ShapeFlags, Table, Value, Vm, atom,
};

/// An own property's place. It lasts until the object next changes.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    cell: u32,
    offset: u32,
    pub(crate) attributes: Attributes,
}

/// How a property comes to be added.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Growth {
    /// With a name from the source text.
    Named,
    /// With a computed name. An object that gains many of those is probably a map.
    Keyed,
}

/// How many properties beyond the inline ones an object may gain by computed names that are new to its shape.
const MAX_KEYED_OVERFLOW: u32 = 20;

impl Slot {
    #[inline(always)]
    pub(crate) fn raw(self, vm: &Vm) -> Value {
        Value::load(vm.cage(), self.cell, self.offset)
    }

    #[inline(always)]
    pub(crate) fn set_raw(self, vm: &Vm, value: Value) {
        value.store(vm.cage(), self.cell, self.offset);
    }

    #[inline(always)]
    pub(crate) fn read(self, vm: &mut Vm) -> OwnProperty {
        let raw = self.raw(vm);
        let is_final = raw.is_number() || raw.tag() < Value::INTERNAL_TAG;
        OwnProperty::new(if is_final { raw } else { self.resolve(vm, raw) }, self.attributes)
    }

    /// The value behind one of the things that a slot may hold in its place.
    #[inline(never)]
    fn resolve(self, vm: &mut Vm, raw: Value) -> Value {
        let value = match raw.internal_kind(vm) {
            Some(Kind::ValueCell) => return raw.assume::<ValueCell>().value(vm),
            Some(_) => return raw,
            None => vm.fill_builtin(raw),
        };
        self.set_raw(vm, value);
        value
    }

    /// The cell through which caches reach a global variable.
    pub(crate) fn value_cell(self, vm: &Vm) -> Option<ValueCell> {
        let raw = self.raw(vm);
        (raw.internal_kind(vm) == Some(Kind::ValueCell)).then(|| raw.assume())
    }

    /// Takes the value back from its cell, so that the caches that hold the cell look it up again.
    pub(crate) fn leave_cell(self, vm: &Vm) {
        if let Some(cell) = self.value_cell(vm) {
            self.set_raw(vm, cell.value(vm));
            cell.vacate(vm);
        }
    }
}

impl Object {
    #[inline(always)]
    pub(crate) fn dictionary(self, vm: &Vm) -> Table {
        Table(self.overflow(vm).0)
    }

    fn set_dictionary(self, vm: &Vm, table: Table) {
        table.store(vm.cage(), self.0, Object::OVERFLOW);
    }

    #[inline(always)]
    pub(crate) fn slot_at(self, vm: &Vm, place: Place, attributes: Attributes) -> Slot {
        match place {
            Place::Inline(offset) => Slot { cell: self.0, offset, attributes },
            Place::Overflow(offset) => Slot { cell: self.overflow(vm).0, offset, attributes },
        }
    }

    /// Property number `index` of an object that is not a dictionary.
    #[inline(always)]
    pub fn property_at(self, vm: &mut Vm, index: u32) -> OwnProperty {
        let shape = self.shape(vm);
        self.slot_at(vm, shape.place(vm, index), shape.property(vm, index).1).read(vm)
    }

    /// Overwrites property number `index` of an object that is neither a dictionary nor a prototype.
    #[inline(always)]
    pub fn set_property_at(self, vm: &Vm, index: u32, value: Value) {
        debug_assert!(!self.shape(vm).has(vm, ShapeFlags::DICTIONARY | ShapeFlags::PROTOTYPE));
        self.slot_at(vm, self.shape(vm).place(vm, index), Attributes::PLAIN).set_raw(vm, value);
    }

    #[inline(always)]
    pub(crate) fn find_in_dictionary(self, vm: &Vm, name: Name) -> Option<Slot> {
        let table = self.dictionary(vm);
        let entry = table.find(vm, HashedKey::of_name(vm, name))?;
        Some(Slot { cell: table.0, offset: entry.0 + Entry::VALUE, attributes: table.attributes(vm, entry) })
    }

    #[inline]
    pub(crate) fn find_named(self, vm: &mut Vm, name: Name) -> Option<Slot> {
        if matches!(name, atom::LENGTH | atom::NAME | atom::PROTOTYPE) {
            self.materialize(vm);
        }
        let shape = self.shape(vm);
        if shape.has(vm, ShapeFlags::DICTIONARY) {
            return self.find_in_dictionary(vm, name);
        }
        let index = shape.find(vm, name)?;
        Some(self.slot_at(vm, shape.place(vm, index), shape.property(vm, index).1))
    }

    /// Gives a lazy function its properties. Anything that changes an object's shape does this first.
    #[inline(always)]
    pub(crate) fn materialize(self, vm: &mut Vm) {
        if self.shape(vm).has(vm, ShapeFlags::LAZY_FUNCTION) {
            Function::assume(self).make_own_properties(vm);
        }
    }

    #[inline]
    fn before_change(self, vm: &mut Vm, name: Name) {
        if self.shape(vm).has(vm, ShapeFlags::PROTOTYPE) {
            vm.invalidate_inherited(self, name);
        }
        vm.species_changed |= name == crate::symbol::SPECIES && self.kind(vm) == Kind::Native;
        if name == atom::PROTOTYPE && self.kind(vm) == Kind::Closure {
            Function::assume(self).set_instance_shape(vm, None);
        }
    }

    /// Gives the property at `slot` a new value.
    #[inline]
    pub(crate) fn write_named(self, vm: &mut Vm, name: Name, slot: Slot, value: Value) {
        self.before_change(vm, name);
        match slot.value_cell(vm) {
            Some(cell) => cell.assign(vm, value),
            None => slot.set_raw(vm, value),
        }
    }

    /// Gives an existing property a new value and attributes.
    pub(crate) fn redefine_named(self, vm: &mut Vm, name: Name, slot: Slot, new: OwnProperty) {
        if slot.attributes == new.attributes {
            return self.write_named(vm, name, slot, new.value);
        }
        self.before_change(vm, name);
        slot.leave_cell(vm);
        slot.set_raw(vm, new.value);
        if self.shape(vm).has(vm, ShapeFlags::DICTIONARY) {
            self.dictionary(vm).set_attributes(vm, Entry(slot.offset - Entry::VALUE), new.attributes);
        } else {
            self.transition(vm, Edge::Reconfigure(name, new.attributes));
        }
    }

    pub(crate) fn transition(self, vm: &mut Vm, edge: Edge) {
        self.materialize(vm);
        let shape = self.shape(vm).follow(vm, edge);
        self.set_shape(vm, shape);
    }

    /// Adds a property that the object does not have, with no checks: for objects that scripts have not seen yet.
    pub fn init_property(self, vm: &mut Vm, name: Name, value: impl Into<Value>, attributes: Attributes) {
        self.add_named(vm, name, OwnProperty::new(value, attributes), Growth::Named);
    }

    pub(crate) fn add_named(self, vm: &mut Vm, name: Name, new: OwnProperty, growth: Growth) {
        self.materialize(vm);
        self.before_change(vm, name);
        if let Some(shape) = self.shape_after_adding(vm, name, new.attributes, growth) {
            return self.add_slot(vm, shape, new.value);
        }
        self.become_dictionary(vm);
        let table = self.dictionary(vm).insert_property(vm, HashedKey::of_name(vm, name), new.value, new.attributes);
        self.set_dictionary(vm, table);
    }

    /// `None` if the object is, or had better become, a dictionary.
    pub(crate) fn shape_after_adding(
        self,
        vm: &mut Vm,
        name: Name,
        attributes: Attributes,
        by: Growth,
    ) -> Option<Shape> {
        let shape = self.shape(vm);
        if shape.has(vm, ShapeFlags::DICTIONARY) || shape.len(vm) >= Shape::MAX_LEN {
            return None;
        }
        let looks_like_a_map = by == Growth::Keyed
            && !shape.has(vm, ShapeFlags::PROTOTYPE)
            && (u32::from(shape.len(vm)) >= shape.inline_capacity(vm) + MAX_KEYED_OVERFLOW
                || shape.prototype(vm).is_none());
        if looks_like_a_map {
            return shape.known_addition(vm, name, attributes);
        }
        Some(shape.follow(vm, Edge::Add(name, attributes)))
    }

    /// Moves to `shape`, which has one more property than the current one.
    #[inline]
    pub(crate) fn add_slot(self, vm: &mut Vm, shape: Shape, value: Value) {
        let place = shape.place(vm, u32::from(shape.len(vm)) - 1);
        if matches!(place, Place::Overflow(offset) if offset > self.overflow(vm).len(vm) * 8) {
            self.grow_overflow(vm);
        }
        self.set_shape(vm, shape);
        self.slot_at(vm, place, Attributes::PLAIN).set_raw(vm, value);
    }

    #[inline]
    pub(crate) fn grow_overflow(self, vm: &mut Vm) {
        let len = self.overflow(vm).len(vm);
        let overflow = self.overflow(vm).resized(vm, len + (len / 2).max(3));
        self.set_overflow(vm, overflow);
    }

    pub(crate) fn remove_named(self, vm: &mut Vm, name: Name, slot: Slot) {
        self.before_change(vm, name);
        let shape = self.shape(vm);
        if let Some(parent) = shape.without_last_property(vm)
            && shape.property(vm, parent.len(vm).into()).0 == name
        {
            slot.set_raw(vm, Value::HOLE);
            return self.set_shape(vm, parent);
        }
        slot.leave_cell(vm);
        self.become_dictionary(vm);
        let table = self.dictionary(vm);
        if let Some(entry) = table.find(vm, HashedKey::of_name(vm, name)) {
            let table = table.remove(vm, entry);
            self.set_dictionary(vm, table);
        }
    }

    pub(crate) fn become_dictionary(self, vm: &mut Vm) {
        let shape = self.shape(vm);
        if shape.has(vm, ShapeFlags::DICTIONARY) {
            return;
        }
        let new_shape = shape.for_dictionary(vm);
        let mut table = Table::new(vm, u32::from(shape.len(vm)) + 2);
        for index in 0..shape.len(vm).into() {
            let (name, attributes) = shape.property(vm, index);
            let value = self.slot_at(vm, shape.place(vm, index), attributes).raw(vm);
            table = table.insert_property(vm, HashedKey::of_name(vm, name), value, attributes);
        }
        let inline = shape.inline_slots(vm);
        vm.cage().fill(self.0 + inline.start, inline.end - inline.start, 0);
        self.set_shape(vm, new_shape);
        self.set_dictionary(vm, table);
    }

    /// Gives the object a shape of its own, through which changes to it are noticed.
    pub(crate) fn become_prototype(self, vm: &mut Vm) {
        if !self.shape(vm).has(vm, ShapeFlags::PROTOTYPE) {
            self.transition(vm, Edge::AddFlags(ShapeFlags::PROTOTYPE | ShapeFlags::UNIQUE));
        }
    }

    /// Takes attributes away from every entry of a dictionary.
    pub(super) fn restrict_dictionary(self, vm: &Vm, restrict: impl Fn(Name, Attributes) -> Attributes) {
        let table = self.dictionary(vm);
        for entry in table.entries(vm) {
            let slot = Slot { cell: table.0, offset: entry.0 + Entry::VALUE, attributes: table.attributes(vm, entry) };
            slot.leave_cell(vm);
            table.set_attributes(vm, entry, restrict(table.key(vm, entry).assume(), slot.attributes));
        }
    }
}
