//! <https://tc39.es/ecma262/#sec-regexp-string-iterator-objects>

use super::exec::regexp_exec;
use super::object::RegExp;
use super::protocol::{Letters, matched_and_advance};
use hemi_regexp::Flags;
use hemi_vm::spec::{ObjectSpec, next_method, step_as_next, to_string_tag};
use hemi_vm::{JsResult, JsString, Kind, Known, Object, Value, Vm, atom, object_class};

object_class! {
    struct MatchIterator: Kind::RegExpStringIterator {
        /// `None` once the iterator is done.
        matcher, set_matcher: Option<Object>;
        subject, set_subject: JsString;
        is_global, set_global: bool;
        is_unicode, set_unicode: bool;
    }
}

pub static REGEXP_STRING_ITERATOR_PROTOTYPE: ObjectSpec =
    ObjectSpec::object(&[next_method(step_as_next, step), to_string_tag("RegExp String Iterator")])
        .inherits(Some(Known::IteratorPrototype));

/// <https://tc39.es/ecma262/#sec-regexp-prototype-%symbol.matchall%>
pub fn match_all(vm: &mut Vm, object: Object, string: Value, _: Value) -> JsResult<Value> {
    let (subject, default) = (string.to_string(vm)?, vm.known(Known::RegExp));
    let constructor = object.species_constructor(vm, default)?;
    let (matcher, is_global, is_unicode) = match RegExp::unmodified(vm, object).filter(|_| constructor == default) {
        // The constructor would be handed the very flags that the expression has.
        Some(regexp) => {
            let flags = regexp.flags(vm);
            (*RegExp::new(vm, regexp.pattern(vm)), flags.contains(Flags::GLOBAL), flags.is_unicode())
        }
        None => {
            let letters = Letters::of(vm, object)?;
            (vm.construct(constructor, &[object.into(), letters.string.into()])?, letters.is_global, letters.is_unicode)
        }
    };
    let last_index = object.get(vm, atom::LAST_INDEX)?.to_length(vm)?;
    matcher.set(vm, atom::LAST_INDEX, last_index)?;
    let iterator: MatchIterator = vm.create(Known::RegExpStringIteratorPrototype);
    iterator.set_matcher(vm, Some(matcher));
    iterator.set_subject(vm, subject);
    iterator.set_global(vm, is_global);
    iterator.set_unicode(vm, is_unicode);
    Ok(iterator.into())
}

/// <https://tc39.es/ecma262/#sec-%regexpstringiteratorprototype%.next>
fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator: MatchIterator =
        this.downcast(vm).ok_or_else(|| vm.incompatible_receiver("%RegExpStringIterator%.prototype.next", this))?;
    let Some(matcher) = iterator.matcher(vm) else { return Ok(None) };
    let subject = iterator.subject(vm).flatten(vm);
    let result = regexp_exec(vm, matcher, subject)?;
    match result.filter(|_| iterator.is_global(vm)) {
        Some(result) => _ = matched_and_advance(vm, matcher, subject, result, iterator.is_unicode(vm))?,
        None => iterator.set_matcher(vm, None),
    }
    Ok(result.map(Value::from))
}
