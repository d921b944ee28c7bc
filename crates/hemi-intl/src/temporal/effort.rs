//! Refuses calendar arithmetic that would keep the library busy for long, where nothing can interrupt it.

use hemi_vm::{JsResult, Vm};
use temporal_rs::Calendar;
use temporal_rs::options::Unit;

/// ICU4X counts the months of a lunisolar calendar in time quadratic in their number.
const MAX_LUNISOLAR_YEARS: f64 = 3000.0;

/// A class that has differences.
pub trait Dated {
    /// In its calendar, if it has one.
    fn calendar_year(&self) -> i32 {
        0
    }
}

impl Dated for temporal_rs::Instant {}
impl Dated for temporal_rs::PlainTime {}

/// For a difference of about `years`, whose largest unit is `unit`.
pub fn check_difference(vm: &mut Vm, calendar: &Calendar, unit: Option<Unit>, years: f64) -> JsResult<()> {
    let name = calendar.identifier();
    if unit == Some(Unit::Month) && matches!(name, "chinese" | "dangi") && years.abs() > MAX_LUNISOLAR_YEARS {
        let limit = MAX_LUNISOLAR_YEARS;
        return Err(
            vm.range_error(format_args!("Cannot count the months of over {limit} years in the {name} calendar"))
        );
    }
    Ok(())
}

/// The largest unit of a result: `largest` if that names one, and otherwise the larger of the other two.
pub fn largest_unit(largest: Option<Unit>, smallest: Option<Unit>, default: Unit) -> Option<Unit> {
    largest.filter(|&unit| unit != Unit::Auto).or(smallest.max(Some(default)))
}
