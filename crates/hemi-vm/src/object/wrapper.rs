//! Objects that wrap a primitive.

use crate::cell::cell;
use crate::{Attributes, Downcast, JsResult, JsString, Kind, Known, Object, OwnProperty, PropertyKey, Value, Vm, atom};

cell! {
    /// A Boolean, Number, String, Symbol or BigInt object.
    pub struct Wrapper extends Object {
        PRIMITIVE = 16 => pub primitive, pub(crate) set_primitive: Value;
    }
}

impl Downcast for Wrapper {
    fn accepts(kind: Kind) -> bool {
        matches!(kind, Kind::Wrapper | Kind::StringObject)
    }
}

impl Wrapper {
    pub(crate) const SIZE: u32 = 24;

    pub(crate) fn assume(object: Object) -> Wrapper {
        Wrapper(object)
    }

    pub(crate) fn kind_for(primitive: Value) -> Kind {
        if primitive.is_string() { Kind::StringObject } else { Kind::Wrapper }
    }

    /// The prototype of a primitive. `null` and `undefined` have none.
    pub(crate) fn prototype_for(primitive: Value) -> Option<Known> {
        Some(match primitive.tag() {
            _ if primitive.is_number() => Known::NumberPrototype,
            Value::STRING_TAG => Known::StringPrototype,
            Value::SYMBOL_TAG => Known::SymbolPrototype,
            Value::BIGINT_TAG => Known::BigIntPrototype,
            _ => primitive.as_bool().map(|_| Known::BooleanPrototype)?,
        })
    }

    /// Wraps `primitive`, as `new_target` would if there is one.
    pub fn new(vm: &mut Vm, primitive: Value, new_target: Option<Object>) -> JsResult<Wrapper> {
        let Some(prototype) = Wrapper::prototype_for(primitive) else {
            return Err(vm.type_error("Cannot convert undefined or null to object"));
        };
        let shape = match new_target {
            Some(target) => {
                vm.shape_from_constructor(target, prototype, Wrapper::kind_for(primitive), Wrapper::SIZE)?
            }
            None => vm.instance_shape(prototype, Wrapper::kind_for(primitive), Wrapper::SIZE),
        };
        let wrapper = Wrapper(Object::with_shape(vm, shape));
        wrapper.set_primitive(vm, primitive);
        Ok(wrapper)
    }
}

impl Value {
    /// The primitive in a wrapper object, or else this value.
    #[inline]
    pub fn unwrapped(self, vm: &Vm) -> Value {
        self.downcast::<Wrapper>(vm).map_or(self, |wrapper| wrapper.primitive(vm))
    }
}

/// The `length` or a character of a String object.
pub(super) fn string_property(vm: &mut Vm, object: Object, key: PropertyKey) -> Option<OwnProperty> {
    let string: JsString = Wrapper(object).primitive(vm).assume();
    match key {
        PropertyKey::Name(name) => {
            (name == atom::LENGTH).then(|| OwnProperty::new(string.len(vm), Attributes::empty()))
        }
        PropertyKey::Index(index) => {
            let unit = string.to_text(vm).get(index as usize)?;
            Some(OwnProperty::new(JsString::from_unit(vm, unit), Attributes::ENUMERABLE))
        }
    }
}
