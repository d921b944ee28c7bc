//! `$262`, which test262's `INTERPRETING.md` asks of a host.

use crate::host::{self, Function};
use hemi::{Arguments, Context, Error, HandleScope, Local, Script};

const FUNCTIONS: &[(&str, Function)] =
    &[("createRealm", create_realm), ("detachArrayBuffer", detach), ("evalScript", eval_script), ("gc", gc)];

/// Gives the new `$262`.
pub fn install<'s>(scope: &mut HandleScope<'s>) -> Result<Local<'s>, Error> {
    let (global, object) = (scope.global(), scope.object());
    host::define(scope, object, FUNCTIONS)?;
    object.define_hidden(scope, "global", global)?;
    global.define_hidden(scope, "$262", object)?;
    Ok(object)
}

fn create_realm<'s>(scope: &mut HandleScope<'s>, _: &Arguments<'_>) -> Result<Local<'s>, Error> {
    let context = Context::new_in(scope);
    scope.in_context(&context, |scope| {
        host::install(scope)?;
        install(scope)
    })
}

fn detach<'s>(scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
    args.get(scope, 0).detach(scope)?;
    Ok(scope.null())
}

fn eval_script<'s>(scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
    let source = args.get(scope, 0).to_string(scope)?;
    Script::compile(scope, "[evalScript]", source)?.run(scope)
}

fn gc<'s>(scope: &mut HandleScope<'s>, _: &Arguments<'_>) -> Result<Local<'s>, Error> {
    scope.collect_garbage();
    Ok(scope.undefined())
}
