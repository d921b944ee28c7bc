//! <https://tc39.es/proposal-temporal/#sec-temporal-instant-objects>

use super::convert::{Temporal, from_nanoseconds, require_string, to_nanoseconds, to_time_zone};
use super::duration::to_integral;
use super::methods::{binary, compare, difference, equals, round};
use super::options::text_rounding;
use crate::instance::{State, state_of, this};
use crate::options::{Options, optional};
use crate::to_js::{OrThrow, ToJs};
use hemi_vm::spec::{getter, method};
use hemi_vm::{Args, Hint, JsResult, Value, Vm};
use temporal_rs::options::UnitGroup;
use temporal_rs::{Instant, TemporalResult, ZonedDateTime};

class! {
    Instant, InstantPrototype, length: 1, shared: [],
    getters: ["epochMilliseconds" epoch_milliseconds],
    statics: [
        method("fromEpochMilliseconds", 1, |vm, args| from_milliseconds(vm, args.get(0))),
        method("fromEpochNanoseconds", 1, |vm, args| Instant::from_arguments(vm, args)?.to_js(vm)),
        method("compare", 2, |vm, args| compare(vm, args, Instant::cmp)),
    ],
    methods: [
        getter("epochNanoseconds", |vm, args| {
            this::<Instant>(vm, args).and_then(|instant| from_nanoseconds(vm, instant.as_i128()))
        }),
        method("add", 1, |vm, args| binary(vm, args, Instant::add)),
        method("subtract", 1, |vm, args| binary(vm, args, Instant::subtract)),
        method("until", 1, |vm, args| difference(vm, args, Instant::until)),
        method("since", 1, |vm, args| difference(vm, args, Instant::since)),
        method("round", 1, |vm, args| round(vm, args, Instant::round)),
        method("equals", 1, equals::<Instant>),
        method("toZonedDateTimeISO", 1, |vm, args| {
            this::<Instant>(vm, args)?.to_zoned_date_time_iso(to_time_zone(vm, args.get(0))?).to_js(vm)
        }),
    ],
}

impl Temporal for Instant {
    fn from_arguments(vm: &mut Vm, args: Args) -> JsResult<TemporalResult<Self>> {
        Ok(Instant::try_new(to_nanoseconds(vm, args.get(0))?))
    }

    fn from_object(vm: &mut Vm, item: Value, _: Value) -> JsResult<TemporalResult<Self>> {
        if let Some(instant) = state_of(vm, item).or_else(|| Some(state_of::<ZonedDateTime>(vm, item)?.to_instant())) {
            return Ok(Ok(instant));
        }
        let primitive = item.to_primitive(vm, Hint::String)?;
        Ok(require_string(vm, primitive, Instant::NAME)?.parse())
    }

    fn from_text(_: &mut Vm, text: &[u8], _: Value) -> JsResult<TemporalResult<Self>> {
        Ok(Instant::from_utf8(text))
    }

    fn to_text(&self, options: Options, vm: &mut Vm) -> JsResult<TemporalResult<String>> {
        let (rounding, zone) = (text_rounding(vm, options)?, options.get(vm, "timeZone")?);
        // A unit that is too large is reported before a bad time zone.
        UnitGroup::Time.validate_unit(rounding.smallest_unit, None).or_throw(vm)?;
        Ok(self.to_ixdtf_string(optional(vm, zone, to_time_zone)?, rounding))
    }
}

fn from_milliseconds(vm: &mut Vm, value: Value) -> JsResult<Value> {
    Instant::try_new((to_integral(vm, value)? as i128).saturating_mul(1_000_000)).to_js(vm)
}

/// <https://tc39.es/proposal-temporal/#sec-date.prototype.totemporalinstant>
pub fn date_to_instant(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let time = hemi_builtins::date::this_time(vm, args)?;
    from_milliseconds(vm, time.into())
}
