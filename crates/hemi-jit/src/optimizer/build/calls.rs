//! Calls: finding out what is called, and calling it.

use super::Builder;
use super::checks::is;
use super::literals::{INSTANCE_SHAPE, MAX_SLOTS, SIGNATURE};
use crate::optimizer::ir::{CallPlace, Class, NodeId, Op};
use crate::optimizer::types::{Repr, Type};
use hemi_bytecode::{Insn, Reg, op};
use hemi_vm::abi::{Body, Callees, Construct, ExitReason, MAX_INLINED_SLOTS, Target, Template};
use hemi_vm::{BoundFunction, Cell, Function, Intrinsic, Known, Shape, ShapeFlags, Value};
use smallvec::SmallVec;

#[derive(Clone)]
pub(super) struct Call {
    pub(super) callee: NodeId,
    pub(super) this: NodeId,
    pub(super) arguments: SmallVec<[NodeId; 6]>,
    pub(super) new_target: NodeId,
    /// Where the callee's frame starts, in slots.
    pub(super) start: u32,
    /// The caller's register for the result.
    pub(super) result: Option<Reg>,
}

impl Builder<'_> {
    /// The call that a window holds.
    fn window(&mut self, window: Reg, argc: u16, new_target: NodeId) -> Call {
        let arguments = (0..argc).map(|index| self.get(window.plus(Reg::FIRST_ARGUMENT.0 + index))).collect();
        let [callee, this] = [Reg::CALLEE, Reg::THIS].map(|reg| self.get(window.plus(reg.0)));
        Call { callee, this, arguments, new_target, start: self.frame().slot(window) as u32, result: Some(Reg::ACC) }
    }

    fn plain_call(&mut self, window: Reg, argc: u16, has_this: bool) -> Call {
        let (last, undefined) = (self.acc(), self.constant(Value::UNDEFINED));
        let mut call = self.window(window, argc, undefined);
        *call.arguments.last_mut().unwrap_or(&mut call.this) = last;
        Call { this: if has_this { call.this } else { undefined }, ..call }
    }

    /// Exits if the instruction has never run. Otherwise gives what it has called.
    fn callees(&mut self) -> Callees {
        let callees = self.observation().callees(self.vm);
        if callees == Callees::None && self.exits() == 0 {
            self.exit(ExitReason::Unreached);
        }
        callees
    }

    pub(super) fn call_instruction(&mut self, window: Reg, argc: u16, has_this: bool) {
        let (callees, exits) = (self.callees(), self.exits());
        let callee = self.get(window.plus(Reg::CALLEE.0));
        for method in self.possible_methods(callee) {
            self.attempt(|builder| {
                let is_the_method = builder.is_same(callee, method);
                builder.check(is_the_method, ExitReason::WrongTarget);
                let call = builder.plain_call(window, argc, has_this);
                builder.call(call, Callees::Many);
            });
        }
        self.speculate(exits > 0, |builder| {
            let call = builder.plain_call(window, argc, has_this);
            builder.call(call, callees);
        });
        let call = self.plain_call(window, argc, has_this);
        self.call_unknown(call);
    }

    /// The functions that a polymorphic access has just chosen among, if they are worth telling apart again.
    fn possible_methods(&self, callee: NodeId) -> Vec<Value> {
        let block = &self.graph[self.graph[callee].block];
        let Some(index) = block.parameters.iter().position(|&it| it == callee) else { return Vec::new() };
        let incoming = block.predecessors.iter().filter_map(|&from| self.value_of(self.graph[from].arguments[index]));
        let is_small = |method: &Value| {
            let target = method.downcast::<Function>(self.vm).and_then(|it| self.vm.target_of(it.signature(self.vm)));
            target.is_some_and(|target| self.is_tiny(target))
        };
        let mut methods: Vec<_> = incoming.filter(is_small).take(4).collect();
        methods.dedup();
        methods
    }

    /// What `callee` is, after a check if that takes one and is worth it.
    fn identify(&mut self, callee: NodeId, callees: Callees) -> Option<Target> {
        let known =
            self.type_of(callee).is(Type::FUNCTION).then(|| self.known_field(callee, SIGNATURE, Repr::Word)).flatten();
        let (signature, is_sure) = match (known.and_then(|it| self.word_of(it)), callees) {
            (Some(signature), _) => (signature, true),
            (_, Callees::One(signature)) => (signature, false),
            _ => return None,
        };
        let target = self.vm.target_of(signature)?;
        if let Body::Script(template) = target.body {
            self.pinned.push(template.offset());
        }
        if !is_sure {
            let is_worth_it = match target.body {
                Body::Script(template) => {
                    target.construct != Construct::Never
                        || template.closures(self.vm) == 1
                        || self.inlinable(target).is_some()
                }
                Body::Builtin(builtin) => builtin.intrinsic.is_some_and(|it| it != Intrinsic::BoundFunction),
            };
            is_worth_it.then_some(())?;
            // Knowing the closure itself takes fewer checks, and makes its variables constants.
            match target.body {
                Body::Script(template)
                    if let Some(closure) = template.only_closure(self.vm).filter(|_| self.exits() == 0) =>
                {
                    let is_the_closure = self.is_same(callee, closure.into());
                    self.check(is_the_closure, ExitReason::WrongTarget);
                }
                _ => self.check_signature(callee, signature),
            }
        }
        Some(target)
    }

    pub(super) fn check_signature(&mut self, callee: NodeId, signature: u32) {
        self.check_type(callee, Type::FUNCTION);
        let found = self.load_word(callee, SIGNATURE);
        let is_the_target = self.is_word(found, signature);
        self.check(is_the_target, ExitReason::WrongTarget);
    }

    /// Finishes the instruction.
    pub(super) fn call(&mut self, call: Call, callees: Callees) {
        match self.identify(call.callee, callees) {
            _ if self.state.is_dead => {}
            Some(target) => self.call_target(call, target),
            None => self.call_unknown(call),
        }
    }

    fn call_unknown(&mut self, call: Call) {
        self.guard(is(call.callee, Type::FUNCTION), ExitReason::Exception);
        self.emit_call(call, None, false);
    }

    fn call_target(&mut self, mut call: Call, target: Target) {
        let Body::Builtin(builtin) = target.body else { return self.inline_or_call(call, target) };
        let (undefined, is_plain) =
            (self.constant(Value::UNDEFINED), self.value_of(call.new_target) == Some(Value::UNDEFINED));
        let argument = |call: &Call, index: usize| call.arguments.get(index).copied().unwrap_or(undefined);
        let is_own =
            |new_target: Value| self.realm.known_if_made(self.vm, Known::Array).map(Value::from) == Some(new_target);
        if builtin.intrinsic == Some(Intrinsic::ArrayConstructor)
            && call.arguments.is_empty()
            && self.value_of(call.new_target).is_some_and(is_own)
        {
            let array = self.new_array(&[]);
            return self.finish_with(array);
        }
        let forwarded = match builtin.intrinsic.filter(|_| is_plain) {
            Some(Intrinsic::FunctionCall) => {
                Some((call.this, argument(&call, 0), call.arguments.iter().skip(1).copied().collect()))
            }
            Some(Intrinsic::FunctionApply) => {
                let list = argument(&call, 1);
                let list =
                    if self.type_of(list).is(Type::NULLISH) { Some(Vec::new()) } else { self.virtual_list(list) };
                list.map(|list| (call.this, argument(&call, 0), list))
            }
            Some(Intrinsic::BoundFunction) => {
                self.value_of(call.callee).map(Value::assume::<BoundFunction>).map(|bound| {
                    let mut list: Vec<_> = bound
                        .arguments(self.vm)
                        .as_vec(self.vm)
                        .iter(self.vm)
                        .map(|value| self.constant(value))
                        .collect();
                    list.extend(&call.arguments);
                    (self.constant(bound.target(self.vm)), self.constant(bound.this(self.vm)), list)
                })
            }
            Some(Intrinsic::ArrayConstructor) => None,
            Some(intrinsic) => return self.call_intrinsic(call, target, intrinsic),
            None => None,
        };
        match forwarded
            .filter(|(.., list)| self.has_room(call.start + u32::from(Reg::FIRST_ARGUMENT.0) + list.len() as u32))
        {
            Some((callee, this, arguments)) => {
                (call.callee, call.this, call.arguments) = (self.resolve(callee), this, arguments.into());
                self.call(call, Callees::Many);
            }
            None => self.emit_call(call, Some(target), false),
        }
    }

    /// Whether frames may reach up to this slot.
    pub(super) fn has_room(&self, end: u32) -> bool {
        end + 8 <= (self.frames[0].end() + MAX_INLINED_SLOTS).min(u16::MAX.into())
    }

    pub(super) fn call_place(&self) -> CallPlace {
        CallPlace { frame: self.frame().start as u16, offset: self.frame().offset }
    }

    /// A real call, which finishes the instruction. A builtin that `is_harmless` changes only tables.
    pub(super) fn emit_call(&mut self, call: Call, target: Option<Target>, is_harmless: bool) {
        if self.state.is_dead {
            return;
        }
        let header = [call.callee, call.this];
        let values = || header.iter().chain(&call.arguments).copied();
        // An allocation between the stores would be harmless, but would have to save more registers.
        values().chain([call.new_target]).for_each(|value| _ = self.materialize(value));
        self.link_frames();
        (call.start + u32::from(Reg::CALLEE.0)..).zip(values()).for_each(|(slot, value)| self.store_slot(slot, value));
        let (argc, entry) =
            (call.arguments.len() as u16, target.and_then(|target| target.entry_address.try_into().ok()));
        self.graph.extent = self.graph.extent.max(call.start + u32::from(Reg::FIRST_ARGUMENT.0 + argc));
        let op = Op::Call { place: self.call_place(), window: call.start as u16, argc, entry };
        let result = self.effect(op, &[self.resolve(call.callee), call.new_target], (Repr::Tagged, Type::VALUE), None);
        self.after_call(&call, result, is_harmless);
    }

    fn after_call(&mut self, call: &Call, result: NodeId, is_harmless: bool) {
        if is_harmless {
            self.clobber(Class::RUNTIME)
        } else {
            self.clobber_everything()
        }
        self.check_exception(result);
        if self.value_of(call.new_target) != Some(Value::UNDEFINED) {
            let slot = call.start as usize + usize::from(Reg::THIS.0);
            self.state.slots[slot] = self.effect(Op::LoadSlot(slot as u16), &[], (Repr::Tagged, Type::VALUE), None);
        }
        self.finish_call(call, result);
    }

    fn check_instance_shape(&mut self, constructor: NodeId, shape: Shape) {
        let found = self.load_word(constructor, INSTANCE_SHAPE);
        self.pinned.push(shape.offset());
        let is_current = self.is_word(found, shape.offset());
        self.check(is_current, ExitReason::WrongShape);
    }

    pub(super) fn construct_instruction(&mut self, op: op::Construct) {
        let callees = self.callees();
        self.speculate(self.exits() > 0, |builder| {
            let new_target = builder.acc();
            let mut call = builder.window(op.window, op.argc, new_target);
            let target = builder.identify(call.callee, callees).filter(|target| target.construct != Construct::Never);
            let new_target = builder.resolve(new_target);
            call.new_target = new_target;
            let shape = target.and_then(|target| builder.likely_instance_shape(&call, target));
            call.this = match (target.map(|target| target.construct), shape) {
                (Some(Construct::Itself), _) => builder.constant(Value::HOLE),
                (_, Some(shape)) => {
                    builder.check_instance_shape(new_target, shape);
                    builder.new_object(shape, &[])
                }
                _ => builder.allocate_this(op),
            };
            match target {
                _ if builder.state.is_dead => {}
                Some(target) => builder.call_target(call, target),
                None => builder.emit_call(call, None, false),
            }
        });
        let (this, new_target) = (self.allocate_this(op), self.acc());
        let call = self.window(op.window, op.argc, new_target);
        self.emit_call(Call { this, ..call }, None, false);
    }

    fn likely_instance_shape(&self, call: &Call, target: Target) -> Option<Shape> {
        let shape = match (self.value_of(call.new_target), target.body) {
            (Some(new_target), _) => new_target.downcast::<Function>(self.vm)?.instance_shape(self.vm),
            (_, Body::Script(template)) if call.new_target == call.callee => {
                template.instance_shape(self.vm).filter(|_| template.closures(self.vm) == 1)
            }
            // A `super` call, for the class that it is in, as often as not.
            _ => match self.vm.target_of(self.frames[0].feedback.signature(self.vm))?.body {
                Body::Script(template) => Template::instance_shape(template, self.vm),
                Body::Builtin(_) => None,
            },
        };
        shape.filter(|it| !it.has(self.vm, ShapeFlags::LEARNING) && u32::from(it.object_size(self.vm)) < MAX_SLOTS * 8)
    }

    /// Has the VM check the constructor and make its `this`.
    fn allocate_this(&mut self, op: op::Construct) -> NodeId {
        self.call_stub(op.into());
        self.get({ op.window }.plus(Reg::THIS.0))
    }

    pub(super) fn spread_instruction(&mut self, insn: Insn, window: Reg) {
        let (callees, is_construct) = (self.callees(), matches!(insn, Insn::ConstructSpread(_)));
        let new_target = self.acc();
        let mut call = if is_construct { self.window(window, 1, new_target) } else { self.plain_call(window, 1, true) };
        let fits = |builder: &Self, list: &Vec<NodeId>| {
            builder.has_room(call.start + u32::from(Reg::FIRST_ARGUMENT.0) + list.len() as u32)
        };
        if let Some(list) = self.virtual_list(call.arguments[0]).filter(|list| !is_construct && fits(self, list)) {
            call.arguments = list.into();
            return self.call(call, if self.exits() == 0 { callees } else { Callees::Many });
        }
        let argc = self.call_stub(insn);
        let op = Op::CallSpread { place: self.call_place(), window: call.start as u16 };
        let result = self.effect(op, &[argc], (Repr::Tagged, Type::VALUE), None);
        self.after_call(&call, result, false);
    }
}
