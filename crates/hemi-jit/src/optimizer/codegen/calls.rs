//! Calls of functions, stubs and helpers.

use super::Generator;
use super::edges::{Moves, emit_moves};
use super::registers::{Location, Registers};
use crate::emit::*;
use crate::optimizer::ir::{CallPlace, NodeId};
use hemi_asm::Reg::T1;
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, MacroAssembler, Mem, Reg};
use hemi_bytecode::{Opcode, Reg as Slot};
use hemi_vm::Value;
use hemi_vm::abi::{self, Helper};
use std::num::NonZeroUsize;

impl<M: MacroAssembler> Generator<'_, M> {
    /// The address of the form of a helper that keeps what is in the registers now.
    pub(super) fn helper(&self, helper: Helper) -> usize {
        self.stubs.for_helper(helper, self.holds_floats())
    }

    pub(super) fn call_helper(&mut self, node: NodeId, helper: Helper) {
        for (reg, value) in [SCRATCH, T1].into_iter().zip(self.graph[node].inputs()) {
            let from = self.location(value);
            Location::General(reg).copy_from(&mut self.asm, from);
        }
        let exit = self.exit_label(node);
        self.asm.call(self.helper(helper));
        self.asm.branch(Cond::Eq, W64, SCRATCH, imm(Value::EXCEPTION), exit);
        self.define_from_scratch(node);
    }

    pub(super) fn propagate(&mut self, node: NodeId) {
        let result = self.reg(node, 0);
        self.asm.branch(Cond::Eq, W64, result, imm(Value::EXCEPTION), self.propagate);
    }

    pub(super) fn catch(&mut self, node: NodeId) {
        self.asm.call(self.helper(Helper::Catch));
        self.asm.branch(Cond::Eq, W64, SCRATCH, imm(Value::EXCEPTION), self.propagate);
        self.define_from_scratch(node);
    }

    /// Moves the node's inputs to `regs`, and gives up all registers.
    fn pass(&mut self, node: NodeId, regs: &[Reg]) {
        let moves: Moves = regs
            .iter()
            .zip(self.graph[node].inputs())
            .map(|(&reg, value)| (Location::General(reg), self.location(value)))
            .collect();
        emit_moves(&mut self.asm, moves);
        debug_assert!(
            self.registers.occupied().all(|(register, value)| self.dies(value) || self.registers.is_clean(register))
        );
        self.registers = Registers::EMPTY;
    }

    /// Runs `body` with `FRAME` at the frame that starts at this slot.
    fn in_frame(&mut self, node: NodeId, start: u16, body: impl FnOnce(&mut M)) {
        let shift = |asm: &mut M, op| (start > 0).then(|| asm.alu(op, W64, FRAME, u32::from(start) * 8));
        shift(&mut self.asm, Alu::Add);
        body(&mut self.asm);
        shift(&mut self.asm, Alu::Sub);
        self.define_in(node, ACC);
    }

    fn enter(&mut self, node: NodeId, place: CallPlace, window: u16, code: Mem) {
        self.in_frame(node, window, |asm| {
            asm.store_link(slot(Slot::LINK), u32::from(window - place.frame) * 8, place.offset);
            asm.call_indirect(code);
        });
    }

    pub(super) fn call(&mut self, node: NodeId, place: CallPlace, window: u16, argc: u16, entry: Option<NonZeroUsize>) {
        self.pass(node, &[CALLEE, ACC]);
        self.asm.mov(W32, ARGC, u32::from(argc));
        match entry {
            Some(address) => self.asm.mov_u64(ENTRY, address.get() as u64),
            None => _ = self.asm.load_entry(),
        }
        self.enter(node, place, window, ENTRY.at(abi::entry::CODE as i32));
    }

    pub(super) fn call_spread(&mut self, node: NodeId, place: CallPlace, window: u16) {
        self.pass(node, &[ARGC]);
        self.asm.mov(W32, ARGC, ARGC);
        self.asm.mov(W64, ACC, slot(Slot(window).plus(Slot::SCOPE.0)));
        self.asm.mov(W32, CALLEE, slot(Slot(window).plus(Slot::CALLEE.0)));
        let code = self.asm.load_entry();
        self.enter(node, place, window, code);
    }

    /// `operands` are registers of the instruction's frame, the offset of its site, or what its stub wants.
    pub(super) fn call_stub(
        &mut self,
        node: NodeId,
        opcode: Opcode,
        place: CallPlace,
        feedback: u32,
        operands: [u32; 2],
    ) {
        self.pass(node, &[ACC]);
        let (feedback, stub) = (self.fixed_address(feedback), self.stubs.for_opcode(opcode));
        let (first, site) = (slot(Slot(operands[0] as u16)), FEEDBACK.at(operands[1] as i32));
        self.in_frame(node, place.frame, |asm| {
            asm.lea(W64, FEEDBACK, feedback);
            match opcode {
                Opcode::SetNamed | Opcode::DefineNamed | Opcode::GetKeyed | Opcode::SetKeyed => {
                    asm.mov(W64, BASE, first)
                }
                Opcode::In | Opcode::InstanceOf | Opcode::Suspend => asm.mov(W64, LEFT, first),
                Opcode::Construct | Opcode::CallSpread | Opcode::ForInNext => asm.lea(W64, LEFT, first),
                _ => {}
            }
            match opcode {
                Opcode::SetKeyed => asm.mov(W64, RIGHT, slot(Slot(operands[1] as u16))),
                Opcode::Suspend => asm.mov(W32, RIGHT, operands[1]),
                _ if operands[1] != 0 => asm.lea(W64, SITE, site),
                _ => {}
            }
            asm.mov(W32, OFFSET, place.offset);
            asm.call(stub);
        });
    }
}
