//! The standard library, as static tables that the VM turns into objects on first use.
//!
//! A builtin reads like its algorithm in the specification. A fast path is a separate, named function that says why
//! no script can tell the difference. Builtins that take a callback are JavaScript, in a `.js` file beside the table.

#[macro_use]
mod slot_enum;

mod array;
mod array_buffer;
mod atomics;
mod bigint;
mod boolean;
mod collections;
mod data_view;
pub mod date;
mod disposable_stack;
mod error;
mod function;
mod generator;
mod global;
mod iterator;
mod json;
mod math;
mod number;
mod object;
mod promise;
mod proxy;
mod reflect;
mod regexp;
pub mod string;
mod symbol;
mod typed_array;
mod weak_ref;

use hemi_vm::Known;
use hemi_vm::spec::{Library, ObjectSpec};

pub static LIBRARY: Library = Library {
    object: spec_of,
    globals: global::GLOBALS,
    create_regexp: regexp::create_literal,
    copy_regexp: regexp::copy_literal,
    combinator_element: promise::combinator_element,
    create_array_iterator: array::values_from,
};

fn spec_of(id: Known) -> &'static ObjectSpec {
    match id {
        Known::Object => &object::OBJECT,
        Known::ObjectPrototype => &object::OBJECT_PROTOTYPE,
        Known::Function => &function::FUNCTION,
        Known::FunctionPrototype => &function::FUNCTION_PROTOTYPE,
        Known::ThrowTypeError => &function::THROW_TYPE_ERROR,
        Known::Eval => &global::EVAL,
        Known::ParseInt => &global::PARSE_INT,
        Known::ParseFloat => &global::PARSE_FLOAT,
        Known::Reflect => &reflect::REFLECT,
        Known::Proxy => &proxy::PROXY,
        Known::Math => &math::MATH,
        Known::Json => &json::JSON,
        Known::Boolean => &boolean::BOOLEAN,
        Known::BooleanPrototype => &boolean::BOOLEAN_PROTOTYPE,
        Known::Number => &number::NUMBER,
        Known::NumberPrototype => &number::NUMBER_PROTOTYPE,
        Known::BigInt => &bigint::BIGINT,
        Known::BigIntPrototype => &bigint::BIGINT_PROTOTYPE,
        Known::Symbol => &symbol::SYMBOL,
        Known::SymbolPrototype => &symbol::SYMBOL_PROTOTYPE,
        Known::Date => &date::DATE,
        Known::DatePrototype => &date::DATE_PROTOTYPE,
        Known::Error => &error::ERROR,
        Known::ErrorPrototype => &error::ERROR_PROTOTYPE,
        Known::EvalError => &error::EVAL_ERROR,
        Known::EvalErrorPrototype => &error::EVAL_ERROR_PROTOTYPE,
        Known::RangeError => &error::RANGE_ERROR,
        Known::RangeErrorPrototype => &error::RANGE_ERROR_PROTOTYPE,
        Known::ReferenceError => &error::REFERENCE_ERROR,
        Known::ReferenceErrorPrototype => &error::REFERENCE_ERROR_PROTOTYPE,
        Known::SyntaxError => &error::SYNTAX_ERROR,
        Known::SyntaxErrorPrototype => &error::SYNTAX_ERROR_PROTOTYPE,
        Known::TypeError => &error::TYPE_ERROR,
        Known::TypeErrorPrototype => &error::TYPE_ERROR_PROTOTYPE,
        Known::UriError => &error::URI_ERROR,
        Known::UriErrorPrototype => &error::URI_ERROR_PROTOTYPE,
        Known::AggregateError => &error::AGGREGATE_ERROR,
        Known::AggregateErrorPrototype => &error::AGGREGATE_ERROR_PROTOTYPE,
        Known::SuppressedError => &error::SUPPRESSED_ERROR,
        Known::SuppressedErrorPrototype => &error::SUPPRESSED_ERROR_PROTOTYPE,
        Known::StackGetter => &error::STACK_GETTER,
        Known::StackSetter => &error::STACK_SETTER,
        Known::CallSite => &error::CALL_SITE,
        Known::CallSitePrototype => &error::CALL_SITE_PROTOTYPE,
        Known::DisposableStack => &disposable_stack::DISPOSABLE_STACK,
        Known::DisposableStackPrototype => &disposable_stack::DISPOSABLE_STACK_PROTOTYPE,
        Known::AsyncDisposableStack => &disposable_stack::ASYNC_DISPOSABLE_STACK,
        Known::AsyncDisposableStackPrototype => &disposable_stack::ASYNC_DISPOSABLE_STACK_PROTOTYPE,
        Known::String => &string::STRING,
        Known::StringPrototype => &string::STRING_PROTOTYPE,
        Known::StringIteratorPrototype => &string::STRING_ITERATOR_PROTOTYPE,
        Known::RegExp => &regexp::REGEXP,
        Known::RegExpPrototype => &regexp::REGEXP_PROTOTYPE,
        Known::RegExpStringIteratorPrototype => &regexp::REGEXP_STRING_ITERATOR_PROTOTYPE,
        Known::Array => &array::ARRAY,
        Known::ArrayPrototype => &array::ARRAY_PROTOTYPE,
        Known::ArrayValues => &array::ARRAY_VALUES,
        Known::ArrayUnscopables => &array::ARRAY_UNSCOPABLES,
        Known::ArrayIteratorPrototype => &array::ARRAY_ITERATOR_PROTOTYPE,
        Known::Map => &collections::MAP,
        Known::MapPrototype => &collections::MAP_PROTOTYPE,
        Known::MapIteratorPrototype => &collections::MAP_ITERATOR_PROTOTYPE,
        Known::Set => &collections::SET,
        Known::SetPrototype => &collections::SET_PROTOTYPE,
        Known::SetIteratorPrototype => &collections::SET_ITERATOR_PROTOTYPE,
        Known::WeakMap => &collections::WEAK_MAP,
        Known::WeakMapPrototype => &collections::WEAK_MAP_PROTOTYPE,
        Known::WeakSet => &collections::WEAK_SET,
        Known::WeakSetPrototype => &collections::WEAK_SET_PROTOTYPE,
        Known::WeakRef => &weak_ref::WEAK_REF,
        Known::WeakRefPrototype => &weak_ref::WEAK_REF_PROTOTYPE,
        Known::FinalizationRegistry => &weak_ref::FINALIZATION_REGISTRY,
        Known::FinalizationRegistryPrototype => &weak_ref::FINALIZATION_REGISTRY_PROTOTYPE,
        Known::ArrayBuffer => &array_buffer::ARRAY_BUFFER,
        Known::ArrayBufferPrototype => &array_buffer::ARRAY_BUFFER_PROTOTYPE,
        Known::SharedArrayBuffer => &array_buffer::SHARED_ARRAY_BUFFER,
        Known::SharedArrayBufferPrototype => &array_buffer::SHARED_ARRAY_BUFFER_PROTOTYPE,
        Known::Atomics => &atomics::ATOMICS,
        Known::DataView => &data_view::DATA_VIEW,
        Known::DataViewPrototype => &data_view::DATA_VIEW_PROTOTYPE,
        Known::TypedArray => &typed_array::TYPED_ARRAY,
        Known::TypedArrayPrototype => &typed_array::TYPED_ARRAY_PROTOTYPE,
        Known::Int8Array => &typed_array::INT8_ARRAY,
        Known::Int8ArrayPrototype => &typed_array::INT8_ARRAY_PROTOTYPE,
        Known::Uint8Array => &typed_array::UINT8_ARRAY,
        Known::Uint8ArrayPrototype => &typed_array::UINT8_ARRAY_PROTOTYPE,
        Known::Uint8ClampedArray => &typed_array::UINT8_CLAMPED_ARRAY,
        Known::Uint8ClampedArrayPrototype => &typed_array::UINT8_CLAMPED_ARRAY_PROTOTYPE,
        Known::Int16Array => &typed_array::INT16_ARRAY,
        Known::Int16ArrayPrototype => &typed_array::INT16_ARRAY_PROTOTYPE,
        Known::Uint16Array => &typed_array::UINT16_ARRAY,
        Known::Uint16ArrayPrototype => &typed_array::UINT16_ARRAY_PROTOTYPE,
        Known::Int32Array => &typed_array::INT32_ARRAY,
        Known::Int32ArrayPrototype => &typed_array::INT32_ARRAY_PROTOTYPE,
        Known::Uint32Array => &typed_array::UINT32_ARRAY,
        Known::Uint32ArrayPrototype => &typed_array::UINT32_ARRAY_PROTOTYPE,
        Known::Float16Array => &typed_array::FLOAT16_ARRAY,
        Known::Float16ArrayPrototype => &typed_array::FLOAT16_ARRAY_PROTOTYPE,
        Known::Float32Array => &typed_array::FLOAT32_ARRAY,
        Known::Float32ArrayPrototype => &typed_array::FLOAT32_ARRAY_PROTOTYPE,
        Known::Float64Array => &typed_array::FLOAT64_ARRAY,
        Known::Float64ArrayPrototype => &typed_array::FLOAT64_ARRAY_PROTOTYPE,
        Known::BigInt64Array => &typed_array::BIGINT64_ARRAY,
        Known::BigInt64ArrayPrototype => &typed_array::BIGINT64_ARRAY_PROTOTYPE,
        Known::BigUint64Array => &typed_array::BIGUINT64_ARRAY,
        Known::BigUint64ArrayPrototype => &typed_array::BIGUINT64_ARRAY_PROTOTYPE,
        Known::Iterator => &iterator::ITERATOR,
        Known::IteratorPrototype => &iterator::ITERATOR_PROTOTYPE,
        Known::IteratorHelperPrototype => &iterator::ITERATOR_HELPER_PROTOTYPE,
        Known::WrappedIteratorPrototype => &iterator::WRAPPED_ITERATOR_PROTOTYPE,
        Known::AsyncIteratorPrototype => &iterator::ASYNC_ITERATOR_PROTOTYPE,
        Known::AsyncFromSyncIteratorPrototype => &iterator::ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE,
        Known::GeneratorFunction => &generator::GENERATOR_FUNCTION,
        Known::GeneratorFunctionPrototype => &generator::GENERATOR_FUNCTION_PROTOTYPE,
        Known::GeneratorPrototype => &generator::GENERATOR_PROTOTYPE,
        Known::AsyncFunction => &generator::ASYNC_FUNCTION,
        Known::AsyncFunctionPrototype => &generator::ASYNC_FUNCTION_PROTOTYPE,
        Known::AsyncGeneratorFunction => &generator::ASYNC_GENERATOR_FUNCTION,
        Known::AsyncGeneratorFunctionPrototype => &generator::ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
        Known::AsyncGeneratorPrototype => &generator::ASYNC_GENERATOR_PROTOTYPE,
        Known::Promise => &promise::PROMISE,
        Known::PromisePrototype => &promise::PROMISE_PROTOTYPE,
        _ => unreachable!("the supplement describes {id:?}"),
    }
}
