//! Rust closures as JavaScript functions.

use crate::handles::Owner;
use crate::platform::Contained;
use crate::{Error, FromJs, HandleScope, IntoJs, Local};
use hemi_vm::{Args, Builtin, Descriptor, Function, HostId, JsResult, Value, Vm, atom};
use std::marker::PhantomData;
use std::sync::Arc;

/// What a native function was called with.
pub struct Arguments<'a> {
    pub(crate) args: Args,
    owner: &'a Owner,
    not_send: PhantomData<*const ()>,
}

impl Arguments<'_> {
    #[inline]
    pub fn len(&self) -> usize {
        self.args.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.args.is_empty()
    }

    /// `undefined` beyond the last.
    #[inline]
    pub fn get<'s>(&self, scope: &mut HandleScope<'s>, index: usize) -> Local<'s> {
        self.owner.check(scope.owner);
        scope.local(self.args.get(index))
    }

    /// An argument as a Rust value. The error says which argument is wrong.
    #[inline(always)]
    pub fn parse<'s, T: FromJs<'s>>(&self, scope: &mut HandleScope<'s>, index: usize) -> Result<T, Error> {
        let value = self.get(scope, index);
        T::from_js(scope, value).map_err(|error| error.within("argument", index + 1))
    }

    #[inline]
    pub fn this<'s>(&self, scope: &mut HandleScope<'s>) -> Local<'s> {
        self.owner.check(scope.owner);
        scope.local(self.args.this())
    }
}

struct HostFunction<F> {
    owner: Arc<Owner>,
    callback: Contained<F>,
}

/// One for each type of closure, which is then inlined here with its conversions.
fn call_host<F>(vm: &mut Vm, args: Args) -> JsResult<Value>
where
    F: for<'s> Fn(&mut HandleScope<'s>, &Arguments<'_>) -> Result<Local<'s>, Error> + 'static,
{
    let call = |vm: &mut Vm, HostFunction { owner, callback }: &HostFunction<F>| {
        let arguments = Arguments { args, owner, not_send: PhantomData };
        HandleScope::call_host(vm, owner, |scope| (**callback)(scope, &arguments))
    };
    let id = HostId(args.captured(vm, 0).payload());
    Vm::lend_host(vm, |vm| vm, id, call).expect("a function keeps its closure")
}

/// A closure with up to eight [`FromJs`] parameters, which may follow a `&mut HandleScope`. `Signature` only tells the
/// implementations apart.
pub trait TypedFn<Signature>: Send + 'static {
    type Output;
    const LENGTH: u8;

    fn call(&self, scope: &mut HandleScope<'_>, args: &Arguments<'_>) -> Result<Self::Output, Error>;
}

/// A tuple of up to eight [`IntoJs`] values.
pub trait IntoArguments {
    fn into_arguments<'s>(self, scope: &mut HandleScope<'s>) -> Result<impl AsRef<[Local<'s>]> + use<'s, Self>, Error>;
}

macro_rules! signatures {
    ($($length:literal: $($name:ident $index:tt)*;)*) => {$(
        impl<Body, R, $($name: for<'s> FromJs<'s>),*> TypedFn<fn($($name),*)> for Body
        where
            Body: Fn($($name),*) -> R + Send + 'static,
        {
            type Output = R;
            const LENGTH: u8 = $length;

            #[inline(always)]
            fn call(&self, _scope: &mut HandleScope<'_>, _args: &Arguments<'_>) -> Result<R, Error> {
                Ok(self($(_args.parse(_scope, $index)?),*))
            }
        }

        impl<Body, R, $($name: for<'s> FromJs<'s>),*> TypedFn<(HandleScope<'static>, fn($($name),*))> for Body
        where
            Body: Fn(&mut HandleScope<'_>, $($name),*) -> R + Send + 'static,
        {
            type Output = R;
            const LENGTH: u8 = $length;

            #[inline(always)]
            fn call(&self, scope: &mut HandleScope<'_>, _args: &Arguments<'_>) -> Result<R, Error> {
                let _parsed: ($($name,)*) = ($(_args.parse(scope, $index)?,)*);
                Ok(self(scope, $(_parsed.$index),*))
            }
        }

        impl<$($name: IntoJs),*> IntoArguments for ($($name,)*) {
            #[inline(always)]
            fn into_arguments<'s>(
                self,
                _scope: &mut HandleScope<'s>,
            ) -> Result<impl AsRef<[Local<'s>]> + use<'s, $($name),*>, Error> {
                let locals: [Local<'s>; $length] = [$(self.$index.into_js(_scope)?),*];
                Ok(locals)
            }
        }
    )*};
}

signatures! {
    0: ;
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
    7: A 0 B 1 C 2 D 3 E 4 F 5 G 6;
    8: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7;
}

impl<'s> HandleScope<'s> {
    /// A function that runs `callback`. An `Err` is thrown in the script. A panic ends the script, and the isolate
    /// runs no more.
    pub fn function<F>(&mut self, name: &str, callback: F) -> Local<'s>
    where
        F: for<'c> Fn(&mut HandleScope<'c>, &Arguments<'_>) -> Result<Local<'c>, Error> + Send + 'static,
    {
        self.native::<F, false>(name, 0, callback)
    }

    /// A function that converts its arguments to `body`'s parameter types, and throws a `TypeError` if it cannot.
    ///
    /// ```
    /// # let mut isolate = hemi::Isolate::new(Default::default())?;
    /// # let context = hemi::Context::new(&mut isolate);
    /// # isolate.scope(&context, |scope| {
    /// let repeat = scope.typed_function("repeat", |text: String, times: Option<usize>| text.repeat(times.unwrap_or(2)));
    /// scope.global().set(scope, "repeat", repeat)?;
    /// assert_eq!(scope.eval::<String>("repeat('ab')")?, "abab");
    /// # Ok::<_, hemi::Error>(()) })?;
    /// # Ok::<_, hemi::Error>(())
    /// ```
    pub fn typed_function<F: TypedFn<S, Output: IntoJs>, S>(&mut self, name: &str, body: F) -> Local<'s> {
        self.native::<_, false>(name, F::LENGTH, move |scope, args| body.call(scope, args)?.into_js(scope))
    }

    pub(crate) fn native<F, const CONSTRUCTS: bool>(&mut self, name: &str, length: u8, callback: F) -> Local<'s>
    where
        F: for<'c> Fn(&mut HandleScope<'c>, &Arguments<'_>) -> Result<Local<'c>, Error> + Send + 'static,
    {
        let builtin = &const {
            let builtin = Builtin::new("", 0, call_host::<F>);
            if CONSTRUCTS { builtin.constructor() } else { builtin }
        };
        let function = Function::native(self.vm, builtin, &[Value::UNDEFINED]);
        let host = HostFunction { owner: self.owner.clone(), callback: Contained::new(callback) };
        let id = self.vm.attach(function, host, size_of::<F>());
        self.finish_function(function, id, name, length)
    }

    fn finish_function(&mut self, function: Function, id: HostId, name: &str, length: u8) -> Local<'s> {
        function.set_captured(self.vm, 0, id.0.into());
        for (key, value) in [(atom::LENGTH, length.into()), (atom::NAME, self.vm.string(name).into())] {
            function.define_or_throw(self.vm, key, Descriptor::of_value(value)).expect("they are configurable");
        }
        self.local(function)
    }
}
