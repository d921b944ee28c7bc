//! Numbers as strings. Programs convert the same few again and again, often to use them as keys, and a string that is
//! found here has its hash and its atom already.

use super::JsString;
use crate::vm::Root;
use crate::{HashedKey, Value, ValueArray, Vm};
use hemi_base::Text;
use hemi_base::number::NumberBuffer;

/// Each is a number and its string.
const ENTRIES: u32 = 256;

impl Vm {
    #[inline]
    pub fn number_to_string(&mut self, number: f64) -> JsString {
        self.spell_number(Value::number(number))
    }

    /// The key is the value as it is, so a hit converts nothing.
    #[inline(always)]
    pub(crate) fn spell_number(&mut self, number: Value) -> JsString {
        let slot = 2 * (number.bits().wrapping_mul(HashedKey::MULTIPLIER) >> (64 - ENTRIES.ilog2())) as u32;
        let recent = self.roots[Root::NumberStrings as usize].unless_hole().map(Value::assume::<ValueArray>);
        match recent.filter(|recent| recent.get(self, slot) == number) {
            Some(recent) => recent.get(self, slot + 1).assume(),
            None => self.format_number(number, slot),
        }
    }

    #[inline(always)]
    fn recent_numbers(&mut self) -> ValueArray {
        if self.roots[Root::NumberStrings as usize].is_hole() {
            let recent = ValueArray::new(self, 2 * ENTRIES);
            self.set_root(Root::NumberStrings, recent);
        }
        self.root(Root::NumberStrings)
    }

    #[inline(never)]
    fn format_number(&mut self, number: Value, slot: u32) -> JsString {
        let (recent, mut buffer) = (self.recent_numbers(), NumberBuffer::default());
        let text = buffer.format(number.as_number().unwrap_or(f64::NAN));
        let string = JsString::copy_of(self, Text::Latin1(text.as_bytes()));
        recent.set(self, slot, number);
        recent.set(self, slot + 1, string.into());
        string
    }
}
