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
use hemi_asm::Width;
use hemi_bytecode::{Insn, Reg};
use hemi_vm::abi::ExitReason;

#[derive(Clone, Default)]
pub(super) struct LoopFacts {
    /// A bit for each class.
    writes: u32,
    touches_virtuals: bool,
    variables: HashMap<Holder, Variable>,
}

/// What may change from one iteration to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Register(Reg),
    /// Of a virtual cell, which is named by its position among those at the header.
    Field {
        cell: usize,
        offset: u32,
    },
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
    parameters: Vec<(Holder, NodeId)>,
}

impl State {
    /// The fields of the virtual cells, in order.
    fn holders(&self) -> impl Iterator<Item = Holder> {
        self.virtuals
            .iter()
            .enumerate()
            .flat_map(|(cell, it)| it.1.fields.iter().map(move |field| Holder::Field { cell, offset: field.0.offset }))
    }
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
                Insn::ForInNext(op) => {
                    assigned[usize::from(op.state.0 + hemi_vm::abi::FOR_IN_INDEX)] = true;
                    op.state.0..op.state.0 + 4
                }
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

    fn field_of(&self, holder: Holder, cells: &[NodeId]) -> Option<NodeId> {
        let Holder::Field { cell, offset } = holder else { return None };
        self.read_virtual(cells[cell], offset)
    }

    /// `cells` are the header's virtual cells. If one has been allocated since, the walk will be repeated.
    fn held(&mut self, holder: Holder, cells: &[NodeId]) -> NodeId {
        match holder {
            Holder::Register(reg) => self.get(reg),
            Holder::Field { .. } => self.field_of(holder, cells).unwrap_or_else(|| self.int(0)),
        }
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
        let varies = |reg: &Reg| {
            is_hopeless || assigned[usize::from(reg.0)] || facts.variables.contains_key(&Holder::Register(*reg))
        };
        let is_wanted = |reg: &Reg| *reg != Reg::CALLEE && self.frame().is_live(header, *reg);
        let mut variables: Vec<_> =
            self.frame().registers().filter(varies).filter(is_wanted).map(Holder::Register).collect();
        for &holder in &variables {
            let value = self.held(holder, &[]);
            self.materialize(value);
        }
        let cells: Vec<_> = self.state.virtuals.iter().map(|it| it.0).collect();
        let is_plain = |holder: &Holder| {
            self.field_of(*holder, &cells)
                .is_some_and(|value| !self.is_virtual(value) && self.repr(value) != Repr::Word)
        };
        variables.extend(self.state.holders().filter(|holder| facts.variables.contains_key(holder)).filter(is_plain));

        let (snapshot, mut entries) = (self.new_snapshot(blame, false), Vec::new());
        self.snapshot = Some(snapshot);
        for holder in variables {
            let (value, variable) =
                (self.held(holder, &cells), facts.variables.get(&holder).copied().unwrap_or_default());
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
            entries.push((holder, self.convert(value, repr), (repr, ty)));
        }

        let (preheader, versions) = (self.state.block, self.state.versions);
        self.graph[preheader].arguments = entries.iter().map(|entry| entry.1).collect();
        self.act(Op::Jump, &[]);
        self.start_block(&[preheader]);
        let mut parameters = Vec::new();
        for (holder, _, result) in entries {
            let parameter = self.new_node(Op::BlockParameter, padded(&[]), result, self.state.block);
            self.graph[self.state.block].parameters.push(parameter);
            match holder {
                Holder::Register(reg) => self.set(reg, parameter),
                Holder::Field { cell, offset } => _ = self.write_virtual(cells[cell], offset, parameter),
            }
            parameters.push((holder, parameter));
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
        let cells: Vec<_> = self.loops[index].state.virtuals.iter().map(|it| it.0).collect();
        let values: Vec<_> = parameters.iter().map(|&(holder, _)| self.held(holder, &cells)).collect();
        let values: Vec<_> = values.into_iter().map(|value| self.materialize(value)).collect();
        let mut facts = self.lessons.loops.remove(&key).unwrap_or_default();
        let mut was_wrong = self.correct_memory(index, &mut facts);
        for (&(holder, parameter), &value) in parameters.iter().zip(&values) {
            let (ty, used_as, assumed) = (self.type_of(value), self.type_of(parameter), self.graph[parameter].ty);
            let variable = facts.variables.entry(holder).or_default();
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
        let cells: Vec<_> = header.virtuals.iter().map(|it| it.0).collect();
        let is_parameter = |holder: Holder| parameters.iter().any(|parameter| parameter.0 == holder);
        let (mut touches_virtuals, mut changed) = (false, Vec::new());
        for (holder, &(field, before)) in header.holders().zip(header.virtuals.iter().flat_map(|it| &it.1.fields)) {
            match self.field_of(holder, &cells) {
                Some(after) if after == before || is_parameter(holder) => {}
                // A field that is known to change, and still has no parameter, cannot have one.
                Some(_) if field.width == Width::W64 && !facts.variables.contains_key(&holder) => changed.push(holder),
                _ => touches_virtuals = true,
            }
        }
        facts.touches_virtuals |= touches_virtuals;
        let is_fixed = |reg: &Reg| frame.is_live(key.1, *reg) && !is_parameter(Holder::Register(*reg));
        let differs = |reg: &Reg| {
            let [before, after] = [header, &self.state].map(|state| state.slots[frame.slot(*reg)]);
            !touches_virtuals
                && before != after
                && (before == NodeId::NONE || after == NodeId::NONE || self.resolve(before) != self.resolve(after))
        };
        changed.extend(frame.registers().filter(is_fixed).filter(differs).map(Holder::Register));
        changed.iter().for_each(|&holder| _ = facts.variables.entry(holder).or_default());
        writes != 0 || touches_virtuals || !changed.is_empty()
    }
}
