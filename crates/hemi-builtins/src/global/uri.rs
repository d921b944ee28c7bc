//! Percent-encoding: <https://tc39.es/ecma262/#sec-uri-handling-functions>, and `escape` and `unescape`.

use hemi_base::{CodeUnit, Text, TextBuf, with_units};
use hemi_vm::{Args, ErrorType, JsResult, StringBuilder, Value, Vm};

const UNRESERVED: AsciiSet = AsciiSet::ALPHANUMERIC.with(b"-_.!~*'()");
const RESERVED: &[u8] = b";/?:@&=+$,#";

/// How many code units are rewritten between checks of the guard and of the result's size.
const CHUNK: usize = 1 << 14;

/// One of the four ways to rewrite text.
trait Codec {
    /// Whether `unit` stays as it is.
    fn keeps(&self, unit: u16) -> bool;
    /// Rewrites the start of `units`, and gives how many that used, or `None` if they are malformed.
    fn convert<U: CodeUnit>(&self, units: &[U], output: &mut TextBuf) -> Option<usize>;
}

fn rewrite(vm: &mut Vm, args: Args, codec: impl Codec) -> JsResult<Value> {
    let string = args.get(0).to_string(vm)?.flatten(vm);
    let len = string.len(vm) as usize;
    let mut at = with_units!(string.text(vm), |units| units.iter().take_while(|it| codec.keeps(it.unit())).count());
    if at == len {
        return Ok(string.into());
    }
    let mut output = StringBuilder::default();
    output.push_range(vm, string, 0..at as u32)?;
    while at < len {
        vm.poll()?;
        output.reserve(vm, CHUNK.min(len - at) / 3)?;
        let used = with_units!(string.text(vm), |units| rewrite_chunk(&codec, &units[at..], &mut output.text));
        at += used.ok_or_else(|| vm.throw_error(ErrorType::Uri, &"URI malformed"))?;
    }
    output.finish(vm).map(Value::from)
}

fn rewrite_chunk<U: CodeUnit>(codec: &impl Codec, units: &[U], output: &mut TextBuf) -> Option<usize> {
    let mut at = 0;
    while at < units.len().min(CHUNK) {
        if codec.keeps(units[at].unit()) {
            output.push(units[at].unit());
            at += 1;
        } else {
            at += codec.convert(&units[at..], output)?;
        }
    }
    Some(at)
}

/// Which ASCII units are in a set.
struct AsciiSet([bool; 128]);

impl AsciiSet {
    const ALPHANUMERIC: AsciiSet =
        AsciiSet([false; 128]).with(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");

    const fn with(mut self, mut marks: &[u8]) -> AsciiSet {
        while let [mark, rest @ ..] = marks {
            (self.0[*mark as usize], marks) = (true, rest);
        }
        self
    }

    #[inline(always)]
    fn contains(&self, unit: u16) -> bool {
        self.0.get(usize::from(unit)) == Some(&true)
    }
}

#[inline(always)]
fn hex(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[usize::from(digit)])
}

#[inline(always)]
fn push_percent(output: &mut TextBuf, byte: u8) {
    let [high, low] = hex(byte);
    output.push_text(Text::Latin1(&[b'%', high, low]));
}

/// The number that `digits` hexadecimal digits spell after `prefix`, with which `units` must start.
#[inline(always)]
fn read_hex<U: CodeUnit>(units: &[U], prefix: &[u8], digits: usize) -> Option<u16> {
    let (start, digits) = units.get(..prefix.len() + digits)?.split_at(prefix.len());
    start.iter().zip(prefix).all(|(unit, &byte)| unit.unit() == byte.into()).then_some(())?;
    digits.iter().try_fold(0, |number, &unit| Some(number << 4 | char::from_u32(unit.into())?.to_digit(16)? as u16))
}

/// <https://tc39.es/ecma262/#sec-encode>, with the units that are not escaped.
struct Encode(&'static AsciiSet);

impl Codec for Encode {
    #[inline(always)]
    fn keeps(&self, unit: u16) -> bool {
        self.0.contains(unit)
    }

    #[inline(always)]
    fn convert<U: CodeUnit>(&self, units: &[U], output: &mut TextBuf) -> Option<usize> {
        let character = char::decode_utf16(units.iter().map(|unit| unit.unit())).next()?.ok()?;
        character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| push_percent(output, byte));
        Some(character.len_utf16())
    }
}

/// <https://tc39.es/ecma262/#sec-decode>, with the bytes that stay escaped.
struct Decode(&'static [u8]);

impl Codec for Decode {
    #[inline(always)]
    fn keeps(&self, unit: u16) -> bool {
        unit != b'%'.into()
    }

    #[inline(always)]
    fn convert<U: CodeUnit>(&self, units: &[U], output: &mut TextBuf) -> Option<usize> {
        let first = read_hex(units, b"%", 2)? as u8;
        if first.is_ascii() {
            if self.0.contains(&first) {
                output.push_text(U::text(&units[..3]))
            } else {
                output.push(first.into())
            }
            return Some(3);
        }
        let count = first.leading_ones() as usize;
        let least = *[u32::MAX, 0x80, 0x800, 0x1_0000].get(count - 1)?;
        let point = (1..count).try_fold(u32::from(first) & 0x7F >> count, |point, index| {
            let byte = read_hex(units.get(index * 3..)?, b"%", 2).filter(|byte| byte & 0xC0 == 0x80)?;
            Some(point << 6 | u32::from(byte & 0x3F))
        })?;
        char::from_u32(point).filter(|_| point >= least).map(|_| output.push_code_point(point))?;
        Some(count * 3)
    }
}

/// <https://tc39.es/ecma262/#sec-escape-string>
struct Escape;

impl Codec for Escape {
    fn keeps(&self, unit: u16) -> bool {
        const { &AsciiSet::ALPHANUMERIC.with(b"@*_+-./") }.contains(unit)
    }

    fn convert<U: CodeUnit>(&self, units: &[U], output: &mut TextBuf) -> Option<usize> {
        match units[0].unit().to_be_bytes() {
            [0, byte] => push_percent(output, byte),
            [high, low] => output.push_text(Text::Latin1([*b"%u", hex(high), hex(low)].as_flattened())),
        }
        Some(1)
    }
}

/// <https://tc39.es/ecma262/#sec-unescape-string>
struct Unescape;

impl Codec for Unescape {
    fn keeps(&self, unit: u16) -> bool {
        unit != b'%'.into()
    }

    fn convert<U: CodeUnit>(&self, units: &[U], output: &mut TextBuf) -> Option<usize> {
        let escaped = read_hex(units, b"%u", 4).zip(Some(6)).or_else(|| read_hex(units, b"%", 2).zip(Some(3)));
        let (unit, used) = escaped.unwrap_or((b'%'.into(), 1));
        output.push(unit);
        Some(used)
    }
}

pub fn encode_uri(vm: &mut Vm, args: Args) -> JsResult<Value> {
    rewrite(vm, args, Encode(const { &UNRESERVED.with(RESERVED) }))
}

pub fn encode_uri_component(vm: &mut Vm, args: Args) -> JsResult<Value> {
    rewrite(vm, args, Encode(&UNRESERVED))
}

pub fn decode_uri(vm: &mut Vm, args: Args) -> JsResult<Value> {
    rewrite(vm, args, Decode(RESERVED))
}

pub fn decode_uri_component(vm: &mut Vm, args: Args) -> JsResult<Value> {
    rewrite(vm, args, Decode(b""))
}

pub fn escape(vm: &mut Vm, args: Args) -> JsResult<Value> {
    rewrite(vm, args, Escape)
}

pub fn unescape(vm: &mut Vm, args: Args) -> JsResult<Value> {
    rewrite(vm, args, Unescape)
}
