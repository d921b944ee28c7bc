//! A source, its flags and its program, in one cell that all copies of an expression share.

use super::source::escape_pattern;
use super::state::State;
use crate::string::code_point_len;
use hemi_base::{Halt, TextBuf};
use hemi_regexp::{Error, Flags, Regex, Scratch};
use hemi_vm::{Cell, FlatString, HostId, JsResult, JsString, Name, PropertyKey, Realm, Throw, Value, ValueArray, Vm};
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

/// Room for where each group starts and ends. Unlike a `SmallVec` it is set up in place: moving one that was just
/// filled stalls the processor for about as long as a short match takes.
#[derive(Default)]
pub struct OffsetBuffer {
    few: [u32; 32],
    many: Vec<u32>,
}

impl OffsetBuffer {
    #[inline(always)]
    fn at_least(&mut self, len: usize) -> &mut [u32] {
        if len <= self.few.len() {
            return &mut self.few;
        }
        self.many.resize(len, 0);
        &mut self.many
    }
}

/// The most of a pattern that an error message repeats.
const MAX_QUOTED: usize = 4096;

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

/// Recent programs, for scripts that build the same expression again and again.
#[derive(Default)]
struct Cache {
    programs: HashMap<(TextBuf, Flags), Arc<Regex>>,
    bytes: usize,
}

impl Cache {
    const MAX_LEN: usize = 1024;
    const MAX_BYTES: usize = 4 << 20;

    fn insert(&mut self, key: (TextBuf, Flags), program: &Arc<Regex>) {
        let bytes = key.0.len() + program.approximate_size();
        if self.programs.len() >= Cache::MAX_LEN || self.bytes + bytes > Cache::MAX_BYTES {
            *self = Cache::default();
        }
        if bytes <= Cache::MAX_BYTES {
            self.bytes += bytes;
            self.programs.insert(key, program.clone());
        }
    }
}

enum Slot {
    Flags,
    Program,
    CaptureCount,
    Source,
    /// What the `source` getter returns, once asked for.
    EscapedSource,
    /// The realm whose `compile` accepts the expression. None does for an instance of a subclass.
    Home,
    /// The first of the group names.
    Names,
}

#[derive(Clone, Copy)]
pub struct Pattern(ValueArray);

impl Cell for Pattern {
    #[inline(always)]
    fn offset(self) -> u32 {
        self.0.offset()
    }

    #[inline(always)]
    fn from_offset(offset: u32) -> Pattern {
        Pattern(ValueArray::from_offset(offset))
    }
}

impl From<Pattern> for Value {
    #[inline(always)]
    fn from(pattern: Pattern) -> Value {
        pattern.0.into()
    }
}

impl Pattern {
    /// Throws a `SyntaxError` if `source` is malformed.
    pub fn new(vm: &mut Vm, source: JsString, flags: Flags, home: Option<Realm>) -> JsResult<Pattern> {
        let program = compile(vm, source, flags)?;
        let slots = ValueArray::new(vm, Slot::Names as u32 + program.group_names().len() as u32);
        for (slot, group) in (Slot::Names as u32..).zip(program.group_names()) {
            let name = vm.intern(group.name.as_text());
            slots.set(vm, slot, name.into());
        }
        slots.set(vm, Slot::Flags as u32, flags.bits().into());
        slots.set(vm, Slot::CaptureCount as u32, program.capture_count().into());
        slots.set(vm, Slot::Source as u32, source.into());
        slots.set(vm, Slot::Home as u32, home.map_or(Value::HOLE, Value::from));
        // A program that is already in use has been paid for.
        let bytes = if Arc::strong_count(&program) > 2 { 0 } else { program.approximate_size() };
        let id = vm.attach(slots, program, bytes);
        slots.set(vm, Slot::Program as u32, id.0.into());
        Ok(Pattern(slots))
    }

    #[inline(always)]
    fn get(self, vm: &Vm, slot: Slot) -> Value {
        self.0.get(vm, slot as u32)
    }

    #[inline(always)]
    pub fn flags(self, vm: &Vm) -> Flags {
        Flags::from_bits_retain(self.get(vm, Slot::Flags).payload() as u8)
    }

    pub fn source(self, vm: &Vm) -> JsString {
        self.get(vm, Slot::Source).assume()
    }

    pub fn escaped_source(self, vm: &mut Vm) -> JsResult<Value> {
        if self.get(vm, Slot::EscapedSource).is_hole() {
            let escaped = escape_pattern(vm, self.source(vm))?;
            self.0.set(vm, Slot::EscapedSource as u32, escaped.into());
        }
        Ok(self.get(vm, Slot::EscapedSource))
    }

    pub fn home(self, vm: &Vm) -> Option<Realm> {
        self.get(vm, Slot::Home).unless_hole().map(Value::assume)
    }

    #[inline(always)]
    pub fn program(self, vm: &Vm) -> &Regex {
        vm.host::<Arc<Regex>>(HostId(self.get(vm, Slot::Program).payload()))
    }

    #[inline(always)]
    pub fn name_count(self, vm: &Vm) -> u32 {
        self.0.len(vm) - Slot::Names as u32
    }

    /// Number `index` of the program's group names.
    pub fn name(self, vm: &mut Vm, index: u32) -> Name {
        match PropertyKey::from_string(vm, self.0.get(vm, Slot::Names as u32 + index).assume()) {
            PropertyKey::Name(name) => name,
            PropertyKey::Index(_) => unreachable!("a group name is an identifier"),
        }
    }

    #[inline(always)]
    pub fn offset_count(self, vm: &Vm) -> usize {
        self.get(vm, Slot::CaptureCount).payload() as usize * 2
    }

    /// Room for the result of [`Pattern::find`].
    #[inline(always)]
    pub fn offsets_in<'a>(self, vm: &Vm, buffer: &'a mut OffsetBuffer) -> &'a mut [u32] {
        &mut buffer.at_least(self.offset_count(vm))[..self.offset_count(vm)]
    }

    /// Looks for a match from `start`, which is within `subject`, and makes it the realm's last match.
    #[inline(always)]
    pub fn find(self, vm: &mut Vm, subject: FlatString, start: u32, sticky: bool, into: &mut [u32]) -> JsResult<bool> {
        let is_found = self.find_quietly(vm, subject, start, sticky, into)?;
        if is_found {
            State::current(vm).record_match(vm, self, subject, into[0]);
        }
        Ok(is_found)
    }

    #[inline(always)]
    pub fn find_quietly(
        self,
        vm: &mut Vm,
        subject: FlatString,
        start: u32,
        sticky: bool,
        into: &mut [u32],
    ) -> JsResult<bool> {
        self.search(vm, subject, start, sticky, into).map_err(|halt| vm.halt(halt))
    }

    #[inline(never)]
    fn search(self, vm: &Vm, subject: FlatString, start: u32, sticky: bool, into: &mut [u32]) -> Result<bool, Halt> {
        SCRATCH.with_borrow_mut(
            #[inline(always)]
            |scratch| self.program(vm).exec(subject.text(vm), start as usize, sticky, into, scratch, vm.guard()),
        )
    }

    /// Puts as many matches of a global search as fit in `batch`, so that they share the cost of reaching the program.
    /// Gives how much that filled. `start` ends up beyond the subject when there are no more.
    #[inline(never)]
    fn search_on(self, vm: &Vm, subject: FlatString, start: &mut u32, batch: &mut [u32]) -> Result<usize, Halt> {
        let (program, text, flags, width) = (self.program(vm), subject.text(vm), self.flags(vm), self.offset_count(vm));
        SCRATCH.with_borrow_mut(|scratch| {
            let mut filled = 0;
            while let Some(offsets) = batch.get_mut(filled..filled + width).filter(|_| *start as usize <= text.len()) {
                if !program.exec(text, *start as usize, flags.contains(Flags::STICKY), offsets, scratch, vm.guard())? {
                    *start = u32::MAX;
                    break;
                }
                (*start, filled) = (offsets[1], filled + width);
                if *start == offsets[0] {
                    *start = advance(vm, subject, (*start).into(), flags.is_unicode()) as u32;
                }
            }
            Ok(filled)
        })
    }

    /// Calls `visit`, which must not run JavaScript, with the offsets of each match that a global search finds.
    #[inline(always)]
    pub fn for_each_match(
        self,
        vm: &mut Vm,
        subject: FlatString,
        mut visit: impl FnMut(&mut Vm, &[u32]) -> JsResult<()>,
    ) -> JsResult<()> {
        let (mut buffer, width, mut start, mut last) = (OffsetBuffer::default(), self.offset_count(vm), 0, None);
        let batch = buffer.at_least(width);
        while start <= subject.len(vm) {
            let filled = self.search_on(vm, subject, &mut start, batch).map_err(|halt| vm.halt(halt))?;
            for offsets in batch[..filled].chunks_exact(width) {
                last = Some(offsets[0]);
                visit(vm, offsets)?;
            }
            vm.poll()?;
        }
        if let Some(start) = last {
            State::current(vm).record_match(vm, self, subject, start);
        }
        Ok(())
    }
}

/// <https://tc39.es/ecma262/#sec-advancestringindex>
#[inline]
pub fn advance(vm: &Vm, subject: FlatString, index: u64, is_unicode: bool) -> u64 {
    index + if is_unicode { code_point_len(subject.text(vm), index as usize).into() } else { 1 }
}

fn compile(vm: &mut Vm, source: JsString, flags: Flags) -> JsResult<Arc<Regex>> {
    // The key, and the program's own copy.
    vm.reserve(source.len(vm) as usize * 4)?;
    let key = (TextBuf::from(source.to_text(vm)), flags);
    if let Some(program) = vm.extension::<Cache>().programs.get(&key) {
        return Ok(program.clone());
    }
    let program = Regex::new(key.0.as_text(), flags, vm.guard(), vm.options.allows_machine_code);
    let program = Arc::new(program.map_err(|error| reject(vm, error, &key.0, flags))?);
    if vm.options.eager_tiers {
        program.compile_eagerly(vm.guard()).map_err(|halt| vm.halt(halt))?;
    }
    vm.extension::<Cache>().insert(key, &program);
    Ok(program)
}

#[cold]
fn reject(vm: &mut Vm, error: Error, source: &TextBuf, flags: Flags) -> Throw {
    if error == Error::Halt(Halt::Interrupted) {
        return vm.halt(Halt::Interrupted);
    }
    let shown = source.as_text().slice(0..source.len().min(MAX_QUOTED));
    vm.syntax_error(error.message(shown, TextBuf::from(flags.to_string().as_str()).as_text()).as_text())
}
