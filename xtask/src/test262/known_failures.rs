//! Reads the lists of tests that are known to fail. A list is paragraphs: lines that start with `#` give a reason,
//! and the lines after them name the tests that fail for it.

use super::suite::Suite;
use anyhow::{Context, Result, ensure};
use std::collections::HashSet;
use std::path::Path;

pub fn load(dir: &Path, suite: &Suite) -> Result<HashSet<String>> {
    let mut names = HashSet::new();
    for list in crate::files_under(dir)? {
        let text = std::fs::read_to_string(&list)?;
        for name in parse(&text).with_context(|| list.display().to_string())? {
            ensure!(suite.test(name).is_file(), "{}: there is no test {name}", list.display());
            names.insert(name.to_owned());
        }
    }
    Ok(names)
}

fn parse(text: &str) -> Result<Vec<&str>> {
    let (mut names, mut has_reason) = (Vec::new(), false);
    for line in text.lines().map(str::trim) {
        if line.is_empty() || line.starts_with('#') {
            has_reason = !line.is_empty();
        } else {
            ensure!(has_reason, "{line} needs a reason: start its paragraph with a # line");
            names.push(line);
        }
    }
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn every_test_needs_a_reason() {
        assert_eq!(parse("# Title\n\n# Why\na.js\nb.js\n\n# Why not\nc.js\n").unwrap(), ["a.js", "b.js", "c.js"]);
        assert!(parse("# Title\n\na.js\n").is_err());
    }
}
