//! Global variables: <https://tc39.es/ecma262/#sec-global-environment-records>.
//!
//! A site's data is the variable's [`ValueCell`]. A property of the global object moves into one when a site first
//! asks for it, and leaves it, holding the hole, when it is deleted, redefined or shadowed.

use super::{Handler, Site, ValueCell};
use crate::{Attributes, Descriptor, HashedKey, JsResult, Name, OwnProperty, PropertyKey, Throw, Value, Vm};
use hemi_base::TextBuf;
use hemi_bytecode::GlobalDeclarations;

impl Site {
    /// The cell of a global, unless the site has to look again.
    #[inline(always)]
    pub fn global_cell(self, vm: &Vm) -> Option<ValueCell> {
        Some(ValueCell(self.load(vm.cage()).data)).filter(|cell| cell.0 != 0 && !cell.value(vm).is_hole())
    }

    fn record_global(self, vm: &Vm, cell: ValueCell) {
        self.store(vm.cage(), Handler { tag: 0, data: cell.0 });
    }
}

impl Vm {
    /// The cell of a top-level `let`, `const` or `class`, and whether it can be assigned.
    fn global_lexical(&self, name: Name) -> Option<(ValueCell, bool)> {
        let table = self.realm().lexicals(self);
        let entry = table.find(self, HashedKey::of_name(self, name))?;
        Some((table.value(self, entry).assume(), table.attributes(self, entry).contains(Attributes::WRITABLE)))
    }

    /// The cell of a global that holds data, and whether it can be assigned.
    fn global_variable(&mut self, name: Name) -> JsResult<Option<(ValueCell, bool)>> {
        if let Some((cell, is_writable)) = self.global_lexical(name) {
            return if cell.value(self).is_hole() {
                Err(self.uninitialized(name))
            } else {
                Ok(Some((cell, is_writable)))
            };
        }
        let slot = self.realm().global(self).find_named(self, name);
        Ok(slot.filter(|slot| !slot.attributes.contains(Attributes::ACCESSOR)).map(|slot| {
            let cell = slot.value_cell(self).unwrap_or_else(|| {
                let value = slot.read(self).value;
                ValueCell::new(self, value)
            });
            slot.set_raw(self, cell.into());
            (cell, slot.attributes.contains(Attributes::WRITABLE))
        }))
    }

    pub(crate) fn load_global(&mut self, name: Name, site: Site, in_typeof: bool) -> JsResult<Value> {
        if let Some((cell, _)) = self.global_variable(name)? {
            site.record_global(self, cell);
            return Ok(cell.value(self));
        }
        let global = self.realm().global(self);
        if in_typeof || global.has_property(self, name)? { global.get(self, name) } else { Err(self.undeclared(name)) }
    }

    pub(crate) fn store_global(
        &mut self,
        name: Name,
        value: Value,
        site: Option<Site>,
        is_strict: bool,
    ) -> JsResult<()> {
        if let Some((cell, true)) = self.global_variable(name)? {
            cell.assign(self, value);
            // Fast paths store without telling anyone.
            site.filter(|_| cell.is_reassigned(self)).inspect(|site| site.record_global(self, cell));
            return Ok(());
        }
        if self.global_lexical(name).is_some() {
            return Err(self.type_error("Assignment to constant variable."));
        }
        let global = self.realm().global(self);
        if !is_strict {
            return super::set(self, global, name.into(), value).map(|_| ());
        }
        if global.has_property(self, name)? { global.set(self, name, value) } else { Err(self.undeclared(name)) }
    }

    pub(crate) fn delete_global(&mut self, name: Name) -> JsResult<bool> {
        Ok(self.global_lexical(name).is_none() && self.realm().global(self).delete(self, name)?)
    }

    #[cold]
    fn undeclared(&mut self, name: Name) -> Throw {
        let name = PropertyKey::from(name).describe(self);
        self.reference_error(format_args!("{name} is not defined"))
    }

    #[cold]
    pub(crate) fn uninitialized(&mut self, name: Name) -> Throw {
        if name == crate::atom::THIS {
            return self.reference_error(
                "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
            );
        }
        let name = PropertyKey::from(name).describe(self);
        self.reference_error(format_args!("Cannot access '{name}' before initialization"))
    }

    /// <https://tc39.es/ecma262/#sec-globaldeclarationinstantiation>
    pub(crate) fn declare_globals(&mut self, new: &GlobalDeclarations) -> JsResult<()> {
        let (realm, global) = (self.realm(), self.realm().global(self));
        let intern = |vm: &mut Vm, text: &TextBuf| Name(vm.intern(text.as_text()).0);
        let lexicals = || new.lets.iter().map(|text| (text, true)).chain(new.consts.iter().map(|text| (text, false)));
        let vars = new.vars.iter().chain(&new.functions);
        for (text, is_lexical) in lexicals().map(|(text, _)| (text, true)).chain(vars.map(|text| (text, false))) {
            let name = intern(self, text);
            let is_fixed = |property: OwnProperty| is_lexical && !property.is_configurable();
            if self.global_lexical(name).is_some() || global.get_own_property(self, name)?.is_some_and(is_fixed) {
                return Err(
                    self.syntax_error(format_args!("Identifier '{}' has already been declared", text.as_text()))
                );
            }
        }
        let is_extensible = global.is_extensible(self)?;
        for (text, is_function) in
            new.functions.iter().map(|it| (it, true)).chain(new.vars.iter().map(|it| (it, false)))
        {
            let name = intern(self, text);
            let can_replace = |it: OwnProperty| it.is_configurable() || (it.is_writable() && it.is_enumerable());
            if !global.get_own_property(self, name)?.map_or(is_extensible, |it| !is_function || can_replace(it)) {
                return Err(global.failed_definition(self, name.into()));
            }
        }
        for (text, is_writable) in lexicals() {
            let (name, cell) = (intern(self, text), ValueCell::new(self, Value::HOLE));
            global.find_named(self, name).inspect(|slot| slot.leave_cell(self));
            let attributes = if is_writable { Attributes::WRITABLE } else { Attributes::empty() };
            let table =
                realm.lexicals(self).insert_property(self, HashedKey::of_name(self, name), cell.into(), attributes);
            realm.set_lexicals(self, table);
        }
        for text in new.functions.iter().chain(&new.block_functions).chain(&new.vars) {
            let name = intern(self, text);
            if is_extensible && self.global_lexical(name).is_none() && global.find_named(self, name).is_none() {
                global.init_property(self, name, Value::UNDEFINED, variable_attributes(new.is_eval));
            }
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-createglobalfunctionbinding>
    pub(crate) fn init_global_function(&mut self, name: Name, function: Value, is_eval: bool) -> JsResult<()> {
        let global = self.realm().global(self);
        let is_fixed = global.get_own_property(self, name)?.is_some_and(|property| !property.is_configurable());
        let descriptor = if is_fixed {
            Descriptor::of_value(function)
        } else {
            Descriptor::data(function, variable_attributes(is_eval))
        };
        global.define_or_throw(self, name, descriptor)
    }

    pub(crate) fn init_global_lexical(&mut self, name: Name, value: Value) {
        self.global_lexical(name).inspect(|(cell, _)| cell.set_value(self, value));
    }

    pub(crate) fn set_global_block_function(&mut self, name: Name, value: Value) -> JsResult<()> {
        if self.global_lexical(name).is_some() { Ok(()) } else { self.store_global(name, value, None, false) }
    }
}

fn variable_attributes(is_eval: bool) -> Attributes {
    if is_eval { Attributes::PLAIN } else { Attributes::PLAIN - Attributes::CONFIGURABLE }
}
