//! Instructions that run in a stub or the VM, as they do in baseline code, and what follows when something throws.

use super::Builder;
use super::checks::is;
use crate::optimizer::ir::{NodeId, Op, Test};
use crate::optimizer::types::{Repr, Type};
use hemi_bytecode::{Insn, Reg, Runtime, op};
use hemi_vm::abi::{ExitReason, Feedback, Seen};
use hemi_vm::{Cell, Value};

impl Builder<'_> {
    /// For an instruction whose feedback is empty.
    pub(super) fn unreached(&mut self, insn: Insn) {
        match insn {
            _ if self.exits() == 0 => self.exit(ExitReason::Unreached),
            _ => self.generic(insn),
        }
    }

    pub(super) fn generic(&mut self, insn: Insn) {
        if self.state.is_dead {
            return;
        }
        let result = self.call_stub(insn);
        if let Insn::GetMethod(op) = insn {
            let this = self.acc();
            self.set(op.window.plus(Reg::THIS.0), this);
            self.set(op.window.plus(Reg::CALLEE.0), result);
        } else if insn.registers(self.frame().code).1.iter().any(|reg| reg == Reg::ACC) {
            self.set(Reg::ACC, result);
        }
    }

    /// Gives what the instruction's meaning in the VM gives, having updated the registers that it writes itself.
    pub(super) fn call_stub(&mut self, insn: Insn) -> NodeId {
        if self.state.is_dead {
            return self.constant(Value::UNDEFINED);
        }
        let (frame, analysis) = (self.frame(), self.frame().analysis.clone());
        let ((reads, writes), start, feedback) = (insn.registers(frame.code), frame.start, frame.feedback.offset());
        let later = [
            Some(frame.next_offset),
            insn.label().map(|label| self.target(label)),
            frame.code.handler_for(frame.offset),
        ];
        self.link_frames();
        // An instruction that ignores the accumulator gives it back, so it must not look like an exception.
        let mut acc = self.constant(Value::UNDEFINED);
        for reg in reads.iter() {
            let value = self.get(reg);
            match (reg, insn) {
                (Reg::ACC, _) => acc = value,
                // The VM looks only at the constructor.
                (_, Insn::Construct(op)) if reg != { op.window }.plus(Reg::CALLEE.0) => {}
                _ => self.store_slot(start + u32::from(reg.0), value),
            }
        }
        let (slot, site) = (|reg: Reg| u32::from(reg.0), Feedback::site_offset);
        let operands = match insn {
            Insn::GetNamed(op) => {
                acc = self.get(op.object);
                [0, site(op.site)]
            }
            Insn::GetNamedOfAcc(op::GetNamedOfAcc { site: at, .. })
            | Insn::GetMethod(op::GetMethod { site: at, .. }) => [0, site(at)],
            Insn::SetNamed(op::SetNamed { object, site: at, .. })
            | Insn::DefineNamed(op::DefineNamed { object, site: at, .. }) => [slot(object), site(at)],
            Insn::Suspend(op) => [slot(op.coroutine), crate::stubs::coroutines::suspension(op)],
            Insn::SetKeyed(op) => [slot(op.object), slot(op.key)],
            Insn::GetKeyed(op::GetKeyed { object: reg })
            | Insn::In(op::In { key: reg })
            | Insn::InstanceOf(op::InstanceOf { value: reg })
            | Insn::Construct(op::Construct { window: reg, .. })
            | Insn::CallSpread(op::CallSpread { window: reg, .. })
            | Insn::ForInNext(op::ForInNext { state: reg, .. }) => [slot(reg), 0],
            _ => [0, 0],
        };
        let acc = self.tagged(acc);
        let ty = match insn {
            Insn::CreateObject(_) | Insn::CreateRegExp(_) => Type::OTHER_OBJECT,
            Insn::CreateArray(_) | Insn::CreateArrayOfConstants(_) => Type::ARRAY,
            Insn::In(_) | Insn::InstanceOf(_) => Type::BOOLEAN,
            Insn::Restore(_) => Type::NATURAL,
            Insn::IteratorStep(_) | Insn::ForInNext(_) | Insn::CallRuntime(_) => Type::ANY,
            _ => Type::VALUE,
        };
        let op = Op::Stub { opcode: insn.opcode(), place: self.call_place(), feedback, operands };
        let result = self.effect(op, &[acc], (Repr::Tagged, ty), None);
        if !matches!(
            insn,
            Insn::CreateObject(_)
                | Insn::CreateArray(_)
                | Insn::CreateArrayOfConstants(_)
                | Insn::PushScope(_)
                | Insn::CloneScope(_)
        ) {
            self.clobber_everything();
        }
        if !matches!(insn, Insn::GetMethod(_) | Insn::IncReg(_) | Insn::DecReg(_)) {
            for reg in writes.iter().filter(|&reg| reg != Reg::ACC) {
                let is_live = later.iter().flatten().any(|&offset| analysis.liveness.is_live(offset, reg));
                let load = Op::LoadSlot((start + u32::from(reg.0)) as u16);
                let value =
                    if is_live { self.effect(load, &[], (Repr::Tagged, Type::ANY), None) } else { NodeId::NONE };
                self.set(reg, value);
            }
        }
        if insn.falls_through() {
            self.check_exception(result)
        } else {
            self.throw(result)
        }
        result
    }

    /// The depth of the frame that would catch an exception here, its handler, and whether that has ever run.
    fn catcher(&self) -> Option<(usize, u32, bool)> {
        self.frames.iter().enumerate().rev().find_map(|(depth, frame)| {
            let handler = frame.code.handler_for(frame.offset)?;
            Some((depth, handler, frame.feedback.observation(self.vm, handler).seen(self.vm).contains(Seen::UNUSUAL)))
        })
    }

    pub(super) fn check_exception(&mut self, result: NodeId) {
        let marker = self.raw_constant(Value::EXCEPTION.bits(), Repr::Tagged, Type::ANY);
        match self.catcher() {
            None => self.act(Op::Propagate, &[result]),
            Some((.., true)) => self.branch(Test::Same.of(&[result, marker]), |builder| builder.throw(result)),
            Some(_) => {
                self.snapshot = Some(self.new_snapshot(self.observation(), true));
                self.effect(
                    Op::Guard(Test::Same, false),
                    &[result, marker],
                    (Repr::None, Type::ANY),
                    Some(ExitReason::Exception),
                );
            }
        }
        self.snapshot = None;
    }

    /// Goes to where the pending exception is caught. `marker` is what the call that threw has given.
    fn throw(&mut self, marker: NodeId) {
        match self.catcher() {
            None => {
                self.act(Op::Propagate, &[marker]);
                self.act(Op::Return, &[marker]);
            }
            Some((depth, handler, true)) => {
                let (exception, slots) =
                    (self.effect(Op::Catch, &[], (Repr::Tagged, Type::VALUE), None), self.state.slots.len());
                self.unwind_to(depth);
                self.state.slots[self.frames[depth].slot(Reg::ACC)] = exception;
                self.jump_in(depth, handler);
                self.state.slots.resize(slots, NodeId::NONE);
            }
            Some(_) => {
                self.snapshot = Some(self.new_snapshot(self.observation(), true));
                self.exit(ExitReason::Exception);
            }
        }
        self.state.is_dead = true;
    }

    pub(super) fn call_runtime(&mut self, op: op::CallRuntime) {
        let (expected, gives_it) = match op.function {
            // These guard against misuse, so they are compiled only once a program has relied on them.
            Runtime::ThrowTypeError | Runtime::ThrowReferenceError | Runtime::ThrowConstructorResult => {
                return self.unreached(op.into());
            }
            Runtime::GetSuper => return self.get_super(op),
            Runtime::ArraySpread => return self.spread_into_literal(op),
            Runtime::RequireObjectCoercible => (!Type::NULLISH, false),
            Runtime::ToObject | Runtime::CheckIteratorResult => (Type::OBJECT, true),
            _ => return self.generic(op.into()),
        };
        self.attempt(|builder| {
            let value = builder.get(op.first);
            let holds = if gives_it { is(value, expected) } else { !is(value, !expected) };
            builder.check(holds, ExitReason::WrongType);
            let result = if gives_it { value } else { builder.constant(Value::UNDEFINED) };
            builder.finish_with(result);
        });
        self.generic(op.into());
    }
}
