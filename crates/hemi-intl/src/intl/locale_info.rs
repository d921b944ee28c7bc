//! What is usual in a locale's region: calendars, clocks, weeks and so on.

use super::choice::HourCycle;
use super::cldr::Table;
use super::collator::{COLLATIONS, has_collation};
use super::date_time::CALENDARS;
use super::locale::keyword;
use super::record::Record;
use super::resolve::{Resolved, best_available};
use hemi_vm::{JsResult, Value, Vm};
use icu_calendar::week::{WeekInformation, WeekPreferences};
use icu_locale::extensions::unicode::{Key, key};
use icu_locale::subtags::{Region, region};
use icu_locale::{Direction, Locale, LocaleDirectionality, LocaleExpander};

const WORLD: Region = region!("001");

/// <https://tc39.es/ecma402/#sec-regionpreference>
fn preferred_region(locale: &Locale) -> Region {
    let of_subdivision = |key: Key| {
        let subdivision = keyword(locale, key)?;
        subdivision.get(..if subdivision.starts_with(char::is_numeric) { 3 } else { 2 })?.parse().ok()
    };
    let mut likely = locale.id.clone();
    LocaleExpander::new_extended().maximize(&mut likely);
    of_subdivision(key!("rg")).or(locale.id.region).or(of_subdivision(key!("sd"))).or(likely.region).unwrap_or(WORLD)
}

/// An entry of a section whose keys are regions, a few of them with a language.
fn by_region(locale: &Locale, section: &str) -> &'static str {
    let (table, region) = (Table::world(section), preferred_region(locale));
    let specific = table.find(&format!("{}-{region}", locale.id.language));
    specific.or_else(|| table.find(region.as_str())).unwrap_or_else(|| table.get(WORLD.as_str()))
}

/// The most usual is first.
pub fn calendars(locale: &Locale) -> Vec<&'static str> {
    by_region(locale, "calendars").split(' ').filter(|id| CALENDARS.contains(id)).collect()
}

/// The most usual is first.
pub fn hour_cycles(locale: &Locale) -> Vec<HourCycle> {
    by_region(locale, "hours").bytes().filter_map(HourCycle::of_symbol).collect()
}

fn nearest(locale: &Locale) -> Resolved {
    Resolved::bare(best_available(&locale.id).unwrap_or("und"))
}

pub fn collations(locale: &Locale) -> Vec<&'static str> {
    let nearest = nearest(locale);
    COLLATIONS.into_iter().filter(|collation| has_collation(&nearest, collation)).collect()
}

pub fn numbering_systems(locale: &Locale) -> Vec<&'static str> {
    vec![nearest(locale).numbering_system(None)]
}

pub fn time_zones(locale: &Locale) -> Option<Vec<&'static str>> {
    Some(Table::world("zones").find(locale.id.region?.as_str()).unwrap_or_default().split_whitespace().collect())
}

pub fn text_info(vm: &mut Vm, locale: &Locale) -> JsResult<Value> {
    let direction = LocaleDirectionality::new_extended().get(&locale.id);
    Record::new(vm)
        .with("direction", direction.map(|it| if it == Direction::RightToLeft { "rtl" } else { "ltr" }))
        .finish()
}

pub fn week_info(vm: &mut Vm, locale: &Locale) -> JsResult<Value> {
    let mut preferences = WeekPreferences::from(&Locale::from(Some(preferred_region(locale))));
    preferences.first_weekday = WeekPreferences::from(locale).first_weekday;
    let week = WeekInformation::try_new(preferences).expect("compiled data");
    let mut weekend: Vec<_> = week.weekend().map(|day| day as u8).collect();
    weekend.sort_unstable();
    Record::new(vm).with("firstDay", week.first_weekday as u8).with("weekend", weekend).finish()
}
