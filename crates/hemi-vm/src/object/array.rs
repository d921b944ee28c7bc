//! Arrays: objects with a `length` that follows their elements.
//!
//! Invariant: no element lies at or beyond `length`. Dense elements may end before it.

use crate::cell::cell;
use crate::shape::Edge;
use crate::{
    Attributes, Class, Descriptor, Elements, JsResult, Kind, Known, Object, OwnProperty, Shape, ShapeFlags, Value,
    ValueVec, Vm,
};

/// Setting `length` up to this allocates the holes at once.
const MAX_PREALLOCATED: u32 = 1 << 24;

cell! {
    pub struct Array extends Object {
        LENGTH = 16 => pub length, pub(super) set_raw_length: u32;
    }
}

impl Class for Array {
    const KIND: Kind = Kind::Array;
    const SIZE: u32 = 24;
}

impl Array {
    #[inline]
    pub fn new(vm: &mut Vm) -> Array {
        vm.create(Known::ArrayPrototype)
    }

    #[inline(always)]
    pub(crate) fn with_elements(vm: &mut Vm, shape: Shape, elements: Elements) -> Array {
        let array = Array(Object::with_shape(vm, shape));
        vm.cage().write(array.0.0 + Object::ELEMENTS, elements.0);
        array.set_raw_length(vm, elements.len(vm));
        array
    }

    #[inline(always)]
    pub(crate) fn initial_shape(vm: &mut Vm) -> Shape {
        vm.instance_shape(Known::ArrayPrototype, Kind::Array, Array::SIZE)
    }

    /// `get` may return holes. Call [`Vm::reserve_values`] first if a script controls `len`.
    #[inline(always)]
    pub fn from_fn(vm: &mut Vm, len: u32, get: impl Fn(&Vm, u32) -> Value) -> Array {
        let (elements, shape) = (Elements::from_fn(vm, len, get), Array::initial_shape(vm));
        Array::with_elements(vm, shape, elements)
    }

    #[inline]
    pub fn from_slice(vm: &mut Vm, values: &[Value]) -> Array {
        Array::from_fn(vm, values.len() as u32, |_, index| values[index as usize])
    }

    /// <https://tc39.es/ecma262/#sec-createarrayfromlist>
    pub fn from_list(vm: &mut Vm, list: &ValueVec) -> Array {
        Array::from_fn(vm, list.len(), |vm, index| list.get(vm, index))
    }

    /// The result of a regular expression match, with `len` captures that are `undefined` so far.
    #[inline]
    pub fn new_match(vm: &mut Vm, len: u32, index: Value, input: Value, groups: Value) -> Array {
        let shape = vm.known_shape(crate::KnownShape::RegExpResult, |vm| {
            let prototype = vm.known(Known::ArrayPrototype);
            let names = [crate::atom::INDEX, crate::atom::INPUT, crate::atom::GROUPS];
            let root = Shape::root(vm, Some(prototype), Kind::Array, Array::SIZE, names.len() as u32);
            root.with_properties(vm, &names.map(|name| (name, Attributes::PLAIN)))
        });
        let elements = Elements::from_fn(vm, len, |_, _| Value::UNDEFINED);
        let array = Array::with_elements(vm, shape, elements);
        vm.cage().write_slice(array.0.0 + Array::SIZE, &[index.bits(), input.bits(), groups.bits()]);
        array
    }

    /// An array of `len` dense elements from `from`, holes included.
    #[inline]
    pub fn from_elements(vm: &mut Vm, source: Elements, from: u32, len: u32) -> Array {
        let elements = if len == 0 { Elements::EMPTY } else { source.copy(vm, from, len, 0, len) };
        let shape = Array::initial_shape(vm);
        Array::with_elements(vm, shape, elements)
    }

    /// The elements, if working on them directly cannot be told from the specification's steps: they are dense up to
    /// `length` and writable, the array can grow, and a hole is a missing property all along the prototype chain.
    /// That lasts until JavaScript runs.
    #[inline(always)]
    pub fn fast_elements(self, vm: &Vm) -> Option<Elements> {
        let elements = self.elements(vm);
        let is_dense = elements.len(vm) == self.length(vm) && elements.sparse(vm).is_none();
        (is_dense && self.has_fast_elements(vm)).then_some(elements)
    }

    /// Appends to an array that has fast elements, or that scripts have not seen yet. `value` may be the hole.
    #[inline(always)]
    pub fn push(self, vm: &mut Vm, value: impl Into<Value>) -> JsResult<()> {
        let length = self.length(vm);
        self.reserve_elements(vm, length + 1)?.push(vm, value.into());
        self.set_raw_length(vm, length + 1);
        Ok(())
    }

    /// Appends `count` of `source`'s elements from `from`, under the same conditions as `push`.
    pub fn extend(self, vm: &mut Vm, source: Elements, from: u32, count: u32) -> JsResult<()> {
        if count > 0 {
            let length = self.length(vm);
            let elements = self.reserve_elements(vm, length + count)?;
            elements.grow_back(vm, count);
            elements.copy_from(vm, length, source, from, count);
            self.set_raw_length(vm, length + count);
        }
        Ok(())
    }

    /// In an array with fast elements, replaces `removed` elements at `at` with `inserted` zeros. It moves
    /// the shorter side, so working at either end is amortized O(1).
    pub fn splice_room(self, vm: &mut Vm, at: u32, removed: u32, inserted: u32) -> JsResult<Elements> {
        let (mut elements, length) = (self.elements(vm), self.length(vm));
        let after = length - at - removed;
        if removed > inserted && at < after {
            elements.copy_from(vm, removed - inserted, elements, 0, at);
            elements.drop_front(vm, removed - inserted);
        } else if removed > inserted {
            elements.copy_from(vm, at + inserted, elements, at + removed, after);
            elements.resize(vm, length - (removed - inserted));
        } else if inserted > removed && at < after {
            let count = inserted - removed;
            if elements.front_room(vm) < count {
                let front = count + length / 2 + 2;
                vm.reserve_values(u64::from(front) + u64::from(length))?;
                elements = elements.copy(vm, 0, length, front, elements.capacity(vm).min(length * 2));
                self.set_elements(vm, elements);
            }
            elements.grow_front(vm, count);
            elements.copy_from(vm, 0, elements, count, at);
        } else if inserted > removed {
            elements = self.reserve_elements(vm, length + (inserted - removed))?;
            elements.grow_back(vm, inserted - removed);
            elements.copy_from(vm, at + inserted, elements, at + removed, after);
        }
        (at..at + inserted).for_each(|index| elements.set(vm, index, Value::int(0)));
        self.set_raw_length(vm, elements.len(vm));
        Ok(elements)
    }

    pub(super) fn length_property(self, vm: &Vm) -> OwnProperty {
        let is_fixed = self.shape(vm).has(vm, ShapeFlags::FIXED_LENGTH);
        OwnProperty::new(self.length(vm), if is_fixed { Attributes::empty() } else { Attributes::WRITABLE })
    }

    /// Changes a writable `length`, as far as elements that cannot be deleted allow. Says whether that was all the way.
    #[inline]
    pub fn set_length(self, vm: &mut Vm, length: u32) -> JsResult<bool> {
        let (elements, old) = (self.elements(vm), self.length(vm));
        let mut reached = length;
        if length > old {
            if length <= MAX_PREALLOCATED && self.fast_elements(vm).is_some() {
                self.reserve_elements(vm, length)?.resize(vm, length);
            }
        } else if elements.sparse(vm).is_some() || !elements.withheld(vm).is_empty() {
            reached = self.delete_elements_down_to(vm, length);
        } else if length < elements.len(vm) {
            elements.resize(vm, length);
        }
        self.set_raw_length(vm, reached);
        Ok(reached == length)
    }

    fn delete_elements_down_to(self, vm: &mut Vm, length: u32) -> u32 {
        let (table, old) = (self.make_sparse(vm), self.length(vm));
        let indices = if old - length < table.len(vm) { (length..old).collect() } else { self.element_indices(vm) };
        for &index in indices.iter().rev().take_while(|&&index| index >= length) {
            if self.find_element(vm, index).is_some_and(|element| !element.is_configurable()) {
                return index + 1;
            }
            self.remove_element(vm, index);
        }
        length
    }

    /// <https://tc39.es/ecma262/#sec-arraysetlength>
    pub(super) fn define_length(self, vm: &mut Vm, mut descriptor: Descriptor) -> JsResult<bool> {
        let mut length = None;
        if let Some(value) = descriptor.value {
            let wanted = value.to_uint32(vm)?;
            if f64::from(wanted) != value.to_number(vm)? {
                return Err(vm.range_error("Invalid array length"));
            }
            (length, descriptor.value) = (Some(wanted), Some(wanted.into()));
        }
        if !descriptor.is_compatible(vm, false, Some(self.length_property(vm))) {
            return Ok(false);
        }
        let is_complete = length.map_or(Ok(true), |length| self.set_length(vm, length))?;
        if descriptor.writable == Some(false) {
            self.fix_length(vm);
        }
        Ok(is_complete)
    }

    pub(super) fn fix_length(self, vm: &mut Vm) {
        if !self.shape(vm).has(vm, ShapeFlags::FIXED_LENGTH) {
            self.transition(vm, Edge::AddFlags(ShapeFlags::FIXED_LENGTH));
        }
    }
}
