//! <https://tc39.es/ecma402/#sec-transform-case>

use super::resolve::default_locale;
use super::tag::to_locale_list;
use hemi_builtins::string::{change_case, converted, this_string};
use hemi_vm::{Args, JsResult, Value, Vm};
use icu_casemap::CaseMapper;
use icu_locale::LanguageIdentifier;

pub fn to_locale_case<const UPPER: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, if UPPER { "toLocaleUpperCase" } else { "toLocaleLowerCase" })?;
    let requested = to_locale_list(vm, args.get(0))?;
    let language = requested.first().map_or_else(|| default_locale(vm), |locale| locale.id.language.as_str());
    let id: LanguageIdentifier = match language.split('-').next() {
        Some(special @ ("az" | "el" | "lt" | "tr")) => special.parse().expect("a language"),
        _ => return change_case::<UPPER>(vm, string),
    };
    let mapper = CaseMapper::new();
    converted(vm, string, |run| {
        if UPPER { mapper.uppercase_to_string(run, &id) } else { mapper.lowercase_to_string(run, &id) }.into_owned()
    })
}
