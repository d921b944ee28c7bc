//! A shell in `--batch` mode. Starting a process costs more than most tests do, so one runs tests until it crashes or
//! hangs.

use anyhow::{Context, Result};
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

/// How the shell ends the output of each run, before the exit status.
const END_MARK: &str = "\0exit ";

#[derive(Debug, PartialEq)]
pub enum Ending {
    Finished,
    Threw,
    Crashed,
    Hung,
}

pub struct Outcome {
    pub ending: Ending,
    /// Standard output and standard error.
    pub output: String,
}

impl Outcome {
    /// One line on what went wrong.
    pub fn summary(&self) -> String {
        // An uncaught error follows a picture of its place, which is usually in the harness.
        let error = self.output.split_once("^\n\n").map_or(&*self.output, |(_, error)| error);
        let lines: Vec<_> = error.lines().map(str::trim).filter(|line| !line.is_empty()).take(3).collect();
        format!("{:?}: {}", self.ending, lines.join(" | ").chars().take(300).collect::<String>())
    }
}

pub struct Worker<'a> {
    shell: &'a Path,
    limit: Duration,
    process: Option<Process>,
}

impl Worker<'_> {
    pub fn new(shell: &Path, limit: Duration) -> Worker<'_> {
        Worker { shell, limit, process: None }
    }

    /// Runs one command line. If it hangs it gets a second try, since a busy machine can stall any process.
    pub fn run(&mut self, arguments: &[String]) -> Result<Outcome> {
        let outcome = self.run_once(arguments)?;
        if outcome.ending == Ending::Hung { self.run_once(arguments) } else { Ok(outcome) }
    }

    fn run_once(&mut self, arguments: &[String]) -> Result<Outcome> {
        let mut process = self.process.take().map_or_else(|| Process::start(self.shell, self.limit), Ok)?;
        process.socket.get_mut().write_all(format!("{}\n", arguments.join("\t")).as_bytes())?;
        let outcome = process.read_outcome(Instant::now() + self.limit);
        self.process = matches!(outcome.ending, Ending::Finished | Ending::Threw).then_some(process);
        Ok(outcome)
    }

    /// The next run gets a new process.
    pub fn stop(&mut self) {
        self.process = None;
    }
}

struct Process {
    child: Child,
    /// All three of its standard streams. Unlike a pipe, a socket can be read with a timeout.
    socket: BufReader<UnixStream>,
}

impl Process {
    fn start(shell: &Path, limit: Duration) -> Result<Process> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(limit))?;
        let theirs = OwnedFd::from(theirs);
        let mut command = Command::new(shell);
        command.arg("--batch").stdin(theirs.try_clone()?).stdout(theirs.try_clone()?).stderr(theirs);
        let child = command.spawn().with_context(|| format!("cannot start {}", shell.display()))?;
        Ok(Process { child, socket: BufReader::new(ours) })
    }

    fn read_outcome(&mut self, deadline: Instant) -> Outcome {
        let mut output = String::new();
        let ending = loop {
            let start = output.len();
            match self.socket.read_line(&mut output).map_err(|error| error.kind()) {
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => break Ending::Hung,
                Ok(0) | Err(_) => break Ending::Crashed,
                Ok(_) => {}
            }
            if let Some(status) = output[start..].strip_prefix(END_MARK) {
                let ending = if status.trim_end() == "0" { Ending::Finished } else { Ending::Threw };
                output.truncate(start);
                break ending;
            }
            if Instant::now() > deadline {
                break Ending::Hung;
            }
        };
        Outcome { ending, output }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if the process is already gone.
        let _ = (self.child.kill(), self.child.wait());
    }
}
