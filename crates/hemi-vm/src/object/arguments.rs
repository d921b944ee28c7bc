//! `arguments` objects: <https://tc39.es/ecma262/#sec-arguments-exotic-objects>.
//!
//! A mapped element's value lives in a scope. Its place among the dense elements is a hole, so fast paths miss it;
//! once it is redefined, sparse elements keep its attributes.

use super::Growth;
use crate::scope::Scope;
use crate::{
    Accessor, Attributes, Class, Descriptor, Elements, JsResult, Kind, Known, KnownShape, Object, OwnProperty,
    PropertyKey, Shape, Value, ValueArray, Vm, atom, object_class, symbol,
};

object_class! {
    pub(crate) struct MappedArguments: Kind::MappedArguments {
        scope, set_scope: Scope;
        /// For each parameter, its slot in the scope or `undefined`.
        slots, set_slots: ValueArray;
    }
}

fn arguments_shape(vm: &mut Vm, id: KnownShape, kind: Kind, size: u32, callee: Attributes) -> Shape {
    vm.known_shape(id, |vm| {
        let [prototype, _] = [Known::ObjectPrototype, Known::ArrayValues].map(|id| vm.known(id));
        let properties =
            [(atom::LENGTH, Attributes::HIDDEN), (atom::CALLEE, callee), (symbol::ITERATOR, Attributes::HIDDEN)];
        Shape::root(vm, Some(prototype), kind, size, 3).with_properties(vm, &properties)
    })
}

fn new_arguments(vm: &mut Vm, shape: Shape, elements: Elements, callee: Value) -> Object {
    let iterator = vm.known(Known::ArrayValues);
    let object = Object::with_values(vm, shape, &[elements.len(vm).into(), callee, iterator.into()]);
    object.set_elements(vm, elements);
    object
}

impl Object {
    /// An unmapped `arguments` object. A strict function has no `callee`.
    pub(crate) fn new_arguments(vm: &mut Vm, elements: Elements, callee: Option<Value>) -> Object {
        let (id, attributes, callee) = match callee {
            Some(callee) => (KnownShape::SloppyArguments, Attributes::HIDDEN, callee),
            None => {
                let accessor = vm.realm().strict_callee(vm).unwrap_or_else(|| {
                    let thrower = vm.known(Known::ThrowTypeError).into();
                    let accessor = Accessor::new(vm, thrower, thrower);
                    vm.realm().set_strict_callee(vm, Some(accessor));
                    accessor
                });
                (KnownShape::StrictArguments, Attributes::ACCESSOR, accessor.into())
            }
        };
        let shape = arguments_shape(vm, id, Kind::Arguments, Object::HEADER, attributes);
        new_arguments(vm, shape, elements, callee)
    }
}

impl MappedArguments {
    pub(super) fn assume(object: Object) -> MappedArguments {
        MappedArguments(object)
    }

    /// Takes over the elements of a new unmapped object.
    pub(crate) fn new(
        vm: &mut Vm,
        unmapped: Object,
        callee: Value,
        scope: Scope,
        slots: ValueArray,
    ) -> MappedArguments {
        let elements = unmapped.elements(vm);
        let (id, size) = (KnownShape::MappedArguments, MappedArguments::SIZE);
        let shape = arguments_shape(vm, id, Kind::MappedArguments, size, Attributes::HIDDEN);
        let arguments = MappedArguments(new_arguments(vm, shape, elements, callee));
        arguments.set_scope(vm, scope);
        arguments.set_slots(vm, slots);
        for index in 0..slots.len(vm) {
            if index >= elements.len(vm) {
                arguments.unmap(vm, index);
            } else if arguments.scope_slot(vm, index).is_some() {
                elements.set(vm, index, Value::HOLE);
            }
        }
        arguments
    }

    fn scope_slot(self, vm: &Vm, index: u32) -> Option<u32> {
        let slots = self.slots(vm);
        (index < slots.len(vm)).then(|| slots.get(vm, index).as_int()).flatten().map(|slot| slot as u32)
    }

    pub(super) fn unmap(self, vm: &Vm, index: u32) {
        if index < self.slots(vm).len(vm) {
            self.slots(vm).set(vm, index, Value::UNDEFINED);
        }
    }

    pub(super) fn indices(self, vm: &Vm) -> Vec<u32> {
        let mut indices = self.element_indices(vm);
        indices.extend((0..self.slots(vm).len(vm)).filter(|&index| self.scope_slot(vm, index).is_some()));
        indices.sort_unstable();
        indices.dedup();
        indices
    }

    fn mapped(self, vm: &Vm, key: PropertyKey) -> Option<(u32, u32, OwnProperty)> {
        let PropertyKey::Index(index) = key else { return None };
        let slot = self.scope_slot(vm, index)?;
        let attributes = self.find_element(vm, index).map_or(Attributes::PLAIN, |stored| stored.attributes);
        Some((index, slot, OwnProperty::new(self.scope(vm).get(vm, slot), attributes)))
    }

    pub(super) fn get_own_property(self, vm: &mut Vm, key: PropertyKey) -> Option<OwnProperty> {
        self.mapped(vm, key).map(|(.., property)| property).or_else(|| self.get_stored_property(vm, key))
    }

    pub(super) fn define_own_property(self, vm: &mut Vm, key: PropertyKey, new: Descriptor) -> JsResult<bool> {
        let Some((index, slot, current)) = self.mapped(vm, key) else {
            return self.define_stored_property(vm, key, new, Growth::Keyed);
        };
        self.make_sparse(vm);
        self.put_element(vm, index, current)?;
        if !self.define_stored_property(vm, key, new, Growth::Keyed)? {
            return Ok(false);
        }
        if let Some(value) = new.value {
            self.scope(vm).set(vm, slot, value);
        }
        if new.is_accessor() || new.writable == Some(false) {
            self.unmap(vm, index);
        }
        Ok(true)
    }
}
