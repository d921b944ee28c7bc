//! Array, object, template and regular expression literals.

use super::Generator;
use super::analysis::{Literal, is_name};
use crate::{Constant, Reg, Runtime, op};
use hemi_syntax::ast::{Expr, ExprKind, FunctionKind, Property, PropertyKey, Str};

/// The most registers that `CreateObject` and `CreateArray` take.
const MAX_AT_ONCE: usize = 128;
/// A shorter array is filled from registers sooner than it is copied from a model.
const MIN_CONSTANT_ARRAY: usize = 5;

impl<'a> Generator<'a> {
    pub(super) fn regexp(&mut self, pattern: Str, flags: Str, at: u32) {
        let regexp = self.pool.add(Constant::RegExp { pattern: pattern.to_text(), flags: flags.to_text() });
        self.code.at(at);
        self.emit(op::CreateRegExp { regexp });
    }

    pub(super) fn template(&mut self, strings: &[Str<'a>], expressions: &[&'a Expr<'a>]) {
        let mut has_text = !strings[0].0.is_empty();
        let lhs = if has_text { self.push_string(strings[0]) } else { self.reserve(1) };
        for (index, (expr, &text)) in expressions.iter().zip(&strings[1..]).enumerate() {
            if index > 0 {
                self.star(lhs);
            }
            self.value(expr);
            self.code.at(expr.span.start);
            self.emit(op::ToString {});
            if std::mem::replace(&mut has_text, true) {
                self.emit(op::Add { lhs });
            }
            if !text.0.is_empty() {
                self.star(lhs);
                self.load_literal(Literal::String(text));
                self.emit(op::Add { lhs });
            }
        }
    }

    pub(super) fn array(&mut self, items: &[&'a Expr<'a>]) {
        if let Some(constants) = self.constant_items(items) {
            let array = self.pool.add(Constant::Array(constants));
            return self.emit(op::CreateArrayOfConstants { array });
        }
        let is_plain = |item: &&&Expr| !matches!(item.kind, ExprKind::Hole | ExprKind::Spread(_));
        let (prefix, rest) = items.split_at(items.iter().take(MAX_AT_ONCE).take_while(is_plain).count());
        self.with_temporaries(|this| {
            let first = this.push_all(prefix);
            this.emit(op::CreateArray { first, count: prefix.len() as u16 });
        });
        self.extend_acc(rest, |this, array, item| {
            if let ExprKind::Spread(iterable) = item.kind {
                this.push(iterable);
                this.code.blame(iterable.span.start, Some(iterable.span));
                this.runtime(Runtime::ArraySpread, array);
            } else {
                this.value(item);
                this.emit(op::ArrayPush { array });
            }
        });
    }

    /// Adds `items` to the object in the accumulator, which `add` finds in the top register.
    fn extend_acc<T: Copy>(&mut self, items: &[T], add: impl Fn(&mut Self, Reg, T)) {
        if !items.is_empty() {
            self.with_temporaries(|this| {
                let object = this.push_acc();
                items.iter().for_each(|&item| this.with_temporaries(|this| add(this, object, item)));
                this.ldar(object);
            });
        }
    }

    fn constant_items(&self, items: &[&'a Expr<'a>]) -> Option<Box<[Constant]>> {
        let constant = |item: &&Expr<'a>| match self.literal(item)? {
            Literal::String(text) => Some(Constant::String(text.to_text())),
            literal => literal.as_number().map(Constant::Number),
        };
        if items.len() < MIN_CONSTANT_ARRAY { None } else { items.iter().map(constant).collect() }
    }

    pub(super) fn object(&mut self, properties: &[Property<'a>]) {
        let (first, mut keys) = (self.top, Vec::with_capacity(properties.len().min(MAX_AT_ONCE)));
        for property in properties.iter().take(MAX_AT_ONCE) {
            let is_new = |key| is_name(key) && !keys.contains(&key);
            match *property {
                Property::Value(PropertyKey::Named(key), value) if is_new(key) => {
                    keys.push(key);
                    self.push(value);
                }
                Property::Method(PropertyKey::Named(key), method)
                    if method.kind == FunctionKind::Method && method.home.is_none() && is_new(key) =>
                {
                    keys.push(key);
                    self.closure(method, None);
                    self.push_acc();
                }
                _ => break,
            }
        }
        let count = keys.len();
        let (keys, site) =
            (self.pool.add(Constant::Keys(keys.iter().map(|key| key.to_text()).collect())), self.pool.site());
        self.emit(op::CreateObject { keys, first, count: count as u16, site });
        self.top = first;
        self.extend_acc(&properties[count..], Self::add_property);
    }

    fn add_property(&mut self, object: Reg, property: Property<'a>) {
        match property {
            Property::Value(PropertyKey::Named(key), value) => {
                self.value(value);
                self.define_property(object, key);
            }
            Property::Value(key, value) => {
                let key = self.push_key(key);
                self.value_named(value, key);
                self.emit(op::DefineKeyed { object, key });
            }
            Property::Method(key, method) => self.define_method(object, key, method, true),
            Property::Spread(source) => {
                self.push(source);
                self.code.at(source.span.start);
                self.runtime(Runtime::CopyProperties, object);
            }
            Property::Prototype(prototype) => {
                self.push(prototype);
                self.runtime(Runtime::SetLiteralPrototype, object);
            }
        }
    }

    /// Evaluates and converts the key.
    pub(super) fn push_key(&mut self, key: PropertyKey<'a>) -> Reg {
        match key {
            PropertyKey::Named(name) => self.push_literal(Literal::key(name)),
            PropertyKey::Computed(expr) => {
                self.value(expr);
                self.code.at(expr.span.start);
                self.unless(
                    |target| op::JumpIfObject { when: false, target },
                    |this| this.runtime_on_acc(Runtime::ToPropertyKey),
                );
                self.push_acc()
            }
            PropertyKey::Private(_) => unreachable!("a private name is not a property key"),
        }
    }

    /// `acc = expr`, which takes its name from the key if it is an anonymous function.
    pub(super) fn value_named(&mut self, expr: &'a Expr<'a>, key: Reg) {
        match expr.kind {
            _ if !expr.is_anonymous_function() => self.value(expr),
            ExprKind::Class(class) => self.descend(|this| this.class(class, Some(key))),
            _ => {
                self.value(expr);
                self.name_function(key, Str(b""));
            }
        }
    }

    /// Names the function in the accumulator.
    pub(super) fn name_function(&mut self, key: Reg, prefix: Str<'a>) {
        self.with_temporaries(|this| {
            let first = this.push_acc();
            this.push_copy(key);
            this.push_string(prefix);
            this.runtime(Runtime::SetFunctionName, first);
        });
    }
}
