//! What the shell says when a script fails.

use hemi::{Error, SourceLocation};
use std::io::Write;

/// There is nowhere to report a failure of standard error itself.
pub fn print_error(text: &str) {
    let _ = writeln!(std::io::stderr().lock(), "{text}");
}

/// The place with a caret under it, the error's name and message, and its stack.
pub fn uncaught(error: &Error) -> String {
    let Error::Exception(exception) = error else { return format!("hemi-shell: {error}") };
    let place = exception.location.as_ref().map(point_at).unwrap_or_default();
    // A stack starts with the name and message as they were when the error was made.
    match &exception.stack {
        Some(stack) if stack.starts_with(&exception.summary) => format!("{place}{stack}"),
        Some(stack) => {
            let frames = stack.find("\n    at ").map_or("", |start| &stack[start..]);
            format!("{place}{}{frames}", exception.summary)
        }
        None => format!("{place}Uncaught {}", exception.summary),
    }
}

fn point_at(SourceLocation { script, line, before, after, .. }: &SourceLocation) -> String {
    let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    format!("{script}:{line}\n{before}{after}\n{indent}^\n\n")
}
