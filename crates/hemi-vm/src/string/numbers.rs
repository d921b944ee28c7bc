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
        let key = Value::number(number);
        let slot = 2 * (key.bits().wrapping_mul(HashedKey::MULTIPLIER) >> (64 - ENTRIES.ilog2())) as u32;
        let recent = self.recent_numbers();
        if recent.get(self, slot) != key {
            let string = self.format_number(number);
            recent.set(self, slot, key);
            recent.set(self, slot + 1, string.into());
        }
        recent.get(self, slot + 1).assume()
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
    fn format_number(&mut self, number: f64) -> JsString {
        JsString::copy_of(self, Text::Latin1(NumberBuffer::default().format(number).as_bytes()))
    }
}
