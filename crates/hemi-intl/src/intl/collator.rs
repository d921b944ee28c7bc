//! <https://tc39.es/ecma402/#collator-objects>

use super::choice::CaseFirst;
use super::record::Record;
use super::resolve::{DEFAULT_LOCALE, Resolved};
use super::service::{Call, Service, bound_function, bound_service, from_arguments};
use crate::options::Options;
use hemi_base::Text;
use hemi_builtins::string::this_string;
use hemi_vm::spec::getter;
use hemi_vm::{Args, Builtin, JsResult, JsString, Value, Vm};
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::provider::{Baked, CollationMetadataV1};
use icu_collator::{CollatorBorrowed, CollatorPreferences};
use icu_locale::extensions::unicode::{self, key};
use std::sync::LazyLock;

service! {
    Collator, CollatorPrototype, length: 0,
    methods: [getter("compare", |vm, args| bound_function::<Collator>(vm, args, &COMPARE))],
}

static COMPARE: Builtin = Builtin::new("", 2, |vm, args| {
    let (a, b) = (args.get(0).to_string(vm)?, args.get(1).to_string(vm)?);
    Ok(bound_service::<Collator>(vm, args).compare(vm, a, b))
});

/// Sorting calls `localeCompare` without a locale or options so often that even reading defaults shows.
static DEFAULT: LazyLock<Collator> =
    LazyLock::new(|| Collator::build(Resolved::bare(*DEFAULT_LOCALE), Settings::default()));

/// The collations that at least one locale has.
pub const COLLATIONS: [&str; 10] =
    ["compat", "dict", "emoji", "eor", "phonebk", "pinyin", "stroke", "trad", "unihan", "zhuyin"];

choices! {
    enum Usage { Sort "sort", Search "search" }
    enum Sensitivity { Variant "variant", Base "base", Accent "accent", Case "case" }
}

#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    usage: Usage,
    collation: Option<unicode::Value>,
    numeric: Option<bool>,
    case_first: Option<CaseFirst>,
    sensitivity: Sensitivity,
    ignore_punctuation: Option<bool>,
}

pub struct Collator {
    locale: Resolved,
    settings: Settings,
    collation: Option<&'static str>,
    collator: CollatorBorrowed<'static>,
}

pub fn has_collation(locale: &Resolved, collation: &str) -> bool {
    locale.load::<CollationMetadataV1>(&Baked, collation).is_some()
}

impl Service for Collator {
    type Settings = Settings;
    const CALL: Call = Call::Constructs;

    fn read(vm: &mut Vm, options: Value) -> JsResult<Settings> {
        let options = Options::coerce(vm, options)?;
        Ok(Settings {
            usage: options.choice(vm, "usage")?,
            collation: options.matcher(vm)?.keyword(vm, "collation")?,
            numeric: options.boolean(vm, "numeric")?,
            case_first: options.parse(vm, "caseFirst")?,
            sensitivity: options.choice(vm, "sensitivity")?,
            ignore_punctuation: options.boolean(vm, "ignorePunctuation")?,
        })
    }

    fn build(mut locale: Resolved, settings: Settings) -> Collator {
        let bare = locale.clone();
        let collation = locale.choose_known(key!("co"), settings.collation.as_ref(), |name| {
            COLLATIONS.into_iter().find(|it| *it == name && settings.usage == Usage::Sort && has_collation(&bare, name))
        });
        let numeric =
            locale.choose(key!("kn"), settings.numeric, |text| text.parse().ok().or(text.is_empty().then_some(true)));
        let case_first = locale.choose(key!("kf"), settings.case_first, |text| text.parse().ok());

        let mut preferences = CollatorPreferences::from(&bare.locale);
        preferences.collation_type = collation.and_then(|name| (&name.parse::<unicode::Value>().ok()?).try_into().ok());
        preferences.numeric_ordering =
            numeric.map(|is_on| if is_on { CollationNumericOrdering::True } else { CollationNumericOrdering::False });
        preferences.case_first = case_first.map(|it| CASE_ORDERS[it as usize].1);
        let mut options = CollatorOptions::default();
        options.strength = Some(match settings.sensitivity {
            Sensitivity::Base | Sensitivity::Case => Strength::Primary,
            Sensitivity::Accent => Strength::Secondary,
            Sensitivity::Variant => Strength::Tertiary,
        });
        options.case_level = (settings.sensitivity == Sensitivity::Case).then_some(CaseLevel::On);
        options.alternate_handling = (settings.ignore_punctuation)
            .map(|ignore| if ignore { AlternateHandling::Shifted } else { AlternateHandling::NonIgnorable });
        let collator = CollatorBorrowed::try_new(preferences, options).expect("compiled data");
        Collator { locale, settings, collation, collator }
    }

    fn locale(&self) -> &Resolved {
        &self.locale
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        let resolved = self.collator.resolved_options();
        record
            .with("usage", self.settings.usage)
            .with("sensitivity", self.settings.sensitivity)
            .with("ignorePunctuation", resolved.alternate_handling == AlternateHandling::Shifted)
            .with("collation", self.collation.unwrap_or("default"))
            .with("numeric", resolved.numeric == CollationNumericOrdering::True)
            .with("caseFirst", CASE_ORDERS.iter().find(|it| it.1 == resolved.case_first).map(|it| it.0))
    }
}

const CASE_ORDERS: [(CaseFirst, CollationCaseFirst); 3] = [
    (CaseFirst::Off, CollationCaseFirst::False),
    (CaseFirst::Upper, CollationCaseFirst::Upper),
    (CaseFirst::Lower, CollationCaseFirst::Lower),
];

impl Collator {
    fn compare(&self, vm: &mut Vm, a: JsString, b: JsString) -> Value {
        let (a, b) = (a.flatten(vm), b.flatten(vm));
        let order = match (a.text(vm), b.text(vm)) {
            (Text::Latin1(a), Text::Latin1(b)) => self.collator.compare_latin1(a, b),
            (Text::Latin1(a), Text::Utf16(b)) => self.collator.compare_latin1_utf16(a, b),
            (Text::Utf16(a), Text::Latin1(b)) => self.collator.compare_latin1_utf16(b, a).reverse(),
            (Text::Utf16(a), Text::Utf16(b)) => self.collator.compare_utf16(a, b),
        };
        Value::int(order as i32)
    }
}

/// <https://tc39.es/ecma402/#sup-String.prototype.localeCompare>
pub fn locale_compare(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (a, b) = (this_string(vm, args, "localeCompare")?, args.get(0).to_string(vm)?);
    let is_plain = args.get(1).is_undefined() && args.get(2).is_undefined() && vm.hooks.locale.is_none();
    let collator = if is_plain { &DEFAULT } else { &*from_arguments::<Collator>(vm, args, 1)? };
    Ok(collator.compare(vm, a, b))
}
