//! The tests of guards and branches.

use super::Generator;
use super::registers::Location;
use crate::emit::*;
use crate::optimizer::ir::{NodeId, Op, Test};
use crate::optimizer::types::Type;
use hemi_asm::Reg::T1;
use hemi_asm::Width::{W8, W32, W64};
use hemi_asm::{Cond, Label, MacroAssembler, Operand, Reg, Width};
use hemi_vm::abi::Status;
use hemi_vm::{JsString, Kind, Value};

/// The two ways out of a test, one of which is to fall through to `next`.
#[derive(Clone, Copy)]
struct Ways {
    when: bool,
    target: Label,
    next: Label,
}

impl Ways {
    fn on(self, outcome: bool) -> Label {
        if outcome == self.when { self.target } else { self.next }
    }
}

impl<M: MacroAssembler> Generator<'_, M> {
    /// Makes a load an operand of the test after it, if nothing else uses it.
    pub(super) fn try_to_fuse(&mut self, load: NodeId, next: NodeId) -> bool {
        let (Op::Load(field), Op::Guard(test, _) | Op::Branch(test, _)) = (self.graph[load].op, self.graph[next].op)
        else {
            return false;
        };
        let [a, b, _] = self.graph[next].inputs;
        let can_fuse = match (test, field.width) {
            (Test::Int(_), W32) | (Test::Same, W64) => a == load || b == load,
            (Test::Int(Cond::Eq), W8) => a == load && self.graph.constant(b).is_some_and(|bits| bits < 128),
            (Test::AnyBits(bits), _) => a == load && bits < 128,
            _ => false,
        };
        if can_fuse && self.liveness.use_counts[load.index()] == 1 {
            self.fused = Some((load, self.address(load, field.offset), field.width));
        }
        self.fused.is_some()
    }

    /// `way` gives the outcome to jump on, and where to. It is asked once the inputs are in their registers.
    pub(super) fn test(&mut self, node: NodeId, test: Test, way: impl FnOnce(&mut Self) -> (bool, Label)) {
        let ways = |generator: &mut Self| {
            let (when, target) = way(generator);
            Ways { when, target, next: generator.asm.label() }
        };
        let known = self.graph[node].ty;
        let ways = match test {
            Test::Int(cond) => self.compare(node, cond, W32, ways),
            Test::Same => self.compare(node, Cond::Eq, W64, ways),
            Test::Float(cond) => {
                let (a, b, ways) = (self.float_reg(node, 0), self.float_reg(node, 1), ways(self));
                self.asm.branch_float(cond, ways.when, a, b, ways.target);
                ways
            }
            Test::AnyBits(bits) => {
                let (value, ways) = (self.operand(node, 0, W32), ways(self));
                self.asm.branch_test(
                    Cond::Ne.when(ways.when),
                    if bits < 128 { W8 } else { W32 },
                    value,
                    bits,
                    ways.target,
                );
                ways
            }
            Test::Among(words) => {
                let (value, ways) = (self.reg(node, 0), ways(self));
                let mut words = words.into_iter().filter(|&word| word != 0).peekable();
                while let Some(word) = words.next() {
                    let (when, to) =
                        if words.peek().is_some() { (true, ways.on(true)) } else { (ways.when, ways.target) };
                    self.asm.branch(Cond::Eq.when(when), W32, value, word, to);
                }
                ways
            }
            Test::Is(ty) => {
                let (value, ways) = (self.reg(node, 0), ways(self));
                has_type(&mut self.asm, value, ty, known, ways);
                ways
            }
            Test::Truthy => {
                let (value, ways) = (self.reg(node, 0), ways(self));
                self.is_truthy(value, known, ways);
                ways
            }
            Test::StrictlyEqual | Test::EqualsAtom => self.strictly_equal(node, known, test == Test::EqualsAtom, ways),
            Test::Valid => {
                let (ways, flag) = (ways(self), self.status_field(Status::IS_INVALID));
                self.asm.branch(Cond::Eq.when(ways.when), W8, flag, 0, ways.target);
                ways
            }
            Test::Interrupted => {
                let ways = ways(self);
                self.asm.if_interrupted(ways.when, ways.target);
                ways
            }
        };
        self.asm.bind(ways.next);
    }

    fn compare(&mut self, node: NodeId, cond: Cond, width: Width, ways: impl FnOnce(&mut Self) -> Ways) -> Ways {
        let fused = self.fused.map(|(load, _, width)| (load == self.input(node, 0), width));
        let is_second_constant = self.graph.constant(self.input(node, 1)).is_some();
        let (a, b) = match fused {
            Some((true, _)) => (self.operand(node, 0, width), self.reg_or_imm(node, 1, width)),
            _ if is_second_constant => (self.operand(node, 0, width), self.reg_or_imm(node, 1, width)),
            _ => (self.reg(node, 0).into(), self.operand(node, 1, width)),
        };
        let ways = ways(self);
        self.asm.branch(cond.when(ways.when), fused.map_or(width, |it| it.1), a, b, ways.target);
        ways
    }

    fn is_truthy(&mut self, value: Reg, known: Type, ways: Ways) {
        let (asm, stub) = (&mut self.asm, self.stubs.truthy);
        if known.is(Type::STRING) {
            asm.mov(W32, SCRATCH, value);
            return asm.branch(Cond::Ne.when(ways.when), W32, field(SCRATCH, JsString::LEN), 0, ways.target);
        }
        if !known.is(Type::CONSTANTS | Type::OBJECT) {
            let (other, decided) = (asm.label(), asm.label());
            asm.if_tag(false, value, 0, other);
            asm.cold(|asm| {
                asm.bind(other);
                asm.mov(W32, SCRATCH, value);
                asm.branch(Cond::AboveEq, W64, value, TAG, decided.near());
                asm.mov(W64, T1, value);
                asm.call(stub);
                asm.bind(decided);
                asm.branch(Cond::Ne.when(ways.when), W32, SCRATCH, 0, ways.target);
                asm.jump(ways.next);
            });
        }
        // `true` and objects lie above the other constants.
        asm.branch(Cond::AboveEq.when(ways.when), W32, value, imm(Value::TRUE), ways.target);
    }

    fn strictly_equal(
        &mut self,
        node: NodeId,
        known: Type,
        is_atom: bool,
        ways: impl FnOnce(&mut Self) -> Ways,
    ) -> Ways {
        let (a, constant) = (self.reg(node, 0), self.graph.constant(self.input(node, 1)).map(Value::from_bits));
        let b = constant.map_or_else(|| Location::General(self.reg(node, 1)), |it| Location::Constant(it.bits()));
        let (ways, stub) = (ways(self), self.stubs.strictly_equal[usize::from(self.holds_floats())]);
        let (is_string, asm) =
            (known.is(Type::STRING) || self.graph[self.input(node, 1)].ty.is(Type::STRING), &mut self.asm);
        let ask_stub = |asm: &mut M| {
            asm.mov(W64, SCRATCH, a);
            Location::General(T1).copy_from(asm, b);
            asm.call(stub);
            asm.branch(Cond::Eq.when(ways.when), W32, SCRATCH, imm(Value::TRUE), ways.target);
        };
        let (unusual, other_string) = (asm.label(), asm.label());
        match (constant.and_then(Value::as_int), b) {
            (Some(int), _) => {
                asm.unless_int(a, unusual);
                asm.branch(Cond::Eq.when(ways.when), W32, a, int, ways.target);
            }
            _ if is_atom => {
                Location::General(T1).copy_from(asm, b);
                asm.branch(Cond::Eq, W64, a, T1, ways.on(true));
                if !known.is(Type::STRING) {
                    asm.if_tag(false, a, Value::STRING_TAG, ways.on(false));
                }
                asm.mov(W32, SCRATCH, a);
                asm.if_kind(Cond::Ne, SCRATCH, Kind::Atom, other_string);
                if !ways.when {
                    asm.jump(ways.target);
                }
                asm.cold(|asm| {
                    asm.bind(other_string);
                    asm.mov(W32, T1, T1);
                    asm.mov(W32, SCRATCH, field(SCRATCH, JsString::LEN));
                    asm.branch(Cond::Ne, W32, SCRATCH, field(T1, JsString::LEN), ways.on(false));
                    asm.jump(unusual);
                });
            }
            (_, Location::General(b)) if !is_string => {
                let by_bits = asm.label();
                asm.if_tag(true, a, 0, by_bits.near());
                asm.unless_ints(a, b, unusual);
                asm.bind(by_bits);
                asm.branch(Cond::Eq.when(ways.when), W64, a, Operand::Reg(b), ways.target);
            }
            _ => ask_stub(asm),
        }
        asm.cold(|asm| {
            asm.bind(unusual);
            ask_stub(asm);
            asm.jump(ways.next);
        });
        ways
    }
}

fn has_type(asm: &mut impl MacroAssembler, value: Reg, ty: Type, known: Type, ways: Ways) {
    let Ways { when, target, .. } = ways;
    match ty {
        Type::INT32 => asm.branch(Cond::AboveEq.when(when), W64, value, TAG, target),
        Type::NUMBER => asm.if_number(when, value, target),
        Type::STRING => asm.if_tag(when, value, Value::STRING_TAG, target),
        Type::SYMBOL => asm.if_tag(when, value, Value::SYMBOL_TAG, target),
        Type::BIGINT => asm.if_tag(when, value, Value::BIGINT_TAG, target),
        Type::OBJECT => asm.if_object(when, value, target),
        Type::UNSET => asm.branch(Cond::BelowEq.when(when), W64, value, imm(Value::UNDEFINED), target),
        _ if ty.is(Type::CONSTANTS) => {
            let first = ty.bits().trailing_zeros() as i32;
            if ty.bits().is_power_of_two() {
                return asm.branch(Cond::Eq.when(when), W64, value, first, target);
            }
            asm.lea(W64, SCRATCH, value.at(-first));
            asm.branch(Cond::BelowEq.when(when), W64, SCRATCH, 1, target);
        }
        Type::ARRAY | Type::FUNCTION => {
            if known.intersects(Type::NUMBER) {
                asm.if_number(true, value, ways.on(false));
            }
            let (cond, kind) =
                if ty == Type::ARRAY { (Cond::Eq, Kind::Array) } else { (Cond::AboveEq, Kind::CallableProxy) };
            asm.mov(W32, SCRATCH, value);
            asm.if_kind(cond.when(when), SCRATCH, kind, target);
        }
        _ => {
            debug_assert_eq!(ty, Type::NULL | Type::ARRAY | Type::OTHER_OBJECT);
            asm.branch(Cond::Eq, W64, value, imm(Value::NULL), ways.on(true));
            asm.if_object(false, value, ways.on(false));
            asm.if_kind(Cond::Below.when(when), value, Kind::CallableProxy, target);
        }
    }
}
