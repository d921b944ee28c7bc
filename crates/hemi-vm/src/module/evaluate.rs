//! Runs a module after those that it imports: <https://tc39.es/ecma262/#sec-moduleevaluation>.

use super::{Module, ModuleStatus};
use crate::{Array, Builtin, Function, FunctionKind, JsResult, Promise, Value, ValueVec, Vm};

/// Numbers the steps of all evaluations in an isolate, from 1.
#[derive(Default)]
struct Clock(u32);

fn tick(vm: &mut Vm) -> u32 {
    let clock = vm.extension::<Clock>();
    clock.0 += 1;
    clock.0
}

/// One depth-first search, which finds cycles as Tarjan's algorithm does.
struct Search {
    stack: ValueVec,
    /// A module with a lower index belongs to an evaluation further out, whose code made the host start this one.
    first_index: u32,
}

/// Both capture the module.
static FULFILLED: Builtin = Builtin::new("", 0, |vm, args| {
    args.captured(vm, 0).assume::<Module>().async_fulfilled(vm).map(|()| Value::UNDEFINED)
});
static REJECTED: Builtin = Builtin::new("", 1, |vm, args| {
    args.captured(vm, 0).assume::<Module>().async_rejected(vm, args.get(0)).map(|()| Value::UNDEFINED)
});

impl Module {
    /// Gives a promise that settles when the module has finished or thrown.
    pub fn evaluate(self, vm: &mut Vm) -> JsResult<Promise> {
        self.check_instantiated(vm)?;
        let module = self.cycle_root(vm).unwrap_or(self);
        if let Some(promise) = module.promise(vm) {
            return Ok(promise);
        }
        let mut search = Search { stack: ValueVec::default(), first_index: tick(vm) };
        module.check_not_running(vm, &search)?;
        let promise = Promise::new(vm);
        module.set_promise(vm, Some(promise));
        let result = module.visit(vm, &mut search);
        let outcome = vm.catch(result);
        // A module that was terminated cannot run again either.
        if let Err(exception) = outcome.unwrap_or(Err(Value::NULL)) {
            search.stack.iter(vm).for_each(|unfinished| unfinished.assume::<Module>().fail(vm, exception));
        }
        match outcome? {
            Err(exception) => promise.reject(vm, exception),
            Ok(()) if module.status(vm) == ModuleStatus::Evaluated => promise.resolve(vm, Value::UNDEFINED)?,
            Ok(()) => {}
        }
        Ok(promise)
    }

    fn check_not_running(self, vm: &mut Vm, search: &Search) -> JsResult<()> {
        if self.status(vm) != ModuleStatus::Evaluating || self.ancestor_index(vm) >= search.first_index {
            return Ok(());
        }
        let message = format!("Cannot evaluate the module '{}' while it is running", self.name(vm));
        Err(vm.type_error(message))
    }

    /// <https://tc39.es/ecma262/#sec-innermoduleevaluation>
    fn visit(self, vm: &mut Vm, search: &mut Search) -> JsResult<()> {
        if self.status(vm) != ModuleStatus::Instantiated {
            return self.check_not_errored(vm).and_then(|()| self.check_not_running(vm, search));
        }
        let (index, depth) = (tick(vm), search.stack.len());
        search.stack.push(vm, self.into())?;
        self.set_status(vm, ModuleStatus::Evaluating);
        self.set_ancestor_index(vm, index);
        vm.poll()?;
        for request in 0..self.requested(vm).len(vm) {
            let required = self.requested_module(vm, request);
            required.visit(vm, search)?;
            self.depend_on(vm, required)?;
        }
        if self.pending_dependencies(vm) > 0 || self.awaits(vm) {
            let order = tick(vm);
            self.set_async_order(vm, order);
        }
        if self.pending_dependencies(vm) == 0 {
            self.execute(vm)?;
        }
        if self.ancestor_index(vm) == index {
            for member in search.stack.iter(vm).skip(depth as usize).map(Value::assume::<Module>) {
                let is_done = member.async_order(vm) == 0;
                member.set_status(vm, if is_done { ModuleStatus::Evaluated } else { ModuleStatus::EvaluatingAsync });
                member.set_cycle_root(vm, Some(self));
            }
            search.stack.truncate(depth);
        }
        Ok(())
    }

    fn depend_on(self, vm: &mut Vm, required: Module) -> JsResult<()> {
        if required.status(vm) == ModuleStatus::Evaluating {
            self.set_ancestor_index(vm, self.ancestor_index(vm).min(required.ancestor_index(vm)));
        }
        let required = required.cycle_root(vm).unwrap_or(required);
        required.check_not_errored(vm)?;
        if required.async_order(vm) == 0 {
            return Ok(());
        }
        self.set_pending_dependencies(vm, self.pending_dependencies(vm) + 1);
        let parents = required.async_parents(vm).unwrap_or_else(|| Array::new(vm));
        required.set_async_parents(vm, Some(parents));
        parents.push(vm, self)
    }

    fn check_not_errored(self, vm: &mut Vm) -> JsResult<()> {
        if self.status(vm) == ModuleStatus::Errored { Err(vm.throw(self.exception(vm))) } else { Ok(()) }
    }

    fn awaits(self, vm: &Vm) -> bool {
        self.code(vm).body.as_ref().is_some_and(|body| body.kind == FunctionKind::Async)
    }

    /// Runs the module's code, up to its first `await`.
    fn execute(self, vm: &mut Vm) -> JsResult<()> {
        let Some(body) = self.body(vm) else { return Ok(()) };
        self.set_body(vm, None);
        if let Some(promise) = vm.call(body, Value::UNDEFINED, &[])?.downcast::<Promise>(vm) {
            let [fulfilled, rejected] = [&FULFILLED, &REJECTED].map(|it| Function::native(vm, it, &[self.into()]));
            promise.then(vm, fulfilled.into(), rejected.into(), None);
        }
        Ok(())
    }

    fn fail(self, vm: &Vm, exception: Value) {
        self.set_status(vm, ModuleStatus::Errored);
        self.set_exception(vm, exception);
        self.set_async_order(vm, 0);
    }

    fn finish(self, vm: &mut Vm) -> JsResult<()> {
        self.set_status(vm, ModuleStatus::Evaluated);
        self.set_async_order(vm, 0);
        self.promise(vm).map_or(Ok(()), |promise| promise.resolve(vm, Value::UNDEFINED))
    }

    /// Adds the modules that wait for this one to `list`, the first of them last.
    fn list_async_parents(self, vm: &mut Vm, list: &mut ValueVec) -> JsResult<()> {
        let Some(parents) = self.async_parents(vm) else { return Ok(()) };
        (0..parents.length(vm)).rev().try_for_each(|index| list.push(vm, parents.elements(vm).get(vm, index)))
    }

    /// <https://tc39.es/ecma262/#sec-async-module-execution-fulfilled>
    fn async_fulfilled(self, vm: &mut Vm) -> JsResult<()> {
        if self.status(vm) == ModuleStatus::Errored {
            return Ok(());
        }
        self.finish(vm)?;
        let ready = self.available_ancestors(vm)?;
        let mut order: Vec<u32> = (0..ready.len()).collect();
        order.sort_by_key(|&index| ready.get(vm, index).assume::<Module>().async_order(vm));
        for index in order {
            let module: Module = ready.get(vm, index).assume();
            if module.status(vm) != ModuleStatus::Errored {
                let result = module.execute(vm);
                match vm.catch(result)? {
                    Err(exception) => module.async_rejected(vm, exception)?,
                    Ok(()) if module.awaits(vm) => {}
                    Ok(()) => module.finish(vm)?,
                }
            }
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-gather-available-ancestors>
    fn available_ancestors(self, vm: &mut Vm) -> JsResult<ValueVec> {
        let (mut ready, mut waiting) = (ValueVec::default(), ValueVec::default());
        self.list_async_parents(vm, &mut waiting)?;
        while let Some(module) = waiting.pop(vm).map(Value::assume::<Module>) {
            if module.cycle_root(vm).unwrap_or(module).status(vm) == ModuleStatus::Errored {
                continue;
            }
            module.set_pending_dependencies(vm, module.pending_dependencies(vm) - 1);
            if module.pending_dependencies(vm) == 0 {
                ready.push(vm, module.into())?;
                if !module.awaits(vm) {
                    module.list_async_parents(vm, &mut waiting)?;
                }
            }
        }
        Ok(ready)
    }

    /// <https://tc39.es/ecma262/#sec-async-module-execution-rejected>
    fn async_rejected(self, vm: &mut Vm, exception: Value) -> JsResult<()> {
        let mut failing = ValueVec::default();
        failing.push(vm, self.into())?;
        while let Some(module) = failing.pop(vm).map(Value::assume::<Module>) {
            if module.status(vm) != ModuleStatus::Errored {
                module.fail(vm, exception);
                module.promise(vm).inspect(|promise| promise.reject(vm, exception));
                module.list_async_parents(vm, &mut failing)?;
            }
        }
        Ok(())
    }
}
