//! <https://tc39.es/proposal-temporal/#sec-temporal-zoneddatetime-objects>

use super::convert::{
    Temporal, calendar_argument, calendar_of, from_nanoseconds, require_string, to_nanoseconds, to_time_zone,
};
use super::fields::{DATE, Fields, OFFSET, REQUIRED_ZONE, TIME};
use super::methods::{add, binary, calendar_name, compare, difference, round, with_calendar};
use super::options::{fractional_digits, options_or_shorthand, text_rounding_with};
use crate::instance::{state_of, this};
use crate::options::{Options, optional};
use crate::to_js::{OrThrow, ToJs};
use hemi_vm::spec::{getter, method};
use hemi_vm::{Args, JsResult, Value, Vm};
use temporal_rs::options::{Disambiguation, OffsetDisambiguation, Overflow};
use temporal_rs::parsed_intermediates::ParsedZonedDateTime;
use temporal_rs::{Calendar, Instant, PlainTime, TemporalResult, TimeZone, ZonedDateTime};

class! {
    ZonedDateTime, ZonedDateTimePrototype, length: 2, shared: [time week year calendar],
    getters: [
        "timeZoneId" time_zone.identifier, "epochMilliseconds" epoch_milliseconds, "hoursInDay" hours_in_day,
        "offsetNanoseconds" offset_nanoseconds, "offset" offset,
    ],
    statics: [method("compare", 2, |vm, args| compare(vm, args, ZonedDateTime::compare_instant))],
    methods: [
        getter("epochNanoseconds", |vm, args| {
            this::<ZonedDateTime>(vm, args).and_then(|it| from_nanoseconds(vm, it.epoch_nanoseconds().as_i128()))
        }),
        method("with", 1, with),
        method("withPlainTime", 0, |vm, args| {
            let it = this::<ZonedDateTime>(vm, args)?;
            it.with_plain_time(optional(vm, args.get(0), PlainTime::from_value)?).to_js(vm)
        }),
        method("withTimeZone", 1, |vm, args| {
            this::<ZonedDateTime>(vm, args)?.with_timezone(to_time_zone(vm, args.get(0))?).to_js(vm)
        }),
        method("withCalendar", 1, |vm, args| with_calendar(vm, args, ZonedDateTime::with_calendar)),
        method("add", 1, |vm, args| add(vm, args, ZonedDateTime::add)),
        method("subtract", 1, |vm, args| add(vm, args, ZonedDateTime::subtract)),
        method("until", 1, |vm, args| difference(vm, args, ZonedDateTime::until)),
        method("since", 1, |vm, args| difference(vm, args, ZonedDateTime::since)),
        method("round", 1, |vm, args| round(vm, args, ZonedDateTime::round)),
        method("equals", 1, |vm, args| binary(vm, args, ZonedDateTime::equals)),
        method("startOfDay", 0, |vm, args| this::<ZonedDateTime>(vm, args)?.start_of_day().to_js(vm)),
        method("getTimeZoneTransition", 1, get_time_zone_transition),
        method("toInstant", 0, |vm, args| this::<ZonedDateTime>(vm, args)?.to_instant().to_js(vm)),
        method("toPlainDate", 0, |vm, args| this::<ZonedDateTime>(vm, args)?.to_plain_date().to_js(vm)),
        method("toPlainTime", 0, |vm, args| this::<ZonedDateTime>(vm, args)?.to_plain_time().to_js(vm)),
        method("toPlainDateTime", 0, |vm, args| this::<ZonedDateTime>(vm, args)?.to_plain_date_time().to_js(vm)),
    ],
}

/// The options that turn wall-clock fields into an instant.
fn resolution(
    vm: &mut Vm,
    options: Value,
    default_offset: OffsetDisambiguation,
) -> JsResult<(Disambiguation, OffsetDisambiguation, Overflow)> {
    let options = Options::new(vm, options)?;
    Ok((
        options.parse(vm, "disambiguation")?.unwrap_or_default(),
        options.parse(vm, "offset")?.unwrap_or(default_offset),
        options.parse(vm, "overflow")?.unwrap_or_default(),
    ))
}

impl Temporal for ZonedDateTime {
    fn from_arguments(vm: &mut Vm, args: Args) -> JsResult<TemporalResult<Self>> {
        let instant = Instant::try_new(to_nanoseconds(vm, args.get(0))?).or_throw(vm)?;
        let zone = TimeZone::try_from_identifier_str(&require_string(vm, args.get(1), "time zone")?).or_throw(vm)?;
        Ok(ZonedDateTime::try_new(instant.as_i128(), zone, calendar_argument(vm, args.get(2))?))
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<TemporalResult<Self>> {
        if let Some(it) = state_of(vm, item) {
            return resolution(vm, options, OffsetDisambiguation::Reject).map(|_| Ok(it));
        }
        let calendar = calendar_of(vm, item)?;
        let fields = Fields::read(vm, item, calendar, DATE | TIME | OFFSET | REQUIRED_ZONE)?;
        let (disambiguation, offset, overflow) = resolution(vm, options, OffsetDisambiguation::Reject)?;
        Ok(ZonedDateTime::from_partial(fields.zoned(overflow), Some(overflow), Some(disambiguation), Some(offset)))
    }

    fn from_text(vm: &mut Vm, text: &[u8], options: Value) -> JsResult<TemporalResult<Self>> {
        let parsed = ParsedZonedDateTime::from_utf8(text).or_throw(vm)?;
        let (disambiguation, offset, _) = resolution(vm, options, OffsetDisambiguation::Reject)?;
        Ok(ZonedDateTime::from_parsed(parsed, disambiguation, offset))
    }

    fn to_text(&self, options: Options, vm: &mut Vm) -> JsResult<TemporalResult<String>> {
        let (calendar, precision) = (calendar_name(vm, options)?, fractional_digits(vm, options)?);
        let offset = options.parse(vm, "offset")?.unwrap_or_default();
        let rounding = text_rounding_with(vm, options, precision)?;
        let zone = options.parse(vm, "timeZoneName")?.unwrap_or_default();
        Ok(self.to_ixdtf_string(offset, zone, calendar, rounding))
    }

    fn calendar_system(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }
}

fn with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let it = this::<ZonedDateTime>(vm, args)?;
    let changes = Fields::read_changes(vm, args.get(0), it.calendar(), DATE | TIME | OFFSET)?;
    let (disambiguation, offset, overflow) = resolution(vm, args.get(1), OffsetDisambiguation::Prefer)?;
    it.with(changes.zoned(overflow).fields, Some(disambiguation), Some(offset), Some(overflow)).to_js(vm)
}

fn get_time_zone_transition(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (it, options) = (this::<ZonedDateTime>(vm, args)?, options_or_shorthand(vm, args.get(0), "direction")?);
    let direction =
        options.parse(vm, "direction")?.ok_or_else(|| vm.range_error("The direction option is required"))?;
    it.get_time_zone_transition(direction).or_throw(vm)?.map_or(Ok(Value::NULL), |found| found.to_js(vm))
}
