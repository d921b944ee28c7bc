//! Functions written in Rust.

use crate::stack::Frame;
use crate::{Function, JsResult, Object, Value, ValueArray, ValueVec, Vm};
use hemi_bytecode::Reg;

pub type NativeFn = fn(&mut Vm, Args) -> JsResult<Value>;
/// An iterator's `next` without the result object: given the iterator, its next value or `None` when it is done.
pub type StepFn = fn(&mut Vm, Value) -> JsResult<Option<Value>>;

/// Builtins that the VM or a compiler recognizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    BoundFunction,
    FunctionCall,
    FunctionApply,
    FunctionHasInstance,
    ArrayIteratorNext,
    ArrayConstructor,
    HasOwnProperty,
    ObjectHasOwn,
    /// For the elements of this kind of typed array.
    DataViewGet(crate::Kind),
    DataViewSet(crate::Kind),
    ArrayIsArray,
    ArrayPush,
    ArrayPop,
    MapGet,
    MapHas,
    MapSet,
    MapIteratorNext,
    SetAdd,
    SetHas,
    SetIteratorNext,
    MathAbs,
    MathFloor,
    MathImul,
    MathMax,
    MathMin,
    MathSqrt,
    MathCeil,
    MathRound,
    MathTrunc,
    MathClz32,
    MathFround,
    MathPow,
    /// `ToObject` of the first argument.
    ToObject,
    /// The length of the first argument, and a check that any second one is a function.
    LengthOf,
    StringFromCharCode,
    StringCharAt,
    StringCharCodeAt,
    StringCodePointAt,
    TypedArrayLength,
    PromiseThen,
    RegExpExec,
}

#[derive(Debug)]
pub struct Builtin {
    /// `@@iterator` stands for `[Symbol.iterator]`.
    pub(crate) name: &'static str,
    /// `get ` or `set `.
    pub(crate) prefix: &'static str,
    pub(crate) length: u8,
    pub(crate) call: NativeFn,
    pub(crate) step: Option<StepFn>,
    pub(crate) is_constructor: bool,
    pub intrinsic: Option<Intrinsic>,
}

impl Builtin {
    pub const fn new(name: &'static str, length: u8, call: NativeFn) -> Builtin {
        Builtin { name, prefix: "", length, call, step: None, is_constructor: false, intrinsic: None }
    }

    /// `call`, `apply` or a bound function, which have no body: the VM turns their frame into the target's.
    pub const fn forwarding(name: &'static str, length: u8, intrinsic: Intrinsic) -> Builtin {
        Builtin::new(name, length, |_, _| unreachable!("the dispatch entry forwards the call")).intrinsic(intrinsic)
    }

    /// It tells `new` from a call by [`Args::new_target`], and returns an object to `new`.
    pub const fn constructor(mut self) -> Builtin {
        self.is_constructor = true;
        self
    }

    pub const fn intrinsic(mut self, intrinsic: Intrinsic) -> Builtin {
        self.intrinsic = Some(intrinsic);
        self
    }

    /// For an iterator's `next`: what `for`-`of` and its kind call in its place.
    pub const fn with_step(mut self, step: StepFn) -> Builtin {
        self.step = Some(step);
        self
    }

    /// The function's `name` property.
    pub fn display_name(&self) -> String {
        match self.name.strip_prefix("@@") {
            Some(symbol) => format!("{}[Symbol.{symbol}]", self.prefix),
            None => format!("{}{}", self.prefix, self.name),
        }
    }
}

/// A native function's view of its frame. It must not outlive the call.
#[derive(Clone, Copy)]
pub struct Args {
    pub(crate) frame: Frame,
    pub(crate) len: u32,
}

impl Args {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.len as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// `undefined` beyond the last.
    #[inline(always)]
    pub fn get(self, index: usize) -> Value {
        if index < self.len() { self.frame.argument(index as u32) } else { Value::UNDEFINED }
    }

    /// Each is read when it is reached, so the loop may allocate.
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.len).map(move |index| self.frame.argument(index))
    }

    pub fn list_from(self, vm: &mut Vm, first: usize) -> ValueVec {
        let len = self.len().saturating_sub(first) as u32;
        let array = if len == 0 { ValueArray::EMPTY } else { ValueArray::new(vm, len) };
        (0..).zip(self.iter().skip(first)).for_each(|(index, value)| array.set(vm, index, value));
        array.as_vec(vm)
    }

    #[inline(always)]
    pub fn this(self) -> Value {
        self.frame.get(Reg::THIS)
    }

    /// `this`, or the `TypeError` if it is not the kind of object that `method` needs.
    #[inline(always)]
    pub fn receiver<T: crate::Downcast>(self, vm: &mut Vm, method: &str) -> JsResult<T> {
        self.this().downcast(vm).ok_or_else(|| vm.incompatible_receiver(method, self.this()))
    }

    #[inline(always)]
    pub fn callee(self) -> Function {
        self.frame.callee()
    }

    /// One of the values given to [`Function::native`].
    #[inline]
    pub fn captured(self, vm: &Vm, index: u32) -> Value {
        self.callee().captured(vm, index)
    }

    /// `None` for a plain call. A native frame has no scope, so its register holds this.
    #[inline(always)]
    pub fn new_target(self) -> Option<Object> {
        self.frame.get(Reg::SCOPE).as_object()
    }
}
