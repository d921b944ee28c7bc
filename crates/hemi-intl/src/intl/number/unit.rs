//! Units of measurement.

use crate::intl::choice::Width;
use crate::intl::cldr::{Table, variant, variant_or_default};
use crate::intl::parts::fill;
use crate::intl::plural_rules::category_name;
use crate::intl::resolve::Resolved;
use icu_plurals::PluralCategory;
use std::sync::LazyLock;

/// <https://tc39.es/ecma402/#sec-iswellformedunitidentifier>
pub fn is_well_formed(unit: &str) -> bool {
    static UNITS: LazyLock<&str> = LazyLock::new(|| Table::world("lists").get("units"));
    unit.splitn(2, "-per-").all(|simple| UNITS.split(' ').any(|known| known == simple))
}

/// The pattern for each plural category, with `{0}` for the amount.
pub fn patterns(locale: &Resolved, unit: &str, width: Width) -> Vec<String> {
    let table = locale.table(&format!("units-{}", width.as_str()));
    let pattern = |category| {
        let form = |forms| variant_or_default(forms, category_name(category));
        let Some((above, below)) = unit.split_once("-per-").filter(|_| table.find(unit).is_none()) else {
            return form(table.get(unit)).to_owned();
        };
        let (above, below) = (form(table.get(above)), table.get(below));
        match variant(below, "per") {
            Some(per) => fill(per, &[above]),
            None => fill(table.get("per"), &[above, fill(variant_or_default(below, "one"), &[""]).trim()]),
        }
    };
    let categories = ["zero", "one", "two", "few", "many", "other"].map(PluralCategory::get_for_cldr_string);
    categories.into_iter().flatten().map(pattern).collect()
}
