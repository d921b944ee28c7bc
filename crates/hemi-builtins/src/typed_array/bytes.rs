//! Loops over the bytes of a typed array. They run no script, and are compiled once for each width of element.

use hemi_base::sort::sort_by_key;
use hemi_base::{Guard, Halt};
use hemi_vm::{ElementType, JsResult, Kind, TypedArray, Value, Vm};
use std::ops::{Range, RangeInclusive};

/// Calls `$function` with the elements of `$array` as a slice of byte arrays.
macro_rules! with_elements {
    ($vm:ident, $array:ident, $function:ident($($argument:expr),*)) => {{
        let (shift, range) = ($array.element_type($vm).shift(), $array.byte_range($vm));
        let bytes = &mut $array.buffer($vm).bytes_mut($vm)[range];
        match shift {
            0 => $function(bytes.as_chunks_mut::<1>().0, $($argument),*),
            1 => $function(bytes.as_chunks_mut::<2>().0, $($argument),*),
            2 => $function(bytes.as_chunks_mut::<4>().0, $($argument),*),
            _ => $function(bytes.as_chunks_mut::<8>().0, $($argument),*),
        }
    }};
}

#[inline(always)]
fn load<const N: usize>(element: &[u8; N]) -> u64 {
    let mut bytes = [0; 8];
    bytes[..N].copy_from_slice(element);
    u64::from_le_bytes(bytes)
}

#[inline(always)]
fn narrow<const N: usize>(bits: u64) -> [u8; N] {
    *bits.to_le_bytes().first_chunk().expect("an element has at most eight bytes")
}

/// The part of `range` that is in bounds.
fn clamp(range: Range<u32>, len: usize) -> Range<usize> {
    let end = len.min(range.end as usize);
    end.min(range.start as usize)..end
}

fn sign_bit(element: ElementType) -> u64 {
    1 << ((8 << element.shift()) - 1)
}

/// The bits of infinity, if the elements are floats. Greater magnitudes are NaNs.
fn infinity(element: ElementType) -> Option<u64> {
    match element.0 {
        Kind::Float16Array => Some(hemi_base::half::INFINITY.into()),
        Kind::Float32Array => Some(f32::INFINITY.to_bits().into()),
        Kind::Float64Array => Some(f64::INFINITY.to_bits()),
        _ => None,
    }
}

pub(super) fn fill(vm: &mut Vm, array: TypedArray, range: Range<u32>, bits: u64) {
    fn fill<const N: usize>(elements: &mut [[u8; N]], range: Range<u32>, bits: u64) {
        let range = clamp(range, elements.len());
        if bits == 0 { elements[range].as_flattened_mut().fill(0) } else { elements[range].fill(narrow(bits)) }
    }
    with_elements!(vm, array, fill(range, bits))
}

pub(super) fn reverse(vm: &mut Vm, array: TypedArray) {
    fn reverse<const N: usize>(elements: &mut [[u8; N]]) {
        elements.reverse();
    }
    with_elements!(vm, array, reverse())
}

/// Matches the elements whose bits under `mask` are among `accepted`.
struct Pattern {
    mask: u64,
    accepted: RangeInclusive<u64>,
}

impl Pattern {
    /// `None` if no element can equal `value`.
    fn new(vm: &mut Vm, element: ElementType, value: Value) -> Option<Pattern> {
        let has_type = if element.is_bigint() { value.as_bigint().is_some() } else { value.is_number() };
        let bits = has_type.then(|| element.encode(vm, value))?.ok()?;
        let magnitude = sign_bit(element) - 1;
        let all = sign_bit(element) | magnitude;
        let (mask, accepted) = match (infinity(element), value.as_number()) {
            (Some(infinity), Some(number)) if number.is_nan() => (magnitude, infinity + 1..=magnitude),
            (Some(_), Some(0.0)) => (magnitude, 0..=0),
            _ => (all, bits & all..=bits & all),
        };
        element.decode(vm, bits).same_value_zero(vm, value).then_some(Pattern { mask, accepted })
    }

    #[inline(always)]
    fn matches<const N: usize>(&self, element: &[u8; N]) -> bool {
        self.accepted.contains(&(load(element) & self.mask))
    }
}

/// The first or last index in `range` whose element is `value`, by SameValueZero.
pub(super) fn find(vm: &mut Vm, array: TypedArray, range: Range<u32>, value: Value, is_last: bool) -> Option<usize> {
    fn find<const N: usize>(all: &[[u8; N]], range: Range<u32>, pattern: Pattern, is_last: bool) -> Option<usize> {
        let range = clamp(range, all.len());
        let (mut elements, matches) = (all[range.clone()].iter(), |element| pattern.matches(element));
        Some(range.start + if is_last { elements.rposition(matches)? } else { elements.position(matches)? })
    }
    let pattern = Pattern::new(vm, array.element_type(vm), value)?;
    with_elements!(vm, array, find(range, pattern, is_last))
}

/// Sorts by value, with -0 before 0 and NaN last.
pub(super) fn sort(vm: &mut Vm, array: TypedArray) -> JsResult<()> {
    if array.buffer(vm).is_shared(vm) {
        let private = super::copy::clone(vm, array)?;
        sort(vm, private)?;
        return super::copy::from_typed_array(vm, array, 0, private, 0, private.length(vm));
    }
    let (element, guard) = (array.element_type(vm), vm.guard().clone());
    with_elements!(vm, array, sort_by_keys(element, &guard)).map_err(|halt| vm.halt(halt))
}

/// Turns each element into a key whose unsigned order is the element's, sorts those, and turns them back.
fn sort_by_keys<const N: usize>(elements: &mut [[u8; N]], element: ElementType, guard: &Guard) -> Result<(), Halt> {
    let (sign, infinity) = (sign_bit(element), infinity(element));
    let is_signed = matches!(element.0, Kind::Int8Array | Kind::Int16Array | Kind::Int32Array | Kind::BigInt64Array);
    let flip = if is_signed || infinity.is_some() { sign } else { 0 };
    for element in elements.iter_mut() {
        *element = narrow(match (load(element), infinity) {
            (bits, Some(infinity)) if bits & !sign > infinity => bits | sign,
            (bits, Some(_)) if bits & sign != 0 => !bits,
            (bits, _) => bits ^ flip,
        });
    }
    let result = sort_by_key(elements, load, guard);
    for element in elements {
        let key = load(element);
        *element = narrow(if infinity.is_some() && key & sign == 0 { !key } else { key ^ flip });
    }
    result
}
