//! Tells the optimizer what an access to objects of one shape will do, without allocating or running anything.
//!
//! Caches supply only the shapes. Their handlers rest on cells that any prototype's change to the same name empties,
//! which is too often for machine code; a prediction rests on the very prototypes that were searched.

use crate::immortal::STRING_SHAPE;
use crate::shape::Place;
use crate::tiering::Assumption;
use crate::{
    Accessor, Array, Attributes, JsString, Kind, Known, Name, Object, OwnProperty, Realm, Shape, ShapeFlags, Value, Vm,
    atom,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prediction {
    /// A data property, at a byte offset in the object or its overflow array.
    Slot {
        offset: u32,
        in_overflow: bool,
    },
    /// An accessor there.
    AccessorSlot {
        offset: u32,
        in_overflow: bool,
    },
    /// A store adds such a slot, and changes the shape.
    Add {
        offset: u32,
        in_overflow: bool,
        shape: Shape,
    },
    /// The byte offset of a length.
    Length(u32),
    Constant(Value),
    /// A getter or setter to call.
    Call(Value),
}

fn locate(vm: &Vm, shape: Shape, index: u32) -> (u32, bool) {
    match shape.place(vm, index) {
        Place::Inline(offset) => (offset, false),
        Place::Overflow(offset) => (offset, true),
    }
}

/// Whether the shape's properties are all that there is to say about `name`.
fn describes(vm: &Vm, shape: Shape, name: Name) -> bool {
    let is_lazy =
        shape.has(vm, ShapeFlags::LAZY_FUNCTION) && matches!(name, atom::LENGTH | atom::NAME | atom::PROTOTYPE);
    let may_be_number = || {
        let first = name.as_string(vm).and_then(|name| name.as_flat(vm)?.text(vm).get(0));
        first.is_some_and(|unit| matches!(unit as u8, b'0'..=b'9' | b'-' | b'I' | b'N'))
    };
    !is_lazy
        && match shape.object_kind(vm) {
            Kind::Array | Kind::StringObject => name != atom::LENGTH,
            Kind::Global | Kind::Namespace => false,
            kind => !(kind.is_proxy() || (kind.is_typed_array() && may_be_number())),
        }
}

impl Vm {
    /// What the chain from `first` has for `name`. The outer `None` means that it cannot be predicted.
    fn predict_inherited(
        &self,
        first: Option<Object>,
        name: Name,
        assume: &mut dyn FnMut(Assumption),
    ) -> Option<Option<OwnProperty>> {
        for object in std::iter::successors(first, |object| object.shape(self).prototype(self)) {
            let shape = object.shape(self);
            if !describes(self, shape, name) || !shape.has(self, ShapeFlags::PROTOTYPE) {
                return None;
            }
            assume(Assumption::Property(object.0, name.0));
            assume(Assumption::Prototype(object.0));
            let slot = match shape.has(self, ShapeFlags::DICTIONARY) {
                true => object.find_in_dictionary(self, name),
                false => shape
                    .find(self, name)
                    .map(|at| object.slot_at(self, shape.place(self, at), shape.property(self, at).1)),
            };
            if let Some(slot) = slot {
                let raw = slot.raw(self);
                let is_final = raw.is_number()
                    || raw.tag() < Value::INTERNAL_TAG
                    || raw.internal_kind(self) == Some(Kind::Accessor);
                return is_final.then_some(Some(OwnProperty::new(raw, slot.attributes)));
            }
        }
        Some(None)
    }

    /// Reading `name` in `realm` from a string or an object with `shape`.
    pub fn predict_get(
        &self,
        realm: Realm,
        shape: u32,
        name: Name,
        assume: &mut dyn FnMut(Assumption),
    ) -> Option<Prediction> {
        let prototype = match Shape(shape) {
            Shape(STRING_SHAPE) if name == atom::LENGTH => return Some(Prediction::Length(JsString::LEN)),
            Shape(STRING_SHAPE) => Some(realm.known_if_made(self, Known::StringPrototype)?),
            Shape(..hemi_heap::HEAP_START) => return None,
            shape if name == atom::LENGTH && shape.object_kind(self) == Kind::Array => {
                return Some(Prediction::Length(Array::LENGTH));
            }
            shape if shape.has(self, ShapeFlags::DICTIONARY) || !describes(self, shape, name) => return None,
            shape => match shape.find(self, name) {
                Some(index) => {
                    let ((offset, in_overflow), attributes) =
                        (locate(self, shape, index), shape.property(self, index).1);
                    return match attributes {
                        _ if attributes.contains(Attributes::ACCESSOR) => {
                            Some(Prediction::AccessorSlot { offset, in_overflow })
                        }
                        _ => Some(Prediction::Slot { offset, in_overflow }),
                    };
                }
                None if name.is_private(self) => return None,
                None => shape.prototype(self),
            },
        };
        self.predict_from(prototype, name, assume)
    }

    /// Reading `name` from an heir of `prototype` that lacks it.
    pub fn predict_from(
        &self,
        prototype: Option<Object>,
        name: Name,
        assume: &mut dyn FnMut(Assumption),
    ) -> Option<Prediction> {
        let found = self.predict_inherited(prototype, name, assume)?;
        Some(match found.and_then(OwnProperty::accessor).map(|accessor| accessor.getter(self)) {
            Some(Value::UNDEFINED) => Prediction::Constant(Value::UNDEFINED),
            Some(getter) => Prediction::Call(getter),
            None => Prediction::Constant(found.map_or(Value::UNDEFINED, |property| property.value)),
        })
    }

    /// Assigning to `name` of an object with `shape`, or defining it there.
    pub fn predict_set(
        &self,
        shape: u32,
        name: Name,
        is_definition: bool,
        assume: &mut dyn FnMut(Assumption),
    ) -> Option<Prediction> {
        let shape = Shape(Some(shape).filter(|&shape| shape >= hemi_heap::HEAP_START)?);
        let is_watched = shape.has(self, ShapeFlags::PROTOTYPE | ShapeFlags::DICTIONARY | ShapeFlags::LAZY_FUNCTION);
        if is_watched || name == atom::PROTOTYPE || !describes(self, shape, name) {
            return None;
        }
        if let Some(index) = shape.find(self, name) {
            let (offset, in_overflow) = locate(self, shape, index);
            let is_writable = shape.property(self, index).1.contains(Attributes::WRITABLE);
            return (is_writable && !is_definition).then_some(Prediction::Slot { offset, in_overflow });
        }
        if !is_definition {
            if name.is_private(self) {
                return None;
            }
            if let Some(inherited) =
                self.predict_inherited(shape.prototype(self), name, assume)?.filter(|it| !it.is_writable())
            {
                let setter = inherited.accessor().map(|accessor: Accessor| accessor.setter(self));
                return setter.filter(|setter| !setter.is_undefined()).map(Prediction::Call);
            }
        }
        let next = shape
            .known_addition(self, name, Attributes::PLAIN)
            .filter(|_| !shape.has(self, ShapeFlags::NOT_EXTENSIBLE))?;
        let (offset, in_overflow) = locate(self, next, shape.len(self).into());
        Some(Prediction::Add { offset, in_overflow, shape: next })
    }

    /// The value that `prototype` gives its heirs for `name`, if no getter is involved.
    pub fn predict_value(&self, prototype: Object, name: Name, assume: &mut dyn FnMut(Assumption)) -> Option<Value> {
        let found = self.predict_inherited(Some(prototype), name, assume)?;
        found.map_or(Some(Value::UNDEFINED), |property| property.accessor().is_none().then_some(property.value))
    }
}
