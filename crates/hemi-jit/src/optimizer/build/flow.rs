//! The walk over the bytecode: jumps, and merging the states that arrive at one place.

use super::nodes::padded;
use super::{Builder, State};
use crate::optimizer::ir::{Block, BlockId, NodeId, Op, Test};
use crate::optimizer::types::{Repr, Type};
use hemi_bytecode::{Insn, Label, Op as _, Reg, op};
use hemi_vm::abi::{ExitReason, Helper};
use std::rc::Rc;

impl Builder<'_> {
    pub(super) fn start_block(&mut self, predecessors: &[BlockId]) {
        let block = BlockId(self.graph.blocks.len() as u32);
        self.graph.blocks.push(Block { predecessors: predecessors.into(), ..Block::default() });
        predecessors.iter().for_each(|&predecessor| self.graph[predecessor].successors.push(block));
        self.dominators.push(predecessors.iter().copied());
        self.state.block = block;
    }

    /// Leaves the state as it was, but dead.
    pub(super) fn take_state(&mut self) -> State {
        let state = self.state.clone();
        self.state.is_dead = true;
        state
    }

    /// Builds the instructions of the innermost frame from `start` up to and including `last`.
    pub(super) fn walk(&mut self, start: u32, last: u32) {
        let analysis = self.frame().analysis.clone();
        let mut index = analysis.liveness.index(start);
        while let Some(&(offset, insn)) = analysis.liveness.instructions.get(index).filter(|it| it.0 <= last) {
            self.is_halted |= self.vm.guard().check().is_err() || self.is_too_large();
            if self.is_halted {
                self.state.is_dead = true;
                return;
            }
            // A loop's own walk starts at its header too.
            let is_entered = offset == start && last != u32::MAX;
            if let Some(&back_edge) = analysis.back_edges.get(&offset).filter(|_| !is_entered) {
                self.walk_loop(offset, back_edge);
                index = analysis.liveness.index(back_edge) + 1;
                continue;
            }
            self.arrive(offset);
            if !self.state.is_dead {
                self.begin_instruction(offset + insn.opcode().size() as u32);
                self.instruction(insn);
            }
            index += 1;
        }
    }

    /// Whether finishing the graph and generating its code would take more memory than the heap limit allows for.
    fn is_too_large(&self) -> bool {
        const NODE_BYTES: usize = 512;
        let snapshot_bytes = self.graph.snapshots.len() * self.state.slots.len() * 16;
        self.graph.nodes.len() * NODE_BYTES + snapshot_bytes > self.vm.guard().working_memory()
    }

    /// Merges the jumps to `offset` with the code before it.
    pub(super) fn arrive(&mut self, offset: u32) {
        self.frame_mut().offset = offset;
        self.snapshot = None;
        if let Some(mut states) = self.frame_mut().pending.remove(&offset) {
            if !self.state.is_dead {
                states.push(std::mem::replace(&mut self.state, State::dead(BlockId(0))));
            }
            self.merge(states, offset);
        }
    }

    fn begin_instruction(&mut self, next_offset: u32) {
        self.frame_mut().next_offset = next_offset;
        self.limit_virtuals();
        self.state.allocated.clear();
        if let Some(period) = self.vm.options.optimizer.and_then(|options| options.forced_exits) {
            let period = self.word(period.get());
            self.effect(
                Op::Helper(Helper::Countdown),
                &[period],
                (Repr::None, Type::empty()),
                Some(ExitReason::Forced),
            );
        }
    }

    pub(super) fn target(&self, label: Label) -> u32 {
        self.frame().offset.wrapping_add_signed(label.0)
    }

    pub(super) fn jump(&mut self, target: u32) {
        self.jump_in(self.frames.len() - 1, target);
    }

    /// Ends the instruction, here or in one of several arms.
    pub(super) fn finish(&mut self) {
        self.jump(self.frame().next_offset);
    }

    pub(super) fn finish_with(&mut self, result: NodeId) {
        self.set(Reg::ACC, result);
        self.finish();
    }

    /// Jumps ahead in the frame at `depth`, and on through the jumps and returns whose outcome is known. So a
    /// comparison's boolean, even one that an inlined function returns, is never made just to be tested.
    pub(super) fn jump_in(&mut self, depth: usize, mut target: u32) {
        let (analysis, acc) = (self.frames[depth].analysis.clone(), self.frames[depth].slot(Reg::ACC));
        while !self.state.is_dead && !analysis.back_edges.contains_key(&target) {
            let acc = self.state.slots[acc];
            let is_truthy =
                |builder: &Self| builder.decide(Test::Truthy.of(&[Some(acc).filter(|&acc| acc != NodeId::NONE)?]));
            let distance = match analysis.liveness.instructions[analysis.liveness.index(target)].1 {
                Insn::Jump(op) => { op.target }.0,
                Insn::JumpIfTruthy(op) => match is_truthy(self) {
                    Some(is_truthy) if is_truthy == op.when => { op.target }.0,
                    Some(_) => op::JumpIfTruthy::SIZE as i32,
                    None => break,
                },
                Insn::Return(_) if acc != NodeId::NONE => return self.return_from(depth, acc),
                _ => break,
            };
            target = target.wrapping_add_signed(distance);
        }
        if !self.state.is_dead {
            let state = self.take_state();
            self.frames[depth].pending.entry(target).or_default().push(state);
        }
    }

    /// Forgets the innermost frame's registers that are dead at `offset`, and the virtual cells that only they held.
    pub(super) fn drop_dead(&mut self, offset: u32) {
        let frame = self.frames.last().expect("there is a frame");
        frame
            .registers()
            .filter(|&reg| !frame.is_live(offset, reg))
            .for_each(|reg| self.state.slots[frame.slot(reg)] = NodeId::NONE);
        self.drop_unreachable_virtuals();
    }

    /// Runs `body` at the end of the block of `state`.
    pub(super) fn within<R>(&mut self, state: &mut State, body: impl FnOnce(&mut Self) -> R) -> R {
        std::mem::swap(&mut self.state, state);
        let result = body(self);
        std::mem::swap(&mut self.state, state);
        result
    }

    /// Makes the current state one that stands for all of `states`, which are at `offset`.
    pub(super) fn merge(&mut self, mut states: Vec<State>, offset: u32) {
        self.snapshot = None;
        if states.is_empty() {
            return;
        }
        if states.len() == 1 && states[0].block.index() + 1 == self.graph.blocks.len() {
            self.state = states.swap_remove(0);
            return;
        }
        if states.len() > 1 {
            states.iter_mut().for_each(|state| self.within(state, |builder| builder.drop_dead(offset)));
            while self.materialize_differences(&mut states) {}
        }
        let (mut merged, mut parameters) = (states[0].clone(), Vec::new());
        if states.len() > 1 {
            merged.linked = states.iter().map(|state| state.linked).min().unwrap_or(1);
            self.last_version += 1;
            for (class, version) in merged.versions.iter_mut().enumerate() {
                if states.iter().any(|state| state.versions[class] != *version) {
                    *version = self.last_version;
                }
            }
            for slot in 0..merged.slots.len() {
                merged.slots[slot] = self.merge_values(&mut states, &mut parameters, |state| state.slots[slot]);
            }
            for (id, cell) in &mut merged.virtuals {
                for index in 0..cell.fields.len() {
                    let value = self.merge_values(&mut states, &mut parameters, |state| state.field_value(*id, index));
                    if value != cell.fields[index].1 {
                        Rc::make_mut(cell).fields[index].1 = value;
                    }
                }
            }
        }
        states.iter_mut().for_each(|state| self.within(state, |builder| builder.act(Op::Jump, &[])));
        self.state = merged;
        self.start_block(&states.iter().map(|state| state.block).collect::<Vec<_>>());
        self.graph[self.state.block].parameters = parameters;
    }

    /// A cell stays virtual only if every state has it in the same places. Says whether any was allocated.
    fn materialize_differences(&mut self, states: &mut [State]) -> bool {
        if states.iter().all(|state| state.virtuals.is_empty()) {
            return false;
        }
        let mut settle = |states: &mut [State], read: &dyn Fn(&State) -> NodeId| {
            let is_agreed = states.iter().all(|state| read(state) == read(&states[0]));
            let mut changed = false;
            for state in states.iter_mut().filter(|_| !is_agreed) {
                let value = read(state);
                changed |= value != NodeId::NONE && self.within(state, |builder| builder.materialize(value)) != value;
            }
            changed
        };
        let in_slots = (0..states[0].slots.len())
            .fold(false, |changed, slot| settle(states, &|state| state.slots[slot]) | changed);
        let fields: Vec<_> =
            states[0].virtuals.iter().flat_map(|(id, cell)| (0..cell.fields.len()).map(|index| (*id, index))).collect();
        in_slots || fields.into_iter().any(|(id, index)| settle(states, &|state| state.field_value(id, index)))
    }

    /// The value that they agree on, or else a new parameter.
    fn merge_values(
        &mut self,
        states: &mut [State],
        parameters: &mut Vec<NodeId>,
        read: impl Fn(&State) -> NodeId,
    ) -> NodeId {
        let first = read(&states[0]);
        if states.iter().all(|state| read(state) == first) {
            return first;
        }
        // A register that some path never wrote is live only in name, as those that a generator saves are.
        let undefined = self.constant(hemi_vm::Value::UNDEFINED);
        let read = |state: &State| Some(read(state)).filter(|&value| value != NodeId::NONE).unwrap_or(undefined);
        let values: Vec<_> = states.iter().map(read).collect();
        let is_same = |parameter: &&NodeId| {
            let index = parameters.iter().position(|other| other == *parameter).unwrap_or(0);
            states.iter().zip(&values).all(|(state, &value)| self.graph[state.block].arguments[index] == value)
        };
        if let Some(&parameter) = parameters.iter().take(8).find(is_same) {
            return parameter;
        }
        let ty = states
            .iter_mut()
            .zip(&values)
            .fold(Type::empty(), |ty, (state, &value)| ty | self.within(state, |it| it.type_of(value)));
        let repr = match ty {
            _ if values.iter().all(|&value| self.repr(value) == Repr::Word) => Repr::Word,
            _ if ty.is(Type::INT32) => Repr::Int32,
            _ if ty.is(Type::NUMBER) && values.iter().any(|&value| self.repr(value) == Repr::Float64) => Repr::Float64,
            _ => Repr::Tagged,
        };
        for (state, value) in states.iter_mut().zip(values) {
            let argument = self.within(state, |builder| builder.convert(value, repr));
            self.graph[state.block].arguments.push(argument);
        }
        let ty = if repr == Repr::Float64 { Type::NUMBER } else { ty };
        parameters.push(self.new_node(
            Op::BlockParameter,
            padded(&[]),
            (repr, ty),
            BlockId(self.graph.blocks.len() as u32),
        ));
        parameters[parameters.len() - 1]
    }

    /// `index` is within the table.
    pub(super) fn jump_through(&mut self, index: NodeId, targets: &[u32]) {
        if let Some(&target) = self.word_of(index).and_then(|index| targets.get(index as usize)) {
            return self.jump(target);
        }
        if self.state.is_dead {
            return;
        }
        self.act(Op::Switch, &[index]);
        let (from, mut edges) = (self.take_state(), hashbrown::HashMap::new());
        for &target in targets {
            if let Some(&edge) = edges.get(&target) {
                self.graph[from.block].successors.push(edge);
                continue;
            }
            self.state = from.clone();
            self.start_block(&[from.block]);
            edges.insert(target, self.state.block);
            self.jump(target);
        }
    }
}
