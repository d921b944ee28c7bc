//! The map of the cage's first pages: cells at fixed offsets, which the collector neither moves nor frees.

use crate::cell::header;
use crate::{Elements, Kind, Value};
use hemi_heap::{CLIENT_AREA, Cage};

/// The first word of a primitive's cell, so that inline caches check it as they check an object's shape.
pub const STRING_SHAPE: u32 = 0x40;
pub(crate) const SYMBOL_SHAPE: u32 = 0x48;
pub(crate) const BIGINT_SHAPE: u32 = 0x50;
/// No cell has these two; they are keys in the megamorphic cache.
pub(crate) const NUMBER_SHAPE: u32 = 0x58;
pub(crate) const BOOLEAN_SHAPE: u32 = 0x60;

pub const EMPTY_ELEMENTS: u32 = 0x80;
pub const EMPTY_VALUE_ARRAY: u32 = 0x90;
pub(crate) const EMPTY_STRING: u32 = 0x98;
pub(crate) const EMPTY_PROPERTY_TABLE: u32 = 0xA8;
/// The well-known symbols, 16 bytes each.
pub(crate) const SYMBOLS: u32 = 0x100;
/// The atom for each Latin-1 character.
pub const CHARACTERS: u32 = 0x300;
pub const CHARACTER_SIZE: u32 = 24;
/// The atoms of `names.rs`.
pub(crate) const NAMES: u32 = CHARACTERS + 256 * CHARACTER_SIZE;
pub(crate) const NAME_SIZE: u32 = 40;
pub const MEGAMORPHIC_CACHE: u32 = 0x4_0000;
pub(crate) const MEGAMORPHIC_CACHE_SIZE: u32 = CLIENT_AREA.end - MEGAMORPHIC_CACHE;

pub(crate) fn write_empty_cells(cage: &Cage) {
    // A constant read as a cell is no object or string, and has a shape that no cache holds.
    cage.fill(0, Value::CONSTANTS_END, Kind::Symbol as u8);
    cage.write(EMPTY_ELEMENTS, header(Elements::VALUES, Kind::Elements, 0));
    cage.write(EMPTY_ELEMENTS + Elements::START, Elements::VALUES);
    cage.write(EMPTY_VALUE_ARRAY, header(8, Kind::ValueArray, 0));
    cage.write(EMPTY_PROPERTY_TABLE, header(16, Kind::PropertyTable, 0));
}

/// Zeroes the cells, for the next isolate that gets these pages.
pub(crate) fn wipe(cage: &Cage) {
    cage.fill(0, NAMES + crate::atom::ALL.len() as u32 * NAME_SIZE, 0);
}
