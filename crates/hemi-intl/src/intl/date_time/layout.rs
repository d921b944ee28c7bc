//! A pattern with the names that it needs, ready to write dates.

use super::DateTimeFormat;
use super::moment::Moment;
use super::pattern::{Field, Pattern, Slot, Token};
use crate::intl::cldr::{variant, variants};
use crate::intl::number::symbols::Symbols;
use crate::intl::parts::{LITERAL, Parts};
use crate::intl::resolve::Resolved;
use icu_calendar::types::{LeapStatus, MonthInfo};
use icu_datetime::fieldsets::{enums::ZoneFieldSet, zone};
use icu_datetime::provider::Baked;
use icu_datetime::provider::names::*;
use icu_datetime::{DateTimeFormatterPreferences, NoCalendarFormatter};
use icu_locale::extensions::unicode;
use icu_pattern::SinglePlaceholderPattern;
use std::fmt::Write;

enum Names {
    None,
    Years(&'static YearNames<'static>),
    /// Japanese calls the first year of an era 元年.
    FirstYear,
    Months(&'static MonthNames<'static>),
    Weekdays(&'static WeekdayNames<'static>),
    /// AM and PM.
    Halves(&'static DayPeriodNames<'static>),
    /// Such as "in the morning", with the smallest slot that must be zero for a time to be noon.
    Periods(&'static str, Slot),
    Zones(Box<NoCalendarFormatter<ZoneFieldSet>>, icu_time::TimeZone),
}

pub struct Layout {
    pub pattern: Pattern,
    /// One for each token.
    names: Vec<Names>,
}

macro_rules! calendar_names {
    ($($calendar:pat => $years:ident $months:ident,)*) => {
        fn year_names(locale: &Resolved, calendar: &str, width: &str) -> &'static YearNames<'static> {
            match calendar { $($calendar => locale.load_static::<$years>(&Baked, width),)* }
        }

        fn month_names(locale: &Resolved, calendar: &str, width: &str) -> &'static MonthNames<'static> {
            match calendar { $($calendar => locale.load_static::<$months>(&Baked, width),)* }
        }
    };
}

calendar_names! {
    "buddhist" => DatetimeNamesYearBuddhistV1 DatetimeNamesMonthGregorianV1,
    "chinese" => DatetimeNamesYearChineseV1 DatetimeNamesMonthChineseV1,
    "coptic" => DatetimeNamesYearCopticV1 DatetimeNamesMonthCopticV1,
    "dangi" => DatetimeNamesYearDangiV1 DatetimeNamesMonthDangiV1,
    "ethioaa" | "ethiopic" => DatetimeNamesYearEthiopianV1 DatetimeNamesMonthEthiopianV1,
    "hebrew" => DatetimeNamesYearHebrewV1 DatetimeNamesMonthHebrewV1,
    "indian" => DatetimeNamesYearIndianV1 DatetimeNamesMonthIndianV1,
    "islamic-civil" | "islamic-tbla" | "islamic-umalqura" => DatetimeNamesYearHijriV1 DatetimeNamesMonthHijriV1,
    "japanese" => DatetimeNamesYearJapaneseV1 DatetimeNamesMonthGregorianV1,
    "persian" => DatetimeNamesYearPersianV1 DatetimeNamesMonthPersianV1,
    "roc" => DatetimeNamesYearRocV1 DatetimeNamesMonthGregorianV1,
    _ => DatetimeNamesYearGregorianV1 DatetimeNamesMonthGregorianV1,
}

/// What ICU4X files the names for `field` under.
fn width_attribute(field: Field) -> &'static str {
    match (field.width, matches!(field.symbol, b'L' | b'c')) {
        _ if field.is_numeric() => "1",
        (4, false) => "5",
        (4, true) => "5s",
        (5, false) => "4",
        (5, true) => "4s",
        (_, false) => "3",
        (_, true) => "3s",
    }
}

pub fn long_zone_name(format: &DateTimeFormat, moment: &Moment) -> Option<String> {
    let Names::Zones(names, id) = zone_names(format, Field { symbol: b'z', width: 4 }) else { return None };
    Some(names.format(&moment.in_zone(id)).to_string())
}

fn zone_names(format: &DateTimeFormat, field: Field) -> Names {
    let style = match (field.symbol, field.width == 4) {
        (b'O', false) => ZoneFieldSet::LocalizedOffsetShort(zone::LocalizedOffsetShort),
        (b'O', true) => ZoneFieldSet::LocalizedOffsetLong(zone::LocalizedOffsetLong),
        (b'v', false) => ZoneFieldSet::GenericShort(zone::GenericShort),
        (b'v', true) => ZoneFieldSet::GenericLong(zone::GenericLong),
        (_, false) => ZoneFieldSet::SpecificShort(zone::SpecificShort),
        (_, true) => ZoneFieldSet::SpecificLong(zone::SpecificLong),
    };
    let mut preferences = DateTimeFormatterPreferences::from(&format.locale.locale.id);
    preferences.numbering_system =
        format.symbols.system.parse::<unicode::Value>().ok().and_then(|it| it.try_into().ok());
    let formatter = NoCalendarFormatter::try_new(preferences, style).expect("compiled data");
    let id = format.settings.zone.identifier().unwrap_or_default();
    Names::Zones(Box::new(formatter), icu_time::TimeZone::from_iana_id(if id == "+00:00" { "Etc/GMT" } else { &id }))
}

impl Layout {
    pub fn new(format: &DateTimeFormat, pattern: Pattern) -> Layout {
        let (locale, calendar) = (&format.locale, format.calendar);
        let smallest = pattern.fields().map(Field::slot).filter(|&slot| slot < Slot::Zone).max().unwrap_or(Slot::Hour);
        let counts_years =
            pattern.0.iter().any(|token| matches!(token, Token::Literal(text) if text.starts_with('年')));
        let load = |token: &Token| {
            let &Token::Field(field) = token else { return Names::None };
            let width = width_attribute(field);
            match field.slot() {
                Slot::Era | Slot::Year if !field.is_numeric() => Names::Years(year_names(locale, calendar, width)),
                Slot::Year if calendar == "japanese" && counts_years && locale.tag.starts_with("ja") => {
                    Names::FirstYear
                }
                Slot::Month => Names::Months(month_names(locale, calendar, width)),
                Slot::Weekday => Names::Weekdays(locale.load_static::<WeekdayNamesV1>(&Baked, width)),
                Slot::DayPeriod => match period_names(locale, field) {
                    Some(names) => Names::Periods(names, smallest),
                    None => Names::Halves(locale.load_static::<DayPeriodNamesV1>(&Baked, width)),
                },
                Slot::Zone => zone_names(format, field),
                _ => Names::None,
            }
        };
        Layout { names: pattern.0.iter().map(load).collect(), pattern }
    }

    pub fn write(&self, parts: &mut Parts, symbols: &Symbols, moment: &Moment) {
        (0..self.names.len()).for_each(|index| self.write_token(parts, symbols, moment, index));
    }

    pub fn write_token(&self, parts: &mut Parts, symbols: &Symbols, moment: &Moment, index: usize) {
        let field = match self.pattern.0[index] {
            Token::Literal(ref text) => return parts.push(LITERAL, text),
            Token::Field(field) => field,
        };
        let text = &mut parts.text;
        match &self.names[index] {
            Names::Years(names) => text.push_str(year_name(names, moment).unwrap_or_default()),
            Names::FirstYear if moment.year.era_year_or_related_iso() == 1 => text.push('元'),
            Names::Months(names) => write_month(text, names, symbols, moment.month, field.width),
            Names::Weekdays(names) => text.push_str(names.get(moment.weekday).unwrap_or_default()),
            Names::Halves(it) => text.push_str(it.names.get(usize::from(moment.hour >= 12)).unwrap_or_default()),
            Names::Periods(names, smallest) => text.push_str(period(names, *smallest, moment).unwrap_or_default()),
            Names::Zones(names, id) => write!(text, "{}", names.format(&moment.in_zone(*id))).expect("a string grows"),
            Names::None | Names::FirstYear => write_number(text, symbols, field, moment),
        }
        parts.close(match field.symbol {
            b'r' => "relatedYear",
            b'U' => "yearName",
            _ => field.slot().name(),
        });
    }
}

fn write_number(text: &mut String, symbols: &Symbols, Field { symbol, width }: Field, moment: &Moment) {
    let number = match symbol {
        b'd' | b'D' => moment.day.into(),
        b'H' => moment.hour,
        b'K' => moment.hour % 12,
        b'h' => (moment.hour + 11) % 12 + 1,
        b'k' => (moment.hour + 23) % 24 + 1,
        b'm' => moment.minute,
        b's' => moment.second,
        b'S' => moment.fraction(width),
        _ => {
            let year = moment.year.era_year_or_related_iso();
            text.push_str(if year < 0 { symbols.table.get("minusSign") } else { "" });
            if width == 2 { year.unsigned_abs() % 100 } else { year.unsigned_abs() }
        }
    };
    symbols.write_integer(text, number, width.into());
}

/// The name of the era, or of the year within its cycle.
fn year_name(names: &'static YearNames, moment: &Moment) -> Option<&'static str> {
    match names {
        YearNames::Cyclic(names) => names.get(usize::from(moment.year.cyclic()?.year) - 1),
        YearNames::FixedEras(names) => names.get(moment.year.era()?.era_index?.into()),
    }
}

fn write_month(text: &mut String, names: &MonthNames, symbols: &Symbols, month: MonthInfo, width: u8) {
    let index = usize::from(month.number()) - 1;
    // Which of two patterns marks the month: a leap month, or the one that it comes before.
    let mark = [LeapStatus::Leap, LeapStatus::Base].iter().position(|&status| status == month.leap_status());
    let (name, offset, pattern) = match names {
        MonthNames::Linear(names) => (names.get(index), 0, None),
        MonthNames::LeapPattern(names) => {
            let pattern =
                mark.and_then(|mark| SinglePlaceholderPattern::from_ref_store(&names[names.len() - 2 + mark]).ok());
            (names.get(index), 0, pattern)
        }
        MonthNames::LeapNumeric(pattern) if mark == Some(0) => (None, 0, Some(&**pattern)),
        MonthNames::LeapNumericWithBase(patterns) => {
            mark.and_then(|mark| patterns.get(mark)).map_or((None, 0, None), |it| (None, it.sized, Some(&it.variable)))
        }
        _ => (None, 0, None),
    };
    let start = text.len();
    match name {
        Some(name) => text.push_str(name),
        None => symbols.write_integer(text, month.number().saturating_add_signed(offset).into(), width.into()),
    }
    if let Some(pattern) = pattern {
        let marked = pattern.interpolate([&text[start..]]).to_string();
        text.replace_range(start.., &marked);
    }
}

fn period_names(locale: &Resolved, field: Field) -> Option<&'static str> {
    let width = match field.width {
        _ if field.symbol == b'a' => return None,
        4 => "wide",
        5 => "narrow",
        _ => "abbreviated",
    };
    locale.table("periods").find(width)
}

/// Each name is filed under the hour at which its period starts, in order. The last period goes on past midnight.
fn period(names: &'static str, smallest: Slot, moment: &Moment) -> Option<&'static str> {
    let is_sharp = (smallest < Slot::Minute || moment.minute == 0) && (smallest < Slot::Second || moment.second == 0);
    let periods = || variants(names).filter_map(|(start, name)| Some((start.parse::<u32>().ok()?, name)));
    let current = periods().take_while(|period| period.0 <= moment.hour).last().or_else(|| periods().last());
    variant(names, "noon").filter(|_| moment.hour == 12 && is_sharp).or(current.map(|period| period.1))
}
