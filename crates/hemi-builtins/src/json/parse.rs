//! Builds values from JSON text.
//!
//! Invariant: the source may move at any allocation, so each token borrows it anew. The members of the open arrays
//! and objects wait on one stack, so that each is made once, at its final size.

use super::lexer::{self, Malformed};
use super::revive::Record;
use hemi_base::{Text, TextBuf, with_units};
use hemi_vm::{Array, FlatString, JsResult, JsString, Name, Object, PropertyKey, Shape, Throw, Value, ValueVec, Vm};

/// The entries in each of the two caches, which are roots by lying on the native stack.
const CACHE_LEN: usize = 64;
/// The most properties that an object holds inline.
const MAX_INLINE: u32 = 128;

pub(super) struct Parser {
    source: FlatString,
    at: usize,
    /// Elements, or keys and values in turn.
    members: ValueVec,
    /// For a reviver: the same stack with a [`Record`] in place of each value.
    records: Option<ValueVec>,
    decoded: TextBuf,
    /// Recent keys. Most recur, and comparing one is cheaper than interning it.
    names: [Option<Name>; CACHE_LEN],
    /// The shapes of recent objects.
    shapes: [Option<Shape>; CACHE_LEN],
}

/// Runs a function of the lexer on the source, at the parser's place.
macro_rules! lex {
    ($parser:ident, $vm:ident, $function:ident $(, $argument:expr)*) => {
        with_units!($parser.source.text($vm), |units| lexer::$function(units, $parser.at $(, $argument)*))
    };
}

impl Parser {
    pub(super) fn new(source: FlatString, keeps_records: bool) -> Parser {
        Parser {
            source,
            at: 0,
            members: ValueVec::default(),
            records: keeps_records.then(ValueVec::default),
            decoded: TextBuf::default(),
            names: [None; CACHE_LEN],
            shapes: [None; CACHE_LEN],
        }
    }

    pub(super) fn parse(&mut self, vm: &mut Vm) -> JsResult<(Value, Option<Record>)> {
        self.push_value(vm)?;
        self.peek(vm);
        if self.at < self.source.len(vm) as usize {
            return Err(self.expected(vm, "Unexpected non-whitespace character after JSON"));
        }
        Ok((self.members.get(vm, 0), self.records.as_ref().map(|records| Record::assume(records.get(vm, 0)))))
    }

    /// Moves to the next token, and gives its first byte.
    #[inline(always)]
    fn peek(&mut self, vm: &Vm) -> u8 {
        let first;
        (self.at, first) = lex!(self, vm, skip_space);
        first
    }

    #[inline(always)]
    fn eat(&mut self, vm: &Vm, punctuator: u8) -> bool {
        let is_next = self.peek(vm) == punctuator;
        self.at += usize::from(is_next);
        is_next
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

    fn push_value(&mut self, vm: &mut Vm) -> JsResult<()> {
        vm.poll()?;
        let (first, start, base) = (self.peek(vm), self.at, self.members.len());
        let value = match first {
            b'"' => self.string(vm)?.into(),
            b'-' | b'0'..=b'9' => {
                let number;
                (number, self.at) = lex!(self, vm, number).map_err(|error| self.fail(vm, error))?;
                number.into()
            }
            b'{' => {
                self.push_properties(vm).and_then(|()| make_object(vm, &mut self.members, base, &mut self.shapes))?
            }
            b'[' => self.push_elements(vm).and_then(|()| make_array(vm, &mut self.members, base))?,
            b't' => self.keyword(vm, "true", Value::TRUE)?,
            b'f' => self.keyword(vm, "false", Value::FALSE)?,
            b'n' => self.keyword(vm, "null", Value::NULL)?,
            _ => return Err(self.fail(vm, Malformed { at: start, problem: None })),
        };
        if let Some(records) = &mut self.records {
            let detail = match first {
                b'{' => make_object(vm, records, base, &mut self.shapes)?,
                b'[' => make_array(vm, records, base)?,
                _ => self.source.substring(vm, start as u32..self.at as u32).into(),
            };
            let record = Record::new(vm, value, detail);
            records.push(vm, record.into())?;
        }
        self.members.push(vm, value)
    }

    #[inline]
    fn keyword(&mut self, vm: &mut Vm, word: &str, value: Value) -> JsResult<Value> {
        self.at = lex!(self, vm, keyword, word).map_err(|error| self.fail(vm, error))?;
        Ok(value)
    }

    fn push_elements(&mut self, vm: &mut Vm) -> JsResult<()> {
        self.at += 1;
        let mut has_more = self.peek(vm) != b']';
        while has_more {
            self.push_value(vm)?;
            has_more = self.eat(vm, b',');
        }
        if self.eat(vm, b']') {
            Ok(())
        } else {
            Err(self.expected(vm, "Expected ',' or ']' after array element in JSON"))
        }
    }

    fn push_properties(&mut self, vm: &mut Vm) -> JsResult<()> {
        self.at += 1;
        let (mut has_more, mut missing_key) = (self.peek(vm) != b'}', "Expected property name or '}' in JSON");
        while has_more {
            if !self.eat(vm, b'"') {
                return Err(self.expected(vm, missing_key));
            }
            let key = self.key(vm)?.to_compact_value(vm);
            self.members.push(vm, key)?;
            self.records.as_mut().map_or(Ok(()), |records| records.push(vm, key))?;
            if !self.eat(vm, b':') {
                return Err(self.expected(vm, "Expected ':' after property name in JSON"));
            }
            self.push_value(vm)?;
            (has_more, missing_key) = (self.eat(vm, b','), "Expected double-quoted property name in JSON");
        }
        if self.eat(vm, b'}') {
            Ok(())
        } else {
            Err(self.expected(vm, "Expected ',' or '}' after property value in JSON"))
        }
    }

    /// Reads the rest of a string into `decoded`.
    fn decode(&mut self, vm: &mut Vm) -> JsResult<Text<'_>> {
        self.at = lex!(self, vm, string, &mut self.decoded).map_err(|error| self.fail(vm, error))?;
        vm.reserve(self.decoded.len())?;
        Ok(self.decoded.as_text())
    }

    #[inline]
    fn string(&mut self, vm: &mut Vm) -> JsResult<JsString> {
        self.at += 1;
        let (end, is_closed) = lex!(self, vm, plain_run);
        if !is_closed {
            return self.decode(vm).and_then(|text| JsString::new(vm, text));
        }
        let start = std::mem::replace(&mut self.at, end + 1);
        Ok(self.source.substring(vm, start as u32..end as u32))
    }

    #[inline]
    fn key(&mut self, vm: &mut Vm) -> JsResult<PropertyKey> {
        let (end, is_closed) = lex!(self, vm, plain_run);
        let text = self.source.text(vm).slice(self.at..end);
        let unit = |index| usize::from(text.get(index).unwrap_or(0));
        let slot = (text.len() + unit(0) * 5 + unit(text.len().wrapping_sub(1)) * 11) % CACHE_LEN;
        if let Some(name) = self.names[slot]
            && is_closed
            && name.string().as_flat(vm).is_some_and(|known| known.text(vm) == text)
        {
            self.at = end + 1;
            return Ok(name.into());
        }
        let text = self.decode(vm)?;
        let key = PropertyKey::from_text(vm, text);
        if let PropertyKey::Name(name) = key {
            self.names[slot] = Some(name);
        }
        Ok(key)
    }
}

/// Takes the elements from `base` up off the stack.
fn make_array(vm: &mut Vm, stack: &mut ValueVec, base: u32) -> JsResult<Value> {
    let len = stack.len() - base;
    vm.reserve_values(len.into())?;
    let array = Array::from_fn(vm, len, |vm, index| stack.get(vm, base + index));
    stack.truncate(base);
    Ok(array.into())
}

/// Takes the keys and values from `base` up off the stack.
fn make_object(
    vm: &mut Vm,
    stack: &mut ValueVec,
    base: u32,
    shapes: &mut [Option<Shape>; CACHE_LEN],
) -> JsResult<Value> {
    let count = (stack.len() - base) / 2;
    let key = |vm: &Vm, index| stack.get(vm, base + index * 2);
    let value = |vm: &Vm, index| stack.get(vm, base + index * 2 + 1);
    let hash = (0..count).fold(0_u32, |hash, index| (hash ^ key(vm, index).payload()).wrapping_mul(0x9E37_79B1));
    let cached = &mut shapes[(hash >> (32 - CACHE_LEN.ilog2())) as usize];
    let has_keys = |vm: &Vm, shape: Shape| {
        count == shape.len(vm).into()
            && (0..count).all(|index| key(vm, index) == shape.property(vm, index).0.string().into())
    };
    let object;
    if let Some(shape) = cached.filter(|&shape| has_keys(vm, shape)) {
        object = Object::with_shape(vm, shape);
        (0..count).for_each(|index| object.set_property_at(vm, index, value(vm, index)));
    } else {
        // An object with very many keys is a map, which soon turns into a dictionary and needs no slots.
        let root = Object::literal_root(vm, Object::literal_capacity(if count > MAX_INLINE { 0 } else { count }));
        object = Object::with_shape(vm, root);
        for index in 0..count {
            vm.poll()?;
            object.create_data_property(vm, PropertyKey::from_compact_value(key(vm, index)), value(vm, index))?;
        }
        *cached = object.listing_shape(vm).filter(|_| count <= MAX_INLINE);
    }
    stack.truncate(base);
    Ok(object.into())
}
