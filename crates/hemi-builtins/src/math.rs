//! <https://tc39.es/ecma262/#sec-math-object>
//!
//! Transcendental functions come from `libm` rather than the system, so that they give the same bits everywhere.

mod sum;

use hemi_base::half;
use hemi_base::number::power;
use hemi_vm::spec::{ObjectSpec, constant, method, to_string_tag};
use hemi_vm::{Args, Intrinsic, JsResult, Value, Vm};
use std::f64::consts;

pub static MATH: ObjectSpec = ObjectSpec::object(&[
    method("abs", 1, |vm, args| unary(vm, args, f64::abs)).intrinsic(Intrinsic::MathAbs),
    method("acos", 1, |vm, args| unary(vm, args, libm::acos)),
    method("acosh", 1, |vm, args| unary(vm, args, libm::acosh)),
    method("asin", 1, |vm, args| unary(vm, args, libm::asin)),
    method("asinh", 1, |vm, args| unary(vm, args, libm::asinh)),
    method("atan", 1, |vm, args| unary(vm, args, libm::atan)),
    method("atanh", 1, |vm, args| unary(vm, args, libm::atanh)),
    method("atan2", 2, |vm, args| binary(vm, args, libm::atan2)),
    method("ceil", 1, |vm, args| rounding(vm, args, |x| -floor(-x))).intrinsic(Intrinsic::MathCeil),
    method("cbrt", 1, |vm, args| unary(vm, args, libm::cbrt)),
    method("expm1", 1, |vm, args| unary(vm, args, libm::expm1)),
    method("clz32", 1, |vm, args| Ok(args.get(0).to_uint32(vm)?.leading_zeros().into()))
        .intrinsic(Intrinsic::MathClz32),
    method("cos", 1, |vm, args| unary(vm, args, libm::cos)),
    method("cosh", 1, |vm, args| unary(vm, args, libm::cosh)),
    method("exp", 1, |vm, args| unary(vm, args, exp)),
    method("floor", 1, |vm, args| rounding(vm, args, floor)).intrinsic(Intrinsic::MathFloor),
    method("f16round", 1, |vm, args| unary(vm, args, |x| half::to_f64(half::from_f64(x)))),
    method("fround", 1, |vm, args| unary(vm, args, |x| (x as f32).into())).intrinsic(Intrinsic::MathFround),
    method("hypot", 2, hypot),
    method("imul", 2, imul).intrinsic(Intrinsic::MathImul),
    method("log", 1, |vm, args| unary(vm, args, libm::log)),
    method("log1p", 1, |vm, args| unary(vm, args, libm::log1p)),
    method("log2", 1, |vm, args| unary(vm, args, libm::log2)),
    method("log10", 1, |vm, args| unary(vm, args, libm::log10)),
    method("max", 2, extreme::<true>).intrinsic(Intrinsic::MathMax),
    method("min", 2, extreme::<false>).intrinsic(Intrinsic::MathMin),
    method("pow", 2, |vm, args| binary(vm, args, power)).intrinsic(Intrinsic::MathPow),
    method("random", 0, |vm, _| Ok(vm.extension::<fastrand::Rng>().f64().into())),
    method("round", 1, |vm, args| rounding(vm, args, round)).intrinsic(Intrinsic::MathRound),
    method("sign", 1, |vm, args| unary(vm, args, |x| if x == 0.0 { x } else { x.signum() })),
    method("sin", 1, |vm, args| unary(vm, args, libm::sin)),
    method("sinh", 1, |vm, args| unary(vm, args, libm::sinh)),
    method("sqrt", 1, |vm, args| unary(vm, args, f64::sqrt)).intrinsic(Intrinsic::MathSqrt),
    method("sumPrecise", 1, sum::sum_precise),
    method("tan", 1, |vm, args| unary(vm, args, libm::tan)),
    method("tanh", 1, |vm, args| unary(vm, args, libm::tanh)),
    method("trunc", 1, |vm, args| rounding(vm, args, trunc)).intrinsic(Intrinsic::MathTrunc),
    constant("E", consts::E),
    constant("LN10", consts::LN_10),
    constant("LN2", consts::LN_2),
    constant("LOG10E", consts::LOG10_E),
    constant("LOG2E", consts::LOG2_E),
    constant("PI", consts::PI),
    constant("SQRT1_2", consts::FRAC_1_SQRT_2),
    constant("SQRT2", consts::SQRT_2),
    to_string_tag("Math"),
]);

#[inline(always)]
fn unary(vm: &mut Vm, args: Args, function: impl Fn(f64) -> f64) -> JsResult<Value> {
    Ok(function(args.get(0).to_number(vm)?).into())
}

#[inline(always)]
fn binary(vm: &mut Vm, args: Args, function: impl Fn(f64, f64) -> f64) -> JsResult<Value> {
    Ok(function(args.get(0).to_number(vm)?, args.get(1).to_number(vm)?).into())
}

/// A function that leaves integers as they are.
#[inline(always)]
fn rounding(vm: &mut Vm, args: Args, function: impl Fn(f64) -> f64) -> JsResult<Value> {
    if args.get(0).is_int() { Ok(args.get(0)) } else { unary(vm, args, function) }
}

/// By casts, because `f64::trunc` and its kind are library calls on baseline x86-64.
#[inline]
fn trunc(x: f64) -> f64 {
    if x.abs() < (1u64 << 52) as f64 { (x as i64 as f64).copysign(x) } else { x }
}

#[inline]
fn floor(x: f64) -> f64 {
    trunc(x) - f64::from(trunc(x) > x)
}

/// Halves go up. `floor(x + 0.5)` would round twice.
fn round(x: f64) -> f64 {
    (floor(x) + f64::from(x - floor(x) >= 0.5)).copysign(x)
}

/// <https://tc39.es/ecma262/#sec-math.hypot>
fn hypot(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.iter().try_fold(0.0, |norm, value| Ok(libm::hypot(norm, value.to_number(vm)?))).map(Value::number)
}

/// <https://tc39.es/ecma262/#sec-math.imul>
fn imul(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(Value::int(args.get(0).to_int32(vm)?.wrapping_mul(args.get(1).to_int32(vm)?)))
}

/// <https://tc39.es/ecma262/#sec-math.max> and <https://tc39.es/ecma262/#sec-math.min>
fn extreme<const IS_MAX: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let (2, Some(a), Some(b)) = (args.len(), args.get(0).as_int(), args.get(1).as_int()) {
        return Ok(Value::int(if IS_MAX { a.max(b) } else { a.min(b) }));
    }
    let mut best = if IS_MAX { f64::NEG_INFINITY } else { f64::INFINITY };
    for value in args.iter() {
        let number = value.to_number(vm)?;
        // The total order puts -0 below 0.
        if number.is_nan() || (!best.is_nan() && number.total_cmp(&best).is_gt() == IS_MAX) {
            best = number;
        }
    }
    Ok(best.into())
}

/// The library's result is within one unit in the last place, and for 1 it is not `Math.E`, which scripts expect.
fn exp(x: f64) -> f64 {
    if x == 1.0 { std::f64::consts::E } else { libm::exp(x) }
}
