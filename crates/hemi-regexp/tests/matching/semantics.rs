use crate::{Both, find};
use hemi_base::{Guard, Text, TextBuf};
use hemi_regexp::UNSET;

/// Each case is a pattern, flags, input, and the groups joined by `|`, with `-` for an unset one or for no match.
fn check(cases: &[[&str; 4]]) {
    for &[pattern, flags, input, expected] in cases {
        let text = TextBuf::from(input);
        let group = |ends: &[u32]| match *ends {
            [start, end] if start != UNSET => text.as_text().slice(start as usize..end as usize).to_string(),
            _ => "-".to_owned(),
        };
        let captures = find(pattern, flags, input).unwrap().unwrap_or(vec![UNSET; 2]);
        assert_eq!(captures.chunks(2).map(group).collect::<Vec<_>>().join("|"), expected, "/{pattern}/{flags}");
    }
}

#[test]
fn loops_and_groups() {
    check(&[
        ["a|ab", "", "ab", "a"],
        ["in|instanceof|if", "", "instanceof", "in"],
        ["(a+?)(a{2,3})b", "", "aaaaab", "aaaaab|aa|aaa"],
        ["(?:(a)|(b))*", "", "ab", "ab|-|b"],
        ["(?:(a)x|ay)", "", "ay", "ay|-"],
        ["(a*)*", "", "b", "|-"],
        ["(a*)+", "", "b", "|"],
        ["(?:a?){3}b", "", "ab", "ab"],
        ["(ab){2,3}?c", "", "abababc", "abababc|ab"],
        [r"\d{5,6}", "", "1234 1234567", "123456"],
        [r"[a-z]\w*\(", "", "ab 1cd(", "cd("],
        ["a{2147483648}", "", "aaa", "-"],
    ]);
}

#[test]
fn assertions_and_references() {
    check(&[
        ["^b$", "m", "a\nb\u{2028}c", "b"],
        ["^b", "", "a\nb", "-"],
        ["b{1,2}$", "", "abbb", "bb"],
        ["b", "y", "ab", "-"],
        [r"\Bb\w\b", "", "bc abd", "bd"],
        [r"(?=(a+))a*b\1", "", "baaabac", "aba|a"],
        [r"(?!(a)b)\w", "", "ab", "b|-"],
        [r"(?<=(\d+)(\d+))$", "", "1053", "|1|053"],
        [r"(?<=\1(a))b", "", "ab aab", "b|a"],
        [r"(a\1)\2(b)", "", "ab", "ab|a|b"],
        [r"(?:(?<x>a)|(?<x>b))\k<x>", "", "abb", "bb|-|b"],
        [r"(\w+) \1", "", "xab ab", "ab ab|ab"],
    ]);
}

#[test]
fn ignoring_case() {
    check(&[
        ["aÉ[b-d]", "i", "AéC", "AéC"],
        ["\u{178}", "i", "ÿ", "ÿ"],
        ["k", "i", "\u{212A}", "-"],
        [r"k\b", "iu", "\u{212A}ſ k", "k"],
        ["ß", "i", "ẞ", "-"],
        [r"(𐐀)\1", "iu", "𐐨𐐀", "𐐨𐐀|𐐨"],
        [r"\P{Ll}", "iu", "a", "a"],
        [r"\P{Ll}", "iv", "a", "-"],
        ["a(?-i:b)(?s:.)", "i", "AB\nAb\n", "Ab\n"],
    ]);
}

#[test]
fn code_points_and_sets() {
    check(&[
        ["^.$", "u", "😀", "😀"],
        ["^.$", "", "😀", "-"],
        [r"\ude00", "u", "😀", "-"],
        ["(.*)(.)", "u", "a😀", "a😀|a|😀"],
        ["(?<=😀{2})a", "u", "😀😀a", "a"],
        [r"\p{Script=Greek}+\p{Lu}", "u", "aβγΔ", "βγΔ"],
        [r"[\p{L}--[a-c]]+", "v", "abdé", "dé"],
        [r"[\w&&[^\d]&&\p{ASCII}]+", "v", "1a_2", "a_"],
        [r"[a\q{abc|ab|}]c", "v", "abc", "abc"],
        [r"\p{RGI_Emoji}", "v", "a👩🏽‍🚀", "👩🏽‍🚀"],
        [r"[\p{RGI_Emoji}--\p{RGI_Emoji_Flag_Sequence}]", "v", "🇧🇪1️⃣", "1️⃣"],
    ]);
}

#[test]
fn web_compatibility() {
    check(&[[r"\1\8\c]{", "", "\u{1}8\\c]{", "\u{1}8\\c]{"], [r"[\d-x\c1]+\k", "", "1-x\u{11}k", "1-x\u{11}k"]]);
}

#[test]
fn a_start_inside_a_pair_moves_to_its_beginning() {
    let found = Both::new(".", "uy").find(Text::Utf16(&[0xD83D, 0xDE00]), 1, &Guard::for_current_thread());
    assert_eq!(found, Ok(Some(vec![0, 2])));
}

#[test]
fn a_vector_scan_misses_no_position() {
    for before in 0..50 {
        for after in [0, 1, 40] {
            let input = "x".repeat(before) + "<É>" + &"x".repeat(after);
            assert_eq!(find("<[À-Ý][=-?]", "", &input), Ok(Some(vec![before as u32, before as u32 + 3])));
            assert_eq!(find("^[^<]*", "", &input), Ok(Some(vec![0, before as u32])));
        }
    }
}
