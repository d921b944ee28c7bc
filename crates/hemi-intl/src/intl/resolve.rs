//! Chooses among the locales that a script asks for. <https://tc39.es/ecma402/#sec-resolvelocale>

use super::cldr::{self, Table};
use super::recent::Recent;
use super::tag::{canonical, canonical_type, to_locale_list};
use hemi_vm::{JsResult, Value, Vm};
use icu_locale::extensions::unicode::{self, Key, Keywords, key};
use icu_locale::{LanguageIdentifier, Locale};
use icu_provider::prelude::*;
use std::iter::successors;
use std::sync::LazyLock;

/// An available locale, and the keywords that it was requested with.
#[derive(Clone, PartialEq)]
pub struct Match {
    pub tag: &'static str,
    keywords: Keywords,
}

/// From the environment, as in POSIX.
pub static DEFAULT_LOCALE: LazyLock<&str> = LazyLock::new(|| {
    let mut variables = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    let value = variables.find(|value| !value.is_empty()).unwrap_or_default();
    nearest_locale(&value.split(['.', '@']).next().unwrap_or_default().replace('_', "-"))
});

fn nearest_locale(tag: &str) -> &'static str {
    tag.parse().ok().and_then(|locale| best_available(&canonical(locale).id)).unwrap_or("en-US")
}

/// The embedder's choice, or else the environment's.
pub fn default_locale(vm: &Vm) -> &'static str {
    vm.hooks.locale.as_deref().map_or_else(|| *DEFAULT_LOCALE, nearest_locale)
}

/// <https://tc39.es/ecma402/#sec-lookupmatchinglocalebyprefix>
pub fn best_available(id: &LanguageIdentifier) -> Option<&'static str> {
    let text = id.to_string();
    successors(Some(text.as_str()), |tag| Some(tag.rsplit_once('-')?.0)).find_map(cldr::available)
}

impl Match {
    fn first_of(vm: &Vm, requested: Vec<Locale>) -> Match {
        let found =
            requested.into_iter().find_map(|it| Some((best_available(&it.id)?, it.extensions.unicode.keywords)));
        let (tag, keywords) = found.unwrap_or_else(|| (default_locale(vm), Keywords::new()));
        Match { tag, keywords }
    }

    /// For the `locales` argument of a constructor or a `toLocale` method.
    pub fn new(vm: &mut Vm, locales: Value) -> JsResult<Match> {
        let search = |vm: &mut Vm| to_locale_list(vm, locales).map(|requested| Match::first_of(vm, requested));
        let Some(text) = locales.as_string().map(|string| string.try_to_rust_string(vm)).transpose()? else {
            return search(vm);
        };
        if let Some(found) = vm.extension::<Recent<String, Match>>().get(&text) {
            return Ok(found);
        }
        let found = search(vm)?;
        Ok(vm.extension::<Recent<String, Match>>().insert(text, found))
    }
}

/// A match whose keywords are being decided.
#[derive(Clone)]
pub struct Resolved {
    pub tag: &'static str,
    requested: Keywords,
    /// With the keywords that were requested and are in effect.
    pub locale: Locale,
}

impl Resolved {
    pub fn new(Match { tag, keywords }: Match) -> Resolved {
        Resolved { tag, requested: keywords, locale: tag.parse().expect("available locales are well formed") }
    }

    pub fn bare(tag: &'static str) -> Resolved {
        Resolved::new(Match { tag, keywords: Keywords::new() })
    }

    /// The option if there is one, or else the keyword as `parse` understands it.
    pub fn choose<T: PartialEq>(
        &mut self,
        key: Key,
        option: Option<T>,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let Some(value) = self.requested.get(&key) else { return option };
        match parse(&value.to_string()) {
            Some(keyword) if option.as_ref().is_none_or(|option| *option == keyword) => {
                self.locale.extensions.unicode.keywords.set(key, value.clone());
                Some(keyword)
            }
            _ => option,
        }
    }

    /// Like [`Resolved::choose`], for an option that is ignored if `parse` does not know it.
    pub fn choose_known<T: PartialEq>(
        &mut self,
        key: Key,
        option: Option<&unicode::Value>,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        self.choose(key, option.and_then(|value| parse(&canonical_type(key, value).to_string())), &parse)
    }

    pub fn numbering_system(&mut self, option: Option<&unicode::Value>) -> &'static str {
        let known = |name: &str| Table::world("digits").entries().map(|entry| entry.0).find(|known| *known == name);
        self.choose_known(key!("nu"), option, known).unwrap_or_else(|| self.table("locale").get("numbering"))
    }

    pub fn table(&self, section: &str) -> Table {
        Table::new(self.tag, section)
    }

    /// ICU4X's data for this locale or its nearest ancestor.
    pub fn load<M: DataMarker>(&self, provider: &impl DataProvider<M>, attributes: &str) -> Option<DataPayload<M>> {
        let (locale, attributes) =
            (DataLocale::from(&self.locale.id), DataMarkerAttributes::try_from_str(attributes).ok()?);
        let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, &locale);
        let mut request = DataRequest { id, ..Default::default() };
        request.metadata.silent = true;
        Some(provider.load(request).ok()?.payload)
    }

    /// For data that is compiled in as a structure, and that the root locale has.
    pub fn load_static<M: DataMarker>(
        &self,
        provider: &impl DataProvider<M>,
        attributes: &str,
    ) -> &'static <M::DataStruct as yoke::Yokeable<'static>>::Output {
        self.load(provider, attributes).and_then(|payload| payload.get_static()).expect("compiled data")
    }
}
