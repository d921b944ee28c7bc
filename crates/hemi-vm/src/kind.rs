//! The kind byte in every cell's header.

use crate::cell::Field;
use hemi_heap::{Cage, KIND};

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// The order matters: the `is_` methods and compiled code test ranges.
        #[repr(u8)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Kind { $($(#[$doc])* $name,)* }

        const LAST: u8 = [$(Kind::$name),*].len() as u8 - 1;
    };
}

kinds! {
    Filler,
    Symbol,
    // Strings come in pairs. The odd kind of each holds UTF-16, the even one Latin-1.
    Flat,
    WideFlat,
    Atom,
    WideAtom,
    /// Spare capacity that slices grow into. Never a value.
    Buffer,
    WideBuffer,
    /// A slice that is the whole of an atom.
    Thin,
    WideThin,
    Slice,
    WideSlice,
    Rope,
    WideRope,
    BigInt,

    Scope,
    SparseElements,
    // The first word of each of these is its size.
    Elements,
    ValueArray,
    Table,
    WeakTable,
    WeakCell,
    InternSet,
    Shape,
    PropertyTable,
    Accessor,
    ValueCell,
    Polymorphic,
    Feedback,
    Template,
    Realm,

    // Objects. The first word is the shape.
    Ordinary,
    Array,
    Arguments,
    Global,
    Error,
    /// A Boolean, Number, Symbol or BigInt object.
    Wrapper,
    Date,
    /// An Intl or Temporal object.
    Intl,
    /// An instance of the embedder's class.
    Host,
    RegExp,
    Map,
    Set,
    WeakMap,
    WeakSet,
    WeakRef,
    FinalizationRegistry,
    Promise,
    Generator,
    AsyncGenerator,
    AsyncFunction,
    ArrayIterator,
    MapIterator,
    SetIterator,
    IteratorHelper,
    WrappedIterator,
    StringIterator,
    RegExpStringIterator,
    AsyncFromSyncIterator,
    RawJson,
    CallSite,
    DisposableStack,
    AsyncDisposableStack,
    /// The record of a module, which scripts never see.
    Module,
    /// Or a SharedArrayBuffer.
    ArrayBuffer,
    DataView,
    // Exotic objects, whose properties are not all in their shape and elements.
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float32Array,
    Float64Array,
    Float16Array,
    BigInt64Array,
    BigUint64Array,
    MappedArguments,
    StringObject,
    Namespace,
    Proxy,
    // Functions.
    CallableProxy,
    Bound,
    Native,
    Closure,
}

impl Kind {
    #[inline(always)]
    pub(crate) fn of(cage: &Cage, cell: u32) -> Kind {
        Kind::load(cage, cell, KIND)
    }

    #[inline(always)]
    pub(crate) fn from_byte(byte: u8) -> Kind {
        debug_assert!(byte <= LAST, "{byte:#x} is not a kind: a stale reference?");
        // SAFETY: the kinds are numbered from 0 to `LAST`.
        unsafe { std::mem::transmute(byte.min(LAST)) }
    }

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self >= Kind::CallableProxy
    }

    #[inline(always)]
    pub fn is_proxy(self) -> bool {
        matches!(self, Kind::Proxy | Kind::CallableProxy)
    }

    #[inline(always)]
    pub fn is_typed_array(self) -> bool {
        (Kind::Int8Array..=Kind::BigUint64Array).contains(&self)
    }

    #[inline(always)]
    pub fn is_exotic(self) -> bool {
        (Kind::Int8Array..=Kind::CallableProxy).contains(&self)
    }

    /// Where an object's `Value` slots begin: first its internal ones, then its inline properties. What lies between
    /// the header and there is particular to the kind.
    #[inline(always)]
    pub(crate) const fn values_start(self) -> u32 {
        const fn within(kind: Kind, first: Kind, last: Kind) -> bool {
            first as u8 <= kind as u8 && kind as u8 <= last as u8
        }
        match self {
            Kind::Array => 24,
            Kind::ArrayBuffer => 40,
            _ if within(self, Kind::DataView, Kind::BigUint64Array) || within(self, Kind::Proxy, Kind::Closure) => 32,
            _ => 16,
        }
    }
}

impl Field for Kind {
    #[inline(always)]
    fn load(cage: &Cage, cell: u32, offset: u32) -> Kind {
        Kind::from_byte(cage.load(cell, offset))
    }

    #[inline(always)]
    fn store(self, cage: &Cage, cell: u32, offset: u32) {
        cage.store(cell, offset, self as u8);
    }
}
