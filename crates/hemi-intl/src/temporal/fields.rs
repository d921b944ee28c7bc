//! Reads property bags such as `{ year, month, day }`.

use super::convert::{calendar_slot, require_string, to_integer, to_time_zone};
use crate::instance::state_of;
use crate::options::{Options, to_rust_string};
use crate::to_js::OrThrow;
use hemi_vm::{Hint, JsResult, Value, Vm};
use temporal_rs::fields::{CalendarFields, DateTimeFields, ZonedDateTimeFields};
use temporal_rs::options::Overflow;
use temporal_rs::partial::{PartialDate, PartialTime, PartialZonedDateTime};
use temporal_rs::{Calendar, MonthCode, PlainTime, TimeZone, TinyAsciiStr, UtcOffset};

/// Which properties to read, as a union of the constants below.
pub type Wanted = u8;
pub const YEAR: Wanted = 1;
pub const MONTH: Wanted = 2;
pub const DAY: Wanted = 4;
pub const DATE: Wanted = YEAR | MONTH | DAY;
pub const TIME: Wanted = 8;
pub const OFFSET: Wanted = 16;
pub const ZONE: Wanted = 32;
pub const REQUIRED_ZONE: Wanted = ZONE | 64;
/// At least one of the properties must be present.
const PARTIAL: Wanted = 128;

#[derive(Default, PartialEq)]
pub struct Fields {
    pub calendar: Calendar,
    pub date: CalendarFields,
    /// From the hour to the nanosecond. What a negative one means depends on an option that is read later.
    time: [Option<f64>; 6],
    offset: Option<UtcOffset>,
    pub zone: Option<TimeZone>,
}

/// Narrows a field for the library so that a value out of range stays so if it is to be rejected.
pub fn narrow(integer: f64, overflow: Overflow) -> u16 {
    if integer < 0.0 && overflow == Overflow::Reject { u16::MAX } else { integer as u16 }
}

pub fn narrow_byte(integer: f64, overflow: Overflow) -> u8 {
    narrow(integer, overflow).try_into().unwrap_or(u8::MAX)
}

/// <https://tc39.es/proposal-temporal/#sec-topositiveintegerwithtruncation>
fn to_positive(vm: &mut Vm, value: Value) -> JsResult<u8> {
    let integer = to_integer(vm, value)?;
    if integer >= 1.0 { Ok(integer as u8) } else { Err(vm.range_error("Expected a positive integer")) }
}

fn to_year(vm: &mut Vm, value: Value) -> JsResult<i32> {
    Ok(to_integer(vm, value)? as i32)
}

/// An unknown era is reported when the fields are resolved, so one that does not fit the type becomes the empty one.
fn to_era(vm: &mut Vm, value: Value) -> JsResult<TinyAsciiStr<19>> {
    Ok(to_rust_string(vm, value)?.parse().unwrap_or(TinyAsciiStr::EMPTY))
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-parsemonthcode>
fn to_month_code(vm: &mut Vm, value: Value) -> JsResult<MonthCode> {
    let primitive = value.to_primitive(vm, Hint::String)?;
    match require_string(vm, primitive, "month code")?.as_str() {
        "M00" => Err(vm.range_error("Invalid month code M00")),
        code => code.parse().or_throw(vm),
    }
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-tooffsetstring>
fn to_offset(vm: &mut Vm, value: Value) -> JsResult<UtcOffset> {
    let primitive = value.to_primitive(vm, Hint::String)?;
    require_string(vm, primitive, "UTC offset")?.parse().or_throw(vm)
}

impl Fields {
    /// <https://tc39.es/proposal-temporal/#sec-temporal-preparecalendarfields>, which goes in alphabetical order.
    pub fn read(vm: &mut Vm, item: Value, calendar: Calendar, wanted: Wanted) -> JsResult<Fields> {
        let bag = |group: Wanted| Options(item.as_object().filter(|_| wanted & group != 0));
        let has_eras = ![Calendar::ISO, Calendar::CHINESE, Calendar::DANGI].contains(&calendar);
        let (eras, times) = (bag(if has_eras { YEAR } else { 0 }), bag(TIME));
        let day = bag(DAY).convert(vm, "day", to_positive)?;
        let era = eras.convert(vm, "era", to_era)?;
        let era_year = eras.convert(vm, "eraYear", to_year)?;
        let hour = times.convert(vm, "hour", to_integer)?;
        let microsecond = times.convert(vm, "microsecond", to_integer)?;
        let millisecond = times.convert(vm, "millisecond", to_integer)?;
        let minute = times.convert(vm, "minute", to_integer)?;
        let month = bag(MONTH).convert(vm, "month", to_positive)?;
        let month_code = bag(MONTH).convert(vm, "monthCode", to_month_code)?;
        let nanosecond = times.convert(vm, "nanosecond", to_integer)?;
        let offset = bag(OFFSET).convert(vm, "offset", to_offset)?;
        let second = times.convert(vm, "second", to_integer)?;
        let zone = bag(ZONE).convert(vm, "timeZone", to_time_zone)?;
        if zone.is_none() && wanted & REQUIRED_ZONE == REQUIRED_ZONE {
            return Err(vm.type_error("The timeZone property is required"));
        }
        let year = bag(YEAR).convert(vm, "year", to_year)?;
        let date = CalendarFields { year, month, month_code, day, era, era_year };
        let time = [hour, minute, second, millisecond, microsecond, nanosecond];
        if wanted & PARTIAL != 0 && date.is_empty() && time == [None; 6] && offset.is_none() {
            return Err(vm.type_error("The object has none of the expected properties"));
        }
        Ok(Fields { calendar, date, time, offset, zone })
    }

    /// <https://tc39.es/proposal-temporal/#sec-temporal-totemporaltimerecord>
    pub fn read_time(vm: &mut Vm, item: Value) -> JsResult<Fields> {
        Fields::read(vm, item, Calendar::ISO, TIME | PARTIAL)
    }

    /// The argument of a `with` method.
    pub fn read_changes(vm: &mut Vm, item: Value, calendar: &Calendar, wanted: Wanted) -> JsResult<Fields> {
        let bag = Options(item.as_object());
        let is_bag = item.is_object() && calendar_slot(vm, item).is_none() && state_of::<PlainTime>(vm, item).is_none();
        if !is_bag || !bag.get(vm, "calendar")?.is_undefined() || !bag.get(vm, "timeZone")?.is_undefined() {
            return Err(vm.type_error("Expected a plain object without calendar or timeZone"));
        }
        Fields::read(vm, item, calendar.clone(), wanted | PARTIAL)
    }

    /// The argument of `toPlainDate`.
    pub fn read_rest(vm: &mut Vm, item: Value, calendar: &Calendar, wanted: Wanted) -> JsResult<CalendarFields> {
        if !item.is_object() {
            return Err(vm.type_error_about("{} is not an object", item));
        }
        Ok(Fields::read(vm, item, calendar.clone(), wanted)?.date)
    }

    pub fn partial_date(self) -> PartialDate {
        PartialDate { calendar_fields: self.date, calendar: self.calendar }
    }

    pub fn time(&self, overflow: Overflow) -> PartialTime {
        let [hour, minute, second] = [0, 1, 2].map(|at| self.time[at].map(|it| narrow_byte(it, overflow)));
        let [millisecond, microsecond, nanosecond] = [3, 4, 5].map(|at| self.time[at].map(|it| narrow(it, overflow)));
        PartialTime { hour, minute, second, millisecond, microsecond, nanosecond }
    }

    pub fn date_time(&self, overflow: Overflow) -> DateTimeFields {
        DateTimeFields { calendar_fields: self.date.clone(), time: self.time(overflow) }
    }

    pub fn zoned(self, overflow: Overflow) -> PartialZonedDateTime {
        let fields = ZonedDateTimeFields { time: self.time(overflow), calendar_fields: self.date, offset: self.offset };
        PartialZonedDateTime { fields, timezone: self.zone, calendar: self.calendar }
    }
}
