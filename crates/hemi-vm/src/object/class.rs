//! Kinds of object with internal slots.

use crate::cell::Field;
use crate::{Cell, JsResult, Kind, Known, Object, Shape, Value, Vm};

/// A reference to an object of certain kinds.
pub trait Downcast: Cell {
    fn accepts(kind: Kind) -> bool;
}

/// Declared by [`object_class!`](crate::object_class).
pub trait Class: Cell {
    const KIND: Kind;
    /// The size in bytes before any inline property.
    const SIZE: u32;
}

impl<T: Class> Downcast for T {
    #[inline(always)]
    fn accepts(kind: Kind) -> bool {
        kind == T::KIND
    }
}

/// A type that an internal slot can hold. A new object's slots are holes, which read as `None`, zero or `false`.
pub trait SlotType: Copy {
    fn from_slot(value: Value) -> Self;
    fn into_slot(self) -> Value;
}

macro_rules! slot_types {
    ($($type:ty: $from:expr;)*) => {$(
        impl SlotType for $type {
            #[inline(always)]
            fn from_slot(value: Value) -> Self {
                $from(value)
            }

            #[inline(always)]
            fn into_slot(self) -> Value {
                self.into()
            }
        }
    )*};
}

slot_types! {
    Value: std::convert::identity;
    bool: |value| value == Value::TRUE;
    f64: |value: Value| value.as_number().unwrap_or(0.0);
}

/// Declares `SlotType` for field-less enums. Their variants are listed in order.
macro_rules! enum_slots {
    ($($type:ident: $($variant:ident)*;)*) => {$(
        impl $crate::SlotType for $type {
            #[inline(always)]
            fn from_slot(value: Value) -> $type {
                const ALL: &[$type] = &[$($type::$variant),*];
                ALL[(value.payload() as usize).min(ALL.len() - 1)]
            }

            #[inline(always)]
            fn into_slot(self) -> Value {
                Value::int(self as i32)
            }
        }
    )*};
}
pub(crate) use enum_slots;

impl SlotType for u32 {
    #[inline(always)]
    fn from_slot(value: Value) -> u32 {
        value.payload()
    }

    #[inline(always)]
    fn into_slot(self) -> Value {
        Value::int(self as i32)
    }
}

/// Up to 2^53.
impl SlotType for u64 {
    #[inline(always)]
    fn from_slot(value: Value) -> u64 {
        value.as_int().map_or_else(|| f64::from_slot(value) as u64, |int| int as u64)
    }

    #[inline(always)]
    fn into_slot(self) -> Value {
        self.into()
    }
}

impl<T: Cell + Into<Value>> SlotType for T {
    #[inline(always)]
    fn from_slot(value: Value) -> T {
        value.assume()
    }

    #[inline(always)]
    fn into_slot(self) -> Value {
        self.into()
    }
}

impl<T: Cell + Into<Value>> SlotType for Option<T> {
    #[inline(always)]
    fn from_slot(value: Value) -> Option<T> {
        value.unless_hole().map(Value::assume)
    }

    #[inline(always)]
    fn into_slot(self) -> Value {
        self.map_or(Value::HOLE, Into::into)
    }
}

/// Declares a kind of object whose internal slots are [`SlotType`]s, each with a getter and a setter.
///
/// ```
/// # use hemi_vm::{Kind, Table, object_class};
/// object_class! {
///     pub struct Map: Kind::Map {
///         table, set_table: Table;
///     }
/// }
/// ```
#[macro_export]
macro_rules! object_class {
    ($(#[$doc:meta])* $vis:vis struct $name:ident: $kind:path {
        $($(#[$slot_doc:meta])* $slot_vis:vis $get:ident, $set:ident: $type:ty;)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis struct $name($crate::Object);
        $crate::extend_object!($name: $crate::Object);

        const _: () = {
            #[allow(non_camel_case_types)]
            enum Slot { $($get,)* Count }

            impl $crate::Class for $name {
                const KIND: $crate::Kind = $kind;
                const SIZE: u32 = $crate::Object::slot_offset($kind, Slot::Count as u32);
            }

            impl $name {$(
                $(#[$slot_doc])*
                #[inline(always)]
                $slot_vis fn $get(self, vm: &$crate::Vm) -> $type {
                    self.0.internal_slot(vm, const { $crate::Object::slot_offset($kind, Slot::$get as u32) })
                }

                #[inline(always)]
                $slot_vis fn $set(self, vm: &$crate::Vm, value: $type) {
                    self.0.set_internal_slot(vm, const { $crate::Object::slot_offset($kind, Slot::$get as u32) }, value);
                }
            )*}
        };
    };
}

impl Object {
    /// The byte offset of an internal slot.
    pub const fn slot_offset(kind: Kind, index: u32) -> u32 {
        kind.values_start() + index * 8
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn internal_slot<T: SlotType>(self, vm: &Vm, offset: u32) -> T {
        T::from_slot(Value::load(vm.cage(), self.0, offset))
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn set_internal_slot<T: SlotType>(self, vm: &Vm, offset: u32, value: T) {
        value.into_slot().store(vm.cage(), self.0, offset);
    }

    #[inline(always)]
    pub fn downcast<T: Downcast>(self, vm: &Vm) -> Option<T> {
        T::accepts(self.kind(vm)).then(|| T::from_offset(self.0))
    }
}

impl Value {
    #[inline(always)]
    pub fn downcast<T: Downcast>(self, vm: &Vm) -> Option<T> {
        self.as_object()?.downcast(vm)
    }
}

impl Vm {
    /// A new object whose prototype is one of the current realm's.
    #[inline]
    pub fn create<T: Class>(&mut self, prototype: Known) -> T {
        let shape = self.instance_shape(prototype, T::KIND, T::SIZE);
        T::from_offset(Object::with_shape(self, shape).0)
    }

    /// <https://tc39.es/ecma262/#sec-ordinarycreatefromconstructor>
    pub fn create_from_constructor<T: Class>(&mut self, new_target: Object, default: Known) -> JsResult<T> {
        let shape = self.shape_from_constructor(new_target, default, T::KIND, T::SIZE)?;
        Ok(T::from_offset(Object::with_shape(self, shape).0))
    }

    /// The first shape of an object of `size` bytes that `new_target` constructs.
    pub fn shape_from_constructor(
        &mut self,
        new_target: Object,
        default: Known,
        kind: Kind,
        size: u32,
    ) -> JsResult<Shape> {
        let prototype = self.prototype_from_constructor(new_target, default)?;
        Ok(if prototype == self.known(default) {
            self.instance_shape(default, kind, size)
        } else {
            Shape::root(self, Some(prototype), kind, size, Object::DEFAULT_CAPACITY)
        })
    }

    /// <https://tc39.es/ecma262/#sec-getprototypefromconstructor>
    pub fn prototype_from_constructor(&mut self, new_target: Object, default: Known) -> JsResult<Object> {
        match new_target.get(self, crate::atom::PROTOTYPE)?.as_object() {
            Some(prototype) => Ok(prototype),
            None => Ok(new_target.function_realm(self)?.known(self, default)),
        }
    }
}
