//! Tests: deciding them from what is known, guarding and branching on the others, and learning from their outcomes.

use super::{Builder, State};
use crate::optimizer::ir::{BlockId, NodeId, Op, Test};
use crate::optimizer::types::{Repr, Type};
use hemi_asm::{Cond, FloatCond};
use hemi_vm::Value;
use hemi_vm::abi::{Assumption, ExitReason};

/// A test of some values, and the outcome that is asked about.
#[derive(Clone, Copy)]
pub(super) struct Condition {
    test: Test,
    inputs: [NodeId; 2],
    when: bool,
}

impl Test {
    pub(super) fn of(self, inputs: &[NodeId]) -> Condition {
        Condition {
            test: self,
            inputs: [0, 1].map(|index| inputs.get(index).copied().unwrap_or(NodeId::NONE)),
            when: true,
        }
    }
}

impl Condition {
    pub(super) fn when(self, when: bool) -> Condition {
        Condition { when: self.when == when, ..self }
    }
}

impl std::ops::Not for Condition {
    type Output = Condition;

    fn not(self) -> Condition {
        self.when(false)
    }
}

pub(super) fn is(value: NodeId, ty: Type) -> Condition {
    Test::Is(ty).of(&[value])
}

pub(super) fn compare(a: NodeId, cond: Cond, b: NodeId) -> Condition {
    Test::Int(cond).of(&[a, b])
}

impl Builder<'_> {
    /// Gives each comparison one spelling, so that its outcome is found again.
    fn normalize(&self, mut condition: Condition) -> Condition {
        condition.inputs =
            condition.inputs.map(|input| if input == NodeId::NONE { input } else { self.resolve(input) });
        let [a, b] = condition.inputs;
        match condition.test {
            Test::Int(cond) if self.graph.constant(a).is_some() && self.graph.constant(b).is_none() => {
                self.normalize(compare(b, cond.swapped(), a).when(condition.when))
            }
            Test::Int(cond) if cond as u8 & 1 != 0 => compare(a, cond.when(false), b).when(!condition.when),
            Test::Same | Test::StrictlyEqual if self.graph.constant(a).is_some() => {
                Condition { inputs: [b, a], ..condition }
            }
            _ => condition,
        }
    }

    /// Whether the condition holds, if that is known.
    pub(super) fn decide(&self, condition: Condition) -> Option<bool> {
        let Condition { test, inputs, when } = self.normalize(condition);
        let recalled = || Some(self.word_of(self.recall(Op::Guard(test, true), &inputs)?)? != 0);
        Some(self.evaluate(test, inputs).or_else(recalled)? == when)
    }

    fn evaluate(&self, test: Test, [a, b]: [NodeId; 2]) -> Option<bool> {
        let both = || self.graph.constant(a).zip(self.graph.constant(b));
        let among =
            |yes: Type, no: Type| Some(self.type_of(a)).and_then(|ty| (ty.is(yes) || ty.is(no)).then(|| ty.is(yes)));
        match test {
            Test::Int(cond) => match (both(), self.word_of(b).map(|word| word as i32)) {
                (Some((a, b)), _) => Some(cond.holds(a as i32, b as i32)),
                _ if a == b => Some(cond.holds(0, 0)),
                (_, Some(..=0)) if cond == Cond::Less && self.type_of(a).is(Type::NATURAL) => Some(false),
                _ if cond == Cond::Below => self.is_in_bounds(a, b).then_some(true),
                _ => None,
            },
            Test::Float(cond) => both().map(|(a, b)| (f64::from_bits(a), f64::from_bits(b))).map(|(a, b)| match cond {
                FloatCond::Eq => a == b,
                FloatCond::Less => a < b,
                FloatCond::LessEq => a <= b,
                FloatCond::Greater => a > b,
                FloatCond::GreaterEq => a >= b,
            }),
            Test::Same if a == b => Some(true),
            Test::Same => {
                let is_fresh = self.is_virtual(a) || self.is_virtual(b);
                (is_fresh || both().is_some() || !self.type_of(a).intersects(self.type_of(b))).then_some(false)
            }
            Test::AnyBits(bits) => self.word_of(a).map(|word| word & bits != 0),
            Test::Among(words) => self.word_of(a).map(|word| words.contains(&word)),
            Test::Is(ty) => among(ty, !ty),
            Test::Truthy => {
                self.value_of(a).map(|value| value.to_boolean(self.vm)).or_else(|| among(Type::TRUTHY, Type::FALSY))
            }
            Test::StrictlyEqual | Test::EqualsAtom | Test::Valid | Test::Interrupted => None,
        }
    }

    fn is_in_bounds(&self, index: NodeId, length: NodeId) -> bool {
        let greatest = self.upper_bound(index).zip(self.word_of(length));
        greatest.is_some_and(|(greatest, length)| greatest < length)
            || (self.type_of(index).is(Type::NATURAL) && self.decide(compare(index, Cond::Less, length)) == Some(true))
    }

    /// Notes that the condition holds from `block` on.
    pub(super) fn learn(&mut self, block: BlockId, condition: Condition) {
        let Condition { test, inputs: [a, b], when } = condition;
        let outcome = self.word(when.into());
        let mut equal = NodeId::NONE;
        let ty = match (test, when) {
            (Test::Is(ty), true) => ty,
            (Test::Is(ty), false) => !ty,
            (Test::Truthy, true) => !Type::FALSY,
            (Test::Truthy, false) => !Type::TRUTHY,
            (Test::Same | Test::Int(Cond::Eq), true) if self.repr(a) == self.repr(b) => {
                equal = if self.graph.constant(b).is_some() { b } else { equal };
                self.type_of(b)
            }
            (Test::Int(Cond::Less | Cond::LessEq), false) | (Test::Int(Cond::Below), true)
                if self.repr(a) == Repr::Int32 && self.type_of(b).is(Type::NATURAL) =>
            {
                Type::NATURAL
            }
            _ => Type::ANY,
        };
        if !matches!(test, Test::Is(_)) {
            self.remember(block, Op::Guard(test, true), &[a, b], outcome);
        }
        if a != NodeId::NONE {
            self.add_fact(block, a, ty, equal);
        }
    }

    /// With real inputs, and the type of the first.
    fn prepare(&mut self, condition: Condition) -> (Condition, (Repr, Type)) {
        let mut condition = self.normalize(condition);
        if let Test::Is(_) = condition.test {
            condition.inputs[0] = self.tagged(condition.inputs[0]);
        }
        let [a, b, _] = self.real_inputs(&condition.inputs);
        condition.inputs = [a, b];
        (condition, (Repr::None, if a == NodeId::NONE { Type::empty() } else { self.type_of(a) }))
    }

    /// Exits unless the condition holds. Gives the block from which it is known to.
    pub(super) fn guard(&mut self, condition: Condition, reason: ExitReason) -> BlockId {
        match self.decide(condition) {
            Some(true) => {}
            Some(false) => self.exit(reason),
            None => {
                let (condition @ Condition { test, inputs: [a, b], when }, known) = self.prepare(condition);
                let node = self.hoisted(Op::Guard(test, when), [a, b, NodeId::NONE], known, Some(reason));
                if test != Test::Interrupted {
                    self.learn(self.graph[node].block, condition);
                }
                return self.graph[node].block;
            }
        }
        self.state.block
    }

    pub(super) fn exit(&mut self, reason: ExitReason) {
        self.effect(Op::Exit, &[], (Repr::None, Type::empty()), Some(reason));
        self.state.is_dead = true;
    }

    /// Builds `arm`, which must end in a jump, for when the condition holds. What follows is for when it does not.
    pub(super) fn branch(&mut self, condition: Condition, arm: impl FnOnce(&mut Self)) {
        match self.decide(condition) {
            _ if self.state.is_dead => {}
            Some(true) => arm(self),
            Some(false) => {}
            None => {
                let (condition, known) = self.prepare(condition);
                self.effect(Op::Branch(condition.test, condition.when), &condition.inputs, known, None);
                let (from, other, snapshot) = (self.state.block, self.state.clone(), self.snapshot);
                self.start_block(&[from]);
                self.learn(self.state.block, condition);
                arm(self);
                debug_assert!(self.state.is_dead);
                self.state = other;
                self.start_block(&[from]);
                self.learn(self.state.block, !condition);
                self.snapshot = snapshot;
            }
        }
    }

    /// Goes on only if the condition holds: a guard, unless it is part of an `attempt`.
    pub(super) fn check(&mut self, condition: Condition, reason: ExitReason) -> BlockId {
        if self.misses.is_none() {
            return self.guard(condition, reason);
        }
        self.branch(!condition, |builder| {
            let state = builder.take_state();
            builder.misses.get_or_insert_default().push(state);
        });
        self.state.block
    }

    pub(super) fn check_type(&mut self, value: NodeId, ty: Type) {
        self.check(is(value, ty), ExitReason::WrongType);
    }

    /// Builds `body`, which must finish the instruction. What follows is for when one of its checks fails.
    pub(super) fn attempt(&mut self, body: impl FnOnce(&mut Self)) {
        if self.state.is_dead {
            return;
        }
        let outer = self.misses.replace(Vec::new());
        body(self);
        let misses: Vec<State> = std::mem::replace(&mut self.misses, outer).unwrap_or_default();
        debug_assert!(self.state.is_dead);
        self.merge(misses, self.frame().offset);
    }

    /// An `attempt` if it `may_fail`. Otherwise its checks are those of the code around it, and nothing follows.
    pub(super) fn speculate(&mut self, may_fail: bool, body: impl FnOnce(&mut Self)) {
        match may_fail {
            _ if self.state.is_dead => {}
            true => self.attempt(body),
            false => body(self),
        }
    }

    /// Relies on something that the VM watches.
    pub(super) fn assume(&mut self, assumptions: impl IntoIterator<Item = Assumption>) {
        let before = self.assumptions.len();
        self.assumptions.extend(assumptions);
        for assumption in &self.assumptions[before..] {
            match *assumption {
                Assumption::Property(prototype, name) => self.pinned.extend([prototype, name]),
                Assumption::Prototype(cell) | Assumption::GlobalValue(cell) | Assumption::GlobalCell(cell) => {
                    self.pinned.push(cell)
                }
                _ => {}
            }
        }
        if self.assumptions.len() > before {
            self.guard(Test::Valid.of(&[]), ExitReason::Invalidated);
        }
    }

    pub(super) fn is_same(&mut self, value: NodeId, constant: Value) -> Condition {
        let constant = self.constant(constant);
        Test::Same.of(&[self.tagged(value), constant])
    }

    pub(super) fn is_word(&mut self, value: NodeId, word: u32) -> Condition {
        compare(value, Cond::Eq, self.word(word))
    }
}
