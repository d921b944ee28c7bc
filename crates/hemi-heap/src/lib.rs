//! The sandbox, the cage and the garbage collector. This crate knows cells, not JavaScript.
//!
//! A cell is plain bytes at an 8-aligned offset in a 4 GB [`Cage`]. Its first eight bytes are a header, of which the
//! heap interprets only byte [`KIND`]; the client describes the rest through [`Layout`].
//!
//! | Space | Allocation | Collection |
//! |---|---|---|
//! | new | bump pointer | survivors move to old space; a block with pinned cells joins it in place |
//! | old | holes between marked lines | mark-region; sparse blocks are evacuated |
//! | fixed | as old | as old, but cells never move, so caches may name them by offset |
//! | large | whole blocks | never moves; young until it survives a collection |
//!
//! The fifth space, for machine code, lies outside the sandbox, in `hemi-asm`.
//!
//! Invariant: every collection empties the nursery. In between, each reference from an old cell to a young one lies
//! on a dirty card, which [`Cage::store_ref`] and [`Cage::store_word`] see to.

mod blocks;
mod buffers;
mod cage;
mod collector;
mod heap;
mod nursery;
mod region;
mod sandbox;
mod stack;

pub use buffers::Buffer;
pub use cage::{CARD_SHIFT, CARD_TABLE, CLIENT_AREA, Cage, FILLER, HEAP_START, KIND, NOT_A_REFERENCE, Plain};
pub use collector::{Collector, Layout, Tracer};
pub use heap::{Collection, Heap, HeapOptions, HeapStatistics, MAX_SMALL_CELL, Usage};
pub use sandbox::{IsolateGroup, Sandbox};
pub use stack::StackBase;
