//! Keeps caches true as prototypes change.
//!
//! A cache that looked up a name on a prototype chain registers a word under that name. When any prototype adds,
//! changes or removes a property, the words under its name are zeroed. Going by name, not by prototype as V8 does,
//! needs no list of who inherits from whom; and since the word can be the property's value itself, checking
//! validity and loading a method are one load.

use super::Caches;
use crate::cell::cell;
use crate::tiering::Assumption;
use crate::vm::Root;
use crate::{Kind, Name, Object, Shape, Value, Vm};

cell! {
    /// A value at a fixed place: an inherited property's, or a global variable's. The hole means "look again".
    pub struct ValueCell: Value::INTERNAL_TAG; {
        /// Whether a global variable's first value has been replaced.
        IS_REASSIGNED = 5 => pub is_reassigned, set_reassigned: bool;
        VALUE = 8 => pub value, pub(crate) set_value: Value;
    }
}

impl ValueCell {
    pub(crate) fn new(vm: &mut Vm, value: Value) -> ValueCell {
        let cell = ValueCell(vm.allocate_fixed(Kind::ValueCell, 16));
        cell.set_value(vm, value);
        cell
    }

    /// Writes a global variable.
    pub(crate) fn assign(self, vm: &Vm, value: Value) {
        if !self.is_reassigned(vm) && !self.value(vm).is_unset() {
            self.set_reassigned(vm, true);
            vm.refute(Assumption::GlobalValue(self.0));
        }
        self.set_value(vm, value);
    }

    /// Tells the caches of a global variable to look for it again.
    pub(crate) fn vacate(self, vm: &Vm) {
        self.assign(vm, Value::HOLE);
        vm.refute(Assumption::GlobalCell(self.0));
    }
}

cell! {
    /// A fact about prototypes, remembered until one of them changes a name that it rests on.
    pub struct Protector: Value::INTERNAL_TAG; {
        VALUE = ValueCell::VALUE => value: Value;
    }
}

impl Protector {
    pub(crate) fn new(vm: &mut Vm, names: &[Name], holds: bool) -> Protector {
        let cell = ValueCell::new(vm, holds.into());
        names.iter().for_each(|name| vm.caches.dependents.entry(name.0).or_default().push(cell.0));
        Protector(cell.0)
    }

    /// `None` once the fact has to be established again.
    #[inline(always)]
    pub fn holds(self, vm: &Vm) -> Option<bool> {
        self.value(vm).as_bool()
    }
}

impl Caches {
    pub(crate) fn retain_dependents(&mut self, is_live: impl Fn(u32) -> bool) {
        self.dependents.retain(|&name, dependents| {
            dependents.retain(|&dependent| is_live(dependent));
            is_live(name) && !dependents.is_empty()
        });
    }
}

impl Vm {
    /// A cell that holds `value` until a prototype changes `name`.
    pub(super) fn inherited_cell(&mut self, name: Name, value: Value) -> ValueCell {
        let cell = ValueCell::new(self, value);
        self.caches.dependents.entry(name.0).or_default().push(cell.0);
        cell
    }

    /// A cell that holds `undefined` until a prototype changes anything. Computed names that are not found share it,
    /// because there is no end to them.
    pub(super) fn missing_cell(&mut self) -> ValueCell {
        if self.roots[Root::MissingCell as usize].is_hole() {
            let cell = ValueCell::new(self, Value::UNDEFINED);
            self.set_root(Root::MissingCell, cell);
        }
        self.root(Root::MissingCell)
    }

    /// Lets stores of `name` lead to `shape`, writing at `offset`, until a prototype changes that name.
    pub(super) fn allow_addition(&mut self, name: Name, shape: Shape, offset: u32) {
        if shape.add_offset(self) == 0 {
            shape.set_add_offset(self, offset);
            self.caches.dependents.entry(name.0).or_default().push(shape.0);
        }
    }

    pub(crate) fn invalidate_inherited(&mut self, prototype: Object, name: Name) {
        self.refute(Assumption::Property(prototype.0, name.0));
        let dependents = self.caches.dependents.remove(&name.0);
        self.invalidate(dependents.into_iter().flatten());
    }

    /// For changes that concern every name.
    pub(crate) fn invalidate_all_inherited(&mut self, prototype: Object) {
        self.refute(Assumption::Prototype(prototype.0));
        let all = std::mem::take(&mut self.caches.dependents);
        self.invalidate(all.into_values().flatten());
    }

    fn invalidate(&mut self, dependents: impl Iterator<Item = u32>) {
        let missing = std::mem::replace(&mut self.roots[Root::MissingCell as usize], Value::HOLE).unless_hole();
        for dependent in dependents.chain(missing.map(Value::payload)) {
            match Kind::of(self.cage(), dependent) {
                Kind::Shape => Shape(dependent).set_add_offset(self, 0),
                _ => ValueCell(dependent).set_value(self, Value::HOLE),
            }
        }
    }
}
