//! The members of `\d`, `\s`, `\w` and `\p{..}`. Tables are read only when a pattern that names them runs.

use super::{CharSet, MAX_POINT};
use hemi_base::text::{is_line_terminator, is_space};
use hemi_regexp_syntax::{EmojiSequences, Property};
use icu_properties::props::{BasicEmoji, GeneralCategory, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, EmojiSetData};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// The blocks that hold all white space and line terminators.
fn spaces_where(test: fn(u32) -> bool) -> CharSet {
    let candidates = (0..=0xA0).chain(0x2000..0x2060).chain([0x1680, 0x3000, 0xFEFF]);
    candidates.filter(|&point| test(point)).map(|point| point..=point).collect()
}

pub(crate) static SPACE: LazyLock<CharSet> = LazyLock::new(|| spaces_where(is_space));
pub(crate) static LINE_TERMINATOR: LazyLock<CharSet> = LazyLock::new(|| spaces_where(is_line_terminator));

/// Walking one of ICU's tries takes a good part of a millisecond, so each is listed once.
static CATEGORIES: LazyLock<Vec<(RangeInclusive<u32>, GeneralCategory)>> =
    LazyLock::new(|| CodePointMapData::new().iter_ranges().map(|run| (run.range, run.value)).collect());
static SCRIPTS: LazyLock<Vec<(RangeInclusive<u32>, Script)>> =
    LazyLock::new(|| CodePointMapData::new().iter_ranges().map(|run| (run.range, run.value)).collect());

fn ranges_where<T: Copy>(table: &[(RangeInclusive<u32>, T)], test: impl Fn(T) -> bool) -> CharSet {
    table.iter().filter(|&&(_, value)| test(value)).map(|(range, _)| range.clone()).collect()
}

pub(crate) fn digit() -> CharSet {
    CharSet::range(b'0'.into(), b'9'.into())
}

pub(crate) fn word() -> CharSet {
    [b"09", b"AZ", b"__", b"az"].into_iter().map(|&[first, last]| first.into()..=last.into()).collect()
}

/// The single characters that have `property`.
pub(crate) fn chars(property: Property) -> CharSet {
    match property {
        Property::Any => CharSet::range(0, MAX_POINT),
        Property::Ascii => CharSet::range(0, 0x7F),
        Property::Binary(set) => set.iter_ranges().collect(),
        Property::Category(group) => ranges_where(&CATEGORIES, |category| group.contains(category)),
        Property::Script(script) => ranges_where(&SCRIPTS, |other| other == script),
        Property::ScriptExtensions(script) => {
            ScriptWithExtensions::new().get_script_extensions_ranges(script).collect()
        }
        Property::Strings(EmojiSequences::All | EmojiSequences::Basic) => {
            let basic = EmojiSetData::new::<BasicEmoji>().static_to_owned();
            basic.to_code_point_inversion_list_string_list().code_points().iter_ranges().collect()
        }
        Property::Strings(_) => CharSet::default(),
    }
}

/// The longer strings that have `property`.
pub(crate) fn strings(property: Property) -> Vec<&'static str> {
    let Property::Strings(wanted) = property else { return Vec::new() };
    let emoji = include_str!(concat!(env!("OUT_DIR"), "/emoji.txt")).lines();
    emoji
        .filter(|emoji| sequence_kind(emoji).is_some_and(|kind| wanted == kind || wanted == EmojiSequences::All))
        .collect()
}

/// `None` for a single character.
fn sequence_kind(emoji: &str) -> Option<EmojiSequences> {
    Some(match emoji.chars().skip(1).last()? {
        _ if emoji.contains('\u{200D}') => EmojiSequences::Joined,
        '\u{20E3}' => EmojiSequences::Keycap,
        '\u{1F1E6}'..='\u{1F1FF}' => EmojiSequences::Flag,
        '\u{1F3FB}'..='\u{1F3FF}' => EmojiSequences::Modifier,
        '\u{E007F}' => EmojiSequences::Tag,
        _ => EmojiSequences::Basic,
    })
}
