//! <https://tc39.es/ecma262/#sec-regexp-regular-expression-objects>
//!
//! The specification has every method look up `exec` and the flags, and pass matches around as arrays. For an
//! expression that [`is_unmodified`], none of that can be observed, so the methods work on capture offsets instead.
//! It stays unmodified only until JavaScript runs: ask after converting the arguments.

mod exec;
mod legacy;
mod match_all;
mod object;
mod pattern;
mod protocol;
mod replace;
mod source;
mod split;
mod state;

pub use match_all::REGEXP_STRING_ITERATOR_PROTOTYPE;
pub use object::{copy_literal, create, create_literal, is_regexp, is_unmodified, is_unmodified_global};
pub use protocol::{MATCH, MATCH_ALL, Protocol, REPLACE, SEARCH, SPLIT};
pub use split::split_limit;

use hemi_regexp::Flags;
use hemi_vm::spec::{ObjectSpec, accessor, getter, known, method};
use hemi_vm::{Builtin, Intrinsic, Known};

pub static REGEXP: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("RegExp", 2, object::construct),
    Known::RegExpPrototype,
    &[
        accessor("input", legacy::input, legacy::set_input),
        accessor("$_", legacy::input, legacy::set_input),
        getter("lastMatch", legacy::capture::<0>),
        getter("$&", legacy::capture::<0>),
        getter("lastParen", legacy::last_paren),
        getter("$+", legacy::last_paren),
        getter("leftContext", legacy::left_context),
        getter("$`", legacy::left_context),
        getter("rightContext", legacy::right_context),
        getter("$'", legacy::right_context),
        getter("$1", legacy::capture::<1>),
        getter("$2", legacy::capture::<2>),
        getter("$3", legacy::capture::<3>),
        getter("$4", legacy::capture::<4>),
        getter("$5", legacy::capture::<5>),
        getter("$6", legacy::capture::<6>),
        getter("$7", legacy::capture::<7>),
        getter("$8", legacy::capture::<8>),
        getter("$9", legacy::capture::<9>),
        method("escape", 1, source::escape),
        getter("@@species", |_, args| Ok(args.this())),
    ],
);

pub static REGEXP_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::RegExp),
    method("exec", 1, exec::exec).intrinsic(Intrinsic::RegExpExec),
    getter("dotAll", |vm, args| source::flag(vm, args, "dotAll", Flags::DOT_ALL)),
    getter("flags", source::flags),
    getter("global", |vm, args| source::flag(vm, args, "global", Flags::GLOBAL)),
    getter("hasIndices", |vm, args| source::flag(vm, args, "hasIndices", Flags::HAS_INDICES)),
    getter("ignoreCase", |vm, args| source::flag(vm, args, "ignoreCase", Flags::IGNORE_CASE)),
    getter("multiline", |vm, args| source::flag(vm, args, "multiline", Flags::MULTILINE)),
    getter("source", source::source),
    getter("sticky", |vm, args| source::flag(vm, args, "sticky", Flags::STICKY)),
    getter("unicode", |vm, args| source::flag(vm, args, "unicode", Flags::UNICODE)),
    method("compile", 2, object::compile),
    method("toString", 0, source::to_string),
    method("test", 1, exec::test),
    getter("unicodeSets", |vm, args| source::flag(vm, args, "unicodeSets", Flags::UNICODE_SETS)),
    method("@@match", MATCH.length, |vm, args| MATCH.call(vm, args)),
    method("@@matchAll", MATCH_ALL.length, |vm, args| MATCH_ALL.call(vm, args)),
    method("@@replace", REPLACE.length, |vm, args| REPLACE.call(vm, args)),
    method("@@search", SEARCH.length, |vm, args| SEARCH.call(vm, args)),
    method("@@split", SPLIT.length, |vm, args| SPLIT.call(vm, args)),
]);
