//! Turns the results of methods into values.

use crate::instance::{Instance, State};
use hemi_base::{Text, TextBuf};
use hemi_vm::{JsResult, JsString, Value, Vm};
use std::cmp::Ordering;
use temporal_rs::error::ErrorKind;
use temporal_rs::{MonthCode, TemporalResult, TinyAsciiStr};

pub trait ToJs {
    fn to_js(self, vm: &mut Vm) -> JsResult<Value>;
}

macro_rules! conversions {
    ($($($type:ty),+ => |$it:ident, $vm:pat_param| $body:expr;)*) => {$($(
        impl ToJs for $type {
            fn to_js(self, $vm: &mut Vm) -> JsResult<Value> {
                let $it = self;
                $body
            }
        }
    )+)*};
}

conversions! {
    Value => |it, _| Ok(it);
    bool => |it, _| Ok(it.into());
    i8, u8, u16, i32, u32, i64, i128, f64 => |it, _| Ok(Value::number(it as f64));
    Ordering => |it, _| Ok(Value::int(it as i32));
    String, MonthCode, TinyAsciiStr<16> => |it, vm| it.as_str().to_js(vm);
    &str => |it, vm| if it.is_ascii() {
        JsString::new(vm, Text::Latin1(it.as_bytes())).map(Value::from)
    } else {
        JsString::new(vm, TextBuf::from(it).as_text()).map(Value::from)
    };
}

impl<T: State> ToJs for T {
    fn to_js(self, vm: &mut Vm) -> JsResult<Value> {
        Ok(Instance::new(vm, self).into())
    }
}

impl<T: ToJs> ToJs for Option<T> {
    fn to_js(self, vm: &mut Vm) -> JsResult<Value> {
        self.map_or(Ok(Value::UNDEFINED), |it| it.to_js(vm))
    }
}

impl<T: ToJs> ToJs for TemporalResult<T> {
    fn to_js(self, vm: &mut Vm) -> JsResult<Value> {
        self.or_throw(vm)?.to_js(vm)
    }
}

pub trait OrThrow<T> {
    fn or_throw(self, vm: &mut Vm) -> JsResult<T>;
}

impl<T> OrThrow<T> for TemporalResult<T> {
    fn or_throw(self, vm: &mut Vm) -> JsResult<T> {
        self.map_err(|error| {
            let message = Some(error.into_message()).filter(|it| !it.is_empty()).unwrap_or("Invalid Temporal value");
            if error.kind() == ErrorKind::Type { vm.type_error(message) } else { vm.range_error(message) }
        })
    }
}
