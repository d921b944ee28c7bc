//! Objects whose internal slots are one Rust value, which the host table owns.
//!
//! The value's type is the object's brand. It never changes, and methods work on a clone, so that no borrow of the
//! VM is held while they run: a type that is dear to clone goes in an `Arc`.

use hemi_vm::{Args, HostId, JsResult, Kind, Known, Object, Throw, Value, Vm, object_class};

object_class! {
    pub struct Instance: Kind::Intl {
        id, set_id: u32;
        /// The one value that some classes need: a bound function, or a string that is being segmented.
        pub companion, set_companion: Value;
    }
}

pub trait State: Clone + Send + 'static {
    /// The constructor's path from the global object.
    const NAME: &'static str;
    const PROTOTYPE: Known;

    /// Roughly what it takes of the Rust heap.
    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

impl Instance {
    pub fn new<T: State>(vm: &mut Vm, state: T) -> Instance {
        vm.create::<Instance>(T::PROTOTYPE).with(vm, state)
    }

    /// `OrdinaryCreateFromConstructor`, and then the slots that `make` computes.
    pub fn construct<T: State>(
        vm: &mut Vm,
        new_target: Object,
        make: impl FnOnce(&mut Vm) -> JsResult<T>,
    ) -> JsResult<Value> {
        let instance: Instance = vm.create_from_constructor(new_target, T::PROTOTYPE)?;
        let state = make(vm)?;
        Ok(instance.with(vm, state).into())
    }

    fn with<T: State>(self, vm: &mut Vm, state: T) -> Instance {
        let bytes = state.bytes();
        let id = vm.attach(self, state, bytes);
        self.set_id(vm, id.0);
        self
    }
}

/// The state of `value`, if it has this brand.
pub fn state_of<T: State>(vm: &Vm, value: Value) -> Option<T> {
    vm.try_host(HostId(value.downcast::<Instance>(vm)?.id(vm))).cloned()
}

/// `RequireInternalSlot` of the receiver.
pub fn this<T: State>(vm: &mut Vm, args: Args) -> JsResult<T> {
    state_of(vm, args.this()).ok_or_else(|| wrong_receiver(vm, args, T::NAME))
}

#[cold]
pub fn wrong_receiver(vm: &mut Vm, args: Args, class: &str) -> Throw {
    let name = args.callee().builtin(vm).expect("a native method").display_name();
    vm.incompatible_receiver(&format!("{class}.prototype.{}", name.trim_start_matches("get ")), args.this())
}

pub fn require_new<T: State>(vm: &mut Vm, args: Args) -> JsResult<Object> {
    args.new_target().ok_or_else(|| vm.type_error(format_args!("Constructor {} requires 'new'", T::NAME)))
}
