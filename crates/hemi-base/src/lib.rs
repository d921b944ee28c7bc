//! What every other Hemi crate stands on: the stack guard, address space, text and numbers.

pub mod guard;
pub mod half;
pub mod mapping;
pub mod number;
pub mod pool;
pub mod sort;
pub mod text;

pub use guard::{Guard, Halt};
pub use text::{CodeUnit, Text, TextBuf};
