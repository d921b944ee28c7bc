use crate::handles::Owner;
use crate::{Alarm, DefaultPlatform, Global, HandleScope, IsolateGroup, Platform};
use hemi_vm::{HeapOptions, OptimizerOptions, Realm, Vm, VmOptions};
use std::io;
use std::num::NonZeroU32;
use std::sync::Arc;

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
    /// [`Error::HeapLimit`](crate::Error::HeapLimit).
    pub heap_limit: usize,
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
        CreateParams {
            platform: DefaultPlatform::shared(),
            group: IsolateGroup::shared(),
            heap_limit: HeapOptions::default().limit,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeapStatistics {
    pub minor_collections: u64,
    pub major_collections: u64,
}

/// One heap and everything that runs on it. It can move between threads.
pub struct Isolate {
    pub(crate) vm: Box<Vm>,
    pub(crate) owner: Arc<Owner>,
    pub(crate) alarm: Option<Alarm>,
}

impl Isolate {
    /// Fails if the system refuses the address space.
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
        Ok(Isolate { vm: Vm::new(&params.group.0, options)?, owner: Owner::new(params.platform), alarm: None })
    }

    /// Runs `body` in `context`. The [`Local`](crate::Local)s that it makes last until it returns.
    ///
    /// # Panics
    /// If `context` belongs to another isolate.
    pub fn scope<R>(&mut self, context: &Context, body: impl FnOnce(&mut HandleScope<'_>) -> R) -> R {
        self.owner.release_dropped(&mut self.vm);
        self.vm.enter(|vm| {
            let realm = context.0.value(vm, &self.owner).assume();
            vm.in_realm(realm, |vm| HandleScope::run(vm, &self.owner, body))
        })
    }

    pub fn heap_statistics(&self) -> HeapStatistics {
        let statistics = self.vm.heap_statistics();
        HeapStatistics {
            minor_collections: statistics.minor_collections,
            major_collections: statistics.major_collections,
        }
    }
}

/// A global object with its own standard library.
#[derive(Debug)]
pub struct Context(pub(crate) Global);

impl Context {
    pub fn new(isolate: &mut Isolate) -> Context {
        Context(isolate.vm.enter(|vm| {
            let realm = Realm::new(vm);
            Global::from_value(vm, &isolate.owner, realm.into())
        }))
    }

    /// Another context in the isolate of `scope`. Values pass freely between the two.
    pub fn new_in(scope: &mut HandleScope<'_>) -> Context {
        let realm = Realm::new(scope.vm);
        Context(Global::from_value(scope.vm, scope.owner, realm.into()))
    }
}
