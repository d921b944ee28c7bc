//! Finds a locale's pattern for a skeleton or a style.
//!
//! <https://unicode.org/reports/tr35/tr35-dates.html#Matching_Skeletons>, with the weights that ICU uses, so that the
//! results are those of other engines. ICU4X has patterns only for a fixed list of field sets, and scripts may ask for
//! any.

use super::Style;
use super::pattern::{Field, Pattern, Skeleton, Slot, Token};
use crate::intl::choice::HourCycle;
use crate::intl::cldr::{Table, variant_or_default};
use crate::intl::resolve::Resolved;
use std::cmp::Reverse;

const STYLES: [Style; 4] = [Style::Full, Style::Long, Style::Medium, Style::Short];
const MISSING: u32 = 0x1000;
const EXTRA: u32 = 0x10000;

struct Candidate {
    skeleton: Skeleton,
    pattern: &'static str,
    /// Whether the locale lists the pattern under this skeleton, and so meant any difference in widths.
    is_listed: bool,
}

pub struct Generator {
    /// Styles, and patterns that join patterns.
    pub formats: Table,
    field_names: Table,
    candidates: Vec<Candidate>,
    cycle: HourCycle,
    has_cyclic_years: bool,
    /// Hebrew months have no numbers that readers would agree on.
    names_months: bool,
    /// Whether a year is ambiguous without its era, as in most calendars but the Gregorian.
    pub needs_era: bool,
    decimal: &'static str,
}

/// Places a field on a line along which similar fields are close.
fn rank(field: Field) -> i32 {
    let family = match field.symbol {
        b'L' | b'K' | b'k' | b'O' | b'U' | b'r' => 1,
        b'c' | b'v' => 2,
        _ => 0,
    };
    let text_width = match field.width {
        5 => 1,
        4 => 4,
        _ => 3,
    };
    if field.is_numeric() {
        0x100 + 0x10 * family + i32::from(field.width)
    } else {
        -0x100 - 0x10 * family - text_width
    }
}

fn distance(wanted: Skeleton, offered: Skeleton) -> u32 {
    let cost = |field: Field| offered[field.slot()].map_or(MISSING, |other| rank(field).abs_diff(rank(other)));
    wanted.fields().map(cost).sum::<u32>()
        + EXTRA * offered.fields().filter(|it| wanted[it.slot()].is_none()).count() as u32
}

/// Of the items that have exactly the slots of `wanted`, the nearest.
pub fn nearest<T>(wanted: Skeleton, items: impl Iterator<Item = (Skeleton, T)>) -> Option<(Skeleton, T)> {
    items.filter(|item| distance(wanted, item.0) < MISSING).min_by_key(|item| distance(wanted, item.0))
}

/// Gives the fields of `pattern` the widths in `wanted`. `listed` is the skeleton that the locale has it under.
pub fn adjust(pattern: Pattern, wanted: Skeleton, listed: Option<Skeleton>) -> Pattern {
    pattern.map_fields(|field| {
        let slot = field.slot();
        let Some(want) = wanted[slot] else { return field };
        let is_meant = |it: Field| it.width == want.width || it.is_numeric() != field.is_numeric();
        let keeps_width =
            matches!(slot, Slot::Minute | Slot::Second) || listed.and_then(|it| it[slot]).is_some_and(is_meant);
        let keeps_symbol = matches!(slot, Slot::Year | Slot::Month | Slot::Weekday);
        let width = if keeps_width { field.width } else { want.width };
        Field { symbol: if keeps_symbol { field.symbol } else { want.symbol }, width }
    })
}

impl Generator {
    pub fn new(locale: &Resolved, calendar: &str, cycle: HourCycle, decimal: &'static str) -> Generator {
        let has_cyclic_years = matches!(calendar, "chinese" | "dangi");
        let needs_era = !has_cyclic_years && !matches!(calendar, "gregory" | "iso8601");
        let family = if needs_era { "generic" } else { "gregorian" };
        let formats = locale.table(family).or(locale.table("gregorian"));
        let (dates, times) = (locale.table(&format!("{family}-skeletons")), locale.table("gregorian-skeletons"));
        let listed = dates.entries().chain(times.entries().filter(|entry| entry.0.contains(['h', 'H', 'm'])));
        let listed: Vec<_> = listed
            .map(|(key, pattern)| Candidate { skeleton: Skeleton::parse(key), pattern, is_listed: true })
            .collect();
        let styles =
            STYLES.iter().flat_map(|style| ["date", "time"].map(|it| formats.get(&format!("{it}-{}", style.as_str()))));
        let unlisted = |pattern| Candidate { skeleton: Pattern::parse(pattern).skeleton(), pattern, is_listed: false };
        // Of two that are equally near, the first wins.
        let mut candidates: Vec<_> = styles.chain("G y M E d B H m s S v".split(' ')).map(unlisted).collect();
        candidates.retain(|it| listed.iter().all(|other| other.skeleton != it.skeleton));
        candidates.extend(listed);
        candidates.retain(|it| it.skeleton[Slot::Hour].is_none_or(|hour| cycle.is_like(hour)));
        let names_months = calendar == "hebrew";
        Generator {
            names_months,
            formats,
            field_names: locale.table("names"),
            candidates,
            cycle,
            has_cyclic_years,
            needs_era,
            decimal,
        }
    }

    /// The pattern for `wanted`, whose hour may be of any cycle.
    pub fn for_skeleton(&self, wanted: Skeleton) -> Pattern {
        let wanted = self.normalize(wanted);
        let (date, time) = (wanted.within(..=Slot::Day), wanted.within(Slot::DayPeriod..));
        let whole = self.best(wanted);
        let pattern = if date.is_empty() || time.is_empty() || distance(wanted, whole.skeleton) < MISSING {
            self.with_appended(wanted)
        } else {
            let style = match date[Slot::Month].map(|month| month.width) {
                Some(4) if date[Slot::Weekday].is_some() => Style::Full,
                Some(4) => Style::Long,
                Some(3) => Style::Medium,
                _ => Style::Short,
            };
            self.join(style, &self.with_appended(date), &self.with_appended(time))
        };
        self.finish(pattern)
    }

    pub fn for_styles(&self, date_style: Option<Style>, time_style: Option<Style>) -> Pattern {
        let of = |kind: &str, style: Style| Pattern::parse(self.formats.get(&format!("{kind}-{}", style.as_str())));
        let pattern = match (date_style, time_style) {
            (Some(date), Some(time)) => self.join(date, &of("date", date), &of("time", time)),
            (Some(date), None) => of("date", date),
            (None, time) => of("time", time.unwrap_or_default()),
        };
        let skeleton = pattern.skeleton();
        let has_our_clock = skeleton[Slot::Hour].is_none_or(|hour| self.cycle.is_like(hour));
        if has_our_clock {
            self.finish(pattern)
        } else {
            self.for_skeleton(skeleton.filter(|slot| slot != Slot::DayPeriod))
        }
    }

    fn join(&self, style: Style, date: &Pattern, time: &Pattern) -> Pattern {
        Pattern::combine(self.formats.get(&format!("at-{}", style.as_str())), &[time, date])
    }

    /// Skeletons know only `h` and `H`, and some fields make no sense without others.
    pub fn normalize(&self, mut wanted: Skeleton) -> Skeleton {
        if let Some(hour) = &mut wanted[Slot::Hour] {
            hour.symbol = if self.cycle.has_12_hours() { b'h' } else { b'H' };
            wanted[Slot::DayPeriod].take_if(|_| !self.cycle.has_12_hours());
        }
        if wanted[Slot::Minute].is_some() && wanted[Slot::Fraction].is_some() {
            wanted[Slot::Second].get_or_insert(Field::of("s"));
        }
        if let Some(month) = wanted[Slot::Month].as_mut().filter(|_| self.names_months) {
            month.width = month.width.max(3);
        }
        if self.has_cyclic_years && wanted[Slot::Year].is_some() {
            (wanted[Slot::Era], wanted[Slot::Year]) = (None, Some(Field::of("y")));
        }
        wanted
    }

    fn best(&self, wanted: Skeleton) -> &Candidate {
        // Between equals, it is better to lack the smaller field.
        let missing =
            |it: &Candidate| wanted.fields().filter(|field| it.skeleton[field.slot()].is_none()).map(Field::slot).min();
        self.candidates
            .iter()
            .min_by_key(|it| (distance(wanted, it.skeleton), Reverse(missing(it))))
            .expect("each field is a candidate")
    }

    /// The best pattern, and after it each field that it lacks.
    fn with_appended(&self, mut wanted: Skeleton) -> Pattern {
        let (fraction, mut result) = (wanted[Slot::Second].and_then(|_| wanted[Slot::Fraction].take()), None);
        while !wanted.is_empty() {
            let best = self.best(wanted);
            let next = adjust(Pattern::parse(best.pattern), wanted, best.is_listed.then_some(best.skeleton));
            let smallest = best.skeleton.fields().next_back().expect("no skeleton is empty").slot();
            result = Some(match result {
                Some(first) => self.append(&first, &next, smallest),
                None => next,
            });
            wanted = wanted.filter(|slot| best.skeleton[slot].is_none());
        }
        let mut result = result.unwrap_or_default();
        let second = result.0.iter().position(|token| matches!(token, Token::Field(it) if it.symbol == b's'));
        if let Some((fraction, at)) = fraction.zip(second) {
            result.0.splice(at + 1..at + 1, [Token::Literal(self.decimal.into()), Token::Field(fraction)]);
        }
        result
    }

    fn append(&self, first: &Pattern, next: &Pattern, slot: Slot) -> Pattern {
        let item = match slot {
            Slot::Weekday => "Day-Of-Week".into(),
            Slot::Zone => "Timezone".into(),
            _ => format!("{slot:?}"),
        };
        let name = variant_or_default(self.field_names.find(slot.name()).unwrap_or_default(), "long");
        let template = self.formats.find(&format!("append-{item}")).unwrap_or("{0} {1}");
        Pattern::combine(template, &[first, next, &Pattern(vec![Token::Literal(name.into())])])
    }

    /// Applies the hour cycle, and writes the years of a cyclic calendar as the Gregorian year and its name.
    pub fn finish(&self, pattern: Pattern) -> Pattern {
        let symbol = self.cycle.symbol();
        let pattern =
            pattern.map_fields(|field| if field.slot() == Slot::Hour { Field { symbol, ..field } } else { field });
        if !self.has_cyclic_years {
            return pattern;
        }
        let has_room = pattern.skeleton()[Slot::Month].is_none_or(|month| month.width == 4);
        let expand = |(at, token): (usize, &Token)| match (token, pattern.0.get(at + 1)) {
            (Token::Field(Field { symbol: b'y', .. }), Some(Token::Literal(next))) if next.starts_with('年') => {
                Pattern::parse("rU").0
            }
            (Token::Field(Field { symbol: b'y', .. }), _) => Pattern::parse(if has_room { "r(U)" } else { "r" }).0,
            _ => vec![token.clone()],
        };
        Pattern(pattern.0.iter().enumerate().flat_map(expand).collect())
    }
}
