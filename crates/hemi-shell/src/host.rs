//! The functions that the shell gives to scripts.

use hemi::{Arguments, DefaultPlatform, Error, HandleScope, Local, Platform, Script};
use std::io::{self, Write};
use std::path::Path;

pub type Function = for<'s> fn(&mut HandleScope<'s>, &Arguments<'_>) -> Result<Local<'s>, Error>;

pub fn install(scope: &mut HandleScope<'_>) -> Result<(), Error> {
    let (global, console, performance) = (scope.global(), scope.object(), scope.object());
    global.define_hidden(scope, "console", console)?;
    global.define_hidden(scope, "performance", performance)?;
    define(scope, global, &[("print", print), ("read", read), ("load", load), ("quit", quit)])?;
    define(scope, console, &[("log", print)])?;
    define(scope, performance, &[("now", now)])
}

pub fn define(scope: &mut HandleScope<'_>, owner: Local<'_>, functions: &[(&str, Function)]) -> Result<(), Error> {
    functions.iter().try_for_each(|&(name, body)| {
        let function = scope.function(name, body);
        owner.define_hidden(scope, name, function)
    })
}

/// As Node reads source: invalid UTF-8 becomes U+FFFD, and a byte-order mark is dropped.
pub fn read_text(path: &Path) -> Result<String, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let mut text =
        String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    Ok(text)
}

pub fn print_line(line: &str) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{line}")
}

fn print<'s>(scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
    let texts: Result<Vec<_>, _> = (0..args.len()).map(|index| args.get(scope, index).to_string(scope)).collect();
    print_line(&texts?.join(" "))
        .map_err(|error| Error::Message(format!("cannot write to standard output: {error}")))?;
    Ok(scope.undefined())
}

fn read<'s>(scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
    let path = args.get(scope, 0).to_string(scope)?;
    scope.string(&read_text(path.as_ref()).map_err(Error::Message)?)
}

fn load<'s>(scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
    let path = args.get(scope, 0).to_string(scope)?;
    Script::compile(scope, &path, read_text(path.as_ref()).map_err(Error::Message)?)?.run(scope)?;
    Ok(scope.undefined())
}

fn quit<'s>(scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
    std::process::exit(args.get(scope, 0).to_number(scope)? as i32)
}

pub fn now<'s>(scope: &mut HandleScope<'s>, _: &Arguments<'_>) -> Result<Local<'s>, Error> {
    Ok(scope.number(DefaultPlatform::shared().monotonic_time().as_secs_f64() * 1000.0))
}
