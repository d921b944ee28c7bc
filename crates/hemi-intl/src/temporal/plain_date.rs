//! <https://tc39.es/proposal-temporal/#sec-temporal-plaindate-objects>

use super::convert::{Temporal, calendar_argument, integers, to_time_zone};
use super::dates;
use super::fields::{DATE, Fields};
use super::methods::{add, calendar_name, compare, difference, equals, with_calendar};
use super::options::overflow;
use crate::instance::{state_of, this};
use crate::options::{Options, optional};
use crate::to_js::ToJs;
use hemi_vm::spec::method;
use hemi_vm::{Args, JsResult, Value, Vm};
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::{Calendar, PlainDate, PlainDateTime, PlainTime, TemporalResult, ZonedDateTime};

class! {
    PlainDate, PlainDatePrototype, length: 3, shared: [week year calendar],
    getters: [],
    statics: [method("compare", 2, |vm, args| compare(vm, args, PlainDate::compare_iso))],
    methods: [
        method("toPlainYearMonth", 0, |vm, args| this::<PlainDate>(vm, args)?.to_plain_year_month().to_js(vm)),
        method("toPlainMonthDay", 0, |vm, args| this::<PlainDate>(vm, args)?.to_plain_month_day().to_js(vm)),
        method("add", 1, |vm, args| add(vm, args, PlainDate::add)),
        method("subtract", 1, |vm, args| add(vm, args, PlainDate::subtract)),
        method("with", 1, with),
        method("withCalendar", 1, |vm, args| with_calendar(vm, args, PlainDate::with_calendar)),
        method("until", 1, |vm, args| difference(vm, args, PlainDate::until)),
        method("since", 1, |vm, args| difference(vm, args, PlainDate::since)),
        method("equals", 1, equals::<PlainDate>),
        method("toPlainDateTime", 0, |vm, args| {
            this::<PlainDate>(vm, args)?.to_plain_date_time(optional(vm, args.get(0), PlainTime::from_value)?).to_js(vm)
        }),
        method("toZonedDateTime", 1, to_zoned_date_time),
    ],
}

/// The date of a Temporal object that has a whole one.
pub fn date_slot(vm: &Vm, item: Value) -> Option<PlainDate> {
    state_of(vm, item)
        .or_else(|| Some(state_of::<PlainDateTime>(vm, item)?.to_plain_date()))
        .or_else(|| Some(state_of::<ZonedDateTime>(vm, item)?.to_plain_date()))
}

impl Temporal for PlainDate {
    fn from_arguments(vm: &mut Vm, args: Args) -> JsResult<TemporalResult<Self>> {
        let [year, month, day] = integers(vm, args, 0, 3)?;
        Ok(PlainDate::try_new(year as i32, month as u8, day as u8, calendar_argument(vm, args.get(3))?))
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<TemporalResult<Self>> {
        dates::from_object(vm, item, options, date_slot(vm, item), DATE, Calendar::date_from_fields)
    }

    fn from_text(vm: &mut Vm, text: &[u8], options: Value) -> JsResult<TemporalResult<Self>> {
        dates::from_text(vm, ParsedDate::from_utf8(text), options, PlainDate::from_parsed)
    }

    fn to_text(&self, options: Options, vm: &mut Vm) -> JsResult<TemporalResult<String>> {
        Ok(Ok(self.to_ixdtf_string(calendar_name(vm, options)?)))
    }

    fn calendar_system(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }
}

fn with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let date = this::<PlainDate>(vm, args)?;
    let changes = Fields::read_changes(vm, args.get(0), date.calendar(), DATE)?;
    date.with(changes.date, Some(overflow(vm, args.get(1))?)).to_js(vm)
}

fn to_zoned_date_time(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (date, bag) = (this::<PlainDate>(vm, args)?, Options(args.get(0).as_object()));
    let (zone, time) = match bag.convert(vm, "timeZone", to_time_zone)? {
        Some(zone) => (zone, bag.convert(vm, "plainTime", PlainTime::from_value)?),
        None => (to_time_zone(vm, args.get(0))?, None),
    };
    date.to_zoned_date_time(zone, time).to_js(vm)
}
