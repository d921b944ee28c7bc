//! Modules, through the embedding API.

use hemi::{Context, CreateParams, Error, GlobalModule, HandleScope, Isolate, Module, ModuleStatus, Script};
use std::num::NonZeroU32;
use std::sync::mpsc;

fn stressed() -> (Isolate, Context) {
    let mut isolate = Isolate::new(CreateParams { gc_stress: NonZeroU32::new(1), ..CreateParams::default() }).unwrap();
    let context = Context::new(&mut isolate);
    (isolate, context)
}

fn standalone<'s>(scope: &mut HandleScope<'s>, source: &str) -> Result<Module<'s>, Error> {
    let module = Module::compile(scope, "main", source)?;
    module.instantiate(scope, |_, request, _| Err(Error::Message(format!("no {}", request.specifier))))?;
    Ok(module)
}

#[test]
fn a_failed_instantiation_can_be_tried_again() -> Result<(), Error> {
    let (mut isolate, context) = stressed();
    isolate.scope(&context, |scope| {
        let main = Module::compile(scope, "main", "import { n } from 'host' with { type: 'x' }; export default n + 1")?;
        assert!(main.instantiate(scope, |_, _, _| Err(Error::Message("offline".into()))).is_err());
        assert!(main.evaluate(scope).is_err() && main.namespace(scope).is_err());
        main.instantiate(scope, |scope, request, referrer| {
            assert_eq!((referrer, &request.attributes[..]), ("main", &[("type".into(), "x".into())][..]));
            let n = scope.number(41.0);
            Ok(Module::synthetic(scope, "host", &[("n", n)]))
        })?;
        main.evaluate(scope)?;
        assert_eq!(main.status(scope), ModuleStatus::Evaluated);
        assert_eq!(main.namespace(scope)?.get(scope, "default")?.as_number(scope), Some(42.0));
        Ok(())
    })
}

#[test]
fn an_import_can_be_finished_in_a_later_scope() -> Result<(), Error> {
    let (mut isolate, context) = stressed();
    let start = |scope: &mut HandleScope<'_>| {
        let code = "import('lib').then((lib) => outcome = lib.default, (error) => outcome = error.name)";
        Script::compile(scope, "page.js", code)?.run(scope).and_then(|_| scope.run_microtasks())
    };
    let outcome = |scope: &mut HandleScope<'_>| scope.global().get(scope, "outcome")?.to_string(scope);
    isolate.scope(&context, start)?;
    assert_eq!(isolate.scope(&context, outcome)?, "TypeError");

    let (sender, imports) = mpsc::channel();
    isolate.set_host_import_module_dynamically_callback(move |import| sender.send(import).unwrap());
    isolate.set_host_initialize_import_meta_object_callback(|scope, module, meta| {
        let name = module.name(scope);
        scope.string(&name).and_then(|name| meta.set(scope, "name", name))
    });
    isolate.scope(&context, start)?;
    let import = std::thread::spawn(move || imports.recv().unwrap()).join().unwrap();
    assert_eq!((import.request.specifier.as_str(), import.referrer.as_str()), ("lib", "page.js"));
    isolate.scope(&context, |scope| {
        let module = standalone(scope, "export default await import.meta.name");
        import.finish(scope, module).and_then(|()| scope.run_microtasks())
    })?;
    assert_eq!(isolate.scope(&context, outcome)?, "main");
    Ok(())
}

#[test]
fn a_module_that_is_running_or_was_terminated_does_not_run_again() -> Result<(), Error> {
    let (mut isolate, context) = stressed();
    let handle = isolate.termination_handle();
    isolate.scope(&context, |scope| {
        let module = standalone(scope, "reenter(); for (;;);")?;
        let kept = GlobalModule::new(scope, module);
        let reenter = scope.function("reenter", move |scope, _| {
            let importer = Module::compile(scope, "importer", "import 'main'")?;
            importer.instantiate(scope, |scope, _, _| Ok(kept.get(scope)))?;
            importer.evaluate(scope)?;
            assert!(importer.exception(scope).unwrap().to_string().ends_with("'main' while it is running"));
            handle.terminate();
            Ok(scope.undefined())
        });
        scope.global().set(scope, "reenter", reenter)?;
        assert!(matches!(module.evaluate(scope), Err(Error::Terminated)));
        assert_eq!(module.status(scope), ModuleStatus::Errored);
        Ok(())
    })
}

#[test]
fn a_long_chain_links_and_then_runs_or_overflows() -> Result<(), Error> {
    let mut isolate = Isolate::new(CreateParams::default()).unwrap();
    let context = Context::new(&mut isolate);
    isolate.scope(&context, |scope| {
        let main = Module::compile(scope, "main", "import { end } from '50000'")?;
        main.instantiate(scope, |scope, request, _| {
            let source = match request.specifier.parse::<u32>().unwrap() {
                0 => "export const end = 1".to_owned(),
                left => format!("export * from '{}'", left - 1),
            };
            Module::compile(scope, &request.specifier, source)
        })?;
        main.evaluate(scope)?;
        assert!(main.exception(scope).is_none_or(|error| error.to_string().starts_with("RangeError")));
        Ok(())
    })
}
