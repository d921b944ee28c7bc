//! Reading properties.

use super::{Access, Handler, Site, ValueCell};
use crate::immortal::{BIGINT_SHAPE, BOOLEAN_SHAPE, NUMBER_SHAPE};
use crate::shape::Place;
use crate::{
    Accessor, Array, Attributes, JsResult, JsString, Kind, Name, Object, OwnProperty, PropertyKey, ShapeFlags,
    TypedArray, Value, Vm, Wrapper, atom,
};

/// What a load handler's data is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GetKind {
    /// The byte offset of the value in the object.
    Inline,
    /// The byte offset of the value in the overflow array.
    Overflow,
    /// A cell with an inherited value.
    Inherited,
    /// A cell with `undefined`, for a property that nothing on the chain has.
    Missing,
    /// The byte offset of an array's or a string's length.
    Length,
    /// A cell with an inherited accessor.
    InheritedGetter,
    /// The byte offset of an accessor, plus one if that is in the overflow array.
    OwnGetter,
    /// The name, which the object's own hash table has to be searched for.
    Dictionary,
}

impl GetKind {
    #[inline(always)]
    pub fn of(handler: Handler) -> GetKind {
        use GetKind::*;
        [Inline, Overflow, Inherited, Missing, Length, InheritedGetter, OwnGetter, Dictionary][handler.kind() as usize]
    }
}

/// The value, if the handler is still valid and runs no JavaScript.
#[inline(always)]
fn load_data(vm: &Vm, cell: u32, handler: Handler) -> Option<Value> {
    let word = |cell, offset| Value::from_bits(vm.cage().load(cell, offset));
    match handler.kind() {
        kind if kind == GetKind::Inline as u32 => Some(word(cell, handler.data)),
        kind if kind == GetKind::Overflow as u32 => Some(word(Object(cell).overflow(vm).0, handler.data)),
        kind if kind <= GetKind::Missing as u32 => ValueCell(handler.data).value(vm).unless_hole(),
        kind if kind == GetKind::Length as u32 => Some(vm.cage().load::<u32>(cell, handler.data).into()),
        _ => None,
    }
}

/// The interpreter's fast path.
#[inline(always)]
pub(crate) fn quick_get(vm: &Vm, base: Value, site: Site) -> Option<Value> {
    if base.is_number() {
        return None;
    }
    let (shape, own) = (vm.cage().read(base.payload()), site.load(vm.cage()));
    if own.tag == shape {
        return Some(Value::from_bits(vm.cage().load(base.payload(), own.data)));
    }
    load_data(vm, base.payload(), site.find(vm, Access::Get, shape)?)
}

/// `None` for `null` and `undefined`.
#[inline(always)]
fn shape_of(vm: &Vm, base: Value) -> Option<u32> {
    match base {
        _ if base.is_number() => Some(NUMBER_SHAPE),
        _ if base.payload() >= Value::CONSTANTS_END => Some(vm.cage().read(base.payload())),
        _ => base.as_bool().map(|_| BOOLEAN_SHAPE),
    }
}

/// What a look-up found, short of calling a getter.
enum Found {
    Own(OwnProperty),
    Inherited(OwnProperty),
    Nothing,
    /// Only the generic algorithm can tell.
    Unknown,
}

#[inline(always)]
fn apply(vm: &mut Vm, base: Value, name: Name, handler: Handler) -> Option<Found> {
    let (object, data) = (Object(base.payload()), |value| OwnProperty::new(value, Attributes::empty()));
    let accessor = |pair| OwnProperty::new(pair, Attributes::ACCESSOR);
    Some(match GetKind::of(handler) {
        GetKind::Inline | GetKind::Overflow | GetKind::Length => Found::Own(data(load_data(vm, object.0, handler)?)),
        GetKind::Inherited => Found::Inherited(data(load_data(vm, object.0, handler)?)),
        GetKind::Missing => load_data(vm, object.0, handler).map(|_| Found::Nothing)?,
        GetKind::InheritedGetter => Found::Inherited(accessor(ValueCell(handler.data).value(vm).unless_hole()?)),
        GetKind::OwnGetter => {
            let place =
                if handler.data & 1 == 0 { Place::Inline(handler.data) } else { Place::Overflow(handler.data - 1) };
            Found::Own(accessor(object.slot_at(vm, place, Attributes::ACCESSOR).raw(vm)))
        }
        GetKind::Dictionary => search_dictionary(vm, object, name),
    })
}

#[inline]
fn search_dictionary(vm: &mut Vm, object: Object, name: Name) -> Found {
    if let Some(slot) = object.find_in_dictionary(vm, name) {
        return Found::Own(slot.read(vm));
    }
    match object.shape(vm).prototype(vm) {
        None => Found::Nothing,
        // This bounds the recursion.
        Some(prototype) if prototype.shape(vm).has(vm, ShapeFlags::DICTIONARY) => Found::Unknown,
        Some(prototype) => match look_up_out_of_line(vm, prototype.into(), name) {
            Found::Own(property) => Found::Inherited(property),
            found => found,
        },
    }
}

#[inline(never)]
fn look_up_out_of_line(vm: &mut Vm, base: Value, name: Name) -> Found {
    look_up(vm, base, name, None)
}

#[inline(always)]
fn look_up(vm: &mut Vm, base: Value, name: Name, site: Option<Site>) -> Found {
    let Some(shape) = shape_of(vm, base) else { return Found::Unknown };
    let handler = site.map_or_else(|| vm.probe(Access::Get, shape, name), |site| site.find(vm, Access::Get, shape));
    if let Some(handler) = handler
        && let Some(found) = apply(vm, base, name, handler)
    {
        return found;
    }
    miss(vm, base, name, site)
}

#[inline(never)]
fn miss(vm: &mut Vm, base: Value, name: Name, site: Option<Site>) -> Found {
    // Without a site, a dictionary's many names would only crowd the megamorphic cache.
    if let Some(object) = base.as_object().filter(|it| site.is_none() && it.shape(vm).has(vm, ShapeFlags::DICTIONARY))
        && !is_special(vm, object, name)
    {
        return search_dictionary(vm, object, name);
    }
    let is_valid = |vm: &Vm, handler: &Handler| match GetKind::of(*handler) {
        GetKind::Inherited | GetKind::InheritedGetter => !ValueCell(handler.data).value(vm).is_hole(),
        // A site deserves a cell of its own, which is invalidated less often.
        GetKind::Missing => false,
        _ => true,
    };
    let shared = site.and(shape_of(vm, base)).and_then(|shape| vm.probe(Access::Get, shape, name));
    let Some(handler) = shared.filter(|it| is_valid(vm, it)).or_else(|| make_handler(vm, base, name, site.is_some()))
    else {
        return Found::Unknown;
    };
    // The prototypes of primitives differ between realms, while their shapes do not.
    if handler.shape() > BOOLEAN_SHAPE.max(BIGINT_SHAPE) || vm.realm_count == 1 {
        vm.remember(Access::Get, name, handler);
    }
    site.inspect(|site| site.record(vm, name, handler));
    apply(vm, base, name, handler).unwrap_or(Found::Unknown)
}

/// Whether `object` answers for `name` in a way that its shape and storage do not show.
pub(super) fn is_special(vm: &Vm, object: Object, name: Name) -> bool {
    match object.kind(vm) {
        Kind::Array | Kind::StringObject => name == atom::LENGTH,
        kind => kind.is_proxy() || object.typed_array_index(vm, name.into()).is_some(),
    }
}

/// The property that the chain from `first` has. `Err` if that cannot be cached.
pub(super) fn find_inherited(vm: &mut Vm, first: Option<Object>, name: Name) -> Result<Option<OwnProperty>, ()> {
    let mut next = first;
    while let Some(object) = next {
        // Global variables change without notice, and a namespace refuses even stores of names that it lacks.
        if is_special(vm, object, name) || matches!(object.kind(vm), Kind::Global | Kind::Namespace) {
            return Err(());
        }
        if let Some(slot) = object.find_named(vm, name) {
            return Ok(Some(slot.read(vm)));
        }
        next = object.shape(vm).prototype(vm);
    }
    Ok(None)
}

fn make_handler(vm: &mut Vm, base: Value, name: Name, has_site: bool) -> Option<Handler> {
    let (kind, data) = match base.as_object() {
        _ if name == atom::LENGTH && base.is_string() => (GetKind::Length, JsString::LEN),
        Some(object) if name == atom::LENGTH && object.kind(vm) == Kind::Array => (GetKind::Length, Array::LENGTH),
        Some(object) if is_special(vm, object, name) => return None,
        Some(object) if object.shape(vm).has(vm, ShapeFlags::DICTIONARY) => (GetKind::Dictionary, name.0),
        Some(object) => match object.find_named(vm, name) {
            Some(slot) => {
                // Reading fills an unfilled builtin, whose object is the only one with its shape.
                let (is_accessor, shape) = (slot.read(vm).accessor().is_some(), object.shape(vm));
                match (shape.place(vm, shape.find(vm, name)?), is_accessor) {
                    (Place::Inline(offset), false) => (GetKind::Inline, offset),
                    (Place::Overflow(offset), false) => (GetKind::Overflow, offset),
                    (Place::Inline(offset), true) => (GetKind::OwnGetter, offset),
                    (Place::Overflow(offset), true) => (GetKind::OwnGetter, offset + 1),
                }
            }
            None => inherited_handler(vm, object.shape(vm).prototype(vm), name, has_site)?,
        },
        None => {
            let prototype = vm.known(Wrapper::prototype_for(base)?);
            // No shape names it until a primitive has been wrapped.
            prototype.become_prototype(vm);
            inherited_handler(vm, Some(prototype), name, has_site)?
        }
    };
    Some(Handler { tag: shape_of(vm, base)? + kind as u32, data })
}

fn inherited_handler(vm: &mut Vm, first: Option<Object>, name: Name, has_site: bool) -> Option<(GetKind, u32)> {
    let (kind, cell) = match find_inherited(vm, first, name).ok()? {
        Some(found) if found.accessor().is_some() => (GetKind::InheritedGetter, vm.inherited_cell(name, found.value)),
        Some(found) => (GetKind::Inherited, vm.inherited_cell(name, found.value)),
        None if has_site => (GetKind::Missing, vm.inherited_cell(name, Value::UNDEFINED)),
        None => (GetKind::Missing, vm.missing_cell()),
    };
    Some((kind, cell.0))
}

/// The value, if the megamorphic cache leads straight to it.
#[inline(always)]
fn cached_data(vm: &Vm, base: Value, name: Name) -> Option<Value> {
    load_data(vm, base.payload(), vm.probe(Access::Get, shape_of(vm, base)?, name)?)
}

/// `base.name`, with `receiver` as a getter's `this`.
pub(crate) fn get_named(vm: &mut Vm, base: Value, name: Name, receiver: Value, site: Option<Site>) -> JsResult<Value> {
    let cached = if site.is_none() { cached_data(vm, base, name) } else { None };
    cached.map_or_else(|| look_up_and_read(vm, base, name, receiver, site), Ok)
}

#[inline(never)]
fn look_up_and_read(vm: &mut Vm, base: Value, name: Name, receiver: Value, site: Option<Site>) -> JsResult<Value> {
    match look_up(vm, base, name, site) {
        Found::Own(property) | Found::Inherited(property) => property.read(vm, receiver),
        Found::Nothing => Ok(Value::UNDEFINED),
        Found::Unknown => get_generically(vm, base, name.into(), receiver),
    }
}

#[inline(never)]
fn get_generically(vm: &mut Vm, base: Value, key: PropertyKey, receiver: Value) -> JsResult<Value> {
    let holder = match (base.as_object(), Wrapper::prototype_for(base)) {
        (Some(object), _) => object,
        (_, Some(prototype)) => vm.known(prototype),
        _ => return Err(vm.nullish_access(base, key.to_compact_value(vm), "read", "reading")),
    };
    holder.get_uncached(vm, key, receiver)
}

/// The value of a data property, or `undefined` if there is none, found without running JavaScript.
#[inline(always)]
pub(crate) fn peek(vm: &mut Vm, base: Value, name: Name) -> Option<Value> {
    cached_data(vm, base, name).or_else(|| look_up_data(vm, base, name))
}

#[inline(never)]
fn look_up_data(vm: &mut Vm, base: Value, name: Name) -> Option<Value> {
    let property = match look_up(vm, base, name, None) {
        Found::Own(property) | Found::Inherited(property) => property,
        Found::Nothing => return Some(Value::UNDEFINED),
        Found::Unknown => {
            let object = base.as_object().filter(|&object| !is_special(vm, object, name))?;
            find_inherited(vm, Some(object), name).ok()??
        }
    };
    property.accessor().map_or(Some(property.value), |_: Accessor| None)
}

pub(crate) fn has(vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
    match key {
        PropertyKey::Index(index) if !object.elements(vm).get(vm, index).is_hole() => Ok(true),
        PropertyKey::Index(index) if object.has_fast_elements(vm) => Ok(object.find_element(vm, index).is_some()),
        PropertyKey::Name(name) if name.is_private(vm) => Ok(object.find_named(vm, name).is_some()),
        PropertyKey::Name(name) => match look_up(vm, object.into(), name, None) {
            Found::Own(_) | Found::Inherited(_) => Ok(true),
            Found::Nothing => Ok(false),
            Found::Unknown => object.has_uncached(vm, key),
        },
        PropertyKey::Index(_) => object.has_uncached(vm, key),
    }
}

pub(crate) fn has_own(vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
    match key {
        PropertyKey::Name(name) if !is_special(vm, object, name) && object.kind(vm) != Kind::Namespace => {
            // A look-up leaves a handler behind for compiled code, but would search a dictionary's prototypes too.
            if !object.shape(vm).has(vm, ShapeFlags::DICTIONARY) && !name.is_private(vm) {
                match look_up(vm, object.into(), name, None) {
                    Found::Unknown => {}
                    found => return Ok(matches!(found, Found::Own(_))),
                }
            }
            Ok(object.find_named(vm, name).is_some())
        }
        _ => Ok(object.get_own_property(vm, key)?.is_some()),
    }
}

/// An element that is not among the dense ones.
pub(crate) fn get_missing_element(vm: &mut Vm, object: Object, index: u32, receiver: Value) -> JsResult<Value> {
    if object.has_fast_elements(vm) {
        return object.find_element(vm, index).map_or(Ok(Value::UNDEFINED), |element| element.read(vm, receiver));
    }
    match object.downcast::<TypedArray>(vm) {
        Some(array) => Ok(array.get_element(vm, index).unwrap_or(Value::UNDEFINED)),
        None => object.get_uncached(vm, PropertyKey::Index(index), receiver),
    }
}

#[inline]
pub(crate) fn get_indexed(vm: &mut Vm, base: Value, index: u32) -> JsResult<Value> {
    if let Some(object) = base.as_object() {
        return object.get(vm, PropertyKey::Index(index));
    }
    match base.as_string().and_then(|string| string.to_text(vm).get(index as usize)) {
        Some(unit) => Ok(JsString::from_unit(vm, unit).into()),
        None => get_generically(vm, base, PropertyKey::Index(index), base),
    }
}

/// `base[key]`
#[inline]
pub(crate) fn get_keyed(vm: &mut Vm, base: Value, key: Value) -> JsResult<Value> {
    if base.is_nullish() {
        return Err(vm.nullish_access(base, key, "read", "reading"));
    }
    match key.to_property_key(vm)? {
        PropertyKey::Index(index) => get_indexed(vm, base, index),
        PropertyKey::Name(name) if name.is_private(vm) => get_private(vm, base, name),
        PropertyKey::Name(name) => get_named(vm, base, name, base, None),
    }
}

/// Only own properties are ever cached under a private name, so a keyed fast path needs no test for one.
fn get_private(vm: &mut Vm, base: Value, name: Name) -> JsResult<Value> {
    match base.as_object().and_then(|object| object.find_named(vm, name)) {
        Some(slot) => {
            let property = slot.read(vm);
            look_up_out_of_line(vm, base, name);
            property.read(vm, base)
        }
        None => Err(vm.missing_private_member(name)),
    }
}
