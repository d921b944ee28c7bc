//! Names machine code for Linux's `perf`, which reads `/tmp/perf-PID.map`.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::OnceLock;

static MAP: OnceLock<File> = OnceLock::new();

/// Records the code that is compiled from now on.
pub fn enable_perf_map() -> io::Result<()> {
    if MAP.get().is_none() {
        let path = format!("/tmp/perf-{}.map", std::process::id());
        // A leftover of an earlier process goes; a link that someone else planted is not followed.
        let _ = std::fs::remove_file(&path);
        let _ = MAP.set(File::create_new(path)?);
    }
    Ok(())
}

pub(crate) fn is_enabled() -> bool {
    MAP.get().is_some()
}

pub(crate) fn record(code: Range<usize>, name: impl FnOnce() -> String) {
    if let Some(mut map) = MAP.get() {
        let line = format!("{:x} {:x} {}\n", code.start, code.len(), name().replace(char::is_control, " "));
        // A full disk costs the profile its names, and the script nothing.
        let _ = map.write_all(line.as_bytes());
    }
}
