//! Simplifies a disjunction: `a|b` becomes `[ab]`, and `if|for|in` becomes `i(?:f|n)|for`.
//!
//! Invariant: an alternative overtakes another only if their first characters rule out that both match.

use super::class::Classes;
use super::tree::Tree;
use crate::program::ClassId;
use crate::sets::{CharSet, Peek};
use bumpalo::Bump;

/// How many characters of a common prefix are shared, which bounds the recursion.
const MAX_SHARED: u32 = 12;

pub(super) fn choose<'a>(choices: &[Tree<'a>], classes: &mut Classes, arena: &'a Bump) -> Tree<'a> {
    share_prefixes(choices, classes, arena, MAX_SHARED)
}

fn share_prefixes<'a>(choices: &[Tree<'a>], classes: &mut Classes, arena: &'a Bump, depth: u32) -> Tree<'a> {
    if depth == 0 {
        return Tree::alternatives(choices, arena);
    }
    let mut shared = Vec::new();
    for family in families(choices, classes) {
        shared.push(match family[..] {
            [only] => only,
            _ => {
                let tail = |choice| Tree::sequence(&Tree::parts(arena.alloc(choice))[1..]);
                let tails: Vec<_> = family.iter().copied().map(tail).collect();
                let rest = share_prefixes(&tails, classes, arena, depth - 1);
                Tree::sequence(arena.alloc([family[0].parts()[0], rest]))
            }
        });
    }
    Tree::alternatives(&merge_characters(&shared, classes), arena)
}

/// Gathers the choices that begin with the same class, where their order allows it.
fn families<'a>(choices: &[Tree<'a>], classes: &Classes) -> Vec<Vec<Tree<'a>>> {
    let mut families: Vec<Vec<Tree>> = Vec::new();
    // The first classes of the latest families, all disjoint, and their union.
    let (mut heads, mut taken) = (Vec::<ClassId>::new(), Peek::NONE);
    for &choice in choices {
        let head = choice.parts().first().and_then(Tree::as_char).map(|(class, _)| class);
        if let Some(back) = heads.iter().rev().position(|&other| Some(other) == head) {
            let index = families.len() - 1 - back;
            families[index].push(choice);
            continue;
        }
        let peek = head.map_or(Peek::NONE, |head| classes.get(head).peek);
        if head.is_none() || taken.overlaps(peek) {
            heads.clear();
            taken = Peek::NONE;
        }
        heads.extend(head);
        taken = taken | peek;
        families.push(vec![choice]);
    }
    families
}

/// Makes one class of each stretch of single characters.
fn merge_characters<'a>(choices: &[Tree<'a>], classes: &mut Classes) -> Vec<Tree<'a>> {
    let stretches = choices.chunk_by(|a, b| a.as_char().is_some() && b.as_char().is_some());
    let merge = |stretch: &[Tree<'a>]| match (stretch.len(), stretch[0].as_char()) {
        (2.., Some((_, backward))) => {
            let sets = stretch.iter().filter_map(Tree::as_char).map(|(class, _)| &classes.get(class).set);
            let union: CharSet = sets.flat_map(CharSet::iter).collect();
            classes.char(&union, backward)
        }
        _ => stretch[0],
    };
    stretches.map(merge).collect()
}
