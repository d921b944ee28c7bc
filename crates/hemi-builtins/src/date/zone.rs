//! Converts between time values and the time on a wall clock.
//!
//! The local zone comes from `TZ` or the system, when an isolate first needs it.

use super::calendar::{DAY, DAYS_PER_CYCLE, MAX_TIME, SECOND, time_clip};
use hemi_vm::Vm;
use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Zone {
    Utc,
    Local,
}

struct LocalZone(TimeZone);

impl Default for LocalZone {
    fn default() -> LocalZone {
        LocalZone(TimeZone::try_system().unwrap_or(TimeZone::UTC))
    }
}

/// An instant that has the same offset as `time`. The library stops at the year 9999, and long before that, either
/// way, every zone's rules repeat with the calendar.
fn equivalent_instant(time: i64) -> Timestamp {
    const CYCLE: i64 = DAYS_PER_CYCLE * DAY / SECOND;
    let second = time.div_euclid(SECOND);
    let second = if second.abs() < 10 * CYCLE { second } else { second % CYCLE + second.signum() * 10 * CYCLE };
    Timestamp::from_second(second).expect("within 4,400 years of 1970")
}

fn milliseconds(offset: Offset) -> i64 {
    i64::from(offset.seconds()) * SECOND
}

/// The last time whose offset was asked for, and that offset. A script reads several fields of one date in a row.
#[derive(Default)]
struct LastOffset(Option<(i64, i64)>);

#[inline]
fn local_offset(vm: &mut Vm, time: i64) -> i64 {
    if let Some((_, offset)) = vm.extension::<LastOffset>().0.filter(|last| last.0 == time) {
        return offset;
    }
    let offset = milliseconds(vm.extension::<LocalZone>().0.to_offset(equivalent_instant(time)));
    vm.extension::<LastOffset>().0 = Some((time, offset));
    offset
}

impl Zone {
    /// <https://tc39.es/ecma262/#sec-localtime>
    #[inline]
    pub(super) fn wall_time(self, vm: &mut Vm, time: i64) -> i64 {
        match self {
            Zone::Utc => time,
            Zone::Local => time + local_offset(vm, time),
        }
    }

    /// <https://tc39.es/ecma262/#sec-utc-t>, then TimeClip.
    pub(super) fn to_time_value(self, vm: &mut Vm, wall_time: f64) -> f64 {
        let is_in_reach = wall_time.abs() <= MAX_TIME + DAY as f64;
        if self == Zone::Utc || !is_in_reach {
            return time_clip(wall_time);
        }
        let civil = Offset::UTC.to_datetime(equivalent_instant(wall_time as i64));
        let offset = match vm.extension::<LocalZone>().0.to_ambiguous_timestamp(civil).offset() {
            AmbiguousOffset::Unambiguous { offset } => offset,
            AmbiguousOffset::Gap { before, .. } | AmbiguousOffset::Fold { before, .. } => before,
        };
        time_clip(wall_time - milliseconds(offset) as f64)
    }
}

/// The long names that have been looked up, by abbreviation and offset. A zone has only a few.
#[derive(Default)]
struct LongNames(Vec<((String, Offset), String)>);

/// What the local zone is called at `time`: its abbreviation, unless Intl knows a longer name.
pub(super) fn local_name(vm: &mut Vm, time: i64) -> String {
    let info = vm.extension::<LocalZone>().0.to_offset_info(equivalent_instant(time));
    let key = (info.abbreviation().to_owned(), info.offset());
    if key.0 == "UTC" {
        return "Coordinated Universal Time".into();
    }
    if let Some((_, name)) = vm.extension::<LongNames>().0.iter().find(|(known, _)| *known == key) {
        return name.clone();
    }
    let name = (vm.options.supplement.zone_name)(vm, time).unwrap_or_else(|| key.0.clone());
    vm.extension::<LongNames>().0.push((key, name.clone()));
    name
}

/// Makes the zone with this IANA name the local one of a new isolate, and says whether there is such a zone.
pub fn set_local_zone(vm: &mut Vm, name: &str) -> bool {
    TimeZone::get(name).map(|zone| vm.extension::<LocalZone>().0 = zone).is_ok()
}

/// The local zone's name in the IANA database.
pub fn local_zone_id(vm: &mut Vm) -> Option<&str> {
    vm.extension::<LocalZone>().0.iana_name()
}

pub fn present_offset_minutes(vm: &mut Vm) -> i16 {
    (vm.extension::<LocalZone>().0.to_offset(Timestamp::now()).seconds() / 60) as i16
}
