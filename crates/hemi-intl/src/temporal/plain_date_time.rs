//! <https://tc39.es/proposal-temporal/#sec-temporal-plaindatetime-objects>

use super::convert::{Temporal, calendar_argument, calendar_of, integers, to_time_zone};
use super::fields::{DATE, Fields, TIME};
use super::methods::{add, calendar_name, compare, difference, equals, round, with_calendar};
use super::options::{overflow, text_rounding};
use super::plain_time::time_arguments;
use crate::instance::{state_of, this};
use crate::options::{Options, optional};
use crate::to_js::{OrThrow, ToJs};
use hemi_vm::spec::method;
use hemi_vm::{Args, JsResult, Value, Vm};
use temporal_rs::parsed_intermediates::ParsedDateTime;
use temporal_rs::partial::PartialDateTime;
use temporal_rs::{Calendar, PlainDate, PlainDateTime, PlainTime, TemporalResult, ZonedDateTime};

class! {
    PlainDateTime, PlainDateTimePrototype, length: 3, shared: [time week year calendar],
    getters: [],
    statics: [method("compare", 2, |vm, args| compare(vm, args, PlainDateTime::compare_iso))],
    methods: [
        method("with", 1, with),
        method("withPlainTime", 0, |vm, args| {
            this::<PlainDateTime>(vm, args)?.with_time(optional(vm, args.get(0), PlainTime::from_value)?).to_js(vm)
        }),
        method("withCalendar", 1, |vm, args| with_calendar(vm, args, PlainDateTime::with_calendar)),
        method("add", 1, |vm, args| add(vm, args, PlainDateTime::add)),
        method("subtract", 1, |vm, args| add(vm, args, PlainDateTime::subtract)),
        method("until", 1, |vm, args| difference(vm, args, PlainDateTime::until)),
        method("since", 1, |vm, args| difference(vm, args, PlainDateTime::since)),
        method("round", 1, |vm, args| round(vm, args, PlainDateTime::round)),
        method("equals", 1, equals::<PlainDateTime>),
        method("toZonedDateTime", 1, to_zoned_date_time),
        method("toPlainDate", 0, |vm, args| this::<PlainDateTime>(vm, args)?.to_plain_date().to_js(vm)),
        method("toPlainTime", 0, |vm, args| this::<PlainDateTime>(vm, args)?.to_plain_time().to_js(vm)),
    ],
}

impl Temporal for PlainDateTime {
    fn from_arguments(vm: &mut Vm, args: Args) -> JsResult<TemporalResult<Self>> {
        let ([year, month, day], time) = (integers(vm, args, 0, 3)?, time_arguments(vm, args, 3)?);
        let date = PlainDate::try_new(year as i32, month as u8, day as u8, calendar_argument(vm, args.get(9))?);
        Ok(date.and_then(|date| date.to_plain_date_time(Some(time?))))
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<TemporalResult<Self>> {
        let whole = state_of(vm, item).or_else(|| Some(state_of::<ZonedDateTime>(vm, item)?.to_plain_date_time()));
        if let Some(result) = whole.map(Ok).or_else(|| Some(state_of::<PlainDate>(vm, item)?.to_plain_date_time(None)))
        {
            return overflow(vm, options).map(|_| result);
        }
        let calendar = calendar_of(vm, item)?;
        let (fields, overflow) = (Fields::read(vm, item, calendar, DATE | TIME)?, overflow(vm, options)?);
        let partial = PartialDateTime { fields: fields.date_time(overflow), calendar: fields.calendar };
        Ok(PlainDateTime::from_partial(partial, Some(overflow)))
    }

    fn from_text(vm: &mut Vm, text: &[u8], options: Value) -> JsResult<TemporalResult<Self>> {
        let parsed = ParsedDateTime::from_utf8(text).or_throw(vm)?;
        overflow(vm, options).map(|_| PlainDateTime::from_parsed(parsed))
    }

    fn to_text(&self, options: Options, vm: &mut Vm) -> JsResult<TemporalResult<String>> {
        let calendar = calendar_name(vm, options)?;
        Ok(self.to_ixdtf_string(text_rounding(vm, options)?, calendar))
    }

    fn calendar_system(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }
}

fn with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let it = this::<PlainDateTime>(vm, args)?;
    let changes = Fields::read_changes(vm, args.get(0), it.calendar(), DATE | TIME)?;
    let overflow = overflow(vm, args.get(1))?;
    it.with(changes.date_time(overflow), Some(overflow)).to_js(vm)
}

fn to_zoned_date_time(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (it, zone) = (this::<PlainDateTime>(vm, args)?, to_time_zone(vm, args.get(0))?);
    let disambiguation = Options::new(vm, args.get(1))?.parse(vm, "disambiguation")?;
    it.to_zoned_date_time(zone, disambiguation.unwrap_or_default()).to_js(vm)
}
