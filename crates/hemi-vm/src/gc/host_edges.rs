//! Traces the persistent handles that host data holds, so that a cycle through Rust can die.
//!
//! A major collection takes those handles out of the roots, and puts each back once its holder is found alive. One
//! that is not put back reads as `undefined`, so host data that reports a handle it does not own does no harm.

use super::layout::Cells;
use crate::host::HostTable;
use crate::{Handles, Value};
use hemi_heap::{Collector, Tracer};

/// Finding live holders takes repeated passes. After this many the rest count as alive, which bounds the pause.
const MAX_PASSES: usize = 256;

/// A holder's cell, and one of its handles with the value.
pub(super) struct HostEdges(Vec<(u32, u32, Value)>);

impl HostEdges {
    pub(super) fn take(host: &HostTable, handles: &mut Handles) -> HostEdges {
        let mut edges = Vec::new();
        host.for_each_edge(|holder, slot| {
            let value = handles.get_persistent(slot);
            if !value.is_undefined() {
                handles.set_persistent(slot, Value::UNDEFINED);
                edges.push((holder, slot, value));
            }
        });
        HostEdges(edges)
    }

    pub(super) fn trace<const MAJOR: bool>(mut self, gc: &mut Collector<Cells, MAJOR>, handles: &mut Handles) {
        for pass in 1..=MAX_PASSES {
            let before = self.0.len();
            self.0.retain_mut(|(holder, slot, value)| {
                let is_alive = pass == MAX_PASSES || gc.survivor(*holder).is_some();
                if is_alive {
                    gc.root(value.bits_mut());
                    gc.drain();
                    handles.set_persistent(*slot, *value);
                }
                !is_alive
            });
            if self.0.len() == before {
                return;
            }
            // A chain that was made in either order is then done in one pass.
            self.0.reverse();
        }
    }
}
