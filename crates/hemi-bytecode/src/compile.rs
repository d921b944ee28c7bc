//! The entry points: source text in, functions out.

use crate::{Function, FunctionKind, ParseError, Source};
use hemi_base::{Guard, Text};
use std::sync::Arc;

/// What code in a direct `eval` can see: the scopes around the call, and what is allowed there.
#[derive(Debug)]
pub struct EvalScope {}

/// A classic script. The VM calls it with the global object as `this` and no scope. It returns its completion value.
pub fn compile_script(_source: Arc<Source>, _guard: &Guard) -> Result<Arc<Function>, ParseError> {
    todo!()
}

/// Code for `eval`. A direct one (with `scope`) is called with the caller's current scope and must find `this`
/// there, unless that is the global object, which the VM passes. An indirect one is called like a script.
pub fn compile_eval(
    _source: Arc<Source>,
    _scope: Option<&EvalScope>,
    _guard: &Guard,
) -> Result<Arc<Function>, ParseError> {
    todo!()
}

/// <https://tc39.es/ecma262/#sec-createdynamicfunction>: the function itself, to be closed over no scope.
pub fn compile_dynamic_function(
    _kind: FunctionKind,
    _parameters: Text,
    _body: Text,
    _guard: &Guard,
) -> Result<Arc<Function>, ParseError> {
    todo!()
}

/// The top-level function declarations of a file of builtins, as strict, lazily compiled functions with
/// [`Function::is_builtin`] set. Plain ones are [`FunctionKind::Method`]s, so they are not constructors.
///
/// In them `$call(f, receiver, ...arguments)` is a plain call, `undefined` is itself, and every other free name,
/// including the name of another top-level function, is a [`Constant::Import`](crate::Constant::Import).
pub fn compile_library(_source: Arc<Source>, _guard: &Guard) -> Result<Vec<Arc<Function>>, ParseError> {
    todo!()
}
