//! Calls and `new`. A window is taken at the top of the registers, and grows with each argument.

use super::Generator;
use super::analysis::Literal;
use super::reference::position_of;
use crate::{Constant, EvalScope, Reg, Runtime, Span, op};
use hemi_syntax::ast::{EvalSite, Expr, ExprKind, Str, TaggedTemplate};
use hemi_syntax::{Place, RefId, Slot};
use std::sync::Arc;

const HEADER: usize = Reg::FIRST_ARGUMENT.0 as usize;

#[derive(Clone, Copy)]
pub(super) struct Window {
    first: Reg,
    /// Otherwise the call passes `undefined`.
    has_this: bool,
}

impl Window {
    pub(super) fn callee(self) -> Reg {
        self.first.plus(Reg::CALLEE.0)
    }

    pub(super) fn this(self) -> Reg {
        self.first.plus(Reg::THIS.0)
    }
}

fn has_spread(arguments: &[&Expr]) -> bool {
    arguments.iter().any(|argument| matches!(argument.kind, ExprKind::Spread(_)))
}

impl<'a> Generator<'a> {
    /// A new window whose callee and `this` are still to be set.
    pub(super) fn window(&mut self) -> Window {
        Window { first: self.reserve(HEADER), has_this: true }
    }

    /// A new window for a call of `acc.name`.
    pub(super) fn method_of_acc(&mut self, name: Str<'a>) -> Window {
        let window = self.window();
        self.get_method(window, name);
        window
    }

    pub(super) fn get_method(&mut self, window: Window, name: Str<'a>) {
        let (name, site) = (self.pool.string(name), self.pool.site());
        self.emit(op::GetMethod { window: window.first, name, site });
    }

    /// A new window with the value of `callee`, and no `this`.
    fn function_window(&mut self, callee: &'a Expr<'a>) -> Window {
        self.value_into(callee, self.top.plus(Reg::CALLEE.0));
        Window { has_this: false, ..self.window() }
    }

    /// A new window with the function and the `this` that `callee` stands for.
    fn callee(&mut self, callee: &'a Expr<'a>) -> Window {
        let at = position_of(callee);
        if let Some((object, name)) = Self::as_named(callee) {
            self.value(object);
            self.code.at(at);
            return self.method_of_acc(name);
        }
        match callee.kind {
            ExprKind::Optional(inner) => {
                let window = self.callee(inner);
                self.ldar(window.callee());
                self.leave_chain_if_nullish();
                return window;
            }
            ExprKind::Chain(inner) => {
                let skipped = self.code.target();
                let window = self.in_chain(skipped, |this| this.callee(inner));
                self.otherwise(skipped, |this| this.emit(op::MovUndefined { to: window.callee() }));
                return window;
            }
            ExprKind::Identifier(identifier) if self.scopes.reference(identifier.reference).is_dynamic => {}
            ExprKind::Index { .. } | ExprKind::PrivateMember { .. } | ExprKind::SuperMember { .. } => {}
            _ => return self.function_window(callee),
        }
        let window = self.window();
        self.with_temporaries(|this| this.load_method(callee, window));
        self.star(window.callee());
        window
    }

    /// Sets the window's `this`, and `acc = callee`.
    fn load_method(&mut self, callee: &'a Expr<'a>, window: Window) {
        let (receiver, at) = (window.this(), position_of(callee));
        match callee.kind {
            ExprKind::Identifier(identifier) => {
                let object = self.find_dynamic(identifier, Some(receiver));
                self.load_dynamic(identifier, object, at, false);
            }
            ExprKind::Index { object, key } => {
                self.value_into(object, receiver);
                self.get_keyed(receiver, key, at);
            }
            ExprKind::PrivateMember { object, name } => {
                self.value_into(object, receiver);
                self.code.at(at);
                self.get_private(receiver, name);
            }
            _ => {
                let first = self.super_operands(callee);
                self.mov(first.plus(2), receiver);
                self.runtime(Runtime::GetSuper, first);
            }
        }
    }

    pub(super) fn call(&mut self, callee: &'a Expr<'a>, arguments: &[&'a Expr<'a>]) {
        let (window, arguments) = match (callee.kind, arguments) {
            (ExprKind::Identifier(identifier), [function, receiver, arguments @ ..])
                if self.unit.is_library && identifier.name == "$call" =>
            {
                let window = self.function_window(function);
                let has_this = !matches!(self.literal(receiver), Some(Literal::Undefined));
                if has_this {
                    self.value_into(receiver, window.this());
                }
                (Window { has_this, ..window }, arguments)
            }
            _ => (self.callee(callee), arguments),
        };
        if has_spread(arguments) {
            self.array(arguments);
            return self.call_spread(window, callee);
        }
        self.arguments(arguments);
        self.call_as(callee, window, arguments.len());
    }

    /// Leaves the last one in the accumulator.
    fn arguments(&mut self, arguments: &[&'a Expr<'a>]) {
        if let Some((last, others)) = arguments.split_last() {
            self.push_all(others);
            self.value(last);
        }
    }

    pub(super) fn push_all(&mut self, items: &[&'a Expr<'a>]) -> Reg {
        let first = self.top;
        for item in items {
            self.push(item);
        }
        first
    }

    /// Calls, with the last argument in the accumulator and the others in the window.
    pub(super) fn emit_call(&mut self, window: Window, argc: usize, blame: Option<(u32, Span)>) {
        self.top = window.first;
        self.reserve(HEADER + argc);
        if argc == 0 && window.has_this {
            self.ldar(window.this());
        }
        if let Some((at, culprit)) = blame {
            self.code.blame(at, Some(culprit));
        }
        let (has_this, window, argc) = (window.has_this, window.first, argc as u16);
        if has_this {
            self.emit(op::Call { window, argc })
        } else {
            self.emit(op::CallFunction { window, argc })
        }
        self.top = window;
    }

    /// A call is at the name that it calls, or if there is none, at its arguments.
    fn position_of_call(&self, callee: &Expr) -> u32 {
        if let ExprKind::Identifier(_) | ExprKind::Member { .. } = callee.kind {
            return position_of(callee);
        }
        let rest = &self.function.source.bytes()[callee.span.end as usize..];
        callee.span.end + rest.iter().position(|byte| matches!(byte, b'(' | b'`')).unwrap_or(0) as u32
    }

    fn call_as(&mut self, callee: &Expr, window: Window, argc: usize) {
        self.emit_call(window, argc, Some((self.position_of_call(callee), callee.span)));
    }

    /// Calls with the array in the accumulator as the arguments.
    fn call_spread(&mut self, window: Window, callee: &Expr) {
        self.reserve(1);
        if !window.has_this {
            self.emit(op::MovUndefined { to: window.this() });
        }
        self.code.blame(self.position_of_call(callee), Some(callee.span));
        self.emit(op::CallSpread { window: window.first, argc: 1 });
    }

    /// Calls the function in a slot, which the generator put there.
    pub(super) fn call_slot(&mut self, function: Slot, receiver: Reg, argument: Option<Reg>) {
        let window = self.window();
        self.move_slot(function, window.callee());
        self.mov(receiver, window.this());
        argument.inspect(|&argument| self.ldar(argument));
        self.emit_call(window, argument.is_some().into(), None);
    }

    pub(super) fn tagged_template(&mut self, template: &'a TaggedTemplate<'a>) {
        let window = self.callee(template.tag);
        let parts = template.strings.iter().map(|(cooked, raw)| (cooked.map(Str::to_text), raw.to_text()));
        let constant = self.pool.add(Constant::Template(parts.collect()));
        self.emit(op::LdaTemplate { template: constant });
        if !template.expressions.is_empty() {
            self.push_acc();
        }
        self.arguments(template.expressions);
        self.call_as(template.tag, window, template.expressions.len() + 1);
    }

    pub(super) fn call_eval(&mut self, callee: &'a Expr<'a>, arguments: &[&'a Expr<'a>], site: EvalSite) {
        if arguments.is_empty() {
            return self.call(callee, arguments);
        }
        let (window, is_other) = (self.callee(callee), self.code.target());
        let (first, is_spread) = (self.top, self.push_arguments(arguments));
        let last = Reg(self.top.0 - 1);
        self.runtime(Runtime::IsEval, window.callee());
        self.code.branch(is_other, |target| op::JumpIfTruthy { when: false, target });
        self.with_temporaries(|this| {
            if is_spread {
                this.emit(op::LdaSmi { value: 0 });
                this.emit(op::GetKeyed { object: first });
            } else {
                this.ldar(first);
            }
            let source = this.push_acc();
            let scope = this.pool.add(Constant::EvalScope(Arc::new(EvalScope(this.scopes.eval_environment(site)))));
            this.push_smi(scope.0 as i32);
            this.code.at(callee.span.start);
            this.runtime(Runtime::DirectEval, source);
        });
        self.otherwise(is_other, |this| {
            this.ldar(last);
            if is_spread { this.call_spread(window, callee) } else { this.call_as(callee, window, arguments.len()) }
        });
    }

    /// Puts each argument in a register, or else an array of them in one. Gives whether it is an array.
    fn push_arguments(&mut self, arguments: &[&'a Expr<'a>]) -> bool {
        let is_spread = has_spread(arguments);
        if is_spread {
            self.array(arguments);
            self.push_acc();
        } else {
            self.push_all(arguments);
        }
        is_spread
    }

    pub(super) fn construct(&mut self, callee: &'a Expr<'a>, arguments: &[&'a Expr<'a>], at: u32) {
        let window = self.function_window(callee);
        let is_spread = self.push_arguments(arguments);
        self.ldar(window.callee());
        self.code.blame(at, Some(callee.span));
        self.emit_construct(window, Some(arguments.len()).filter(|_| !is_spread));
    }

    /// Constructs with `new.target` in the accumulator. Without `argc`, the only argument is an array of them.
    fn emit_construct(&mut self, window: Window, argc: Option<usize>) {
        let window = window.first;
        match argc {
            Some(argc) => self.emit(op::Construct { window, argc: argc as u16 }),
            None => self.emit(op::ConstructSpread { window, argc: 1 }),
        }
        self.emit(op::ConstructResult { window });
        self.top = window;
    }

    /// A new window for the parent of the class in the accumulator.
    fn super_window(&mut self) -> Window {
        let window = self.window();
        self.emit(op::GetSuperConstructor {});
        self.star(window.callee());
        window
    }

    pub(super) fn super_call(&mut self, references: [RefId; 3], arguments: &[&'a Expr<'a>], at: u32) {
        let [this, new_target, function] = references.map(|reference| self.scopes.reference(reference).place);
        self.load_unchecked(function);
        let window = self.super_window();
        let is_spread = self.push_arguments(arguments);
        self.load_unchecked(new_target);
        self.code.at(at);
        self.emit_construct(window, Some(arguments.len()).filter(|_| !is_spread));
        self.bind_this(this);
    }

    /// The whole of a derived class's default constructor, whose rest parameter is its first register.
    pub(super) fn forward_to_super(&mut self, new_target: Reg) {
        self.ldar(Reg::CALLEE);
        let window = self.super_window();
        self.push_copy(Reg::FIRST_ARGUMENT);
        self.ldar(new_target);
        self.emit_construct(window, None);
        let instance = self.push_acc();
        self.initialize_instance(instance);
        self.ldar(instance);
        self.emit(op::Return {});
    }

    /// Makes the accumulator `this`, and keeps it.
    fn bind_this(&mut self, this: Place) {
        let instance = self.push_acc();
        self.load_unchecked(this);
        self.unless(
            |target| op::JumpIfHole { when: true, target },
            |this| this.throw_error(Runtime::ThrowReferenceError, "Super constructor may only be called once"),
        );
        self.ldar(instance);
        self.store_unchecked(this);
        self.initialize_instance(instance);
        self.ldar(instance);
    }

    /// Adds the fields and private methods of the class whose constructor this code is in.
    pub(super) fn initialize_instance(&mut self, instance: Reg) {
        if let Some(initializer) = self.instance_initializer {
            self.call_slot(initializer, instance, None);
        }
    }
}
