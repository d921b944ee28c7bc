//! What Intl's constructors have in common.
//!
//! A service is made in two steps. Reading the options can run scripts, so it happens every time. Building the service
//! from them loads locale data and cannot be observed, so each isolate keeps its most recent ones: `toLocaleString` in
//! a loop builds one formatter, whatever its arguments.

use super::recent::Recent;
use super::record::Record;
use super::resolve::{Match, Resolved, best_available};
use super::tag::to_locale_list;
use crate::instance::{Instance, State, require_new, state_of, this, wrong_receiver};
use crate::options::Options;
use crate::to_js::ToJs;
use hemi_vm::spec::{ObjectSpec, computed};
use hemi_vm::{Args, Attributes, Builtin, Descriptor, Function, JsResult, Known, Name, Symbol, Value, Vm};
use std::sync::Arc;

/// Declared by [`service!`].
pub trait Class {
    const NAME: &'static str;
    const CONSTRUCTOR: Known;
    const PROTOTYPE: Known;
}

pub trait Service: Class + Sized + Send + Sync + 'static {
    type Settings: Clone + PartialEq + Send;
    const CALL: Call = Call::Throws;

    fn read(vm: &mut Vm, options: Value) -> JsResult<Self::Settings>;

    fn build(locale: Resolved, settings: Self::Settings) -> Self;

    fn locale(&self) -> &Resolved;

    /// The properties of `resolvedOptions` after `locale`.
    fn describe<'a>(&self, record: Record<'a>) -> Record<'a>;
}

/// What a constructor does without `new`.
#[derive(PartialEq)]
pub enum Call {
    Throws,
    Constructs,
    /// As in the first edition of ECMA-402, it also initializes a `this` that inherits from its prototype.
    Initializes,
}

impl<T: Service> State for Arc<T> {
    const NAME: &'static str = T::NAME;
    const PROTOTYPE: Known = T::PROTOTYPE;

    fn bytes(&self) -> usize {
        // Only its first object pays for a service. The cache has the other reference.
        if Arc::strong_count(self) > 2 { 0 } else { size_of::<T>() + 4096 }
    }
}

/// Declares `CONSTRUCTOR` and `PROTOTYPE` for a type that implements [`Service`].
macro_rules! service {
    ($type:ident, $prototype:ident, length: $length:literal, methods: [$($method:expr),* $(,)?] $(,)?) => {
        impl $crate::intl::service::Class for $type {
            const NAME: &'static str = concat!("Intl.", stringify!($type));
            const CONSTRUCTOR: hemi_vm::Known = hemi_vm::Known::$type;
            const PROTOTYPE: hemi_vm::Known = hemi_vm::Known::$prototype;
        }

        pub static CONSTRUCTOR: hemi_vm::spec::ObjectSpec = hemi_vm::spec::ObjectSpec::constructor(
            hemi_vm::Builtin::new(stringify!($type), $length, $crate::intl::service::construct::<$type>),
            hemi_vm::Known::$prototype,
            &[hemi_vm::spec::method("supportedLocalesOf", 1, $crate::intl::service::supported_locales_of)],
        );

        pub static PROTOTYPE: hemi_vm::spec::ObjectSpec = hemi_vm::spec::ObjectSpec::object(&[
            hemi_vm::spec::known("constructor", hemi_vm::Known::$type),
            hemi_vm::spec::method("resolvedOptions", 0, $crate::intl::service::resolved_options::<$type>),
            $($method,)*
            hemi_vm::spec::to_string_tag(<$type as $crate::intl::service::Class>::NAME),
        ]);
    };
}

pub fn cached<T: Service>(vm: &mut Vm, locale: Match, settings: T::Settings) -> Arc<T> {
    let (recent, key) = (vm.extension::<Recent<(Match, T::Settings), Arc<T>>>(), (locale, settings));
    recent.get(&key).unwrap_or_else(|| recent.insert(key.clone(), Arc::new(T::build(Resolved::new(key.0), key.1))))
}

/// The service for a `locales` argument at `first` and the `options` after it.
pub fn from_arguments<T: Service>(vm: &mut Vm, args: Args, first: usize) -> JsResult<Arc<T>> {
    let (locale, settings) = (Match::new(vm, args.get(first))?, T::read(vm, args.get(first + 1))?);
    Ok(cached(vm, locale, settings))
}

pub fn construct<T: Service>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let new_target = match T::CALL {
        Call::Throws => require_new::<Arc<T>>(vm, args)?,
        _ => args.new_target().unwrap_or(*args.callee()),
    };
    let service = Instance::construct(vm, new_target, |vm| from_arguments::<T>(vm, args, 0))?;
    if args.new_target().is_none() && is_legacy_receiver::<T>(vm, args.this())? {
        let (this, symbol) = (args.this().to_object(vm)?, fallback_symbol(vm)?);
        this.define_or_throw(vm, symbol, Descriptor::data(service, Attributes::empty()))?;
        return Ok(args.this());
    }
    Ok(service)
}

pub static FALLBACK: ObjectSpec = ObjectSpec::object(&[computed("symbol", |vm| {
    let description = vm.string("IntlLegacyConstructedSymbol");
    Symbol::new(vm, Some(description)).into()
})]);

fn fallback_symbol(vm: &mut Vm) -> JsResult<Name> {
    Ok(vm.known(Known::IntlFallback).get(vm, hemi_vm::atom::SYMBOL)?.assume::<Symbol>().into())
}

fn is_legacy_receiver<T: Service>(vm: &mut Vm, this: Value) -> JsResult<bool> {
    let constructor = vm.known(T::CONSTRUCTOR).into();
    Ok(T::CALL == Call::Initializes && this.ordinary_instance_of(vm, constructor)?)
}

/// <https://tc39.es/ecma402/#sec-unwrapnumberformat>, and the check of the brand.
fn unwrap<T: Service>(vm: &mut Vm, args: Args) -> JsResult<(Instance, Arc<T>)> {
    let mut this = args.this();
    if state_of::<Arc<T>>(vm, this).is_none() && is_legacy_receiver::<T>(vm, this)? {
        let symbol = fallback_symbol(vm)?;
        this = this.get(vm, symbol)?;
    }
    this.downcast(vm).zip(state_of(vm, this)).ok_or_else(|| wrong_receiver(vm, args, T::NAME))
}

pub fn receiver<T: Service>(vm: &mut Vm, args: Args) -> JsResult<Arc<T>> {
    this(vm, args)
}

/// The getter of `format` or `compare`. The function finds its service with [`bound_service`].
pub fn bound_function<T: Service>(vm: &mut Vm, args: Args, builtin: &'static Builtin) -> JsResult<Value> {
    let (instance, _) = unwrap::<T>(vm, args)?;
    if instance.companion(vm).is_hole() {
        let function = Function::native(vm, builtin, &[instance.into()]);
        instance.set_companion(vm, function.into());
    }
    Ok(instance.companion(vm))
}

pub fn bound_service<T: Service>(vm: &Vm, args: Args) -> Arc<T> {
    state_of(vm, args.captured(vm, 0)).expect("bound to an object of this class")
}

pub fn resolved_options<T: Service>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (_, service) = unwrap::<T>(vm, args)?;
    service.describe(Record::new(vm).with("locale", service.locale().locale.to_string())).finish()
}

/// <https://tc39.es/ecma402/#sec-filterlocales>
pub fn supported_locales_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let requested = to_locale_list(vm, args.get(0))?;
    Options::coerce(vm, args.get(1))?.matcher(vm)?;
    let supported = requested.iter().filter(|locale| best_available(&locale.id).is_some());
    supported.map(ToString::to_string).collect::<Vec<_>>().to_js(vm)
}
