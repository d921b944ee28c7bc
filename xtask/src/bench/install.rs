//! Installs programs and peers under `~/.cache/hemi/bench`, each when it is first needed. No package's install script
//! is run.

use crate::process::run_tool;
use anyhow::Result;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A folder of the cache, which is made if it is missing.
pub fn dir(name: &str) -> Result<PathBuf> {
    let dir = crate::cache_dir()?.join("bench").join(name);
    fs::create_dir_all(&dir)?;
    Ok(dir)
}

/// Does `work` unless the file `stamp` says that it has succeeded with the same `inputs`.
fn once(stamp: &Path, inputs: impl Hash, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    let digest = hasher.finish().to_string();
    if fs::read_to_string(stamp).is_ok_and(|stored| stored == digest) {
        return Ok(());
    }
    work()?;
    Ok(fs::write(stamp, digest)?)
}

fn npm_install(dir: &Path, package: Option<String>) -> Result<()> {
    let flags = ["install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--prefix"];
    run_tool(Command::new("npm").args(flags).arg(dir).args(package).current_dir(dir))
}

/// The package's folder. Each has a prefix of its own, so one that is unavailable does not hold up the others.
pub fn npm_package(name: &str, version: &str) -> Result<PathBuf> {
    let dir = dir(&name.replace('/', "-"))?;
    once(&dir.join("installed"), version, || npm_install(&dir, Some(format!("{name}@{version}"))))?;
    Ok(dir.join("node_modules").join(name))
}

/// The prefix of a package from conda-forge.
pub fn conda_package(name: &str) -> Result<PathBuf> {
    let dir = dir(name)?;
    let (prefix, mut micromamba) = (dir.join("prefix"), Command::new("micromamba"));
    micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge", name, "--prefix"]).arg(&prefix);
    once(&dir.join("installed"), name, || run_tool(&mut micromamba))?;
    Ok(prefix)
}

/// A copy of `bench/programs` with its libraries, and with no bundle that is out of date.
pub fn programs() -> Result<PathBuf> {
    let (from, dir) = (crate::project_root().join("bench/programs"), dir("programs")?);
    let mut files = Vec::new();
    for path in crate::files_under(&from)? {
        files.push((dir.join(path.strip_prefix(&from)?), fs::read(&path)?));
    }
    once(&dir.join("copied"), &files, || {
        for (path, bytes) in &files {
            fs::create_dir_all(path.parent().unwrap_or(&dir))?;
            fs::write(path, bytes)?;
        }
        fs::create_dir_all(dir.join("out"))?;
        Ok(fs::remove_dir_all(dir.join("out"))?)
    })?;
    once(&dir.join("installed"), fs::read(dir.join("package.json"))?, || npm_install(&dir, None))?;
    Ok(dir)
}

/// The program `name` with its libraries, as one script.
pub fn bundle(name: &str) -> Result<PathBuf> {
    let dir = programs()?;
    let script = dir.join(format!("out/{name}.js"));
    if !script.exists() {
        run_tool(Command::new("node").args(["build.mjs", "out", name]).current_dir(&dir))?;
    }
    Ok(script)
}
