//! <https://tc39.es/proposal-temporal/#sec-temporal-duration-objects>

use super::convert::{Temporal, calendar_of, require_string};
use super::effort;
use super::fields::{DATE, Fields, OFFSET, TIME, ZONE};
use super::methods::binary;
use super::options::{options_or_shorthand, rounding, text_rounding};
use super::plain_date::date_slot;
use crate::instance::{state_of, this};
use crate::options::{Options, optional};
use crate::to_js::{OrThrow, ToJs};
use hemi_vm::spec::{getter, method};
use hemi_vm::{Args, JsResult, Value, Vm};
use temporal_rs::options::Unit;
use temporal_rs::options::{Overflow, RelativeTo};
use temporal_rs::{Duration, PlainDate, TemporalResult, ZonedDateTime};

class! {
    Duration, DurationPrototype, length: 0, shared: [],
    getters: [
        "years" years, "months" months, "weeks" weeks, "days" days, "hours" hours, "minutes" minutes,
        "seconds" seconds, "milliseconds" milliseconds, "microseconds" microseconds, "nanoseconds" nanoseconds,
        "blank" is_zero,
    ],
    statics: [method("compare", 2, compare)],
    methods: [
        getter("sign", |vm, args| (this::<Duration>(vm, args)?.sign() as i8).to_js(vm)),
        method("with", 1, |vm, args| {
            this(vm, args).and_then(|duration| with_properties(vm, &duration, args.get(0)))?.to_js(vm)
        }),
        method("negated", 0, |vm, args| this::<Duration>(vm, args)?.negated().to_js(vm)),
        method("abs", 0, |vm, args| this::<Duration>(vm, args)?.abs().to_js(vm)),
        method("add", 1, |vm, args| binary(vm, args, Duration::add)),
        method("subtract", 1, |vm, args| binary(vm, args, Duration::subtract)),
        method("round", 1, round),
        method("total", 1, total),
    ],
}

pub const UNITS: [&str; 10] =
    ["years", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds"];

/// In the order of [`UNITS`].
pub fn components(it: &Duration) -> [i128; 10] {
    let [a, b, c, d, e, f, g, h] =
        [it.years(), it.months(), it.weeks(), it.days(), it.hours(), it.minutes(), it.seconds(), it.milliseconds()]
            .map(i128::from);
    [a, b, c, d, e, f, g, h, it.microseconds(), it.nanoseconds()]
}

/// Components are clamped to sizes that are still invalid, but that the library can negate and sum.
fn from_components(components: [i128; 10]) -> TemporalResult<Duration> {
    let narrow = |at: usize| components[at].clamp(-i128::from(i64::MAX), i64::MAX.into()) as i64;
    let wide = |at: usize| components[at].clamp(-1 << 100, 1 << 100);
    let [years, months, weeks, days, hours, minutes, seconds, milliseconds] = std::array::from_fn(narrow);
    Duration::new(years, months, weeks, days, hours, minutes, seconds, milliseconds, wide(8), wide(9))
}

/// <https://tc39.es/proposal-temporal/#sec-tointegerifintegral>
pub fn to_integral(vm: &mut Vm, value: Value) -> JsResult<f64> {
    let number = value.to_number(vm)?;
    if number.fract() == 0.0 { Ok(number) } else { Err(vm.range_error("Expected an integer")) }
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-totemporalpartialdurationrecord>, over the components of `base`.
fn with_properties(vm: &mut Vm, base: &Duration, item: Value) -> JsResult<TemporalResult<Duration>> {
    const ALPHABETICAL: [usize; 10] = [3, 4, 8, 7, 5, 1, 9, 6, 2, 0];
    let (mut components, mut is_empty) = (components(base), true);
    for at in ALPHABETICAL {
        if let Some(integer) = Options(item.as_object()).convert(vm, UNITS[at], to_integral)? {
            (components[at], is_empty) = (integer as i128, false);
        }
    }
    if is_empty {
        return Err(vm.type_error("Expected an object with at least one property of a duration"));
    }
    Ok(from_components(components))
}

impl Temporal for Duration {
    fn from_arguments(vm: &mut Vm, args: Args) -> JsResult<TemporalResult<Self>> {
        let mut components = [0; 10];
        for (component, value) in components.iter_mut().zip(args.iter()) {
            *component = optional(vm, value, to_integral)?.unwrap_or(0.0) as i128;
        }
        Ok(from_components(components))
    }

    fn from_object(vm: &mut Vm, item: Value, _: Value) -> JsResult<TemporalResult<Self>> {
        state_of(vm, item).map_or_else(|| with_properties(vm, &Duration::default(), item), |it| Ok(Ok(it)))
    }

    fn from_text(_: &mut Vm, text: &[u8], _: Value) -> JsResult<TemporalResult<Self>> {
        Ok(Duration::from_utf8(text))
    }

    fn to_text(&self, options: Options, vm: &mut Vm) -> JsResult<TemporalResult<String>> {
        Ok(self.as_temporal_string(text_rounding(vm, options)?))
    }
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-gettemporalrelativetooption>
fn relative_to(vm: &mut Vm, options: Options) -> JsResult<Option<RelativeTo>> {
    options.convert(vm, "relativeTo", |vm, item| {
        if !item.is_object() {
            return RelativeTo::try_from_str(&require_string(vm, item, "starting point")?).or_throw(vm);
        }
        let zoned = state_of::<ZonedDateTime>(vm, item).map(RelativeTo::from);
        if let Some(start) = zoned.or_else(|| date_slot(vm, item).map(RelativeTo::from)) {
            return Ok(start);
        }
        let calendar = calendar_of(vm, item)?;
        let fields = Fields::read(vm, item, calendar, DATE | TIME | OFFSET | ZONE)?;
        let start = match fields.zone {
            Some(_) => ZonedDateTime::from_partial(fields.zoned(Overflow::Constrain), None, None, None).map(Into::into),
            None => PlainDate::from_partial(fields.partial_date(), None).map(Into::into),
        };
        start.or_throw(vm)
    })
}

fn compare(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (one, two) = (Duration::from_value(vm, args.get(0))?, Duration::from_value(vm, args.get(1))?);
    let options = Options::new(vm, args.get(2))?;
    one.compare(&two, relative_to(vm, options)?).to_js(vm)
}

fn round(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (duration, options) = (this::<Duration>(vm, args)?, options_or_shorthand(vm, args.get(0), "smallestUnit")?);
    let (largest_unit, start) = (options.parse(vm, "largestUnit")?, relative_to(vm, options)?);
    let rounding = rounding(vm, options, largest_unit)?;
    let own = [(duration.years(), Unit::Year), (duration.months(), Unit::Month)].into_iter().find(|it| it.0 != 0);
    let unit = effort::largest_unit(largest_unit, rounding.smallest_unit, own.map_or(Unit::Day, |it| it.1));
    check_effort(vm, &duration, start.as_ref(), unit)?;
    duration.round(rounding, start).to_js(vm)
}

fn total(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (duration, options) = (this::<Duration>(vm, args)?, options_or_shorthand(vm, args.get(0), "unit")?);
    let start = relative_to(vm, options)?;
    let unit = options.parse(vm, "unit")?.ok_or_else(|| vm.range_error("The unit option is required"))?;
    check_effort(vm, &duration, start.as_ref(), Some(unit))?;
    duration.total(unit, start).map(|total| total.as_inner()).to_js(vm)
}

fn check_effort(vm: &mut Vm, duration: &Duration, start: Option<&RelativeTo>, unit: Option<Unit>) -> JsResult<()> {
    const PER_YEAR: [f64; 10] = [1.0, 12.4, 52.2, 365.2, 8766.0, 5.26e5, 3.16e7, 3.16e10, 3.16e13, 3.16e16];
    let calendar = match start {
        Some(RelativeTo::PlainDate(date)) => date.calendar(),
        Some(RelativeTo::ZonedDateTime(zoned)) => zoned.calendar(),
        None => return Ok(()),
    };
    let years = components(duration).into_iter().zip(PER_YEAR).map(|(count, per_year)| count as f64 / per_year).sum();
    effort::check_difference(vm, calendar, unit, years)
}
