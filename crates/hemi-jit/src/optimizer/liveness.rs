//! Removes the nodes that nothing needs, and works out where the rest are live.

use super::ir::{BlockId, Graph, NodeId, Op};
use std::ops::Range;

/// A position counts nodes in the order of their code.
pub struct Liveness {
    /// By block.
    pub positions: Vec<Range<u32>>,
    pub live_in: Vec<Vec<NodeId>>,
    /// By node: the positions that want it in a register, in order.
    uses: Grouped<u32>,
    /// By node: how often it is an input, an argument or part of a snapshot.
    pub use_counts: Vec<u32>,
    /// By node: from its first definition to the last position at which it is live.
    pub extents: Vec<Range<u32>>,
    pub crosses_call: Vec<bool>,
    /// By node: a block parameter that it is passed to.
    pub passed_to: Vec<NodeId>,
    /// The positions of calls, in order.
    pub calls: Vec<u32>,
}

/// A list for each node, in one allocation.
struct Grouped<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Grouped<T> {
    fn new(nodes: usize, pairs: &[(NodeId, T)]) -> Grouped<T> {
        let mut starts = vec![0; nodes + 2];
        pairs.iter().for_each(|pair| starts[pair.0.index() + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut items: Vec<T> = pairs.iter().map(|pair| pair.1).collect();
        for &(node, item) in pairs {
            items[starts[node.index() + 1] as usize] = item;
            starts[node.index() + 1] += 1;
        }
        Grouped { starts, items }
    }

    fn of(&self, node: NodeId) -> &[T] {
        &self.items[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }
}

impl Liveness {
    pub fn next_use(&self, node: NodeId, from: u32) -> Option<u32> {
        let uses = self.uses.of(node);
        uses.get(uses.partition_point(|&position| position < from)).copied()
    }

    pub fn next_call(&self, from: u32) -> u32 {
        self.calls.get(self.calls.partition_point(|&position| position < from)).copied().unwrap_or(u32::MAX)
    }

    /// Sets `last_uses` for the values that `block` touches: a position, or `u32::MAX` if they outlive it.
    pub fn find_last_uses(&self, graph: &Graph, block: BlockId, last_uses: &mut [u32]) {
        let Range { start, end } = self.positions[block.index()];
        graph[block].parameters.iter().for_each(|parameter| last_uses[parameter.index()] = start);
        for (position, node) in (start..).zip(graph.nodes_of(block)) {
            let all = graph[node].inputs().chain(graph.exit_inputs(node).iter().copied()).chain([node]);
            all.for_each(|value| last_uses[value.index()] = position);
        }
        graph[block].arguments.iter().for_each(|argument| last_uses[argument.index()] = end - 1);
        let live_out = graph[block].successors.iter().flat_map(|successor| &self.live_in[successor.index()]);
        live_out.for_each(|value| last_uses[value.index()] = u32::MAX);
    }
}

fn remove_dead_nodes(graph: &mut Graph) {
    let mut is_needed = vec![false; graph.nodes.len()];
    let mut is_snapshot_needed = vec![false; graph.snapshots.len()];
    let mut work: Vec<_> =
        graph.block_ids().flat_map(|block| graph.nodes_of(block)).filter(|&node| graph[node].op.has_effect()).collect();
    while let Some(node) = work.pop() {
        if std::mem::replace(&mut is_needed[node.index()], true) {
            continue;
        }
        work.extend(graph[node].inputs());
        if graph[node]
            .exit
            .is_some_and(|(snapshot, _)| !std::mem::replace(&mut is_snapshot_needed[snapshot as usize], true))
        {
            work.extend(graph.exit_inputs(node));
        }
        if graph[node].op == Op::BlockParameter {
            let block = &graph[graph[node].block];
            let index = block.parameters.iter().position(|&it| it == node).expect("it is in its block");
            work.extend(block.predecessors.iter().map(|&from| graph[from].arguments[index]));
        }
    }
    for block in graph.block_ids() {
        let parameters = std::mem::take(&mut graph[block].parameters);
        for from in graph[block].predecessors.clone().into_iter().filter(|_| !parameters.is_empty()) {
            let mut keeps = parameters.iter().map(|parameter| is_needed[parameter.index()]);
            graph[from].arguments.retain(|_| keeps.next() == Some(true));
        }
        graph[block].parameters = parameters.into_iter().filter(|parameter| is_needed[parameter.index()]).collect();
        graph[block].nodes.retain(|node| is_needed[node.index()]);
    }
}

pub fn analyze(graph: &mut Graph) -> Liveness {
    remove_dead_nodes(graph);
    let (graph, count) = (&*graph, graph.nodes.len());
    let (mut positions, mut calls, mut uses, mut foreign_uses) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut use_counts, mut extents, mut passed_to) = (vec![0; count], vec![0..0; count], vec![NodeId::NONE; count]);
    let (mut position, mut last_user) = (0, vec![BlockId(u32::MAX); count]);
    for block in graph.block_ids() {
        let start = position;
        for node in graph.nodes_of(block) {
            let arguments = if graph[node].op == Op::Jump { &graph[block].arguments[..] } else { &[] };
            let in_registers = graph[node].inputs().chain(arguments.iter().copied());
            uses.extend(
                in_registers.clone().filter(|_| graph[node].op != Op::KeepAlive).map(|value| (value, position)),
            );
            for value in
                in_registers.chain(graph.exit_inputs(node).iter().copied()).filter(|&it| graph.constant(it).is_none())
            {
                use_counts[value.index()] += 1;
                extents[value.index()].end = position;
                if graph[value].block != block && std::mem::replace(&mut last_user[value.index()], block) != block {
                    foreign_uses.push((value, block));
                }
            }
            extents[node.index()] = position..position;
            calls.extend(graph[node].op.is_call().then_some(position));
            position += 1;
        }
        positions.push(start..position);
        for (&argument, &parameter) in
            graph[block].arguments.iter().zip(graph[block].successors.iter().flat_map(|&it| &graph[it].parameters))
        {
            passed_to[argument.index()] = parameter;
        }
    }

    let (foreign_uses, mut live_in) = (Grouped::new(count, &foreign_uses), vec![Vec::new(); graph.blocks.len()]);
    let mut work = Vec::new();
    for value in (0..count as u32).map(NodeId) {
        work.extend_from_slice(foreign_uses.of(value));
        while let Some(block) = work.pop() {
            if block != graph[value].block && live_in[block.index()].last() != Some(&value) {
                live_in[block.index()].push(value);
                work.extend(&graph[block].predecessors);
                let ends = graph[block].predecessors.iter().map(|from| positions[from.index()].end);
                extents[value.index()].end = ends.fold(extents[value.index()].end, u32::max);
            }
        }
    }
    for block in graph.block_ids() {
        // A parameter is written at the end of each predecessor.
        let ends = graph[block].predecessors.iter().map(|from| positions[from.index()].end - 1);
        for parameter in &graph[block].parameters {
            let extent = &mut extents[parameter.index()];
            *extent = ends.clone().min().unwrap_or(0)..ends.clone().fold(extent.end, u32::max);
        }
    }

    let uses = Grouped::new(count, &uses);
    let mut liveness =
        Liveness { positions, live_in, uses, use_counts, extents, crosses_call: vec![false; count], passed_to, calls };
    let mut last_uses = vec![0; count];
    for block in graph.block_ids() {
        let range = liveness.positions[block.index()].clone();
        if liveness.next_call(range.start) < range.end {
            liveness.find_last_uses(graph, block, &mut last_uses);
            let on_entry = liveness.live_in[block.index()]
                .iter()
                .chain(&graph[block].parameters)
                .map(|&value| (range.start, value));
            for (from, value) in on_entry.chain((range.start + 1..).zip(graph.nodes_of(block))) {
                let call = liveness.next_call(from);
                liveness.crosses_call[value.index()] |= call < range.end && last_uses[value.index()] > call;
            }
        }
    }
    liveness
}
