//! <https://tc39.es/ecma262/#sec-number-objects>

mod format;

pub(crate) use format::group_thousands;
use hemi_base::number::MAX_SAFE_INTEGER;
use hemi_vm::spec::{ObjectSpec, constant, known, method};
use hemi_vm::{Args, Builtin, JsResult, Known, Value, Vm, Wrapper};

const MAX_SAFE: f64 = MAX_SAFE_INTEGER as f64;

pub static NUMBER: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("Number", 1, construct),
    Known::NumberPrototype,
    &[
        method("isFinite", 1, |_, args| test(args, f64::is_finite)),
        method("isInteger", 1, |_, args| test(args, is_integer)),
        method("isNaN", 1, |_, args| test(args, f64::is_nan)),
        method("isSafeInteger", 1, |_, args| test(args, |x| x.abs() <= MAX_SAFE && is_integer(x))),
        known("parseFloat", Known::ParseFloat),
        known("parseInt", Known::ParseInt),
        constant("MAX_VALUE", f64::MAX),
        constant("MIN_VALUE", f64::from_bits(1)),
        constant("NaN", f64::NAN),
        constant("NEGATIVE_INFINITY", f64::NEG_INFINITY),
        constant("POSITIVE_INFINITY", f64::INFINITY),
        constant("MAX_SAFE_INTEGER", MAX_SAFE),
        constant("MIN_SAFE_INTEGER", -MAX_SAFE),
        constant("EPSILON", f64::EPSILON),
    ],
);

pub static NUMBER_PROTOTYPE: ObjectSpec = ObjectSpec::wrapper(
    Value::int(0),
    &[
        known("constructor", Known::Number),
        method("toExponential", 1, to_exponential),
        method("toFixed", 1, to_fixed),
        method("toPrecision", 1, to_precision),
        method("toString", 1, to_string),
        method("valueOf", 0, |vm, args| this_number(vm, args, "valueOf").map(Value::number)),
        method("toLocaleString", 0, to_locale_string),
    ],
);

/// <https://tc39.es/ecma262/#sec-number-constructor-number-value>
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let numeric = if args.is_empty() { Value::int(0) } else { args.get(0).to_numeric(vm)? };
    let number = numeric.as_bigint().map_or(numeric, |bigint| bigint.to_f64(vm).into());
    if args.new_target().is_none() { Ok(number) } else { Wrapper::new(vm, number, args.new_target()).map(Value::from) }
}

#[inline(always)]
fn test(args: Args, predicate: impl Fn(f64) -> bool) -> JsResult<Value> {
    Ok(args.get(0).as_number().is_some_and(predicate).into())
}

#[inline]
pub(crate) fn is_integer(number: f64) -> bool {
    if number.abs() <= MAX_SAFE { number as i64 as f64 == number } else { number.is_finite() }
}

/// <https://tc39.es/ecma262/#sec-thisnumbervalue>
fn this_number(vm: &mut Vm, args: Args, method: &str) -> JsResult<f64> {
    let number = args.this().unwrapped(vm).as_number();
    number.ok_or_else(|| vm.type_error(format_args!("Number.prototype.{method} requires that 'this' be a Number")))
}

fn check_range(vm: &mut Vm, integer: f64, min: u8, max: u8, what: &str) -> JsResult<u8> {
    if integer < min.into() || integer > max.into() {
        return Err(vm.range_error(format_args!("{what} argument must be between {min} and {max}")));
    }
    Ok(integer as u8)
}

/// The argument of a number's or a BigInt's `toString`.
pub(crate) fn to_radix(vm: &mut Vm, value: Value) -> JsResult<u8> {
    let radix = if value.is_undefined() { 10.0 } else { value.to_integer_or_infinity(vm)? };
    check_range(vm, radix, 2, 36, "toString() radix")
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toexponential>
fn to_exponential(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let number = this_number(vm, args, "toExponential")?;
    let decimals = args.get(0).to_integer_or_infinity(vm)?;
    if !number.is_finite() {
        return Ok(vm.number_to_string(number).into());
    }
    let decimals = check_range(vm, decimals, 0, 100, "toExponential()")?;
    let precision = (!args.get(0).is_undefined()).then_some(usize::from(decimals) + 1);
    Ok(vm.string(&format::exponential(number, precision)).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tofixed>
fn to_fixed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let number = this_number(vm, args, "toFixed")?;
    let decimals = args.get(0).to_integer_or_infinity(vm)?;
    let decimals = check_range(vm, decimals, 0, 100, "toFixed() digits")?;
    Ok(vm.string(ryu_js::Buffer::new().format_to_fixed(number, decimals)).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toprecision>
fn to_precision(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let number = this_number(vm, args, "toPrecision")?;
    let precision = args.get(0).to_integer_or_infinity(vm)?;
    if args.get(0).is_undefined() || !number.is_finite() {
        return Ok(vm.number_to_string(number).into());
    }
    let precision = check_range(vm, precision, 1, 100, "toPrecision()")?;
    Ok(vm.string(&format::with_precision(number, precision.into())).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let number = this_number(vm, args, "toString")?;
    let radix = to_radix(vm, args.get(0))?;
    if radix == 10 || !number.is_finite() {
        return Ok(vm.number_to_string(number).into());
    }
    if f64::from(number as u32) == number {
        let mut buffer = [0; 32];
        let digits = format::unsigned_in_radix(number as u32, radix, &mut buffer);
        return hemi_vm::JsString::new(vm, hemi_base::Text::Latin1(digits)).map(Value::from);
    }
    Ok(vm.string(&format::in_radix(number, radix)).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tolocalestring>, in the conventions of `en-US`.
fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let number = this_number(vm, args, "toLocaleString")?;
    Ok(vm.string(&format::for_locale(number)).into())
}
