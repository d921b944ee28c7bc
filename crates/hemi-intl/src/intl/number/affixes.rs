//! The signs and symbols around a number, from a CLDR pattern such as `¤#,##0.00;(¤#,##0.00)`.

use super::symbols::Symbols;
use crate::intl::parts::{LITERAL, Parts};
use fixed_decimal::Sign;

#[derive(Clone, PartialEq)]
pub struct Affixes {
    pub prefix: Parts,
    pub suffix: Parts,
}

/// The text before the digits, the digits, and the text after them.
fn split(subpattern: &str) -> (&str, &str, &str) {
    let start = subpattern.find(['#', '0']).unwrap_or(0);
    let end = subpattern.rfind(['#', '0']).map_or(0, |last| last + 1);
    (&subpattern[..start], &subpattern[start..end], &subpattern[end..])
}

/// The size of the lowest group of digits and of the others, if the pattern groups them.
pub fn group_sizes(pattern: &str) -> Option<(i16, i16)> {
    let integer = split(pattern.split(';').next()?).1.split('.').next()?;
    let mut sizes = integer.split_once(',')?.1.rsplit(',').map(|group| group.len() as i16);
    let primary = sizes.next()?;
    Some((primary, sizes.next().unwrap_or(primary)))
}

impl Affixes {
    /// `symbol` is the kind and the text of the part for `¤` or `%`. `is_approximate` puts a mark where the sign goes.
    pub fn new(
        pattern: &str,
        symbols: &Symbols,
        symbol: &(&'static str, String),
        sign: Sign,
        is_approximate: bool,
    ) -> Affixes {
        let (positive, negative) = pattern.split_once(';').unwrap_or((pattern, ""));
        let subpattern = match sign {
            Sign::None if !is_approximate => positive.to_owned(),
            _ if negative.contains('-') || sign == Sign::Negative && !negative.is_empty() => negative.to_owned(),
            _ => format!("-{positive}"),
        };
        let push_symbol = |parts: &mut Parts, kind| parts.push_trimmed(kind, symbols.table.get(kind));
        let write = |text: &str| {
            let mut parts = Parts::default();
            for c in text.chars() {
                if c == '-' && is_approximate {
                    push_symbol(&mut parts, "approximatelySign");
                }
                match (c, sign) {
                    ('-', Sign::Negative) => push_symbol(&mut parts, "minusSign"),
                    ('-', Sign::Positive) => push_symbol(&mut parts, "plusSign"),
                    ('-' | '\'', _) => {}
                    ('%' | '¤', _) => parts.push_trimmed(symbol.0, &symbol.1),
                    _ => parts.push(LITERAL, c.encode_utf8(&mut [0; 4])),
                }
            }
            parts
        };
        // A currency that is spelled with letters is kept apart from the digits.
        let gap = |is_next_to_digits: bool, c: Option<char>| {
            if is_next_to_digits && c.is_some_and(|c| c.is_alphabetic() || c == '.') { "\u{A0}" } else { "" }
        };
        let (prefix, _, suffix) = split(&subpattern);
        Affixes {
            prefix: write(&[prefix, gap(prefix.ends_with('¤'), symbol.1.chars().last())].concat()),
            suffix: write(&[gap(suffix.starts_with('¤'), symbol.1.chars().next()), suffix].concat()),
        }
    }

    pub fn char_count(&self) -> usize {
        self.prefix.text.chars().count() + self.suffix.text.chars().count()
    }

    pub fn surround(&self, parts: &mut Parts, write: impl FnOnce(&mut Parts)) {
        parts.append(&self.prefix);
        write(parts);
        parts.append(&self.suffix);
    }
}
