//! Module namespaces: <https://tc39.es/ecma262/#sec-module-namespace-exotic-objects>.
//!
//! Each export is stored as a read-only property, which its module keeps up to date, or until it is initialized as a
//! getter that throws. So loads are cached as on any object, stores never are, and only descriptors need translating.

use super::Growth;
use crate::{
    Accessor, Attributes, Builtin, Class, Descriptor, Function, JsResult, KeyVec, Kind, Object, OwnProperty,
    PropertyKey, Shape, Value, ValueArray, Vm, object_class, symbol,
};

object_class! {
    pub(crate) struct Namespace: Kind::Namespace {
        /// Sorted as strings, even those that are array indices.
        names, set_names: ValueArray;
    }
}

/// Configurable, so that nothing takes the value for a constant.
const STORED: Attributes = Attributes::ENUMERABLE.union(Attributes::CONFIGURABLE);
const REPORTED: Attributes = Attributes::ENUMERABLE.union(Attributes::WRITABLE);

/// Captures the export's name.
static UNINITIALIZED: Builtin = Builtin::new("", 0, |vm, args| {
    let name = args.captured(vm, 0).describe(vm);
    Err(vm.reference_error(format_args!("Cannot access '{name}' before initialization")))
});

impl Namespace {
    pub(super) fn assume(object: Object) -> Namespace {
        Namespace(object)
    }

    /// `value_of` gives the export with an index in `names`, or the hole.
    pub(crate) fn new(vm: &mut Vm, names: ValueArray, value_of: impl Fn(&Vm, u32) -> Value) -> JsResult<Namespace> {
        let shape = Shape::root(vm, None, Kind::Namespace, Namespace::SIZE, 0);
        let namespace = Namespace(Object::with_shape(vm, shape));
        namespace.set_names(vm, names);
        for index in 0..names.len(vm) {
            let key = PropertyKey::from_string(vm, names.get(vm, index).assume());
            namespace.update(vm, key, value_of(vm, index))?;
        }
        let tag = vm.string("Module");
        namespace.init_property(vm, symbol::TO_STRING_TAG, tag, Attributes::empty());
        namespace.prevent_extensions(vm).map(|_| namespace)
    }

    /// Gives an export a new value, or with the hole, none yet.
    pub(crate) fn update(self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<()> {
        let property = if value.is_hole() {
            let name = key.to_value(vm);
            let getter = Function::native(vm, &UNINITIALIZED, &[name]);
            OwnProperty::new(Accessor::new(vm, getter.into(), Value::UNDEFINED), STORED | Attributes::ACCESSOR)
        } else {
            OwnProperty::new(value, STORED)
        };
        match key {
            PropertyKey::Index(index) => self.put_element(vm, index, property)?,
            PropertyKey::Name(name) => match self.find_named(vm, name) {
                Some(slot) => self.redefine_named(vm, name, slot, property),
                None => self.add_named(vm, name, property, Growth::Named),
            },
        }
        Ok(())
    }

    pub(super) fn get_own_property(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
        match self.get_stored_property(vm, key) {
            Some(export) if !key.is_symbol(vm) => Ok(Some(OwnProperty::new(export.read(vm, self.into())?, REPORTED))),
            other => Ok(other),
        }
    }

    /// Succeeds only if nothing would change.
    pub(super) fn define_own_property(self, vm: &mut Vm, key: PropertyKey, new: Descriptor) -> JsResult<bool> {
        let Some(current) = self.get_own_property(vm, key)? else { return Ok(false) };
        Ok(new.is_compatible(vm, false, Some(current))
            && new.writable.is_none_or(|writable| writable == current.is_writable())
            && new.value.is_none_or(|value| value.same_value(vm, current.value)))
    }

    pub(super) fn own_keys(self, vm: &mut Vm) -> JsResult<KeyVec> {
        let (names, mut keys) = (self.names(vm), KeyVec::default());
        for index in 0..names.len(vm) {
            let key = PropertyKey::from_string(vm, names.get(vm, index).assume());
            keys.push(vm, key)?;
        }
        keys.push(vm, symbol::TO_STRING_TAG.into()).map(|()| keys)
    }
}
