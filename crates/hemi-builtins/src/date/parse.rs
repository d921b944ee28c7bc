//! Reads dates: the specification's ISO format, or else the loose spellings that V8 accepts and the web relies on.

use super::calendar::{Fields, MINUTE};
use super::format::MONTHS;
use super::zone::Zone;
use hemi_base::Text;
use hemi_base::text::is_space;

/// Hours east of UTC.
const ZONES: [(&str, i64); 12] = [
    ("z", 0),
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

/// The time that `text` spells, on a clock in the returned zone.
pub(super) fn parse(text: Text) -> Option<(f64, Zone)> {
    let mut cursor = Cursor { text, at: 0 };
    let parsed = match cursor.iso_date() {
        Some(date) if cursor.peek().is_none() => Parsed { date, clock: [0; 4], offset: Some(0) },
        Some(date) if cursor.eat(b'T') || cursor.eat(b't') => cursor.iso_time(date)?,
        _ => Loose::default().read(&mut Cursor { text, at: 0 })?,
    };
    let ([year, month, day], [hour, minute, second, millisecond]) = (parsed.date, parsed.clock);
    let is_time = (hour < 24 && minute < 60 && second < 60) || parsed.clock == [24, 0, 0, 0];
    let time = Fields([year, month - 1, day, hour, minute, second, millisecond].map(|field| field as f64)).to_time();
    (is_time && (1..=12).contains(&month) && is_day(day)).then(|| match parsed.offset {
        Some(minutes) => (time - (minutes * MINUTE) as f64, Zone::Utc),
        None => (time, Zone::Local),
    })
}

/// A day past the end of its month runs on into the next.
fn is_day(number: i64) -> bool {
    (1..=31).contains(&number)
}

struct Parsed {
    /// The year, the month from 1, and the day.
    date: [i64; 3],
    clock: [i64; 4],
    /// Minutes east of UTC.
    offset: Option<i64>,
}

struct Cursor<'a> {
    text: Text<'a>,
    at: usize,
}

impl<'a> Cursor<'a> {
    /// All white space reads as a space, and whatever else is not ASCII as a letter that is in no keyword.
    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).map(|unit| match unit {
            _ if is_space(unit.into()) => b' ',
            0..0x80 => unit as u8,
            _ => b'_',
        })
    }

    fn eat(&mut self, wanted: u8) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    fn take_while(&mut self, mut accepts: impl FnMut(u8) -> bool) -> Text<'a> {
        let start = self.at;
        while self.peek().is_some_and(&mut accepts) {
            self.at += 1;
        }
        self.text.slice(start..self.at)
    }

    fn sign(&mut self) -> Option<i64> {
        if self.eat(b'+') { Some(1) } else { self.eat(b'-').then_some(-1) }
    }

    /// A run of digits, as its value and length.
    fn number(&mut self) -> Option<(i64, usize)> {
        let digits = self.take_while(|c| c.is_ascii_digit());
        (!digits.is_empty()).then(|| (decimal(digits.units()), digits.len()))
    }

    fn exactly(&mut self, digits: usize) -> Option<i64> {
        self.number().filter(|&(_, len)| len == digits).map(|(value, _)| value)
    }

    /// The digits after a decimal point, in whole thousandths.
    fn milliseconds(&mut self) -> Option<i64> {
        let digits = self.take_while(|c| c.is_ascii_digit());
        (!digits.is_empty()).then(|| decimal(digits.units().chain([b'0'.into(); 2]).take(3)))
    }

    fn iso_date(&mut self) -> Option<[i64; 3]> {
        let year = match self.sign() {
            Some(sign) => sign * self.exactly(6).filter(|&year| year != 0 || sign > 0)?,
            None => self.exactly(4)?,
        };
        let mut part = |max| if self.eat(b'-') { self.exactly(2).filter(|it| (1..=max).contains(it)) } else { Some(1) };
        Some([year, part(12)?, part(31)?])
    }

    fn iso_time(&mut self, date: [i64; 3]) -> Option<Parsed> {
        let mut clock = [self.exactly(2)?, self.eat(b':').then(|| self.exactly(2))??, 0, 0];
        if self.eat(b':') {
            clock[2] = self.exactly(2)?;
            clock[3] = if self.eat(b'.') { self.milliseconds()? } else { 0 };
        }
        let offset = match self.sign() {
            Some(sign) => {
                let (hours, minutes) = match self.number()? {
                    (both, 4) => (both / 100, both % 100),
                    (hours, 2) if self.eat(b':') => (hours, self.exactly(2)?),
                    _ => return None,
                };
                Some((hours < 24 && minutes < 60).then_some(sign * (hours * 60 + minutes))?)
            }
            None => (self.eat(b'Z') || self.eat(b'z')).then_some(0),
        };
        self.peek().is_none().then_some(Parsed { date, clock, offset })
    }

    fn skip_comment(&mut self) {
        let mut depth = 0;
        self.take_while(|c| {
            depth += i64::from(c == b'(') - i64::from(c == b')');
            depth > 0
        });
        self.eat(b')');
    }
}

/// It stops growing where every field is long out of range.
fn decimal(digits: impl Iterator<Item = u16>) -> i64 {
    digits.fold(0, |value, digit| (value * 10 + i64::from(digit & 0xF)).min(i32::MAX.into()))
}

/// What a loose spelling has said so far. Its pieces come in almost any order.
#[derive(Default)]
struct Loose {
    /// The numbers that are neither time nor offset.
    date: Vec<i64>,
    named_month: Option<i64>,
    clock: Vec<i64>,
    is_afternoon: Option<bool>,
    offset: Option<i64>,
    /// Once there is one, stray words and signs are errors.
    has_number: bool,
}

impl Loose {
    fn read(mut self, cursor: &mut Cursor) -> Option<Parsed> {
        while let Some(c) = cursor.peek() {
            match c {
                b'0'..=b'9' => self.number(cursor)?,
                b'A'.. => self.word(cursor)?,
                b'(' => cursor.skip_comment(),
                b'+' | b'-' if self.offset == Some(0) || !self.clock.is_empty() => self.signed_offset(cursor)?,
                b'+' | b'-' | b')' if self.has_number => return None,
                _ => cursor.at += 1,
            }
            if self.date.len() > 3 || self.clock.len() > 4 {
                return None;
            }
        }
        self.finish()
    }

    fn number(&mut self, cursor: &mut Cursor) -> Option<()> {
        let (number, _) = cursor.number()?;
        self.has_number = true;
        let ends_clock = matches!((self.clock.len(), number), (1 | 2, ..60) | (3, ..1000));
        if cursor.eat(b':') {
            self.clock.push(number);
            self.clock.extend(cursor.eat(b':').then_some(0));
        } else if ends_clock {
            self.clock.push(number);
            if cursor.eat(b'.') {
                self.clock.push(cursor.milliseconds()?);
            } else if !matches!(cursor.peek(), None | Some(b' ' | b'Z' | b'z' | b'+' | b'-')) {
                return None;
            }
            self.clock.resize(self.clock.len().max(4), 0);
        } else {
            self.date.push(number);
            cursor.eat(b'.');
            cursor.eat(b'-');
        }
        Some(())
    }

    fn word(&mut self, cursor: &mut Cursor) -> Option<()> {
        let word = cursor.take_while(|c| c >= b'A');
        // Keywords have at most three letters, and only a month's may go on.
        let word = word.slice(0..word.len().min(4)).to_string().to_ascii_lowercase();
        let month = MONTHS.iter().position(|name| word.get(..3).is_some_and(|start| name.eq_ignore_ascii_case(start)));
        let zone = ZONES.iter().find(|(name, _)| *name == word);
        match (word.as_str(), month, zone) {
            ("am" | "pm", ..) if !self.clock.is_empty() => self.is_afternoon = Some(word == "pm"),
            (_, Some(month), _) => {
                self.named_month = Some(month as i64 + 1);
                cursor.eat(b'-');
            }
            (.., Some((_, hours))) if self.has_number => self.offset = Some(hours * 60),
            _ if self.has_number || matches!(cursor.peek(), Some(b'0'..=b'9')) => return None,
            _ => {}
        }
        Some(())
    }

    fn signed_offset(&mut self, cursor: &mut Cursor) -> Option<()> {
        let sign = cursor.sign()?;
        let minutes = match cursor.number()? {
            (hours, _) if cursor.eat(b':') => hours * 60 + cursor.number().map_or(0, |(minutes, _)| minutes),
            (hours, 1 | 2) => hours * 60,
            (both, 3 | 4) => both / 100 * 60 + both % 100,
            _ => return None,
        };
        self.offset = Some(sign * minutes);
        Some(())
    }

    fn finish(self) -> Option<Parsed> {
        // A missing year is 1 too, which makes it 2001.
        let [second, third] = [1, 2].map(|index| self.date.get(index).copied().unwrap_or(1));
        let first = *self.date.first()?;
        let [year, month, day] = match (self.named_month, is_day(first)) {
            (Some(month), true) => [second, month, first],
            (Some(month), false) => [first, month, second],
            (None, true) => [third, first, second],
            (None, false) => [first, second, third],
        };
        let century = match year {
            0..50 => 2000,
            50..100 => 1900,
            _ => 0,
        };
        let mut clock = std::array::from_fn(|index| self.clock.get(index).copied().unwrap_or(0));
        if let Some(is_afternoon) = self.is_afternoon {
            clock[0] = (clock[0] <= 12).then(|| clock[0] % 12 + 12 * i64::from(is_afternoon))?;
        }
        Some(Parsed { date: [century + year, month, day], clock, offset: self.offset })
    }
}
