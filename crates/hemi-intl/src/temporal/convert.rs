//! Converts arguments to Temporal's objects, numbers, calendars and time zones.

use crate::instance::{State, state_of};
use crate::options::{Options, optional};
use crate::to_js::OrThrow;
use hemi_vm::{Args, BigInt, JsResult, Value, Vm};
use temporal_rs::{
    Calendar, PlainDate, PlainDateTime, PlainMonthDay, PlainYearMonth, TemporalResult, TimeZone, ZonedDateTime,
};

/// One of Temporal's classes. Outer errors are thrown while reading arguments; inner ones are the library's.
pub trait Temporal: State {
    /// What the constructor does.
    fn from_arguments(vm: &mut Vm, args: Args) -> JsResult<TemporalResult<Self>>;

    /// `ToTemporalDate` and its kind, for an object.
    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<TemporalResult<Self>>;

    fn from_text(vm: &mut Vm, text: &[u8], options: Value) -> JsResult<TemporalResult<Self>>;

    fn to_text(&self, options: Options, vm: &mut Vm) -> JsResult<TemporalResult<String>>;

    fn calendar_system(&self) -> Option<&Calendar> {
        None
    }

    fn from_value_with(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        if item.is_object() {
            return Self::from_object(vm, item, options)?.or_throw(vm);
        }
        let text = require_string(vm, item, Self::NAME)?;
        Self::from_text(vm, text.as_bytes(), options)?.or_throw(vm)
    }

    fn from_value(vm: &mut Vm, item: Value) -> JsResult<Self> {
        Self::from_value_with(vm, item, Value::UNDEFINED)
    }
}

pub fn require_string(vm: &mut Vm, value: Value, what: &str) -> JsResult<String> {
    match value.as_string() {
        Some(string) => string.try_to_rust_string(vm),
        None => Err(vm.type_error_about(&format!("Cannot convert {{}} to a {what}"), value)),
    }
}

/// <https://tc39.es/proposal-temporal/#sec-tointegerwithtruncation>
pub fn to_integer(vm: &mut Vm, value: Value) -> JsResult<f64> {
    let number = value.to_number(vm)?;
    if number.is_finite() { Ok(number.trunc()) } else { Err(vm.range_error("Expected a finite number")) }
}

/// The constructor's arguments from `first` on. Those after the first `required` are zero if they are `undefined`.
pub fn integers<const N: usize>(vm: &mut Vm, args: Args, first: usize, required: usize) -> JsResult<[f64; N]> {
    let mut integers = [0.0; N];
    for (index, integer) in integers.iter_mut().enumerate() {
        let value = args.get(first + index);
        if index < required || !value.is_undefined() {
            *integer = to_integer(vm, value)?;
        }
    }
    Ok(integers)
}

/// Nanoseconds since the epoch. A BigInt too large for the type becomes one that is merely out of range.
pub fn to_nanoseconds(vm: &mut Vm, value: Value) -> JsResult<i128> {
    Ok(value.to_bigint(vm)?.to_ibig(vm).try_into().unwrap_or(i128::MAX))
}

pub fn from_nanoseconds(vm: &mut Vm, nanoseconds: i128) -> JsResult<Value> {
    BigInt::new(vm, &nanoseconds.into()).map(Value::from)
}

/// The `[[Calendar]]` slot of `value`, if it has one.
pub fn calendar_slot(vm: &Vm, value: Value) -> Option<Calendar> {
    fn of<T: Temporal>(vm: &Vm, value: Value) -> Option<Calendar> {
        state_of::<T>(vm, value)?.calendar_system().cloned()
    }
    let slots = [of::<PlainDate>, of::<PlainDateTime>, of::<PlainMonthDay>, of::<PlainYearMonth>, of::<ZonedDateTime>];
    slots.iter().find_map(|slot| slot(vm, value))
}

fn calendar_named(vm: &mut Vm, value: Value, parse: fn(&str) -> TemporalResult<Calendar>) -> JsResult<Calendar> {
    let text = require_string(vm, value, "calendar")?;
    // The library takes this for a tabular calendar, which only `Intl.DateTimeFormat` may do.
    if text.eq_ignore_ascii_case("islamic") {
        return Err(vm.range_error("The calendar islamic is ambiguous; name a variant such as islamic-umalqura"));
    }
    parse(&text).or_throw(vm)
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-totemporalcalendaridentifier>
pub fn to_calendar(vm: &mut Vm, value: Value) -> JsResult<Calendar> {
    match calendar_slot(vm, value) {
        Some(calendar) => Ok(calendar),
        None => calendar_named(vm, value, str::parse),
    }
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-gettemporalcalendarslotvaluewithisodefault>
pub fn calendar_of(vm: &mut Vm, item: Value) -> JsResult<Calendar> {
    match calendar_slot(vm, item) {
        Some(calendar) => Ok(calendar),
        None => Ok(Options(item.as_object()).convert(vm, "calendar", to_calendar)?.unwrap_or_default()),
    }
}

/// A constructor's calendar, which must be a bare identifier.
pub fn calendar_argument(vm: &mut Vm, value: Value) -> JsResult<Calendar> {
    let parse = |vm: &mut Vm, value| calendar_named(vm, value, |text| Calendar::try_from_utf8(text.as_bytes()));
    Ok(optional(vm, value, parse)?.unwrap_or_default())
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-totemporaltimezoneidentifier>
pub fn to_time_zone(vm: &mut Vm, value: Value) -> JsResult<TimeZone> {
    match state_of::<ZonedDateTime>(vm, value) {
        Some(zoned) => Ok(*zoned.time_zone()),
        None => TimeZone::try_from_str(&require_string(vm, value, "time zone")?).or_throw(vm),
    }
}
