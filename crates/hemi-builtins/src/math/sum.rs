//! <https://tc39.es/ecma262/#sec-math.sumprecise>
//!
//! Every finite double is a whole number of the smallest subnormal, so the sum is exact in those units.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use hemi_vm::{Args, IteratorRecord, JsResult, Value, Vm};

const UNIT_EXPONENT: i32 = -1074;

pub(super) fn sum_precise(vm: &mut Vm, args: Args) -> JsResult<Value> {
    // Infinities, NaN and the sign of a zero sum follow the rules of plain addition.
    let (mut units, mut special) = (IBig::ZERO, -0.0);
    IteratorRecord::new(vm, args.get(0))?.for_each(vm, |vm, value| {
        let number = value.as_number().ok_or_else(|| vm.type_error_about("{} is not a number", value))?;
        if number.is_finite() && number != 0.0 {
            let exponent = (libm::ilogb(number) - 52).max(UNIT_EXPONENT);
            units += IBig::from(libm::scalbn(number, -exponent) as i64) << (exponent - UNIT_EXPONENT) as usize;
            special += 0.0;
        } else {
            special += number;
        }
        Ok(())
    })?;
    Ok(if units.is_zero() || special != 0.0 { special } else { from_units(units) }.into())
}

fn from_units(units: IBig) -> f64 {
    let (sign, magnitude) = units.into_parts();
    let dropped = magnitude.bit_len().saturating_sub(64);
    // The dropped bits matter only for breaking a tie.
    let is_inexact = magnitude.trailing_zeros() < Some(dropped);
    let top = (magnitude >> dropped).as_words()[0] | u64::from(is_inexact);
    sign * libm::scalbn(top as f64, dropped as i32 + UNIT_EXPONENT)
}
