//! Function objects: closures, native functions and bound functions.
//!
//! A new function has no own properties. Its shape is marked lazy, and `length`, `name` and `prototype` appear when
//! something first looks for one of them or changes the object.

use crate::cell::{Field, cell, header, pair};
use crate::dispatch::{Construct, ENTRY_MASK};
use crate::feedback::Feedback;
use crate::immortal::{EMPTY_ELEMENTS, EMPTY_VALUE_ARRAY};
use crate::observation::signature;
use crate::scope::Scope;
use crate::shape::Edge;
use crate::{
    Args, Attributes, Builtin, Downcast, Intrinsic, JsResult, JsString, Kind, Known, KnownShape, Object, Proxy, Realm,
    Shape, ShapeFlags, Value, ValueArray, Vm, atom,
};
use hemi_bytecode::FunctionKind;
use std::sync::Arc;

cell! {
    /// Anything that can be called.
    pub struct Function extends Object {
        /// A closure's [`Template`], or else the [`Realm`]. Either names the realm at the same offset.
        ORIGIN = 16 => origin, set_origin: Template;
        SCOPE = 20 => pub scope: Scope;
        /// The first shape of the objects that this constructs, until its `prototype` changes.
        INSTANCE_SHAPE = 24 => pub instance_shape, pub(crate) set_instance_shape: Option<Shape>;
        /// The index in the dispatch table, with check bits above it.
        SIGNATURE = 28 => pub signature, set_signature: u32;
    }
}

cell! {
    /// What the closures of one function in one realm share. It never moves.
    pub struct Template: Value::INTERNAL_TAG; {
        REALM = 8 => pub realm, set_realm: Realm;
        FEEDBACK = 12 => pub feedback, pub(crate) set_feedback: Option<Feedback>;
        CLOSURE_SHAPE = 16 => pub closure_shape, set_closure_shape: Shape;
        /// The shape that one of the closures last started to construct with.
        INSTANCE_SHAPE = 20 => pub instance_shape, set_instance_shape: Option<Shape>;
        SIGNATURE = 24 => pub signature, set_signature: u32;
        /// How many closures have been made, as a hint: it wraps.
        CLOSURES = 28 => pub closures, set_closures: u32;
        /// The closure that ran first. It is held weakly.
        FIRST_CLOSURE = 32 => first_closure, pub(crate) set_first_closure: Option<Function>;
    }
}

impl Downcast for Function {
    #[inline(always)]
    fn accepts(kind: Kind) -> bool {
        kind.is_callable()
    }
}

fn lazy_shape(vm: &mut Vm, prototype: Option<Object>, kind: Kind, size: u32) -> Shape {
    Shape::root(vm, prototype, kind, size, 0).follow(vm, Edge::AddFlags(ShapeFlags::LAZY_FUNCTION))
}

fn known_lazy_shape(vm: &mut Vm, id: KnownShape, prototype: Known, kind: Kind, size: u32) -> Shape {
    vm.known_shape(id, |vm| {
        let prototype = vm.known(prototype);
        lazy_shape(vm, Some(prototype), kind, size)
    })
}

impl Template {
    pub(crate) fn new(vm: &mut Vm, function: Arc<hemi_bytecode::Function>) -> Template {
        let (id, prototype) = match function.kind {
            FunctionKind::Generator => (KnownShape::GeneratorFunction, Known::GeneratorFunctionPrototype),
            FunctionKind::Async => (KnownShape::AsyncFunction, Known::AsyncFunctionPrototype),
            FunctionKind::AsyncGenerator => {
                (KnownShape::AsyncGeneratorFunction, Known::AsyncGeneratorFunctionPrototype)
            }
            _ => (KnownShape::Closure, Known::FunctionPrototype),
        };
        let shape = known_lazy_shape(vm, id, prototype, Kind::Closure, Function::SIZE);
        let template = Template(vm.allocate_fixed(Kind::Template, 40));
        template.set_realm(vm, vm.realm());
        template.set_closure_shape(vm, shape);
        let index = vm.add_script_entry(function, template.0);
        template.set_signature(vm, signature(index));
        template
    }

    /// Its closure, if it is thought to have made just one.
    pub fn only_closure(self, vm: &Vm) -> Option<Function> {
        self.first_closure(vm).filter(|_| self.closures(vm) == 1)
    }

    pub fn of(vm: &Vm, closure: Function) -> Template {
        closure.origin(vm)
    }

    #[inline(always)]
    pub(crate) fn instantiate(self, vm: &mut Vm, scope: Scope) -> Function {
        self.set_closures(vm, self.closures(vm).wrapping_add(1));
        let cell = vm.allocate(Function::SIZE);
        let words = [
            header(self.closure_shape(vm).0, Kind::Closure, 0),
            pair(EMPTY_VALUE_ARRAY, EMPTY_ELEMENTS),
            pair(self.0, scope.0),
            pair(0, self.signature(vm)),
        ];
        vm.cage().write_all(cell, words.into_iter());
        Function(Object(cell))
    }
}

impl Function {
    pub const SIZE: u32 = 32;

    #[inline(always)]
    pub(crate) fn assume(object: Object) -> Function {
        Function(object)
    }

    #[inline(always)]
    pub(crate) fn entry_index(self, vm: &Vm) -> u32 {
        self.signature(vm) & ENTRY_MASK
    }

    /// A native function of the current realm, with up to three values that it reads with [`Args::captured`].
    pub fn native(vm: &mut Vm, builtin: &'static Builtin, captured: &[Value]) -> Function {
        let ids = [KnownShape::Native0, KnownShape::Native1, KnownShape::Native2, KnownShape::Native3];
        let size = Function::SIZE + captured.len() as u32 * 8;
        let shape = known_lazy_shape(vm, ids[captured.len()], Known::FunctionPrototype, Kind::Native, size);
        let function = Function::for_builtin(vm, shape, builtin);
        (0..).zip(captured).for_each(|(index, &value)| function.set_captured(vm, index, value));
        function
    }

    pub(crate) fn for_builtin(vm: &mut Vm, shape: Shape, builtin: &'static Builtin) -> Function {
        let (function, entry) = (Function(Object::with_shape(vm, shape)), vm.native_entry(builtin));
        function.set_origin(vm, Template(vm.realm().0));
        function.set_signature(vm, signature(entry));
        function
    }

    #[inline(always)]
    pub fn captured(self, vm: &Vm, index: u32) -> Value {
        Value::load(vm.cage(), self.0.0, Function::SIZE + index * 8)
    }

    #[inline]
    pub fn set_captured(self, vm: &Vm, index: u32, value: Value) {
        debug_assert!(Function::SIZE + index * 8 < self.shape(vm).inline_slots(vm).start);
        value.store(vm.cage(), self.0.0, Function::SIZE + index * 8);
    }

    #[inline(always)]
    pub fn realm(self, vm: &Vm) -> Realm {
        self.origin(vm).realm(vm)
    }

    #[inline]
    pub fn is_constructor(self, vm: &Vm) -> bool {
        vm.entry_of(self).with(|entry| entry.construct != Construct::Never)
    }

    #[inline]
    pub fn builtin(self, vm: &Vm) -> Option<&'static Builtin> {
        vm.entry_of(self).builtin()
    }

    /// A closure's source and bytecode.
    #[inline]
    pub fn script(self, vm: &Vm) -> Option<&Arc<hemi_bytecode::Function>> {
        (self.kind(vm) == Kind::Closure).then(|| vm.dispatch.function(self.entry_index(vm)))
    }

    /// The `length` and `name` that the function was made with.
    fn initial_length_and_name(self, vm: &mut Vm) -> (Value, Value) {
        if let Some(script) = self.script(vm).cloned() {
            return (script.length.into(), vm.intern(script.name.as_text()).into());
        }
        if let Some(bound) = self.downcast::<BoundFunction>(vm) {
            return (bound.length(vm), bound.name(vm));
        }
        let builtin = self.builtin(vm).expect("a function is a closure or a builtin");
        (builtin.length.into(), vm.string(&builtin.display_name()).into())
    }

    #[inline(never)]
    pub(crate) fn make_own_properties(self, vm: &mut Vm) {
        let (length, name) = self.initial_length_and_name(vm);
        let shape = self.shape(vm).no_longer_lazy(vm);
        self.set_shape(vm, shape);
        self.init_property(vm, atom::LENGTH, length, Attributes::CONFIGURABLE);
        self.init_property(vm, atom::NAME, name, Attributes::CONFIGURABLE);
        let kind = self.script(vm).map(|script| script.kind);
        let parent = match kind {
            Some(FunctionKind::Normal) => Known::ObjectPrototype,
            Some(FunctionKind::Generator) => Known::GeneratorPrototype,
            Some(FunctionKind::AsyncGenerator) => Known::AsyncGeneratorPrototype,
            _ => return,
        };
        let parent = self.realm(vm).known(vm, parent);
        let prototype = Object::new_prototype(vm, Some(parent));
        if kind == Some(FunctionKind::Normal) {
            prototype.init_property(vm, atom::CONSTRUCTOR, self, Attributes::HIDDEN);
        }
        self.init_property(vm, atom::PROTOTYPE, prototype, Attributes::WRITABLE);
    }

    /// The `this` of a base constructor, with this function as `new.target`.
    #[inline]
    pub(crate) fn allocate_instance(self, vm: &mut Vm) -> JsResult<Object> {
        let shape = self.instance_shape(vm).map_or_else(|| self.find_instance_shape(vm), Ok)?;
        shape.count_instance(vm);
        Ok(Object::with_shape(vm, shape))
    }

    fn find_instance_shape(self, vm: &mut Vm) -> JsResult<Shape> {
        let prototype = vm.prototype_from_constructor(self.0, Known::ObjectPrototype)?;
        // A constructor closure's `prototype` is a data property for good, and writing it clears the shape.
        if self.kind(vm) != Kind::Closure || self.peek(vm, atom::PROTOTYPE) != Some(prototype.into()) {
            return Ok(Shape::root(vm, Some(prototype), Kind::Ordinary, Object::HEADER, Object::DEFAULT_CAPACITY));
        }
        let shape = Shape::new_learning(vm, prototype);
        self.set_instance_shape(vm, Some(shape));
        self.origin(vm).set_instance_shape(vm, Some(shape));
        Ok(shape)
    }
}

impl Object {
    /// An object for a function's `prototype` property. Its methods will hardly be shared with another object's.
    pub(crate) fn new_prototype(vm: &mut Vm, parent: Option<Object>) -> Object {
        let shape = Shape::root(vm, parent, Kind::Ordinary, Object::HEADER, 1);
        Object::with_shape(vm, shape)
    }

    /// <https://tc39.es/ecma262/#sec-getfunctionrealm>
    pub fn function_realm(self, vm: &mut Vm) -> JsResult<Realm> {
        let mut function = self;
        loop {
            function = match (function.downcast::<BoundFunction>(vm), function.downcast::<Proxy>(vm)) {
                (Some(bound), _) => bound.target(vm).assume(),
                (_, Some(proxy)) => proxy.parts(vm, "GetFunctionRealm")?.0,
                _ => return Ok(Function(function).realm(vm)),
            };
        }
    }
}

impl Value {
    #[inline]
    pub fn is_intrinsic(self, vm: &Vm, intrinsic: Intrinsic) -> bool {
        let builtin = self.downcast::<Function>(vm).and_then(|function| function.builtin(vm));
        builtin.is_some_and(|builtin| builtin.intrinsic == Some(intrinsic))
    }
}

cell! {
    pub struct BoundFunction extends Function {
        TARGET = 32 => pub target: Value;
        THIS = 40 => pub this: Value;
        ARGUMENTS = 48 => pub arguments: ValueArray;
        /// The `length` and `name` properties, until they are made. Holes if they follow from a lazy target's.
        LENGTH = 56 => stored_length: Value;
        NAME = 64 => stored_name: Value;
    }
}

impl Downcast for BoundFunction {
    #[inline(always)]
    fn accepts(kind: Kind) -> bool {
        kind == Kind::Bound
    }
}

static BOUND: Builtin = Builtin::forwarding("", 0, Intrinsic::BoundFunction);
static BOUND_CONSTRUCTOR: Builtin = Builtin::forwarding("", 0, Intrinsic::BoundFunction).constructor();

impl BoundFunction {
    /// <https://tc39.es/ecma262/#sec-function.prototype.bind>, where `args` are `this` and the arguments to bind.
    pub fn new(vm: &mut Vm, target: Function, args: Args) -> JsResult<BoundFunction> {
        let prototype = target.get_prototype_of(vm)?;
        let size = BoundFunction::NAME + 8;
        let shape = if prototype == Some(vm.known(Known::FunctionPrototype)) {
            known_lazy_shape(vm, KnownShape::Bound, Known::FunctionPrototype, Kind::Bound, size)
        } else {
            lazy_shape(vm, prototype, Kind::Bound, size)
        };
        let (mut length, mut name) = (Value::HOLE, Value::HOLE);
        // A lazy closure's properties are still the initial ones, so reading them later gives the same.
        if target.kind(vm) != Kind::Closure || !target.shape(vm).has(vm, ShapeFlags::LAZY_FUNCTION) {
            length =
                if target.has_own_property(vm, atom::LENGTH)? { target.get(vm, atom::LENGTH)? } else { Value::NAN };
            name = target.get(vm, atom::NAME)?;
        }
        let arguments = args.list_from(vm, 1).to_value_array(vm);
        let bound =
            Function::for_builtin(vm, shape, if target.is_constructor(vm) { &BOUND_CONSTRUCTOR } else { &BOUND });
        let slots = [target.into(), args.get(0), arguments.into(), length, name];
        (0..).zip(slots).for_each(|(index, value)| bound.set_captured(vm, index, value));
        Ok(BoundFunction(bound))
    }

    fn target_length_and_name(self, vm: &mut Vm) -> (Value, Value) {
        match self.stored_length(vm) {
            Value::HOLE => self.target(vm).assume::<Function>().initial_length_and_name(vm),
            length => (length, self.stored_name(vm)),
        }
    }

    fn length(self, vm: &mut Vm) -> Value {
        let target_length = self.target_length_and_name(vm).0.as_number().unwrap_or(0.0).trunc();
        let left = target_length - f64::from(self.arguments(vm).len(vm));
        Value::number(if left > 0.0 { left } else { 0.0 })
    }

    fn name(self, vm: &mut Vm) -> Value {
        let target_name = self.target_length_and_name(vm).1.as_string().unwrap_or(JsString::EMPTY);
        let prefix = vm.string("bound ");
        let fits = target_name.len(vm) <= JsString::MAX_LEN - prefix.len(vm);
        fits.then(|| prefix.concat(vm, target_name).ok()).flatten().unwrap_or(prefix).into()
    }
}
