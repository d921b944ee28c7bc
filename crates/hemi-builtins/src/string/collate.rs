//! `localeCompare` without Intl: the root locale's order for Latin text, and code point order for other scripts.
//!
//! As in the Unicode Collation Algorithm, strings are compared first by their letters, then by accents, then by case.

use super::this_string;
use super::unicode::{convert_runs, is_ascii};
use hemi_base::Text;
use hemi_vm::{Args, JsResult, Value, Vm};
use icu_normalizer::DecomposingNormalizerBorrowed;
use std::cmp::Ordering;

/// A character's weight at each level. Zero means that the level ignores it.
type Weights = [u32; 3];

/// In ascending order. All of them come before digits and letters.
const PUNCTUATION: &str = "\t\n\x0B\x0C\r\u{85}\u{2028}\u{2029} _-‐–—,;:!¡?¿.…·'‘’‚‹›\"“”„«»()[]{}§¶@*/\\&#%‰†‡•`´¨^¯¸°©®←→↑↓+±÷×<=>¬|¦~¤¢$£¥€";
/// In ascending order: acute, grave, breve, circumflex, caron, ring, diaeresis, double acute, tilde, dot, slash,
/// cedilla, ogonek, macron and stroke.
const ACCENTS: [u32; 15] =
    [0x301, 0x300, 0x306, 0x302, 0x30C, 0x30A, 0x308, 0x30B, 0x303, 0x307, 0x338, 0x327, 0x328, 0x304, 0x335];
const FIRST_OTHER_SYMBOL: u32 = 0x100;
const FIRST_ALPHANUMERIC: u32 = 0x20_0000;

/// <https://tc39.es/ecma262/#sec-string.prototype.localecompare>
pub fn locale_compare(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (a, b) = (this_string(vm, args, "localeCompare")?, args.get(0).to_string(vm)?);
    let (a, b) = (a.flatten(vm), b.flatten(vm));
    let order = if is_ascii(a.text(vm)) && is_ascii(b.text(vm)) {
        static ASCII: std::sync::LazyLock<[Weights; 128]> =
            std::sync::LazyLock::new(|| std::array::from_fn(|point| weights(point as u32)));
        let table = &*ASCII;
        compare([a.text(vm), b.text(vm)], |text| text.units().map(|unit| table[usize::from(unit)]))
    } else {
        vm.reserve((a.len(vm) + b.len(vm)) as usize * super::unicode::CONVERSION_COST)?;
        let [a, b] = [a, b].map(|string| convert_runs(string.text(vm), decompose));
        compare([a.as_text(), b.as_text()], |text| text.code_points().map(weights))
    };
    Ok(Value::int(order as i32))
}

fn compare<'a, I: Iterator<Item = Weights>>(texts: [Text<'a>; 2], weigh: impl Fn(Text<'a>) -> I) -> Ordering {
    (0..3).fold(Ordering::Equal, |order, level| {
        let at_level = |text| weigh(text).map(move |weights| weights[level]).filter(|&weight| weight != 0);
        order.then_with(|| at_level(texts[0]).cmp(at_level(texts[1])))
    })
}

/// NFD, and the Latin letters that sort as accented or joined ones although Unicode does not decompose them.
fn decompose(run: &str) -> String {
    let mut result = String::with_capacity(run.len());
    for c in DecomposingNormalizerBorrowed::new_nfd().normalize_iter(run.chars()) {
        let mut buffer = [0; 4];
        result.push_str(match c {
            'ß' => "s\u{35C}s",
            'æ' => "a\u{35C}e",
            'Æ' => "A\u{35C}E",
            'œ' => "o\u{35C}e",
            'Œ' => "O\u{35C}E",
            'ø' => "o\u{338}",
            'Ø' => "O\u{338}",
            'ł' => "l\u{335}",
            'Ł' => "L\u{335}",
            'đ' => "d\u{335}",
            'Đ' => "D\u{335}",
            'ð' => "d\u{35C}",
            'Ð' => "D\u{35C}",
            _ => c.encode_utf8(&mut buffer),
        });
    }
    result
}

fn weights(point: u32) -> Weights {
    let Some(c) = char::from_u32(point) else { return [u32::MAX - 0xDFFF + point, 1, 1] };
    if c.is_alphanumeric() && !(0x300..=0x36F).contains(&point) {
        let lower = c.to_lowercase().next().unwrap_or(c);
        return [FIRST_ALPHANUMERIC + u32::from(lower), 1, if lower == c { 1 } else { point }];
    }
    match (PUNCTUATION.find(c), c) {
        (Some(rank), _) => [1 + rank as u32, 1, 1],
        (_, '\u{300}'..='\u{36F}') => {
            [0, ACCENTS.iter().position(|&accent| accent == point).map_or(point, |rank| 2 + rank as u32), 1]
        }
        (_, '\0'..='\u{9F}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}') => [0; 3],
        _ if c.is_whitespace() => [weights(' '.into())[0], 1, point],
        _ => [FIRST_OTHER_SYMBOL + point, 1, 1],
    }
}
