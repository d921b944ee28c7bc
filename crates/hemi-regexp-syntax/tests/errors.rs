//! Which literals are early errors, and what they are called.

use hemi_base::{Guard, TextBuf};
use hemi_regexp_syntax::{Error, validate};

fn check(pattern: &str, flags: &str) -> Result<(), Error> {
    validate(TextBuf::from(pattern).as_text(), TextBuf::from(flags).as_text(), &Guard::for_current_thread())
}

#[test]
fn malformed_patterns_have_a_reason() {
    for (pattern, flags, reason) in [
        ("a**", "", "Nothing to repeat"),
        ("{1}", "", "Nothing to repeat"),
        ("a{99999999999,99999999998}", "", "numbers out of order in {} quantifier"),
        ("(?<=a)?", "", "Invalid quantifier"),
        ("(a", "", "Unterminated group"),
        ("a)", "", "Unmatched ')'"),
        ("a\\", "", "\\ at end of pattern"),
        ("[b-a]", "", "Range out of order in character class"),
        ("(?i-i:)", "", "Repeated flag in flag group"),
        ("(?-:)", "", "Invalid flag group"),
        ("(?<1>)", "", "Invalid capture group name"),
        ("(?:(?<a>)|b)(?<a>)", "", "Duplicate capture group name"),
        ("(?<a>|(?<a>))", "", "Duplicate capture group name"),
        (r"\k<b>(?<a>)", "", "Invalid named capture referenced"),
        (r"\p{letter}", "u", "Invalid property name"),
        (r"\p{RGI_Emoji}", "u", "Invalid property name"),
        ("[a&&b--c]", "v", "Invalid set operation in character class"),
        ("[(]", "v", "Invalid character in character class"),
        (r"[^[\q{ab}--a]]", "v", "Negated character class may contain strings"),
        (&r"\p{RGI_Emoji}".repeat(1000), "v", "Regular expression too large"),
    ] {
        assert_eq!(check(pattern, flags), Err(Error::Pattern(reason)), "/{pattern}/{flags}");
    }
}

#[test]
fn the_extensions_for_the_web_end_with_the_u_flag() {
    for pattern in ["]", "a{", r"\1", r"\07", r"\c", r"\k", r"\u12", r"\-", r"[\d-a]", "(?=a)*", r"\p{"] {
        assert_eq!((check(pattern, ""), check(pattern, "u").is_err()), (Ok(()), true), "/{pattern}/");
    }
}

#[test]
fn unusual_patterns_are_accepted() {
    for pattern in
        [r"\2()()", "(?<a>)|(?:(?<a>)|(?<a>))", r"(?<\u{1D49C}>)\k<𝒜>", r"[^\q{ab}&&a]", "(?i-:)", r"\p{scx=Grek}"]
    {
        assert_eq!(check(pattern, "v"), Ok(()), "/{pattern}/v");
    }
}

#[test]
fn flags_are_distinct_and_known() {
    assert_eq!(check("", "ydgimsu"), Ok(()));
    assert_eq!(["gg", "x", "uv"].map(|flags| check("", flags)), [Err(Error::Flags); 3]);
}
