//! Sets of characters, and the Unicode data that patterns name.

mod char_set;
mod folding;
mod peek;
pub(crate) mod property;

pub(crate) use char_set::{CharSet, MAX_POINT};
pub(crate) use folding::Folding;
pub(crate) use peek::Peek;
