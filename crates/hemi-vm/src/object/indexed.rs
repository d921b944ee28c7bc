//! Stores indexed properties, and chooses between dense and sparse elements.

use crate::{Array, Attributes, Elements, HashedKey, JsResult, Object, OwnProperty, ShapeFlags, Table, Value, Vm};

/// Dense elements may leave a gap of this many holes. It must not grow with their length: the keys of a table of bit
/// flags double, and would then stay dense all the way.
const MAX_GAP: u32 = 1024;
/// Sparse elements become dense again when one index in this many is in use.
const DENSE_RATIO: u32 = 8;

impl Object {
    /// Whether missing elements read as `undefined`, and may be added with no look at the prototypes.
    #[inline(always)]
    pub fn has_fast_elements(self, vm: &Vm) -> bool {
        self.shape(vm).has(vm, vm.fast_elements_flag)
    }

    #[inline]
    pub(crate) fn find_element(self, vm: &Vm, index: u32) -> Option<OwnProperty> {
        let elements = self.elements(vm);
        if let Some(value) = elements.get(vm, index).unless_hole() {
            return Some(OwnProperty::new(value, Attributes::PLAIN - elements.withheld(vm)));
        }
        let table = elements.sparse(vm)?;
        let entry = table.find(vm, HashedKey::of_index(vm, index))?;
        Some(OwnProperty::new(table.value(vm, entry), table.attributes(vm, entry)))
    }

    /// Adds or replaces an element with no checks, and lengthens an array to hold it.
    pub(crate) fn put_element(self, vm: &mut Vm, index: u32, new: OwnProperty) -> JsResult<()> {
        if self.shape(vm).has(vm, ShapeFlags::GUARDS_ELEMENTS) {
            vm.end_fast_elements();
        }
        let elements = self.elements(vm);
        let len = elements.len(vm);
        let stays_dense = elements.sparse(vm).is_none()
            && new.attributes == Attributes::PLAIN - elements.withheld(vm)
            && index < (len + MAX_GAP).min(Elements::MAX_DENSE);
        if !stays_dense {
            self.put_sparse(vm, index, new)?;
        } else if index < len {
            elements.set(vm, index, new.value);
        } else {
            let elements = self.reserve_elements(vm, index + 1)?;
            elements.resize(vm, index);
            elements.push(vm, new.value);
        }
        if let Some(array) = self.downcast::<Array>(vm).filter(|array| index >= array.length(vm)) {
            array.set_raw_length(vm, index + 1);
        }
        Ok(())
    }

    /// Makes room for `capacity` dense elements.
    #[inline(always)]
    pub fn reserve_elements(self, vm: &mut Vm, capacity: u32) -> JsResult<Elements> {
        let elements = self.elements(vm);
        if capacity <= elements.capacity(vm) { Ok(elements) } else { self.grow_elements(vm, capacity) }
    }

    #[inline(never)]
    fn grow_elements(self, vm: &mut Vm, needed: u32) -> JsResult<Elements> {
        let len = self.elements(vm).len(vm);
        let roomy = if len < 1 << 16 { len * 2 + 4 } else { (len + len / 2).min(Elements::MAX_DENSE) };
        let capacity = needed.max(roomy);
        vm.reserve_values(capacity.into())?;
        let elements = self.elements(vm).copy(vm, 0, len, 0, capacity);
        self.set_elements(vm, elements);
        Ok(elements)
    }

    fn put_sparse(self, vm: &mut Vm, index: u32, new: OwnProperty) -> JsResult<()> {
        if self.elements(vm).len(vm) > MAX_GAP {
            let present = self.elements(vm).iter(vm).filter(|value| !value.is_hole()).count();
            Table::reserve(vm, present as u32)?;
        }
        let (table, key) = (self.make_sparse(vm), HashedKey::of_index(vm, index));
        if let Some(entry) = table.find(vm, key) {
            table.set_value(vm, entry, new.value);
            table.set_attributes(vm, entry, new.attributes);
            return Ok(());
        }
        let was_full = table.is_full(vm);
        table.reserve_entry(vm)?;
        let table = table.insert_property(vm, key, new.value, new.attributes);
        self.elements(vm).set_table(vm, table);
        // Only as the table grows, so that the scan is amortized.
        if was_full && self.has_fast_elements(vm) { self.make_dense_if_worthwhile(vm, table) } else { Ok(()) }
    }

    pub(super) fn make_sparse(self, vm: &mut Vm) -> Table {
        let dense = self.elements(vm);
        dense.sparse(vm).unwrap_or_else(|| {
            let attributes = Attributes::PLAIN - dense.withheld(vm);
            let mut table = Table::new(vm, dense.iter(vm).filter(|value| !value.is_hole()).count() as u32);
            for index in 0..dense.len(vm) {
                if let Some(value) = dense.get(vm, index).unless_hole() {
                    table = table.insert_property(vm, HashedKey::of_index(vm, index), value, attributes);
                }
            }
            let sparse = Elements::new_sparse(vm, table);
            self.set_elements(vm, sparse);
            table
        })
    }

    fn make_dense_if_worthwhile(self, vm: &mut Vm, table: Table) -> JsResult<()> {
        let end = table.entries(vm).try_fold(0, |end, entry| {
            (table.attributes(vm, entry) == Attributes::PLAIN).then(|| end.max(index_of(table.key(vm, entry)) + 1))
        });
        let Some(len) = end.filter(|&end| end / DENSE_RATIO < table.len(vm) && end <= Elements::MAX_DENSE) else {
            return Ok(());
        };
        vm.reserve_values(len.into())?;
        let dense = Elements::new(vm, 0, len);
        dense.resize(vm, len);
        table.entries(vm).for_each(|entry| dense.set(vm, index_of(table.key(vm, entry)), table.value(vm, entry)));
        self.set_elements(vm, dense);
        Ok(())
    }

    pub(crate) fn remove_element(self, vm: &mut Vm, index: u32) {
        let elements = self.elements(vm);
        if index < elements.len(vm) {
            elements.set(vm, index, Value::HOLE);
        } else if let Some(table) = elements.sparse(vm)
            && let Some(entry) = table.find(vm, HashedKey::of_index(vm, index))
        {
            let table = table.remove(vm, entry);
            elements.set_table(vm, table);
        }
    }

    /// The indices of the stored elements, in order.
    pub fn element_indices(self, vm: &Vm) -> Vec<u32> {
        let elements = self.elements(vm);
        let Some(table) = elements.sparse(vm) else {
            return (0..)
                .zip(elements.iter(vm))
                .filter(|(_, value)| !value.is_hole())
                .map(|(index, _)| index)
                .collect();
        };
        let mut indices: Vec<u32> = table.entries(vm).map(|entry| index_of(table.key(vm, entry))).collect();
        indices.sort_unstable();
        indices
    }
}

fn index_of(key: Value) -> u32 {
    key.as_number().map_or(0, |index| index as u32)
}
