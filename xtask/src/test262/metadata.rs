//! Reads the comment at the top of a test. Its YAML is regular enough that the four keys we need are found by line.

#[derive(Debug, Default, PartialEq)]
pub struct Metadata<'a> {
    pub flags: Vec<&'a str>,
    pub features: Vec<&'a str>,
    pub includes: Vec<&'a str>,
    /// The name of the error that the test must end with.
    pub negative: Option<&'a str>,
}

impl<'a> Metadata<'a> {
    pub fn parse(source: &'a str) -> Metadata<'a> {
        let Some((yaml, _)) = source.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/")) else {
            return Metadata::default();
        };
        let list = |key| {
            let items = value_lines(yaml, key).flat_map(|line| line.trim_start_matches("- ").split(['[', ',', ']']));
            items.map(str::trim).filter(|item| !item.is_empty()).collect()
        };
        let negative = value_lines(yaml, "negative:").find_map(|line| line.strip_prefix("type:")).map(str::trim);
        Metadata { flags: list("flags:"), features: list("features:"), includes: list("includes:"), negative }
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }

    /// For each run that the test needs, the shell's flag.
    pub fn modes(&self) -> &'static [Option<&'static str>] {
        if self.has_flag("module") {
            &[Some("--module")]
        } else if self.has_flag("onlyStrict") {
            &[Some("--strict")]
        } else if self.has_flag("noStrict") || self.has_flag("raw") {
            &[None]
        } else {
            &[None, Some("--strict")]
        }
    }

    /// The files of `harness/` that run before the test, in order.
    pub fn harness_files(&self) -> impl Iterator<Item = &'a str> {
        let common = if self.has_flag("raw") { &[][..] } else { &["assert.js", "sta.js"] };
        common
            .iter()
            .copied()
            .chain(self.has_flag("async").then_some("doneprintHandle.js"))
            .chain(self.includes.clone())
    }
}

/// The rest of the line that starts with `key`, and the indented lines after it.
fn value_lines<'a>(yaml: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let mut lines = yaml.split(['\n', '\r']).filter(|line| !line.is_empty());
    let first = lines.find_map(|line| line.strip_prefix(key));
    first.into_iter().chain(lines.take_while(|line| line.starts_with([' ', '-']))).map(str::trim)
}

/// The features that `features.txt` lists before the standard ones.
pub fn proposals(features: &str) -> Vec<String> {
    let lines = features.lines().take_while(|line| !line.starts_with("## Standard"));
    lines.filter_map(|line| line.split('#').next()?.split_whitespace().next()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_inline_or_indented() {
        let source = "/*---\ninfo: |\n  flags: [raw]\nflags: [async, noStrict]\nfeatures:\n  - Symbol\n  - class\n\
                      negative:\n  phase: parse\n  type: SyntaxError\n---*/";
        let (flags, features) = (vec!["async", "noStrict"], vec!["Symbol", "class"]);
        let expected = Metadata { flags, features, includes: vec![], negative: Some("SyntaxError") };
        assert_eq!(Metadata::parse(source), expected);
    }
}
