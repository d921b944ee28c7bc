//! <https://tc39.es/ecma262/#sec-properties-of-the-object-prototype-object>

use super::{prototype_of, require_coercible, set_prototype_or_throw};
use hemi_base::TextBuf;
use hemi_vm::spec::{ObjectSpec, accessor, known, method};
use hemi_vm::{Accessor, Args, Descriptor, JsResult, JsString, Kind, Known, Name, Object, Value, Vm, atom, symbol};

pub static OBJECT_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::Object),
    method("__defineGetter__", 2, |vm, args| define_accessor(vm, args, true)),
    method("__defineSetter__", 2, |vm, args| define_accessor(vm, args, false)),
    method("hasOwnProperty", 1, has_own_property).intrinsic(hemi_vm::Intrinsic::HasOwnProperty),
    method("__lookupGetter__", 1, |vm, args| look_up_accessor(vm, args, Accessor::getter)),
    method("__lookupSetter__", 1, |vm, args| look_up_accessor(vm, args, Accessor::setter)),
    method("isPrototypeOf", 1, is_prototype_of),
    method("propertyIsEnumerable", 1, property_is_enumerable),
    method("toString", 0, to_string),
    method("valueOf", 0, |vm, args| args.this().to_object(vm).map(Value::from)),
    accessor("__proto__", |vm, args| prototype_of(vm, args.this()), set_proto),
    method("toLocaleString", 0, to_locale_string),
])
.inherits(None);

/// <https://tc39.es/ecma262/#sec-object.prototype.hasownproperty>
fn has_own_property(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let key = args.get(0).to_property_key(vm)?;
    args.this().to_object(vm)?.has_own_property(vm, key).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.isprototypeof>
fn is_prototype_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let Some(object) = args.get(0).as_object() else { return Ok(Value::FALSE) };
    let ancestor = args.this().to_object(vm)?;
    object.inherits_from(vm, ancestor).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.propertyisenumerable>
fn property_is_enumerable(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let key = args.get(0).to_property_key(vm)?;
    args.this().to_object(vm)?.is_enumerable(vm, key).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.tolocalestring>
fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    require_coercible(vm, args.this(), "Object.prototype.toLocaleString")?;
    args.this().invoke(vm, atom::TO_STRING, &[])
}

/// <https://tc39.es/ecma262/#sec-object.prototype.tostring>
///
/// Libraries compare the result with literals to tell types apart, so the usual ones are atoms.
fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = match args.this() {
        Value::UNDEFINED => return Ok(atom::UNDEFINED_TAG.string().into()),
        Value::NULL => return Ok(atom::NULL_TAG.string().into()),
        this => this.to_object(vm)?,
    };
    let builtin_tag = builtin_tag(vm, object)?;
    let Some(tag) = object.get(vm, symbol::TO_STRING_TAG)?.as_string() else { return Ok(builtin_tag.string().into()) };
    let mut text = TextBuf::from("[object ");
    text.push_text(tag.to_text(vm));
    text.push_str("]");
    JsString::new(vm, text.as_text()).map(Value::from)
}

fn builtin_tag(vm: &mut Vm, object: Object) -> JsResult<Name> {
    let value = Value::from(object);
    Ok(match object.kind(vm) {
        Kind::Array | Kind::Proxy | Kind::CallableProxy if value.is_array(vm)? => atom::ARRAY_TAG,
        Kind::Arguments | Kind::MappedArguments => atom::ARGUMENTS_TAG,
        kind if kind.is_callable() => atom::FUNCTION_TAG,
        Kind::Error => atom::ERROR_TAG,
        Kind::Wrapper if value.unwrapped(vm).as_bool().is_some() => atom::BOOLEAN_TAG,
        Kind::Wrapper if value.unwrapped(vm).is_number() => atom::NUMBER_TAG,
        Kind::StringObject => atom::STRING_TAG,
        Kind::Date => atom::DATE_TAG,
        Kind::RegExp => atom::REGEXP_TAG,
        _ => atom::OBJECT_TAG,
    })
}

/// <https://tc39.es/ecma262/#sec-set-object.prototype.__proto__>
fn set_proto(vm: &mut Vm, args: Args) -> JsResult<Value> {
    require_coercible(vm, args.this(), "set Object.prototype.__proto__")?;
    let prototype = args.get(0);
    if let Some(object) = args.this().as_object().filter(|_| prototype.is_object() || prototype.is_null()) {
        set_prototype_or_throw(vm, object, prototype.as_object())?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__defineGetter__> and `__defineSetter__`.
fn define_accessor(vm: &mut Vm, args: Args, is_getter: bool) -> JsResult<Value> {
    let (object, function) = (args.this().to_object(vm)?, args.get(1));
    if !function.is_callable(vm) {
        let half = if is_getter { "Getter" } else { "Setter" };
        return Err(vm.type_error(format_args!("Object.prototype.__define{half}__: Expecting function")));
    }
    let (get, set) = (is_getter.then_some(function), (!is_getter).then_some(function));
    let descriptor = Descriptor { get, set, enumerable: Some(true), configurable: Some(true), ..Descriptor::default() };
    let key = args.get(0).to_property_key(vm)?;
    object.define_or_throw(vm, key, descriptor).map(|()| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__lookupGetter__> and `__lookupSetter__`.
fn look_up_accessor(vm: &mut Vm, args: Args, half: fn(Accessor, &Vm) -> Value) -> JsResult<Value> {
    let (mut next, key) = (Some(args.this().to_object(vm)?), args.get(0).to_property_key(vm)?);
    while let Some(object) = next {
        vm.poll()?;
        if let Some(property) = object.get_own_property(vm, key)? {
            return Ok(property.accessor().map_or(Value::UNDEFINED, |accessor| half(accessor, vm)));
        }
        next = object.get_prototype_of(vm)?;
    }
    Ok(Value::UNDEFINED)
}
