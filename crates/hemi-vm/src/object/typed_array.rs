//! Views of ArrayBuffers, and the elements of typed arrays: <https://tc39.es/ecma262/#sec-typedarray-exotic-objects>.

use crate::cell::cell;
use crate::{ArrayBuffer, BigInt, Descriptor, Downcast, JsResult, Kind, Object, PropertyKey, Value, Vm};
use hemi_base::number::{NumberBuffer, string_to_number, to_int32};
use hemi_base::{Text, half};

/// The type of a typed array's elements, named by the array's kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ElementType(pub Kind);

impl ElementType {
    /// The logarithm of the size in bytes.
    #[inline(always)]
    pub const fn shift(self) -> u32 {
        match self.0 {
            Kind::Int16Array | Kind::Uint16Array | Kind::Float16Array => 1,
            Kind::Int32Array | Kind::Uint32Array | Kind::Float32Array => 2,
            Kind::Float64Array | Kind::BigInt64Array | Kind::BigUint64Array => 3,
            _ => 0,
        }
    }

    #[inline(always)]
    pub fn is_bigint(self) -> bool {
        matches!(self.0, Kind::BigInt64Array | Kind::BigUint64Array)
    }

    #[inline(always)]
    pub fn is_float(self) -> bool {
        matches!(self.0, Kind::Float16Array | Kind::Float32Array | Kind::Float64Array)
    }

    /// As many of the low bits as an element has.
    #[inline(always)]
    pub fn truncate(self, bits: u64) -> u64 {
        bits & u64::MAX >> (64 - (8 << self.shift()))
    }

    /// Converts `value`, which may run JavaScript, to an element in the low bits of the result.
    #[inline(always)]
    pub fn encode(self, vm: &mut Vm, value: Value) -> JsResult<u64> {
        Ok(match value.as_int() {
            _ if self.is_bigint() => value.to_bigint(vm)?.to_u64(vm),
            Some(int) if !self.is_float() && self.0 != Kind::Uint8ClampedArray => int as u64,
            _ => self.number_to_bits(value.to_number(vm)?),
        })
    }

    /// [`ElementType::encode`] for a type that holds numbers.
    #[inline(always)]
    pub fn number_to_bits(self, number: f64) -> u64 {
        match self.0 {
            Kind::Float64Array => number.to_bits(),
            Kind::Float32Array => (number as f32).to_bits().into(),
            Kind::Float16Array => half::from_f64(number).into(),
            Kind::Uint8ClampedArray => (number.round_ties_even() as u8).into(),
            _ => to_int32(number) as u64,
        }
    }

    /// The value of the element in the low bits of `bits`.
    #[inline(always)]
    pub fn decode(self, vm: &mut Vm, bits: u64) -> Value {
        match self.0 {
            Kind::BigInt64Array => BigInt::from_i64(vm, bits as i64).into(),
            Kind::BigUint64Array => BigInt::from_u64(vm, bits).into(),
            _ => self.bits_to_int(bits).map_or_else(|| Value::number(self.bits_to_number(bits)), Value::int),
        }
    }

    /// [`ElementType::decode`] for a type that holds numbers.
    #[inline(always)]
    pub fn bits_to_number(self, bits: u64) -> f64 {
        match self.0 {
            Kind::Float64Array => f64::from_bits(bits),
            Kind::Float32Array => f32::from_bits(bits as u32).into(),
            Kind::Float16Array => half::to_f64(bits as u16),
            _ => self.bits_to_int(bits).map_or((bits as u32).into(), f64::from),
        }
    }

    /// For the types whose every element is an int32.
    #[inline(always)]
    fn bits_to_int(self, bits: u64) -> Option<i32> {
        Some(match self.0 {
            Kind::Int8Array => (bits as i8).into(),
            Kind::Uint8Array | Kind::Uint8ClampedArray => (bits as u8).into(),
            Kind::Int16Array => (bits as i16).into(),
            Kind::Uint16Array => (bits as u16).into(),
            Kind::Int32Array => bits as i32,
            _ => return None,
        })
    }

    /// The little-endian element at the start of `bytes`.
    #[inline(always)]
    pub fn read(self, bytes: &[u8]) -> u64 {
        fn widen<const N: usize>(bytes: &[u8]) -> u64 {
            let mut all = [0; 8];
            all[..N].copy_from_slice(&bytes[..N]);
            u64::from_le_bytes(all)
        }
        match self.shift() {
            0 => widen::<1>(bytes),
            1 => widen::<2>(bytes),
            2 => widen::<4>(bytes),
            _ => widen::<8>(bytes),
        }
    }

    #[inline(always)]
    pub fn write(self, bytes: &mut [u8], bits: u64) {
        let bits = bits.to_le_bytes();
        match self.shift() {
            0 => bytes[0] = bits[0],
            1 => bytes[..2].copy_from_slice(&bits[..2]),
            2 => bytes[..4].copy_from_slice(&bits[..4]),
            _ => bytes[..8].copy_from_slice(&bits),
        }
    }
}

cell! {
    /// A typed array, or a DataView, whose elements are bytes.
    pub struct BufferView extends Object {
        BUFFER = 16 => pub buffer, set_buffer: ArrayBuffer;
        /// The length if the buffer is not resizable, else zero. With it a fast path checks only for detachment.
        FAST_LENGTH = 20 => pub fixed_length, set_fast_length: u32;
        BYTE_OFFSET = 24 => pub byte_offset, set_byte_offset: u32;
        DECLARED_LENGTH = 28 => declared_length, set_declared_length: u32;
    }
}

cell! {
    pub struct TypedArray extends BufferView {}
}

impl Downcast for BufferView {
    #[inline(always)]
    fn accepts(kind: Kind) -> bool {
        kind == Kind::DataView || kind.is_typed_array()
    }
}

impl Downcast for TypedArray {
    #[inline(always)]
    fn accepts(kind: Kind) -> bool {
        kind.is_typed_array()
    }
}

const TRACKS_LENGTH: u32 = u32::MAX;

impl BufferView {
    pub const SIZE: u32 = 32;

    /// Points a new view at `buffer`. With no `length` it follows the length of a resizable buffer.
    pub fn init(self, vm: &Vm, buffer: ArrayBuffer, byte_offset: u32, length: Option<u32>) {
        self.set_buffer(vm, buffer);
        self.set_byte_offset(vm, byte_offset);
        self.set_declared_length(vm, length.unwrap_or(TRACKS_LENGTH));
        self.set_fast_length(vm, if buffer.is_resizable(vm) { 0 } else { self.length(vm) });
    }

    #[inline(always)]
    pub fn element_type(self, vm: &Vm) -> ElementType {
        ElementType(self.kind(vm))
    }

    pub fn tracks_length(self, vm: &Vm) -> bool {
        self.declared_length(vm) == TRACKS_LENGTH
    }

    /// In elements. `None` if the buffer is detached or has shrunk away.
    #[inline]
    pub fn length_in_bounds(self, vm: &Vm) -> Option<u32> {
        let buffer = Some(self.buffer(vm)).filter(|buffer| !buffer.is_detached(vm))?;
        let available = buffer.byte_length(vm).checked_sub(self.byte_offset(vm))? >> self.element_type(vm).shift();
        match self.declared_length(vm) {
            TRACKS_LENGTH => Some(available),
            length => (length <= available).then_some(length),
        }
    }

    /// In elements; zero when out of bounds.
    #[inline]
    pub fn length(self, vm: &Vm) -> u32 {
        self.length_in_bounds(vm).unwrap_or(0)
    }

    /// The bytes of the buffer that are in view.
    #[inline]
    pub fn byte_range(self, vm: &Vm) -> std::ops::Range<usize> {
        let start = self.byte_offset(vm) as usize;
        self.length_in_bounds(vm).map_or(0..0, |len| start..start + ((len as usize) << self.element_type(vm).shift()))
    }

    /// The offset in the buffer of an element that is in bounds.
    #[inline(always)]
    fn element_offset(self, vm: &Vm, index: u32) -> Option<usize> {
        let is_fast = index < self.fixed_length(vm) && !self.buffer(vm).is_detached(vm);
        (is_fast || index < self.length(vm))
            .then(|| self.byte_offset(vm) as usize + ((index as usize) << self.element_type(vm).shift()))
    }
}

impl TypedArray {
    #[inline]
    pub fn get_element(self, vm: &mut Vm, index: u32) -> Option<Value> {
        let (element, offset) = (self.element_type(vm), self.element_offset(vm, index)?);
        let bits = element.read(&self.buffer(vm).bytes(vm)[offset..]);
        Some(element.decode(vm, bits))
    }

    /// Converts `value`, then stores it if `index` is in bounds.
    #[inline]
    pub fn set_element(self, vm: &mut Vm, index: u32, value: Value) -> JsResult<()> {
        let element = self.element_type(vm);
        let bits = element.encode(vm, value)?;
        if let Some(offset) = self.element_offset(vm, index) {
            element.write(&mut self.buffer(vm).bytes_mut(vm)[offset..], bits);
        }
        Ok(())
    }

    pub(super) fn define_element(self, vm: &mut Vm, index: u32, new: Descriptor) -> JsResult<bool> {
        let is_plain = !new.is_accessor() && ![new.writable, new.enumerable, new.configurable].contains(&Some(false));
        if !is_plain || index >= self.length(vm) {
            return Ok(false);
        }
        new.value.map_or(Ok(()), |value| self.set_element(vm, index, value)).map(|()| true)
    }
}

impl Object {
    /// If this is a typed array and `key` is numeric: the index, which for keys like `"1.5"` is out of bounds.
    #[inline]
    pub(crate) fn typed_array_index(self, vm: &Vm, key: PropertyKey) -> Option<(TypedArray, u32)> {
        let array = self.downcast(vm)?;
        match key {
            PropertyKey::Index(index) => Some((array, index)),
            PropertyKey::Name(name) => {
                is_numeric(name.as_string(vm)?.assume_flat().text(vm)).then_some((array, u32::MAX))
            }
        }
    }
}

/// <https://tc39.es/ecma262/#sec-canonicalnumericindexstring>
fn is_numeric(text: Text) -> bool {
    let Text::Latin1(bytes @ [b'0'..=b'9' | b'-' | b'I' | b'N', ..]) = text else { return false };
    bytes == b"-0" || NumberBuffer::default().format(string_to_number(text)).as_bytes() == bytes
}
