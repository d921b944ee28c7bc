//! Lexer, parser, preparser and scope analysis.
//!
//! [`parse`] checks a whole source and returns the [`ast`] of its top level, with [`Scopes`] that say what each name
//! means. Most inner functions are left as [`LazyFunction`]s, to be parsed in the same way when they are first called.

pub mod ast;
mod atoms;
mod context;
mod entry;
mod error;
mod lexer;
mod parser;
mod saved;
mod scope;
mod source;
mod spell;

pub use bumpalo::Bump as Arena;
pub use entry::{Goal, LazyFunction, Parsed, dynamic_function_source, parse};
pub use error::ParseError;
pub use scope::{
    BindingId, BindingKind, DynamicObject, Environment, Hoisted, LazyId, Place, PrivateMember, RefId, Scope, ScopeId,
    Scopes, Slot, Variable,
};
pub use source::{EvalOrigin, Location, Source, Span};
pub use spell::spell;
