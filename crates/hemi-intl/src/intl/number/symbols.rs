//! A locale's digits, signs and separators in one numbering system.

use crate::intl::cldr::Table;
use crate::intl::resolve::Resolved;
use icu_locale::extensions::unicode;

pub struct Symbols {
    pub system: &'static str,
    pub table: Table,
    digits: [char; 10],
}

impl Symbols {
    pub fn new(locale: &mut Resolved, option: Option<&unicode::Value>) -> Symbols {
        let system = locale.numbering_system(option);
        let mut digits = Table::world("digits").get(system).chars();
        let table = locale.table(&format!("numbers-{system}")).or(locale.table("numbers-latn"));
        Symbols { system, table, digits: std::array::from_fn(|_| digits.next().expect("ten digits")) }
    }

    pub fn digit(&self, value: u8) -> char {
        self.digits[usize::from(value)]
    }

    /// Writes at least `width` digits.
    pub fn write_integer(&self, text: &mut String, value: u32, width: u32) {
        let len = width.max(value.checked_ilog10().unwrap_or(0) + 1);
        text.extend((0..len).rev().map(|at| self.digit((value / 10_u32.pow(at) % 10) as u8)));
    }
}
