//! Reads the properties of an options argument.

use hemi_vm::{JsResult, Object, Throw, Value, Vm};
use std::fmt::Display;
use std::str::FromStr;

/// `None` stands for an object with no properties.
#[derive(Clone, Copy)]
pub struct Options(pub Option<Object>);

pub fn to_rust_string(vm: &mut Vm, value: Value) -> JsResult<String> {
    value.to_string(vm)?.try_to_rust_string(vm)
}

/// `None` for `undefined`, and otherwise what `convert` makes of the value.
pub fn optional<T>(
    vm: &mut Vm,
    value: Value,
    convert: impl FnOnce(&mut Vm, Value) -> JsResult<T>,
) -> JsResult<Option<T>> {
    if value.is_undefined() { Ok(None) } else { convert(vm, value).map(Some) }
}

#[cold]
pub fn out_of_range(vm: &mut Vm, key: &str, value: impl Display) -> Throw {
    vm.range_error(format_args!("Value {value} out of range for option {key}"))
}

impl Options {
    /// <https://tc39.es/ecma402/#sec-getoptionsobject>
    pub fn new(vm: &mut Vm, value: Value) -> JsResult<Options> {
        if value.is_undefined() || value.is_object() {
            Ok(Options(value.as_object()))
        } else {
            Err(vm.type_error("Options must be an object or undefined"))
        }
    }

    pub fn get(self, vm: &mut Vm, key: &str) -> JsResult<Value> {
        let Some(object) = self.0 else { return Ok(Value::UNDEFINED) };
        let name = vm.name(key);
        object.get(vm, name)
    }

    pub fn convert<T>(
        self,
        vm: &mut Vm,
        key: &str,
        convert: impl FnOnce(&mut Vm, Value) -> JsResult<T>,
    ) -> JsResult<Option<T>> {
        let value = self.get(vm, key)?;
        optional(vm, value, convert)
    }

    /// A string option that is valid if `parse` accepts it.
    pub fn string<T>(self, vm: &mut Vm, key: &str, parse: impl FnOnce(&str) -> Option<T>) -> JsResult<Option<T>> {
        self.convert(vm, key, |vm, value| {
            let text = to_rust_string(vm, value)?;
            parse(&text).ok_or_else(|| out_of_range(vm, key, text))
        })
    }

    pub fn parse<T: FromStr>(self, vm: &mut Vm, key: &str) -> JsResult<Option<T>> {
        self.string(vm, key, |text| text.parse().ok())
    }
}
