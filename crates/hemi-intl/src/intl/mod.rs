//! <https://tc39.es/ecma402/>

#[macro_use]
mod choice;
#[macro_use]
mod service;

pub mod case;
mod cldr;
pub mod collator;
pub mod date_time;
mod display_names;
pub mod duration;
mod list;
mod locale;
mod locale_info;
pub mod number;
mod options;
mod parts;
mod plural_rules;
mod recent;
mod record;
mod relative_time;
mod resolve;
mod segmenter;
mod supported_values;
mod tag;

use crate::to_js::ToJs;
use hemi_vm::Known;
use hemi_vm::spec::{ObjectSpec, known, method, to_string_tag};

static INTL: ObjectSpec = ObjectSpec::object(&[
    to_string_tag("Intl"),
    method("getCanonicalLocales", 1, |vm, args| {
        tag::to_locale_list(vm, args.get(0))?.iter().map(ToString::to_string).collect::<Vec<_>>().to_js(vm)
    }),
    method("supportedValuesOf", 1, supported_values::supported_values_of),
    known("DateTimeFormat", Known::DateTimeFormat),
    known("NumberFormat", Known::NumberFormat),
    known("Collator", Known::Collator),
    known("PluralRules", Known::PluralRules),
    known("RelativeTimeFormat", Known::RelativeTimeFormat),
    known("ListFormat", Known::ListFormat),
    known("Locale", Known::Locale),
    known("DisplayNames", Known::DisplayNames),
    known("Segmenter", Known::Segmenter),
    known("DurationFormat", Known::DurationFormat),
]);

pub fn spec_of(id: Known) -> Option<&'static ObjectSpec> {
    Some(match id {
        Known::Intl => &INTL,
        Known::IntlFallback => &service::FALLBACK,
        Known::Collator => &collator::CONSTRUCTOR,
        Known::CollatorPrototype => &collator::PROTOTYPE,
        Known::DateTimeFormat => &date_time::CONSTRUCTOR,
        Known::DateTimeFormatPrototype => &date_time::PROTOTYPE,
        Known::DisplayNames => &display_names::CONSTRUCTOR,
        Known::DisplayNamesPrototype => &display_names::PROTOTYPE,
        Known::DurationFormat => &duration::CONSTRUCTOR,
        Known::DurationFormatPrototype => &duration::PROTOTYPE,
        Known::ListFormat => &list::CONSTRUCTOR,
        Known::ListFormatPrototype => &list::PROTOTYPE,
        Known::Locale => &locale::CONSTRUCTOR,
        Known::LocalePrototype => &locale::PROTOTYPE,
        Known::NumberFormat => &number::CONSTRUCTOR,
        Known::NumberFormatPrototype => &number::PROTOTYPE,
        Known::PluralRules => &plural_rules::CONSTRUCTOR,
        Known::PluralRulesPrototype => &plural_rules::PROTOTYPE,
        Known::RelativeTimeFormat => &relative_time::CONSTRUCTOR,
        Known::RelativeTimeFormatPrototype => &relative_time::PROTOTYPE,
        Known::Segmenter => &segmenter::CONSTRUCTOR,
        Known::SegmenterPrototype => &segmenter::PROTOTYPE,
        Known::SegmentsPrototype => &segmenter::SEGMENTS_PROTOTYPE,
        Known::SegmentIteratorPrototype => &segmenter::ITERATOR_PROTOTYPE,
        _ => return None,
    })
}
