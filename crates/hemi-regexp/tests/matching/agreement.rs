//! The interpreter and machine code agree on generated patterns.

use crate::Both;
use hemi_base::{Guard, TextBuf};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const ATOMS: &[&str] =
    &["a", "a", "b", "ab", "É", "😀", ".", r"\w", r"\W", r"\s", "[^a]", "[a-cx1]", r"\1", r"(?:\b)", "(?:^)", "(?:$)"];
const QUANTIFIERS: &[&str] = &["", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,3}", "{2,}?", "{5,6}"];
const OPENERS: &[&str] = &["((?:", "(?:(?:", "(?:(?:", "(?:(?=", "(?:(?!", "(?:(?<=", "(?:(?<!"];
const FLAGS: &[&str] = &["", "", "i", "m", "s", "u", "iv", "y"];

fn quantified(atom: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (atom, select(QUANTIFIERS)).prop_map(|(atom, quantifier)| atom + quantifier)
}

fn disjunction(term: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let sequence = prop::collection::vec(term, 0..4).prop_map(|terms| terms.concat());
    prop::collection::vec(sequence, 1..3).prop_map(|choices| choices.join("|"))
}

fn pattern() -> impl Strategy<Value = String> {
    let term = quantified(select(ATOMS).prop_map(String::from)).prop_recursive(2, 12, 3, |term| {
        quantified((select(OPENERS), disjunction(term)).prop_map(|(open, body)| format!("{open}{body}))")))
    });
    // The last group makes `\1` valid in every pattern.
    disjunction(term).prop_map(|pattern| pattern + "()")
}

fn input() -> impl Strategy<Value = String> {
    let piece = select(&["a", "a", "b", "ab", "A", "é", " ", "\n", "1", "😀"][..]);
    prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn matchers_agree(pattern in pattern(), flags in select(FLAGS), inputs in prop::collection::vec(input(), 4)) {
        let (both, guard) = (Both::new(&pattern, flags), Guard::for_current_thread());
        for input in inputs {
            let input = TextBuf::from(&*input);
            for start in [0, input.len() / 2] {
                prop_assert!(both.find(input.as_text(), start, &guard).is_ok());
            }
        }
    }
}
