//! Parses and canonicalizes language tags.

use super::cldr::Table;
use crate::instance::state_of;
use crate::options::to_rust_string;
use hemi_vm::{JsResult, PropertyKey, Value, Vm};
use icu_locale::extensions::unicode;
use icu_locale::{Locale, LocaleCanonicalizer};
use std::collections::HashSet;

/// Far beyond any real tag. ICU4X keeps a tag's subtags sorted as it parses, which is quadratic.
const MAX_LEN: usize = 4096;

/// The `type` of a Unicode locale extension: subtags of 3 to 8 letters and digits.
pub fn parse_type(text: &str) -> Option<unicode::Value> {
    text.split('-').all(|subtag| subtag.len() >= 3).then(|| text.parse().ok())?
}

pub fn parse(vm: &mut Vm, text: &str) -> JsResult<Locale> {
    let parsed = (text.len() <= MAX_LEN).then(|| Locale::try_from_str(text).ok()).flatten();
    parsed.map(canonical).ok_or_else(|| vm.range_error(format_args!("Invalid language tag: {text:.100}")))
}

/// <https://tc39.es/ecma402/#sec-canonicalizeuvalue>
pub fn canonical_type(key: unicode::Key, value: &unicode::Value) -> unicode::Value {
    alias(key, value).unwrap_or_else(|| value.clone())
}

fn alias<T: std::str::FromStr + std::fmt::Display>(key: impl std::fmt::Display, value: &T) -> Option<T> {
    Table::world("aliases").find(&format!("{key}-{value}"))?.parse().ok()
}

/// <https://tc39.es/ecma402/#sec-canonicalizeunicodelocaleid>
pub fn canonical(mut locale: Locale) -> Locale {
    LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
    let (keywords, fields) = (&mut locale.extensions.unicode.keywords, &mut locale.extensions.transform.fields);
    *keywords = keywords.iter().map(|(key, value)| (*key, canonical_type(*key, value))).collect();
    let hyphenated = fields.to_string();
    for key in hyphenated.split('-').filter_map(|subtag| subtag.parse().ok()) {
        if let Some(value) = fields.get(&key).and_then(|value| alias(key, value)) {
            fields.set(key, value);
        }
    }
    locale
}

/// An `Intl.Locale`, or anything else as a string.
pub fn to_locale(vm: &mut Vm, value: Value) -> JsResult<Locale> {
    if !value.is_string() && !value.is_object() {
        return Err(vm.type_error_about("A locale must be a string or an object, not {}", value));
    }
    state_of(vm, value).map_or_else(|| to_rust_string(vm, value).and_then(|text| parse(vm, &text)), Ok)
}

/// <https://tc39.es/ecma402/#sec-canonicalizelocalelist>
pub fn to_locale_list(vm: &mut Vm, locales: Value) -> JsResult<Vec<Locale>> {
    if locales.is_undefined() {
        return Ok(Vec::new());
    }
    if locales.is_string() || state_of::<Locale>(vm, locales).is_some() {
        return Ok(vec![to_locale(vm, locales)?]);
    }
    let (object, mut list, mut seen, mut bytes) = (locales.to_object(vm)?, Vec::new(), HashSet::new(), 0);
    for index in 0..object.length_of_array_like(vm)? {
        vm.poll()?;
        let key = PropertyKey::from_integer(vm, index);
        if object.has_property(vm, key)? {
            let locale = object.get(vm, key).and_then(|value| to_locale(vm, value))?;
            let text = locale.to_string();
            bytes += size_of::<Locale>() + 3 * text.len();
            vm.reserve(bytes)?;
            list.extend(seen.insert(text).then_some(locale));
        }
    }
    Ok(list)
}
