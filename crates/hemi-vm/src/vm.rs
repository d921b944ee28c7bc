//! The state of one isolate.

use crate::abi::Compiler;
use crate::cell::HASH_MASK;
use crate::dispatch::DispatchTable;
use crate::error::Termination;
use crate::host::HostTable;
use crate::ic::Caches;
use crate::jobs::Jobs;
use crate::spec::{Library, Supplement, Unfilled};
use crate::stack::Stack;
use crate::tasks::Tasks;
use crate::{Cell, Handles, Realm, ShapeFlags, Value, immortal, intern_set::InternSet};
use hemi_base::Guard;
use hemi_heap::{Cage, Heap, HeapOptions, IsolateGroup, StackBase};
use std::any::{Any, TypeId};
use std::hash::BuildHasher;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

#[derive(Clone, Copy)]
pub struct VmOptions {
    pub heap: HeapOptions,
    pub library: &'static Library,
    pub supplement: &'static Supplement,
    /// Without one, functions stay in the interpreter.
    pub compiler: Option<&'static dyn Compiler>,
    /// Without these, functions stay in baseline code.
    pub optimizer: Option<crate::OptimizerOptions>,
    /// Compile every function before its first run, and optimize it after its second.
    pub eager_tiers: bool,
    /// Whether regular expressions may be compiled to machine code.
    pub allows_machine_code: bool,
    /// Whether `Atomics.wait` may put the thread to sleep.
    pub can_block: bool,
    /// Receives the listing of each function that is about to run for the first time.
    pub on_bytecode: Option<fn(&str)>,
}

/// Values that the VM itself keeps alive.
#[derive(Clone, Copy)]
pub(crate) enum Root {
    Atoms,
    Shapes,
    Exception,
    /// The function in which the pending exception was thrown.
    Thrower,
    SymbolRegistry,
    /// See `ic::validity`.
    MissingCell,
    /// A weak table of every FinalizationRegistry.
    Registries,
    KeptDuringJob,
    /// The private name of an error's stack.
    StackKey,
    /// The promise that the running job will settle, or the coroutine that it resumes.
    RunningJob,
    NumberStrings,
    Count,
}

/// Compiled code reads some of the fields, at the offsets in [`abi`](crate::abi).
#[repr(C)]
pub struct Vm {
    pub(crate) stack: Stack,
    pub(crate) dispatch: DispatchTable,
    /// Where `guard` points.
    pub(crate) guard_address: *const Guard,
    pub(crate) sandbox_base: *mut u8,
    /// The protector for elements: `FAST_ELEMENTS` until `Object.prototype` or `Array.prototype` gets an element or
    /// another prototype, and empty from then on.
    pub(crate) fast_elements_flag: ShapeFlags,
    pub(crate) hash_seed: u64,
    /// Flattening a rope cannot fail, so none is made that would take the heap far past its limit.
    pub(crate) max_rope_len: u32,
    pub(crate) heap: Heap,
    pub(crate) caches: Caches,
    pub(crate) tiering: crate::tiering::Tiering,
    pub(crate) scopes: crate::scope::ScopeFacts,
    pub(crate) roots: [Value; Root::Count as usize],
    pub(crate) guard: Arc<Guard>,
    /// `None` while no thread has entered the VM.
    pub(crate) stack_base: Option<StackBase>,
    pub(crate) termination: Option<Termination>,
    /// Whether `termination` is for good.
    pub(crate) is_poisoned: bool,
    /// The sum of the [`Loan`](crate::Loan)s.
    pub(crate) lent_bytes: Arc<AtomicUsize>,
    /// Where in `Root::Thrower` the pending exception was thrown.
    pub(crate) throw_offset: u32,
    /// Set instead if it is a syntax error in source that was being compiled.
    pub(crate) parse_error_site: Option<crate::ThrowSite>,
    pub(crate) handles: Handles,
    pub(crate) host: HostTable,
    pub(crate) jobs: Jobs,
    pub(crate) tasks: Tasks,
    /// How many major collections the finalization registries have been searched after.
    pub(crate) finalized_collections: u64,
    pub(crate) unfilled: Unfilled,
    pub(crate) realm_count: u32,
    /// See [`Vm::has_original_species`].
    pub(crate) species_changed: bool,
    identity_state: u64,
    extensions: Vec<(TypeId, Box<dyn Any + Send>)>,
    pub options: VmOptions,
    pub hooks: crate::Hooks,
}

// SAFETY: the raw pointers lead to memory that the VM owns or shares through an `Arc`. Only `stack_base` is tied to
// a thread, and it is set only while `enter` borrows the VM.
unsafe impl Send for Vm {}

impl Drop for Vm {
    fn drop(&mut self) {
        immortal::wipe(self.cage());
        self.clear_megamorphic_cache();
    }
}

impl Vm {
    pub fn new(group: &IsolateGroup, options: VmOptions) -> io::Result<Box<Vm>> {
        let heap = Heap::new(group.new_cage()?, options.heap);
        let guard = Arc::new(Guard::with_working_memory((heap.limit() / 2).max(1 << 20)));
        immortal::write_empty_cells(heap.cage());
        let random = std::hash::RandomState::new();
        let mut vm = Box::new(Vm {
            stack: Stack::new()?,
            dispatch: DispatchTable::new(options.compiler)?,
            guard_address: Arc::as_ptr(&guard),
            sandbox_base: heap.cage().sandbox().base(),
            fast_elements_flag: ShapeFlags::FAST_ELEMENTS,
            hash_seed: random.hash_one(0),
            max_rope_len: (heap.limit() / 3).clamp(1 << 16, crate::JsString::MAX_LEN as usize) as u32,
            heap,
            caches: Caches::default(),
            tiering: Default::default(),
            scopes: Default::default(),
            roots: [Value::HOLE; Root::Count as usize],
            guard,
            stack_base: None,
            termination: None,
            is_poisoned: false,
            lent_bytes: Arc::default(),
            throw_offset: 0,
            parse_error_site: None,
            handles: Handles::default(),
            host: HostTable::default(),
            jobs: Jobs::default(),
            tasks: Tasks::default(),
            finalized_collections: 0,
            unfilled: Unfilled::default(),
            realm_count: 0,
            species_changed: false,
            identity_state: random.hash_one(1),
            extensions: Vec::new(),
            options,
            hooks: crate::Hooks::default(),
        });
        vm.enter(|vm| {
            vm.write_immortal_names();
            let shapes = InternSet::new(vm, 256);
            vm.set_root(Root::Shapes, shapes);
        });
        Ok(vm)
    }

    /// Runs `body` with the native stack registered for the collector and the guard. Everything that allocates
    /// happens inside. Values that `body` captures or returns are not roots: pass them through [`Handles`].
    #[inline]
    pub fn enter<R>(&mut self, body: impl FnOnce(&mut Vm) -> R) -> R {
        struct Entered<'a>(&'a mut Vm);
        impl Drop for Entered<'_> {
            fn drop(&mut self) {
                self.0.stack_base = None;
            }
        }
        if self.stack_base.is_some() {
            return body(self);
        }
        self.guard.bind_to_current_thread();
        let entered = Entered(self);
        let run = |base| {
            entered.0.stack_base = Some(base);
            body(entered.0)
        };
        // SAFETY: `entered` forgets the base before this function returns or unwinds.
        unsafe { StackBase::enter(run) }
    }

    #[inline(always)]
    pub fn cage(&self) -> &Cage {
        self.heap.cage()
    }

    /// For code that polls by itself, and for threads that interrupt.
    #[inline]
    pub fn guard(&self) -> &Arc<Guard> {
        &self.guard
    }

    #[inline]
    pub fn handles(&mut self) -> &mut Handles {
        &mut self.handles
    }

    #[inline]
    pub fn handle(&self, index: u32) -> Value {
        self.handles.get(index)
    }

    /// The realm of the running function.
    #[inline(always)]
    pub fn realm(&self) -> Realm {
        self.stack.frame.callee().realm(self)
    }

    #[inline(always)]
    pub(crate) fn root<T: Cell>(&self, root: Root) -> T {
        self.roots[root as usize].assume()
    }

    pub(crate) fn set_root(&mut self, root: Root, value: impl Into<Value>) {
        self.roots[root as usize] = value.into();
    }

    /// The table behind `Symbol.for`, from description to symbol, which all realms share.
    pub fn symbol_registry(&mut self) -> crate::Table {
        if self.roots[Root::SymbolRegistry as usize].is_hole() {
            let table = crate::Table::new(self, 0);
            self.set_symbol_registry(table);
        }
        self.root(Root::SymbolRegistry)
    }

    pub fn set_symbol_registry(&mut self, table: crate::Table) {
        self.set_root(Root::SymbolRegistry, table);
    }

    /// State that a library keeps per isolate, made on first use. It must hold no values.
    pub fn extension<T: Default + Send + 'static>(&mut self) -> &mut T {
        let index = self.extensions.iter().position(|(id, _)| *id == TypeId::of::<T>()).unwrap_or_else(|| {
            self.extensions.push((TypeId::of::<T>(), Box::new(T::default())));
            self.extensions.len() - 1
        });
        self.extensions[index].1.downcast_mut().expect("stored under its own type")
    }

    /// Whether every builtin constructor still has the `Symbol.species` that it was made with.
    #[inline(always)]
    pub fn has_original_species(&self) -> bool {
        !self.species_changed
    }

    /// Never zero.
    pub(crate) fn next_identity_hash(&mut self) -> u32 {
        self.identity_state = self.identity_state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((self.identity_state >> 40) as u32 & HASH_MASK).max(1)
    }
}
