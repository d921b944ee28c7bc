//! The x86-64 back end. `r11` ([`Reg::T1`]) is its scratch register.

// `dynasm!` converts each operand, whatever type it already has.
#![allow(clippy::useless_conversion)]

use crate::Width::{W8, W16, W32, W64};
use crate::buffer::Buffer;
use crate::{
    Alu, Assembled, Cond, FloatCond, FloatOp, FloatReg, Label, MacroAssembler, Mem, Operand, Probe, Reg, Rounding,
    Shift, Target, Width,
};
use dynasmrt::{DynasmApi, dynasm};

/// Extensions beyond the SSE2 that every x86-64 processor has.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    pub bmi2: bool,
}

pub struct X64 {
    buffer: Buffer,
    features: Features,
}

impl X64 {
    pub fn with_features(features: Features) -> X64 {
        X64 { buffer: Buffer::default(), features }
    }
}

impl Default for X64 {
    fn default() -> X64 {
        X64::with_features(Features { bmi2: is_x86_feature_detected!("bmi2") })
    }
}

impl From<Reg> for u8 {
    fn from(reg: Reg) -> u8 {
        reg as u8
    }
}

impl From<FloatReg> for u8 {
    fn from(reg: FloatReg) -> u8 {
        reg.0
    }
}

macro_rules! emit {
    ($asm:ident $($code:tt)*) => {{
        let ops = &mut $asm.buffer.ops;
        dynasm!(ops; .arch x64 $($code)*)
    }};
}

/// Emits `before [mem] after` in the shortest form that `dynasm!` allows: it must see the scale and the size of the
/// offset, and it can leave out the SIB byte only for a base that it sees too.
macro_rules! with_mem {
    ($asm:ident, [$($before:tt)*], $mem:expr, [$($after:tt)*]) => {{
        let Mem { base, index, offset } = $mem;
        let b = base as u8;
        match (base, index.map(|(index, shift)| (index as u8, shift)), i8::try_from(offset)) {
            (Reg::S0, None, Ok(short)) => emit!($asm; $($before)* [BYTE rbx + short] $($after)*),
            (Reg::S0, None, _) => emit!($asm; $($before)* [rbx + offset] $($after)*),
            (Reg::S1, None, Ok(short)) => emit!($asm; $($before)* [BYTE rbp + short] $($after)*),
            (Reg::S1, None, _) => emit!($asm; $($before)* [rbp + offset] $($after)*),
            (_, None, Ok(short)) => emit!($asm; $($before)* [BYTE Rq(b) + short] $($after)*),
            (_, None, _) => emit!($asm; $($before)* [Rq(b) + offset] $($after)*),
            (_, Some((i, 0)), Ok(short)) => emit!($asm; $($before)* [BYTE Rq(b) + Rq(i) * 1 + short] $($after)*),
            (_, Some((i, 0)), _) => emit!($asm; $($before)* [Rq(b) + Rq(i) * 1 + offset] $($after)*),
            (_, Some((i, 1)), _) => emit!($asm; $($before)* [Rq(b) + Rq(i) * 2 + offset] $($after)*),
            (_, Some((i, 2)), _) => emit!($asm; $($before)* [Rq(b) + Rq(i) * 4 + offset] $($after)*),
            (_, Some((i, _)), _) => emit!($asm; $($before)* [Rq(b) + Rq(i) * 8 + offset] $($after)*),
        }
    }};
}

/// `op register, operand` for the instructions that come in all the usual forms.
macro_rules! binary {
    ($asm:ident, $op:ident, $width:expr, $to:expr, $with:expr) => {{
        let to = $to as u8;
        match ($width, $with) {
            (W64, Operand::Reg(with)) => emit!($asm; $op Rq(to), Rq(with)),
            (_, Operand::Reg(with)) => emit!($asm; $op Rd(to), Rd(with)),
            (W64, Operand::Mem(with)) => with_mem!($asm, [$op Rq(to),], with, []),
            (_, Operand::Mem(with)) => with_mem!($asm, [$op Rd(to),], with, []),
            (W64, Operand::Imm(short @ -128..128)) => emit!($asm; $op Rq(to), BYTE short as i8),
            (_, Operand::Imm(short @ -128..128)) => emit!($asm; $op Rd(to), BYTE short as i8),
            (W64, Operand::Imm(imm)) => emit!($asm; $op Rq(to), imm),
            (_, Operand::Imm(imm)) => emit!($asm; $op Rd(to), imm),
        }
    }};
}

/// `op memory, operand` at any width.
macro_rules! on_memory {
    ($asm:ident, $op:ident, $width:expr, $mem:expr, $with:expr) => {
        match ($width, $with) {
            (W8, Operand::Reg(with)) => with_mem!($asm, [$op], $mem, [, Rb(with)]),
            (W16, Operand::Reg(with)) => with_mem!($asm, [$op], $mem, [, Rw(with)]),
            (W32, Operand::Reg(with)) => with_mem!($asm, [$op], $mem, [, Rd(with)]),
            (W64, Operand::Reg(with)) => with_mem!($asm, [$op], $mem, [, Rq(with)]),
            (W8, Operand::Imm(imm)) => with_mem!($asm, [$op BYTE], $mem, [, imm as i8]),
            (W16, Operand::Imm(imm)) => with_mem!($asm, [$op WORD], $mem, [, imm as i16]),
            (W32, Operand::Imm(imm)) => with_mem!($asm, [$op DWORD], $mem, [, imm]),
            (W64, Operand::Imm(imm)) => with_mem!($asm, [$op QWORD], $mem, [, imm]),
            (_, Operand::Mem(_)) => panic!("two operands in memory"),
        }
    };
}

/// The condition codes that [`Cond`] lacks.
const OVERFLOW: u8 = 0;
const PARITY: u8 = 10;
/// In a scan, `xmm0` gathers the probes, `xmm1` the ranges of one, and `xmm2` tests a range.
const FIRST_PROBE_CONSTANT: u8 = 3;

impl X64 {
    fn jump_if(&mut self, code: u8, to: Target) {
        let to = self.buffer.shortened(to);
        if let Target::Near(_) = to {
            self.buffer.ops.push(0x70 | code)
        } else {
            self.buffer.ops.extend([0x0F, 0x80 | code])
        }
        self.buffer.displacement(to);
    }

    fn mov_operand(&mut self, width: Width, to: Reg, from: Operand) {
        let to = to as u8;
        match (width, from) {
            (W64, Operand::Imm(imm @ ..0)) => emit!(self; mov Rq(to), imm),
            (_, Operand::Imm(imm)) => emit!(self; mov Rd(to), imm),
            (W8, Operand::Reg(from)) => emit!(self; movzx Rd(to), Rb(from)),
            (W16, Operand::Reg(from)) => emit!(self; movzx Rd(to), Rw(from)),
            (W32, Operand::Reg(from)) => emit!(self; mov Rd(to), Rd(from)),
            (W64, Operand::Reg(from)) if from as u8 == to => {}
            (W64, Operand::Reg(from)) => emit!(self; mov Rq(to), Rq(from)),
            (W8, Operand::Mem(from)) => with_mem!(self, [movzx Rd(to), BYTE], from, []),
            (W16, Operand::Mem(from)) => with_mem!(self, [movzx Rd(to), WORD], from, []),
            (W32, Operand::Mem(from)) => with_mem!(self, [mov Rd(to),], from, []),
            (W64, Operand::Mem(from)) => with_mem!(self, [mov Rq(to),], from, []),
        }
    }

    fn store_operand(&mut self, width: Width, to: Mem, from: Operand) {
        on_memory!(self, mov, width, to, from);
    }

    fn alu_operand(&mut self, op: Alu, width: Width, to: Reg, with: Operand) {
        match (op, width, with) {
            (Alu::Add, ..) => binary!(self, add, width, to, with),
            (Alu::Sub, ..) => binary!(self, sub, width, to, with),
            (Alu::And, ..) => binary!(self, and, width, to, with),
            (Alu::Or, ..) => binary!(self, or, width, to, with),
            (Alu::Xor, ..) => binary!(self, xor, width, to, with),
            (Alu::Mul, W64, Operand::Reg(with)) => emit!(self; imul Rq(to), Rq(with)),
            (Alu::Mul, _, Operand::Reg(with)) => emit!(self; imul Rd(to), Rd(with)),
            (Alu::Mul, W64, Operand::Imm(imm)) => emit!(self; imul Rq(to), Rq(to), imm),
            (Alu::Mul, _, Operand::Imm(imm)) => emit!(self; imul Rd(to), Rd(to), imm),
            (Alu::Mul, W64, Operand::Mem(with)) => with_mem!(self, [imul Rq(to),], with, []),
            (Alu::Mul, _, Operand::Mem(with)) => with_mem!(self, [imul Rd(to),], with, []),
        }
    }

    fn compare(&mut self, width: Width, a: Operand, b: Operand) {
        match (a, b) {
            (Operand::Reg(a), Operand::Imm(0)) => self.test(width, a.into(), a.into()),
            // `dynasm!` has no form of this with a short immediate.
            (Operand::Reg(a), Operand::Imm(short @ -128..128)) => {
                let (wide, a) = (u8::from(width == W64), a as u8);
                self.buffer.ops.extend([0x40 | wide << 3 | a >> 3, 0x83, 0xF8 | a & 7, short as u8]);
            }
            (Operand::Reg(a), Operand::Imm(imm)) if width == W64 => emit!(self; cmp Rq(a), imm),
            (Operand::Reg(a), Operand::Imm(imm)) => emit!(self; cmp Rd(a), imm),
            (Operand::Reg(a), Operand::Reg(b)) if width == W64 => emit!(self; cmp Rq(a), Rq(b)),
            (Operand::Reg(a), Operand::Reg(b)) => emit!(self; cmp Rd(a), Rd(b)),
            (Operand::Reg(a), Operand::Mem(b)) if width == W64 => with_mem!(self, [cmp Rq(a),], b, []),
            (Operand::Reg(a), Operand::Mem(b)) => with_mem!(self, [cmp Rd(a),], b, []),
            (Operand::Mem(a), _) => on_memory!(self, cmp, width, a, b),
            (Operand::Imm(_), _) => panic!("an immediate comes second"),
        }
    }

    fn test(&mut self, width: Width, a: Operand, mask: Operand) {
        match (width, a, mask) {
            (_, Operand::Mem(a), _) => on_memory!(self, test, width, a, mask),
            (W64, Operand::Reg(a), Operand::Reg(mask)) => emit!(self; test Rq(a), Rq(mask)),
            (_, Operand::Reg(a), Operand::Reg(mask)) => emit!(self; test Rd(a), Rd(mask)),
            (W64, Operand::Reg(a), Operand::Imm(mask)) => emit!(self; test Rq(a), mask),
            (W8, Operand::Reg(a), Operand::Imm(mask)) => emit!(self; test Rb(a), mask as i8),
            (_, Operand::Reg(a), Operand::Imm(mask)) => emit!(self; test Rd(a), mask),
            _ => panic!("the mask is a register or an immediate"),
        }
    }

    fn shift_operand(&mut self, op: Shift, width: Width, to: Reg, count: Operand) {
        macro_rules! forms {
            ($plain:ident, $bmi2:ident) => {{
                let r = to as u8;
                match (width, count) {
                    (W64, Operand::Imm(count)) => emit!(self; $plain Rq(r), count as i8 & 63),
                    (_, Operand::Imm(count)) => emit!(self; $plain Rd(r), count as i8 & 31),
                    (W64, Operand::Reg(by)) if self.features.bmi2 => emit!(self; $bmi2 Rq(r), Rq(r), Rq(by)),
                    (_, Operand::Reg(by)) if self.features.bmi2 => emit!(self; $bmi2 Rd(r), Rd(r), Rd(by)),
                    // The count has to be in `cl`, so `rcx` waits in the scratch register.
                    (_, Operand::Reg(by)) => {
                        let r = if to == Reg::A3 { 11 } else { r };
                        emit!(self; mov r11, rcx; mov ecx, Rd(by));
                        if width == W64 { emit!(self; $plain Rq(r), cl) } else { emit!(self; $plain Rd(r), cl) }
                        emit!(self; mov rcx, r11);
                    }
                    (_, Operand::Mem(_)) => panic!("the count is a register or an immediate"),
                }
            }};
        }
        match op {
            Shift::RotateRight => {
                let Operand::Imm(count) = count else { panic!("a rotation's count is an immediate") };
                if width == W64 { emit!(self; ror Rq(to), count as i8) } else { emit!(self; ror Rd(to), count as i8) }
            }
            Shift::Left => forms!(shl, shlx),
            Shift::RightUnsigned => forms!(shr, shrx),
            Shift::RightSigned => forms!(sar, sarx),
        }
    }

    fn transfer(&mut self, is_call: bool, to: Operand) {
        match (is_call, to) {
            (true, Operand::Reg(to)) => emit!(self; call Rq(to)),
            (false, Operand::Reg(to)) => emit!(self; jmp Rq(to)),
            (true, Operand::Mem(to)) => with_mem!(self, [call QWORD], to, []),
            (false, Operand::Mem(to)) => with_mem!(self, [jmp QWORD], to, []),
            (_, Operand::Imm(_)) => panic!("an address is in a register or in memory"),
        }
    }

    fn convert_to_int(&mut self, width: Width, to: Reg, from: FloatReg) {
        if width == W64 { emit!(self; cvttsd2si Rq(to), Rx(from)) } else { emit!(self; cvttsd2si Rd(to), Rx(from)) }
    }

    fn load_probe_constants(&mut self, width: Width, probes: &[Probe]) {
        let (size, greatest) = if width == W16 { (2, 0x7FFFu32) } else { (1, 0x7F) };
        // Moving a range's last value to the greatest signed one leaves a single comparison to make.
        let constants_for = |&(first, last): &(u32, u32)| match last - first {
            0 => vec![first],
            span => vec![greatest.wrapping_sub(last), greatest.wrapping_sub(span + 1)],
        };
        let constants: Vec<u32> = probes.iter().flat_map(|probe| probe.ranges).flat_map(constants_for).collect();
        assert!(constants.len() <= 2 * Probe::MAX_RANGES);
        let data = self.label();
        self.cold(|asm| {
            asm.bind(data);
            constants.iter().for_each(|value| asm.data(&value.to_le_bytes()[..size].repeat(16 / size)));
        });
        // `lea r11, [rip + data]`
        self.buffer.ops.extend([0x4C, 0x8D, 0x1D]);
        self.buffer.displacement(data.into());
        for n in 0..constants.len() as u8 {
            emit!(self; movdqu Rx(FIRST_PROBE_CONSTANT + n), [r11 + 16 * i32::from(n)]);
        }
    }

    /// Sets a bit of `r11` for each byte of the elements from `index + offset` on that pass, and tests it.
    fn probe_block(&mut self, width: Width, array: Reg, index: Reg, offset: i32, probes: &[Probe]) {
        let (shift, mut constant) = (u8::from(width == W16), FIRST_PROBE_CONSTANT);
        for (p, probe) in probes.iter().enumerate() {
            let (any, elements) =
                (u8::from(p > 0), array.indexed(index, shift, (offset + i32::from(probe.offset)) << shift));
            for (r, (first, last)) in probe.ranges.iter().enumerate() {
                let x = if r == 0 { any } else { 2 };
                with_mem!(self, [movdqu Rx(x),], elements, []);
                match (first == last, width) {
                    (true, W16) => emit!(self; pcmpeqw Rx(x), Rx(constant)),
                    (true, _) => emit!(self; pcmpeqb Rx(x), Rx(constant)),
                    (false, W16) => emit!(self; paddw Rx(x), Rx(constant); pcmpgtw Rx(x), Rx(constant + 1)),
                    (false, _) => emit!(self; paddb Rx(x), Rx(constant); pcmpgtb Rx(x), Rx(constant + 1)),
                }
                constant += 1 + u8::from(first != last);
                if r > 0 {
                    emit!(self; por Rx(any), xmm2);
                }
            }
            if p > 0 {
                emit!(self; pand xmm0, xmm1);
            }
        }
        emit!(self; pmovmskb r11d, xmm0; test r11d, r11d);
    }

    fn compare_floats(&mut self, a: FloatReg, b: FloatReg) {
        emit!(self; ucomisd Rx(a), Rx(b));
    }
}

impl MacroAssembler for X64 {
    #[inline]
    fn label(&mut self) -> Label {
        self.buffer.label()
    }

    #[inline]
    fn bind(&mut self, label: Label) {
        self.buffer.bind(label);
    }

    fn cold(&mut self, body: impl FnOnce(&mut Self)) {
        assert!(!self.buffer.is_cold(), "cold code has nowhere colder to go");
        self.buffer.switch_section();
        body(self);
        self.buffer.switch_section();
    }

    fn align(&mut self) {
        // One `nop` may carry prefixes, which makes it cheap to run through.
        let mut padding = self.buffer.ops.offset().0.wrapping_neg() % 16;
        while let Some(prefixes) = padding.min(4).checked_sub(1) {
            self.buffer.ops.extend(std::iter::repeat_n(0x66, prefixes).chain([0x90]));
            padding -= prefixes + 1;
        }
    }

    fn data(&mut self, bytes: &[u8]) {
        self.buffer.ops.extend(bytes);
    }

    fn finish(self) -> Option<Assembled> {
        self.buffer.finish()
    }

    fn mov(&mut self, width: Width, to: Reg, from: impl Into<Operand>) {
        self.mov_operand(width, to, from.into());
    }

    fn load_signed(&mut self, width: Width, to: Reg, from: Mem) {
        match width {
            W8 => with_mem!(self, [movsx Rd(to), BYTE], from, []),
            W16 => with_mem!(self, [movsx Rd(to), WORD], from, []),
            W32 => with_mem!(self, [movsxd Rq(to), DWORD], from, []),
            W64 => self.mov(W64, to, from),
        }
    }

    fn mov_u64(&mut self, to: Reg, value: u64) {
        match u32::try_from(value) {
            Ok(short) => self.mov(W32, to, short),
            Err(_) => emit!(self; mov Rq(to), QWORD value as i64),
        }
    }

    fn store(&mut self, width: Width, to: Mem, from: impl Into<Operand>) {
        self.store_operand(width, to, from.into());
    }

    fn lea(&mut self, width: Width, to: Reg, address: Mem) {
        if width == W64 {
            with_mem!(self, [lea Rq(to),], address, [])
        } else {
            with_mem!(self, [lea Rd(to),], address, [])
        }
    }

    fn address_of(&mut self, to: Reg, label: Label) {
        // `lea to, [rip + displacement]`
        self.buffer.ops.extend([0x48 | (to as u8 >> 3) << 2, 0x8D, (to as u8 & 7) << 3 | 5]);
        self.buffer.displacement(label.into());
    }

    fn push(&mut self, from: Reg) {
        emit!(self; push Rq(from));
    }

    fn pop(&mut self, to: Reg) {
        emit!(self; pop Rq(to));
    }

    fn adjust_stack(&mut self, op: Alu) {
        if op == Alu::Add {
            emit!(self; add rsp, DWORD 0)
        } else {
            emit!(self; sub rsp, DWORD 0)
        }
        self.buffer.was_frame_size();
    }

    fn set_frame_size(&mut self, bytes: u32) {
        self.buffer.frame_size = bytes;
    }

    fn swap_bytes(&mut self, to: Reg, from: Reg) {
        emit!(self; mov Rd(to), Rd(from); bswap Rd(to));
    }

    fn leading_zeros(&mut self, to: Reg, from: Reg) {
        // One more bit below them gives `bsr` something to find in a zero.
        emit!(self; lea Rq(to), [Rq(from) + Rq(from) + 1]; bsr Rq(to), Rq(to); neg Rd(to); add Rd(to), 32);
    }

    fn alu(&mut self, op: Alu, width: Width, to: Reg, with: impl Into<Operand>) {
        self.alu_operand(op, width, to, with.into());
    }

    fn checked(&mut self, op: Alu, to: Reg, with: impl Into<Operand>, overflow: impl Into<Target>) {
        self.alu(op, W32, to, with);
        self.jump_if(OVERFLOW, overflow.into());
    }

    fn or_to_memory(&mut self, width: Width, at: Mem, bits: impl Into<Operand>) {
        on_memory!(self, or, width, at, bits.into());
    }

    fn add_to_memory(&mut self, at: Mem, amount: i32) {
        with_mem!(self, [add DWORD], at, [, amount]);
    }

    fn spend(&mut self, at: Mem, amount: u32, overdrawn: impl Into<Target>) {
        with_mem!(self, [sub DWORD], at, [, amount as i32]);
        self.branch_again(Cond::Less, overdrawn);
    }

    fn shift(&mut self, op: Shift, width: Width, to: Reg, count: impl Into<Operand>) {
        self.shift_operand(op, width, to, count.into());
    }

    fn divide(&mut self, width: Width, by: Reg) {
        emit!(self; xor edx, edx);
        if width == W64 { emit!(self; div Rq(by)) } else { emit!(self; div Rd(by)) }
    }

    fn branch(
        &mut self,
        cond: Cond,
        width: Width,
        a: impl Into<Operand>,
        b: impl Into<Operand>,
        to: impl Into<Target>,
    ) {
        self.compare(width, a.into(), b.into());
        self.branch_again(cond, to);
    }

    fn branch_again(&mut self, cond: Cond, to: impl Into<Target>) {
        self.jump_if(cond as u8, to.into());
    }

    fn branch_test(
        &mut self,
        cond: Cond,
        width: Width,
        a: impl Into<Operand>,
        mask: impl Into<Operand>,
        to: impl Into<Target>,
    ) {
        self.test(width, a.into(), mask.into());
        self.branch_again(cond, to);
    }

    fn select(&mut self, cond: Cond, a: Reg, b: impl Into<Operand>, to: Reg, from: Reg) {
        self.compare(W32, a.into(), b.into());
        // `cmovcc to, from`
        let (to, from) = (to as u8, from as u8);
        self.buffer.ops.extend([
            0x48 | (to >> 3) << 2 | from >> 3,
            0x0F,
            0x40 | cond as u8,
            0xC0 | (to & 7) << 3 | from & 7,
        ]);
    }

    fn jump(&mut self, to: impl Into<Target>) {
        let to = self.buffer.shortened(to.into());
        self.buffer.ops.push(if let Target::Near(_) = to { 0xEB } else { 0xE9 });
        self.buffer.displacement(to);
    }

    fn jump_indirect(&mut self, to: impl Into<Operand>) {
        self.transfer(false, to.into());
    }

    fn jump_table(&mut self, index: Reg, targets: &[Label]) {
        // Each entry is the distance from its own end. First: `lea r11, [rip + table]`.
        let (table, i) = (self.label(), index as u8);
        self.buffer.ops.extend([0x4C, 0x8D, 0x1D]);
        self.buffer.displacement(table.into());
        emit!(self; lea r11, [r11 + Rq(i) * 4 + 4]; movsxd Rq(i), DWORD [r11 - 4]; add r11, Rq(i); jmp r11);
        self.bind(table);
        targets.iter().for_each(|&target| self.buffer.displacement(target.into()));
    }

    fn call(&mut self, to: impl Into<Target>) {
        self.buffer.ops.push(0xE8);
        self.buffer.displacement(match to.into() {
            Target::Near(label) => label.into(),
            far => far,
        });
    }

    fn call_indirect(&mut self, to: impl Into<Operand>) {
        self.transfer(true, to.into());
    }

    fn call_function(&mut self, address: usize) {
        emit!(self; mov r11, QWORD address as i64; call r11);
    }

    fn ret(&mut self) {
        emit!(self; ret);
    }

    fn bits_to_float(&mut self, to: FloatReg, from: Reg) {
        emit!(self; movq Rx(to), Rq(from));
    }

    fn float_to_bits(&mut self, width: Width, to: Reg, from: FloatReg) {
        if width == W64 { emit!(self; movq Rq(to), Rx(from)) } else { emit!(self; movd Rd(to), Rx(from)) }
    }

    fn int_to_float(&mut self, width: Width, to: FloatReg, from: Reg) {
        // The conversion keeps the register's upper half, and would wait for whatever last wrote it.
        emit!(self; xorps Rx(to), Rx(to));
        if width == W64 { emit!(self; cvtsi2sd Rx(to), Rq(from)) } else { emit!(self; cvtsi2sd Rx(to), Rd(from)) }
    }

    fn truncate(&mut self, width: Width, to: Reg, from: FloatReg, failure: impl Into<Target>) {
        self.convert_to_int(width, to, from);
        // Failure gives the most negative integer, the only one that overflows here.
        self.compare(width, to.into(), Operand::Imm(1));
        self.jump_if(OVERFLOW, failure.into());
    }

    fn float(&mut self, op: FloatOp, to: FloatReg, with: FloatReg) {
        match op {
            FloatOp::Move if to == with => {}
            FloatOp::Move => emit!(self; movaps Rx(to), Rx(with)),
            FloatOp::Add => emit!(self; addsd Rx(to), Rx(with)),
            FloatOp::Sub => emit!(self; subsd Rx(to), Rx(with)),
            FloatOp::Mul => emit!(self; mulsd Rx(to), Rx(with)),
            FloatOp::Div => emit!(self; divsd Rx(to), Rx(with)),
            FloatOp::Sqrt => emit!(self; sqrtsd Rx(to), Rx(with)),
            FloatOp::FromSingle => emit!(self; cvtss2sd Rx(to), Rx(with)),
            FloatOp::ToSingle => emit!(self; cvtsd2ss Rx(to), Rx(with)),
        }
    }

    fn load_float(&mut self, width: Width, to: FloatReg, from: Mem) {
        if width == W64 {
            with_mem!(self, [movsd Rx(to), QWORD], from, [])
        } else {
            with_mem!(self, [movss Rx(to), DWORD], from, [])
        }
    }

    fn store_float(&mut self, width: Width, to: Mem, from: FloatReg) {
        if width == W64 {
            with_mem!(self, [movsd QWORD], to, [, Rx(from)])
        } else {
            with_mem!(self, [movss DWORD], to, [, Rx(from)])
        }
    }

    fn can_round() -> bool {
        is_x86_feature_detected!("sse4.1")
    }

    fn round(&mut self, rounding: Rounding, to: FloatReg, from: FloatReg) {
        const QUIETLY: i8 = 8;
        self.float(FloatOp::Move, to, from);
        emit!(self; roundsd Rx(to), Rx(to), QUIETLY | rounding as i8);
    }

    fn branch_float(&mut self, cond: FloatCond, when: bool, a: FloatReg, b: FloatReg, to: impl Into<Target>) {
        // NaN compares as below and equal, and sets parity. So only "above" needs no second test.
        let (to, is_swapped) = (to.into(), matches!(cond, FloatCond::Less | FloatCond::LessEq));
        if is_swapped {
            self.compare_floats(b, a)
        } else {
            self.compare_floats(a, b)
        }
        match cond {
            FloatCond::Less | FloatCond::Greater => self.branch_again(Cond::Above.when(when), to),
            FloatCond::LessEq | FloatCond::GreaterEq => self.branch_again(Cond::AboveEq.when(when), to),
            FloatCond::Eq => {
                let next = self.label();
                self.jump_if(PARITY, if when { next.near() } else { to });
                self.branch_again(Cond::Eq.when(when), to);
                self.bind(next);
            }
        }
    }

    fn scan(&mut self, width: Width, array: Reg, index: Reg, end: Reg, probes: &[Probe], found: Label) {
        let (lanes, i) = (if width == W16 { 8 } else { 16 }, index as u8);
        let [hit, test, done] = [(); 3].map(|()| self.label());
        self.branch(Cond::Below, W64, end, lanes, done);
        self.load_probe_constants(width, probes);
        self.jump(test);
        self.bind(hit);
        emit!(self; bsf r11d, r11d);
        if width == W16 {
            emit!(self; shr r11d, 1);
        }
        emit!(self; add Rq(i), r11);
        self.jump(found);

        let block = self.here();
        self.probe_block(width, array, index, 0, probes);
        self.branch_again(Cond::Ne, hit);
        emit!(self; add Rq(i), lanes);
        self.bind(test);
        emit!(self; lea r11, [Rq(i) + lanes]; cmp r11, Rq(end));
        self.branch_again(Cond::BelowEq, block);
        // The last block overlaps elements that were passed, so only the lack of a hit tells anything.
        self.probe_block(width, array, end, -lanes, probes);
        self.branch_again(Cond::Ne, done.near());
        self.mov(W64, index, end);
        self.bind(done);
    }
}
