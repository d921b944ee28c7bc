//! Runs random programs against the collector and a model of it. The seed is fixed, so a failure repeats.

mod layout;
mod world;

use hemi_heap::{Collection, HEAP_START, MAX_SMALL_CELL, StackBase};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use world::{PINS, Pin, ROOTS, Word, World};

/// An `Index` picks one of the cells that are usable at the time.
#[derive(Clone, Debug)]
enum Step {
    /// The new cell takes the place of a root, and links to it.
    PushOnRoot {
        words: u32,
        is_weak: bool,
        is_fixed: bool,
        root: usize,
    },
    /// The new cell hangs on a word of another, which may be old.
    Attach {
        words: u32,
        is_weak: bool,
        is_fixed: bool,
        holder: Index,
        slot: u32,
        key: Index,
    },
    /// Only the native stack refers to the new cell.
    AllocatePinned {
        words: u32,
        pin: usize,
        how: Pin,
    },
    Garbage {
        count: u32,
        words: u32,
    },
    Store {
        holder: Index,
        slot: u32,
        key: Index,
        target: Index,
    },
    StoreNumber {
        holder: Index,
        slot: u32,
        key: Index,
        number: u32,
    },
    Link {
        holder: Index,
        target: Option<Index>,
    },
    Shift(Index),
    SetRoot(usize, Option<Index>),
    Pin(usize, Option<Index>, Pin),
    Collect(Collection),
}

/// Sizes within a line, across lines, on both sides of the limit for small cells, and across blocks.
fn words() -> impl Strategy<Value = u32> {
    let largest_small = (MAX_SMALL_CELL - layout::WORDS) / 8;
    prop_oneof![24 => 0..8_u32, 6 => 8..200_u32, 1 => largest_small - 1..largest_small + 3, 1 => 4090..9000_u32]
}

fn pin() -> impl Strategy<Value = Pin> {
    prop_oneof![Just(Pin::LowerHalf), Just(Pin::UpperHalf), Just(Pin::JustPast), any::<u32>().prop_map(Pin::Interior)]
}

fn step() -> impl Strategy<Value = Step> {
    let (index, slot, rarely) = (any::<Index>, any::<u32>, || prop::bool::weighted(0.2));
    let maybe = || prop::option::weighted(0.8, index());
    prop_oneof![
        6 => (words(), rarely(), rarely(), 0..ROOTS)
            .prop_map(|(words, is_weak, is_fixed, root)| Step::PushOnRoot { words, is_weak, is_fixed, root }),
        10 => (words(), rarely(), rarely(), index(), slot(), index()).prop_map(
            |(words, is_weak, is_fixed, holder, slot, key)| Step::Attach { words, is_weak, is_fixed, holder, slot, key }
        ),
        2 => (words(), 0..PINS, pin()).prop_map(|(words, pin, how)| Step::AllocatePinned { words, pin, how }),
        2 => (1..20_u32, 0..400_u32).prop_map(|(count, words)| Step::Garbage { count, words }),
        6 => (index(), slot(), index(), index())
            .prop_map(|(holder, slot, key, target)| Step::Store { holder, slot, key, target }),
        2 => (index(), slot(), index(), HEAP_START..HEAP_START + 0x4_0000)
            .prop_map(|(holder, slot, key, number)| Step::StoreNumber { holder, slot, key, number }),
        2 => (index(), maybe()).prop_map(|(holder, target)| Step::Link { holder, target }),
        1 => index().prop_map(Step::Shift),
        1 => (0..ROOTS, maybe()).prop_map(|(root, target)| Step::SetRoot(root, target)),
        2 => (0..PINS, maybe(), pin()).prop_map(|(pin, target, how)| Step::Pin(pin, target, how)),
        2 => Just(Step::Collect(Collection::Minor)),
        1 => Just(Step::Collect(Collection::Major)),
    ]
}

fn perform(world: &mut World, step: &Step) {
    let cells = world.cells();
    let pick = |index: Index| *index.get(&cells);
    match *step {
        Step::PushOnRoot { words, is_weak, is_fixed, root } => {
            let new = world.allocate(words, is_weak, is_fixed);
            world.set_link(new, world.root(root));
            world.set_root(root, Some(new));
        }
        Step::Attach { words, is_weak, is_fixed, holder, slot, key } => {
            let (new, cells) = (world.allocate(words, is_weak, is_fixed), world.cells());
            world.store(*holder.get(&cells), slot, *key.get(&cells), Word::Reference(new));
        }
        Step::AllocatePinned { words, pin, how } => {
            let new = world.allocate(words, false, false);
            world.pin(pin, Some(new), how);
        }
        Step::Garbage { count, words } => (0..count).for_each(|index| world.allocate_garbage(words, index % 3 == 2)),
        Step::Collect(collection) => world.collect(collection),
        _ if cells.is_empty() => {}
        Step::Store { holder, slot, key, target } => {
            world.store(pick(holder), slot, pick(key), Word::Reference(pick(target)));
        }
        Step::StoreNumber { holder, slot, key, number } => {
            world.store(pick(holder), slot, pick(key), Word::Number(number));
        }
        Step::Link { holder, target } => world.set_link(pick(holder), target.map(pick)),
        Step::Shift(holder) => world.shift_words(pick(holder)),
        Step::SetRoot(root, target) => world.set_root(root, target.map(pick)),
        Step::Pin(pin, target, how) => world.pin(pin, target.map(pick), how),
    }
}

fn run(steps: &[Step], stack: Option<StackBase>, stress: Option<u32>) {
    let mut world = World::new(stack, stress);
    steps.iter().for_each(|step| perform(&mut world, step));
    world.collect(Collection::Minor);
    world.collect(Collection::Major);
    if stack.is_none() {
        (0..ROOTS).for_each(|root| world.set_root(root, None));
        world.collect(Collection::Major);
        assert_eq!(world.used_bytes(), 0, "a heap with no roots keeps no block");
    }
}

fn run_with_stack(steps: &[Step], stress: Option<u32>) {
    // SAFETY: `run` keeps the base in a local, on this thread.
    unsafe { StackBase::enter(|stack| run(steps, Some(stack), stress)) }
}

fn program() -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec(step(), 0..400)
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn exactly_the_reachable_cells_survive(steps in program()) {
        run(&steps, None, None);
    }

    #[test]
    fn exactly_the_reachable_cells_survive_under_stress(steps in program(), period in 1..8_u32) {
        run(&steps, None, Some(period));
    }

    #[test]
    fn the_native_stack_pins_cells(steps in program()) {
        run_with_stack(&steps, None);
    }

    #[test]
    fn the_native_stack_pins_cells_under_stress(steps in program(), period in 1..8_u32) {
        run_with_stack(&steps, Some(period));
    }
}

/// Each value is the next key, and the entries lie in the worst order for a collector that rescans them.
#[test]
fn a_chain_of_ephemerons_lives_and_dies_with_its_first_key() {
    const LEN: u32 = 500;
    let mut world = World::new(None, None);
    let (table, mut key) = (world.allocate(2 * LEN, true, false), world.allocate(0, false, false));
    world.set_root(0, Some(table));
    world.set_root(1, Some(key));
    for index in 0..LEN {
        let value = world.allocate(0, false, false);
        world.store(table, index * 7919, key, Word::Reference(value));
        key = value;
    }
    world.collect(Collection::Major);
    assert_eq!(world.cells().len(), LEN as usize + 2);
    world.set_root(1, None);
    world.collect(Collection::Major);
    assert_eq!(world.cells(), [table]);
}
