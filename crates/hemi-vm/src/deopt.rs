//! Leaves optimized code for the interpreter.
//!
//! An inlined function's frame lies where a call would have put it, so an exit only has to fill in registers and
//! links. The interpreter then finishes the frames, innermost first, on top of the optimized code's native frame.

use crate::abi::boundary;
use crate::observation::Observation;
use crate::stack::{Frame, Position};
use crate::tiering::Status;
use crate::{JsResult, Throw, Value, Vm, interpreter};
use hemi_bytecode::Reg;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExitReason {
    WrongType,
    WrongShape,
    WrongValue,
    WrongTarget,
    Overflow,
    NotAnInteger,
    OutOfBounds,
    Hole,
    SlowElements,
    /// A helper met an object, or would throw.
    HelperDeclined,
    /// The instruction had never run.
    Unreached,
    /// An exception is on its way to a handler that had never run, or the instruction is about to throw one.
    Exception,
    /// An assumption was refuted while the code was running.
    Invalidated,
    Interrupt,
    Forced,
}

impl ExitReason {
    /// Whether the code guessed wrong about what an instruction sees.
    pub(crate) fn is_misprediction(self) -> bool {
        (self as u8) < ExitReason::Unreached as u8
    }
}

/// How optimized code holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A [`Value`], or the bits of a field.
    Bits,
    Int32,
    Uint32,
    Float64,
}

/// Rebuilding the frames is a program for a stack machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Constant(u64),
    /// Pushes the value in the exit's next place.
    Input(Format),
    /// Pushes a cell whose allocation was put off: its offset among the snapshot's.
    Cell(u32),
    /// For sums that the code computed only modulo 2^32.
    Add,
    Subtract,
    /// Pops into a slot, counted from the outermost frame's start.
    ToSlot(u32),
    /// Pops into the accumulator of a frame, counted from the outermost.
    ToAccumulator(u8),
    /// Pops into a field, by its offset among the snapshot's cells.
    ToField32(u32),
    ToField64(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InlinedFrame {
    /// In slots from the outermost frame.
    pub start: u32,
    /// The instruction that is running.
    pub offset: u32,
    /// Where this frame goes on when the next returns, and the register, if any, that takes the result.
    pub next_offset: u32,
    pub result: Option<Reg>,
}

impl InlinedFrame {
    pub const MAX_DEPTH: usize = 8;
}

/// The state of the interpreter before an instruction.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// Outermost first.
    pub frames: Box<[InlinedFrame]>,
    pub steps: Box<[Step]>,
    /// The size of all the cells to allocate.
    pub cell_bytes: u32,
    pub blame: Observation,
    /// The innermost instruction has thrown, and is not to be run again.
    pub has_thrown: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(u8),
    FloatRegister(u8),
    /// A word of the native frame.
    Spill(u16),
    /// A slot of the outermost frame, which the function never writes.
    Slot(u16),
}

#[derive(Default)]
pub struct ExitTable {
    /// Each with the index of its first place.
    pub exits: Vec<(Arc<Snapshot>, ExitReason, u32)>,
    pub places: Vec<Place>,
}

impl ExitTable {
    pub(crate) fn bytes(&self) -> usize {
        self.exits.len() * size_of::<Snapshot>() + self.places.len() * (size_of::<Place>() + 2 * size_of::<Step>())
    }
}

/// What the exit stub leaves on the native stack, where the collector sees it.
#[repr(C)]
pub struct Registers {
    pub general: [u64; 16],
    pub float: [u64; 16],
    /// The first word of the optimized code's native frame.
    pub spills: *const u64,
}

/// Runs the rest of an optimized activation, and gives its result.
///
/// # Safety
/// `frame` and `registers` must be those of the code with `status`, at its exit number `exit`.
pub unsafe extern "C" fn deoptimize(
    vm: &mut Vm,
    frame: Frame,
    status: Status,
    exit: u32,
    registers: &Registers,
) -> Value {
    boundary(vm, |vm| {
        let code = vm.machine_code(status);
        let table = &code.get().and_then(Option::as_ref).expect("the code is running").exits;
        let (snapshot, reason, first_place) = &table.exits[exit as usize];
        let inputs = table.places[*first_place as usize..].iter().map(|place| match *place {
            Place::Register(number) => registers.general[usize::from(number)],
            Place::FloatRegister(number) => registers.float[usize::from(number)],
            // SAFETY: the code's frame has that word.
            Place::Spill(index) => unsafe { registers.spills.add(index.into()).read() },
            Place::Slot(slot) => frame.slot(slot.into()).bits(),
        });
        let accumulators = rebuild(vm, frame, snapshot, inputs);
        if let Some(report) = vm.options.optimizer.and_then(|options| options.on_deoptimize) {
            report(&describe(vm, frame, snapshot, *reason));
        }
        vm.note_exit(status, snapshot.blame, *reason);
        finish_frames(vm, frame, &snapshot.frames, &accumulators, snapshot.has_thrown)
    })
}

/// Gives each frame's accumulator.
fn rebuild(
    vm: &mut Vm,
    frame: Frame,
    snapshot: &Snapshot,
    mut inputs: impl Iterator<Item = u64>,
) -> [Value; InlinedFrame::MAX_DEPTH] {
    // The one allocation comes first, so that nothing below has to be a root.
    let cells = vm.above_optimized_frame(frame, |vm| vm.allocate(snapshot.cell_bytes));
    let (mut accumulators, mut stack) = ([Value::UNDEFINED; InlinedFrame::MAX_DEPTH], Vec::<u64>::new());
    for &step in &snapshot.steps {
        let mut pop = || Value::from_bits(stack.pop().expect("a step that pops follows one that pushes"));
        let mut pop_number = || pop().as_number().unwrap_or(f64::NAN);
        let pushed = match step {
            Step::Constant(bits) => Value::from_bits(bits),
            Step::Input(format) => match (format, inputs.next().expect("an exit has a place for each input")) {
                (Format::Bits, bits) => Value::from_bits(bits),
                (Format::Int32, bits) => Value::int(bits as i32),
                (Format::Uint32, bits) => (bits as u32).into(),
                (Format::Float64, bits) => Value::number(f64::from_bits(bits)),
            },
            Step::Cell(offset) => Value::tagged(0, cells + offset),
            Step::Add => Value::number(pop_number() + pop_number()),
            Step::Subtract => Value::number(-pop_number() + pop_number()),
            Step::ToSlot(_) | Step::ToAccumulator(_) | Step::ToField32(_) | Step::ToField64(_) => {
                match (step, pop()) {
                    (Step::ToSlot(slot), value) => frame.set_slot(slot as usize, value),
                    (Step::ToAccumulator(depth), value) => accumulators[usize::from(depth)] = value,
                    (Step::ToField32(offset), value) => vm.cage().write(cells + offset, value.payload()),
                    (Step::ToField64(offset), value) => vm.cage().write(cells + offset, value.bits()),
                    _ => unreachable!("the step pops"),
                }
                continue;
            }
        };
        stack.push(pushed.bits());
    }
    for pair in snapshot.frames.windows(2) {
        let [caller, callee] = [0, 1].map(|index| frame.plus_bytes(pair[index].start * 8));
        callee.link_to(caller, Position::at(pair[0].offset));
    }
    accumulators
}

fn finish_frames(
    vm: &mut Vm,
    outermost: Frame,
    frames: &[InlinedFrame],
    accumulators: &[Value],
    has_thrown: bool,
) -> JsResult<Value> {
    let (inlined, frame, acc) = (frames[0], outermost.plus_bytes(frames[0].start * 8), accumulators[0]);
    let (offset, acc) = match frames.len() {
        1 => (inlined.offset, if has_thrown { Err(Throw) } else { Ok(acc) }),
        _ => match (finish_frames(vm, outermost, &frames[1..], &accumulators[1..], has_thrown), inlined.result) {
            (Err(thrown), _) => (inlined.offset, Err(thrown)),
            (Ok(result), Some(Reg::ACC)) => (inlined.next_offset, Ok(result)),
            (Ok(result), register) => {
                register.inspect(|&register| frame.set(register, result));
                (inlined.next_offset, Ok(acc))
            }
        },
    };
    interpreter::resume(vm, frame, offset, acc)
}

fn describe(vm: &Vm, frame: Frame, snapshot: &Snapshot, reason: ExitReason) -> String {
    let place = |inlined: &InlinedFrame| {
        let script = frame.plus_bytes(inlined.start * 8).callee().script(vm)?;
        let at = script.source.locate(script.code()?.source_offset(inlined.offset));
        Some(format!(
            "{} {}:{}:{} @{}",
            script.name.as_text(),
            script.source.name(),
            at.line,
            at.column,
            inlined.offset
        ))
    };
    let places: Vec<_> = snapshot.frames.iter().rev().filter_map(place).collect();
    format!("exit {reason:?} in {}", places.join(", inlined in "))
}
