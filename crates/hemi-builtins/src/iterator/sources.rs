//! Iterators in progress that outlive a call, and so lie in the heap.

use hemi_vm::{Cell, IteratorRecord, JsResult, Throw, Value, ValueArray, Vm, symbol};

/// A fixed number of iterator records. One that is done, has thrown or was never set is closed already.
#[derive(Clone, Copy)]
pub(super) struct Sources(ValueArray);

impl Cell for Sources {
    fn offset(self) -> u32 {
        self.0.offset()
    }

    fn from_offset(offset: u32) -> Sources {
        Sources(ValueArray::from_offset(offset))
    }
}

impl From<Sources> for Value {
    fn from(sources: Sources) -> Value {
        sources.0.into()
    }
}

impl Sources {
    pub fn new(vm: &mut Vm, len: u32) -> Sources {
        Sources(ValueArray::new(vm, len * 2))
    }

    /// From the values of each record, in turn.
    pub fn from_values(values: ValueArray) -> Sources {
        Sources(values)
    }

    pub fn len(self, vm: &Vm) -> u32 {
        self.0.len(vm) / 2
    }

    #[inline]
    fn get(self, vm: &Vm, index: u32) -> IteratorRecord {
        IteratorRecord::from_values([0, 1].map(|field| self.0.get(vm, index * 2 + field).or_undefined()))
    }

    #[inline]
    pub fn set(self, vm: &Vm, index: u32, record: IteratorRecord) {
        (index * 2..).zip(record.to_values()).for_each(|(slot, value)| self.0.set(vm, slot, value));
    }

    #[inline]
    fn with<R>(self, vm: &mut Vm, index: u32, body: impl FnOnce(&mut IteratorRecord, &mut Vm) -> R) -> R {
        let mut record = self.get(vm, index);
        let result = body(&mut record, vm);
        self.set(vm, index, record);
        result
    }

    /// It polls, since helpers nest as deep and loop as long as a script likes.
    #[inline]
    pub fn step(self, vm: &mut Vm, index: u32) -> JsResult<Option<Value>> {
        vm.poll()?;
        self.with(vm, index, IteratorRecord::step)
    }

    /// Says whether there was a value, without reading it.
    pub fn skip(self, vm: &mut Vm, index: u32) -> JsResult<bool> {
        vm.poll()?;
        self.with(vm, index, IteratorRecord::skip)
    }

    /// <https://tc39.es/ecma262/#sec-iteratorcloseall>
    pub fn close<T>(self, vm: &mut Vm, completion: JsResult<T>) -> JsResult<T> {
        (0..self.len(vm)).rev().fold(completion, |completion, index| {
            self.with(vm, index, |record, vm| match completion {
                Ok(value) => record.close(vm).map(|()| value),
                Err(thrown) => Err(record.close_after(vm, thrown)),
            })
        })
    }

    pub fn close_after(self, vm: &mut Vm, thrown: Throw) -> Throw {
        self.close::<()>(vm, Err(thrown)).err().unwrap_or(thrown)
    }
}

/// The iterator of an iterable, or else `value` itself: the first half of
/// <https://tc39.es/ecma262/#sec-getiteratorflattenable>.
pub(super) fn to_iterator(vm: &mut Vm, value: Value) -> JsResult<Value> {
    let iterator = match value.get_method(vm, symbol::ITERATOR)? {
        Some(method) => vm.call(method, value, &[])?,
        None => value,
    };
    if iterator.is_object() { Ok(iterator) } else { Err(vm.type_error_about("{} is not an iterator", iterator)) }
}

/// <https://tc39.es/ecma262/#sec-getiteratorflattenable>, rejecting primitives.
pub(super) fn flattenable(vm: &mut Vm, value: Value, method: &str) -> JsResult<IteratorRecord> {
    let iterator = require_object(vm, value, method).and_then(|value| to_iterator(vm, value))?;
    IteratorRecord::from_iterator(vm, iterator)
}

pub(super) fn require_object(vm: &mut Vm, value: Value, method: &str) -> JsResult<Value> {
    if value.is_object() { Ok(value) } else { Err(vm.type_error(format_args!("{method} called on non-object"))) }
}

/// The opening of each method of `Iterator.prototype`. If `check` rejects the arguments, `this` is closed.
pub(super) fn open<T>(
    vm: &mut Vm,
    this: Value,
    method: &str,
    check: impl FnOnce(&mut Vm) -> JsResult<T>,
) -> JsResult<(IteratorRecord, T)> {
    if !this.is_object() {
        return Err(vm.type_error(format_args!("Iterator.prototype.{method} called on non-object")));
    }
    let checked = check(vm).map_err(|thrown| IteratorRecord::for_closing(this).close_after(vm, thrown))?;
    Ok((IteratorRecord::from_iterator(vm, this)?, checked))
}
