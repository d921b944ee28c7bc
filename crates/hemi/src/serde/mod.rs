//! Serde to and from values, with no JSON in between.

mod read;
mod shapes;
mod write;

use crate::{Error, FromJs, HandleScope, IntoJs, Local};
use ::serde::de::DeserializeOwned;
use ::serde::{Serialize, de, ser};
use hemi_vm::Throw;
use std::fmt;

/// Converts through serde wherever [`IntoJs`] or [`FromJs`] is wanted.
///
/// Data has the form that `serde_json` gives it, except that bytes are a `Uint8Array`, an integer beyond 2^53 is a
/// BigInt, and NaN and the infinities are kept. Objects are read by their own enumerable properties, and one that is
/// `undefined` counts as absent. An error names the place: `items[1].price: invalid type: ...`.
///
/// ```
/// # use hemi::Serde;
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Point { x: f64, y: f64 }
///
/// # let mut isolate = hemi::Isolate::new(Default::default())?;
/// # let context = hemi::Context::new(&mut isolate);
/// # isolate.scope(&context, |scope| {
/// let flip: hemi::Local = scope.eval("({ x, y }) => ({ x: y, y: x })")?;
/// let Serde(Point { x, .. }) = flip.invoke(scope, (Serde(Point { x: 1.0, y: 2.0 }),))?;
/// assert_eq!(x, 2.0);
/// # Ok::<_, hemi::Error>(()) })?;
/// # Ok::<_, hemi::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Serde<T>(pub T);

impl<T: Serialize> IntoJs for Serde<T> {
    fn into_js<'s>(self, scope: &mut HandleScope<'s>) -> Result<Local<'s>, Error> {
        let value =
            scope.nested(|scope| write::write(scope.vm, &self.0)).map_err(|failure| failure.into_error(scope))?;
        Ok(scope.local(value))
    }
}

impl<'s, T: DeserializeOwned> FromJs<'s> for Serde<T> {
    fn from_js(scope: &mut HandleScope<'s>, value: Local<'s>) -> Result<Serde<T>, Error> {
        let value = scope.value(value);
        let (read, copied) = read::read(scope.vm, value).map_err(|failure| failure.into_error(scope))?;
        scope.copied += copied;
        Ok(Serde(read))
    }
}

/// One word, so that results come back in registers.
#[derive(Debug)]
struct Failure(Box<Details>);

#[derive(Debug)]
struct Details {
    /// `None` if an exception is pending in the VM.
    error: Option<Error>,
    /// Innermost step first.
    path: Vec<String>,
}

impl Failure {
    #[cold]
    fn new(error: Option<Error>) -> Failure {
        Failure(Box::new(Details { error, path: Vec::new() }))
    }

    #[cold]
    fn in_field(mut self, name: impl fmt::Display) -> Failure {
        self.0.path.push(format!(".{name}"));
        self
    }

    #[cold]
    fn in_element(mut self, index: u32) -> Failure {
        self.0.path.push(format!("[{index}]"));
        self
    }

    #[cold]
    fn into_error(self, scope: &mut HandleScope<'_>) -> Error {
        let Details { error, path } = *self.0;
        let path: String = path.into_iter().rev().collect();
        match error {
            None => scope.fail(Throw),
            Some(Error::Type(message)) if !path.is_empty() => {
                Error::Type(format!("{}: {message}", path.strip_prefix('.').unwrap_or(&path)))
            }
            Some(error) => error,
        }
    }
}

impl From<Throw> for Failure {
    fn from(Throw: Throw) -> Failure {
        Failure::new(None)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.error {
            Some(error) => error.fmt(f),
            None => f.write_str("an exception was thrown"),
        }
    }
}

impl std::error::Error for Failure {}

impl ser::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Failure {
        Failure::new(Some(Error::Type(message.to_string())))
    }
}

impl de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Failure {
        ser::Error::custom(message)
    }
}
