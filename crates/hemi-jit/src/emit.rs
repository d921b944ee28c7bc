//! The conventions of compiled code, and the snippets that templates and stubs share.
//!
//! **A call** moves [`FRAME`] to the callee's frame and jumps through its dispatch entry, with `new.target` in
//! [`ACC`], and [`ARGC`], [`ENTRY`] and [`CALLEE`] set. The callee keeps the fixed registers, and returns its result
//! or [`Value::EXCEPTION`] in `ACC`. A function first pushes its caller's [`FEEDBACK`].
//!
//! **A stub** for an instruction is called with the instruction's bytecode offset in [`OFFSET`], and with the
//! accumulator as the instruction found it, so that it can always fall back to the VM. If that throws, a stub of
//! baseline code does not return, and one of optimized code returns the marker.

use hemi_asm::Reg::{A0, A1, A2, A3, A4, A5, Ret, S0, S1, S3, S4, S5, T0, T1};
use hemi_asm::Width::{W8, W16, W32, W64};
use hemi_asm::{Alu, Cond, FloatReg, MacroAssembler, Mem, Operand, Reg, Shift, Target, Width};
use hemi_bytecode::Reg as Slot;
use hemi_vm::abi::{
    self, CARD_SHIFT, CARD_TABLE, EMPTY_ELEMENTS, EMPTY_VALUE_ARRAY, ENTRY_MASK, Feedback, Keys, Observation, Seen,
};
use hemi_vm::{Contents, Elements, Function, Kind, Object, Shape, Value};

/// The address of the feedback vector.
pub const FEEDBACK: Reg = S0;
/// The address of the frame plus [`FRAME_BIAS`], which doubles the registers that a one-byte offset reaches.
pub const FRAME: Reg = S1;
pub const VM: Reg = S3;
pub const CAGE: Reg = S4;
/// [`Value::INT_TAG`].
pub const TAG: Reg = S5;
pub const FRAME_BIAS: i32 = 128;

pub const ACC: Reg = Ret;
pub const ARGC: Reg = A2;
/// The address of the callee's entry in the dispatch table.
pub const ENTRY: Reg = A4;
/// The callee's cage offset.
pub const CALLEE: Reg = A5;

pub const OFFSET: Reg = A2;
/// A stub's operands.
pub const LEFT: Reg = A0;
pub const RIGHT: Reg = A1;
/// The value whose property is accessed, and the address of the cache entry.
pub const BASE: Reg = T0;
pub const SITE: Reg = A1;
/// Any snippet may overwrite this.
pub const SCRATCH: Reg = A3;
pub const F0: FloatReg = FloatReg::new(0);
pub const F1: FloatReg = FloatReg::new(1);

pub const fn slot(slot: Slot) -> Mem {
    FRAME.at(slot.0 as i32 * 8 - FRAME_BIAS)
}

pub const fn argument(index: u16) -> Mem {
    slot(Slot::FIRST_ARGUMENT.plus(index))
}

/// A field of the cell whose offset is in `cell`.
pub const fn field(cell: Reg, offset: u32) -> Mem {
    CAGE.indexed(cell, 0, offset as i32)
}

pub const fn vm_field(offset: u32) -> Mem {
    VM.at(offset as i32)
}

/// The upper half of a word in memory.
pub const fn upper(word: Mem) -> Mem {
    Mem { offset: word.offset + 4, ..word }
}

/// For `undefined` and the other constants.
pub const fn imm(constant: Value) -> i32 {
    constant.bits() as i32
}

pub const fn link_bits(distance: u32, offset: u32) -> u64 {
    ((distance | abi::Frame::LINK_MARK) as u64) << 32 | offset as u64
}

pub trait Emit: MacroAssembler {
    fn load_int(&mut self, to: Reg, int: i32) {
        if int >= 0 { self.lea(W64, to, TAG.at(int)) } else { self.mov_u64(to, Value::int(int).bits()) }
    }

    /// `int`'s upper half must be clear.
    fn box_int(&mut self, to: Reg, int: Reg) {
        self.lea(W64, to, TAG.indexed(int, 0, 0));
    }

    /// Boxes in place, with no branch: the top bit of a hash is as likely set as not.
    fn box_uint32(&mut self, value: Reg) {
        self.int_to_float(W64, F0, value);
        self.box_double(SCRATCH, F0);
        self.box_int(value, value);
        self.select(Cond::Less, value, 0, value, SCRATCH);
    }

    fn box_double(&mut self, to: Reg, from: FloatReg) {
        self.float_to_bits(W64, to, from);
        self.alu(Alu::Sub, W64, to, TAG);
    }

    fn unless_int(&mut self, value: impl Into<Operand>, to: impl Into<Target>) {
        self.branch(Cond::Below, W64, value, TAG, to);
    }

    fn unless_ints(&mut self, a: Reg, b: Reg, to: impl Into<Target>) {
        self.mov(W64, SCRATCH, a);
        self.alu(Alu::And, W64, SCRATCH, b);
        self.unless_int(SCRATCH, to);
    }

    /// Whatever is not a number can be read as a cell.
    fn if_number(&mut self, when: bool, value: impl Into<Operand>, to: impl Into<Target>) {
        self.branch_test(Cond::Ne.when(when), W64, value, TAG, to);
    }

    fn if_object(&mut self, when: bool, value: Reg, to: impl Into<Target>) {
        self.lea(W64, SCRATCH, value.at(-(Value::CONSTANTS_END as i32)));
        self.shift(Shift::RightUnsigned, W64, SCRATCH, 32);
        self.branch(Cond::Eq.when(when), W32, SCRATCH, 0, to);
    }

    fn if_tag(&mut self, when: bool, value: Reg, tag: u32, to: impl Into<Target>) {
        self.mov(W64, SCRATCH, value);
        self.shift(Shift::RightUnsigned, W64, SCRATCH, 32);
        self.branch(Cond::Eq.when(when), W32, SCRATCH, tag, to);
    }

    fn if_kind(&mut self, cond: Cond, cell: Reg, kind: Kind, to: impl Into<Target>) {
        self.branch(cond, W8, field(cell, Object::KIND), kind as i32, to);
    }

    /// Puts the offset of `value` in `cell`, or jumps if it is a number or its kind compares with `kind` as `cond`.
    fn cell_unless(
        &mut self,
        cell: Reg,
        value: impl Into<Operand> + Copy,
        cond: Cond,
        kind: Kind,
        to: impl Into<Target> + Copy,
    ) {
        self.if_number(true, value, to);
        self.mov(W32, cell, value);
        self.if_kind(cond, cell, kind, to);
    }

    /// Sets [`CALLEE`] to the function `value`.
    fn load_callee(&mut self, value: impl Into<Operand> + Copy, not_callable: impl Into<Target> + Copy) {
        self.cell_unless(CALLEE, value, Cond::Below, Kind::CallableProxy, not_callable);
    }

    /// Sets [`ENTRY`] from [`CALLEE`], and gives the place of the address to jump to.
    fn load_entry(&mut self) -> Mem {
        self.mov(W32, ENTRY, field(CALLEE, Function::SIGNATURE));
        self.locate_entry()
    }

    /// The same, from the signature in `ENTRY`.
    fn locate_entry(&mut self) -> Mem {
        self.alu(Alu::And, W32, ENTRY, ENTRY_MASK);
        self.shift(Shift::Left, W32, ENTRY, const { abi::entry::SIZE.ilog2() });
        const { assert!(abi::entry::SIZE.is_power_of_two()) };
        self.alu(Alu::Add, W64, ENTRY, vm_field(abi::vm::DISPATCH_TABLE));
        ENTRY.at(abi::entry::CODE as i32)
    }

    /// Sets [`FEEDBACK`] from [`ENTRY`].
    fn load_feedback(&mut self) {
        self.mov(W32, FEEDBACK, ENTRY.at(abi::entry::FEEDBACK as i32));
        self.alu(Alu::Add, W64, FEEDBACK, CAGE);
    }

    /// In a stub: adds to what the instruction has seen.
    fn observe(&mut self, width: Width, byte: u32, bits: u32) {
        self.mov(W32, T1, FEEDBACK.at(Feedback::OBSERVATIONS as i32));
        self.alu(Alu::Add, W32, T1, OFFSET);
        self.or_to_memory(width, FEEDBACK.indexed(T1, 0, byte as i32), bits);
    }

    fn note(&mut self, seen: Seen) {
        if !seen.is_empty() {
            self.observe(W8, 0, seen.bits().into());
        }
    }

    fn note_keys(&mut self, keys: Keys) {
        self.observe(W16, Observation::DETAILS, keys.bits().into());
    }

    fn unbox_number(&mut self, to: FloatReg, value: Reg, not_number: impl Into<Target>) {
        self.unbox_operand(to, value, Seen::empty(), not_number);
    }

    /// `unbox_number`, which notes `if_double`.
    fn unbox_operand(&mut self, to: FloatReg, value: Reg, if_double: Seen, not_number: impl Into<Target>) {
        let (double, done) = (self.label(), self.label());
        self.unless_int(value, double.near());
        self.int_to_float(W32, to, value);
        self.jump(done.near());
        self.bind(double);
        self.if_number(false, value, not_number);
        self.note(if_double);
        self.lea(W64, SCRATCH, TAG.indexed(value, 0, 0));
        self.bits_to_float(to, SCRATCH);
        self.bind(done);
    }

    /// `ToInt32` of a number, into the lower half of `to`. Jumps for anything else, and for doubles beyond 2^63.
    fn unbox_int32(&mut self, to: Reg, value: Reg, if_double: Seen, failure: impl Into<Target> + Copy) {
        let done = self.label();
        self.mov(W64, to, value);
        self.branch(Cond::AboveEq, W64, to, TAG, done.near());
        self.if_number(false, to, failure);
        self.note(if_double);
        self.alu(Alu::Add, W64, to, TAG);
        self.bits_to_float(F0, to);
        self.truncate(W64, to, F0, failure);
        self.bind(done);
    }

    /// The write barrier, for a store at cage offset `at`, which it overwrites.
    fn dirty_card(&mut self, at: Reg) {
        self.shift(Shift::RightUnsigned, W32, at, CARD_SHIFT);
        self.store(W8, field(at, CARD_TABLE), 1);
    }

    /// Stores [`ACC`] at the cage offset in `at`, which it overwrites.
    fn store_acc(&mut self, at: Reg) {
        let done = self.label();
        self.store(W64, field(at, 0), ACC);
        self.if_number(true, ACC, done.near());
        self.dirty_card(at);
        self.bind(done);
    }

    /// Puts the cage offset of element `index` in `to`.
    fn element_address(&mut self, to: Reg, elements: Reg, index: Reg) {
        self.mov(W32, to, field(elements, Elements::START));
        self.alu(Alu::Add, W32, to, elements);
        self.lea(W32, to, to.indexed(index, 3, 0));
    }

    /// Loads a dense element of `object` into [`SCRATCH`], or jumps if there is none. Overwrites `elements`.
    fn load_element(&mut self, elements: Reg, object: Reg, index: Reg, missing: impl Into<Target> + Copy) {
        self.mov(W32, elements, field(object, Object::ELEMENTS));
        self.branch(Cond::AboveEq, W32, index, field(elements, Elements::LEN), missing);
        self.element_address(SCRATCH, elements, index);
        self.mov(W64, SCRATCH, field(SCRATCH, 0));
        self.branch(Cond::Eq, W64, SCRATCH, imm(Value::HOLE), missing);
    }

    /// Stores `value` in the element at cage offset `at`, which it overwrites, and notes what `elements` now holds.
    fn store_element(&mut self, elements: Reg, at: Reg, value: Reg) {
        let (double, done) = (self.label(), self.label());
        self.store(W64, field(at, 0), value);
        self.branch(Cond::AboveEq, W64, value, TAG, done.near());
        self.if_number(true, value, double.near());
        self.or_to_memory(W8, field(elements, Elements::CONTENTS), u32::from(Contents::OTHERS.bits()));
        self.dirty_card(at);
        self.jump(done.near());
        self.bind(double);
        self.or_to_memory(W8, field(elements, Elements::CONTENTS), u32::from(Contents::DOUBLES.bits()));
        self.bind(done);
    }

    fn unless_fast_elements(&mut self, object: Reg, to: impl Into<Target>) {
        self.mov(W32, SCRATCH, field(object, Object::SHAPE));
        self.mov(W16, SCRATCH, field(SCRATCH, Shape::FLAGS));
        self.branch_test(Cond::Eq, W16, vm_field(abi::vm::FAST_ELEMENTS_FLAG), SCRATCH, to);
    }

    /// Takes `size` bytes, a register or an immediate, from the nursery.
    fn allocate(&mut self, cell: Reg, size: impl Into<Operand>, full: impl Into<Target>) {
        self.mov(W32, cell, vm_field(abi::vm::NURSERY_CURSOR));
        self.mov(W32, SCRATCH, cell);
        self.alu(Alu::Add, W32, SCRATCH, size);
        self.branch(Cond::Above, W32, SCRATCH, vm_field(abi::vm::NURSERY_LIMIT), full);
        self.store(W32, vm_field(abi::vm::NURSERY_CURSOR), SCRATCH);
    }

    /// Writes the header of an object with no overflow slots and no elements.
    fn init_object(&mut self, cell: Reg, shape: Reg, kind: Kind) {
        self.store(W32, field(cell, Object::SHAPE), shape);
        self.store(W32, field(cell, Object::KIND), kind as i32);
        self.mov_u64(SCRATCH, u64::from(EMPTY_ELEMENTS) << 32 | u64::from(EMPTY_VALUE_ARRAY));
        self.store(W64, field(cell, Object::OVERFLOW), SCRATCH);
    }

    /// Jumps unless both stacks have room, the JavaScript one for `slots`.
    fn check_stacks(&mut self, slots: u32, full: impl Into<Target> + Copy) {
        self.lea(W64, SCRATCH, FRAME.at(slots as i32 * 8 - FRAME_BIAS));
        self.branch(Cond::Above, W64, SCRATCH, vm_field(abi::vm::STACK_LIMIT), full);
        self.if_interrupted(true, full);
    }

    /// Also if the native stack is full.
    fn if_interrupted(&mut self, when: bool, to: impl Into<Target>) {
        self.mov(W64, SCRATCH, vm_field(abi::vm::GUARD));
        self.branch(Cond::Below.when(when), W64, Reg::Sp, SCRATCH.at(0), to);
    }

    /// Sets the parameters from [`ARGC`] on, which is below `count`, to `undefined`.
    fn fill_parameters(&mut self, count: u16) {
        let next = self.here();
        self.store(W64, FRAME.indexed(ARGC, 3, argument(0).offset), imm(Value::UNDEFINED));
        self.alu(Alu::Add, W32, ARGC, 1);
        self.branch(Cond::Below, W32, ARGC, u32::from(count), next);
    }

    /// Writes the link of a frame `distance` bytes above its caller's, which is at the instruction at `offset`.
    fn store_link(&mut self, link: Mem, distance: u32, offset: u32) {
        self.mov_u64(SCRATCH, link_bits(distance, offset));
        self.store(W64, link, SCRATCH);
    }

    /// Returns from a compiled function.
    fn leave(&mut self) {
        self.pop(FEEDBACK);
        self.ret();
    }
}

impl<M: MacroAssembler> Emit for M {}
