//! `--batch`: many runs in one process, for test runners.

use crate::options::Options;
use clap::{CommandFactory, FromArgMatches};

/// Ends the output of each run with a line of a NUL, `exit`, a space and the status.
pub fn serve() {
    let mut command = Options::command();
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let matches = command.try_get_matches_from_mut(["hemi-shell"].into_iter().chain(line.split('\t')));
        let options = matches.and_then(|it| Options::from_arg_matches(&it)).unwrap_or_else(|error| error.exit());
        let status = crate::run_all(&options, &mut crate::new_isolate(&options));
        if crate::host::print_line(&format!("\0exit {status}")).is_err() {
            break;
        }
    }
}
