//! Property access. A template inlines the kind of handler that its site has when the function is compiled, but
//! reads the handler at run time, so it is right for any state that the site later reaches, in any isolate.

use super::{Compiler, site_entry};
use crate::emit::*;
use crate::stubs::elements::{NUMBER_ARRAYS, load_typed, locate_typed_elements, store_typed, typed_element};
use crate::stubs::properties::{load_property, store_property};
use hemi_asm::Reg::A4;
use hemi_asm::Width::{W8, W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler, Mem, Operand, Reg};
use hemi_bytecode::{ConstIdx, Opcode, Reg as Slot, SiteIdx, op};
use hemi_vm::abi::{GetKind, Handler, Keys, SetKind};
use hemi_vm::{Elements, Kind, Object, atom};

/// Leaves the base's offset in `SCRATCH` if the site has a handler of `kind` for its shape.
fn guard_handler(asm: &mut impl MacroAssembler, base: Reg, site: SiteIdx, kind: u32, miss: Label) {
    asm.if_number(true, base, miss);
    asm.mov(W32, SCRATCH, base);
    asm.mov(W32, LEFT, field(SCRATCH, Object::SHAPE));
    if kind != 0 {
        asm.alu(Alu::Add, W32, LEFT, kind);
    }
    asm.branch(Cond::Ne, W32, LEFT, site_entry(site), miss);
}

impl<M: MacroAssembler> Compiler<'_, M> {
    fn handler(&self, site: SiteIdx) -> Handler {
        self.feedback.site(site).load(self.vm.cage())
    }

    /// `acc = acc.name`
    pub(super) fn get_named(&mut self, name: ConstIdx, site: SiteIdx) {
        let handler = self.handler(site);
        let kind = match handler.tag {
            0 if self.opcode == Opcode::GetMethod => Some(GetKind::Inherited),
            0 if self.feedback.name(self.vm, name) == atom::LENGTH => Some(GetKind::Length),
            Handler::POLYMORPHIC | Handler::MEGAMORPHIC => None,
            _ => Some(GetKind::of(handler)).filter(|&kind| kind as u32 <= GetKind::Length as u32),
        };
        let set_up = |asm: &mut M| asm.lea(W64, SITE, site_entry(site));
        let Some(kind) = kind else {
            set_up(&mut self.asm);
            return self.call_stub();
        };
        let fast = |asm: &mut M, slow| {
            guard_handler(asm, ACC, site, kind as u32, slow);
            load_property(asm, kind, SCRATCH, upper(site_entry(site)).into(), slow);
        };
        self.with_fallback(fast, set_up);
    }

    pub(super) fn get_method(&mut self, op: op::GetMethod, acc_is_live: bool) {
        let this = slot(op.window.plus(Slot::THIS.0));
        self.asm.store(W64, this, ACC);
        self.get_named(op.name, op.site);
        self.asm.store(W64, slot(op.window.plus(Slot::CALLEE.0)), ACC);
        if acc_is_live {
            self.asm.mov(W64, ACC, this);
        }
    }

    pub(super) fn set_named(&mut self, object: Slot, site: SiteIdx) {
        let handler = self.handler(site);
        let kind = SetKind::of(handler);
        let set_up = |asm: &mut M| asm.lea(W64, SITE, site_entry(site));
        self.asm.mov(W64, BASE, slot(object));
        if handler.shape() == 0 || kind == SetKind::Setter {
            set_up(&mut self.asm);
            return self.call_stub();
        }
        let fast = |asm: &mut M, slow| {
            guard_handler(asm, BASE, site, kind as u32, slow);
            store_property(asm, kind, SCRATCH, upper(site_entry(site)).into(), slow);
        };
        self.with_fallback(fast, set_up);
    }

    fn keys(&self) -> Keys {
        self.feedback.observation(self.vm, self.offset).keys(self.vm)
    }

    /// The one kind of typed array that a keyed access has indexed.
    fn typed_base(&self) -> Option<Kind> {
        NUMBER_ARRAYS.into_iter().find(|&kind| self.keys() & Keys::TYPED == Keys::typed(kind))
    }

    /// Accesses the element of a typed array of `kind` at `key`.
    fn typed_access(&mut self, kind: Kind, object: Slot, key: Operand, access: impl FnOnce(&mut M, Mem, Label)) {
        let fast = |asm: &mut M, slow| {
            asm.unless_int(key, slow);
            asm.cell_unless(LEFT, slot(object), Cond::Ne, kind, slow);
            asm.mov(W32, RIGHT, key);
            asm.branch(Cond::Less, W32, RIGHT, 0, slow);
            locate_typed_elements(asm, LEFT, RIGHT, slow);
            access(asm, typed_element(kind, RIGHT), slow);
        };
        self.with_fallback(fast, |asm| {
            asm.mov(W64, BASE, slot(object));
            asm.mov(W64, RIGHT, key);
        });
    }

    pub(super) fn get_keyed(&mut self, object: Slot) {
        match self.typed_base() {
            Some(kind) => {
                return self.typed_access(kind, object, ACC.into(), |asm, element, _| load_typed(asm, kind, element));
            }
            None if self.keys().intersects(Keys::OTHER | Keys::CHARACTER) => {
                self.asm.mov(W64, BASE, slot(object));
                return self.call_stub();
            }
            _ => {}
        }
        let key_is_int = self.acc_was_int;
        let fast = |asm: &mut M, slow| {
            asm.mov(W64, BASE, slot(object));
            if !key_is_int {
                asm.unless_int(ACC, slow);
            }
            asm.if_object(false, BASE, slow);
            asm.load_element(LEFT, BASE, ACC, slow);
            asm.mov(W64, ACC, SCRATCH);
        };
        self.with_fallback(fast, |_| {});
    }

    pub(super) fn set_keyed(&mut self, op: op::SetKeyed) {
        if let Some(kind) = self.typed_base() {
            let store = |asm: &mut M, element, slow| store_typed(asm, kind, element, slow);
            return self.typed_access(kind, op.object, slot(op.key).into(), store);
        }
        let fast = |asm: &mut M, slow| {
            asm.mov(W64, BASE, slot(op.object));
            asm.mov(W64, RIGHT, slot(op.key));
            asm.unless_int(RIGHT, slow);
            asm.if_object(false, BASE, slow);
            asm.load_element(LEFT, BASE, RIGHT, slow);
            asm.branch(Cond::Ne, W8, field(LEFT, Elements::WITHHELD), 0, slow);
            asm.element_address(A4, LEFT, RIGHT);
            asm.store_element(LEFT, A4, ACC);
        };
        self.with_fallback(fast, |_| {});
    }
}
