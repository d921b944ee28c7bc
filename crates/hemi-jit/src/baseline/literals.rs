//! Allocates small object and array literals in line.

use super::{Compiler, site_entry};
use crate::emit::*;
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Cond, MacroAssembler};
use hemi_bytecode::{Reg as Slot, op};
use hemi_vm::abi::Feedback;
use hemi_vm::{Array, Class, Contents, Elements, Kind, Object};

/// A larger literal is left to the VM.
const MAX_INLINE_VALUES: u16 = 12;

/// Copies registers to the new cell in `LEFT`, from byte `start`.
fn copy_values(asm: &mut impl MacroAssembler, start: u32, first: Slot, count: u16) {
    for index in 0..count {
        asm.mov(W64, SCRATCH, slot(first.plus(index)));
        asm.store(W64, field(LEFT, start + u32::from(index) * 8), SCRATCH);
    }
}

impl<M: MacroAssembler> Compiler<'_, M> {
    pub(super) fn create_object(&mut self, op::CreateObject { first, count, site, .. }: op::CreateObject) {
        if count > MAX_INLINE_VALUES {
            return self.call_stub();
        }
        let capacity = Object::literal_capacity(count.into());
        let fast = |asm: &mut M, slow| {
            asm.mov(W32, RIGHT, site_entry(site));
            asm.branch(Cond::Eq, W32, RIGHT, 0, slow);
            asm.allocate(LEFT, Object::HEADER + capacity * 8, slow);
            asm.init_object(LEFT, RIGHT, Kind::Ordinary);
            copy_values(asm, Object::HEADER, first, count);
            (count.into()..capacity).for_each(|spare| asm.store(W64, field(LEFT, Object::HEADER + spare * 8), 0));
            asm.mov(W32, ACC, LEFT);
        };
        self.with_fallback(fast, |_| {});
    }

    /// The array and its elements are taken from the nursery at once.
    pub(super) fn create_array(&mut self, op::CreateArray { first, count }: op::CreateArray) {
        if count > MAX_INLINE_VALUES {
            return self.call_stub();
        }
        let len = u32::from(count);
        let elements_size = if len == 0 { 0 } else { Elements::VALUES + len * 8 };
        let fast = |asm: &mut M, slow| {
            asm.allocate(LEFT, Array::SIZE + elements_size, slow);
            asm.mov(W32, RIGHT, FEEDBACK.at(Feedback::ARRAY_SHAPE as i32));
            asm.init_object(LEFT, RIGHT, Kind::Array);
            asm.store(W64, field(LEFT, Array::LENGTH), len);
            if len > 0 {
                let contents = u64::from((Contents::DOUBLES | Contents::OTHERS).bits());
                let header = [
                    u64::from(elements_size) | (Kind::Elements as u64 | contents << 8) << 32,
                    u64::from(len) | u64::from(Elements::VALUES) << 32,
                ];
                for (offset, word) in [0, 8].into_iter().zip(header) {
                    asm.mov_u64(SCRATCH, word);
                    asm.store(W64, field(LEFT, Array::SIZE + offset), SCRATCH);
                }
                copy_values(asm, Array::SIZE + Elements::VALUES, first, count);
                asm.lea(W32, SCRATCH, LEFT.at(Array::SIZE as i32));
                asm.store(W32, field(LEFT, Object::ELEMENTS), SCRATCH);
            }
            asm.mov(W32, ACC, LEFT);
        };
        self.with_fallback(fast, |_| {});
    }
}
