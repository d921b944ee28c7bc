//! Inlining. The callee's frame gets the slots that a call would give it, so a stub or a stack trace that runs inside
//! it needs only its header to be written.

use super::Builder;
use super::calls::Call;
use super::variables::CLOSURE_SCOPE;
use crate::optimizer::ir::{NodeId, Op};
use crate::optimizer::types::{Repr, Type};
use hemi_bytecode::Reg;
use hemi_vm::FunctionKind;
use hemi_vm::abi::{Body, Feedback, InlinedFrame, Target};
use std::hash::{DefaultHasher, Hash, Hasher};

/// In bytes of bytecode: a function that is hardly more than its call, any other, and all of them together.
const TINY: usize = 100;
const LARGEST: usize = 640;
const BUDGET: usize = 2400;

impl Builder<'_> {
    fn size_of(&self, feedback: Feedback) -> usize {
        feedback.script(self.vm).code().map_or(usize::MAX, |code| code.bytes.len())
    }

    pub(super) fn is_tiny(&self, target: Target) -> bool {
        self.inlinable(target).is_some_and(|feedback| self.size_of(feedback) <= 2 * TINY)
    }

    pub(super) fn inlinable(&self, target: Target) -> Option<Feedback> {
        let Body::Script(template) = target.body else { return None };
        let feedback = template.feedback(self.vm).filter(|_| template.realm(self.vm) == self.realm)?;
        let script = feedback.script(self.vm);
        let size = script.code()?.bytes.len();
        let is_plain = matches!(
            script.kind,
            FunctionKind::Normal | FunctionKind::Method | FunctionKind::BaseClass | FunctionKind::DerivedClass
        );
        let is_affordable = match size {
            ..=TINY => self.inlined_bytes < 4 * BUDGET,
            _ => target.is_warm && size <= LARGEST && self.inlined_bytes + size <= BUDGET,
        };
        // Inlining a small recursive function once halves its calls.
        let is_recursive =
            self.frames.iter().filter(|frame| frame.feedback == feedback).count() > usize::from(size <= 2 * TINY);
        (is_plain
            && is_affordable
            && !is_recursive
            && self.frames.len() < InlinedFrame::MAX_DEPTH
            && self.can_collect(script.code()?.collect))
        .then_some(feedback)
    }

    pub(super) fn inline_or_call(&mut self, call: Call, target: Target) {
        let fits = |feedback: &Feedback| {
            self.has_room(call.start + feedback.frame_size(self.vm) / 8) && call.arguments.len() <= 16
        };
        let Some(feedback) = self.inlinable(target).filter(fits) else {
            return self.emit_call(call, Some(target), false);
        };
        self.inlined_bytes += self.size_of(feedback);
        let scope = self.load_reference(call.callee, CLOSURE_SCOPE);
        let caller = self.frames.last_mut().expect("there is a frame");
        let handler = caller.code.handler_for(caller.offset);
        for reg in caller.registers() {
            let is_live = caller.is_live(caller.next_offset, reg)
                || handler.is_some_and(|at| reg != Reg::ACC && caller.is_live(at, reg));
            if !is_live || call.result == Some(reg) {
                self.state.slots[caller.slot(reg)] = NodeId::NONE;
            }
        }
        caller.result = call.result;
        let mut path = DefaultHasher::new();
        (caller.path, caller.offset, target.signature).hash(&mut path);

        let misses = self.misses.take();
        self.push_frame(feedback, call.start, path.finish());
        for (reg, value) in
            [(Reg::ACC, call.new_target), (Reg::SCOPE, scope), (Reg::CALLEE, call.callee), (Reg::THIS, call.this)]
        {
            self.set(reg, value);
        }
        self.bind_arguments(&call.arguments);
        self.walk(0, u32::MAX);
        self.frames.pop();
        (self.misses, self.snapshot) = (misses, None);
        self.state.slots.resize(self.frame().end() as usize, NodeId::NONE);
    }

    /// Drops the frames above the one at `depth` from the state.
    pub(super) fn unwind_to(&mut self, depth: usize) {
        if let Some(callee) = self.frames.get(depth + 1) {
            self.state.slots.truncate(callee.start as usize);
            self.state.slots.resize(self.frames[depth].end() as usize, NodeId::NONE);
            self.state.linked = self.state.linked.min(depth + 1);
        }
    }

    pub(super) fn return_from(&mut self, depth: usize, value: NodeId) {
        let Some(caller) = depth.checked_sub(1) else {
            let value = self.tagged(self.resolve(value));
            self.act(Op::Return, &[value]);
            self.state.is_dead = true;
            return;
        };
        // A constructor's caller goes on to read this.
        let this_slot = self.frames[depth].slot(Reg::THIS);
        let (this, value, slots) = (self.state.slots[this_slot], self.current_name(value), self.state.slots.len());
        self.unwind_to(caller);
        self.state.slots.get_mut(this_slot).into_iter().for_each(|slot| *slot = this);
        self.frames[caller].result.inspect(|&reg| self.state.slots[self.frames[caller].slot(reg)] = value);
        self.jump_in(caller, self.frames[caller].next_offset);
        self.state.slots.resize(slots, NodeId::NONE);
    }

    pub(super) fn store_slot(&mut self, slot: u32, value: NodeId) {
        if self.graph[value].op != Op::Parameter(slot as u16) {
            let value = self.tagged(self.resolve(value));
            self.act(Op::StoreSlot(slot as u16), &[value]);
        }
    }

    /// Writes the headers of the inlined frames, before anything that can see them.
    pub(super) fn link_frames(&mut self) {
        for depth in self.state.linked..self.frames.len() {
            let (caller, start) = (&self.frames[depth - 1], self.frames[depth].start);
            let link = self.raw_constant(
                crate::emit::link_bits((start - caller.start) * 8, caller.offset),
                Repr::Word,
                Type::INTERNAL,
            );
            self.act(Op::StoreSlot(start as u16), &[link]);
            for slot in [Reg::CALLEE, Reg::THIS].map(|reg| start + u32::from(reg.0)) {
                self.store_slot(slot, self.state.slots[slot as usize]);
            }
        }
        self.state.linked = self.frames.len();
    }
}
