//! <https://tc39.es/proposal-temporal/#sec-temporal-plainmonthday-objects>

use super::convert::{Temporal, calendar_argument, integers, to_integer};
use super::dates;
use super::fields::{DATE, Fields, YEAR};
use super::methods::{calendar_name, equals};
use super::options::overflow;
use crate::instance::{state_of, this};
use crate::options::{Options, optional};
use crate::to_js::ToJs;
use hemi_vm::spec::method;
use hemi_vm::{Args, JsResult, Value, Vm};
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::{Calendar, PlainMonthDay, TemporalResult};

class! {
    PlainMonthDay, PlainMonthDayPrototype, length: 2, shared: [calendar],
    getters: ["day" day],
    statics: [],
    methods: [
        method("with", 1, with),
        method("equals", 1, equals::<PlainMonthDay>),
        method("toPlainDate", 1, |vm, args| {
            let it = this::<PlainMonthDay>(vm, args)?;
            it.to_plain_date(Some(Fields::read_rest(vm, args.get(0), it.calendar(), YEAR)?)).to_js(vm)
        }),
    ],
}

impl Temporal for PlainMonthDay {
    fn from_arguments(vm: &mut Vm, args: Args) -> JsResult<TemporalResult<Self>> {
        let ([month, day], calendar) = (integers(vm, args, 0, 2)?, calendar_argument(vm, args.get(2))?);
        let year = optional(vm, args.get(3), to_integer)?.map(|year| year as i32);
        Ok(PlainMonthDay::new_with_overflow(month as u8, day as u8, calendar, Overflow::Reject, year))
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<TemporalResult<Self>> {
        dates::from_object(vm, item, options, state_of(vm, item), DATE, Calendar::month_day_from_fields)
    }

    fn from_text(vm: &mut Vm, text: &[u8], options: Value) -> JsResult<TemporalResult<Self>> {
        dates::from_text(vm, ParsedDate::month_day_from_utf8(text), options, PlainMonthDay::from_parsed)
    }

    fn to_text(&self, options: Options, vm: &mut Vm) -> JsResult<TemporalResult<String>> {
        Ok(Ok(self.to_ixdtf_string(calendar_name(vm, options)?)))
    }

    fn calendar_system(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }
}

fn with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let it = this::<PlainMonthDay>(vm, args)?;
    let changes = Fields::read_changes(vm, args.get(0), it.calendar(), DATE)?;
    it.with(changes.date, Some(overflow(vm, args.get(1))?)).to_js(vm)
}
