//! Shapes (hidden classes): an object's prototype, size, and the names and places of its properties.
//!
//! Invariant: two objects with one shape have each named property at the same place, with the same attributes.
//! Shapes never move, so a cache checks one by comparing an offset. Apart from caches that hang on it, a shape changes
//! only once: when its constructor has learned how many inline slots its instances need.

mod table;
mod transitions;

pub(crate) use table::PropertyTable;
pub(crate) use transitions::Edge;

use crate::cell::{cell, plain_field};
use crate::{Kind, Name, Object, Value, ValueArray, Vm};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Attributes: u8 {
        const WRITABLE = 1;
        const ENUMERABLE = 2;
        const CONFIGURABLE = 4;
        /// The value is an [`Accessor`](crate::Accessor).
        const ACCESSOR = 8;
    }
}

impl Attributes {
    /// What assignment creates.
    pub const PLAIN: Attributes = Attributes::HIDDEN.union(Attributes::ENUMERABLE);
    /// What methods have.
    pub const HIDDEN: Attributes = Attributes::WRITABLE.union(Attributes::CONFIGURABLE);
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ShapeFlags: u16 {
        /// Elements can be added at will, and missing ones are `undefined`, while the VM's protector holds: the
        /// prototype is null, `Object.prototype` or `Array.prototype`.
        const FAST_ELEMENTS = 1;
        /// The named properties are in a hash table, and the shape says nothing about them.
        const DICTIONARY = 1 << 1;
        /// One object has this shape, so its transitions are not worth remembering.
        const UNIQUE = 1 << 2;
        /// The object is a prototype, so changing it must invalidate caches. Implies `UNIQUE`.
        const PROTOTYPE = 1 << 3;
        /// The object is `Object.prototype` or `Array.prototype`.
        const GUARDS_ELEMENTS = 1 << 4;
        const NOT_EXTENSIBLE = 1 << 5;
        /// An array whose `length` is not writable.
        const FIXED_LENGTH = 1 << 6;
        /// A function whose `length`, `name` and `prototype` have not been made yet.
        const LAZY_FUNCTION = 1 << 7;
        /// The constructor is still learning the size of its instances.
        const LEARNING = 1 << 8;
    }
}

plain_field! {
    Attributes: Attributes::from_bits_retain, |flags: Attributes| flags.bits();
    ShapeFlags: ShapeFlags::from_bits_retain, |flags: ShapeFlags| flags.bits();
}

cell! {
    pub struct Shape: Value::INTERNAL_TAG; {
        OBJECT_KIND = 5 => pub object_kind, set_object_kind: Kind;
        FLAGS = 6 => pub flags, set_flags: ShapeFlags;
        /// Where a store that leads to this shape writes: the byte offset of the last property. Zero unless the
        /// prototype chain is known to allow such a store.
        ADD_OFFSET = 8 => pub(crate) add_offset, pub(crate) set_add_offset: u32;
        PROTOTYPE = 12 => pub prototype, set_prototype: Option<Object>;
        /// Shared along a chain of shapes, each of which sees its first `len` entries.
        TABLE = 16 => table, set_table: PropertyTable;
        PARENT = 20 => parent, set_parent: Option<Shape>;
        /// The name on the edge from the parent.
        EDGE_NAME = 24 => edge_name, set_edge_name: u32;
        /// The enumerable string keys, once asked for.
        ENUMERABLE_KEYS = 28 => pub(crate) cached_keys, pub(crate) set_cached_keys: Option<ValueArray>;
        /// Links all the shapes that descend from a learning one.
        NEXT_LEARNING = 32 => next_learning, set_next_learning: Option<Shape>;
        /// The size of an object in bytes.
        OBJECT_SIZE = 36 => pub object_size, set_object_size: u16;
        /// The number of properties.
        LEN = 38 => pub len, set_len: u16;
        /// The byte offset of the first inline property.
        INLINE_START = 40 => inline_start, set_inline_start: u16;
        /// How many more instances a learning constructor makes before it settles their size.
        COUNTDOWN = 42 => countdown, set_countdown: u8;
        EDGE_CODE = 43 => edge_code, set_edge_code: u32;
    }
}

/// Where a property's value is: a byte offset in the object, or in its overflow array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Inline(u32),
    Overflow(u32),
}

/// How many instances a constructor makes with room to spare.
const LEARNING_INSTANCES: u8 = 12;
const LEARNING_CAPACITY: u32 = 96;

impl Shape {
    const SIZE: u32 = 48;
    /// An object with more properties becomes a dictionary.
    pub(crate) const MAX_LEN: u16 = 1020;

    #[inline(always)]
    pub fn has(self, vm: &Vm, flags: ShapeFlags) -> bool {
        self.flags(vm).intersects(flags)
    }

    #[inline(always)]
    pub(crate) fn inline_capacity(self, vm: &Vm) -> u32 {
        u32::from(self.object_size(vm) - self.inline_start(vm)) / 8
    }

    #[inline(always)]
    pub(crate) fn inline_slots(self, vm: &Vm) -> std::ops::Range<u32> {
        self.inline_start(vm).into()..self.object_size(vm).into()
    }

    #[inline(always)]
    pub(crate) fn place(self, vm: &Vm, index: u32) -> Place {
        let offset = u32::from(self.inline_start(vm)) + index * 8;
        match offset.checked_sub(self.object_size(vm).into()) {
            None => Place::Inline(offset),
            Some(beyond) => Place::Overflow(ValueArray::VALUES + beyond),
        }
    }

    /// The index of a property.
    #[inline]
    pub fn find(self, vm: &Vm, name: Name) -> Option<u32> {
        self.table(vm).find(vm, name, self.len(vm).into())
    }

    #[inline(always)]
    pub fn property(self, vm: &Vm, index: u32) -> (Name, Attributes) {
        self.table(vm).get(vm, index)
    }

    /// The first shape of a constructor's instances, which have many inline slots until it has seen what they need.
    pub(crate) fn new_learning(vm: &mut Vm, prototype: Object) -> Shape {
        let shape = Shape::new_root(vm, Some(prototype), Kind::Ordinary, Object::HEADER, LEARNING_CAPACITY);
        shape.set_flags(vm, shape.flags(vm) | ShapeFlags::LEARNING);
        shape.set_countdown(vm, LEARNING_INSTANCES);
        shape
    }

    /// Counts an instance of a constructor. After the last, every shape of the family shrinks to what the largest
    /// needs. The instances made so far shrink with them: their unused slots are zeros, which the heap takes for fillers.
    pub(crate) fn count_instance(self, vm: &Vm) {
        let Some(left) = self.countdown(vm).checked_sub(1) else { return };
        self.set_countdown(vm, left);
        if left > 0 {
            return;
        }
        let family = std::iter::successors(Some(self), |shape| shape.next_learning(vm));
        let needed = family.map(|shape| shape.len(vm)).max().unwrap_or(0);
        let size = self.object_size(vm).min(self.inline_start(vm) + needed * 8);
        let mut next = Some(self);
        while let Some(shape) = next {
            next = shape.next_learning(vm);
            shape.set_next_learning(vm, None);
            shape.set_object_size(vm, size);
            shape.set_flags(vm, shape.flags(vm) - ShapeFlags::LEARNING);
        }
    }
}
