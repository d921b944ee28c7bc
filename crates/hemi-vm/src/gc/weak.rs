//! Clears what a major collection found dead from the cells that hold it weakly.

use super::layout::{sites, table_entries};
use crate::ic::Handler;
use crate::{Entry, Kind, Table, Value, WeakCell};
use hemi_heap::Cage;

pub(super) fn clear(cage: &Cage, holder: u32, survivor: impl Fn(u32) -> Option<u32>) {
    match Kind::of(cage, holder) {
        Kind::WeakTable => {
            for entry in table_entries(cage, holder).step_by(Entry::SIZE as usize) {
                match survivor(cage.read(entry + Entry::KEY)) {
                    Some(key) => cage.write(entry + Entry::KEY, key),
                    None => Table::unlink(cage, holder, Entry(entry - holder)),
                }
            }
        }
        Kind::WeakCell => match survivor(cage.read(holder + WeakCell::TARGET)) {
            Some(target) => cage.write(holder + WeakCell::TARGET, target),
            None => cage.write(holder + WeakCell::TARGET, Value::HOLE.bits()),
        },
        _ => {
            if Kind::of(cage, holder) == Kind::Template {
                let slot = holder + crate::function::Template::FIRST_CLOSURE;
                return cage.write(slot, survivor(cage.read(slot)).unwrap_or(0));
            }
            for site in sites(cage, holder) {
                let handler = site.load(cage);
                if survivor(handler.shape()).and(survivor(handler.data)).is_none() {
                    site.store(cage, Handler::NONE);
                }
            }
        }
    }
}
