//! A toy client's cells: a size, a kind, a serial number, one bare reference, and then words.

use hemi_heap::{Cage, KIND, Layout, Tracer};

pub const SERIAL: u32 = 8;
pub const LINK: u32 = 12;
pub const WORDS: u32 = 16;

pub const STRONG: u8 = 1;
/// Its words are ephemerons: a key, then a value.
pub const WEAK: u8 = 2;

pub struct Toy;

impl Layout for Toy {
    fn size(cage: &Cage, cell: u32) -> u32 {
        assert!(matches!(cage.kind(cell), STRONG | WEAK), "{cell:#x} is not a cell");
        cage.read(cell)
    }

    fn trace(cell: u32, tracer: &mut impl Tracer) -> u32 {
        trace(cell, tracer)
    }
}

fn trace<T: Tracer>(cell: u32, tracer: &mut T) -> u32 {
    let size = Toy::size(tracer.cage(), cell);
    tracer.reference(cell + LINK);
    if T::CLEARS_WEAK && tracer.cage().kind(cell) == WEAK {
        tracer.defer(cell);
        key_slots(tracer.cage(), cell).for_each(|slot| tracer.ephemeron(tracer.cage().read(slot), slot + 8));
    } else {
        tracer.words(cell + WORDS..cell + size);
    }
    size
}

fn key_slots(cage: &Cage, cell: u32) -> impl Iterator<Item = u32> + use<> {
    (cell + WORDS..cell + Toy::size(cage, cell)).step_by(16)
}

/// Follows the keys of a weak cell that have moved, and empties the entries whose keys have died.
pub fn sweep(cage: &Cage, cell: u32, survivor: impl Fn(u32) -> Option<u32>) {
    for slot in key_slots(cage, cell) {
        match survivor(cage.read(slot)) {
            Some(key) => cage.write(slot, key),
            None => cage.fill(slot, 16, 0),
        }
    }
}

pub fn initialize(cage: &Cage, cell: u32, size: u32, kind: u8, serial: u32) {
    cage.fill(cell, size, 0);
    cage.write(cell, size);
    cage.write(cell + KIND, kind);
    cage.write(cell + SERIAL, serial);
}
