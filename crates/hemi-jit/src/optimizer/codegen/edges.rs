//! What happens to registers along an edge. The first edge into a block chooses where its values are, and the others
//! move theirs there.

use super::Generator;
use super::registers::{FLOAT, GENERAL, Location, Registers};
use crate::emit::SCRATCH;
use crate::optimizer::ir::{BlockId, NodeId};
use hemi_asm::MacroAssembler;
use smallvec::SmallVec;
use std::ops::Range;

/// Destinations and sources, all of which are read before any is written.
pub(super) type Moves = SmallVec<[(Location, Location); 8]>;

/// The registers of each class that a loop's header leaves for temporaries.
const SPARE: usize = 2;

pub(super) fn emit_moves(asm: &mut impl MacroAssembler, mut moves: Moves) {
    moves.retain(|(to, from)| to != from);
    while !moves.is_empty() {
        if let Some(ready) = moves.iter().position(|(to, _)| moves.iter().all(|other| other.1 != *to)) {
            let (to, from) = moves.swap_remove(ready);
            to.copy_from(asm, from);
        } else {
            let (blocked, scratch) = (moves[0].0, Location::General(SCRATCH));
            scratch.copy_from(asm, blocked);
            moves.iter_mut().filter(|it| it.1 == blocked).for_each(|it| it.1 = scratch);
        }
    }
}

impl<M: MacroAssembler> Generator<'_, M> {
    fn is_live_in(&self, block: BlockId, value: NodeId) -> bool {
        self.liveness.live_in[block.index()].binary_search(&value).is_ok()
    }

    /// The registers as they are, without the values that `block` does not need.
    pub(super) fn registers_for(&self, block: BlockId) -> Registers {
        let mut registers = self.registers;
        registers
            .occupied()
            .filter(|it| !self.is_live_in(block, it.1))
            .for_each(|(register, _)| registers.assign(register, NodeId::NONE, false));
        registers
    }

    /// Gives each value a free register, if it can the one that its source is in.
    fn settle(&self, registers: &mut Registers, values: &[(NodeId, NodeId)]) {
        for takes_any in [false, true] {
            for &(value, source) in values {
                let wishes = self.hint(value).into_iter().chain(self.registers.find(source));
                let mut choices = wishes
                    .chain(self.class_of(value).filter(|_| takes_any))
                    .filter(|it| self.class_of(value).contains(it));
                if let Some(register) =
                    choices.find(|&it| registers.is_free(it)).filter(|_| registers.find(value).is_none())
                {
                    registers.assign(register, value, value == source);
                }
            }
        }
    }

    /// What the loop wants soonest. Its invariants go home once, so that it never has to store one.
    fn choose_for_loop(&self, from: BlockId, header: BlockId, range: Range<u32>) -> Registers {
        let invariants = self.liveness.live_in[header.index()].iter().map(|&value| (value, value));
        let parameters = self.graph[header].parameters.iter().copied().zip(self.graph[from].arguments.iter().copied());
        let horizon = self.liveness.next_call(range.start).saturating_add(1).min(range.end);
        let urgency = |&(value, source): &(NodeId, NodeId)| {
            let is_carried = value != source && horizon == range.end;
            Some((
                !is_carried,
                self.liveness.next_use(value, range.start).filter(|&next| next < horizon)?,
                value,
                source,
            ))
        };
        let mut wanted: Vec<_> = invariants.chain(parameters).filter_map(|it| urgency(&it)).collect();
        wanted.sort_unstable();
        let mut registers = Registers::EMPTY;
        for class in [GENERAL, FLOAT] {
            let in_class = wanted.iter().filter(|it| self.class_of(it.2) == class).map(|it| (it.2, it.3));
            self.settle(&mut registers, &in_class.take(class.len() - SPARE).collect::<Vec<_>>());
        }
        registers
    }

    fn choose_for_merge(&self, from: BlockId, block: BlockId) -> Registers {
        let (mut registers, start) = (self.registers_for(block), self.liveness.positions[block.index()].start);
        // A path through a call would have to load them again, perhaps for nothing.
        if self.liveness.next_call(self.position) < start {
            let horizon = self.liveness.next_call(start).min(start + 24);
            for (register, value) in registers.occupied() {
                if registers.is_clean(register)
                    && self.liveness.next_use(value, start).is_none_or(|next| next > horizon)
                {
                    registers.assign(register, NodeId::NONE, false);
                }
            }
        }
        let parameters = self.graph[block].parameters.iter().copied().zip(self.graph[from].arguments.iter().copied());
        self.settle(&mut registers, &parameters.collect::<Vec<_>>());
        registers
    }

    /// The target of the jump that ends `from`, and the moves that the jump needs from here.
    pub(super) fn edge(&mut self, from: BlockId) -> (BlockId, Moves) {
        let (graph, to) = (self.graph, self.graph[from].successors[0]);
        let target = self.entries[to.index()].unwrap_or_else(|| match self.loop_from(to) {
            Some(range) => self.choose_for_loop(from, to, range),
            None => self.choose_for_merge(from, to),
        });
        self.entries[to.index()] = Some(target);
        let mut moves = Moves::new();
        for (register, value) in self.registers.occupied() {
            let must_be_home = self.is_live_in(to, value) && target.find(value).is_none_or(|it| target.is_clean(it));
            if must_be_home && !self.registers.is_clean(register) {
                moves.push((self.home(value), Location::of_register(register)));
            }
        }
        for (register, value) in target.occupied().filter(|it| !graph[to].parameters.contains(&it.1)) {
            moves.push((Location::of_register(register), self.location(value)));
        }
        for (&parameter, &argument) in graph[to].parameters.iter().zip(&graph[from].arguments) {
            let destination = target.find(parameter).map_or_else(|| self.home(parameter), Location::of_register);
            moves.push((destination, self.location(argument)));
        }
        moves.retain(|(to, from)| to != from);
        (to, moves)
    }
}
