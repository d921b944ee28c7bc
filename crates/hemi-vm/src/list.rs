//! Lists of values that the collector can see.

use crate::cell::{Field, cell, header};
use crate::immortal::EMPTY_VALUE_ARRAY;
use crate::{JsResult, Kind, Value, Vm};

cell! {
    /// A fixed number of values.
    pub struct ValueArray: Value::INTERNAL_TAG; {
        SIZE = 0 => size: u32;
    }
}

impl ValueArray {
    pub const VALUES: u32 = 8;
    pub const EMPTY: ValueArray = ValueArray(EMPTY_VALUE_ARRAY);

    /// `len` holes. Call [`Vm::reserve_values`] first if a script controls `len`.
    #[inline]
    pub fn new(vm: &mut Vm, len: u32) -> ValueArray {
        let size = ValueArray::VALUES + len * 8;
        let cell = vm.allocate_zeroed(size);
        vm.cage().write(cell, header(size, Kind::ValueArray, 0));
        ValueArray(cell)
    }

    #[inline]
    pub fn from_slice(vm: &mut Vm, values: &[Value]) -> ValueArray {
        let size = ValueArray::VALUES + values.len() as u32 * 8;
        let cell = vm.allocate(size);
        vm.cage().write(cell, header(size, Kind::ValueArray, 0));
        for (slot, value) in (cell + ValueArray::VALUES..).step_by(8).zip(values) {
            vm.cage().write(slot, value.bits());
        }
        ValueArray(cell)
    }

    /// A copy that is cut or padded with holes to `len`.
    pub fn resized(self, vm: &mut Vm, len: u32) -> ValueArray {
        let copy = ValueArray::new(vm, len);
        vm.cage().copy(self.0 + ValueArray::VALUES, copy.0 + ValueArray::VALUES, self.len(vm).min(len) * 8);
        copy
    }

    #[inline(never)]
    fn doubled(self, vm: &mut Vm) -> JsResult<ValueArray> {
        let len = (self.len(vm) * 2).max(8);
        vm.reserve_values(len.into())?;
        Ok(self.resized(vm, len))
    }

    #[inline(always)]
    pub fn len(self, vm: &Vm) -> u32 {
        (self.size(vm) - ValueArray::VALUES) / 8
    }

    #[inline(always)]
    pub fn get(self, vm: &Vm, index: u32) -> Value {
        debug_assert!(index < self.len(vm));
        Value::load(vm.cage(), self.0, ValueArray::VALUES + index * 8)
    }

    #[inline(always)]
    pub fn set(self, vm: &Vm, index: u32, value: Value) {
        debug_assert!(index < self.len(vm));
        value.store(vm.cage(), self.0, ValueArray::VALUES + index * 8);
    }
}

/// A growable list in the JavaScript heap. It is rooted by lying on the native stack, so it must not be boxed or
/// put in a `Vec`.
pub struct ValueVec {
    store: ValueArray,
    len: u32,
}

impl Default for ValueVec {
    fn default() -> ValueVec {
        ValueVec { store: ValueArray::EMPTY, len: 0 }
    }
}

impl ValueVec {
    pub fn with_capacity(vm: &mut Vm, capacity: u32) -> ValueVec {
        ValueVec { store: ValueArray::new(vm, capacity), len: 0 }
    }

    /// The values, and then leftovers. It serves until the next push.
    #[inline]
    pub fn storage(&self) -> ValueArray {
        self.store
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn get(&self, vm: &Vm, index: u32) -> Value {
        assert!(index < self.len);
        self.store.get(vm, index)
    }

    #[inline]
    pub fn set(&mut self, vm: &Vm, index: u32, value: Value) {
        assert!(index < self.len);
        self.store.set(vm, index, value);
    }

    #[inline(always)]
    pub fn push(&mut self, vm: &mut Vm, value: Value) -> JsResult<()> {
        if self.len == self.store.len(vm) {
            self.store = self.store.doubled(vm)?;
        }
        self.store.set(vm, self.len, value);
        self.len += 1;
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self, vm: &Vm) -> Option<Value> {
        self.len = self.len.checked_sub(1)?;
        Some(self.store.get(vm, self.len))
    }

    #[inline]
    pub fn truncate(&mut self, len: u32) {
        self.len = self.len.min(len);
    }

    pub fn iter<'a>(&'a self, vm: &'a Vm) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + 'a {
        (0..self.len).map(|index| self.store.get(vm, index))
    }

    pub fn to_value_array(&self, vm: &mut Vm) -> ValueArray {
        if self.len == 0 { ValueArray::EMPTY } else { self.store.resized(vm, self.len) }
    }
}

impl ValueArray {
    /// The same storage, seen as a list.
    pub fn as_vec(self, vm: &Vm) -> ValueVec {
        ValueVec { store: self, len: self.len(vm) }
    }
}
