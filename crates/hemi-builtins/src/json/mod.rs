//! <https://tc39.es/ecma262/#sec-json-object>

mod block;
mod lexer;
mod parse;
mod quote;
mod recent;
mod revive;
mod stringify;

use hemi_vm::spec::{ObjectSpec, method, to_string_tag};
use hemi_vm::{Args, Attributes, Integrity, JsResult, JsString, Kind, Object, PropertyKey, Shape, Value, Vm};

pub static JSON: ObjectSpec = ObjectSpec::object(&[
    method("parse", 2, parse),
    method("stringify", 3, stringify::stringify),
    method("rawJSON", 1, raw_json),
    method("isRawJSON", 1, is_raw_json),
    to_string_tag("JSON"),
]);

/// <https://tc39.es/ecma262/#sec-json.parse>
fn parse(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, reviver) = (args.get(0).to_string(vm)?.flatten(vm), args.get(1));
    let (value, record) = parse::parse(vm, source, reviver.is_callable(vm))?;
    if record.is_none() {
        return Ok(value);
    }
    let (root, key) = wrap(vm, value)?;
    revive::internalize(vm, root, key, reviver, record)
}

/// `{ "": value }` and that key, which a reviver or a replacer sees last or first.
fn wrap(vm: &mut Vm, value: Value) -> JsResult<(Object, PropertyKey)> {
    let (holder, key) = (Object::new(vm), PropertyKey::from_string(vm, JsString::EMPTY));
    holder.create_data_property(vm, key, value).map(|()| (holder, key))
}

/// <https://tc39.es/ecma262/#sec-json.rawjson>
fn raw_json(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let source = args.get(0).to_string(vm)?.flatten(vm);
    let (value, _) = parse::parse(vm, source, false)?;
    if value.is_object() || source.text(vm).trim_start().trim_end().len() != source.text(vm).len() {
        return Err(vm.syntax_error("Invalid value for JSON.rawJSON"));
    }
    let (shape, name) = (Shape::root(vm, None, Kind::RawJson, Object::HEADER, 1), vm.name("rawJSON"));
    let object = Object::with_shape(vm, shape);
    object.init_property(vm, name, source, Attributes::PLAIN);
    object.set_integrity_level(vm, Integrity::Frozen).map(|_| object.into())
}

/// <https://tc39.es/ecma262/#sec-json.israwjson>
fn is_raw_json(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(args.get(0).as_object().is_some_and(|object| object.kind(vm) == Kind::RawJson).into())
}
