//! Writes the range between two dates. <https://unicode.org/reports/tr35/tr35-dates.html#intervalFormats>
//!
//! A range is one pattern in which some fields occur twice: first for the start, then for the end.

use super::DateTimeFormat;
use super::generator::{adjust, nearest};
use super::layout::Layout;
use super::moment::Moment;
use super::pattern::{Field, Pattern, Skeleton, Slot, Token};
use crate::intl::cldr::variant;
use crate::intl::parts::{END, Parts, SHARED, START};

impl DateTimeFormat {
    /// `single` is how either end would be written alone.
    pub(super) fn write_range(&self, parts: &mut Parts, single: &Layout, ends: &[Moment; 2]) {
        parts.label = Some(SHARED);
        let skeleton = single.pattern.skeleton();
        let smallest = skeleton.fields().map(Field::slot).rfind(|&slot| slot < Slot::Zone).unwrap_or(Slot::Era);
        let difference = ends[0].largest_difference(&ends[1], skeleton[Slot::Fraction].map_or(0, |field| field.width));
        let Some(difference) =
            difference.filter(|&slot| slot <= smallest || (slot, smallest) == (Slot::Day, Slot::Weekday))
        else {
            return single.write(parts, &self.symbols, &ends[0]);
        };
        let layout = Layout::new(self, self.range_pattern(&single.pattern, difference));
        let spans = spans(&layout.pattern);
        for index in 0..layout.pattern.0.len() {
            let side = spans.iter().position(|span| (span.0..=span.1).contains(&index));
            parts.label = Some(side.map_or(SHARED, |side| [START, END][side]));
            layout.write_token(parts, &self.symbols, &ends[side.unwrap_or(0)], index);
        }
    }

    fn range_pattern(&self, single: &Pattern, difference: Slot) -> Pattern {
        let generator = &self.generator;
        let skeleton = generator.normalize(single.skeleton());
        let (date, time) = (skeleton.within(..=Slot::Day), skeleton.within(Slot::DayPeriod..));
        let twice = |pattern: &Pattern| Pattern::combine(generator.formats.get("range"), &[pattern, pattern]);
        let range_of = |skeleton| self.listed_range(skeleton, difference);
        if difference > Slot::Day {
            let times = range_of(time).unwrap_or_else(|| twice(&generator.for_skeleton(time)));
            let date = generator.for_skeleton(date);
            return if date.0.is_empty() {
                times
            } else {
                Pattern::combine(generator.formats.get("glue"), &[&times, &date])
            };
        }
        // The ends must show where they differ, and every field between that and those that were asked for.
        let finest = date.fields().next_back().map(Field::slot).filter(|_| time.is_empty()).unwrap_or(Slot::Day);
        let coarsest = if date.is_empty() { difference.min(Slot::Year) } else { difference };
        let extended = skeleton.or(Skeleton::parse("GyMd").within(coarsest..=finest.max(coarsest)));
        let listed = time.is_empty().then(|| range_of(extended)).flatten();
        listed.unwrap_or_else(|| {
            if extended == skeleton { twice(single) } else { twice(&generator.for_skeleton(extended)) }
        })
    }

    /// The locale's own pattern for such a range. We have those only for calendars that need no era.
    fn listed_range(&self, wanted: Skeleton, difference: Slot) -> Option<Pattern> {
        let table = self.locale.table("gregorian-ranges");
        let ranges = table.entries().map(|it| (Skeleton::parse(it.0), it.1));
        let is_usable = difference > Slot::Day || !self.generator.needs_era;
        let (listed, patterns) =
            nearest(wanted, ranges.filter(|it| it.0[Slot::Hour].is_none_or(|hour| self.cycle.is_like(hour))))?;
        let keys: &[&str] = match difference {
            Slot::Era => &["G"],
            Slot::Year => &["y"],
            Slot::Month => &["M"],
            Slot::Day => &["d"],
            Slot::DayPeriod => &["a", "B", "H"],
            Slot::Hour => &["h", "H"],
            _ => &["m"],
        };
        let pattern = keys.iter().find_map(|key| variant(patterns, key)).filter(|_| is_usable)?;
        // As in ICU, numbers but the year keep the width that the pattern gives them.
        let names = wanted.fields().filter(|field| !field.is_numeric() || field.slot() == Slot::Year).collect();
        Some(self.generator.finish(adjust(Pattern::parse(pattern), names, Some(listed))))
    }
}

/// The first and the last token that belong to each end: those from one repeated field to another.
fn spans(pattern: &Pattern) -> [(usize, usize); 2] {
    let mut spans = [(usize::MAX, 0); 2];
    let key = |token: &Token| if let Token::Field(it) = token { Some((it.slot(), it.symbol == b'U')) } else { None };
    for (second, token) in pattern.0.iter().enumerate() {
        if let Some(first) =
            pattern.0[..second].iter().position(|other| key(other).is_some() && key(other) == key(token))
        {
            for (span, index) in spans.iter_mut().zip([first, second]) {
                *span = (span.0.min(index), span.1.max(index));
            }
        }
    }
    spans
}
