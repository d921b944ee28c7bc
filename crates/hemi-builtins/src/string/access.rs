//! Characters and substrings, by position.

use super::{clamped, this_string};
use hemi_base::text::is_space;
use hemi_base::{CodeUnit, with_units};
use hemi_vm::{Args, JsResult, JsString, Value, Vm};

/// `this`, and the first argument as an index. A negative one lies beyond every string.
#[inline(always)]
fn string_and_index(vm: &mut Vm, args: Args, method: &str) -> JsResult<(JsString, usize)> {
    let string = this_string(vm, args, method)?;
    let index = match args.get(0).as_int() {
        Some(int) => int,
        None => args.get(0).to_number(vm)? as i32,
    };
    Ok((string, index as u32 as usize))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.at>
pub fn at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "at")?;
    let relative = args.get(0).to_number(vm)? as i32;
    let index = if relative < 0 { string.len(vm) as i32 + relative } else { relative };
    let unit = string.to_text(vm).get(index as u32 as usize);
    Ok(unit.map_or(Value::UNDEFINED, |unit| JsString::from_unit(vm, unit).into()))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charat>
pub fn char_at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, index) = string_and_index(vm, args, "charAt")?;
    Ok(string.to_text(vm).get(index).map_or(JsString::EMPTY, |unit| JsString::from_unit(vm, unit)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charcodeat>
pub fn char_code_at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, index) = string_and_index(vm, args, "charCodeAt")?;
    Ok(string.to_text(vm).get(index).map_or(Value::NAN, Value::from))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.codepointat>
pub fn code_point_at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, index) = string_and_index(vm, args, "codePointAt")?;
    Ok(super::code_point_at(string.to_text(vm), index).map_or(Value::UNDEFINED, Value::from))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.slice>
pub fn slice(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "slice")?;
    let len = string.len(vm).into();
    let from = args.get(0).to_relative_index(vm, len, 0)? as u32;
    let to = args.get(1).to_relative_index(vm, len, len)? as u32;
    Ok(string.substring(vm, from..to.max(from)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substring>
pub fn substring(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "substring")?;
    let len = string.len(vm);
    let (start, end) = (clamped(vm, args.get(0), len, 0)?, clamped(vm, args.get(1), len, len)?);
    Ok(string.substring(vm, start.min(end)..start.max(end)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substr>
pub fn substr(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "substr")?;
    let len = string.len(vm);
    let start = args.get(0).to_relative_index(vm, len.into(), 0)? as u32;
    let count = clamped(vm, args.get(1), len - start, len - start)?;
    Ok(string.substring(vm, start..start + count).into())
}

/// <https://tc39.es/ecma262/#sec-trimstring>
pub fn trim<const START: bool, const END: bool>(vm: &mut Vm, args: Args, method: &str) -> JsResult<Value> {
    let string = this_string(vm, args, method)?;
    let (start, end) = with_units!(string.to_text(vm), |units| {
        let start = units.iter().take_while(|unit| START && is_space(unit.unit().into())).count();
        let trailing = units[start..].iter().rev().take_while(|unit| END && is_space(unit.unit().into())).count();
        (start, units.len() - trailing)
    });
    Ok(string.substring(vm, start as u32..end as u32).into())
}
