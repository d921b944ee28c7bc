//! <https://tc39.es/ecma262/#sec-map-objects> and <https://tc39.es/ecma262/#sec-weakmap-objects>

use super::{Collection, Map, WeakMap, clear, delete, for_each, has, iterator, size};
use crate::iterator::return_this;
use hemi_vm::spec::{ObjectSpec, alias, getter, known, method, to_string_tag};
use hemi_vm::{Args, Array, Builtin, HashedKey, Intrinsic, IteratorRecord, JsResult, Known, Table, Value, Vm, atom};

pub static MAP: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("Map", 0, construct::<Map>),
    Known::MapPrototype,
    &[method("groupBy", 2, group_by), getter("@@species", return_this)],
);

pub static MAP_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::Map),
    method("get", 1, get::<Map>).intrinsic(Intrinsic::MapGet),
    method("set", 2, set::<Map>).intrinsic(Intrinsic::MapSet),
    method("has", 1, has::<Map>).intrinsic(Intrinsic::MapHas),
    method("delete", 1, delete::<Map>),
    method("clear", 0, clear::<Map>),
    method("entries", 0, iterator::entries::<Map>),
    method("forEach", 1, for_each::<Map>),
    method("keys", 0, iterator::keys::<Map>),
    getter("size", size::<Map>),
    method("values", 0, iterator::values::<Map>),
    method("getOrInsert", 2, get_or_insert::<Map>),
    method("getOrInsertComputed", 2, get_or_insert_computed::<Map>),
    to_string_tag("Map"),
    alias("@@iterator", Known::MapPrototype, "entries"),
]);

pub static WEAK_MAP: ObjectSpec =
    ObjectSpec::constructor(Builtin::new("WeakMap", 0, construct::<WeakMap>), Known::WeakMapPrototype, &[]);

pub static WEAK_MAP_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::WeakMap),
    method("delete", 1, delete::<WeakMap>),
    method("get", 1, get::<WeakMap>),
    method("set", 2, set::<WeakMap>),
    method("has", 1, has::<WeakMap>),
    method("getOrInsert", 2, get_or_insert::<WeakMap>),
    method("getOrInsertComputed", 2, get_or_insert_computed::<WeakMap>),
    to_string_tag("WeakMap"),
]);

/// <https://tc39.es/ecma262/#sec-map-iterable>
fn construct<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    super::construct(vm, args, atom::SET, |vm, map: C, adder, item| {
        let pair =
            item.as_object().ok_or_else(|| vm.type_error_about("Iterator value {} is not an entry object", item))?;
        let (key, value) = (pair.get_index(vm, 0)?, pair.get_index(vm, 1)?);
        if C::IS_WEAK || !adder.is_intrinsic(vm, Intrinsic::MapSet) {
            return vm.call(adder, map.into(), &[key, value]).map(|_| ());
        }
        let key = HashedKey::new(vm, key);
        map.insert(vm, key, value)
    })
}

/// <https://tc39.es/ecma262/#sec-map.groupby>
fn group_by(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.get(0).is_nullish() {
        return Err(vm.type_error("Map.groupBy called on null or undefined"));
    }
    let (callback, table) = (args.get(1).to_callable(vm)?, Table::new(vm, 0));
    let (groups, mut index) = (Map::with_table(vm, table), 0_u64);
    IteratorRecord::new(vm, args.get(0))?.for_each(vm, |vm, item| {
        let key = vm.call(callback, Value::UNDEFINED, &[item, index.into()])?;
        index += 1;
        let key = HashedKey::new(vm, key);
        get_or_insert_with(vm, groups, key, |vm| Ok(Array::new(vm).into()))?.assume::<Array>().push(vm, item)
    })?;
    Ok(groups.into())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.get>
fn get<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let map = C::receiver(vm, args, "get")?;
    Ok(map.find(vm, args.get(0)).map_or(Value::UNDEFINED, |entry| map.table(vm).value(vm, entry)))
}

/// <https://tc39.es/ecma262/#sec-map.prototype.set>
fn set<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (map, key) = (C::receiver(vm, args, "set")?, C::key_to_add(vm, args.get(0))?);
    map.insert(vm, key, args.get(1)).map(|()| args.this())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.getorinsert>
fn get_or_insert<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (map, key) = (C::receiver(vm, args, "getOrInsert")?, C::key_to_add(vm, args.get(0))?);
    get_or_insert_with(vm, map, key, |_| Ok(args.get(1)))
}

/// <https://tc39.es/ecma262/#sec-map.prototype.getorinsertcomputed>
fn get_or_insert_computed<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (map, key) = (C::receiver(vm, args, "getOrInsertComputed")?, C::key_to_add(vm, args.get(0))?);
    let callback = args.get(1).to_callable(vm)?;
    get_or_insert_with(vm, map, key, |vm| vm.call(callback, Value::UNDEFINED, &[key.value()]))
}

/// `make` may itself add the key, and is then overruled by its result.
fn get_or_insert_with<C: Collection>(
    vm: &mut Vm,
    map: C,
    key: HashedKey,
    make: impl FnOnce(&mut Vm) -> JsResult<Value>,
) -> JsResult<Value> {
    if let Some(entry) = map.table(vm).find(vm, key) {
        return Ok(map.table(vm).value(vm, entry));
    }
    let value = make(vm)?;
    map.insert(vm, key, value).map(|()| value)
}
