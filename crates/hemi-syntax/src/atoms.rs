//! Variable names as small integers.
//!
//! Invariant: the first parse of a source sees every name in it, so later parses of its lazy functions share the table
//! without changing it, and agree with it on every number. Property names never come here.

use crate::ast::Str;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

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

/// A name, with its first bytes in a form that compares and hashes without a loop. Most names have no others.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    name: Str<'a>,
    /// Padded with zeros, which no name contains.
    head: [u64; 2],
}

const HEAD_LEN: usize = 16;

impl<'a> Key<'a> {
    pub fn new(name: Str<'a>) -> Key<'a> {
        Key::with_chunk(name, std::array::from_fn(|index| name.0.get(index).copied().unwrap_or(0)))
    }

    /// `chunk` starts as `name` does.
    #[inline(always)]
    pub fn with_chunk(name: Str<'a>, chunk: [u8; HEAD_LEN]) -> Key<'a> {
        let head = u128::from_le_bytes(chunk) & (u128::MAX >> (8 * (HEAD_LEN - name.0.len().clamp(1, HEAD_LEN))));
        Key { name, head: [head as u64, (head >> 64) as u64] }
    }

    #[inline(always)]
    fn hash(self, state: &RandomState) -> u64 {
        let mut hasher = state.build_hasher();
        hasher.write_u128(u128::from(self.head[0]) | u128::from(self.head[1]) << 64);
        if self.name.0.len() > HEAD_LEN {
            hasher.write(&self.name.0[HEAD_LEN..]);
        }
        hasher.finish()
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    head: [u64; 2],
    atom: Atom,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Atoms {
    hasher: RandomState,
    table: HashTable<Entry>,
    names: Names,
}

/// The text of each atom.
#[derive(Clone, Debug, Default)]
struct Names {
    ranges: Vec<Range<u32>>,
    text: Vec<u8>,
}

impl Names {
    #[inline]
    fn get(&self, atom: Atom) -> Str<'_> {
        Str(match atom.index().checked_sub(FIXED.len()).map(|index| &self.ranges[index]) {
            Some(range) => &self.text[range.start as usize..range.end as usize],
            None => FIXED[atom.index()].as_bytes(),
        })
    }
}

impl Atoms {
    /// Starts with room for the names that so much source is likely to have, which saves rehashing them.
    pub fn for_source(len: usize) -> Atoms {
        const SOURCE_PER_NAME: usize = 400;
        const MOST_NAMES: usize = 100_000;
        let count = (len / SOURCE_PER_NAME).min(MOST_NAMES);
        let names = Names { ranges: Vec::with_capacity(2 * count), text: Vec::with_capacity(2 * count * HEAD_LEN) };
        Atoms { hasher: RandomState::default(), table: HashTable::with_capacity(count), names }
    }

    pub fn len(&self) -> usize {
        FIXED.len() + self.names.ranges.len()
    }

    pub fn name(&self, atom: Atom) -> Str<'_> {
        self.names.get(atom)
    }

    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<Atom> {
        let mut candidates = self.table.iter_hash(key.hash(&self.hasher));
        let is_whole = key.name.0.len() < HEAD_LEN;
        loop {
            let entry = candidates.next()?;
            if entry.head == key.head && (is_whole || self.name(entry.atom) == key.name) {
                return Some(entry.atom);
            }
        }
    }

    /// Adds a name that [`Atoms::find`] does not find.
    pub fn add(&mut self, key: Key) -> Atom {
        let (atom, start) = (Atom(self.len() as u32), self.names.text.len() as u32);
        self.names.text.extend_from_slice(key.name.0);
        self.names.ranges.push(start..self.names.text.len() as u32);
        let rehash = |entry: &Entry| Key { name: self.names.get(entry.atom), head: entry.head }.hash(&self.hasher);
        self.table.insert_unique(key.hash(&self.hasher), Entry { head: key.head, atom }, rehash);
        atom
    }

    /// This table's atom for one of `other`'s.
    #[inline]
    pub fn translate(&self, atom: Atom, other: &Atoms) -> Option<Atom> {
        if std::ptr::eq(self, other) || atom.index() < FIXED.len() {
            return Some(atom);
        }
        self.find(Key::new(other.name(atom)))
    }
}
