//! Compiles one function. The frame is the interpreter's, and the accumulator is the only value kept in a register,
//! so any instruction boundary is a place to enter, throw or collect.
//!
//! Invariant: its code embeds no heap reference and is never patched. It reaches the isolate, the frame and the
//! feedback vector through registers, so every isolate that shares a function's bytecode shares its machine code.
//! Templates hold the common case; shared stubs hold the next most common; the VM's `execute` holds the rest.

mod arithmetic;
mod calls;
mod control;
mod literals;
mod properties;
mod variables;

use crate::emit::*;
use crate::stubs::Stubs;
use hemi_asm::Width::{W32, W64};
use hemi_asm::{Alu, CodeBlock, Cond, Label, MacroAssembler, Mem, Shift};
use hemi_bytecode::{Code, ConstIdx, Insn, Opcode, Reg as Slot, SiteIdx, op};
use hemi_vm::abi::Feedback;
use hemi_vm::{Value, Vm};
use std::ops::Range;

pub struct BaselineCode {
    code: CodeBlock,
    /// Addresses by bytecode offset, in order.
    handlers: Vec<(u32, usize)>,
    loop_entries: Vec<(u32, usize)>,
}

fn look_up(table: &[(u32, usize)], offset: u32) -> Option<usize> {
    table.binary_search_by_key(&offset, |&(at, _)| at).ok().map(|index| table[index].1)
}

impl BaselineCode {
    pub fn of(code: &Code) -> Option<&BaselineCode> {
        code.baseline.get()?.downcast_ref()
    }

    pub fn range(&self) -> Range<usize> {
        self.code.range()
    }

    pub fn handler(&self, offset: u32) -> Option<usize> {
        look_up(&self.handlers, offset)
    }

    pub fn loop_entry(&self, offset: u32) -> Option<usize> {
        look_up(&self.loop_entries, offset)
    }
}

struct Compiler<'a, M> {
    asm: M,
    vm: &'a Vm,
    stubs: &'a Stubs,
    code: &'a Code,
    feedback: Feedback,
    /// By bytecode offset, for those that are jumped to.
    targets: Vec<Option<Label>>,
    loop_entries: Vec<(u32, Label)>,
    /// The instruction being compiled.
    offset: u32,
    opcode: Opcode,
    /// Whether the accumulator is known to hold an int32, before and after this instruction.
    acc_was_int: bool,
    acc_is_int: bool,
}

/// How a template calls its instruction's stub.
#[derive(Clone, Copy)]
struct StubCall {
    offset: u32,
    address: usize,
}

impl StubCall {
    fn emit(self, asm: &mut impl MacroAssembler) {
        asm.mov(W32, OFFSET, self.offset);
        asm.call(self.address);
    }
}

pub fn compile<M: MacroAssembler>(vm: &Vm, stubs: &Stubs, code: &Code, feedback: Feedback) -> Option<BaselineCode> {
    let mut compiler = Compiler {
        asm: M::default(),
        vm,
        stubs,
        code,
        feedback,
        targets: vec![None; code.bytes.len() + 1],
        loop_entries: Vec::new(),
        offset: 0,
        opcode: Opcode::Return,
        acc_was_int: false,
        acc_is_int: false,
    };
    let instructions: Vec<_> = code.instructions().collect();
    let jumps = instructions.iter().filter_map(|(offset, insn)| Some(offset.wrapping_add_signed(insn.label()?.0)));
    let tables = code.jump_tables.iter().flat_map(|table| table.targets.iter().copied());
    for target in jumps.chain(tables).chain(code.handlers.iter().map(|handler| handler.target)) {
        compiler.targets[target as usize].get_or_insert_with(|| compiler.asm.label());
    }

    compiler.prologue(instructions.iter().any(|(_, insn)| needs_scope(insn)));
    for (index, &(offset, insn)) in instructions.iter().enumerate() {
        let label = compiler.targets[offset as usize].inspect(|&label| compiler.asm.bind(label));
        (compiler.offset, compiler.opcode) = (offset, insn.opcode());
        compiler.acc_was_int = std::mem::take(&mut compiler.acc_is_int) && label.is_none();
        compiler.instruction(insn, &instructions[index + 1..]);
    }
    compiler.targets[code.bytes.len()].inspect(|&label| compiler.asm.bind(label));

    let assembled = compiler.asm.finish()?;
    let by_offset = |entries: &mut dyn Iterator<Item = (u32, Label)>| {
        let mut table: Vec<_> = entries.map(|(offset, label)| (offset, assembled.address_of(label))).collect();
        table.sort_unstable();
        table
    };
    let handlers =
        by_offset(&mut code.handlers.iter().filter_map(|it| Some((it.target, compiler.targets[it.target as usize]?))));
    let loop_entries = by_offset(&mut compiler.loop_entries.into_iter());
    Some(BaselineCode { code: assembled.code, handlers, loop_entries })
}

/// Whether the instruction may read the scope register. Without any such, the prologue need not set it.
fn needs_scope(insn: &Insn) -> bool {
    use Opcode::*;
    matches!(insn, Insn::Mov(op::Mov { from: Slot::SCOPE, .. }) | Insn::Ldar(op::Ldar { from: Slot::SCOPE }))
        || matches!(
            insn.opcode(),
            PushScope | LdaScope | LdaScopeChecked | MovScope | StaScope | CreateClosure | CallRuntime | Suspend
        )
}

/// Whether these instructions surely overwrite the accumulator before they read it.
fn ignore_acc(following: &[(u32, Insn)]) -> bool {
    use Opcode::*;
    let mut opcodes = following.iter().map(|(_, insn)| insn.opcode());
    let first = opcodes.find(|opcode| !matches!(opcode, Mov | MovUndefined | MovSmi | MovConstant | MovScope));
    matches!(
        first,
        Some(
            LdaUndefined
                | LdaNull
                | LdaTrue
                | LdaFalse
                | LdaSmi
                | LdaConstant
                | Ldar
                | LdaScope
                | LdaScopeChecked
                | LdaGlobal
                | GetNamed
                | CreateClosure
                | CreateObject
                | CreateArray
                | CreateRegExp
                | Loop
        )
    )
}

impl<M: MacroAssembler> Compiler<'_, M> {
    fn stub(&self) -> StubCall {
        StubCall { offset: self.offset, address: self.stubs.for_opcode(self.opcode) }
    }

    fn call_stub(&mut self) {
        self.stub().emit(&mut self.asm);
    }

    /// Emits `fast`, which jumps to the label that it is given if it cannot do the job. The stub then does, after
    /// `set_up`.
    fn with_fallback(&mut self, fast: impl FnOnce(&mut M, Label), set_up: impl FnOnce(&mut M)) {
        let (stub, slow, done) = (self.stub(), self.asm.label(), self.asm.label());
        fast(&mut self.asm, slow);
        self.asm.bind(done);
        self.asm.cold(|asm| {
            asm.bind(slow);
            set_up(asm);
            stub.emit(asm);
            asm.jump(done);
        });
    }

    fn target(&self, label: hemi_bytecode::Label) -> Label {
        self.target_at(self.offset.wrapping_add_signed(label.0))
    }

    fn target_at(&self, offset: u32) -> Label {
        self.targets[offset as usize].expect("every jump's target has a label")
    }

    fn constant(&self, constant: ConstIdx) -> Mem {
        FEEDBACK.at(Feedback::constant_offset(self.code, constant) as i32)
    }

    /// A byte of the instruction's observation.
    fn observation(&self, byte: u32) -> Mem {
        FEEDBACK.at((Feedback::observation_offset(self.code, self.offset) + byte) as i32)
    }

    fn copy(&mut self, to: Slot, from: Mem) {
        self.asm.mov(W64, SCRATCH, from);
        self.asm.store(W64, slot(to), SCRATCH);
        self.keep_acc();
    }

    /// Notes that the instruction left the accumulator alone.
    fn keep_acc(&mut self) {
        self.acc_is_int = self.acc_was_int;
    }

    fn instruction(&mut self, insn: Insn, following: &[(u32, Insn)]) {
        use arithmetic::{Int, Rhs};
        match insn {
            Insn::LdaUndefined(_) => self.asm.mov(W32, ACC, imm(Value::UNDEFINED)),
            Insn::LdaNull(_) => self.asm.mov(W32, ACC, imm(Value::NULL)),
            Insn::LdaTrue(_) => self.asm.mov(W32, ACC, imm(Value::TRUE)),
            Insn::LdaFalse(_) => self.asm.mov(W32, ACC, imm(Value::FALSE)),
            Insn::LdaHole(_) => self.asm.mov(W32, ACC, imm(Value::HOLE)),
            Insn::LdaSmi(op) => {
                self.asm.load_int(ACC, op.value);
                self.acc_is_int = true;
            }
            Insn::LdaConstant(op) => self.asm.mov(W64, ACC, self.constant(op.constant)),
            Insn::Ldar(op) => self.asm.mov(W64, ACC, slot(op.from)),
            Insn::Star(op) => {
                self.asm.store(W64, slot(op.to), ACC);
                self.keep_acc();
            }
            Insn::Mov(op) => self.copy(op.to, slot(op.from)),
            Insn::MovUndefined(op) => self.asm.store(W64, slot(op.to), imm(Value::UNDEFINED)),
            Insn::MovSmi(op) => {
                self.asm.load_int(SCRATCH, op.value);
                self.asm.store(W64, slot(op.to), SCRATCH);
            }
            Insn::MovConstant(op) => self.copy(op.to, self.constant(op.constant)),

            Insn::PushScope(op) => self.push_scope(op),
            Insn::PopScope(_) => self.pop_scope(),
            Insn::LdaScope(op) => self.load_variable(ACC, op.depth, op.slot),
            Insn::LdaScopeChecked(op) => {
                self.load_variable(ACC, op.depth, op.slot);
                self.throw_if_hole();
            }
            Insn::MovScope(op) => {
                self.load_variable(SCRATCH, op.depth, op.slot);
                self.asm.store(W64, slot(op.to), SCRATCH);
            }
            Insn::StaScope(op) => self.store_variable(op),
            Insn::ThrowIfHole(_) => self.throw_if_hole(),
            Insn::LdaGlobal(op) => self.access_global(op.site, |asm| asm.mov(W64, ACC, LEFT)),
            Insn::StaGlobal(op) => self.store_global(op.site),
            Insn::CoerceThis(_) => self.coerce_this(),

            Insn::GetNamed(op) => {
                self.asm.mov(W64, ACC, slot(op.object));
                self.get_named(op.name, op.site);
            }
            Insn::GetNamedOfAcc(op) => self.get_named(op.name, op.site),
            Insn::GetMethod(op) => self.get_method(op, !ignore_acc(following)),
            Insn::SetNamed(op) => self.set_named(op.object, op.site),
            Insn::DefineNamed(op) => self.set_named(op.object, op.site),
            Insn::GetKeyed(op) => self.get_keyed(op.object),
            Insn::SetKeyed(op) => self.set_keyed(op),
            Insn::In(op::In { key: left }) | Insn::InstanceOf(op::InstanceOf { value: left }) => {
                self.asm.mov(W64, LEFT, slot(left));
                self.call_stub();
            }

            Insn::Add(op) => self.binary(Int::Checked(Alu::Add), op.lhs),
            Insn::Sub(op) => self.binary(Int::Checked(Alu::Sub), op.lhs),
            Insn::Mul(op) => self.binary(Int::Checked(Alu::Mul), op.lhs),
            Insn::Div(op::Div { lhs }) | Insn::Mod(op::Mod { lhs }) => self.binary_in_stub(lhs),
            Insn::BitAnd(op) => self.binary(Int::Bits(Alu::And), op.lhs),
            Insn::BitOr(op) => self.binary(Int::Bits(Alu::Or), op.lhs),
            Insn::BitXor(op) => self.binary(Int::Bits(Alu::Xor), op.lhs),
            Insn::Shl(op) => self.binary(Int::Shift(Shift::Left), op.lhs),
            Insn::Sar(op) => self.binary(Int::Shift(Shift::RightSigned), op.lhs),
            Insn::Shr(op) => self.binary(Int::Shift(Shift::RightUnsigned), op.lhs),
            Insn::AddSmi(op) => self.with_constant(Int::Checked(Alu::Add), Rhs::Literal(op.rhs)),
            Insn::SubSmi(op) => self.with_constant(Int::Checked(Alu::Sub), Rhs::Literal(op.rhs)),
            Insn::MulSmi(op) => self.with_constant(Int::Checked(Alu::Mul), Rhs::Literal(op.rhs)),
            Insn::BitAndSmi(op) => self.with_constant(Int::Bits(Alu::And), Rhs::Literal(op.rhs)),
            Insn::BitOrSmi(op) => self.with_constant(Int::Bits(Alu::Or), Rhs::Literal(op.rhs)),
            Insn::BitXorSmi(op) => self.with_constant(Int::Bits(Alu::Xor), Rhs::Literal(op.rhs)),
            Insn::ShlSmi(op) => self.with_constant(Int::Shift(Shift::Left), Rhs::Literal(op.rhs)),
            Insn::SarSmi(op) => self.with_constant(Int::Shift(Shift::RightSigned), Rhs::Literal(op.rhs)),
            Insn::ShrSmi(op) => self.with_constant(Int::Shift(Shift::RightUnsigned), Rhs::Literal(op.rhs)),
            Insn::Inc(_) => self.with_constant(Int::Checked(Alu::Add), Rhs::Implied(1)),
            Insn::Dec(_) => self.with_constant(Int::Checked(Alu::Add), Rhs::Implied(-1)),
            Insn::Negate(_) => self.with_constant(Int::Checked(Alu::Mul), Rhs::Implied(-1)),
            Insn::BitNot(_) => self.with_constant(Int::Bits(Alu::Xor), Rhs::Implied(-1)),
            Insn::IncReg(op) => self.update(op.variable, 1),
            Insn::DecReg(op) => self.update(op.variable, -1),
            Insn::Not(_) => self.not(),
            Insn::ToNumber(_) | Insn::ToNumeric(_) => {
                self.with_fallback(|asm, slow| asm.if_number(false, ACC, slow), |_| {})
            }
            Insn::ToString(_) => {
                self.with_fallback(|asm, slow| asm.if_tag(false, ACC, Value::STRING_TAG, slow), |_| {})
            }

            Insn::Jump(op) => self.asm.jump(self.target(op.target)),
            Insn::Loop(op) => self.back_edge(op),
            Insn::JumpIfTruthy(op) => self.jump_if_truthy(op.when, self.target(op.target)),
            Insn::JumpIfUndefined(op) => self.jump_if_constant(Value::UNDEFINED, op.when, op.target),
            Insn::JumpIfNull(op) => self.jump_if_constant(Value::NULL, op.when, op.target),
            Insn::JumpIfHole(op) => self.jump_if_constant(Value::HOLE, op.when, op.target),
            Insn::JumpIfNullish(op) => self.jump_if_nullish(op),
            Insn::JumpIfObject(op) => self.asm.if_object(op.when, ACC, self.target(op.target)),
            Insn::JumpIfTypeOf(op) => self.jump_if_type(op),
            Insn::JumpIfSmi(op) => self.jump_if_int(op),
            Insn::JumpIfString(op) => self.jump_if_string(op),
            Insn::JumpIfStrictEq(op) => self.jump_if_strictly_equal(op),
            Insn::JumpIfEq(op) => self.compare(Cond::Eq, op.lhs, op.when, op.target),
            Insn::JumpIfLt(op) => self.compare(Cond::Less, op.lhs, op.when, op.target),
            Insn::JumpIfLe(op) => self.compare(Cond::LessEq, op.lhs, op.when, op.target),
            Insn::JumpIfGt(op) => self.compare(Cond::Greater, op.lhs, op.when, op.target),
            Insn::JumpIfGe(op) => self.compare(Cond::GreaterEq, op.lhs, op.when, op.target),
            Insn::Switch(op) => self.switch(op),

            Insn::Call(op) => self.call(op.window, op.argc, true),
            Insn::CallFunction(op) => self.call(op.window, op.argc, false),
            Insn::Construct(op) => self.construct(op),
            Insn::CallSpread(op::CallSpread { window, .. })
            | Insn::ConstructSpread(op::ConstructSpread { window, .. }) => {
                self.call_spread(window);
            }
            Insn::ConstructResult(op) => self.construct_result(op.window),
            Insn::Return(_) => self.asm.leave(),

            Insn::CreateClosure(op) => {
                self.asm.mov(W32, LEFT, self.constant(op.function));
                self.call_stub();
            }
            Insn::CreateObject(op) => self.create_object(op),
            Insn::CreateArray(op) => self.create_array(op),
            Insn::IteratorStep(op) => self.iterator_step(op),
            Insn::ForInNext(op) => self.for_in_next(op),
            Insn::Suspend(op) => {
                self.asm.mov(W32, LEFT, slot(op.coroutine));
                self.asm.mov(W32, RIGHT, crate::stubs::coroutines::suspension(op));
                self.call_stub();
            }
            Insn::Resume(op) => self.resume(op),

            Insn::CloneScope(_)
            | Insn::DefineKeyed(_)
            | Insn::GetSuperConstructor(_)
            | Insn::Pow(_)
            | Insn::TypeOf(_)
            | Insn::CallRuntime(_)
            | Insn::Throw(_)
            | Insn::Rethrow(_)
            | Insn::CreateArrayOfConstants(_)
            | Insn::CreateRegExp(_)
            | Insn::LdaTemplate(_)
            | Insn::ArrayPush(_)
            | Insn::GetIterator(_)
            | Insn::IteratorClose(_)
            | Insn::ForInPrepare(_)
            | Insn::Restore(_) => self.call_stub(),
        }
    }
}

fn site_entry(site: SiteIdx) -> Mem {
    FEEDBACK.at(Feedback::site_offset(site) as i32)
}
