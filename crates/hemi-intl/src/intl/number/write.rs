//! Writes numbers. <https://tc39.es/ecma402/#sec-partitionnumberpattern>
//!
//! From the outside in, a number has the name of its unit or currency, its affixes, its notation and its digits.

use super::affixes::Affixes;
use super::notation::{Notation, Scaled};
use super::value::Number;
use super::{Name, NumberFormat, SignDisplay, Subject};
use crate::intl::parts::{END, LITERAL, Parts, SHARED, START, fill};
use fixed_decimal::{Decimal, Sign};
use icu_plurals::{PluralCategory, PluralOperands, PluralRulesWithRanges};

/// A number that is ready to be written.
pub struct Rounded {
    /// Or else the kind of part that stands for it.
    scaled: Result<Scaled, &'static str>,
    /// The sign that is shown.
    sign: Sign,
    pub operands: PluralOperands,
}

impl NumberFormat {
    pub fn round(&self, number: Number) -> Rounded {
        let (sign, scaled) = match number {
            Number::NaN => (Sign::None, Err("nan")),
            Number::Infinite(sign) => (sign, Err("infinity")),
            Number::Finite(mut decimal) => {
                decimal.multiply_pow10(if self.settings.subject == Subject::Percent { 2 } else { 0 });
                (decimal.sign, Ok(self.rounder.round(decimal)))
            }
        };
        let is_zero = scaled.as_ref().map_or_else(|&kind| kind == "nan", |scaled| scaled.significand.is_zero());
        let sign = match self.settings.sign {
            SignDisplay::Never => Sign::None,
            SignDisplay::ExceptZero | SignDisplay::Negative if is_zero => Sign::None,
            SignDisplay::Always | SignDisplay::ExceptZero if sign != Sign::Negative => Sign::Positive,
            _ => sign,
        };
        // Any large number with a fraction is of the category "other".
        let other = || PluralOperands::from(&"100.56".parse::<Decimal>().expect("a decimal"));
        Rounded { operands: scaled.as_ref().map_or_else(|_| other(), |it| self.rounder.operands(it)), scaled, sign }
    }

    fn affixes(&self, number: &Rounded) -> &Affixes {
        let make = || Affixes::new(self.pattern, &self.symbols, &self.symbol, number.sign, false);
        self.affixes[number.sign as usize].get_or_init(make)
    }

    pub fn write(&self, parts: &mut Parts, number: &Rounded) {
        self.write_with(parts, number, self.affixes(number));
    }

    fn write_with(&self, parts: &mut Parts, number: &Rounded, affixes: &Affixes) {
        let category = || self.plurals.category_for(number.operands);
        self.write_name(parts, number, category, |parts| {
            affixes.surround(parts, |parts| self.write_notation(parts, number))
        });
    }

    fn write_name(
        &self,
        parts: &mut Parts,
        number: &Rounded,
        category: impl FnOnce() -> PluralCategory,
        mut write_amount: impl FnMut(&mut Parts),
    ) {
        let amount = |parts: &mut Parts, _| write_amount(parts);
        match &self.name {
            Name::None => write_amount(parts),
            Name::Unit(patterns) => parts.template(&patterns[category() as usize], "unit", amount),
            Name::Currency(names) => parts.template(&names.pattern(number.operands, &self.plurals), "currency", amount),
        }
    }

    /// Whether anything but digits is written for the notation.
    fn has_notation(&self, number: &Rounded) -> bool {
        let is_scientific = matches!(self.rounder.notation, Notation::Scientific | Notation::Engineering);
        number.scaled.as_ref().is_ok_and(|scaled| is_scientific || scaled.exponent != 0)
    }

    fn write_notation(&self, parts: &mut Parts, number: &Rounded) {
        let scaled = match &number.scaled {
            Ok(scaled) => scaled,
            Err(kind) => return parts.push(kind, self.symbols.table.get(kind)),
        };
        if let Some(pattern) = self.rounder.compact_pattern(scaled, &self.plurals) {
            return parts.template(&pattern, "compact", |parts, _| self.write_digits(parts, &scaled.significand));
        }
        self.write_digits(parts, &scaled.significand);
        if self.has_notation(number) {
            parts.push("exponentSeparator", self.symbols.table.get("exponential"));
            if scaled.exponent < 0 {
                parts.push_trimmed("exponentMinusSign", self.symbols.table.get("minusSign"));
            }
            self.symbols.write_integer(&mut parts.text, scaled.exponent.unsigned_abs().into(), 1);
            parts.close("exponentInteger");
        }
    }

    fn write_digits(&self, parts: &mut Parts, number: &Decimal) {
        let (lowest, highest) = number.magnitude_range().into_inner();
        let groups = self.group_sizes.filter(|(primary, _)| highest + 1 >= primary + self.min_grouping);
        for at in (0..=highest).rev() {
            parts.text.push(self.symbols.digit(number.digit_at(at)));
            if groups.is_some_and(|(primary, secondary)| at >= primary && (at - primary) % secondary == 0) {
                parts.close("integer");
                parts.push("group", self.group);
            }
        }
        parts.close("integer");
        if lowest < 0 {
            parts.push("decimal", self.decimal);
            parts.text.extend((lowest..0).rev().map(|at| self.symbols.digit(number.digit_at(at))));
            parts.close("fraction");
        }
    }

    /// <https://tc39.es/ecma402/#sec-partitionnumberrangepattern>. As in ICU, the ends share their name, and their
    /// affixes if those are the same and longer than one character.
    pub fn write_range(&self, parts: &mut Parts, ends: &[Rounded; 2]) {
        parts.label = Some(SHARED);
        let [first, last] = ends.each_ref().map(|end| {
            let mut alone = Parts::default();
            self.write(&mut alone, end);
            alone.text
        });
        if first == last {
            let affixes = Affixes::new(self.pattern, &self.symbols, &self.symbol, ends[0].sign, true);
            return self.write_with(parts, &ends[0], &affixes);
        }
        let affixes = self.affixes(&ends[0]);
        let shares_affixes = affixes == self.affixes(&ends[1]) && affixes.char_count() > 1;
        let is_crowded = self.has_notation(&ends[0]) || !shares_affixes && affixes.char_count() > 0;
        let mut pattern = self.symbols.table.get("range").to_owned();
        if is_crowded && !pattern.contains(char::is_whitespace) {
            pattern = fill(&pattern, &["{0} ", " {1}"]);
        }
        let write_end = |parts: &mut Parts, index: usize| {
            let write = |parts: &mut Parts| self.write_notation(parts, &ends[index]);
            parts.labelled([START, END][index], |parts| {
                if shares_affixes { write(parts) } else { self.affixes(&ends[index]).surround(parts, write) }
            });
        };
        let write_ends = |parts: &mut Parts| parts.template(&pattern, LITERAL, write_end);
        let category = || {
            let ranges = PluralRulesWithRanges::try_new_with_rules((&self.locale.locale).into(), &self.plurals);
            ranges.expect("compiled data").category_for_range(ends[0].operands, ends[1].operands)
        };
        self.write_name(parts, &ends[1], category, |parts| {
            if shares_affixes { affixes.surround(parts, write_ends) } else { write_ends(parts) }
        });
    }
}
