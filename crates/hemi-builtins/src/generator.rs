//! Generators, async functions and async generators: their constructors and prototypes. The VM's [`Coroutine`] runs
//! them.

use crate::function::create_dynamic;
use hemi_vm::spec::{ObjectSpec, Property, function, known, method, to_string_tag};
use hemi_vm::{Args, Attributes, Builtin, Coroutine, FunctionKind, JsResult, Known, Promise, ResumeMode, Value, Vm};

/// A link between the intrinsics of this file, which unlike others is not writable.
const fn link(key: &'static str, object: Known) -> Property {
    known(key, object).with(Attributes::CONFIGURABLE)
}

macro_rules! function_constructor {
    ($name:literal, $kind:ident, $prototype:ident) => {
        ObjectSpec::constructor(
            Builtin::new($name, 1, |vm, args| create_dynamic(vm, args, FunctionKind::$kind, Known::$prototype)),
            Known::$prototype,
            &[],
        )
        .inherits(Some(Known::Function))
    };
}

pub static GENERATOR_FUNCTION: ObjectSpec =
    function_constructor!("GeneratorFunction", Generator, GeneratorFunctionPrototype);
pub static ASYNC_FUNCTION: ObjectSpec = function_constructor!("AsyncFunction", Async, AsyncFunctionPrototype);
pub static ASYNC_GENERATOR_FUNCTION: ObjectSpec =
    function_constructor!("AsyncGeneratorFunction", AsyncGenerator, AsyncGeneratorFunctionPrototype);

pub static GENERATOR_FUNCTION_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    link("prototype", Known::GeneratorPrototype),
    link("constructor", Known::GeneratorFunction),
    to_string_tag("GeneratorFunction"),
])
.inherits(Some(Known::FunctionPrototype));

pub static ASYNC_FUNCTION_PROTOTYPE: ObjectSpec =
    ObjectSpec::object(&[link("constructor", Known::AsyncFunction), to_string_tag("AsyncFunction")])
        .inherits(Some(Known::FunctionPrototype));

pub static ASYNC_GENERATOR_FUNCTION_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    link("prototype", Known::AsyncGeneratorPrototype),
    link("constructor", Known::AsyncGeneratorFunction),
    to_string_tag("AsyncGeneratorFunction"),
])
.inherits(Some(Known::FunctionPrototype));

/// <https://tc39.es/ecma262/#sec-properties-of-generator-prototype>
pub static GENERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    link("constructor", Known::GeneratorFunctionPrototype),
    function("next", Builtin::new("next", 1, |vm, args| send(vm, args, ResumeMode::Next)).with_step(step)),
    method("return", 1, |vm, args| send(vm, args, ResumeMode::Return)),
    method("throw", 1, |vm, args| send(vm, args, ResumeMode::Throw)),
    to_string_tag("Generator"),
])
.inherits(Some(Known::IteratorPrototype));

/// <https://tc39.es/ecma262/#sec-properties-of-asyncgenerator-prototype>
pub static ASYNC_GENERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    link("constructor", Known::AsyncGeneratorFunctionPrototype),
    method("next", 1, |vm, args| request(vm, args, ResumeMode::Next)),
    method("return", 1, |vm, args| request(vm, args, ResumeMode::Return)),
    method("throw", 1, |vm, args| request(vm, args, ResumeMode::Throw)),
    to_string_tag("AsyncGenerator"),
])
.inherits(Some(Known::AsyncIteratorPrototype));

#[cold]
fn wrong_receiver<T>(vm: &mut Vm, class: &str, mode: ResumeMode, this: Value) -> JsResult<T> {
    let method = match mode {
        ResumeMode::Next => "next",
        ResumeMode::Return => "return",
        ResumeMode::Throw => "throw",
    };
    Err(vm.incompatible_receiver(&format!("[{class}].prototype.{method}"), this))
}

#[inline]
fn this_generator(vm: &mut Vm, this: Value, mode: ResumeMode) -> JsResult<Coroutine> {
    this.downcast(vm).map_or_else(|| wrong_receiver(vm, "Generator", mode, this), Ok)
}

#[inline]
fn send(vm: &mut Vm, args: Args, mode: ResumeMode) -> JsResult<Value> {
    this_generator(vm, args.this(), mode)?.send(vm, mode, args.get(0))
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    this_generator(vm, this, ResumeMode::Next)?.step(vm)
}

fn request(vm: &mut Vm, args: Args, mode: ResumeMode) -> JsResult<Value> {
    let requested = Coroutine::request(vm, args.this(), mode, args.get(0))?;
    let requested = requested.map_or_else(|| wrong_receiver(vm, "AsyncGenerator", mode, args.this()), Ok);
    let promise = vm.catch(requested)?.unwrap_or_else(|error| {
        let promise = Promise::new(vm);
        promise.reject(vm, error);
        promise
    });
    Ok(promise.into())
}
