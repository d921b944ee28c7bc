//! Base64 and hexadecimal text for `Uint8Array`: <https://tc39.es/ecma262/#sec-uint8array>.
//!
//! A decoder keeps what it has decoded before an error, because the `setFrom` methods store that and then throw.

use super::{checked_length, create};
use hemi_base::Text;
use hemi_vm::{Args, ElementType, JsResult, JsString, Kind, Object, TypedArray, Value, Vm};

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BASE64_URL: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const BAD_BASE64: &str = "Found a character that cannot be part of a valid base64 string.";
const BAD_HEX: &str = "Input string must contain hex characters in even length";

#[derive(Clone, Copy, PartialEq, Eq)]
enum LastChunk {
    Loose,
    Strict,
    StopBeforePartial,
}

#[derive(Clone, Copy)]
enum Encoding {
    Hex,
    Base64(&'static [u8; 64], LastChunk),
}

#[derive(Default)]
struct Decoded {
    bytes: Vec<u8>,
    /// The code units that `bytes` account for.
    read: usize,
}

impl Decoded {
    /// <https://tc39.es/ecma262/#sec-fromhex>
    fn hex(&mut self, text: Text, max: usize) -> Option<()> {
        let digit = |at| char::from_u32(text.get(at)?.into())?.to_digit(16);
        text.len().is_multiple_of(2).then_some(())?;
        while self.read < text.len() && self.bytes.len() < max {
            self.bytes.push((digit(self.read)? << 4 | digit(self.read + 1)?) as u8);
            self.read += 2;
        }
        Some(())
    }

    /// Decodes four units at a time, until the first that needs care.
    fn whole_chunks(&mut self, units: &[u8], max: usize, sextets: &[Option<u32>; 128]) {
        let push = |chunk: u32, &unit: &u8| Some(chunk << 6 | (*sextets.get(usize::from(unit))?)?);
        self.bytes.reserve(max.min(units.len()));
        for chunk in units.as_chunks::<4>().0.iter().take(max / 3).map_while(|units| units.iter().try_fold(0, push)) {
            self.bytes.extend_from_slice(&chunk.to_be_bytes()[1..]);
        }
        self.read = self.bytes.len() / 3 * 4;
    }

    /// <https://tc39.es/ecma262/#sec-frombase64>
    fn base64(&mut self, text: Text, max: usize, alphabet: &[u8; 64], last: LastChunk) -> Option<()> {
        let mut sextets = [None; 128];
        (0..).zip(alphabet).for_each(|(sextet, &c)| sextets[usize::from(c)] = Some(sextet));
        if let Text::Latin1(units) = text {
            self.whole_chunks(units, max, &sextets);
        }
        let mut units = (self.read + 1..)
            .zip(text.slice(self.read..text.len()).units())
            .filter(|(_, unit)| !matches!(unit, 9 | 10 | 12 | 13 | 32));
        let (mut chunk, mut count, mut is_padded) = (0u32, 0, false);
        while self.bytes.len() < max
            && let Some((end, unit)) = units.next()
        {
            if unit == b'='.into() {
                is_padded = true;
                break;
            }
            chunk |= (*sextets.get(usize::from(unit))?)? << (18 - 6 * count);
            count += 1;
            if self.bytes.len() + count > max + 1 {
                return Some(());
            }
            if count == 4 {
                self.bytes.extend(&chunk.to_be_bytes()[1..]);
                (chunk, count, self.read) = (0, 0, end);
            }
        }
        if self.bytes.len() == max {
            return Some(());
        }
        if is_padded && count == 2 {
            match units.next() {
                Some((_, unit)) => (unit == b'='.into()).then_some(())?,
                None => return (last == LastChunk::StopBeforePartial).then_some(()),
            }
        }
        let is_valid = match (is_padded, last) {
            (false, _) if count == 0 => true,
            (false, LastChunk::StopBeforePartial) => return Some(()),
            (false, _) => count > 1 && last == LastChunk::Loose,
            (true, _) => {
                count > 1 && units.next().is_none() && (last != LastChunk::Strict || chunk << (8 * count) == 0)
            }
        };
        is_valid.then(|| {
            self.bytes.extend(&chunk.to_be_bytes()[1..count.max(1)]);
            self.read = text.len();
        })
    }
}

impl Encoding {
    /// At most `max` bytes, and whether the text was valid that far.
    fn decode(self, vm: &mut Vm, string: JsString, max: usize) -> JsResult<(Decoded, bool)> {
        vm.reserve(max.min(string.len(vm) as usize))?;
        let mut decoded = Decoded::default();
        let outcome = match self {
            Encoding::Hex => decoded.hex(string.to_text(vm), max),
            Encoding::Base64(alphabet, last) => decoded.base64(string.to_text(vm), max, alphabet, last),
        };
        Ok((decoded, outcome.is_some()))
    }

    fn check(self, vm: &mut Vm, is_valid: bool) -> JsResult<()> {
        if is_valid {
            Ok(())
        } else {
            Err(vm.syntax_error(if let Encoding::Hex = self { BAD_HEX } else { BAD_BASE64 }))
        }
    }
}

fn option(vm: &mut Vm, options: Value, name: &str) -> JsResult<Value> {
    let name = vm.name(name);
    match options.as_object() {
        Some(options) => options.get(vm, name),
        None if options.is_undefined() => Ok(options),
        None => Err(vm.type_error("Options must be an object")),
    }
}

/// The choice that an option names. The first is the default.
fn choose<T: Copy>(vm: &mut Vm, options: Value, name: &str, choices: &[(&str, T)]) -> JsResult<T> {
    let value = option(vm, options, name)?;
    let text = value.as_string().map(|string| string.to_text(vm));
    let choice = choices.iter().find(|(it, _)| value.is_undefined() || text == Some(Text::Latin1(it.as_bytes())));
    choice.map(|&(_, choice)| choice).ok_or_else(|| vm.type_error_about("invalid option {}", value))
}

fn alphabet(vm: &mut Vm, options: Value) -> JsResult<&'static [u8; 64]> {
    choose(vm, options, "alphabet", &[("base64", BASE64), ("base64url", BASE64_URL)])
}

fn input(vm: &mut Vm, args: Args, is_hex: bool) -> JsResult<(JsString, Encoding)> {
    let string = args.get(0).as_string().ok_or_else(|| vm.type_error("input argument must be a string"))?;
    if is_hex {
        return Ok((string, Encoding::Hex));
    }
    let handlings = [
        ("loose", LastChunk::Loose),
        ("strict", LastChunk::Strict),
        ("stop-before-partial", LastChunk::StopBeforePartial),
    ];
    Ok((
        string,
        Encoding::Base64(alphabet(vm, args.get(1))?, choose(vm, args.get(1), "lastChunkHandling", &handlings)?),
    ))
}

fn this_bytes(vm: &mut Vm, args: Args, method: &str) -> JsResult<TypedArray> {
    let array = args.this().downcast::<TypedArray>(vm).filter(|array| array.kind(vm) == Kind::Uint8Array);
    array.ok_or_else(|| vm.incompatible_receiver(&format!("Uint8Array.prototype.{method}"), args.this()))
}

fn store(vm: &mut Vm, array: TypedArray, bytes: &[u8]) {
    let start = array.byte_range(vm).start;
    array.buffer(vm).bytes_mut(vm)[start..][..bytes.len()].copy_from_slice(bytes);
}

/// `Uint8Array.fromBase64` and `Uint8Array.fromHex`
pub(super) fn from_text(vm: &mut Vm, args: Args, is_hex: bool) -> JsResult<Value> {
    let (string, encoding) = input(vm, args, is_hex)?;
    let (decoded, is_valid) = encoding.decode(vm, string, u32::MAX as usize)?;
    encoding.check(vm, is_valid)?;
    let array = create::with_length(vm, ElementType(Kind::Uint8Array), decoded.bytes.len() as u32)?;
    store(vm, array, &decoded.bytes);
    Ok(array.into())
}

/// `setFromBase64` and `setFromHex`
pub(super) fn set_from_text(vm: &mut Vm, args: Args, is_hex: bool) -> JsResult<Value> {
    let method = if is_hex { "setFromHex" } else { "setFromBase64" };
    let array = this_bytes(vm, args, method)?;
    let (string, encoding) = input(vm, args, is_hex)?;
    let length = checked_length(vm, array, method)?;
    let (decoded, is_valid) = encoding.decode(vm, string, length as usize)?;
    store(vm, array, &decoded.bytes);
    encoding.check(vm, is_valid)?;
    let result = Object::new(vm);
    for (name, count) in [("read", decoded.read), ("written", decoded.bytes.len())] {
        let name = vm.name(name);
        result.create_data_property(vm, name, count)?;
    }
    Ok(result.into())
}

/// The string of `len` characters that `write` makes of the array's bytes.
fn encode(vm: &mut Vm, array: TypedArray, len: usize, write: impl Fn(&mut Vec<u8>, &[u8])) -> JsResult<Value> {
    JsString::check_len(vm, len)?;
    vm.reserve(len)?;
    let mut text = Vec::with_capacity(len);
    write(&mut text, &array.buffer(vm).bytes(vm)[array.byte_range(vm)]);
    JsString::new(vm, Text::Latin1(&text)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.tobase64>
pub(super) fn to_base64(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = this_bytes(vm, args, "toBase64")?;
    let alphabet = alphabet(vm, args.get(0))?;
    let omits_padding = option(vm, args.get(0), "omitPadding")?.to_boolean(vm);
    let count = checked_length(vm, array, "toBase64")? as usize;
    let len = if omits_padding { (count * 4).div_ceil(3) } else { count.div_ceil(3) * 4 };
    encode(vm, array, len, |text, bytes| {
        let spell = |&[a, b, c]: &[u8; 3]| {
            [18, 12, 6, 0].map(|shift| alphabet[u32::from_be_bytes([0, a, b, c]) as usize >> shift & 63])
        };
        let (chunks, rest) = bytes.as_chunks();
        text.resize(chunks.len() * 4, 0);
        text.as_chunks_mut().0.iter_mut().zip(chunks).for_each(|(units, chunk)| *units = spell(chunk));
        if let [first, more @ ..] = rest {
            text.extend(&spell(&[*first, more.first().copied().unwrap_or(0), 0])[..=rest.len()]);
        }
        text.resize(len, b'=');
    })
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.tohex>
pub(super) fn to_hex(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = this_bytes(vm, args, "toHex")?;
    let len = checked_length(vm, array, "toHex")? as usize * 2;
    encode(vm, array, len, |text, bytes| {
        text.extend(
            bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|it| b"0123456789abcdef"[usize::from(it)]),
        );
    })
}
