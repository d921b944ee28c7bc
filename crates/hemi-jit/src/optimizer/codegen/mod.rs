//! Allocates registers and emits machine code, in one pass over the blocks.
//!
//! The native frame is the caller's `FEEDBACK` and the spill slots. The collector scans it conservatively, so there are
//! no stack maps. `SCRATCH`, `T1`, `F0` and `F1` hold nothing between nodes.

mod arithmetic;
mod calls;
mod conditions;
mod control;
mod conversions;
mod edges;
mod memory;
mod registers;

use super::ir::{BlockId, Entry, Graph, NodeId, Op};
use super::liveness::Liveness;
use super::print::Names;
use crate::emit::*;
use crate::stubs::optimized::OptimizedStubs;
use hemi_asm::Reg::T1;
use hemi_asm::Width::{W8, W32};
use hemi_asm::{Alu, Cond, Label, MacroAssembler, Mem, Width};
use hemi_vm::Value;
use hemi_vm::abi::{ExitTable, Helper, MachineCode, Status};
use registers::Registers;
use std::fmt::Write;
use std::ops::Range;

struct Generator<'a, M> {
    asm: M,
    graph: &'a Graph,
    liveness: &'a Liveness,
    stubs: &'a OptimizedStubs,
    labels: Vec<Label>,
    /// By block, once an edge has chosen them.
    entries: Vec<Option<Registers>>,
    /// Blocks that a branch has dealt with as part of its edge.
    is_skipped: Vec<bool>,
    registers: Registers,
    /// The registers that the current node needs.
    locked: u32,
    position: u32,
    /// The positions of the loops around the current block.
    loops: Vec<Range<u32>>,
    /// By node: see [`Liveness::find_last_uses`].
    last_uses: Vec<u32>,
    /// By node.
    spill_slots: Vec<Option<u16>>,
    /// By spill slot: the last position at which it is in use.
    slot_ends: Vec<u32>,
    /// A load that is an operand of the test after it.
    fused: Option<(NodeId, Mem, Width)>,
    exits: ExitTable,
    /// With the exit's number in `SCRATCH`.
    exit: Label,
    /// Returns the exception marker.
    propagate: Label,
}

/// Gives the code, and a listing of it if that is wanted.
pub fn generate<M: MacroAssembler>(
    graph: &Graph,
    liveness: &Liveness,
    stubs: &OptimizedStubs,
    enter_function: usize,
    wants_listing: bool,
) -> Option<(MachineCode, String)> {
    let mut asm = M::default();
    let (labels, exit, propagate) = (graph.block_ids().map(|_| asm.label()).collect(), asm.label(), asm.label());
    let mut generator = Generator {
        asm,
        graph,
        liveness,
        stubs,
        labels,
        entries: vec![None; graph.blocks.len()],
        is_skipped: vec![false; graph.blocks.len()],
        registers: Registers::EMPTY,
        locked: 0,
        position: 0,
        loops: Vec::new(),
        last_uses: vec![0; graph.nodes.len()],
        spill_slots: vec![None; graph.nodes.len()],
        slot_ends: Vec::new(),
        fused: None,
        exits: ExitTable::default(),
        exit,
        propagate,
    };
    let mut starts = wants_listing.then(Vec::new);
    generator.prologue(enter_function);
    generator.entries[0] = Some(Registers::EMPTY);
    graph.block_ids().for_each(|block| generator.block(block, &mut starts));
    let end = generator.asm.here();
    generator.ways_out();
    let Generator { mut asm, exits, slot_ends, .. } = generator;
    asm.set_frame_size((u32::from(u16::try_from(slot_ends.len()).ok()?) * 8).next_multiple_of(16));
    let assembled = asm.finish()?;

    let (mut listing, mut names, starts) = (String::new(), Names::default(), starts.unwrap_or_default());
    for (index, &(node, label)) in starts.iter().enumerate() {
        let [from, to] = [label, starts.get(index + 1).map_or(end, |next| next.1)]
            .map(|it| assembled.address_of(it) - assembled.code.range().start);
        let bytes: String = assembled.code.bytes()[from..to].iter().map(|byte| format!(" {byte:02x}")).collect();
        _ = writeln!(listing, "{from:6x}  {:<48}{bytes}", names.node(graph, node));
    }
    Some((MachineCode { range: assembled.code.range(), exits, memory: Box::new(assembled.code) }, listing))
}

impl<M: MacroAssembler> Generator<'_, M> {
    fn prologue(&mut self, enter_function: usize) {
        let (asm, extent) = (&mut self.asm, self.graph.extent);
        match self.graph.entry {
            Entry::Loop => {}
            Entry::Exactly { argc, baseline } => {
                asm.branch(Cond::Ne, W32, ARGC, argc, baseline);
                asm.check_stacks(extent, baseline);
                asm.push(FEEDBACK);
            }
            Entry::Collecting => {
                asm.push(FEEDBACK);
                asm.call(enter_function);
            }
            Entry::Call { parameters } => {
                let [full, too_few, entered] = [(); 3].map(|()| asm.label());
                asm.push(FEEDBACK);
                asm.check_stacks(extent, full);
                if parameters > 0 {
                    asm.branch(Cond::Below, W32, ARGC, u32::from(parameters), too_few);
                }
                asm.bind(entered);
                asm.cold(|asm| {
                    asm.bind(full);
                    asm.call(enter_function);
                    asm.jump(entered);
                    if parameters > 0 {
                        asm.bind(too_few);
                        asm.fill_parameters(parameters);
                        asm.jump(entered);
                    }
                });
            }
        }
        asm.adjust_stack(Alu::Sub);
        let age = self.status_field(Status::AGE);
        self.asm.store(W8, age, 0);
    }

    fn status_field(&mut self, offset: u32) -> Mem {
        self.fixed_address(self.graph.status + offset)
    }

    /// May overwrite `T1`.
    fn fixed_address(&mut self, offset: u32) -> Mem {
        i32::try_from(offset).map(|offset| CAGE.at(offset)).unwrap_or_else(|_| {
            self.asm.mov(W32, T1, offset);
            field(T1, 0)
        })
    }

    fn epilogue(&mut self) {
        self.asm.adjust_stack(Alu::Add);
        self.asm.leave();
    }

    fn ways_out(&mut self) {
        self.asm.bind(self.exit);
        self.asm.mov(W32, T1, self.graph.status);
        self.asm.call(self.stubs.exit);
        self.epilogue();
        self.asm.bind(self.propagate);
        self.asm.call(self.stubs.for_helper(Helper::NoteThrow, false));
        self.asm.mov(W32, ACC, imm(Value::EXCEPTION));
        self.epilogue();
    }

    /// A label that leaves the code as `node` says, with values where they are now.
    fn exit_label(&mut self, node: NodeId) -> Label {
        let (snapshot, reason) = self.graph[node].exit.expect("the node can exit");
        let (number, label, exit) = (self.exits.exits.len() as u32, self.asm.label(), self.exit);
        self.exits.exits.push((
            self.graph.snapshots[snapshot as usize].0.clone(),
            reason,
            self.exits.places.len() as u32,
        ));
        for &value in self.graph.exit_inputs(node) {
            let place = self.place_of(value);
            self.exits.places.push(place);
        }
        self.asm.cold(|asm| {
            asm.bind(label);
            asm.mov(W32, SCRATCH, number);
            asm.jump(exit);
        });
        label
    }

    fn block(&mut self, block: BlockId, starts: &mut Option<Vec<(NodeId, Label)>>) {
        if self.is_skipped[block.index()] {
            return;
        }
        let (graph, positions) = (self.graph, self.liveness.positions[block.index()].clone());
        self.loops.retain(|range| range.contains(&positions.start));
        if let Some(range) = self.loop_from(block) {
            self.loops.push(range);
            self.asm.align();
        }
        self.asm.bind(self.labels[block.index()]);
        self.registers = self.entries[block.index()].expect("a predecessor comes first");
        self.liveness.find_last_uses(graph, block, &mut self.last_uses);
        graph[block].parameters.iter().for_each(|&parameter| self.spill_if_crossing(parameter));
        let mut nodes = positions.zip(graph.nodes_of(block)).peekable();
        while let Some((position, node)) = nodes.next() {
            self.position = position;
            starts.iter_mut().for_each(|starts| starts.push((node, self.asm.here())));
            if nodes.peek().is_some_and(|&(_, next)| self.try_to_fuse(node, next)) {
                continue;
            }
            self.node(node);
            self.release_dead();
            self.spill_if_crossing(node);
            (self.locked, self.fused) = (0, None);
        }
    }

    /// The positions of the loop whose header is `block`.
    fn loop_from(&self, block: BlockId) -> Option<Range<u32>> {
        let last = self.graph[block].predecessors.iter().max().filter(|&&last| last >= block)?;
        Some(self.liveness.positions[block.index()].start..self.liveness.positions[last.index()].end)
    }

    fn node(&mut self, node: NodeId) {
        match self.graph[node].op {
            Op::Constant(_) | Op::Parameter(_) | Op::Virtual | Op::BlockParameter => {
                unreachable!("these are in no block's list")
            }
            Op::NewTarget => self.define_in(node, ACC),
            Op::KeepAlive => {}
            Op::LoadSlot(slot) => self.load_slot(node, slot),
            Op::StoreSlot(slot) => self.store_slot(node, slot),
            Op::Load(field) => self.load(node, field),
            Op::Store { field, has_barrier } => self.store(node, field, has_barrier),
            Op::LoadElement => self.load_element(node),
            Op::StoreElement { has_barrier } => self.store_element(node, has_barrier),
            Op::NoteContents => self.note_contents(node),
            Op::Displace => self.displace(node),
            Op::Bytes => self.bytes(node),
            Op::LoadScalar(scalar) => self.load_scalar(node, scalar),
            Op::StoreScalar(scalar) => self.store_scalar(node, scalar),
            Op::Flatten => self.flatten(node),
            Op::CodeUnit => self.code_unit(node),
            Op::Character => self.character(node),
            Op::Allocate(size) => self.allocate(node, size),
            Op::GrowIfFull(helper) => self.grow_if_full(node, helper),
            Op::InheritsFrom => self.inherits_from(node),

            Op::Int(op) => self.int_operation(node, op),
            Op::Checked(op) => self.checked(node, op),
            Op::Shift(shift) => self.shift(node, shift),
            Op::Remainder => self.remainder(node),
            Op::LeadingZeros => self.unary(node, |asm, to, from| asm.leading_zeros(to, from)),
            Op::SwapBytes => self.unary(node, |asm, to, from| asm.swap_bytes(to, from)),
            Op::Pick(cond) => self.pick(node, cond),
            Op::Float(op) => self.float_operation(node, op),
            Op::FloatRemainder => self.float_remainder(node),
            Op::FloatAbs => self.float_abs(node),
            Op::Round(rounding) => self.float_unary(node, |asm, to, from| asm.round(rounding, to, from)),

            Op::Payload | Op::UnboxInt => self.low_half(node),
            Op::UnboxNumber => self.unbox_number(node),
            Op::BoxInt => self.unary(node, |asm, to, from| asm.box_int(to, from)),
            Op::BoxUint => self.box_uint(node),
            Op::BoxFloat { prefers_int } => self.box_float(node, prefers_int),
            Op::IntToFloat => self.int_to_float(node, W32),
            Op::UintToFloat => self.int_to_float(node, Width::W64),
            Op::Purify => self.purify(node),
            Op::ExactInt => self.exact_int(node),
            Op::Truncate => self.truncate(node),
            Op::TruncateValue => self.truncate_value(node),

            Op::Helper(helper) => self.call_helper(node, helper),
            Op::Call { place, window, argc, entry } => self.call(node, place, window, argc, entry),
            Op::CallSpread { place, window } => self.call_spread(node, place, window),
            Op::Stub { opcode, place, feedback, operands } => self.call_stub(node, opcode, place, feedback, operands),
            Op::Propagate => self.propagate(node),
            Op::Catch => self.catch(node),
            Op::Guard(test, when) => self.test(node, test, |generator| (!when, generator.exit_label(node))),

            Op::Branch(test, when) => self.branch(node, test, when),
            Op::Jump => self.jump(self.graph[node].block),
            Op::Switch => self.switch(node),
            Op::Return => self.return_value(node),
            Op::Exit => {
                let label = self.exit_label(node);
                self.asm.jump(label);
            }
        }
    }
}
