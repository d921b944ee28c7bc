//! <https://tc39.es/ecma402/#intl-displaynames-objects>

use super::choice::Width;
use super::cldr::variant_or_default;
use super::number::currency::Currency;
use super::parts::fill;
use super::record::Record;
use super::resolve::Resolved;
use super::service::{Service, receiver};
use super::tag::{canonical, canonical_type, parse_type};
use crate::options::{Options, to_rust_string};
use crate::to_js::ToJs;
use hemi_vm::spec::method;
use hemi_vm::{Args, JsResult, Value, Vm};
use icu_experimental::displaynames::provider::*;
use icu_experimental::provider::Baked;
use icu_locale::LanguageIdentifier;
use icu_locale::extensions::unicode::key;
use icu_locale::subtags::{Region, Script, Variant};

service! { DisplayNames, DisplayNamesPrototype, length: 2, methods: [method("of", 1, of)] }

choices! {
    enum Kind {
        Language "language", Region "region", Script "script", Currency "currency", Calendar "calendar",
        DateTimeField "dateTimeField",
    }
    enum Fallback { Code "code", None "none" }
    enum LanguageDisplay { Dialect "dialect", Standard "standard" }
}

const FIELDS: &str = "era year quarter month weekOfYear weekday day dayPeriod hour minute second timeZoneName";

#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    width: Width,
    kind: Kind,
    fallback: Fallback,
    languages: LanguageDisplay,
}

pub struct DisplayNames {
    locale: Resolved,
    settings: Settings,
}

impl Service for DisplayNames {
    type Settings = Settings;

    fn read(vm: &mut Vm, options: Value) -> JsResult<Settings> {
        let options = Options::new(vm, options)?.matcher(vm)?;
        Ok(Settings {
            width: options.choice(vm, "style")?,
            kind: options.parse(vm, "type")?.ok_or_else(|| vm.type_error("The type option is required"))?,
            fallback: options.choice(vm, "fallback")?,
            languages: options.choice(vm, "languageDisplay")?,
        })
    }

    fn build(locale: Resolved, settings: Settings) -> DisplayNames {
        DisplayNames { locale, settings }
    }

    fn locale(&self) -> &Resolved {
        &self.locale
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        let Settings { width, kind, fallback, languages } = self.settings;
        let record = record.with("style", width).with("type", kind).with("fallback", fallback);
        record.with("languageDisplay", (kind == Kind::Language).then_some(languages))
    }
}

/// The name of `$key` in the data of `$marker`: the short one if that is wanted and there is one.
macro_rules! name {
    ($self:ident, $marker:ty, $key:expr) => {
        $self.locale.load::<$marker>(&Baked, "").and_then(|payload| {
            let (data, key) = (payload.get(), $key);
            let short = data.short_names.get(key).filter(|_| $self.settings.width != Width::Long);
            short.or_else(|| data.names.get(key)).map(str::to_owned)
        })
    };
}

impl DisplayNames {
    fn region(&self, region: Region) -> Option<String> {
        name!(self, RegionDisplayNamesV1, &region.to_tinystr().to_unvalidated())
    }

    fn script(&self, script: Script) -> Option<String> {
        name!(self, ScriptDisplayNamesV1, &script.to_tinystr().to_unvalidated())
    }

    fn variant(&self, variant: Variant) -> Option<String> {
        let payload = self.locale.load::<VariantDisplayNamesV1>(&Baked, "")?;
        payload.get().names.get(&variant.to_tinystr().to_unvalidated()).map(str::to_owned)
    }

    /// A name such as "Swiss French", which covers the script and the region, so they are taken out of `id`.
    fn dialect(&self, id: &mut LanguageIdentifier) -> Option<String> {
        let tag = LanguageIdentifier::from((id.language, id.script, id.region)).to_string();
        let name = name!(self, LocaleDisplayNamesV1, tag.as_str().into())?;
        (id.script, id.region) = (None, None);
        Some(name)
    }

    /// <https://unicode.org/reports/tr35/tr35-general.html#locale_display_name_algorithm>
    fn language(&self, mut id: LanguageIdentifier) -> Option<String> {
        let or_code = |name: Option<String>, code: &str| {
            name.or_else(|| (self.settings.fallback == Fallback::Code).then(|| code.to_owned()))
        };
        let dialect = if self.settings.languages == LanguageDisplay::Dialect { self.dialect(&mut id) } else { None };
        let name = dialect.or_else(|| name!(self, LanguageDisplayNamesV1, &id.language.to_tinystr().to_unvalidated()));
        let name = or_code(name, id.language.as_str())?;
        let qualifiers = (id.script.map(|it| or_code(self.script(it), it.as_str())).into_iter())
            .chain(id.region.map(|it| or_code(self.region(it), it.as_str())))
            .chain(id.variants.iter().map(|&it| or_code(self.variant(it), it.as_str())));
        let patterns = self.locale.table("names");
        let bracketed = |name: String| name.replace('(', "[").replace(')', "]").replace('（', "［").replace('）', "］");
        let qualifiers = qualifiers.collect::<Option<Vec<_>>>()?.into_iter().map(bracketed);
        Some(match qualifiers.reduce(|list, next| fill(patterns.get("separator"), &[&list, &next])) {
            Some(list) => fill(patterns.get("qualified"), &[&name, &list]),
            None => name,
        })
    }

    /// The canonical form of `code` and its name, or `None` if it is malformed.
    fn look_up(&self, code: &str) -> Option<(String, Option<String>)> {
        let Settings { kind, width, .. } = self.settings;
        let listed = |key: &str| Some(variant_or_default(self.locale.table("names").find(key)?, width.as_str()).into());
        match kind {
            Kind::Language => {
                let id = canonical(code.parse::<LanguageIdentifier>().ok()?.into()).id;
                Some((id.to_string(), self.language(id)))
            }
            Kind::Region => code.parse().ok().map(|it: Region| (it.to_string(), self.region(it))),
            Kind::Script => code.parse().ok().map(|it: Script| (it.to_string(), self.script(it))),
            Kind::Currency => Currency::parse(code).map(|it| (it.code().into(), it.display_name(&self.locale))),
            Kind::Calendar => {
                let id = canonical_type(key!("ca"), &parse_type(code)?);
                Some((code.to_ascii_lowercase(), listed(&format!("ca-{id}"))))
            }
            Kind::DateTimeField => FIELDS.split(' ').any(|field| field == code).then(|| (code.into(), listed(code))),
        }
    }
}

fn of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (names, code) = (receiver::<DisplayNames>(vm, args)?, to_rust_string(vm, args.get(0))?);
    let Some((canonical, name)) = names.look_up(&code) else {
        return Err(vm.range_error(format_args!("Invalid {} code: {code:.100}", names.settings.kind.as_str())));
    };
    name.or((names.settings.fallback == Fallback::Code).then_some(canonical)).to_js(vm)
}
