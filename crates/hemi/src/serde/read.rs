//! From JavaScript to Rust.
//!
//! Invariant: a visitor may put what it is given in a box, where the collector does not look. So it gets only a
//! reference to [`Elements`] and [`Properties`], which stay on the stack. An [`Item`] is used up by the first call that
//! could collect, and until then it has the VM to itself.

use super::Failure;
use crate::buffer::locate_bytes;
use crate::convert::{read_integer, read_magnitude, read_string, too_large};
use ::serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, IntoDeserializer, Unexpected, Visitor};
use ::serde::forward_to_deserialize_any;
use hemi_vm::{Array, JsString, Kind, Object, PropertyKey, Shape, Value, ValueArray, Vm};

/// What an element or a property is taken to cost in Rust.
const ITEM_BYTES: usize = 16;

struct Reader<'v> {
    vm: &'v mut Vm,
    /// Bytes that may still be copied.
    budget: usize,
}

/// Also gives the bytes that were copied, roughly.
pub(super) fn read<T: DeserializeOwned>(vm: &mut Vm, value: Value) -> Result<(T, usize), Failure> {
    // A value that fits the heap may take a few times as much by this reckoning.
    let budget = vm.heap_limit().saturating_mul(2);
    let mut reader = Reader { vm, budget };
    T::deserialize(Item { reader: &mut reader, value }).map(|read| (read, budget - reader.budget))
}

impl Reader<'_> {
    #[inline(always)]
    fn spend(&mut self, bytes: usize) -> Result<(), Failure> {
        self.budget = self.budget.checked_sub(bytes).ok_or_else(|| Failure::new(Some(too_large())))?;
        Ok(())
    }

    #[inline(always)]
    fn step(&mut self, bytes: usize) -> Result<(), Failure> {
        self.vm.poll()?;
        self.spend(bytes.max(ITEM_BYTES))
    }

    #[inline(always)]
    fn visit_string<'de, V: Visitor<'de>>(&mut self, string: JsString, visitor: V) -> Result<V::Value, Failure> {
        self.spend(string.len(self.vm) as usize)?;
        visitor.visit_str(&read_string(self.vm, string))
    }
}

struct Item<'r, 'v> {
    reader: &'r mut Reader<'v>,
    value: Value,
}

impl<'r, 'v> Item<'r, 'v> {
    #[inline]
    fn visit_array<'de, V: Visitor<'de>>(self, array: Array, visitor: V) -> Result<V::Value, Failure> {
        let mut elements = Elements { len: array.length(self.reader.vm), reader: self.reader, array, index: 0 };
        let result = visitor.visit_seq(&mut elements)?;
        if elements.index < elements.len {
            return Err(Failure::invalid_length(elements.len as usize, &"fewer elements"));
        }
        Ok(result)
    }

    /// `None` for what is not an object, and for objects whose properties are not their content.
    #[inline]
    fn as_record(&self) -> Option<Object> {
        let is_record =
            |kind| matches!(kind, Kind::Ordinary | Kind::Proxy | Kind::Error | Kind::Namespace | Kind::Global);
        self.value.as_object().filter(|object| is_record(object.kind(self.reader.vm)))
    }

    #[inline]
    fn properties(self, object: Object) -> Result<Properties<'r, 'v>, Failure> {
        let vm = &mut *self.reader.vm;
        let keys = object.enumerable_keys(vm)?;
        let shape = object.listing_shape(vm).filter(|shape| u32::from(shape.len(vm)) == keys.len(vm));
        Ok(Properties { reader: self.reader, object, keys, shape, index: 0, value: Value::UNDEFINED })
    }

    #[cold]
    fn mismatch(self, expected: &dyn de::Expected) -> Failure {
        Failure::invalid_type(Unexpected::Other(&self.value.describe(self.reader.vm)), expected)
    }
}

/// Reads the expected kind of value at once, and leaves the rest to `deserialize_any`.
macro_rules! shortcuts {
    ($($($method:ident)* => |$this:ident, $visitor:ident| $pattern:pat = $test:expr => $visit:expr;)*) => {$($(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, $visitor: V) -> Result<V::Value, Failure> {
            let $this = self;
            if let $pattern = $test { $visit } else { $this.deserialize_any($visitor) }
        }
    )*)*};
}

impl<'de> de::Deserializer<'de> for Item<'_, '_> {
    type Error = Failure;

    #[inline(never)]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        let (vm, value) = (&mut *self.reader.vm, self.value);
        if let Some(integer) = read_integer(vm, value) {
            return match (integer.try_into(), integer.try_into()) {
                (Ok(unsigned), _) => visitor.visit_u64(unsigned),
                (_, Ok(signed)) => visitor.visit_i64(signed),
                _ => visitor.visit_i128(integer),
            };
        }
        let positive = value.as_bigint().filter(|bigint| !bigint.is_negative(vm));
        if let Some(huge) = positive.and_then(|bigint| read_magnitude(vm, bigint)) {
            visitor.visit_u128(huge)
        } else if let Some(number) = value.as_number() {
            visitor.visit_f64(number)
        } else if let Some(flag) = value.as_bool() {
            visitor.visit_bool(flag)
        } else if value.is_nullish() {
            visitor.visit_unit()
        } else if let Some(string) = value.as_string() {
            self.reader.visit_string(string, visitor)
        } else if let Some(array) = value.downcast(vm) {
            self.visit_array(array, visitor)
        } else if let Some((buffer, range)) = locate_bytes(vm, value) {
            self.reader.spend(range.len())?;
            visitor.visit_bytes(&buffer.bytes(self.reader.vm)[range])
        } else if let Some(object) = self.as_record() {
            visitor.visit_map(&mut self.properties(object)?)
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    shortcuts! {
        deserialize_bool => |this, visitor| Some(flag) = this.value.as_bool() => visitor.visit_bool(flag);
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
            => |this, visitor| Some(small) = this.value.as_int() => visitor.visit_i64(small.into());
        deserialize_f32 deserialize_f64
            => |this, visitor| Some(number) = this.value.as_number() => visitor.visit_f64(number);
        deserialize_str deserialize_string
            => |this, visitor| Some(string) = this.value.as_string() => this.reader.visit_string(string, visitor);
        deserialize_seq
            => |this, visitor| Some(array) = this.value.downcast(this.reader.vm) => this.visit_array(array, visitor);
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Failure> {
        match self.as_record() {
            Some(object) => visitor.visit_map(&mut self.properties(object)?),
            None => Err(self.mismatch(&visitor)),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        if self.value.is_nullish() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Failure> {
        self.reader.vm.poll()?;
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Failure> {
        if let Some(name) = self.value.as_string() {
            return Key { reader: self.reader, name }.deserialize_enum("", &[], visitor);
        }
        let Some(object) = self.as_record() else { return Err(self.mismatch(&visitor)) };
        let mut properties = self.properties(object)?;
        match properties.keys.len(properties.reader.vm) {
            1 => visitor.visit_enum(de::value::MapAccessDeserializer::new(&mut properties)),
            len => Err(Failure::invalid_length(len as usize, &"an object with one property, the variant")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! { i128 u128 char bytes byte_buf unit unit_struct tuple tuple_struct map identifier }
}

struct Elements<'r, 'v> {
    reader: &'r mut Reader<'v>,
    array: Array,
    index: u32,
    len: u32,
}

impl<'de> de::SeqAccess<'de> for Elements<'_, '_> {
    type Error = Failure;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Failure> {
        let index = self.index;
        if index == self.len {
            return Ok(None);
        }
        self.index += 1;
        self.reader.step(size_of::<S::Value>())?;
        let value = self.array.get(self.reader.vm, PropertyKey::Index(index))?;
        seed.deserialize(Item { reader: self.reader, value }).map(Some).map_err(|failure| failure.in_element(index))
    }

    fn size_hint(&self) -> Option<usize> {
        // A length costs a script nothing, so only elements that exist are vouched for.
        Some(self.array.elements(self.reader.vm).len(self.reader.vm).min(self.len - self.index) as usize)
    }
}

struct Properties<'r, 'v> {
    reader: &'r mut Reader<'v>,
    object: Object,
    keys: ValueArray,
    /// While the object has this shape, its slots are in the order of `keys`.
    shape: Option<Shape>,
    index: u32,
    /// That of the last key.
    value: Value,
}

impl<'de> de::MapAccess<'de> for Properties<'_, '_> {
    type Error = Failure;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Failure> {
        while self.index < self.keys.len(self.reader.vm) {
            self.reader.step(0)?;
            let vm = &mut *self.reader.vm;
            let name: JsString = self.keys.get(vm, self.index).assume();
            self.value = if self.shape == Some(self.object.shape(vm)) {
                self.object.property_at(vm, self.index).read(vm, self.object.into())?
            } else {
                let key = PropertyKey::from_string(vm, name);
                self.object.get(vm, key)?
            };
            self.index += 1;
            if !self.value.is_undefined() {
                return seed.deserialize(Key { reader: self.reader, name }).map(Some);
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Failure> {
        let index = self.index.checked_sub(1).ok_or_else(|| Failure::custom("a value was asked for before its key"))?;
        seed.deserialize(Item { reader: self.reader, value: self.value })
            .map_err(|failure| failure.in_field(self.keys.get(self.reader.vm, index).describe(self.reader.vm)))
    }
}

/// A property's name, which may spell a number.
struct Key<'r, 'v> {
    reader: &'r mut Reader<'v>,
    name: JsString,
}

macro_rules! parsed_keys {
    ($($($method:ident)* => $visit:ident;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
            match read_string(self.reader.vm, self.name).parse() {
                Ok(parsed) => visitor.$visit(parsed),
                Err(_) => self.deserialize_any(visitor),
            }
        }
    )*)*};
}

impl<'de> de::Deserializer<'de> for Key<'_, '_> {
    type Error = Failure;

    #[inline(always)]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        self.reader.visit_string(self.name, visitor)
    }

    parsed_keys! {
        deserialize_bool => visit_bool;
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 => visit_i64;
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 => visit_u64;
        deserialize_i128 => visit_i128;
        deserialize_u128 => visit_u128;
        deserialize_f32 deserialize_f64 => visit_f64;
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_enum(read_string(self.reader.vm, self.name).as_ref().into_deserializer())
    }

    forward_to_deserialize_any! {
        char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
