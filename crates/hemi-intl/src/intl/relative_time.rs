//! <https://tc39.es/ecma402/#relativetimeformat-objects>

use super::choice::Width;
use super::number::value::Number;
use super::number::{self, NumberFormat};
use super::parts::{LITERAL, Output, Parts};
use super::record::Record;
use super::resolve::Resolved;
use super::service::{Service, receiver};
use crate::options::{Options, to_rust_string};
use hemi_vm::spec::method;
use hemi_vm::{Args, JsResult, Value, Vm};
use icu_experimental::provider::Baked;
use icu_experimental::relativetime::provider::*;
use icu_locale::extensions::unicode;

service! {
    RelativeTimeFormat, RelativeTimeFormatPrototype, length: 0,
    methods: [
        method("format", 2, |vm, args| format(vm, args, Output::Text)),
        method("formatToParts", 2, |vm, args| format(vm, args, Output::Parts)),
    ],
}

choices! {
    pub enum Numeric { Always "always", Auto "auto" }
}

type Patterns = &'static RelativeTimePatternData<'static>;
type Load = fn(&Resolved) -> Patterns;

macro_rules! units {
    ($($name:literal: $($marker:ident)*;)*) => {
        [$(($name, [$(|locale| locale.load_static::<$marker>(&Baked, "")),*])),*]
    };
}

/// Each unit, and how to load its patterns in the order of [`Width`].
static UNITS: [(&str, [Load; 3]); 8] = units! {
    "second": LongSecondRelativeV1 ShortSecondRelativeV1 NarrowSecondRelativeV1;
    "minute": LongMinuteRelativeV1 ShortMinuteRelativeV1 NarrowMinuteRelativeV1;
    "hour": LongHourRelativeV1 ShortHourRelativeV1 NarrowHourRelativeV1;
    "day": LongDayRelativeV1 ShortDayRelativeV1 NarrowDayRelativeV1;
    "week": LongWeekRelativeV1 ShortWeekRelativeV1 NarrowWeekRelativeV1;
    "month": LongMonthRelativeV1 ShortMonthRelativeV1 NarrowMonthRelativeV1;
    "quarter": LongQuarterRelativeV1 ShortQuarterRelativeV1 NarrowQuarterRelativeV1;
    "year": LongYearRelativeV1 ShortYearRelativeV1 NarrowYearRelativeV1;
};

pub struct RelativeTimeFormat {
    numbers: NumberFormat,
    width: Width,
    numeric: Numeric,
    units: [(&'static str, Patterns); 8],
}

impl Service for RelativeTimeFormat {
    type Settings = (Option<unicode::Value>, Width, Numeric);

    fn read(vm: &mut Vm, options: Value) -> JsResult<Self::Settings> {
        let options = Options::coerce(vm, options)?.matcher(vm)?;
        Ok((options.keyword(vm, "numberingSystem")?, options.choice(vm, "style")?, options.choice(vm, "numeric")?))
    }

    fn build(locale: Resolved, (numbering, width, numeric): Self::Settings) -> RelativeTimeFormat {
        let units = UNITS.map(|(name, loaders)| (name, loaders[width as usize](&locale)));
        let numbers = NumberFormat::build(locale, number::Settings { numbering, ..Default::default() });
        RelativeTimeFormat { numbers, width, numeric, units }
    }

    fn locale(&self) -> &Resolved {
        self.numbers.locale()
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        record
            .with("style", self.width)
            .with("numeric", self.numeric)
            .with("numberingSystem", self.numbers.symbols.system)
    }
}

/// <https://tc39.es/ecma402/#sec-PartitionRelativeTimePattern>
fn format(vm: &mut Vm, args: Args, output: Output) -> JsResult<Value> {
    let format = receiver::<RelativeTimeFormat>(vm, args)?;
    let (value, unit) = (args.get(0).to_number(vm)?, to_rust_string(vm, args.get(1))?);
    if !value.is_finite() {
        return Err(vm.range_error("A relative time must be finite"));
    }
    let singular = unit.strip_suffix('s').unwrap_or(&unit);
    let Some(&(unit, patterns)) = format.units.iter().find(|it| it.0 == singular) else {
        return Err(vm.range_error(format_args!("Invalid unit {unit:.100}")));
    };
    let mut parts = Parts::default();
    let may_be_phrase = format.numeric == Numeric::Auto && f64::from(value as i8) == value;
    match patterns.relatives.get(&(value as i8)).filter(|_| may_be_phrase) {
        Some(phrase) => parts.push(LITERAL, phrase),
        None => {
            let number = format.numbers.round(Number::from(value.abs()));
            let forms = if value.is_sign_negative() { &patterns.past } else { &patterns.future };
            let pattern = forms.get(number.operands, &format.numbers.plurals).interpolate(["{0}"]).to_string();
            parts.template(&pattern, LITERAL, |parts, _| {
                parts.labelled(("unit", unit), |parts| format.numbers.write(parts, &number));
            });
        }
    }
    parts.output(vm, output)
}
