//! The instruction set, declared once. Tiers match on it with no `_` arm, so a new opcode fails to compile until
//! each handles it.
//!
//! `acc` is the accumulator. An instruction keeps it unless its description says otherwise. A `name` is a
//! `Constant::String` that is not an array index.

use crate::Runtime;
use crate::operands::{ConstIdx, Label, Operand, Reg, SiteIdx, TypeName};
use std::fmt;

/// The operands of one instruction, which follow its opcode byte.
pub trait Op: Copy + Into<Insn> {
    const OPCODE: Opcode;
    /// With the opcode byte.
    const SIZE: usize = 1 + size_of::<Self>();

    /// # Safety
    /// `pc` must point at an instruction of this kind that [`Insn::encode`] wrote.
    #[inline(always)]
    unsafe fn read(pc: *const u8) -> Self {
        // SAFETY: the caller's promise; `encode` wrote the bytes of a `Self` there.
        unsafe { pc.add(1).cast::<Self>().read_unaligned() }
    }
}

macro_rules! opcodes {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* },)*) => {
        #[repr(u8)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode { $($name,)* }

        #[derive(Clone, Copy, Debug)]
        pub enum Insn { $($name(op::$name),)* }

        /// One struct per instruction, laid out as it is encoded.
        pub mod op {
            use super::*;
            $(
                $(#[$doc])*
                #[repr(C, packed)]
                #[derive(Clone, Copy, Debug)]
                pub struct $name { $(pub $field: $type,)* }

                impl Op for $name {
                    const OPCODE: Opcode = Opcode::$name;
                }

                impl From<$name> for Insn {
                    #[inline(always)]
                    fn from(op: $name) -> Insn {
                        Insn::$name(op)
                    }
                }
            )*
        }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$(Opcode::$name,)*];

            /// The size of the whole instruction in bytes.
            #[inline]
            pub const fn size(self) -> usize {
                match self { $(Opcode::$name => op::$name::SIZE,)* }
            }
        }

        impl Insn {
            #[inline]
            pub fn opcode(&self) -> Opcode {
                match self { $(Insn::$name(_) => Opcode::$name,)* }
            }

            #[inline(always)]
            pub fn encode(self, out: &mut Vec<u8>) {
                out.push(self.opcode() as u8);
                match self { $(Insn::$name(op) => out.extend_from_slice(bytes_of(&op)),)* }
            }

            /// The first instruction of `bytes`, which [`Insn::encode`] wrote.
            #[inline]
            pub(crate) fn decode(bytes: &[u8]) -> Option<Insn> {
                let opcode = Opcode::ALL[usize::from(*bytes.first()?)];
                assert!(opcode.size() <= bytes.len());
                // SAFETY: callers in this crate pass the start of an encoded instruction, and its bytes are all there.
                Some(unsafe { match opcode { $(Opcode::$name => Insn::$name(op::$name::read(bytes.as_ptr())),)* } })
            }

            /// Where the instruction may jump, other than through a jump table.
            #[inline]
            pub fn label(&self) -> Option<Label> {
                match *self { $(Insn::$name(op::$name { $($field),* }) => None$(.or($field.as_label()))*,)* }
            }
        }

        impl fmt::Display for Insn {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let operands: Vec<String> = match *self {
                    $(Insn::$name(op::$name { $($field),* }) => vec![$($field.to_string()),*],)*
                };
                write!(f, "{:?}{}{}", self.opcode(), if operands.is_empty() { "" } else { " " }, operands.join(", "))
            }
        }
    };
}

#[inline(always)]
fn bytes_of<T: Op>(op: &T) -> &[u8] {
    // SAFETY: an `Op` is a packed struct of integers and field-less enums, so each of its bytes is initialized.
    unsafe { std::slice::from_raw_parts(std::ptr::from_ref(op).cast(), size_of::<T>()) }
}

opcodes! {
    // Loads and moves.
    LdaUndefined {},
    LdaNull {},
    LdaTrue {},
    LdaFalse {},
    /// The hole marks an uninitialized binding, or a gap in an array literal.
    LdaHole {},
    LdaSmi { value: i32 },
    LdaConstant { constant: ConstIdx },
    Ldar { from: Reg },
    Star { to: Reg },
    Mov { from: Reg, to: Reg },
    MovUndefined { to: Reg },
    MovSmi { value: i32, to: Reg },
    MovConstant { constant: ConstIdx, to: Reg },

    // Variables.
    /// Enters a new scope of `len` slots, at most 2^24 - 1. The first `vars` are `undefined`, the rest holes.
    PushScope { len: u32, vars: u32 },
    PopScope {},
    /// Replaces the innermost scope with a copy, for the next iteration of a loop.
    CloneScope {},
    /// `acc` = a slot of the scope `depth` levels out.
    LdaScope { depth: u16, slot: u32 },
    /// `LdaScope`, then `ThrowIfHole`.
    LdaScopeChecked { depth: u16, slot: u32, name: ConstIdx },
    /// `LdaScope` into a register.
    MovScope { depth: u16, slot: u32, to: Reg },
    StaScope { depth: u16, slot: u32 },
    /// A `ReferenceError` if `acc` is the hole. The name `this` gives the message about calling `super`.
    ThrowIfHole { name: ConstIdx },
    /// `acc` = a global. If there is none: `undefined` when `in_typeof`, else a `ReferenceError`.
    LdaGlobal { name: ConstIdx, site: SiteIdx, in_typeof: bool },
    StaGlobal { name: ConstIdx, site: SiteIdx },
    /// Replaces the `this` register as a sloppy function does.
    CoerceThis {},

    // Properties. A failed store throws in a strict function. A key may be any value, or a private name: then the
    // property must be an own one and must exist, or for `DefineKeyed` must not.
    /// `acc = object.name`
    GetNamed { object: Reg, name: ConstIdx, site: SiteIdx },
    /// `acc = acc.name`
    GetNamedOfAcc { name: ConstIdx, site: SiteIdx },
    /// Sets the `this` of `window` to `acc`, and its callee to `acc.name`.
    GetMethod { window: Reg, name: ConstIdx, site: SiteIdx },
    /// `object.name = acc`
    SetNamed { object: Reg, name: ConstIdx, site: SiteIdx },
    /// Creates the data property `object.name` with the value `acc`, as literals and class fields do.
    DefineNamed { object: Reg, name: ConstIdx, site: SiteIdx },
    /// `acc = object[acc]`
    GetKeyed { object: Reg },
    /// `object[key] = acc`
    SetKeyed { object: Reg, key: Reg },
    DefineKeyed { object: Reg, key: Reg },
    /// `acc = key in acc`
    In { key: Reg },
    /// `acc = value instanceof acc`
    InstanceOf { value: Reg },
    /// `acc` = the prototype of the ordinary object in `acc`: what `super(...)` constructs, or `super.x` searches.
    GetSuperConstructor {},

    // `acc = lhs op acc`
    Add { lhs: Reg },
    Sub { lhs: Reg },
    Mul { lhs: Reg },
    Div { lhs: Reg },
    Mod { lhs: Reg },
    Pow { lhs: Reg },
    BitAnd { lhs: Reg },
    BitOr { lhs: Reg },
    BitXor { lhs: Reg },
    Shl { lhs: Reg },
    Sar { lhs: Reg },
    Shr { lhs: Reg },
    // `acc = acc op rhs`
    AddSmi { rhs: i32 },
    SubSmi { rhs: i32 },
    MulSmi { rhs: i32 },
    BitAndSmi { rhs: i32 },
    BitOrSmi { rhs: i32 },
    BitXorSmi { rhs: i32 },
    ShlSmi { rhs: i32 },
    SarSmi { rhs: i32 },
    ShrSmi { rhs: i32 },
    // `acc = op acc`
    Inc {},
    Dec {},
    Negate {},
    BitNot {},
    Not {},
    TypeOf {},
    ToNumber {},
    ToNumeric {},
    ToString {},
    /// `acc = ++variable`
    IncReg { variable: Reg },
    /// `acc = --variable`
    DecReg { variable: Reg },

    // Jumps go forward, except for `Loop`. A conditional one is taken if its test comes out as `when`. There are no
    // instructions that compare into a value: that is a jump around `LdaTrue` and `LdaFalse`.
    Jump { target: Label },
    /// The back edge of a loop: polls the stack guard, and may change tier. `acc` is dead here.
    Loop { target: Label },
    JumpIfTruthy { when: bool, target: Label },
    /// `acc === undefined`
    JumpIfUndefined { when: bool, target: Label },
    JumpIfNull { when: bool, target: Label },
    JumpIfNullish { when: bool, target: Label },
    JumpIfHole { when: bool, target: Label },
    /// Whether `acc` is an object or a function.
    JumpIfObject { when: bool, target: Label },
    JumpIfTypeOf { name: TypeName, when: bool, target: Label },
    /// `acc === value`
    JumpIfSmi { value: i32, when: bool, target: Label },
    /// `acc ===` a `Constant::String`.
    JumpIfString { value: ConstIdx, when: bool, target: Label },
    // `lhs op acc`. These six leave `acc` unspecified.
    JumpIfStrictEq { lhs: Reg, when: bool, target: Label },
    JumpIfEq { lhs: Reg, when: bool, target: Label },
    JumpIfLt { lhs: Reg, when: bool, target: Label },
    JumpIfLe { lhs: Reg, when: bool, target: Label },
    JumpIfGt { lhs: Reg, when: bool, target: Label },
    JumpIfGe { lhs: Reg, when: bool, target: Label },
    /// Jumps through a table if `acc` is a number strictly equal to one of its integers.
    Switch { table: u32 },

    // Calls. The result is in `acc`. All five have the same size, so a return finds the next instruction.
    /// Stores `acc` in the window's last register (the last argument, or `this` if there is none), and calls.
    Call { window: Reg, argc: u16 },
    /// `Call`, which then also sets `this` to `undefined`.
    CallFunction { window: Reg, argc: u16 },
    /// Constructs with `new.target` in `acc` and all arguments in the window. The VM sets `this`: a new object for a
    /// base constructor, otherwise the hole. `ConstructResult` must follow.
    Construct { window: Reg, argc: u16 },
    /// `Call` with `argc` 1, whose argument is an array of the real ones.
    CallSpread { window: Reg, argc: u16 },
    /// `Construct` with `argc` 1, whose argument is an array of the real ones.
    ConstructSpread { window: Reg, argc: u16 },
    /// `acc` = the window's `this`, unless `acc` is an object. A derived constructor checks its own result.
    ConstructResult { window: Reg },
    /// `acc = function(first..)`, with the registers that `function` documents. It overwrites no registers.
    CallRuntime { function: Runtime, first: Reg },
    Return {},
    Throw {},
    /// Throws `acc` again after a `finally` block, keeping the place where it was first thrown.
    Rethrow {},

    // Each of these leaves a new object in `acc`.
    CreateClosure { function: ConstIdx },
    /// The `count` properties that `keys` names, at most 128, have their values in the registers from `first`.
    CreateObject { keys: ConstIdx, first: Reg, count: u16, site: SiteIdx },
    /// From `count` registers, at most 128, none of which holds the hole.
    CreateArray { first: Reg, count: u16 },
    CreateArrayOfConstants { array: ConstIdx },
    CreateRegExp { regexp: ConstIdx },
    /// The template object of this site, which is made once.
    LdaTemplate { template: ConstIdx },
    /// Appends `acc`, which may be the hole, to an array literal.
    ArrayPush { array: Reg },

    // Iteration. An `iterator` is two registers that belong to the VM. It knows when it has finished or thrown:
    // stepping it then gives "done", and closing it does nothing.
    /// Starts iterating `acc`.
    GetIterator { iterator: Reg },
    /// `acc` = the next value, or `undefined` and a jump to `done`.
    IteratorStep { iterator: Reg, done: Label },
    /// Calls `return` after a completion other than a throw.
    IteratorClose { iterator: Reg },
    /// Starts enumerating `acc`, which may be nullish, in four registers that belong to the VM.
    ForInPrepare { state: Reg },
    /// `acc` = the next key, or `undefined` and a jump to `done`.
    ForInNext { state: Reg, done: Label },

    // Coroutines: generators and async functions. One is resumed by calling its function with the coroutine in place
    // of `new.target`, so such a function starts `JumpIfUndefined true, start; Restore; Switch`.
    /// Saves the registers from the scope up to but not including `live`. A `Return` follows.
    Suspend { coroutine: Reg, live: Reg, resume_index: u32 },
    /// Restores the registers of the coroutine in `acc`. `acc` = its `resume_index`.
    Restore {},
    /// `acc` = the value sent to the coroutine. Throws it for `throw()` or a rejection; jumps for `return()`.
    Resume { coroutine: Reg, returning: Label },
}
