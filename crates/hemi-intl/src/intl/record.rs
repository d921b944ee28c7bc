//! Builds the plain objects and arrays that methods return.

use crate::to_js::ToJs;
use hemi_vm::{Array, Attributes, JsResult, Object, Value, Vm};

pub struct Record<'a> {
    vm: &'a mut Vm,
    object: JsResult<Object>,
}

impl Record<'_> {
    pub fn new(vm: &mut Vm) -> Record<'_> {
        Record { object: Ok(Object::new(vm)), vm }
    }

    /// Adds a property, unless `value` is `None`.
    pub fn with(mut self, key: &str, value: impl ToJs) -> Self {
        self.object = self.object.and_then(|object| {
            let value = value.to_js(self.vm)?;
            if !value.is_undefined() {
                let name = self.vm.name(key);
                object.init_property(self.vm, name, value, Attributes::PLAIN);
            }
            Ok(object)
        });
        self
    }

    pub fn finish(self) -> JsResult<Value> {
        self.object.map(Value::from)
    }
}

impl<T: ToJs> ToJs for Vec<T> {
    fn to_js(self, vm: &mut Vm) -> JsResult<Value> {
        let array = Array::new(vm);
        for item in self {
            let value = item.to_js(vm)?;
            array.push(vm, value)?;
        }
        Ok(array.into())
    }
}
