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

    /// How many decimal digits come first, and the number that they spell. Their count causes no branch.
    #[inline(always)]
    pub fn digits(self) -> (usize, u64) {
        let values = u8x16::from_array(self.0) - u8x16::splat(b'0');
        let len = count_before(!values.min(u8x16::splat(9)).simd_eq(values));
        let padded = u128::from_le_bytes(values.to_array()).unbounded_shl(8 * (LEN - len) as u32);
        (len, join_digits(padded as u64) * 100_000_000 + join_digits((padded >> 64) as u64))
    }

    /// Whether the first `len` bytes are surely the units themselves.
    #[inline(always)]
    pub fn is_exact(self, len: usize) -> bool {
        count_before(self.equal(0xFF)) >= len
    }

    /// The first `len` bytes, as a number.
    #[inline(always)]
    pub fn prefix(self, len: usize) -> u128 {
        static MASKS: [[u8; LEN]; 2] = [[0xFF; LEN], [0; LEN]];
        let mask = MASKS.as_flattened()[LEN - len..].first_chunk().expect("`len` is at most a block");
        u128::from_le_bytes(self.0) & u128::from_le_bytes(*mask)
    }
}

/// Each byte is a digit, the lowest the most significant. A step joins neighbours into lanes of twice the width.
#[inline(always)]
fn join_digits(digits: u64) -> u64 {
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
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
