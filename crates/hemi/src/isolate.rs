use crate::handles::Owner;
use crate::{
    Alarm, ArrayBufferAllocator, Context, DefaultPlatform, HandleScope, IsolateGroup, MicrotasksPolicy, Platform,
};
use hemi_vm::{HeapOptions, OptimizerOptions, Vm, VmOptions};
use std::io;
use std::num::NonZeroU32;
use std::sync::{Arc, LazyLock};

/// The ways to run a function, slowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Interpreter,
    /// Machine code from one pass over the bytecode, on x86-64 Linux.
    Baseline,
    /// Machine code that speculates on what a hot function has seen, on x86-64 Linux.
    Optimizer,
}

#[derive(Clone, Debug)]
pub struct CreateParams {
    pub platform: Arc<dyn Platform>,
    pub group: IsolateGroup,
    /// The most bytes that scripts may keep alive, up to 2.5 GB. A script that needs more ends with
    /// [`Error::HeapLimit`](crate::Error::HeapLimit). The default is at most half of the machine's memory.
    pub heap_limit: usize,
    /// The most bytes of the thread's stack that scripts may use, from 128 KB to 16 MB. They never use more than the
    /// thread has.
    pub stack_limit: usize,
    pub array_buffer_allocator: Option<Arc<dyn ArrayBufferAllocator>>,
    /// A language tag for `Intl` and the `toLocale` methods, in place of the environment's. One that has no data
    /// falls back to `en-US`.
    pub locale: Option<String>,
    /// An IANA name such as `Asia/Tokyo`, in place of the system's zone.
    pub time_zone: Option<String>,
    /// For `Math.random`, in place of the platform's.
    pub random_seed: Option<u64>,
    pub microtasks_policy: MicrotasksPolicy,
    pub max_tier: Tier,
    /// Use no executable memory at all, not even for regular expressions.
    pub jitless: bool,
    /// Whether `Atomics.wait` may put the thread to sleep. If not, it throws.
    pub can_block: bool,
    pub optimizer: OptimizerOptions,
    /// Set every tiering threshold to its minimum. For testing.
    pub eager_tiers: bool,
    /// Collect at every so many allocations, and overwrite what was freed. For testing.
    pub gc_stress: Option<NonZeroU32>,
    /// Receives each function's bytecode as text, before the function first runs.
    pub on_bytecode: Option<fn(&str)>,
}

impl Default for CreateParams {
    fn default() -> CreateParams {
        static MEMORY: LazyLock<usize> = LazyLock::new(|| hemi_base::mapping::physical_memory().unwrap_or(usize::MAX));
        CreateParams {
            platform: DefaultPlatform::shared(),
            group: IsolateGroup::shared(),
            heap_limit: HeapOptions::default().limit.min(*MEMORY / 2),
            stack_limit: *MEMORY / 64,
            array_buffer_allocator: None,
            locale: None,
            time_zone: None,
            random_seed: None,
            microtasks_policy: MicrotasksPolicy::Auto,
            max_tier: Tier::Optimizer,
            jitless: false,
            can_block: true,
            optimizer: OptimizerOptions::default(),
            eager_tiers: false,
            gc_stress: None,
            on_bytecode: None,
        }
    }
}

/// Sizes are in bytes, and include garbage that has not been collected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeapStatistics {
    pub minor_collections: u64,
    pub major_collections: u64,
    /// It applies to the sum of all but `new_space`.
    pub heap_limit: usize,
    pub new_space: usize,
    pub old_space: usize,
    /// Shapes, property names and inline caches, which never move.
    pub shape_space: usize,
    pub large_object_space: usize,
    /// Buffers, bytecode, machine code and the host's data.
    pub external: usize,
}

/// One heap and everything that runs on it. It can move between threads, a thread can have many, one can be used
/// inside another's callback, and they can be dropped in any order.
pub struct Isolate {
    pub(crate) vm: Box<Vm>,
    pub(crate) owner: Arc<Owner>,
    pub(crate) alarm: Option<Alarm>,
}

impl Isolate {
    /// Fails if the system refuses the address space, or does not know the time zone.
    pub fn new(params: CreateParams) -> io::Result<Isolate> {
        let options = VmOptions {
            heap: HeapOptions { limit: params.heap_limit, stress: params.gc_stress.map(NonZeroU32::get) },
            library: &hemi_builtins::LIBRARY,
            #[cfg(any(feature = "intl", feature = "temporal"))]
            supplement: &hemi_intl::SUPPLEMENT,
            #[cfg(not(any(feature = "intl", feature = "temporal")))]
            supplement: &hemi_vm::spec::Supplement::NONE,
            compiler: (params.max_tier >= Tier::Baseline && !params.jitless).then(hemi_jit::compiler).flatten(),
            optimizer: (params.max_tier >= Tier::Optimizer).then_some(params.optimizer),
            eager_tiers: params.eager_tiers,
            allows_machine_code: !params.jitless,
            can_block: params.can_block,
            on_bytecode: params.on_bytecode,
        };
        let mut vm = Vm::new(&params.group.0, options)?;
        vm.guard().set_max_stack(params.stack_limit);
        if let Some(zone) = params.time_zone.filter(|zone| !hemi_builtins::date::set_local_zone(&mut vm, zone)) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, format!("unknown time zone '{zone}'")));
        }
        if let Some(seed) = params.random_seed.or_else(|| params.platform.random_seed()) {
            vm.extension::<fastrand::Rng>().seed(seed);
        }
        if let Some(allocator) = params.array_buffer_allocator {
            crate::buffer::install_allocator(&mut vm, allocator);
        }
        let owner = Owner::new(params.platform, vm.mailbox().clone(), params.microtasks_policy);
        vm.hooks.services = Some(owner.clone());
        vm.hooks.locale = params.locale;
        Ok(Isolate { vm, owner, alarm: None })
    }

    /// Runs `body` in `context`. The [`Local`](crate::Local)s that it makes last until it returns.
    ///
    /// # Panics
    /// If `context` belongs to another isolate.
    pub fn scope<R>(&mut self, context: &Context, body: impl FnOnce(&mut HandleScope<'_>) -> R) -> R {
        self.owner.release_dropped(&mut self.vm);
        self.vm.enter(|vm| {
            let realm = context.0.value(vm, &self.owner).assume();
            vm.in_realm(realm, |vm| HandleScope::run(vm, &self.owner, true, body))
        })
    }

    pub fn heap_statistics(&self) -> HeapStatistics {
        let (counts, usage) = (self.vm.heap_statistics(), self.vm.heap_usage());
        HeapStatistics {
            minor_collections: counts.minor_collections,
            major_collections: counts.major_collections,
            heap_limit: self.vm.heap_limit(),
            new_space: usage.new,
            old_space: usage.old,
            shape_space: usage.fixed,
            large_object_space: usage.large,
            external: usage.external,
        }
    }
}

impl Drop for Isolate {
    fn drop(&mut self) {
        self.owner.close_tasks();
    }
}
