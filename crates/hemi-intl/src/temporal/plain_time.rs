//! <https://tc39.es/proposal-temporal/#sec-temporal-plaintime-objects>

use super::convert::{Temporal, integers};
use super::fields::{Fields, TIME, narrow, narrow_byte};
use super::methods::{binary, compare, difference, equals, round};
use super::options::{overflow, text_rounding};
use crate::instance::{state_of, this};
use crate::options::Options;
use crate::to_js::{OrThrow, ToJs};
use hemi_vm::spec::method;
use hemi_vm::{Args, JsResult, Value, Vm};
use temporal_rs::options::Overflow::Reject;
use temporal_rs::{Calendar, PlainDateTime, PlainTime, TemporalResult, ZonedDateTime};

class! {
    PlainTime, PlainTimePrototype, length: 0, shared: [time],
    getters: [],
    statics: [method("compare", 2, |vm, args| compare(vm, args, PlainTime::cmp))],
    methods: [
        method("add", 1, |vm, args| binary(vm, args, PlainTime::add)),
        method("subtract", 1, |vm, args| binary(vm, args, PlainTime::subtract)),
        method("with", 1, with),
        method("until", 1, |vm, args| difference(vm, args, PlainTime::until)),
        method("since", 1, |vm, args| difference(vm, args, PlainTime::since)),
        method("round", 1, |vm, args| round(vm, args, PlainTime::round)),
        method("equals", 1, equals::<PlainTime>),
    ],
}

/// The time whose six fields are a constructor's arguments from `first` on.
pub fn time_arguments(vm: &mut Vm, args: Args, first: usize) -> JsResult<TemporalResult<PlainTime>> {
    let fields: [f64; 6] = integers(vm, args, first, 0)?;
    let [hour, minute, second, ..] = fields.map(|field| narrow_byte(field, Reject));
    let [.., millisecond, microsecond, nanosecond] = fields.map(|field| narrow(field, Reject));
    Ok(PlainTime::try_new(hour, minute, second, millisecond, microsecond, nanosecond))
}

impl Temporal for PlainTime {
    fn from_arguments(vm: &mut Vm, args: Args) -> JsResult<TemporalResult<Self>> {
        time_arguments(vm, args, 0)
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<TemporalResult<Self>> {
        let time = state_of(vm, item)
            .or_else(|| Some(state_of::<PlainDateTime>(vm, item)?.to_plain_time()))
            .or_else(|| Some(state_of::<ZonedDateTime>(vm, item)?.to_plain_time()));
        if let Some(time) = time {
            return overflow(vm, options).map(|_| Ok(time));
        }
        let (fields, overflow) = (Fields::read_time(vm, item)?, overflow(vm, options)?);
        Ok(PlainTime::from_partial(fields.time(overflow), Some(overflow)))
    }

    fn from_text(vm: &mut Vm, text: &[u8], options: Value) -> JsResult<TemporalResult<Self>> {
        let time = PlainTime::from_utf8(text).or_throw(vm)?;
        overflow(vm, options).map(|_| Ok(time))
    }

    fn to_text(&self, options: Options, vm: &mut Vm) -> JsResult<TemporalResult<String>> {
        Ok(self.to_ixdtf_string(text_rounding(vm, options)?))
    }
}

fn with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let time = this::<PlainTime>(vm, args)?;
    let (changes, overflow) =
        (Fields::read_changes(vm, args.get(0), &Calendar::ISO, TIME)?, overflow(vm, args.get(1))?);
    time.with(changes.time(overflow), Some(overflow)).to_js(vm)
}
