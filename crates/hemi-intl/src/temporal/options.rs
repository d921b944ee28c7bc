//! Temporal's options. Each group is read in alphabetical order, and the library validates it afterwards.

use super::convert::to_integer;
use crate::options::{Options, out_of_range, to_rust_string};
use crate::to_js::OrThrow;
use hemi_vm::{Attributes, JsResult, Object, Value, Vm};
use temporal_rs::options::{
    DifferenceSettings, Overflow, RoundingIncrement, RoundingOptions, ToStringRoundingOptions, Unit,
};
use temporal_rs::parsers::Precision;

/// The options argument of a method that has only `overflow`.
pub fn overflow(vm: &mut Vm, options: Value) -> JsResult<Overflow> {
    Ok(Options::new(vm, options)?.parse(vm, "overflow")?.unwrap_or_default())
}

/// Options that may be given as a string, which is then the value of `key`.
pub fn options_or_shorthand(vm: &mut Vm, value: Value, key: &str) -> JsResult<Options> {
    if value.is_undefined() {
        return Err(vm.type_error(format_args!("Expected a {key} or an object with options")));
    }
    if !value.is_string() {
        return Options::new(vm, value);
    }
    let (object, name) = (Object::with_prototype(vm, None), vm.name(key));
    object.init_property(vm, name, value, Attributes::PLAIN);
    Ok(Options(Some(object)))
}

/// `roundingIncrement`, `roundingMode` and `smallestUnit`.
pub fn rounding(vm: &mut Vm, options: Options, largest_unit: Option<Unit>) -> JsResult<RoundingOptions> {
    let mut rounding = RoundingOptions::default();
    rounding.largest_unit = largest_unit;
    rounding.increment = options.convert(vm, "roundingIncrement", |vm, value| {
        RoundingIncrement::try_from(to_integer(vm, value)?).or_throw(vm)
    })?;
    rounding.rounding_mode = options.parse(vm, "roundingMode")?;
    rounding.smallest_unit = options.parse(vm, "smallestUnit")?;
    Ok(rounding)
}

/// The argument of `round`, except a duration's.
pub fn rounding_options(vm: &mut Vm, value: Value) -> JsResult<RoundingOptions> {
    let options = options_or_shorthand(vm, value, "smallestUnit")?;
    rounding(vm, options, None)
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-getdifferencesettings>
pub fn difference_settings(vm: &mut Vm, value: Value) -> JsResult<DifferenceSettings> {
    let options = Options::new(vm, value)?;
    let mut settings = DifferenceSettings::default();
    settings.largest_unit = options.parse(vm, "largestUnit")?;
    let rounding = rounding(vm, options, None)?;
    settings.increment = rounding.increment;
    settings.rounding_mode = rounding.rounding_mode;
    settings.smallest_unit = rounding.smallest_unit;
    Ok(settings)
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-gettemporalfractionalseconddigitsoption>
pub fn fractional_digits(vm: &mut Vm, options: Options) -> JsResult<Precision> {
    const KEY: &str = "fractionalSecondDigits";
    let value = options.get(vm, KEY)?;
    match value.as_number().map(f64::floor) {
        Some(digits @ 0.0..=9.0) => Ok(Precision::Digit(digits as u8)),
        _ if value.is_undefined() => Ok(Precision::Auto),
        _ => match to_rust_string(vm, value)?.as_str() {
            "auto" => Ok(Precision::Auto),
            text => Err(out_of_range(vm, KEY, text)),
        },
    }
}

/// The options of `toString` that come after `fractionalSecondDigits`.
pub fn text_rounding_with(vm: &mut Vm, options: Options, precision: Precision) -> JsResult<ToStringRoundingOptions> {
    let rounding_mode = options.parse(vm, "roundingMode")?;
    Ok(ToStringRoundingOptions { precision, rounding_mode, smallest_unit: options.parse(vm, "smallestUnit")? })
}

pub fn text_rounding(vm: &mut Vm, options: Options) -> JsResult<ToStringRoundingOptions> {
    let precision = fractional_digits(vm, options)?;
    text_rounding_with(vm, options, precision)
}
