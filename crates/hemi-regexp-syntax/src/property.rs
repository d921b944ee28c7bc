//! The names that `\p{..}` accepts. Spelling must be exact.

use icu_properties::props::{GeneralCategoryGroup, Script, WhiteSpace};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointSetData, CodePointSetDataBorrowed, PropertyParser};

#[derive(Clone, Copy, Debug)]
pub enum Property {
    Any,
    Ascii,
    Binary(CodePointSetDataBorrowed<'static>),
    Category(GeneralCategoryGroup),
    Script(Script),
    ScriptExtensions(Script),
    Strings(EmojiSequences),
}

/// <https://tc39.es/ecma262/#table-binary-unicode-properties-of-strings>
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmojiSequences {
    All,
    Basic,
    Keycap,
    Modifier,
    Flag,
    Tag,
    Joined,
}

impl Property {
    /// `\p{name}`
    pub(crate) fn lone(name: &str) -> Option<Property> {
        Some(match name {
            "Any" => Property::Any,
            "ASCII" => Property::Ascii,
            "Assigned" => Property::Category(GeneralCategoryGroup::Unassigned.complement()),
            "space" => Property::Binary(CodePointSetData::new::<WhiteSpace>()),
            "RGI_Emoji" => Property::Strings(EmojiSequences::All),
            "Basic_Emoji" => Property::Strings(EmojiSequences::Basic),
            "Emoji_Keycap_Sequence" => Property::Strings(EmojiSequences::Keycap),
            "RGI_Emoji_Modifier_Sequence" => Property::Strings(EmojiSequences::Modifier),
            "RGI_Emoji_Flag_Sequence" => Property::Strings(EmojiSequences::Flag),
            "RGI_Emoji_Tag_Sequence" => Property::Strings(EmojiSequences::Tag),
            "RGI_Emoji_ZWJ_Sequence" => Property::Strings(EmojiSequences::Joined),
            _ => category(name).or_else(|| CodePointSetData::new_for_ecma262(name.as_bytes()).map(Property::Binary))?,
        })
    }

    /// `\p{name=value}`
    pub(crate) fn with_value(name: &str, value: &str) -> Option<Property> {
        match name {
            "General_Category" | "gc" => category(value),
            "Script" | "sc" => script(value).map(Property::Script),
            "Script_Extensions" | "scx" => script(value).map(Property::ScriptExtensions),
            _ => None,
        }
    }
}

fn category(name: &str) -> Option<Property> {
    PropertyParser::<GeneralCategoryGroup>::new().get_strict(name).map(Property::Category)
}

/// ICU also names ISO 15924 scripts that Unicode does not encode; those have no characters.
fn script(name: &str) -> Option<Script> {
    let script = PropertyParser::<Script>::new().get_strict(name)?;
    ScriptWithExtensions::new().get_script_extensions_ranges(script).next().map(|_| script)
}
