//! CLDR's date patterns, such as `MMM d, y`, and skeletons: the fields of a pattern without order or punctuation.
//!
//! <https://unicode.org/reports/tr35/tr35-dates.html#Date_Field_Symbol_Table>

use crate::intl::choice::HourCycle;
use std::ops::{Index, IndexMut, RangeBounds};

/// What a field shows, largest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Era,
    Year,
    Month,
    Weekday,
    Day,
    DayPeriod,
    Hour,
    Minute,
    Second,
    Fraction,
    Zone,
}

/// A run of one letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub symbol: u8,
    pub width: u8,
}

impl Field {
    pub const fn of(letters: &str) -> Field {
        Field { symbol: letters.as_bytes()[0], width: letters.len() as u8 }
    }

    pub fn slot(self) -> Slot {
        match self.symbol {
            b'G' => Slot::Era,
            b'y' | b'Y' | b'u' | b'U' | b'r' => Slot::Year,
            b'M' | b'L' => Slot::Month,
            b'E' | b'c' | b'e' => Slot::Weekday,
            b'd' | b'D' => Slot::Day,
            b'a' | b'b' | b'B' => Slot::DayPeriod,
            b'h' | b'H' | b'k' | b'K' => Slot::Hour,
            b'm' => Slot::Minute,
            b's' => Slot::Second,
            b'S' => Slot::Fraction,
            _ => Slot::Zone,
        }
    }

    pub fn is_numeric(self) -> bool {
        match self.slot() {
            Slot::Era | Slot::Weekday | Slot::DayPeriod | Slot::Zone => false,
            Slot::Month => self.width <= 2,
            _ => self.symbol != b'U',
        }
    }
}

impl HourCycle {
    pub fn symbol(self) -> u8 {
        match self {
            HourCycle::H11 => b'K',
            HourCycle::H12 => b'h',
            HourCycle::H23 => b'H',
            HourCycle::H24 => b'k',
        }
    }

    pub fn of_symbol(symbol: u8) -> Option<HourCycle> {
        [HourCycle::H11, HourCycle::H12, HourCycle::H23, HourCycle::H24].into_iter().find(|it| it.symbol() == symbol)
    }

    /// Whether `hour` is of a clock with as many hours.
    pub fn is_like(self, hour: Field) -> bool {
        HourCycle::of_symbol(hour.symbol).is_some_and(|other| other.has_12_hours() == self.has_12_hours())
    }

    pub fn has_12_hours(self) -> bool {
        matches!(self, HourCycle::H11 | HourCycle::H12)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Literal(String),
    Field(Field),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern(pub Vec<Token>);

impl Pattern {
    pub fn parse(text: &str) -> Pattern {
        Pattern::combine(text, &[])
    }

    /// Parses a pattern in which `{0}` and its kind stand for `arguments`.
    pub fn combine(text: &str, arguments: &[&Pattern]) -> Pattern {
        let (mut pattern, mut chars, mut is_quoted) = (Pattern::default(), text.chars().peekable(), false);
        while let Some(c) = chars.next() {
            match c {
                '\'' if chars.next_if_eq(&'\'').is_none() => is_quoted = !is_quoted,
                'a'..='z' | 'A'..='Z' if !is_quoted => {
                    let width = 1 + std::iter::from_fn(|| chars.next_if_eq(&c)).count() as u8;
                    pattern.0.push(Token::Field(Field { symbol: c as u8, width }));
                }
                '{' => {
                    let index = chars.next().and_then(|digit| digit.to_digit(10)).expect("a placeholder");
                    pattern.0.extend_from_slice(&arguments[index as usize].0);
                    chars.next();
                }
                _ => match pattern.0.last_mut() {
                    Some(Token::Literal(text)) => text.push(c),
                    _ => pattern.0.push(Token::Literal(c.into())),
                },
            }
        }
        pattern
    }

    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.0.iter().filter_map(|token| if let Token::Field(field) = token { Some(*field) } else { None })
    }

    pub fn map_fields(mut self, change: impl Fn(Field) -> Field) -> Pattern {
        for token in &mut self.0 {
            if let Token::Field(field) = token {
                *field = change(*field);
            }
        }
        self
    }

    pub fn skeleton(&self) -> Skeleton {
        self.fields().collect()
    }
}

/// A 12-hour field implies AM and PM, which are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Skeleton([Option<Field>; Slot::Zone as usize + 1]);

impl Skeleton {
    pub fn parse(text: &str) -> Skeleton {
        text.as_bytes().chunk_by(u8::eq).map(|run| Field { symbol: run[0], width: run.len() as u8 }).collect()
    }

    pub fn fields(self) -> impl DoubleEndedIterator<Item = Field> {
        self.0.into_iter().flatten()
    }

    pub fn is_empty(self) -> bool {
        self == Skeleton::default()
    }

    pub fn filter(self, keep: impl Fn(Slot) -> bool) -> Skeleton {
        self.fields().filter(|field| keep(field.slot())).collect()
    }

    pub fn within(self, slots: impl RangeBounds<Slot>) -> Skeleton {
        self.filter(|slot| slots.contains(&slot))
    }

    /// With the fields of `other` that this lacks.
    pub fn or(self, other: Skeleton) -> Skeleton {
        self.fields().chain(other.fields()).collect()
    }
}

/// The first field for a slot wins.
impl FromIterator<Field> for Skeleton {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Skeleton {
        let mut skeleton = Skeleton::default();
        for field in fields.into_iter().filter(|field| field.symbol != b'a') {
            skeleton[field.slot()].get_or_insert(field);
        }
        skeleton
    }
}

impl Index<Slot> for Skeleton {
    type Output = Option<Field>;

    fn index(&self, slot: Slot) -> &Option<Field> {
        &self.0[slot as usize]
    }
}

impl IndexMut<Slot> for Skeleton {
    fn index_mut(&mut self, slot: Slot) -> &mut Option<Field> {
        &mut self.0[slot as usize]
    }
}
