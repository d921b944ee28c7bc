//! Concatenation, and the flattening of ropes.
//!
//! A flattened rope becomes a slice of a buffer. If the rope starts with a slice that ends where its buffer's used
//! part does, the rest is written into the buffer's spare room, so that appending and reading in turn stays linear.

use super::{FlatString, JsString, MIN_SLICE};
use crate::cell::pair;
use crate::{JsResult, Kind, Vm};

/// In a buffer: how many units are in use. Its length is its capacity.
const USED: u32 = 0;

impl JsString {
    #[inline]
    pub fn concat(self, vm: &mut Vm, right: JsString) -> JsResult<JsString> {
        let (left_len, right_len) = (self.len(vm), right.len(vm));
        if left_len == 0 || right_len == 0 {
            return Ok(if left_len == 0 { right } else { self });
        }
        let (len, wide) = (left_len + right_len, self.is_wide(vm) || right.is_wide(vm));
        if len < MIN_SLICE {
            // Both are too short to be ropes.
            let string = JsString::uninitialized(vm, len, wide);
            string.write_units(vm.cage(), wide, 0, self.assume_flat().text(vm));
            string.write_units(vm.cage(), wide, left_len, right.assume_flat().text(vm));
            return Ok(string);
        }
        if len > vm.max_rope_len {
            return Err(JsString::too_long(vm));
        }
        let rope = JsString(vm.allocate(JsString::NODE_SIZE));
        rope.write_header(vm.cage(), Kind::Rope, wide, len, 0);
        vm.cage().write(rope.0 + JsString::FIRST, pair(self.0, right.0));
        Ok(rope)
    }

    /// The first `len` units of this string repeated without end. It must not be empty.
    pub fn cycle(self, vm: &mut Vm, len: u32) -> JsResult<JsString> {
        if len < MIN_SLICE && !self.is_wide(vm) {
            let mut units = [0; MIN_SLICE as usize];
            units
                .iter_mut()
                .zip(self.to_text(vm).units().cycle())
                .take(len as usize)
                .for_each(|(to, unit)| *to = unit as u8);
            return Ok(JsString::copy_of(vm, hemi_base::Text::Latin1(&units[..len as usize])));
        }
        // Doubling makes a rope of logarithmic size, so the characters cost nothing until they are read.
        let (count, rest) = (len / self.len(vm), self.substring(vm, 0..len % self.len(vm)));
        let whole = (0..u32::BITS - count.leading_zeros()).rev().try_fold(JsString::EMPTY, |half, bit| {
            let doubled = half.concat(vm, half)?;
            if count >> bit & 1 == 0 { Ok(doubled) } else { doubled.concat(vm, self) }
        });
        whole?.concat(vm, rest)
    }

    #[inline(never)]
    pub(super) fn flatten_rope(self, vm: &mut Vm) -> FlatString {
        let (len, wide) = (self.len(vm), self.is_wide(vm));
        let mut head = self;
        while head.as_flat(vm).is_none() {
            head = head.first(vm);
        }
        let (parent, start) = head.assume_flat().parent_and_start(vm);
        let start = start >> u32::from(head.is_wide(vm));
        let is_appending = parent.is(vm, Kind::Buffer) && start + head.len(vm) == vm.cage().load(parent.0, USED);
        let (buffer, start, written) = if is_appending && head.is_wide(vm) == wide && start + len <= parent.len(vm) {
            (parent, start, head.len(vm))
        } else {
            let roomy = if is_appending { (len + len / 2).min(vm.max_rope_len) } else { len };
            // Reading a string cannot fail. One that does not fit draws on the reserve, and ends the script.
            let capacity = if vm.reserve((roomy as usize) << u32::from(wide)).is_ok() { roomy } else { len };
            let buffer = JsString::uninitialized(vm, capacity, wide);
            buffer.set_kind_byte(vm, Kind::Buffer as u8 | u8::from(wide));
            (buffer, 0, 0)
        };
        self.write_leaves(vm, buffer, start + written, start + len);
        vm.cage().store(buffer.0, USED, start + len);
        self.set_kind_byte(vm, Kind::Slice as u8 | u8::from(wide));
        self.point_into(vm, buffer, start << u32::from(wide));
        FlatString(self)
    }

    /// Writes this rope's last units to `from..end` of `buffer`. Going from right to left, the usual rope, which
    /// leans left, needs no work list.
    fn write_leaves(self, vm: &Vm, buffer: JsString, from: u32, mut end: u32) {
        let wide = buffer.is_wide(vm);
        let mut write = |leaf: FlatString| {
            end -= leaf.len(vm);
            buffer.write_units(vm.cage(), wide, end, leaf.text(vm));
            end > from
        };
        // `&Vm` cannot collect, so these need no rooting.
        let mut pending = Vec::new();
        let mut node = self;
        loop {
            if let Some(leaf) = node.as_flat(vm) {
                let Some(next) = write(leaf).then(|| pending.pop()).flatten() else { return };
                node = next;
            } else if let Some(leaf) = node.second(vm).as_flat(vm) {
                if !write(leaf) {
                    return;
                }
                node = node.first(vm);
            } else {
                pending.push(node.first(vm));
                node = node.second(vm);
            }
        }
    }
}
