//! One function's constants and inline cache sites.

use crate::{ConstIdx, Constant, SiteIdx};
use hashbrown::HashMap;
use hemi_syntax::ast::Str;

#[derive(Default)]
pub(crate) struct Pool<'a> {
    pub(crate) constants: Vec<Constant>,
    pub(crate) site_count: u32,
    /// Each string, with the site that reads the global of that name.
    strings: HashMap<Str<'a>, (ConstIdx, Option<SiteIdx>)>,
    imports: HashMap<Str<'a>, ConstIdx>,
}

fn push(constants: &mut Vec<Constant>, constant: Constant) -> ConstIdx {
    constants.push(constant);
    ConstIdx(constants.len() as u32 - 1)
}

fn next_site(count: &mut u32) -> SiteIdx {
    *count += 1;
    SiteIdx(*count - 1)
}

impl<'a> Pool<'a> {
    /// With room for what a function of `len` bytes is likely to need. Most of a long one is its inner functions.
    pub(crate) fn for_source(len: usize) -> Pool<'a> {
        let constants = (len / 32).min(56).max(len / 512).min(50_000);
        Pool { constants: Vec::with_capacity(constants), strings: HashMap::with_capacity(constants), ..Pool::default() }
    }

    pub(crate) fn add(&mut self, constant: Constant) -> ConstIdx {
        push(&mut self.constants, constant)
    }

    pub(crate) fn site(&mut self) -> SiteIdx {
        next_site(&mut self.site_count)
    }

    pub(crate) fn string(&mut self, text: Str<'a>) -> ConstIdx {
        let new = || (push(&mut self.constants, Constant::String(text.to_text())), None);
        self.strings.entry(text).or_insert_with(new).0
    }

    /// All reads of a global find the same cell, so they share a site and miss once.
    pub(crate) fn global(&mut self, name: Str<'a>) -> (ConstIdx, SiteIdx) {
        let constant = self.string(name);
        let site = self.strings.get_mut(&name).map(|(_, site)| site).expect("the string was just added");
        (constant, *site.get_or_insert_with(|| next_site(&mut self.site_count)))
    }

    pub(crate) fn import(&mut self, name: Str<'a>) -> ConstIdx {
        let new = || push(&mut self.constants, Constant::Import(name.to_string().into()));
        *self.imports.entry(name).or_insert_with(new)
    }
}
