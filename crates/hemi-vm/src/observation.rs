//! What instructions without an inline cache have seen. A feedback vector has a byte for each byte of bytecode, so an
//! instruction owns as many as it is long, and needs no operand to find them.
//!
//! Invariant: bits are only ever set, so recording is one `or`, and the optimizer cannot learn the same thing twice.
//! The common case of each instruction records nothing.

use crate::dispatch::ENTRY_MASK;
use crate::iterator::builtin_iterator;
use crate::{Kind, Value, Vm};

bitflags::bitflags! {
    /// An instruction's first byte. Its top two bits count the times that optimized code gave up there.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Seen: u8 {
        const LEFT_DOUBLE = 1;
        const RIGHT_DOUBLE = 1 << 1;
        /// For `GetIterator`, a plain array.
        const LEFT_OTHER = 1 << 2;
        const RIGHT_OTHER = 1 << 3;
        const DOUBLE_RESULT = 1 << 4;
        /// An operator had to convert an object or `this`, a store replaced a variable's value, an iterable was no plain
        /// array, or an exception arrived here.
        const UNUSUAL = 1 << 5;
    }
}

bitflags::bitflags! {
    /// The next two bytes of a keyed access. The low nine bits are for the kinds of typed array, in order.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Keys: u16 {
        const TYPED = (1 << 9) - 1;
        const DENSE = 1 << 9;
        /// An index with no element.
        const MISSING = 1 << 10;
        const CHARACTER = 1 << 11;
        const DOUBLE = 1 << 12;
        const OTHER = 1 << 13;
    }
}

impl Keys {
    pub fn typed(kind: Kind) -> Keys {
        let is_listed = (Kind::Int8Array..=Kind::Float64Array).contains(&kind);
        if is_listed { Keys::from_bits_retain(1 << (kind as u8 - Kind::Int8Array as u8)) } else { Keys::OTHER }
    }
}

/// An entry's index, below the number of its zero bits. The `or` of two different signatures is never a signature (a
/// Berger code), so a call site records its targets with no branch and still knows whether there was only one.
pub(crate) const fn signature(entry: u32) -> u32 {
    entry | (!entry & ENTRY_MASK).count_ones() << ENTRY_MASK.count_ones()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callees {
    None,
    /// The [`Function::SIGNATURE`](crate::Function::SIGNATURE) of them all.
    One(u32),
    Many,
}

/// The cage offset of an instruction's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Observation(pub u32);

impl Observation {
    /// Where an instruction's [`Keys`] or callees are.
    pub const DETAILS: u32 = 1;
    const EXITS_SHIFT: u32 = 6;
    pub const MAX_EXITS: u8 = 3;

    #[inline(always)]
    pub fn seen(self, vm: &Vm) -> Seen {
        Seen::from_bits_truncate(vm.cage().read(self.0))
    }

    #[inline(always)]
    pub(crate) fn note(self, vm: &Vm, seen: Seen) {
        vm.cage().write(self.0, vm.cage().read::<u8>(self.0) | seen.bits());
    }

    pub fn exits(self, vm: &Vm) -> u8 {
        vm.cage().read::<u8>(self.0) >> Observation::EXITS_SHIFT
    }

    pub(crate) fn count_exit(self, vm: &Vm) {
        let exits = (self.exits(vm) + 1).min(Observation::MAX_EXITS);
        vm.cage().write(self.0, self.seen(vm).bits() | exits << Observation::EXITS_SHIFT);
    }

    #[inline(always)]
    pub(crate) fn note_operands(self, vm: &Vm, left: Value, right: Value) {
        let of = |value: Value| match value {
            _ if value.is_int() => Seen::empty(),
            _ if value.is_number() => Seen::LEFT_DOUBLE,
            _ => Seen::LEFT_OTHER,
        };
        let mut seen = of(left) | Seen::from_bits_retain(of(right).bits() << 1);
        seen.set(Seen::UNUSUAL, left.is_object() || right.is_object());
        self.note(vm, seen);
    }

    /// Passes `result` on.
    #[inline(always)]
    pub(crate) fn note_result(self, vm: &Vm, result: Value) -> Value {
        if !result.is_int() {
            self.note(vm, Seen::DOUBLE_RESULT);
        }
        result
    }

    pub fn keys(self, vm: &Vm) -> Keys {
        Keys::from_bits_retain(vm.cage().read(self.0 + Observation::DETAILS))
    }

    #[inline]
    pub(crate) fn note_access(self, vm: &Vm, base: Value, key: Value) {
        let index = key.as_number().and_then(|number| Some(number as i32).filter(|&int| f64::from(int) == number));
        let keys = match (base.as_object(), index) {
            (Some(object), Some(index @ 0..)) if object.kind(vm).is_typed_array() => {
                let is_there = (index as u32) < base.assume::<crate::BufferView>().fixed_length(vm);
                Keys::typed(object.kind(vm)) | if is_there { Keys::empty() } else { Keys::MISSING }
            }
            (Some(object), Some(index @ 0..)) => match object.elements(vm) {
                elements if !elements.get(vm, index as u32).is_hole() => Keys::DENSE,
                elements if object.has_fast_elements(vm) && elements.sparse(vm).is_none() => {
                    Keys::DENSE | Keys::MISSING
                }
                _ => Keys::OTHER,
            },
            (None, Some(index @ 0..)) if base.is_string() => {
                let is_there = (index as u32) < base.assume::<crate::JsString>().len(vm);
                Keys::CHARACTER | if is_there { Keys::empty() } else { Keys::MISSING }
            }
            _ => Keys::OTHER,
        };
        self.note_keys(vm, keys | if index.is_some() && !key.is_int() { Keys::DOUBLE } else { Keys::empty() });
    }

    #[inline(always)]
    pub(crate) fn note_keys(self, vm: &Vm, keys: Keys) {
        vm.cage().write(self.0 + Observation::DETAILS, (self.keys(vm) | keys).bits());
    }

    /// Notes a step of an iterator object: its `next` as the callee, and what a builtin one yields in the low bits.
    #[inline(always)]
    pub(crate) fn note_iterator(self, vm: &Vm, iterator: Value, next: Value) {
        let is_builtin = |it: &crate::Object| (Kind::ArrayIterator..=Kind::SetIterator).contains(&it.kind(vm));
        let yields =
            iterator.as_object().filter(is_builtin).map(|it| vm.cage().load::<u8>(it.0, builtin_iterator::YIELDS));
        self.note(vm, Seen::UNUSUAL | Seen::from_bits_retain(yields.map_or(0, |yields| 1 << (yields & 3))));
        let subject = yields.map(|_| Value::from_bits(vm.cage().load(iterator.payload(), builtin_iterator::SUBJECT)));
        if let Some(array) = subject.and_then(|subject| subject.downcast::<crate::TypedArray>(vm)) {
            self.subjects().note_keys(vm, Keys::typed(array.kind(vm)));
        }
        next.downcast(vm).inspect(|&next| self.note_callee(vm, next));
    }

    /// Its keys are the typed arrays that a step has walked. They lie after its callees.
    #[inline(always)]
    pub fn subjects(self) -> Observation {
        Observation(self.0 + size_of::<u32>() as u32)
    }

    /// What the builtin iterators here have yielded, if that was always the same.
    pub fn yields(self, vm: &Vm) -> Option<u32> {
        Some(self.seen(vm).bits() & 7).filter(|bits| bits.is_power_of_two()).map(u8::ilog2)
    }

    pub fn callees(self, vm: &Vm) -> Callees {
        match vm.cage().read(self.0 + Observation::DETAILS) {
            0 => Callees::None,
            all if all == signature(all & ENTRY_MASK) => Callees::One(all),
            _ => Callees::Many,
        }
    }

    #[inline(always)]
    pub(crate) fn note_callee(self, vm: &Vm, callee: crate::Function) {
        let at = self.0 + Observation::DETAILS;
        vm.cage().write(at, vm.cage().read::<u32>(at) | callee.signature(vm));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_signatures_make_a_third() {
        let entries = (0..300).chain(ENTRY_MASK - 300..=ENTRY_MASK);
        for (a, b) in entries.clone().flat_map(|a| entries.clone().map(move |b| (a, b))) {
            let both = signature(a) | signature(b);
            assert_eq!(both == signature(both & ENTRY_MASK), a == b);
        }
    }
}
