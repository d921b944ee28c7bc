//! <https://tc39.es/proposal-temporal/>

#[macro_use]
mod methods;

pub mod convert;
mod dates;
pub mod duration;
mod effort;
mod fields;
mod instant;
pub mod now;
mod options;
mod plain_date;
mod plain_date_time;
mod plain_month_day;
mod plain_time;
mod plain_year_month;
mod zoned_date_time;

use hemi_vm::Known;
use hemi_vm::spec::{ObjectSpec, known, to_string_tag};

pub use instant::date_to_instant;

static TEMPORAL: ObjectSpec = ObjectSpec::object(&[
    to_string_tag("Temporal"),
    known("Now", Known::TemporalNow),
    known("PlainDate", Known::PlainDate),
    known("PlainTime", Known::PlainTime),
    known("PlainDateTime", Known::PlainDateTime),
    known("ZonedDateTime", Known::ZonedDateTime),
    known("Duration", Known::Duration),
    known("Instant", Known::Instant),
    known("PlainYearMonth", Known::PlainYearMonth),
    known("PlainMonthDay", Known::PlainMonthDay),
]);

pub fn spec_of(id: Known) -> Option<&'static ObjectSpec> {
    Some(match id {
        Known::Temporal => &TEMPORAL,
        Known::TemporalNow => &now::NOW,
        Known::Duration => &duration::CONSTRUCTOR,
        Known::DurationPrototype => &duration::PROTOTYPE,
        Known::Instant => &instant::CONSTRUCTOR,
        Known::InstantPrototype => &instant::PROTOTYPE,
        Known::PlainDate => &plain_date::CONSTRUCTOR,
        Known::PlainDatePrototype => &plain_date::PROTOTYPE,
        Known::PlainDateTime => &plain_date_time::CONSTRUCTOR,
        Known::PlainDateTimePrototype => &plain_date_time::PROTOTYPE,
        Known::PlainMonthDay => &plain_month_day::CONSTRUCTOR,
        Known::PlainMonthDayPrototype => &plain_month_day::PROTOTYPE,
        Known::PlainTime => &plain_time::CONSTRUCTOR,
        Known::PlainTimePrototype => &plain_time::PROTOTYPE,
        Known::PlainYearMonth => &plain_year_month::CONSTRUCTOR,
        Known::PlainYearMonthPrototype => &plain_year_month::PROTOTYPE,
        Known::ZonedDateTime => &zoned_date_time::CONSTRUCTOR,
        Known::ZonedDateTimePrototype => &zoned_date_time::PROTOTYPE,
        _ => return None,
    })
}
