//! What the library keeps for each realm: a list of values for each topic, made on first use.

use hemi_vm::{Value, ValueArray, Vm};

#[derive(Clone, Copy)]
pub(crate) enum Topic {
    RegExp,
    Json,
    Count,
}

/// The current realm's list for `topic`, which starts as `len` holes.
#[inline(always)]
pub(crate) fn slots(vm: &mut Vm, topic: Topic, len: u32) -> ValueArray {
    let known = vm.realm().library_data(vm).and_then(|topics| topics.get(vm, topic as u32).unless_hole());
    known.map_or_else(|| create(vm, topic, len), Value::assume)
}

#[cold]
fn create(vm: &mut Vm, topic: Topic, len: u32) -> ValueArray {
    let topics = vm.realm().library_data(vm).unwrap_or_else(|| ValueArray::new(vm, Topic::Count as u32));
    let slots = ValueArray::new(vm, len);
    topics.set(vm, topic as u32, slots.into());
    vm.realm().set_library_data(vm, Some(topics));
    slots
}
