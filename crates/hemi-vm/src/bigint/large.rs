//! Every BigInt operator at every size, by the library. A result's size is checked before it is computed.

use crate::arithmetic::Operator;
use crate::{BigInt, JsResult, Vm};
use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign};

/// What the library's copies and buffers take.
pub(super) const BYTES_PER_DIGIT: usize = 64;

#[inline(never)]
pub(super) fn apply(vm: &mut Vm, operator: Operator, a: BigInt, b: BigInt) -> JsResult<BigInt> {
    vm.poll()?;
    vm.reserve((a.len(vm) + b.len(vm)) as usize * BYTES_PER_DIGIT)?;
    let (a, b) = (a.to_ibig(vm), b.to_ibig(vm));
    let result = match operator {
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mul => {
            BigInt::check_bits(vm, (a.bit_len() + b.bit_len()) as u64)?;
            a * b
        }
        Operator::Div | Operator::Mod if b.is_zero() => return Err(vm.range_error("Division by zero")),
        Operator::Mod if a.bit_len() <= super::pieces::PIECE_BITS => a % b,
        Operator::Div | Operator::Mod => {
            let ((sign, a), (other_sign, b)) = (a.into_parts(), b.into_parts());
            let (quotient, rest) = super::pieces::divide(vm, a, &b)?;
            let (sign, magnitude) =
                if operator == Operator::Div { (sign * other_sign, quotient) } else { (sign, rest) };
            IBig::from_parts(sign, magnitude)
        }
        Operator::Pow => power(vm, a, b)?,
        Operator::BitAnd => a & b,
        Operator::BitOr => a | b,
        Operator::BitXor => a ^ b,
        Operator::Shl => shift_left(vm, a, b)?,
        Operator::Sar => shift_left(vm, a, -b)?,
        Operator::Shr => return Err(vm.type_error("BigInts have no unsigned right shift, use >> instead")),
    };
    BigInt::new(vm, &result)
}

fn shift_left(vm: &mut Vm, value: IBig, by: IBig) -> JsResult<IBig> {
    let (direction, distance) = by.into_parts();
    let distance = u32::try_from(distance).unwrap_or(u32::MAX) as usize;
    if direction == Sign::Negative || value.is_zero() {
        return Ok(value >> distance);
    }
    BigInt::check_bits(vm, (value.bit_len() + distance) as u64)?;
    Ok(value << distance)
}

fn power(vm: &mut Vm, base: IBig, exponent: IBig) -> JsResult<IBig> {
    if exponent.sign() == Sign::Negative {
        return Err(vm.range_error("Exponent must be positive"));
    }
    // A huge exponent is possible only for 0, 1 and -1, where just its parity matters.
    let exponent = u32::try_from(&exponent).unwrap_or(u32::MAX - u32::from(!exponent.bit(0)));
    BigInt::check_bits(vm, base.bit_len().saturating_sub(1) as u64 * u64::from(exponent))?;
    Ok(base.pow(exponent as usize))
}
