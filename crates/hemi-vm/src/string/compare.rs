//! Equality and order. Most strings are short or differ early, so one block of each usually decides with no call.

use super::{BLOCK, FlatString, JsString};
use crate::{Kind, Vm};
use std::cmp::Ordering;

impl JsString {
    #[inline]
    pub fn equals(self, vm: &mut Vm, other: JsString) -> bool {
        if self == other {
            return true;
        }
        if self.len(vm) != other.len(vm) || (self.is(vm, Kind::Atom) && other.is(vm, Kind::Atom)) {
            return false;
        }
        let (a, b) = (self.flatten(vm), other.flatten(vm));
        a.has_same_text(vm, b)
    }

    #[inline]
    pub fn compare(self, vm: &mut Vm, other: JsString) -> Ordering {
        let (a, b) = (self.flatten(vm), other.flatten(vm));
        let shorter = a.len(vm).min(b.len(vm));
        match a.shared_start(vm, b) {
            Some(shared) if shared >= shorter => a.len(vm).cmp(&b.len(vm)),
            Some(shared) if shared < BLOCK as u32 => a.block(vm, shared)[0].cmp(&b.block(vm, shared)[0]),
            _ => a.compare_texts(vm, b),
        }
    }
}

impl FlatString {
    #[inline(always)]
    pub fn has_same_text(self, vm: &Vm, other: FlatString) -> bool {
        self.len(vm) == other.len(vm)
            && match self.shared_start(vm, other) {
                Some(shared) if shared >= self.len(vm) => true,
                Some(shared) if shared < BLOCK as u32 => false,
                _ => self.has_same_long_text(vm, other),
            }
    }

    /// How far the first blocks agree, if both strings are Latin-1. That may be past the end of either.
    #[inline(always)]
    fn shared_start(self, vm: &Vm, other: FlatString) -> Option<u32> {
        let difference = u128::from_le_bytes(self.block(vm, 0)) ^ u128::from_le_bytes(other.block(vm, 0));
        (!(self.is_wide(vm) | other.is_wide(vm))).then(|| difference.trailing_zeros() / 8)
    }

    #[inline(never)]
    fn has_same_long_text(self, vm: &Vm, other: FlatString) -> bool {
        self.text(vm) == other.text(vm)
    }

    #[inline(never)]
    fn compare_texts(self, vm: &Vm, other: FlatString) -> Ordering {
        self.text(vm).cmp(&other.text(vm))
    }
}
