//! `Intl` on ICU4X and `Temporal` on `temporal_rs`, each behind the cargo feature of its name.
//!
//! The libraries do the arithmetic and hold most of the locale data. This crate reads arguments in the order that the
//! specifications give, since scripts can observe it, and builds the results. Like the rest of the standard library
//! it is static tables, so it does nothing until a script asks.

mod instance;
mod options;
mod temporal;
mod to_js;

use hemi_vm::Known;
use hemi_vm::spec::{ObjectSpec, Property, Supplement};

pub static SUPPLEMENT: Supplement = Supplement {
    object: spec_of,
    globals: &[
        #[cfg(feature = "temporal")]
        hemi_vm::spec::known("Temporal", Known::Temporal),
    ],
    overrides,
    has_locales: false,
};

fn spec_of(id: Known) -> Option<&'static ObjectSpec> {
    temporal::spec_of(id).filter(|_| cfg!(feature = "temporal"))
}

fn overrides(id: Known) -> &'static [Property] {
    static DATE: &[Property] = &[
        #[cfg(feature = "temporal")]
        hemi_vm::spec::method("toTemporalInstant", 0, temporal::date_to_instant),
    ];
    match id {
        Known::DatePrototype => DATE,
        _ => &[],
    }
}
