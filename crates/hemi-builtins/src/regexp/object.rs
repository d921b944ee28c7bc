//! RegExp objects, and the ways to make one.

use super::pattern::Pattern;
use super::state::State;
use hemi_regexp::Flags;
use hemi_vm::{
    Args, Attributes, Cell, Class, JsResult, JsString, Kind, Known, KnownShape, Object, Realm, Shape, Value, Vm, atom,
    object_class, symbol,
};

object_class! {
    /// It starts with `lastIndex` as its one inline property.
    pub struct RegExp: Kind::RegExp {
        pub pattern, set_pattern: Pattern;
    }
}

fn shape_for(vm: &mut Vm, prototype: Object) -> Shape {
    let root = Shape::root(vm, Some(prototype), Kind::RegExp, RegExp::SIZE, 1);
    root.with_properties(vm, &[(atom::LAST_INDEX, Attributes::WRITABLE)])
}

#[inline(always)]
fn initial_shape(vm: &mut Vm) -> Shape {
    vm.known_shape(KnownShape::RegExp, |vm| {
        let prototype = vm.known(Known::RegExpPrototype);
        shape_for(vm, prototype)
    })
}

impl RegExp {
    #[inline(always)]
    pub fn new(vm: &mut Vm, pattern: Pattern) -> RegExp {
        let shape = initial_shape(vm);
        RegExp::with_shape(vm, shape, pattern)
    }

    #[inline(always)]
    fn with_shape(vm: &mut Vm, shape: Shape, pattern: Pattern) -> RegExp {
        let regexp = RegExp(Object::with_shape(vm, shape));
        regexp.set_pattern(vm, pattern);
        regexp.set_internal_slot(vm, RegExp::SIZE, 0u32);
        regexp
    }

    /// `object`, if it has no properties of its own but a writable `lastIndex`, and inherits the original `exec`,
    /// flag getters and symbol methods.
    #[inline(always)]
    pub fn unmodified(vm: &mut Vm, object: Object) -> Option<RegExp> {
        let is_unmodified = object.shape(vm) == initial_shape(vm) && State::current(vm).is_prototype_intact(vm);
        is_unmodified.then(|| RegExp::from_offset(object.offset()))
    }

    #[inline(always)]
    pub fn flags(self, vm: &Vm) -> Flags {
        self.pattern(vm).flags(vm)
    }

    #[inline(always)]
    pub fn last_index(self, vm: &mut Vm) -> JsResult<Value> {
        if self.shape(vm) == initial_shape(vm) {
            Ok(self.internal_slot(vm, RegExp::SIZE))
        } else {
            self.get(vm, atom::LAST_INDEX)
        }
    }

    #[inline(always)]
    pub fn set_last_index(self, vm: &mut Vm, index: impl Into<Value>) -> JsResult<()> {
        if self.shape(vm) != initial_shape(vm) {
            return self.set(vm, atom::LAST_INDEX, index);
        }
        self.set_internal_slot(vm, RegExp::SIZE, index.into());
        Ok(())
    }
}

/// See [`RegExp::unmodified`].
#[inline(always)]
pub fn is_unmodified(vm: &mut Vm, object: Object) -> bool {
    RegExp::unmodified(vm, object).is_some()
}

pub fn is_unmodified_global(vm: &mut Vm, value: Value) -> bool {
    let regexp = value.as_object().and_then(|object| RegExp::unmodified(vm, object));
    regexp.is_some_and(|regexp| regexp.flags(vm).contains(Flags::GLOBAL))
}

/// <https://tc39.es/ecma262/#sec-isregexp>
#[inline]
pub fn is_regexp(vm: &mut Vm, value: Value) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    let matcher = object.get(vm, symbol::MATCH)?;
    Ok(if matcher.is_undefined() { object.kind(vm) == Kind::RegExp } else { matcher.to_boolean(vm) })
}

pub fn create_literal(vm: &mut Vm, source: JsString, flags: JsString) -> JsResult<Object> {
    create(vm, source.into(), flags.into()).map(Value::assume)
}

pub fn copy_literal(vm: &mut Vm, model: Object) -> Object {
    *RegExp::with_shape(vm, model.shape(vm), RegExp(model).pattern(vm))
}

/// <https://tc39.es/ecma262/#sec-regexpcreate>
pub fn create(vm: &mut Vm, source: Value, flags: Value) -> JsResult<Value> {
    let pattern = parse(vm, source, flags, Some(vm.realm()))?;
    Ok(RegExp::new(vm, pattern).into())
}

/// The conversions of <https://tc39.es/ecma262/#sec-regexpinitialize>.
fn parse(vm: &mut Vm, source: Value, flags: Value, home: Option<Realm>) -> JsResult<Pattern> {
    let source = if source.is_undefined() { JsString::EMPTY } else { source.to_string(vm)? };
    let letters = if flags.is_undefined() { JsString::EMPTY } else { flags.to_string(vm)? };
    let flags = Flags::parse(letters.to_text(vm)).ok_or_else(|| {
        let letters = Value::from(letters).describe(vm);
        vm.syntax_error(format_args!("Invalid flags supplied to RegExp constructor '{letters}'"))
    })?;
    Pattern::new(vm, source, flags, home)
}

/// `pattern`, or a copy if it has another home.
fn adopt(vm: &mut Vm, pattern: Pattern, home: Option<Realm>) -> JsResult<Pattern> {
    if pattern.home(vm) == home { Ok(pattern) } else { Pattern::new(vm, pattern.source(vm), pattern.flags(vm), home) }
}

/// <https://tc39.es/ecma262/#sec-regexp-pattern-flags>
pub fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (mut source, mut flags, callee) = (args.get(0), args.get(1), *args.callee());
    let is_like_regexp = is_regexp(vm, source)?;
    let may_be_returned = args.new_target().is_none() && is_like_regexp && flags.is_undefined();
    if may_be_returned && source.get(vm, atom::CONSTRUCTOR)? == callee.into() {
        return Ok(source);
    }
    let original = source.downcast::<RegExp>(vm).map(|regexp| regexp.pattern(vm));
    if let Some(original) = original {
        source = original.source(vm).into();
    } else if is_like_regexp {
        source = source.get(vm, atom::SOURCE)?;
        if flags.is_undefined() {
            flags = args.get(0).get(vm, atom::FLAGS)?;
        }
    }
    let (shape, home) = match args.new_target().filter(|&new_target| new_target != callee) {
        None => (initial_shape(vm), Some(vm.realm())),
        Some(subclass) => {
            let prototype = vm.prototype_from_constructor(subclass, Known::RegExpPrototype)?;
            (shape_for(vm, prototype), None)
        }
    };
    let pattern = match original.filter(|_| flags.is_undefined()) {
        Some(original) => adopt(vm, original, home)?,
        None => parse(vm, source, flags, home)?,
    };
    Ok(RegExp::with_shape(vm, shape, pattern).into())
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.compile>
pub fn compile(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let home = Some(vm.realm());
    let regexp = args.this().downcast::<RegExp>(vm).filter(|regexp| regexp.pattern(vm).home(vm) == home);
    let regexp = regexp.ok_or_else(|| vm.incompatible_receiver("RegExp.prototype.compile", args.this()))?;
    let pattern = match args.get(0).downcast::<RegExp>(vm) {
        Some(other) if args.get(1).is_undefined() => adopt(vm, other.pattern(vm), home)?,
        Some(_) => return Err(vm.type_error("Cannot supply flags when constructing one RegExp from another")),
        None => parse(vm, args.get(0), args.get(1), home)?,
    };
    regexp.set_pattern(vm, pattern);
    regexp.set_last_index(vm, 0)?;
    Ok(regexp.into())
}
