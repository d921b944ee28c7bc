//! Works out which cells the words on the native stack may refer to.

use super::{Layout, cell_size};
use crate::blocks::{BLOCK_SIZE, BlockState, HEAP_END, block_of};
use crate::cage::{FILLER, HEAP_START};
use crate::heap::Heap;
use crate::stack::StackBase;

/// The cells to pin, in order. A minor collection needs only the young ones.
pub(super) fn ambiguous_roots<L: Layout>(heap: &Heap, stack: StackBase, include_old: bool) -> Vec<u32> {
    let cage = &heap.cage;
    let mut offsets = Vec::new();
    stack.scan(|word| {
        let as_address = u32::try_from(word.wrapping_sub(cage.base() as usize)).unwrap_or(0);
        for offset in [word as u32, (word >> 32) as u32] {
            offsets.extend(Some(offset).filter(|offset| (HEAP_START..HEAP_END).contains(offset)));
        }
        if (HEAP_START..HEAP_END).contains(&as_address) {
            // The end of a slice lies just past its cell.
            offsets.extend([as_address, as_address - 1]);
        }
    });
    offsets.retain(|&offset| cage.block_state(offset) != BlockState::Unused);
    offsets.sort_unstable();
    offsets.dedup();

    let mut used_young_blocks = heap.nursery.blocks[..heap.nursery.used].to_vec();
    used_young_blocks.sort_unstable();
    // The offsets are sorted, so each young block is walked at most once.
    let mut walked = 0;
    let mut cells: Vec<u32> = offsets
        .into_iter()
        .filter_map(|offset| match cage.block_state(offset) {
            BlockState::Young => {
                used_young_blocks.binary_search(&block_of(offset)).ok()?;
                walked = walked.max(block_of(offset));
                loop {
                    let next = walked + cell_size::<L>(cage, walked);
                    if next > offset {
                        return (cage.kind(walked) != FILLER).then_some(walked);
                    }
                    walked = next;
                }
            }
            BlockState::Old | BlockState::Fixed if include_old => {
                cage.cell_at_or_before(offset).filter(|&cell| offset < cell + L::size(cage, cell))
            }
            BlockState::Large | BlockState::YoungLarge | BlockState::LargeTail => {
                let mut blocks = (HEAP_START..=block_of(offset)).rev().step_by(BLOCK_SIZE as usize);
                blocks.find(|&block| cage.block_state(block) != BlockState::LargeTail)
            }
            _ => None,
        })
        .collect();
    cells.dedup();
    cells
}
