//! The methods that this crate adds to the standard library's prototypes, or replaces there.

#[cfg(feature = "intl")]
use crate::intl::{case, collator, date_time, number};
use hemi_vm::Known;
use hemi_vm::spec::{Property, method};

static DATE: &[Property] = &[
    #[cfg(feature = "intl")]
    method("toLocaleString", 0, |vm, args| date_time::date_to_locale_string(vm, args, date_time::Kind::DateTime)),
    #[cfg(feature = "intl")]
    method("toLocaleDateString", 0, |vm, args| date_time::date_to_locale_string(vm, args, date_time::Kind::Date)),
    #[cfg(feature = "intl")]
    method("toLocaleTimeString", 0, |vm, args| date_time::date_to_locale_string(vm, args, date_time::Kind::Time)),
    method("toTemporalInstant", 0, crate::temporal::date_to_instant),
];

#[cfg(feature = "intl")]
static NUMBER: &[Property] =
    &[method("toLocaleString", 0, |vm, args| number::to_locale_string(vm, args, "Number", |it| it.is_number()))];

#[cfg(feature = "intl")]
static BIGINT: &[Property] = &[method("toLocaleString", 0, |vm, args| {
    number::to_locale_string(vm, args, "BigInt", |it| it.as_bigint().is_some())
})];

#[cfg(feature = "intl")]
static STRING: &[Property] = &[
    method("localeCompare", 1, collator::locale_compare),
    method("toLocaleLowerCase", 0, case::to_locale_case::<false>),
    method("toLocaleUpperCase", 0, case::to_locale_case::<true>),
];

pub fn of(id: Known) -> &'static [Property] {
    match id {
        Known::DatePrototype if cfg!(feature = "temporal") => DATE,
        Known::DatePrototype => &DATE[..DATE.len() - 1],
        #[cfg(feature = "intl")]
        Known::NumberPrototype => NUMBER,
        #[cfg(feature = "intl")]
        Known::BigIntPrototype => BIGINT,
        #[cfg(feature = "intl")]
        Known::StringPrototype => STRING,
        _ => &[],
    }
}
