//! Matches through the public interface. Every case runs interpreted and as machine code, at each width.

mod agreement;
mod limits;
mod semantics;

use hemi_base::{Guard, Halt, Text, TextBuf};
use hemi_regexp::{Flags, Regex, Scratch};

/// A pattern twice: one stays interpreted, and the other has machine code.
struct Both([Regex; 2]);

/// The ends of each group.
type Found = Result<Option<Vec<u32>>, Halt>;

impl Both {
    fn new(pattern: &str, flags: &str) -> Both {
        let (guard, flags) = (Guard::for_current_thread(), Flags::parse(TextBuf::from(flags).as_text()).unwrap());
        let new = |native| Regex::new(TextBuf::from(pattern).as_text(), flags, &guard, native).expect(pattern);
        let both = Both([new(false), new(true)]);
        assert_eq!(both.0[1].compile_eagerly(&guard), Ok(cfg!(all(target_arch = "x86_64", target_os = "linux"))));
        both
    }

    /// Checks that all four ways to match agree.
    fn find(&self, input: Text, start: usize, guard: &Guard) -> Found {
        let (narrow, wide): (TextBuf, Vec<u16>) = (input.into(), input.units().collect());
        let run = |regex: &Regex, input| {
            let (mut captures, sticky) = (vec![0; 2 * regex.capture_count()], regex.flags().contains(Flags::STICKY));
            Ok(regex.exec(input, start, sticky, &mut captures, &mut Scratch::default(), guard)?.then_some(captures))
        };
        let found = run(&self.0[0], narrow.as_text());
        assert_eq!(run(&self.0[0], Text::Utf16(&wide)), found, "interpreted, UTF-16");
        assert_eq!(run(&self.0[1], narrow.as_text()), found, "machine code");
        assert_eq!(run(&self.0[1], Text::Utf16(&wide)), found, "machine code, UTF-16");
        found
    }
}

fn find(pattern: &str, flags: &str, input: &str) -> Found {
    Both::new(pattern, flags).find(TextBuf::from(input).as_text(), 0, &Guard::for_current_thread())
}
