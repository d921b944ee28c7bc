//! <https://tc39.es/proposal-temporal/#sec-temporal-plainyearmonth-objects>

use super::convert::{Temporal, calendar_argument, integers, to_integer};
use super::dates;
use super::fields::{DAY, Fields, MONTH, YEAR};
use super::methods::{add, calendar_name, compare, difference, equals};
use super::options::overflow;
use crate::instance::{state_of, this};
use crate::options::{Options, optional};
use crate::to_js::ToJs;
use hemi_vm::spec::method;
use hemi_vm::{Args, JsResult, Value, Vm};
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::{Calendar, PlainYearMonth, TemporalResult};

class! {
    PlainYearMonth, PlainYearMonthPrototype, length: 2, shared: [year calendar],
    getters: [],
    statics: [method("compare", 2, |vm, args| compare(vm, args, PlainYearMonth::compare_iso))],
    methods: [
        method("with", 1, with),
        method("add", 1, |vm, args| {
            add(vm, args, |it: &PlainYearMonth, by, overflow| it.add(by, overflow.unwrap_or_default()))
        }),
        method("subtract", 1, |vm, args| {
            add(vm, args, |it: &PlainYearMonth, by, overflow| it.subtract(by, overflow.unwrap_or_default()))
        }),
        method("until", 1, |vm, args| difference(vm, args, PlainYearMonth::until)),
        method("since", 1, |vm, args| difference(vm, args, PlainYearMonth::since)),
        method("equals", 1, equals::<PlainYearMonth>),
        method("toPlainDate", 1, |vm, args| {
            let it = this::<PlainYearMonth>(vm, args)?;
            it.to_plain_date(Some(Fields::read_rest(vm, args.get(0), it.calendar(), DAY)?)).to_js(vm)
        }),
    ],
}

impl Temporal for PlainYearMonth {
    fn from_arguments(vm: &mut Vm, args: Args) -> JsResult<TemporalResult<Self>> {
        let ([year, month], calendar) = (integers(vm, args, 0, 2)?, calendar_argument(vm, args.get(2))?);
        let day = optional(vm, args.get(3), to_integer)?;
        Ok(PlainYearMonth::try_new(year as i32, month as u8, day.map(|day| day as u8), calendar))
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<TemporalResult<Self>> {
        dates::from_object(vm, item, options, state_of(vm, item), YEAR | MONTH, |calendar, fields, overflow| {
            calendar.year_month_from_fields(fields.into(), overflow)
        })
    }

    fn from_text(vm: &mut Vm, text: &[u8], options: Value) -> JsResult<TemporalResult<Self>> {
        dates::from_text(vm, ParsedDate::year_month_from_utf8(text), options, PlainYearMonth::from_parsed)
    }

    fn to_text(&self, options: Options, vm: &mut Vm) -> JsResult<TemporalResult<String>> {
        Ok(Ok(self.to_ixdtf_string(calendar_name(vm, options)?)))
    }

    fn calendar_system(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }
}

fn with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let it = this::<PlainYearMonth>(vm, args)?;
    let changes = Fields::read_changes(vm, args.get(0), it.calendar(), YEAR | MONTH)?;
    it.with(changes.date.into(), Some(overflow(vm, args.get(1))?)).to_js(vm)
}
