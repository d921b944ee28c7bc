//! <https://tc39.es/ecma402/#locale-objects>

use super::choice::{CaseFirst, HourCycle};
use super::locale_info as info;
use super::tag::{canonical, parse_type, to_locale};
use crate::instance::{Instance, State, require_new, this};
use crate::options::Options;
use crate::to_js::ToJs;
use hemi_vm::spec::{ObjectSpec, getter, known, method, to_string_tag};
use hemi_vm::{Args, Builtin, JsResult, Known, Value, Vm};
use icu_locale::extensions::unicode::{self, Key, key};
use icu_locale::subtags::{Variants, language};
use icu_locale::{LanguageIdentifier, Locale, LocaleExpander, TransformResult};

impl State for Locale {
    const NAME: &'static str = "Intl.Locale";
    const PROTOTYPE: Known = Known::LocalePrototype;
}

pub static CONSTRUCTOR: ObjectSpec =
    ObjectSpec::constructor(Builtin::new("Locale", 1, construct), Known::LocalePrototype, &[]);

pub static PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::Locale),
    to_string_tag(Locale::NAME),
    method("toString", 0, |vm, args| read(vm, args, Locale::to_string)),
    method("maximize", 0, |vm, args| expand(vm, args, LocaleExpander::maximize)),
    method("minimize", 0, |vm, args| expand(vm, args, LocaleExpander::minimize)),
    getter("language", |vm, args| read(vm, args, |it| it.id.language.to_string())),
    getter("script", |vm, args| read(vm, args, |it| it.id.script.map(|script| script.to_string()))),
    getter("region", |vm, args| read(vm, args, |it| it.id.region.map(|region| region.to_string()))),
    getter("variants", |vm, args| read(vm, args, |it| Some(it.id.variants.to_string()).filter(|it| !it.is_empty()))),
    getter("baseName", |vm, args| read(vm, args, |it| it.id.to_string())),
    getter("calendar", |vm, args| read(vm, args, |it| keyword(it, key!("ca")))),
    getter("caseFirst", |vm, args| read(vm, args, |it| keyword(it, key!("kf")))),
    getter("collation", |vm, args| read(vm, args, |it| keyword(it, key!("co")))),
    getter("firstDayOfWeek", |vm, args| read(vm, args, |it| keyword(it, key!("fw")))),
    getter("hourCycle", |vm, args| read(vm, args, |it| keyword(it, key!("hc")))),
    getter("numeric", |vm, args| read(vm, args, |it| keyword(it, key!("kn")).is_some_and(|it| it.is_empty()))),
    getter("numberingSystem", |vm, args| read(vm, args, |it| keyword(it, key!("nu")))),
    method("getCalendars", 0, |vm, args| preferences(vm, args, key!("ca"), info::calendars)),
    method("getCollations", 0, |vm, args| preferences(vm, args, key!("co"), info::collations)),
    method("getHourCycles", 0, |vm, args| {
        preferences(vm, args, key!("hc"), |it| vec![info::hour_cycles(it)[0].as_str()])
    }),
    method("getNumberingSystems", 0, |vm, args| preferences(vm, args, key!("nu"), info::numbering_systems)),
    method("getTimeZones", 0, |vm, args| read(vm, args, info::time_zones)),
    method("getTextInfo", 0, |vm, args| this(vm, args).and_then(|it| info::text_info(vm, &it))),
    method("getWeekInfo", 0, |vm, args| this(vm, args).and_then(|it| info::week_info(vm, &it))),
]);

pub fn keyword(locale: &Locale, key: Key) -> Option<String> {
    locale.extensions.unicode.keywords.get(&key).map(ToString::to_string)
}

fn read<T: ToJs>(vm: &mut Vm, args: Args, get: fn(&Locale) -> T) -> JsResult<Value> {
    get(&this(vm, args)?).to_js(vm)
}

/// Only the locale's keyword if it has it, and otherwise what is usual there.
fn preferences(vm: &mut Vm, args: Args, key: Key, usual: fn(&Locale) -> Vec<&'static str>) -> JsResult<Value> {
    let locale = this(vm, args)?;
    keyword(&locale, key).as_deref().map_or_else(|| usual(&locale), |value| vec![value]).to_js(vm)
}

fn expand(
    vm: &mut Vm,
    args: Args,
    change: fn(&LocaleExpander, &mut LanguageIdentifier) -> TransformResult,
) -> JsResult<Value> {
    let mut locale = this::<Locale>(vm, args)?;
    let (expander, mut likely) = (LocaleExpander::new_extended(), locale.id.clone());
    expander.maximize(&mut likely);
    // ICU4X leaves out CLDR's last resort, which is English.
    if likely.language.is_unknown() {
        locale.id.language = language!("en");
    }
    change(&expander, &mut locale.id);
    locale.to_js(vm)
}

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let new_target = require_new::<Locale>(vm, args)?;
    Instance::construct(vm, new_target, |vm| {
        let mut locale = to_locale(vm, args.get(0))?;
        let options = Options::coerce(vm, args.get(1))?;
        update_id(vm, &mut locale.id, options)?;
        let keywords = [
            (key!("ca"), options.keyword(vm, "calendar")?),
            (key!("co"), options.keyword(vm, "collation")?),
            (key!("fw"), options.string(vm, "firstDayOfWeek", parse_weekday)?),
            (key!("hc"), options.parse(vm, "hourCycle")?.and_then(|it: HourCycle| parse_type(it.as_str()))),
            (key!("kf"), options.parse(vm, "caseFirst")?.and_then(|it: CaseFirst| parse_type(it.as_str()))),
            (key!("kn"), options.boolean(vm, "numeric")?.and_then(|it| parse_type(&it.to_string()))),
            (key!("nu"), options.keyword(vm, "numberingSystem")?),
        ];
        for (key, value) in keywords.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            locale.extensions.unicode.keywords.set(key, value);
        }
        Ok(canonical(locale))
    })
}

/// <https://tc39.es/ecma402/#sec-updatelanguageid>
fn update_id(vm: &mut Vm, id: &mut LanguageIdentifier, options: Options) -> JsResult<()> {
    id.language = options.parse(vm, "language")?.unwrap_or(id.language);
    id.script = options.parse(vm, "script")?.or(id.script);
    id.region = options.parse(vm, "region")?.or(id.region);
    if let Some(variants) = options.string(vm, "variants", parse_variants)? {
        id.variants = variants;
    }
    Ok(())
}

fn parse_variants(text: &str) -> Option<Variants> {
    let mut variants = text.split('-').map(|variant| variant.parse().ok()).collect::<Option<Vec<_>>>()?;
    variants.sort_unstable();
    variants.is_sorted_by(|a, b| a < b).then(|| Variants::from_vec_unchecked(variants))
}

fn parse_weekday(text: &str) -> Option<unicode::Value> {
    parse_type(match text.as_bytes() {
        [digit @ b'0'..=b'7'] => ["sun", "mon", "tue", "wed", "thu", "fri", "sat"][usize::from(digit - b'0') % 7],
        _ => text,
    })
}
