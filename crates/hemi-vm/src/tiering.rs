//! The life of optimized code: when it is asked for, installed, invalidated and freed.
//!
//! Optimized code belongs to one isolate and holds cage offsets as immediates, so the collector pins what it names.
//! That would keep those cells for ever; code that has not been entered for some major collections is dropped instead.
//!
//! Invariant: code is never patched. Refuting an [`Assumption`] sets a flag in its [`Status`] cell and takes it out of
//! the dispatch table. A frame that is still running it reads the flag before it next relies on an assumption.

use crate::abi::boundary;
use crate::cell::cell;
use crate::deopt::{ExitReason, ExitTable};
use crate::feedback::Feedback;
use crate::function::Template;
use crate::observation::Observation;
use crate::stack::{Frame, MAX_INLINED_SLOTS, Position};
use crate::{FunctionKind, Kind, ShapeFlags, Value, Vm};
use hashbrown::{HashMap, HashSet};
use hemi_bytecode::Reg;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// What baseline code spends on a call. A loop's iteration costs its share of the function's bytecode.
pub const CALL_BUDGET: u32 = 32;
/// About as many calls as it takes to win back the time that optimizing takes. A function with `DOUBLING_SIZE` bytes of
/// bytecode needs twice as many, since a call runs only part of it.
const HOT_CALLS: u64 = 9000;
const DOUBLING_SIZE: u64 = 1000;
/// Until the next look at code that is being compiled.
const WAITING_BUDGET: u32 = 50 * CALL_BUDGET;
const NEVER: u32 = i32::MAX as u32;
/// A function stays in baseline code after this many. Each leaves frames of its own on the native stack.
const MAX_SETBACKS: u8 = 24;
/// Exits that prove nothing wrong with the code are put up with a few times, to learn more before compiling again.
const TOLERATED_EXITS: u8 = 8;
const MAX_AGE: u8 = 3;

/// Ways to watch and to test the optimizing compiler.
#[derive(Clone, Copy, Debug, Default)]
pub struct OptimizerOptions {
    /// Compile on the isolate's thread, so that a run is repeatable.
    pub is_synchronous: bool,
    /// How many calls make a small function hot, in place of the usual number.
    pub hot_calls: Option<std::num::NonZeroU16>,
    /// Leave optimized code at every so many instructions.
    pub forced_exits: Option<std::num::NonZeroU32>,
    /// Receives a line for each function that is optimized. This and the listings may come from another thread.
    pub on_optimize: Option<fn(&str)>,
    /// Receives a line, with the reason, each time that optimized code is left or discarded.
    pub on_deoptimize: Option<fn(&str)>,
    /// Receives each optimized graph as text.
    pub on_graph: Option<fn(&str)>,
    /// Receives each optimized function's machine code, node by node.
    pub on_code: Option<fn(&str)>,
}

/// A fact that optimized code relies on without checking it. Cells are named by offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Assumption {
    /// This prototype does not gain, change or lose the property with this name.
    Property(u32, u32),
    /// This prototype keeps its own prototype, and is not frozen.
    Prototype(u32),
    /// See [`Scope`](crate::abi::Scope).
    Variable {
        len: u32,
        slot: u32,
    },
    /// The global variable in this cell keeps its value.
    GlobalValue(u32),
    /// The global variable stays in this cell.
    GlobalCell(u32),
    /// See [`ShapeFlags::FAST_ELEMENTS`].
    FastElements,
    NoBufferDetached,
}

cell! {
    /// What optimized code reads and writes about itself. It never moves.
    pub struct Status; {
        IS_INVALID = 5 => is_invalid, set_invalid: bool;
        /// Major collections since the code was last entered.
        AGE = 6 => age, set_age: u8;
    }
}

#[derive(Clone, Copy)]
pub struct Request {
    /// An activation of the function, whose values may guide the compiler.
    pub frame: Frame,
    /// Where the code is to be entered, if not at the start.
    pub loop_header: Option<u32>,
    pub status: Status,
}

pub struct MachineCode {
    pub range: Range<usize>,
    pub exits: ExitTable,
    /// Keeps the range executable.
    pub memory: Box<dyn Send + Sync>,
}

pub struct Plan {
    /// The cells that the code names.
    pub pinned: Vec<u32>,
    pub assumptions: Vec<Assumption>,
    /// Set when compilation ends, which may be on another thread.
    pub code: Arc<OnceLock<Option<MachineCode>>>,
}

struct Record {
    plan: Plan,
    status: Status,
    feedback: Feedback,
    loop_header: Option<u32>,
    /// The baseline code that this has replaced in the dispatch table, once it has.
    replaced: Option<usize>,
    exits: u8,
    blamed: Vec<Observation>,
    charged: usize,
}

impl Record {
    fn start(&self) -> Option<usize> {
        Some(self.plan.code.get()?.as_ref()?.range.start)
    }
}

#[derive(Default)]
pub(crate) struct Tiering {
    /// By the offset of the status cell, as are the values of the other collections.
    records: HashMap<u32, Record>,
    by_function: HashMap<(u32, Option<u32>), u32>,
    watchers: HashMap<Assumption, Vec<u32>>,
    pending: Vec<u32>,
    /// The cells that code has named since the last collection, which may be young.
    newly_pinned: Vec<u32>,
    has_detached: bool,
    pub(crate) until_forced_exit: u32,
}

/// Baseline code has used up its budget on entry. Gives `new.target`.
pub extern "C" fn on_hot_call(vm: &mut Vm, frame: Frame, _: u32, new_target: Value) -> Value {
    vm.stack.publish(frame, Position::at(0));
    crate::abi::catch_panic(vm, |vm| Ok(vm.advance_tier(frame, None))).ok();
    new_target
}

/// Baseline code has used up its budget on the way to a loop's header. Gives the address to go on at, or zero.
pub extern "C" fn on_hot_loop(vm: &mut Vm, frame: Frame, header: u32, _: Value) -> Value {
    vm.stack.publish(frame, Position::at(header));
    let address = boundary(vm, |vm| Ok(Value::from_bits(vm.advance_tier(frame, Some(header)).unwrap_or(0) as u64)));
    if address == Value::EXCEPTION { Value::HOLE } else { address }
}

impl Vm {
    pub(crate) fn renew_budget(&self, feedback: Feedback) {
        let budget = match feedback.setbacks(self) {
            MAX_SETBACKS.. => NEVER,
            _ if self.options.optimizer.is_none() => NEVER,
            _ if self.options.eager_tiers => CALL_BUDGET,
            setbacks => {
                let size = feedback.script(self).code().map_or(0, |code| code.bytes.len() as u64);
                let calls = self.options.optimizer.and_then(|it| it.hot_calls).map_or(HOT_CALLS, |it| it.get().into());
                let budget =
                    calls * u64::from(CALL_BUDGET) * (DOUBLING_SIZE + size.min(8 * DOUBLING_SIZE)) / DOUBLING_SIZE;
                (budget * (2 + u64::from(setbacks).pow(2)) / 2).min(u64::from(NEVER - 1)) as u32
            }
        };
        feedback.set_budget(self, budget);
    }

    fn current_record(&self, feedback: Feedback, loop_header: Option<u32>) -> Option<&Record> {
        let record = self.tiering.records.get(self.tiering.by_function.get(&(feedback.0, loop_header))?)?;
        (!record.status.is_invalid(self)).then_some(record)
    }

    /// Takes the next step toward running the frame's function in optimized code.
    fn advance_tier(&mut self, frame: Frame, loop_header: Option<u32>) -> Option<usize> {
        let feedback = Template::of(self, frame.callee()).feedback(self)?;
        self.renew_budget(feedback);
        if feedback.budget(self) == NEVER {
            return None;
        }
        let was_installed = self.current_record(feedback, None).is_some_and(|record| record.replaced.is_some());
        // A frame that is still in a loop a whole budget after calls have moved on is worth code of its own.
        let runs_once = feedback.function(self).kind == FunctionKind::Script;
        let wanted = loop_header.filter(|_| was_installed || runs_once || self.options.eager_tiers);
        if was_installed && loop_header.is_none() {
            // Optimized code has passed a call on, because it was made for another number of arguments.
            self.discard(self.current_record(feedback, None)?.status, "wrong number of arguments");
        }
        let is_waiting =
            |vm: &Vm| vm.tiering.pending.iter().any(|status| vm.tiering.records[status].feedback == feedback);
        self.install_finished_code();
        if self.current_record(feedback, wanted).is_none() && !is_waiting(self) {
            self.start_optimizing(frame, feedback, wanted);
            self.install_finished_code();
        }
        if is_waiting(self) {
            feedback.set_budget(self, WAITING_BUDGET);
        }
        let address = self.current_record(feedback, Some(wanted?))?.start()?;
        // On overflow, baseline code goes on until it needs the room itself.
        self.ensure_stack(frame.plus_bytes(feedback.frame_size(self) + MAX_INLINED_SLOTS * 8)).ok()?;
        Some(address)
    }

    fn start_optimizing(&mut self, frame: Frame, feedback: Feedback, loop_header: Option<u32>) {
        let status = Status(self.allocate_fixed(Kind::ValueCell, 16));
        let request = Request { frame, loop_header, status };
        let Some(mut plan) = self.options.compiler.and_then(|compiler| compiler.optimize(self, request)) else {
            return feedback.set_setbacks(self, MAX_SETBACKS);
        };
        plan.pinned.extend([status.0, Template::of(self, frame.callee()).0]);
        let tiering = &mut self.tiering;
        plan.assumptions.iter().for_each(|&assumption| tiering.watchers.entry(assumption).or_default().push(status.0));
        tiering.newly_pinned.extend(&plan.pinned);
        tiering.pending.push(status.0);
        tiering.by_function.insert((feedback.0, loop_header), status.0);
        let record =
            Record { plan, status, feedback, loop_header, replaced: None, exits: 0, blamed: Vec::new(), charged: 0 };
        tiering.records.insert(status.0, record);
    }

    fn install_finished_code(&mut self) {
        let Tiering { pending, records, .. } = &mut self.tiering;
        let finished: Vec<_> = pending.extract_if(.., |status| records[&*status].plan.code.get().is_some()).collect();
        for status in finished {
            let record = &self.tiering.records[&status];
            let (feedback, is_wanted) =
                (record.feedback, record.loop_header.is_none() && !record.status.is_invalid(self));
            let Some(Some(code)) = record.plan.code.get() else {
                feedback.set_setbacks(self, MAX_SETBACKS);
                continue;
            };
            let (entry, charged) =
                (self.dispatch.entry(feedback.entry_index(self)), code.range.len() + code.exits.bytes());
            let replaced = is_wanted.then(|| entry.with(|entry| std::mem::replace(&mut entry.code, code.range.start)));
            self.report_code(feedback, code.range.clone(), true);
            self.heap.charge_external(charged);
            self.tiering
                .records
                .entry(status)
                .and_modify(|record| (record.replaced, record.charged) = (replaced, charged));
        }
    }

    fn invalidate_code(&self, record: &Record) {
        record.status.set_invalid(self, true);
        if let Some(baseline) = record.replaced {
            self.dispatch.entry(record.feedback.entry_index(self)).with(|entry| entry.code = baseline);
        }
        self.renew_budget(record.feedback);
    }

    fn discard(&self, status: Status, reason: impl std::fmt::Display) {
        let Some(record) = self.tiering.records.get(&status.0).filter(|_| !status.is_invalid(self)) else { return };
        record.feedback.set_setbacks(self, record.feedback.setbacks(self).saturating_add(1));
        self.invalidate_code(record);
        if let Some(report) = self.options.optimizer.and_then(|options| options.on_deoptimize) {
            report(&format!("discarded {}: {reason}", record.feedback.describe_function(self)));
        }
    }

    /// Invalidates the code that relies on `assumption`.
    #[inline]
    pub(crate) fn refute(&self, assumption: Assumption) {
        for &status in self.tiering.watchers.get(&assumption).into_iter().flatten() {
            let description = match assumption {
                Assumption::Property(..) | Assumption::Prototype(_) => "a prototype changed",
                Assumption::Variable { .. } => "a variable was reassigned",
                Assumption::GlobalValue(_) | Assumption::GlobalCell(_) => "a global changed",
                Assumption::FastElements => "a prototype has elements",
                Assumption::NoBufferDetached => "a buffer was detached",
            };
            self.discard(Status(status), description);
        }
    }

    /// For the assumptions that name no cell.
    pub fn may_assume(&self, assumption: Assumption) -> bool {
        match assumption {
            Assumption::FastElements => !self.fast_elements_flag.is_empty(),
            _ => !self.tiering.has_detached,
        }
    }

    pub(crate) fn end_fast_elements(&mut self) {
        self.fast_elements_flag = ShapeFlags::empty();
        self.refute(Assumption::FastElements);
    }

    pub(crate) fn note_detachment(&mut self) {
        if !std::mem::replace(&mut self.tiering.has_detached, true) {
            self.refute(Assumption::NoBufferDetached);
        }
    }

    pub(crate) fn machine_code(&self, status: Status) -> Arc<OnceLock<Option<MachineCode>>> {
        self.tiering.records[&status.0].plan.code.clone()
    }

    /// Learns from an exit. Each code blames an instruction once, so that the count says how many attempts failed.
    pub(crate) fn note_exit(&mut self, status: Status, blame: Observation, reason: ExitReason) {
        let Some(record) = self.tiering.records.get_mut(&status.0) else { return };
        record.exits = record.exits.saturating_add(1);
        let is_tolerated = !reason.is_misprediction() && record.exits <= TOLERATED_EXITS;
        let is_to_blame = reason.is_misprediction() || (reason == ExitReason::Unreached && !is_tolerated);
        if is_to_blame && !record.blamed.contains(&blame) {
            record.blamed.push(blame);
            blame.count_exit(self);
        }
        if !is_tolerated {
            self.discard(status, format_args!("{reason:?}"));
        }
    }

    /// The cells that the collection which is about to start must not move.
    pub(crate) fn cells_named_by_code(&mut self, is_major: bool) -> Vec<u32> {
        let newly_pinned = std::mem::take(&mut self.tiering.newly_pinned);
        if !is_major {
            return newly_pinned;
        }
        self.drop_unused_code();
        self.tiering.records.values().flat_map(|record| &record.plan.pinned).copied().collect()
    }

    fn drop_unused_code(&mut self) {
        let closure =
            |(frame, _): (Frame, _)| frame.get(Reg::CALLEE).as_object().filter(|it| it.kind(self) == Kind::Closure);
        let feedback = |closure| Some(Template::of(self, crate::Function::assume(closure)).feedback(self)?.0);
        let running: HashSet<u32> = self.frames().filter_map(closure).filter_map(feedback).collect();
        let mut records = std::mem::take(&mut self.tiering.records);
        let mut released = 0;
        records.retain(|_, record| {
            if running.contains(&record.feedback.0) {
                return true;
            }
            record.status.set_age(self, record.status.age(self) + 1);
            if !record.status.is_invalid(self) && record.status.age(self) > MAX_AGE {
                self.invalidate_code(record);
            }
            released += if record.status.is_invalid(self) { record.charged } else { 0 };
            !record.status.is_invalid(self)
        });
        self.heap.release_external(released);
        let Tiering { by_function, watchers, pending, .. } = &mut self.tiering;
        by_function.retain(|_, status| records.contains_key(status));
        pending.retain(|status| records.contains_key(status));
        watchers.retain(|_, all| {
            all.retain(|status| records.contains_key(status));
            !all.is_empty()
        });
        self.tiering.records = records;
    }
}
