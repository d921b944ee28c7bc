//! <https://tc39.es/ecma402/#sec-intl.supportedvaluesof>

use super::cldr::Table;
use super::collator::COLLATIONS;
use super::date_time::CALENDARS;
use crate::options::to_rust_string;
use crate::to_js::ToJs;
use hemi_vm::{Args, JsResult, Value, Vm};
use temporal_rs::TimeZone;
use timezone_provider::CompiledNormalizer;
use timezone_provider::provider::{NormalizedId, TimeZoneNormalizer};

pub fn supported_values_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let list = |key| Table::world("lists").get(key).split(' ').collect();
    let mut values: Vec<&str> = match to_rust_string(vm, args.get(0))?.as_str() {
        "calendar" => CALENDARS.into(),
        "collation" => COLLATIONS.into(),
        "currency" => list("currencies"),
        "numberingSystem" => Table::world("digits").entries().map(|entry| entry.0).collect(),
        "timeZone" => primary_zones().collect(),
        "unit" => list("units"),
        key => return Err(vm.range_error(format_args!("Invalid key: {key:.100}"))),
    };
    values.sort_unstable();
    values.to_js(vm)
}

/// The list of names has a few that the time zone database leaves out.
fn primary_zones() -> impl Iterator<Item = &'static str> {
    let zones = (0..).map(NormalizedId).map_while(|id| Some((id, CompiledNormalizer.identifier(id).ok()?)));
    let primary = zones.filter(|&(id, _)| CompiledNormalizer.canonicalized(id).is_ok_and(|primary| primary == id));
    primary.map(|zone| zone.1).filter(|name| TimeZone::try_from_identifier_str(name).is_ok())
}
