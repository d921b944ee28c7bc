//! Realms: a global object, global lexical bindings, and the intrinsics made so far.

use crate::cell::{Field, cell};
use crate::shape::Edge;
use crate::{
    Attributes, Cell, Function, Kind, Known, KnownShape, Name, Object, Shape, ShapeFlags, Table, Value, Vm, atom,
};

cell! {
    /// It never moves. It is its own [`Function::ORIGIN`], so a frame may hold it in place of a callee.
    pub struct Realm: Value::INTERNAL_TAG; {
        GLOBAL = 12 => pub global, set_global: Object;
        /// `let`, `const` and `class` at the top level of scripts, each in a value cell.
        LEXICALS = 20 => pub(crate) lexicals, pub(crate) set_lexicals: Table;
        /// See [`Vm::has_plain_array_iteration`].
        ARRAY_ITERATION = 24 => pub(crate) array_iteration, pub(crate) set_array_iteration: Option<crate::Protector>;
        /// The builtin methods made so far, by their dispatch entry, or if written in JavaScript by file and name.
        BUILTINS = 28 => pub(crate) builtins, pub(crate) set_builtins: Table;
        /// The `callee` of strict `arguments` objects.
        STRICT_CALLEE = 32 => pub strict_callee, pub(crate) set_strict_callee: Option<crate::Accessor>;
    }
}

const OBJECTS: u32 = 36;
const INSTANCE_SHAPES: u32 = OBJECTS + Known::COUNT * 4;
const SHAPES: u32 = INSTANCE_SHAPES + Known::COUNT * 4;
const LISTS: u32 = SHAPES + KnownShape::COUNT * 4;
const SIZE: u32 = (LISTS + crate::KnownList::COUNT * 4).next_multiple_of(8);

impl Realm {
    pub(crate) const SELF: u32 = 8;

    pub fn new(vm: &mut Vm) -> Realm {
        let realm = Realm(vm.allocate_fixed(Kind::Realm, SIZE));
        realm.store(vm.cage(), realm.0, Realm::SELF);
        realm.store(vm.cage(), realm.0, Function::ORIGIN);
        vm.realm_count += 1;
        // Its entries for primitives lead to the first realm's prototypes.
        vm.clear_megamorphic_cache();
        vm.in_realm(realm, |vm| {
            let lexicals = Table::new(vm, 0);
            realm.set_lexicals(vm, lexicals);
            let builtins = Table::new(vm, 0);
            realm.set_builtins(vm, builtins);
            let prototype = vm.known(Known::ObjectPrototype);
            let root = Shape::root(vm, Some(prototype), Kind::Global, Object::HEADER, 0);
            let shape = root.follow(vm, Edge::AddFlags(ShapeFlags::UNIQUE));
            let global = Object::with_shape(vm, shape);
            realm.set_global(vm, global);
            global.become_dictionary(vm);
            global.init_property(vm, atom::GLOBAL_THIS, global, Attributes::HIDDEN);
            global.add_builtins(vm, vm.options.library.globals);
            global.add_builtins(vm, vm.options.supplement.globals);
        });
        realm
    }

    #[inline(always)]
    fn memoized<T: Cell>(self, vm: &mut Vm, offset: u32, make: impl FnOnce(&mut Vm) -> T) -> T {
        Option::load(vm.cage(), self.0, offset).unwrap_or_else(|| self.memoize(vm, offset, make))
    }

    #[cold]
    #[inline(never)]
    fn memoize<T: Cell>(self, vm: &mut Vm, offset: u32, make: impl FnOnce(&mut Vm) -> T) -> T {
        let made = vm.in_realm(self, make);
        made.store(vm.cage(), self.0, offset);
        made
    }

    /// Where an intrinsic object is, or zero until it is made.
    #[inline(always)]
    pub const fn object_offset(id: Known) -> u32 {
        OBJECTS + id as u32 * 4
    }

    #[inline(always)]
    pub const fn shape_offset(id: KnownShape) -> u32 {
        SHAPES + id as u32 * 4
    }

    pub fn known_if_made(self, vm: &Vm, id: Known) -> Option<Object> {
        Option::load(vm.cage(), self.0, Realm::object_offset(id))
    }

    pub fn shape_if_made(self, vm: &Vm, id: KnownShape) -> Option<Shape> {
        Option::load(vm.cage(), self.0, Realm::shape_offset(id))
    }

    #[inline(always)]
    pub fn known(self, vm: &mut Vm, id: Known) -> Object {
        self.memoized(vm, Realm::object_offset(id), |vm| vm.build_known(id))
    }
}

impl Vm {
    /// An intrinsic object of the current realm.
    #[inline(always)]
    pub fn known(&mut self, id: Known) -> Object {
        self.realm().known(self, id)
    }

    /// Runs `body` in the realm of the function that called the running one.
    pub(crate) fn in_caller_realm<R>(&mut self, body: impl FnOnce(&mut Vm) -> R) -> R {
        let caller = (self.realm_count > 1).then(|| self.frames().nth(1)).flatten();
        match caller.map(|(frame, _)| frame.callee().realm(self)) {
            Some(realm) => self.in_realm(realm, body),
            None => body(self),
        }
    }

    /// A shape of the current realm, which `make` builds the first time.
    #[inline(always)]
    pub fn known_shape(&mut self, id: KnownShape, make: impl FnOnce(&mut Vm) -> Shape) -> Shape {
        self.realm().memoized(self, Realm::shape_offset(id), make)
    }

    /// A list of the current realm, which starts as `len` holes.
    #[inline(always)]
    pub fn known_list(&mut self, id: crate::KnownList, len: u32) -> crate::ValueArray {
        self.realm().memoized(self, LISTS + id as u32 * 4, |vm| crate::ValueArray::new(vm, len))
    }

    /// The shape of the object literal with these keys.
    #[inline(always)]
    pub fn known_literal_shape(&mut self, id: KnownShape, names: &[Name]) -> Shape {
        self.known_shape(id, |vm| {
            let root = Object::literal_root(vm, names.len() as u32);
            names.iter().fold(root, |shape, &name| shape.follow(vm, Edge::Add(name, Attributes::PLAIN)))
        })
    }

    /// The first shape of an object of `size` bytes whose prototype is one of the current realm's.
    #[inline(always)]
    pub fn instance_shape(&mut self, prototype: Known, kind: Kind, size: u32) -> Shape {
        let make = |vm: &mut Vm| {
            let prototype = vm.known(prototype);
            Shape::root(vm, Some(prototype), kind, size, if kind == Kind::Error { Object::DEFAULT_CAPACITY } else { 0 })
        };
        let shape = self.realm().memoized(self, INSTANCE_SHAPES + prototype as u32 * 4, make);
        debug_assert_eq!(shape.object_kind(self), kind, "one prototype serves one kind of object");
        shape
    }
}
