//! Builds the graph from bytecode and feedback, optimizing as it goes.
//!
//! One walk over the bytecode inlines calls, folds constants, drops checks and loads whose results are known, hoists
//! what a loop does not change, and puts off allocations. Each of those feeds the others at once, which separate passes
//! would have to repeat. What a loop changes is not known at its header, so the walk hopes for the best, notes where
//! it was wrong, and starts again: see `loops.rs`.
//!
//! Invariant: an instruction makes all its checks before it changes anything, so an exit can run it again.
//! Invariant: nothing here allocates in the cage, so offsets stay valid until the VM pins them.

mod builtin_iterators;
mod calls;
mod checks;
mod comparisons;
mod convert;
mod elements;
mod entry;
mod flow;
mod generic;
mod inlining;
mod instructions;
mod intrinsics;
mod iteration;
mod literals;
mod loops;
mod memory;
mod nodes;
mod operators;
mod properties;
mod snapshots;
mod typed_arrays;
mod variables;
mod virtuals;

use super::dominators::Dominators;
use super::ir::{BlockId, Class, Entry, Graph, NodeId};
use super::types::Repr;
use hashbrown::HashMap;
use hemi_bytecode::{Code, Insn, Liveness, Reg};
use hemi_vm::abi::{Assumption, Feedback, Observation, Request, Seen, Template};
use hemi_vm::{Cell, Object, Realm, Value, Vm};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::rc::Rc;

/// After this many walks, loops are assumed to change everything.
const HOPEFUL_WALKS: u32 = 6;

pub struct Built {
    pub graph: Graph,
    pub pinned: Vec<u32>,
    pub assumptions: Vec<Assumption>,
}

/// What holds at a point in the code, besides the facts that follow from its dominators.
struct State {
    block: BlockId,
    /// Code after an exit or a jump is built all the same, and then dropped.
    is_dead: bool,
    /// The registers of all the frames, laid out as on the stack. Dead ones are [`NodeId::NONE`].
    slots: SmallVec<[NodeId; 36]>,
    /// A number for each class, which changes when it is written.
    versions: [u32; Class::COUNT],
    virtuals: Vec<(NodeId, Rc<virtuals::VirtualCell>)>,
    /// What the cells that this instruction has allocated were called before.
    allocated: Vec<(NodeId, NodeId)>,
    /// How many frames, from the outermost, have their headers on the stack.
    linked: usize,
}

/// What is worked out once for each function.
struct Analysis {
    liveness: Liveness,
    /// By the offset of a loop's header: that of its last back edge.
    back_edges: HashMap<u32, u32>,
}

/// The outermost function, or one that is being inlined.
struct Frame<'a> {
    code: &'a Code,
    feedback: Feedback,
    analysis: Rc<Analysis>,
    /// In slots.
    start: u32,
    /// Tells this use of the function from others, in the same way in every walk.
    path: u64,
    /// The instruction being built, and the one after it.
    offset: u32,
    next_offset: u32,
    /// Where the instruction wants the result of the function that it is inlining.
    result: Option<Reg>,
    /// The states that have jumped ahead, by target.
    pending: BTreeMap<u32, Vec<State>>,
}

/// What one walk hands on to the next.
#[derive(Default)]
struct Lessons {
    analyses: HashMap<u32, Rc<Analysis>>,
    loops: HashMap<(u64, u32), loops::LoopFacts>,
    /// The shapes that a symbol has been read or written on.
    symbols: HashMap<(u32, u8), Option<Vec<u32>>>,
    walks: u32,
}

struct Builder<'a> {
    vm: &'a Vm,
    realm: Realm,
    lessons: &'a mut Lessons,
    can_round: bool,
    must_restart: bool,
    /// The guard has failed, or the graph has grown too large. The walk is cut short, and the graph is of no use.
    is_halted: bool,
    graph: Graph,
    dominators: Dominators,
    state: State,
    frames: Vec<Frame<'a>>,
    loops: Vec<loops::Loop>,
    knowledge: nodes::Knowledge,
    constants: HashMap<(u64, Repr), NodeId>,
    /// What some nodes were in the activation that asked for the code.
    samples: HashMap<NodeId, Value>,
    /// What some loads would give now, because a path of properties leads to them from a constant.
    namespaces: HashMap<NodeId, Object>,
    /// For a key of `for`-`in`: the shape that has it.
    own_keys: HashMap<NodeId, NodeId>,
    /// The snapshot of the state before this instruction, once one is needed.
    snapshot: Option<u32>,
    /// Where failed checks go instead of exiting: see `attempt`.
    misses: Option<Vec<State>>,
    last_version: u32,
    inlined_bytes: usize,
    pinned: Vec<u32>,
    assumptions: Vec<Assumption>,
}

pub fn build(vm: &Vm, request: Request, can_round: bool) -> Option<Built> {
    let template = Template::of(vm, request.frame.callee());
    let (feedback, mut lessons) = (template.feedback(vm)?, Lessons::default());
    loop {
        let mut builder = Builder::new(vm, template.realm(vm), request.status.offset(), &mut lessons);
        builder.can_round = can_round;
        builder.push_frame(feedback, 0, 0);
        builder.enter(request)?;
        builder.walk(0, u32::MAX);
        if builder.is_halted {
            return None;
        }
        let Builder { must_restart, graph, mut pinned, mut assumptions, .. } = builder;
        if !must_restart {
            pinned.sort_unstable();
            pinned.dedup();
            assumptions.sort_unstable();
            assumptions.dedup();
            return Some(Built { graph, pinned, assumptions });
        }
        lessons.walks += 1;
    }
}

impl<'a> Builder<'a> {
    fn new(vm: &'a Vm, realm: Realm, status: u32, lessons: &'a mut Lessons) -> Builder<'a> {
        let mut builder = Builder {
            vm,
            realm,
            lessons,
            can_round: false,
            must_restart: false,
            is_halted: false,
            graph: Graph {
                nodes: Vec::with_capacity(256),
                blocks: Vec::with_capacity(32),
                snapshots: Vec::new(),
                entry: Entry::Loop,
                extent: 0,
                status,
            },
            dominators: Dominators::default(),
            state: State::dead(BlockId(0)),
            frames: Vec::new(),
            loops: Vec::new(),
            knowledge: Default::default(),
            constants: HashMap::with_capacity(50),
            samples: HashMap::new(),
            namespaces: HashMap::new(),
            own_keys: HashMap::new(),
            snapshot: None,
            misses: None,
            last_version: 0,
            inlined_bytes: 0,
            pinned: Vec::new(),
            assumptions: Vec::new(),
        };
        builder.state.is_dead = false;
        builder.start_block(&[]);
        builder
    }

    fn push_frame(&mut self, feedback: Feedback, start: u32, path: u64) {
        let code = feedback.script(self.vm).code().expect("a function with feedback has bytecode");
        let analysis = self.lessons.analyses.entry(feedback.offset()).or_insert_with(|| {
            let liveness = Liveness::of(code);
            let back_edge = |&(offset, insn): &(u32, Insn)| match insn {
                Insn::Loop(op) => Some((offset.wrapping_add_signed({ op.target }.0), offset)),
                _ => None,
            };
            Rc::new(Analysis { back_edges: liveness.instructions.iter().filter_map(back_edge).collect(), liveness })
        });
        let (analysis, pending) = (analysis.clone(), BTreeMap::new());
        self.frames.push(Frame {
            code,
            feedback,
            analysis,
            start,
            path,
            offset: 0,
            next_offset: 0,
            result: None,
            pending,
        });
        self.pinned.push(feedback.offset());
        self.graph.extent = self.graph.extent.max(start + code.register_count);
        self.state.slots.truncate(start as usize);
        self.state.slots.resize((start + code.register_count) as usize, NodeId::NONE);
    }

    fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("there is always the outermost frame")
    }

    fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("there is always the outermost frame")
    }

    fn get(&mut self, reg: Reg) -> NodeId {
        match self.state.slots[self.frame().slot(reg)] {
            NodeId::NONE => self.constant(Value::UNDEFINED),
            node => self.resolve(node),
        }
    }

    fn acc(&mut self) -> NodeId {
        self.get(Reg::ACC)
    }

    fn set(&mut self, reg: Reg, value: NodeId) {
        let slot = self.frame().slot(reg);
        self.state.slots[slot] = self.current_name(value);
    }

    fn observation(&self) -> Observation {
        self.frame().feedback.observation(self.vm, self.frame().offset)
    }

    fn seen(&self) -> Seen {
        self.observation().seen(self.vm)
    }

    /// How often earlier code for this instruction has been given up.
    fn exits(&self) -> u8 {
        self.observation().exits(self.vm)
    }
}

impl Clone for State {
    /// `SmallVec`'s own clone goes item by item.
    fn clone(&self) -> State {
        let (virtuals, allocated) = (self.virtuals.clone(), self.allocated.clone());
        State { slots: SmallVec::from_slice(&self.slots), virtuals, allocated, ..*self }
    }
}

impl State {
    fn dead(block: BlockId) -> State {
        let (slots, virtuals, allocated) = (SmallVec::new(), Vec::new(), Vec::new());
        State { block, is_dead: true, slots, versions: [0; Class::COUNT], virtuals, allocated, linked: 1 }
    }
}

impl Frame<'_> {
    fn slot(&self, reg: Reg) -> usize {
        self.start as usize + usize::from(reg.0)
    }

    fn end(&self) -> u32 {
        self.start + self.code.register_count
    }

    fn registers(&self) -> impl Iterator<Item = Reg> + use<> {
        (0..self.code.register_count as u16).map(Reg)
    }

    fn is_live(&self, offset: u32, reg: Reg) -> bool {
        self.analysis.liveness.is_live(offset, reg)
    }
}
