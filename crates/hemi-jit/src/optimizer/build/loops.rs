//! Loops: their parameters, and what may be hoisted out of them.
//!
//! A header is built on the hope that the loop writes no memory, allocates no virtual cell, and keeps each variable's
//! type. Its back edges then correct [`LoopFacts`], and if they had to, the function is walked again.
//!
//! Entry in the middle of a loop, from baseline code or on resuming a generator, walks the rest of that iteration as
//! straight code. So every loop in the graph has one way in.

use super::nodes::padded;
use super::{Builder, HOPEFUL_WALKS, State};
use crate::optimizer::ir::{BlockId, Class, NodeId, Op, Test};
use crate::optimizer::types::{Repr, Type};
use hashbrown::HashMap;
use hemi_bytecode::{Insn, Reg};
use hemi_vm::abi::ExitReason;
use std::rc::Rc;

#[derive(Clone, Default)]
pub(super) struct LoopFacts {
    /// A bit for each class.
    writes: u32,
    touches_virtuals: bool,
    variables: HashMap<Reg, Variable>,
}

#[derive(Clone, Copy, Default)]
struct Variable {
    /// What back edges have brought.
    ty: Type,
    /// The kind of number that the loop treats it as, which is worth checking for on the way in.
    guess: Option<Type>,
}

pub(super) struct Loop {
    key: (u64, u32),
    preheader: BlockId,
    /// At the header, with its parameters.
    state: State,
    /// The versions of memory before the loop.
    versions: [u32; Class::COUNT],
    snapshot: u32,
    /// Whether no check that was moved out of the loop has failed.
    may_speculate: bool,
    parameters: Vec<(Reg, NodeId)>,
}

impl Builder<'_> {
    /// The furthest place to put a node whose inputs are ready in `floor`, and the snapshot there.
    pub(super) fn preheader_for(&self, floor: BlockId, class: Class, exits: bool) -> Option<(BlockId, u32)> {
        let class = usize::from(class.0);
        let is_invariant = |it: &&Loop| floor <= it.preheader && it.versions[class] == self.state.versions[class];
        let allows = |it: &&Loop| it.may_speculate || !exits;
        self.loops.iter().rev().take_while(is_invariant).take_while(allows).last().map(|it| (it.preheader, it.snapshot))
    }

    pub(super) fn walk_loop(&mut self, header: u32, back_edge: u32) {
        if self.frame().pending.range(header..=back_edge).any(|(&offset, _)| offset > header) {
            self.walk(header, back_edge);
        }
        self.arrive(header);
        if !self.state.is_dead {
            self.begin_loop(header, back_edge);
            self.walk(header, back_edge);
            self.loops.pop();
        }
    }

    fn assigned_registers(&self, header: u32, back_edge: u32) -> Vec<bool> {
        let (frame, liveness) = (self.frame(), &self.frame().analysis.liveness);
        let mut assigned = vec![false; frame.code.register_count as usize];
        for (_, insn) in &liveness.instructions[liveness.index(header)..=liveness.index(back_edge)] {
            // These change their subject only on the way out.
            let kept = match insn {
                Insn::IteratorStep(op) => op.iterator.0..op.iterator.0 + 1,
                Insn::IteratorClose(op) => op.iterator.0..op.iterator.0 + 2,
                Insn::CallRuntime(_) => Reg::SCOPE.0..u16::MAX,
                _ => 0..0,
            };
            insn.registers(frame.code)
                .1
                .iter()
                .filter(|reg| !kept.contains(&reg.0))
                .for_each(|reg| assigned[usize::from(reg.0)] = true);
        }
        assigned
    }

    fn begin_loop(&mut self, header: u32, back_edge: u32) {
        let (key, is_hopeless) = ((self.frame().path, header), self.lessons.walks >= HOPEFUL_WALKS);
        let facts = self.lessons.loops.get(&key).cloned().unwrap_or_default();
        let blame = self.frame().feedback.observation(self.vm, back_edge);
        let may_speculate = blame.exits(self.vm) == 0;
        self.drop_dead(header);
        while let Some(&(id, _)) = self.state.virtuals.first().filter(|_| facts.touches_virtuals || is_hopeless) {
            self.materialize(id);
        }
        let assigned = self.assigned_registers(header, back_edge);
        let varies = |reg: &Reg| is_hopeless || assigned[usize::from(reg.0)] || facts.variables.contains_key(reg);
        let is_wanted = |reg: &Reg| *reg != Reg::CALLEE && self.frame().is_live(header, *reg);
        let variables: Vec<Reg> = self.frame().registers().filter(varies).filter(is_wanted).collect();
        for &reg in &variables {
            let value = self.get(reg);
            self.materialize(value);
        }

        let (snapshot, mut entries) = (self.new_snapshot(blame, false), Vec::new());
        self.snapshot = Some(snapshot);
        for reg in variables {
            let (value, variable) = (self.get(reg), facts.variables.get(&reg).copied().unwrap_or_default());
            let sampled =
                self.samples.get(&value).map(|&sample| Type::of(self.vm, sample)).filter(|ty| ty.is(Type::NUMBER));
            let guess = variable.guess.or(sampled).map(|ty| ty | variable.ty).filter(|ty| ty.is(Type::NUMBER));
            if let Some(guess) = guess.filter(|_| may_speculate && self.repr(value) == Repr::Tagged) {
                let guess = if guess.is(Type::INT32) { Type::INT32 } else { Type::NUMBER };
                if self.type_of(value).intersects(guess) {
                    self.guard(super::checks::is(value, guess), ExitReason::WrongType);
                }
            }
            let (repr, ty) = match self.type_of(value) | variable.ty {
                _ if is_hopeless => (Repr::Tagged, Type::ANY),
                ty if ty.is(Type::INT32) => (Repr::Int32, ty),
                ty if ty.is(Type::NUMBER) => (Repr::Float64, Type::NUMBER),
                ty => (Repr::Tagged, ty | Type::VALUE),
            };
            entries.push((reg, self.convert(value, repr), (repr, ty)));
        }

        let (preheader, versions) = (self.state.block, self.state.versions);
        self.graph[preheader].arguments = entries.iter().map(|entry| entry.1).collect();
        self.act(Op::Jump, &[]);
        self.start_block(&[preheader]);
        let mut parameters = Vec::new();
        for (reg, _, result) in entries {
            let parameter = self.new_node(Op::BlockParameter, padded(&[]), result, self.state.block);
            self.graph[self.state.block].parameters.push(parameter);
            self.set(reg, parameter);
            parameters.push((reg, parameter));
        }
        (1..Class::COUNT as u8)
            .filter(|class| is_hopeless || facts.writes >> class & 1 != 0)
            .for_each(|class| self.clobber(Class(class)));
        self.loops.push(Loop {
            key,
            preheader,
            state: self.state.clone(),
            versions,
            snapshot,
            may_speculate,
            parameters,
        });
    }

    pub(super) fn back_edge(&mut self, header: u32) {
        let key = (self.frame().path, header);
        let Some(index) = self.loops.iter().rposition(|it| it.key == key) else {
            // The end of an iteration that was entered in its middle.
            let state = self.take_state();
            return self.frame_mut().pending.entry(header).or_default().push(state);
        };
        self.guard(!Test::Interrupted.of(&[]), ExitReason::Interrupt);
        let parameters = self.loops[index].parameters.clone();
        let values: Vec<_> = parameters.iter().map(|&(reg, _)| self.get(reg)).collect();
        let values: Vec<_> = values.into_iter().map(|value| self.materialize(value)).collect();
        let mut facts = self.lessons.loops.remove(&key).unwrap_or_default();
        let mut was_wrong = self.correct_memory(index, &mut facts);
        for (&(reg, parameter), &value) in parameters.iter().zip(&values) {
            let (ty, used_as, assumed) = (self.type_of(value), self.type_of(parameter), self.graph[parameter].ty);
            let variable = facts.variables.entry(reg).or_default();
            if !ty.is(assumed) {
                variable.ty |= ty;
                was_wrong = true;
            } else if !assumed.is(Type::NUMBER)
                && (ty | used_as | variable.ty).is(Type::NUMBER)
                && variable.guess.is_none()
            {
                variable.guess = Some(used_as);
                was_wrong |= self.lessons.walks + 2 < HOPEFUL_WALKS;
            }
        }
        self.lessons.loops.insert(key, facts);
        self.must_restart |= was_wrong;
        if !self.must_restart {
            let arguments = parameters
                .iter()
                .zip(values)
                .map(|(&(_, parameter), value)| self.convert(value, self.repr(parameter)))
                .collect();
            let (from, header) = (self.state.block, self.loops[index].state.block);
            self.act(Op::Jump, &[]);
            self.graph[from].arguments = arguments;
            self.graph[from].successors.push(header);
            self.graph[header].predecessors.push(from);
        }
        self.state.is_dead = true;
    }

    /// Compares all but the parameters with the header's. Says whether the facts were wrong.
    fn correct_memory(&self, index: usize, facts: &mut LoopFacts) -> bool {
        let (Loop { state: header, versions, parameters, key, .. }, frame) = (&self.loops[index], self.frame());
        let is_changed = |class: &usize| {
            header.versions[*class] == versions[*class] && self.state.versions[*class] != versions[*class]
        };
        let writes = (0..Class::COUNT).filter(is_changed).fold(0, |bits, class| bits | 1 << class);
        facts.writes |= writes;
        let is_intact =
            |(id, cell): &(NodeId, Rc<_>)| self.state.virtuals.iter().any(|other| other.0 == *id && other.1 == *cell);
        let touches_virtuals = !header.virtuals.iter().all(is_intact);
        facts.touches_virtuals |= touches_virtuals;
        let is_fixed = |reg: &Reg| frame.is_live(key.1, *reg) && parameters.iter().all(|parameter| parameter.0 != *reg);
        let differs = |reg: &Reg| {
            let [before, after] = [header, &self.state].map(|state| state.slots[frame.slot(*reg)]);
            !touches_virtuals
                && before != after
                && (before == NodeId::NONE || after == NodeId::NONE || self.resolve(before) != self.resolve(after))
        };
        let changed: Vec<Reg> = frame.registers().filter(is_fixed).filter(differs).collect();
        changed.iter().for_each(|&reg| _ = facts.variables.entry(reg).or_default());
        writes != 0 || touches_virtuals || !changed.is_empty()
    }
}
