//! What is known about a value, and how the machine holds it.

use hemi_vm::{Kind, Value, Vm};

bitflags::bitflags! {
    /// The things that a value may be. Numbers are told apart by how they are stored: a `DOUBLE` may be integral.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Type: u16 {
        const ANY = (1 << 15) - 1;
        /// What a script can hold.
        const VALUE = Type::ANY.bits() & !Type::HOLE.bits() & !Type::INTERNAL.bits();
        const NUMBER = Type::INT32.bits() | Type::DOUBLE.bits();
        const INT32 = Type::NATURAL.bits() | Type::NEGATIVE.bits();
        const OBJECT = Type::ARRAY.bits() | Type::FUNCTION.bits() | Type::OTHER_OBJECT.bits();
        const NULLISH = Type::UNDEFINED.bits() | Type::NULL.bits();
        const BOOLEAN = Type::FALSE.bits() | Type::TRUE.bits();
        const UNSET = Type::HOLE.bits() | Type::UNDEFINED.bits();

        // The constants come first, each at the bit that is its value.
        const HOLE = 1;
        const INTERNAL = 1 << 1;
        const UNDEFINED = 1 << 2;
        const NULL = 1 << 3;
        const FALSE = 1 << 4;
        const TRUE = 1 << 5;
        const NATURAL = 1 << 6;
        const NEGATIVE = 1 << 7;
        const DOUBLE = 1 << 8;
        const STRING = 1 << 9;
        const SYMBOL = 1 << 10;
        const BIGINT = 1 << 11;
        const ARRAY = 1 << 12;
        const FUNCTION = 1 << 13;
        const OTHER_OBJECT = 1 << 14;
    }
}

impl Type {
    pub const CONSTANTS: Type = Type::HOLE.union(Type::NULLISH).union(Type::BOOLEAN);
    /// Values that are equal only if their bits are.
    pub const UNIQUE: Type = Type::CONSTANTS.union(Type::OBJECT).union(Type::SYMBOL);
    pub const FALSY: Type = Type::HOLE.union(Type::NULLISH).union(Type::FALSE);
    pub const TRUTHY: Type = Type::TRUE.union(Type::OBJECT).union(Type::SYMBOL).union(Type::NEGATIVE);

    pub fn of(vm: &Vm, value: Value) -> Type {
        match (value.as_int(), value.as_object(), value.tag()) {
            (Some(int), ..) => Type::of_int(int),
            _ if value.is_number() => Type::DOUBLE,
            (_, Some(object), _) => Type::of_kind(object.kind(vm)),
            (.., 0) => Type::from_bits_retain(1 << value.payload()),
            (.., Value::STRING_TAG) => Type::STRING,
            (.., Value::SYMBOL_TAG) => Type::SYMBOL,
            (.., Value::BIGINT_TAG) => Type::BIGINT,
            _ => Type::INTERNAL,
        }
    }

    pub fn of_int(int: i32) -> Type {
        if int < 0 { Type::NEGATIVE } else { Type::NATURAL }
    }

    pub fn of_kind(kind: Kind) -> Type {
        match kind {
            Kind::Array => Type::ARRAY,
            _ if kind.is_callable() => Type::FUNCTION,
            _ => Type::OTHER_OBJECT,
        }
    }

    pub fn is(self, other: Type) -> bool {
        other.contains(self)
    }

    /// Whether the collector cares about a store of it.
    pub fn may_be_cell(self) -> bool {
        !self.is(Type::NUMBER | Type::CONSTANTS)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Repr {
    /// A [`Value`].
    Tagged,
    /// The register's upper half is clear.
    Int32,
    Float64,
    /// A cell's offset, an address, or a field that is no JavaScript number.
    Word,
    None,
}
