//! <https://tc39.es/ecma262/#sec-bigint-objects>

use crate::number::{group_thousands, is_integer, to_radix};
use dashu_int::IBig;
use dashu_int::ops::BitTest;
use hemi_base::Text;
use hemi_vm::spec::{ObjectSpec, known, method, to_string_tag};
use hemi_vm::{Args, BigInt, Builtin, Hint, JsResult, JsString, Known, Value, Vm};

pub static BIGINT: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("BigInt", 1, convert),
    Known::BigIntPrototype,
    &[method("asUintN", 2, |vm, args| wrap(vm, args, false)), method("asIntN", 2, |vm, args| wrap(vm, args, true))],
);

pub static BIGINT_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::BigInt),
    method("toLocaleString", 0, to_locale_string),
    method("toString", 0, to_string),
    method("valueOf", 0, |vm, args| this_bigint(vm, args, "valueOf").map(Value::from)),
    to_string_tag("BigInt"),
]);

/// <https://tc39.es/ecma262/#sec-bigint-constructor-number-value>
fn convert(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.new_target().is_some() {
        return Err(vm.type_error("BigInt is not a constructor"));
    }
    let primitive = args.get(0).to_primitive(vm, Hint::Number)?;
    let bigint = match primitive.as_number() {
        None => primitive.to_bigint(vm)?,
        Some(number) if !is_integer(number) => {
            let text = primitive.describe(vm);
            let problem = "cannot be converted to a BigInt because it is not an integer";
            return Err(vm.range_error(format_args!("The number {text} {problem}")));
        }
        Some(number) if number.abs() < i64::MAX as f64 => BigInt::from_i64(vm, number as i64),
        Some(number) => BigInt::new(vm, &IBig::try_from(number).expect("a whole number"))?,
    };
    Ok(bigint.into())
}

/// <https://tc39.es/ecma262/#sec-bigint.asintn> and <https://tc39.es/ecma262/#sec-bigint.asuintn>
fn wrap(vm: &mut Vm, args: Args, is_signed: bool) -> JsResult<Value> {
    let bits = args.get(0).to_index(vm, "Invalid value: not (convertible to) a safe integer")?;
    let bigint = args.get(1).to_bigint(vm)?;
    if bits <= 64 {
        let unused = 64 - bits as u32;
        let high = bigint.to_u64(vm).unbounded_shl(unused);
        return Ok(Value::from(match is_signed {
            true => BigInt::from_i64(vm, (high as i64).unbounded_shr(unused)),
            false => BigInt::from_u64(vm, high.unbounded_shr(unused)),
        }));
    }
    if bits > bigint.digits(vm).len() as u64 * 64 && (is_signed || !bigint.is_negative(vm)) {
        return Ok(bigint.into());
    }
    BigInt::check_bits(vm, bits)?;
    let modulus = IBig::ONE << bits as usize;
    let low = bigint.to_ibig(vm) & (&modulus - IBig::ONE);
    let wrapped = if is_signed && low.bit(bits as usize - 1) { low - modulus } else { low };
    BigInt::new(vm, &wrapped).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-thisbigintvalue>
fn this_bigint(vm: &mut Vm, args: Args, method: &str) -> JsResult<BigInt> {
    let bigint = args.this().unwrapped(vm).as_bigint();
    bigint.ok_or_else(|| vm.type_error(format_args!("BigInt.prototype.{method} requires that 'this' be a BigInt")))
}

/// <https://tc39.es/ecma262/#sec-bigint.prototype.tolocalestring>, in the conventions of `en-US`.
fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let text = group_thousands(&this_bigint(vm, args, "toLocaleString")?.to_string(vm, 10)?.to_rust_string(vm));
    JsString::new(vm, Text::Latin1(text.as_bytes())).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-bigint.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let bigint = this_bigint(vm, args, "toString")?;
    let radix = to_radix(vm, args.get(0))?;
    bigint.to_string(vm, radix).map(Value::from)
}
