//! Shrinks a program while it keeps its fault. A part is replaced by the simplest of its rule, which for a statement is
//! nothing, or by a part of the same rule inside it.

use super::program::{Program, Tree};
use anyhow::Result;

pub fn reduce(program: &mut Program, mut has_fault: impl FnMut(&Program) -> Result<bool>) -> Result<()> {
    loop {
        let size = program.text().len();
        for root in 0..program.trees.len() {
            reduce_part(program, &[root], &mut has_fault)?;
        }
        if program.text().len() == size {
            return Ok(());
        }
    }
}

fn reduce_part(
    program: &mut Program,
    path: &[usize],
    has_fault: &mut impl FnMut(&Program) -> Result<bool>,
) -> Result<()> {
    let (size, original) = (program.text().len(), part(program, path).clone());
    let mut candidates = vec![Tree::simplest(program.grammar, original.rule)];
    find_inside(&original, original.rule, &mut candidates);
    for candidate in candidates {
        *part(program, path) = candidate;
        if program.text().len() < size && has_fault(program)? {
            return reduce_part(program, path, has_fault);
        }
    }
    let children = original.children.len();
    *part(program, path) = original;
    (0..children).try_for_each(|child| reduce_part(program, &[path, &[child]].concat(), has_fault))
}

fn part<'a>(program: &'a mut Program, path: &[usize]) -> &'a mut Tree {
    path[1..].iter().fold(&mut program.trees[path[0]], |tree, &child| &mut tree.children[child])
}

/// The outermost parts of `tree` that are of `rule`.
fn find_inside(tree: &Tree, rule: usize, found: &mut Vec<Tree>) {
    for child in &tree.children {
        if child.rule == rule { found.push(child.clone()) } else { find_inside(child, rule, found) }
    }
}
