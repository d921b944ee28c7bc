//! The checkout of test262.

use crate::process::run_tool;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const REPOSITORY: &str = "https://github.com/tc39/test262";
/// The commit that the lists of known failures describe.
const COMMIT: &str = "be13516fb6441b950ba8a3df97eb34062c186972";

/// Unreviewed tests, which run only when a filter starts with this name.
const STAGING: &str = "staging";

pub struct Suite {
    root: PathBuf,
    proposals: Vec<String>,
}

impl Suite {
    pub fn find_or_clone() -> Result<Suite> {
        let root = std::env::var_os("HEMI_TEST262").map_or(crate::cache_dir()?.join("test262"), PathBuf::from);
        if !root.exists() {
            clone_to(&root).with_context(|| format!("cannot clone {REPOSITORY} to {}", root.display()))?;
        }
        let features = fs::read_to_string(root.join("features.txt"))
            .with_context(|| format!("{} is not a checkout of test262", root.display()))?;
        Ok(Suite { root, proposals: super::metadata::proposals(&features) })
    }

    pub fn is_proposal(&self, feature: &str) -> bool {
        self.proposals.iter().any(|proposal| proposal == feature)
    }

    pub fn test(&self, name: &str) -> PathBuf {
        self.root.join("test").join(name)
    }

    pub fn harness(&self, name: &str) -> PathBuf {
        self.root.join("harness").join(name)
    }

    /// The names of the tests that match one of `filters`, or of all tests.
    pub fn select(&self, filters: &[String]) -> Result<Vec<String>> {
        let wants_staging = filters.iter().any(|filter| filter.starts_with(STAGING));
        let (dir, mut names) = (self.root.join("test"), Vec::new());
        for path in crate::files_under(&dir)? {
            let name = path.strip_prefix(&dir)?.to_string_lossy().into_owned();
            let is_test = name.ends_with(".js") && !name.contains("_FIXTURE");
            let matches = filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
            if is_test && matches && (wants_staging || !name.starts_with(STAGING)) {
                names.push(name);
            }
        }
        ensure!(!names.is_empty(), "no test matches {filters:?}");
        Ok(names)
    }
}

/// Works in a folder beside `root`, so that a failure leaves nothing that looks like a checkout.
fn clone_to(root: &Path) -> Result<()> {
    let partial = root.with_extension("partial");
    fs::create_dir_all(&partial)?;
    for arguments in [&["init", "-q"][..], &["fetch", "--depth=1", REPOSITORY, COMMIT], &["checkout", "-q", COMMIT]] {
        run_tool(Command::new("git").args(arguments).current_dir(&partial).env("GIT_TERMINAL_PROMPT", "0"))?;
    }
    Ok(fs::rename(partial, root)?)
}
