//! <https://tc39.es/ecma402/#durationformat-objects>

use super::choice::Width;
use super::list::{self, ListFormat};
use super::number::digits::{Digits, RoundingMode};
use super::number::value::Number;
use super::number::{self, Grouping, NumberFormat, Subject};
use super::parts::{LITERAL, Output, Parts};
use super::record::Record;
use super::resolve::Resolved;
use super::service::{Service, from_arguments, receiver};
use crate::instance::this;
use crate::options::Options;
use crate::temporal::convert::Temporal;
use crate::temporal::duration::{UNITS, components};
use fixed_decimal::{Decimal, Sign};
use hemi_vm::spec::method;
use hemi_vm::{Args, JsResult, Value, Vm};
use icu_locale::extensions::unicode;
use std::sync::OnceLock;
use temporal_rs::Duration;

service! {
    DurationFormat, DurationFormatPrototype, length: 0,
    methods: [
        method("format", 1, |vm, args| format(vm, args, Output::Text)),
        method("formatToParts", 1, |vm, args| format(vm, args, Output::Parts)),
    ],
}

choices! {
    enum BaseStyle { Short "short", Long "long", Narrow "narrow", Digital "digital" }
    /// A unit smaller than a second that is `Numeric` is a fraction of the one before it.
    enum Style { Short "short", Long "long", Narrow "narrow", Numeric "numeric", TwoDigit "2-digit" }
    enum Display { Auto "auto", Always "always" }
}

// Indices into `UNITS`.
const HOURS: usize = 4;
const MINUTES: usize = 5;
const SECONDS: usize = 6;

impl Style {
    /// `None` for the styles of a clock.
    fn width(self) -> Option<Width> {
        self.as_str().parse().ok()
    }
}

#[derive(Clone, PartialEq)]
pub struct Settings {
    numbering: Option<unicode::Value>,
    base: BaseStyle,
    units: [(Style, Display); 10],
    fraction_digits: Option<u16>,
}

pub struct DurationFormat {
    list: ListFormat,
    numbering_system: &'static str,
    separator: &'static str,
    settings: Settings,
    numbers: [OnceLock<Box<NumberFormat>>; 10],
}

/// <https://tc39.es/ecma402/#sec-getdurationunitoptions>
fn read_unit(
    vm: &mut Vm,
    options: Options,
    unit: usize,
    base: BaseStyle,
    in_clock: bool,
) -> JsResult<(Style, Display)> {
    let is_allowed = |style: &Style| match style {
        Style::Numeric => unit >= HOURS,
        Style::TwoDigit => (HOURS..=SECONDS).contains(&unit),
        _ => true,
    };
    let given = options.string(vm, UNITS[unit], |text| text.parse().ok().filter(is_allowed))?;
    let is_clock = in_clock || base == BaseStyle::Digital && unit >= HOURS;
    let style = given.unwrap_or(if is_clock { Style::Numeric } else { base.as_str().parse().unwrap_or_default() });
    let is_fraction = unit > SECONDS && style == Style::Numeric;
    let default = if (given.is_some() || is_clock) && !is_fraction { Display::Always } else { Display::Auto };
    let display = options.parse(vm, &format!("{}Display", UNITS[unit]))?.unwrap_or(default);
    if is_fraction && display == Display::Always || in_clock && style.width().is_some() {
        return Err(vm.range_error(format_args!("The options for {} conflict with a numeric style", UNITS[unit])));
    }
    Ok((if in_clock && unit <= SECONDS { Style::TwoDigit } else { style }, display))
}

impl Service for DurationFormat {
    type Settings = Settings;

    fn read(vm: &mut Vm, options: Value) -> JsResult<Settings> {
        let options = Options::new(vm, options)?.matcher(vm)?;
        let (numbering, base) = (options.keyword(vm, "numberingSystem")?, options.choice(vm, "style")?);
        let (mut units, mut in_clock) = (<[(Style, Display); 10]>::default(), false);
        for (index, unit) in units.iter_mut().enumerate() {
            *unit = read_unit(vm, options, index, base, in_clock)?;
            in_clock = unit.0.width().is_none();
        }
        Ok(Settings { numbering, base, units, fraction_digits: options.integer(vm, "fractionalDigits", 0..=9)? })
    }

    fn build(mut locale: Resolved, settings: Settings) -> DurationFormat {
        let numbering_system = locale.numbering_system(settings.numbering.as_ref());
        let separator = locale.table("locale").get("timeSeparator");
        let list =
            ListFormat::build(locale, (list::Kind::Unit, settings.base.as_str().parse().unwrap_or(Width::Short)));
        DurationFormat { list, numbering_system, separator, settings, numbers: Default::default() }
    }

    fn locale(&self) -> &Resolved {
        self.list.locale()
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        let mut record = record.with("numberingSystem", self.numbering_system).with("style", self.settings.base);
        for (name, (style, display)) in UNITS.into_iter().zip(self.settings.units) {
            record = record.with(name, style).with(&format!("{name}Display"), display);
        }
        record.with("fractionalDigits", self.settings.fraction_digits)
    }
}

fn singular(unit: usize) -> &'static str {
    UNITS[unit].trim_end_matches('s')
}

impl DurationFormat {
    fn number_format(&self, unit: usize, has_fraction: bool) -> Box<NumberFormat> {
        let style = self.settings.units[unit].0;
        let fraction = self.settings.fraction_digits.filter(|_| has_fraction).map_or((0, 9), |digits| (digits, digits));
        let min_integer = if style == Style::TwoDigit { 2 } else { 1 };
        let settings = number::Settings {
            numbering: self.settings.numbering.clone(),
            subject: style.width().map_or(Subject::Decimal, |width| Subject::Unit(singular(unit).into(), width)),
            digits: Digits { min_integer, fraction: Some(fraction), mode: RoundingMode::Trunc, ..Digits::default() },
            grouping: if style.width().is_some() { Grouping::Auto } else { Grouping::Never },
            ..Default::default()
        };
        Box::new(NumberFormat::build(self.locale().clone(), settings))
    }

    /// <https://tc39.es/ecma402/#sec-partitiondurationformatpattern>
    fn format(&self, duration: &Duration) -> Parts {
        let (mut amounts, units) = (components(duration), &self.settings.units);
        let is_clock = |unit: usize| units[unit].0.width().is_none();
        // The smallest unit that is shown counts the smaller ones too, in nanoseconds.
        let last = (SECONDS..9).find(|&unit| is_clock(unit + 1)).unwrap_or(9);
        amounts[last] = amounts[last..].iter().fold(0, |sum, amount| sum * 1000 + amount);
        let mut is_shown: [bool; 10] =
            std::array::from_fn(|unit| amounts[unit] != 0 || units[unit].1 == Display::Always);
        is_shown[MINUTES] |= is_clock(HOURS) && is_shown[HOURS] && is_shown[SECONDS];

        let mut items = Vec::<Parts>::new();
        for unit in (0..=last).filter(|&unit| is_shown[unit]) {
            let mut amount = Decimal::from(amounts[unit].abs());
            amount.multiply_pow10(if unit == last { -3 * (9 - last) as i16 } else { 0 });
            if items.is_empty() && (duration.sign() as i8) < 0 {
                amount.set_sign(Sign::Negative);
            }
            match items.last_mut() {
                Some(clock) if is_clock(unit - 1) && is_shown[unit - 1] => clock.push(LITERAL, self.separator),
                _ => items.push(Parts::default()),
            }
            let numbers = self.numbers[unit].get_or_init(|| self.number_format(unit, unit == last && last < 9));
            let (item, amount) = (items.last_mut().expect("just pushed"), numbers.round(Number::Finite(amount)));
            item.labelled(("unit", singular(unit)), |item| numbers.write(item, &amount));
        }
        self.list.join(items.iter().map(|item| item.text.as_str()), |parts, index| parts.append(&items[index]))
    }
}

fn format(vm: &mut Vm, args: Args, output: Output) -> JsResult<Value> {
    receiver::<DurationFormat>(vm, args)?.format(&Duration::from_value(vm, args.get(0))?).output(vm, output)
}

pub fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let duration = this(vm, args)?;
    from_arguments::<DurationFormat>(vm, args, 0)?.format(&duration).output(vm, Output::Text)
}
