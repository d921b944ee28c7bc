//! How shapes come about. One weak table finds both the root shape for a prototype and the child along an edge, so
//! objects that are built the same way share their shapes.

use super::{Attributes, PropertyTable, Shape, ShapeFlags};
use crate::intern_set::InternSet;
use crate::object::Integrity;
use crate::vm::Root;
use crate::{Kind, Name, Object, Vm};

/// A change that leads from one shape to another.
#[derive(Clone, Copy)]
pub(crate) enum Edge {
    Add(Name, Attributes),
    Reconfigure(Name, Attributes),
    SetPrototype(Option<Object>),
    AddFlags(ShapeFlags),
    Restrict(Integrity),
}

const ADD: u32 = 1 << 24;
const ROOT: u32 = 6 << 24;

impl Edge {
    /// With the name and the prototype, tells edges apart.
    #[inline(always)]
    fn code_and_name(self) -> (u32, u32) {
        match self {
            Edge::Add(name, attributes) => (ADD | u32::from(attributes.bits()), name.0),
            Edge::Reconfigure(name, attributes) => (2 << 24 | u32::from(attributes.bits()), name.0),
            Edge::SetPrototype(_) => (3 << 24, 0),
            Edge::AddFlags(flags) => (4 << 24 | u32::from(flags.bits()), 0),
            Edge::Restrict(level) => (5 << 24 | level as u32, 0),
        }
    }
}

#[inline(always)]
fn mix(parent: u32, code: u32, subject: u32) -> u32 {
    (crate::cell::pair(parent ^ code.rotate_left(7), subject).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 37) as u32
        ^ subject >> 3
}

fn prototype_hash(vm: &mut Vm, prototype: Option<Object>) -> u32 {
    prototype.map_or(0, |object| object.identity_hash(vm))
}

impl Shape {
    /// The shape of an object with no properties, `inline_start` bytes of its own, and room for `capacity`.
    pub fn root(vm: &mut Vm, prototype: Option<Object>, kind: Kind, inline_start: u32, capacity: u32) -> Shape {
        let code = ROOT | (kind as u32) << 16 | (inline_start / 8) << 8 | capacity;
        let hash = mix(0, code, prototype_hash(vm, prototype));
        let is_match = |cell| Shape(cell).edge_code(vm) == code && Shape(cell).prototype(vm) == prototype;
        if let Some(found) = vm.root::<InternSet>(Root::Shapes).find(vm, hash, is_match) {
            return Shape(found);
        }
        let shape = Shape::new_root(vm, prototype, kind, inline_start, capacity);
        shape.set_edge_code(vm, code);
        shape.register(vm, hash)
    }

    pub(super) fn new_root(vm: &mut Vm, prototype: Option<Object>, kind: Kind, start: u32, capacity: u32) -> Shape {
        prototype.inspect(|object| object.become_prototype(vm));
        let shape = Shape(vm.allocate_fixed(Kind::Shape, Shape::SIZE));
        shape.set_object_kind(vm, kind);
        shape.set_prototype(vm, prototype);
        shape.set_table(vm, PropertyTable::EMPTY);
        shape.set_inline_start(vm, start as u16);
        shape.set_object_size(vm, (start + capacity * 8) as u16);
        shape.settle_flags(vm, ShapeFlags::empty());
        shape
    }

    fn register(self, vm: &mut Vm, hash: u32) -> Shape {
        let shapes = vm.root::<InternSet>(Root::Shapes).insert(vm, hash, self.0);
        vm.set_root(Root::Shapes, shapes);
        self
    }

    /// Sets `flags`, and `FAST_ELEMENTS` as they and the prototype imply.
    fn settle_flags(self, vm: &Vm, mut flags: ShapeFlags) {
        let is_fast = matches!(self.object_kind(vm), Kind::Ordinary | Kind::Array | Kind::Arguments)
            && !flags.intersects(ShapeFlags::NOT_EXTENSIBLE | ShapeFlags::FIXED_LENGTH | ShapeFlags::GUARDS_ELEMENTS)
            && self.prototype(vm).is_none_or(|object| object.shape(vm).has(vm, ShapeFlags::GUARDS_ELEMENTS));
        flags.set(ShapeFlags::FAST_ELEMENTS, is_fast);
        self.set_flags(vm, flags);
    }

    /// The shape that an earlier object reached by adding `name`.
    #[inline]
    pub(crate) fn known_addition(self, vm: &Vm, name: Name, attributes: Attributes) -> Option<Shape> {
        let (code, name) = Edge::Add(name, attributes).code_and_name();
        self.find_child(vm, mix(self.0, code, name), code, name, self.prototype(vm))
    }

    #[inline(always)]
    fn find_child(self, vm: &Vm, hash: u32, code: u32, name: u32, prototype: Option<Object>) -> Option<Shape> {
        let is_match = |child: Shape| {
            child.parent(vm) == Some(self)
                && (child.edge_code(vm), child.edge_name(vm), child.prototype(vm)) == (code, name, prototype)
        };
        vm.root::<InternSet>(Root::Shapes).find(vm, hash, |cell| is_match(Shape(cell))).map(Shape)
    }

    pub(crate) fn follow(self, vm: &mut Vm, edge: Edge) -> Shape {
        if self.has(vm, ShapeFlags::UNIQUE) || matches!(edge, Edge::AddFlags(new) if new.contains(ShapeFlags::UNIQUE)) {
            return self.new_child(vm, edge);
        }
        let (code, name) = edge.code_and_name();
        let (prototype, subject) = match edge {
            Edge::SetPrototype(prototype) => (prototype, prototype_hash(vm, prototype)),
            _ => (self.prototype(vm), name),
        };
        let hash = mix(self.0, code, subject);
        self.find_child(vm, hash, code, name, prototype).unwrap_or_else(|| {
            let child = self.new_child(vm, edge);
            child.set_parent(vm, Some(self));
            child.set_edge_code(vm, code);
            child.set_edge_name(vm, name);
            if self.has(vm, ShapeFlags::LEARNING) {
                child.set_flags(vm, child.flags(vm) | ShapeFlags::LEARNING);
                child.set_next_learning(vm, self.next_learning(vm));
                self.set_next_learning(vm, Some(child));
            }
            child.register(vm, hash)
        })
    }

    /// A shape with the same layout that no table knows.
    fn fork(self, vm: &mut Vm, prototype: Option<Object>, flags: ShapeFlags) -> Shape {
        let (kind, start, capacity) = (self.object_kind(vm), self.inline_start(vm).into(), self.inline_capacity(vm));
        let fork = Shape::new_root(vm, prototype, kind, start, capacity);
        fork.settle_flags(vm, flags - ShapeFlags::LEARNING);
        fork
    }

    fn new_child(self, vm: &mut Vm, edge: Edge) -> Shape {
        let (mut table, mut len) = (self.table(vm), self.len(vm));
        let (mut prototype, mut flags) = (self.prototype(vm), self.flags(vm));
        match edge {
            Edge::Add(name, attributes) => {
                table = table.extended(vm, len.into(), name, attributes);
                len += 1;
            }
            Edge::Reconfigure(name, new) => {
                table = table.copy(vm, len.into(), |_, key, old| if key == name { new } else { old });
            }
            Edge::SetPrototype(new) => prototype = new,
            Edge::AddFlags(new) => flags |= new,
            Edge::Restrict(level) => {
                table = table.copy(vm, len.into(), |vm, name, old| level.restrict(vm, name.into(), old));
                flags |= ShapeFlags::NOT_EXTENSIBLE;
            }
        }
        let child = self.fork(vm, prototype, flags);
        child.set_table(vm, table);
        child.set_len(vm, len);
        child
    }

    /// The shape before the last property was added, if that was the last change.
    pub(crate) fn without_last_property(self, vm: &Vm) -> Option<Shape> {
        self.parent(vm).filter(|_| self.edge_code(vm) >> 24 == ADD >> 24)
    }

    /// The shape for an object of this shape once its properties are in a hash table.
    pub(crate) fn for_dictionary(self, vm: &mut Vm) -> Shape {
        let flags = (self.flags(vm) | ShapeFlags::DICTIONARY) - ShapeFlags::LEARNING - ShapeFlags::FAST_ELEMENTS;
        if self.has(vm, ShapeFlags::UNIQUE) {
            return self.fork(vm, self.prototype(vm), flags);
        }
        let (start, capacity) = (self.inline_start(vm).into(), self.inline_capacity(vm));
        Shape::root(vm, self.prototype(vm), self.object_kind(vm), start, capacity).follow(vm, Edge::AddFlags(flags))
    }

    /// The shape that a function of this lazy shape starts again from, to add its properties.
    pub(crate) fn no_longer_lazy(self, vm: &mut Vm) -> Shape {
        self.parent(vm).expect("a lazy function's shape is one step from its root")
    }

    /// A shape for one builtin object, with room for `len` properties that [`Shape::push_property`] then adds.
    pub(crate) fn for_builtin(self, vm: &mut Vm, len: u32, flags: ShapeFlags) -> Shape {
        let own = u32::from(self.len(vm));
        let table = PropertyTable::new(vm, own + len);
        (0..own).map(|index| self.property(vm, index)).for_each(|(name, attributes)| table.push(vm, name, attributes));
        let shape = self.fork(vm, self.prototype(vm), self.flags(vm) | flags | ShapeFlags::UNIQUE);
        shape.set_table(vm, table);
        shape.set_len(vm, own as u16);
        shape
    }

    pub(crate) fn push_property(self, vm: &Vm, name: Name, attributes: Attributes) {
        self.table(vm).push(vm, name, attributes);
        self.set_len(vm, self.len(vm) + 1);
    }

    /// This shape with more properties, for objects that the engine makes often.
    pub fn with_properties(self, vm: &mut Vm, properties: &[(Name, Attributes)]) -> Shape {
        properties.iter().fold(self, |shape, &(name, attributes)| shape.follow(vm, Edge::Add(name, attributes)))
    }
}
