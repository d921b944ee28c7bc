//! <https://tc39.es/ecma262/#sec-string-objects>
//!
//! Every method converts all of its arguments before it borrows characters, since a conversion can run JavaScript
//! and a collection can move them.

mod access;
mod build;
mod collate;
mod find;
mod html;
mod iterator;
mod pattern;
mod search;
pub(crate) mod substitution;
mod unicode;

pub use iterator::STRING_ITERATOR_PROTOTYPE;

use hemi_base::Text;
use hemi_vm::spec::{ObjectSpec, alias, known, method};
use hemi_vm::{Args, Builtin, Intrinsic, JsResult, JsString, Known, Value, Vm, Wrapper};

pub use unicode::{change_case, converted};

pub static STRING: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("String", 1, construct),
    Known::StringPrototype,
    &[
        method("fromCharCode", 1, build::from_char_code).intrinsic(Intrinsic::StringFromCharCode),
        method("fromCodePoint", 1, build::from_code_point),
        method("raw", 1, build::raw),
    ],
);

pub static STRING_PROTOTYPE: ObjectSpec = ObjectSpec::wrapper(
    Value::HOLE,
    &[
        known("constructor", Known::String),
        method("anchor", 1, |vm, args| html::with_attribute(vm, args, "anchor", "a", "name")),
        method("at", 1, access::at),
        method("big", 0, |vm, args| html::element(vm, args, "big", "big")),
        method("blink", 0, |vm, args| html::element(vm, args, "blink", "blink")),
        method("bold", 0, |vm, args| html::element(vm, args, "bold", "b")),
        method("charAt", 1, access::char_at).intrinsic(Intrinsic::StringCharAt),
        method("charCodeAt", 1, access::char_code_at).intrinsic(Intrinsic::StringCharCodeAt),
        method("codePointAt", 1, access::code_point_at).intrinsic(Intrinsic::StringCodePointAt),
        method("concat", 1, build::concat),
        method("endsWith", 1, search::ends_with),
        method("fontcolor", 1, |vm, args| html::with_attribute(vm, args, "fontcolor", "font", "color")),
        method("fontsize", 1, |vm, args| html::with_attribute(vm, args, "fontsize", "font", "size")),
        method("fixed", 0, |vm, args| html::element(vm, args, "fixed", "tt")),
        method("includes", 1, search::includes),
        method("indexOf", 1, search::index_of),
        method("isWellFormed", 0, unicode::is_well_formed),
        method("italics", 0, |vm, args| html::element(vm, args, "italics", "i")),
        method("lastIndexOf", 1, search::last_index_of),
        method("link", 1, |vm, args| html::with_attribute(vm, args, "link", "a", "href")),
        method("localeCompare", 1, collate::locale_compare),
        method("match", 1, pattern::match_),
        method("matchAll", 1, pattern::match_all),
        method("normalize", 0, unicode::normalize),
        method("padEnd", 1, build::pad_end),
        method("padStart", 1, build::pad_start),
        method("repeat", 1, build::repeat),
        method("replace", 2, pattern::replace),
        method("replaceAll", 2, pattern::replace_all),
        method("search", 1, pattern::search),
        method("slice", 2, access::slice),
        method("small", 0, |vm, args| html::element(vm, args, "small", "small")),
        method("split", 2, pattern::split),
        method("strike", 0, |vm, args| html::element(vm, args, "strike", "strike")),
        method("sub", 0, |vm, args| html::element(vm, args, "sub", "sub")),
        method("substr", 2, access::substr),
        method("substring", 2, access::substring),
        method("sup", 0, |vm, args| html::element(vm, args, "sup", "sup")),
        method("startsWith", 1, search::starts_with),
        method("toString", 0, |vm, args| this_string_value(vm, args, "toString")),
        method("toWellFormed", 0, unicode::to_well_formed),
        method("trim", 0, |vm, args| access::trim::<true, true>(vm, args, "trim")),
        method("trimStart", 0, |vm, args| access::trim::<true, false>(vm, args, "trimLeft")),
        alias("trimLeft", Known::StringPrototype, "trimStart"),
        method("trimEnd", 0, |vm, args| access::trim::<false, true>(vm, args, "trimRight")),
        alias("trimRight", Known::StringPrototype, "trimEnd"),
        method("toLocaleLowerCase", 0, |vm, args| unicode::convert_case::<false>(vm, args, "toLocaleLowerCase")),
        method("toLocaleUpperCase", 0, |vm, args| unicode::convert_case::<true>(vm, args, "toLocaleUpperCase")),
        method("toLowerCase", 0, |vm, args| unicode::convert_case::<false>(vm, args, "toLowerCase")),
        method("toUpperCase", 0, |vm, args| unicode::convert_case::<true>(vm, args, "toUpperCase")),
        method("valueOf", 0, |vm, args| this_string_value(vm, args, "valueOf")),
        method("@@iterator", 0, iterator::create),
    ],
);

/// <https://tc39.es/ecma262/#sec-string-constructor-string-value>
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = match args.get(0).as_symbol() {
        _ if args.is_empty() => JsString::EMPTY,
        Some(symbol) if args.new_target().is_none() => {
            let description = symbol.description(vm).unwrap_or(JsString::EMPTY);
            vm.string("Symbol(").concat(vm, description)?.concat(vm, JsString::from_latin1_char(b')'))?
        }
        _ => args.get(0).to_string(vm)?,
    };
    match args.new_target() {
        None => Ok(string.into()),
        new_target => Wrapper::new(vm, string.into(), new_target).map(Value::from),
    }
}

/// <https://tc39.es/ecma262/#sec-thisstringvalue>
fn this_string_value(vm: &mut Vm, args: Args, method: &str) -> JsResult<Value> {
    match args.this().unwrapped(vm) {
        string if string.is_string() => Ok(string),
        _ => Err(vm.type_error(format_args!("String.prototype.{method} requires that 'this' be a String"))),
    }
}

/// `RequireObjectCoercible(this)`
#[inline(always)]
fn coercible_this(vm: &mut Vm, args: Args, method: &str) -> JsResult<Value> {
    #[cold]
    fn fail(vm: &mut Vm, method: &str) -> hemi_vm::Throw {
        vm.type_error(format_args!("String.prototype.{method} called on null or undefined"))
    }
    if args.this().is_nullish() { Err(fail(vm, method)) } else { Ok(args.this()) }
}

/// `ToString(RequireObjectCoercible(this))`
#[inline(always)]
pub fn this_string(vm: &mut Vm, args: Args, method: &str) -> JsResult<JsString> {
    args.this().as_string().map_or_else(|| coercible_this(vm, args, method)?.to_string(vm), Ok)
}

/// An integer argument clamped to `0..=len`, or `default` if it is `undefined`.
#[inline(always)]
fn clamped(vm: &mut Vm, value: Value, len: u32, default: u32) -> JsResult<u32> {
    match value.as_int() {
        Some(int) => Ok((int.max(0) as u32).min(len)),
        None if value.is_undefined() => Ok(default),
        // The cast truncates and saturates, and makes NaN zero.
        None => Ok((value.to_number(vm)? as u32).min(len)),
    }
}

/// <https://tc39.es/ecma262/#sec-codepointat>
#[inline]
pub(crate) fn code_point_at(text: Text, index: usize) -> Option<u32> {
    let first = u32::from(text.get(index)?);
    Some(match (first, text.get(index + 1)) {
        (0xD800..=0xDBFF, Some(second @ 0xDC00..=0xDFFF)) => {
            0x10000 + ((first & 0x3FF) << 10 | u32::from(second & 0x3FF))
        }
        _ => first,
    })
}

/// How many units the code point at `index` takes. One beyond the end.
#[inline]
pub(crate) fn code_point_len(text: Text, index: usize) -> u32 {
    if code_point_at(text, index).is_some_and(|point| point > 0xFFFF) { 2 } else { 1 }
}
