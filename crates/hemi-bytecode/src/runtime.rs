//! Operations too rare or too slow to deserve an opcode.

use std::fmt;

/// What `CallRuntime` calls. Each description starts with the registers it reads, and ends with its result if that
/// is not `undefined`. An `index` is the number of a constant, as an integer value.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    /// `(index of Globals)`: checks for conflicts, then declares.
    DeclareGlobals,
    /// `(name, closure, is_eval)`
    InitGlobalFunction,
    /// `(name, value)`: ends the dead zone of a global `let`, `const` or class.
    InitGlobalLexical,
    /// `(name, value)`: the Annex B assignment of a block's function, unless a global lexical has the name.
    SetGlobalBlockFunction,
    /// `(name)` → boolean
    DeleteGlobal,
    /// `(callee)` → whether it is this realm's `eval`.
    IsEval,
    /// `(source, index of EvalScope)` → the completion value.
    DirectEval,
    /// `()` → an object with no prototype, to hold the variables that sloppy `eval` code declares.
    CreateVariableObject,
    /// `(object, name)` → whether `with (object)` binds the name.
    HasWithBinding,

    /// `(arguments, slot of parameter 0, slot of parameter 1, ...)`, one register for each of the function's
    /// parameters: → the object to use instead, with elements tied to slots of the current scope. A slot of
    /// `undefined` leaves one untied.
    MapArguments,
    /// `(arguments, start)` → an array of its elements from `start`, for a rest parameter.
    RestFromArguments,

    /// `(value)` → object
    ToObject,
    /// `(value)` → string, symbol or number
    ToPropertyKey,
    /// `(value)`: the `TypeError` for destructuring `null` or `undefined`.
    RequireObjectCoercible,
    /// `(base, key)` → boolean
    Delete,
    /// `(array, iterable)`: `[...iterable]` in an array literal.
    ArraySpread,
    /// `(target, source)`: `{ ...source }`.
    CopyProperties,
    /// `(source, array of excluded keys)` → the object for `{ ...rest }` in a pattern.
    RestProperties,
    /// `(object, value)`: `{ __proto__: value }`.
    SetLiteralPrototype,

    /// `(constructor closure, heritage or the hole)` → the prototype object.
    CreateClass,
    /// `(object, key, closure)`: a method of a class, which is not enumerable.
    DefineMethod,
    /// `(object, key, closure, enumerable)`
    DefineGetter,
    /// `(object, key, closure, enumerable)`
    DefineSetter,
    /// `(closure, key, prefix)`: names it after a computed key. The prefix is `"get "`, `"set "` or `""`. A class
    /// gets its name before its static members are defined. → closure
    SetFunctionName,
    /// `(description)` → a private name. A class with private methods uses one as its brand.
    CreatePrivateName,
    /// `(prototype of the home object, key, this)` → `super[key]`
    GetSuper,
    /// `(prototype of the home object, key, this, value)` → value
    SetSuper,

    /// `(message)`
    ThrowTypeError,
    /// `(message)`
    ThrowReferenceError,
    /// `(value)`: a derived constructor ends with a primitive, or with the hole as `this`. The error is the caller's.
    ThrowConstructorResult,
    /// `(value)`: throws unless it is an object. → value
    CheckIteratorResult,
    /// `(iterator, its second register)`: calls `return` after a throw, and ignores the outcome.
    IteratorCloseQuietly,
    /// `(iterable)` → its iterator object, for `yield*`.
    GetSyncIterator,
    /// `(iterable)` → its async iterator object.
    GetAsyncIterator,

    /// `()` → the generator or async generator for this call. `Suspend` and `Return` hand it to the caller.
    /// A generator that is closed before it starts is not resumed.
    CreateGenerator,
    /// `()` → the coroutine for this call of an async function.
    CreateAsyncFunction,
    /// `(coroutine, value)`: arranges to resume when the value settles. `Suspend` and `Return` follow.
    /// → the async function's promise
    Await,
    /// `(coroutine, value)` → the async function's promise
    AsyncResolve,
    /// `(coroutine, exception)` → the async function's promise
    AsyncReject,
    /// `(coroutine, result)`: the `Suspend` and `Return` that follow yield an iterator result as it is, for `yield*`.
    /// Without this they yield `acc` in a new result. An async generator always does that, and its code awaits what
    /// it yields, returns or is sent by `return()`. → result
    YieldResult,
    /// `(coroutine)` → the [`ResumeMode`] as an integer, for `yield*`.
    ResumeMode,
    /// `(coroutine)` → the value sent, for `yield*`.
    ResumeValue,
    /// `(specifier, options)` → promise
    DynamicImport,
    /// `(module)` → `import.meta`
    ImportMeta,
    /// `(module, slot, value)`: passes on the value that was just stored to an exported variable. → value
    PublishExport,

    /// `(value, is_async)` → the function that disposes of it, or for a nullish value `undefined`, or if async `null`.
    GetDisposeMethod,
    /// `(error, earlier error)` → a `SuppressedError`
    SuppressError,
}

impl Runtime {
    /// How many registers it reads, in a function with so many parameters.
    pub fn arity(self, parameter_count: u16) -> u16 {
        use Runtime::*;
        match self {
            CreateVariableObject | CreateGenerator | CreateAsyncFunction => 0,
            DeclareGlobals
            | DeleteGlobal
            | IsEval
            | ToObject
            | ToPropertyKey
            | RequireObjectCoercible
            | CreatePrivateName
            | ThrowTypeError
            | ThrowReferenceError
            | CheckIteratorResult
            | GetSyncIterator
            | GetAsyncIterator
            | ResumeMode
            | ResumeValue
            | ThrowConstructorResult
            | ImportMeta => 1,
            InitGlobalLexical
            | SetGlobalBlockFunction
            | DirectEval
            | HasWithBinding
            | RestFromArguments
            | Delete
            | ArraySpread
            | CopyProperties
            | RestProperties
            | SetLiteralPrototype
            | CreateClass
            | IteratorCloseQuietly
            | Await
            | AsyncResolve
            | AsyncReject
            | YieldResult
            | GetDisposeMethod
            | SuppressError
            | DynamicImport => 2,
            InitGlobalFunction | DefineMethod | SetFunctionName | GetSuper | PublishExport => 3,
            DefineGetter | DefineSetter | SetSuper => 4,
            MapArguments => 1 + parameter_count,
        }
    }
}

/// How a coroutine was resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResumeMode {
    Next = 0,
    Throw = 1,
    Return = 2,
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
