//! The ways of reading options that only ECMA-402 has.

use super::tag::parse_type;
use crate::options::{Options, out_of_range};
use hemi_vm::{JsResult, Value, Vm};
use icu_locale::extensions::unicode;
use std::ops::RangeInclusive;
use std::str::FromStr;

impl Options {
    /// <https://tc39.es/ecma402/#sec-coerceoptionstoobject>
    pub fn coerce(vm: &mut Vm, value: Value) -> JsResult<Options> {
        crate::options::optional(vm, value, |vm, value| value.to_object(vm)).map(Options)
    }

    /// Reads `localeMatcher`. Both algorithms are the same here.
    pub fn matcher(self, vm: &mut Vm) -> JsResult<Options> {
        self.string(vm, "localeMatcher", |text| matches!(text, "lookup" | "best fit").then_some(()))?;
        Ok(self)
    }

    pub fn choice<T: FromStr + Default>(self, vm: &mut Vm, key: &str) -> JsResult<T> {
        Ok(self.parse(vm, key)?.unwrap_or_default())
    }

    pub fn boolean(self, vm: &mut Vm, key: &str) -> JsResult<Option<bool>> {
        self.convert(vm, key, |vm, value| Ok(value.to_boolean(vm)))
    }

    /// A value for a key of the Unicode extension, such as a calendar.
    pub fn keyword(self, vm: &mut Vm, key: &str) -> JsResult<Option<unicode::Value>> {
        self.string(vm, key, parse_type)
    }

    /// <https://tc39.es/ecma402/#sec-getnumberoption>
    pub fn integer(self, vm: &mut Vm, key: &str, range: RangeInclusive<u16>) -> JsResult<Option<u16>> {
        self.convert(vm, key, |vm, value| to_integer_in(vm, value, key, range))
    }
}

/// <https://tc39.es/ecma402/#sec-defaultnumberoption>
pub fn to_integer_in(vm: &mut Vm, value: Value, key: &str, range: RangeInclusive<u16>) -> JsResult<u16> {
    let number = value.to_number(vm)?;
    if (f64::from(*range.start())..=f64::from(*range.end())).contains(&number) {
        Ok(number as u16)
    } else {
        Err(out_of_range(vm, key, number))
    }
}
