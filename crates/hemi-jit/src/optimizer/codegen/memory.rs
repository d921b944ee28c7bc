//! Loads, stores and allocation.

use super::Generator;
use super::registers::Location;
use crate::emit::*;
use crate::optimizer::ir::{Field, NodeId, Scalar};
use crate::optimizer::types::Type;
use hemi_asm::Reg::T1;
use hemi_asm::Width::{W8, W16, W32, W64};
use hemi_asm::{Alu, Cond, FloatOp, MacroAssembler, Mem, Operand, Reg, Shift, Width};
use hemi_bytecode::Reg as Slot;
use hemi_vm::abi::{self, CHARACTER_SIZE, CHARACTERS, Helper};
use hemi_vm::{ArrayBuffer, BufferView, Contents, Elements, JsString, Kind, Object, Shape, Value};

impl<M: MacroAssembler> Generator<'_, M> {
    /// A field of the cell that is the node's first input.
    pub(super) fn address(&mut self, node: NodeId, offset: u32) -> Mem {
        let constant =
            self.graph.constant(self.input(node, 0)).and_then(|cell| i32::try_from(cell + u64::from(offset)).ok());
        constant.map_or_else(|| field(self.reg(node, 0), offset), |at| CAGE.at(at))
    }

    pub(super) fn load_slot(&mut self, node: NodeId, index: u16) {
        let to = self.define(node);
        self.asm.mov(W64, to, slot(Slot(index)));
    }

    pub(super) fn store_slot(&mut self, node: NodeId, index: u16) {
        let from = self.location(self.input(node, 0));
        Location::Memory(slot(Slot(index))).copy_from(&mut self.asm, from);
    }

    pub(super) fn load(&mut self, node: NodeId, field: Field) {
        let (address, to) = (self.address(node, field.offset), self.define(node));
        self.asm.mov(field.width, to, address);
    }

    /// Dirties the card of the offset that `locate` puts in `SCRATCH`, unless `value` is a number.
    fn barrier(&mut self, value: Operand, ty: Type, locate: impl FnOnce(&mut M)) {
        let done = self.asm.label();
        if ty.intersects(Type::NUMBER) {
            self.asm.if_number(true, value, done.near());
        }
        locate(&mut self.asm);
        self.asm.dirty_card(SCRATCH);
        self.asm.bind(done);
    }

    pub(super) fn store(&mut self, node: NodeId, field: Field, has_barrier: bool) {
        let (address, value) = (self.address(node, field.offset), self.reg_or_imm(node, 1, field.width));
        self.asm.store(field.width, address, value);
        if has_barrier {
            self.barrier(value, self.graph[self.input(node, 1)].ty, |asm| match address.index {
                Some((cell, _)) => asm.lea(W32, SCRATCH, cell.at(address.offset)),
                None => asm.mov(W32, SCRATCH, address.offset),
            });
        }
    }

    /// Puts the element's offset in `SCRATCH`.
    fn locate_element(&mut self, first: Reg, index: Operand) {
        match index {
            Operand::Reg(index) => self.asm.lea(W32, SCRATCH, first.indexed(index, 3, 0)),
            Operand::Imm(index) => self.asm.lea(W32, SCRATCH, first.at(index.wrapping_mul(8))),
            Operand::Mem(_) => unreachable!("an index is not left at home"),
        }
    }

    pub(super) fn load_element(&mut self, node: NodeId) {
        let (first, index, to) = (self.reg(node, 0), self.reg_or_imm(node, 1, W32), self.define(node));
        self.locate_element(first, index);
        self.asm.mov(W64, to, field(SCRATCH, 0));
    }

    pub(super) fn store_element(&mut self, node: NodeId, has_barrier: bool) {
        let (first, index, value) = (self.reg(node, 0), self.reg_or_imm(node, 1, W32), self.reg_or_imm(node, 2, W64));
        self.locate_element(first, index);
        self.asm.store(W64, field(SCRATCH, 0), value);
        if has_barrier {
            self.barrier(value, self.graph[self.input(node, 2)].ty, |_| {});
        }
    }

    pub(super) fn note_contents(&mut self, node: NodeId) {
        let (contents, ty) = (self.address(node, Elements::CONTENTS), self.graph[node].ty);
        let mut bits = Contents::empty();
        bits.set(Contents::DOUBLES, ty.intersects(Type::DOUBLE));
        bits.set(Contents::OTHERS, !ty.is(Type::NUMBER));
        let done = self.asm.label();
        if bits == Contents::DOUBLES | Contents::OTHERS {
            let value = self.reg(node, 1);
            self.asm.branch(Cond::AboveEq, W64, value, TAG, done.near());
        }
        self.asm.or_to_memory(W8, contents, u32::from(bits.bits()));
        self.asm.bind(done);
    }

    pub(super) fn bytes(&mut self, node: NodeId) {
        self.unary(node, |asm, to, view| {
            asm.mov(W32, SCRATCH, field(view, BufferView::BUFFER));
            asm.mov(W32, to, field(view, BufferView::BYTE_OFFSET));
            asm.mov(W64, SCRATCH, field(SCRATCH, ArrayBuffer::DATA));
            asm.shift(Shift::RightUnsigned, W64, SCRATCH, ArrayBuffer::DATA_SHIFT);
            asm.alu(Alu::Add, W64, to, vm_field(abi::vm::SANDBOX_BASE));
            asm.alu(Alu::Add, W64, to, SCRATCH);
        });
    }

    /// May overwrite `T1`, so it comes after the node's other inputs.
    fn scalar_address(&mut self, node: NodeId, width: Width) -> Mem {
        let small = self.graph.constant(self.input(node, 1)).filter(|&index| index < 1 << 27);
        let index = small.is_none().then(|| self.reg(node, 1));
        let bytes = match self.graph.constant(self.input(node, 0)) {
            Some(address) => {
                self.asm.mov_u64(T1, address);
                T1
            }
            None => self.reg(node, 0),
        };
        index.map_or(bytes.at((small.unwrap_or(0) as i32) << width as u8), |index| bytes.indexed(index, width as u8, 0))
    }

    pub(super) fn displace(&mut self, node: NodeId) {
        let (address, to) = (self.scalar_address(node, W8), self.define(node));
        self.asm.lea(W64, to, address);
    }

    pub(super) fn load_scalar(&mut self, node: NodeId, scalar: Scalar) {
        let (Scalar::Signed(width) | Scalar::Unsigned(width) | Scalar::Float(width)) = scalar;
        let address = self.scalar_address(node, width);
        if let Scalar::Float(_) = scalar {
            let to = self.define_float(node);
            self.asm.load_float(width, to, address);
            if width == W32 {
                self.asm.float(FloatOp::FromSingle, to, to);
            }
            return;
        }
        let to = self.define(node);
        if scalar == Scalar::Signed(width) {
            self.asm.load_signed(width, to, address)
        } else {
            self.asm.mov(width, to, address)
        }
    }

    pub(super) fn store_scalar(&mut self, node: NodeId, scalar: Scalar) {
        match scalar {
            Scalar::Float(width) => {
                let (mut value, address) = (self.float_reg(node, 2), self.scalar_address(node, width));
                if width == W32 {
                    self.asm.float(FloatOp::Move, F0, value);
                    self.asm.float(FloatOp::ToSingle, F0, F0);
                    value = F0;
                }
                self.asm.store_float(width, address, value);
            }
            Scalar::Signed(width) | Scalar::Unsigned(width) => {
                let (value, address) = (self.reg_or_imm(node, 2, W32), self.scalar_address(node, width));
                self.asm.store(width, address, value);
            }
        }
    }

    pub(super) fn flatten(&mut self, node: NodeId) {
        let (string, helper, asm) = (self.reg(node, 0), self.helper(Helper::Flatten), &mut self.asm);
        let (rope, done) = (asm.label(), asm.label());
        asm.branch(Cond::Eq, W32, field(string, JsString::DATA), 0, rope);
        asm.bind(done);
        asm.cold(|asm| {
            asm.bind(rope);
            asm.mov(W32, SCRATCH, string);
            asm.call(helper);
            asm.jump(done);
        });
    }

    pub(super) fn code_unit(&mut self, node: NodeId) {
        let (string, index, to, asm) = (self.reg(node, 0), self.reg(node, 1), self.define(node), &mut self.asm);
        let (wide, done) = (asm.label(), asm.label());
        asm.lea(W32, SCRATCH, string.indexed(index, 0, 0));
        asm.alu(Alu::Add, W32, SCRATCH, field(string, JsString::DATA));
        asm.branch_test(Cond::Ne, W8, field(string, JsString::KIND), 1, wide);
        asm.mov(W8, to, field(SCRATCH, 0));
        asm.bind(done);
        asm.cold(|asm| {
            asm.bind(wide);
            asm.alu(Alu::Add, W32, SCRATCH, index);
            asm.mov(W16, to, field(SCRATCH, 0));
            asm.jump(done);
        });
    }

    pub(super) fn character(&mut self, node: NodeId) {
        let (unit, helper, asm) = (self.reg(node, 0), self.helper(Helper::Character), &mut self.asm);
        let (wide, done) = (asm.label(), asm.label());
        asm.mov(W32, SCRATCH, unit);
        asm.branch(Cond::Above, W32, unit, u32::from(u8::MAX), wide);
        asm.alu(Alu::Mul, W32, SCRATCH, CHARACTER_SIZE);
        asm.mov_u64(T1, u64::from(Value::STRING_TAG) << 32 | u64::from(CHARACTERS));
        asm.alu(Alu::Add, W64, SCRATCH, T1);
        asm.bind(done);
        asm.cold(|asm| {
            asm.bind(wide);
            asm.call(helper);
            asm.jump(done);
        });
        self.define_from_scratch(node);
    }

    pub(super) fn allocate(&mut self, node: NodeId, size: u32) {
        let (to, helper, asm) = (self.define(node), self.helper(Helper::Allocate), &mut self.asm);
        let (full, done) = (asm.label(), asm.label());
        asm.allocate(to, size, full);
        asm.bind(done);
        asm.cold(|asm| {
            asm.bind(full);
            asm.mov(W32, SCRATCH, size);
            asm.call(helper);
            asm.mov(W32, to, SCRATCH);
            asm.jump(done);
        });
    }

    pub(super) fn grow_if_full(&mut self, node: NodeId, helper: Helper) {
        let (used, capacity, object) =
            (self.reg(node, 1), self.operand(node, 2, W32), self.location(self.input(node, 0)));
        let (helper, exit, asm) = (self.helper(helper), self.exit_label(node), &mut self.asm);
        let (full, done) = (asm.label(), asm.label());
        asm.branch(Cond::AboveEq, W32, used, capacity, full);
        asm.bind(done);
        asm.cold(|asm| {
            asm.bind(full);
            Location::General(SCRATCH).copy_from(asm, object);
            asm.call(helper);
            asm.branch(Cond::Eq, W64, SCRATCH, imm(Value::EXCEPTION), exit);
            asm.jump(done);
        });
    }

    pub(super) fn inherits_from(&mut self, node: NodeId) {
        let (object, prototype, exit, asm) =
            (self.reg(node, 0), self.reg_or_imm(node, 1, W32), self.exit_label(node), &mut self.asm);
        let (next, done) = (asm.label(), asm.label());
        asm.mov(W32, T1, object);
        asm.mov(W32, SCRATCH, imm(Value::TRUE));
        asm.bind(next);
        [Kind::Proxy, Kind::CallableProxy].into_iter().for_each(|kind| asm.if_kind(Cond::Eq, T1, kind, exit));
        asm.mov(W32, T1, field(T1, Object::SHAPE));
        asm.mov(W32, T1, field(T1, Shape::PROTOTYPE));
        asm.branch(Cond::Eq, W32, T1, prototype, done.near());
        asm.branch(Cond::Ne, W32, T1, 0, next);
        asm.mov(W32, SCRATCH, imm(Value::FALSE));
        asm.bind(done);
        self.define_from_scratch(node);
    }
}
