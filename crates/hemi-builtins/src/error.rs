//! <https://tc39.es/ecma262/#sec-error-objects>, with V8's `captureStackTrace` and `stackTraceLimit`.

mod stack;

pub use stack::{CALL_SITE, CALL_SITE_PROTOTYPE, STACK_GETTER, STACK_SETTER};

use hemi_vm::spec::{ObjectSpec, constant, known, method, text};
use hemi_vm::{
    Args, Array, Attributes, Builtin, ErrorType, IteratorRecord, JsResult, JsString, Kind, Known, Name, Object, Value,
    Vm, atom,
};

pub static ERROR: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("Error", 1, |vm, args| native(vm, args, Known::ErrorPrototype).map(Value::from)),
    Known::ErrorPrototype,
    &[
        method("captureStackTrace", 2, capture_stack_trace),
        method("isError", 1, |vm, args| {
            Ok(args.get(0).as_object().is_some_and(|it| it.kind(vm) == Kind::Error).into())
        }),
        constant("stackTraceLimit", 10.0).with(Attributes::PLAIN),
    ],
);

pub static ERROR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::Error),
    text("name", "Error"),
    text("message", ""),
    method("toString", 0, to_string),
]);

/// Declares the constructor and the prototype of each error type that derives from `Error`.
macro_rules! derived_errors {
    ($($name:literal, $length:literal, $construct:expr =>
        $constructor:ident: $id:ident, $prototype:ident: $prototype_id:ident;)*) => {$(
        pub static $constructor: ObjectSpec = ObjectSpec::constructor(
            Builtin::new($name, $length, |vm, args| $construct(vm, args, Known::$prototype_id).map(Value::from)),
            Known::$prototype_id,
            &[],
        )
        .inherits(Some(Known::Error));

        pub static $prototype: ObjectSpec =
            ObjectSpec::object(&[known("constructor", Known::$id), text("name", $name), text("message", "")])
                .inherits(Some(Known::ErrorPrototype));
    )*};
}

derived_errors! {
    "EvalError", 1, native => EVAL_ERROR: EvalError, EVAL_ERROR_PROTOTYPE: EvalErrorPrototype;
    "RangeError", 1, native => RANGE_ERROR: RangeError, RANGE_ERROR_PROTOTYPE: RangeErrorPrototype;
    "ReferenceError", 1, native => REFERENCE_ERROR: ReferenceError, REFERENCE_ERROR_PROTOTYPE: ReferenceErrorPrototype;
    "SyntaxError", 1, native => SYNTAX_ERROR: SyntaxError, SYNTAX_ERROR_PROTOTYPE: SyntaxErrorPrototype;
    "TypeError", 1, native => TYPE_ERROR: TypeError, TYPE_ERROR_PROTOTYPE: TypeErrorPrototype;
    "URIError", 1, native => URI_ERROR: UriError, URI_ERROR_PROTOTYPE: UriErrorPrototype;
    "AggregateError", 2, aggregate =>
        AGGREGATE_ERROR: AggregateError, AGGREGATE_ERROR_PROTOTYPE: AggregateErrorPrototype;
    "SuppressedError", 3, suppressed =>
        SUPPRESSED_ERROR: SuppressedError, SUPPRESSED_ERROR_PROTOTYPE: SuppressedErrorPrototype;
}

/// <https://tc39.es/ecma262/#sec-error-message>
fn construct(vm: &mut Vm, args: Args, prototype: Known, message: Value, options: Value) -> JsResult<Object> {
    let new_target = args.new_target().unwrap_or(*args.callee());
    let shape = vm.shape_from_constructor(new_target, prototype, Kind::Error, Object::HEADER)?;
    let message = (!message.is_undefined()).then(|| message.to_string(vm)).transpose()?;
    // The trace starts where `new` was written, so it leaves out the constructors of subclasses.
    let skipped = if new_target.kind(vm) == Kind::Closure { new_target } else { *args.callee() };
    let error = vm.new_error_with_shape(shape, message.map(Value::from), Some(skipped.into()));
    if let Some(options) = options.as_object()
        && options.has_property(vm, atom::CAUSE)?
    {
        let cause = options.get(vm, atom::CAUSE)?;
        error.init_property(vm, atom::CAUSE, cause, Attributes::HIDDEN);
    }
    Ok(error)
}

/// <https://tc39.es/ecma262/#sec-nativeerror>
fn native(vm: &mut Vm, args: Args, prototype: Known) -> JsResult<Object> {
    construct(vm, args, prototype, args.get(0), args.get(1))
}

/// <https://tc39.es/ecma262/#sec-aggregate-error>
fn aggregate(vm: &mut Vm, args: Args, prototype: Known) -> JsResult<Object> {
    let (error, errors) = (construct(vm, args, prototype, args.get(1), args.get(2))?, Array::new(vm));
    IteratorRecord::new(vm, args.get(0))?.append_to(vm, errors)?;
    error.init_property(vm, atom::ERRORS, errors, Attributes::HIDDEN);
    Ok(error)
}

/// <https://tc39.es/ecma262/#sec-suppressederror>
fn suppressed(vm: &mut Vm, args: Args, prototype: Known) -> JsResult<Object> {
    let error = construct(vm, args, prototype, args.get(2), Value::UNDEFINED)?;
    Ok(vm.init_suppressed_error(error, args.get(0), args.get(1)))
}

pub(crate) fn new_aggregate_error(vm: &mut Vm, errors: Array, message: &str) -> Object {
    let error = vm.new_error(ErrorType::Aggregate, message);
    error.init_property(vm, atom::ERRORS, errors, Attributes::HIDDEN);
    error
}

/// <https://v8.dev/docs/stack-trace-api>
fn capture_stack_trace(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = args.get(0).as_object().filter(|object| !object.kind(vm).is_proxy());
    let object = object.ok_or_else(|| vm.type_error_about("Invalid argument {}", args.get(0)))?;
    let skipped = if args.get(1).is_callable(vm) { args.get(1) } else { args.callee().into() };
    vm.install_stack(object, skipped).map(|()| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-error.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let error = args.this().as_object();
    let error = error.ok_or_else(|| vm.incompatible_receiver("Error.prototype.toString", args.this()))?;
    describe(vm, error).map(Value::from)
}

fn describe(vm: &mut Vm, error: Object) -> JsResult<JsString> {
    let mut part = |name: Name, default: &str| -> JsResult<JsString> {
        let value = error.get(vm, name)?;
        if value.is_undefined() { Ok(vm.string(default)) } else { value.to_string(vm) }
    };
    let (name, message) = (part(atom::NAME, "Error")?, part(atom::MESSAGE, "")?);
    let separator = vm.string(if name.is_empty(vm) || message.is_empty(vm) { "" } else { ": " });
    name.concat(vm, separator)?.concat(vm, message)
}
