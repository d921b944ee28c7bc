//! Which registers each instruction reads and writes, and which are live before it. The accumulator counts as
//! [`Reg::ACC`].

use crate::{Code, Insn, Reg, Runtime, op};
use std::ops::Range;

/// A few runs of registers.
#[derive(Clone, Debug, Default)]
pub struct Registers([Range<u16>; 3]);

impl Registers {
    pub fn iter(&self) -> impl Iterator<Item = Reg> + use<> {
        self.0.clone().into_iter().flatten().map(Reg)
    }
}

fn run(first: Reg, count: u16) -> Range<u16> {
    first.0..first.0 + count
}

fn one(reg: Reg) -> Range<u16> {
    run(reg, 1)
}

macro_rules! registers {
    ($($run:expr),*) => {{
        let mut runs = [$($run),*].into_iter();
        Registers(std::array::from_fn(|_| runs.next().unwrap_or(0..0)))
    }};
}

impl Insn {
    /// What it reads, and what it writes if it completes.
    pub fn registers(&self, code: &Code) -> (Registers, Registers) {
        use Insn::*;
        let (acc, scope, none) = (|| one(Reg::ACC), || one(Reg::SCOPE), Registers::default);
        let from_callee = |window: Reg, count| run(window.plus(Reg::CALLEE.0), count);
        match *self {
            LdaUndefined(_)
            | LdaNull(_)
            | LdaTrue(_)
            | LdaFalse(_)
            | LdaHole(_)
            | LdaSmi(_)
            | LdaConstant(_)
            | LdaGlobal(_)
            | CreateArrayOfConstants(_)
            | CreateRegExp(_)
            | LdaTemplate(_) => (none(), registers![acc()]),
            Ldar(op::Ldar { from: reg }) | GetNamed(op::GetNamed { object: reg, .. }) => {
                (registers![one(reg)], registers![acc()])
            }
            Star(op) => (registers![acc()], registers![one(op.to)]),
            Mov(op) => (registers![one(op.from)], registers![one(op.to)]),
            MovUndefined(op::MovUndefined { to })
            | MovSmi(op::MovSmi { to, .. })
            | MovConstant(op::MovConstant { to, .. }) => (none(), registers![one(to)]),
            PushScope(_) | PopScope(_) | CloneScope(_) => (registers![scope()], registers![scope()]),
            LdaScope(_) | LdaScopeChecked(_) | CreateClosure(_) => (registers![scope()], registers![acc()]),
            MovScope(op) => (registers![scope()], registers![one(op.to)]),
            StaScope(_) => (registers![acc(), scope()], none()),
            CoerceThis(_) => (registers![one(Reg::THIS)], registers![one(Reg::THIS)]),
            Jump(_) | Loop(_) => (none(), none()),
            ThrowIfHole(_) | StaGlobal(_) | JumpIfTruthy(_) | JumpIfUndefined(_) | JumpIfNull(_) | JumpIfNullish(_)
            | JumpIfHole(_) | JumpIfObject(_) | JumpIfTypeOf(_) | JumpIfSmi(_) | JumpIfString(_) | Switch(_)
            | Return(_) | Throw(_) | Rethrow(_) => (registers![acc()], none()),
            GetNamedOfAcc(_)
            | GetSuperConstructor(_)
            | AddSmi(_)
            | SubSmi(_)
            | MulSmi(_)
            | BitAndSmi(_)
            | BitOrSmi(_)
            | BitXorSmi(_)
            | ShlSmi(_)
            | SarSmi(_)
            | ShrSmi(_)
            | Inc(_)
            | Dec(_)
            | Negate(_)
            | BitNot(_)
            | Not(_)
            | TypeOf(_)
            | ToNumber(_)
            | ToNumeric(_)
            | ToString(_) => (registers![acc()], registers![acc()]),
            GetMethod(op) => (registers![acc()], registers![from_callee(op.window, 2)]),
            SetNamed(op::SetNamed { object, .. })
            | DefineNamed(op::DefineNamed { object, .. })
            | ArrayPush(op::ArrayPush { array: object }) => (registers![acc(), one(object)], none()),
            SetKeyed(op::SetKeyed { object, key }) | DefineKeyed(op::DefineKeyed { object, key }) => {
                (registers![acc(), one(object), one(key)], none())
            }
            GetKeyed(op::GetKeyed { object: lhs })
            | In(op::In { key: lhs })
            | InstanceOf(op::InstanceOf { value: lhs })
            | Add(op::Add { lhs })
            | Sub(op::Sub { lhs })
            | Mul(op::Mul { lhs })
            | Div(op::Div { lhs })
            | Mod(op::Mod { lhs })
            | Pow(op::Pow { lhs })
            | BitAnd(op::BitAnd { lhs })
            | BitOr(op::BitOr { lhs })
            | BitXor(op::BitXor { lhs })
            | Shl(op::Shl { lhs })
            | Sar(op::Sar { lhs })
            | Shr(op::Shr { lhs })
            | JumpIfStrictEq(op::JumpIfStrictEq { lhs, .. })
            | JumpIfEq(op::JumpIfEq { lhs, .. })
            | JumpIfLt(op::JumpIfLt { lhs, .. })
            | JumpIfLe(op::JumpIfLe { lhs, .. })
            | JumpIfGt(op::JumpIfGt { lhs, .. })
            | JumpIfGe(op::JumpIfGe { lhs, .. }) => (registers![acc(), one(lhs)], registers![acc()]),
            IncReg(op::IncReg { variable }) | DecReg(op::DecReg { variable }) => {
                (registers![one(variable)], registers![acc(), one(variable)])
            }
            // The last of `this` and the arguments comes from the accumulator.
            Call(op::Call { window, argc }) | CallSpread(op::CallSpread { window, argc }) => {
                (registers![acc(), from_callee(window, 1 + argc)], registers![acc()])
            }
            CallFunction(op::CallFunction { window, argc }) => {
                let arguments = run(window.plus(Reg::FIRST_ARGUMENT.0), argc.saturating_sub(1));
                (registers![run(Reg::ACC, argc.min(1)), from_callee(window, 1), arguments], registers![acc()])
            }
            Construct(op::Construct { window, argc }) | ConstructSpread(op::ConstructSpread { window, argc }) => (
                registers![acc(), from_callee(window, 1), run(window.plus(Reg::FIRST_ARGUMENT.0), argc)],
                registers![acc(), one(window.plus(Reg::THIS.0))],
            ),
            ConstructResult(op) => (registers![acc(), one({ op.window }.plus(Reg::THIS.0))], registers![acc()]),
            CallRuntime(op::CallRuntime { function, first }) => {
                let changed = run(first, if function == Runtime::IteratorCloseQuietly { 2 } else { 0 });
                (registers![scope(), run(first, function.arity(code.parameter_count))], registers![acc(), changed])
            }
            CreateObject(op::CreateObject { first, count, .. }) | CreateArray(op::CreateArray { first, count }) => {
                (registers![run(first, count)], registers![acc()])
            }
            GetIterator(op) => (registers![acc()], registers![run(op.iterator, 2)]),
            IteratorStep(op) => (registers![run(op.iterator, 2)], registers![acc(), run(op.iterator, 2)]),
            IteratorClose(op) => (registers![run(op.iterator, 2)], registers![run(op.iterator, 2)]),
            ForInPrepare(op) => (registers![acc()], registers![run(op.state, 4)]),
            ForInNext(op) => (registers![run(op.state, 4)], registers![acc(), run(op.state, 4)]),
            Suspend(op) => (registers![Reg::SCOPE.0..{ op.live }.0, one(op.coroutine)], none()),
            Restore(_) => {
                (registers![acc()], registers![Reg::ACC.0..Reg::CALLEE.0, Reg::THIS.0..code.register_count as u16])
            }
            Resume(op) => (registers![one(op.coroutine)], registers![acc()]),
        }
    }

    /// Whether the next instruction can follow it.
    pub fn falls_through(&self) -> bool {
        use Runtime::{ThrowReferenceError, ThrowTypeError};
        match *self {
            Insn::Jump(_) | Insn::Loop(_) | Insn::Return(_) | Insn::Throw(_) | Insn::Rethrow(_) => false,
            Insn::CallRuntime(op) => !matches!(op.function, ThrowTypeError | ThrowReferenceError),
            _ => true,
        }
    }
}

/// A function's instructions, each with the registers that are live before it.
pub struct Liveness {
    pub instructions: Vec<(u32, Insn)>,
    /// By offset. The end of the code has an index too.
    indices: Vec<u32>,
    /// The size of one set.
    words: usize,
    sets: Vec<u64>,
}

impl Liveness {
    pub fn of(code: &Code) -> Liveness {
        let instructions: Vec<_> = code.instructions().collect();
        let mut indices = vec![instructions.len() as u32; code.bytes.len() + 1];
        (0..).zip(&instructions).for_each(|(index, &(offset, _))| indices[offset as usize] = index);
        let words = (code.register_count as usize).div_ceil(64);
        let sets = vec![0; (instructions.len() + 1) * words];
        let mut liveness = Liveness { instructions, indices, words, sets };
        let has_loops = liveness.instructions.iter().any(|(_, insn)| matches!(insn, Insn::Loop(_)));
        while liveness.propagate(code) && has_loops {}
        liveness
    }

    /// One pass backward. Says whether anything changed.
    fn propagate(&mut self, code: &Code) -> bool {
        let (mut live, mut changed) = (vec![0; self.words], false);
        for (index, &(offset, insn)) in self.instructions.iter().enumerate().rev() {
            let add = |live: &mut [u64], offset: u32| live.iter_mut().zip(self.set(offset)).for_each(|(a, b)| *a |= b);
            live.fill(0);
            if insn.falls_through() {
                add(&mut live, offset + insn.opcode().size() as u32);
            }
            insn.label().inspect(|label| add(&mut live, offset.wrapping_add_signed(label.0)));
            if let Insn::Switch(op) = insn {
                code.jump_tables[op.table as usize].targets.iter().for_each(|&target| add(&mut live, target));
            }
            let (reads, writes) = insn.registers(code);
            writes.iter().for_each(|reg| live[usize::from(reg.0) / 64] &= !(1 << (reg.0 % 64)));
            if let Some(handler) = code.handler_for(offset) {
                // The handler's accumulator is the exception.
                let acc = live[0] & 1;
                add(&mut live, handler);
                live[0] = live[0] & !1 | acc;
            }
            reads.iter().for_each(|reg| live[usize::from(reg.0) / 64] |= 1 << (reg.0 % 64));
            let set = &mut self.sets[index * self.words..][..self.words];
            changed |= *set != *live;
            set.copy_from_slice(&live);
        }
        changed
    }

    /// The position in `instructions` of the one at `offset`.
    pub fn index(&self, offset: u32) -> usize {
        self.indices[offset as usize] as usize
    }

    fn set(&self, offset: u32) -> &[u64] {
        &self.sets[self.index(offset) * self.words..][..self.words]
    }

    /// The callee and `this` always are, because stack traces show them.
    pub fn is_live(&self, offset: u32, reg: Reg) -> bool {
        reg == Reg::CALLEE || reg == Reg::THIS || self.set(offset)[usize::from(reg.0) / 64] >> (reg.0 % 64) & 1 != 0
    }
}
