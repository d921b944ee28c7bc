//! <https://tc39.es/ecma402/#pluralrules-objects>

use super::number::digits::Digits;
use super::number::notation::{CompactDisplay, Notation, Rounder};
use super::number::value::Number;
use super::record::Record;
use super::resolve::Resolved;
use super::service::{Service, receiver};
use crate::options::Options;
use crate::to_js::ToJs;
use hemi_vm::spec::method;
use hemi_vm::{Args, JsResult, Value, Vm};
use icu_plurals::{PluralCategory, PluralRulesWithRanges};

service! {
    PluralRules, PluralRulesPrototype, length: 0,
    methods: [method("select", 1, select), method("selectRange", 2, select_range)],
}

choices! {
    pub enum Kind { Cardinal "cardinal", Ordinal "ordinal" }
}

pub struct PluralRules {
    locale: Resolved,
    kind: Kind,
    rounder: Rounder,
    rules: PluralRulesWithRanges<icu_plurals::PluralRules>,
}

pub fn category_name(category: PluralCategory) -> &'static str {
    ["zero", "one", "two", "few", "many", "other"][category as usize]
}

impl Service for PluralRules {
    type Settings = (Kind, Notation, CompactDisplay, Digits);

    fn read(vm: &mut Vm, options: Value) -> JsResult<Self::Settings> {
        let options = Options::coerce(vm, options)?.matcher(vm)?;
        let (kind, notation) = (options.choice(vm, "type")?, options.choice(vm, "notation")?);
        Ok((kind, notation, options.choice(vm, "compactDisplay")?, Digits::read(vm, options, (0, 3), notation)?))
    }

    fn build(locale: Resolved, (kind, notation, display, digits): Self::Settings) -> PluralRules {
        let rules = match kind {
            Kind::Cardinal => PluralRulesWithRanges::try_new_cardinal((&locale.locale).into()),
            Kind::Ordinal => PluralRulesWithRanges::try_new_ordinal((&locale.locale).into()),
        };
        let rounder = Rounder::new(&locale, digits, notation, display, false);
        PluralRules { locale, kind, rounder, rules: rules.expect("compiled data") }
    }

    fn locale(&self) -> &Resolved {
        &self.locale
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        let record = self.rounder.describe_notation(record.with("type", self.kind));
        let categories: Vec<_> = self.rules.rules().categories().map(category_name).collect();
        self.rounder
            .digits
            .describe_rounding(self.rounder.digits.describe_counts(record).with("pluralCategories", categories))
    }
}

impl PluralRules {
    fn category(&self, number: &Number) -> PluralCategory {
        let rounded = number.as_finite().map(|decimal| self.rounder.round(decimal.clone()));
        rounded
            .map_or(PluralCategory::Other, |rounded| self.rules.rules().category_for(self.rounder.operands(&rounded)))
    }
}

fn select(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let rules = receiver::<PluralRules>(vm, args)?;
    category_name(rules.category(&Number::from_value(vm, args.get(0))?)).to_js(vm)
}

/// <https://tc39.es/ecma402/#sec-resolvepluralrange>
fn select_range(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (rules, ends) = (receiver::<PluralRules>(vm, args)?, Number::range(vm, args)?);
    let [start, end] = ends.each_ref().map(|number| rules.category(number));
    let [first, last] = ends.each_ref().map(|number| Some(rules.rounder.round(number.as_finite()?.clone())));
    category_name(if first == last { start } else { rules.rules.resolve_range(start, end) }).to_js(vm)
}
