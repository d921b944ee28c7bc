//! Case conversion, normalization and well-formedness.

use super::this_string;
use hemi_base::{CodeUnit, Text, TextBuf, with_units};
use hemi_vm::{Args, JsResult, JsString, Value, Vm};
use icu_normalizer::{ComposingNormalizerBorrowed as Composing, DecomposingNormalizerBorrowed as Decomposing};
use smallvec::SmallVec;

/// The bytes per unit that converting through UTF-8 takes, for text that grows threefold at most.
pub const CONVERSION_COST: usize = 20;
/// A long text is converted in pieces of about so many units.
const PIECE: usize = 1 << 14;

pub fn is_ascii(text: Text) -> bool {
    with_units!(text, |units| units.iter().fold(0, |all, unit| all | unit) < 0x80)
}

/// Applies `convert` to the runs between lone surrogates, which neither case nor normalization looks across.
pub fn convert_runs(text: Text, convert: impl Fn(&str) -> String) -> TextBuf {
    let (mut result, mut run) = (TextBuf::with_capacity(text.len()), String::with_capacity(text.len()));
    for decoded in char::decode_utf16(text.units()) {
        match decoded {
            Ok(c) => run.push(c),
            Err(lone) => {
                result.push_str(&convert(&run));
                result.push(lone.unpaired_surrogate());
                run.clear();
            }
        }
    }
    result.push_str(&convert(&run));
    result
}

/// Where a piece may end: before a unit that no conversion looks across, or joins to what comes before it.
fn starts_piece(unit: u16) -> bool {
    // White space and digits, ideographs, and the compatibility forms that expand the most.
    matches!(unit, 0..=0x20 | 0x30..=0x39 | 0x3300..=0x9FFF | 0xFDF0..=0xFDFD)
}

pub fn converted(vm: &mut Vm, string: JsString, convert: impl Fn(&str) -> String) -> JsResult<Value> {
    let (string, len, mut start) = (string.flatten(vm), string.len(vm) as usize, 0);
    let mut output = hemi_vm::StringBuilder::default();
    loop {
        let text = string.text(vm);
        let end = (start + PIECE..len).find(|&at| text.get(at).is_some_and(starts_piece)).unwrap_or(len);
        vm.reserve((end - start) * CONVERSION_COST)?;
        let piece = convert_runs(string.text(vm).slice(start..end), &convert);
        if end - start == len {
            return JsString::new(vm, piece.as_text()).map(Value::from);
        }
        output.reserve(vm, piece.len())?;
        output.text.push_text(piece.as_text());
        if end == len {
            return output.finish(vm).map(Value::from);
        }
        vm.poll()?;
        start = end;
    }
}

/// Converts a unit at a time, unless one becomes several or depends on its neighbours, or `guard` is interrupted.
fn convert_each<const UPPER: bool>(units: &[impl CodeUnit], guard: &hemi_base::Guard) -> Option<SmallVec<[u16; 64]>> {
    fn only(mut chars: impl ExactSizeIterator<Item = char>) -> Option<u16> {
        (chars.len() == 1).then(|| u16::try_from(chars.next()?).ok())?
    }
    let mut converted: SmallVec<[u16; 64]> = smallvec::smallvec![0; units.len()];
    for (to, &unit) in converted.iter_mut().zip(units) {
        *to = match char::from_u32(unit.into())? {
            c if c.is_ascii() => (if UPPER { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() }) as u16,
            _ if guard.is_interrupted() => return None,
            c if UPPER => only(c.to_uppercase())?,
            'Σ' => return None,
            c => only(c.to_lowercase())?,
        };
    }
    Some(converted)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.tolowercase> and its upper-case twin.
pub fn convert_case<const UPPER: bool>(vm: &mut Vm, args: Args, method: &str) -> JsResult<Value> {
    let string = this_string(vm, args, method)?;
    change_case::<UPPER>(vm, string)
}

#[inline]
pub fn change_case<const UPPER: bool>(vm: &mut Vm, string: JsString) -> JsResult<Value> {
    let text = string.to_text(vm);
    let is_changed = |unit: u16| unit.wrapping_sub(if UPPER { b'a' } else { b'A' }.into()) < 26;
    if with_units!(text, |units| units.iter().all(|unit| unit.unit() < 0x80 && !is_changed(unit.unit()))) {
        return Ok(string.into());
    }
    if !is_ascii(text) {
        vm.reserve(string.len(vm) as usize * 4)?;
        let flat = string.flatten(vm);
        return match with_units!(flat.text(vm), |units| convert_each::<UPPER>(units, vm.guard())) {
            Some(units) => JsString::new(vm, Text::Utf16(&units)).map(Value::from),
            None => converted(vm, string, if UPPER { str::to_uppercase } else { str::to_lowercase }),
        };
    }
    vm.reserve(string.len(vm) as usize * 2)?;
    let mut bytes = SmallVec::<[u8; 128]>::new();
    match string.to_text(vm) {
        Text::Latin1(units) => bytes.extend_from_slice(units),
        Text::Utf16(units) => bytes.extend(units.iter().map(|&unit| unit as u8)),
    }
    if UPPER {
        bytes.make_ascii_uppercase();
    } else {
        bytes.make_ascii_lowercase();
    }
    JsString::new(vm, Text::Latin1(&bytes)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.normalize>
pub fn normalize(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "normalize")?;
    let form =
        if args.get(0).is_undefined() { "NFC".into() } else { args.get(0).to_string(vm)?.try_to_rust_string(vm)? };
    let convert: fn(&str) -> String = match form.as_str() {
        "NFC" => |run| Composing::new_nfc().normalize(run).into(),
        "NFD" => |run| Decomposing::new_nfd().normalize(run).into(),
        "NFKC" => |run| Composing::new_nfkc().normalize(run).into(),
        "NFKD" => |run| Decomposing::new_nfkd().normalize(run).into(),
        _ => return Err(vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD.")),
    };
    if is_ascii(string.to_text(vm)) { Ok(string.into()) } else { converted(vm, string, convert) }
}

fn has_lone_surrogate(vm: &mut Vm, string: JsString) -> bool {
    string.is_wide(vm)
        && string.to_text(vm).has_surrogates()
        && char::decode_utf16(string.to_text(vm).units()).any(|decoded| decoded.is_err())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.iswellformed>
pub fn is_well_formed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "isWellFormed")?;
    Ok((!has_lone_surrogate(vm, string)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.towellformed>
pub fn to_well_formed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = this_string(vm, args, "toWellFormed")?;
    if !has_lone_surrogate(vm, string) {
        return Ok(string.into());
    }
    vm.reserve(string.len(vm) as usize * 8)?;
    let repaired = TextBuf::from(string.to_rust_string(vm).as_str());
    JsString::new(vm, repaired.as_text()).map(Value::from)
}
