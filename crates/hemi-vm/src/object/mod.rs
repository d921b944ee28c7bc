//! Objects: a shape, an identity hash, overflow slots, elements, then slots inline.
//!
//! `named.rs` and `elements.rs` store properties and ask no questions. `internal.rs` builds the specification's
//! internal methods on them, and turns to the exotic objects where those differ.

mod arguments;
mod array;
mod buffer;
mod class;
mod descriptor;
mod elements;
mod indexed;
mod integrity;
mod internal;
mod keys;
mod named;
mod namespace;
mod operations;
mod proxy;
mod typed_array;
mod wrapper;

pub(crate) use arguments::MappedArguments;
pub use array::Array;
pub use buffer::ArrayBuffer;
pub(crate) use class::enum_slots;
pub use class::{Class, Downcast, SlotType};
pub use descriptor::{Accessor, Descriptor, OwnProperty};
pub use elements::{Contents, Elements};
pub use integrity::Integrity;
pub(crate) use named::Growth;
pub(crate) use namespace::Namespace;
pub use proxy::Proxy;
pub use typed_array::{BufferView, ElementType, TypedArray};
pub use wrapper::Wrapper;

use crate::cell::{Field, cell, header, header_rest, pair, set_header_rest};
use crate::immortal::{EMPTY_ELEMENTS, EMPTY_VALUE_ARRAY};
use crate::{Kind, Known, KnownShape, Shape, Value, ValueArray, Vm};

cell! {
    pub struct Object: 0; {
        SHAPE = 0 => pub shape: Shape;
        KIND = 4 => pub kind: Kind;
        /// Properties beyond the inline ones; for a dictionary, the [`Table`](crate::Table) of all of them.
        OVERFLOW = 8 => pub(crate) overflow, pub(crate) set_overflow: ValueArray;
        ELEMENTS = 12 => pub elements, pub(crate) set_elements: Elements;
    }
}

impl Object {
    pub const HEADER: u32 = 16;
    /// The inline slots of `{}`.
    pub(crate) const DEFAULT_CAPACITY: u32 = 4;

    /// An object whose slots are all holes. The caller fills those that `shape` has properties for.
    #[inline(always)]
    pub fn with_shape(vm: &mut Vm, shape: Shape) -> Object {
        let cell = vm.allocate_zeroed(shape.object_size(vm).into());
        vm.cage().write(cell, header(shape.0, shape.object_kind(vm), 0));
        vm.cage().write(cell + Object::OVERFLOW, pair(EMPTY_VALUE_ARRAY, EMPTY_ELEMENTS));
        Object(cell)
    }

    /// An object with a value for each of `shape`'s properties, all of which must be inline.
    #[inline(always)]
    pub fn with_values(vm: &mut Vm, shape: Shape, values: &[Value]) -> Object {
        debug_assert!(values.len() == shape.len(vm).into() && values.len() as u32 <= shape.inline_capacity(vm));
        let object = Object::with_shape(vm, shape);
        vm.cage().write_all(object.0 + shape.inline_slots(vm).start, values.iter().map(|value| value.bits()));
        object
    }

    /// [`Object::with_values`], with the value that `get` gives for each index.
    #[inline(always)]
    pub fn from_fn(vm: &mut Vm, shape: Shape, get: impl Fn(&Vm, u32) -> Value) -> Object {
        let (object, len) = (Object::with_shape(vm, shape), shape.len(vm).into());
        debug_assert!(len <= shape.inline_capacity(vm));
        vm.cage().write_all(object.0 + shape.inline_slots(vm).start, (0..len).map(|index| get(vm, index).bits()));
        object
    }

    /// `{}`
    #[inline]
    pub fn new(vm: &mut Vm) -> Object {
        let shape = vm.known_shape(KnownShape::EmptyObject, |vm| Object::literal_root(vm, Object::DEFAULT_CAPACITY));
        Object::with_shape(vm, shape)
    }

    /// The inline slots of a literal with `count` properties.
    pub const fn literal_capacity(count: u32) -> u32 {
        if count == 0 { Object::DEFAULT_CAPACITY } else { count }
    }

    /// The shape that a literal with `capacity` properties, at most 128, starts from.
    pub fn literal_root(vm: &mut Vm, capacity: u32) -> Shape {
        let prototype = vm.known(Known::ObjectPrototype);
        Shape::root(vm, Some(prototype), Kind::Ordinary, Object::HEADER, capacity)
    }

    /// <https://tc39.es/ecma262/#sec-ordinaryobjectcreate>
    pub fn with_prototype(vm: &mut Vm, prototype: Option<Object>) -> Object {
        let shape = Shape::root(vm, prototype, Kind::Ordinary, Object::HEADER, Object::DEFAULT_CAPACITY);
        Object::with_shape(vm, shape)
    }

    /// Shapes are never young, so this needs no barrier.
    #[inline(always)]
    pub(crate) fn set_shape(self, vm: &Vm, shape: Shape) {
        shape.0.store(vm.cage(), self.0, Object::SHAPE);
    }

    #[inline(always)]
    pub fn is_callable(self, vm: &Vm) -> bool {
        vm.cage().kind(self.0) >= Kind::CallableProxy as u8
    }

    /// Never zero.
    #[inline(always)]
    pub(crate) fn identity_hash(self, vm: &mut Vm) -> u32 {
        let mut hash = header_rest(vm.cage(), self.0);
        if hash == 0 {
            hash = vm.next_identity_hash();
            set_header_rest(vm.cage(), self.0, hash);
        }
        hash
    }
}
