//! <https://tc39.es/ecma262/#sec-global-object>. The VM adds `globalThis`.

mod uri;

use hemi_base::number::{from_binary_digits, parse_decimal_prefix};
use hemi_base::{CodeUnit, Text, with_units};
use hemi_vm::spec::{ObjectSpec, Property, computed, constant, known, method};
use hemi_vm::{Args, Attributes, Builtin, JsResult, Known, Value, Vm};

pub static GLOBALS: &[Property] = &[
    known("Object", Known::Object),
    known("Function", Known::Function),
    known("Array", Known::Array),
    known("Number", Known::Number),
    known("parseFloat", Known::ParseFloat),
    known("parseInt", Known::ParseInt),
    constant("Infinity", f64::INFINITY),
    constant("NaN", f64::NAN),
    computed("undefined", |_| Value::UNDEFINED).with(Attributes::empty()),
    known("Boolean", Known::Boolean),
    known("String", Known::String),
    known("Symbol", Known::Symbol),
    known("Date", Known::Date),
    known("Promise", Known::Promise),
    known("RegExp", Known::RegExp),
    known("Error", Known::Error),
    known("AggregateError", Known::AggregateError),
    known("EvalError", Known::EvalError),
    known("RangeError", Known::RangeError),
    known("ReferenceError", Known::ReferenceError),
    known("SyntaxError", Known::SyntaxError),
    known("TypeError", Known::TypeError),
    known("URIError", Known::UriError),
    known("SuppressedError", Known::SuppressedError),
    known("DisposableStack", Known::DisposableStack),
    known("AsyncDisposableStack", Known::AsyncDisposableStack),
    known("JSON", Known::Json),
    known("Math", Known::Math),
    known("ArrayBuffer", Known::ArrayBuffer),
    known("SharedArrayBuffer", Known::SharedArrayBuffer),
    known("Atomics", Known::Atomics),
    known("Uint8Array", Known::Uint8Array),
    known("Int8Array", Known::Int8Array),
    known("Uint16Array", Known::Uint16Array),
    known("Int16Array", Known::Int16Array),
    known("Uint32Array", Known::Uint32Array),
    known("Int32Array", Known::Int32Array),
    known("BigUint64Array", Known::BigUint64Array),
    known("BigInt64Array", Known::BigInt64Array),
    known("Uint8ClampedArray", Known::Uint8ClampedArray),
    known("Float16Array", Known::Float16Array),
    known("Float32Array", Known::Float32Array),
    known("Float64Array", Known::Float64Array),
    known("DataView", Known::DataView),
    known("Map", Known::Map),
    known("BigInt", Known::BigInt),
    known("Set", Known::Set),
    known("Iterator", Known::Iterator),
    known("WeakMap", Known::WeakMap),
    known("WeakSet", Known::WeakSet),
    known("WeakRef", Known::WeakRef),
    known("FinalizationRegistry", Known::FinalizationRegistry),
    known("Proxy", Known::Proxy),
    known("Reflect", Known::Reflect),
    method("decodeURI", 1, uri::decode_uri),
    method("decodeURIComponent", 1, uri::decode_uri_component),
    method("encodeURI", 1, uri::encode_uri),
    method("encodeURIComponent", 1, uri::encode_uri_component),
    method("escape", 1, uri::escape),
    method("unescape", 1, uri::unescape),
    known("eval", Known::Eval),
    method("isFinite", 1, |vm, args| Ok(args.get(0).to_number(vm)?.is_finite().into())),
    method("isNaN", 1, |vm, args| Ok(args.get(0).to_number(vm)?.is_nan().into())),
];

/// A direct `eval` never gets here.
pub static EVAL: ObjectSpec =
    ObjectSpec::function(Builtin::new("eval", 1, |vm, args| vm.indirect_eval(args.get(0))), &[]);
pub static PARSE_INT: ObjectSpec = ObjectSpec::function(Builtin::new("parseInt", 2, parse_int), &[]);
pub static PARSE_FLOAT: ObjectSpec = ObjectSpec::function(Builtin::new("parseFloat", 1, parse_float), &[]);

/// <https://tc39.es/ecma262/#sec-parsefloat-string>
fn parse_float(vm: &mut Vm, args: Args) -> JsResult<Value> {
    // A number's text reads back as that number, but for the sign of zero.
    if let Some(number) = args.get(0).as_number() {
        return Ok((number + 0.0).into());
    }
    let text = args.get(0).to_string(vm)?.to_text(vm);
    Ok(parse_decimal_prefix(text.trim_start()).map_or(Value::NAN, |(number, _)| number.into()))
}

/// <https://tc39.es/ecma262/#sec-parseint-string-radix>
fn parse_int(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (input, radix) = (args.get(0), args.get(1));
    let is_decimal = radix.is_undefined() || radix == Value::int(10);
    // Numbers of this size print without an exponent, so parsing stops at their point.
    if let Some(number) = input.as_number().filter(|number| is_decimal && (1.0..1e21).contains(&number.abs())) {
        return Ok(number.trunc().into());
    }
    let string = input.to_string(vm)?;
    let radix = if radix.is_undefined() { 0 } else { radix.to_uint32(vm)? };
    Ok(parse_signed_integer(string.to_text(vm).trim_start(), radix).map_or(Value::NAN, Value::from))
}

/// A `radix` of zero leaves the choice between 10 and 16 to the text.
#[inline(always)]
fn parse_signed_integer(text: Text, mut radix: u32) -> Option<f64> {
    let is_at = |index, wanted: u8| text.get(index) == Some(wanted.into());
    let mut start = usize::from(is_at(0, b'-') || is_at(0, b'+'));
    if matches!(radix, 0 | 16) && is_at(start, b'0') && (is_at(start + 1, b'x') || is_at(start + 1, b'X')) {
        (start, radix) = (start + 2, 16);
    }
    let radix = Some(if radix == 0 { 10 } else { radix }).filter(|radix| (2..=36).contains(radix))?;
    let magnitude = with_units!(text, |units| parse_digits(&units[start..], radix));
    magnitude.map(|magnitude| if is_at(0, b'-') { -magnitude } else { magnitude })
}

fn parse_digits<U: CodeUnit>(units: &[U], radix: u32) -> Option<f64> {
    let digits = units.iter().map_while(|&unit| char::from_u32(unit.into())?.to_digit(radix));
    let (count, sum) =
        digits.clone().fold((0, 0.0), |(count, sum), digit| (count + 1, sum * f64::from(radix) + f64::from(digit)));
    // Beyond 53 bits the sum has been rounded more than once, which only the rare radixes may be.
    match radix {
        _ if count == 0 => None,
        _ if sum < (1u64 << 53) as f64 => Some(sum),
        10 => parse_decimal_prefix(U::text(&units[..count])).map(|(number, _)| number),
        2 | 4 | 8 | 16 | 32 => Some(from_binary_digits(digits, radix.ilog2())),
        _ => Some(sum),
    }
}
