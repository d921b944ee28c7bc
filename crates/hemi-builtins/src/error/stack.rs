//! The `stack` accessor of errors, and the call sites that `Error.prepareStackTrace` is given:
//! <https://v8.dev/docs/stack-trace-api>.

use hemi_base::TextBuf;
use hemi_vm::spec::{ObjectSpec, Property, known, method};
use hemi_vm::{
    Args, Array, Builtin, CallSite, JsResult, JsString, Kind, Known, Location, Object, Stack, Trace, Value, ValueArray,
    Vm, object_class,
};

pub static STACK_GETTER: ObjectSpec = ObjectSpec::function(Builtin::new("", 0, get_stack), &[]);
pub static STACK_SETTER: ObjectSpec = ObjectSpec::function(Builtin::new("", 1, set_stack), &[]);

fn find_stack(vm: &mut Vm, args: Args) -> Option<(Object, Stack)> {
    args.this().as_object()?.find_stack(vm)
}

fn get_stack(vm: &mut Vm, args: Args) -> JsResult<Value> {
    match find_stack(vm, args) {
        None => Ok(Value::UNDEFINED),
        Some((_, Stack::Value(value))) => Ok(value),
        Some((error, Stack::Captured(trace))) => {
            format(vm, error, trace).inspect(|&formatted| error.set_stack(vm, Stack::Value(formatted)))
        }
    }
}

fn set_stack(vm: &mut Vm, args: Args) -> JsResult<Value> {
    find_stack(vm, args).inspect(|(holder, _)| holder.set_stack(vm, Stack::Value(args.get(0))));
    Ok(Value::UNDEFINED)
}

/// Whether `Error.prepareStackTrace` is running. The stacks that it reads get the usual format.
#[derive(Default)]
struct IsPreparing(bool);

fn format(vm: &mut Vm, error: Object, trace: Trace) -> JsResult<Value> {
    let (constructor, key) = (vm.known(Known::Error), vm.name("prepareStackTrace"));
    let prepare = constructor.get(vm, key)?;
    if !prepare.is_callable(vm) || vm.extension::<IsPreparing>().0 {
        let mut text = TextBuf::from(super::describe(vm, error)?.to_text(vm));
        trace.write(vm, &mut text);
        return JsString::new(vm, text.as_text()).map(Value::from);
    }
    let sites = Array::new(vm);
    for index in 0..trace.len(vm) {
        let (site, words): (Site, _) = (vm.create(Known::CallSitePrototype), trace.get(vm, index).to_words());
        let words = ValueArray::from_slice(vm, &words);
        site.set_words(vm, words);
        sites.push(vm, site)?;
    }
    vm.extension::<IsPreparing>().0 = true;
    let result = vm.call(prepare, constructor.into(), &[error.into(), sites.into()]);
    vm.extension::<IsPreparing>().0 = false;
    result
}

object_class! {
    struct Site: Kind::CallSite {
        words, set_words: ValueArray;
    }
}

pub static CALL_SITE: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("CallSite", 0, |vm, _| Err(vm.type_error("Only the engine can make a CallSite"))),
    Known::CallSitePrototype,
    &[],
);

macro_rules! queries {
    (|$vm:ident, $site:ident| $($name:literal => $body:expr,)*) => {
        &[known("constructor", Known::CallSite), method("isNative", 0, |_, _| Ok(Value::FALSE)), $(method($name, 0, |$vm, args| {
            let $site = this_site($vm, args, $name)?;
            Ok($body.into_value($vm))
        })),*]
    };
}

static QUERIES: &[Property] = queries! { |vm, site|
    "getColumnNumber" => location(vm, site).map(|at| at.column),
    "getEnclosingColumnNumber" => enclosing_location(vm, site).map(|at| at.column),
    "getEnclosingLineNumber" => enclosing_location(vm, site).map(|at| at.line),
    "getEvalOrigin" => site.eval_origin(vm).map_or(Value::UNDEFINED, |origin| origin.into_value(vm)),
    "getFileName" => file_name(vm, site),
    "getFunction" => site.function_and_this(vm).map_or(Value::UNDEFINED, |(function, _)| function.into()),
    "getFunctionName" => site.function_name(vm),
    "getLineNumber" => location(vm, site).map(|at| at.line),
    "getMethodName" => site.method_name(vm),
    "getPosition" => site.place(vm).map_or(0, |place| place.source.units_before(place.offset)),
    "getPromiseIndex" => site.promise_index(),
    "getScriptNameOrSourceURL" => file_name(vm, site),
    "getThis" => site.function_and_this(vm).map_or(Value::UNDEFINED, |(_, this)| this),
    "getTypeName" => site.type_name(vm),
    "isAsync" => site.is_async(),
    "isConstructor" => site.is_constructor(),
    "isEval" => site.eval_origin(vm).is_some(),
    "isPromiseAll" => site.promise_index().is_some() && site.function_name(vm).as_deref() == Some("all"),
    "isToplevel" => site.is_top_level(vm),
    "toString" => site.describe(vm),
};

pub static CALL_SITE_PROTOTYPE: ObjectSpec = ObjectSpec::object(QUERIES);

fn this_site(vm: &mut Vm, args: Args, method: &str) -> JsResult<CallSite> {
    let site = args.this().downcast::<Site>(vm);
    let site = site.ok_or_else(|| vm.incompatible_receiver(&format!("CallSite.prototype.{method}"), args.this()))?;
    Ok(CallSite::from_words(std::array::from_fn(|index| site.words(vm).get(vm, index as u32))))
}

fn location(vm: &Vm, site: CallSite) -> Option<Location> {
    site.place(vm).map(|place| place.source.locate(place.offset))
}

fn enclosing_location(vm: &Vm, site: CallSite) -> Option<Location> {
    site.definition(vm).map(|(source, span)| source.locate(span.start))
}

/// `null` for a builtin, and `undefined` for the code of `eval`.
fn file_name(vm: &mut Vm, site: CallSite) -> Value {
    match site.place(vm) {
        Some(place) if place.source.eval_origin().is_some() => Value::UNDEFINED,
        place => place.map(|place| place.source.name().to_owned()).into_value(vm),
    }
}

/// What a query answers with. `None` is `null`.
trait Answer {
    fn into_value(self, vm: &mut Vm) -> Value;
}

impl<T: Answer> Answer for Option<T> {
    fn into_value(self, vm: &mut Vm) -> Value {
        self.map_or(Value::NULL, |answer| answer.into_value(vm))
    }
}

impl Answer for String {
    fn into_value(self, vm: &mut Vm) -> Value {
        vm.string(&self).into()
    }
}

macro_rules! plain_answers {
    ($($type:ty)*) => {$(
        impl Answer for $type {
            fn into_value(self, _: &mut Vm) -> Value {
                self.into()
            }
        }
    )*};
}

plain_answers!(Value bool u32);
