//! The virtual machine: values, objects, inline caches, frames and the interpreter.
//!
//! Runtime code holds [`Value`]s and cell references in plain locals, because the collector scans the native stack.
//! The rules for that are in `cell.rs`; the layouts that compiled code relies on are in [`abi`].

// A reference's `len` takes the VM, and few have a use for `is_empty`.
#![allow(clippy::len_without_is_empty)]

pub mod abi;
mod arithmetic;
mod bigint;
mod call;
mod cell;
mod compare;
mod convert;
mod coroutine;
mod culprit;
mod deopt;
mod dispatch;
mod dispose;
mod error;
mod execute;
mod feedback;
mod for_in;
mod function;
mod gc;
mod handles;
mod helpers;
mod hooks;
mod host;
mod ic;
mod immortal;
mod intern_set;
mod interpreter;
mod iterator;
mod jobs;
mod key;
mod kind;
mod known;
mod list;
mod module;
mod names;
mod native;
mod object;
mod observation;
mod promise;
mod realm;
mod scope;
mod script;
mod shape;
mod shared_memory;
pub mod spec;
mod stack;
mod stack_trace;
mod string;
mod table;
mod tasks;
mod tiering;
mod value;
mod vm;
mod weak_ref;

pub use bigint::BigInt;
pub use cell::Cell;
pub use convert::Hint;
pub use coroutine::Coroutine;
pub use error::{ErrorType, JsResult, Termination, Throw, ThrowSite};
pub use function::{BoundFunction, Function};
pub use gc::Loan;
pub use handles::Handles;
pub use hemi_bytecode::{FunctionKind, Location, ModuleRequest, ResumeMode, Source, Span};
pub use hemi_heap::{Buffer, Collection, HeapOptions, IsolateGroup};
pub use hooks::{Hooks, NewCode, Services};
pub use host::{HostId, HostObject};
pub use ic::Protector;
pub use iterator::{AsyncFromSyncIterator, IteratorRecord};
pub use jobs::PromiseEvent;
pub use key::{KeyVec, Name, PropertyKey, Symbol};
pub use kind::Kind;
pub use known::{Known, KnownList, KnownShape};
pub use list::{ValueArray, ValueVec};
pub use module::{Module, ModuleHooks, ModuleStatus};
pub use names::{atom, symbol};
pub use native::{Args, Builtin, Intrinsic, NativeFn, StepFn};
pub use object::{
    Accessor, Array, ArrayBuffer, BufferView, Class, Contents, Descriptor, Downcast, ElementType, Elements, Integrity,
    Object, OwnProperty, Proxy, SlotType, TypedArray, Wrapper,
};
pub use promise::{Capability, Promise, PromiseState};
pub use realm::Realm;
pub use shape::{Attributes, Shape, ShapeFlags};
pub use shared_memory::SharedMemory;
pub use stack_trace::{CallSite, CombinatorElement, Stack, Trace};
pub use string::{FlatString, JsString, StringBuilder};
pub use table::{Entry, HashedKey, Table, TableCursor};
pub use tasks::{Mailbox, WaitCondition, WaitResult};
pub use tiering::OptimizerOptions;
pub use value::Value;
pub use vm::{Vm, VmOptions};
pub use weak_ref::{FinalizationRegistry, WeakCell};
