//! The grammar's parameters, and what the code around a position allows there.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Context: u16 {
        const STRICT = 1 << 0;
        const MODULE = 1 << 1;
        /// `yield` is an operator.
        const YIELD = 1 << 2;
        /// `await` is an operator.
        const AWAIT = 1 << 3;
        /// Directly in a class's static block, where `await` is neither an operator nor a name.
        const STATIC_BLOCK = 1 << 4;
        /// In formal parameters, which cannot yield or await.
        const PARAMETERS = 1 << 5;
        const RETURN = 1 << 6;
        const BREAK = 1 << 7;
        const CONTINUE = 1 << 8;
        const NEW_TARGET = 1 << 9;
        const SUPER_PROPERTY = 1 << 10;
        const SUPER_CALL = 1 << 11;
        /// In a class initializer, which has no `arguments`.
        const INITIALIZER = 1 << 12;

        /// What an arrow function's body, or the code of a direct `eval`, takes from the code around it.
        const LEXICAL = Self::STRICT.bits()
            | Self::NEW_TARGET.bits()
            | Self::SUPER_PROPERTY.bits()
            | Self::SUPER_CALL.bits()
            | Self::INITIALIZER.bits();
    }
}
