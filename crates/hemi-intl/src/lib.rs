//! `Intl` on ICU4X and `Temporal` on `temporal_rs`, each behind the cargo feature of its name.
//!
//! The libraries do the arithmetic and hold most of the locale data. This crate reads arguments in the order that the
//! specifications give, since scripts can observe it, and builds the results. Like the rest of the standard library
//! it is static tables, so it does nothing until a script asks.

mod instance;
#[cfg(feature = "intl")]
mod intl;
mod options;
mod overrides;
mod temporal;
mod to_js;

use hemi_vm::Known;
use hemi_vm::spec::{ObjectSpec, Supplement};

pub static SUPPLEMENT: Supplement = Supplement {
    object: spec_of,
    globals: &[
        #[cfg(feature = "intl")]
        hemi_vm::spec::known("Intl", Known::Intl),
        #[cfg(feature = "temporal")]
        hemi_vm::spec::known("Temporal", Known::Temporal),
    ],
    overrides: overrides::of,
    has_locales: cfg!(feature = "intl"),
    #[cfg(feature = "intl")]
    zone_name: intl::date_time::local_zone_name,
    #[cfg(not(feature = "intl"))]
    zone_name: Supplement::NONE.zone_name,
};

fn spec_of(id: Known) -> Option<&'static ObjectSpec> {
    #[cfg(feature = "intl")]
    if let Some(spec) = intl::spec_of(id) {
        return Some(spec);
    }
    if cfg!(feature = "temporal") { temporal::spec_of(id) } else { None }
}
