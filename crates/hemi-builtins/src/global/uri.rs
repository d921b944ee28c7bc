//! Percent-encoding: <https://tc39.es/ecma262/#sec-uri-handling-functions>, and `escape` and `unescape`.

use hemi_base::{Text, TextBuf};
use hemi_vm::{Args, ErrorType, JsResult, JsString, Value, Vm};

const UNRESERVED_MARKS: &[u8] = b"-_.!~*'()";
const RESERVED: &[u8] = b";/?:@&=+$,#";
/// How many code units are rewritten between checks of the guard and of the result's size.
const CHUNK: usize = 1 << 16;

/// Rewrites the first argument piece by piece. `piece` gets the rest of the text, and gives the number of code units
/// that it used, or `None` if they are malformed.
fn rewrite(vm: &mut Vm, args: Args, piece: impl Fn(Text, &mut TextBuf) -> Option<usize>) -> JsResult<Value> {
    let string = args.get(0).to_string(vm)?;
    let (len, mut at, mut output) = (string.len(vm) as usize, 0, TextBuf::default());
    while at < len {
        vm.poll()?;
        JsString::check_len(vm, output.len())?;
        let (text, end) = (string.to_text(vm), len.min(at + CHUNK));
        while at < end {
            match piece(text.slice(at..len), &mut output) {
                Some(used) => at += used,
                None => return Err(vm.throw_error(ErrorType::Uri, &"URI malformed")),
            }
        }
    }
    JsString::new(vm, output.as_text()).map(Value::from)
}

fn is_alphanumeric_or(unit: u16, sets: &[&[u8]]) -> bool {
    u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric() || sets.iter().any(|set| set.contains(&byte)))
}

fn push_hex(output: &mut TextBuf, prefix: &str, number: u16, digits: u32) {
    output.push_str(prefix);
    for digit in (0..digits).rev() {
        output.push(b"0123456789ABCDEF"[usize::from(number >> (4 * digit) & 15)].into());
    }
}

/// The number that `digits` hexadecimal digits spell after `prefix`, which is at `at`.
fn read_hex(text: Text, at: usize, prefix: &[u8], digits: usize) -> Option<u16> {
    if !(at..).zip(prefix).all(|(index, &byte)| text.get(index) == Some(byte.into())) {
        return None;
    }
    (at + prefix.len()..)
        .take(digits)
        .try_fold(0, |number, index| Some(number << 4 | char::from_u32(text.get(index)?.into())?.to_digit(16)? as u16))
}

/// <https://tc39.es/ecma262/#sec-encode>
fn encode(vm: &mut Vm, args: Args, also_unescaped: &[u8]) -> JsResult<Value> {
    rewrite(vm, args, |text, output| {
        let unit = text.get(0)?;
        if is_alphanumeric_or(unit, &[UNRESERVED_MARKS, also_unescaped]) {
            output.push(unit);
            return Some(1);
        }
        let character = char::decode_utf16(text.units()).next()?.ok()?;
        character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| push_hex(output, "%", byte.into(), 2));
        Some(character.len_utf16())
    })
}

/// <https://tc39.es/ecma262/#sec-decode>
fn decode(vm: &mut Vm, args: Args, preserved: &[u8]) -> JsResult<Value> {
    rewrite(vm, args, |text, output| {
        let unit = text.get(0)?;
        if unit != b'%'.into() {
            output.push(unit);
            return Some(1);
        }
        let byte_at = |index: usize| read_hex(text, index * 3, b"%", 2).map(|byte| byte as u8);
        let mut bytes = [byte_at(0)?, 0, 0, 0];
        let count = bytes[0].leading_ones().clamp(1, 4) as usize;
        for (index, byte) in bytes.iter_mut().enumerate().take(count).skip(1) {
            *byte = byte_at(index)?;
        }
        if preserved.contains(&bytes[0]) {
            output.push_text(text.slice(0..3));
        } else {
            output.push_str(str::from_utf8(&bytes[..count]).ok()?);
        }
        Some(count * 3)
    })
}

pub fn encode_uri(vm: &mut Vm, args: Args) -> JsResult<Value> {
    encode(vm, args, RESERVED)
}

pub fn encode_uri_component(vm: &mut Vm, args: Args) -> JsResult<Value> {
    encode(vm, args, b"")
}

pub fn decode_uri(vm: &mut Vm, args: Args) -> JsResult<Value> {
    decode(vm, args, RESERVED)
}

pub fn decode_uri_component(vm: &mut Vm, args: Args) -> JsResult<Value> {
    decode(vm, args, b"")
}

/// <https://tc39.es/ecma262/#sec-escape-string>
pub fn escape(vm: &mut Vm, args: Args) -> JsResult<Value> {
    rewrite(vm, args, |text, output| {
        match text.get(0)? {
            unit if is_alphanumeric_or(unit, &[b"@*_+-./"]) => output.push(unit),
            unit @ ..256 => push_hex(output, "%", unit, 2),
            unit => push_hex(output, "%u", unit, 4),
        }
        Some(1)
    })
}

/// <https://tc39.es/ecma262/#sec-unescape-string>
pub fn unescape(vm: &mut Vm, args: Args) -> JsResult<Value> {
    rewrite(vm, args, |text, output| {
        let escaped = read_hex(text, 0, b"%u", 4).zip(Some(6)).or_else(|| read_hex(text, 0, b"%", 2).zip(Some(3)));
        let (unit, used) = escaped.unwrap_or((text.get(0)?, 1));
        output.push(unit);
        Some(used)
    })
}
