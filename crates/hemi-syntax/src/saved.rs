//! What the first parse of a source keeps for its lazy functions.
//!
//! Invariant: `functions` is in source order, and holds every function inside any function that it holds. So the parse
//! of a lazy function finds the next inner one at a cursor, and skips it for the price of its free variables.

use crate::ast::FunctionKind;
use crate::atoms::{Atom, Atoms};
use crate::context::Context;
use std::ops::Range;

/// What is known of a function when its parameters start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    /// Whether the expression that is an arrow function's body may contain `in`.
    pub allow_in: bool,
    /// A function expression's name.
    pub own_name: Option<Atom>,
}

impl Header {
    pub fn new(kind: FunctionKind, is_async: bool, is_generator: bool) -> Header {
        Header { kind, is_async, is_generator, allow_in: true, own_name: None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SavedFunction {
    pub header: Header,
    /// Around the function.
    pub context: Context,
    /// The offset of the parameters, or of an arrow function's `async`.
    pub start: u32,
    pub end: u32,
    pub length: u16,
    pub is_strict: bool,
    /// In [`Saved::free_variables`].
    pub free_variables: Range<u32>,
    /// The index of the first function after those inside this one.
    pub next: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FreeVariable {
    pub atom: Atom,
    pub is_assigned: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Saved {
    pub atoms: Atoms,
    pub functions: Vec<SavedFunction>,
    pub free_variables: Vec<FreeVariable>,
}
