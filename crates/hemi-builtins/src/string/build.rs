//! Strings made from code units, or from other strings by concatenation.

use super::this_string;
use hemi_base::TextBuf;
use hemi_vm::{Args, JsResult, JsString, Value, Vm, atom};

/// <https://tc39.es/ecma262/#sec-string.fromcharcode>
pub fn from_char_code(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.len() == 1 {
        let unit = args.get(0).to_int32(vm)? as u16;
        return Ok(JsString::from_unit(vm, unit).into());
    }
    let mut text = TextBuf::with_capacity(args.len());
    for code in args.iter() {
        text.push(code.to_int32(vm)? as u16);
    }
    JsString::new(vm, text.as_text()).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.fromcodepoint>
pub fn from_code_point(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let (1, Some(unit @ 0..=0xFFFF)) = (args.len(), args.get(0).as_int()) {
        return Ok(JsString::from_unit(vm, unit as u16).into());
    }
    let mut text = TextBuf::with_capacity(args.len());
    for code in args.iter() {
        let number = code.to_number(vm)?;
        if f64::from((number as u32).min(char::MAX.into())) != number {
            let code = code.describe(vm);
            return Err(vm.range_error(format_args!("Invalid code point {code}")));
        }
        text.push_code_point(number as u32);
    }
    JsString::new(vm, text.as_text()).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.raw>
pub fn raw(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let literals = args.get(0).to_object(vm)?.get(vm, atom::RAW)?.to_object(vm)?;
    let mut result = JsString::EMPTY;
    for index in 0..literals.length_of_array_like(vm)? {
        vm.poll()?;
        if (1..args.len() as u64).contains(&index) {
            result = append(vm, result, args.get(index as usize))?;
        }
        let literal = literals.get_index(vm, index)?;
        result = append(vm, result, literal)?;
    }
    Ok(result.into())
}

#[inline]
fn append(vm: &mut Vm, string: JsString, value: Value) -> JsResult<JsString> {
    let more = value.to_string(vm)?;
    string.concat(vm, more)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.concat>
pub fn concat(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "concat")?;
    args.iter().try_fold(string, |string, value| append(vm, string, value)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.repeat>
pub fn repeat(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "repeat")?;
    let count = args.get(0).to_integer_or_infinity(vm)?;
    if count < 0.0 || count.is_infinite() {
        let count = args.get(0).describe(vm);
        return Err(vm.range_error(format_args!("Invalid count value: {count}")));
    }
    match (count * f64::from(string.len(vm))) as u32 {
        0 => Ok(JsString::EMPTY.into()),
        len => string.cycle(vm, len).map(Value::from),
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.padend>
pub fn pad_end(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "padEnd")?;
    let padding = padding(vm, args, string)?;
    string.concat(vm, padding).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.padstart>
pub fn pad_start(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "padStart")?;
    padding(vm, args, string)?.concat(vm, string).map(Value::from)
}

/// What <https://tc39.es/ecma262/#sec-stringpaddingbuiltinsimpl> adds to `string`.
fn padding(vm: &mut Vm, args: Args, string: JsString) -> JsResult<JsString> {
    let missing = args.get(0).to_length(vm)?.saturating_sub(string.len(vm).into());
    let filler = match args.get(1) {
        _ if missing == 0 => JsString::EMPTY,
        Value::UNDEFINED => JsString::from_latin1_char(b' '),
        filler => filler.to_string(vm)?,
    };
    if filler.is_empty(vm) { Ok(filler) } else { filler.cycle(vm, u32::try_from(missing).unwrap_or(u32::MAX)) }
}
