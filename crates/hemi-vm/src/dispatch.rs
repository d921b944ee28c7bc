//! The dispatch table: how to run each function. It lies outside the sandbox, and a function holds only an index
//! into it, so no heap corruption can make up a code address.

use crate::abi::{Compiler, Trampoline};
use crate::feedback::Feedback;
use crate::function::Template;
use crate::{Builtin, Function, Intrinsic, Vm};
use hashbrown::HashMap;
use hemi_base::pool::{MappingPool, Pooled};
use hemi_bytecode::{Collect, FunctionKind};
use std::io;
use std::sync::Arc;

/// Indices are masked with this. Each entry is charged [`ENTRY_COST`], so the heap limit comes first.
pub const ENTRY_MASK: u32 = (1 << 24) - 1;
const ENTRY_COST: usize = 256;

/// What a function must spend before it is compiled to machine code.
const BASELINE_BUDGET: i16 = 160;
pub(crate) const CALL_COST: i16 = 8;
pub(crate) const LOOP_COST: i16 = 1;

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Has no bytecode or no feedback vector yet.
    Lazy,
    Interpreted,
    Compiled,
    Native,
    /// `Function.prototype.call`, `apply` and bound functions rewrite their frame into a call of another function.
    Call,
    Apply,
    Bound,
}

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Never,
    /// The caller allocates `this`.
    Base,
    /// The function returns the object.
    Itself,
}

#[repr(C)]
pub struct DispatchEntry {
    /// Where compiled callers jump: the function's machine code, or the stub for its mode.
    pub(crate) code: usize,
    /// The first instruction, or the `Builtin`.
    pub(crate) target: *const u8,
    pub(crate) feedback: Feedback,
    frame_size: u32,
    pub(crate) budget: i16,
    pub(crate) parameter_count: u16,
    pub(crate) mode: Mode,
    pub(crate) construct: Construct,
    pub(crate) collect: Collect,
}

/// An entry of a live function. The table never moves, so this may be held across anything.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct EntryRef(*mut DispatchEntry);

impl EntryRef {
    #[inline(always)]
    pub(crate) fn with<R>(self, access: impl FnOnce(&mut DispatchEntry) -> R) -> R {
        // SAFETY: the entry lies in the table's mapping, where zeros are a valid one too. Borrows last only for
        // `access`, and no caller nests them.
        access(unsafe { &mut *self.0 })
    }

    #[inline(always)]
    pub(crate) fn mode(self) -> Mode {
        self.with(|entry| entry.mode)
    }

    /// In bytes.
    #[inline(always)]
    pub(crate) fn frame_size(self) -> u32 {
        self.with(|entry| entry.frame_size)
    }

    #[inline(always)]
    pub(crate) fn builtin(self) -> Option<&'static Builtin> {
        // SAFETY: in these modes `target` was made from a `&'static Builtin`.
        self.with(|entry| (entry.mode as u8 >= Mode::Native as u8).then(|| unsafe { &*entry.target.cast() }))
    }

    pub(crate) fn set_mode(self, compiler: Option<&dyn Compiler>, mode: Mode, intrinsic: Option<Intrinsic>) {
        let code = compiler.map_or(0, |compiler| compiler.entry_stub(mode, intrinsic));
        self.with(|entry| (entry.mode, entry.code) = (mode, code));
    }
}

/// What a compiler may know about a call's target without knowing the function object.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub signature: u32,
    pub entry_address: usize,
    pub construct: Construct,
    /// Whether it has run enough to have machine code.
    pub is_warm: bool,
    pub body: Body,
}

#[derive(Clone, Copy, Debug)]
pub enum Body {
    Script(Template),
    Builtin(&'static Builtin),
}

/// What keeps a script function's entry valid.
struct Record {
    function: Arc<hemi_bytecode::Function>,
    template: u32,
    charged: usize,
}

#[repr(C)]
pub(crate) struct DispatchTable {
    pub(crate) entries: *mut DispatchEntry,
    pub(crate) trampoline: Option<Trampoline>,
    /// The signature of `Function.prototype[Symbol.hasInstance]`, once there is one.
    pub(crate) has_instance: u32,
    /// One per entry; `None` for natives and free entries.
    records: Vec<Option<Record>>,
    free: Vec<u32>,
    /// By the address of the `Builtin`.
    natives: HashMap<usize, u32>,
    mapping: Pooled,
}

impl DispatchTable {
    pub(crate) fn new(compiler: Option<&dyn Compiler>) -> io::Result<DispatchTable> {
        static POOL: MappingPool = MappingPool::new((ENTRY_MASK as usize + 1) * size_of::<DispatchEntry>());
        let mapping = POOL.take()?;
        let (entries, trampoline) = (mapping.base().cast(), compiler.map(Compiler::trampoline));
        Ok(DispatchTable {
            entries,
            trampoline,
            has_instance: u32::MAX,
            records: Vec::new(),
            free: Vec::new(),
            natives: HashMap::new(),
            mapping,
        })
    }

    #[inline(always)]
    pub(crate) fn entry(&self, index: u32) -> EntryRef {
        EntryRef(self.entries.wrapping_add((index & ENTRY_MASK) as usize))
    }

    fn add(&mut self, record: Option<Record>) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            assert!(self.records.len() <= ENTRY_MASK as usize, "the heap limit bounds the number of functions");
            self.records.push(None);
            self.mapping.note_use(self.records.len() * size_of::<DispatchEntry>());
            self.records.len() as u32 - 1
        });
        self.records[index as usize] = record;
        index
    }

    fn record(&self, index: u32) -> &Record {
        self.records[index as usize].as_ref().expect("the entry of a live script function")
    }

    #[inline]
    pub(crate) fn function(&self, index: u32) -> &Arc<hemi_bytecode::Function> {
        &self.record(index).function
    }

    /// Frees the entries of dead templates, and returns the bytes that were charged for them.
    pub(crate) fn sweep(&mut self, is_live: impl Fn(u32) -> bool) -> usize {
        let mut released = 0;
        for index in 0..self.records.len() as u32 {
            if let Some(dead) = self.records[index as usize].take_if(|record| !is_live(record.template)) {
                released += dead.charged;
                // A stale index must not reach the code that is about to be freed.
                self.entry(index).with(|entry| (entry.mode, entry.code) = (Mode::Lazy, 0));
                self.free.push(index);
            }
        }
        released
    }
}

impl Vm {
    #[inline(always)]
    pub(crate) fn entry_of(&self, function: Function) -> EntryRef {
        self.dispatch.entry(function.entry_index(self))
    }

    /// What the functions with a signature are, if any may still be alive.
    pub fn target_of(&self, signature: u32) -> Option<Target> {
        let index = signature & ENTRY_MASK;
        let entry = self.dispatch.entry(index);
        let body = match self.dispatch.records.get(index as usize)? {
            Some(record) => Body::Script(Template(record.template)),
            None => Body::Builtin(entry.builtin()?),
        };
        let (construct, is_warm) = entry.with(|entry| (entry.construct, entry.mode == Mode::Compiled));
        Some(Target { signature, entry_address: entry.0 as usize, construct, is_warm, body })
    }

    pub(crate) fn add_script_entry(&mut self, function: Arc<hemi_bytecode::Function>, template: u32) -> u32 {
        let construct = match function.kind {
            FunctionKind::Normal | FunctionKind::BaseClass => Construct::Base,
            FunctionKind::DerivedClass => Construct::Itself,
            _ => Construct::Never,
        };
        let index = self.dispatch.add(Some(Record { function, template, charged: 0 }));
        self.charge_entry(index, ENTRY_COST);
        let entry = self.dispatch.entry(index);
        entry.with(|entry| entry.construct = construct);
        entry.set_mode(self.options.compiler, Mode::Lazy, None);
        index
    }

    /// Counts memory that lives as long as a script function's entry.
    pub(crate) fn charge_entry(&mut self, index: u32, bytes: usize) {
        if let Some(record) = &mut self.dispatch.records[index as usize] {
            record.charged += bytes;
            self.heap.charge_external(bytes);
        }
    }

    #[inline]
    pub(crate) fn native_entry(&mut self, builtin: &'static Builtin) -> u32 {
        let address = std::ptr::from_ref(builtin);
        if let Some(&index) = self.dispatch.natives.get(&(address as usize)) {
            return index;
        }
        let index = self.dispatch.add(None);
        self.dispatch.natives.insert(address as usize, index);
        let construct = if builtin.is_constructor { Construct::Itself } else { Construct::Never };
        let entry = self.dispatch.entry(index);
        entry.with(|entry| (entry.target, entry.construct) = (address.cast(), construct));
        if builtin.intrinsic == Some(Intrinsic::FunctionHasInstance) {
            self.dispatch.has_instance = crate::observation::signature(index);
        }
        let mode = match builtin.intrinsic {
            Some(Intrinsic::FunctionCall) => Mode::Call,
            Some(Intrinsic::FunctionApply) => Mode::Apply,
            Some(Intrinsic::BoundFunction) => Mode::Bound,
            _ => Mode::Native,
        };
        entry.set_mode(self.options.compiler, mode, builtin.intrinsic);
        index
    }

    /// Makes a lazy entry runnable, once its function has bytecode and a feedback vector.
    pub(crate) fn activate_entry(&mut self, index: u32, feedback: Feedback) {
        let (entry, function) = (self.dispatch.entry(index), self.dispatch.function(index));
        let code = function.code().expect("compiled before it is linked");
        entry.with(|entry| {
            entry.target = code.bytes.as_ptr();
            entry.feedback = feedback;
            entry.frame_size = code.register_count * 8;
            entry.budget = BASELINE_BUDGET;
            entry.parameter_count = code.parameter_count;
            entry.collect = code.collect;
        });
        entry.set_mode(self.options.compiler, Mode::Interpreted, None);
        self.charge_entry(index, code.bytes.len() * 2 + size_of_val(&*code.constants));
        if self.options.eager_tiers {
            self.tier_up(entry);
        }
    }

    /// Compiles an interpreted function to machine code, if there is a compiler and it has room.
    #[cold]
    pub(crate) fn tier_up(&mut self, entry: EntryRef) {
        let feedback = entry.with(|entry| entry.feedback);
        entry.with(|entry| entry.budget = i16::MAX);
        let Some(compiler) = self.options.compiler.filter(|_| entry.mode() == Mode::Interpreted) else { return };
        let index = feedback.entry_index(self);
        let code = self.dispatch.function(index).code().expect("an interpreted function has bytecode");
        if let Some(compiled) = compiler.compile(self, code, feedback) {
            entry.with(|entry| (entry.mode, entry.code, entry.budget) = (Mode::Compiled, compiled.start, 0));
            // Code is mapped twice, and the system counts both as resident.
            self.charge_entry(index, 2 * compiled.len());
            self.report_code(feedback, compiled, false);
        }
    }
}
