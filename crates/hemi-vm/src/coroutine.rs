//! Generators, async functions and async generators.
//!
//! A coroutine suspends by copying its live registers into a cell and returning. It resumes by an ordinary call of
//! its function, so it runs in whichever tier that has reached.

use crate::call::Call;
use crate::object::enum_slots;
use crate::promise::resume_when_settled;
use crate::stack::Frame;
use crate::{
    Capability, Class, Function, JsResult, Kind, Known, Object, Promise, ResumeMode, Shape, SlotType, Value,
    ValueArray, Vm, object_class,
};
use hemi_bytecode::Reg;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Start,
    Running,
    Yielded,
    /// By `yield*`: the value is already an iterator result.
    YieldedResult,
    Awaiting,
    /// A finished async generator is awaiting the argument of `return()`.
    AwaitingReturn,
    Done,
}

enum_slots! {
    State: Start Running Yielded YieldedResult Awaiting AwaitingReturn Done;
    ResumeMode: Next Throw Return;
}

object_class! {
    /// Also the layout of the kinds `AsyncGenerator` and `AsyncFunction`.
    pub struct Coroutine: Kind::Generator {
        pub(crate) sent, set_sent: Value;
        pub(crate) mode, set_mode: ResumeMode;
        function, set_function: Function;
        registers, set_registers: Option<ValueArray>;
        resume_index, set_resume_index: u32;
        state, set_state: State;
        /// An async function's promise, or an async generator's oldest request.
        pub(crate) outlet, set_outlet: Value;
        newest_request, set_newest_request: Option<ValueArray>;
    }
}

/// A request to an async generator is a list of: the next request, its promise, its mode and its value.
const NEXT_REQUEST: u32 = 0;
const REQUEST_PROMISE: u32 = 1;
const REQUEST_MODE: u32 = 2;
const REQUEST_VALUE: u32 = 3;

impl Coroutine {
    pub const SENT: u32 = Object::slot_offset(Kind::Generator, 0);
    pub const MODE: u32 = Object::slot_offset(Kind::Generator, 1);
    pub const REGISTERS: u32 = Object::slot_offset(Kind::Generator, 3);
    pub const RESUME_INDEX: u32 = Object::slot_offset(Kind::Generator, 4);
    pub const STATE: u32 = Object::slot_offset(Kind::Generator, 5);
    /// The states before and after a `Suspend` that nothing has prepared.
    pub const YIELDING: [u32; 2] = [State::Running as u32, State::Yielded as u32];

    fn new(vm: &mut Vm, shape: Shape, function: Function, state: State) -> Coroutine {
        let coroutine = Coroutine(Object::with_shape(vm, shape));
        coroutine.set_function(vm, function);
        coroutine.set_state(vm, state);
        coroutine
    }

    pub(crate) fn new_generator(vm: &mut Vm, function: Function) -> JsResult<Coroutine> {
        let (kind, default) = match function.script(vm).map(|script| script.kind) {
            Some(hemi_bytecode::FunctionKind::AsyncGenerator) => (Kind::AsyncGenerator, Known::AsyncGeneratorPrototype),
            _ => (Kind::Generator, Known::GeneratorPrototype),
        };
        let prototype = vm.prototype_from_constructor(*function, default)?;
        let shape = Shape::root(vm, Some(prototype), kind, Coroutine::SIZE, 0);
        Ok(Coroutine::new(vm, shape, function, State::Start))
    }

    pub(crate) fn new_async(vm: &mut Vm, function: Function) -> Coroutine {
        let shape = vm.instance_shape(Known::AsyncFunctionPrototype, Kind::AsyncFunction, Coroutine::SIZE);
        let (coroutine, promise) = (Coroutine::new(vm, shape, function, State::Running), Promise::new(vm));
        coroutine.set_outlet(vm, promise.into());
        coroutine
    }

    pub(crate) fn suspend(self, vm: &mut Vm, frame: Frame, live: Reg, resume_index: u32) {
        let count = u32::from(live.0 - Reg::SCOPE.0);
        let registers = self.registers(vm).filter(|registers| registers.len(vm) >= count).unwrap_or_else(|| {
            let registers = ValueArray::new(vm, count);
            self.set_registers(vm, Some(registers));
            registers
        });
        let start = registers.0 + ValueArray::VALUES;
        vm.cage().write_all(start, (0..count).map(|index| frame.nth(Reg::SCOPE, index).bits()));
        vm.cage().dirty_range(start, count * 8);
        self.set_resume_index(vm, resume_index);
        if self.state(vm) == State::Running {
            self.set_state(vm, State::Yielded);
        }
    }

    /// Gives the resume index.
    pub(crate) fn restore(self, vm: &Vm, frame: Frame) -> u32 {
        let registers = self.registers(vm).unwrap_or(ValueArray::EMPTY);
        (0..registers.len(vm)).for_each(|index| frame.set(Reg::SCOPE.plus(index as u16), registers.get(vm, index)));
        self.resume_index(vm)
    }

    /// The function, its `this`, and the bytecode offset where it will go on.
    pub(crate) fn suspension(self, vm: &Vm) -> Option<(Function, Value, u32)> {
        let (function, registers) = (self.function(vm), self.registers(vm)?);
        let table = function.script(vm)?.code()?.jump_tables.first()?;
        let this = registers.get(vm, (Reg::THIS.0 - Reg::SCOPE.0).into()).or_undefined();
        Some((function, this, *table.targets.get(self.resume_index(vm) as usize)?))
    }

    /// The promise that an async function or generator will settle next.
    pub(crate) fn pending_promise(self, vm: &Vm) -> Option<Promise> {
        let outlet = self.outlet(vm).unless_hole()?;
        outlet.downcast(vm).or_else(|| outlet.assume::<ValueArray>().get(vm, REQUEST_PROMISE).downcast(vm))
    }

    pub(crate) fn yield_result(self, vm: &Vm) {
        self.set_state(vm, State::YieldedResult);
    }

    /// Gives an async function's promise.
    pub(crate) fn start_await(self, vm: &mut Vm, value: Value) -> JsResult<Value> {
        resume_when_settled(vm, self, value)?;
        self.set_state(vm, State::Awaiting);
        Ok(if self.kind(vm) == Kind::AsyncFunction { self.outlet(vm) } else { Value::UNDEFINED })
    }

    /// Settles an async function's promise, and gives it.
    pub(crate) fn finish_async(self, vm: &mut Vm, outcome: Result<Value, Value>) -> JsResult<Value> {
        Capability::Own(self.outlet(vm).assume()).settle(vm, outcome).map(|()| self.outlet(vm))
    }

    fn resume(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<Value> {
        let frame = vm.push_frame(self.function(vm).into(), Value::UNDEFINED, 0);
        self.set_sent(vm, value);
        self.set_mode(vm, mode);
        self.set_state(vm, State::Running);
        let result = frame.and_then(|frame| vm.invoke(Call { frame, argc: 0, new_target: self.into() }));
        if self.state(vm) == State::Running || result.is_err() {
            self.set_state(vm, State::Done);
            self.set_registers(vm, None);
        }
        result
    }

    /// <https://tc39.es/ecma262/#sec-generatorresume> and its abrupt twin, without making a result.
    #[inline]
    fn resume_generator(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<Value> {
        match (self.state(vm), mode) {
            (State::Running, _) => Err(vm.type_error("Generator is already running")),
            (State::Done, ResumeMode::Next) => Ok(Value::UNDEFINED),
            (State::Start | State::Done, ResumeMode::Return | ResumeMode::Throw) => {
                self.set_state(vm, State::Done);
                if mode == ResumeMode::Throw { Err(vm.throw(value)) } else { Ok(value) }
            }
            _ => self.resume(vm, mode, value),
        }
    }

    /// A generator's `next`, `return` or `throw`: gives an iterator result.
    pub fn send(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<Value> {
        let value = self.resume_generator(vm, mode, value)?;
        Ok(match self.state(vm) {
            State::YieldedResult => value,
            state => vm.iterator_result(value, state == State::Done).into(),
        })
    }

    /// A generator's next value, for a caller that needs no iterator result.
    pub fn step(self, vm: &mut Vm) -> JsResult<Option<Value>> {
        let value = self.resume_generator(vm, ResumeMode::Next, Value::UNDEFINED)?;
        match self.state(vm) {
            State::Done => Ok(None),
            State::YieldedResult if value.get(vm, crate::atom::DONE)?.to_boolean(vm) => Ok(None),
            State::YieldedResult => value.get(vm, crate::atom::VALUE).map(Some),
            _ => Ok(Some(value)),
        }
    }

    /// An async generator's `next`, `return` or `throw`. `None` if `generator` is not one.
    pub fn request(vm: &mut Vm, generator: Value, mode: ResumeMode, value: Value) -> JsResult<Option<Promise>> {
        let Some(this) = generator.as_object().filter(|it| it.kind(vm) == Kind::AsyncGenerator).map(Coroutine) else {
            return Ok(None);
        };
        let promise = Promise::new(vm);
        let request = ValueArray::from_slice(vm, &[Value::HOLE, promise.into(), mode.into_slot(), value]);
        match this.newest_request(vm).filter(|_| !this.outlet(vm).is_hole()) {
            Some(newest) => newest.set(vm, NEXT_REQUEST, request.into()),
            None => this.set_outlet(vm, request.into()),
        }
        this.set_newest_request(vm, Some(request));
        this.serve_requests(vm).map(|()| Some(promise))
    }

    /// <https://tc39.es/ecma262/#sec-asyncgeneratordrainqueue>, and resuming for each request while there is code left.
    fn serve_requests(self, vm: &mut Vm) -> JsResult<()> {
        while let Some(request) = Option::<ValueArray>::from_slot(self.outlet(vm)) {
            let (mode, value) = (ResumeMode::from_slot(request.get(vm, REQUEST_MODE)), request.get(vm, REQUEST_VALUE));
            match (self.state(vm), mode) {
                (State::Running | State::Awaiting | State::AwaitingReturn, _) => break,
                (State::Start, ResumeMode::Return | ResumeMode::Throw) => self.set_state(vm, State::Done),
                (State::Done, ResumeMode::Next) => self.answer_request(vm, Ok(Value::UNDEFINED))?,
                (State::Done, ResumeMode::Throw) => self.answer_request(vm, Err(value))?,
                (State::Done, ResumeMode::Return) => {
                    self.set_state(vm, State::AwaitingReturn);
                    let awaiting = resume_when_settled(vm, self, value);
                    if let Err(reason) = vm.catch(awaiting)? {
                        self.set_state(vm, State::Done);
                        self.answer_request(vm, Err(reason))?;
                    }
                }
                _ => self.resume_async_generator(vm, mode, value)?,
            }
        }
        Ok(())
    }

    fn resume_async_generator(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<()> {
        let result = self.resume(vm, mode, value);
        let outcome = vm.catch(result)?;
        if self.state(vm) == State::Awaiting { Ok(()) } else { self.answer_request(vm, outcome) }
    }

    /// <https://tc39.es/ecma262/#sec-asyncgeneratorcompletestep>
    fn answer_request(self, vm: &mut Vm, outcome: Result<Value, Value>) -> JsResult<()> {
        let (request, state): (ValueArray, _) = (self.outlet(vm).assume(), self.state(vm));
        self.set_outlet(vm, request.get(vm, NEXT_REQUEST));
        let outcome = outcome.map(|value| vm.iterator_result(value, state == State::Done).into());
        // Resolving may run a `then` getter, whose requests must wait their turn.
        self.set_state(vm, State::Running);
        Capability::Own(request.get(vm, REQUEST_PROMISE).assume()).settle(vm, outcome)?;
        self.set_state(vm, state);
        Ok(())
    }

    pub(crate) fn continue_after_await(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<()> {
        if self.kind(vm) == Kind::AsyncFunction {
            return self.resume(vm, mode, value).map(|_| ());
        }
        vm.in_realm(self.function(vm).realm(vm), |vm| {
            if self.state(vm) == State::AwaitingReturn {
                self.set_state(vm, State::Done);
                self.answer_request(vm, if mode == ResumeMode::Throw { Err(value) } else { Ok(value) })?;
            } else {
                self.resume_async_generator(vm, mode, value)?;
            }
            self.serve_requests(vm)
        })
    }
}
