//! Lists an object's properties.

use super::{MappedArguments, Namespace};
use crate::{
    Attributes, JsResult, KeyVec, Kind, Name, Object, PropertyKey, Proxy, Shape, ShapeFlags, TypedArray, Value,
    ValueArray, ValueVec, Vm, Wrapper, atom,
};

impl Object {
    /// `[[OwnPropertyKeys]]`: indices in order, then strings and then symbols as they were added.
    pub fn own_keys(self, vm: &mut Vm) -> JsResult<KeyVec> {
        if let Some(proxy) = self.downcast::<Proxy>(vm) {
            return proxy.own_keys(vm);
        }
        if let Some(namespace) = self.downcast::<Namespace>(vm) {
            return namespace.own_keys(vm);
        }
        self.materialize(vm);
        let mut keys = KeyVec::default();
        let implied = match self.kind(vm) {
            Kind::StringObject => Wrapper::assume(self).primitive(vm).assume::<crate::JsString>().len(vm),
            _ => self.downcast::<TypedArray>(vm).map_or(0, |array| array.length(vm)),
        };
        vm.reserve_values(implied.into())?;
        let stored = self.downcast::<MappedArguments>(vm).map_or_else(|| self.element_indices(vm), |a| a.indices(vm));
        for index in (0..implied).chain(stored) {
            vm.poll()?;
            keys.push(vm, PropertyKey::Index(index))?;
        }
        if matches!(self.kind(vm), Kind::Array | Kind::StringObject) {
            keys.push(vm, atom::LENGTH.into())?;
        }
        let mut symbols = KeyVec::default();
        let mut position = 0;
        while let Some((name, _)) = self.next_named(vm, &mut position) {
            match name.as_symbol(vm) {
                None => keys.push(vm, name.into())?,
                Some(symbol) if symbol.is_private(vm) => {}
                Some(_) => symbols.push(vm, name.into())?,
            }
        }
        (0..symbols.len()).try_for_each(|index| keys.push(vm, symbols.get(vm, index)))?;
        Ok(keys)
    }

    /// Steps through the named properties of an object that does not change meanwhile.
    #[inline]
    fn next_named(self, vm: &Vm, position: &mut u32) -> Option<(Name, Attributes)> {
        let shape = self.shape(vm);
        if !shape.has(vm, ShapeFlags::DICTIONARY) {
            *position += 1;
            return (*position <= shape.len(vm).into()).then(|| shape.property(vm, *position - 1));
        }
        let mut cursor = crate::TableCursor { table: self.dictionary(vm), index: *position };
        let entry = cursor.advance(vm)?;
        *position = cursor.index;
        Some((cursor.table.key(vm, entry).assume(), cursor.table.attributes(vm, entry)))
    }

    /// The shape, if it lists all of this object's enumerable properties.
    #[inline]
    pub fn listing_shape(self, vm: &Vm) -> Option<Shape> {
        let shape = self.shape(vm);
        let is_complete = !shape.has(vm, ShapeFlags::DICTIONARY) && self.has_only_named_properties(vm);
        is_complete.then_some(shape)
    }

    #[inline]
    fn has_only_named_properties(self, vm: &Vm) -> bool {
        !self.kind(vm).is_exotic() && self.elements(vm).is_vacant(vm)
    }

    /// The enumerable own string keys, as strings. The array may be shared: do not change it.
    #[inline]
    pub fn enumerable_keys(self, vm: &mut Vm) -> JsResult<ValueArray> {
        match self.listing_shape(vm).and_then(|shape| shape.cached_keys(vm)) {
            Some(keys) => Ok(keys),
            None => self.collect_enumerable_keys(vm),
        }
    }

    fn collect_enumerable_keys(self, vm: &mut Vm) -> JsResult<ValueArray> {
        let mut list = ValueVec::default();
        if self.has_only_named_properties(vm) {
            let mut position = 0;
            while let Some((name, attributes)) = self.next_named(vm, &mut position) {
                if let Some(string) = name.as_string(vm).filter(|_| attributes.contains(Attributes::ENUMERABLE)) {
                    list.push(vm, string.into())?;
                }
            }
            let keys = list.to_value_array(vm);
            self.listing_shape(vm).inspect(|shape| shape.set_cached_keys(vm, Some(keys)));
            return Ok(keys);
        }
        let (keys, lists_all_indices) = (self.own_keys(vm)?, self.has_only_enumerable_elements(vm));
        for index in 0..keys.len() {
            vm.poll()?;
            let key = keys.get(vm, index);
            let is_listed = lists_all_indices && matches!(key, PropertyKey::Index(_));
            if is_listed || (!key.is_symbol(vm) && self.is_enumerable(vm, key)?) {
                let key = key.to_value(vm);
                list.push(vm, key)?;
            }
        }
        Ok(list.to_value_array(vm))
    }

    /// One pass in storage order costs much less than looking each element of a large table up.
    fn has_only_enumerable_elements(self, vm: &Vm) -> bool {
        let is_enumerable = |table: crate::Table| {
            table.entries(vm).all(|entry| table.attributes(vm, entry).contains(Attributes::ENUMERABLE))
        };
        !self.kind(vm).is_exotic() && self.elements(vm).sparse(vm).is_none_or(is_enumerable)
    }

    /// The values, if the shape lists every property and each is plain data under a string key.
    #[inline]
    pub fn plain_values(self, vm: &mut Vm) -> Option<crate::Array> {
        let is_ordinary = |shape: &Shape| self.kind(vm) == Kind::Ordinary && !shape.has(vm, ShapeFlags::UNIQUE);
        let shape = self.listing_shape(vm).filter(is_ordinary)?;
        let is_plain = |(name, attributes): (Name, _)| attributes == Attributes::PLAIN && name.as_string(vm).is_some();
        let value = |vm: &Vm, index| self.slot_at(vm, shape.place(vm, index), Attributes::PLAIN).raw(vm);
        let len = shape.len(vm).into();
        (0..len).all(|index| is_plain(shape.property(vm, index))).then(|| crate::Array::from_fn(vm, len, value))
    }

    pub fn is_enumerable(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        Ok(self.get_own_property(vm, key)?.is_some_and(|property| property.is_enumerable()))
    }

    /// Reads each enumerable own property that `wanted` accepts, as spread, `Object.assign` and `Object.entries` do.
    #[inline]
    pub fn for_each_enumerable(
        self,
        vm: &mut Vm,
        wanted: impl Fn(&Vm, PropertyKey) -> bool,
        mut visit: impl FnMut(&mut Vm, PropertyKey, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        let read_generically = |vm: &mut Vm, key| self.is_enumerable(vm, key)?.then(|| self.get(vm, key)).transpose();
        let is_symbol = |vm: &Vm, shape: Shape, index| shape.property(vm, index).0.as_symbol(vm).is_some();
        let Some(shape) = self.listing_shape(vm) else {
            let keys = self.own_keys(vm)?;
            return (0..keys.len()).try_for_each(|index| {
                vm.poll()?;
                let key = keys.get(vm, index);
                let value = if wanted(vm, key) { read_generically(vm, key)? } else { None };
                value.map_or(Ok(()), |value| visit(vm, key, value))
            });
        };
        let mut has_symbols = false;
        for symbols in [false, true] {
            for index in 0..if symbols && !has_symbols { 0 } else { shape.len(vm).into() } {
                let (name, attributes) = shape.property(vm, index);
                if is_symbol(vm, shape, index) != symbols {
                    has_symbols = true;
                } else if wanted(vm, name.into()) && !(symbols && name.is_private(vm)) {
                    // A getter or `visit` may have changed the object.
                    let value = if self.shape(vm) != shape {
                        read_generically(vm, name.into())?
                    } else if attributes.contains(Attributes::ENUMERABLE) {
                        Some(self.property_at(vm, index).read(vm, self.into())?)
                    } else {
                        None
                    };
                    value.map_or(Ok(()), |value| visit(vm, name.into(), value))?;
                }
            }
        }
        Ok(())
    }
}
