//! <https://tc39.es/ecma262/#sec-quotejsonstring>

use super::block::{self, Block};
use hemi_base::{CodeUnit, Text, TextBuf, with_units};
use hemi_vm::{FlatString, JsResult, JsString, StringBuilder, Vm};
use std::fmt::Write;

/// How many units are escaped between checks of the size, which can grow sixfold.
const CHUNK: usize = 1 << 14;

/// Appends `string` as a JSON string.
#[inline(always)]
pub(super) fn quote(vm: &mut Vm, out: &mut StringBuilder, string: JsString) -> JsResult<()> {
    let (string, len) = (string.flatten(vm), string.len(vm) as usize);
    out.reserve(vm, len + 2)?;
    out.text.push(b'"'.into());
    let mut at = 0;
    while !string.is_wide(vm) {
        let block = Block(string.block(vm, at as u32));
        let plain = block.plain_len().min(len - at);
        out.push_block(block.0, plain);
        at += plain;
        if plain < block::LEN {
            break;
        }
    }
    if at < len {
        escape_from(vm, out, string, at)?;
    }
    out.text.push(b'"'.into());
    Ok(())
}

#[inline(never)]
fn escape_from(vm: &mut Vm, out: &mut StringBuilder, string: FlatString, mut at: usize) -> JsResult<()> {
    let len = string.len(vm) as usize;
    while at < len {
        let mut end = len.min(at + CHUNK);
        // A pair of surrogates stays in one chunk.
        end -= usize::from(end < len && matches!(string.text(vm).get(end - 1), Some(0xD800..=0xDBFF)));
        with_units!(string.text(vm), |units| escape(&mut out.text, &units[at..end]));
        at = end;
        out.reserve(vm, len - at + 1)?;
    }
    Ok(())
}

fn escape<U: CodeUnit>(out: &mut TextBuf, mut units: &[U]) {
    loop {
        let (plain, rest) = units.split_at(block::run_end(units, 0, Block::plain_len));
        push_well_formed(out, U::text(plain));
        let Some(special) = rest.first().map(|unit| unit.unit()) else { return };
        units = &rest[1..];
        match special {
            0x08 => out.push_str("\\b"),
            0x09 => out.push_str("\\t"),
            0x0A => out.push_str("\\n"),
            0x0C => out.push_str("\\f"),
            0x0D => out.push_str("\\r"),
            0x22 => out.push_str("\\\""),
            0x5C => out.push_str("\\\\"),
            _ => push_escape(out, special),
        }
    }
}

fn push_escape(out: &mut TextBuf, unit: u16) {
    _ = write!(out, "\\u{unit:04x}");
}

/// Escapes lone surrogates.
#[inline]
fn push_well_formed(out: &mut TextBuf, text: Text) {
    if !text.has_surrogates() {
        return out.push_text(text);
    }
    for point in text.code_points() {
        if let 0xD800..=0xDFFF = point { push_escape(out, point as u16) } else { out.push_code_point(point) }
    }
}
