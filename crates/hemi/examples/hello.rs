//! The least that runs a script.

use hemi::{Context, Error, Isolate};

fn main() -> Result<(), Error> {
    let mut isolate = Isolate::new(Default::default())?;
    let context = Context::new(&mut isolate);
    let greeting: String = isolate.scope(&context, |scope| scope.eval("`hello, ${6 * 7}`"))?;
    println!("{greeting}");
    assert_eq!(greeting, "hello, 42");
    Ok(())
}
