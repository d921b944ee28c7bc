//! IEEE 754 half precision. A double is rounded straight to it: going by way of `f32` would round twice.

pub const INFINITY: u16 = 0x7C00;
const NAN: u16 = 0x7E00;
const SIGN: u16 = 0x8000;
const FRACTION_BITS: i32 = 10;
const MIN_EXPONENT: i32 = -14;

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

pub fn from_f64(number: f64) -> u16 {
    if number.is_nan() {
        return NAN;
    }
    let magnitude = number.abs().min(65536.0);
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(MIN_EXPONENT);
    // Its leading bit, and any carry from rounding, add to the exponent field.
    let significand = (magnitude * power_of_two(FRACTION_BITS - exponent)).round_ties_even() as u16;
    let sign = if number.is_sign_negative() { SIGN } else { 0 };
    sign | ((((exponent - MIN_EXPONENT) as u16) << FRACTION_BITS) + significand)
}

pub fn to_f64(bits: u16) -> f64 {
    let magnitude = match bits & !SIGN {
        INFINITY => f64::INFINITY,
        bits if bits > INFINITY => return f64::NAN,
        bits => {
            let above_minimum = (bits >> FRACTION_BITS).saturating_sub(1);
            let significand = bits - (above_minimum << FRACTION_BITS);
            f64::from(significand) * power_of_two(i32::from(above_minimum) + MIN_EXPONENT - FRACTION_BITS)
        }
    };
    if bits & SIGN == 0 { magnitude } else { -magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_survives_and_midpoints_round_to_even() {
        for bits in 0..INFINITY {
            assert_eq!(from_f64(-to_f64(bits)), bits | SIGN);
            let middle = f64::midpoint(to_f64(bits), to_f64(bits + 1).min(65536.0));
            assert_eq!([middle.next_down(), middle, middle.next_up()].map(from_f64), [bits, bits + bits % 2, bits + 1]);
        }
    }
}
