//! <https://tc39.es/ecma262/#sec-array-iterator-objects>, which typed arrays share.

use hemi_vm::spec::{ObjectSpec, next_method, step_as_next, to_string_tag};
use hemi_vm::{Args, Array, Intrinsic, JsResult, Kind, Known, Object, TypedArray, Value, Vm, object_class};

pub static ARRAY_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    next_method(step_as_next, step).intrinsic(Intrinsic::ArrayIteratorNext),
    to_string_tag("Array Iterator"),
])
.inherits(Some(Known::IteratorPrototype));

slot_enum! {
    /// What an iterator over an array or a collection yields.
    pub(crate) enum IterationKind { Keys, Values, Entries, }
}

impl IterationKind {
    #[inline(always)]
    pub(crate) fn select(self, vm: &mut Vm, key: Value, value: Value) -> Value {
        match self {
            IterationKind::Keys => key,
            IterationKind::Values => value,
            IterationKind::Entries => Array::from_slice(vm, &[key, value]).into(),
        }
    }
}

object_class! {
    struct ArrayIterator: Kind::ArrayIterator {
        /// `None` once the iterator is done.
        subject, set_subject: Option<Object>;
        position, set_position: u64;
        yields, set_yields: IterationKind;
    }
}

/// <https://tc39.es/ecma262/#sec-createarrayiterator>
pub(crate) fn create(vm: &mut Vm, object: Object, kind: IterationKind) -> Object {
    create_at(vm, object, kind, 0)
}

pub fn values_from(vm: &mut Vm, array: Object, index: u32) -> Object {
    create_at(vm, array, IterationKind::Values, index)
}

#[inline]
fn create_at(vm: &mut Vm, object: Object, kind: IterationKind, index: u32) -> Object {
    let iterator: ArrayIterator = vm.create(Known::ArrayIteratorPrototype);
    iterator.set_subject(vm, Some(object));
    iterator.set_position(vm, index.into());
    iterator.set_yields(vm, kind);
    *iterator
}

pub(super) fn keys(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.this().to_object(vm).map(|object| create(vm, object, IterationKind::Keys).into())
}

pub(super) fn values(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.this().to_object(vm).map(|object| create(vm, object, IterationKind::Values).into())
}

pub(super) fn entries(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.this().to_object(vm).map(|object| create(vm, object, IterationKind::Entries).into())
}

/// <https://tc39.es/ecma262/#sec-%arrayiteratorprototype%.next>
fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator: ArrayIterator =
        this.downcast(vm).ok_or_else(|| vm.incompatible_receiver("Array Iterator.prototype.next", this))?;
    let Some(subject) = iterator.subject(vm) else { return Ok(None) };
    let (index, kind) = (iterator.position(vm), iterator.yields(vm));
    let len = match subject.downcast::<TypedArray>(vm).map(|array| array.length_in_bounds(vm)) {
        Some(Some(len)) => len.into(),
        Some(None) => {
            return Err(vm.type_error("Cannot perform Array Iterator.prototype.next on a detached ArrayBuffer"));
        }
        None => subject.length_of_array_like(vm)?,
    };
    if index >= len {
        iterator.set_subject(vm, None);
        return Ok(None);
    }
    iterator.set_position(vm, index + 1);
    let value = match subject.downcast::<TypedArray>(vm) {
        _ if kind == IterationKind::Keys => Value::UNDEFINED,
        Some(array) => array.get_element(vm, index as u32).unwrap_or(Value::UNDEFINED),
        None => subject.get_index(vm, index)?,
    };
    Ok(Some(kind.select(vm, index.into(), value)))
}
