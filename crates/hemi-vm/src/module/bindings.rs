//! Live bindings.
//!
//! Invariant: an import is a slot of the importing module's own scope, and a namespace has a property for each export.
//! Both are copies, which a module updates whenever it stores to an exported variable. So reading an import costs what
//! reading any variable does. A shared cell would add a load to every read, to save on stores that are rare.

use super::Module;
use super::resolve::{Binding, Resolution};
use crate::object::Namespace;
use crate::scope::Scope;
use crate::{JsResult, Object, PropertyKey, Value, ValueArray, ValueVec, Vm};

/// Each slot of a module has a chain of subscribers. One is a list of: the next, a scope and a slot or a namespace and
/// a key, and whether it needs more than the first value.
const NEXT: u32 = 0;
const HOLDER: u32 = 1;
const PLACE: u32 = 2;
const IS_LASTING: u32 = 3;

impl Binding {
    pub(super) fn copy_to_slot(self, vm: &mut Vm, scope: Scope, slot: u32) -> JsResult<()> {
        let value = self.value(vm)?;
        scope.set(vm, slot, value);
        self.subscribe(vm, scope.into(), slot.into());
        Ok(())
    }

    /// The hole if it is uninitialized.
    fn value(self, vm: &mut Vm) -> JsResult<Value> {
        match self {
            Binding::Slot { module, slot, .. } => Ok(module.scope(vm).get(vm, slot)),
            Binding::Namespace(module) => module.namespace_unchecked(vm).map(Value::from),
        }
    }

    fn subscribe(self, vm: &mut Vm, holder: Value, place: Value) {
        let Binding::Slot { module, slot, is_assigned } = self else { return };
        if is_assigned || module.scope(vm).get(vm, slot).is_hole() {
            let next = module.subscribers(vm).get(vm, slot);
            let subscriber = ValueArray::from_slice(vm, &[next, holder, place, is_assigned.into()]);
            module.subscribers(vm).set(vm, slot, subscriber.into());
        }
    }
}

impl Module {
    /// Updates the copies of an exported slot.
    pub(crate) fn publish(self, vm: &mut Vm, slot: u32, value: Value) -> JsResult<()> {
        let mut next = self.subscribers(vm).get(vm, slot);
        while let Some(subscriber) = next.unless_hole().map(Value::assume::<ValueArray>) {
            let (holder, place) = (subscriber.get(vm, HOLDER), subscriber.get(vm, PLACE));
            match holder.downcast::<Namespace>(vm) {
                Some(namespace) => namespace.update(vm, PropertyKey::from_compact_value(place), value)?,
                None => Scope::of(holder).set(vm, place.payload(), value),
            }
            next = subscriber.get(vm, NEXT);
            // A constant need not keep its importers alive.
            if subscriber.get(vm, IS_LASTING) == Value::FALSE {
                self.subscribers(vm).set(vm, slot, next);
            }
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-getmodulenamespace>
    pub fn namespace(self, vm: &mut Vm) -> JsResult<Object> {
        self.check_instantiated(vm)?;
        self.namespace_unchecked(vm).map(|namespace| *namespace)
    }

    fn namespace_unchecked(self, vm: &mut Vm) -> JsResult<Namespace> {
        if let Some(namespace) = self.cached_namespace(vm) {
            return Ok(namespace);
        }
        vm.poll()?;
        let (mut names, mut values, mut unsettled) = (ValueVec::default(), ValueVec::default(), Vec::new());
        for name in self.exported_names(vm)? {
            let Resolution::Found(binding) = self.resolve_export(vm, &name)? else { continue };
            // Another namespace may lead back to this one, so it is filled in below.
            let value = if let Binding::Slot { .. } = binding { binding.value(vm)? } else { Value::UNDEFINED };
            let string = vm.string(&name);
            names.push(vm, string.into())?;
            values.push(vm, value)?;
            if !matches!(binding, Binding::Slot { is_assigned: false, .. }) || value.is_hole() {
                unsettled.push((names.len() - 1, name));
            }
        }
        let names = names.to_value_array(vm);
        let namespace = Namespace::new(vm, names, |vm, index| values.get(vm, index))?;
        self.set_cached_namespace(vm, Some(namespace));
        let filled = unsettled.iter().try_for_each(|(index, name)| {
            let Resolution::Found(binding) = self.resolve_export(vm, name)? else { return Ok(()) };
            let key = PropertyKey::from_string(vm, names.get(vm, *index).assume());
            binding.subscribe(vm, namespace.into(), key.to_compact_value(vm));
            match binding {
                Binding::Slot { .. } => Ok(()),
                Binding::Namespace(_) => binding.value(vm).and_then(|value| namespace.update(vm, key, value)),
            }
        });
        filled.map(|()| namespace).inspect_err(|_| self.set_cached_namespace(vm, None))
    }
}
