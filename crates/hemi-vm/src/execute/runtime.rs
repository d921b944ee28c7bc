//! The functions behind `CallRuntime`. [`Runtime`] documents their operands.

use super::{Activation, classes};
use crate::object::MappedArguments;
use crate::{
    Array, Coroutine, Descriptor, IteratorRecord, JsResult, Known, Module, Name, Object, PropertyKey, Symbol, Value,
    ValueArray, Vm, atom, symbol,
};
use hemi_bytecode::{ConstIdx, Constant, Reg, Runtime};

/// The steps of every async call are kept apart from the rest, whose many locals make a large frame.
#[inline(always)]
pub(super) fn call(vm: &mut Vm, at: Activation, function: Runtime, first: Reg) -> JsResult<Value> {
    let arg = |index| at.frame.nth(first, index);
    let coroutine = || arg(0).assume::<Coroutine>();
    match function {
        Runtime::CreateAsyncFunction => Ok(Coroutine::new_async(vm, at.frame.callee()).into()),
        Runtime::Await => coroutine().start_await(vm, arg(1)),
        Runtime::AsyncResolve => coroutine().finish_async(vm, Ok(arg(1))),
        _ => call_rare(vm, at, function, first),
    }
}

#[inline(never)]
fn call_rare(vm: &mut Vm, at: Activation, function: Runtime, first: Reg) -> JsResult<Value> {
    let arg = |index| at.frame.nth(first, index);
    let coroutine = || arg(0).assume::<Coroutine>();
    let done = |()| Value::UNDEFINED;
    match function {
        Runtime::DeclareGlobals => at.feedback.with_constant(vm, ConstIdx(arg(0).payload()), |vm, constant| {
            let Constant::Globals(declarations) = constant else { unreachable!("the operand is a list of globals") };
            vm.declare_globals(declarations).map(done)
        }),
        Runtime::InitGlobalFunction => {
            vm.init_global_function(arg(0).assume(), arg(1), arg(2) == Value::TRUE).map(done)
        }
        Runtime::InitGlobalLexical => {
            vm.init_global_lexical(arg(0).assume(), arg(1));
            Ok(Value::UNDEFINED)
        }
        Runtime::SetGlobalBlockFunction => vm.set_global_block_function(arg(0).assume(), arg(1)).map(done),
        Runtime::DeleteGlobal => vm.delete_global(arg(0).assume()).map(Value::from),
        Runtime::IsEval => Ok((arg(0) == vm.known(Known::Eval).into()).into()),
        Runtime::DirectEval => at.feedback.with_constant(vm, ConstIdx(arg(1).payload()), |vm, constant| {
            let Constant::EvalScope(visible) = constant else { unreachable!("the operand is an eval scope") };
            vm.eval(arg(0), Some(visible), at.scope())
        }),
        Runtime::CreateVariableObject => Ok(Object::with_prototype(vm, None).into()),
        Runtime::HasWithBinding => has_with_binding(vm, arg(0).assume(), arg(1).assume()).map(Value::from),

        Runtime::MapArguments => {
            let count = vm.entry_of(at.frame.callee()).with(|entry| entry.parameter_count).into();
            let slots = ValueArray::new(vm, count);
            (0..count).for_each(|index| slots.set(vm, index, arg(1 + index)));
            Ok(MappedArguments::new(vm, arg(0).assume(), at.get(Reg::CALLEE), at.scope(), slots).into())
        }
        Runtime::RestFromArguments => {
            let elements = arg(0).assume::<Object>().elements(vm);
            let start = arg(1).payload().min(elements.len(vm));
            Ok(Array::from_elements(vm, elements, start, elements.len(vm) - start).into())
        }

        Runtime::ToObject => arg(0).to_object(vm).map(Value::from),
        Runtime::ToPropertyKey => arg(0).to_property_key(vm).map(|key| key.to_compact_value(vm)),
        Runtime::RequireObjectCoercible if arg(0).is_nullish() => Err(vm.cannot_destructure(arg(0), None)),
        Runtime::RequireObjectCoercible => Ok(Value::UNDEFINED),
        Runtime::Delete => {
            let (object, key) = (arg(0).to_object(vm)?, arg(1).to_property_key(vm)?);
            if at.is_strict(vm) {
                object.delete_or_throw(vm, key).map(|()| Value::TRUE)
            } else {
                object.delete(vm, key).map(Value::from)
            }
        }
        Runtime::ArraySpread => IteratorRecord::new(vm, arg(1))?.append_to(vm, arg(0).assume()).map(done),
        Runtime::CopyProperties => copy_properties(vm, arg(0).assume(), arg(1)).map(done),
        Runtime::RestProperties => rest_properties(vm, arg(0), arg(1).assume()).map(Value::from),
        Runtime::SetLiteralPrototype if arg(1).is_object() || arg(1).is_null() => {
            arg(0).assume::<Object>().set_prototype_of(vm, arg(1).as_object()).map(|_| Value::UNDEFINED)
        }
        Runtime::SetLiteralPrototype => Ok(Value::UNDEFINED),

        Runtime::CreateClass => classes::create(vm, arg(0).assume(), arg(1)).map(Value::from),
        Runtime::DefineMethod => {
            classes::define_member(vm, arg(0), arg(1), Descriptor::of_value(arg(2)), false).map(done)
        }
        Runtime::DefineGetter | Runtime::DefineSetter => {
            let (get, set) =
                if function == Runtime::DefineGetter { (Some(arg(2)), None) } else { (None, Some(arg(2))) };
            let descriptor = Descriptor { get, set, ..Descriptor::default() };
            classes::define_member(vm, arg(0), arg(1), descriptor, arg(3) == Value::TRUE).map(done)
        }
        Runtime::SetFunctionName => {
            classes::set_function_name(vm, arg(0).assume(), arg(1), arg(2).assume()).map(|()| arg(0))
        }
        Runtime::CreatePrivateName => Ok(Symbol::new_private(vm, arg(0).assume()).into()),
        Runtime::GetSuper => {
            let (base, key) = classes::super_reference(vm, arg(0), arg(1))?;
            base.get_with_receiver(vm, key, arg(2))
        }
        Runtime::SetSuper => {
            let (base, key) = classes::super_reference(vm, arg(0), arg(1))?;
            let succeeded = base.set_with_receiver(vm, key, arg(3), arg(2))?;
            if succeeded || !at.is_strict(vm) { Ok(arg(3)) } else { Err(vm.failed_store(arg(2), key)) }
        }

        Runtime::ThrowTypeError => Err(vm.type_error_about("{}", arg(0))),
        Runtime::ThrowReferenceError => {
            let message = arg(0).describe(vm);
            Err(vm.reference_error(message))
        }
        Runtime::ThrowConstructorResult => Err(vm.in_caller_realm(|vm| match arg(0).is_hole() {
            true => vm.uninitialized(atom::THIS),
            false => vm.type_error("Derived constructors may only return object or undefined"),
        })),
        Runtime::CheckIteratorResult => vm.check_iterator_result(arg(0)).map(Value::from),
        Runtime::IteratorCloseQuietly => {
            let closed = at.with_iterator(first, |iterator| iterator.close(vm));
            vm.catch(closed).map(|_| Value::UNDEFINED)
        }
        Runtime::GetSyncIterator => arg(0).sync_iterator_object(vm),
        Runtime::GetAsyncIterator => arg(0).async_iterator_object(vm),

        Runtime::CreateGenerator => Coroutine::new_generator(vm, at.frame.callee()).map(Value::from),
        Runtime::CreateAsyncFunction | Runtime::Await | Runtime::AsyncResolve => call(vm, at, function, first),
        Runtime::AsyncReject => coroutine().finish_async(vm, Err(arg(1))),
        Runtime::YieldResult => {
            coroutine().yield_result(vm);
            Ok(arg(1))
        }
        Runtime::ResumeMode => Ok(Value::int(coroutine().mode(vm) as i32)),
        Runtime::ResumeValue => Ok(coroutine().sent(vm)),
        Runtime::DynamicImport => vm.import_dynamically(at.frame.callee(), arg(0), arg(1)).map(Value::from),
        Runtime::ImportMeta => arg(0).assume::<Module>().import_meta(vm).map(Value::from),
        Runtime::PublishExport => arg(0).assume::<Module>().publish(vm, arg(1).payload(), arg(2)).map(|()| arg(2)),

        Runtime::GetDisposeMethod => arg(0).dispose_method(vm, arg(1) == Value::TRUE),
        Runtime::SuppressError => Ok(vm.suppress_error(arg(0), arg(1)).into()),
    }
}

/// <https://tc39.es/ecma262/#sec-object-environment-records-hasbinding-n>
fn has_with_binding(vm: &mut Vm, object: Object, name: Name) -> JsResult<bool> {
    if !object.has_property(vm, name)? {
        return Ok(false);
    }
    let unscopables = object.get(vm, symbol::UNSCOPABLES)?;
    Ok(!unscopables.is_object() || !unscopables.get(vm, name)?.to_boolean(vm))
}

/// <https://tc39.es/ecma262/#sec-copydataproperties>
fn copy_properties(vm: &mut Vm, target: Object, source: Value) -> JsResult<()> {
    if source.is_nullish() {
        return Ok(());
    }
    let source = source.to_object(vm)?;
    target.copy_properties(vm, source, |vm, key, value| target.create_data_property(vm, key, value))
}

fn rest_properties(vm: &mut Vm, source: Value, excluded: Array) -> JsResult<Object> {
    for index in 0..excluded.length(vm) {
        let key = excluded.elements(vm).get(vm, index).to_property_key(vm)?;
        excluded.elements(vm).set(vm, index, key.to_compact_value(vm));
    }
    let rest = Object::new(vm);
    let is_wanted = |vm: &Vm, key| excluded.elements(vm).iter(vm).all(|it| PropertyKey::from_compact_value(it) != key);
    let define = |vm: &mut Vm, key, value| rest.create_data_property(vm, key, value);
    source.to_object(vm)?.for_each_enumerable(vm, is_wanted, define).map(|()| rest)
}
