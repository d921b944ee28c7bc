//! The state in which the code starts.

use super::checks::is;
use super::nodes::padded;
use super::{Builder, variables};
use crate::baseline::BaselineCode;
use crate::optimizer::ir::{BlockId, Entry, NodeId, Op, Test};
use crate::optimizer::types::{Repr, Type};
use hemi_bytecode::{Collect, Insn, Reg};
use hemi_vm::abi::{ExitReason, Request, Template};
use hemi_vm::{FunctionKind, Value};

impl Builder<'_> {
    pub(super) fn enter(&mut self, request: Request) -> Option<()> {
        let (closure, offset) = (request.frame.callee(), request.loop_header.unwrap_or(0));
        self.frame_mut().offset = offset;
        self.learn(BlockId(0), Test::Valid.of(&[]));
        // It arrives in a register, which nothing may take first.
        let new_target = self.effect(Op::NewTarget, &[], (Repr::Tagged, Type::OBJECT | Type::UNDEFINED), None);
        let mut is_written = vec![false; self.frame().code.register_count as usize];
        for (_, insn) in
            self.frame().analysis.liveness.instructions.iter().filter(|it| !matches!(it.1, Insn::CoerceThis(_)))
        {
            insn.registers(self.frame().code).1.iter().for_each(|reg| is_written[usize::from(reg.0)] = true);
        }
        let last_parameter = Reg::THIS.plus(self.frame().code.parameter_count);
        let read = |builder: &mut Self, reg: Reg| {
            let ty = match reg {
                Reg::CALLEE => Type::FUNCTION,
                Reg::THIS => Type::VALUE | Type::HOLE,
                _ if request.loop_header.is_none() => Type::VALUE,
                _ => Type::ANY,
            };
            let node = match reg {
                _ if reg == Reg::SCOPE || reg > last_parameter || is_written[usize::from(reg.0)] => {
                    builder.effect(Op::LoadSlot(reg.0), &[], (Repr::Tagged, ty), None)
                }
                _ => builder.new_node(Op::Parameter(reg.0), padded(&[]), (Repr::Tagged, ty), BlockId(0)),
            };
            if request.loop_header.is_some() {
                builder.samples.insert(node, request.frame.get(reg));
            }
            node
        };
        let callee = read(self, Reg::CALLEE);
        self.set(Reg::CALLEE, callee);
        if request.loop_header.is_some() {
            for reg in self.frame().registers().filter(|&reg| reg != Reg::ACC && reg != Reg::CALLEE) {
                if self.frame().is_live(offset, reg) {
                    let value = read(self, reg);
                    self.set(reg, value);
                }
            }
        } else {
            self.enter_by_call(new_target, read)?;
            let scope = self.load_word(callee, variables::CLOSURE_SCOPE);
            self.samples.insert(scope, closure.scope(self.vm).into());
            self.set(Reg::SCOPE, scope);
        }

        let blame = self.frame().feedback.entry_observation();
        if Template::of(self.vm, closure).only_closure(self.vm) == Some(closure) && blame.exits(self.vm) == 0 {
            self.snapshot = Some(self.new_snapshot(blame, false));
            let is_the_closure = self.is_same(callee, closure.into());
            self.guard(is_the_closure, ExitReason::WrongTarget);
            if request.loop_header.is_none() {
                let scope = self.load_reference(callee, variables::CLOSURE_SCOPE);
                self.set(Reg::SCOPE, scope);
            }
        }
        let state = self.take_state();
        self.frame_mut().pending.insert(offset, vec![state]);
        Some(())
    }

    fn enter_by_call(&mut self, new_target: NodeId, read: impl Fn(&mut Self, Reg) -> NodeId) -> Option<()> {
        let (code, feedback) = (self.frame().code, self.frame().feedback);
        let exact = feedback.argument_count(self.vm).filter(|_| self.can_collect(code.collect));
        self.graph.entry = match (code.collect, exact) {
            (Collect::Nothing, _) => Entry::Call { parameters: code.parameter_count },
            (_, Some(argc)) => Entry::Exactly { argc, baseline: BaselineCode::of(code)?.range().start },
            _ => Entry::Collecting,
        };
        let this = read(self, Reg::THIS);
        if feedback.script(self.vm).kind != FunctionKind::DerivedClass {
            self.learn(BlockId(0), !is(this, Type::HOLE));
        }
        self.set(Reg::THIS, this);
        self.set(Reg::ACC, new_target);
        let count = match self.graph.entry {
            Entry::Exactly { argc, .. } => argc as u16,
            Entry::Collecting => code.parameter_count + 1,
            _ => code.parameter_count,
        };
        let arguments: Vec<_> = (0..count).map(|index| read(self, Reg::FIRST_ARGUMENT.plus(index))).collect();
        if let Entry::Exactly { .. } = self.graph.entry {
            self.graph.extent = self.graph.extent.max(u32::from(Reg::FIRST_ARGUMENT.0 + count));
            self.bind_arguments(&arguments);
        } else {
            (0..).zip(arguments).for_each(|(index, value)| self.set(Reg::FIRST_ARGUMENT.plus(index), value));
        }
        Some(())
    }

    /// Sets the innermost frame's parameters, and what it collects.
    pub(super) fn bind_arguments(&mut self, arguments: &[NodeId]) {
        let (code, undefined) = (self.frame().code, self.constant(Value::UNDEFINED));
        for index in 0..code.parameter_count {
            self.set(Reg::FIRST_ARGUMENT.plus(index), arguments.get(usize::from(index)).copied().unwrap_or(undefined));
        }
        let collected = match code.collect {
            Collect::Nothing => return,
            Collect::Rest => self.new_array(arguments.get(usize::from(code.parameter_count)..).unwrap_or(&[])),
            collect => self.new_arguments(collect, arguments),
        };
        self.set(Reg::FIRST_ARGUMENT.plus(code.parameter_count), collected);
    }
}
