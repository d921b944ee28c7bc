//! `DisposableStack` and `AsyncDisposableStack`: <https://tc39.es/ecma262/#sec-resource-management>.

use hemi_vm::spec::{ObjectSpec, ScriptLibrary, alias, getter, known, method, script, to_string_tag};
use hemi_vm::{Args, Array, Builtin, Class, Function, JsResult, Kind, Known, Object, Shape, Value, Vm, object_class};

object_class! {
    /// Also the layout of the kind `AsyncDisposableStack`.
    struct Stack: Kind::DisposableStack {
        /// Each resource, followed by its method as [`Value::dispose_method`] gives it. `None` once disposed.
        resources, set_resources: Option<Array>;
    }
}

/// What tells the two classes apart.
struct Flavor {
    name: &'static str,
    kind: Kind,
    prototype: Known,
}

const SYNC: Flavor =
    Flavor { name: "DisposableStack", kind: Kind::DisposableStack, prototype: Known::DisposableStackPrototype };
const ASYNC: Flavor = Flavor {
    name: "AsyncDisposableStack",
    kind: Kind::AsyncDisposableStack,
    prototype: Known::AsyncDisposableStackPrototype,
};

macro_rules! stacks {
    ($($flavor:ident, $dispose:literal, $symbol:literal => $constructor:ident: $id:ident, $prototype:ident;)*) => {$(
        pub static $constructor: ObjectSpec = ObjectSpec::constructor(
            Builtin::new($flavor.name, 0, |vm, args| $flavor.construct(vm, args)),
            $flavor.prototype,
            &[],
        );

        pub static $prototype: ObjectSpec = ObjectSpec::object(&[
            known("constructor", Known::$id),
            method("use", 1, |vm, args| $flavor.add(vm, args)),
            script($dispose, &LIBRARY),
            method("adopt", 2, |vm, args| $flavor.adopt(vm, args)),
            method("defer", 1, |vm, args| $flavor.defer(vm, args)),
            method("move", 0, |vm, args| $flavor.transfer(vm, args)),
            getter("disposed", |vm, args| Ok($flavor.stack(vm, args.this(), "disposed")?.resources(vm).is_none().into())),
            to_string_tag($flavor.name),
            alias($symbol, $flavor.prototype, $dispose),
        ]);
    )*};
}

stacks! {
    SYNC, "dispose", "@@dispose" => DISPOSABLE_STACK: DisposableStack, DISPOSABLE_STACK_PROTOTYPE;
    ASYNC, "disposeAsync", "@@asyncDispose" =>
        ASYNC_DISPOSABLE_STACK: AsyncDisposableStack, ASYNC_DISPOSABLE_STACK_PROTOTYPE;
}

static LIBRARY: ScriptLibrary = ScriptLibrary::new(
    "disposable_stack.js",
    include_str!("disposable_stack.js"),
    &[
        method("$take", 1, |vm, args| SYNC.take(vm, args.get(0), "dispose")),
        method("$takeAsync", 1, |vm, args| ASYNC.take(vm, args.get(0), "disposeAsync")),
        method("$suppress", 2, |vm, args| Ok(vm.suppress_error(args.get(0), args.get(1)).into())),
    ],
);

/// Captures a callback and its argument.
static CALL_ADOPTER: Builtin =
    Builtin::new("", 0, |vm, args| vm.call(args.captured(vm, 0), Value::UNDEFINED, &[args.captured(vm, 1)]));

impl Flavor {
    fn construct(&self, vm: &mut Vm, args: Args) -> JsResult<Value> {
        let Some(new_target) = args.new_target() else {
            return Err(vm.type_error(format_args!("Constructor {} requires 'new'", self.name)));
        };
        let shape = vm.shape_from_constructor(new_target, self.prototype, self.kind, Stack::SIZE)?;
        let resources = Array::new(vm);
        Ok(new_stack(vm, shape, resources))
    }

    fn stack(&self, vm: &mut Vm, this: Value, method: &str) -> JsResult<Stack> {
        let stack = this.as_object().filter(|object| object.kind(vm) == self.kind).map(Stack);
        stack.ok_or_else(|| vm.incompatible_receiver(&format!("{}.prototype.{method}", self.name), this))
    }

    /// The resources of a stack that has not been disposed.
    fn pending(&self, vm: &mut Vm, this: Value, method: &str) -> JsResult<Array> {
        let resources = self.stack(vm, this, method)?.resources(vm);
        resources.ok_or_else(|| vm.reference_error(format_args!("Cannot call {method} on a disposed {}", self.name)))
    }

    /// Marks the stack as disposed, and gives the resources that it had.
    fn take(&self, vm: &mut Vm, this: Value, method: &str) -> JsResult<Value> {
        let stack = self.stack(vm, this, method)?;
        let resources = stack.resources(vm).unwrap_or_else(|| Array::new(vm));
        stack.set_resources(vm, None);
        Ok(resources.into())
    }

    /// <https://tc39.es/ecma262/#sec-disposablestack.prototype.use>
    fn add(&self, vm: &mut Vm, args: Args) -> JsResult<Value> {
        let resources = self.pending(vm, args.this(), "use")?;
        let method = args.get(0).dispose_method(vm, self.kind == ASYNC.kind)?;
        if method.is_undefined() { Ok(args.get(0)) } else { push(vm, resources, args.get(0), method) }
    }

    /// <https://tc39.es/ecma262/#sec-disposablestack.prototype.adopt>
    fn adopt(&self, vm: &mut Vm, args: Args) -> JsResult<Value> {
        let (resources, callback) = (self.pending(vm, args.this(), "adopt")?, args.get(1).to_callable(vm)?);
        let method = Function::native(vm, &CALL_ADOPTER, &[callback, args.get(0)]);
        push(vm, resources, args.get(0), method.into())
    }

    /// <https://tc39.es/ecma262/#sec-disposablestack.prototype.defer>
    fn defer(&self, vm: &mut Vm, args: Args) -> JsResult<Value> {
        let (resources, callback) = (self.pending(vm, args.this(), "defer")?, args.get(0).to_callable(vm)?);
        push(vm, resources, Value::UNDEFINED, callback)
    }

    /// <https://tc39.es/ecma262/#sec-disposablestack.prototype.move>
    fn transfer(&self, vm: &mut Vm, args: Args) -> JsResult<Value> {
        let resources = self.pending(vm, args.this(), "move")?;
        self.take(vm, args.this(), "move")?;
        let shape = vm.instance_shape(self.prototype, self.kind, Stack::SIZE);
        Ok(new_stack(vm, shape, resources))
    }
}

fn new_stack(vm: &mut Vm, shape: Shape, resources: Array) -> Value {
    let stack = Stack(Object::with_shape(vm, shape));
    stack.set_resources(vm, Some(resources));
    stack.into()
}

/// Gives the resource.
fn push(vm: &mut Vm, resources: Array, resource: Value, method: Value) -> JsResult<Value> {
    resources.push(vm, resource)?;
    resources.push(vm, method).map(|()| resource)
}
