//! The calendar date and the clock time of something that is being formatted.

use super::pattern::Slot;
use icu_calendar::types::{MonthInfo, RataDie, Weekday, YearInfo};
use icu_calendar::{AnyCalendar, Date};
use icu_time::zone::models::AtTime;
use icu_time::zone::{TimeZoneInfo, UtcOffset, ZoneNameTimestamp};
use temporal_rs::{Calendar, TimeZone, ZonedDateTime};

const DAY: i64 = 86_400_000;
const EPOCH: RataDie = RataDie::new(719_163);

pub struct Moment {
    pub year: YearInfo,
    pub month: MonthInfo,
    pub day: u8,
    pub weekday: Weekday,
    pub hour: u32,
    pub minute: u32,
    pub second: u32,
    pub millisecond: u32,
    epoch_seconds: i64,
    offset_seconds: i64,
}

impl Moment {
    /// Without a zone, `milliseconds` is already the time on the wall clock.
    pub fn new(milliseconds: i64, zone: Option<TimeZone>, calendar: &AnyCalendar) -> Moment {
        let in_zone = |zone| ZonedDateTime::try_new(i128::from(milliseconds) * 1_000_000, zone, Calendar::ISO).ok();
        let offset = zone.and_then(in_zone).map_or(0, |zoned| zoned.offset_nanoseconds() / 1_000_000);
        let (days, time) = ((milliseconds + offset).div_euclid(DAY), (milliseconds + offset).rem_euclid(DAY) as u32);
        let date = Date::from_rata_die(EPOCH + days, icu_calendar::Ref(calendar));
        Moment {
            year: date.year(),
            month: date.month(),
            day: date.day_of_month().0,
            weekday: date.weekday(),
            hour: time / 3_600_000,
            minute: time / 60_000 % 60,
            second: time / 1000 % 60,
            millisecond: time % 1000,
            epoch_seconds: milliseconds.div_euclid(1000),
            offset_seconds: offset / 1000,
        }
    }

    pub fn in_zone(&self, zone: icu_time::TimeZone) -> TimeZoneInfo<AtTime> {
        let offset = UtcOffset::from_seconds_unchecked(self.offset_seconds as i32);
        zone.with_offset(Some(offset))
            .with_zone_name_timestamp(ZoneNameTimestamp::from_epoch_seconds(self.epoch_seconds))
    }

    /// The first digits of the fraction of the second.
    pub fn fraction(&self, digits: u8) -> u32 {
        self.millisecond / 10_u32.pow(3 - u32::from(digits))
    }

    pub fn largest_difference(&self, other: &Moment, fraction_digits: u8) -> Option<Slot> {
        let differences = [
            (Slot::Era, self.year.era().map(|it| it.era) != other.year.era().map(|it| it.era)),
            (Slot::Year, self.year.extended_year() != other.year.extended_year()),
            (Slot::Month, self.month.ordinal != other.month.ordinal),
            (Slot::Day, self.day != other.day),
            (Slot::DayPeriod, self.hour / 12 != other.hour / 12),
            (Slot::Hour, self.hour != other.hour),
            (Slot::Minute, self.minute != other.minute),
            (Slot::Second, self.second != other.second),
            (Slot::Fraction, self.fraction(fraction_digits) != other.fraction(fraction_digits)),
        ];
        differences.into_iter().find_map(|(slot, differs)| differs.then_some(slot))
    }
}
