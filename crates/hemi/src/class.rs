//! Rust structs as JavaScript classes.

use crate::convert::mismatch;
use crate::handles::Owner;
use crate::platform::{Contained, contain};
use crate::{Arguments, Error, Global, HandleScope, Key, Local};
use hemi_vm::{Attributes, Descriptor, HostId, HostObject, Kind, Known, Object, Shape, Vm};
use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

/// A type whose values can live inside JavaScript objects. [`class`](macro@crate::class) implements it.
pub trait Class: Sized + Send + 'static {
    const NAME: &'static str;
    /// Whether [`Class::trace`] reports anything.
    const IS_TRACED: bool = false;

    /// The body of `new`.
    fn construct(_scope: &mut HandleScope<'_>, _args: &Arguments<'_>) -> Result<Self, Error> {
        Err(Error::Type(format!("{} cannot be constructed by scripts", Self::NAME)))
    }

    /// Adds the members, once in each context.
    fn define(members: &mut Members<'_, '_>) -> Result<(), Error>;

    /// See [`Trace`].
    fn trace(&self, _visitor: &mut Visitor<'_>) {}

    /// What a new instance counts toward the heap limit.
    fn size(&self) -> usize {
        size_of::<Self>()
    }
}

/// Reports the [`Global`]s in a field of a [`Class`]. They then keep their values alive only while the instance is
/// alive, so a cycle through it can be collected.
///
/// No mistake here is unsafe. A handle that is left out can leak, and one that is reported but outlives the instance
/// may read as `undefined`.
pub trait Trace {
    fn trace(&self, visitor: &mut Visitor<'_>);
}

/// To be passed on to the [`Trace`] of each field.
pub struct Visitor<'a> {
    owner: &'a Arc<Owner>,
    visit: &'a mut dyn FnMut(u32),
}

impl Trace for Global {
    fn trace(&self, visitor: &mut Visitor<'_>) {
        if self.belongs_to(visitor.owner) {
            (visitor.visit)(self.slot);
        }
    }
}

macro_rules! trace_collections {
    ($([$($parameter:ident)*] $type:ty: $items:ident;)*) => {$(
        impl<$($parameter,)* T: Trace> Trace for $type {
            fn trace(&self, visitor: &mut Visitor<'_>) {
                self.$items().for_each(|item| item.trace(visitor));
            }
        }
    )*};
}

trace_collections! {
    [] Option<T>: iter;
    [] Vec<T>: iter;
    [] VecDeque<T>: iter;
    [K] BTreeMap<K, T>: values;
    [K S] HashMap<K, T, S>: values;
}

struct Instance<T> {
    owner: Arc<Owner>,
    value: Contained<RefCell<T>>,
}

/// While a method has the value mutably, its handles are ordinary roots.
fn edges<T: Class>(data: &dyn Any, visit: &mut dyn FnMut(u32)) {
    if let Some(Instance::<T> { owner, value }) = data.downcast_ref()
        && let Ok(value) = value.try_borrow()
    {
        contain(|| value.trace(&mut Visitor { owner, visit }));
    }
}

/// A class whose members are being defined.
pub struct Members<'a, 's> {
    scope: &'a mut HandleScope<'s>,
    constructor: Local<'s>,
    prototype: Local<'s>,
}

/// Where a function goes in a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Method,
    Getter,
    Setter,
    Static,
}

impl Members<'_, '_> {
    pub fn add<F>(&mut self, kind: MemberKind, name: &str, length: u8, callback: F) -> Result<(), Error>
    where
        F: for<'c> Fn(&mut HandleScope<'c>, &Arguments<'_>) -> Result<Local<'c>, Error> + Send + 'static,
    {
        let function = self.scope.native::<F, false>(name, length, callback);
        match kind {
            MemberKind::Method => self.prototype.define_hidden(self.scope, name, function),
            MemberKind::Getter => self.prototype.define_accessor(self.scope, name, Some(function), None),
            MemberKind::Setter => self.prototype.define_accessor(self.scope, name, None, Some(function)),
            MemberKind::Static => self.constructor.define_hidden(self.scope, name, function),
        }
    }
}

/// A class's slots in a context.
const CONSTRUCTOR: u32 = 0;
const PROTOTYPE: u32 = 1;

fn construct<'s, T: Class>(scope: &mut HandleScope<'s>, args: &Arguments<'_>) -> Result<Local<'s>, Error> {
    let without_new = || Error::Type(format!("Class constructor {} cannot be invoked without 'new'", T::NAME));
    let new_target = args.args.new_target().ok_or_else(without_new)?;
    let prototype = scope.attempt(|vm| vm.prototype_from_constructor(new_target, Known::ObjectPrototype))?;
    let value = T::construct(scope, args)?;
    scope.wrap(prototype, value)
}

impl<'s> HandleScope<'s> {
    /// The constructor of `T`, of which each context has one. Scripts can extend it.
    pub fn class<T: Class>(&mut self) -> Result<Local<'s>, Error> {
        let constructor = self.class_slot::<T>(CONSTRUCTOR)?;
        Ok(self.local(constructor))
    }

    /// An object that owns `value`, which is dropped when the object is collected or the isolate ends.
    pub fn instance<T: Class>(&mut self, value: T) -> Result<Local<'s>, Error> {
        let prototype = self.class_slot::<T>(PROTOTYPE)?;
        self.wrap(prototype, value)
    }

    fn class_slot<T: Class>(&mut self, index: u32) -> Result<Object, Error> {
        let slots = self.context_slots::<T>(2);
        if slots.get(self.vm, index).is_hole() {
            let (constructor, prototype) = (self.native::<_, true>(T::NAME, 0, construct::<T>), self.object());
            let descriptor = Descriptor::data(self.value(prototype), Attributes::empty());
            constructor.define(self, Key::Name("prototype"), descriptor)?;
            prototype.define_hidden(self, "constructor", constructor)?;
            T::define(&mut Members { scope: self, constructor, prototype })?;
            for (index, object) in [(CONSTRUCTOR, constructor), (PROTOTYPE, prototype)] {
                let object = self.value(object);
                slots.set(self.vm, index, object);
            }
        }
        Ok(slots.get(self.vm, index).assume())
    }

    fn wrap<T: Class>(&mut self, prototype: Object, value: T) -> Result<Local<'s>, Error> {
        use hemi_vm::Class as _;
        let size = value.size();
        self.attempt(|vm| vm.reserve(size))?;
        let shape = Shape::root(self.vm, Some(prototype), Kind::Host, HostObject::SIZE, 0);
        let object: HostObject = Object::with_shape(self.vm, shape).downcast(self.vm).expect("the shape's kind");
        let instance = Instance { owner: self.owner.clone(), value: Contained::new(RefCell::new(value)) };
        let id = self.vm.attach(object, instance, size);
        object.set_data(self.vm, id.0);
        if T::IS_TRACED {
            self.vm.trace_host(id, edges::<T>);
        }
        Ok(self.local(object))
    }
}

#[cold]
fn in_use<T: Class>() -> Error {
    Error::Type(format!("this {} is in use by a call that has not returned", T::NAME))
}

impl Local<'_> {
    /// Lends `body` the `T` inside this object. Fails if there is none, or if it is lent mutably.
    #[inline]
    pub fn with_instance<'s, T: Class, R>(
        self,
        scope: &mut HandleScope<'s>,
        body: impl FnOnce(&mut HandleScope<'s>, &T) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.with_cell(scope, |scope, cell| body(scope, &*cell.try_borrow().map_err(|_| in_use::<T>())?))
    }

    /// [`Local::with_instance`], mutably. Fails if the value is lent at all.
    #[inline]
    pub fn with_instance_mut<'s, T: Class, R>(
        self,
        scope: &mut HandleScope<'s>,
        body: impl FnOnce(&mut HandleScope<'s>, &mut T) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.with_cell(scope, |scope, cell| body(scope, &mut *cell.try_borrow_mut().map_err(|_| in_use::<T>())?))
    }

    #[inline(always)]
    fn with_cell<'s, T: Class, R>(
        self,
        scope: &mut HandleScope<'s>,
        body: impl FnOnce(&mut HandleScope<'s>, &RefCell<T>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let value = scope.value(self);
        let id = value.downcast::<HostObject>(scope.vm).map(|object| HostId(object.data(scope.vm)));
        let lend = |scope: &mut HandleScope<'s>, instance: &Instance<T>| body(scope, &instance.value);
        id.and_then(|id| Vm::lend_host(scope, |scope| scope.vm, id, lend))
            .unwrap_or_else(|| Err(mismatch(scope.vm, &format!("an instance of {}", T::NAME), value)))
    }
}
