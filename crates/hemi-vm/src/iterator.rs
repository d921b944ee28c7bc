//! The iteration protocol: <https://tc39.es/ecma262/#sec-operations-on-iterator-objects>.

use crate::{
    Array, Function, Intrinsic, JsResult, Kind, Known, KnownShape, Object, Throw, Value, Vm, atom, object_class, symbol,
};

/// An iterator in progress. Bytecode keeps the two fields in registers.
///
/// An array that would be iterated by the original methods gets no iterator object: `subject` is the array, and
/// `next` is the index as an int32.
#[derive(Clone, Copy)]
pub struct IteratorRecord {
    /// `undefined` once the iterator is done or has thrown.
    pub(crate) subject: Value,
    pub(crate) next: Value,
}

/// The slots that the library's iterators over arrays, maps and sets have in common, which optimized code reads.
pub mod builtin_iterator {
    use crate::{Kind, Object};

    /// The array or the table. The hole once the iterator is done.
    pub const SUBJECT: u32 = Object::slot_offset(Kind::ArrayIterator, 0);
    pub const POSITION: u32 = Object::slot_offset(Kind::ArrayIterator, 1);
    /// An int32: 0 for keys, 1 for values, 2 for entries.
    pub const YIELDS: u32 = Object::slot_offset(Kind::ArrayIterator, 2);
}

object_class! {
    /// <https://tc39.es/ecma262/#sec-async-from-sync-iterator-objects>
    pub struct AsyncFromSyncIterator: Kind::AsyncFromSyncIterator {
        pub iterator, set_iterator: Value;
        pub next, set_next: Value;
    }
}

impl Vm {
    /// `{ value, done }`
    #[inline]
    pub fn iterator_result(&mut self, value: Value, done: bool) -> Object {
        let shape = self.known_literal_shape(KnownShape::IteratorResult, &[atom::VALUE, atom::DONE]);
        Object::with_values(self, shape, &[value, done.into()])
    }

    /// `value`, or the `TypeError` for an iterator result that is not an object.
    pub fn check_iterator_result(&mut self, value: Value) -> JsResult<Object> {
        value.as_object().ok_or_else(|| self.type_error_about("Iterator result {} is not an object", value))
    }

    /// Whether iterating an array with no properties of its own, and closing that iterator, runs only the builtins.
    #[inline(always)]
    pub fn has_plain_array_iteration(&mut self) -> bool {
        let known = self.realm().array_iteration(self).and_then(|protector| protector.holds(self));
        known.unwrap_or_else(|| self.inspect_array_iteration())
    }

    #[cold]
    fn inspect_array_iteration(&mut self) -> bool {
        let [array, iterator] = [Known::ArrayPrototype, Known::ArrayIteratorPrototype].map(|id| self.known(id));
        array.become_prototype(self);
        iterator.become_prototype(self);
        let holds = array.peek(self, symbol::ITERATOR).is_some_and(|method| self.is_plain_array_iteration(method))
            && iterator.peek(self, atom::RETURN) == Some(Value::UNDEFINED);
        let protector = crate::Protector::new(self, &[symbol::ITERATOR, atom::NEXT, atom::RETURN], holds);
        self.realm().set_array_iteration(self, Some(protector));
        holds
    }

    /// Whether `method`, as an array's `Symbol.iterator`, gives its elements in order and nothing can tell how.
    #[inline]
    pub fn is_plain_array_iteration(&mut self, method: Value) -> bool {
        method == self.known(Known::ArrayValues).into() && {
            let prototype = self.known(Known::ArrayIteratorPrototype);
            // Optimized code relies on hearing of changes to it, though it may have no heir yet.
            prototype.become_prototype(self);
            let next = prototype.peek(self, atom::NEXT);
            next.is_some_and(|next| next.is_intrinsic(self, Intrinsic::ArrayIteratorNext))
        }
    }
}

impl Value {
    fn iterator_method(self, vm: &mut Vm, problem: &str) -> JsResult<Value> {
        let method = if self.is_nullish() { self } else { self.get(vm, symbol::ITERATOR)? };
        if method.is_callable(vm) { Ok(method) } else { Err(vm.bad_operand(self, problem)) }
    }

    fn call_iterator_method(self, vm: &mut Vm, method: Value) -> JsResult<Value> {
        let iterator = vm.call(method, self, &[])?;
        if iterator.is_object() {
            Ok(iterator)
        } else {
            Err(vm.type_error("Result of the Symbol.iterator method is not an object"))
        }
    }

    pub(crate) fn sync_iterator_object(self, vm: &mut Vm) -> JsResult<Value> {
        let method = self.iterator_method(vm, "is not iterable")?;
        self.call_iterator_method(vm, method)
    }

    pub(crate) fn async_iterator_object(self, vm: &mut Vm) -> JsResult<Value> {
        if let Some(method) = if self.is_nullish() { None } else { self.get_method(vm, symbol::ASYNC_ITERATOR)? } {
            return self.call_iterator_method(vm, method);
        }
        let method = self.iterator_method(vm, "is not async iterable")?;
        let iterator = self.call_iterator_method(vm, method)?;
        let next = iterator.get(vm, atom::NEXT)?;
        let wrapper: AsyncFromSyncIterator = vm.create(Known::AsyncFromSyncIteratorPrototype);
        wrapper.set_iterator(vm, iterator);
        wrapper.set_next(vm, next);
        Ok(wrapper.into())
    }
}

impl IteratorRecord {
    /// <https://tc39.es/ecma262/#sec-getiterator>
    #[inline(always)]
    pub fn new(vm: &mut Vm, iterable: Value) -> JsResult<IteratorRecord> {
        let shape = iterable.downcast::<Array>(vm).map(|array| array.shape(vm));
        if shape.is_some_and(|shape| shape == Array::initial_shape(vm)) && vm.has_plain_array_iteration() {
            return Ok(IteratorRecord { subject: iterable, next: Value::int(0) });
        }
        IteratorRecord::by_look_up(vm, iterable)
    }

    fn by_look_up(vm: &mut Vm, iterable: Value) -> JsResult<IteratorRecord> {
        let method = iterable.iterator_method(vm, "is not iterable")?;
        IteratorRecord::from_method(vm, iterable, method)
    }

    #[inline]
    pub fn from_method(vm: &mut Vm, iterable: Value, method: Value) -> JsResult<IteratorRecord> {
        if iterable.downcast::<Array>(vm).is_some() && vm.is_plain_array_iteration(method) {
            return Ok(IteratorRecord { subject: iterable, next: Value::int(0) });
        }
        let iterator = iterable.call_iterator_method(vm, method)?;
        IteratorRecord::from_iterator(vm, iterator)
    }

    /// <https://tc39.es/ecma262/#sec-getiteratordirect>
    pub fn from_iterator(vm: &mut Vm, iterator: Value) -> JsResult<IteratorRecord> {
        let next = iterator.get(vm, atom::NEXT)?;
        // As a double it is just as little callable, and is not taken for an index.
        Ok(IteratorRecord { subject: iterator, next: next.as_int().map_or(next, |int| Value::double(int.into())) })
    }

    /// A record that is only good for closing `iterator`, made without reading its `next`.
    pub fn for_closing(iterator: Value) -> IteratorRecord {
        IteratorRecord { subject: iterator, next: Value::UNDEFINED }
    }

    /// For keeping a record in the heap.
    #[inline]
    pub fn to_values(self) -> [Value; 2] {
        [self.subject, self.next]
    }

    #[inline]
    pub fn from_values([subject, next]: [Value; 2]) -> IteratorRecord {
        IteratorRecord { subject, next }
    }

    /// The array, if this record walks one directly and has not started.
    #[inline]
    pub fn as_unread_array(&self) -> Option<Array> {
        (self.next == Value::int(0) && !self.subject.is_undefined()).then(|| self.subject.assume())
    }

    /// <https://tc39.es/ecma262/#sec-iteratorstepvalue>
    #[inline(always)]
    pub fn step(&mut self, vm: &mut Vm) -> JsResult<Option<Value>> {
        self.advance(vm, true)
    }

    /// <https://tc39.es/ecma262/#sec-iteratorstep>: whether there was another value.
    pub fn skip(&mut self, vm: &mut Vm) -> JsResult<bool> {
        self.advance(vm, false).map(|value| value.is_some())
    }

    #[inline(always)]
    fn advance(&mut self, vm: &mut Vm, reads_value: bool) -> JsResult<Option<Value>> {
        let subject = std::mem::replace(&mut self.subject, Value::UNDEFINED);
        let value = if subject.is_undefined() {
            None
        } else if self.next.is_int() {
            let (array, index): (Array, _) = (subject.assume(), self.next.payload());
            self.next = Value::int(index.wrapping_add(1) as i32);
            (index < array.length(vm)).then(|| array.get(vm, crate::PropertyKey::Index(index))).transpose()?
        } else if let Some(step) = self.native_step(vm) {
            step(vm, subject)?
        } else {
            let result = vm.call(self.next, subject, &[])?;
            let result = vm.check_iterator_result(result)?;
            let is_done = result.get(vm, atom::DONE)?.to_boolean(vm);
            (!is_done)
                .then(|| if reads_value { result.get(vm, atom::VALUE) } else { Ok(Value::UNDEFINED) })
                .transpose()?
        };
        Ok(value.inspect(|_| self.subject = subject))
    }

    #[inline(always)]
    fn native_step(&self, vm: &Vm) -> Option<crate::StepFn> {
        self.next.downcast::<Function>(vm)?.builtin(vm)?.step
    }

    /// Calls `return`, unless the iterator is done.
    #[inline(always)]
    pub fn close(&mut self, vm: &mut Vm) -> JsResult<()> {
        let open = *self;
        self.subject = Value::UNDEFINED;
        let is_moot = open.subject.is_undefined() || (open.next.is_int() && vm.has_plain_array_iteration());
        if is_moot { Ok(()) } else { open.call_return(vm) }
    }

    fn call_return(self, vm: &mut Vm) -> JsResult<()> {
        let mut iterator = self.subject;
        if self.next.is_int() {
            if vm.known(Known::ArrayIteratorPrototype).peek(vm, atom::RETURN) == Some(Value::UNDEFINED) {
                return Ok(());
            }
            // A script has given array iterators a `return`, which needs a real one as its `this`.
            iterator = (vm.options.library.create_array_iterator)(vm, iterator.assume(), self.next.payload()).into();
        }
        let Some(method) = iterator.get_method(vm, atom::RETURN)? else { return Ok(()) };
        let result = vm.call(method, iterator, &[])?;
        vm.check_iterator_result(result).map(|_| ())
    }

    /// Closes after `thrown`, and passes that exception on whatever `return` does.
    #[cold]
    pub fn close_after(&mut self, vm: &mut Vm, thrown: Throw) -> Throw {
        let Ok(Err(exception)) = vm.catch::<()>(Err(thrown)) else { return thrown };
        let closed = self.close(vm);
        vm.catch(closed).map_or(Throw, |_| vm.rethrow(exception))
    }

    /// Calls `visit` with each value, and closes the iterator if `visit` throws.
    #[inline]
    pub fn for_each(mut self, vm: &mut Vm, mut visit: impl FnMut(&mut Vm, Value) -> JsResult<()>) -> JsResult<()> {
        let native = self.native_step(vm).filter(|_| !self.subject.is_undefined());
        while let Some(value) = if let Some(step) = native { step(vm, self.subject)? } else { self.step(vm)? } {
            vm.poll().and_then(|()| visit(vm, value)).map_err(|thrown| self.close_after(vm, thrown))?;
        }
        Ok(())
    }

    /// Appends every value to an array that scripts have not seen.
    pub fn append_to(self, vm: &mut Vm, array: Array) -> JsResult<()> {
        let elements = self.as_unread_array().and_then(|source| source.fast_elements(vm));
        match elements.filter(|elements| !elements.has_holes(vm)) {
            Some(elements) => array.extend(vm, elements, 0, elements.len(vm)),
            None => self.for_each(vm, |vm, value| array.push(vm, value)),
        }
    }
}
