//! Arithmetic that stays in 32 bits.

use crate::optimize;

#[test]
fn a_truncated_sum_wraps() {
    for sum in ["(a + b) | 0", "((a >>> 0) + (b >>> 0) + a) | 0", "(a + b - 1) >>> 1"] {
        optimize(&format!("function f(a, b) {{ return {sum} }}"), "-2147483648, -2").has("Int(Add)").lacks("Float");
    }
}

#[test]
fn a_sum_that_is_kept_whole_does_not_wrap() {
    optimize("function f(a, b) { return a + b }", "1, 2").has("Checked(Add)");
    optimize("function f(a, b) { return a + b }", "2147483647, 2").has("Float(Add)");
}

#[test]
fn a_truncated_product_does_not_wrap_since_it_is_rounded_first() {
    optimize("function f(a, b) { return (a * b) | 0 }", "2147483647, 2147483647").has("Float(Mul)").lacks("Int(Mul)");
    optimize("function f(a, b) { return Math.imul(a, b) }", "2147483647, 2147483647").has("Int(Mul)").lacks("Float");
}

#[test]
fn two_shifts_that_meet_are_a_rotation() {
    optimize("function f(a) { return a << 5 | a >>> 27 }", "-i").has_exactly(1, "Shift(");
}

#[test]
fn other_shifts_are_not() {
    optimize("function f(a) { return a << 5 | a >>> 26 }", "-i").has_exactly(2, "Shift(");
    optimize("function f(a) { return a << 5 | a >> 27 }", "-i").has_exactly(2, "Shift(");
}
