//! Property names that the engine refers to. They lie at fixed offsets, so each is a Rust constant.

use crate::immortal::{NAME_SIZE, NAMES, SYMBOLS};

macro_rules! names {
    ($start:expr, $size:expr; $($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($name,)* }
        $(
            #[doc = concat!("`", $text, "`")]
            pub const $name: crate::Name = crate::Name($start + Index::$name as u32 * $size);
        )*
        pub(crate) static ALL: &[(crate::Name, &str)] = &[$(($name, $text),)*];
    };
}

/// Strings of 2 to 24 ASCII characters. For a name that is rarely needed, use [`Vm::name`](crate::Vm::name).
pub mod atom {
    use super::*;

    names! { NAMES, NAME_SIZE;
        ARGUMENTS_TAG "[object Arguments]" ARRAY_TAG "[object Array]" BOOLEAN_TAG "[object Boolean]"
        DATE_TAG "[object Date]" ERROR_TAG "[object Error]" FUNCTION_TAG "[object Function]" NULL_TAG "[object Null]"
        NUMBER_TAG "[object Number]" OBJECT_TAG "[object Object]" REGEXP_TAG "[object RegExp]"
        STRING_TAG "[object String]" UNDEFINED_TAG "[object Undefined]"

        ADD "add" APPLY "apply" BIGINT "bigint" BOOLEAN "boolean" CALLEE "callee" CAUSE "cause"
        CONFIGURABLE "configurable" CONSTRUCT "construct" CONSTRUCTOR "constructor" DEFAULT "default"
        DEFINE_PROPERTY "defineProperty" DELETE_PROPERTY "deleteProperty" DONE "done" DOT_ALL "dotAll"
        ENUMERABLE "enumerable" ERRORS "errors" EXEC "exec" FALSE "false" FLAGS "flags" FUNCTION "function" GET "get"
        GET_OWN_PROPERTY_DESCRIPTOR "getOwnPropertyDescriptor" GET_PROTOTYPE_OF "getPrototypeOf" GLOBAL "global"
        GLOBAL_THIS "globalThis" GROUPS "groups" HAS "has" HAS_INDICES "hasIndices" IGNORE_CASE "ignoreCase"
        INDEX "index" INDICES "indices" INPUT "input" IS_EXTENSIBLE "isExtensible" JOIN "join" KEYS "keys"
        LAST_INDEX "lastIndex" LENGTH "length" MESSAGE "message" MULTILINE "multiline" NAME "name" NEXT "next"
        NULL "null" NUMBER "number" OBJECT "object" OWN_KEYS "ownKeys" PREVENT_EXTENSIONS "preventExtensions"
        PROTOTYPE "prototype" RAW "raw" REASON "reason" RESOLVE "resolve" RETURN "return" SET "set"
        SET_PROTOTYPE_OF "setPrototypeOf" SIZE "size" SOURCE "source" STACK "stack"
        STACK_TRACE_LIMIT "stackTraceLimit" STATUS "status" STICKY "sticky" STRING "string" SYMBOL "symbol"
        THEN "then" THIS "this" THROW "throw" TO_JSON "toJSON" TO_STRING "toString" TRUE "true" UNDEFINED "undefined"
        UNICODE "unicode" UNICODE_SETS "unicodeSets" VALUE "value" VALUE_OF "valueOf" WRITABLE "writable"
    }
}

/// <https://tc39.es/ecma262/#sec-well-known-symbols>
pub mod symbol {
    use super::*;

    names! { SYMBOLS, 16;
        ASYNC_DISPOSE "asyncDispose" ASYNC_ITERATOR "asyncIterator" DISPOSE "dispose" HAS_INSTANCE "hasInstance"
        IS_CONCAT_SPREADABLE "isConcatSpreadable" ITERATOR "iterator" MATCH "match" MATCH_ALL "matchAll"
        REPLACE "replace" SEARCH "search" SPECIES "species" SPLIT "split" TO_PRIMITIVE "toPrimitive"
        TO_STRING_TAG "toStringTag" UNSCOPABLES "unscopables"
    }
}
