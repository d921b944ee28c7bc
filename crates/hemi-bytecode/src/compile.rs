//! The entry points: source text in, functions out.

use crate::generator::Unit;
use crate::{Code, Function, FunctionKind, ParseError, Source};
use hemi_base::{Guard, Text};
use hemi_syntax::ast::StmtKind;
use hemi_syntax::{Arena, Environment, Goal, LazyFunction, dynamic_function_source, parse};
use std::sync::Arc;

/// What code in a direct `eval` can see: the scopes around the call, and what is allowed there.
#[derive(Debug)]
pub struct EvalScope(pub(crate) Environment);

/// A classic script. The VM calls it with the global object as `this` and no scope. It returns its completion value.
pub fn compile_script(source: Arc<Source>, guard: &Guard) -> Result<Arc<Function>, ParseError> {
    compile(&source, Goal::Script, guard)
}

/// Code for `eval`. A direct one (with `scope`) is called with the caller's current scope and must find `this`
/// there, unless that is the global object, which the VM passes. An indirect one is called like a script.
pub fn compile_eval(
    source: Arc<Source>,
    scope: Option<&EvalScope>,
    guard: &Guard,
) -> Result<Arc<Function>, ParseError> {
    compile(&source, scope.map_or(Goal::IndirectEval, |scope| Goal::DirectEval(&scope.0)), guard)
}

/// <https://tc39.es/ecma262/#sec-createdynamicfunction>: the function itself, to be closed over no scope.
pub fn compile_dynamic_function(
    kind: FunctionKind,
    parameters: Text,
    body: Text,
    guard: &Guard,
) -> Result<Arc<Function>, ParseError> {
    let is_async = matches!(kind, FunctionKind::Async | FunctionKind::AsyncGenerator);
    let is_generator = matches!(kind, FunctionKind::Generator | FunctionKind::AsyncGenerator);
    let (source, goal) = dynamic_function_source(is_async, is_generator, parameters, body);
    compile(&Arc::new(source), goal, guard)
}

/// The top-level function declarations of a file of builtins, as strict, lazily compiled functions with
/// [`Function::is_builtin`] set. Plain ones are [`FunctionKind::Method`]s, so they are not constructors.
///
/// In them `$call(f, receiver, ...arguments)` is a plain call, `undefined` is itself, and every other free name,
/// including the name of another top-level function, is a [`Constant::Import`](crate::Constant::Import).
pub fn compile_library(source: Arc<Source>, guard: &Guard) -> Result<Vec<Arc<Function>>, ParseError> {
    let arena = Arena::new();
    let parsed = parse(&arena, &source, Goal::StrictScript, guard)?;
    let unit = Unit::new(&source, &parsed.scopes, guard, true);
    let declared = parsed.body.statements.iter().filter_map(|statement| match statement.kind {
        StmtKind::Function { function, .. } => Some(unit.function(function, 0)),
        _ => None,
    });
    declared.collect()
}

fn compile(source: &Arc<Source>, goal: Goal, guard: &Guard) -> Result<Arc<Function>, ParseError> {
    let arena = Arena::new();
    let parsed = parse(&arena, source, goal, guard)?;
    Unit::new(source, &parsed.scopes, guard, false).function(parsed.function, parsed.scopes.outer_level())
}

pub(crate) fn compile_lazy(function: &Function, lazy: &LazyFunction, guard: &Guard) -> Result<Box<Code>, ParseError> {
    // Room for the whole tree of a typical function, in one allocation.
    let arena = Arena::with_capacity(((function.span.end - function.span.start) as usize).min(4096) * 16);
    let parsed = lazy.parse(&arena, guard)?;
    let unit = Unit::new(&function.source, &parsed.scopes, guard, function.is_builtin);
    unit.generate(function, parsed.function.kind, parsed.body, parsed.scopes.outer_level())
}
