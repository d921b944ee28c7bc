//! Heap scopes, which hold the variables that closures capture. Names are resolved when code is compiled, so a scope
//! is only slots and a parent.
//!
//! A variable is constant from the moment that it has a value other than `undefined`, until something replaces that.
//! Scopes do not know where in the source they come from, so that is tracked by their length and the slot. The large
//! scopes of modules and bundles, where it matters, seldom have a length in common.

use crate::cell::{Field, cell, header, header_rest};
use crate::tiering::Assumption;
use crate::{Kind, Value, Vm};
use hashbrown::{HashMap, HashSet};

#[derive(Default)]
pub(crate) struct ScopeFacts {
    /// The scope's length and the slot.
    reassigned: HashSet<(u32, u32)>,
    /// By length, for large scopes: whether there has been more than one.
    is_repeated: HashMap<u32, bool>,
}

cell! {
    /// The header holds the number of slots. Offset zero stands for no scope.
    pub struct Scope: Value::INTERNAL_TAG; {
        PARENT = 0 => pub parent: Scope;
    }
}

impl Scope {
    pub const SLOTS: u32 = 8;
    /// Compiled code allocates scopes up to this length by itself.
    pub const MAX_SMALL: u32 = 12;
    pub(crate) const NONE: Scope = Scope(0);

    /// The scope in a frame's register.
    #[inline(always)]
    pub(crate) fn of(register: Value) -> Scope {
        Scope(register.payload())
    }

    /// The first `vars` slots are `undefined`, the rest holes.
    #[inline]
    pub(crate) fn new(vm: &mut Vm, parent: Scope, len: u32, vars: u32) -> Scope {
        if len > Scope::MAX_SMALL {
            vm.scopes.is_repeated.entry(len).and_modify(|is_repeated| *is_repeated = true).or_insert(false);
        }
        let cell = vm.allocate_zeroed(Scope::SLOTS + len * 8);
        vm.cage().write(cell, header(parent.0, Kind::Scope, len));
        vm.cage().write_all(cell + Scope::SLOTS, (0..vars).map(|_| Value::UNDEFINED.bits()));
        Scope(cell)
    }

    pub fn len(self, vm: &Vm) -> u32 {
        header_rest(vm.cage(), self.0)
    }

    /// Whether this is known to be the only scope that its code has made.
    pub fn is_unique(self, vm: &Vm) -> bool {
        self != Scope::NONE && vm.scopes.is_repeated.get(&self.len(vm)) == Some(&false)
    }

    /// The variable's value, and what its staying so rests on.
    pub fn constant(self, vm: &Vm, slot: u32) -> Option<(Value, Assumption)> {
        let (value, len) = (self.get(vm, slot), self.len(vm));
        let is_constant = !value.is_unset() && !vm.scopes.reassigned.contains(&(len, slot));
        is_constant.then_some((value, Assumption::Variable { len, slot }))
    }

    pub(crate) fn copy(self, vm: &mut Vm) -> Scope {
        let size = Scope::SLOTS + self.len(vm) * 8;
        let cell = vm.allocate(size);
        vm.cage().copy(self.0, cell, size);
        Scope(cell)
    }

    #[inline(always)]
    pub(crate) fn ancestor(self, vm: &Vm, depth: u16) -> Scope {
        (0..depth).fold(self, |scope, _| scope.parent(vm))
    }

    #[inline(always)]
    pub fn get(self, vm: &Vm, slot: u32) -> Value {
        Value::load(vm.cage(), self.0, Scope::SLOTS + slot * 8)
    }

    #[inline(always)]
    pub(crate) fn set(self, vm: &mut Vm, slot: u32, value: Value) {
        if !self.get(vm, slot).is_unset() && vm.scopes.reassigned.insert((self.len(vm), slot)) {
            vm.refute(Assumption::Variable { len: self.len(vm), slot });
        }
        self.set_unwatched(vm, slot, value);
    }

    /// For a variable that is unset, or known to be reassigned.
    #[inline(always)]
    pub(crate) fn set_unwatched(self, vm: &Vm, slot: u32, value: Value) {
        value.store(vm.cage(), self.0, Scope::SLOTS + slot * 8);
    }
}
