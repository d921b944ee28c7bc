//! Splits a number into a rounded significand and a power of ten.

use super::digits::Digits;
use crate::intl::record::Record;
use crate::intl::resolve::Resolved;
use fixed_decimal::{CompactDecimal, Decimal};
use icu_decimal::provider::{Baked, DecimalCompactLongV1, DecimalCompactShortV1};
use icu_plurals::{PluralOperands, PluralRules};
use icu_provider::DynamicDataMarker;

choices! {
    pub enum Notation { Standard "standard", Scientific "scientific", Engineering "engineering", Compact "compact" }
    pub enum CompactDisplay { Short "short", Long "long" }
}

/// Each entry serves from its power of ten up to the next entry's.
type CompactPatterns = <DecimalCompactShortV1 as DynamicDataMarker>::DataStruct;

pub struct Rounder {
    pub digits: Digits,
    pub notation: Notation,
    compact: Option<(CompactDisplay, &'static CompactPatterns)>,
}

#[derive(Clone, PartialEq)]
pub struct Scaled {
    pub significand: Decimal,
    pub exponent: i16,
}

impl Rounder {
    /// Beside a currency symbol there are only short compact forms.
    pub fn new(
        locale: &Resolved,
        digits: Digits,
        notation: Notation,
        display: CompactDisplay,
        has_symbol: bool,
    ) -> Rounder {
        let compact = (notation == Notation::Compact).then(|| match display {
            CompactDisplay::Long if !has_symbol => (display, locale.load_static::<DecimalCompactLongV1>(&Baked, "")),
            _ => (display, locale.load_static::<DecimalCompactShortV1>(&Baked, "")),
        });
        Rounder { digits, notation, compact }
    }

    pub fn describe_notation<'a>(&self, record: Record<'a>) -> Record<'a> {
        record.with("notation", self.notation).with("compactDisplay", self.compact.map(|compact| compact.0))
    }

    /// <https://tc39.es/ecma402/#sec-computeexponentformagnitude>
    fn exponent(&self, magnitude: i16) -> i16 {
        match (self.notation, self.compact) {
            (Notation::Scientific, _) => magnitude,
            (Notation::Engineering, _) => magnitude.div_euclid(3) * 3,
            (_, Some((_, patterns))) => {
                let entry = patterns.0.iter().take_while(|entry| i16::from(entry.sized) <= magnitude).last();
                // The metadata is the magnitude of the significand.
                entry.map_or(0, |entry| (entry.sized - entry.variable.get_default().0.get()).into())
            }
            _ => 0,
        }
    }

    /// <https://tc39.es/ecma402/#sec-computeexponent>
    pub fn round(&self, number: Decimal) -> Scaled {
        if self.notation == Notation::Standard {
            return Scaled { significand: self.digits.round(number), exponent: 0 };
        }
        let round_for = |magnitude| {
            let (mut significand, exponent) = (number.clone(), self.exponent(magnitude));
            significand.multiply_pow10(-exponent);
            Scaled { significand: self.digits.round(significand), exponent }
        };
        let (magnitude, scaled) = (number.nonzero_magnitude_start(), round_for(number.nonzero_magnitude_start()));
        let has_grown = !scaled.significand.is_zero() && scaled.magnitude() > magnitude;
        if has_grown { round_for(magnitude + 1) } else { scaled }
    }

    /// What plural rules see of the whole number.
    pub fn operands(&self, Scaled { significand, exponent }: &Scaled) -> PluralOperands {
        match u8::try_from(*exponent) {
            Ok(0) => significand.into(),
            Ok(exponent) if self.compact.is_some() => {
                (&CompactDecimal::from_significand_and_exponent(significand.clone(), exponent)).into()
            }
            _ => (&significand.absolute.clone().multiplied_pow10(*exponent)).into(),
        }
    }

    /// A pattern such as `{0}K`, if the number is to be compacted.
    pub fn compact_pattern(&self, scaled: &Scaled, plurals: &PluralRules) -> Option<String> {
        let entries = self.compact.filter(|_| scaled.exponent != 0)?.1.0.iter();
        let entry = entries.take_while(|entry| i16::from(entry.sized) <= scaled.magnitude()).last()?;
        Some(entry.variable.get((&scaled.significand).into(), plurals).1.interpolate(["{0}"]).to_string())
    }
}

impl Scaled {
    fn magnitude(&self) -> i16 {
        self.significand.nonzero_magnitude_start() + self.exponent
    }
}
