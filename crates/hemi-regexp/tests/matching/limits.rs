use crate::{Both, find};
use hemi_base::{Guard, Halt, Text, TextBuf};
use hemi_regexp::{Error, Flags, Regex};
use std::time::Duration;

#[test]
fn the_backtrack_stack_grows_up_to_a_limit() {
    assert_eq!(find("^(?:(a)|b)*a", "", &"ab".repeat(50_000)), Ok(Some(vec![0, 99_999, u32::MAX, u32::MAX])));
    assert_eq!(find("(?:()()()()()()()()a?){2000000000}", "", ""), Err(Halt::StackOverflow));
}

#[test]
fn a_failing_search_for_a_leading_run_is_linear() {
    assert_eq!(find(r"\s+$", "", &(" ".repeat(300_000) + "a")), Ok(None));
}

#[test]
fn an_interrupt_ends_a_runaway_match() {
    for pattern in ["^(?:a|a?a)*b", "^a*a*a*a*a*a*a*a*a*a*a*b"] {
        for regex in Both::new(pattern, "").0 {
            let guard = Guard::for_current_thread();
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    std::thread::sleep(Duration::from_millis(5));
                    guard.interrupt();
                });
                let result =
                    regex.exec(Text::Latin1(&[b'a'; 200]), 0, false, &mut [0; 2], &mut Default::default(), &guard);
                assert_eq!(result, Err(Halt::Interrupted));
            });
        }
    }
}

#[test]
fn deep_nesting_is_an_error() {
    for (open, close) in [("(?:", ")"), ("(?=", ")"), ("[", "]")] {
        let pattern = TextBuf::from(&*(open.repeat(300_000) + &close.repeat(300_000)));
        let regex = Regex::new(pattern.as_text(), Flags::UNICODE_SETS, &Guard::for_current_thread(), true);
        assert_eq!(regex.err(), Some(Error::Halt(Halt::StackOverflow)));
    }
}
