//! The essential internal methods: <https://tc39.es/ecma262/#sec-ordinary-object-internal-methods-and-internal-slots>.
//!
//! Each is the ordinary algorithm, with a turn to the exotic objects that differ in it. Private names are ordinary
//! own properties even on a proxy, so their operations (in `ic`) do not come through here.

use super::{Growth, MappedArguments, Namespace, wrapper};
use crate::shape::Edge;
use crate::{
    Array, Attributes, Descriptor, JsResult, Kind, Object, OwnProperty, PropertyKey, Proxy, ShapeFlags, TypedArray,
    Value, Vm, atom,
};

impl Object {
    #[inline]
    pub fn get_prototype_of(self, vm: &mut Vm) -> JsResult<Option<Object>> {
        match self.downcast::<Proxy>(vm) {
            Some(proxy) => proxy.get_prototype_of(vm),
            None => Ok(self.shape(vm).prototype(vm)),
        }
    }

    pub fn set_prototype_of(self, vm: &mut Vm, prototype: Option<Object>) -> JsResult<bool> {
        if let Some(proxy) = self.downcast::<Proxy>(vm) {
            return proxy.set_prototype_of(vm, prototype);
        }
        let shape = self.shape(vm);
        if shape.prototype(vm) == prototype {
            return Ok(true);
        }
        let guards_elements = shape.has(vm, ShapeFlags::GUARDS_ELEMENTS);
        let is_object_prototype = guards_elements && self.kind(vm) == Kind::Ordinary;
        // An object that is nobody's prototype can only close a cycle with itself.
        let reach = if shape.has(vm, ShapeFlags::PROTOTYPE) { usize::MAX } else { 1 };
        let mut chain = std::iter::successors(prototype, |object| object.shape(vm).prototype(vm)).take(reach);
        if is_object_prototype || shape.has(vm, ShapeFlags::NOT_EXTENSIBLE) || chain.any(|object| object == self) {
            return Ok(false);
        }
        drop(chain);
        if guards_elements {
            vm.end_fast_elements();
        }
        if shape.has(vm, ShapeFlags::PROTOTYPE) {
            vm.invalidate_all_inherited(self);
        }
        self.transition(vm, Edge::SetPrototype(prototype));
        Ok(true)
    }

    pub fn is_extensible(self, vm: &mut Vm) -> JsResult<bool> {
        match self.downcast::<Proxy>(vm) {
            Some(proxy) => proxy.is_extensible(vm),
            None => Ok(!self.shape(vm).has(vm, ShapeFlags::NOT_EXTENSIBLE)),
        }
    }

    pub fn prevent_extensions(self, vm: &mut Vm) -> JsResult<bool> {
        if let Some(proxy) = self.downcast::<Proxy>(vm) {
            return proxy.prevent_extensions(vm);
        }
        if self.downcast::<TypedArray>(vm).is_some_and(|array| array.buffer(vm).is_resizable(vm)) {
            return Ok(false);
        }
        if !self.shape(vm).has(vm, ShapeFlags::NOT_EXTENSIBLE) {
            self.transition(vm, Edge::AddFlags(ShapeFlags::NOT_EXTENSIBLE));
        }
        Ok(true)
    }

    pub fn get_own_property(self, vm: &mut Vm, key: impl Into<PropertyKey>) -> JsResult<Option<OwnProperty>> {
        let key = key.into();
        match self.kind(vm) {
            kind if !kind.is_exotic() => {}
            Kind::Proxy | Kind::CallableProxy => return Proxy::assume(self).get_own_property(vm, key),
            Kind::MappedArguments => return Ok(MappedArguments::assume(self).get_own_property(vm, key)),
            Kind::Namespace => return Namespace::assume(self).get_own_property(vm, key),
            Kind::StringObject => {
                if let Some(property) = wrapper::string_property(vm, self, key) {
                    return Ok(Some(property));
                }
            }
            _ => {
                if let Some((array, index)) = self.typed_array_index(vm, key) {
                    return Ok(array.get_element(vm, index).map(|value| OwnProperty::new(value, Attributes::PLAIN)));
                }
            }
        }
        Ok(self.get_stored_property(vm, key))
    }

    /// <https://tc39.es/ecma262/#sec-ordinarygetownproperty>
    #[inline]
    pub(crate) fn get_stored_property(self, vm: &mut Vm, key: PropertyKey) -> Option<OwnProperty> {
        match (key, self.downcast::<Array>(vm)) {
            (PropertyKey::Index(index), _) => self.find_element(vm, index),
            (PropertyKey::Name(atom::LENGTH), Some(array)) => Some(array.length_property(vm)),
            (PropertyKey::Name(name), _) => self.find_named(vm, name).map(|slot| slot.read(vm)),
        }
    }

    pub fn define_own_property(self, vm: &mut Vm, key: impl Into<PropertyKey>, new: Descriptor) -> JsResult<bool> {
        self.define_growing(vm, key.into(), new, Growth::Named)
    }

    pub(crate) fn define_growing(self, vm: &mut Vm, key: PropertyKey, new: Descriptor, by: Growth) -> JsResult<bool> {
        match (self.downcast::<Array>(vm), key) {
            (Some(array), PropertyKey::Name(atom::LENGTH)) => return array.define_length(vm, new),
            (Some(array), PropertyKey::Index(index))
                if index >= array.length(vm) && !array.length_property(vm).is_writable() =>
            {
                return Ok(false);
            }
            _ => {}
        }
        match self.kind(vm) {
            kind if !kind.is_exotic() => {}
            Kind::Proxy | Kind::CallableProxy => return Proxy::assume(self).define_own_property(vm, key, new),
            Kind::MappedArguments => return MappedArguments::assume(self).define_own_property(vm, key, new),
            Kind::Namespace => return Namespace::assume(self).define_own_property(vm, key, new),
            Kind::StringObject => {
                if let Some(current) = wrapper::string_property(vm, self, key) {
                    return Ok(new.is_compatible(vm, false, Some(current)));
                }
            }
            _ => {
                if let Some((array, index)) = self.typed_array_index(vm, key) {
                    return array.define_element(vm, index, new);
                }
            }
        }
        self.define_stored_property(vm, key, new, by)
    }

    /// <https://tc39.es/ecma262/#sec-ordinarydefineownproperty>
    pub(super) fn define_stored_property(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: Descriptor,
        growth: Growth,
    ) -> JsResult<bool> {
        let current = self.get_stored_property(vm, key);
        if !descriptor.is_compatible(vm, !self.shape(vm).has(vm, ShapeFlags::NOT_EXTENSIBLE), current) {
            return Ok(false);
        }
        let new = descriptor.applied_to(vm, current);
        match key {
            PropertyKey::Index(index) => self.put_element(vm, index, new)?,
            PropertyKey::Name(name) => match current.and_then(|_| self.find_named(vm, name)) {
                Some(slot) => self.redefine_named(vm, name, slot, new),
                None => self.add_named(vm, name, new, growth),
            },
        }
        Ok(true)
    }

    /// Walks the prototype chain until an object has the property or answers for the rest of the chain.
    fn search(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Found> {
        let mut next = Some(self);
        while let Some(object) = next {
            if let Some(proxy) = object.downcast(vm) {
                return Ok(Found::Proxy(proxy));
            }
            if let Some((array, index)) = object.typed_array_index(vm, key) {
                return Ok(Found::TypedElement(array, index));
            }
            if object.kind(vm) == Kind::Namespace {
                return Ok(Found::Export(object.get_stored_property(vm, key)));
            }
            if let Some(property) = object.get_own_property(vm, key)? {
                return Ok(Found::Property(object, property));
            }
            next = object.shape(vm).prototype(vm);
        }
        Ok(Found::Nothing)
    }

    /// `[[HasProperty]]` with no cache.
    pub(crate) fn has_uncached(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        match self.search(vm, key)? {
            Found::Nothing | Found::Export(None) => Ok(false),
            Found::Property(..) | Found::Export(Some(_)) => Ok(true),
            Found::Proxy(proxy) => proxy.has(vm, key),
            Found::TypedElement(array, index) => Ok(index < array.length(vm)),
        }
    }

    /// `[[Get]]` with no cache.
    pub(crate) fn get_uncached(self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match self.search(vm, key)? {
            Found::Nothing | Found::Export(None) => Ok(Value::UNDEFINED),
            Found::Property(_, property) | Found::Export(Some(property)) => property.read(vm, receiver),
            Found::Proxy(proxy) => proxy.get(vm, key, receiver),
            Found::TypedElement(array, index) => Ok(array.get_element(vm, index).unwrap_or(Value::UNDEFINED)),
        }
    }

    /// `[[Set]]`, which says whether it succeeded.
    pub fn set_with_receiver(self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        self.set_uncached(vm, key, value, receiver, Growth::Keyed)
    }

    pub(crate) fn set_uncached(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        value: Value,
        receiver: Value,
        growth: Growth,
    ) -> JsResult<bool> {
        let holder = match self.search(vm, key)? {
            Found::Proxy(proxy) => return proxy.set(vm, key, value, receiver),
            Found::TypedElement(array, index) if receiver == array.into() => {
                return array.set_element(vm, index, value).map(|()| true);
            }
            Found::TypedElement(array, index) if index >= array.length(vm) => return Ok(true),
            Found::Property(holder, property) => match property.accessor() {
                Some(accessor) => return accessor.set(vm, receiver, value),
                None if property.is_writable() => Some(holder),
                None => return Ok(false),
            },
            Found::Export(_) => return Ok(false),
            Found::TypedElement(..) | Found::Nothing => None,
        };
        let Some(receiver) = receiver.as_object() else { return Ok(false) };
        let exists = if receiver == self {
            holder == Some(self)
        } else {
            match receiver.get_own_property(vm, key)? {
                Some(own) if !own.is_writable() => return Ok(false),
                own => own.is_some(),
            }
        };
        let descriptor = if exists { Descriptor::of_value(value) } else { Descriptor::data(value, Attributes::PLAIN) };
        receiver.define_growing(vm, key, descriptor, growth)
    }

    pub fn delete(self, vm: &mut Vm, key: impl Into<PropertyKey>) -> JsResult<bool> {
        let key = key.into();
        if let Some(proxy) = self.downcast::<Proxy>(vm) {
            return proxy.delete(vm, key);
        }
        if let Some((array, index)) = self.typed_array_index(vm, key) {
            return Ok(index >= array.length(vm));
        }
        if self.kind(vm) == Kind::Namespace {
            return Ok(self.get_stored_property(vm, key).is_none());
        }
        match self.get_own_property(vm, key)? {
            None => return Ok(true),
            Some(property) if !property.is_configurable() => return Ok(false),
            Some(_) => {}
        }
        match key {
            PropertyKey::Index(index) => {
                self.downcast::<MappedArguments>(vm).inspect(|arguments| arguments.unmap(vm, index));
                self.remove_element(vm, index);
            }
            PropertyKey::Name(name) => _ = self.find_named(vm, name).map(|slot| self.remove_named(vm, name, slot)),
        }
        Ok(true)
    }
}

enum Found {
    Nothing,
    Property(Object, OwnProperty),
    Proxy(Proxy),
    /// What a module namespace has for the key.
    Export(Option<OwnProperty>),
    TypedElement(TypedArray, u32),
}
