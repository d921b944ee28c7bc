//! The engines that are compared, and the command line that makes each run a case.

use super::cases::{Case, Goal};
use super::install;
use anyhow::Result;
use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Peer {
    Node,
    Bun,
    Quickjs,
}

impl Peer {
    pub const ALL: [Peer; 3] = [Peer::Node, Peer::Bun, Peer::Quickjs];
}

pub struct Engine {
    pub name: String,
    /// `None` for Hemi.
    pub peer: Option<Peer>,
    pub program: PathBuf,
    flag: Option<String>,
}

impl Engine {
    pub fn hemi(shell: &Path, flag: Option<&str>) -> Engine {
        Engine {
            name: flag.unwrap_or("hemi").to_owned(),
            peer: None,
            program: shell.to_owned(),
            flag: flag.map(str::to_owned),
        }
    }

    /// Installs the peer if that has not been done.
    pub fn peer(peer: Peer) -> Result<Engine> {
        let os = if OS == "macos" { "darwin" } else { OS };
        let [node_cpu, bun_cpu] = if ARCH == "aarch64" { ["arm64", "aarch64"] } else { ["x64", "x64"] };
        let (name, package, binary) = match peer {
            Peer::Node => ("node", install::npm_package(&format!("node-{os}-{node_cpu}"), "26")?, "bin/node"),
            Peer::Bun => ("bun", install::npm_package(&format!("@oven/bun-{os}-{bun_cpu}"), "1")?, "bin/bun"),
            Peer::Quickjs => ("quickjs", install::conda_package("quickjs")?, "bin/qjs"),
        };
        Ok(Engine { name: name.to_owned(), peer: Some(peer), program: package.join(binary), flag: None })
    }

    pub fn command(&self, case: &Case) -> Command {
        let mut command = Command::new(&self.program);
        let as_script = crate::project_root().join("bench/as-script.cjs");
        match (self.peer, &case.goal) {
            (None, Goal::Compile) => command.args(&self.flag).args(["--check", "--time-compile"]),
            (None, _) => command.args(&self.flag),
            (Some(Peer::Quickjs), _) => command.arg("--script"),
            (Some(_), Goal::Compile) => command.arg(as_script).arg("--time-compile"),
            (Some(_), Goal::Pause) => command
                .args(["--max-opt=2", "--no-sparkplug", "--no-concurrent-recompilation", "--no-concurrent-osr"])
                .arg(as_script),
            (Some(_), Goal::Score | Goal::Timed(_) | Goal::Ratio(_)) => command.arg(as_script),
            (Some(_), Goal::LastLine(_)) => &mut command,
        };
        // Bun would otherwise keep what it made of the script for the next run, which no other engine does.
        command.arg(&case.script).env("BUN_RUNTIME_TRANSPILER_CACHE_PATH", "0");
        command
    }
}
