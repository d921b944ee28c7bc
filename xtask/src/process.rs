//! Runs child processes.

use anyhow::{Context, Result, ensure};
use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// What a Rust program exits with after a panic.
const PANIC_CODE: i32 = 101;

pub struct Finished {
    /// `None` if it was killed for taking too long.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
    pub peak_bytes: u64,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// Whether it chose to exit, as opposed to crashing or hanging.
    pub fn exited(&self) -> bool {
        self.status.and_then(|status| status.code()).is_some_and(|code| code != PANIC_CODE)
    }

    /// One line on how it ended.
    pub fn summary(&self) -> String {
        let Some(status) = self.status else { return "timed out".to_owned() };
        let lines = self.stderr.lines().chain(self.stdout.lines().rev()).map(str::trim).filter(|line| !line.is_empty());
        let output: String = lines.take(4).collect::<Vec<_>>().join(" | ").chars().take(300).collect();
        if self.exited() && !output.is_empty() { output } else { format!("({status}) {output}") }
    }
}

/// Runs a tool, such as npm, that must succeed. Its output goes to standard error.
pub fn run_tool(command: &mut Command) -> Result<()> {
    let status = command.stdout(io::stderr()).status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed with {status}");
    Ok(())
}

/// Runs `command` to its end, or kills it after `limit`.
pub fn measure(command: &mut Command, limit: Duration) -> Result<Finished> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    // Nothing is sent: the channel closes when both pipes have, which is when the child ends.
    let (open, closed) = mpsc::channel();
    let stdout = collect(child.stdout.take().expect("it is piped"), open.clone());
    let stderr = collect(child.stderr.take().expect("it is piped"), open);
    let timed_out = closed.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
    if timed_out {
        child.kill()?;
    }
    let (status, peak_bytes) = wait(child)?;
    let elapsed = start.elapsed();
    let [stdout, stderr] = [stdout, stderr].map(|reader| reader.join().expect("reading does not panic"));
    Ok(Finished { status: (!timed_out).then_some(status), stdout: stdout?, stderr: stderr?, elapsed, peak_bytes })
}

fn collect(mut pipe: impl Read + Send + 'static, open: Sender<()>) -> thread::JoinHandle<io::Result<String>> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes)?;
        drop(open);
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    })
}

/// Gives the exit status and the peak resident size. Linux starts a child's peak at its parent's, so this process
/// must stay small: it streams large files.
fn wait(child: Child) -> io::Result<(ExitStatus, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, so zeros are valid, and `wait4` writes only through the two references.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage), usage)
    };
    if waited < 0 {
        return Err(io::Error::last_os_error());
    }
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Ok((ExitStatus::from_raw(status), usage.ru_maxrss as u64 * unit))
}
