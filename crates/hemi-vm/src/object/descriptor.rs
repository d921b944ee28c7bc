//! Properties, and the descriptors that define them.

use crate::cell::{cell, header};
use crate::{Attributes, JsResult, Kind, KnownShape, Name, Object, Value, Vm, atom};

cell! {
    /// An immutable pair of functions, either of which may be `undefined`.
    pub struct Accessor: Value::INTERNAL_TAG; {
        GETTER = 8 => pub getter: Value;
        SETTER = 16 => pub setter: Value;
    }
}

impl Accessor {
    pub fn new(vm: &mut Vm, getter: Value, setter: Value) -> Accessor {
        let cell = vm.allocate(24);
        vm.cage().write_slice(cell, &[header(24, Kind::Accessor, 0), getter.bits(), setter.bits()]);
        Accessor(cell)
    }

    #[inline]
    pub(crate) fn get(self, vm: &mut Vm, receiver: Value) -> JsResult<Value> {
        let getter = self.getter(vm);
        if getter.is_undefined() { Ok(getter) } else { vm.call(getter, receiver, &[]) }
    }

    /// Whether there was a setter to call.
    pub(crate) fn set(self, vm: &mut Vm, receiver: Value, value: Value) -> JsResult<bool> {
        let setter = self.setter(vm);
        if setter.is_undefined() { Ok(false) } else { vm.call(setter, receiver, &[value]).map(|_| true) }
    }
}

/// A property as an object has it.
#[derive(Clone, Copy, Debug)]
pub struct OwnProperty {
    /// An [`Accessor`] if the attributes say so.
    pub value: Value,
    pub attributes: Attributes,
}

impl OwnProperty {
    #[inline]
    pub fn new(value: impl Into<Value>, attributes: Attributes) -> OwnProperty {
        OwnProperty { value: value.into(), attributes }
    }

    #[inline]
    pub fn accessor(self) -> Option<Accessor> {
        self.attributes.contains(Attributes::ACCESSOR).then(|| self.value.assume())
    }

    #[inline]
    pub fn is_writable(self) -> bool {
        self.attributes.contains(Attributes::WRITABLE)
    }

    #[inline]
    pub fn is_enumerable(self) -> bool {
        self.attributes.contains(Attributes::ENUMERABLE)
    }

    #[inline]
    pub fn is_configurable(self) -> bool {
        self.attributes.contains(Attributes::CONFIGURABLE)
    }

    /// The value, or what the getter returns.
    #[inline]
    pub fn read(self, vm: &mut Vm, receiver: Value) -> JsResult<Value> {
        self.accessor().map_or(Ok(self.value), |accessor| accessor.get(vm, receiver))
    }

    pub fn to_descriptor(self, vm: &Vm) -> Descriptor {
        let data = Descriptor::data(self.value, self.attributes);
        self.accessor().map_or(data, |accessor| {
            let (get, set) = (Some(accessor.getter(vm)), Some(accessor.setter(vm)));
            Descriptor { value: None, writable: None, get, set, ..data }
        })
    }

    /// <https://tc39.es/ecma262/#sec-frompropertydescriptor> of a complete descriptor.
    pub fn to_object(self, vm: &mut Vm) -> Object {
        let (id, names, values) = match self.accessor() {
            Some(pair) => (KnownShape::AccessorDescriptor, [atom::GET, atom::SET], [pair.getter(vm), pair.setter(vm)]),
            None => {
                (KnownShape::DataDescriptor, [atom::VALUE, atom::WRITABLE], [self.value, self.is_writable().into()])
            }
        };
        let shape = vm.known_literal_shape(id, &[names[0], names[1], atom::ENUMERABLE, atom::CONFIGURABLE]);
        Object::with_values(
            vm,
            shape,
            &[values[0], values[1], self.is_enumerable().into(), self.is_configurable().into()],
        )
    }
}

/// <https://tc39.es/ecma262/#sec-property-descriptor-specification-type>
#[derive(Clone, Copy, Debug, Default)]
pub struct Descriptor {
    pub value: Option<Value>,
    pub get: Option<Value>,
    pub set: Option<Value>,
    pub writable: Option<bool>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl Descriptor {
    pub fn data(value: Value, attributes: Attributes) -> Descriptor {
        Descriptor {
            writable: Some(attributes.contains(Attributes::WRITABLE)),
            enumerable: Some(attributes.contains(Attributes::ENUMERABLE)),
            configurable: Some(attributes.contains(Attributes::CONFIGURABLE)),
            ..Descriptor::of_value(value)
        }
    }

    pub fn of_value(value: Value) -> Descriptor {
        Descriptor { value: Some(value), ..Descriptor::default() }
    }

    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// <https://tc39.es/ecma262/#sec-topropertydescriptor>
    pub fn from_value(vm: &mut Vm, value: Value) -> JsResult<Descriptor> {
        let Some(object) = value.as_object() else {
            return Err(vm.type_error_about("Property description must be an object: {}", value));
        };
        let field = |vm: &mut Vm, name: Name| object.has_property(vm, name)?.then(|| object.get(vm, name)).transpose();
        let flag = |vm: &mut Vm, name| Ok(field(vm, name)?.map(|value| value.to_boolean(vm)));
        let function = |vm: &mut Vm, name, message| match field(vm, name)? {
            Some(value) if !value.is_undefined() && !value.is_callable(vm) => Err(vm.type_error_about(message, value)),
            found => Ok(found),
        };
        let descriptor = Descriptor {
            enumerable: flag(vm, atom::ENUMERABLE)?,
            configurable: flag(vm, atom::CONFIGURABLE)?,
            value: field(vm, atom::VALUE)?,
            writable: flag(vm, atom::WRITABLE)?,
            get: function(vm, atom::GET, "Getter must be a function: {}")?,
            set: function(vm, atom::SET, "Setter must be a function: {}")?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            let message =
                "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute";
            return Err(vm.type_error(message));
        }
        Ok(descriptor)
    }

    /// <https://tc39.es/ecma262/#sec-frompropertydescriptor>
    pub fn to_object(&self, vm: &mut Vm) -> Object {
        let object = Object::new(vm);
        let fields = [
            (atom::VALUE, self.value),
            (atom::WRITABLE, self.writable.map(Value::from)),
            (atom::GET, self.get),
            (atom::SET, self.set),
            (atom::ENUMERABLE, self.enumerable.map(Value::from)),
            (atom::CONFIGURABLE, self.configurable.map(Value::from)),
        ];
        for (name, value) in fields {
            value.inspect(|&value| object.init_property(vm, name, value, Attributes::PLAIN));
        }
        object
    }

    /// The validating half of <https://tc39.es/ecma262/#sec-validateandapplypropertydescriptor>.
    pub(crate) fn is_compatible(&self, vm: &mut Vm, is_extensible: bool, current: Option<OwnProperty>) -> bool {
        let Some(current) = current else { return is_extensible };
        if current.is_configurable() {
            return true;
        }
        if self.configurable == Some(true) || self.enumerable == Some(!current.is_enumerable()) {
            return false;
        }
        match current.accessor() {
            Some(accessor) => {
                !self.is_data()
                    && self.get.is_none_or(|get| get == accessor.getter(vm))
                    && self.set.is_none_or(|set| set == accessor.setter(vm))
            }
            None if self.is_accessor() => false,
            None if current.is_writable() => true,
            None => self.writable != Some(true) && self.value.is_none_or(|value| value.same_value(vm, current.value)),
        }
    }

    /// The applying half: the property that results from this descriptor.
    pub(crate) fn applied_to(&self, vm: &mut Vm, current: Option<OwnProperty>) -> OwnProperty {
        let old = current.map_or_else(Descriptor::default, |property| property.to_descriptor(vm));
        let mut attributes = Attributes::empty();
        attributes.set(Attributes::ENUMERABLE, self.enumerable.or(old.enumerable) == Some(true));
        attributes.set(Attributes::CONFIGURABLE, self.configurable.or(old.configurable) == Some(true));
        let merged = |new: Option<Value>, old| new.or(old).unwrap_or(Value::UNDEFINED);
        if self.is_accessor() || (old.is_accessor() && !self.is_data()) {
            let accessor = Accessor::new(vm, merged(self.get, old.get), merged(self.set, old.set));
            return OwnProperty::new(accessor, attributes | Attributes::ACCESSOR);
        }
        attributes.set(Attributes::WRITABLE, self.writable.or(old.writable) == Some(true));
        OwnProperty::new(merged(self.value, old.value), attributes)
    }
}
