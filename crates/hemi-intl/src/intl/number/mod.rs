//! <https://tc39.es/ecma402/#numberformat-objects>

mod affixes;
pub mod currency;
pub mod digits;
pub mod notation;
pub mod symbols;
mod unit;
pub mod value;
mod write;

use super::choice::Width;
use super::parts::{Output, Parts};
use super::record::Record;
use super::resolve::Resolved;
use super::service::{Call, Service, bound_function, bound_service, from_arguments, receiver};
use crate::options::{Options, out_of_range, to_rust_string};
use affixes::{Affixes, group_sizes};
use currency::{Currency, CurrencyDisplay, CurrencyNames, CurrencySign};
use digits::Digits;
use hemi_vm::spec::{getter, method};
use hemi_vm::{Args, Builtin, JsResult, Value, Vm};
use icu_locale::extensions::unicode;
use icu_plurals::PluralRules;
use notation::{CompactDisplay, Notation, Rounder};
use std::sync::OnceLock;
use symbols::Symbols;
use value::Number;

service! {
    NumberFormat, NumberFormatPrototype, length: 0,
    methods: [
        getter("format", |vm, args| bound_function::<NumberFormat>(vm, args, &FORMAT)),
        method("formatToParts", 1, |vm, args| {
            receiver::<NumberFormat>(vm, args)?.format(vm, args.get(0), Output::Parts)
        }),
        method("formatRange", 2, |vm, args| format_range(vm, args, Output::Text)),
        method("formatRangeToParts", 2, |vm, args| format_range(vm, args, Output::Parts)),
    ],
}

static FORMAT: Builtin =
    Builtin::new("", 1, |vm, args| bound_service::<NumberFormat>(vm, args).format(vm, args.get(0), Output::Text));

choices! {
    enum Style { Decimal "decimal", Percent "percent", Currency "currency", Unit "unit" }
    pub enum Grouping { Auto "auto", Always "always", Min2 "min2", Never "never" }
    pub enum SignDisplay { Auto "auto", Never "never", Always "always", ExceptZero "exceptZero", Negative "negative" }
}

/// What the number is an amount of.
#[derive(Clone, Default, PartialEq)]
pub enum Subject {
    #[default]
    Decimal,
    Percent,
    Currency(Currency, CurrencyDisplay, CurrencySign),
    Unit(String, Width),
}

#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub numbering: Option<unicode::Value>,
    pub subject: Subject,
    pub notation: Notation,
    pub digits: Digits,
    pub compact: CompactDisplay,
    pub grouping: Grouping,
    pub sign: SignDisplay,
}

/// The words around a number, which depend on its plural category.
enum Name {
    None,
    Unit(Vec<String>),
    Currency(CurrencyNames),
}

pub struct NumberFormat {
    locale: Resolved,
    settings: Settings,
    pub symbols: Symbols,
    pub plurals: PluralRules,
    rounder: Rounder,
    name: Name,
    pattern: &'static str,
    /// The kind and the text of the part for `¤` or `%` in the pattern.
    symbol: (&'static str, String),
    /// For each sign.
    affixes: [OnceLock<Affixes>; 3],
    decimal: &'static str,
    group: &'static str,
    group_sizes: Option<(i16, i16)>,
    /// The fewest digits that may come before the only separator.
    min_grouping: i16,
}

/// <https://tc39.es/ecma402/#sec-setnumberformatunitoptions>
fn read_subject(vm: &mut Vm, options: Options) -> JsResult<Subject> {
    let (style, currency) = (options.choice(vm, "style")?, options.string(vm, "currency", Currency::parse)?);
    if style == Style::Currency && currency.is_none() {
        return Err(vm.type_error("Currency code is required with currency style."));
    }
    let (display, sign) = (options.choice(vm, "currencyDisplay")?, options.choice(vm, "currencySign")?);
    let unit = options.string(vm, "unit", |text| unit::is_well_formed(text).then(|| text.to_owned()))?;
    if style == Style::Unit && unit.is_none() {
        return Err(vm.type_error("Unit is required with unit style."));
    }
    let width = options.parse(vm, "unitDisplay")?.unwrap_or(Width::Short);
    Ok(match (style, currency, unit) {
        (Style::Percent, ..) => Subject::Percent,
        (Style::Currency, Some(currency), _) => Subject::Currency(currency, display, sign),
        (Style::Unit, _, Some(unit)) => Subject::Unit(unit, width),
        _ => Subject::Decimal,
    })
}

/// <https://tc39.es/ecma402/#sec-getbooleanorstringnumberformatoption>
fn to_grouping(vm: &mut Vm, value: Value) -> JsResult<Option<Grouping>> {
    if value == Value::TRUE || !value.to_boolean(vm) {
        return Ok(Some(if value == Value::TRUE { Grouping::Always } else { Grouping::Never }));
    }
    let text = to_rust_string(vm, value)?;
    match text.parse() {
        Err(()) if text == "true" || text == "false" => Ok(None),
        Err(()) | Ok(Grouping::Never) => Err(out_of_range(vm, "useGrouping", text)),
        Ok(grouping) => Ok(Some(grouping)),
    }
}

impl Service for NumberFormat {
    type Settings = Settings;
    const CALL: Call = Call::Initializes;

    fn read(vm: &mut Vm, options: Value) -> JsResult<Settings> {
        let options = Options::coerce(vm, options)?.matcher(vm)?;
        let (numbering, subject) = (options.keyword(vm, "numberingSystem")?, read_subject(vm, options)?);
        let notation = options.choice(vm, "notation")?;
        let fraction = match subject {
            Subject::Currency(currency, ..) if notation == Notation::Standard => [currency.fraction_digits(); 2].into(),
            Subject::Percent => (0, 0),
            _ => (0, 3),
        };
        let (digits, compact) = (Digits::read(vm, options, fraction, notation)?, options.choice(vm, "compactDisplay")?);
        let default_grouping = if notation == Notation::Compact { Grouping::Min2 } else { Grouping::Auto };
        let grouping = options.convert(vm, "useGrouping", to_grouping)?.flatten().unwrap_or(default_grouping);
        Ok(Settings {
            numbering,
            subject,
            notation,
            digits,
            compact,
            grouping,
            sign: options.choice(vm, "signDisplay")?,
        })
    }

    fn build(mut locale: Resolved, settings: Settings) -> NumberFormat {
        let symbols = Symbols::new(&mut locale, settings.numbering.as_ref());
        let (mut pattern, mut name) = ("decimalPattern", Name::None);
        let mut symbol = ("percentSign", symbols.table.get("percentSign").to_owned());
        match settings.subject {
            Subject::Decimal => {}
            Subject::Percent => pattern = "percentPattern",
            Subject::Unit(ref unit, Width::Short | Width::Narrow) if unit == "percent" => {
                (pattern, symbol.0) = ("percentPattern", "unit")
            }
            Subject::Unit(ref unit, width) => name = Name::Unit(unit::patterns(&locale, unit, width)),
            Subject::Currency(it, CurrencyDisplay::Name, _) => name = Name::Currency(CurrencyNames::new(&locale, it)),
            Subject::Currency(it, display, sign) => {
                pattern = if sign == CurrencySign::Accounting { "accountingPattern" } else { "currencyPattern" };
                let own = it
                    .symbol(&locale, display == CurrencyDisplay::NarrowSymbol)
                    .filter(|_| display != CurrencyDisplay::Code);
                symbol = ("currency", own.unwrap_or_else(|| it.code().to_owned()));
            }
        }
        let is_money = matches!(settings.subject, Subject::Currency(..));
        let separators = if is_money { ["currencyDecimal", "currencyGroup"] } else { ["decimal", "group"] };
        let ([decimal, group], pattern) = (separators.map(|key| symbols.table.get(key)), symbols.table.get(pattern));
        let usual_grouping = locale.table("locale").get("minimumGrouping").parse().expect("a digit");
        NumberFormat {
            plurals: PluralRules::try_new_cardinal((&locale.locale).into()).expect("compiled data"),
            rounder: Rounder::new(
                &locale,
                settings.digits,
                settings.notation,
                settings.compact,
                symbol.0 == "currency",
            ),
            affixes: Default::default(),
            group_sizes: group_sizes(pattern).filter(|_| settings.grouping != Grouping::Never),
            min_grouping: match settings.grouping {
                Grouping::Always => 1,
                Grouping::Min2 => i16::max(usual_grouping, 2),
                Grouping::Auto | Grouping::Never => usual_grouping,
            },
            locale,
            settings,
            symbols,
            name,
            pattern,
            symbol,
            decimal,
            group,
        }
    }

    fn locale(&self) -> &Resolved {
        &self.locale
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        let Settings { subject, digits, grouping, sign, .. } = &self.settings;
        let record = record.with("numberingSystem", self.symbols.system);
        let record = digits.describe_counts(match subject {
            Subject::Decimal => record.with("style", Style::Decimal),
            Subject::Percent => record.with("style", Style::Percent),
            Subject::Currency(currency, display, sign) => record
                .with("style", Style::Currency)
                .with("currency", currency.code())
                .with("currencyDisplay", *display)
                .with("currencySign", *sign),
            Subject::Unit(unit, width) => {
                record.with("style", Style::Unit).with("unit", unit.as_str()).with("unitDisplay", *width)
            }
        });
        let record = match grouping {
            Grouping::Never => record.with("useGrouping", false),
            _ => record.with("useGrouping", *grouping),
        };
        digits.describe_rounding(self.rounder.describe_notation(record).with("signDisplay", *sign))
    }
}

impl NumberFormat {
    fn format(&self, vm: &mut Vm, value: Value, output: Output) -> JsResult<Value> {
        let (number, mut parts) = (Number::from_value(vm, value)?, Parts::default());
        self.write(&mut parts, &self.round(number));
        parts.output(vm, output)
    }
}

fn format_range(vm: &mut Vm, args: Args, output: Output) -> JsResult<Value> {
    let (format, mut parts) = (receiver::<NumberFormat>(vm, args)?, Parts::default());
    format.write_range(&mut parts, &Number::range(vm, args)?.map(|end| format.round(end)));
    parts.output(vm, output)
}

/// `toLocaleString` of a number or a BigInt, as `is_own` tells them.
pub fn to_locale_string(vm: &mut Vm, args: Args, class: &str, is_own: fn(Value) -> bool) -> JsResult<Value> {
    let value = args.this().unwrapped(vm);
    if !is_own(value) {
        return Err(vm.type_error(format_args!("{class}.prototype.toLocaleString requires that 'this' be a {class}")));
    }
    from_arguments::<NumberFormat>(vm, args, 0)?.format(vm, value, Output::Text)
}
