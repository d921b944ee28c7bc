//! <https://tc39.es/ecma262/#sec-quotejsonstring>

use hemi_base::{CodeUnit, Text, TextBuf, with_units};
use hemi_vm::JsString;
use std::fmt::Write;

/// How many units come before the first that `stops`, which should not branch: whole blocks are then tested with a
/// few vector instructions.
#[inline(always)]
pub(super) fn run_length<U: CodeUnit>(units: &[U], stops: impl Fn(u16) -> bool) -> usize {
    const BLOCK: usize = 16;
    let is_clear = |block: &&[U; BLOCK]| !block.iter().fold(false, |found, unit| found | stops(unit.unit()));
    let skipped = units.as_chunks().0.iter().take_while(is_clear).count() * BLOCK;
    skipped + units[skipped..].iter().take_while(|unit| !stops(unit.unit())).count()
}

/// Appends `text` as a JSON string. It gives up once `out` is too long to become a string.
#[inline]
pub(super) fn quote(out: &mut TextBuf, text: Text) {
    out.push(b'"'.into());
    with_units!(text, |units| escape(out, units));
    out.push(b'"'.into());
}

#[inline]
fn escape<U: CodeUnit>(out: &mut TextBuf, mut units: &[U]) {
    let is_special = |unit| (unit < 0x20) | (unit == 0x22) | (unit == 0x5C) | (U::WIDE & (unit & 0xF800 == 0xD800));
    while out.len() <= JsString::MAX_LEN as usize {
        let (plain, rest) = units.split_at(run_length(units, is_special));
        out.push_text(U::text(plain));
        let Some(special) = rest.first().map(|unit| unit.unit()) else { return };
        units = &rest[1..];
        match (special, units.first().map(|unit| unit.unit())) {
            (0x08, _) => out.push_str("\\b"),
            (0x09, _) => out.push_str("\\t"),
            (0x0A, _) => out.push_str("\\n"),
            (0x0C, _) => out.push_str("\\f"),
            (0x0D, _) => out.push_str("\\r"),
            (0x22, _) => out.push_str("\\\""),
            (0x5C, _) => out.push_str("\\\\"),
            (0xD800..=0xDBFF, Some(low @ 0xDC00..=0xDFFF)) => {
                out.push_text(Text::Utf16(&[special, low]));
                units = &units[1..];
            }
            _ => _ = write!(out, "\\u{special:04x}"),
        }
    }
}
