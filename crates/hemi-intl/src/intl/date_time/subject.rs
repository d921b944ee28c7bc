//! What can be formatted: a time value or a Temporal object. Each kind shows only the fields that it has.
//!
//! <https://tc39.es/proposal-temporal/#sec-temporal-handledatetimevalue>

use super::pattern::{Skeleton, Slot};
use crate::instance::state_of;
use crate::temporal::convert::Temporal;
use hemi_vm::{JsResult, Value, Vm};
use temporal_rs::unix_time::EpochNanoseconds;
use temporal_rs::{
    Calendar, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth, ZonedDateTime,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    TimeValue,
    Instant,
    Date,
    YearMonth,
    MonthDay,
    Time,
    DateTime,
    /// Only its own `toLocaleString` formats one.
    Zoned,
}

impl Kind {
    pub const COUNT: usize = Kind::Zoned as usize + 1;

    /// Whether it is a point on the time line, as opposed to the reading of a wall clock.
    pub fn is_exact(self) -> bool {
        matches!(self, Kind::TimeValue | Kind::Instant | Kind::Zoned)
    }

    pub fn has(self, slot: Slot) -> bool {
        match self {
            Kind::Date => slot <= Slot::Day,
            Kind::YearMonth => slot <= Slot::Month,
            Kind::MonthDay => slot == Slot::Month || slot == Slot::Day,
            Kind::Time => (Slot::DayPeriod..=Slot::Fraction).contains(&slot),
            Kind::DateTime => slot != Slot::Zone,
            Kind::TimeValue | Kind::Instant | Kind::Zoned => true,
        }
    }

    /// The fields of `skeleton` that make the defaults unnecessary. An era or a zone alone does not.
    pub fn essential(self, skeleton: Skeleton) -> Skeleton {
        skeleton.filter(|slot| self.has(slot) && slot != Slot::Era && slot != Slot::Zone)
    }

    pub fn defaults(self) -> Skeleton {
        Skeleton::parse(if self == Kind::Zoned { "yMdhmsz" } else { "yMdhms" }).filter(|slot| self.has(slot))
    }
}

pub struct Subject {
    pub kind: Kind,
    /// Since the epoch. A wall-clock reading is taken to be in UTC. NaN if it is out of range.
    pub milliseconds: f64,
    pub calendar: Option<Calendar>,
}

impl Subject {
    pub fn from_time_value(time: f64) -> Subject {
        Subject { kind: Kind::TimeValue, milliseconds: hemi_builtins::date::time_clip(time), calendar: None }
    }

    pub fn from_temporal(vm: &Vm, value: Value) -> Option<Subject> {
        fn of<T: Temporal>(vm: &Vm, value: Value, kind: Kind, epoch: fn(&T) -> EpochNanoseconds) -> Option<Subject> {
            let it = state_of::<T>(vm, value)?;
            let milliseconds = epoch(&it).as_i128().div_euclid(1_000_000) as f64;
            Some(Subject { kind, milliseconds, calendar: it.calendar_system().cloned() })
        }
        of(vm, value, Kind::Instant, |it: &Instant| *it.epoch_nanoseconds())
            .or_else(|| of(vm, value, Kind::Zoned, |it: &ZonedDateTime| *it.epoch_nanoseconds()))
            .or_else(|| of(vm, value, Kind::Date, PlainDate::epoch_ns_for_utc))
            .or_else(|| of(vm, value, Kind::DateTime, PlainDateTime::epoch_ns_for_utc))
            .or_else(|| of(vm, value, Kind::YearMonth, PlainYearMonth::epoch_ns_for_utc))
            .or_else(|| of(vm, value, Kind::MonthDay, PlainMonthDay::epoch_ns_for_utc))
            .or_else(|| of(vm, value, Kind::Time, PlainTime::epoch_ns_for_utc))
    }

    /// <https://tc39.es/proposal-temporal/#sec-todatetimeformattable>
    pub fn from_value(vm: &mut Vm, value: Value) -> JsResult<Subject> {
        Subject::from_temporal(vm, value).map_or_else(|| value.to_number(vm).map(Subject::from_time_value), Ok)
    }

    pub fn check(&self, vm: &mut Vm, calendar: &str) -> JsResult<()> {
        // The reference year or day of a partial date means something else in each calendar.
        let converts = !matches!(self.kind, Kind::YearMonth | Kind::MonthDay);
        match &self.calendar {
            Some(own) if own.identifier() != calendar && !(own.is_iso() && converts) => Err(
                vm.range_error(format_args!("Cannot format a date of the {} calendar in {calendar}", own.identifier()))
            ),
            _ if self.milliseconds.is_nan() => Err(vm.range_error("Invalid time value")),
            _ => Ok(()),
        }
    }
}
