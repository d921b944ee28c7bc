//! Remembers the shape for each list of field names, so that a struct becomes an object in one allocation.

use crate::convert::new_key;
use hemi_vm::{Attributes, Known, Object, PropertyKey, Shape, Vm, WeakCell};

const ENTRIES: usize = 64;
/// As for an object literal.
const MAX_FIELDS: usize = 128;

struct Entry {
    names: Box<[&'static str]>,
    /// A persistent handle of a weak cell, because a shape keeps its context alive.
    shape: u32,
}

/// Direct-mapped, by the names' addresses.
#[derive(Default)]
pub(super) struct Shapes(Vec<Option<Entry>>);

impl Shapes {
    /// `None` if no shape has just these properties.
    #[inline]
    pub(super) fn get(&mut self, vm: &mut Vm, names: &[&'static str]) -> Option<Shape> {
        let sum = names.iter().fold(0usize, |sum, name| sum.wrapping_add(name.as_ptr() as usize));
        let index = ((sum as u64).wrapping_mul(hemi_vm::HashedKey::MULTIPLIER) >> 32) as usize % ENTRIES;
        let prototype = vm.known(Known::ObjectPrototype);
        if let Some(Some(entry)) = self.0.get(index)
            && entry.names.len() == names.len()
            && entry.names.iter().zip(names).all(|(&a, &b)| std::ptr::eq(a, b))
            && let Some(shape) = vm.handles().get_persistent(entry.shape).assume::<WeakCell>().target(vm)
            && shape.assume::<Shape>().prototype(vm) == Some(prototype)
        {
            return Some(shape.assume());
        }
        self.make(vm, index, names)
    }

    #[cold]
    fn make(&mut self, vm: &mut Vm, index: usize, names: &[&'static str]) -> Option<Shape> {
        let count = u32::try_from(names.len()).ok().filter(|_| names.len() <= MAX_FIELDS)?;
        let mut shape = Object::literal_root(vm, Object::literal_capacity(count));
        for &name in names {
            let PropertyKey::Name(name) = new_key(vm, name) else { return None };
            shape.find(vm, name).is_none().then_some(())?;
            shape = shape.with_properties(vm, &[(name, Attributes::PLAIN)]);
        }
        let cell = WeakCell::new(vm, shape.into());
        self.0.resize_with(ENTRIES, || None);
        let entry = Entry { names: names.into(), shape: vm.handles().persist(cell.into()) };
        if let Some(replaced) = self.0[index].replace(entry) {
            vm.handles().release_persistent(replaced.shape);
        }
        Some(shape)
    }
}
