//! The BigInt operators by schoolbook methods, into a given buffer. Whatever does not fit the buffer, or would throw, is
//! left to [`super::large`].

use super::words;
use crate::arithmetic::Operator;

/// Room for the product of two 1024-bit numbers, and for dividing it.
pub(super) const CAPACITY: usize = 34;

/// An input has no leading zero words, and is not negative if it is zero. A result may break either rule.
#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    pub is_negative: bool,
    pub words: &'a [u64],
}

/// `out` starts as zeros. For a division it is no longer than [`CAPACITY`].
#[inline(always)]
pub(super) fn apply<'a>(operator: Operator, a: Operand, b: Operand, out: &'a mut [u64]) -> Option<Operand<'a>> {
    match operator {
        Operator::Add => add(out, a, b),
        Operator::Sub => add(out, a, Operand { is_negative: !b.is_negative, ..b }),
        Operator::Mul => multiply(out, a, b),
        Operator::Div | Operator::Mod => divide(out, a, b, operator == Operator::Mod),
        Operator::BitAnd => bitwise(out, a, b, |a, b| a & b),
        Operator::BitOr => bitwise(out, a, b, |a, b| a | b),
        Operator::BitXor => bitwise(out, a, b, |a, b| a ^ b),
        Operator::Shl | Operator::Sar => {
            let distance = if let [] | [_] = b.words { b.words.iter().sum() } else { u64::MAX };
            let (whole, bits) = ((distance / 64) as usize, distance as u32 % 64);
            let is_left = (operator == Operator::Shl) != b.is_negative;
            if is_left { shift_left(out, a, whole, bits) } else { shift_right(out, a, whole, bits) }
        }
        Operator::Pow | Operator::Shr => None,
    }
}

#[inline(always)]
fn add<'a>(out: &'a mut [u64], a: Operand, b: Operand) -> Option<Operand<'a>> {
    let is_sum = a.is_negative == b.is_negative;
    let is_swapped = if is_sum { a.words.len() < b.words.len() } else { words::compare(a.words, b.words).is_lt() };
    let (large, small) = if is_swapped { (b, a) } else { (a, b) };
    let out = out.get_mut(..=large.words.len())?;
    out[large.words.len()] = u64::from(match is_sum {
        true => words::ripple(out, large.words, small.words, u64::carrying_add),
        false => words::ripple(out, large.words, small.words, u64::borrowing_sub),
    });
    Some(Operand { is_negative: large.is_negative, words: out })
}

#[inline(always)]
fn multiply<'a>(out: &'a mut [u64], a: Operand, b: Operand) -> Option<Operand<'a>> {
    let out = out.get_mut(..a.words.len() + b.words.len())?;
    words::multiply(out, a.words, b.words);
    Some(Operand { is_negative: a.is_negative != b.is_negative, words: out })
}

#[inline(always)]
fn divide<'a>(out: &'a mut [u64], a: Operand, b: Operand, wants_remainder: bool) -> Option<Operand<'a>> {
    let (len, bits) = (b.words.len(), b.words.last()?.leading_zeros());
    let out = out.get_mut(..=a.words.len())?;
    if words::compare(a.words, b.words).is_lt() {
        let kept = if wants_remainder { a.words.len() } else { 0 };
        out[..kept].copy_from_slice(&a.words[..kept]);
        return Some(Operand { is_negative: a.is_negative, words: &out[..kept] });
    }
    let mut divisor = [0; CAPACITY];
    words::shift_left(&mut divisor, b.words, bits);
    words::shift_left(out, a.words, bits);
    words::divide(out, &divisor[..len]);
    if !wants_remainder {
        return Some(Operand { is_negative: a.is_negative != b.is_negative, words: &out[len..] });
    }
    words::shift_right(&mut divisor, &out[..len], bits);
    out[..len].copy_from_slice(&divisor[..len]);
    Some(Operand { is_negative: a.is_negative, words: &out[..len] })
}

/// Converts between a magnitude and two's complement, a word at a time from the lowest.
#[inline(always)]
fn negate_if(is_negative: bool) -> impl FnMut(u64) -> u64 {
    let (mask, mut carry) = (u64::from(is_negative).wrapping_neg(), is_negative);
    move |mut word| {
        (word, carry) = (word ^ mask).overflowing_add(carry.into());
        word
    }
}

#[inline(always)]
fn bitwise<'a>(out: &'a mut [u64], a: Operand, b: Operand, combine: impl Fn(u64, u64) -> u64) -> Option<Operand<'a>> {
    let is_negative = combine(a.is_negative.into(), b.is_negative.into()) != 0;
    let out = out.get_mut(..a.words.len().max(b.words.len()) + usize::from(is_negative))?;
    let (mut of_a, mut of_b, mut back) = (negate_if(a.is_negative), negate_if(b.is_negative), negate_if(is_negative));
    for (index, out) in out.iter_mut().enumerate() {
        let word = |operand: Operand| operand.words.get(index).copied().unwrap_or(0);
        *out = back(combine(of_a(word(a)), of_b(word(b))));
    }
    Some(Operand { is_negative, words: out })
}

#[inline(always)]
fn shift_left<'a>(out: &'a mut [u64], a: Operand, whole: usize, bits: u32) -> Option<Operand<'a>> {
    let out = out.get_mut(..=whole + a.words.len())?;
    words::shift_left(&mut out[whole..], a.words, bits);
    Some(Operand { is_negative: a.is_negative, words: out })
}

/// It rounds down, so the magnitude of a negative number goes up if any bits are lost.
#[inline(always)]
fn shift_right<'a>(out: &'a mut [u64], a: Operand, whole: usize, bits: u32) -> Option<Operand<'a>> {
    let (dropped, kept) = a.words.split_at(whole.min(a.words.len()));
    let out = out.get_mut(..=kept.len())?;
    words::shift_right(out, kept, bits);
    let loses_bits =
        || dropped.iter().any(|&word| word != 0) || kept.first().is_some_and(|low| low.trailing_zeros() < bits);
    if a.is_negative && loses_bits() {
        words::increment(out);
    }
    Some(Operand { is_negative: a.is_negative, words: out })
}

#[cfg(test)]
mod tests {
    use super::*;
    use dashu_int::{IBig, Sign};
    use fastrand::Rng;

    /// Mostly of the words that make carries run and quotient digits hard to guess.
    fn random(rng: &mut Rng, max_len: usize) -> IBig {
        let edges = [0, 1, 1 << 63, (1 << 63) - 1, u64::MAX - 1, u64::MAX];
        let word = |rng: &mut Rng| edges.get(rng.usize(..8)).copied().unwrap_or(rng.u64(..) >> (rng.u32(..2) * 37));
        let words: Vec<u64> = (0..rng.usize(..=max_len)).map(|_| word(rng)).collect();
        IBig::from_sign_words(rng.bool().into(), &words)
    }

    fn compute(operator: Operator, a: &IBig, b: &IBig) -> Option<IBig> {
        let [a, b] = [a, b].map(IBig::as_sign_words).map(|(sign, words)| Operand { is_negative: sign.into(), words });
        let mut buffer = [0; CAPACITY];
        apply(operator, a, b, &mut buffer).map(|it| IBig::from_sign_words(Sign::from(it.is_negative), it.words))
    }

    #[test]
    fn agrees_with_the_library() {
        let mut rng = Rng::with_seed(1);
        for max_len in [2, 4, 8, 16, 40].into_iter().cycle().take(50_000) {
            let (a, b, distance) = (random(&mut rng, max_len), random(&mut rng, max_len), rng.usize(..400));
            let check = |operator, b: &IBig, expected: Option<IBig>| {
                let result = compute(operator, &a, b);
                assert!(result == expected || (result.is_none() && max_len > 16), "{a:#x} {operator:?} {b:#x}");
            };
            check(Operator::Add, &b, Some(&a + &b));
            check(Operator::Sub, &b, Some(&a - &b));
            check(Operator::Mul, &b, Some(&a * &b));
            check(Operator::Div, &b, (!b.is_zero()).then(|| &a / &b));
            check(Operator::Mod, &b, (!b.is_zero()).then(|| &a % &b));
            check(Operator::BitAnd, &b, Some(&a & &b));
            check(Operator::BitOr, &b, Some(&a | &b));
            check(Operator::BitXor, &b, Some(&a ^ &b));
            check(Operator::Shl, &distance.into(), Some(&a << distance));
            check(Operator::Sar, &-IBig::from(distance), Some(&a << distance));
            // The library's shift of a negative number is not the reference: this is the definition.
            let floor = (&a - (&a & ((IBig::ONE << distance) - IBig::ONE))) / (IBig::ONE << distance);
            assert_eq!(&a >> distance, floor);
            check(Operator::Sar, &distance.into(), Some(floor));
        }
    }
}
