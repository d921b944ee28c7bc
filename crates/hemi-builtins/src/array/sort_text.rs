//! The default order, for strings and numbers, whose conversion no script can watch.
//!
//! Items are sorted by a few units of their text at a time, packed into an integer with the item's index. Each run of
//! equal keys is then sorted by the next few units. So no comparison reads the heap, and equal items keep their order.

use hemi_base::sort::sort_by_key;
use hemi_base::{CodeUnit, with_units};
use hemi_vm::{Array, FlatString, JsResult, Value, ValueArray, Vm};
use smallvec::SmallVec;

/// The key, and below it the index.
type Entry = u128;

/// The bits of a key above its last byte, which counts the units that are left, up to one more than fit.
const TEXT_BITS: usize = 88;

/// Sorts the first `count` of `items`, unless some are of another type.
pub(super) fn try_sort(vm: &mut Vm, items: Array, count: u32) -> JsResult<bool> {
    let elements = items.elements(vm);
    if !elements.iter(vm).take(count as usize).all(|item| item.is_string() || item.is_number()) {
        return Ok(false);
    }
    vm.reserve(count as usize * (size_of::<Entry>() + size_of::<Value>()))?;
    let (list, mut unit_bits) = (ValueArray::new(vm, count), 8);
    for index in 0..count {
        vm.poll()?;
        let text = elements.get(vm, index).to_string(vm)?.flatten(vm);
        unit_bits = if text.is_wide(vm) { 16 } else { unit_bits };
        list.set(vm, index, text.into());
    }
    let mut entries: SmallVec<[Entry; 32]> = (0..count).map(Entry::from).collect();
    sort_entries(vm, &mut entries, list, unit_bits)?;
    (0..count).for_each(|index| list.set(vm, index, elements.get(vm, index)));
    (0..).zip(&entries).for_each(|(index, &entry)| elements.set(vm, index, list.get(vm, entry as u32)));
    Ok(true)
}

fn sort_entries(vm: &mut Vm, entries: &mut [Entry], texts: ValueArray, unit_bits: usize) -> JsResult<()> {
    let step = TEXT_BITS / unit_bits;
    let mut runs: SmallVec<[_; 8]> = smallvec::smallvec![(entries, 0)];
    while let Some((run, depth)) = runs.pop() {
        for entry in run.iter_mut() {
            let text = texts.get(vm, *entry as u32).assume::<hemi_vm::JsString>().flatten(vm);
            *entry = key(vm, text, depth, unit_bits) << 32 | Entry::from(*entry as u32);
        }
        sort_by_key(run, |&entry| entry, vm.guard()).map_err(|halt| vm.halt(halt))?;
        let is_undecided = |run: &&mut [Entry]| run.len() > 1 && usize::from((run[0] >> 32) as u8) > step;
        runs.extend(run.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(is_undecided).map(|run| (run, depth + step)));
    }
    Ok(())
}

/// For the units of `text` from `depth` on.
#[inline(always)]
fn key(vm: &Vm, text: FlatString, depth: usize, unit_bits: usize) -> Entry {
    let (left, step) = (text.len(vm) as usize - depth, TEXT_BITS / unit_bits);
    let count = left.min(step);
    let units = if unit_bits == 8 {
        Entry::from_be_bytes(text.block(vm, depth as u32)).unbounded_shr(Entry::BITS - count as u32 * 8)
    } else {
        with_units!(text.text(vm), |units| units[depth..][..count]
            .iter()
            .fold(0, |key, it| key << 16 | Entry::from(it.unit())))
    };
    units << ((step - count) * unit_bits + 8) | left.min(step + 1) as Entry
}
