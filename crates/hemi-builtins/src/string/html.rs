//! <https://tc39.es/ecma262/#sec-createhtml>

use super::substitution::Replacement;
use super::{pattern, this_string};
use hemi_vm::{Args, JsResult, JsString, Value, Vm};

pub fn element(vm: &mut Vm, args: Args, method: &str, tag: &str) -> JsResult<Value> {
    let content = this_string(vm, args, method)?;
    let open = vm.string(&format!("<{tag}>"));
    close(vm, &[open, content], tag)
}

pub fn with_attribute(vm: &mut Vm, args: Args, method: &str, tag: &str, attribute: &str) -> JsResult<Value> {
    let (content, value) = (this_string(vm, args, method)?, args.get(0).to_string(vm)?);
    let entity = Replacement::Text(vm.string("&quot;").flatten(vm));
    let value = pattern::replace_occurrences(vm, value, JsString::from_latin1_char(b'"'), entity)?;
    let parts = [vm.string(&format!("<{tag} {attribute}=\"")), value, vm.string("\">"), content];
    close(vm, &parts, tag)
}

fn close(vm: &mut Vm, parts: &[JsString], tag: &str) -> JsResult<Value> {
    let end = vm.string(&format!("</{tag}>"));
    parts.iter().try_rfold(end, |rest, part| part.concat(vm, rest)).map(Value::from)
}
