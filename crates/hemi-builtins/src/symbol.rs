//! <https://tc39.es/ecma262/#sec-symbol-objects>

use hemi_base::TextBuf;
use hemi_vm::spec::{ObjectSpec, getter, known, method, symbol_constant, to_string_tag};
use hemi_vm::{Args, Attributes, Builtin, HashedKey, JsResult, JsString, Known, Symbol, Value, Vm, symbol};

pub static SYMBOL: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("Symbol", 0, construct),
    Known::SymbolPrototype,
    &[
        method("for", 1, registered),
        method("keyFor", 1, key_for),
        symbol_constant("asyncIterator", symbol::ASYNC_ITERATOR),
        symbol_constant("hasInstance", symbol::HAS_INSTANCE),
        symbol_constant("isConcatSpreadable", symbol::IS_CONCAT_SPREADABLE),
        symbol_constant("iterator", symbol::ITERATOR),
        symbol_constant("matchAll", symbol::MATCH_ALL),
        symbol_constant("match", symbol::MATCH),
        symbol_constant("replace", symbol::REPLACE),
        symbol_constant("search", symbol::SEARCH),
        symbol_constant("species", symbol::SPECIES),
        symbol_constant("split", symbol::SPLIT),
        symbol_constant("toPrimitive", symbol::TO_PRIMITIVE),
        symbol_constant("toStringTag", symbol::TO_STRING_TAG),
        symbol_constant("unscopables", symbol::UNSCOPABLES),
        symbol_constant("dispose", symbol::DISPOSE),
        symbol_constant("asyncDispose", symbol::ASYNC_DISPOSE),
    ],
);

pub static SYMBOL_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::Symbol),
    method("toString", 0, to_string),
    method("valueOf", 0, |vm, args| this_symbol(vm, args, ".valueOf").map(Value::from)),
    getter("description", |vm, args| Ok(description(this_symbol(vm, args, ".description")?, vm))),
    to_string_tag("Symbol"),
    method("@@toPrimitive", 1, |vm, args| this_symbol(vm, args, " [ @@toPrimitive ]").map(Value::from))
        .with(Attributes::CONFIGURABLE),
]);

/// <https://tc39.es/ecma262/#sec-symbol-description>
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.new_target().is_some() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    let description = (!args.get(0).is_undefined()).then(|| args.get(0).to_string(vm)).transpose()?;
    Ok(Symbol::new(vm, description).into())
}

/// <https://tc39.es/ecma262/#sec-symbol.for>
fn registered(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let description = args.get(0).to_string(vm)?;
    let (key, registry) = (HashedKey::new(vm, description.into()), vm.symbol_registry());
    if let Some(entry) = registry.find(vm, key) {
        return Ok(registry.value(vm, entry));
    }
    let symbol = Symbol::new(vm, Some(description));
    symbol.set_registered(vm, true);
    let registry = registry.insert_new(vm, key, symbol.into());
    vm.set_symbol_registry(registry);
    Ok(symbol.into())
}

/// <https://tc39.es/ecma262/#sec-symbol.keyfor>
fn key_for(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let symbol = args.get(0).as_symbol().ok_or_else(|| vm.type_error_about("{} is not a symbol", args.get(0)))?;
    Ok(if symbol.is_registered(vm) { description(symbol, vm) } else { Value::UNDEFINED })
}

/// <https://tc39.es/ecma262/#sec-thissymbolvalue>
fn this_symbol(vm: &mut Vm, args: Args, method: &str) -> JsResult<Symbol> {
    let symbol = args.this().unwrapped(vm).as_symbol();
    symbol.ok_or_else(|| vm.type_error(format_args!("Symbol.prototype{method} requires that 'this' be a Symbol")))
}

fn description(symbol: Symbol, vm: &mut Vm) -> Value {
    symbol.description(vm).map_or(Value::UNDEFINED, Value::from)
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let symbol = this_symbol(vm, args, ".toString")?;
    descriptive_string(vm, symbol).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-symboldescriptivestring>
pub(crate) fn descriptive_string(vm: &mut Vm, symbol: Symbol) -> JsResult<JsString> {
    let mut text = TextBuf::from("Symbol(");
    text.push_text(symbol.description(vm).unwrap_or(JsString::EMPTY).to_text(vm));
    text.push_str(")");
    JsString::new(vm, text.as_text())
}
