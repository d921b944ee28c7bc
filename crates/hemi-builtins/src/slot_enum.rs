//! Enums that an internal slot can hold.

/// Declares an enum that is a [`SlotType`](hemi_vm::SlotType). A new object's slot reads as the first variant.
macro_rules! slot_enum {
    ($(#[$doc:meta])* $vis:vis enum $name:ident { $($variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name { $($variant,)* }

        impl hemi_vm::SlotType for $name {
            #[inline(always)]
            fn from_slot(value: hemi_vm::Value) -> $name {
                [$($name::$variant),*][value.payload() as usize]
            }

            #[inline(always)]
            fn into_slot(self) -> hemi_vm::Value {
                hemi_vm::Value::int(self as i32)
            }
        }
    };
}
