//! What a compiler needs from the VM: the trait that plugs it in, the layouts that its code reads, and the functions
//! that its code calls.

use crate::call::Call;
use crate::error::Termination;
use crate::{Intrinsic, JsResult, Value, Vm};
use hemi_bytecode::Code;
use hemi_heap::Heap;
use std::mem::offset_of;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use crate::arithmetic::Operator;
pub use crate::deopt::{ExitReason, ExitTable, Format, InlinedFrame, Place, Registers, Snapshot, Step, deoptimize};
pub use crate::dispatch::{Body, Construct, DispatchEntry, ENTRY_MASK, EntryRef, Mode, Target};
pub use crate::execute::{SlowPath, slow_path};
pub use crate::feedback::Feedback;
pub use crate::for_in::{INDEX as FOR_IN_INDEX, KEYS as FOR_IN_KEYS, OBJECT as FOR_IN_OBJECT, SHAPE as FOR_IN_SHAPE};
pub use crate::function::Template;
pub use crate::helpers::{Helper, HelperFn};
pub use crate::ic::{Access, GetKind, Handler, Prediction, SetKind, Site, ValueCell, megamorphic};
pub use crate::immortal::{
    CHARACTER_SIZE, CHARACTERS, EMPTY_ELEMENTS, EMPTY_VALUE_ARRAY, MEGAMORPHIC_CACHE, STRING_SHAPE,
};
pub use crate::iterator::builtin_iterator;
pub use crate::observation::{Callees, Keys, Observation, Seen};
pub use crate::scope::Scope;
pub use crate::stack::{Frame, MAX_INLINED_SLOTS};
pub use crate::tiering::{Assumption, CALL_BUDGET, MachineCode, Plan, Request, Status, on_hot_call, on_hot_loop};
pub use hemi_heap::{CARD_SHIFT, CARD_TABLE};

/// Enters machine code at an address, with a frame, its argument count, `new.target` and its function's entry.
pub type Trampoline = unsafe extern "C" fn(&mut Vm, Frame, u32, Value, EntryRef, usize) -> Value;

/// # Safety
/// Every address that the methods give must be machine code that does what they say, for as long as the `Code` lives.
pub unsafe trait Compiler: Sync {
    fn trampoline(&self) -> Trampoline;
    /// What compiled code calls for a function that has no machine code of its own.
    fn entry_stub(&self, mode: Mode, intrinsic: Option<Intrinsic>) -> usize;
    /// The function's machine code, which starts with its entry. `feedback` may guide, but not restrict, what it does.
    fn compile(&self, vm: &Vm, code: &Code, feedback: Feedback) -> Option<Range<usize>>;
    /// Where a frame that has been interpreted up to the loop header at `offset` goes on.
    fn loop_entry(&self, code: &Code, offset: u32) -> Option<usize>;
    /// Starts to optimize a function that has baseline code. `None` if it cannot be done.
    fn optimize(&self, vm: &Vm, request: Request) -> Option<Plan>;
}

/// Byte offsets in [`Vm`].
pub mod vm {
    use super::*;

    pub const STACK_LIMIT: u32 = offset_of!(Vm, stack.limit) as u32;
    pub const DISPATCH_TABLE: u32 = offset_of!(Vm, dispatch.entries) as u32;
    /// The address of the guard's limit word.
    pub const GUARD: u32 = offset_of!(Vm, guard_address) as u32;
    pub const HAS_INSTANCE_SIGNATURE: u32 = offset_of!(Vm, dispatch.has_instance) as u32;
    pub const SANDBOX_BASE: u32 = offset_of!(Vm, sandbox_base) as u32;
    /// A `u16` to test a shape's flags with.
    pub const FAST_ELEMENTS_FLAG: u32 = offset_of!(Vm, fast_elements_flag) as u32;
    /// A `u32`.
    pub const MAX_ROPE_LEN: u32 = offset_of!(Vm, max_rope_len) as u32;
    pub const HASH_SEED: u32 = offset_of!(Vm, hash_seed) as u32;
    pub const MEGAMORPHIC_MASK: u32 = offset_of!(Vm, caches.megamorphic_mask) as u32;
    pub const CAGE_BASE: u32 = (offset_of!(Vm, heap) + Heap::CAGE_BASE_OFFSET) as u32;
    pub const NURSERY_CURSOR: u32 = (offset_of!(Vm, heap) + Heap::CURSOR_OFFSET) as u32;
    pub const NURSERY_LIMIT: u32 = (offset_of!(Vm, heap) + Heap::LIMIT_OFFSET) as u32;
}

/// Byte offsets in [`DispatchEntry`].
pub mod entry {
    use super::*;

    pub const SIZE: u32 = size_of::<DispatchEntry>() as u32;
    pub const CODE: u32 = offset_of!(DispatchEntry, code) as u32;
    pub const FEEDBACK: u32 = offset_of!(DispatchEntry, feedback) as u32;
    pub const PARAMETER_COUNT: u32 = offset_of!(DispatchEntry, parameter_count) as u32;
    pub const CONSTRUCT: u32 = offset_of!(DispatchEntry, construct) as u32;
}

/// Turns a panic into termination, after which the isolate runs nothing more.
#[inline(always)]
pub fn catch_panic<T>(vm: &mut Vm, body: impl FnOnce(&mut Vm) -> JsResult<T>) -> JsResult<T> {
    catch_unwind(AssertUnwindSafe(|| body(vm))).unwrap_or_else(|_| Err(vm.terminate(Termination::Panic)))
}

/// Runs Rust code for compiled code, which a panic must not unwind through.
#[inline(always)]
pub fn boundary(vm: &mut Vm, body: impl FnOnce(&mut Vm) -> JsResult<Value>) -> Value {
    catch_panic(vm, body).unwrap_or(Value::EXCEPTION)
}

/// The functions below take a frame that has not started, its argument count, `new.target` and its callee's entry.
pub type CallHelper = extern "C" fn(&mut Vm, Frame, u32, Value, EntryRef) -> Value;

pub extern "C" fn call_native(vm: &mut Vm, frame: Frame, argc: u32, new_target: Value, entry: EntryRef) -> Value {
    boundary(vm, |vm| vm.run_native(Call { frame, argc, new_target }, entry))
}

pub extern "C" fn call_interpreted(vm: &mut Vm, frame: Frame, argc: u32, new_target: Value, entry: EntryRef) -> Value {
    boundary(vm, |vm| crate::interpreter::run(vm, Call { frame, argc, new_target }, entry))
}

/// Links a lazy callee, or rewrites the frame of a forwarding one. Gives the new argument count, and leaves
/// `new.target` in the scope register; the caller dispatches again.
pub extern "C" fn resolve_callee(vm: &mut Vm, frame: Frame, argc: u32, new_target: Value, _: EntryRef) -> Value {
    boundary(vm, |vm| {
        let mut call = Call { frame, argc, new_target };
        vm.resolve(&mut call)?;
        frame.set(hemi_bytecode::Reg::SCOPE, call.new_target);
        Ok(call.argc.into())
    })
}

/// The whole prologue of a function. Gives `new.target`.
pub extern "C" fn enter_function(vm: &mut Vm, frame: Frame, argc: u32, new_target: Value, entry: EntryRef) -> Value {
    boundary(vm, |vm| vm.enter_function(frame, argc, entry).map(|()| new_target))
}
