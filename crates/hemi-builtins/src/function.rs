//! <https://tc39.es/ecma262/#sec-function-objects>

use hemi_base::TextBuf;
use hemi_vm::spec::{ObjectSpec, Property, computed, function, known, method};
use hemi_vm::{
    Accessor, Args, Attributes, BoundFunction, Builtin, Function, FunctionKind, Intrinsic, JsResult, JsString, Known,
    Value, Vm,
};

pub static FUNCTION: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("Function", 1, |vm, args| create_dynamic(vm, args, FunctionKind::Normal, Known::FunctionPrototype)),
    Known::FunctionPrototype,
    &[],
);

pub static FUNCTION_PROTOTYPE: ObjectSpec = ObjectSpec::function(
    Builtin::new("", 0, |_, _| Ok(Value::UNDEFINED)),
    &[
        known("constructor", Known::Function),
        function("apply", Builtin::forwarding("apply", 2, Intrinsic::FunctionApply)),
        method("bind", 1, bind),
        function("call", Builtin::forwarding("call", 1, Intrinsic::FunctionCall)),
        method("toString", 0, to_string),
        restricted("arguments"),
        restricted("caller"),
        method("@@hasInstance", 1, has_instance).intrinsic(Intrinsic::FunctionHasInstance).with(Attributes::empty()),
    ],
)
.inherits(Some(Known::ObjectPrototype));

/// <https://tc39.es/ecma262/#sec-%throwtypeerror%>
pub static THROW_TYPE_ERROR: ObjectSpec = ObjectSpec::function(Builtin::new("", 0, throw_type_error), &[]).frozen();

/// Old code reads `caller` and `arguments` of sloppy functions, and copes with their absence but not with an error.
fn throw_type_error(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let script = args.this().downcast::<Function>(vm).and_then(|function| function.script(vm));
    if script.is_some_and(|script| script.kind == FunctionKind::Normal && !script.is_strict) {
        return Ok(Value::UNDEFINED);
    }
    Err(vm.type_error(
        "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments \
         objects for calls to them",
    ))
}

/// <https://tc39.es/ecma262/#sec-addrestrictedfunctionproperties>
const fn restricted(key: &'static str) -> Property {
    let make = |vm: &mut Vm| {
        let thrower = vm.known(Known::ThrowTypeError).into();
        Accessor::new(vm, thrower, thrower).into()
    };
    computed(key, make).with(Attributes::ACCESSOR.union(Attributes::CONFIGURABLE))
}

/// <https://tc39.es/ecma262/#sec-createdynamicfunction>
pub(crate) fn create_dynamic(vm: &mut Vm, args: Args, kind: FunctionKind, prototype: Known) -> JsResult<Value> {
    let (mut parameters, last) = (hemi_vm::StringBuilder::default(), args.len().saturating_sub(1));
    for index in 0..last {
        let parameter = args.get(index).to_string(vm)?;
        parameters.text.push_str(if index == 0 { "" } else { "," });
        parameters.push(vm, parameter)?;
    }
    let body = if args.is_empty() { JsString::EMPTY } else { args.get(last).to_string(vm)? };
    vm.reserve(body.len(vm) as usize * 2)?;
    let body = TextBuf::from(body.to_text(vm));
    let function = vm.compile_function(kind, parameters.text.as_text(), body.as_text())?;
    if let Some(new_target) = args.new_target() {
        let prototype = vm.prototype_from_constructor(new_target, prototype)?;
        function.set_prototype_of(vm, Some(prototype))?;
    }
    Ok(function.into())
}

/// <https://tc39.es/ecma262/#sec-function.prototype.bind>
fn bind(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = args.this().downcast(vm).ok_or_else(|| vm.type_error("Bind must be called on a function"))?;
    BoundFunction::new(vm, target, args).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-function.prototype-%symbol.hasinstance%>
fn has_instance(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.get(0).ordinary_instance_of(vm, args.this()).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-function.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let Some(function) = args.this().downcast::<Function>(vm) else {
        return Err(vm.type_error("Function.prototype.toString requires that 'this' be a Function"));
    };
    let native = |name: String| {
        // The text must parse, which it would not with a name like that of RegExp's `$&`.
        let is_spellable = name.chars().all(|c| c.is_alphanumeric() || " $_[].".contains(c));
        TextBuf::from(format!("function {}() {{ [native code] }}", if is_spellable { &name } else { "" }).as_str())
    };
    let text = match function.script(vm) {
        Some(script) if script.is_builtin => native(script.name.as_text().to_string()),
        Some(script) => script.source.text(script.span),
        None => native(function.builtin(vm).map(Builtin::display_name).unwrap_or_default()),
    };
    JsString::new(vm, text.as_text()).map(Value::from)
}
