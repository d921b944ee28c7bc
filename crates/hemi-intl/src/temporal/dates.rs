//! The conversions that `PlainDate`, `PlainYearMonth` and `PlainMonthDay` share.

use super::convert::calendar_of;
use super::fields::{Fields, Wanted};
use super::options::overflow;
use crate::to_js::OrThrow;
use hemi_vm::{JsResult, Value, Vm};
use temporal_rs::fields::CalendarFields;
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::{Calendar, TemporalResult};

/// `own` is the result if `item` is a Temporal object that has one. The options are checked even then.
pub fn from_object<T>(
    vm: &mut Vm,
    item: Value,
    options: Value,
    own: Option<T>,
    wanted: Wanted,
    resolve: fn(&Calendar, CalendarFields, Overflow) -> TemporalResult<T>,
) -> JsResult<TemporalResult<T>> {
    if let Some(own) = own {
        return overflow(vm, options).map(|_| Ok(own));
    }
    let calendar = calendar_of(vm, item)?;
    let fields = Fields::read(vm, item, calendar, wanted)?;
    Ok(resolve(&fields.calendar, fields.date, overflow(vm, options)?))
}

/// Bad syntax is reported before bad options, and a date out of range after them.
pub fn from_text<T>(
    vm: &mut Vm,
    parsed: TemporalResult<ParsedDate>,
    options: Value,
    resolve: fn(ParsedDate) -> TemporalResult<T>,
) -> JsResult<TemporalResult<T>> {
    let parsed = parsed.or_throw(vm)?;
    overflow(vm, options).map(|_| resolve(parsed))
}
