//! The options that ask for one field each, such as `month: "long"`.

use super::pattern::{Field, Skeleton, Slot};
use crate::intl::record::Record;
use crate::options::Options;
use hemi_vm::{JsResult, Vm};

/// In the order in which they are read, with the field that each value stands for.
const COMPONENTS: [(Slot, &[(&str, &str)]); 11] = [
    (Slot::Weekday, &[("short", "E"), ("long", "EEEE"), ("narrow", "EEEEE")]),
    (Slot::Era, &[("short", "GGG"), ("long", "GGGG"), ("narrow", "GGGGG")]),
    (Slot::Year, &[("numeric", "y"), ("2-digit", "yy")]),
    (Slot::Month, &[("numeric", "M"), ("2-digit", "MM"), ("short", "MMM"), ("long", "MMMM"), ("narrow", "MMMMM")]),
    (Slot::Day, &[("numeric", "d"), ("2-digit", "dd")]),
    (Slot::DayPeriod, &[("short", "B"), ("long", "BBBB"), ("narrow", "BBBBB")]),
    (Slot::Hour, &[("numeric", "h"), ("2-digit", "hh")]),
    (Slot::Minute, &[("numeric", "m"), ("2-digit", "mm")]),
    (Slot::Second, &[("numeric", "s"), ("2-digit", "ss")]),
    (Slot::Fraction, &[]),
    (
        Slot::Zone,
        &[
            ("short", "z"),
            ("long", "zzzz"),
            ("shortOffset", "O"),
            ("longOffset", "OOOO"),
            ("shortGeneric", "v"),
            ("longGeneric", "vvvv"),
        ],
    ),
];
const FRACTION_OPTION: &str = "fractionalSecondDigits";

impl Slot {
    /// The type of its part, which is also the name of its option.
    pub fn name(self) -> &'static str {
        match self {
            Slot::Era => "era",
            Slot::Year => "year",
            Slot::Month => "month",
            Slot::Weekday => "weekday",
            Slot::Day => "day",
            Slot::DayPeriod => "dayPeriod",
            Slot::Hour => "hour",
            Slot::Minute => "minute",
            Slot::Second => "second",
            Slot::Fraction => "fractionalSecond",
            Slot::Zone => "timeZoneName",
        }
    }
}

pub fn read(vm: &mut Vm, options: Options) -> JsResult<Skeleton> {
    let mut skeleton = Skeleton::default();
    for (slot, values) in COMPONENTS {
        skeleton[slot] = if slot == Slot::Fraction {
            options.integer(vm, FRACTION_OPTION, 1..=3)?.map(|digits| Field { symbol: b'S', width: digits as u8 })
        } else {
            options.string(vm, slot.name(), |text| Some(Field::of(values.iter().find(|value| value.0 == text)?.1)))?
        };
    }
    Ok(skeleton)
}

/// The options that would ask for the fields of a pattern.
pub fn describe(mut record: Record<'_>, skeleton: Skeleton) -> Record<'_> {
    for (slot, values) in COMPONENTS {
        let Some(field) = skeleton[slot] else { continue };
        let is_like = |it: Field| it.width == field.width && (slot != Slot::Zone || it.symbol == field.symbol);
        record = match values.iter().find(|value| is_like(Field::of(value.1))).or(values.first()) {
            Some(value) => record.with(slot.name(), value.0),
            None => record.with(FRACTION_OPTION, field.width),
        };
    }
    record
}
