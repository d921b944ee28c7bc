//! <https://tc39.es/ecma262/#sec-map-iterator-objects> and <https://tc39.es/ecma262/#sec-set-iterator-objects>

use super::{Collection, Map, Set};
use crate::array::iterator::IterationKind;
use hemi_vm::spec::{ObjectSpec, next_method, step_as_next, to_string_tag};
use hemi_vm::{
    Args, Class, Entry, HashedKey, Intrinsic, IteratorRecord, JsResult, Kind, Known, Object, Table, TableCursor, Value,
    Vm, object_class,
};

pub static MAP_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    next_method(step_as_next, step::<Map>).intrinsic(Intrinsic::MapIteratorNext),
    to_string_tag("Map Iterator"),
])
.inherits(Some(Known::IteratorPrototype));

pub static SET_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    next_method(step_as_next, step::<Set>).intrinsic(Intrinsic::SetIteratorNext),
    to_string_tag("Set Iterator"),
])
.inherits(Some(Known::IteratorPrototype));

object_class! {
    /// Also the layout of a set's iterator, which differs only in its kind.
    struct TableIterator: Kind::MapIterator {
        /// `None` once the iterator is done.
        table, set_table: Option<Table>;
        position, set_position: u32;
        yields, set_yields: IterationKind;
    }
}

/// The kind and the prototype of the iterators over a map or a set.
const fn iterator_class<C: Collection>() -> (Kind, Known) {
    match C::KIND {
        Kind::Map => (Kind::MapIterator, Known::MapIteratorPrototype),
        _ => (Kind::SetIterator, Known::SetIteratorPrototype),
    }
}

#[inline]
fn create<C: Collection>(vm: &mut Vm, args: Args, method: &str, yields: IterationKind) -> JsResult<Value> {
    let (collection, (kind, prototype)) = (C::receiver(vm, args, method)?, iterator_class::<C>());
    let shape = vm.instance_shape(prototype, kind, TableIterator::SIZE);
    let iterator = TableIterator(Object::with_shape(vm, shape));
    iterator.set_table(vm, Some(collection.table(vm)));
    iterator.set_position(vm, 0);
    iterator.set_yields(vm, yields);
    Ok(iterator.into())
}

pub(super) fn keys<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    create::<C>(vm, args, "keys", IterationKind::Keys)
}

pub(super) fn values<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    create::<C>(vm, args, "values", IterationKind::Values)
}

pub(super) fn entries<C: Collection>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    create::<C>(vm, args, "entries", IterationKind::Entries)
}

fn step<C: Collection>(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let Some(iterator) = this.as_object().filter(|it| it.kind(vm) == iterator_class::<C>().0).map(TableIterator) else {
        return Err(vm.incompatible_receiver(&format!("{} Iterator.prototype.next", C::NAME), this));
    };
    Ok(iterator
        .advance(vm)
        .map(|(table, entry)| iterator.yields(vm).select(vm, table.key(vm, entry), table.value(vm, entry))))
}

impl TableIterator {
    #[inline(always)]
    fn advance(self, vm: &Vm) -> Option<(Table, Entry)> {
        let table = self.table(vm)?;
        let mut cursor = TableCursor { table, index: self.position(vm) };
        let entry = cursor.advance(vm);
        if entry.is_none() || cursor.table != table {
            self.set_table(vm, entry.map(|_| cursor.table));
        }
        self.set_position(vm, cursor.index);
        Some((cursor.table, entry?))
    }
}

/// The builtin iterator that `for`-`of` gets from a `C`, while the builtin `next` runs it. No script can tell how its
/// entries are read.
pub(super) struct PlainIterator(TableIterator);

impl PlainIterator {
    #[inline(always)]
    pub fn of<C: Collection>(vm: &Vm, record: IteratorRecord) -> Option<PlainIterator> {
        let [subject, next] = record.to_values();
        let iterator = subject.as_object().filter(|it| it.kind(vm) == iterator_class::<C>().0).map(TableIterator)?;
        let (yields, builtin) = match C::KIND {
            Kind::Map => (IterationKind::Entries, Intrinsic::MapIteratorNext),
            _ => (IterationKind::Values, Intrinsic::SetIteratorNext),
        };
        (iterator.yields(vm) == yields && next.is_intrinsic(vm, builtin)).then_some(PlainIterator(iterator))
    }

    #[inline(always)]
    pub fn next_key(self, vm: &Vm) -> Option<HashedKey> {
        self.0.advance(vm).map(|(table, entry)| table.hashed_key(vm, entry))
    }

    /// Finishes an iterator that has not started, and gives the table that it would have walked, unless that is empty.
    pub fn take_table(self, vm: &Vm) -> Option<Table> {
        let (table, _) = (self.0.position(vm) == 0).then(|| self.0.advance(vm))??;
        self.0.set_table(vm, None);
        Some(table)
    }
}
