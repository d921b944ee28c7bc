//! <https://tc39.es/ecma262/#sec-keyed-collections>
//!
//! Invariant: a collection's first internal slot is its current [`Table`], where compiled code finds it. Adding or
//! removing an entry may replace the table, so it is read afresh after any JavaScript has run.

mod iterator;
mod map;
mod set;

pub use iterator::{MAP_ITERATOR_PROTOTYPE, SET_ITERATOR_PROTOTYPE};
pub use map::{MAP, MAP_PROTOTYPE, WEAK_MAP, WEAK_MAP_PROTOTYPE};
pub use set::{SET, SET_PROTOTYPE, WEAK_SET, WEAK_SET_PROTOTYPE};

use hemi_vm::{
    Args, Class, Entry, HashedKey, Intrinsic, IteratorRecord, JsResult, Kind, Known, Name, Table, TableCursor, Throw,
    Value, Vm, object_class,
};

/// What the four collections have in common. A set's entries have their key as their value too.
trait Collection: Class + Into<Value> {
    const NAME: &str;
    const PROTOTYPE: Known;
    const IS_WEAK: bool = matches!(Self::KIND, Kind::WeakMap | Kind::WeakSet);

    fn table(self, vm: &Vm) -> Table;
    fn set_table(self, vm: &Vm, table: Table);

    /// `this`, which must be a collection of this kind for the method `name`.
    #[inline(always)]
    fn receiver(vm: &mut Vm, args: Args, name: &str) -> JsResult<Self> {
        args.this().downcast(vm).ok_or_else(|| incompatible(vm, Self::NAME, name, args.this()))
    }

    fn with_table(vm: &mut Vm, table: Table) -> Self {
        let collection: Self = vm.create(Self::PROTOTYPE);
        collection.set_table(vm, table);
        collection
    }

    #[inline(always)]
    fn find(self, vm: &mut Vm, key: Value) -> Option<Entry> {
        let key = HashedKey::new(vm, key);
        self.table(vm).find(vm, key)
    }

    /// `key` as it is stored, or the `TypeError` if a weak collection cannot hold it.
    #[inline(always)]
    fn key_to_add(vm: &mut Vm, key: Value) -> JsResult<HashedKey> {
        if Self::IS_WEAK && !key.can_be_held_weakly(vm) {
            let place = if Self::KIND == Kind::WeakMap { "as weak map key" } else { "in weak set" };
            return Err(vm.type_error(format_args!("Invalid value used {place}")));
        }
        Ok(HashedKey::new(vm, key))
    }

    #[inline(always)]
    fn insert(self, vm: &mut Vm, key: HashedKey, value: Value) -> JsResult<()> {
        let table = self.table(vm);
        if let Some(entry) = table.find(vm, key) {
            table.set_value(vm, entry, value);
            return Ok(());
        }
        if table.len(vm) == Table::MAX_LEN {
            return Err(vm.range_error(format_args!("{} maximum size exceeded", Self::NAME)));
        }
        table.reserve_entry(vm)?;
        let table = table.insert_new(vm, key, value);
        self.set_table(vm, table);
        Ok(())
    }

    /// Says whether the key was there.
    #[inline]
    fn remove(self, vm: &mut Vm, key: HashedKey) -> bool {
        let Some(entry) = self.table(vm).find(vm, key) else { return false };
        let table = self.table(vm).remove(vm, entry);
        self.set_table(vm, table);
        true
    }
}

macro_rules! collections {
    ($($name:ident $prototype:ident)*) => {$(
        object_class! {
            struct $name: Kind::$name {
                storage, set_storage: Table;
            }
        }

        impl Collection for $name {
            const NAME: &str = stringify!($name);
            const PROTOTYPE: Known = Known::$prototype;

            #[inline(always)]
            fn table(self, vm: &Vm) -> Table {
                self.storage(vm)
            }

            #[inline(always)]
            fn set_table(self, vm: &Vm, table: Table) {
                self.set_storage(vm, table);
            }
        }
    )*};
}

collections! {
    Map MapPrototype
    Set SetPrototype
    WeakMap WeakMapPrototype
    WeakSet WeakSetPrototype
}

#[cold]
fn incompatible(vm: &mut Vm, class: &str, method: &str, receiver: Value) -> Throw {
    let (prefix, method) = method.strip_prefix("get ").map_or(("", method), |name| ("get ", name));
    vm.incompatible_receiver(&format!("{prefix}{class}.prototype.{method}"), receiver)
}

/// The constructors' common steps. `add` gets each item of the iterable, and the method named `adder`.
#[inline]
fn construct<C: Collection>(
    vm: &mut Vm,
    args: Args,
    adder: Name,
    add: impl Fn(&mut Vm, C, Value, Value) -> JsResult<()>,
) -> JsResult<Value> {
    let collection: C = match args.new_target() {
        Some(target) if target == *args.callee() => vm.create(C::PROTOTYPE),
        Some(target) => vm.create_from_constructor(target, C::PROTOTYPE)?,
        None => return Err(vm.type_error(format_args!("Constructor {} requires 'new'", C::NAME))),
    };
    let table = if C::IS_WEAK { Table::new_weak(vm) } else { Table::new(vm, expected_len(vm, args.get(0))) };
    collection.set_table(vm, table);
    if !args.get(0).is_nullish() {
        let adder = collection.into().get(vm, adder)?.to_callable(vm)?;
        let items = IteratorRecord::new(vm, args.get(0))?;
        match table_to_copy(vm, collection, adder, items) {
            Some(table) => table.copy(vm).map(|copy| collection.set_table(vm, copy))?,
            None => items.for_each(vm, |vm, item| add(vm, collection, adder, item))?,
        }
    }
    Ok(collection.into())
}

/// The table behind `items`, if adding each of them to `collection` would only rebuild it.
#[inline]
fn table_to_copy<C: Collection>(vm: &Vm, collection: C, adder: Value, items: IteratorRecord) -> Option<Table> {
    let builtin = if C::KIND == Kind::Map { Intrinsic::MapSet } else { Intrinsic::SetAdd };
    let is_plain = !C::IS_WEAK && adder.is_intrinsic(vm, builtin) && collection.table(vm).used(vm) == 0;
    iterator::PlainIterator::of::<C>(vm, items).filter(|_| is_plain)?.take_table(vm)
}

/// How many entries to make room for at once. It is capped, because the items may be mostly duplicates.
#[inline]
fn expected_len(vm: &Vm, iterable: Value) -> u32 {
    iterable.as_object().map_or(0, |object| object.elements(vm).len(vm)).min(256)
}

fn has<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(C::receiver(vm, args, "has")?.find(vm, args.get(0)).is_some().into())
}

fn delete<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (collection, key) = (C::receiver(vm, args, "delete")?, HashedKey::new(vm, args.get(0)));
    Ok(collection.remove(vm, key).into())
}

fn size<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(C::receiver(vm, args, "get size")?.table(vm).len(vm).into())
}

fn clear<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let collection = C::receiver(vm, args, "clear")?;
    if collection.table(vm).len(vm) > 0 {
        let table = collection.table(vm).clear(vm);
        collection.set_table(vm, table);
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-map.prototype.foreach>. In JavaScript, each entry would take two calls into Rust in
/// place of this one call out of it.
fn for_each<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (collection, callback) = (C::receiver(vm, args, "forEach")?, args.get(0).to_callable(vm)?);
    let mut cursor = TableCursor::new(collection.table(vm));
    while let Some(entry) = cursor.advance(vm) {
        let arguments = [cursor.table.value(vm, entry), cursor.table.key(vm, entry), args.this()];
        vm.poll()?;
        vm.call(callback, args.get(1), &arguments)?;
    }
    Ok(Value::UNDEFINED)
}
