//! Operations on objects: <https://tc39.es/ecma262/#sec-operations-on-objects>. They use the megamorphic cache, so
//! builtins need no caches of their own.

use crate::{
    Array, Descriptor, Function, JsResult, Kind, Object, PropertyKey, Proxy, ShapeFlags, Throw, Value, ValueVec, Vm,
    atom, ic, symbol,
};

impl Object {
    #[inline(always)]
    pub fn get(self, vm: &mut Vm, key: impl Into<PropertyKey>) -> JsResult<Value> {
        self.get_with_receiver(vm, key.into(), self.into())
    }

    #[inline(always)]
    pub fn get_with_receiver(self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match key {
            PropertyKey::Name(name) => ic::get_named(vm, self.into(), name, receiver, None),
            PropertyKey::Index(index) => match self.elements(vm).get(vm, index) {
                Value::HOLE => ic::get_missing_element(vm, self, index, receiver),
                value => Ok(value),
            },
        }
    }

    /// `Get` with an integer of up to 2^53 - 1.
    #[inline(always)]
    pub fn get_index(self, vm: &mut Vm, index: u64) -> JsResult<Value> {
        let key = PropertyKey::from_integer(vm, index);
        self.get(vm, key)
    }

    /// `Set(O, P, V, true)`
    #[inline]
    pub fn set(self, vm: &mut Vm, key: impl Into<PropertyKey>, value: impl Into<Value>) -> JsResult<()> {
        let key = key.into();
        if ic::set(vm, self, key, value.into())? { Ok(()) } else { Err(vm.failed_store(self.into(), key)) }
    }

    #[inline]
    pub fn set_index(self, vm: &mut Vm, index: u64, value: Value) -> JsResult<()> {
        let key = PropertyKey::from_integer(vm, index);
        self.set(vm, key, value)
    }

    #[inline]
    pub fn has_property(self, vm: &mut Vm, key: impl Into<PropertyKey>) -> JsResult<bool> {
        ic::has(vm, self, key.into())
    }

    #[inline]
    pub fn has_own_property(self, vm: &mut Vm, key: impl Into<PropertyKey>) -> JsResult<bool> {
        ic::has_own(vm, self, key.into())
    }

    /// <https://tc39.es/ecma262/#sec-createdataproperty>
    #[inline]
    pub fn try_create_data_property(self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<bool> {
        ic::define(vm, self, key, value)
    }

    /// <https://tc39.es/ecma262/#sec-createdatapropertyorthrow>
    #[inline]
    pub fn create_data_property(
        self,
        vm: &mut Vm,
        key: impl Into<PropertyKey>,
        value: impl Into<Value>,
    ) -> JsResult<()> {
        let key = key.into();
        if ic::define(vm, self, key, value.into())? { Ok(()) } else { Err(self.failed_definition(vm, key)) }
    }

    pub fn define_or_throw(self, vm: &mut Vm, key: impl Into<PropertyKey>, descriptor: Descriptor) -> JsResult<()> {
        let key = key.into();
        if self.define_own_property(vm, key, descriptor)? { Ok(()) } else { Err(self.failed_definition(vm, key)) }
    }

    #[cold]
    pub(crate) fn failed_definition(self, vm: &mut Vm, key: PropertyKey) -> Throw {
        let name = key.describe(vm);
        let is_closed = self.shape(vm).has(vm, ShapeFlags::NOT_EXTENSIBLE);
        let message = if self.kind(vm).is_proxy() {
            format!("'defineProperty' on proxy: trap returned falsish for property '{name}'")
        } else if is_closed && self.get_stored_property(vm, key).is_none() {
            format!("Cannot define property {name}, object is not extensible")
        } else {
            format!("Cannot redefine property: {name}")
        };
        vm.type_error(message)
    }

    pub fn delete_or_throw(self, vm: &mut Vm, key: impl Into<PropertyKey>) -> JsResult<()> {
        let key = key.into();
        if self.delete(vm, key)? {
            return Ok(());
        }
        let message = format!("Cannot delete property '{}' of {}", key.describe(vm), Value::from(self).describe(vm));
        Err(vm.type_error(message))
    }

    /// The value of a data property on the prototype chain, found without running JavaScript. `None` if a getter or
    /// a proxy is in the way. This is how a fast path checks that a builtin has not been replaced.
    #[inline(always)]
    pub fn peek(self, vm: &mut Vm, name: crate::Name) -> Option<Value> {
        ic::peek(vm, self.into(), name)
    }

    /// <https://tc39.es/ecma262/#sec-lengthofarraylike>
    #[inline]
    pub fn length_of_array_like(self, vm: &mut Vm) -> JsResult<u64> {
        match self.downcast::<Array>(vm) {
            Some(array) => Ok(array.length(vm).into()),
            None => self.get(vm, atom::LENGTH)?.to_length(vm),
        }
    }

    /// <https://tc39.es/ecma262/#sec-speciesconstructor>
    pub fn species_constructor(self, vm: &mut Vm, default: Object) -> JsResult<Object> {
        let constructor = self.get(vm, atom::CONSTRUCTOR)?;
        if constructor.is_undefined() {
            return Ok(default);
        }
        let constructor =
            constructor.as_object().ok_or_else(|| vm.type_error("The .constructor property is not an object"))?;
        match constructor.get(vm, symbol::SPECIES)? {
            species if species.is_nullish() => Ok(default),
            species if species.is_constructor(vm) => Ok(species.assume()),
            _ => Err(vm.type_error("object.constructor[Symbol.species] is not a constructor")),
        }
    }

    /// Whether `ancestor` is on this object's prototype chain.
    #[inline]
    pub fn inherits_from(self, vm: &mut Vm, ancestor: Object) -> JsResult<bool> {
        let mut object = self;
        while let Some(prototype) = object.get_prototype_of(vm)? {
            if prototype == ancestor {
                return Ok(true);
            }
            // Proxies can make a chain endless.
            vm.poll()?;
            object = prototype;
        }
        Ok(false)
    }
}

impl Value {
    /// <https://tc39.es/ecma262/#sec-getv>, with the `TypeError` of a property access for `null` and `undefined`.
    #[inline]
    pub fn get(self, vm: &mut Vm, key: impl Into<PropertyKey>) -> JsResult<Value> {
        match key.into() {
            PropertyKey::Name(name) => ic::get_named(vm, self, name, self, None),
            PropertyKey::Index(index) => ic::get_indexed(vm, self, index),
        }
    }

    /// <https://tc39.es/ecma262/#sec-getmethod>
    pub fn get_method(self, vm: &mut Vm, key: impl Into<PropertyKey>) -> JsResult<Option<Value>> {
        let method = self.get(vm, key)?;
        if method.is_nullish() { Ok(None) } else { method.to_callable(vm).map(Some) }
    }

    /// <https://tc39.es/ecma262/#sec-invoke>
    pub fn invoke(self, vm: &mut Vm, key: impl Into<PropertyKey>, arguments: &[Value]) -> JsResult<Value> {
        let method = self.get(vm, key)?;
        vm.call(method, self, arguments)
    }

    #[inline(always)]
    pub fn is_callable(self, vm: &Vm) -> bool {
        self.as_object().is_some_and(|object| object.is_callable(vm))
    }

    /// This value, or a `TypeError` if it is not a function.
    #[inline]
    pub fn to_callable(self, vm: &mut Vm) -> JsResult<Value> {
        if self.is_callable(vm) { Ok(self) } else { Err(vm.not_a_function(self)) }
    }

    pub fn is_constructor(self, vm: &Vm) -> bool {
        self.downcast::<Function>(vm).is_some_and(|function| function.is_constructor(vm))
    }

    /// <https://tc39.es/ecma262/#sec-isarray>
    #[inline]
    pub fn is_array(self, vm: &mut Vm) -> JsResult<bool> {
        let Some(mut object) = self.as_object() else { return Ok(false) };
        while let Some(proxy) = object.downcast::<Proxy>(vm) {
            object = proxy.parts(vm, "IsArray")?.0;
        }
        Ok(object.kind(vm) == Kind::Array)
    }

    /// <https://tc39.es/ecma262/#sec-createlistfromarraylike>
    pub fn list_from_array_like(self, vm: &mut Vm) -> JsResult<ValueVec> {
        let object = self.as_object().ok_or_else(|| vm.type_error("CreateListFromArrayLike called on non-object"))?;
        let length = object.length_of_array_like(vm)?;
        vm.reserve_values(length)?;
        let mut list = ValueVec::default();
        for index in 0..length {
            vm.poll()?;
            let value = object.get_index(vm, index)?;
            list.push(vm, value)?;
        }
        Ok(list)
    }

    /// <https://tc39.es/ecma262/#sec-instanceofoperator>
    pub fn instance_of(self, vm: &mut Vm, target: Value) -> JsResult<bool> {
        if !target.is_object() {
            return Err(vm.type_error("Right-hand side of 'instanceof' is not an object"));
        }
        match target.get_method(vm, symbol::HAS_INSTANCE)? {
            Some(method) if !method.is_intrinsic(vm, crate::Intrinsic::FunctionHasInstance) => {
                Ok(vm.call(method, target, &[self])?.to_boolean(vm))
            }
            None if !target.is_callable(vm) => Err(vm.type_error("Right-hand side of 'instanceof' is not callable")),
            _ => self.ordinary_instance_of(vm, target),
        }
    }

    /// <https://tc39.es/ecma262/#sec-ordinaryhasinstance>
    pub fn ordinary_instance_of(self, vm: &mut Vm, constructor: Value) -> JsResult<bool> {
        if let Some(bound) = constructor.downcast::<crate::BoundFunction>(vm) {
            vm.poll()?;
            return self.instance_of(vm, bound.target(vm));
        }
        let Some(object) = self.as_object().filter(|_| constructor.is_callable(vm)) else { return Ok(false) };
        let prototype = constructor.get(vm, atom::PROTOTYPE)?;
        match prototype.as_object() {
            Some(prototype) => object.inherits_from(vm, prototype),
            None => Err(vm.type_error_about("Function has non-object prototype '{}' in instanceof check", prototype)),
        }
    }
}
