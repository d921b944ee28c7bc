//! Writing and defining properties.

use super::get::{find_inherited, is_special};
use super::{Access, Handler, Site, ValueCell};
use crate::object::Growth;
use crate::shape::Place;
use crate::{
    Accessor, Array, Attributes, Descriptor, JsResult, Kind, Name, Object, OwnProperty, PropertyKey, Shape, ShapeFlags,
    TypedArray, Value, Vm, atom,
};

/// What a store handler's data is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetKind {
    /// The byte offset of the value in the object.
    Inline,
    /// The byte offset of the value in the overflow array.
    Overflow,
    /// The shape with the property added inline. It is valid while [`Shape::ADD_OFFSET`] is not zero.
    AddInline,
    /// The same in the overflow array, which may have to grow.
    AddOverflow,
    /// A cell with an inherited accessor.
    Setter,
}

impl SetKind {
    #[inline(always)]
    pub fn of(handler: Handler) -> SetKind {
        use SetKind::*;
        [Inline, Overflow, AddInline, AddOverflow, Setter][handler.kind().min(Setter as u32) as usize]
    }
}

/// Stores, if the handler is still valid and that needs no allocation and no JavaScript.
#[inline(always)]
fn store_data(vm: &Vm, object: Object, handler: Handler, value: Value) -> bool {
    let place = match SetKind::of(handler) {
        SetKind::Inline => Place::Inline(handler.data),
        SetKind::Overflow => Place::Overflow(handler.data),
        kind @ (SetKind::AddInline | SetKind::AddOverflow) => {
            let offset = Shape(handler.data).add_offset(vm);
            if offset == 0 || (kind == SetKind::AddOverflow && offset > object.overflow(vm).len(vm) * 8) {
                return false;
            }
            object.set_shape(vm, Shape(handler.data));
            if kind == SetKind::AddInline { Place::Inline(offset) } else { Place::Overflow(offset) }
        }
        SetKind::Setter => return false,
    };
    object.slot_at(vm, place, Attributes::PLAIN).set_raw(vm, value);
    true
}

/// The interpreter's fast path. A defining site holds only handlers that are right for it, but the megamorphic cache
/// has others, so it must not look there.
#[inline(always)]
pub(crate) fn quick_set(vm: &Vm, base: Value, site: Site, value: Value, is_definition: bool) -> bool {
    !base.is_number()
        && (!is_definition || site.load(vm.cage()).tag != Handler::MEGAMORPHIC)
        && site
            .find(vm, Access::Set, vm.cage().read(base.payload()))
            .is_some_and(|handler| store_data(vm, Object(base.payload()), handler, value))
}

/// Whether the store succeeded. `None` if the handler is no longer valid.
#[inline(always)]
fn apply(vm: &mut Vm, object: Object, handler: Handler, value: Value) -> Option<JsResult<bool>> {
    if store_data(vm, object, handler, value) {
        return Some(Ok(true));
    }
    if SetKind::of(handler) == SetKind::Setter {
        let accessor: Accessor = ValueCell(handler.data).value(vm).unless_hole()?.assume();
        return Some(accessor.set(vm, object.into(), value));
    }
    (Shape(handler.data).add_offset(vm) != 0).then(|| {
        object.add_slot(vm, Shape(handler.data), value);
        Ok(true)
    })
}

fn make_handler(vm: &mut Vm, object: Object, name: Name, growth: Growth) -> Option<Handler> {
    object.materialize(vm);
    let shape = object.shape(vm);
    let is_watched =
        shape.has(vm, ShapeFlags::PROTOTYPE) || (name == atom::PROTOTYPE && object.kind(vm) == Kind::Closure);
    if is_watched || shape.has(vm, ShapeFlags::DICTIONARY) || is_special(vm, object, name) {
        return None;
    }
    let (kind, data) = if let Some(index) = shape.find(vm, name) {
        if !shape.property(vm, index).1.contains(Attributes::WRITABLE) {
            return None;
        }
        match shape.place(vm, index) {
            Place::Inline(offset) => (SetKind::Inline, offset),
            Place::Overflow(offset) => (SetKind::Overflow, offset),
        }
    } else {
        match find_inherited(vm, shape.prototype(vm), name).ok()? {
            Some(found) if found.accessor().is_some() => (SetKind::Setter, vm.inherited_cell(name, found.value).0),
            Some(found) if !found.is_writable() => return None,
            _ if shape.has(vm, ShapeFlags::NOT_EXTENSIBLE | ShapeFlags::UNIQUE) => return None,
            _ => {
                let next = object.shape_after_adding(vm, name, Attributes::PLAIN, growth)?;
                let (kind, offset) = match next.place(vm, shape.len(vm).into()) {
                    Place::Inline(offset) => (SetKind::AddInline, offset),
                    Place::Overflow(offset) => (SetKind::AddOverflow, offset),
                };
                vm.allow_addition(name, next, offset);
                (kind, next.0)
            }
        }
    };
    Some(Handler { tag: shape.0 + kind as u32, data })
}

/// Stores through a cached or new handler, if there is one that `accepts`.
#[inline(always)]
fn store_cached(
    vm: &mut Vm,
    (object, name, value): (Object, Name, Value),
    site: Option<Site>,
    growth: Growth,
    accepts: impl Fn(&Vm, Handler) -> bool,
) -> Option<JsResult<bool>> {
    let shape = object.shape(vm);
    if shape.has(vm, ShapeFlags::DICTIONARY) {
        return None;
    }
    let cached = site.map_or_else(|| vm.probe(Access::Set, shape.0, name), |site| site.find(vm, Access::Set, shape.0));
    cached.filter(|&it| accepts(vm, it)).and_then(|handler| apply(vm, object, handler, value)).or_else(|| {
        let handler = make_handler(vm, object, name, growth).filter(|&handler| accepts(vm, handler))?;
        vm.remember(Access::Set, name, handler);
        site.inspect(|site| site.record(vm, name, handler));
        apply(vm, object, handler, value)
    })
}

fn set_own_or_inherited(vm: &mut Vm, object: Object, name: Name, value: Value, site: Option<Site>) -> JsResult<bool> {
    let growth = if site.is_some() { Growth::Named } else { Growth::Keyed };
    if name == atom::LENGTH
        && let (Some(array), Some(length @ 0..)) = (object.downcast::<Array>(vm), value.as_int())
        && array.has_fast_elements(vm)
    {
        return array.set_length(vm, length as u32);
    }
    if let Some(result) = store_cached(vm, (object, name, value), site, growth, |_, _| true) {
        return result;
    }
    // Dictionaries and prototypes have no handlers, but their common cases need no descriptors either.
    if !is_special(vm, object, name) {
        let shape = object.shape(vm);
        match object.find_named(vm, name) {
            Some(slot) if slot.attributes.contains(Attributes::WRITABLE) => {
                object.write_named(vm, name, slot, value);
                return Ok(true);
            }
            None if !shape.has(vm, ShapeFlags::NOT_EXTENSIBLE)
                && matches!(find_inherited(vm, shape.prototype(vm), name), Ok(None)) =>
            {
                object.add_named(vm, name, OwnProperty::new(value, Attributes::PLAIN), growth);
                return Ok(true);
            }
            _ => {}
        }
    }
    object.set_uncached(vm, name.into(), value, object.into(), growth)
}

/// Adds a dense element where nothing but the object itself has a say.
#[inline(always)]
fn try_put_element(vm: &mut Vm, object: Object, index: u32, value: Value) -> JsResult<bool> {
    let elements = object.elements(vm);
    if elements.try_replace(vm, index, value) {
        return Ok(true);
    }
    let is_plain = object.has_fast_elements(vm)
        && object.find_element(vm, index).is_none_or(|element| element.attributes == Attributes::PLAIN);
    if is_plain {
        object.put_element(vm, index, OwnProperty::new(value, Attributes::PLAIN))?;
    }
    Ok(is_plain)
}

/// `[[Set]]` with the object as the receiver.
#[inline]
pub(crate) fn set(vm: &mut Vm, object: Object, key: PropertyKey, value: Value) -> JsResult<bool> {
    match (key, object.downcast::<TypedArray>(vm)) {
        (PropertyKey::Name(name), _) => set_own_or_inherited(vm, object, name, value, None),
        (PropertyKey::Index(index), Some(array)) => array.set_element(vm, index, value).map(|()| true),
        (PropertyKey::Index(index), None) => Ok(try_put_element(vm, object, index, value)?
            || object.set_uncached(vm, key, value, object.into(), Growth::Keyed)?),
    }
}

fn finish_assignment(vm: &mut Vm, base: Value, key: PropertyKey, succeeded: bool, is_strict: bool) -> JsResult<()> {
    if succeeded || !is_strict { Ok(()) } else { Err(vm.failed_store(base, key)) }
}

#[cold]
fn set_on_primitive(vm: &mut Vm, base: Value, key: PropertyKey, value: Value) -> JsResult<bool> {
    if base.is_nullish() {
        return Err(vm.nullish_access(base, key.to_compact_value(vm), "set", "setting"));
    }
    base.to_object(vm)?.set_uncached(vm, key, value, base, Growth::Named)
}

/// `base.name = value`
pub(crate) fn set_named(
    vm: &mut Vm,
    base: Value,
    name: Name,
    value: Value,
    site: Site,
    is_strict: bool,
) -> JsResult<()> {
    let succeeded = match base.as_object() {
        Some(object) => set_own_or_inherited(vm, object, name, value, Some(site))?,
        None => set_on_primitive(vm, base, name.into(), value)?,
    };
    finish_assignment(vm, base, name.into(), succeeded, is_strict)
}

/// `base[key] = value`
#[inline]
pub(crate) fn set_keyed(vm: &mut Vm, base: Value, key: Value, value: Value, is_strict: bool) -> JsResult<()> {
    if base.is_nullish() {
        return Err(vm.nullish_access(base, key, "set", "setting"));
    }
    let key = key.to_property_key(vm)?;
    let succeeded = match (base.as_object(), key) {
        (_, PropertyKey::Name(name)) if name.is_private(vm) => return set_private(vm, base, name, value),
        (Some(object), _) => set(vm, object, key, value)?,
        (None, _) => set_on_primitive(vm, base, key, value)?,
    };
    finish_assignment(vm, base, key, succeeded, is_strict)
}

fn set_private(vm: &mut Vm, base: Value, name: Name, value: Value) -> JsResult<()> {
    let Some((object, slot)) = base.as_object().and_then(|object| Some((object, object.find_named(vm, name)?))) else {
        let message = "Cannot write private member {} to an object whose class did not declare it";
        return Err(vm.type_error_about(message, name.to_value(vm)));
    };
    slot.set_raw(vm, value);
    if let Some(handler) = make_handler(vm, object, name, Growth::Named) {
        vm.remember(Access::Set, name, handler);
    }
    Ok(())
}

fn define_own(vm: &mut Vm, object: Object, name: Name, value: Value, site: Option<Site>) -> JsResult<bool> {
    // Keys that a literal, a spread or JSON brings are not a sign of a map until there are many.
    let growth = if site.is_some() || object.shape(vm).len(vm) < 128 { Growth::Named } else { Growth::Keyed };
    let is_definition = |vm: &Vm, handler| match (SetKind::of(handler), object.shape(vm)) {
        (SetKind::AddInline | SetKind::AddOverflow, _) => true,
        // As in `{ ...old, name: value }`.
        (SetKind::Inline | SetKind::Overflow, shape) => {
            shape.find(vm, name).is_some_and(|index| shape.property(vm, index).1 == Attributes::PLAIN)
        }
        (SetKind::Setter, _) => false,
    };
    store_cached(vm, (object, name, value), site, growth, is_definition)
        .unwrap_or_else(|| object.define_growing(vm, name.into(), Descriptor::data(value, Attributes::PLAIN), growth))
}

/// <https://tc39.es/ecma262/#sec-createdataproperty>
#[inline]
pub(crate) fn define(vm: &mut Vm, object: Object, key: PropertyKey, value: Value) -> JsResult<bool> {
    match key {
        PropertyKey::Name(name) => define_own(vm, object, name, value, None),
        PropertyKey::Index(index) => Ok((object.has_fast_elements(vm) && try_put_element(vm, object, index, value)?)
            || object.define_own_property(vm, key, Descriptor::data(value, Attributes::PLAIN))?),
    }
}

pub(crate) fn define_named(vm: &mut Vm, object: Object, name: Name, value: Value, site: Site) -> JsResult<()> {
    if define_own(vm, object, name, value, Some(site))? {
        Ok(())
    } else {
        Err(object.failed_definition(vm, name.into()))
    }
}

pub(crate) fn define_keyed(vm: &mut Vm, object: Object, key: Value, value: Value) -> JsResult<()> {
    match key.to_property_key(vm)? {
        PropertyKey::Name(name) if name.is_private(vm) => {
            if let Some(shape) = object.shape(vm).known_addition(vm, name, Attributes::PLAIN) {
                object.add_slot(vm, shape, value);
            } else if object.find_named(vm, name).is_some() {
                return Err(vm.type_error_about("Cannot initialize {} twice on the same object", key));
            } else {
                object.init_property(vm, name, value, Attributes::PLAIN);
            }
            Ok(())
        }
        key => object.create_data_property(vm, key, value),
    }
}
