//! The locale data that ICU4X lacks: patterns by skeleton, most units, and a few symbols, names and lists.
//!
//! `data/cldr.txt` is searched in place, so it costs nothing until it is read. Its lines are sorted, and tabs separate
//! their cells. `de-AT⇥de` gives a locale's parent. `de/names⇥key⇥value⇥...` is a section of a locale, with only
//! the entries that differ from the parent's. A value may have variants: `default|one:other text|two:...`.

use std::iter::successors;

static DATA: &str = include_str!("../../data/cldr.txt");

/// The first cell of the line that starts with `wanted`, and the rest of it.
fn line(wanted: &str) -> Option<(&'static str, &'static str)> {
    let mut lines = DATA;
    while !lines.is_empty() {
        let start = lines[..lines.floor_char_boundary(lines.len() / 2)].rfind('\n').map_or(0, |at| at + 1);
        let (line, after) = lines[start..].split_once('\n')?;
        let (head, rest) = line.split_once('\t')?;
        match wanted.cmp(head) {
            std::cmp::Ordering::Equal => return Some((head, rest)),
            std::cmp::Ordering::Less => lines = &lines[..start],
            std::cmp::Ordering::Greater => lines = after,
        }
    }
    None
}

/// `tag` itself, if it is one of the available locales.
pub fn available(tag: &str) -> Option<&'static str> {
    Some(line(tag)?.0)
}

/// One section of a locale and of each of its ancestors.
#[derive(Clone)]
pub struct Table(Vec<&'static str>);

impl Table {
    pub fn new(locale: &'static str, section: &str) -> Table {
        let ancestry = successors(Some(locale), |locale| Some(line(locale)?.1));
        Table(ancestry.filter_map(|locale| Some(line(&format!("{locale}/{section}"))?.1)).collect())
    }

    /// A section that belongs to no locale.
    pub fn world(section: &str) -> Table {
        Table::new("und", section)
    }

    /// Takes missing entries from `other`.
    pub fn or(mut self, other: Table) -> Table {
        self.0.extend(other.0);
        self
    }

    /// Entries that are overridden are included, after those that override them.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, &'static str)> + '_ {
        let mut cells = self.0.iter().flat_map(|line| line.split('\t'));
        std::iter::from_fn(move || Some((cells.next()?, cells.next()?)))
    }

    pub fn find(&self, key: &str) -> Option<&'static str> {
        self.entries().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    /// For a key that the root locale has.
    pub fn get(&self, key: &str) -> &'static str {
        self.find(key).unwrap_or_else(|| panic!("the root locale has no {key}"))
    }
}

pub fn variants(value: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    value.split('|').skip(1).filter_map(|variant| variant.split_once(':'))
}

pub fn variant(value: &'static str, name: &str) -> Option<&'static str> {
    variants(value).find(|variant| variant.0 == name).map(|variant| variant.1)
}

pub fn variant_or_default(value: &'static str, name: &str) -> &'static str {
    variant(value, name).unwrap_or_else(|| value.split_once('|').map_or(value, |split| split.0))
}
