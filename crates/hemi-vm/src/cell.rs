//! Typed references to cells, and the macros that declare their layouts.
//!
//! A reference is a bare cage offset, and is a root wherever it lies on the native stack or in a register.
//! The Rust heap is not scanned: keep lists in a [`ValueVec`](crate::ValueVec), never in a `Vec` or a boxed closure.
//!
//! `&Vm` cannot collect or run JavaScript. `&mut Vm` can, so a borrow of a cell's bytes never lives across it, and
//! any length or shape read before it must be read again after.

use crate::{Kind, Value};
use hemi_heap::{Cage, KIND};

pub trait Cell: Copy {
    fn offset(self) -> u32;
    fn from_offset(offset: u32) -> Self;
}

/// A type that a cell can hold. Stores include the write barrier.
pub trait Field: Copy {
    fn load(cage: &Cage, cell: u32, offset: u32) -> Self;
    fn store(self, cage: &Cage, cell: u32, offset: u32);
}

/// Declares `Field` for types that are stored as a plain number.
macro_rules! plain_field {
    ($($type:ty: $from:expr, $into:expr;)*) => {$(
        impl $crate::cell::Field for $type {
            #[inline(always)]
            fn load(cage: &hemi_heap::Cage, cell: u32, offset: u32) -> Self {
                $from(cage.load(cell, offset))
            }

            #[inline(always)]
            fn store(self, cage: &hemi_heap::Cage, cell: u32, offset: u32) {
                cage.store(cell, offset, $into(self));
            }
        }
    )*};
}
pub(crate) use plain_field;

plain_field! {
    u8: std::convert::identity, std::convert::identity;
    u16: std::convert::identity, std::convert::identity;
    u32: std::convert::identity, std::convert::identity;
    u64: std::convert::identity, std::convert::identity;
    bool: |byte: u8| byte != 0, u8::from;
}

impl Field for Value {
    #[inline(always)]
    fn load(cage: &Cage, cell: u32, offset: u32) -> Value {
        Value::from_bits(cage.load(cell, offset))
    }

    #[inline(always)]
    fn store(self, cage: &Cage, cell: u32, offset: u32) {
        cage.store_word(cell, offset, self.bits());
    }
}

impl<T: Cell> Field for T {
    #[inline(always)]
    fn load(cage: &Cage, cell: u32, offset: u32) -> T {
        T::from_offset(cage.load(cell, offset))
    }

    #[inline(always)]
    fn store(self, cage: &Cage, cell: u32, offset: u32) {
        cage.store_ref(cell, offset, self.offset());
    }
}

impl<T: Cell> Field for Option<T> {
    #[inline(always)]
    fn load(cage: &Cage, cell: u32, offset: u32) -> Option<T> {
        Some(cage.load(cell, offset)).filter(|&target| target != 0).map(T::from_offset)
    }

    #[inline(always)]
    fn store(self, cage: &Cage, cell: u32, offset: u32) {
        cage.store_ref(cell, offset, self.map_or(0, T::offset));
    }
}

/// A cell's first eight bytes: one word, the kind, and 24 bits that are a hash for every cell that has one.
#[inline(always)]
pub(crate) const fn header(word: u32, kind: Kind, rest: u32) -> u64 {
    word as u64 | ((kind as u64) | (rest as u64) << 8) << (8 * KIND)
}

/// Two adjacent 32-bit fields.
#[inline(always)]
pub(crate) const fn pair(first: u32, second: u32) -> u64 {
    first as u64 | (second as u64) << 32
}

pub(crate) const HASH_MASK: u32 = 0xFF_FFFF;

#[inline(always)]
pub(crate) fn header_rest(cage: &Cage, cell: u32) -> u32 {
    cage.load::<u32>(cell, KIND) >> 8
}

#[inline]
pub(crate) fn set_header_rest(cage: &Cage, cell: u32, rest: u32) {
    cage.store(cell, KIND, u32::from(cage.kind(cell)) | rest << 8);
}

/// Declares a reference type: `struct Name: TAG { OFFSET_NAME = 8 => pub getter, pub setter: Type; }`.
/// With a tag it converts into a [`Value`]; with `extends Object` it also has all of an object's methods.
macro_rules! cell {
    ($(#[$doc:meta])* $vis:vis struct $name:ident extends $base:ident $fields:tt) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis struct $name($base);
        $crate::extend_object!($name: $base);
        $crate::cell::cell!(@fields $name $fields);
    };
    ($(#[$doc:meta])* $vis:vis struct $name:ident $(: $tag:expr)?; $fields:tt) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(transparent)]
        $vis struct $name(pub(crate) u32);

        impl $crate::Cell for $name {
            #[inline(always)]
            fn offset(self) -> u32 {
                self.0
            }

            #[inline(always)]
            fn from_offset(offset: u32) -> Self {
                $name(offset)
            }
        }

        $(impl From<$name> for $crate::Value {
            #[inline(always)]
            fn from(cell: $name) -> Self {
                $crate::Value::tagged($tag, cell.0)
            }
        })?
        $crate::cell::cell!(@fields $name $fields);
    };
    (@fields $name:ident { $(
        $(#[$doc:meta])* $constant:ident = $offset:expr => $get_vis:vis $get:ident $(, $set_vis:vis $set:ident)?: $type:ty;
    )* }) => {
        impl $name {$(
            pub const $constant: u32 = $offset;

            $(#[$doc])*
            #[inline(always)]
            $get_vis fn $get(self, vm: &$crate::Vm) -> $type {
                $crate::cell::Field::load(vm.cage(), $crate::Cell::offset(self), Self::$constant)
            }

            $crate::cell::cell!(@setter $constant $type, $($set_vis $set)?);
        )*}
    };
    (@setter $constant:ident $type:ty,) => {};
    (@setter $constant:ident $type:ty, $vis:vis $set:ident) => {
        #[inline(always)]
        $vis fn $set(self, vm: &$crate::Vm, value: $type) {
            $crate::cell::Field::store(value, vm.cage(), $crate::Cell::offset(self), Self::$constant);
        }
    };
}
pub(crate) use cell;

/// Makes a newtype of `$base` usable wherever an object or a value is.
#[doc(hidden)]
#[macro_export]
macro_rules! extend_object {
    ($name:ident: $base:ty) => {
        impl $crate::Cell for $name {
            #[inline(always)]
            fn offset(self) -> u32 {
                $crate::Cell::offset(self.0)
            }

            #[inline(always)]
            fn from_offset(offset: u32) -> Self {
                $name($crate::Cell::from_offset(offset))
            }
        }

        impl std::ops::Deref for $name {
            type Target = $base;

            #[inline(always)]
            fn deref(&self) -> &$base {
                &self.0
            }
        }

        impl From<$name> for $crate::Value {
            #[inline(always)]
            fn from(object: $name) -> Self {
                object.0.into()
            }
        }
    };
}
