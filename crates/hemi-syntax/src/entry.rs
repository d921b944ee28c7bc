//! The ways into the parser.
#![allow(unused_variables)]

use crate::ast::{Body, Function};
use crate::{Arena, Environment, ParseError, Scopes, Source};
use hemi_base::{Guard, Text};
use std::sync::Arc;

/// What a source is.
#[derive(Clone, Copy, Debug)]
pub enum Goal<'e> {
    Script,
    /// A script that is strict without saying so.
    StrictScript,
    Module,
    IndirectEval,
    /// The code always finds `this` in the environment.
    DirectEval(&'e Environment),
    /// From [`dynamic_function_source`]. The result is the function itself.
    DynamicFunction {
        parameters_end: u32,
    },
}

#[derive(Debug)]
pub struct Parsed<'a> {
    /// From [`LazyFunction::parse`], its `name`, `span` and `home` are not filled in: the enclosing tree had those.
    pub function: &'a Function<'a>,
    /// The code of `function`.
    pub body: &'a Body<'a>,
    pub scopes: Scopes,
}

/// Checks all of `source`, and builds the tree of its top level.
pub fn parse<'a>(
    arena: &'a Arena,
    source: &'a Arc<Source>,
    goal: Goal,
    guard: &Guard,
) -> Result<Parsed<'a>, ParseError> {
    todo!()
}

/// The source text of <https://tc39.es/ecma262/#sec-createdynamicfunction>, and the goal to parse it with.
pub fn dynamic_function_source(
    is_async: bool,
    is_generator: bool,
    parameters: Text,
    body: Text,
) -> (Source, Goal<'static>) {
    todo!()
}

/// A function that has been checked, with the scopes around it. It is `Send + Sync`, and cheap to make.
#[derive(Clone, Debug)]
pub struct LazyFunction {}

impl LazyFunction {
    /// Builds its tree. Only the guard can make this fail.
    pub fn parse<'a>(&'a self, arena: &'a Arena, guard: &Guard) -> Result<Parsed<'a>, ParseError> {
        todo!()
    }
}
