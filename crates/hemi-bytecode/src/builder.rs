//! Assembles one function's instructions, and drops those that can have no effect.
//!
//! Invariant: a forward [`Target`] is bound after all jumps to it. So the builder always knows whether the next
//! instruction can be reached, and the [`Facts`] that hold on every path to it.

use crate::positions::{PositionWriter, Positions};
use crate::{Handler, Insn, JumpTable, Label, Op, Opcode, Reg, Span, op};

/// A place to jump forward to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target(u32);

#[derive(Clone, Copy, Default)]
struct Facts {
    /// A register that holds the same value as the accumulator.
    acc_copy: Option<Reg>,
    /// The registers that have been written, as far as [`bit`] covers them. Nothing ever leaves this set, so what
    /// holds at the start of a loop or a `try` holds throughout.
    written: u64,
}

fn bit(reg: Reg) -> u64 {
    1u64.checked_shl(reg.0.into()).unwrap_or(0)
}

/// The start of the instructions that a handler covers.
#[derive(Clone, Copy)]
pub(crate) struct TryStart {
    offset: u32,
    written: u64,
}

#[derive(Clone, Copy, Default)]
struct TargetState {
    offset: u32,
    jumps: u32,
    facts: Facts,
}

/// A forward jump whose label, its last operand, is still to be filled in.
#[derive(Clone, Copy)]
struct Fixup {
    start: u32,
    end: u32,
    target: Target,
}

pub(crate) struct Assembled {
    pub(crate) bytes: Box<[u8]>,
    pub(crate) jump_tables: Box<[JumpTable]>,
    pub(crate) handlers: Box<[Handler]>,
    pub(crate) positions: Positions,
}

pub(crate) struct Builder {
    bytes: Vec<u8>,
    targets: Vec<TargetState>,
    fixups: Vec<Fixup>,
    tables: Vec<(i32, Vec<Target>)>,
    handlers: Vec<Handler>,
    positions: PositionWriter,
    is_reachable: bool,
    facts: Facts,
    /// The registers that must start as `undefined` if they are read before they are written.
    variables: u64,
    read_unwritten: u64,
    /// Something refers to this offset, so the instructions before it must stay.
    pinned: u32,
}

/// Labels are 32-bit distances, and positions keep a flag beside theirs.
const MAX_BYTES: usize = 1 << 30;

impl Builder {
    /// For the function that `span` covers.
    pub(crate) fn new(span: Span) -> Builder {
        let estimate = ((span.end - span.start) as usize).clamp(64, 1024);
        Builder {
            bytes: Vec::with_capacity(estimate * 2),
            targets: Vec::with_capacity(estimate / 16),
            fixups: Vec::with_capacity(estimate / 16),
            tables: Vec::new(),
            handlers: Vec::new(),
            positions: PositionWriter::new(span.start, estimate / 2),
            is_reachable: true,
            facts: Facts::default(),
            variables: 0,
            read_unwritten: 0,
            pinned: 0,
        }
    }

    pub(crate) fn is_reachable(&self) -> bool {
        self.is_reachable
    }

    /// Makes `reg`, which nothing has used yet, `undefined` for each [`Builder::note_read`] that could tell.
    pub(crate) fn declare_variable(&mut self, reg: Reg) {
        match bit(reg) {
            0 => self.emit(op::MovUndefined { to: reg }),
            bit => self.variables |= bit,
        }
    }

    #[inline]
    pub(crate) fn note_read(&mut self, reg: Reg) {
        if self.is_reachable {
            self.read_unwritten |= bit(reg) & !self.facts.written;
        }
    }

    #[inline]
    fn offset(&self) -> u32 {
        self.bytes.len() as u32
    }

    /// The offset of the next instruction, which will not change.
    pub(crate) fn here(&mut self) -> u32 {
        self.pinned = self.offset();
        self.pinned
    }

    /// Sets the place in the source of the instructions that follow.
    pub(crate) fn at(&mut self, position: u32) {
        self.blame(position, None);
    }

    /// Also gives the expression that an error from the next instruction names.
    pub(crate) fn blame(&mut self, position: u32, culprit: Option<Span>) {
        if self.is_reachable {
            self.positions.add(self.offset(), position, culprit);
        }
    }

    /// Generic, so that each copy is only the few steps that its instruction needs.
    pub(crate) fn emit<O: Op>(&mut self, op: O) {
        let insn: Insn = op.into();
        let is_redundant = match insn {
            Insn::Ldar(op::Ldar { from: reg }) | Insn::Star(op::Star { to: reg }) => self.facts.acc_copy == Some(reg),
            Insn::Mov(op::Mov { from, to }) => from == to,
            _ => false,
        };
        if is_redundant || !self.is_reachable {
            return;
        }
        self.bytes.reserve(O::SIZE);
        insn.encode(&mut self.bytes);
        self.facts.acc_copy = acc_copy_after(insn, self.facts.acc_copy);
        self.facts.written |= destination(insn).map_or(0, bit);
        self.is_reachable =
            !matches!(O::OPCODE, Opcode::Jump | Opcode::Loop | Opcode::Return | Opcode::Throw | Opcode::Rethrow);
    }

    pub(crate) fn target(&mut self) -> Target {
        self.targets.push(TargetState::default());
        Target(self.targets.len() as u32 - 1)
    }

    pub(crate) fn is_used(&self, target: Target) -> bool {
        self.targets[target.0 as usize].jumps > 0
    }

    pub(crate) fn jump(&mut self, target: Target) {
        self.branch(target, |target| op::Jump { target });
    }

    /// Emits the instruction that `make` builds around a label.
    #[inline]
    pub(crate) fn branch<O: Op>(&mut self, target: Target, make: impl FnOnce(Label) -> O) {
        if self.is_reachable {
            let start = self.offset();
            self.emit(make(Label(0)));
            self.fixups.push(Fixup { start, end: self.offset(), target });
            self.note_jump(target);
        }
    }

    fn note_jump(&mut self, target: Target) {
        let state = &mut self.targets[target.0 as usize];
        let (new, old) = (self.facts, if state.jumps == 0 { self.facts } else { state.facts });
        let acc_copy = new.acc_copy.filter(|_| new.acc_copy == old.acc_copy);
        state.facts = Facts { acc_copy, written: new.written & old.written };
        state.jumps += 1;
    }

    pub(crate) fn bind(&mut self, target: Target) {
        if !self.is_used(target) {
            return;
        }
        if self.is_reachable {
            self.note_jump(target);
        } else {
            self.simplify_last_jump(target);
        }
        let offset = self.here();
        let state = &mut self.targets[target.0 as usize];
        state.offset = offset;
        (self.facts, self.is_reachable) = (state.facts, true);
    }

    /// Removes a final `Jump` that goes to `next`, or that a conditional jump to `next` only skips.
    fn simplify_last_jump(&mut self, next: Target) {
        let Some((&last, earlier)) = self.fixups.split_last() else { return };
        let is_movable = last.start >= self.pinned.max(self.positions.last_offset());
        if last.end != self.offset() || self.opcode_at(last.start) != Opcode::Jump || !is_movable {
            return;
        }
        if last.target != next {
            let skips = |it: &&Fixup| it.end == last.start && it.target == next && self.pinned < last.start;
            let Some(&test) = earlier.last().filter(skips) else { return };
            if !(Opcode::JumpIfTruthy as u8..=Opcode::JumpIfGe as u8).contains(&self.bytes[test.start as usize]) {
                return;
            }
            // `when` comes just before the label.
            self.bytes[test.end as usize - size_of::<Label>() - 1] ^= 1;
            let index = earlier.len() - 1;
            self.fixups[index].target = last.target;
        }
        self.fixups.pop();
        self.bytes.truncate(last.start as usize);
    }

    fn opcode_at(&self, offset: u32) -> Opcode {
        Opcode::ALL[usize::from(self.bytes[offset as usize])]
    }

    /// Starts a loop, and gives what [`Builder::end_loop`] needs.
    pub(crate) fn start_loop(&mut self) -> u32 {
        self.facts.acc_copy = None;
        self.here()
    }

    pub(crate) fn end_loop(&mut self, header: u32) {
        self.emit(op::Loop { target: Label(header.wrapping_sub(self.offset()) as i32) });
    }

    /// Emits a `Switch` whose cases start at `low`, and gives its table for [`Builder::add_case`].
    pub(crate) fn switch(&mut self, low: i32) -> u32 {
        let table = self.tables.len() as u32;
        self.tables.push((low, Vec::new()));
        self.emit(op::Switch { table });
        table
    }

    /// Gives the integer that now leads to `target`. Control gets there with the registers as they are here, which
    /// must be reachable.
    pub(crate) fn add_case(&mut self, table: u32, target: Target) -> i32 {
        self.facts.acc_copy = None;
        self.note_jump(target);
        let (low, targets) = &mut self.tables[table as usize];
        targets.push(target);
        *low + (targets.len() - 1) as i32
    }

    pub(crate) fn start_try(&mut self) -> TryStart {
        TryStart { offset: self.here(), written: self.facts.written }
    }

    /// Exceptions in `start..end` continue at the next instruction, which nothing else may reach.
    pub(crate) fn catch(&mut self, TryStart { offset: start, written }: TryStart, end: u32) {
        if start < end {
            let target = self.here();
            self.handlers.push(Handler { start, end, target });
            (self.facts, self.is_reachable) = (Facts { acc_copy: None, written }, true);
        }
    }

    /// `None` if the code is too large.
    pub(crate) fn finish(mut self) -> Option<Assembled> {
        debug_assert!(!self.is_reachable, "control runs off the end");
        if self.bytes.len() > MAX_BYTES {
            return None;
        }
        // From the back, so that a jump to a `Jump` finds that one's final label.
        while let Some(fixup) = self.fixups.pop() {
            let distance = self.landing(fixup.target) - fixup.start;
            self.bytes[fixup.end as usize - size_of::<Label>()..fixup.end as usize]
                .copy_from_slice(&distance.to_ne_bytes());
        }
        let undefined = self.variables & self.read_unwritten;
        let shift = undefined.count_ones() * op::MovUndefined::SIZE as u32;
        let mut bytes = Vec::with_capacity(shift as usize + self.bytes.len());
        for to in (0..(u64::BITS - undefined.leading_zeros()) as u16).map(Reg).filter(|&reg| undefined & bit(reg) != 0)
        {
            Insn::from(op::MovUndefined { to }).encode(&mut bytes);
        }
        bytes.extend_from_slice(&self.bytes);
        let resolve = |targets: &[Target]| targets.iter().map(|&target| self.landing(target) + shift).collect();
        let tables = self.tables.iter().map(|(low, targets)| JumpTable { low: *low, targets: resolve(targets) });
        let moved = |it: &Handler| Handler { start: it.start + shift, end: it.end + shift, target: it.target + shift };
        Some(Assembled {
            bytes: bytes.into(),
            jump_tables: tables.collect(),
            handlers: self.handlers.iter().map(moved).collect(),
            positions: self.positions.finish(shift),
        })
    }

    fn landing(&self, target: Target) -> u32 {
        let offset = self.targets[target.0 as usize].offset;
        match self.opcode_at(offset) {
            Opcode::Jump => {
                let label = Insn::decode(&self.bytes[offset as usize..]).and_then(|jump| jump.label());
                offset + label.map_or(0, |label| label.0 as u32)
            }
            _ => offset,
        }
    }
}

#[inline(always)]
fn destination(insn: Insn) -> Option<Reg> {
    match insn {
        Insn::Star(op::Star { to })
        | Insn::Mov(op::Mov { to, .. })
        | Insn::MovUndefined(op::MovUndefined { to })
        | Insn::MovSmi(op::MovSmi { to, .. })
        | Insn::MovConstant(op::MovConstant { to, .. })
        | Insn::MovScope(op::MovScope { to, .. }) => Some(to),
        _ => None,
    }
}

#[inline(always)]
fn acc_copy_after(insn: Insn, before: Option<Reg>) -> Option<Reg> {
    match insn {
        Insn::Ldar(op::Ldar { from: reg })
        | Insn::Star(op::Star { to: reg })
        | Insn::IncReg(op::IncReg { variable: reg })
        | Insn::DecReg(op::DecReg { variable: reg }) => Some(reg),
        Insn::Mov(_) | Insn::MovUndefined(_) | Insn::MovSmi(_) | Insn::MovConstant(_) | Insn::MovScope(_) => {
            before.filter(|_| before != destination(insn))
        }
        Insn::GetMethod(op::GetMethod { window, .. }) => Some(window.plus(Reg::THIS.0)),
        Insn::PushScope(_) | Insn::PopScope(_) | Insn::CloneScope(_) => before.filter(|&reg| reg != Reg::SCOPE),
        Insn::StaScope(_)
        | Insn::StaGlobal(_)
        | Insn::ThrowIfHole(_)
        | Insn::SetNamed(_)
        | Insn::DefineNamed(_)
        | Insn::SetKeyed(_)
        | Insn::DefineKeyed(_)
        | Insn::Jump(_)
        | Insn::JumpIfTruthy(_)
        | Insn::JumpIfUndefined(_)
        | Insn::JumpIfNull(_)
        | Insn::JumpIfNullish(_)
        | Insn::JumpIfHole(_)
        | Insn::JumpIfObject(_)
        | Insn::JumpIfTypeOf(_)
        | Insn::JumpIfSmi(_)
        | Insn::JumpIfString(_)
        | Insn::Switch(_) => before,
        _ => None,
    }
}
