//! Variable names as small integers.
//!
//! Invariant: the first parse of a source sees every name in it, so later parses of its lazy functions share the table
//! without changing it, and agree with it on every number. Property names never come here.

use crate::ast::Str;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hasher};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atom(pub u32);

macro_rules! fixed_atoms {
    ($($(#[$doc:meta])* $name:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Fixed { $($name,)* }

        const FIXED: &[&str] = &[$($text,)*];

        impl Atom {
            $($(#[$doc])* pub const $name: Atom = Atom(Fixed::$name as u32);)*
        }
    };
}

// These have the same number in every table, and are not found by their text.
fixed_atoms! {
    /// A binding that is never looked up.
    ANONYMOUS = "",
    ARGUMENTS = "arguments",
    EVAL = "eval",
    THIS = "this",
    NEW_TARGET = "new.target",
    FUNCTION = ".function",
    HOME = ".home",
    BRAND = ".brand",
    STATIC_BRAND = ".static_brand",
    /// A sloppy direct `eval` refers to it, which makes the nearest `var` scope declare a variable object.
    VARIABLES = ".variables",
    /// A direct `eval` refers to it and nothing declares it, so it is pending in just the scopes that the call can see.
    EVERYTHING = ".everything",
}

impl Atom {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    start: u32,
    len: u32,
    atom: Atom,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Atoms {
    hasher: RandomState,
    table: HashTable<Entry>,
    /// In the order of their atoms.
    entries: Vec<Entry>,
    text: Vec<u8>,
}

impl Atoms {
    pub fn len(&self) -> usize {
        FIXED.len() + self.entries.len()
    }

    pub fn name(&self, atom: Atom) -> Str<'_> {
        Str(match atom.index().checked_sub(FIXED.len()) {
            Some(index) => self.entries[index].text(&self.text),
            None => FIXED[atom.index()].as_bytes(),
        })
    }

    #[inline(always)]
    pub fn find(&self, name: Str) -> Option<Atom> {
        self.table.find(hash(&self.hasher, name.0), |entry| entry.text(&self.text) == name.0).map(|entry| entry.atom)
    }

    /// Adds a name that [`Atoms::find`] does not find.
    pub fn add(&mut self, name: Str) -> Atom {
        let entry = Entry { start: self.text.len() as u32, len: name.0.len() as u32, atom: Atom(self.len() as u32) };
        self.text.extend_from_slice(name.0);
        self.entries.push(entry);
        self.table.insert_unique(hash(&self.hasher, name.0), entry, |entry| hash(&self.hasher, entry.text(&self.text)));
        entry.atom
    }

    /// This table's atom for one of `other`'s.
    pub fn translate(&self, atom: Atom, other: &Atoms) -> Option<Atom> {
        if std::ptr::eq(self, other) || atom.index() < FIXED.len() { Some(atom) } else { self.find(other.name(atom)) }
    }
}

impl Entry {
    #[inline(always)]
    fn text<'t>(&self, all: &'t [u8]) -> &'t [u8] {
        &all[self.start as usize..][..self.len as usize]
    }
}

#[inline(always)]
fn hash(state: &RandomState, name: &[u8]) -> u64 {
    let mut hasher = state.build_hasher();
    hasher.write(name);
    hasher.finish()
}
