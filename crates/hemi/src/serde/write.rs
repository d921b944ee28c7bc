//! From Rust to JavaScript.
//!
//! Invariant: a `Serialize` may put a [`Compound`] in a box, where the collector does not look, so that holds handles.
//! A finished value needs none: making it used up the serializer, so nothing can collect before it is back here.

use super::Failure;
use super::shapes::Shapes;
use crate::buffer::{byte_view, copy_to_buffer};
use crate::convert::{new_bigint, new_integer, new_key, new_string};
use ::serde::ser::{self, Error as _, Serialize};
use hemi_vm::{Array, Object, Value, Vm};

type Written = Result<Value, Failure>;

/// Kept by the isolate between calls.
#[derive(Default)]
struct Scratch {
    shapes: Shapes,
    /// The fields of the structs that are being written. Their values are on the stack of handles.
    names: Vec<&'static str>,
}

struct Writer<'v> {
    vm: &'v mut Vm,
    scratch: Scratch,
}

pub(super) fn write(vm: &mut Vm, value: &impl Serialize) -> Written {
    let mut writer = Writer { scratch: std::mem::take(vm.extension()), vm };
    let written = writer.write(value);
    *writer.vm.extension() = writer.scratch;
    written
}

impl<'v> Writer<'v> {
    /// A `Serialize` may go on after an error, so what a failed value left behind is removed.
    #[inline(always)]
    fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        let (mark, names) = (self.vm.handles().mark(), self.scratch.names.len());
        value.serialize(&mut *self).inspect_err(|_| {
            self.vm.handles().release_to(mark);
            self.scratch.names.truncate(names);
        })
    }

    #[inline(always)]
    fn begin(&mut self, container: Option<Value>, variant: Option<&'static str>) -> Result<Compound<'_, 'v>, Failure> {
        let (mark, first_name) = (self.vm.handles().mark(), self.scratch.names.len());
        container.map(|container| self.vm.handles().push(container));
        self.vm.poll()?;
        Ok(Compound { writer: self, mark, first_name, variant })
    }

    fn begin_array(&mut self, len: usize, variant: Option<&'static str>) -> Result<Compound<'_, 'v>, Failure> {
        let array = Array::new(self.vm);
        array.reserve_elements(self.vm, len.try_into().unwrap_or(u32::MAX))?;
        self.begin(Some(array.into()), variant)
    }

    /// `{ [variant]: payload }`
    fn tag(&mut self, variant: &'static str, payload: Value) -> Written {
        let (object, key) = (Object::new(self.vm), new_key(self.vm, variant));
        object.create_data_property(self.vm, key, payload)?;
        Ok(object.into())
    }
}

struct Compound<'w, 'v> {
    writer: &'w mut Writer<'v>,
    /// The handle of the array or map, or of a struct's first value.
    mark: u32,
    first_name: usize,
    variant: Option<&'static str>,
}

impl Compound<'_, '_> {
    #[inline]
    fn element<T: Serialize + ?Sized>(&mut self, element: &T) -> Result<(), Failure> {
        let written = self.writer.write(element);
        let vm = &mut *self.writer.vm;
        let array: Array = vm.handle(self.mark).assume();
        let element = written.map_err(|failure| failure.in_element(array.length(vm)))?;
        Ok(array.push(vm, element)?)
    }

    #[inline(always)]
    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), Failure> {
        let value = self.writer.write(value).map_err(|failure| failure.in_field(name))?;
        self.writer.vm.handles().push(value);
        self.writer.scratch.names.push(name);
        Ok(())
    }

    fn finish_struct(self) -> Written {
        let Writer { vm, scratch: Scratch { shapes, names } } = self.writer;
        let own = &names[self.first_name..];
        let object = match shapes.get(vm, own) {
            Some(shape) => Object::from_fn(vm, shape, |vm, index| vm.handle(self.mark + index)),
            None => {
                let object = Object::new(vm);
                for (slot, name) in (self.mark..).zip(own) {
                    let key = new_key(vm, name);
                    object.create_data_property(vm, key, vm.handle(slot))?;
                }
                object
            }
        };
        names.truncate(self.first_name);
        self.finish(object.into())
    }

    #[inline]
    fn finish_container(self) -> Written {
        let container = self.writer.vm.handle(self.mark);
        self.finish(container)
    }

    #[inline(always)]
    fn finish(self, value: Value) -> Written {
        self.writer.vm.handles().release_to(self.mark);
        self.variant.map_or(Ok(value), |variant| self.writer.tag(variant, value))
    }
}

macro_rules! scalars {
    ($($($method:ident($type:ty))* => |$vm:pat_param, $it:pat_param| $make:expr;)*) => {$($(
        #[inline(always)]
        fn $method(self, $it: $type) -> Written {
            let $vm = &mut *self.vm;
            Ok($make)
        }
    )*)*};
}

impl<'w, 'v> ser::Serializer for &'w mut Writer<'v> {
    type Ok = Value;
    type Error = Failure;
    type SerializeSeq = Compound<'w, 'v>;
    type SerializeTuple = Compound<'w, 'v>;
    type SerializeTupleStruct = Compound<'w, 'v>;
    type SerializeTupleVariant = Compound<'w, 'v>;
    type SerializeMap = Compound<'w, 'v>;
    type SerializeStruct = Compound<'w, 'v>;
    type SerializeStructVariant = Compound<'w, 'v>;

    scalars! {
        serialize_bool(bool) serialize_f64(f64) => |_, scalar| scalar.into();
        serialize_f32(f32) => |_, number| f64::from(number).into();
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
            => |vm, integer| new_integer(vm, integer.into());
        serialize_i128(i128) => |vm, integer| new_integer(vm, integer);
        serialize_u128(u128) => |vm, integer| match integer.try_into() {
            Ok(integer) => new_integer(vm, integer),
            Err(_) => new_bigint(vm, false, integer),
        };
        serialize_char(char) => |vm, character| new_string(vm, character.encode_utf8(&mut [0; 4]))?.into();
        serialize_str(&str) => |vm, text| new_string(vm, text)?.into();
        serialize_bytes(&[u8]) => |vm, bytes| copy_to_buffer(vm, bytes).map(|buffer| byte_view(vm, buffer))?;
        serialize_unit_struct(&'static str) => |_, _| Value::NULL;
    }

    fn serialize_none(self) -> Written {
        Ok(Value::NULL)
    }

    fn serialize_unit(self) -> Written {
        Ok(Value::NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Written {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Written {
        self.vm.poll()?;
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: &'static str, _: u32, variant: &'static str, value: &T) -> Written
    where
        T: Serialize + ?Sized,
    {
        self.vm.poll()?;
        let payload = self.write(value).map_err(|failure| failure.in_field(variant))?;
        self.tag(variant, payload)
    }

    fn serialize_seq(self, len: Option<usize>) -> Result<Compound<'w, 'v>, Failure> {
        self.begin_array(len.unwrap_or(0), None)
    }

    fn serialize_tuple(self, len: usize) -> Result<Compound<'w, 'v>, Failure> {
        self.begin_array(len, None)
    }

    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Result<Compound<'w, 'v>, Failure> {
        self.begin_array(len, None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Compound<'w, 'v>, Failure> {
        self.begin_array(len, Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'w, 'v>, Failure> {
        let object = Object::new(self.vm);
        self.begin(Some(object.into()), None)
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'w, 'v>, Failure> {
        self.begin(None, None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'w, 'v>, Failure> {
        self.begin(None, Some(variant))
    }
}

macro_rules! compounds {
    ($($name:ident: $method:ident($($key:ident)?) => $add:ident, $finish:ident;)*) => {$(
        impl ser::$name for Compound<'_, '_> {
            type Ok = Value;
            type Error = Failure;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Failure> {
                self.$add($($key,)? value)
            }

            #[inline(always)]
            fn end(self) -> Written {
                self.$finish()
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element() => element, finish_container;
    SerializeTuple: serialize_element() => element, finish_container;
    SerializeTupleStruct: serialize_field() => element, finish_container;
    SerializeTupleVariant: serialize_field() => element, finish_container;
    SerializeStruct: serialize_field(name) => field, finish_struct;
    SerializeStructVariant: serialize_field(name) => field, finish_struct;
}

/// A key waits for its value in the handle after the object's.
impl ser::SerializeMap for Compound<'_, '_> {
    type Ok = Value;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Failure> {
        let key = self.writer.write(key)?;
        if key.is_object() || key.is_nullish() {
            return Err(Failure::custom("a map's key must be a string, a number or a boolean"));
        }
        self.writer.vm.handles().release_to(self.mark + 1);
        self.writer.vm.handles().push(key);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Failure> {
        let written = self.writer.write(value);
        let vm = &mut *self.writer.vm;
        let key = vm.handle(self.mark + 1).to_property_key(vm)?;
        let value = written.map_err(|failure| failure.in_field(key.describe(vm)))?;
        vm.poll()?;
        Ok(vm.handle(self.mark).assume::<Object>().create_data_property(vm, key, value)?)
    }

    fn end(self) -> Written {
        self.finish_container()
    }
}
