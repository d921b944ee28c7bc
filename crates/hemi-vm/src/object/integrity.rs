//! Sealing and freezing.

use crate::shape::Edge;
use crate::{Array, Attributes, Descriptor, JsResult, Object, PropertyKey, ShapeFlags, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integrity {
    Sealed,
    Frozen,
}

impl Integrity {
    fn withheld(self) -> Attributes {
        if self == Integrity::Frozen { Attributes::HIDDEN } else { Attributes::CONFIGURABLE }
    }

    pub(crate) fn restrict(self, vm: &Vm, key: PropertyKey, attributes: Attributes) -> Attributes {
        if key.is_private(vm) { attributes } else { attributes - self.withheld() }
    }
}

impl Object {
    /// <https://tc39.es/ecma262/#sec-setintegritylevel>
    pub fn set_integrity_level(self, vm: &mut Vm, level: Integrity) -> JsResult<bool> {
        if !self.kind(vm).is_exotic() {
            self.restrict_storage(vm, level);
            return Ok(true);
        }
        if !self.prevent_extensions(vm)? {
            return Ok(false);
        }
        let keys = self.own_keys(vm)?;
        for index in 0..keys.len() {
            vm.poll()?;
            let key = keys.get(vm, index);
            let mut descriptor = Descriptor { configurable: Some(false), ..Descriptor::default() };
            if level == Integrity::Frozen {
                let Some(current) = self.get_own_property(vm, key)? else { continue };
                descriptor.writable = current.accessor().is_none().then_some(false);
            }
            self.define_or_throw(vm, key, descriptor)?;
        }
        Ok(true)
    }

    /// No script can watch an ordinary object's properties change one by one, so they change at once.
    pub(crate) fn restrict_storage(self, vm: &mut Vm, level: Integrity) {
        self.transition(vm, Edge::Restrict(level));
        if self.shape(vm).has(vm, ShapeFlags::DICTIONARY) {
            self.restrict_dictionary(vm, |name, attributes| level.restrict(vm, name.into(), attributes));
        }
        if self.shape(vm).has(vm, ShapeFlags::PROTOTYPE) {
            vm.invalidate_all_inherited(self);
        }
        let elements = self.elements(vm);
        if let Some(table) = elements.sparse(vm) {
            table.entries(vm).for_each(|at| table.set_attributes(vm, at, table.attributes(vm, at) - level.withheld()));
        } else if elements.len(vm) > 0 {
            elements.set_withheld(vm, elements.withheld(vm) | level.withheld());
        }
        if let Some(array) = self.downcast::<Array>(vm).filter(|_| level == Integrity::Frozen) {
            array.fix_length(vm);
        }
    }

    /// <https://tc39.es/ecma262/#sec-testintegritylevel>
    pub fn test_integrity_level(self, vm: &mut Vm, level: Integrity) -> JsResult<bool> {
        if self.is_extensible(vm)? {
            return Ok(false);
        }
        let keys = self.own_keys(vm)?;
        for index in 0..keys.len() {
            vm.poll()?;
            let property = self.get_own_property(vm, keys.get(vm, index))?;
            if property.is_some_and(|property| property.attributes.intersects(level.withheld())) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
