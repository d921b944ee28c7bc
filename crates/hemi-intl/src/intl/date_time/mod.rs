//! <https://tc39.es/ecma402/#datetimeformat-objects>, with Temporal's amendments.

mod components;
mod generator;
mod layout;
mod moment;
mod pattern;
mod range;
mod subject;

use super::choice::HourCycle;
use super::locale_info;
use super::number::symbols::Symbols;
use super::number::value::require_range;
use super::parts::{Output, Parts};
use super::record::Record;
use super::resolve::{Match, Resolved};
use super::service::{Call, Service, bound_function, bound_service, cached, receiver};
use crate::instance::state_of;
use crate::options::Options;
use crate::temporal::now::system_zone;
use crate::to_js::ToJs;
use generator::Generator;
use hemi_vm::spec::{getter, method};
use hemi_vm::{Args, Builtin, JsResult, Value, Vm};
use icu_calendar::{AnyCalendar, AnyCalendarKind};
use icu_locale::extensions::unicode::{self, key};
use layout::Layout;
use moment::Moment;
use pattern::{Pattern, Skeleton, Slot};
use std::sync::{Arc, OnceLock};
use subject::Subject;
use temporal_rs::{Calendar, TimeZone, ZonedDateTime};

pub use subject::Kind;

service! {
    DateTimeFormat, DateTimeFormatPrototype, length: 0,
    methods: [
        getter("format", |vm, args| bound_function::<DateTimeFormat>(vm, args, &FORMAT)),
        method("formatToParts", 1, |vm, args| {
            receiver::<DateTimeFormat>(vm, args)?.format_value(vm, args.get(0), Output::Parts)
        }),
        method("formatRange", 2, |vm, args| format_range(vm, args, Output::Text)),
        method("formatRangeToParts", 2, |vm, args| format_range(vm, args, Output::Parts)),
    ],
}

static FORMAT: Builtin = Builtin::new("", 1, |vm, args| {
    bound_service::<DateTimeFormat>(vm, args).format_value(vm, args.get(0), Output::Text)
});

#[rustfmt::skip]
pub const CALENDARS: [&str; 16] = [
    "buddhist", "chinese", "coptic", "dangi", "ethioaa", "ethiopic", "gregory", "hebrew", "indian", "islamic-civil",
    "islamic-tbla", "islamic-umalqura", "iso8601", "japanese", "persian", "roc",
];

choices! {
    pub enum Style { Full "full", Long "long", Medium "medium", Short "short" }
}

#[derive(Clone, PartialEq)]
pub struct Settings {
    calendar: Option<unicode::Value>,
    numbering: Option<unicode::Value>,
    hour12: Option<bool>,
    cycle: Option<HourCycle>,
    zone: TimeZone,
    /// The fields that were asked for.
    fields: Skeleton,
    /// What is added to them for a time value.
    defaults: Skeleton,
    date_style: Option<Style>,
    time_style: Option<Style>,
}

pub struct DateTimeFormat {
    locale: Resolved,
    settings: Settings,
    calendar: &'static str,
    arithmetic: AnyCalendar,
    symbols: Symbols,
    cycle: HourCycle,
    generator: Generator,
    /// For each kind of subject, unless it has none of the fields that were asked for.
    layouts: [OnceLock<Option<Layout>>; Kind::COUNT],
}

impl Settings {
    /// <https://tc39.es/proposal-temporal/#sec-createdatetimeformat>. Unless the options ask for a field that
    /// `required` has, a time value also shows those of `defaults`. `own_zone` is that of a `ZonedDateTime`.
    fn read(
        vm: &mut Vm,
        options: Value,
        required: Kind,
        defaults: Kind,
        own_zone: Option<TimeZone>,
    ) -> JsResult<Settings> {
        let options = Options::coerce(vm, options)?.matcher(vm)?;
        let (calendar, numbering) = (options.keyword(vm, "calendar")?, options.keyword(vm, "numberingSystem")?);
        let (hour12, cycle) = (options.boolean(vm, "hour12")?, options.parse(vm, "hourCycle")?);
        let zone = match own_zone {
            Some(zone) if options.get(vm, "timeZone")?.is_undefined() => zone,
            Some(_) => return Err(vm.type_error("A ZonedDateTime is formatted in its own time zone")),
            None => (options.string(vm, "timeZone", |text| TimeZone::try_from_identifier_str(text).ok())?)
                .unwrap_or_else(|| system_zone(vm)),
        };
        let fields = components::read(vm, options)?;
        options.string(vm, "formatMatcher", |text| matches!(text, "basic" | "best fit").then_some(()))?;
        let (date_style, time_style) = (options.parse(vm, "dateStyle")?, options.parse(vm, "timeStyle")?);
        if (date_style.is_some() || time_style.is_some()) && !fields.is_empty() {
            return Err(vm.type_error("dateStyle and timeStyle cannot be combined with options for single fields"));
        }
        if date_style.is_some() && !required.has(Slot::Month) || time_style.is_some() && !required.has(Slot::Hour) {
            return Err(vm.type_error(format_args!(
                "Invalid option: {}Style",
                if required == Kind::Time { "date" } else { "time" }
            )));
        }
        let defaults = if required.essential(fields).is_empty() { defaults.defaults() } else { Skeleton::default() };
        Ok(Settings { calendar, numbering, hour12, cycle, zone, fields, defaults, date_style, time_style })
    }

    fn has_style(&self) -> bool {
        self.date_style.is_some() || self.time_style.is_some()
    }
}

impl Service for DateTimeFormat {
    type Settings = Settings;
    const CALL: Call = Call::Initializes;

    fn read(vm: &mut Vm, options: Value) -> JsResult<Settings> {
        Settings::read(vm, options, Kind::DateTime, Kind::Date, None)
    }

    fn build(mut locale: Resolved, settings: Settings) -> DateTimeFormat {
        let (usual_calendar, cycles) =
            (locale_info::calendars(&locale.locale)[0], locale_info::hour_cycles(&locale.locale));
        let known = |id: &str| match id {
            // These two depend on sightings of the moon, so they cannot be computed.
            "islamic" | "islamic-rgsa" => Some("islamic-tbla"),
            _ => CALENDARS.into_iter().find(|known| *known == id),
        };
        let calendar = locale.choose_known(key!("ca"), settings.calendar.as_ref(), known).unwrap_or(usual_calendar);
        let cycle = match settings.hour12 {
            Some(true) => cycles.iter().copied().find(|cycle| cycle.has_12_hours()).unwrap_or(HourCycle::H12),
            Some(false) => HourCycle::H23,
            None => locale.choose(key!("hc"), settings.cycle, |text| text.parse().ok()).unwrap_or(cycles[0]),
        };
        let symbols = Symbols::new(&mut locale, settings.numbering.as_ref());
        let system = Calendar::try_from_utf8(calendar.as_bytes()).ok().filter(|system| !system.is_iso());
        DateTimeFormat {
            arithmetic: AnyCalendar::new(system.map_or(AnyCalendarKind::Gregorian, |system| system.kind())),
            generator: Generator::new(&locale, calendar, cycle, symbols.table.get("decimal")),
            layouts: Default::default(),
            locale,
            settings,
            calendar,
            symbols,
            cycle,
        }
    }

    fn locale(&self) -> &Resolved {
        &self.locale
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        let shown = self.layout(Kind::TimeValue).map(|layout| layout.pattern.skeleton()).unwrap_or_default();
        // A calendar's patterns may add an era, but ECMA-402 requires formats that do not report one.
        let shown = shown.filter(|slot| slot != Slot::Era || self.settings.fields[slot].is_some());
        let cycle = shown[Slot::Hour].map(|_| self.cycle);
        let record = record
            .with("calendar", self.calendar)
            .with("numberingSystem", self.symbols.system)
            .with("timeZone", self.settings.zone.identifier())
            .with("hourCycle", cycle)
            .with("hour12", cycle.map(HourCycle::has_12_hours));
        let record = if self.settings.has_style() { record } else { components::describe(record, shown) };
        record.with("dateStyle", self.settings.date_style).with("timeStyle", self.settings.time_style)
    }
}

impl DateTimeFormat {
    /// <https://tc39.es/proposal-temporal/#sec-getdatetimeformat> and `AdjustDateTimeStyleFormat`.
    fn pattern(&self, kind: Kind) -> Option<Pattern> {
        let Settings { fields, defaults, date_style, time_style, .. } = self.settings;
        if self.settings.has_style() {
            let styles = (date_style.filter(|_| kind.has(Slot::Month)), time_style.filter(|_| kind.has(Slot::Hour)));
            let pattern = (styles != (None, None)).then(|| self.generator.for_styles(styles.0, styles.1))?;
            let kept = pattern.skeleton().filter(|slot| kind.has(slot));
            return Some(if kept == pattern.skeleton() { pattern } else { self.generator.for_skeleton(kept) });
        }
        let defaults = match kind {
            Kind::TimeValue => defaults,
            _ if !kind.essential(fields).is_empty() => Skeleton::default(),
            _ if Kind::DateTime.essential(fields).is_empty() => kind.defaults(),
            _ => return None,
        };
        Some(self.generator.for_skeleton(fields.filter(|slot| kind.has(slot)).or(defaults)))
    }

    fn layout(&self, kind: Kind) -> Option<&Layout> {
        self.layouts[kind as usize].get_or_init(|| Some(Layout::new(self, self.pattern(kind)?))).as_ref()
    }

    fn prepare(&self, vm: &mut Vm, subject: &Subject) -> JsResult<(&Layout, Moment)> {
        subject.check(vm, self.calendar)?;
        let layout =
            self.layout(subject.kind).ok_or_else(|| vm.type_error("The object has none of the fields to format"))?;
        let zone = subject.kind.is_exact().then_some(self.settings.zone);
        Ok((layout, Moment::new(subject.milliseconds as i64, zone, &self.arithmetic)))
    }

    fn format(&self, vm: &mut Vm, subject: &Subject, output: Output) -> JsResult<Value> {
        let ((layout, moment), mut parts) = (self.prepare(vm, subject)?, Parts::default());
        layout.write(&mut parts, &self.symbols, &moment);
        parts.output(vm, output)
    }

    fn format_value(&self, vm: &mut Vm, value: Value, output: Output) -> JsResult<Value> {
        let subject =
            Subject::from_value(vm, if value.is_undefined() { hemi_builtins::date::now(vm).into() } else { value })?;
        reject_zoned(vm, &subject)?;
        self.format(vm, &subject, output)
    }
}

fn reject_zoned(vm: &mut Vm, subject: &Subject) -> JsResult<()> {
    match subject.kind {
        Kind::Zoned => Err(vm.type_error("Format a ZonedDateTime with its own toLocaleString")),
        _ => Ok(()),
    }
}

fn format_range(vm: &mut Vm, args: Args, output: Output) -> JsResult<Value> {
    let format = receiver::<DateTimeFormat>(vm, args)?;
    require_range(vm, args)?;
    let (start, end) = (Subject::from_value(vm, args.get(0))?, Subject::from_value(vm, args.get(1))?);
    if start.kind != end.kind {
        return Err(vm.type_error("The ends of a range must be of the same type"));
    }
    reject_zoned(vm, &start)?;
    let ((layout, start), (_, end), mut parts) =
        (format.prepare(vm, &start)?, format.prepare(vm, &end)?, Parts::default());
    format.write_range(&mut parts, layout, &[start, end]);
    parts.output(vm, output)
}

fn for_method(vm: &mut Vm, args: Args, kind: Kind, own_zone: Option<TimeZone>) -> JsResult<Arc<DateTimeFormat>> {
    let (locale, settings) = (Match::new(vm, args.get(0))?, Settings::read(vm, args.get(1), kind, kind, own_zone)?);
    Ok(cached(vm, locale, settings))
}

/// `toLocaleString` of a `Date`, or with another `kind`, `toLocaleDateString` or `toLocaleTimeString`.
pub fn date_to_locale_string(vm: &mut Vm, args: Args, kind: Kind) -> JsResult<Value> {
    let time = hemi_builtins::date::this_time(vm, args)?;
    if time.is_nan() {
        return "Invalid Date".to_js(vm);
    }
    for_method(vm, args, kind, None)?.format(vm, &Subject::from_time_value(time), Output::Text)
}

/// `toLocaleString` of a Temporal object that is not a duration.
pub fn temporal_to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let subject = Subject::from_temporal(vm, args.this()).expect("the caller checked the brand");
    let own_zone = state_of::<ZonedDateTime>(vm, args.this()).map(|zoned| *zoned.time_zone());
    for_method(vm, args, subject.kind, own_zone)?.format(vm, &subject, Output::Text)
}

/// What `Date.prototype.toString` puts in parentheses.
pub fn local_zone_name(vm: &mut Vm, time: i64) -> Option<String> {
    let settings = Settings::read(vm, Value::UNDEFINED, Kind::Time, Kind::Time, None).ok()?;
    let locale = Match::new(vm, Value::UNDEFINED).ok()?;
    let format: Arc<DateTimeFormat> = cached(vm, locale, settings);
    layout::long_zone_name(&format, &Moment::new(time, Some(format.settings.zone), &format.arithmetic))
}
