//! The start and end of a function: <https://tc39.es/ecma262/#sec-functiondeclarationinstantiation>.

use super::Generator;
use super::analysis::Literal;
use super::control::{Exit, Protected};
use super::pattern::as_identifier;
use crate::{Collect, Constant, FunctionKind, Reg, Runtime, Span, op};
use hashbrown::HashSet;
use hemi_syntax::ast::{self, Body, Element, Function, Pattern};
use hemi_syntax::{BindingId, BindingKind, Place};
use std::sync::Arc;

impl<'a> Generator<'a> {
    /// `acc` = a new closure. `home` is the object that it is a method of.
    pub(super) fn closure(&mut self, function: &'a Function<'a>, home: Option<Reg>) {
        self.in_scope(function.home, |this| {
            if let Some(home) = home.filter(|_| function.home.is_some()) {
                this.ldar(home);
                this.store_home();
            }
            this.create_closure(function);
        });
    }

    pub(super) fn store_home(&mut self) {
        self.emit(op::StaScope { depth: 0, slot: 0 });
    }

    pub(super) fn create_closure(&mut self, function: &'a Function<'a>) {
        if self.error.is_some() || !self.code.is_reachable() {
            return;
        }
        match self.unit.function(function, self.level) {
            Ok(function) => {
                let function = self.pool.add(Constant::Function(function));
                self.emit(op::CreateClosure { function });
            }
            Err(error) => self.error = Some(error),
        }
    }

    /// Gives the closure that was just created its [`assigned_to`](crate::Function::assigned_to).
    pub(super) fn note_assigned(&mut self, node: &Function, target: Span) {
        if let Some(Constant::Function(function)) = self.pool.constants.last_mut()
            && let Some(function) = Arc::get_mut(function).filter(|it| it.span == node.span && node.name.is_none())
        {
            function.assigned_to = Some(target);
        }
    }

    /// Emits the whole function.
    pub(super) fn body(&mut self, body: &'a Body<'a>) -> Collect {
        let kind = self.function.kind;
        let forwards = body.is_default_constructor && kind == FunctionKind::DerivedClass;
        let collect = match body.arguments {
            Some(_) if self.function.is_strict || !body.has_simple_parameters => Collect::StrictArguments,
            Some(_) => Collect::SloppyArguments,
            None if body.rest.is_some() || forwards => Collect::Rest,
            None => Collect::Nothing,
        };
        self.reserve(body.parameters.len());
        let collected = self.reserve((collect != Collect::Nothing).into());
        if self.error.is_some() {
            return collect;
        }
        let holes = self.allocate_function_locals(body, collected);
        match kind {
            FunctionKind::Generator | FunctionKind::Async | FunctionKind::AsyncGenerator => self.prepare_coroutine(),
            FunctionKind::BaseClass | FunctionKind::DerivedClass => self.require_new(),
            _ => {}
        }
        if !self.is_module() {
            self.push_heap_scope(body.scope);
        }
        if forwards {
            let new_target = self.push_acc();
            self.forward_to_super(new_target);
            return collect;
        }
        self.bind_implicit(body);
        holes.into_iter().for_each(|reg| self.put_hole(reg));
        self.create_variable_object(body.scope);

        let run = |this: &mut Self| this.parameters_and_statements(body, collected);
        match kind {
            FunctionKind::Async => {
                self.create_coroutine(Runtime::CreateAsyncFunction);
                let protected = self.protect(false, run);
                let (start, end) = (protected.start, protected.end);
                self.on_return(protected, |this| this.tell_coroutine(Runtime::AsyncResolve));
                self.code.catch(start, end);
                self.tell_coroutine(Runtime::AsyncReject);
                self.emit(op::Return {});
            }
            FunctionKind::DerivedClass => {
                let protected = self.protect(true, run);
                self.on_return(protected, |this| this.check_derived_result(body));
            }
            // Gives each `yield` a place to jump to for `return()`.
            FunctionKind::Generator => {
                let protected = self.protect(false, run);
                self.on_return(protected, |_| ());
            }
            _ => run(self),
        }
        collect
    }

    /// A module's scope and its function declarations exist before its code runs, for the sake of cycles.
    fn is_module(&self) -> bool {
        self.kind == ast::FunctionKind::Module
    }

    /// Emits what every return from the protected code goes through.
    fn on_return(&mut self, protected: Protected, step: impl FnOnce(&mut Self)) {
        protected.exits.iter().for_each(|&(_, stub)| self.code.bind(stub));
        step(self);
        self.emit(op::Return {});
    }

    /// Locals that are in a register on entry stay there. Gives the registers that must start as holes.
    fn allocate_function_locals(&mut self, body: &'a Body<'a>, collected: Reg) -> Vec<Reg> {
        let place = |binding: Option<BindingId>, reg| binding.inspect(|it| self.unit.locals[it.index()].set(Some(reg)));
        let parameter = |target: Pattern| match self.scopes.reference(as_identifier(target)?.reference).place {
            Place::Local(local) if !self.scopes.binding(local).needs_check => Some(local),
            _ => None,
        };
        for (index, element) in (0..).zip(body.parameters) {
            place(parameter(element.target), Reg::FIRST_ARGUMENT.plus(index));
        }
        place(body.arguments.or_else(|| parameter(body.rest?)), collected);
        place(body.this, Reg::THIS);
        place(body.function, Reg::CALLEE);
        place(body.own_name, Reg::CALLEE);

        let mut holes = Vec::new();
        for binding in self.scopes.bindings(body.scope) {
            if self.is_local(binding) && self.unit.locals[binding.index()].get().is_none() {
                let (reg, variable) = (self.allocate(binding), self.scopes.binding(binding));
                match variable.kind {
                    BindingKind::Var => self.code.declare_variable(reg),
                    BindingKind::Synthetic => {}
                    _ if variable.needs_check => holes.push(reg),
                    _ => {}
                }
            }
        }
        holes
    }

    fn require_new(&mut self) {
        let name = self.function.name.as_text();
        let message = match name.is_empty() {
            true => "Class constructors cannot be invoked without 'new'".to_owned(),
            false => format!("Class constructor {name} cannot be invoked without 'new'"),
        };
        self.unless(
            |target| op::JumpIfUndefined { when: false, target },
            |this| this.throw_error(Runtime::ThrowTypeError, &message),
        );
    }

    /// Initializes a binding from the register that its value arrives in.
    fn bind_register(&mut self, binding: Option<BindingId>, from: Reg) {
        if let Some(Place::Slot(slot)) = binding.map(|binding| self.scopes.binding(binding).place) {
            self.ldar(from);
            self.store_slot(slot);
        }
    }

    fn bind_implicit(&mut self, body: &'a Body<'a>) {
        body.new_target.inspect(|&binding| self.store_binding(binding));
        if body.this.is_some() && !self.function.is_strict && self.function.kind != FunctionKind::Script {
            self.emit(op::CoerceThis {});
        }
        self.bind_register(body.this, Reg::THIS);
        self.bind_register(body.function, Reg::CALLEE);
        self.bind_register(body.own_name, Reg::CALLEE);
    }

    fn parameters_and_statements(&mut self, body: &'a Body<'a>, collected: Reg) {
        let (kind, level) = (self.function.kind, self.level);
        if kind == FunctionKind::BaseClass {
            self.initialize_instance(Reg::THIS);
        }
        self.with_temporaries(|this| this.parameters(body, collected));
        if let Some(scope) = body.inner_scope {
            self.enter(scope);
            for binding in self.scopes.bindings(scope) {
                if let Some(parameter) = self.scopes.initial_value(binding) {
                    self.load_unchecked(self.scopes.reference(parameter).place);
                    self.store_binding(binding);
                }
            }
        }
        if kind == FunctionKind::Script {
            self.declare_hoisted();
            self.completion = Some(self.push_literal(Literal::Undefined));
        }
        if !self.is_module() {
            self.hoist_functions(body.statements);
        }
        if let FunctionKind::Generator | FunctionKind::AsyncGenerator = kind {
            self.create_coroutine(Runtime::CreateGenerator);
            self.suspend();
        }
        self.statements_disposing(body.statements);
        match self.completion {
            Some(completion) => self.ldar(completion),
            None => self.emit(op::LdaUndefined {}),
        }
        self.exit(Exit::Return);
        self.level = level;
    }

    fn parameters(&mut self, body: &'a Body<'a>, collected: Reg) {
        if body.maps_arguments {
            self.with_temporaries(|this| this.map_arguments(body, collected));
        }
        self.bind_register(body.arguments, collected);
        // A default value may change `arguments`, so the rest is taken from it first.
        let rest = match (body.rest, body.arguments) {
            (Some(_), Some(_)) => {
                let rest = self.push_copy(collected);
                self.push_smi(body.parameters.len() as i32);
                self.runtime(Runtime::RestFromArguments, rest);
                self.star(rest);
                rest
            }
            _ => collected,
        };
        for (index, &element) in (0..).zip(body.parameters) {
            self.parameter(element, Reg::FIRST_ARGUMENT.plus(index), body.has_simple_parameters);
        }
        body.rest.inspect(|&target| self.parameter(Element { target, value: None }, rest, false));
    }

    fn parameter(&mut self, element: Element<'a>, from: Reg, is_simple: bool) {
        match (self.target_register(element.target, true), element.value) {
            // Of simple parameters with one name, the last has the variable.
            (Some(to), None) if to == from || is_simple => {}
            (Some(to), Some(default)) if to == from => {
                self.ldar(from);
                self.unless(|target| op::JumpIfUndefined { when: false, target }, |this| this.value_into(default, to));
            }
            (_, None) => self.destructure(element.target, from, true, None),
            _ => self.bind(element, true, |this| this.ldar(from)),
        }
    }

    fn map_arguments(&mut self, body: &'a Body<'a>, collected: Reg) {
        let (first, mut mapped) = (self.push_copy(collected), HashSet::new());
        let slots = self.reserve(body.parameters.len());
        if self.error.is_some() {
            return;
        }
        for (index, element) in body.parameters.iter().enumerate().rev() {
            let to = slots.plus(index as u16);
            match as_identifier(element.target).map(|name| self.scopes.reference(name.reference).place) {
                Some(Place::Slot(slot)) if mapped.insert(slot.index) => {
                    self.emit(op::MovSmi { value: slot.index as i32, to });
                }
                _ => self.emit(op::MovUndefined { to }),
            }
        }
        self.runtime(Runtime::MapArguments, first);
        self.star(collected);
    }

    /// `acc` = what a derived constructor gives when its code returns the accumulator.
    fn check_derived_result(&mut self, body: &'a Body<'a>) {
        self.unless(
            |target| op::JumpIfUndefined { when: false, target },
            |this| this.load_binding(body.this.expect("a constructor has `this`")),
        );
        self.unless(
            |target| op::JumpIfObject { when: true, target },
            |this| this.runtime_on_acc(Runtime::ThrowConstructorResult),
        );
    }
}
