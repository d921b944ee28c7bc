//! How many digits a number shows, and how it is rounded to them.

use super::notation::Notation;
use crate::intl::options::to_integer_in;
use crate::intl::record::Record;
use crate::options::{Options, optional, out_of_range};
use fixed_decimal::{Decimal, RoundingIncrement, SignedRoundingMode as Signed, UnsignedRoundingMode as Unsigned};
use hemi_vm::{JsResult, Vm};

choices! {
    pub enum RoundingMode {
        HalfExpand "halfExpand", Ceil "ceil", Floor "floor", Expand "expand", Trunc "trunc", HalfCeil "halfCeil",
        HalfFloor "halfFloor", HalfTrunc "halfTrunc", HalfEven "halfEven",
    }
    pub enum Priority { Auto "auto", More "morePrecision", Less "lessPrecision" }
    pub enum TrailingZeros { Auto "auto", StripIfInteger "stripIfInteger" }
}

/// The least and the most digits.
type Counts = (u16, u16);

#[derive(Clone, Copy, PartialEq)]
pub struct Digits {
    pub min_integer: u16,
    /// At least one of these two is present. `priority` decides between them.
    pub fraction: Option<Counts>,
    pub significant: Option<Counts>,
    pub priority: Priority,
    pub increment: u16,
    pub mode: RoundingMode,
    pub trailing_zeros: TrailingZeros,
}

impl Default for Digits {
    fn default() -> Digits {
        let (priority, mode, trailing_zeros) = Default::default();
        Digits {
            min_integer: 1,
            fraction: Some((0, 3)),
            significant: None,
            priority,
            increment: 1,
            mode,
            trailing_zeros,
        }
    }
}

const INCREMENTS: [u16; 15] = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

impl Digits {
    /// <https://tc39.es/ecma402/#sec-setnfdigitoptions>. `default` is for fraction digits.
    pub fn read(vm: &mut Vm, options: Options, default: Counts, notation: Notation) -> JsResult<Digits> {
        const KEYS: [&str; 4] =
            ["minimumFractionDigits", "maximumFractionDigits", "minimumSignificantDigits", "maximumSignificantDigits"];
        let min_integer = options.integer(vm, "minimumIntegerDigits", 1..=21)?.unwrap_or(1);
        let given = [
            options.get(vm, KEYS[0])?,
            options.get(vm, KEYS[1])?,
            options.get(vm, KEYS[2])?,
            options.get(vm, KEYS[3])?,
        ];
        let increment = options.integer(vm, "roundingIncrement", 1..=5000)?.unwrap_or(1);
        if !INCREMENTS.contains(&increment) {
            return Err(out_of_range(vm, "roundingIncrement", increment));
        }
        let (mode, priority) = (options.choice(vm, "roundingMode")?, options.choice(vm, "roundingPriority")?);
        let trailing_zeros = options.choice(vm, "trailingZeroDisplay")?;
        let mut digits =
            Digits { min_integer, fraction: None, significant: None, priority, increment, mode, trailing_zeros };

        let count =
            |vm: &mut Vm, at: usize, range| optional(vm, given[at], |vm, it| to_integer_in(vm, it, KEYS[at], range));
        let [has_fraction, has_significant] =
            [0, 2].map(|at| !given[at].is_undefined() || !given[at + 1].is_undefined());
        if has_significant || priority != Priority::Auto {
            let min = count(vm, 2, 1..=21)?.unwrap_or(1);
            digits.significant = Some((min, count(vm, 3, min..=21)?.unwrap_or(21)));
        }
        if priority != Priority::Auto || !has_significant && (has_fraction || notation != Notation::Compact) {
            let default_max = if increment == 1 { default.1 } else { default.0 };
            let (min, max) = (count(vm, 0, 0..=100)?, count(vm, 1, 0..=100)?);
            let min = min.unwrap_or(max.map_or(default.0, |max| max.min(default.0)));
            let max = max.unwrap_or(min.max(default_max));
            if min > max {
                return Err(out_of_range(vm, KEYS[1], max));
            }
            digits.fraction = Some((min, max));
        } else if !has_significant {
            (digits.fraction, digits.significant, digits.priority) = (Some((0, 0)), Some((1, 2)), Priority::More);
        }
        if increment != 1 && digits.significant.is_some() {
            return Err(vm.type_error("roundingIncrement applies only to fraction digits"));
        }
        if increment != 1 && digits.fraction.is_some_and(|(min, max)| min != max) {
            return Err(vm.range_error("roundingIncrement needs a fixed number of fraction digits"));
        }
        Ok(digits)
    }

    pub fn describe_counts<'a>(&self, record: Record<'a>) -> Record<'a> {
        record
            .with("minimumIntegerDigits", self.min_integer)
            .with("minimumFractionDigits", self.fraction.map(|counts| counts.0))
            .with("maximumFractionDigits", self.fraction.map(|counts| counts.1))
            .with("minimumSignificantDigits", self.significant.map(|counts| counts.0))
            .with("maximumSignificantDigits", self.significant.map(|counts| counts.1))
    }

    pub fn describe_rounding<'a>(&self, record: Record<'a>) -> Record<'a> {
        record
            .with("roundingIncrement", self.increment)
            .with("roundingMode", self.mode)
            .with("roundingPriority", self.priority)
            .with("trailingZeroDisplay", self.trailing_zeros)
    }

    /// Rounds so that the last digit is at the power of ten `position`.
    fn round_at(&self, mut number: Decimal, position: i16) -> Decimal {
        let mode = match self.mode {
            RoundingMode::Ceil => Signed::Ceil,
            RoundingMode::Floor => Signed::Floor,
            RoundingMode::HalfCeil => Signed::HalfCeil,
            RoundingMode::HalfFloor => Signed::HalfFloor,
            RoundingMode::Expand => Signed::Unsigned(Unsigned::Expand),
            RoundingMode::Trunc => Signed::Unsigned(Unsigned::Trunc),
            RoundingMode::HalfExpand => Signed::Unsigned(Unsigned::HalfExpand),
            RoundingMode::HalfTrunc => Signed::Unsigned(Unsigned::HalfTrunc),
            RoundingMode::HalfEven => Signed::Unsigned(Unsigned::HalfEven),
        };
        let zeros = (0..4).rfind(|&zeros| self.increment.is_multiple_of(10_u16.pow(zeros))).unwrap_or(0);
        let multiple = match self.increment / 10_u16.pow(zeros) {
            2 => RoundingIncrement::MultiplesOf2,
            5 => RoundingIncrement::MultiplesOf5,
            25 => RoundingIncrement::MultiplesOf25,
            _ => RoundingIncrement::MultiplesOf1,
        };
        number.round_with_mode_and_increment(position + zeros as i16, mode, multiple);
        number
    }

    /// <https://tc39.es/ecma402/#sec-formatnumberstring>
    pub fn round(&self, number: Decimal) -> Decimal {
        let last_of = |number: &Decimal, count: u16| number.nonzero_magnitude_start() - count as i16 + 1;
        let significant =
            self.significant.map(|counts| (self.round_at(number.clone(), last_of(&number, counts.1)), counts));
        let significant = significant.filter(|(rounded, counts)| {
            let is_finer = |(_, max): Counts| last_of(rounded, counts.1) <= -(max as i16);
            self.fraction.is_none_or(|fraction| is_finer(fraction) == (self.priority == Priority::More))
        });
        let (min, max) = self.fraction.unwrap_or_default();
        let (last_shown, mut rounded) = match significant {
            Some((rounded, counts)) => (last_of(&rounded, counts.0), rounded),
            None => (-(min as i16), self.round_at(number, -(max as i16))),
        };
        rounded.trim_end();
        if self.trailing_zeros == TrailingZeros::Auto || rounded.nonzero_magnitude_end() < 0 {
            rounded.pad_end(last_shown);
        }
        rounded.trim_start();
        rounded.pad_start(self.min_integer as i16);
        rounded
    }
}
