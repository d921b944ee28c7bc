//! Builds values from JSON text.
//!
//! Invariant: the source may move at any allocation, so each token borrows it anew. The members of the open arrays
//! and objects wait on one stack, so that each is made once, at its final size.

use super::block::{self, Block};
use super::lexer::{self, Malformed};
use super::recent::Recent;
use super::revive::Record;
use hemi_base::{CodeUnit, Text};
use hemi_vm::{Array, FlatString, JsResult, JsString, PropertyKey, StringBuilder, Throw, Value, ValueVec, Vm};
use std::marker::PhantomData;

/// The value, and with `keeps_records` what a reviver needs to know of its source.
pub(super) fn parse(vm: &mut Vm, source: FlatString, keeps_records: bool) -> JsResult<(Value, Option<Record>)> {
    let parse = if source.is_wide(vm) { Parser::<u16>::parse } else { Parser::<u8>::parse };
    parse(vm, source, keeps_records)
}

struct Parser<U> {
    source: FlatString,
    at: usize,
    /// Elements, or keys and values in turn.
    members: ValueVec,
    /// For a reviver: the same stack with a [`Record`] in place of each value.
    records: Option<ValueVec>,
    decoded: StringBuilder,
    recent: Recent,
    /// The bits of the last key, by which the next is guessed.
    last_key: u32,
    width: PhantomData<U>,
}

impl<U: CodeUnit> Parser<U> {
    fn parse(vm: &mut Vm, source: FlatString, keeps_records: bool) -> JsResult<(Value, Option<Record>)> {
        let mut parser = Parser::<U> {
            source,
            at: 0,
            members: ValueVec::with_capacity(vm, 32),
            records: keeps_records.then(ValueVec::default),
            decoded: StringBuilder::default(),
            recent: Recent::of_realm(vm),
            last_key: 0,
            width: PhantomData,
        };
        parser.push_value(vm)?;
        parser.peek(vm);
        if parser.at < source.len(vm) as usize {
            return Err(parser.expected(vm, "Unexpected non-whitespace character after JSON"));
        }
        Ok((parser.members.get(vm, 0), parser.records.map(|records| Record::assume(records.get(vm, 0)))))
    }

    #[inline(always)]
    fn units<'a>(&self, vm: &'a Vm) -> &'a [U] {
        U::units(self.source.text(vm)).unwrap_or_default()
    }

    /// Moves to the next token, and gives its first byte.
    #[inline(always)]
    fn peek(&mut self, vm: &Vm) -> u8 {
        let first;
        (self.at, first) = lexer::skip_space(self.units(vm), self.at);
        first
    }

    #[inline(always)]
    fn expect(&mut self, vm: &mut Vm, punctuator: u8, problem: &'static str) -> JsResult<()> {
        if self.peek(vm) != punctuator {
            return Err(self.expected(vm, problem));
        }
        self.at += 1;
        Ok(())
    }

    /// Reads the comma or the `closer` after a member, and says whether it was a comma.
    #[inline(always)]
    fn has_more(&mut self, vm: &mut Vm, closer: u8, problem: &'static str) -> JsResult<bool> {
        let next = self.peek(vm);
        if next != b',' && next != closer {
            return Err(self.expected(vm, problem));
        }
        self.at += 1;
        vm.poll().map(|()| next == b',')
    }

    /// Reads the opening bracket, and the `closer` if that is next. Says whether there are members.
    #[inline(always)]
    fn open(&mut self, vm: &mut Vm, closer: u8) -> JsResult<bool> {
        self.at += 1;
        let is_empty = self.peek(vm) == closer;
        self.at += usize::from(is_empty);
        vm.poll().map(|()| !is_empty)
    }

    #[cold]
    fn fail(&self, vm: &mut Vm, malformed: Malformed) -> Throw {
        let message = malformed.message(self.source.text(vm));
        vm.syntax_error(message)
    }

    #[cold]
    fn expected(&self, vm: &mut Vm, problem: &'static str) -> Throw {
        self.fail(vm, Malformed { at: self.at, problem: Some(problem) })
    }

    #[inline(always)]
    fn push_value(&mut self, vm: &mut Vm) -> JsResult<()> {
        let (first, start, base) = (self.peek(vm), self.at, self.members.len());
        let value = match first {
            b'"' => self.string(vm)?.into(),
            b'-' | b'0'..=b'9' => self.number(vm)?,
            b'{' => self.object(vm)?,
            b'[' => self.array(vm)?,
            b't' => self.keyword(vm, "true", Value::TRUE)?,
            b'f' => self.keyword(vm, "false", Value::FALSE)?,
            b'n' => self.keyword(vm, "null", Value::NULL)?,
            _ => return Err(self.fail(vm, Malformed { at: start, problem: None })),
        };
        if self.records.is_some() {
            self.record(vm, value, start, base)?;
        }
        self.members.push(vm, value)
    }

    /// Notes the `value` that began at `start`, when the stacks were `base` high.
    #[inline(never)]
    fn record(&mut self, vm: &mut Vm, value: Value, start: usize, base: u32) -> JsResult<()> {
        let first = lexer::byte(self.units(vm), start);
        let Some(records) = &mut self.records else { return Ok(()) };
        let detail = match first {
            b'{' => self.recent.make_object(vm, records, base)?,
            b'[' => make_array(vm, records, base)?,
            _ => self.source.substring(vm, start as u32..self.at as u32).into(),
        };
        let record = Record::new(vm, value, detail);
        records.push(vm, record.into())
    }

    #[inline(always)]
    fn keyword(&mut self, vm: &mut Vm, word: &str, value: Value) -> JsResult<Value> {
        self.at = lexer::keyword(self.units(vm), self.at, word).map_err(|error| self.fail(vm, error))?;
        Ok(value)
    }

    #[inline(never)]
    fn number(&mut self, vm: &mut Vm) -> JsResult<Value> {
        let number;
        (number, self.at) = lexer::number(self.units(vm), self.at).map_err(|error| self.fail(vm, error))?;
        Ok(number)
    }

    #[inline(never)]
    fn array(&mut self, vm: &mut Vm) -> JsResult<Value> {
        let (base, mut has_more) = (self.members.len(), self.open(vm, b']')?);
        while has_more {
            self.push_value(vm)?;
            has_more = self.has_more(vm, b']', "Expected ',' or ']' after array element in JSON")?;
        }
        make_array(vm, &mut self.members, base)
    }

    #[inline(never)]
    fn object(&mut self, vm: &mut Vm) -> JsResult<Value> {
        let (start, base, mut has_more) = (self.at, self.members.len(), self.open(vm, b'}')?);
        let mut missing_key = "Expected property name or '}' in JSON";
        let indent = self.at - start - 1;
        while has_more {
            self.expect(vm, b'"', missing_key)?;
            let key = self.key(vm)?;
            self.members.push(vm, key)?;
            self.records.as_mut().map_or(Ok(()), |records| records.push(vm, key))?;
            self.expect(vm, b':', "Expected ':' after property name in JSON")?;
            self.push_value(vm)?;
            has_more = self.has_more(vm, b'}', "Expected ',' or '}' after property value in JSON")?;
            // Members are indented alike. As with a guessed key, the next step need not wait for this check.
            if has_more
                && (1..=block::LEN).contains(&indent)
                && Block::at(self.units(vm), self.at).space_len() >= indent
            {
                self.at += indent;
            }
            missing_key = "Expected double-quoted property name in JSON";
        }
        self.recent.make_object(vm, &mut self.members, base)
    }

    /// Reads the rest of a string into `decoded`, and gives what `make` makes of that.
    #[inline(never)]
    fn decode<T>(&mut self, vm: &mut Vm, make: impl FnOnce(&mut Vm, Text) -> JsResult<T>) -> JsResult<T> {
        self.at = lexer::string(self.units(vm), self.at, &mut self.decoded).map_err(|error| self.fail(vm, error))?;
        vm.reserve(self.decoded.text.len())?;
        make(vm, self.decoded.text.as_text())
    }

    #[inline(always)]
    fn string(&mut self, vm: &mut Vm) -> JsResult<JsString> {
        self.at += 1;
        if let Some((block, len)) = self.short_string(vm) {
            return Ok(JsString::from_block(vm, block.0, len as u32));
        }
        let end = block::run_end(self.units(vm), self.at, Block::plain_len);
        if lexer::byte(self.units(vm), end) != b'"' {
            return self.decode(vm, JsString::new);
        }
        let start = std::mem::replace(&mut self.at, end + 1);
        Ok(self.source.substring(vm, start as u32..end as u32))
    }

    /// Reads the rest of a string, if it is Latin-1, has no escapes and ends within a block.
    #[inline(always)]
    fn short_string(&mut self, vm: &Vm) -> Option<(Block, usize)> {
        let block = Block::at(self.units(vm), self.at);
        let len = block.plain_len();
        let is_closed = len < block::LEN && lexer::byte(self.units(vm), self.at + len) == b'"';
        (is_closed && (!U::WIDE || block.is_exact(len))).then(|| {
            self.at += len + 1;
            (block, len)
        })
    }

    /// As a compact value.
    #[inline(always)]
    fn key(&mut self, vm: &mut Vm) -> JsResult<Value> {
        let key = self.guess_key(vm).map_or_else(|| self.read_key(vm), Ok)?;
        self.last_key = key.payload();
        Ok(key)
    }

    /// Reads the rest of a key, if it is the one that followed the last key before. Its length then comes from the
    /// guess, so the processor can go on to the value while it still compares the text.
    #[inline(always)]
    fn guess_key(&mut self, vm: &Vm) -> Option<Value> {
        let (guess, block) = (self.recent.follower(vm, self.last_key)?, Block::at(self.units(vm), self.at));
        let len = guess.len(vm) as usize;
        let is_right = block.starts_with(Block(guess.block(vm, 0)), len)
            && lexer::byte(self.units(vm), self.at + len) == b'"'
            && (!U::WIDE || block.is_exact(len));
        is_right.then(|| {
            self.at += len + 1;
            guess.into()
        })
    }

    #[inline(never)]
    fn read_key(&mut self, vm: &mut Vm) -> JsResult<Value> {
        if let Some((block, len)) = self.short_string(vm) {
            let key = self.recent.key(vm, block, len);
            self.recent.set_follower(vm, self.last_key, key);
            return Ok(key);
        }
        self.decode(vm, |vm, text| Ok(PropertyKey::from_text(vm, text).to_compact_value(vm)))
    }
}

/// Takes the elements from `base` up off the stack.
#[inline]
fn make_array(vm: &mut Vm, stack: &mut ValueVec, base: u32) -> JsResult<Value> {
    let (len, members) = (stack.len() - base, stack.storage());
    vm.reserve_values(len.into())?;
    stack.truncate(base);
    Ok(Array::from_fn(vm, len, |vm, index| members.get(vm, base + index)).into())
}
