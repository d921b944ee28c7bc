//! The ways into the parser.

use crate::ast::{Body, Function, Module};
use crate::atoms::Atoms;
use crate::parser::Parser;
use crate::saved::Saved;
use crate::{Arena, Environment, ParseError, Scopes, Source, Span};
use hemi_base::{Guard, Text, TextBuf};
use std::borrow::Cow;
use std::fmt;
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
    /// Only for [`Goal::Module`].
    pub module: Option<&'a Module<'a>>,
    pub scopes: Scopes,
}

/// Checks all of `source`, and builds the tree of its top level.
pub fn parse<'a>(
    arena: &'a Arena,
    source: &'a Arc<Source>,
    goal: Goal,
    guard: &Guard,
) -> Result<Parsed<'a>, ParseError> {
    if source.bytes().len() > Source::MAX_LEN {
        return Err(ParseError::syntax("Source is too long", Span::default()));
    }
    let saved = Saved { atoms: Atoms::for_source(source.bytes().len()), ..Saved::default() };
    let mut parser = Parser::new(arena, source.bytes(), Cow::Owned(saved), goal.context(), guard);
    let tree = parser.program(goal);
    let environment = if let Goal::DirectEval(environment) = goal { environment } else { &Environment::default() };
    parser.finish(tree, source, None, environment)
}

/// The source text of <https://tc39.es/ecma262/#sec-createdynamicfunction>, and the goal to parse it with.
pub fn dynamic_function_source(
    is_async: bool,
    is_generator: bool,
    parameters: Text,
    body: Text,
) -> (Source, Goal<'static>) {
    let mut text = TextBuf::from(if is_async { "async function" } else { "function" });
    text.push_str(if is_generator { "* anonymous(" } else { " anonymous(" });
    text.push_text(parameters);
    text.push_str("\n)");
    let parameters_end = text.as_text().to_wtf8().len() as u32;
    text.push_str(" {\n");
    text.push_text(body);
    text.push_str("\n}");
    (Source::from_text("<anonymous>", text.as_text()), Goal::DynamicFunction { parameters_end })
}

/// A function that has been checked, with the scopes around it. It is `Send + Sync`, and cheap to make.
#[derive(Clone)]
pub struct LazyFunction {
    pub(crate) source: Arc<Source>,
    pub(crate) saved: Arc<Saved>,
    pub(crate) index: u32,
    pub(crate) environment: Environment,
}

impl LazyFunction {
    /// Builds its tree. Only the guard can make this fail.
    pub fn parse<'a>(&'a self, arena: &'a Arena, guard: &Guard) -> Result<Parsed<'a>, ParseError> {
        let mut parser =
            Parser::new(arena, self.source.bytes(), Cow::Borrowed(&self.saved), self.environment.context, guard);
        let tree = parser.lazy_function(self.index);
        parser.finish(tree, &self.source, Some(&self.saved), &self.environment)
    }
}

impl fmt::Debug for LazyFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.saved.functions[self.index as usize].fmt(f)
    }
}
