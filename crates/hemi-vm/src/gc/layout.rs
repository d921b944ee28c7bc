//! The size of each kind of cell, and where its references are.

use crate::feedback::Feedback;
use crate::function::Template;
use crate::ic::{Site, ValueCell};
use crate::scope::Scope;
use crate::shape::PropertyTable;
use crate::{
    BigInt, BufferView, Contents, Elements, Entry, Function, JsString, Kind, Object, Realm, Shape, Symbol, Table,
    WeakCell,
};
use hemi_heap::{Cage, KIND, Layout, Tracer};
use std::ops::Range;

pub(super) struct Cells;

impl Layout for Cells {
    #[inline(always)]
    fn size(cage: &Cage, cell: u32) -> u32 {
        let kind: u8 = cage.read(cell + KIND);
        if kind >= Kind::Ordinary as u8 {
            return cage.read::<u16>(cage.read::<u32>(cell) + Shape::OBJECT_SIZE).into();
        }
        if kind >= Kind::Elements as u8 {
            return cage.read(cell);
        }
        match Kind::from_byte(kind) {
            Kind::Scope => Scope::SLOTS + (cage.read::<u32>(cell + KIND) >> 8) * 8,
            Kind::Symbol | Kind::SparseElements => 16,
            Kind::BigInt => BigInt::DIGITS + cage.read::<u32>(cell + BigInt::LEN) * 8,
            string if string >= Kind::Thin => JsString::NODE_SIZE,
            _ => JsString::flat_size(cage.read(cell + JsString::LEN), kind & 1 != 0),
        }
    }

    #[inline(always)]
    fn trace(cell: u32, tracer: &mut impl Tracer) -> u32 {
        let (kind, size) = (Kind::from_byte(tracer.cage().read(cell + KIND)), Cells::size(tracer.cage(), cell));
        if kind >= Kind::Ordinary {
            trace_object(cell, kind, size, tracer);
        } else {
            trace_other(cell, kind, size, tracer);
        }
        size
    }
}

#[inline(always)]
fn references(tracer: &mut impl Tracer, cell: u32, fields: Range<u32>) {
    fields.step_by(4).for_each(|field| tracer.reference(cell + field));
}

#[inline(always)]
fn trace_object<T: Tracer>(cell: u32, kind: Kind, size: u32, tracer: &mut T) {
    // Shapes are never young.
    if T::CLEARS_WEAK {
        tracer.reference(cell + Object::SHAPE);
    }
    tracer.reference(cell + Object::OVERFLOW);
    tracer.reference(cell + Object::ELEMENTS);
    if kind >= Kind::Proxy {
        references(tracer, cell, Function::ORIGIN..Function::SIGNATURE);
    } else if (Kind::DataView..=Kind::BigUint64Array).contains(&kind) {
        tracer.reference(cell + BufferView::BUFFER);
    }
    tracer.words(cell + kind.values_start()..cell + size);
}

#[inline(always)]
fn trace_other<T: Tracer>(cell: u32, kind: Kind, size: u32, tracer: &mut T) {
    let field = |tracer: &T, offset: u32| tracer.cage().read::<u32>(cell + offset);
    match kind {
        Kind::Rope | Kind::WideRope => references(tracer, cell, JsString::FIRST..JsString::NODE_SIZE),
        Kind::Thin | Kind::WideThin | Kind::Slice | Kind::WideSlice => {
            tracer.reference(cell + JsString::FIRST);
            let data = JsString::slice_data(cell, field(tracer, JsString::FIRST), field(tracer, JsString::START));
            tracer.cage().write(cell + JsString::DATA, data);
        }
        Kind::Symbol => tracer.reference(cell + Symbol::DESCRIPTION),
        Kind::Scope => {
            tracer.reference(cell + Scope::PARENT);
            tracer.words(cell + Scope::SLOTS..cell + size);
        }
        Kind::SparseElements => tracer.reference(cell + Elements::TABLE),
        Kind::Elements if field(tracer, Elements::CONTENTS) as u8 & Contents::OTHERS.bits() != 0 => {
            let start = cell + field(tracer, Elements::START);
            tracer.words(start..start + field(tracer, Elements::LEN) * 8);
        }
        Kind::ValueArray | Kind::Accessor | Kind::ValueCell => tracer.words(cell + ValueCell::VALUE..cell + size),
        Kind::Table | Kind::WeakTable => trace_table(cell, kind, tracer),
        Kind::WeakCell if T::CLEARS_WEAK && field(tracer, WeakCell::NEXT_KEPT) == 0 => tracer.defer(cell),
        Kind::WeakCell => tracer.words(cell + WeakCell::TARGET..cell + size),
        Kind::Shape => references(tracer, cell, Shape::PROTOTYPE..Shape::OBJECT_SIZE),
        Kind::PropertyTable if T::CLEARS_WEAK => {
            let entries = cell + PropertyTable::ENTRIES;
            (0..field(tracer, PropertyTable::USED)).for_each(|index| tracer.reference(entries + index * 8));
        }
        Kind::Feedback => {
            tracer.words(cell + field(tracer, Feedback::CONSTANTS)..cell + field(tracer, Feedback::OBSERVATIONS));
            trace_sites(cell, tracer);
        }
        Kind::Polymorphic => trace_sites(cell, tracer),
        Kind::Template => {
            references(tracer, cell, Template::REALM..Template::SIGNATURE);
            if T::CLEARS_WEAK { tracer.defer(cell) } else { tracer.reference(cell + Template::FIRST_CLOSURE) }
        }
        Kind::Realm => references(tracer, cell, Realm::SELF..size),
        _ => {}
    }
}

fn trace_table<T: Tracer>(cell: u32, kind: Kind, tracer: &mut T) {
    tracer.reference(cell + Table::SUCCESSOR);
    let entries = table_entries(tracer.cage(), cell);
    if kind == Kind::Table || !T::CLEARS_WEAK {
        return tracer.words(entries);
    }
    tracer.defer(cell);
    for entry in entries.step_by(Entry::SIZE as usize) {
        tracer.ephemeron(tracer.cage().read(entry + Entry::KEY), entry + Entry::VALUE);
    }
}

pub(super) fn table_entries(cage: &Cage, table: u32) -> Range<u32> {
    let entry = |index| table + Table::entry_offset(cage.read(table + Table::MASK), index);
    entry(0)..entry(cage.read(table + Table::USED))
}

/// The cache entries of a feedback vector or a polymorphic cell.
pub(super) fn sites(cage: &Cage, cell: u32) -> impl Iterator<Item = Site> + use<> {
    let is_feedback = cage.kind(cell) == Kind::Feedback as u8;
    let range = if is_feedback { Feedback::SITES..cage.read(cell + Feedback::CONSTANTS) } else { 8..cage.read(cell) };
    range.step_by(8).map(move |offset| Site(cell + offset))
}

/// Cache entries name only cells that are never young. They hold shapes weakly, and other data strongly.
fn trace_sites<T: Tracer>(cell: u32, tracer: &mut T) {
    if T::CLEARS_WEAK {
        tracer.defer(cell);
        for site in sites(tracer.cage(), cell) {
            let data = site.load(tracer.cage()).data;
            if data >= hemi_heap::HEAP_START && tracer.cage().kind(data) != Kind::Shape as u8 {
                tracer.visit(data);
            }
        }
    }
}
