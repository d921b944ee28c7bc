//! Calls: from Rust, and the parts of a call that all tiers share.

use crate::dispatch::{Construct, EntryRef, Mode};
use crate::stack::{Frame, MAX_INLINED_SLOTS, Position};
use crate::{Args, Array, BoundFunction, Elements, Function, JsResult, Kind, Object, Throw, Value, ValueVec, Vm, atom};
use hemi_bytecode::{Collect, Reg};

/// A frame that holds its callee, `this` and arguments, and has not started.
#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub(crate) frame: Frame,
    pub(crate) argc: u32,
    pub(crate) new_target: Value,
}

impl Vm {
    #[inline]
    pub fn call(&mut self, callee: impl Into<Value>, this: Value, arguments: &[Value]) -> JsResult<Value> {
        self.call_with(callee.into(), this, arguments.len() as u32, |_, index| arguments[index as usize])
    }

    pub fn call_with_list(&mut self, callee: Value, this: Value, arguments: &ValueVec) -> JsResult<Value> {
        self.call_with(callee, this, arguments.len(), |vm, index| arguments.get(vm, index))
    }

    /// Calls with the `argc` arguments that `get` gives.
    #[inline(always)]
    pub fn call_with(
        &mut self,
        callee: Value,
        this: Value,
        argc: u32,
        get: impl Fn(&Vm, u32) -> Value,
    ) -> JsResult<Value> {
        callee.to_callable(self)?;
        let frame = self.push_frame(callee, this, argc)?;
        (0..argc).for_each(|index| frame.set_argument(index, get(self, index)));
        self.invoke(Call { frame, argc, new_target: Value::UNDEFINED })
    }

    /// `new callee(...arguments)`
    pub fn construct(&mut self, callee: impl Into<Value>, arguments: &[Value]) -> JsResult<Object> {
        let callee = callee.into();
        self.construct_with(callee, callee, arguments.len() as u32, |_, index| arguments[index as usize])
    }

    /// `new_target` must be a constructor.
    pub fn construct_with_list(&mut self, callee: Value, arguments: &ValueVec, new_target: Object) -> JsResult<Object> {
        self.construct_with(callee, new_target.into(), arguments.len(), |vm, index| arguments.get(vm, index))
    }

    fn construct_with(
        &mut self,
        callee: Value,
        new_target: Value,
        argc: u32,
        get: impl Fn(&Vm, u32) -> Value,
    ) -> JsResult<Object> {
        if !callee.is_constructor(self) {
            return Err(self.type_error_about("{} is not a constructor", callee));
        }
        let this = self.this_for_construct(callee.assume(), new_target)?;
        let frame = self.push_frame(callee, this, argc)?;
        (0..argc).for_each(|index| frame.set_argument(index, get(self, index)));
        let result = self.invoke(Call { frame, argc, new_target })?;
        Ok(result.as_object().unwrap_or_else(|| frame.get(Reg::THIS).assume()))
    }

    /// What a constructor finds in its `this` register.
    #[inline]
    pub(crate) fn this_for_construct(&mut self, callee: Function, new_target: Value) -> JsResult<Value> {
        match self.entry_of(callee).with(|entry| entry.construct) {
            Construct::Base => new_target.assume::<Function>().allocate_instance(self).map(Value::from),
            _ => Ok(Value::HOLE),
        }
    }

    /// Runs a call to its end, and publishes the caller's frame again.
    pub(crate) fn invoke(&mut self, call: Call) -> JsResult<Value> {
        let (frame, position) = (self.stack.frame, self.stack.position);
        let result = self.run(call);
        self.stack.publish(frame, position);
        result
    }

    #[inline(always)]
    pub(crate) fn run(&mut self, mut call: Call) -> JsResult<Value> {
        let mut entry = self.entry_of(call.frame.callee());
        loop {
            match entry.mode() {
                Mode::Compiled => return self.run_compiled(call, entry, entry.with(|entry| entry.code)),
                Mode::Interpreted => return crate::interpreter::run(self, call, entry),
                Mode::Native => {
                    // Native functions that call each other pass no other check.
                    self.stack.publish(call.frame, Position::with_arguments(call.argc));
                    self.poll()?;
                    return self.run_native(call, entry);
                }
                _ => entry = self.resolve(&mut call)?,
            }
        }
    }

    #[inline(always)]
    pub(crate) fn run_native(&mut self, call: Call, entry: EntryRef) -> JsResult<Value> {
        self.stack.publish(call.frame, Position::with_arguments(call.argc));
        call.frame.set(Reg::SCOPE, call.new_target);
        // Code with no loop in it can still make thousands of slow calls.
        if self.guard.is_interrupted() {
            return Err(self.halt(hemi_base::Halt::Interrupted));
        }
        (entry.builtin().ok_or(Throw)?.call)(self, Args { frame: call.frame, len: call.argc })
    }

    /// Enters machine code at `address`: a function's start, or one of its loops.
    #[inline(always)]
    pub(crate) fn run_compiled(&mut self, call: Call, entry: EntryRef, address: usize) -> JsResult<Value> {
        let trampoline = self.dispatch.trampoline.ok_or(Throw)?;
        // SAFETY: `address` is code that the compiler made for this entry's function, and `call` is its frame.
        let result = unsafe { trampoline(self, call.frame, call.argc, call.new_target, entry, address) };
        if result == Value::EXCEPTION { Err(Throw) } else { Ok(result) }
    }

    /// Takes one step toward a callee that can run: links a lazy function, or rewrites the frame of a forwarding one.
    #[inline(never)]
    pub(crate) fn resolve(&mut self, call: &mut Call) -> JsResult<EntryRef> {
        let (frame, callee) = (call.frame, call.frame.callee());
        self.stack.publish(frame, Position::with_arguments(call.argc));
        self.poll()?;
        let args = Args { frame, len: call.argc };
        match self.entry_of(callee).mode() {
            Mode::Lazy => self.link(callee)?,
            Mode::Call => {
                frame.set(Reg::CALLEE, args.this().to_callable(self)?);
                frame.set(Reg::THIS, args.get(0));
                call.argc = call.argc.saturating_sub(1);
                (0..call.argc).for_each(|index| frame.set_argument(index, frame.argument(index + 1)));
            }
            Mode::Apply => {
                let (target, this, list) = (args.this().to_callable(self)?, args.get(0), args.get(1));
                call.argc = if list.is_nullish() { 0 } else { self.spread_arguments(frame, list)? };
                frame.set(Reg::CALLEE, target);
                frame.set(Reg::THIS, this);
            }
            Mode::Bound => self.unbind(call, Value::from(callee).assume())?,
            Mode::Interpreted | Mode::Compiled | Mode::Native => {}
        }
        Ok(self.entry_of(frame.callee()))
    }

    fn unbind(&mut self, call: &mut Call, bound: BoundFunction) -> JsResult<()> {
        let (frame, target, arguments) = (call.frame, bound.target(self), bound.arguments(self));
        let mut this = bound.this(self);
        if !call.new_target.is_undefined() {
            if call.new_target == bound.into() {
                call.new_target = target;
            }
            this = self.this_for_construct(target.assume(), call.new_target)?;
        }
        let count = arguments.len(self);
        self.ensure_stack(frame.end_of_arguments(call.argc + count))?;
        (0..call.argc).rev().for_each(|index| frame.set_argument(index + count, frame.argument(index)));
        (0..count).for_each(|index| frame.set_argument(index, arguments.get(self, index)));
        call.argc += count;
        frame.set(Reg::CALLEE, target);
        frame.set(Reg::THIS, this);
        Ok(())
    }

    /// Makes the elements of an array-like the arguments of `frame`, and returns their number. Nothing may allocate
    /// before the frame is published with them.
    pub(crate) fn spread_arguments(&mut self, frame: Frame, list: Value) -> JsResult<u32> {
        if let Some(elements) = list.as_object().and_then(|object| object.elements_as_list(self)) {
            let argc = elements.len(self);
            self.ensure_stack(frame.end_of_arguments(argc))?;
            (0..).zip(elements.iter(self)).for_each(|(index, value)| frame.set_argument(index, value.or_undefined()));
            return Ok(argc);
        }
        let list = list.list_from_array_like(self)?;
        self.ensure_stack(frame.end_of_arguments(list.len()))?;
        (0..).zip(list.iter(self)).for_each(|(index, value)| frame.set_argument(index, value));
        Ok(list.len())
    }

    /// The whole of a bytecode function's prologue, for when the stack limit or `arguments` needs attention.
    #[inline(never)]
    pub(crate) fn enter_function(&mut self, frame: Frame, argc: u32, entry: EntryRef) -> JsResult<()> {
        self.stack.publish(frame, Position::with_arguments(argc));
        self.poll()?;
        let (parameters, collect) = entry.with(|entry| (u32::from(entry.parameter_count), entry.collect));
        let first = if collect == Collect::Rest { parameters } else { 0 };
        let mut collected = None;
        if collect != Collect::Nothing {
            entry.with(|entry| entry.feedback).note_argument_count(self, argc);
            let elements = Elements::from_fn(self, argc.saturating_sub(first), |_, at| frame.argument(first + at));
            collected = Some(match collect {
                Collect::Rest => *Array::with_elements(self, entry.with(|it| it.feedback).array_shape(self), elements),
                Collect::SloppyArguments => Object::new_arguments(self, elements, Some(frame.get(Reg::CALLEE))),
                _ => Object::new_arguments(self, elements, None),
            });
        }
        self.ensure_stack(frame.plus_bytes(entry.frame_size() + MAX_INLINED_SLOTS * 8))?;
        collected.inspect(|&object| frame.set_argument(parameters, object.into()));
        self.init_frame(frame, argc, parameters);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn init_frame(&self, frame: Frame, argc: u32, parameters: u32) {
        (argc..parameters).for_each(|index| std::hint::black_box(frame).set_argument(index, Value::UNDEFINED));
        frame.set(Reg::SCOPE, frame.callee().scope(self).into());
    }
}

impl Object {
    /// The elements of an array or `arguments` object, if reading `length` and each index would give just them, with
    /// `undefined` for holes.
    #[inline]
    pub fn elements_as_list(self, vm: &mut Vm) -> Option<Elements> {
        if let Some(array) = self.downcast::<Array>(vm) {
            return array.fast_elements(vm);
        }
        let is_intact = self.kind(vm) == Kind::Arguments
            && self.has_fast_elements(vm)
            && self.elements(vm).sparse(vm).is_none()
            && self.peek(vm, atom::LENGTH) == Some(self.elements(vm).len(vm).into());
        is_intact.then(|| self.elements(vm))
    }
}
