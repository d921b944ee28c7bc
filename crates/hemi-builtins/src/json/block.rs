//! Looks at sixteen units of text at once.

use hemi_base::CodeUnit;
use wide::u8x16;

pub(super) const LEN: usize = 16;

/// Units as bytes, with 0xFF for any that is greater and zeros past the end. JSON gives neither a meaning.
#[derive(Clone, Copy)]
pub(super) struct Block(pub [u8; LEN]);

impl Block {
    #[inline(always)]
    pub fn at<U: CodeUnit>(units: &[U], at: usize) -> Block {
        match units[at..].first_chunk::<LEN>() {
            Some(chunk) => Block(std::array::from_fn(|index| chunk[index].unit().min(0xFF) as u8)),
            None => Block(Block::padded(&units[at..]).to_le_bytes()),
        }
    }

    /// The result comes in registers, so that the common case need not go through memory.
    #[inline(never)]
    fn padded<U: CodeUnit>(units: &[U]) -> u128 {
        units.iter().rev().fold(0, |bytes, unit| bytes << 8 | u128::from(unit.unit().min(0xFF)))
    }

    #[inline(always)]
    fn equal(self, byte: u8) -> u8x16 {
        u8x16::from_array(self.0).simd_eq(u8x16::splat(byte))
    }

    /// How many units come before the first that cannot stand for itself in a string.
    #[inline(always)]
    pub fn plain_len(self) -> usize {
        let bytes = u8x16::from_array(self.0);
        count_before(bytes.min(u8x16::splat(0x1F)).simd_eq(bytes) | self.equal(b'"') | self.equal(b'\\'))
    }

    #[inline(always)]
    pub fn space_len(self) -> usize {
        count_before(!(self.equal(b' ') | self.equal(b'\t') | self.equal(b'\n') | self.equal(b'\r')))
    }

    /// Whether the first `len` bytes are surely the units themselves.
    #[inline(always)]
    pub fn is_exact(self, len: usize) -> bool {
        count_before(self.equal(0xFF)) >= len
    }

    #[inline(always)]
    pub fn starts_with(self, other: Block, len: usize) -> bool {
        count_before(!u8x16::from_array(self.0).simd_eq(u8x16::from_array(other.0))) >= len
    }

    /// The first `len` bytes, as a number.
    #[inline(always)]
    pub fn prefix(self, len: usize) -> u128 {
        static MASKS: [[u8; LEN]; 2] = [[0xFF; LEN], [0; LEN]];
        let mask = MASKS.as_flattened()[LEN - len..].first_chunk().expect("`len` is at most a block");
        u128::from_le_bytes(self.0) & u128::from_le_bytes(*mask)
    }
}

#[inline(always)]
fn count_before(stops: u8x16) -> usize {
    (stops.to_bitmask() | 1 << LEN).trailing_zeros() as usize
}

/// The end of the run from `at` that `len_in` measures in each block.
#[inline(always)]
pub(super) fn run_end<U: CodeUnit>(units: &[U], mut at: usize, len_in: impl Fn(Block) -> usize) -> usize {
    loop {
        match len_in(Block::at(units, at)) {
            LEN => at += LEN,
            len => return at + len,
        }
    }
}
