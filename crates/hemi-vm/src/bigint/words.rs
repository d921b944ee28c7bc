//! Schoolbook arithmetic on magnitudes: slices of words, least significant first.
//!
//! Inputs have no leading zero words. Outputs have exactly the length that each function states, and may have some.

use std::cmp::Ordering;

#[inline]
pub(super) fn trimmed(words: &[u64]) -> &[u64] {
    &words[..words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1)]
}

#[inline]
pub(super) fn compare(a: &[u64], b: &[u64]) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
}

/// `a + b` or `a - b`, by `step`, into as many words as `a` has. `b` has no more. Returns the carry.
#[inline(always)]
pub(super) fn ripple(out: &mut [u64], a: &[u64], b: &[u64], step: impl Fn(u64, u64, bool) -> (u64, bool)) -> bool {
    const GROUP: usize = 8;
    let (mut carry, groups) = (false, b.as_chunks::<GROUP>().0);
    // Within a group the carry stays in the processor's flag.
    for ((out, a), b) in out.as_chunks_mut::<GROUP>().0.iter_mut().zip(a.as_chunks::<GROUP>().0).zip(groups) {
        (0..GROUP).for_each(|index| (out[index], carry) = step(a[index], b[index], carry));
    }
    for index in groups.len() * GROUP..a.len() {
        (out[index], carry) = step(a[index], b.get(index).copied().unwrap_or(0), carry);
    }
    carry
}

/// Adds one, and wraps around if there is no room.
#[inline]
pub(super) fn increment(words: &mut [u64]) {
    for word in words {
        *word = word.wrapping_add(1);
        if *word != 0 {
            break;
        }
    }
}

/// Adds `a * factor` to as many words as `a` has, and returns the carry.
#[inline(always)]
fn add_product(sum: &mut [u64], a: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    for (sum, &a) in sum.iter_mut().zip(a) {
        (*sum, carry) = a.carrying_mul_add(factor, *sum, carry);
    }
    carry
}

/// Takes `a * factor` from as many words as `a` has, and returns the borrow.
#[inline(always)]
fn subtract_product(rest: &mut [u64], a: &[u64], factor: u64) -> u64 {
    let mut borrow = 0;
    for (rest, &a) in rest.iter_mut().zip(a) {
        let (low, high) = a.carrying_mul(factor, borrow);
        let (difference, wrapped) = rest.overflowing_sub(low);
        (*rest, borrow) = (difference, high + u64::from(wrapped));
    }
    borrow
}

/// Into `a.len() + b.len()` words, which start as zeros.
#[inline]
pub(super) fn multiply(out: &mut [u64], a: &[u64], b: &[u64]) {
    for (index, &factor) in b.iter().enumerate() {
        out[index + a.len()] = add_product(&mut out[index..], a, factor);
    }
}

/// The high word of `high:low << bits`, for `bits` below 64.
#[inline(always)]
fn shift_in(high: u64, low: u64, bits: u32) -> u64 {
    (join(high, low) << (bits % 64) >> 64) as u64
}

#[inline(always)]
fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// By fewer than 64 bits, into `a.len() + 1` words.
#[inline]
pub(super) fn shift_left(out: &mut [u64], a: &[u64], bits: u32) {
    let mut below = 0;
    for (out, &word) in out.iter_mut().zip(a) {
        (*out, below) = (shift_in(word, below, bits), word);
    }
    out[a.len()] = shift_in(0, below, bits);
}

/// By fewer than 64 bits, into `a.len()` words. Here `a` may have leading zeros.
#[inline]
pub(super) fn shift_right(out: &mut [u64], a: &[u64], bits: u32) {
    let mut above = 0;
    for (out, &word) in out[..a.len()].iter_mut().zip(a).rev() {
        (*out, above) = ((join(above, word) >> (bits % 64)) as u64, word);
    }
}

/// Long division in place: Knuth's algorithm D. The top bit of `divisor` is set, and the top `divisor.len()` words of
/// `rest` are less than it. The remainder ends up in that many low words, and the quotient in the others.
#[inline]
pub(super) fn divide(rest: &mut [u64], divisor: &[u64]) {
    let len = divisor.len();
    for start in (0..rest.len() - len).rev() {
        let (window, top) = rest[start..=start + len].split_at_mut(len);
        // From the leading words alone. It is never too low, and at most two too high.
        let mut digit = match divisor[len - 1] {
            leading if top[0] >= leading => u64::MAX,
            leading if top[0] == 0 => u64::from(window[len - 1] >= leading),
            leading => (join(top[0], window[len - 1]) / u128::from(leading)) as u64,
        };
        if digit != 0 {
            let mut overdraft = subtract_product(window, divisor, digit) - top[0];
            while overdraft != 0 {
                overdraft -= add_product(window, divisor, 1);
                digit -= 1;
            }
        }
        top[0] = digit;
    }
}
