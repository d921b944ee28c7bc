//! What can be done with a value. Each operation behaves as the JavaScript in its description.

use crate::convert::{new_key, read_string};
use crate::{Error, FromJs, HandleScope, IntoArguments, IntoJs, Local};
use hemi_vm::{Array, Attributes, Descriptor, JsResult, Object, Promise, PropertyKey, Value, ValueVec, Vm};

/// The key of a property: a name, an index, or any value, such as a symbol.
#[derive(Clone, Copy, Debug)]
pub enum Key<'a> {
    Name(&'a str),
    Index(u32),
    Value(Local<'a>),
}

impl<'a> From<&'a str> for Key<'a> {
    fn from(name: &'a str) -> Key<'a> {
        Key::Name(name)
    }
}

impl<'a> From<&'a String> for Key<'a> {
    fn from(name: &'a String) -> Key<'a> {
        Key::Name(name)
    }
}

impl From<u32> for Key<'_> {
    fn from(index: u32) -> Self {
        Key::Index(index)
    }
}

impl<'a> From<Local<'a>> for Key<'a> {
    fn from(value: Local<'a>) -> Key<'a> {
        Key::Value(value)
    }
}

impl Key<'_> {
    fn resolve(self, scope: &mut HandleScope<'_>) -> Result<PropertyKey, Error> {
        match self {
            Key::Name(name) => Ok(new_key(scope.vm, name)),
            Key::Index(index) => Ok(PropertyKey::from_integer(scope.vm, index.into())),
            Key::Value(value) => value.with(scope, |vm, value| value.to_property_key(vm)),
        }
    }
}

/// Tests and conversions.
impl<'l> Local<'l> {
    #[inline]
    pub fn is_undefined(self, scope: &mut HandleScope<'_>) -> bool {
        scope.value(self).is_undefined()
    }

    #[inline]
    pub fn is_null(self, scope: &mut HandleScope<'_>) -> bool {
        scope.value(self).is_null()
    }

    #[inline]
    pub fn is_string(self, scope: &mut HandleScope<'_>) -> bool {
        scope.value(self).is_string()
    }

    /// `Object(value) === value`
    #[inline]
    pub fn is_object(self, scope: &mut HandleScope<'_>) -> bool {
        scope.value(self).is_object()
    }

    /// `typeof value === "function"`
    #[inline]
    pub fn is_function(self, scope: &mut HandleScope<'_>) -> bool {
        scope.value(self).is_callable(scope.vm)
    }

    /// An array, and not a proxy of one.
    pub fn is_array(self, scope: &mut HandleScope<'_>) -> bool {
        scope.value(self).downcast::<Array>(scope.vm).is_some()
    }

    pub fn is_promise(self, scope: &mut HandleScope<'_>) -> bool {
        scope.value(self).downcast::<Promise>(scope.vm).is_some()
    }

    /// `typeof value`
    pub fn type_of(self, scope: &mut HandleScope<'_>) -> String {
        PropertyKey::from(scope.value(self).type_of(scope.vm)).describe(scope.vm)
    }

    /// `value === other`
    pub fn strict_equals(self, scope: &mut HandleScope<'_>, other: Local<'_>) -> bool {
        let other = scope.value(other);
        scope.value(self).strict_equals(scope.vm, other)
    }

    /// `value instanceof constructor`
    pub fn instance_of(self, scope: &mut HandleScope<'_>, constructor: Local<'_>) -> Result<bool, Error> {
        let constructor = scope.value(constructor);
        self.with(scope, |vm, value| value.instance_of(vm, constructor))
    }

    /// The number, if the value is one.
    #[inline]
    pub fn as_number(self, scope: &mut HandleScope<'_>) -> Option<f64> {
        scope.value(self).as_number()
    }

    /// `!!value`
    pub fn to_boolean(self, scope: &mut HandleScope<'_>) -> bool {
        scope.value(self).to_boolean(scope.vm)
    }

    /// `+value`
    #[inline]
    pub fn to_number(self, scope: &mut HandleScope<'_>) -> Result<f64, Error> {
        self.with(scope, |vm, value| value.to_number(vm))
    }

    /// `String(value)`. A lone surrogate becomes U+FFFD.
    pub fn to_string(self, scope: &mut HandleScope<'_>) -> Result<String, Error> {
        self.with(scope, |vm, value| match value.as_symbol() {
            Some(_) => Ok(value.describe(vm)),
            None => value.to_string(vm).map(|string| read_string(vm, string).into_owned()),
        })
    }

    /// The value as a Rust value, or a type error.
    #[inline]
    pub fn parse<'s, T: FromJs<'s>>(self, scope: &mut HandleScope<'s>) -> Result<T, Error>
    where
        'l: 's,
    {
        T::from_js(scope, self)
    }

    #[inline(always)]
    pub(crate) fn with<T>(
        self,
        scope: &mut HandleScope<'_>,
        body: impl FnOnce(&mut Vm, Value) -> JsResult<T>,
    ) -> Result<T, Error> {
        let value = scope.value(self);
        scope.attempt(|vm| body(vm, value))
    }
}

/// Properties.
impl Local<'_> {
    /// `value[key]`
    pub fn get<'s, 'k>(self, scope: &mut HandleScope<'s>, key: impl Into<Key<'k>>) -> Result<Local<'s>, Error> {
        let key = key.into().resolve(scope)?;
        let found = self.with(scope, |vm, value| value.get(vm, key))?;
        Ok(scope.local(found))
    }

    /// `value[key]`, as a Rust value.
    pub fn get_as<'s, 'k, T: FromJs<'s>>(
        self,
        scope: &mut HandleScope<'s>,
        key: impl Into<Key<'k>>,
    ) -> Result<T, Error> {
        self.get(scope, key)?.parse(scope)
    }

    /// `Object(value)[key] = new`, in strict mode.
    pub fn set<'k>(self, scope: &mut HandleScope<'_>, key: impl Into<Key<'k>>, new: impl IntoJs) -> Result<(), Error> {
        let new = scope.raw(new)?;
        self.at(scope, key.into(), |vm, object, key| object.set(vm, key, new))
    }

    /// `key in Object(value)`
    pub fn has<'k>(self, scope: &mut HandleScope<'_>, key: impl Into<Key<'k>>) -> Result<bool, Error> {
        self.at(scope, key.into(), |vm, object, key| object.has_property(vm, key))
    }

    /// `delete value[key]`, in strict mode.
    pub fn delete<'k>(self, scope: &mut HandleScope<'_>, key: impl Into<Key<'k>>) -> Result<(), Error> {
        self.at(scope, key.into(), |vm, object, key| object.delete_or_throw(vm, key))
    }

    /// `Object.keys(value)`
    pub fn keys<'s>(self, scope: &mut HandleScope<'s>) -> Result<Local<'s>, Error> {
        let keys = self.with(scope, |vm, value| value.to_object(vm)?.enumerable_keys(vm))?.as_vec(scope.vm);
        let array = Array::from_list(scope.vm, &keys);
        Ok(scope.local(array))
    }

    /// Defines a property that is writable and configurable but not enumerable, as builtins are.
    pub fn define_hidden<'k>(
        self,
        scope: &mut HandleScope<'_>,
        key: impl Into<Key<'k>>,
        new: impl IntoJs,
    ) -> Result<(), Error> {
        let descriptor = Descriptor::data(scope.raw(new)?, Attributes::HIDDEN);
        self.define(scope, key.into(), descriptor)
    }

    /// Defines a configurable property with these functions. One that is `None` stays as it was.
    pub fn define_accessor<'k>(
        self,
        scope: &mut HandleScope<'_>,
        key: impl Into<Key<'k>>,
        getter: Option<Local<'_>>,
        setter: Option<Local<'_>>,
    ) -> Result<(), Error> {
        let mut function = |it: Option<Local<'_>>| it.map(|it| it.with(scope, |vm, it| it.to_callable(vm))).transpose();
        let (get, set) = (function(getter)?, function(setter)?);
        self.define(scope, key.into(), Descriptor { get, set, configurable: Some(true), ..Descriptor::default() })
    }

    pub(crate) fn define(self, scope: &mut HandleScope<'_>, key: Key<'_>, descriptor: Descriptor) -> Result<(), Error> {
        self.at(scope, key, |vm, object, key| object.define_or_throw(vm, key, descriptor))
    }

    fn at<T>(
        self,
        scope: &mut HandleScope<'_>,
        key: Key<'_>,
        body: impl FnOnce(&mut Vm, Object, PropertyKey) -> JsResult<T>,
    ) -> Result<T, Error> {
        let key = key.resolve(scope)?;
        self.with(scope, |vm, value| value.to_object(vm).and_then(|object| body(vm, object, key)))
    }
}

/// Calls.
impl Local<'_> {
    /// `value.call(this, ...arguments)`
    #[inline]
    pub fn call<'s>(
        self,
        scope: &mut HandleScope<'s>,
        this: Local<'_>,
        arguments: &[Local<'_>],
    ) -> Result<Local<'s>, Error> {
        let this = scope.value(this);
        self.call_on(scope, this, arguments)
    }

    /// `value(...arguments)`, from and to Rust values: `add.invoke::<f64>(scope, (1, 2))`. It leaves no handles behind.
    #[inline]
    pub fn invoke<R: for<'c> FromJs<'c>>(
        self,
        scope: &mut HandleScope<'_>,
        arguments: impl IntoArguments,
    ) -> Result<R, Error> {
        scope.nested(|scope| {
            let arguments = arguments.into_arguments(scope)?;
            self.call_on(scope, Value::UNDEFINED, arguments.as_ref())?.parse(scope)
        })
    }

    /// `new value(...arguments)`
    pub fn construct<'s>(self, scope: &mut HandleScope<'s>, arguments: &[Local<'_>]) -> Result<Local<'s>, Error> {
        arguments.iter().for_each(|argument| scope.owner.check(argument.owner));
        let callee = scope.value(self);
        scope.run_script(|vm| {
            let mut list = ValueVec::default();
            arguments.iter().try_for_each(|argument| list.push(vm, vm.handle(argument.slot)))?;
            let new_target =
                callee.as_object().ok_or_else(|| vm.type_error_about("{} is not a constructor", callee))?;
            vm.construct_with_list(callee, &list, new_target).map(Value::from)
        })
    }

    #[inline(always)]
    fn call_on<'s>(
        self,
        scope: &mut HandleScope<'s>,
        this: Value,
        arguments: &[Local<'_>],
    ) -> Result<Local<'s>, Error> {
        arguments.iter().for_each(|argument| scope.owner.check(argument.owner));
        let (callee, argc) = (scope.value(self), u32::try_from(arguments.len()).unwrap_or(u32::MAX));
        scope.run_script(|vm| vm.call_with(callee, this, argc, |vm, index| vm.handle(arguments[index as usize].slot)))
    }
}
