//! Currency codes, and their symbols and names in a locale.

use crate::intl::parts::fill;
use crate::intl::resolve::Resolved;
use icu_experimental::dimension::provider::currency::displayname::CurrencyDisplaynameV1;
use icu_experimental::dimension::provider::currency::extended::CurrencyExtendedDataV1;
use icu_experimental::dimension::provider::currency::fractions::CurrencyFractionsV1;
use icu_experimental::dimension::provider::currency::patterns::CurrencyPatternsDataV1;
use icu_experimental::dimension::provider::currency::symbols::CurrencySymbolsV1;
use icu_experimental::provider::Baked;
use icu_plurals::{PluralOperands, PluralRules};
use icu_provider::{DataPayload, DataProvider};
use temporal_rs::TinyAsciiStr;

choices! {
    pub enum CurrencyDisplay { Symbol "symbol", NarrowSymbol "narrowSymbol", Code "code", Name "name" }
    pub enum CurrencySign { Standard "standard", Accounting "accounting" }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Currency(TinyAsciiStr<3>);

impl Currency {
    /// <https://tc39.es/ecma402/#sec-iswellformedcurrencycode>
    pub fn parse(text: &str) -> Option<Currency> {
        let code: TinyAsciiStr<3> = text.parse().ok()?;
        (code.len() == 3 && code.is_ascii_alphabetic()).then(|| Currency(code.to_ascii_uppercase()))
    }

    pub fn code(&self) -> &str {
        &self.0
    }

    pub fn fraction_digits(self) -> u16 {
        let response = DataProvider::<CurrencyFractionsV1>::load(&Baked, Default::default()).expect("compiled data");
        let data = response.payload.get();
        data.fractions.get_copied(&self.0.to_unvalidated()).unwrap_or(data.default).digits.into()
    }

    pub fn symbol(self, locale: &Resolved, is_narrow: bool) -> Option<String> {
        let load = |width| locale.load::<CurrencySymbolsV1>(&Baked, &format!("{width}/{}", self.0));
        let narrow = if is_narrow { load(CurrencySymbolsV1::NARROW) } else { None };
        Some(narrow.or_else(|| load(CurrencySymbolsV1::SHORT))?.get().as_str().to_owned())
    }

    pub fn display_name(self, locale: &Resolved) -> Option<String> {
        locale.load::<CurrencyDisplaynameV1>(&Baked, self.code()).map(|name| name.get().to_string())
    }
}

/// A currency as it is written after an amount: "1 euro", "2 euros".
pub struct CurrencyNames {
    currency: Currency,
    names: Option<DataPayload<CurrencyExtendedDataV1>>,
    patterns: Option<DataPayload<CurrencyPatternsDataV1>>,
}

impl CurrencyNames {
    pub fn new(locale: &Resolved, currency: Currency) -> CurrencyNames {
        CurrencyNames { currency, names: locale.load(&Baked, currency.code()), patterns: locale.load(&Baked, "") }
    }

    /// With `{0}` for the amount.
    pub fn pattern(&self, amount: PluralOperands, plurals: &PluralRules) -> String {
        let name = self.names.as_ref().map_or(self.currency.code(), |names| names.get().get(amount, plurals));
        match &self.patterns {
            Some(patterns) => patterns.get().get(amount, plurals).interpolate(["{0}", name]).to_string(),
            None => fill("{0} {1}", &["{0}", name]),
        }
    }
}
