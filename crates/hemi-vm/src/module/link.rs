//! Links a module to those that it imports: <https://tc39.es/ecma262/#sec-moduledeclarationlinking>.
//!
//! The whole graph is loaded and checked before any module changes, so a failure has nothing to undo.

use super::resolve::{Binding, Resolution};
use super::{Module, ModuleStatus};
use crate::{JsResult, ModuleRequest, Throw, ThrowSite, ValueVec, Vm};
use hemi_bytecode::{Export, Import};

impl Module {
    /// `resolve` is given each request and the module that makes it. It must give one module for one file.
    pub fn instantiate(
        self,
        vm: &mut Vm,
        mut resolve: impl FnMut(&mut Vm, &ModuleRequest, Module) -> JsResult<Module>,
    ) -> JsResult<()> {
        let graph = self.reachable(vm, |vm, module| module.load_requests(vm, &mut resolve))?;
        for_each_unlinked(vm, &graph, Module::check_imports)?;
        for_each_unlinked(vm, &graph, Module::bind_imports)?;
        for_each_unlinked(vm, &graph, |module, vm| {
            module.set_status(vm, ModuleStatus::Instantiated);
            Ok(())
        })
    }

    /// Gives the requests that may lead to modules that are not linked.
    fn load_requests(
        self,
        vm: &mut Vm,
        resolve: &mut impl FnMut(&mut Vm, &ModuleRequest, Module) -> JsResult<Module>,
    ) -> JsResult<Vec<u32>> {
        if self.status(vm) != ModuleStatus::Uninstantiated {
            return Ok(Vec::new());
        }
        let code = self.code(vm).clone();
        for (index, request) in (0..).zip(&code.requests) {
            if self.requested(vm).get(vm, index).is_hole() {
                if let Some(problem) = super::import::unsupported_attribute(request) {
                    return Err(vm.syntax_error(problem));
                }
                let module = resolve(vm, request, self)?;
                self.requested(vm).set(vm, index, module.into());
            }
        }
        Ok((0..code.requests.len() as u32).collect())
    }

    fn check_imports(self, vm: &mut Vm) -> JsResult<()> {
        let code = self.code(vm).clone();
        let passed_on =
            code.exports.values().filter_map(|it| if let Export::Indirect(it) = it { Some(it) } else { None });
        let mut imports = code.imports.iter().map(|(_, import)| import).chain(passed_on);
        imports.try_for_each(|import| self.binding_for(vm, import).map(drop))
    }

    fn bind_imports(self, vm: &mut Vm) -> JsResult<()> {
        self.code(vm).clone().imports.iter().try_for_each(|(slot, import)| {
            let binding = self.binding_for(vm, import)?;
            binding.copy_to_slot(vm, self.scope(vm), *slot)
        })
    }

    fn binding_for(self, vm: &mut Vm, import: &Import) -> JsResult<Binding> {
        let problem = match self.resolve_import(vm, import)? {
            Resolution::Found(binding) => return Ok(binding),
            Resolution::Missing => "does not provide an export named",
            Resolution::Ambiguous => "contains conflicting star exports for name",
        };
        let (code, name) = (self.code(vm).clone(), import.name.as_deref().unwrap_or_default());
        let specifier = &code.requests[import.request as usize].specifier;
        vm.syntax_error(format_args!("The requested module '{specifier}' {problem} '{name}'"));
        let source = code.body.as_ref().map(|body| body.source.clone());
        vm.parse_error_site = source.map(|source| ThrowSite { source, offset: import.position });
        Err(Throw)
    }
}

fn for_each_unlinked(vm: &mut Vm, graph: &ValueVec, step: impl Fn(Module, &mut Vm) -> JsResult<()>) -> JsResult<()> {
    (0..graph.len()).rev().try_for_each(|index| {
        let module: Module = graph.get(vm, index).assume();
        if module.status(vm) == ModuleStatus::Uninstantiated { step(module, vm) } else { Ok(()) }
    })
}
