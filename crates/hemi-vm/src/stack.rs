//! The JavaScript stack, which never moves and grows upward. Interpreter and baseline code share its frames.
//!
//! A frame starts at its caller's call window (see [`Reg`]), so arguments are never copied.
//!
//! Invariant: every slot below the limit is a valid [`Value`], even one that no frame has written yet. A collection
//! updates the slots below the top and zeroes the rest, so entering a function initializes nothing.

use crate::cell::pair;
use crate::{Function, JsResult, Throw, Value, Vm};
use hemi_base::pool::{MappingPool, Pooled};
use hemi_bytecode::Reg;
use std::io;

const STACK_SLOTS: usize = 512 * 1024;
/// How far the frames that optimized code has inlined may reach beyond the end of its own.
pub const MAX_INLINED_SLOTS: u32 = 256;
/// The limit rises in steps, so that a collection has little to zero.
const STEP_SLOTS: usize = 1024;
/// Slots beyond the limit that may be written without a check: enough for the window of a getter's call.
const SLACK_SLOTS: usize = 16;
/// Mapped beyond the last frame, so that any register of any frame is in the mapping.
const REGISTER_SLOTS: usize = 1 << 17;

/// Valid only while its call is active.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame(*mut Value);

/// What a frame is doing: running the bytecode at an offset, or holding its arguments in place as a native function
/// does, and as any function does before its first instruction.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position(i32);

impl Position {
    #[inline(always)]
    pub(crate) fn at(offset: u32) -> Position {
        Position(offset as i32)
    }

    #[inline(always)]
    pub(crate) fn with_arguments(argc: u32) -> Position {
        Position(!argc as i32)
    }

    #[inline(always)]
    pub(crate) fn offset(self) -> Option<u32> {
        u32::try_from(self.0).ok()
    }
}

impl Frame {
    /// Set in the upper half of the link, beside the distance to the caller, to make it look like a number.
    pub const LINK_MARK: u32 = 1 << 31;

    #[inline(always)]
    pub fn get(self, reg: Reg) -> Value {
        self.slot(reg.0.into())
    }

    #[inline(always)]
    pub(crate) fn set(self, reg: Reg, value: Value) {
        self.set_slot(reg.0.into(), value);
    }

    #[inline(always)]
    pub(crate) fn slot(self, index: usize) -> Value {
        // SAFETY: a frame lies in the stack's mapping, with room after it for any register, and for the arguments
        // that `Vm::ensure_stack` was asked about. No reference to a slot outlives a collection.
        unsafe { self.0.add(index).read() }
    }

    #[inline(always)]
    pub(crate) fn set_slot(self, index: usize, value: Value) {
        // SAFETY: as for `slot`.
        unsafe { self.0.add(index).write(value) }
    }

    /// `index` must be below the argument count.
    #[inline(always)]
    pub(crate) fn argument(self, index: u32) -> Value {
        self.slot(Reg::FIRST_ARGUMENT.0 as usize + index as usize)
    }

    #[inline(always)]
    pub(crate) fn set_argument(self, index: u32, value: Value) {
        self.set_slot(Reg::FIRST_ARGUMENT.0 as usize + index as usize, value);
    }

    /// Register `first + index`.
    #[inline(always)]
    pub(crate) fn nth(self, first: Reg, index: u32) -> Value {
        self.get(Reg(first.0.wrapping_add(index as u16)))
    }

    #[inline(always)]
    pub fn callee(self) -> Function {
        self.get(Reg::CALLEE).assume()
    }

    /// The frame that starts at one of this frame's registers.
    #[inline(always)]
    pub(crate) fn window(self, reg: Reg) -> Frame {
        self.plus_bytes(u32::from(reg.0) * 8)
    }

    #[inline(always)]
    pub(crate) fn plus_bytes(self, bytes: u32) -> Frame {
        Frame(self.0.wrapping_byte_add(bytes as usize))
    }

    #[inline(always)]
    pub(crate) fn end_of_arguments(self, argc: u32) -> Frame {
        Frame(self.0.wrapping_add(Reg::FIRST_ARGUMENT.0 as usize + argc as usize))
    }

    #[inline(always)]
    pub(crate) fn link_to(self, caller: Frame, position: Position) {
        let distance = (self.0 as usize - caller.0 as usize) as u32;
        self.set(Reg::LINK, Value::from_bits(pair(position.0 as u32, distance | Frame::LINK_MARK)));
    }

    /// The calling frame, and its position at the call.
    #[inline(always)]
    pub(crate) fn caller(self) -> (Frame, Position) {
        let link = self.get(Reg::LINK);
        (Frame(self.0.wrapping_byte_sub((link.tag() & !Frame::LINK_MARK) as usize)), Position(link.payload() as i32))
    }
}

#[repr(C)]
pub(crate) struct Stack {
    /// The top frame and its position, as published before the last call into the runtime.
    pub(crate) frame: Frame,
    pub(crate) position: Position,
    /// No frame ends beyond this.
    pub(crate) limit: Frame,
    /// Whether inlined frames, which have not been published, may lie above the top one.
    pub(crate) hides_frames: bool,
    mapping: Pooled,
}

impl Drop for Stack {
    fn drop(&mut self) {
        self.note_use();
    }
}

impl Stack {
    pub(crate) fn new() -> io::Result<Stack> {
        static POOL: MappingPool = MappingPool::new((STACK_SLOTS + REGISTER_SLOTS) * 8);
        let mapping = POOL.take()?;
        let frame = Frame(mapping.base().cast());
        Ok(Stack {
            frame,
            position: Position::with_arguments(0),
            limit: frame.plus_bytes(STEP_SLOTS as u32),
            hides_frames: false,
            mapping,
        })
    }

    /// Holds no function, and is the caller of the first real frame.
    fn bottom(&self) -> Frame {
        Frame(self.mapping.base().cast())
    }

    /// Call before the limit comes down.
    fn note_use(&mut self) {
        self.mapping.note_use((self.index_of(self.limit) + SLACK_SLOTS) * 8);
    }

    fn index_of(&self, frame: Frame) -> usize {
        (frame.0 as usize - self.bottom().0 as usize) / 8
    }

    #[inline(always)]
    pub(crate) fn publish(&mut self, frame: Frame, position: Position) {
        (self.frame, self.position) = (frame, position);
    }

    /// Zeroes the slots from `top`, brings the limit down toward `end`, and returns the slots that are in use.
    pub(crate) fn live_slots(&mut self, top: Frame, end: Frame) -> &mut [Value] {
        let (top, touched) = (self.index_of(top), self.index_of(self.limit) + SLACK_SLOTS);
        self.note_use();
        self.limit = self.limit.min(end.plus_bytes(MAX_INLINED_SLOTS * 8));
        // SAFETY: the range lies in the mapping, and `&mut self` means that no code is using a frame meanwhile.
        let slots = unsafe { std::slice::from_raw_parts_mut(self.bottom().0, touched.max(top)) };
        slots[top..].fill(Value::HOLE);
        &mut slots[..top]
    }
}

impl Vm {
    /// The active frames, innermost first.
    pub(crate) fn frames(&self) -> impl Iterator<Item = (Frame, Position)> + '_ {
        let all =
            std::iter::successors(Some((self.stack.frame, self.stack.position)), |(frame, _)| Some(frame.caller()));
        all.take_while(|&(frame, _)| frame != self.stack.bottom())
    }

    #[inline(always)]
    fn end_of_frame(&self, frame: Frame, position: Position) -> Frame {
        match position.offset() {
            Some(_) => frame.plus_bytes(self.entry_of(frame.callee()).frame_size()),
            None => frame.end_of_arguments(!position.0 as u32),
        }
    }

    /// Where the top frame ends, and the furthest that any frame reaches: a caller's may extend past its callee's.
    pub(crate) fn stack_extent(&self) -> (Frame, Frame) {
        let top = self.end_of_frame(self.stack.frame, self.stack.position);
        let end = self.frames().map(|(frame, position)| self.end_of_frame(frame, position)).fold(top, Frame::max);
        let hidden = if self.stack.hides_frames { MAX_INLINED_SLOTS * 8 } else { 0 };
        (top.plus_bytes(hidden).min(self.stack.limit).max(top), end)
    }

    /// A new frame above the top one, linked to it, with room for `argc` arguments.
    #[inline(always)]
    pub(crate) fn push_frame(&mut self, callee: Value, this: Value, argc: u32) -> JsResult<Frame> {
        let frame = self.end_of_frame(self.stack.frame, self.stack.position);
        self.ensure_stack(frame.end_of_arguments(argc))?;
        frame.link_to(self.stack.frame, self.stack.position);
        frame.set(Reg::CALLEE, callee);
        frame.set(Reg::THIS, this);
        Ok(frame)
    }

    /// Runs `body` in a frame that has no function, only a realm. That needs no check, as it fits in the slack.
    pub fn in_realm<R>(&mut self, realm: crate::Realm, body: impl FnOnce(&mut Vm) -> R) -> R {
        let (caller, position) = (self.stack.frame, self.stack.position);
        let frame = self.end_of_frame(caller, position);
        assert!(self.stack.index_of(frame) < STACK_SLOTS + REGISTER_SLOTS / 4);
        self.stack.limit = self.stack.limit.max(frame.end_of_arguments(0));
        frame.link_to(caller, position);
        frame.set(Reg::CALLEE, realm.into());
        self.stack.publish(frame, Position::with_arguments(0));
        let result = body(self);
        self.stack.publish(caller, position);
        result
    }

    /// Makes the slots before `end` usable, until the next allocation that no frame covering them is published for.
    #[inline(always)]
    pub(crate) fn ensure_stack(&mut self, end: Frame) -> JsResult<()> {
        if end <= self.stack.limit { Ok(()) } else { self.raise_stack_limit(end) }
    }

    #[cold]
    fn raise_stack_limit(&mut self, end: Frame) -> JsResult<()> {
        if self.stack.index_of(end) > STACK_SLOTS {
            return Err(self.stack_overflow());
        }
        self.stack.limit = end.plus_bytes(STEP_SLOTS as u32 * 8);
        Ok(())
    }

    #[cold]
    pub fn stack_overflow(&mut self) -> Throw {
        self.range_error("Maximum call stack size exceeded")
    }
}
