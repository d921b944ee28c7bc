//! Adds nodes: reuses one that has the same result, or places a new one outside as many loops as it can.

use super::Builder;
use crate::optimizer::ir::{BlockId, Class, Node, NodeId, Op};
use crate::optimizer::types::{Repr, Type};
use hashbrown::HashMap;
use hemi_vm::Value;
use hemi_vm::abi::ExitReason;
use std::hash::{Hash, Hasher};

/// A node's older facts are forgotten, so that looking one up takes constant time.
const MAX_FACTS: usize = 8;

/// An operation, its inputs, and the version of the memory that it reads.
#[derive(PartialEq, Eq)]
struct Key(Op, [NodeId; 3], u32);

impl Hash for Key {
    /// Two words say nearly all, and are much quicker to hash than the fields one by one.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let detail = if let Op::Load(field) = self.0 { field.offset } else { 0 };
        hasher.write_u64(u64::from(self.1[0].0) << 32 | u64::from(self.1[1].0));
        hasher.write_u64(u64::from(self.2) << 32 | u64::from(detail));
    }
}

/// Holds in the blocks that `block` dominates.
#[derive(Clone, Copy)]
struct Fact {
    block: BlockId,
    ty: Type,
    /// A constant that the node is equal to.
    equal: NodeId,
    previous: Option<u32>,
}

#[derive(Clone, Copy)]
struct NodeFacts {
    latest: Option<u32>,
    /// The latest block that defines or tests the node. What uses it is hoisted no further.
    floor: BlockId,
}

pub(super) struct Knowledge {
    results: HashMap<Key, (NodeId, BlockId)>,
    facts: Vec<Fact>,
    nodes: Vec<NodeFacts>,
}

impl Default for Knowledge {
    fn default() -> Knowledge {
        Knowledge {
            results: HashMap::with_capacity(200),
            facts: Vec::with_capacity(64),
            nodes: Vec::with_capacity(256),
        }
    }
}

pub(super) fn padded(inputs: &[NodeId]) -> [NodeId; 3] {
    std::array::from_fn(|index| inputs.get(index).copied().unwrap_or(NodeId::NONE))
}

impl Builder<'_> {
    /// A node that is in no block's list.
    pub(super) fn new_node(&mut self, op: Op, inputs: [NodeId; 3], (repr, ty): (Repr, Type), block: BlockId) -> NodeId {
        self.graph.nodes.push(Node { op, inputs, repr, ty, block, exit: None });
        self.knowledge.nodes.push(NodeFacts { latest: None, floor: block });
        NodeId(self.graph.nodes.len() as u32 - 1)
    }

    pub(super) fn raw_constant(&mut self, bits: u64, repr: Repr, ty: Type) -> NodeId {
        if let Some(&node) = self.constants.get(&(bits, repr)) {
            return node;
        }
        let node = self.new_node(Op::Constant(bits), padded(&[]), (repr, ty), BlockId(0));
        self.constants.insert((bits, repr), node);
        node
    }

    /// Numbers are unboxed.
    pub(super) fn constant(&mut self, value: impl Into<Value>) -> NodeId {
        let value = value.into();
        match value.as_number().map(Value::number) {
            Some(int) if int.is_int() => self.int(int.payload() as i32),
            Some(double) => self.float(double.as_number().unwrap_or(f64::NAN)),
            None => {
                self.pinned.push(value.payload());
                self.raw_constant(value.bits(), Repr::Tagged, Type::of(self.vm, value))
            }
        }
    }

    pub(super) fn int(&mut self, int: i32) -> NodeId {
        self.raw_constant((int as u32).into(), Repr::Int32, Type::of_int(int))
    }

    pub(super) fn float(&mut self, double: f64) -> NodeId {
        self.raw_constant(double.to_bits(), Repr::Float64, Type::NUMBER)
    }

    pub(super) fn word(&mut self, word: u32) -> NodeId {
        self.raw_constant(word.into(), Repr::Word, Type::INTERNAL)
    }

    /// The offset of a cell, which must then stay where it is.
    pub(super) fn reference(&mut self, cell: u32) -> NodeId {
        self.pinned.push(cell);
        self.word(cell)
    }

    /// The JavaScript value of a constant.
    pub(super) fn value_of(&self, node: NodeId) -> Option<Value> {
        let bits = self.graph.constant(node)?;
        match self.graph[node].repr {
            Repr::Tagged => Some(Value::from_bits(bits)),
            Repr::Int32 => Some(Value::int(bits as i32)),
            Repr::Float64 => Some(Value::number(f64::from_bits(bits))),
            Repr::Word | Repr::None => None,
        }
    }

    /// The low bits of a constant.
    pub(super) fn word_of(&self, node: NodeId) -> Option<u32> {
        self.graph.constant(node).map(|bits| bits as u32)
    }

    pub(super) fn repr(&self, node: NodeId) -> Repr {
        self.graph[node].repr
    }

    fn facts(&self, node: NodeId) -> impl Iterator<Item = &Fact> {
        let Knowledge { facts, nodes, .. } = &self.knowledge;
        let fact = |index: Option<u32>| Some(&facts[index? as usize]);
        let all = std::iter::successors(fact(nodes[node.index()].latest), move |it| fact(it.previous));
        all.take(MAX_FACTS)
    }

    fn holds(&self, fact: &Fact) -> bool {
        self.dominators.dominates(fact.block, self.state.block)
    }

    pub(super) fn type_of(&self, node: NodeId) -> Type {
        let narrow = |ty: Type, fact: &Fact| if !ty.is(fact.ty) && self.holds(fact) { ty & fact.ty } else { ty };
        self.facts(node).fold(self.graph[node].ty, narrow)
    }

    /// The best name for a value here.
    pub(super) fn resolve(&self, node: NodeId) -> NodeId {
        let node = self.current_name(node);
        self.facts(node).find(|fact| fact.equal != NodeId::NONE && self.holds(fact)).map_or(node, |fact| fact.equal)
    }

    /// Notes what a test in `block` has shown.
    pub(super) fn add_fact(&mut self, block: BlockId, node: NodeId, ty: Type, equal: NodeId) {
        if self.state.is_dead || self.graph.constant(node).is_some() {
            return;
        }
        let is_news = equal != NodeId::NONE || !self.type_of(node).is(ty);
        let Knowledge { facts, nodes, .. } = &mut self.knowledge;
        let own = &mut nodes[node.index()];
        own.floor = own.floor.max(block);
        if is_news {
            facts.push(Fact { block, ty, equal, previous: own.latest.replace(facts.len() as u32) });
        }
    }

    fn key(&self, op: Op, inputs: [NodeId; 3]) -> Key {
        // A load is the same whether or not its cell was known to be an object.
        let cell = |input: NodeId| match op {
            Op::Load(_) if input != NodeId::NONE && self.graph[input].op == Op::Payload => self.graph[input].inputs[0],
            _ => input,
        };
        Key(op, inputs.map(cell), self.state.versions[usize::from(op.class().0)])
    }

    /// The result of an earlier operation like this one.
    pub(super) fn recall(&self, op: Op, inputs: &[NodeId]) -> Option<NodeId> {
        let &(node, block) = self.knowledge.results.get(&self.key(op, padded(inputs)))?;
        self.dominators.dominates(block, self.state.block).then(|| self.resolve(node))
    }

    pub(super) fn remember(&mut self, block: BlockId, op: Op, inputs: &[NodeId], result: NodeId) {
        if !self.state.is_dead {
            self.knowledge.results.insert(self.key(op, padded(inputs)), (result, block));
        }
    }

    pub(super) fn clobber(&mut self, class: Class) {
        self.last_version += 1;
        self.state.versions[usize::from(class.0)] = self.last_version;
    }

    pub(super) fn clobber_everything(&mut self) {
        self.last_version += 1;
        self.state.versions[1..].fill(self.last_version);
    }

    /// Allocates the inputs that are virtual.
    pub(super) fn real_inputs(&mut self, inputs: &[NodeId]) -> [NodeId; 3] {
        padded(inputs).map(|input| if input == NodeId::NONE { input } else { self.materialize(input) })
    }

    /// An operation with no effect and no exit.
    pub(super) fn pure(&mut self, op: Op, inputs: &[NodeId], repr: Repr, ty: Type) -> NodeId {
        self.shared(op, inputs, (repr, ty), None)
    }

    /// An operation that need not be repeated on the same inputs and memory.
    pub(super) fn shared(
        &mut self,
        op: Op,
        inputs: &[NodeId],
        result: (Repr, Type),
        exit: Option<ExitReason>,
    ) -> NodeId {
        let inputs = self.real_inputs(inputs);
        self.recall(op, &inputs).unwrap_or_else(|| {
            let node = self.hoisted(op, inputs, result, exit);
            self.remember(self.graph[node].block, op, &inputs, node);
            node
        })
    }

    pub(super) fn hoisted(
        &mut self,
        op: Op,
        inputs: [NodeId; 3],
        result: (Repr, Type),
        exit: Option<ExitReason>,
    ) -> NodeId {
        let used = inputs.into_iter().filter(|&input| input != NodeId::NONE);
        let floor = used.map(|input| self.knowledge.nodes[input.index()].floor).max().unwrap_or(BlockId(0));
        let outside =
            (!op.can_fault() && !self.state.is_dead).then(|| self.preheader_for(floor, op.class(), exit.is_some()));
        let Some((block, snapshot)) = outside.flatten() else { return self.effect(op, &inputs, result, exit) };
        let node = self.new_node(op, inputs, result, block);
        self.graph.nodes[node.index()].exit = exit.map(|reason| (snapshot, reason));
        self.graph[block].nodes.push(node);
        node
    }

    /// An operation that stays where it is.
    pub(super) fn effect(
        &mut self,
        op: Op,
        inputs: &[NodeId],
        result: (Repr, Type),
        exit: Option<ExitReason>,
    ) -> NodeId {
        let inputs = self.real_inputs(inputs);
        let (exit, block) = (exit.map(|reason| (self.snapshot(), reason)), self.state.block);
        let node = self.new_node(op, inputs, result, block);
        self.graph.nodes[node.index()].exit = exit;
        match op {
            _ if self.state.is_dead => {}
            _ if op.ends_block() => self.graph[block].end = Some(node),
            _ => self.graph[block].nodes.push(node),
        }
        node
    }

    /// An operation with no result and no exit.
    pub(super) fn act(&mut self, op: Op, inputs: &[NodeId]) {
        self.effect(op, inputs, (Repr::None, Type::empty()), None);
    }
}
