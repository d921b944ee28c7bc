//! Property keys and symbols.

use crate::cell::{cell, header, header_rest};
use crate::immortal::SYMBOL_SHAPE;
use crate::{JsResult, JsString, Kind, Value, ValueVec, Vm, symbol};
use hemi_base::number::parse_array_index;

cell! {
    /// A symbol, or an atom that is not an array index. Names never move, so tables compare and hash their offsets.
    pub struct Name; {}
}

cell! {
    pub struct Symbol: Value::SYMBOL_TAG; {
        /// The `#name` of a class, which scripts never hold as a value.
        IS_PRIVATE = 12 => pub is_private, set_private: bool;
        /// Made by `Symbol.for`.
        IS_REGISTERED = 13 => pub is_registered, pub set_registered: bool;
        DESCRIPTION = 8 => stored_description, set_description: Option<JsString>;
    }
}

impl Symbol {
    pub(crate) const SIZE: u32 = 16;

    pub fn new(vm: &mut Vm, description: Option<JsString>) -> Symbol {
        let symbol = Symbol(vm.allocate_fixed(Kind::Symbol, Symbol::SIZE));
        symbol.write_header(vm);
        symbol.set_description(vm, description);
        symbol
    }

    pub(crate) fn new_private(vm: &mut Vm, description: JsString) -> Symbol {
        let symbol = Symbol::new(vm, Some(description));
        symbol.set_private(vm, true);
        symbol
    }

    pub(crate) fn write_header(self, vm: &mut Vm) {
        let hash = vm.next_identity_hash();
        vm.cage().write(self.0, header(SYMBOL_SHAPE, Kind::Symbol, hash));
    }

    pub fn description(self, vm: &mut Vm) -> Option<JsString> {
        let well_known = symbol::ALL.iter().find(|(name, _)| name.0 == self.0);
        well_known.map(|(_, text)| vm.string(&format!("Symbol.{text}"))).or_else(|| self.stored_description(vm))
    }
}

impl From<Symbol> for Name {
    #[inline(always)]
    fn from(symbol: Symbol) -> Name {
        Name(symbol.0)
    }
}

impl Name {
    #[inline(always)]
    pub fn as_symbol(self, vm: &Vm) -> Option<Symbol> {
        (vm.cage().kind(self.0) == Kind::Symbol as u8).then_some(Symbol(self.0))
    }

    #[inline(always)]
    pub fn as_string(self, vm: &Vm) -> Option<JsString> {
        self.as_symbol(vm).is_none().then_some(JsString(self.0))
    }

    #[inline(always)]
    pub fn to_value(self, vm: &Vm) -> Value {
        self.as_symbol(vm).map_or(JsString(self.0).into(), Value::from)
    }

    #[inline]
    pub(crate) fn is_private(self, vm: &Vm) -> bool {
        self.as_symbol(vm).is_some_and(|symbol| symbol.is_private(vm))
    }

    #[inline(always)]
    pub(crate) fn hash(self, vm: &Vm) -> u32 {
        header_rest(vm.cage(), self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyKey {
    /// 0 to 2^32 - 2.
    Index(u32),
    Name(Name),
}

impl From<Name> for PropertyKey {
    #[inline(always)]
    fn from(name: Name) -> PropertyKey {
        PropertyKey::Name(name)
    }
}

impl PropertyKey {
    #[inline]
    pub fn from_integer(vm: &mut Vm, integer: u64) -> PropertyKey {
        if integer < u32::MAX.into() {
            PropertyKey::Index(integer as u32)
        } else {
            PropertyKey::beyond_indices(vm, integer)
        }
    }

    #[cold]
    fn beyond_indices(vm: &mut Vm, integer: u64) -> PropertyKey {
        vm.name(&integer.to_string()).into()
    }

    #[inline]
    pub fn from_string(vm: &mut Vm, string: JsString) -> PropertyKey {
        let flat = string.flatten(vm);
        parse_array_index(flat.text(vm)).map_or_else(|| Name(flat.intern(vm).0).into(), PropertyKey::Index)
    }

    pub fn from_text(vm: &mut Vm, text: hemi_base::Text) -> PropertyKey {
        parse_array_index(text).map_or_else(|| Name(vm.intern(text).0).into(), PropertyKey::Index)
    }

    /// A string or a symbol.
    pub fn to_value(self, vm: &mut Vm) -> Value {
        match self {
            PropertyKey::Index(index) => vm.number_to_string(index.into()).into(),
            PropertyKey::Name(name) => name.to_value(vm),
        }
    }

    /// Like `to_value`, but an index stays a number.
    #[inline]
    pub fn to_compact_value(self, vm: &Vm) -> Value {
        match self {
            PropertyKey::Index(index) => index.into(),
            PropertyKey::Name(name) => name.to_value(vm),
        }
    }

    #[inline]
    pub fn from_compact_value(value: Value) -> PropertyKey {
        value.as_number().map_or_else(|| PropertyKey::Name(value.assume()), |index| PropertyKey::Index(index as u32))
    }

    pub fn is_symbol(self, vm: &Vm) -> bool {
        matches!(self, PropertyKey::Name(name) if name.as_symbol(vm).is_some())
    }

    #[inline]
    pub(crate) fn is_private(self, vm: &Vm) -> bool {
        matches!(self, PropertyKey::Name(name) if name.is_private(vm))
    }

    /// For error messages.
    pub fn describe(self, vm: &mut Vm) -> String {
        self.to_compact_value(vm).describe(vm)
    }
}

/// A rooted list of keys: see [`ValueVec`].
#[derive(Default)]
pub struct KeyVec(ValueVec);

impl KeyVec {
    pub fn push(&mut self, vm: &mut Vm, key: PropertyKey) -> JsResult<()> {
        self.0.push(vm, key.to_compact_value(vm))
    }

    pub fn len(&self) -> u32 {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, vm: &Vm, index: u32) -> PropertyKey {
        PropertyKey::from_compact_value(self.0.get(vm, index))
    }
}
