//! Jumps, tests and iteration.

use super::Compiler;
use crate::emit::*;
use crate::stubs::Shared;
use hemi_asm::Reg::A4;
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, Cond, Label, MacroAssembler};
use hemi_bytecode::{Reg as Slot, ResumeMode, TypeName, op};
use hemi_vm::{Coroutine, JsString, Kind, Value, abi};

/// The two ways out of a test. One of them is `next`, which the template binds last.
#[derive(Clone, Copy)]
struct Exits {
    yes: Label,
    no: Label,
    when: bool,
    target: Label,
    next: Label,
}

impl Exits {
    /// Ends cold code with a comparison that holds for "yes".
    fn decide(self, asm: &mut impl MacroAssembler, cond: Cond, a: hemi_asm::Reg, b: impl Into<hemi_asm::Operand>) {
        asm.branch(cond.when(self.when), W64, a, b, self.target);
        asm.jump(self.next);
    }
}

impl<M: MacroAssembler> Compiler<'_, M> {
    /// Emits `hot`, which may leave for `cold` by the label that it is given.
    fn test(
        &mut self,
        when: bool,
        target: Label,
        hot: impl FnOnce(&mut M, Exits, Label),
        cold: impl FnOnce(&mut M, Exits),
    ) {
        let (next, unusual) = (self.asm.label(), self.asm.label());
        let (yes, no) = if when { (target, next) } else { (next, target) };
        let exits = Exits { yes, no, when, target, next };
        hot(&mut self.asm, exits, unusual);
        self.asm.bind(next);
        self.asm.cold(|asm| {
            asm.bind(unusual);
            cold(asm, exits);
        });
    }

    pub(super) fn back_edge(&mut self, op: op::Loop) {
        let (header, offset) = (self.target(op.target), self.offset.wrapping_add_signed({ op.target }.0));
        let (hot_loop, [hot, entry]) = (self.stubs.shared(Shared::HotLoop), [(); 2].map(|()| self.asm.label()));
        let share = u64::from(abi::CALL_BUDGET) * u64::from(self.offset - offset) / self.code.bytes.len() as u64;
        self.asm.spend(FEEDBACK.at(abi::Feedback::BUDGET as i32), (share as u32).max(1), hot);
        self.asm.if_interrupted(false, header);
        self.call_stub();
        self.asm.jump(header);
        self.loop_entries.push((offset, entry));
        self.asm.cold(|asm| {
            asm.bind(hot);
            asm.mov(W32, OFFSET, offset);
            asm.call(hot_loop);
            asm.branch(Cond::Eq, W64, ACC, 0, header);
            asm.jump_indirect(ACC);
            asm.bind(entry);
            super::calls::take_feedback(asm);
            asm.jump(header);
        });
    }

    pub(super) fn jump_if_truthy(&mut self, when: bool, target: Label) {
        if self.acc_was_int {
            return self.asm.branch(Cond::Ne.when(when), W32, ACC, 0, target);
        }
        let to_boolean = self.stubs.shared(Shared::ToBoolean);
        // `true` and objects lie above the other constants.
        let hot = |asm: &mut M, _, unusual| {
            asm.if_tag(false, ACC, 0, unusual);
            asm.branch(Cond::AboveEq.when(when), W32, ACC, imm(Value::TRUE), target);
        };
        self.test(when, target, hot, |asm, exits| {
            let known = asm.label();
            asm.mov(W32, SCRATCH, ACC);
            asm.branch(Cond::AboveEq, W64, ACC, TAG, known.near());
            asm.call(to_boolean);
            asm.bind(known);
            exits.decide(asm, Cond::Ne, SCRATCH, 0);
        });
    }

    pub(super) fn not(&mut self) {
        let (truthy, done) = (self.asm.label(), self.asm.label());
        self.jump_if_truthy(true, truthy);
        self.asm.mov(W32, ACC, imm(Value::TRUE));
        self.asm.jump(done.near());
        self.asm.bind(truthy);
        self.asm.mov(W32, ACC, imm(Value::FALSE));
        self.asm.bind(done);
    }

    pub(super) fn jump_if_constant(&mut self, constant: Value, when: bool, target: hemi_bytecode::Label) {
        self.asm.branch(Cond::Eq.when(when), W64, ACC, imm(constant), self.target(target));
    }

    /// Jumps as `when` the accumulator is `first` or the constant after it.
    fn jump_if_either(&mut self, first: Value, when: bool, target: Label) {
        self.asm.lea(W64, SCRATCH, ACC.at(-imm(first)));
        self.asm.branch(Cond::BelowEq.when(when), W64, SCRATCH, 1, target);
    }

    pub(super) fn jump_if_nullish(&mut self, op: op::JumpIfNullish) {
        self.jump_if_either(Value::UNDEFINED, op.when, self.target(op.target));
    }

    pub(super) fn jump_if_type(&mut self, op::JumpIfTypeOf { name, when, target: label }: op::JumpIfTypeOf) {
        let (target, next) = (self.target(label), self.asm.label());
        let (yes, no) = if when { (target, next) } else { (next, target) };
        match name {
            TypeName::Undefined => self.jump_if_constant(Value::UNDEFINED, when, label),
            TypeName::Boolean => self.jump_if_either(Value::FALSE, when, target),
            TypeName::Number => self.asm.if_number(when, ACC, target),
            TypeName::String => self.asm.if_tag(when, ACC, Value::STRING_TAG, target),
            TypeName::Symbol => self.asm.if_tag(when, ACC, Value::SYMBOL_TAG, target),
            TypeName::BigInt => self.asm.if_tag(when, ACC, Value::BIGINT_TAG, target),
            TypeName::Function | TypeName::Object => {
                let is_function = name == TypeName::Function;
                if !is_function {
                    self.asm.branch(Cond::Eq, W64, ACC, imm(Value::NULL), yes);
                }
                self.asm.if_object(false, ACC, no);
                self.asm.if_kind(Cond::AboveEq.when(when == is_function), ACC, Kind::CallableProxy, target);
            }
        }
        self.asm.bind(next);
    }

    pub(super) fn jump_if_int(&mut self, op::JumpIfSmi { value, when, target }: op::JumpIfSmi) {
        let (target, to_exact_int) = (self.target(target), self.stubs.shared(Shared::ToExactInt));
        if self.acc_was_int {
            self.keep_acc();
            return self.asm.branch(Cond::Eq.when(when), W32, ACC, value, target);
        }
        let hot = |asm: &mut M, _, unusual| {
            asm.unless_int(ACC, unusual);
            asm.branch(Cond::Eq.when(when), W32, ACC, value, target);
        };
        self.test(when, target, hot, |asm, exits| {
            asm.if_number(false, ACC, exits.no);
            asm.call(to_exact_int);
            asm.load_int(LEFT, value);
            exits.decide(asm, Cond::Eq, SCRATCH, LEFT);
        });
    }

    pub(super) fn jump_if_string(&mut self, op: op::JumpIfString) {
        let (constant, stub) = (self.constant(op.value), self.stub());
        let hot = |asm: &mut M, exits: Exits, unusual| {
            asm.branch(Cond::Eq, W64, ACC, constant, exits.yes);
            asm.if_tag(false, ACC, Value::STRING_TAG, exits.no);
            asm.mov(W32, LEFT, ACC);
            asm.if_kind(Cond::Ne, LEFT, Kind::Atom, unusual);
            if !exits.when {
                asm.jump(exits.no);
            }
        };
        self.test(op.when, self.target(op.target), hot, |asm, exits| {
            asm.mov(W32, RIGHT, constant);
            asm.mov(W32, SCRATCH, field(LEFT, JsString::LEN));
            asm.branch(Cond::Ne, W32, SCRATCH, field(RIGHT, JsString::LEN), exits.no);
            stub.emit(asm);
            exits.decide(asm, Cond::Eq, ACC, constant);
        });
    }

    /// The cold half of a comparison: the stub gives a boolean.
    fn compare_in_stub(&self) -> impl FnOnce(&mut M, Exits) + use<M> {
        let stub = self.stub();
        move |asm, exits| {
            asm.mov(W64, RIGHT, ACC);
            stub.emit(asm);
            exits.decide(asm, Cond::Eq, ACC, imm(Value::TRUE));
        }
    }

    pub(super) fn jump_if_strictly_equal(&mut self, op: op::JumpIfStrictEq) {
        self.asm.mov(W64, LEFT, slot(op.lhs));
        // The bits decide for two int32s, and beside an object or a constant.
        let hot = |asm: &mut M, exits: Exits, unusual| {
            let by_bits = asm.label();
            asm.if_tag(true, LEFT, 0, by_bits.near());
            asm.unless_ints(LEFT, ACC, unusual);
            asm.bind(by_bits);
            asm.branch(Cond::Eq.when(exits.when), W64, LEFT, ACC, exits.target);
        };
        self.test(op.when, self.target(op.target), hot, self.compare_in_stub());
    }

    pub(super) fn compare(&mut self, cond: Cond, lhs: Slot, when: bool, target: hemi_bytecode::Label) {
        let check = self.load_int_operands(lhs);
        let hot = |asm: &mut M, exits: Exits, unusual| {
            check(asm, unusual);
            asm.branch(cond.when(when), W32, LEFT, ACC, exits.target);
        };
        self.test(when, self.target(target), hot, self.compare_in_stub());
    }

    pub(super) fn switch(&mut self, op: op::Switch) {
        let (table, to_exact_int) = (&self.code.jump_tables[op.table as usize], self.stubs.shared(Shared::ToExactInt));
        let targets: Vec<_> = table.targets.iter().map(|&offset| self.target_at(offset)).collect();
        let [other, int, next] = [(); 3].map(|()| self.asm.label());
        self.asm.unless_int(ACC, other);
        self.asm.mov(W32, SCRATCH, ACC);
        self.asm.bind(int);
        self.asm.alu(Alu::Sub, W32, SCRATCH, table.low);
        self.asm.branch(Cond::AboveEq, W32, SCRATCH, targets.len() as u32, next);
        self.asm.jump_table(SCRATCH, &targets);
        self.asm.bind(next);
        self.asm.cold(|asm| {
            asm.bind(other);
            asm.call(to_exact_int);
            asm.unless_int(SCRATCH, next);
            asm.jump(int);
        });
    }

    /// Turns the hole that ends an iteration into `undefined` and a jump.
    fn finish_if_hole(asm: &mut M, done: Label) {
        let more = asm.label();
        asm.branch(Cond::Ne, W64, ACC, imm(Value::HOLE), more.near());
        asm.mov(W32, ACC, imm(Value::UNDEFINED));
        asm.jump(done);
        asm.bind(more);
    }

    /// Inlines the step through an array: see [`hemi_vm::IteratorRecord`].
    pub(super) fn iterator_step(&mut self, op: op::IteratorStep) {
        let (subject, index, stub) = (slot(op.iterator), slot({ op.iterator }.plus(1)), self.stub());
        let (done, at_end) = (self.target(op.done), self.asm.label());
        let hot = |asm: &mut M, _, unusual| {
            asm.mov(W64, LEFT, subject);
            asm.mov(W64, RIGHT, index);
            asm.unless_int(RIGHT, unusual);
            asm.branch(Cond::Eq, W32, LEFT, imm(Value::UNDEFINED), unusual);
            asm.branch(Cond::AboveEq, W32, RIGHT, field(LEFT, hemi_vm::Array::LENGTH), at_end);
            asm.load_element(A4, LEFT, RIGHT, unusual);
            asm.mov(W64, ACC, SCRATCH);
            asm.alu(Alu::Add, W64, RIGHT, 1);
            asm.store(W64, index, RIGHT);
        };
        self.test(true, done, hot, |asm, exits| {
            stub.emit(asm);
            asm.branch(Cond::Ne, W64, ACC, imm(Value::HOLE), exits.next);
            asm.bind(at_end);
            asm.mov(W32, ACC, imm(Value::UNDEFINED));
            asm.store(W64, subject, ACC);
            asm.jump(done);
        });
    }

    pub(super) fn for_in_next(&mut self, op: op::ForInNext) {
        let done = self.target(op.done);
        self.asm.lea(W64, LEFT, slot(op.state));
        self.call_stub();
        Self::finish_if_hole(&mut self.asm, done);
    }

    pub(super) fn resume(&mut self, op: op::Resume) {
        let fast = |asm: &mut M, slow| {
            asm.mov(W32, LEFT, slot(op.coroutine));
            asm.mov(W64, ACC, field(LEFT, Coroutine::SENT));
            asm.branch(Cond::Eq, W32, field(LEFT, Coroutine::MODE), ResumeMode::Throw as i32, slow);
        };
        self.with_fallback(fast, |_| {});
        self.asm.branch_again(Cond::Above, self.target(op.returning));
    }
}
