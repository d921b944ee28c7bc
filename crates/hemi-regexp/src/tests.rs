//! What the compiler makes of a pattern. Matching is tested through the public interface, in `tests/`.

use crate::Flags;
use crate::compile::compile;
use expect_test::{Expect, expect};
use hemi_base::{Guard, TextBuf};

/// Compares the Latin-1 program, without the instructions that every program has.
fn check(pattern: &str, expected: Expect) {
    let program =
        compile(TextBuf::from(pattern).as_text(), Flags::empty(), false, &Guard::for_current_thread()).unwrap();
    let listing = program.to_string();
    let lines: Vec<_> = listing.split_inclusive('\n').collect();
    expected.assert_eq(&lines[1..lines.len() - 2].concat());
}

#[test]
fn a_run_gives_back_only_if_what_follows_may_be_in_it() {
    check(
        r"\d+\.\d*0",
        expect![[r#"
        1: [0-9]
        2: [0-9]{0,}
        3: [.]
        4: [0-9]{0,} pushes
        5: [0]
    "#]],
    );
}

#[test]
fn a_choice_that_the_next_character_settles_pushes_nothing() {
    check(
        r"(?:a|bc)*d(?:e+|\w)",
        expect![[r#"
            1: skip [a]
            2: Split { other: 9 }
            3: Split { other: 6 }
            4: [a]
            5: Jump(8)
            6: [b]
            7: [c]
            8: Jump(1)
            9: [d]
            10: Split { other: 14 } pushes
            11: [e]
            12: [e]{0,} pushes
            13: Jump(15)
            14: [0-9A-Z_a-z]
        "#]],
    );
}

#[test]
fn a_loop_skips_the_characters_that_leave_it_no_choice() {
    check(
        "[a-e]*?c",
        expect![[r#"
        1: skip [a-bd-e]
        2: Split { other: 4 } pushes
        3: Jump(6)
        4: [a-e]
        5: Jump(1)
        6: [c]
    "#]],
    );
    check(
        "(?:ab|[a-e])+$",
        expect![[r#"
        1: Jump(4)
        2: skip [b-e]
        3: Split { other: 10 }
        4: Split { other: 8 } pushes
        5: [a]
        6: [b]
        7: Jump(9)
        8: [a-e]
        9: Jump(2)
        10: Adjacent { class: ClassId(3), behind: false, negated: true }
    "#]],
    );
}

#[test]
fn alternatives_share_prefixes_unless_another_may_match_between_them() {
    check(
        "if|for|in",
        expect![[r#"
        1: Split { other: 5 }
        2: [i]
        3: [fn]
        4: Jump(8)
        5: [f]
        6: [o]
        7: [r]
    "#]],
    );
    check(
        "if|[i-j]x|in",
        expect![[r#"
        1: Split { other: 5 } pushes
        2: [i]
        3: [f]
        4: Jump(11)
        5: Split { other: 9 } pushes
        6: [i-j]
        7: [x]
        8: Jump(11)
        9: [i]
        10: [n]
    "#]],
    );
}

#[test]
fn only_a_group_that_can_be_avoided_is_reset() {
    check(
        "(a)(?:(b)|c)",
        expect![[r#"
        1: Save(2)
        2: [a]
        3: Save(3)
        4: Split { other: 10 }
        5: Reset(Groups { start: 2, end: 3 })
        6: Save(4)
        7: [b]
        8: Save(5)
        9: Jump(11)
        10: [c]
    "#]],
    );
}
