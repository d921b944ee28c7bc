//! The methods that Temporal's classes have in common, and the macro that declares a class.

use super::convert::{Temporal, to_calendar};
use super::effort;
use super::options::{difference_settings, overflow, rounding_options};
use crate::instance::{Instance, require_new, this};
use crate::options::Options;
use crate::to_js::{OrThrow, ToJs};
use hemi_vm::{Args, JsResult, Value, Vm};
use std::cmp::Ordering;
use temporal_rs::options::Unit;
use temporal_rs::options::{DifferenceSettings, DisplayCalendar, Overflow, RoundingOptions};
use temporal_rs::{Calendar, Duration, TemporalResult};

/// Declares `CONSTRUCTOR` and `PROTOTYPE` for a type that implements [`Temporal`].
///
/// Each getter is a key and the Rust method that it calls. `shared` names groups of getters that several classes have.
macro_rules! class {
    ($type:ident, $prototype:ident, length: $length:literal, shared: [year $($group:ident)*],
     getters: [$($getters:tt)*], $($rest:tt)*) => {
        impl super::effort::Dated for $type {
            fn calendar_year(&self) -> i32 {
                self.year()
            }
        }
        class!($type, $prototype, length: $length, shared: [$($group)*], getters: [
            "era" era, "eraYear" era_year, "year" year, "month" month, "daysInMonth" days_in_month,
            "daysInYear" days_in_year, "monthsInYear" months_in_year, "inLeapYear" in_leap_year, $($getters)*
        ], $($rest)*);
    };
    ($type:ident, $prototype:ident, length: $length:literal, shared: [week $($group:ident)*],
     getters: [$($getters:tt)*], $($rest:tt)*) => {
        class!($type, $prototype, length: $length, shared: [$($group)*], getters: [
            "day" day, "dayOfWeek" day_of_week, "dayOfYear" day_of_year, "weekOfYear" week_of_year,
            "yearOfWeek" year_of_week, "daysInWeek" days_in_week, $($getters)*
        ], $($rest)*);
    };
    ($type:ident, $prototype:ident, length: $length:literal, shared: [calendar $($group:ident)*],
     getters: [$($getters:tt)*], $($rest:tt)*) => {
        class!($type, $prototype, length: $length, shared: [$($group)*], getters: [
            "calendarId" calendar.identifier, "monthCode" month_code, $($getters)*
        ], $($rest)*);
    };
    ($type:ident, $prototype:ident, length: $length:literal, shared: [time $($group:ident)*],
     getters: [$($getters:tt)*], $($rest:tt)*) => {
        class!($type, $prototype, length: $length, shared: [$($group)*], getters: [
            "hour" hour, "minute" minute, "second" second, "millisecond" millisecond, "microsecond" microsecond,
            "nanosecond" nanosecond, $($getters)*
        ], $($rest)*);
    };
    ($type:ident, $prototype:ident, length: $length:literal, shared: [],
     getters: [$($key:literal $($call:ident).+),* $(,)?], statics: [$($static:expr),* $(,)?],
     methods: [$($method:expr),* $(,)?] $(,)?) => {
        impl $crate::instance::State for $type {
            const NAME: &'static str = concat!("Temporal.", stringify!($type));
            const PROTOTYPE: hemi_vm::Known = hemi_vm::Known::$prototype;
        }

        pub static CONSTRUCTOR: hemi_vm::spec::ObjectSpec = hemi_vm::spec::ObjectSpec::constructor(
            hemi_vm::Builtin::new(stringify!($type), $length, super::methods::construct::<$type>),
            hemi_vm::Known::$prototype,
            &[method("from", 1, super::methods::from::<$type>), $($static),*],
        );

        pub static PROTOTYPE: hemi_vm::spec::ObjectSpec = hemi_vm::spec::ObjectSpec::object(&[
            hemi_vm::spec::known("constructor", hemi_vm::Known::$type),
            hemi_vm::spec::to_string_tag(<$type as $crate::instance::State>::NAME),
            $(hemi_vm::spec::getter($key, |vm, args| this::<$type>(vm, args)?$(.$call())+.to_js(vm)),)*
            $($method,)*
            method("toString", 0, |vm, args| super::methods::to_string::<$type>(vm, args, args.get(0))),
            method("toJSON", 0, |vm, args| super::methods::to_string::<$type>(vm, args, Value::UNDEFINED)),
            method("toLocaleString", 0, super::methods::to_locale_string::<$type>),
            method("valueOf", 0, super::methods::value_of::<$type>),
        ]);
    };
}

/// Unlike most constructors, these check their arguments before they read the prototype of `new.target`.
pub fn construct<T: Temporal>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let new_target = require_new::<T>(vm, args)?;
    let state = T::from_arguments(vm, args)?.or_throw(vm)?;
    Instance::construct(vm, new_target, |_| Ok(state))
}

pub fn from<T: Temporal>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    T::from_value_with(vm, args.get(0), args.get(1))?.to_js(vm)
}

pub fn compare<T: Temporal>(vm: &mut Vm, args: Args, order: fn(&T, &T) -> Ordering) -> JsResult<Value> {
    order(&T::from_value(vm, args.get(0))?, &T::from_value(vm, args.get(1))?).to_js(vm)
}

/// A method whose one argument is converted to `U`.
pub fn binary<T: Temporal, U: Temporal, R: ToJs>(vm: &mut Vm, args: Args, apply: fn(&T, &U) -> R) -> JsResult<Value> {
    apply(&this(vm, args)?, &U::from_value(vm, args.get(0))?).to_js(vm)
}

pub fn equals<T: Temporal + PartialEq>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    binary(vm, args, T::eq)
}

/// `add` and `subtract`, for the classes that have a calendar.
pub fn add<T: Temporal>(
    vm: &mut Vm,
    args: Args,
    apply: fn(&T, &Duration, Option<Overflow>) -> TemporalResult<T>,
) -> JsResult<Value> {
    apply(&this(vm, args)?, &Duration::from_value(vm, args.get(0))?, Some(overflow(vm, args.get(1))?)).to_js(vm)
}

/// `until` and `since`.
pub fn difference<T: Temporal + effort::Dated>(
    vm: &mut Vm,
    args: Args,
    apply: fn(&T, &T, DifferenceSettings) -> TemporalResult<Duration>,
) -> JsResult<Value> {
    let (start, end) = (this::<T>(vm, args)?, T::from_value(vm, args.get(0))?);
    if start.calendar_system() != end.calendar_system() {
        return Err(vm.range_error("Cannot take the difference of dates in different calendars"));
    }
    let settings = difference_settings(vm, args.get(1))?;
    if let Some(calendar) = start.calendar_system() {
        let default = if T::PROTOTYPE == hemi_vm::Known::PlainYearMonthPrototype { Unit::Year } else { Unit::Day };
        let unit = effort::largest_unit(settings.largest_unit, settings.smallest_unit, default);
        effort::check_difference(vm, calendar, unit, (end.calendar_year() - start.calendar_year()).into())?;
    }
    apply(&start, &end, settings).to_js(vm)
}

pub fn round<T: Temporal>(
    vm: &mut Vm,
    args: Args,
    apply: fn(&T, RoundingOptions) -> TemporalResult<T>,
) -> JsResult<Value> {
    apply(&this(vm, args)?, rounding_options(vm, args.get(0))?).to_js(vm)
}

pub fn with_calendar<T: Temporal>(vm: &mut Vm, args: Args, apply: fn(&T, Calendar) -> T) -> JsResult<Value> {
    apply(&this(vm, args)?, to_calendar(vm, args.get(0))?).to_js(vm)
}

pub fn to_string<T: Temporal>(vm: &mut Vm, args: Args, options: Value) -> JsResult<Value> {
    this::<T>(vm, args)?.to_text(Options::new(vm, options)?, vm)?.to_js(vm)
}

pub fn calendar_name(vm: &mut Vm, options: Options) -> JsResult<DisplayCalendar> {
    Ok(options.parse(vm, "calendarName")?.unwrap_or_default())
}

pub fn to_locale_string<T: Temporal>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    this::<T>(vm, args)?;
    #[cfg(feature = "intl")]
    return match T::PROTOTYPE {
        hemi_vm::Known::DurationPrototype => crate::intl::duration::to_locale_string(vm, args),
        _ => crate::intl::date_time::temporal_to_locale_string(vm, args),
    };
    #[cfg(not(feature = "intl"))]
    to_string::<T>(vm, args, Value::UNDEFINED)
}

pub fn value_of<T: Temporal>(vm: &mut Vm, _: Args) -> JsResult<Value> {
    Err(vm.type_error(format_args!("Cannot convert a {} to a primitive value; use compare() or equals()", T::NAME)))
}
