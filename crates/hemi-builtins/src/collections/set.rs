//! <https://tc39.es/ecma262/#sec-set-objects> and <https://tc39.es/ecma262/#sec-weakset-objects>

use super::{Collection, Set, WeakSet, clear, delete, for_each, has, iterator, size};
use crate::iterator::return_this;
use hemi_vm::spec::{ObjectSpec, alias, getter, known, method, to_string_tag};
use hemi_vm::{
    Args, Builtin, HashedKey, Intrinsic, IteratorRecord, JsResult, Known, Table, TableCursor, Value, Vm, atom,
};

pub static SET: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("Set", 0, construct::<Set>),
    Known::SetPrototype,
    &[getter("@@species", return_this)],
);

pub static SET_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::Set),
    method("has", 1, has::<Set>).intrinsic(Intrinsic::SetHas),
    method("add", 1, add::<Set>).intrinsic(Intrinsic::SetAdd),
    method("delete", 1, delete::<Set>),
    method("clear", 0, clear::<Set>),
    method("entries", 0, iterator::entries::<Set>),
    method("forEach", 1, for_each::<Set>),
    getter("size", size::<Set>),
    method("values", 0, iterator::values::<Set>),
    alias("keys", Known::SetPrototype, "values"),
    method("union", 1, union),
    method("intersection", 1, intersection),
    method("difference", 1, difference),
    method("symmetricDifference", 1, symmetric_difference),
    method("isSubsetOf", 1, is_subset_of),
    method("isSupersetOf", 1, is_superset_of),
    method("isDisjointFrom", 1, is_disjoint_from),
    to_string_tag("Set"),
    alias("@@iterator", Known::SetPrototype, "values"),
]);

pub static WEAK_SET: ObjectSpec =
    ObjectSpec::constructor(Builtin::new("WeakSet", 0, construct::<WeakSet>), Known::WeakSetPrototype, &[]);

pub static WEAK_SET_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::WeakSet),
    method("delete", 1, delete::<WeakSet>),
    method("has", 1, has::<WeakSet>),
    method("add", 1, add::<WeakSet>),
    to_string_tag("WeakSet"),
]);

/// <https://tc39.es/ecma262/#sec-set-iterable>
fn construct<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    super::construct(vm, args, atom::ADD, |vm, set: C, adder, item| {
        if C::IS_WEAK || !adder.is_intrinsic(vm, Intrinsic::SetAdd) {
            return vm.call(adder, set.into(), &[item]).map(|_| ());
        }
        add_to(vm, set, item)
    })
}

/// <https://tc39.es/ecma262/#sec-set.prototype.add>
fn add<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let set = C::receiver(vm, args, "add")?;
    add_to(vm, set, args.get(0)).map(|()| args.this())
}

#[inline(always)]
fn add_to<C: Collection>(vm: &mut Vm, set: C, item: Value) -> JsResult<()> {
    let key = C::key_to_add(vm, item)?;
    set.insert(vm, key, key.value())
}

impl Set {
    fn empty(vm: &mut Vm) -> Set {
        let table = Table::new(vm, 0);
        Set::with_table(vm, table)
    }

    fn copy(self, vm: &mut Vm) -> JsResult<Set> {
        self.table(vm).copy(vm).map(|table| Set::with_table(vm, table))
    }

    #[inline]
    fn contains(self, vm: &Vm, item: HashedKey) -> bool {
        self.table(vm).find(vm, item).is_some()
    }

    #[inline]
    fn include(self, vm: &mut Vm, item: HashedKey) -> JsResult<bool> {
        self.insert(vm, item, item.value()).map(|()| true)
    }

    fn exclude(self, vm: &mut Vm, item: HashedKey) -> JsResult<bool> {
        self.remove(vm, item);
        Ok(true)
    }

    fn size(self, vm: &Vm) -> f64 {
        self.table(vm).len(vm).into()
    }

    /// Whether `test`, which may change the set, accepts every item.
    fn all(self, vm: &mut Vm, mut test: impl FnMut(&mut Vm, HashedKey) -> JsResult<bool>) -> JsResult<bool> {
        let mut cursor = TableCursor::new(self.table(vm));
        while let Some(item) = cursor.advance(vm).map(|entry| cursor.table.hashed_key(vm, entry)) {
            vm.poll()?;
            if !test(vm, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// <https://tc39.es/ecma262/#sec-set-records>
#[derive(Clone, Copy)]
struct SetLike {
    object: Value,
    size: f64,
    has: Value,
    keys: Value,
}

impl SetLike {
    /// <https://tc39.es/ecma262/#sec-getsetrecord>
    fn new(vm: &mut Vm, object: Value) -> JsResult<SetLike> {
        if !object.is_object() {
            return Err(vm.type_error_about("{} is not an object", object));
        }
        let size = object.get(vm, atom::SIZE)?.to_number(vm)?.trunc();
        if size.is_nan() {
            return Err(vm.type_error("The .size property must not be NaN"));
        }
        if size < 0.0 {
            return Err(vm.range_error("The .size property must not be negative"));
        }
        let has = object.get(vm, atom::HAS)?.to_callable(vm)?;
        Ok(SetLike { object, size, has, keys: object.get(vm, atom::KEYS)?.to_callable(vm)? })
    }

    #[inline]
    fn has(self, vm: &mut Vm, item: HashedKey) -> JsResult<bool> {
        if let Some(set) = self.object.downcast::<Set>(vm).filter(|_| self.has.is_intrinsic(vm, Intrinsic::SetHas)) {
            return Ok(set.contains(vm, item));
        }
        Ok(vm.call(self.has, self.object, &[item.value()])?.to_boolean(vm))
    }

    fn keys(self, vm: &mut Vm) -> JsResult<Keys> {
        let iterator = vm.call(self.keys, self.object, &[])?;
        if !iterator.is_object() {
            return Err(vm.type_error_about("{} is not an object", iterator));
        }
        IteratorRecord::from_iterator(vm, iterator).map(Keys)
    }
}

struct Keys(IteratorRecord);

impl Keys {
    #[inline(always)]
    fn next(&mut self, vm: &mut Vm) -> JsResult<Option<HashedKey>> {
        match iterator::PlainIterator::of::<Set>(vm, self.0) {
            Some(values) => Ok(values.next_key(vm)),
            None => Ok(self.0.step(vm)?.map(|item| HashedKey::new(vm, item))),
        }
    }

    /// Whether `test` accepts every item. The iterator is closed at the first that it does not.
    fn all(mut self, vm: &mut Vm, mut test: impl FnMut(&mut Vm, HashedKey) -> JsResult<bool>) -> JsResult<bool> {
        while let Some(item) = self.next(vm)? {
            vm.poll()?;
            if !test(vm, item)? {
                return self.0.close(vm).map(|()| false);
            }
        }
        Ok(true)
    }
}

fn operands(vm: &mut Vm, args: Args, method: &str) -> JsResult<(Set, SetLike)> {
    Ok((Set::receiver(vm, args, method)?, SetLike::new(vm, args.get(0))?))
}

/// <https://tc39.es/ecma262/#sec-set.prototype.union>
fn union(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args, "union")?;
    let (keys, result) = (other.keys(vm)?, set.copy(vm)?);
    keys.all(vm, |vm, item| result.include(vm, item))?;
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.intersection>
fn intersection(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let ((set, other), result) = (operands(vm, args, "intersection")?, Set::empty(vm));
    if set.size(vm) <= other.size {
        set.all(vm, |vm, item| Ok(!other.has(vm, item)? || result.include(vm, item)?))?;
    } else {
        other.keys(vm)?.all(vm, |vm, item| Ok(!set.contains(vm, item) || result.include(vm, item)?))?;
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.difference>
fn difference(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args, "difference")?;
    let result = set.copy(vm)?;
    if set.size(vm) <= other.size {
        result.all(vm, |vm, item| Ok(!other.has(vm, item)? || result.exclude(vm, item)?))?;
    } else {
        other.keys(vm)?.all(vm, |vm, item| result.exclude(vm, item))?;
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.symmetricdifference>
fn symmetric_difference(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args, "symmetricDifference")?;
    let (keys, result) = (other.keys(vm)?, set.copy(vm)?);
    keys.all(vm, |vm, item| if set.contains(vm, item) { result.exclude(vm, item) } else { result.include(vm, item) })?;
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.issubsetof>
fn is_subset_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args, "isSubsetOf")?;
    Ok((set.size(vm) <= other.size && set.all(vm, |vm, item| other.has(vm, item))?).into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.issupersetof>
fn is_superset_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args, "isSupersetOf")?;
    Ok((set.size(vm) >= other.size && other.keys(vm)?.all(vm, |vm, item| Ok(set.contains(vm, item)))?).into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.isdisjointfrom>
fn is_disjoint_from(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args, "isDisjointFrom")?;
    let is_disjoint = if set.size(vm) <= other.size {
        set.all(vm, |vm, item| Ok(!other.has(vm, item)?))?
    } else {
        other.keys(vm)?.all(vm, |vm, item| Ok(!set.contains(vm, item)))?
    };
    Ok(is_disjoint.into())
}
