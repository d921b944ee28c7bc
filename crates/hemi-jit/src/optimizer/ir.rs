//! The optimizer's graph: SSA in basic blocks, with block parameters in place of phis.
//!
//! It is at the level of loads, stores and tests, so that one table of known results removes redundant checks and
//! loads alike, and one kind of virtual cell serves objects, arrays, closures and scopes.
//!
//! Invariant: blocks are numbered in the order of their code. Only the back edges of loops go backward, and an edge
//! that leaves a branch never enters a merge.

use super::types::{Repr, Type};
use hemi_asm::{Alu, Cond, FloatCond, FloatOp, Rounding, Shift, Width};
use hemi_bytecode::Opcode;
use hemi_vm::abi::{ExitReason, Helper, Snapshot};
use smallvec::SmallVec;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

impl NodeId {
    pub const NONE: NodeId = NodeId(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BlockId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A part of memory. A store changes only what is loaded from its own class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class(pub u8);

impl Class {
    pub const COUNT: usize = 32;
    pub const IMMUTABLE: Class = Class(0);
    /// Whether the code's assumptions hold.
    pub const VALIDITY: Class = Class(1);
    pub const SHAPE: Class = Class(2);
    pub const OVERFLOW: Class = Class(3);
    /// Where elements are, and how many.
    pub const STRUCTURE: Class = Class(4);
    pub const ELEMENT: Class = Class(5);
    pub const BYTES: Class = Class(6);
    /// What only calls change.
    pub const RUNTIME: Class = Class(7);

    /// The state of the library's iterators.
    pub const ITERATOR: Class = Class(8);

    pub fn property(offset: u32) -> Class {
        Class(9 + (offset / 8 % 12) as u8)
    }

    /// For a scope's slot, or a global's cell.
    pub fn variable(number: u32) -> Class {
        Class(21 + (number % 11) as u8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub offset: u32,
    pub width: Width,
    pub class: Class,
}

impl Field {
    pub const fn value(offset: u32, class: Class) -> Field {
        Field { offset, width: Width::W64, class }
    }

    pub const fn word(offset: u32, class: Class) -> Field {
        Field { offset, width: Width::W32, class }
    }
}

/// An element of a typed array, as the machine sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Signed(Width),
    Unsigned(Width),
    Float(Width),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// Of 32 bits.
    Int(Cond),
    Float(FloatCond),
    /// Whether 64 bits are equal.
    Same,
    /// Whether a word has any of these bits.
    AnyBits(u32),
    /// Whether a word is one of these, other than the zeros.
    Among([u32; 4]),
    Is(Type),
    Truthy,
    StrictlyEqual,
    /// The same, with a constant atom.
    EqualsAtom,
    /// Whether the code's assumptions hold.
    Valid,
    Interrupted,
}

/// Where in the source's functions a call is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallPlace {
    /// The start of the calling frame, in slots.
    pub frame: u16,
    pub offset: u32,
}

/// The inputs are in brackets. A slot is counted from the start of the outermost frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // These are in no block.
    Constant(u64),
    /// A slot that the function never writes, and which so needs no spill.
    Parameter(u16),
    /// A cell whose allocation has been put off. No other node has one as an input.
    Virtual,

    BlockParameter,
    NewTarget,
    LoadSlot(u16),
    /// `[value]`
    StoreSlot(u16),
    /// `[cell]`
    Load(Field),
    /// `[cell, value]`
    Store {
        field: Field,
        has_barrier: bool,
    },
    /// `[first element, index]`
    LoadElement,
    /// `[first element, index, value]`
    StoreElement {
        has_barrier: bool,
    },
    /// `[elements, value]`: adds to what they are known to hold.
    NoteContents,
    /// `[view]`: the address of its bytes.
    Bytes,
    /// `[address, distance]`
    Displace,
    /// `[address, index]`
    LoadScalar(Scalar),
    /// `[address, index, value]`
    StoreScalar(Scalar),
    /// `[cell]`: keeps it alive up to here, for the sake of an address that the collector cannot trace back to it.
    KeepAlive,
    /// `[string]`
    Flatten,
    /// `[flat string, index]`
    CodeUnit,
    /// `[code unit]`: the string of it.
    Character,
    Allocate(u32),
    /// `[object, used, capacity]`
    GrowIfFull(Helper),
    /// `[value, prototype]`: a boolean. Exits at a proxy.
    InheritsFrom,

    /// Modulo 2^32.
    Int(Alu),
    /// Exits on overflow and -0.
    Checked(Alu),
    Shift(Shift),
    /// Unsigned, and not by zero.
    Remainder,
    LeadingZeros,
    /// Reverses the four bytes.
    SwapBytes,
    /// The second input if it compares so with the first, else the first.
    Pick(Cond),
    Float(FloatOp),
    FloatRemainder,
    FloatAbs,
    Round(Rounding),

    /// The offset in a value.
    Payload,
    UnboxInt,
    UnboxNumber,
    BoxInt,
    BoxUint,
    /// The result is an int32 where it can be, if `prefers_int`.
    BoxFloat {
        prefers_int: bool,
    },
    IntToFloat,
    UintToFloat,
    /// Gives a NaN from outside the bits of our own.
    Purify,
    /// Exits unless the double is an int32.
    ExactInt,
    /// `ToInt32` of a double.
    Truncate,
    /// `ToInt32` of a value. Exits if that would run JavaScript or throw.
    TruncateValue,

    /// Exits if the helper declines.
    Helper(Helper),
    /// `[callee, new.target]`. `entry` is the address of the callee's dispatch entry, if that is known.
    Call {
        place: CallPlace,
        window: u16,
        argc: u16,
        entry: Option<std::num::NonZeroUsize>,
    },
    /// `[number of arguments]`, after the stub of a spread call.
    CallSpread {
        place: CallPlace,
        window: u16,
    },
    /// `[accumulator]`: the whole meaning of an instruction, whose registers are in their slots.
    Stub {
        opcode: Opcode,
        place: CallPlace,
        feedback: u32,
        operands: [u32; 2],
    },
    /// `[result]`: returns it if it is the exception marker.
    Propagate,
    /// Takes the pending exception, or returns the marker during termination.
    Catch,
    /// Exits unless the test comes out so. The node's type is that of its first input.
    Guard(Test, bool),

    // One of these ends each block.
    /// To the first successor if the test comes out so.
    Branch(Test, bool),
    Jump,
    /// `[index]`: to that entry of the table of successors.
    Switch,
    /// `[value]`
    Return,
    Exit,
}

impl Op {
    /// The memory that its result depends on.
    pub fn class(self) -> Class {
        match self {
            Op::Load(field) => field.class,
            Op::LoadElement => Class::ELEMENT,
            Op::LoadScalar(_) => Class::BYTES,
            Op::InheritsFrom => Class::RUNTIME,
            Op::Guard(Test::Valid, _) => Class::VALIDITY,
            _ => Class::IMMUTABLE,
        }
    }

    /// Whether running it on inputs that have not been checked could do worse than exit or give garbage.
    pub fn can_fault(self) -> bool {
        matches!(
            self,
            Op::LoadScalar(_) | Op::CodeUnit | Op::Remainder | Op::InheritsFrom | Op::Guard(Test::Interrupted, _)
        )
    }

    /// Whether it matters even if nothing uses its result. An exit that stands for an exception does.
    pub fn has_effect(self) -> bool {
        use Op::*;
        self.is_call()
            || self.ends_block()
            || matches!(
                self,
                StoreSlot(_)
                    | Store { .. }
                    | StoreElement { .. }
                    | NoteContents
                    | StoreScalar(_)
                    | KeepAlive
                    | Flatten
                    | GrowIfFull(_)
                    | InheritsFrom
                    | TruncateValue
                    | Helper(_)
                    | Propagate
                    | Catch
                    | Guard(..)
            )
    }

    /// Whether it overwrites every register.
    pub fn is_call(self) -> bool {
        matches!(self, Op::Call { .. } | Op::CallSpread { .. } | Op::Stub { .. })
    }

    pub fn ends_block(self) -> bool {
        matches!(self, Op::Branch(..) | Op::Jump | Op::Switch | Op::Return | Op::Exit)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub op: Op,
    /// The unused ones are [`NodeId::NONE`].
    pub inputs: [NodeId; 3],
    pub repr: Repr,
    pub ty: Type,
    pub block: BlockId,
    /// An index into [`Graph::snapshots`].
    pub exit: Option<(u32, ExitReason)>,
}

impl Node {
    pub fn inputs(&self) -> impl Iterator<Item = NodeId> + Clone + use<> {
        self.inputs.into_iter().filter(|&input| input != NodeId::NONE)
    }
}

#[derive(Default)]
pub struct Block {
    pub parameters: Vec<NodeId>,
    pub nodes: SmallVec<[NodeId; 8]>,
    /// `None` until the block is finished.
    pub end: Option<NodeId>,
    pub successors: SmallVec<[BlockId; 2]>,
    /// For the parameters of a jump's target.
    pub arguments: SmallVec<[NodeId; 4]>,
    pub predecessors: SmallVec<[BlockId; 2]>,
}

/// How the code is entered.
#[derive(Clone, Copy, Debug)]
pub enum Entry {
    /// From baseline code, which has made the frame.
    Loop,
    Call {
        parameters: u16,
    },
    /// The VM makes `arguments` or the rest parameter.
    Collecting,
    /// The code does that itself, and passes calls with another number of arguments to the baseline code.
    Exactly {
        argc: u32,
        baseline: usize,
    },
}

pub struct Graph {
    pub nodes: Vec<Node>,
    pub blocks: Vec<Block>,
    /// Each with the nodes for its inputs.
    pub snapshots: Vec<(Arc<Snapshot>, SmallVec<[NodeId; 8]>)>,
    pub entry: Entry,
    /// How far the frames reach, in slots.
    pub extent: u32,
    /// The offset of the code's [`Status`](hemi_vm::abi::Status).
    pub status: u32,
}

impl Graph {
    pub fn constant(&self, node: NodeId) -> Option<u64> {
        if let Op::Constant(bits) = self[node].op { Some(bits) } else { None }
    }

    /// The values that the node's exit needs.
    pub fn exit_inputs(&self, node: NodeId) -> &[NodeId] {
        self[node].exit.map_or(&[], |(snapshot, _)| &self.snapshots[snapshot as usize].1)
    }

    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// A block's nodes, with its end.
    pub fn nodes_of(&self, block: BlockId) -> impl DoubleEndedIterator<Item = NodeId> + '_ {
        self[block].nodes.iter().copied().chain(self[block].end)
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }
}

impl Index<BlockId> for Graph {
    type Output = Block;

    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block.index()]
    }
}

impl IndexMut<BlockId> for Graph {
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block.index()]
    }
}
