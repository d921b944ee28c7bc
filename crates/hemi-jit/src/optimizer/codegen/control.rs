//! The nodes that end blocks.

use super::Generator;
use super::edges::emit_moves;
use super::registers::Location;
use crate::emit::*;
use crate::optimizer::ir::{BlockId, NodeId, Op, Test};
use hemi_asm::Width::W32;
use hemi_asm::{Label, MacroAssembler};

impl<M: MacroAssembler> Generator<'_, M> {
    /// The block whose code follows that of `block`.
    fn after(&self, block: BlockId) -> BlockId {
        BlockId((block.0 + 1..).find(|&next| self.is_skipped.get(next as usize) != Some(&true)).unwrap_or(u32::MAX))
    }

    fn go_to(&mut self, from: BlockId, to: BlockId) {
        if self.after(from) != to {
            self.asm.jump(self.labels[to.index()]);
        }
    }

    pub(super) fn jump(&mut self, from: BlockId) {
        let (to, moves) = self.edge(from);
        emit_moves(&mut self.asm, moves);
        self.go_to(from, to);
    }

    /// The jump or exit of a block that has nothing else.
    fn lone_end(&self, block: BlockId) -> Option<NodeId> {
        self.graph[block]
            .end
            .filter(|&end| self.graph[block].nodes.is_empty() && matches!(self.graph[end].op, Op::Jump | Op::Exit))
    }

    /// Where a branch goes for its successor `block`: past it, if it does nothing but go on.
    fn label_for(&mut self, block: BlockId) -> Label {
        let Some(end) = self.lone_end(block) else {
            self.entries[block.index()] = Some(self.registers_for(block));
            return self.labels[block.index()];
        };
        self.is_skipped[block.index()] = true;
        if self.graph[end].op == Op::Exit {
            return self.exit_label(end);
        }
        let ((to, moves), own) = (self.edge(block), self.labels[block.index()]);
        let target = self.labels[to.index()];
        if moves.is_empty() {
            return target;
        }
        self.asm.cold(|asm| {
            asm.bind(own);
            emit_moves(asm, moves);
            asm.jump(target);
        });
        own
    }

    pub(super) fn branch(&mut self, node: NodeId, test: Test, when: bool) {
        let from = self.graph[node].block;
        let [first, second] = [0, 1].map(|index| self.graph[from].successors[index]);
        // The first successor comes next, but a lone jump is better taken than fallen into, unless its target does.
        let leads_on = second.0 == first.0 + 1
            && self.lone_end(second).is_some()
            && self.graph[first].successors.first() == Some(&self.after(second));
        let takes_first = self.lone_end(first).is_some() && !leads_on;
        let (taken, other) = if takes_first { (first, second) } else { (second, first) };
        self.test(node, test, |generator| (when == takes_first, generator.label_for(taken)));
        self.entries[other.index()] = Some(self.registers_for(other));
        self.go_to(from, other);
    }

    pub(super) fn switch(&mut self, node: NodeId) {
        let (index, mut labels) = (self.reg(node, 0), hashbrown::HashMap::new());
        let successors = self.graph[self.graph[node].block].successors.iter();
        let table: Vec<_> =
            successors.map(|&block| *labels.entry(block).or_insert_with(|| self.label_for(block))).collect();
        self.asm.mov(W32, SCRATCH, index);
        self.asm.jump_table(SCRATCH, &table);
    }

    pub(super) fn return_value(&mut self, node: NodeId) {
        let value = self.location(self.input(node, 0));
        Location::General(ACC).copy_from(&mut self.asm, value);
        self.epilogue();
    }
}
