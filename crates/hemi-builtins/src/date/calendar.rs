//! Converts between milliseconds since 1970 and the proleptic Gregorian calendar. It knows no time zones.
//!
//! Dates reach 275,760 years, far beyond the range of date libraries.

pub(super) const SECOND: i64 = 1000;
pub(super) const MINUTE: i64 = 60 * SECOND;
pub(super) const HOUR: i64 = 60 * MINUTE;
pub(super) const DAY: i64 = 24 * HOUR;
pub(super) const MAX_TIME: f64 = 8.64e15;
/// Dates and weekdays repeat after 400 years.
pub(super) const DAYS_PER_CYCLE: i64 = 146_097;
/// From 1 March of the year 0 to 1970. Years that start in March have their leap day last.
const DAYS_TO_EPOCH: i64 = 719_468;
/// Beyond this, counts of days are no longer exact in a double.
const MAX_YEAR: f64 = 1e13;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Year,
    /// From 0.
    Month,
    /// From 1.
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
}

impl Field {
    /// A setter takes its own field and the smaller ones of the date, or of the time of day.
    pub(super) const fn setter_length(self) -> u8 {
        if self as u8 <= Field::Day as u8 { 3 - self as u8 } else { 7 - self as u8 }
    }

    #[inline(always)]
    pub(super) fn of(self, time: i64) -> i64 {
        split(time)[self as usize]
    }
}

/// A value for each [`Field`]. They may be fractions or out of range.
pub(super) struct Fields(pub [f64; 7]);

impl Fields {
    pub(super) fn of(time: i64) -> Fields {
        Fields(split(time).map(|field| field as f64))
    }

    /// <https://tc39.es/ecma262/#sec-makedate> of MakeDay and MakeTime. It is not finite if there is no such time.
    pub(super) fn to_time(&self) -> f64 {
        let [year, month, day, hour, minute, second, millisecond] = self.0.map(f64::trunc);
        if !(year.abs() <= MAX_YEAR && month.abs() <= MAX_YEAR) {
            return f64::NAN;
        }
        let months_from_march = year as i64 * 12 + month as i64 - 2;
        let first =
            days_before_year(months_from_march.div_euclid(12)) + days_before_month(months_from_march.rem_euclid(12));
        let time_of_day = hour * HOUR as f64 + minute * MINUTE as f64 + second * SECOND as f64 + millisecond;
        ((first - DAYS_TO_EPOCH) as f64 + day - 1.0) * DAY as f64 + time_of_day
    }
}

/// From 1 March of the year 0 to 1 March of `year`.
#[inline]
fn days_before_year(year: i64) -> i64 {
    year * 365 + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400)
}

/// With March as month 0. Every five months from there have 153 days.
#[inline]
fn days_before_month(month: i64) -> i64 {
    (153 * month + 2) / 5
}

/// The value of each [`Field`].
#[inline(always)]
pub(super) fn split(time: i64) -> [i64; 7] {
    // Counting from a cycle before the earliest date keeps every division unsigned, which is much quicker.
    const CYCLES: i64 = 700;
    let since = (time + (DAYS_TO_EPOCH + CYCLES * DAYS_PER_CYCLE) * DAY) as u64;
    let (days, clock) = ((since / DAY as u64) as u32, i64::from((since % DAY as u64) as u32));
    // In quarter days, all centuries have one length, and so have the years of each.
    let (century, in_century) = ((days * 4 + 3) / DAYS_PER_CYCLE as u32, ((days * 4 + 3) % DAYS_PER_CYCLE as u32) | 3);
    let (year, day_of_year) =
        (i64::from(century * 100 + in_century / 1461) - CYCLES * 400, i64::from(in_century % 1461 / 4));
    let month = (5 * day_of_year + 2) / 153;
    let day = day_of_year - days_before_month(month) + 1;
    let (hour, minute, second) = (clock / HOUR, clock / MINUTE % 60, clock / SECOND % 60);
    [year + (month + 2) / 12, (month + 2) % 12, day, hour, minute, second, clock % SECOND]
}

/// 0 for Sunday.
pub(super) fn weekday(time: i64) -> i64 {
    (time.div_euclid(DAY) + 4).rem_euclid(7)
}

/// <https://tc39.es/ecma262/#sec-makefullyear>
pub(super) fn full_year(year: f64) -> f64 {
    if year > -1.0 && year < 100.0 { 1900.0 + year.trunc() } else { year }
}

/// <https://tc39.es/ecma262/#sec-timeclip>
pub fn time_clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME { time as i64 as f64 } else { f64::NAN }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_cycle_agrees_with_the_library() {
        let first = jiff::civil::date(-200, 1, 1);
        let start = Fields([-200.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]).to_time() as i64;
        for (days, date) in (0..=DAYS_PER_CYCLE).zip(first.series(jiff::Span::new().days(1))) {
            let time = start + days * DAY;
            assert_eq!(split(time)[..3], [date.year().into(), i64::from(date.month()) - 1, date.day().into()]);
            assert_eq!(weekday(time), date.weekday().to_sunday_zero_offset().into());
            assert_eq!(Fields::of(time).to_time(), time as f64);
        }
    }
}
