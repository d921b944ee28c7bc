//! The dominator tree, grown as blocks are made.
//!
//! Each block also points to an ancestor that is a skew-binary distance above it, so a query takes logarithmic time
//! however long the function is.

use super::ir::BlockId;

#[derive(Clone, Copy)]
struct Links {
    parent: BlockId,
    skip: BlockId,
    depth: u32,
}

#[derive(Default)]
pub struct Dominators(Vec<Links>);

impl Dominators {
    fn links(&self, block: BlockId) -> Links {
        self.0[block.index()]
    }

    /// Adds the next block. The first has no predecessors; a loop's back edges are left out.
    pub fn push(&mut self, predecessors: impl Iterator<Item = BlockId>) {
        let links = predecessors.reduce(|a, b| self.common(a, b)).map(|parent| {
            let above = self.links(parent);
            let middle = self.links(above.skip);
            let is_even = above.depth - middle.depth == middle.depth - self.links(middle.skip).depth;
            Links { parent, skip: if is_even { middle.skip } else { parent }, depth: above.depth + 1 }
        });
        self.0.push(links.unwrap_or(Links { parent: BlockId(0), skip: BlockId(0), depth: 0 }));
    }

    /// The first ancestor that is not later than `limit`. A dominator always comes earlier.
    fn climb(&self, mut block: BlockId, limit: BlockId) -> BlockId {
        while block > limit {
            let links = self.links(block);
            block = if links.skip >= limit { links.skip } else { links.parent };
        }
        block
    }

    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.climb(b, a) == a
    }

    fn common(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            (a, b) = (self.climb(a, b), self.climb(b, a));
        }
        a
    }
}
