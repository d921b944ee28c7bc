//! Describes the interpreter's state, for the exits.

use super::Builder;
use crate::optimizer::ir::{NodeId, Op};
use crate::optimizer::types::Repr;
use hemi_asm::{FloatOp, Width};
use hemi_bytecode::Reg;
use hemi_vm::abi::{Format, InlinedFrame, Observation, Snapshot, Step};
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Default)]
struct Program {
    steps: SmallVec<[Step; 64]>,
    inputs: SmallVec<[NodeId; 32]>,
    /// The offset of each virtual cell.
    cells: Vec<(NodeId, u32)>,
}

impl Builder<'_> {
    /// The state before the current instruction.
    pub(super) fn snapshot(&mut self) -> u32 {
        let snapshot = self.snapshot.unwrap_or_else(|| self.new_snapshot(self.observation(), false));
        *self.snapshot.insert(snapshot)
    }

    pub(super) fn new_snapshot(&mut self, blame: Observation, has_thrown: bool) -> u32 {
        if self.state.is_dead {
            return 0;
        }
        let (top, slots) = (self.frame(), &self.state.slots);
        let resumes_at = if has_thrown { top.code.handler_for(top.offset) } else { Some(top.offset) };
        let is_needed = |&slot: &usize| match slot.checked_sub(top.start as usize).map(|reg| Reg(reg as u16)) {
            _ if slots[slot] == NodeId::NONE || self.graph[slots[slot]].op == Op::Parameter(slot as u16) => false,
            Some(Reg::ACC) if has_thrown => false,
            Some(reg) => resumes_at.map_or(matches!(reg, Reg::CALLEE | Reg::THIS), |offset| top.is_live(offset, reg)),
            None => true,
        };
        let needed = (0..slots.len()).filter(is_needed);
        let (cells, cell_bytes) = self.state.virtuals_from(needed.clone().map(|slot| slots[slot]));
        let mut program = Program { cells: cells.iter().map(|it| (it.0, it.1)).collect(), ..Program::default() };
        for (_, offset, cell) in cells {
            for &(field, value) in &cell.fields {
                self.describe(value, &mut program);
                let to_field = if field.width == Width::W64 { Step::ToField64 } else { Step::ToField32 };
                program.steps.push(to_field(offset + field.offset));
            }
        }
        for slot in needed {
            self.describe(slots[slot], &mut program);
            let depth = self.frames.iter().position(|frame| frame.start as usize == slot);
            program.steps.push(depth.map_or(Step::ToSlot(slot as u32), |depth| Step::ToAccumulator(depth as u8)));
        }
        let frames = self.frames.iter().map(|it| InlinedFrame {
            start: it.start,
            offset: it.offset,
            next_offset: it.next_offset,
            result: it.result,
        });
        let snapshot =
            Snapshot { frames: frames.collect(), steps: program.steps[..].into(), cell_bytes, blame, has_thrown };
        self.graph.snapshots.push((Arc::new(snapshot), SmallVec::from_slice(&program.inputs)));
        self.graph.snapshots.len() as u32 - 1
    }

    /// Adds the steps that push `value`. Conversions and sums are left to the exit, so that it keeps none alive.
    fn describe(&self, value: NodeId, program: &mut Program) {
        let node = &self.graph[value];
        let mut input = |input: NodeId, format| {
            program.inputs.push(input);
            Step::Input(format)
        };
        let step = match node.op {
            Op::Constant(bits) => Step::Constant(self.value_of(value).map_or(bits, |value| value.bits())),
            Op::Virtual => Step::Cell(program.cells.iter().find(|it| it.0 == value).expect("it is reachable").1),
            Op::IntToFloat | Op::BoxInt => return self.describe(node.inputs[0], program),
            Op::UintToFloat | Op::BoxUint => input(node.inputs[0], Format::Uint32),
            Op::Float(op) if self.terms(value).is_some() => {
                node.inputs().for_each(|term| self.describe(term, program));
                if op == FloatOp::Add { Step::Add } else { Step::Subtract }
            }
            _ => match node.repr {
                Repr::Int32 => input(value, Format::Int32),
                Repr::Float64 => input(value, Format::Float64),
                _ => input(value, Format::Bits),
            },
        };
        program.steps.push(step);
    }
}
