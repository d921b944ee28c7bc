//! Heap scopes, which hold the variables that closures capture. Names are resolved when code is compiled, so a scope
//! is only slots and a parent.

use crate::cell::{Field, cell, header, header_rest};
use crate::{Kind, Value, Vm};

cell! {
    /// The header holds the number of slots. Offset zero stands for no scope.
    pub struct Scope: Value::INTERNAL_TAG; {
        PARENT = 0 => pub(crate) parent: Scope;
    }
}

impl Scope {
    pub const SLOTS: u32 = 8;
    pub(crate) const NONE: Scope = Scope(0);

    /// The scope in a frame's register.
    #[inline(always)]
    pub(crate) fn of(register: Value) -> Scope {
        Scope(register.payload())
    }

    /// The first `vars` slots are `undefined`, the rest holes.
    #[inline]
    pub(crate) fn new(vm: &mut Vm, parent: Scope, len: u32, vars: u32) -> Scope {
        let cell = vm.allocate_zeroed(Scope::SLOTS + len * 8);
        vm.cage().write(cell, header(parent.0, Kind::Scope, len));
        vm.cage().write_all(cell + Scope::SLOTS, (0..vars).map(|_| Value::UNDEFINED.bits()));
        Scope(cell)
    }

    pub(crate) fn copy(self, vm: &mut Vm) -> Scope {
        let size = Scope::SLOTS + header_rest(vm.cage(), self.0) * 8;
        let cell = vm.allocate(size);
        vm.cage().copy(self.0, cell, size);
        Scope(cell)
    }

    #[inline(always)]
    pub(crate) fn ancestor(self, vm: &Vm, depth: u16) -> Scope {
        (0..depth).fold(self, |scope, _| scope.parent(vm))
    }

    #[inline(always)]
    pub(crate) fn get(self, vm: &Vm, slot: u32) -> Value {
        Value::load(vm.cage(), self.0, Scope::SLOTS + slot * 8)
    }

    #[inline(always)]
    pub(crate) fn set(self, vm: &Vm, slot: u32, value: Value) {
        value.store(vm.cage(), self.0, Scope::SLOTS + slot * 8);
    }
}
