//! Finds the variable that an export stands for.
//!
//! The specification recurses, and shares one set of visited modules among all branches. That is a search of a graph,
//! so work lists give the same answers at any depth.

use super::Module;
use crate::{JsResult, Value, ValueVec, Vm};
use hashbrown::HashSet;
use hemi_bytecode::{Export, Import};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    Slot { module: Module, slot: u32, is_assigned: bool },
    Namespace(Module),
}

pub(super) enum Resolution {
    Found(Binding),
    Missing,
    Ambiguous,
}

impl Module {
    pub(super) fn resolve_import(self, vm: &mut Vm, import: &Import) -> JsResult<Resolution> {
        let module = self.requested_module(vm, import.request);
        match &import.name {
            Some(name) => module.resolve_export(vm, name),
            None => Ok(Resolution::Found(Binding::Namespace(module))),
        }
    }

    /// <https://tc39.es/ecma262/#sec-resolveexport>
    pub(super) fn resolve_export(self, vm: &mut Vm, name: &Arc<str>) -> JsResult<Resolution> {
        if let Some(&Export::Local { slot, is_assigned }) = self.code(vm).exports.get(name) {
            return Ok(Resolution::Found(Binding::Slot { module: self, slot, is_assigned }));
        }
        let (mut modules, mut names, mut seen) = (ValueVec::default(), vec![name.clone()], HashSet::new());
        modules.push(vm, self.into())?;
        let mut found = None;
        while let Some((module, name)) = modules.pop(vm).map(Value::assume::<Module>).zip(names.pop()) {
            vm.poll()?;
            if !seen.insert((module.id(vm), name.clone())) {
                continue;
            }
            let code = module.code(vm).clone();
            let (requests, name) = match code.exports.get(&name) {
                Some(Export::Indirect(Import { request, name: Some(name), .. })) => {
                    (std::slice::from_ref(request), name)
                }
                None if &*name == "default" => continue,
                None => (&code.star_exports[..], &name),
                Some(export) => {
                    let binding = match *export {
                        Export::Local { slot, is_assigned } => Binding::Slot { module, slot, is_assigned },
                        Export::Indirect(Import { request, .. }) => {
                            Binding::Namespace(module.requested_module(vm, request))
                        }
                    };
                    if *found.get_or_insert(binding) != binding {
                        return Ok(Resolution::Ambiguous);
                    }
                    continue;
                }
            };
            for &request in requests {
                let next = module.requested_module(vm, request);
                // Most of the modules behind a long list of `export *` are dead ends.
                if next.code(vm).exports.contains_key(name) || !next.code(vm).star_exports.is_empty() {
                    modules.push(vm, next.into())?;
                    names.push(name.clone());
                }
            }
        }
        Ok(found.map_or(Resolution::Missing, Resolution::Found))
    }

    /// <https://tc39.es/ecma262/#sec-getexportednames>, sorted by code unit. Some may not resolve.
    pub(super) fn exported_names(self, vm: &mut Vm) -> JsResult<Vec<Arc<str>>> {
        let (modules, mut names) =
            (self.reachable(vm, |vm, module| Ok(module.code(vm).star_exports.clone()))?, Vec::new());
        modules.iter(vm).for_each(|module| names.extend(module.assume::<Module>().code(vm).exports.keys().cloned()));
        names.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
        names.dedup();
        Ok(names)
    }

    /// This module and those that it leads to, each once, by the requests that `follow` gives for each.
    pub(super) fn reachable(
        self,
        vm: &mut Vm,
        mut follow: impl FnMut(&mut Vm, Module) -> JsResult<Vec<u32>>,
    ) -> JsResult<ValueVec> {
        let (mut modules, mut seen) = (ValueVec::default(), HashSet::<u32>::from_iter([self.id(vm)]));
        modules.push(vm, self.into())?;
        let mut index = 0;
        while index < modules.len() {
            vm.poll()?;
            let module: Module = modules.get(vm, index).assume();
            for request in follow(vm, module)? {
                let next = module.requested_module(vm, request);
                if seen.insert(next.id(vm)) {
                    modules.push(vm, next.into())?;
                }
            }
            index += 1;
        }
        Ok(modules)
    }
}
