//! The grammar's parameters, and what the code around a position allows there.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Context: u16 {
        const STRICT = 1;
    }
}
