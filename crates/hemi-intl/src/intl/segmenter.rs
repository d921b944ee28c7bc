//! <https://tc39.es/ecma402/#segmenter-objects>

use super::record::Record;
use super::resolve::Resolved;
use super::service::{Service, receiver};
use crate::instance::{Instance, State, state_of, this};
use crate::options::Options;
use hemi_base::{Guard, Text};
use hemi_vm::spec::{ObjectSpec, method, next_method, step_as_next, to_string_tag};
use hemi_vm::{Args, JsResult, JsString, Known, Value, Vm};
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

service! { Segmenter, SegmenterPrototype, length: 0, methods: [method("segment", 1, segment)] }

pub static SEGMENTS_PROTOTYPE: ObjectSpec =
    ObjectSpec::object(&[method("containing", 1, containing), method("@@iterator", 0, iterate)]);

pub static ITERATOR_PROTOTYPE: ObjectSpec =
    ObjectSpec::object(&[next_method(step_as_next, step), to_string_tag("Segmenter String Iterator")])
        .inherits(Some(Known::IteratorPrototype));

choices! {
    pub enum Granularity { Grapheme "grapheme", Word "word", Sentence "sentence" }
}

pub struct Segmenter {
    locale: Resolved,
    granularity: Granularity,
}

impl Service for Segmenter {
    type Settings = Granularity;

    fn read(vm: &mut Vm, options: Value) -> JsResult<Granularity> {
        Options::new(vm, options)?.matcher(vm)?.choice(vm, "granularity")
    }

    fn build(locale: Resolved, granularity: Granularity) -> Segmenter {
        Segmenter { locale, granularity }
    }

    fn locale(&self) -> &Resolved {
        &self.locale
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        record.with("granularity", self.granularity)
    }
}

#[derive(Clone, Copy)]
struct Segment {
    end: u32,
    is_word_like: Option<bool>,
}

/// All the segments of the object's companion string. ICU4X cannot resume in the middle of a text, so finding them one
/// at a time would be quadratic.
#[derive(Clone)]
struct Segments(Arc<[Segment]>);

impl State for Segments {
    const NAME: &'static str = "%Segments%";
    const PROTOTYPE: Known = Known::SegmentsPrototype;

    fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}

/// With the index of the next segment.
#[derive(Clone)]
struct SegmentIterator(Arc<(Segments, AtomicUsize)>);

impl State for SegmentIterator {
    const NAME: &'static str = "%SegmentIterator%";
    const PROTOTYPE: Known = Known::SegmentIteratorPrototype;

    fn bytes(&self) -> usize {
        self.0.0.bytes()
    }
}

/// It stops short if `guard` is interrupted.
fn find_segments(text: Text, granularity: Granularity, guard: &Guard) -> Segments {
    macro_rules! with_breaks {
        ($segmenter:expr, $collect:expr) => {
            match text {
                Text::Latin1(units) => collect($collect($segmenter.segment_latin1(units)), guard),
                Text::Utf16(units) => collect($collect($segmenter.segment_utf16(units)), guard),
            }
        };
    }
    fn collect(breaks: impl Iterator<Item = (usize, Option<bool>)>, guard: &Guard) -> Segments {
        let ends = breaks.filter(|&(end, _)| end > 0).take_while(|_| !guard.is_interrupted());
        Segments(ends.map(|(end, is_word_like)| Segment { end: end as u32, is_word_like }).collect())
    }
    fn plain(ends: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, Option<bool>)> {
        ends.map(|end| (end, None))
    }
    fn words<Y: icu_segmenter::scaffold::RuleBreakType>(
        ends: icu_segmenter::iterators::WordBreakIterator<'_, '_, Y>,
    ) -> impl Iterator<Item = (usize, Option<bool>)> {
        ends.iter_with_word_type().map(|(end, kind)| (end, Some(kind.is_word_like())))
    }
    match granularity {
        Granularity::Grapheme => with_breaks!(GraphemeClusterSegmenter::new(), plain),
        Granularity::Word => with_breaks!(WordSegmenter::new_dictionary(Default::default()), words),
        Granularity::Sentence => with_breaks!(SentenceSegmenter::new(Default::default()), plain),
    }
}

fn with_string(vm: &mut Vm, state: impl State, string: JsString) -> Value {
    let instance = Instance::new(vm, state);
    instance.set_companion(vm, string.into());
    instance.into()
}

fn string_of(vm: &Vm, owner: Value) -> JsString {
    owner.assume::<Instance>().companion(vm).assume()
}

fn segment(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (segmenter, string) = (receiver::<Segmenter>(vm, args)?, args.get(0).to_string(vm)?);
    vm.reserve(string.len(vm) as usize * 2 * size_of::<Segment>())?;
    let text = string.flatten(vm);
    let segments = find_segments(text.text(vm), segmenter.granularity, vm.guard());
    vm.poll()?;
    Ok(with_string(vm, segments, string))
}

impl Segments {
    /// <https://tc39.es/ecma402/#sec-createsegmentdataobject>
    fn data(&self, vm: &mut Vm, string: JsString, index: usize) -> JsResult<Option<Value>> {
        let Some(&Segment { end, is_word_like }) = self.0.get(index) else { return Ok(None) };
        let start = index.checked_sub(1).map_or(0, |previous| self.0[previous].end);
        let segment = Value::from(string.substring(vm, start..end));
        let record = Record::new(vm).with("segment", segment).with("index", start).with("input", Value::from(string));
        record.with("isWordLike", is_word_like).finish().map(Some)
    }
}

fn containing(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (segments, at) = (this::<Segments>(vm, args)?, args.get(0).to_integer_or_infinity(vm)?);
    let index = segments.0.partition_point(|segment| at < 0.0 || f64::from(segment.end) <= at);
    Ok(segments.data(vm, string_of(vm, args.this()), index)?.unwrap_or(Value::UNDEFINED))
}

fn iterate(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let iterator = SegmentIterator(Arc::new((this(vm, args)?, AtomicUsize::new(0))));
    Ok(with_string(vm, iterator, string_of(vm, args.this())))
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let SegmentIterator(state) =
        state_of(vm, this).ok_or_else(|| vm.incompatible_receiver("%SegmentIterator%.prototype.next", this))?;
    state.0.data(vm, string_of(vm, this), state.1.fetch_add(1, Relaxed))
}
