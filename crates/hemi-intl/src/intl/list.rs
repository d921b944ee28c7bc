//! <https://tc39.es/ecma402/#listformat-objects>

use super::choice::Width;
use super::parts::{LITERAL, Output, Parts};
use super::record::Record;
use super::resolve::Resolved;
use super::service::{Service, receiver};
use crate::options::Options;
use hemi_vm::spec::method;
use hemi_vm::{Args, IteratorRecord, JsResult, Value, Vm};
use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use std::fmt;
use writeable::{Part, PartsWrite, Writeable};

service! {
    ListFormat, ListFormatPrototype, length: 0,
    methods: [
        method("format", 1, |vm, args| format(vm, args, Output::Text)),
        method("formatToParts", 1, |vm, args| format(vm, args, Output::Parts)),
    ],
}

choices! {
    pub enum Kind { Conjunction "conjunction", Disjunction "disjunction", Unit "unit" }
}

pub struct ListFormat {
    locale: Resolved,
    kind: Kind,
    width: Width,
    formatter: ListFormatter,
}

impl Service for ListFormat {
    type Settings = (Kind, Width);

    fn read(vm: &mut Vm, options: Value) -> JsResult<(Kind, Width)> {
        let options = Options::new(vm, options)?.matcher(vm)?;
        Ok((options.choice(vm, "type")?, options.choice(vm, "style")?))
    }

    fn build(locale: Resolved, (kind, width): (Kind, Width)) -> ListFormat {
        let new = match kind {
            Kind::Conjunction => ListFormatter::try_new_and,
            Kind::Disjunction => ListFormatter::try_new_or,
            Kind::Unit => ListFormatter::try_new_unit,
        };
        let length = match width {
            Width::Long => ListLength::Wide,
            Width::Short => ListLength::Short,
            Width::Narrow => ListLength::Narrow,
        };
        let formatter = new((&locale.locale).into(), ListFormatterOptions::default().with_length(length));
        ListFormat { locale, kind, width, formatter: formatter.expect("compiled data") }
    }

    fn locale(&self) -> &Resolved {
        &self.locale
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        record.with("type", self.kind).with("style", self.width)
    }
}

impl ListFormat {
    /// Joins `texts`, each of which `write_element` writes when given its index.
    pub fn join<'a>(
        &self,
        texts: impl Iterator<Item = &'a str> + Clone,
        write_element: impl FnMut(&mut Parts, usize),
    ) -> Parts {
        let mut sink = Sink { parts: Parts::default(), count: 0, write_element };
        self.formatter.format(texts).write_to_parts(&mut sink).expect("the sink cannot fail");
        sink.parts
    }
}

struct Sink<F> {
    parts: Parts,
    count: usize,
    write_element: F,
}

impl<F> fmt::Write for Sink<F> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.parts.push(LITERAL, text);
        Ok(())
    }
}

impl<F: FnMut(&mut Parts, usize)> PartsWrite for Sink<F> {
    type SubPartsWrite = Self;

    fn with_part(&mut self, part: Part, mut write: impl FnMut(&mut Self) -> fmt::Result) -> fmt::Result {
        if part != icu_list::parts::ELEMENT {
            return write(self);
        }
        (self.write_element)(&mut self.parts, self.count);
        self.count += 1;
        Ok(())
    }
}

fn format(vm: &mut Vm, args: Args, output: Output) -> JsResult<Value> {
    /// What an element costs besides its text, which is held twice.
    const OVERHEAD: usize = 160;
    let (list, mut texts, mut bytes) = (receiver::<ListFormat>(vm, args)?, Vec::new(), 0);
    let mut loan = hemi_vm::Loan::default();
    if !args.get(0).is_undefined() {
        IteratorRecord::new(vm, args.get(0))?.for_each(vm, |vm, value| {
            let string = value
                .as_string()
                .ok_or_else(|| vm.type_error_about("Iterable yielded {} which is not a string", value))?;
            bytes += OVERHEAD + 6 * string.len(vm) as usize;
            loan.raise_to(vm, bytes)?;
            texts.push(string.to_rust_string(vm));
            Ok(())
        })?;
    }
    list.join(texts.iter().map(String::as_str), |parts, index| parts.push_whole("element", &texts[index]))
        .output(vm, output)
}
