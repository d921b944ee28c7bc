//! Enters and leaves scopes, and declares what is in them.

use super::Generator;
use super::analysis::Literal;
use crate::{Constant, GlobalDeclarations, Reg, Runtime, op};
use hemi_syntax::ast::{self, Block, Stmt, StmtKind, Str};
use hemi_syntax::{BindingId, BindingKind, Place, ScopeId, Slot};

const MAX_SLOTS: u32 = (1 << 24) - 1;

impl<'a> Generator<'a> {
    /// Runs `step` in a new instance of `scope`. Leaving it keeps the accumulator.
    #[inline(always)]
    pub(super) fn in_scope(&mut self, scope: impl Into<Option<ScopeId>>, step: impl FnOnce(&mut Self)) {
        let (level, top) = (self.level, self.top);
        if let Some(scope) = scope.into() {
            self.enter(scope);
        }
        step(self);
        self.pop_scopes(level);
        (self.level, self.top) = (level, top);
    }

    pub(super) fn enter(&mut self, scope: ScopeId) {
        self.push_heap_scope(scope);
        for binding in self.scopes.bindings(scope) {
            if self.is_local(binding) {
                let to = self.allocate(binding);
                match self.scopes.binding(binding) {
                    variable if variable.needs_check => self.put_hole(to),
                    variable if variable.kind == BindingKind::Var => self.emit(op::MovUndefined { to }),
                    _ => {}
                }
            }
        }
        self.create_variable_object(scope);
    }

    /// Holes and hoisted functions pass through the accumulator.
    pub(super) fn entry_keeps_acc(&self, scope: ScopeId) -> bool {
        let mut variables = self.scopes.bindings(scope).map(|binding| self.scopes.binding(binding));
        variables
            .all(|it| it.kind != BindingKind::BlockFunction && !(it.needs_check && matches!(it.place, Place::Local(_))))
    }

    pub(super) fn push_heap_scope(&mut self, scope: ScopeId) {
        let scope = self.scopes.scope(scope);
        if scope.slot_count > MAX_SLOTS {
            self.fail("Too many variables declared", self.function.span);
        } else if scope.slot_count > 0 {
            self.emit(op::PushScope { len: scope.slot_count, vars: scope.var_count });
            self.level += 1;
        }
        debug_assert!(self.error.is_some() || scope.slot_count == 0 || scope.level == self.level);
    }

    /// Emits the way out to a scope of `level`.
    pub(super) fn pop_scopes(&mut self, level: u32) {
        (level..self.level).for_each(|_| self.emit(op::PopScope {}));
    }

    pub(super) fn is_local(&self, binding: BindingId) -> bool {
        matches!(self.scopes.binding(binding).place, Place::Local(_))
    }

    pub(super) fn allocate(&mut self, local: BindingId) -> Reg {
        let reg = self.reserve(1);
        self.unit.locals[local.index()].set(Some(reg));
        reg
    }

    pub(super) fn put_hole(&mut self, to: Reg) {
        self.emit(op::LdaHole {});
        self.star(to);
    }

    pub(super) fn create_variable_object(&mut self, scope: ScopeId) {
        if let Some(object) = self.scopes.scope(scope).object.filter(|object| !object.is_with) {
            self.runtime(Runtime::CreateVariableObject, Reg::THIS);
            self.store_slot(object.slot);
        }
    }

    pub(super) fn depth(&mut self, slot: Slot) -> u16 {
        u16::try_from(self.level.wrapping_sub(slot.level)).unwrap_or_else(|_| {
            self.fail("Too many nested scopes", self.function.span);
            0
        })
    }

    pub(super) fn load_slot(&mut self, slot: Slot) {
        let depth = self.depth(slot);
        self.emit(op::LdaScope { depth, slot: slot.index });
    }

    pub(super) fn store_slot(&mut self, slot: Slot) {
        let depth = self.depth(slot);
        self.emit(op::StaScope { depth, slot: slot.index });
    }

    pub(super) fn move_slot(&mut self, slot: Slot, to: Reg) {
        let depth = self.depth(slot);
        self.emit(op::MovScope { depth, slot: slot.index, to });
    }

    pub(super) fn push_slot(&mut self, slot: Slot) -> Reg {
        let to = self.reserve(1);
        self.move_slot(slot, to);
        to
    }

    pub(super) fn block(&mut self, block: Block<'a>) {
        self.in_scope(block.scope, |this| {
            this.hoist_functions(block.statements);
            this.statements_disposing(block.statements);
        });
    }

    pub(super) fn hoist_functions(&mut self, statements: &[&'a Stmt<'a>]) {
        for statement in statements {
            let StmtKind::Function { name, function, .. } = statement.kind else { continue };
            self.closure(function, None);
            self.with_temporaries(|this| match this.scopes.reference(name.reference).place {
                Place::Global => {
                    let first = this.push_string(name.name);
                    this.push_acc();
                    this.push_literal(Literal::Boolean(this.kind == ast::FunctionKind::Eval));
                    this.runtime(Runtime::InitGlobalFunction, first);
                }
                _ => this.initialize(name),
            });
        }
    }

    /// Declares the names that a script or `eval` code adds to a scope outside itself.
    pub(super) fn declare_hoisted(&mut self) {
        let hoisted = self.scopes.hoisted();
        let lists = [&hoisted.block_functions, &hoisted.functions, &hoisted.vars, &hoisted.lets, &hoisted.consts];
        if lists.iter().all(|list| list.is_empty()) {
            return;
        }
        self.with_temporaries(|this| {
            if let Some(object) = hoisted.object {
                let object = this.push_slot(object);
                return lists.into_iter().flatten().for_each(|&name| this.declare_in_object(object, name));
            }
            let [block_functions, functions, vars, lets, consts] =
                lists.map(|list| list.iter().map(|name| name.to_text()).collect());
            let is_eval = this.kind == ast::FunctionKind::Eval;
            let globals = GlobalDeclarations { vars, functions, block_functions, lets, consts, is_eval };
            let constant = this.pool.add(Constant::Globals(Box::new(globals)));
            let index = this.push_smi(constant.0 as i32);
            this.runtime(Runtime::DeclareGlobals, index);
        });
    }

    fn declare_in_object(&mut self, object: Reg, name: Str<'a>) {
        self.has_name(object, name);
        self.unless(
            |target| op::JumpIfTruthy { when: true, target },
            |this| {
                this.emit(op::LdaUndefined {});
                this.set_named(object, name);
            },
        );
    }
}
