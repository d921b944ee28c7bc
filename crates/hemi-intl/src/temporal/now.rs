//! <https://tc39.es/proposal-temporal/#sec-temporal-now-object>

use super::convert::to_time_zone;
use crate::options::optional;
use crate::to_js::{OrThrow, ToJs};
use hemi_builtins::date;
use hemi_vm::spec::{ObjectSpec, method, to_string_tag};
use hemi_vm::{Args, JsResult, Vm};
use std::time::UNIX_EPOCH;
use temporal_rs::{Instant, TemporalResult, TimeZone, UtcOffset, ZonedDateTime};

pub static NOW: ObjectSpec = ObjectSpec::object(&[
    to_string_tag("Temporal.Now"),
    method("instant", 0, |vm, _| instant(vm).to_js(vm)),
    method("timeZoneId", 0, |vm, _| system_zone(vm).identifier().to_js(vm)),
    method("plainDateTimeISO", 0, |vm, args| zoned(vm, args)?.to_plain_date_time().to_js(vm)),
    method("zonedDateTimeISO", 0, |vm, args| zoned(vm, args)?.to_js(vm)),
    method("plainDateISO", 0, |vm, args| zoned(vm, args)?.to_plain_date().to_js(vm)),
    method("plainTimeISO", 0, |vm, args| zoned(vm, args)?.to_plain_time().to_js(vm)),
]);

/// In whole microseconds: a finer clock is of more use to a timing attack than to a program.
pub fn instant(vm: &Vm) -> TemporalResult<Instant> {
    let since_epoch = vm.wall_time().duration_since(UNIX_EPOCH);
    let micros =
        since_epoch.map_or_else(|early| -(early.duration().as_micros() as i128), |late| late.as_micros() as i128);
    Instant::try_new(micros * 1000)
}

/// The zone that `Date` uses. One that has no name, such as a POSIX rule in `TZ`, goes by its present offset.
pub fn system_zone(vm: &mut Vm) -> TimeZone {
    let named = date::local_zone_id(vm).and_then(|id| TimeZone::try_from_identifier_str(id).ok());
    named.and_then(|zone| zone.primary_identifier().ok()).unwrap_or_else(|| match date::present_offset_minutes(vm) {
        0 => TimeZone::utc(),
        minutes => UtcOffset::from_minutes(minutes).into(),
    })
}

fn zoned(vm: &mut Vm, args: Args) -> JsResult<ZonedDateTime> {
    let zone = optional(vm, args.get(0), to_time_zone)?.unwrap_or_else(|| system_zone(vm));
    instant(vm).and_then(|now| now.to_zoned_date_time_iso(zone)).or_throw(vm)
}
