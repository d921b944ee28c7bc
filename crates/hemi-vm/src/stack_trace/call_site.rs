//! One captured frame: what it says about its call, and how a trace spells it.

use crate::{Function, Kind, Object, PropertyKey, ShapeFlags, Source, Span, ThrowSite, Value, Vm, atom};
use hemi_bytecode::EvalOrigin;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(super) struct Flags: u32 {
        const CONSTRUCTOR = 1;
        /// The function or one that it called is strict, so scripts get neither it nor its `this`.
        const STRICT = 1 << 1;
        /// It is not running, but waits for a promise.
        const ASYNC = 1 << 2;
        /// `Promise.all` or its kind. The offset is the index of the promise that it waits for.
        const COMBINATOR = 1 << 3;
    }
}

#[derive(Clone, Copy)]
pub struct CallSite {
    pub(super) function: Function,
    pub(super) this: Value,
    /// In the bytecode.
    pub(super) offset: u32,
    pub(super) flags: Flags,
}

impl CallSite {
    pub(super) const WORDS: u32 = 4;

    pub fn from_words([function, this, offset, flags]: [Value; 4]) -> CallSite {
        CallSite {
            function: function.assume(),
            this,
            offset: offset.payload(),
            flags: Flags::from_bits_retain(flags.payload()),
        }
    }

    pub fn to_words(self) -> [Value; 4] {
        [self.function.into(), self.this, self.offset.into(), self.flags.bits().into()]
    }

    /// The function and its `this`, unless strict code or the library keeps them secret.
    pub fn function_and_this(self, vm: &Vm) -> Option<(Function, Value)> {
        let this = if self.this.is_nullish() { self.function.realm(vm).global(vm).into() } else { self.this };
        (!self.flags.contains(Flags::STRICT) && self.place(vm).is_some()).then_some((self.function, this))
    }

    pub fn is_constructor(self) -> bool {
        self.flags.contains(Flags::CONSTRUCTOR)
    }

    pub fn is_async(self) -> bool {
        self.flags.contains(Flags::ASYNC)
    }

    /// For `Promise.all` and its kind, which of its promises leads here.
    pub fn promise_index(self) -> Option<u32> {
        self.flags.contains(Flags::COMBINATOR).then_some(self.offset)
    }

    pub fn is_top_level(self, vm: &Vm) -> bool {
        self.this.is_nullish() || self.this.as_object().is_some_and(|this| this.kind(vm) == Kind::Global)
    }

    fn is_method_call(self, vm: &Vm) -> bool {
        !self.is_top_level(vm) && !self.is_constructor()
    }

    /// The source and the extent of the function. `None` for a builtin.
    pub fn definition(self, vm: &Vm) -> Option<(&Source, Span)> {
        self.function.script(vm).filter(|script| !script.is_builtin).map(|script| (&*script.source, script.span))
    }

    /// `None` for a builtin.
    pub fn place(self, vm: &Vm) -> Option<ThrowSite> {
        let script = self.function.script(vm).filter(|script| !script.is_builtin)?;
        let offset = script.code().map_or(script.span.start, |code| code.source_offset(self.offset));
        Some(ThrowSite { source: script.source.clone(), offset })
    }

    /// `eval at caller (file:1:2)`, for the code of `eval` and `Function`.
    pub fn eval_origin(self, vm: &Vm) -> Option<String> {
        let EvalOrigin { function, source, offset } = self.definition(vm)?.0.eval_origin()?;
        let name = if function.is_empty() { "<anonymous>".to_owned() } else { function.as_text().to_string() };
        Some(format!("eval at {name} ({})", spell_place(source, *offset)))
    }

    pub fn function_name(self, vm: &mut Vm) -> Option<String> {
        let name = self.function.peek_name(vm, atom::NAME);
        let Some(script) = self.function.script(vm) else { return name };
        let is_eval = script.source.eval_origin().is_some();
        // `Function` gives all its functions one name.
        let name = name.filter(|name| !(is_eval && script.span.start == 0 && name == "anonymous"));
        let inferred = || {
            let target = hemi_bytecode::spell(&script.source, script.assigned_to?, vm.guard())?;
            Some(target.strip_prefix("this.").unwrap_or(&target).replace(".prototype.", "."))
        };
        name.or_else(inferred).or_else(|| is_eval.then(|| "eval".to_owned()))
    }

    /// What `this` is, in a call of a method.
    pub fn type_name(self, vm: &mut Vm) -> Option<String> {
        let this = self.receiver(vm)?;
        let name = match this.kind(vm) {
            kind if kind.is_proxy() => Some("Proxy".to_owned()),
            kind if kind.is_callable() => this.peek_name(vm, atom::NAME),
            _ => None,
        };
        let tag = |vm: &mut Vm| this.peek_name(vm, crate::symbol::TO_STRING_TAG);
        name.or_else(|| tag(vm)).or_else(|| this.constructor_name(vm)).or_else(|| Some("Object".to_owned()))
    }

    fn receiver(self, vm: &mut Vm) -> Option<Object> {
        self.is_method_call(vm).then(|| self.this.to_object(vm).ok()).flatten()
    }

    /// The key under which `this` has the function: its own name if that is one, or else the only one.
    pub fn method_name(self, vm: &mut Vm) -> Option<String> {
        let name = self.function.peek_name(vm, atom::NAME).unwrap_or_default();
        let name = name.strip_prefix("get ").or(name.strip_prefix("set ")).unwrap_or(&name);
        let own_key = PropertyKey::from_text(vm, hemi_base::TextBuf::from(name).as_text());
        let receiver = self.receiver(vm)?;
        let next = |vm: &Vm, object: Object| object.shape(vm).prototype(vm);
        let mut holder = Some(receiver);
        while let Some(object) = holder {
            if self.is_under(vm, object, own_key) {
                return Some(name.to_owned());
            }
            holder = next(vm, object);
        }
        let (mut holder, mut found) = (Some(receiver), None);
        while let Some(object) = holder {
            // A dictionary may be huge, and is seldom where methods are.
            let shape = object.shape(vm);
            for index in 0..if shape.has(vm, ShapeFlags::DICTIONARY) { 0 } else { shape.len(vm).into() } {
                let (key, attributes) = shape.property(vm, index);
                let is_listed = attributes.contains(crate::Attributes::ENUMERABLE) && key.as_string(vm).is_some();
                if is_listed && self.is_under(vm, object, key.into()) && *found.get_or_insert(key) != key {
                    return None;
                }
            }
            holder = next(vm, object);
        }
        found.map(|key| PropertyKey::from(key).describe(vm))
    }

    fn is_under(self, vm: &mut Vm, object: Object, key: PropertyKey) -> bool {
        object.get_stored_property(vm, key).is_some_and(|property| {
            let functions = property.accessor().map_or([property.value; 2], |it| [it.getter(vm), it.setter(vm)]);
            functions.contains(&self.function.into())
        })
    }

    /// The frame's line in a trace, after `at`.
    pub fn describe(self, vm: &mut Vm) -> String {
        let (prefix, name) = (if self.is_async() { "async " } else { "" }, self.function_name(vm));
        if let Some(index) = self.promise_index() {
            return format!("{prefix}Promise.{} (index {index})", name.unwrap_or_default());
        }
        let place = match (self.place(vm), self.eval_origin(vm)) {
            (None, _) => "<anonymous>".to_owned(),
            (Some(place), None) => spell_place(&place.source, place.offset),
            (Some(place), Some(origin)) => format!("{origin}, {}", spell_place(&place.source, place.offset)),
        };
        let title = match self.type_name(vm) {
            Some(type_name) => Some(spell_method(&type_name, name, self.method_name(vm))),
            None if self.is_constructor() => Some(format!("new {}", name.as_deref().unwrap_or("<anonymous>"))),
            None => name,
        };
        title.map_or_else(|| format!("{prefix}{place}"), |title| format!("{prefix}{title} ({place})"))
    }
}

fn spell_place(source: &Source, offset: u32) -> String {
    let at = source.locate(offset);
    format!("{}:{}:{}", source.name(), at.line, at.column)
}

/// `Type.function [as method]`, without what would be repeated.
fn spell_method(type_name: &str, function: Option<String>, method: Option<String>) -> String {
    let Some(function) = function else {
        return format!("{type_name}.{}", method.as_deref().unwrap_or("<anonymous>"));
    };
    let is_word = function.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'));
    let is_named = |method: &String| {
        function.strip_suffix(method.as_str()).is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', ' ']))
    };
    let alias = method.filter(|method| !is_named(method)).map(|method| format!(" [as {method}]")).unwrap_or_default();
    if is_word && function != type_name { format!("{type_name}.{function}{alias}") } else { function + &alias }
}
