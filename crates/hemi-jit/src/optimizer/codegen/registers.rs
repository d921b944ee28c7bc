//! The register allocator. It goes forward, and evicts the value whose next use is furthest away.
//!
//! Invariant: a live value is in at most one register. If it is in none, it is at home: a constant, a parameter's
//! slot, or its spill slot. Calls keep no register, so a value that lives across one goes home when it is defined.

use super::Generator;
use crate::emit::*;
use crate::optimizer::ir::{NodeId, Op};
use crate::optimizer::types::Repr;
use crate::stubs::optimized::{ALLOCATABLE, FIRST_FLOAT};
use hemi_asm::Reg::{Sp, T1};
use hemi_asm::Width::W64;
use hemi_asm::{FloatOp, FloatReg, MacroAssembler, Mem, Operand, Reg, Width};
use hemi_vm::abi::Place;
use std::ops::Range;

/// Registers are numbered through the general ones and then the float ones.
pub(super) const GENERAL: Range<usize> = 0..ALLOCATABLE.len();
pub(super) const FLOAT: Range<usize> = GENERAL.end..GENERAL.end + (FloatReg::COUNT - FIRST_FLOAT) as usize;

#[derive(Clone, Copy)]
pub(super) struct Registers {
    pub(super) values: [NodeId; FLOAT.end],
    /// A bit for each register whose value is at home as well.
    pub(super) clean: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Location {
    General(Reg),
    Float(FloatReg),
    Memory(Mem),
    Constant(u64),
}

impl Registers {
    pub(super) const EMPTY: Registers = Registers { values: [NodeId::NONE; FLOAT.end], clean: 0 };

    pub(super) fn find(&self, value: NodeId) -> Option<usize> {
        self.values.iter().position(|&it| it == value)
    }

    pub(super) fn is_free(&self, register: usize) -> bool {
        self.values[register] == NodeId::NONE
    }

    pub(super) fn is_clean(&self, register: usize) -> bool {
        self.clean >> register & 1 != 0
    }

    pub(super) fn assign(&mut self, register: usize, value: NodeId, is_clean: bool) {
        self.values[register] = value;
        self.clean = self.clean & !(1 << register) | u32::from(is_clean) << register;
    }

    pub(super) fn occupied(&self) -> impl Iterator<Item = (usize, NodeId)> + use<> {
        self.values.into_iter().enumerate().filter(|it| it.1 != NodeId::NONE)
    }
}

fn float_register(register: usize) -> FloatReg {
    FloatReg::new((register - FLOAT.start) as u8 + FIRST_FLOAT)
}

impl Location {
    pub(super) fn of_register(register: usize) -> Location {
        ALLOCATABLE
            .get(register)
            .map_or_else(|| Location::Float(float_register(register)), |&reg| Location::General(reg))
    }

    /// May overwrite `T1`, but not the flags.
    pub(super) fn copy_from(self, asm: &mut impl MacroAssembler, from: Location) {
        use Location::*;
        match (self, from) {
            _ if self == from => {}
            (General(to), General(from)) => asm.mov(W64, to, from),
            (General(to), Float(from)) => asm.float_to_bits(W64, to, from),
            (General(to), Memory(from)) => asm.mov(W64, to, from),
            (General(to), Constant(bits)) => asm.mov_u64(to, bits),
            (Float(to), General(from)) => asm.bits_to_float(to, from),
            (Float(to), Float(from)) => asm.float(FloatOp::Move, to, from),
            (Float(to), Memory(from)) => asm.load_float(W64, to, from),
            (Memory(to), General(from)) => asm.store(W64, to, from),
            (Memory(to), Float(from)) => asm.store_float(W64, to, from),
            (Memory(to), Constant(bits @ ..0x8000_0000)) => asm.store(W64, to, bits as i32),
            (Float(_) | Memory(_), Memory(_) | Constant(_)) => {
                General(T1).copy_from(asm, from);
                self.copy_from(asm, General(T1));
            }
            (Constant(_), _) => unreachable!("a constant is never a destination"),
        }
    }
}

impl<M: MacroAssembler> Generator<'_, M> {
    pub(super) fn input(&self, node: NodeId, index: usize) -> NodeId {
        self.graph[node].inputs[index]
    }

    pub(super) fn class_of(&self, value: NodeId) -> Range<usize> {
        if self.graph[value].repr == Repr::Float64 { FLOAT } else { GENERAL }
    }

    fn spill_slot(&mut self, value: NodeId) -> u16 {
        *self.spill_slots[value.index()].get_or_insert_with(|| {
            let extent = &self.liveness.extents[value.index()];
            let slot = self.slot_ends.iter().position(|&end| end < extent.start).unwrap_or(self.slot_ends.len());
            self.slot_ends.resize(self.slot_ends.len().max(slot + 1), 0);
            self.slot_ends[slot] = extent.end;
            slot as u16
        })
    }

    pub(super) fn home(&mut self, value: NodeId) -> Location {
        match self.graph[value].op {
            Op::Constant(bits) => Location::Constant(bits),
            Op::Parameter(reg) => Location::Memory(slot(hemi_bytecode::Reg(reg))),
            _ => Location::Memory(Sp.at(i32::from(self.spill_slot(value)) * 8)),
        }
    }

    pub(super) fn location(&mut self, value: NodeId) -> Location {
        self.registers.find(value).map_or_else(|| self.home(value), Location::of_register)
    }

    pub(super) fn place_of(&mut self, value: NodeId) -> Place {
        match (self.location(value), self.graph[value].op) {
            (Location::General(reg), _) => Place::Register(reg as u8),
            (Location::Float(reg), _) => Place::FloatRegister(reg.into()),
            (_, Op::Parameter(slot)) => Place::Slot(slot),
            _ => Place::Spill(self.spill_slot(value)),
        }
    }

    fn clean(&mut self, register: usize) {
        if !self.registers.is_clean(register) {
            self.home(self.registers.values[register]).copy_from(&mut self.asm, Location::of_register(register));
            self.registers.clean |= 1 << register;
        }
    }

    pub(super) fn spill_if_crossing(&mut self, value: NodeId) {
        if self.liveness.crosses_call[value.index()] {
            self.registers.find(value).inspect(|&register| self.clean(register));
        }
    }

    pub(super) fn dies(&self, value: NodeId) -> bool {
        self.graph.constant(value).is_some() || self.last_uses[value.index()] <= self.position
    }

    /// Frees the registers of the values that are not used after this node. They still hold them.
    pub(super) fn release_dead(&mut self) {
        for (register, value) in self.registers.occupied() {
            if self.dies(value) {
                self.registers.values[register] = NodeId::NONE;
                self.locked &= !(1 << register);
            }
        }
    }

    /// How soon the value is wanted in a register, going round the innermost loop before leaving it.
    fn distance(&self, value: NodeId) -> u32 {
        let next = self.liveness.next_use(value, self.position).unwrap_or(u32::MAX / 2);
        match self.loops.last().filter(|range| next >= range.end) {
            Some(range) if self.liveness.extents[value.index()].start < range.start => {
                let again = self.liveness.next_use(value, range.start).filter(|&again| again < range.end);
                again.map_or(next.saturating_add(range.len() as u32), |again| range.end + again - range.start)
            }
            _ => next,
        }
    }

    /// The register of the block parameter that `value` ends up in, if that has been chosen.
    pub(super) fn hint(&self, value: NodeId) -> Option<usize> {
        let passed_to = |value: &NodeId| Some(self.liveness.passed_to[value.index()]).filter(|&it| it != NodeId::NONE);
        let mut parameters = std::iter::successors(passed_to(&value), passed_to).take(4);
        parameters.find_map(|parameter| self.entries[self.graph[parameter].block.index()]?.find(parameter))
    }

    fn take_register(&mut self, value: NodeId, preferred: Option<usize>, is_clean: bool) -> usize {
        let usable = self.class_of(value).filter(|register| self.locked >> register & 1 == 0);
        let is_usable = |register: &usize| usable.clone().any(|it| it == *register);
        let wishes = self.hint(value).into_iter().chain(preferred).filter(is_usable);
        let register =
            wishes.chain(usable.clone()).find(|&register| self.registers.is_free(register)).unwrap_or_else(|| {
                let cost = |&register: &usize| {
                    (self.distance(self.registers.values[register]), self.registers.is_clean(register))
                };
                usable.max_by_key(cost).expect("a node needs fewer registers than there are")
            });
        if !self.registers.is_free(register) {
            self.clean(register);
        }
        self.registers.assign(register, value, is_clean);
        self.locked |= 1 << register;
        register
    }

    fn use_register(&mut self, value: NodeId) -> usize {
        let register = self.registers.find(value).unwrap_or_else(|| {
            // A loop's header would like its invariants back where it had them.
            let header =
                self.loops.last().map(|range| self.liveness.positions.partition_point(|it| it.start < range.start));
            let register = self.take_register(value, header.and_then(|header| self.entries[header]?.find(value)), true);
            let home = self.home(value);
            Location::of_register(register).copy_from(&mut self.asm, home);
            register
        });
        self.locked |= 1 << register;
        register
    }

    /// Input `index` of `node`, in a register.
    pub(super) fn reg(&mut self, node: NodeId, index: usize) -> Reg {
        ALLOCATABLE[self.use_register(self.input(node, index))]
    }

    pub(super) fn float_reg(&mut self, node: NodeId, index: usize) -> FloatReg {
        float_register(self.use_register(self.input(node, index)))
    }

    /// The same, as an immediate if it is a constant that `width` allows.
    pub(super) fn reg_or_imm(&mut self, node: NodeId, index: usize, width: Width) -> Operand {
        match self.graph.constant(self.input(node, index)).filter(|&bits| width != W64 || bits < 1 << 31) {
            Some(bits) => Operand::Imm(bits as i32),
            None => self.reg(node, index).into(),
        }
    }

    /// The same, or at home if it is not worth loading.
    pub(super) fn operand(&mut self, node: NodeId, index: usize, width: Width) -> Operand {
        let value = self.input(node, index);
        if let Some((_, address, _)) = self.fused.filter(|fused| fused.0 == value) {
            return address.into();
        }
        let is_wanted_again = self
            .liveness
            .next_use(value, self.position + 1)
            .is_some_and(|next| next < self.liveness.next_call(self.position));
        match self.location(value) {
            Location::Memory(home) if !is_wanted_again || !GENERAL.into_iter().any(|it| self.registers.is_free(it)) => {
                home.into()
            }
            _ => self.reg_or_imm(node, index, width),
        }
    }

    fn define_register(&mut self, node: NodeId) -> usize {
        let first = self.graph[node].inputs().next().and_then(|input| self.registers.find(input));
        self.release_dead();
        self.take_register(node, first, false)
    }

    /// A register for the node's result, which may be that of an input that dies here. So it may be written only when
    /// no input or exit is needed any more.
    pub(super) fn define(&mut self, node: NodeId) -> Reg {
        ALLOCATABLE[self.define_register(node)]
    }

    pub(super) fn define_float(&mut self, node: NodeId) -> FloatReg {
        float_register(self.define_register(node))
    }

    /// One that is no input's. Call it before `exit_label`, since it may evict a value.
    pub(super) fn define_apart(&mut self, node: NodeId) -> Reg {
        ALLOCATABLE[self.take_register(node, None, false)]
    }

    pub(super) fn define_from_scratch(&mut self, node: NodeId) {
        if self.graph[node].repr != Repr::None {
            let to = self.define(node);
            self.asm.mov(W64, to, SCRATCH);
        }
    }

    pub(super) fn define_in(&mut self, node: NodeId, reg: Reg) {
        self.registers.assign(ALLOCATABLE.iter().position(|&it| it == reg).expect("it is allocatable"), node, false);
    }

    pub(super) fn holds_floats(&self) -> bool {
        FLOAT.into_iter().any(|register| !self.registers.is_free(register))
    }
}
