//! Escape analysis. A new cell is at first only a list of field values. It is allocated on the paths where something
//! needs its address, at that point, and then needs no write barriers for the stores that came before.

use super::nodes::padded;
use super::{Builder, State};
use crate::optimizer::ir::{Field, NodeId, Op};
use crate::optimizer::types::{Repr, Type};
use hemi_asm::{Alu, Width};
use std::rc::Rc;

/// States and snapshots list them all, so their number is bounded.
const MAX_VIRTUALS: usize = 16;

#[derive(Clone, PartialEq)]
pub(super) struct VirtualCell {
    pub(super) size: u32,
    /// They cover all that the collector reads.
    pub(super) fields: Vec<(Field, NodeId)>,
}

impl State {
    pub(super) fn virtual_cell(&self, node: NodeId) -> Option<&Rc<VirtualCell>> {
        self.virtuals.iter().find(|it| it.0 == node).map(|it| &it.1)
    }

    pub(super) fn field_value(&self, node: NodeId, index: usize) -> NodeId {
        self.virtual_cell(node).map_or(NodeId::NONE, |cell| cell.fields[index].1)
    }

    /// The virtual cells that `roots` lead to, each with its offset in an allocation of them all, and the size of that.
    pub(super) fn virtuals_from(
        &self,
        roots: impl Iterator<Item = NodeId>,
    ) -> (Vec<(NodeId, u32, Rc<VirtualCell>)>, u32) {
        let (mut found, mut size) = (Vec::new(), 0);
        let mut visit = |found: &mut Vec<(NodeId, u32, Rc<VirtualCell>)>, node| {
            if let Some(cell) = self.virtual_cell(node).filter(|_| found.iter().all(|it| it.0 != node)) {
                found.push((node, size, cell.clone()));
                size += cell.size;
            }
        };
        if !self.virtuals.is_empty() {
            roots.for_each(|root| visit(&mut found, root));
        }
        let mut next = 0;
        while let Some(cell) = found.get(next).map(|it| it.2.clone()) {
            cell.fields.iter().for_each(|field| visit(&mut found, field.1));
            next += 1;
        }
        (found, size)
    }
}

impl Builder<'_> {
    pub(super) fn new_virtual(&mut self, ty: Type, size: u32, mut fields: Vec<(Field, NodeId)>) -> NodeId {
        let repr = if ty == Type::INTERNAL { Repr::Word } else { Repr::Tagged };
        let node = self.new_node(Op::Virtual, padded(&[]), (repr, ty), self.state.block);
        fields.iter_mut().for_each(|field| field.1 = self.current_name(field.1));
        self.state.virtuals.push((node, Rc::new(VirtualCell { size, fields })));
        node
    }

    pub(super) fn is_virtual(&self, node: NodeId) -> bool {
        self.graph[self.current_name(node)].op == Op::Virtual
    }

    /// `node`, unless it was virtual and has been allocated since it was read.
    pub(super) fn current_name(&self, node: NodeId) -> NodeId {
        self.state.allocated.iter().find(|it| it.0 == node).map_or(node, |it| it.1)
    }

    pub(super) fn read_virtual(&self, node: NodeId, offset: u32) -> Option<NodeId> {
        self.state.virtual_cell(node)?.fields.iter().find(|field| field.0.offset == offset).map(|field| field.1)
    }

    /// Says whether `node` is virtual and has the field.
    pub(super) fn write_virtual(&mut self, node: NodeId, offset: u32, value: NodeId) -> bool {
        let value = self.current_name(value);
        let cell = self.state.virtuals.iter_mut().find(|it| it.0 == node);
        let field =
            cell.and_then(|cell| Rc::make_mut(&mut cell.1).fields.iter_mut().find(|field| field.0.offset == offset));
        field.map(|field| field.1 = value).is_some()
    }

    pub(super) fn drop_unreachable_virtuals(&mut self) {
        let (reachable, _) = self.state.virtuals_from(self.state.slots.iter().copied());
        self.state.virtuals.retain(|it| reachable.iter().any(|other| other.0 == it.0));
    }

    pub(super) fn limit_virtuals(&mut self) {
        if self.state.virtuals.len() > MAX_VIRTUALS {
            self.drop_dead(self.frame().offset);
            while self.state.virtuals.len() > MAX_VIRTUALS / 2 {
                self.materialize(self.state.virtuals[0].0);
            }
        }
    }

    /// Allocates `node` if it is virtual, in one piece with the virtual cells that it refers to.
    pub(super) fn materialize(&mut self, node: NodeId) -> NodeId {
        let node = self.current_name(node);
        if self.graph[node].op != Op::Virtual {
            return node;
        }
        let (cells, size) = self.state.virtuals_from(std::iter::once(node));
        let result = |builder: &Self, node: NodeId| (builder.repr(node), builder.graph[node].ty);
        let base = self.effect(Op::Allocate(size), &[], result(self, node), None);
        for &(cell, offset, _) in &cells {
            let distance = self.word(offset);
            let real = if offset == 0 {
                base
            } else {
                self.effect(Op::Int(Alu::Add), &[base, distance], result(self, cell), None)
            };
            self.rename(cell, real);
        }
        for (cell, offset, contents) in cells {
            for &(field, value) in &contents.fields {
                let value = self.current_name(value);
                let stored = if field.width == Width::W64 { self.tagged(value) } else { value };
                let in_allocation = Field { offset: offset + field.offset, ..field };
                self.act(Op::Store { field: in_allocation, has_barrier: false }, &[base, stored]);
                self.remember(self.state.block, Op::Load(field), &[self.current_name(cell)], value);
            }
        }
        base
    }

    fn rename(&mut self, cell: NodeId, real: NodeId) {
        let State { slots, virtuals, allocated, .. } = &mut self.state;
        allocated.push((cell, real));
        virtuals.retain(|it| it.0 != cell);
        let holders = virtuals.iter_mut().filter(|it| it.1.fields.iter().any(|field| field.1 == cell));
        let fields = holders.flat_map(|it| &mut Rc::make_mut(&mut it.1).fields).map(|field| &mut field.1);
        slots.iter_mut().chain(fields).filter(|value| **value == cell).for_each(|value| *value = real);
    }
}
