//! <https://tc39.es/ecma262/#sec-array-objects>
//!
//! Invariant: a fast path takes hold of the elements only after the last step that can run JavaScript, such as
//! converting an argument, and checks then that they still cover the length that was read before.

mod callbacks;
mod construct;
mod copy;
pub(crate) mod iterator;
mod join;
mod mutate;
mod operations;
mod search;
mod sort;
mod sort_text;

pub(crate) use callbacks::{CHECK_CALLABLE, THROW_EMPTY_REDUCE};
pub use iterator::{ARRAY_ITERATOR_PROTOTYPE, values_from};
pub(crate) use join::{join_elements, localize_elements};
pub(crate) use sort::{COMPARATOR, SORT};

use crate::iterator::return_this;
use callbacks::CALLBACKS;
use hemi_vm::spec::{ObjectSpec, Property, computed, getter, known, method, script};
use hemi_vm::{Attributes, Builtin, Intrinsic, Known, Value};

pub static ARRAY: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("Array", 1, construct::construct).intrinsic(Intrinsic::ArrayConstructor),
    Known::ArrayPrototype,
    &[
        method("isArray", 1, construct::is_array).intrinsic(Intrinsic::ArrayIsArray),
        method("from", 1, construct::from),
        script("fromAsync", &construct::FROM_ASYNC),
        method("of", 0, construct::of),
        getter("@@species", return_this),
    ],
);

pub static ARRAY_PROTOTYPE: ObjectSpec = ObjectSpec::array(&[
    known("constructor", Known::Array),
    method("at", 1, search::at),
    method("concat", 1, copy::concat),
    method("copyWithin", 2, mutate::copy_within),
    method("fill", 1, mutate::fill),
    script("find", &CALLBACKS),
    script("findIndex", &CALLBACKS),
    script("findLast", &CALLBACKS),
    script("findLastIndex", &CALLBACKS),
    method("lastIndexOf", 1, search::last_index_of),
    method("pop", 0, mutate::pop).intrinsic(Intrinsic::ArrayPop),
    method("push", 1, mutate::push).intrinsic(Intrinsic::ArrayPush),
    method("reverse", 0, mutate::reverse),
    method("shift", 0, mutate::shift),
    method("unshift", 1, mutate::unshift),
    method("slice", 2, copy::slice),
    script("sort", &SORT),
    method("splice", 2, mutate::splice),
    method("includes", 1, search::includes),
    method("indexOf", 1, search::index_of),
    method("join", 1, join::join),
    method("keys", 0, iterator::keys),
    method("entries", 0, iterator::entries),
    known("values", Known::ArrayValues),
    script("forEach", &CALLBACKS),
    script("filter", &CALLBACKS),
    method("flat", 0, copy::flat),
    script("flatMap", &CALLBACKS),
    script("map", &CALLBACKS),
    script("every", &CALLBACKS),
    script("some", &CALLBACKS),
    script("reduce", &CALLBACKS),
    script("reduceRight", &CALLBACKS),
    method("toReversed", 0, copy::to_reversed),
    script("toSorted", &SORT),
    method("toSpliced", 2, copy::to_spliced),
    method("with", 2, copy::with),
    method("toLocaleString", 0, join::to_locale_string),
    method("toString", 0, join::to_string),
    known("@@iterator", Known::ArrayValues),
    known("@@unscopables", Known::ArrayUnscopables).with(Attributes::CONFIGURABLE),
]);

pub static ARRAY_VALUES: ObjectSpec = ObjectSpec::function(Builtin::new("values", 0, iterator::values), &[]);

/// <https://tc39.es/ecma262/#sec-array.prototype-%symbol.unscopables%>
pub static ARRAY_UNSCOPABLES: ObjectSpec = ObjectSpec::object(&[
    unscopable("at"),
    unscopable("copyWithin"),
    unscopable("entries"),
    unscopable("fill"),
    unscopable("find"),
    unscopable("findIndex"),
    unscopable("findLast"),
    unscopable("findLastIndex"),
    unscopable("flat"),
    unscopable("flatMap"),
    unscopable("includes"),
    unscopable("keys"),
    unscopable("toReversed"),
    unscopable("toSorted"),
    unscopable("toSpliced"),
    unscopable("values"),
])
.inherits(None);

const fn unscopable(key: &'static str) -> Property {
    computed(key, |_| Value::TRUE).with(Attributes::PLAIN)
}
