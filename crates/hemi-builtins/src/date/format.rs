//! Spells valid time values. The locale forms follow the conventions of `en-US`.

use super::calendar::{MINUTE, split, weekday};
use super::zone::{Zone, local_name};
use hemi_vm::Vm;

/// A date's text is its parts, with spaces between them.
pub(super) type Part = fn(&mut Vm, i64) -> String;

pub(super) const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/// The weekday, month, day and year, as the specification's formats spell them.
fn date_words(time: i64) -> (&'static str, &'static str, i64, String) {
    let [year, month, day, ..] = split(time);
    let year = format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs());
    (WEEKDAYS[weekday(time) as usize], MONTHS[month as usize], day, year)
}

fn clock(time: i64) -> String {
    let [.., hour, minute, second, _] = split(time);
    format!("{hour:02}:{minute:02}:{second:02}")
}

/// <https://tc39.es/ecma262/#sec-datestring>
pub(super) fn date(vm: &mut Vm, time: i64) -> String {
    let (weekday, month, day, year) = date_words(Zone::Local.wall_time(vm, time));
    format!("{weekday} {month} {day:02} {year}")
}

/// <https://tc39.es/ecma262/#sec-timestring> and <https://tc39.es/ecma262/#sec-timezoneestring>
pub(super) fn time(vm: &mut Vm, time: i64) -> String {
    let local = Zone::Local.wall_time(vm, time);
    let (sign, minutes) = (if local < time { '-' } else { '+' }, (local - time).abs() / MINUTE);
    format!("{} GMT{sign}{:02}{:02} ({})", clock(local), minutes / 60, minutes % 60, local_name(vm, time))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.toutcstring>
pub(super) fn utc(_: &mut Vm, time: i64) -> String {
    let (weekday, month, day, year) = date_words(time);
    format!("{weekday}, {day:02} {month} {year} {} GMT", clock(time))
}

/// <https://tc39.es/ecma262/#sec-date-time-string-format>
pub(super) fn iso(time: i64) -> String {
    let [year, month, day, .., millisecond] = split(time);
    let year = if (0..=9999).contains(&year) { format!("{year:04}") } else { format!("{year:+07}") };
    format!("{year}-{:02}-{day:02}T{}.{millisecond:03}Z", month + 1, clock(time))
}

pub(super) fn locale_date(vm: &mut Vm, time: i64) -> String {
    let [year, month, day, ..] = split(Zone::Local.wall_time(vm, time));
    format!("{}/{day}/{}", month + 1, if year > 0 { year } else { 1 - year })
}

pub(super) fn locale_time(vm: &mut Vm, time: i64) -> String {
    let [.., hour, minute, second, _] = split(Zone::Local.wall_time(vm, time));
    format!("{}:{minute:02}:{second:02} {}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" })
}

pub(super) fn locale_date_and_time(vm: &mut Vm, time: i64) -> String {
    format!("{}, {}", locale_date(vm, time), locale_time(vm, time))
}
