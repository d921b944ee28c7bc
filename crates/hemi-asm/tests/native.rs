//! Runs small generated functions.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use hemi_asm::Width::{W8, W16, W32, W64};
use hemi_asm::{Alu, Cond, Features, FloatCond, FloatReg, MacroAssembler, Native, Reg, Shift};

/// Calls the code that `body` emits with two arguments, on a processor with and without the extensions.
fn run(a: u64, b: u64, body: impl Fn(&mut Native)) -> u64 {
    let [plain, extended] = [Native::with_features(Features { bmi2: false }), Native::default()].map(|mut asm| {
        body(&mut asm);
        asm.ret();
        let assembled = asm.finish().unwrap();
        // SAFETY: each test emits a C function of two integers.
        unsafe { std::mem::transmute::<usize, extern "C" fn(u64, u64) -> u64>(assembled.code.range().start)(a, b) }
    });
    assert_eq!(plain, extended);
    plain
}

#[test]
fn every_form_of_address_reaches_its_byte() {
    let bytes: Vec<u8> = (0..=255).collect();
    for base in [Reg::S0, Reg::S1, Reg::S2, Reg::S3, Reg::A2] {
        for offset in [0, 5, 200] {
            let indexed = (0..4).map(|shift| (base.indexed(Reg::A1, shift, offset), 3 << shift));
            for (mem, scaled) in indexed.chain([(base.at(offset), 0)]) {
                let found = run(bytes.as_ptr() as u64, 3, |asm| {
                    asm.push(base);
                    asm.mov(W64, base, Reg::A0);
                    asm.mov(W8, Reg::Ret, mem);
                    asm.pop(base);
                });
                assert_eq!(found, offset as u64 + scaled, "{mem:?}");
            }
        }
    }
}

#[test]
fn narrow_stores_leave_their_neighbours() {
    let mut word = u64::MAX;
    run(&raw mut word as u64, 0x1234, |asm| {
        asm.store(W8, Reg::A0.at(0), Reg::A1);
        asm.store(W16, Reg::A0.at(2), 7);
        asm.mov(W32, Reg::Ret, 0);
    });
    assert_eq!(word, 0xFFFF_FFFF_0007_FF34);
}

#[test]
fn shifts_take_their_count_from_any_register() {
    for (value, count) in [(Reg::A3, Reg::A2), (Reg::A2, Reg::A3), (Reg::A4, Reg::A5)] {
        let shifted = run(0x8000_0000, 33, |asm| {
            asm.mov(W64, value, Reg::A0);
            asm.mov(W64, count, Reg::A1);
            asm.shift(Shift::RightSigned, W32, value, count);
            asm.mov(W64, Reg::Ret, value);
        });
        assert_eq!(shifted, 0xC000_0000);
    }
}

#[test]
fn jump_tables_reach_both_sections() {
    let pick = |index| {
        run(index, 0, |asm| {
            let (hot, cold, end) = (asm.label(), asm.label(), asm.label());
            asm.jump_table(Reg::A0, &[hot, cold]);
            asm.cold(|asm| {
                asm.bind(cold);
                asm.mov(W32, Reg::Ret, 20);
                asm.jump(end);
            });
            asm.bind(hot);
            asm.mov(W32, Reg::Ret, 10);
            asm.bind(end);
            asm.alu(Alu::Add, W32, Reg::Ret, 1);
        })
    };
    assert_eq!([pick(0), pick(1)], [11, 21]);
}

#[test]
fn comparisons_with_nan_are_false() {
    let conditions = [FloatCond::Eq, FloatCond::Less, FloatCond::LessEq, FloatCond::Greater, FloatCond::GreaterEq];
    for (a, b) in [(1.0, 2.0), (2.0, 2.0), (3.0, 2.0), (f64::NAN, 2.0)] {
        for (cond, holds) in conditions.into_iter().zip([a == b, a < b, a <= b, a > b, a >= b]) {
            for when in [false, true] {
                let jumped = run(f64::to_bits(a), f64::to_bits(b), |asm| {
                    let end = asm.label();
                    asm.bits_to_float(FloatReg::new(0), Reg::A0);
                    asm.bits_to_float(FloatReg::new(1), Reg::A1);
                    asm.mov(W32, Reg::Ret, 1);
                    asm.branch_float(cond, when, FloatReg::new(0), FloatReg::new(1), end.near());
                    asm.mov(W32, Reg::Ret, 0);
                    asm.bind(end);
                });
                assert_eq!(jumped == 1, holds == when, "{a} {cond:?} {b}");
            }
        }
    }
    assert_eq!([Cond::Less.when(false), Cond::Above.when(false)], [Cond::GreaterEq, Cond::BelowEq]);
}
