//! Computes the members of character classes.
//!
//! Invariant: when case is ignored, a set holds every case of its members, so matching folds nothing.

use super::tree::{Kind, Tree};
use crate::input::{FIRST_LEAD, LAST_TRAIL};
use crate::program::{Class, ClassId, Extent, Insn};
use crate::sets::{CharSet, Folding, MAX_POINT, Peek, property};
use hemi_base::{Guard, Halt};
use hemi_regexp_syntax::Flags;
use hemi_regexp_syntax::ast::{self, SetOperator};
use std::collections::BTreeSet;

/// The distinct classes of a program.
pub(super) struct Classes {
    list: Vec<Class>,
    ids: foldhash::HashMap<CharSet, ClassId>,
    max_member: u32,
}

impl Classes {
    pub fn new(max_member: u32) -> Classes {
        Classes { list: Vec::new(), ids: Default::default(), max_member }
    }

    pub fn intern(&mut self, set: &CharSet) -> ClassId {
        *self.ids.entry(set.within(0..=self.max_member)).or_insert_with_key(|set| {
            let reads_pairs = self.max_member == MAX_POINT
                && (set.overlaps(FIRST_LEAD..=LAST_TRAIL) || set.overlaps(0x10000..=MAX_POINT));
            self.list.push(Class { peek: Peek::of(set), set: set.clone(), reads_pairs });
            ClassId(self.list.len() as u32 - 1)
        })
    }

    /// One member of `set`.
    pub fn char(&mut self, set: &CharSet, backward: bool) -> Tree<'static> {
        let class = self.intern(set);
        let extent = Extent { min_len: 1, max_len: 1 + u32::from(self.get(class).reads_pairs), ..Extent::default() };
        Tree { kind: Kind::Leaf(Insn::Char { class, backward }), extent }
    }

    pub fn get(&self, id: ClassId) -> &Class {
        &self.list[id.0 as usize]
    }

    /// The members of `class` that cannot begin with anything that `peek` allows.
    pub fn without(&mut self, class: ClassId, peek: Peek) -> ClassId {
        let excluded = peek.without(Peek::END).units(self.max_member);
        self.intern(&self.get(class).set.complement().iter().chain(excluded.iter()).collect::<CharSet>().complement())
    }

    pub fn list(&self) -> &[Class] {
        &self.list
    }

    pub fn into_list(self) -> Vec<Class> {
        self.list
    }
}

#[derive(Default)]
pub(super) struct Members {
    pub chars: CharSet,
    /// Canonicalized, and none of length 1.
    pub strings: BTreeSet<Vec<u32>>,
}

impl From<CharSet> for Members {
    fn from(chars: CharSet) -> Members {
        Members { chars, strings: BTreeSet::new() }
    }
}

pub(super) fn folding(flags: Flags) -> Option<Folding> {
    flags.contains(Flags::IGNORE_CASE).then_some(if flags.is_unicode() { Folding::Simple } else { Folding::Legacy })
}

pub(super) fn all_cases(set: CharSet, flags: Flags) -> CharSet {
    match folding(flags) {
        Some(folding) => folding.close(&set),
        None => set,
    }
}

fn canonical(string: impl Iterator<Item = u32>, flags: Flags) -> Vec<u32> {
    string.map(|point| folding(flags).map_or(point, |folding| folding.canonicalize(point))).collect()
}

/// <https://tc39.es/ecma262/#sec-compiletocharset>
pub(super) fn members(class: &ast::Class, flags: Flags, guard: &Guard) -> Result<Members, Halt> {
    guard.check()?;
    Ok(match *class {
        ast::Class::Range(first, last) => all_cases(CharSet::range(first, last), flags).into(),
        ast::Class::String(&[point]) => all_cases(CharSet::range(point, point), flags).into(),
        ast::Class::String(string) => {
            Members { chars: CharSet::default(), strings: [canonical(string.iter().copied(), flags)].into() }
        }
        ast::Class::Digit { negated } => property::digit().complement_if(negated).into(),
        ast::Class::Space { negated } => property::SPACE.clone().complement_if(negated).into(),
        ast::Class::Word { negated } => all_cases(property::word(), flags).complement_if(negated).into(),
        // Under `u`, `\P` negates before case is ignored; under `v`, after.
        ast::Class::Property { property, negated } if flags.contains(Flags::UNICODE) => {
            all_cases(property::chars(property).complement_if(negated), flags).into()
        }
        ast::Class::Property { property, negated } => Members {
            chars: all_cases(property::chars(property), flags).complement_if(negated),
            strings: property::strings(property).iter().map(|s| canonical(s.chars().map(u32::from), flags)).collect(),
        },
        ast::Class::Brackets { negated, operator, operands } => {
            let Members { chars, strings } = combine(operator, operands, flags, guard)?;
            Members { chars: chars.complement_if(negated), strings }
        }
    })
}

/// Each operator is one union of ranges, as `A && B` is `![!A !B]` and `A -- B` is `![!A B]`.
fn combine(operator: SetOperator, operands: &[ast::Class], flags: Flags, guard: &Guard) -> Result<Members, Halt> {
    let (mut ranges, mut strings) = (Vec::new(), BTreeSet::new());
    for (index, operand) in operands.iter().enumerate() {
        let mut operand = members(operand, flags, guard)?;
        let negated = operator == SetOperator::Intersection || operator == SetOperator::Subtraction && index == 0;
        ranges.extend(operand.chars.complement_if(negated).iter());
        match operator {
            _ if index == 0 => strings = operand.strings,
            SetOperator::Union => {
                if operand.strings.len() > strings.len() {
                    std::mem::swap(&mut strings, &mut operand.strings);
                }
                strings.extend(operand.strings);
            }
            SetOperator::Intersection => strings.retain(|string| operand.strings.contains(string)),
            SetOperator::Subtraction => operand.strings.iter().for_each(|string| _ = strings.remove(string)),
        }
    }
    Ok(Members { chars: CharSet::from_iter(ranges).complement_if(operator != SetOperator::Union), strings })
}
