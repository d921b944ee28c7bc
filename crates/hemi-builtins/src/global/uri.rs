//! Percent-encoding: <https://tc39.es/ecma262/#sec-uri-handling-functions>, and `escape` and `unescape`.

use hemi_base::{CodeUnit, Text, TextBuf, with_units};
use hemi_vm::{Args, ErrorType, JsResult, StringBuilder, Value, Vm};

const UNRESERVED: AsciiSet = AsciiSet::ALPHANUMERIC.with(b"-_.!~*'()");
const RESERVED: &[u8] = b";/?:@&=+$,#";

/// Rewrites the first argument. Units that `is_kept` stay as they are. At any other, `piece` gets the rest of the text,
/// and gives the number of code units that it used, or `None` if they are malformed.
#[inline(always)]
fn rewrite(
    vm: &mut Vm,
    args: Args,
    is_kept: impl Fn(u16) -> bool,
    piece: impl Fn(Text, &mut TextBuf) -> Option<usize>,
) -> JsResult<Value> {
    let string = args.get(0).to_string(vm)?.flatten(vm);
    let (len, mut at, mut output) = (string.len(vm) as usize, 0, StringBuilder::default());
    loop {
        vm.poll()?;
        let kept = with_units!(string.text(vm), |units| units[at..].iter().take_while(|it| is_kept(it.unit())).count());
        if kept == len {
            return Ok(string.into());
        }
        output.push_range(vm, string, at as u32..(at + kept) as u32)?;
        at += kept;
        if at == len {
            return output.finish(vm).map(Value::from);
        }
        at += piece(string.text(vm).slice(at..len), &mut output.text)
            .ok_or_else(|| vm.throw_error(ErrorType::Uri, &"URI malformed"))?;
    }
}

/// Letters, digits and some marks, as a bit for each ASCII unit.
#[derive(Clone, Copy)]
struct AsciiSet(u128);

impl AsciiSet {
    const ALPHANUMERIC: AsciiSet = AsciiSet(0).with(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");

    const fn with(self, marks: &[u8]) -> AsciiSet {
        match marks {
            [first, rest @ ..] => AsciiSet(self.0 | 1 << *first).with(rest),
            [] => self,
        }
    }

    #[inline(always)]
    fn contains(self, unit: u16) -> bool {
        self.0.unbounded_shr(unit.into()) & 1 != 0
    }
}

#[inline(always)]
fn push_hex(output: &mut TextBuf, prefix: &str, number: u16, digits: u32) {
    output.push_str(prefix);
    for digit in (0..digits).rev() {
        output.push(b"0123456789ABCDEF"[usize::from(number >> (4 * digit) & 15)].into());
    }
}

/// The number that `digits` hexadecimal digits spell after `prefix`, which is at `at`.
#[inline(always)]
fn read_hex(text: Text, at: usize, prefix: &[u8], digits: usize) -> Option<u16> {
    if !(at..).zip(prefix).all(|(index, &byte)| text.get(index) == Some(byte.into())) {
        return None;
    }
    (at + prefix.len()..)
        .take(digits)
        .try_fold(0, |number, index| Some(number << 4 | char::from_u32(text.get(index)?.into())?.to_digit(16)? as u16))
}

/// <https://tc39.es/ecma262/#sec-encode>
fn encode(vm: &mut Vm, args: Args, unescaped: AsciiSet) -> JsResult<Value> {
    rewrite(
        vm,
        args,
        |unit| unescaped.contains(unit),
        |text, output| {
            let character =
                char::from_u32(text.get(0)?.into()).or_else(|| char::decode_utf16(text.units()).next()?.ok())?;
            character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| push_hex(output, "%", byte.into(), 2));
            Some(character.len_utf16())
        },
    )
}

/// <https://tc39.es/ecma262/#sec-decode>
fn decode(vm: &mut Vm, args: Args, preserved: &[u8]) -> JsResult<Value> {
    rewrite(
        vm,
        args,
        |unit| unit != b'%'.into(),
        |text, output| {
            let byte_at = |index: usize| read_hex(text, index * 3, b"%", 2).map(|byte| byte as u8);
            let mut bytes = [byte_at(0)?, 0, 0, 0];
            let count = bytes[0].leading_ones().clamp(1, 4) as usize;
            for (index, byte) in bytes.iter_mut().enumerate().take(count).skip(1) {
                *byte = byte_at(index)?;
            }
            if preserved.contains(&bytes[0]) {
                output.push_text(text.slice(0..3));
            } else if bytes[0].is_ascii() {
                output.push(bytes[0].into());
            } else {
                output.push_str(str::from_utf8(&bytes[..count]).ok()?);
            }
            Some(count * 3)
        },
    )
}

pub fn encode_uri(vm: &mut Vm, args: Args) -> JsResult<Value> {
    encode(vm, args, const { UNRESERVED.with(RESERVED) })
}

pub fn encode_uri_component(vm: &mut Vm, args: Args) -> JsResult<Value> {
    encode(vm, args, UNRESERVED)
}

pub fn decode_uri(vm: &mut Vm, args: Args) -> JsResult<Value> {
    decode(vm, args, RESERVED)
}

pub fn decode_uri_component(vm: &mut Vm, args: Args) -> JsResult<Value> {
    decode(vm, args, b"")
}

/// <https://tc39.es/ecma262/#sec-escape-string>
pub fn escape(vm: &mut Vm, args: Args) -> JsResult<Value> {
    const KEPT: AsciiSet = AsciiSet::ALPHANUMERIC.with(b"@*_+-./");
    rewrite(
        vm,
        args,
        |unit| KEPT.contains(unit),
        |text, output| {
            match text.get(0)? {
                unit @ ..256 => push_hex(output, "%", unit, 2),
                unit => push_hex(output, "%u", unit, 4),
            }
            Some(1)
        },
    )
}

/// <https://tc39.es/ecma262/#sec-unescape-string>
pub fn unescape(vm: &mut Vm, args: Args) -> JsResult<Value> {
    rewrite(
        vm,
        args,
        |unit| unit != b'%'.into(),
        |text, output| {
            let escaped = read_hex(text, 0, b"%u", 4).zip(Some(6)).or_else(|| read_hex(text, 0, b"%", 2).zip(Some(3)));
            let (unit, used) = escaped.unwrap_or((text.get(0)?, 1));
            output.push(unit);
            Some(used)
        },
    )
}
