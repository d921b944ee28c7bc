//! A heap, and a model of it in which nothing moves or is freed. After each collection they must agree.

use crate::layout::{self, LINK, SERIAL, STRONG, Toy, WEAK, WORDS};
use hemi_heap::{
    Collection, Collector, Heap, HeapOptions, IsolateGroup, Layout, MAX_SMALL_CELL, NOT_A_REFERENCE, StackBase, Tracer,
};
use std::collections::{BTreeMap, BTreeSet};

pub const ROOTS: usize = 6;
pub const PINS: usize = 4;

/// A cell's identity: its index in the model.
pub type Serial = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// A number whose lower half looks like an offset, which the collector must leave alone.
    Number(u32),
    Reference(Serial),
}

#[derive(Default)]
struct Node {
    size: u32,
    is_weak: bool,
    never_moves: bool,
    link: Option<Serial>,
    /// The words that are not zero, by byte offset.
    words: BTreeMap<u32, Word>,
}

/// How a word on the native stack refers to a cell.
#[derive(Clone, Copy, Debug)]
pub enum Pin {
    LowerHalf,
    UpperHalf,
    /// An address this far into the cell, modulo its size.
    Interior(u32),
    JustPast,
}

/// It must lie on the native stack, for `stack_words` to be found.
pub struct World {
    heap: Heap,
    /// Without it the roots are exact, and so is the set of survivors.
    stack: Option<StackBase>,
    nodes: Vec<Node>,
    /// Where each cell is that was reachable at the last collection or is newer.
    places: BTreeMap<Serial, u32>,
    roots: [Option<Serial>; ROOTS],
    pinned: [Option<Serial>; PINS],
    stack_words: [usize; PINS],
}

impl World {
    pub fn new(stack: Option<StackBase>, stress: Option<u32>) -> World {
        let cage = IsolateGroup::default().new_cage().unwrap();
        let heap = Heap::new(cage, HeapOptions { stress, ..HeapOptions::default() });
        let (nodes, places) = Default::default();
        World { heap, stack, nodes, places, roots: [None; ROOTS], pinned: [None; PINS], stack_words: [0; PINS] }
    }

    /// The cells that may be used, oldest first.
    pub fn cells(&self) -> Vec<Serial> {
        self.places.keys().copied().collect()
    }

    pub fn used_bytes(&self) -> usize {
        self.heap.used_bytes()
    }

    /// Allocates as a client does, collecting first if that is due.
    fn new_cell(&mut self, size: u32, is_fixed: bool) -> u32 {
        (!is_fixed).then(|| self.heap.try_bump(size)).flatten().unwrap_or_else(|| {
            if let Some(collection) = self.heap.collection_due() {
                self.collect(collection);
            }
            if is_fixed { self.heap.allocate_fixed(size) } else { self.heap.allocate(size) }.unwrap()
        })
    }

    pub fn allocate(&mut self, words: u32, is_weak: bool, is_fixed: bool) -> Serial {
        let size = WORDS + 8 * if is_weak { words.next_multiple_of(2) } else { words };
        let (cell, serial) = (self.new_cell(size, is_fixed), self.nodes.len());
        layout::initialize(self.heap.cage(), cell, size, if is_weak { WEAK } else { STRONG }, serial as u32);
        // Up to a block's size, a large cell may still fit the nursery's current block.
        let never_moves = is_fixed || size > 2 * MAX_SMALL_CELL;
        self.nodes.push(Node { size, is_weak, never_moves, ..Node::default() });
        self.places.insert(serial, cell);
        serial
    }

    /// A cell that nothing will ever refer to, or a filler as a shrinking cell leaves behind.
    pub fn allocate_garbage(&mut self, words: u32, as_filler: bool) {
        let size = WORDS + 8 * words;
        let cell = self.new_cell(size, false);
        if as_filler {
            self.heap.cage().write_filler(cell, size);
        } else {
            layout::initialize(self.heap.cage(), cell, size, STRONG, u32::MAX);
        }
    }

    pub fn set_root(&mut self, index: usize, target: Option<Serial>) {
        self.roots[index] = target;
    }

    pub fn root(&self, index: usize) -> Option<Serial> {
        self.roots[index]
    }

    pub fn pin(&mut self, index: usize, target: Option<Serial>, how: Pin) {
        self.pinned[index] = target.filter(|_| self.stack.is_some());
        self.stack_words[index] = target.map_or(0, |target| {
            let (cell, size) = (self.places[&target] as usize, self.nodes[target].size as usize);
            match how {
                Pin::LowerHalf => 1 << 32 | cell,
                Pin::UpperHalf => cell << 32 | 7,
                Pin::Interior(distance) => self.heap.cage().base() as usize + cell + distance as usize % size,
                Pin::JustPast => self.heap.cage().base() as usize + cell + size,
            }
        });
    }

    pub fn set_link(&mut self, holder: Serial, target: Option<Serial>) {
        self.heap.cage().store_ref(self.places[&holder], LINK, target.map_or(0, |target| self.places[&target]));
        self.nodes[holder].link = target;
    }

    /// Stores `word` in slot `index`, modulo their number. In a weak cell it is the value for `key`.
    pub fn store(&mut self, holder: Serial, index: u32, key: Serial, word: Word) {
        let Node { size, is_weak, .. } = self.nodes[holder];
        let step = if is_weak { 16 } else { 8 };
        let Some(index) = index.checked_rem((size - WORDS) / step) else { return };
        let words = if is_weak { &[Word::Reference(key), word][..] } else { &[word] };
        for (offset, &word) in (WORDS + index * step..).step_by(8).zip(words) {
            self.heap.cage().store_word(self.places[&holder], offset, bits(&self.places, word));
            self.nodes[holder].words.insert(offset, word);
        }
    }

    /// Moves a strong cell's words up by one slot, with the barrier for bulk writes.
    pub fn shift_words(&mut self, holder: Serial) {
        let (cage, node, start) = (self.heap.cage(), &mut self.nodes[holder], self.places[&holder] + WORDS);
        let Some(len) = node.size.checked_sub(WORDS + 8).filter(|_| !node.is_weak) else { return };
        cage.copy(start, start + 8, len);
        cage.write(start, 0u64);
        cage.dirty_range(start + 8, len);
        node.words = node.words.iter().map(|(at, &word)| (at + 8, word)).filter(|&(at, _)| at < node.size).collect();
    }

    pub fn collect(&mut self, collection: Collection) {
        match collection {
            Collection::Minor => self.run::<false>(),
            Collection::Major => self.run::<true>(),
        }
        self.check_contents();
    }

    fn run<const MAJOR: bool>(&mut self) {
        let live = self.reachable(MAJOR);
        let root_word = |root: &Option<Serial>| root.map_or(0, |root| bits(&self.places, Word::Reference(root)));
        let mut roots: Vec<u64> = self.roots.iter().map(root_word).collect();
        std::hint::black_box(&mut self.stack_words);
        let mut gc = Collector::<Toy, MAJOR>::begin(&mut self.heap, self.stack, Vec::new());
        roots.iter_mut().for_each(|root| gc.root(root));
        gc.drain();
        gc.weak_holders().iter().for_each(|&holder| layout::sweep(gc.cage(), holder, |cell| gc.survivor(cell)));
        self.places.retain(|serial, place| {
            let survivor = gc.survivor(*place);
            if !live.contains(serial) {
                assert!(survivor.is_none() || !MAJOR || self.stack.is_some(), "dead cell {serial} was kept");
                return false;
            }
            let new = survivor.unwrap_or_else(|| panic!("live cell {serial} was freed"));
            let must_stay = self.nodes[*serial].never_moves || self.pinned.contains(&Some(*serial));
            assert!(new == *place || !must_stay, "cell {serial} was moved");
            *place = new;
            true
        });
        gc.finish(0);
        for (root, word) in self.roots.iter().zip(roots) {
            assert_eq!(word, root.map_or(0, |root| bits(&self.places, Word::Reference(root))));
        }
        self.forget_dead_keys();
    }

    /// What the model says is live. Only a major collection treats weak cells as weak.
    fn reachable(&self, is_major: bool) -> BTreeSet<Serial> {
        let mut live: BTreeSet<Serial> = self.roots.iter().chain(&self.pinned).flatten().copied().collect();
        let (mut pending, mut ephemerons) = (Vec::from_iter(live.clone()), Vec::new());
        while !pending.is_empty() {
            let mut found = Vec::new();
            for node in pending.into_iter().map(|serial| &self.nodes[serial]) {
                found.extend(node.link);
                for (&at, &word) in &node.words {
                    let Word::Reference(target) = word else { continue };
                    match node.words.get(&(at - 8)) {
                        _ if !(node.is_weak && is_major) => found.push(target),
                        Some(&Word::Reference(key)) if at % 16 == 8 => ephemerons.push((key, target)),
                        _ => {}
                    }
                }
            }
            found.extend(ephemerons.extract_if(.., |(key, _)| live.contains(key)).map(|(_, value)| value));
            found.retain(|&serial| live.insert(serial));
            pending = found;
        }
        live
    }

    /// A stale word on the native stack may keep a dead key, so then the test empties its entry itself.
    fn forget_dead_keys(&mut self) {
        for (&serial, &place) in &self.places {
            let node = &mut self.nodes[serial];
            let has_dead_key = |&(at, word): &(&u32, &Word)| {
                at % 16 == 0 && matches!(word, Word::Reference(key) if !self.places.contains_key(key))
            };
            for at in Vec::from_iter(node.words.iter().filter(has_dead_key).map(|(&at, _)| at)) {
                node.words.retain(|&other, _| other & !8 != at);
                if self.stack.is_some() {
                    self.heap.cage().fill(place + at, 16, 0);
                }
            }
        }
    }

    fn check_contents(&self) {
        let (cage, mut end) = (self.heap.cage(), 0);
        for (place, serial) in BTreeSet::from_iter(self.places.iter().map(|(&serial, &place)| (place, serial))) {
            let node = &self.nodes[serial];
            assert!(place >= end, "cell {serial} overlaps another");
            end = place + node.size;
            assert_eq!((Toy::size(cage, place), cage.read(place + SERIAL)), (node.size, serial as u32));
            assert_eq!(cage.read::<u32>(place + LINK), node.link.map_or(0, |link| self.places[&link]));
            let stored = (WORDS..node.size).step_by(8).map(|at| (at, cage.read::<u64>(place + at)));
            let expected = node.words.iter().map(|(&at, &word)| (at, bits(&self.places, word)));
            assert!(stored.filter(|&(_, bits)| bits != 0).eq(expected), "cell {serial} has the wrong words");
        }
    }
}

/// A reference has a tag in its upper half, which must survive a move.
fn bits(places: &BTreeMap<Serial, u32>, word: Word) -> u64 {
    match word {
        Word::Number(number) => NOT_A_REFERENCE | u64::from(number),
        Word::Reference(serial) => (serial as u64 % 5) << 32 | u64::from(places[&serial]),
    }
}
