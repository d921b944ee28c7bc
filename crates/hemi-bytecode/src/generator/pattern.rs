//! Declarations and destructuring.
//!
//! `is_init` says that the names in a pattern are being declared, rather than assigned.

use super::Generator;
use super::analysis::{Literal, is_name};
use super::reference::Reference;
use crate::{Reg, Runtime, Span, op};
use hemi_syntax::Place;
use hemi_syntax::ast::{ArrayPattern, Element, Expr, ExprKind, Identifier, ObjectPattern, Pattern, PropertyKey};

/// A target that is ready for its value.
enum Prepared<'a> {
    Declared(Identifier<'a>),
    Assigned(Reference<'a>, u32),
    Nested(Pattern<'a>),
}

pub(super) fn as_identifier(pattern: Pattern) -> Option<Identifier> {
    if let Pattern::Target(&Expr { kind: ExprKind::Identifier(identifier), .. }) = pattern {
        Some(identifier)
    } else {
        None
    }
}

impl<'a> Generator<'a> {
    /// The register that storing to `target` only writes.
    pub(super) fn target_register(&self, target: Pattern<'a>, is_init: bool) -> Option<Reg> {
        let local = match target {
            Pattern::Target(target) if !is_init => self.writable_local(target)?,
            _ => match self.scopes.reference(as_identifier(target)?.reference).place {
                Place::Local(local) => local,
                _ => return None,
            },
        };
        Some(self.register_of(local))
    }

    /// `target = value`. The accumulator is lost.
    pub(super) fn bind_expression(&mut self, target: Pattern<'a>, value: &'a Expr<'a>, is_init: bool) {
        match (self.target_register(target, is_init), target) {
            (Some(to), _) => self.value_into(value, to),
            (_, Pattern::Target(target)) if !is_init => self.assign(target, value),
            (_, Pattern::Target(_)) => self.bind(Element { target, value: None }, true, |this| this.value(value)),
            _ => {
                let is_fixed = self.plain_variable(value).is_some_and(|variable| !variable.is_assigned);
                let source = if is_fixed { self.operand(value, &[]) } else { self.push(value) };
                self.destructure(target, source, is_init, Some(value.span));
            }
        }
    }

    /// Evaluates the target, then `fetch`, then the default if that gave `undefined`, and stores the result.
    pub(super) fn bind(&mut self, element: Element<'a>, is_init: bool, fetch: impl FnOnce(&mut Self)) {
        self.descend(|this| {
            let prepared = match (element.target, as_identifier(element.target)) {
                (_, Some(identifier)) if is_init => Prepared::Declared(identifier),
                (Pattern::Target(target), _) => {
                    Prepared::Assigned(this.reference(target, element.value.as_slice()), target.span.start)
                }
                (nested, _) => Prepared::Nested(nested),
            };
            fetch(this);
            if let Some(default) = element.value {
                this.unless(|target| op::JumpIfUndefined { when: false, target }, |this| this.value(default));
            }
            match prepared {
                Prepared::Declared(identifier) => this.initialize(identifier),
                Prepared::Assigned(reference, at) => this.store(reference, at),
                Prepared::Nested(Pattern::Array(pattern)) => this.array_pattern(pattern, is_init, None),
                Prepared::Nested(pattern) => {
                    let source = this.push_acc();
                    this.destructure(pattern, source, is_init, None);
                }
            }
        });
    }

    /// `target = acc`
    pub(super) fn bind_acc(&mut self, target: Pattern<'a>, is_init: bool) {
        let needs_evaluation = match as_identifier(target) {
            Some(identifier) => !is_init && self.scopes.reference(identifier.reference).is_dynamic,
            None => matches!(target, Pattern::Target(_)),
        };
        self.with_temporaries(|this| {
            let saved = needs_evaluation.then(|| this.push_acc());
            this.bind(Element { target, value: None }, is_init, |this| saved.into_iter().for_each(|it| this.ldar(it)));
        });
    }

    /// `culprit` is the expression that gave `source`.
    pub(super) fn destructure(&mut self, pattern: Pattern<'a>, source: Reg, is_init: bool, culprit: Option<Span>) {
        self.descend(|this| match pattern {
            Pattern::Object(pattern) => this.object_pattern(pattern, source, is_init, culprit),
            Pattern::Array(pattern) => {
                this.ldar(source);
                this.array_pattern(pattern, is_init, culprit);
            }
            Pattern::Target(_) => {
                this.bind(Element { target: pattern, value: None }, is_init, |this| this.ldar(source))
            }
        });
    }

    fn object_pattern(&mut self, pattern: &'a ObjectPattern<'a>, source: Reg, is_init: bool, culprit: Option<Span>) {
        // An empty span says that the error is about destructuring, though there is no expression to name.
        let at = pattern.span.start;
        let mut culprit = culprit.or(Some(Span { start: at, end: at }));
        // If nothing runs before the first property is read, that throws the `TypeError` just as well.
        let reads_first = matches!(pattern.properties.first(), Some(&(PropertyKey::Named(name), element))
            if is_name(name) && (is_init || self.target_register(element.target, false).is_some()));
        if !reads_first {
            self.code.blame(at, culprit.take());
            self.runtime(Runtime::RequireObjectCoercible, source);
        }
        // The operands of `RestProperties`.
        let rest = pattern.rest.map(|target| {
            self.emit(op::CreateArray { first: source, count: 0 });
            (target, self.push_copy(source), self.push_acc())
        });
        for &(key, element) in pattern.properties {
            self.with_temporaries(|this| match key {
                PropertyKey::Named(name) if is_name(name) => {
                    if let Some((_, _, array)) = rest {
                        this.load_literal(Literal::String(name));
                        this.emit(op::ArrayPush { array });
                    }
                    this.bind(element, is_init, |this| {
                        this.code.blame(at, culprit.take());
                        this.get_named(source, name);
                    });
                }
                _ => {
                    let key = this.push_key(key);
                    if let Some((_, _, array)) = rest {
                        this.ldar(key);
                        this.emit(op::ArrayPush { array });
                    }
                    this.bind(element, is_init, |this| {
                        this.ldar(key);
                        this.emit(op::GetKeyed { object: source });
                    });
                }
            });
        }
        if let Some((target, first, _)) = rest {
            self.bind(Element { target, value: None }, is_init, |this| this.runtime(Runtime::RestProperties, first));
        }
    }

    /// Destructures the accumulator.
    fn array_pattern(&mut self, pattern: &'a ArrayPattern<'a>, is_init: bool, culprit: Option<Span>) {
        let iterator = self.reserve(2);
        self.code.blame(pattern.span.start, culprit);
        self.emit(op::GetIterator { iterator });
        let step = |this: &mut Self| this.unless(|done| op::IteratorStep { iterator, done }, |_| ());
        let elements = |this: &mut Self| {
            for element in pattern.elements {
                match element {
                    Some(element) => this.bind(*element, is_init, step),
                    None => step(this),
                }
            }
            if let Some(target) = pattern.rest {
                this.bind(Element { target, value: None }, is_init, |this| this.collect_rest(iterator));
            }
        };
        let cannot_throw = |target: Pattern<'a>| {
            (is_init && as_identifier(target).is_some()) || self.target_register(target, is_init).is_some()
        };
        let is_plain = pattern.elements.iter().flatten().all(|it| it.value.is_none() && cannot_throw(it.target));
        if is_plain && pattern.rest.is_none_or(cannot_throw) {
            elements(self);
        } else {
            self.closing_iterator(iterator, false, elements);
        }
        if pattern.rest.is_none() {
            self.emit(op::IteratorClose { iterator });
        }
    }

    /// `acc` = an array of the iterator's remaining values.
    fn collect_rest(&mut self, iterator: Reg) {
        self.emit(op::CreateArray { first: iterator, count: 0 });
        let (array, header) = (self.push_acc(), self.code.start_loop());
        self.unless(
            |done| op::IteratorStep { iterator, done },
            |this| {
                this.emit(op::ArrayPush { array });
                this.code.end_loop(header);
            },
        );
        self.ldar(array);
    }
}
