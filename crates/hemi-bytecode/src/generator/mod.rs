//! Walks a syntax tree once, and emits its bytecode.
//!
//! Invariant: registers are a stack, so a call window is always above all that is live. Each walk of a statement or
//! an expression frees the registers that it took, unless its result is one of them.
//!
//! The first error is kept and ends each walk at its next step, so no method returns a `Result`. The code is then
//! thrown away and need not make sense.

mod analysis;
mod call;
mod class;
mod condition;
mod control;
mod coroutine;
mod expression;
mod function;
mod literal;
mod loops;
mod operator;
mod pattern;
mod reference;
mod scope;
mod statement;
mod using;
mod variable;

use crate::builder::{Assembled, Builder, Target};
use crate::pool::Pool;
use crate::{Code, Collect, Constant, Function, FunctionKind, Op, ParseError, Reg, Runtime, Source, Span, op};
use control::Control;
use coroutine::Coroutine;
use hemi_base::Guard;
use hemi_syntax::ast::{self, Body, FunctionCode, Str};
use hemi_syntax::{Scopes, Slot};
use std::cell::Cell;
use std::sync::{Arc, OnceLock};

/// Leaves room for a few registers past the last one, so that code after an overflow cannot wrap around.
const MAX_REGISTERS: usize = 65_000;

/// What the functions of one syntax tree share.
pub(crate) struct Unit<'a> {
    source: &'a Arc<Source>,
    scopes: &'a Scopes,
    guard: &'a Guard,
    is_library: bool,
    /// The register of each local binding whose scope has been entered.
    locals: Box<[Cell<Option<Reg>>]>,
}

impl<'a> Unit<'a> {
    pub(crate) fn new(source: &'a Arc<Source>, scopes: &'a Scopes, guard: &'a Guard, is_library: bool) -> Unit<'a> {
        Unit { source, scopes, guard, is_library, locals: vec![Cell::new(None); scopes.binding_count()].into() }
    }

    /// Compiles it unless it is lazy. It closes over a scope of `level`.
    pub(crate) fn function(&self, node: &ast::Function, level: u32) -> Result<Arc<Function>, ParseError> {
        let kind = match node.kind {
            _ if node.is_async && node.is_generator => FunctionKind::AsyncGenerator,
            _ if node.is_generator => FunctionKind::Generator,
            _ if node.is_async => FunctionKind::Async,
            ast::FunctionKind::Script | ast::FunctionKind::Eval => FunctionKind::Script,
            ast::FunctionKind::Normal if !self.is_library => FunctionKind::Normal,
            ast::FunctionKind::BaseConstructor => FunctionKind::BaseClass,
            ast::FunctionKind::DerivedConstructor => FunctionKind::DerivedClass,
            _ => FunctionKind::Method,
        };
        let mut function = Function {
            source: self.source.clone(),
            span: node.span,
            name: node.name.unwrap_or_default().to_text(),
            assigned_to: None,
            length: node.length,
            kind,
            is_strict: node.is_strict,
            is_builtin: self.is_library,
            lazy: None,
            code: OnceLock::new(),
        };
        match node.code {
            FunctionCode::Lazy(id) => function.lazy = Some(self.scopes.lazy_function(id)),
            FunctionCode::Parsed(body) => function.code = self.generate(&function, node.kind, body, level)?.into(),
        }
        Ok(Arc::new(function))
    }

    pub(crate) fn generate(
        &self,
        function: &Function,
        kind: ast::FunctionKind,
        body: &Body,
        level: u32,
    ) -> Result<Box<Code>, ParseError> {
        self.guard.check()?;
        let mut generator = Generator {
            unit: self,
            scopes: self.scopes,
            function,
            kind,
            code: Builder::new(function.span),
            pool: Pool::for_source((function.span.end - function.span.start) as usize),
            top: Reg::FIRST_ARGUMENT,
            register_count: Reg::FIRST_ARGUMENT.0,
            level,
            controls: Vec::new(),
            chain: None,
            completion: None,
            coroutine: None,
            next_resource: None,
            instance_initializer: self.scopes.scope(body.scope).instance_initializer,
            error: None,
        };
        let collect = generator.body(body);
        generator.finish(body.parameters.len() as u16, collect)
    }
}

struct Generator<'a> {
    unit: &'a Unit<'a>,
    scopes: &'a Scopes,
    function: &'a Function,
    kind: ast::FunctionKind,
    code: Builder,
    pool: Pool<'a>,
    /// The first free register.
    top: Reg,
    register_count: u16,
    /// The level of the heap scope in the scope register.
    level: u32,
    controls: Vec<Control<'a>>,
    /// Where `?.` goes when its operand is nullish.
    chain: Option<Target>,
    /// The value of a script or of `eval` code so far.
    completion: Option<Reg>,
    coroutine: Option<Coroutine>,
    /// The registers for the next `using` of the innermost block that has any.
    next_resource: Option<Reg>,
    instance_initializer: Option<Slot>,
    error: Option<ParseError>,
}

impl<'a> Generator<'a> {
    fn finish(self, parameter_count: u16, collect: Collect) -> Result<Box<Code>, ParseError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        let too_large = || ParseError::Syntax { message: "Function is too large".into(), span: self.function.span };
        let Assembled { bytes, jump_tables, handlers, positions } = self.code.finish().ok_or_else(too_large)?;
        Ok(Box::new(Code {
            bytes,
            constants: self.pool.constants.into(),
            jump_tables,
            handlers,
            parameter_count,
            register_count: self.register_count.into(),
            site_count: self.pool.site_count,
            collect,
            baseline: OnceLock::new(),
            positions,
        }))
    }

    #[cold]
    fn fail(&mut self, message: &str, span: Span) {
        self.error.get_or_insert_with(|| ParseError::Syntax { message: message.into(), span });
    }

    /// One step of a recursive walk. Frees the registers that `step` takes.
    #[inline(always)]
    fn descend(&mut self, step: impl FnOnce(&mut Self)) {
        match self.unit.guard.check() {
            _ if self.error.is_some() => {}
            Ok(()) => self.with_temporaries(step),
            Err(halt) => self.error = Some(halt.into()),
        }
    }

    #[inline(always)]
    fn with_temporaries(&mut self, step: impl FnOnce(&mut Self)) {
        let top = self.top;
        step(self);
        self.top = top;
    }

    /// Takes `count` registers, and gives the first.
    #[inline]
    fn reserve(&mut self, count: usize) -> Reg {
        let first = self.top;
        if usize::from(first.0) + count > MAX_REGISTERS {
            self.fail("Too many variables, arguments or nested expressions in one function", self.function.span);
            return first;
        }
        self.top = first.plus(count as u16);
        self.register_count = self.register_count.max(self.top.0);
        first
    }

    #[inline(always)]
    fn emit(&mut self, op: impl Op) {
        self.code.emit(op);
    }

    fn ldar(&mut self, from: Reg) {
        self.emit(op::Ldar { from });
    }

    fn star(&mut self, to: Reg) {
        self.emit(op::Star { to });
    }

    fn mov(&mut self, from: Reg, to: Reg) {
        self.emit(op::Mov { from, to });
    }

    /// Each `push` method puts a value in a new register.
    fn push_acc(&mut self) -> Reg {
        let to = self.reserve(1);
        self.star(to);
        to
    }

    fn push_copy(&mut self, from: Reg) -> Reg {
        let to = self.reserve(1);
        self.mov(from, to);
        to
    }

    fn push_smi(&mut self, value: i32) -> Reg {
        let to = self.reserve(1);
        self.emit(op::MovSmi { value, to });
        to
    }

    fn push_string(&mut self, text: Str<'a>) -> Reg {
        let (constant, to) = (self.pool.string(text), self.reserve(1));
        self.emit(op::MovConstant { constant, to });
        to
    }

    fn runtime(&mut self, function: Runtime, first: Reg) {
        self.emit(op::CallRuntime { function, first });
    }

    /// `acc = function(acc)`
    fn runtime_on_acc(&mut self, function: Runtime) {
        self.with_temporaries(|this| {
            let argument = this.push_acc();
            this.runtime(function, argument);
        });
    }

    /// `thrower` is a runtime function that takes a message.
    #[cold]
    fn throw_error(&mut self, thrower: Runtime, message: &str) {
        self.with_temporaries(|this| {
            let (constant, to) = (this.pool.add(Constant::String(message.into())), this.reserve(1));
            this.emit(op::MovConstant { constant, to });
            this.runtime(thrower, to);
        });
    }

    /// Skips the code of `step` if the conditional jump that `test` makes is taken.
    #[inline(always)]
    fn unless<O: Op>(&mut self, test: impl FnOnce(crate::Label) -> O, step: impl FnOnce(&mut Self)) {
        let end = self.code.target();
        self.code.branch(end, test);
        step(self);
        self.code.bind(end);
    }

    /// Runs the code of `step` if `reg` holds `value`.
    fn if_holds(&mut self, reg: Reg, value: i32, step: impl FnOnce(&mut Self)) {
        self.ldar(reg);
        self.unless(|target| op::JumpIfSmi { value, when: false, target }, step);
    }

    /// Emits `taken`, which starts at `label`, after the code that falls through. Both continue after it.
    #[inline(always)]
    fn otherwise(&mut self, label: Target, taken: impl FnOnce(&mut Self)) {
        let end = self.code.target();
        self.code.jump(end);
        self.code.bind(label);
        taken(self);
        self.code.bind(end);
    }
}
