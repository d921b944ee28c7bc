//! Compiles a pattern for one width of input: syntax tree, then [`tree::Tree`], then [`Program`].
//!
//! Invariant: a program's size is linear in its pattern. A loop counts; its body is never copied.

mod alternatives;
mod class;
mod emit;
pub(crate) mod flow;
mod lower;
mod tree;

use crate::input::max_unit;
use crate::program::{Insn, Program};
use crate::sets::MAX_POINT;
use bumpalo::Bump;
use hemi_base::{Guard, Halt, Text};
use hemi_regexp_syntax::{Error, Flags, parse};

/// `source` has been parsed without error before.
pub(crate) fn compile(source: Text, flags: Flags, wide: bool, guard: &Guard) -> Result<Program, Halt> {
    let arena = Bump::new();
    let pattern = parse(source, flags, &arena, guard).map_err(|error| match error {
        Error::Halt(halt) => halt,
        _ => unreachable!("the pattern was checked"),
    })?;
    let has_pairs = wide && flags.is_unicode();
    let max_member = if has_pairs { MAX_POINT } else { max_unit(wide) };
    let mut classes = class::Classes::new(max_member);
    let tree = lower::lower(&pattern, flags, &mut classes, &arena, guard)?;
    let emit::Emitted { mut insns, register_count, skips } =
        emit::emit(&tree, pattern.group_count, classes.list(), guard)?;
    let ahead = flow::ahead(&insns, classes.list(), max_member);
    for (skip, character) in skips {
        let rivals = flow::rivals(&insns, &ahead, skip + 1, character);
        if let Insn::Skip(class) = &mut insns[skip as usize] {
            *class = classes.without(*class, rivals);
        }
    }
    let classes = classes.into_list();
    Ok(Program {
        ahead,
        leading_run: flow::leading_run(&insns, &classes),
        insns,
        classes,
        group_count: pattern.group_count,
        register_count,
        extent: tree.extent,
        wide,
        has_pairs,
    })
}
