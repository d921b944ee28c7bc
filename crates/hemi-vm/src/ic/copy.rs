//! Copies all of one object's properties to another, as spread and `Object.assign` do, in one change of shape.
//!
//! The megamorphic cache remembers where that leads, with the source's shape in the place of a name.

use super::{Access, Handler};
use crate::shape::Place;
use crate::{Attributes, JsResult, Kind, Name, Object, PropertyKey, Shape, ShapeFlags, Value, Vm};

impl Object {
    /// Gives this object each enumerable own property of `source`, by `store`: an assignment or a definition.
    #[inline]
    pub fn copy_properties(
        self,
        vm: &mut Vm,
        source: Object,
        store: impl Fn(&mut Vm, PropertyKey, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        let (from, added) = (self.shape(vm), source.listing_shape(vm));
        let known = added.and_then(|added| vm.probe(Access::Set, from.0, Name(added.0))).map(|it| Shape(it.data));
        if let Some(to) = known.filter(|&to| adds_freely(vm, from, to)) {
            self.append_properties(vm, source, to);
            return Ok(());
        }
        source.for_each_enumerable(vm, |_, _| true, store)?;
        if let Some(added) = added.filter(|&added| is_plain_sum(vm, from, added, self.shape(vm))) {
            vm.remember(Access::Set, Name(added.0), Handler { tag: from.0, data: self.shape(vm).0 });
        }
        Ok(())
    }

    fn append_properties(self, vm: &mut Vm, source: Object, to: Shape) {
        let (first, end) = (u32::from(self.shape(vm).len(vm)), u32::from(to.len(vm)));
        if let Place::Overflow(offset) = to.place(vm, end - 1)
            && offset / 8 > self.overflow(vm).len(vm)
        {
            // With room for a property or two more, which often follow.
            let overflow = self.overflow(vm).resized(vm, offset / 8 + 2);
            self.set_overflow(vm, overflow);
        }
        let added = source.shape(vm);
        self.set_shape(vm, to);
        for index in first..end {
            let value = source.slot_at(vm, added.place(vm, index - first), Attributes::PLAIN).raw(vm);
            self.slot_at(vm, to.place(vm, index), Attributes::PLAIN).set_raw(vm, value);
        }
    }
}

/// Whether `to` descends from `from` by additions that no prototype has a say in.
#[inline]
fn adds_freely(vm: &Vm, from: Shape, to: Shape) -> bool {
    let step = |shape: Shape, _| shape.without_last_property(vm).filter(|_| shape.add_offset(vm) != 0);
    (from.len(vm)..to.len(vm)).try_fold(to, step) == Some(from)
}

/// Whether `to` is `from` and then all of `added`, whose properties are plain data under string keys.
fn is_plain_sum(vm: &Vm, from: Shape, added: Shape, to: Shape) -> bool {
    let unsettled = ShapeFlags::DICTIONARY | ShapeFlags::UNIQUE | ShapeFlags::LEARNING;
    let is_settled = |shape: Shape| shape.object_kind(vm) == Kind::Ordinary && !shape.has(vm, unsettled);
    let is_copied = |index| {
        let property @ (name, attributes) = added.property(vm, index);
        attributes == Attributes::PLAIN
            && name.as_string(vm).is_some()
            && to.property(vm, u32::from(from.len(vm)) + index) == property
    };
    added.len(vm) > 0
        && to.len(vm) == from.len(vm) + added.len(vm)
        && [from, added, to].into_iter().all(is_settled)
        && (0..added.len(vm).into()).all(is_copied)
}
