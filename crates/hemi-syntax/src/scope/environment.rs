//! The heap scopes around a lazy function or a direct `eval`, as the parser needs them later.
//!
//! Invariant: the chain has one link for each heap scope that exists at run time, and lists each of its slots that a
//! name can reach. It never changes, so functions and threads share it.

use super::tracker::{Member, ScopeKind};
use super::{BindingKind, DynamicObject, Slot};
use crate::atoms::{Atom, Atoms};
use crate::context::Context;
use crate::saved::Saved;
use foldhash::HashMap;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub index: u32,
    pub kind: BindingKind,
    pub is_assigned: bool,
    pub is_exported: bool,
    pub member: Member,
    pub initialized_at: u32,
}

pub(super) struct HeapScope {
    pub kind: ScopeKind,
    pub level: u32,
    /// The level of the nearest scope that has an `object`, or 0.
    pub dynamic_level: u32,
    pub object: Option<DynamicObject>,
    pub names: HashMap<Atom, Entry>,
    /// Has the atoms of `names`. The code of an `eval` has other atoms than the scopes around it.
    pub saved: Arc<Saved>,
    pub parent: Link,
}

impl HeapScope {
    pub fn get(&self, atom: Atom, atoms: &Atoms) -> Option<&Entry> {
        self.names.get(&self.saved.atoms.translate(atom, atoms)?)
    }

    pub fn slot(&self, index: u32) -> Slot {
        Slot { level: self.level, index }
    }
}

impl Drop for HeapScope {
    /// A loop, as `eval` can make a chain of any length.
    fn drop(&mut self) {
        let mut next = self.parent.scope.take();
        while let Some(mut scope) = next.and_then(Arc::into_inner) {
            next = scope.parent.scope.take();
        }
    }
}

/// The nearest heap scope around some code.
#[derive(Clone, Default)]
pub(super) struct Link {
    pub scope: Option<Arc<HeapScope>>,
    /// In that scope's source: the code cannot run before control gets there.
    pub position: u32,
}

impl Link {
    pub fn level(&self) -> u32 {
        self.scope.as_ref().map_or(0, |scope| scope.level)
    }

    pub fn dynamic_level(&self) -> u32 {
        self.scope.as_ref().map_or(0, |scope| scope.dynamic_level)
    }

    /// The scopes from here outwards, each with the position of the code in it.
    pub fn scopes(&self) -> impl Iterator<Item = (&HeapScope, u32)> {
        std::iter::successors(Some(self), |link| Some(&link.scope.as_ref()?.parent))
            .map_while(|link| Some((link.scope.as_deref()?, link.position)))
    }
}

/// What code can see of the functions around it, and what it may do there.
#[derive(Clone, Default)]
pub struct Environment {
    pub(super) link: Link,
    pub(super) instance_initializer: Option<Slot>,
    pub(crate) context: Context,
}

impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Environment").field("level", &self.link.level()).finish_non_exhaustive()
    }
}
