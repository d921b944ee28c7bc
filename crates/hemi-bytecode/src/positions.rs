//! Maps bytecode offsets to places in the source.
//!
//! Entries are differences from the entry before, as variable-length integers, since nearly all of them are never
//! read. A checkpoint every few entries keeps a lookup logarithmic.

use crate::Span;

const ENTRIES_PER_CHECKPOINT: u32 = 32;

/// The instructions from `offset` on belong to `position` in the source.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    offset: u32,
    position: u32,
}

#[derive(Clone, Copy, Debug)]
struct Checkpoint {
    /// The last entry before `byte`.
    entry: Entry,
    byte: u32,
}

#[derive(Debug)]
pub(crate) struct Positions {
    /// The size of the instructions that were put in front after the entries were written.
    shift: u32,
    start: u32,
    bytes: Box<[u8]>,
    checkpoints: Box<[Checkpoint]>,
}

impl Positions {
    /// The position of the instruction at `offset`, and its culprit if it has one.
    pub(crate) fn find(&self, offset: u32) -> (u32, Option<Span>) {
        let Some(offset) = offset.checked_sub(self.shift) else { return (self.start, None) };
        let passed = self.checkpoints.partition_point(|checkpoint| checkpoint.entry.offset < offset);
        let first = Checkpoint { entry: Entry { offset: 0, position: self.start }, byte: 0 };
        let Checkpoint { mut entry, byte } = self.checkpoints[..passed].last().copied().unwrap_or(first);
        let (mut bytes, mut culprit) = (&self.bytes[byte as usize..], None);
        while !bytes.is_empty() {
            let head = read(&mut bytes);
            entry.offset += head >> 1;
            if entry.offset > offset {
                break;
            }
            entry.position = read_relative(&mut bytes, entry.position);
            culprit = (head & 1 != 0)
                .then(|| {
                    let start = read_relative(&mut bytes, entry.position);
                    Span { start, end: start + read(&mut bytes) }
                })
                .filter(|_| entry.offset == offset);
        }
        (entry.position, culprit)
    }
}

pub(crate) struct PositionWriter {
    start: u32,
    bytes: Vec<u8>,
    checkpoints: Vec<Checkpoint>,
    last: Entry,
    count: u32,
}

impl PositionWriter {
    /// `start` is the position of the instructions before the first entry.
    pub(crate) fn new(start: u32, capacity: usize) -> PositionWriter {
        let last = Entry { offset: 0, position: start };
        PositionWriter { start, bytes: Vec::with_capacity(capacity), checkpoints: Vec::new(), last, count: 0 }
    }

    /// Offsets must not decrease. Of several entries for one offset, the last counts.
    #[inline]
    pub(crate) fn add(&mut self, offset: u32, position: u32, culprit: Option<Span>) {
        if position == self.last.position && culprit.is_none() {
            return;
        }
        write(&mut self.bytes, (offset - self.last.offset) << 1 | u32::from(culprit.is_some()));
        write_relative(&mut self.bytes, position, self.last.position);
        if let Some(span) = culprit {
            write_relative(&mut self.bytes, span.start, position);
            write(&mut self.bytes, span.end - span.start);
        }
        self.last = Entry { offset, position };
        self.count += 1;
        if self.count.is_multiple_of(ENTRIES_PER_CHECKPOINT) {
            self.checkpoints.push(Checkpoint { entry: self.last, byte: self.bytes.len() as u32 });
        }
    }

    pub(crate) fn last_offset(&self) -> u32 {
        self.last.offset
    }

    pub(crate) fn finish(self, shift: u32) -> Positions {
        Positions {
            shift,
            start: self.start,
            bytes: self.bytes.as_slice().into(),
            checkpoints: self.checkpoints.into(),
        }
    }
}

#[inline]
fn write(bytes: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

/// The sign goes in the lowest bit, so that small steps either way are short.
#[inline]
fn write_relative(bytes: &mut Vec<u8>, value: u32, base: u32) {
    let difference = value.wrapping_sub(base) as i32;
    write(bytes, (difference << 1 ^ difference >> 31) as u32);
}

fn read(bytes: &mut &[u8]) -> u32 {
    let len = bytes.iter().take_while(|&&byte| byte >= 0x80).count() + 1;
    let (digits, rest) = bytes.split_at(len);
    *bytes = rest;
    digits.iter().rfold(0, |value, &digit| value << 7 | u32::from(digit & 0x7F))
}

fn read_relative(bytes: &mut &[u8], base: u32) -> u32 {
    let folded = read(bytes);
    base.wrapping_add(folded >> 1 ^ (folded & 1).wrapping_neg())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_found_across_checkpoints() {
        let position = |index: u32| (index * 7919) % 100_003 + 10;
        let culprit = |index: u32| index.is_multiple_of(3).then(|| Span { start: position(index) - 9, end: 200_000 });
        let mut writer = PositionWriter::new(5, 0);
        (1..200).for_each(|index| writer.add(index * 100, position(index), culprit(index)));
        let positions = writer.finish(0);
        assert_eq!(positions.find(99), (5, None));
        for index in 1..200 {
            assert_eq!(positions.find(index * 100), (position(index), culprit(index)));
            assert_eq!(positions.find(index * 100 + 99), (position(index), None));
        }
    }
}
