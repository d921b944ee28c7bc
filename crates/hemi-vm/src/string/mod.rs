//! Strings: Latin-1 or UTF-16, and flat, slice or rope.
//!
//! Every string but a rope says how far from its own start its characters lie, so reading one needs no test of its
//! kind. The collector renews that distance when a slice or its parent moves.
//!
//! Invariant: a slice's parent is flat and at least [`MIN_SLICE`] long, or an atom. Only shorter flat strings are
//! ever turned into something else.

mod atoms;
mod builder;
mod compare;
mod numbers;
mod rope;

pub use builder::StringBuilder;

use crate::cell::{HASH_MASK, cell, header, header_rest, pair, set_header_rest};
use crate::immortal::{CHARACTER_SIZE, CHARACTERS, EMPTY_STRING, STRING_SHAPE};
use crate::{JsResult, Kind, Value, Vm};
use hemi_base::{Text, TextBuf};
use hemi_heap::Cage;
use std::hash::{BuildHasher, Hasher};
use std::ops::{Deref, Range};

/// A shorter substring or concatenation is copied, which is as cheap and keeps nothing else alive.
const MIN_SLICE: u32 = JsString::MIN_ROPE;
/// The bytes that [`FlatString::block`] reads.
const BLOCK: usize = 16;

cell! {
    pub struct JsString: Value::STRING_TAG; {
        KIND = 4 => kind_byte, set_kind_byte: u8;
        /// In code units.
        LEN = 8 => pub len: u32;
        /// The distance to the characters, modulo 2^32. Zero in a rope.
        DATA = 12 => data, set_data: u32;
        /// The parent of a slice, or the left half of a rope.
        FIRST = 16 => first, set_first: JsString;
        /// The right half of a rope.
        SECOND = 20 => second: JsString;
        /// Where a slice starts in its parent, in bytes.
        START = 20 => start, set_start: u32;
    }
}

/// A string that is known not to be a rope.
#[derive(Clone, Copy, Debug)]
pub struct FlatString(JsString);

impl Deref for FlatString {
    type Target = JsString;

    #[inline(always)]
    fn deref(&self) -> &JsString {
        &self.0
    }
}

impl From<FlatString> for Value {
    #[inline(always)]
    fn from(flat: FlatString) -> Value {
        flat.0.into()
    }
}

impl JsString {
    pub const MAX_LEN: u32 = (1 << 29) - 24;
    pub const EMPTY: JsString = JsString(EMPTY_STRING);
    pub const CHARS: u32 = 16;
    /// The size of a slice or a rope.
    pub const NODE_SIZE: u32 = 24;
    pub const MIN_ROPE: u32 = 24;

    #[inline(always)]
    pub(crate) const fn flat_size(len: u32, wide: bool) -> u32 {
        (JsString::CHARS + (len << wide as u32) + 7) & !7
    }

    /// `kind` is the Latin-1 one of its pair.
    #[inline(always)]
    fn write_header(self, cage: &Cage, kind: Kind, wide: bool, len: u32, data: u32) {
        cage.write(self.0, header(STRING_SHAPE, kind, 0) | u64::from(wide) << 32);
        cage.write(self.0 + JsString::LEN, pair(len, data));
    }

    #[inline(always)]
    fn uninitialized(vm: &mut Vm, len: u32, wide: bool) -> JsString {
        let string = JsString(vm.allocate(JsString::flat_size(len, wide)));
        string.write_header(vm.cage(), Kind::Flat, wide, len, JsString::CHARS);
        string
    }

    /// Writes `text` into this flat string from unit `at`. Wide text must fit the string's width.
    #[inline(always)]
    fn write_units(self, cage: &Cage, wide: bool, at: u32, text: Text) {
        let start = self.0 + JsString::CHARS + (at << u32::from(wide));
        match (text, wide) {
            (Text::Latin1(units), false) => cage.write_slice(start, units),
            (Text::Utf16(units), true) => cage.write_slice(start, units),
            (Text::Latin1(units), true) => cage.write_all(start, units.iter().map(|&unit| u16::from(unit))),
            (Text::Utf16(units), false) => cage.write_all(start, units.iter().map(|&unit| unit as u8)),
        }
    }

    /// A `RangeError` if no string can be `len` long.
    #[inline]
    pub fn check_len(vm: &mut Vm, len: usize) -> JsResult<()> {
        if len > JsString::MAX_LEN as usize { Err(JsString::too_long(vm)) } else { Ok(()) }
    }

    #[cold]
    fn too_long(vm: &mut Vm) -> crate::Throw {
        vm.range_error("Invalid string length")
    }

    #[inline(always)]
    pub fn new(vm: &mut Vm, text: Text) -> JsResult<JsString> {
        JsString::check_len(vm, text.len())?;
        vm.reserve(text.len())?;
        Ok(JsString::copy_of(vm, text))
    }

    #[inline(always)]
    pub(crate) fn copy_of(vm: &mut Vm, text: Text) -> JsString {
        JsString::immortal(text).unwrap_or_else(|| {
            let wide = !text.fits_latin1();
            let string = JsString::uninitialized(vm, text.len() as u32, wide);
            string.write_units(vm.cage(), wide, 0, text);
            string
        })
    }

    /// The empty string and single Latin-1 characters need no allocation.
    #[inline(always)]
    fn immortal(text: Text) -> Option<JsString> {
        match text.len() {
            0 => Some(JsString::EMPTY),
            1 => u8::try_from(text.get(0)?).ok().map(JsString::from_latin1_char),
            _ => None,
        }
    }

    #[inline(always)]
    pub const fn from_latin1_char(unit: u8) -> JsString {
        JsString(CHARACTERS + unit as u32 * CHARACTER_SIZE)
    }

    /// The first `len` Latin-1 units of `block`.
    #[inline(always)]
    pub fn from_block(vm: &mut Vm, block: [u8; BLOCK], len: u32) -> JsString {
        let bits = u128::from_le_bytes(block);
        if len <= 1 {
            return if len == 0 { JsString::EMPTY } else { JsString::from_latin1_char(bits as u8) };
        }
        let string = JsString::uninitialized(vm, len, false);
        // The second word is overwritten by the first if there is room for only one.
        vm.cage().write(string.0 + JsString::CHARS + ((len - 1) & 8), ((bits >> 64) as u64).to_le());
        vm.cage().write(string.0 + JsString::CHARS, (bits as u64).to_le());
        string
    }

    #[inline]
    pub fn from_unit(vm: &mut Vm, unit: u16) -> JsString {
        JsString::copy_of(vm, Text::Utf16(&[unit]))
    }

    #[inline(always)]
    pub fn is_empty(self, vm: &Vm) -> bool {
        self.len(vm) == 0
    }

    #[inline(always)]
    pub fn is_wide(self, vm: &Vm) -> bool {
        self.kind_byte(vm) & 1 != 0
    }

    /// `kind` is the Latin-1 one of its pair.
    #[inline(always)]
    fn is(self, vm: &Vm, kind: Kind) -> bool {
        self.kind_byte(vm) & !1 == kind as u8
    }

    #[inline(always)]
    pub fn as_flat(self, vm: &Vm) -> Option<FlatString> {
        (self.data(vm) != 0).then_some(FlatString(self))
    }

    #[inline(always)]
    pub(crate) fn assume_flat(self) -> FlatString {
        FlatString(self)
    }

    #[inline(always)]
    pub fn flatten(self, vm: &mut Vm) -> FlatString {
        self.as_flat(vm).unwrap_or_else(|| self.flatten_rope(vm))
    }

    /// Flattens, and borrows the characters. To borrow two strings at once, flatten each first.
    #[inline(always)]
    pub fn to_text(self, vm: &mut Vm) -> Text<'_> {
        self.flatten(vm).text(vm)
    }

    /// Lone surrogates become U+FFFD.
    pub fn to_rust_string(self, vm: &mut Vm) -> String {
        self.to_text(vm).to_string()
    }

    /// [`JsString::to_rust_string`] where a script controls the length.
    pub fn try_to_rust_string(self, vm: &mut Vm) -> JsResult<String> {
        // Three bytes for a unit, in a buffer that grows by doubling.
        let flat = self.flatten(vm);
        vm.reserve(self.len(vm) as usize * 6)?;
        Ok(flat.text(vm).to_string())
    }

    /// Flattens. Never zero.
    #[inline(always)]
    pub fn hash(self, vm: &mut Vm) -> u32 {
        match header_rest(vm.cage(), self.0) {
            0 => self.compute_hash(vm),
            hash => hash,
        }
    }

    fn compute_hash(self, vm: &mut Vm) -> u32 {
        let hash = hash_text(vm.hash_seed, self.to_text(vm));
        set_header_rest(vm.cage(), self.0, hash);
        hash
    }

    /// `range` must lie within the string.
    #[inline]
    pub fn substring(self, vm: &mut Vm, range: Range<u32>) -> JsString {
        let len = range.end - range.start;
        if len == self.len(vm) {
            return self;
        }
        let (flat, units) = (self.flatten(vm), range.start as usize..range.end as usize);
        let text = flat.text(vm).slice(units.clone());
        if let Some(string) = JsString::immortal(text) {
            return string;
        }
        if len < MIN_SLICE && !flat.is_wide(vm) {
            return flat.copy_short_range(vm, range.start, len);
        }
        if len < MIN_SLICE {
            let wide = !text.fits_latin1();
            let string = JsString::uninitialized(vm, len, wide);
            string.write_units(vm.cage(), wide, 0, flat.text(vm).slice(units));
            return string;
        }
        let slice = JsString(vm.allocate(JsString::NODE_SIZE));
        let wide = self.is_wide(vm);
        let (parent, start) = flat.parent_and_start(vm);
        slice.write_header(vm.cage(), Kind::Slice, wide, len, 0);
        slice.point_into(vm, parent, start + (range.start << u32::from(wide)));
        slice
    }

    /// Completes a slice.
    #[inline]
    fn point_into(self, vm: &Vm, parent: JsString, start: u32) {
        self.set_first(vm, parent);
        self.set_start(vm, start);
        self.set_data(vm, JsString::slice_data(self.0, parent.0, start));
    }

    #[inline(always)]
    pub(crate) fn slice_data(slice: u32, parent: u32, start: u32) -> u32 {
        (parent + JsString::CHARS + start).wrapping_sub(slice)
    }
}

impl FlatString {
    #[inline(always)]
    pub fn text(self, vm: &Vm) -> Text<'_> {
        let (cell, data, len) = (self.0.0, self.data(vm), self.len(vm));
        // SAFETY: characters are aligned for their width and never change once written. Freeing, moving or thinning
        // the string needs `&mut Vm`, which the returned borrow rules out.
        unsafe {
            if self.is_wide(vm) {
                Text::Utf16(vm.cage().slice(cell, data, len))
            } else {
                Text::Latin1(vm.cage().slice(cell, data, len))
            }
        }
    }

    /// The bytes from `at` on, with no call. Those past the end of the string are arbitrary.
    #[inline(always)]
    pub fn block(self, vm: &Vm, at: u32) -> [u8; BLOCK] {
        vm.cage().load::<u128>(self.0.0.wrapping_add(self.data(vm)), at).to_ne_bytes()
    }

    /// Up to 24 Latin-1 units. They go as three words, which may be the same, so that their number causes no branch.
    #[inline(always)]
    fn copy_short_range(self, vm: &mut Vm, start: u32, len: u32) -> JsString {
        let string = JsString::uninitialized(vm, len, false);
        let (from, last) = (self.0.0.wrapping_add(self.data(vm)) + start, (len - 1) & !7);
        for at in [0, last.min(8), last] {
            vm.cage().write(string.0 + JsString::CHARS + at, vm.cage().read::<u64>(from + at));
        }
        string
    }

    /// The string that holds the characters, and the byte at which they start in it.
    #[inline]
    fn parent_and_start(self, vm: &Vm) -> (JsString, u32) {
        if self.kind_byte(vm) >= Kind::Thin as u8 { (self.first(vm), self.start(vm)) } else { (self.0, 0) }
    }
}

/// The same for equal texts of either width, and never zero.
#[inline]
fn hash_text(seed: u64, text: Text) -> u32 {
    let mut hasher = foldhash::fast::FixedState::with_seed(seed).build_hasher();
    match text {
        Text::Latin1(units) => hasher.write(units),
        wide if wide.fits_latin1() => return hash_text(seed, TextBuf::from(wide).as_text()),
        Text::Utf16(units) => std::hash::Hash::hash_slice(units, &mut hasher),
    }
    let hash = hasher.finish();
    ((hash ^ hash >> 32) as u32 & HASH_MASK).max(1)
}

impl Vm {
    /// For text of a bounded length. Use [`JsString::new`] where a script controls it.
    pub fn string(&mut self, text: &str) -> JsString {
        if text.is_ascii() {
            JsString::copy_of(self, Text::Latin1(text.as_bytes()))
        } else {
            JsString::copy_of(self, TextBuf::from(text).as_text())
        }
    }
}
