//! Reads and writes variables.

use super::Generator;
use crate::{Reg, Runtime, op};
use hemi_syntax::ast::{Expr, ExprKind, Identifier, Str};
use hemi_syntax::{BindingId, BindingKind, Place, RefId, Slot, Variable};

pub(super) fn this_identifier(reference: RefId) -> Identifier<'static> {
    Identifier { name: Str(b"this"), reference }
}

/// The variable that `expr` only reads.
#[inline]
pub(super) fn as_variable<'a>(expr: &Expr<'a>) -> Option<Identifier<'a>> {
    match expr.kind {
        ExprKind::Identifier(identifier) => Some(identifier),
        ExprKind::This(reference) | ExprKind::NewTarget(reference) => Some(this_identifier(reference)),
        _ => None,
    }
}

impl<'a> Generator<'a> {
    pub(super) fn register_of(&self, local: BindingId) -> Reg {
        self.unit.locals[local.index()].get().expect("a local is used only inside its scope")
    }

    pub(super) fn read_local(&mut self, local: BindingId) -> Reg {
        let reg = self.register_of(local);
        self.code.note_read(reg);
        reg
    }

    /// The variable that `expr` is, if reading it cannot fail.
    #[inline]
    pub(super) fn plain_variable(&self, expr: &Expr) -> Option<Variable> {
        let variable = self.scopes.reference(as_variable(expr)?.reference);
        (!variable.is_dynamic && !variable.needs_check).then_some(variable)
    }

    /// The register that `expr` can be read from.
    #[inline]
    pub(super) fn as_register(&mut self, expr: &Expr) -> Option<Reg> {
        let Place::Local(local) = self.plain_variable(expr)?.place else { return None };
        Some(self.read_local(local))
    }

    /// The local that `target` is, if assigning to it only writes its register.
    #[inline]
    pub(super) fn writable_local(&self, target: &Expr) -> Option<BindingId> {
        match self.plain_variable(target)? {
            Variable { kind: BindingKind::Const | BindingKind::OwnName, .. } => None,
            Variable { place: Place::Local(local), .. } => Some(local),
            _ => None,
        }
    }

    /// Copies a variable to `to`, if one instruction that keeps the accumulator can.
    pub(super) fn move_variable(&mut self, expr: &Expr<'a>, to: Reg) -> bool {
        match (self.plain_variable(expr).map(|variable| variable.place), expr.kind) {
            (Some(Place::Local(local)), _) => {
                let from = self.read_local(local);
                self.mov(from, to);
            }
            (Some(Place::Slot(slot)), _) => self.move_slot(slot, to),
            (Some(Place::Global), ExprKind::Identifier(identifier)) if self.unit.is_library => {
                let constant = self.pool.import(identifier.name);
                self.emit(op::MovConstant { constant, to });
            }
            _ => return false,
        }
        true
    }

    /// `at` is the position for an error.
    pub(super) fn load_variable(&mut self, identifier: Identifier<'a>, at: u32, in_typeof: bool) {
        if self.scopes.reference(identifier.reference).is_dynamic {
            return self.with_temporaries(|this| {
                let object = this.find_dynamic(identifier, None);
                this.load_dynamic(identifier, object, at, in_typeof);
            });
        }
        self.load_static(identifier, at, in_typeof);
    }

    /// Ignores any objects that may hide the variable.
    pub(super) fn load_static(&mut self, identifier: Identifier<'a>, at: u32, in_typeof: bool) {
        let variable = self.scopes.reference(identifier.reference);
        match variable.place {
            Place::Global if self.unit.is_library => {
                let constant = self.pool.import(identifier.name);
                self.emit(op::LdaConstant { constant });
            }
            Place::Global => {
                let (name, site) = self.pool.global(identifier.name);
                self.code.at(at);
                self.emit(op::LdaGlobal { name, site, in_typeof });
            }
            Place::Slot(slot) if variable.needs_check => {
                let (depth, name) = (self.depth(slot), self.pool.string(identifier.name));
                self.code.at(at);
                self.emit(op::LdaScopeChecked { depth, slot: slot.index, name });
            }
            place => {
                self.load_unchecked(place);
                if variable.needs_check {
                    self.code.at(at);
                    self.throw_if_hole(identifier.name);
                }
            }
        }
    }

    pub(super) fn throw_if_hole(&mut self, name: Str<'a>) {
        let name = self.pool.string(name);
        self.emit(op::ThrowIfHole { name });
    }

    pub(super) fn load_unchecked(&mut self, place: Place) {
        match place {
            Place::Local(local) => {
                let from = self.read_local(local);
                self.ldar(from);
            }
            Place::Slot(slot) => self.load_slot(slot),
            _ => unreachable!("only locals and slots are read without a name"),
        }
    }

    pub(super) fn store_unchecked(&mut self, place: Place) {
        match place {
            Place::Local(local) => self.star(self.register_of(local)),
            Place::Slot(slot) => self.store_slot(slot),
            _ => unreachable!("only locals and slots are written without a name"),
        }
    }

    pub(super) fn load_binding(&mut self, binding: BindingId) {
        self.load_unchecked(self.scopes.binding(binding).place);
    }

    pub(super) fn store_binding(&mut self, binding: BindingId) {
        self.store_unchecked(self.scopes.binding(binding).place);
    }

    /// Gives a declared name the accumulator as its first value. The accumulator is lost.
    pub(super) fn initialize(&mut self, identifier: Identifier<'a>) {
        self.define_variable(identifier, Runtime::InitGlobalLexical);
    }

    /// `global` is the runtime function that does it for a global.
    pub(super) fn define_variable(&mut self, identifier: Identifier<'a>, global: Runtime) {
        self.with_temporaries(|this| match this.scopes.reference(identifier.reference).place {
            Place::Global => {
                let first = this.push_string(identifier.name);
                this.push_acc();
                this.runtime(global, first);
            }
            Place::VariableObject(slot) => {
                let object = this.push_slot(slot);
                this.set_named(object, identifier.name);
            }
            Place::Absent => {}
            _ => this.store_variable(this.scopes.reference(identifier.reference)),
        });
    }

    /// Assigns the accumulator, and keeps it. A variable that `was_read` is known to be initialized.
    pub(super) fn store_static(&mut self, identifier: Identifier<'a>, at: u32, was_read: bool) {
        let variable = self.scopes.reference(identifier.reference);
        if variable.needs_check && !was_read && variable.place != Place::Global && variable.kind != BindingKind::Import
        {
            self.with_temporaries(|this| {
                let value = this.push_acc();
                this.load_static(identifier, at, false);
                this.ldar(value);
            });
        }
        match (variable.place, variable.kind) {
            (Place::Global, _) if self.unit.is_library => self.fail("A library has no globals", self.function.span),
            (Place::Global, _) => {
                let (name, site) = (self.pool.string(identifier.name), self.pool.site());
                self.code.at(at);
                self.emit(op::StaGlobal { name, site });
            }
            (_, BindingKind::OwnName) if !self.function.is_strict => {}
            (_, BindingKind::Const | BindingKind::Import | BindingKind::OwnName) => {
                self.code.at(at);
                self.throw_error(Runtime::ThrowTypeError, "Assignment to constant variable.");
            }
            _ => self.store_variable(variable),
        }
    }

    /// Stores the accumulator to a local or a slot, and keeps it.
    fn store_variable(&mut self, variable: Variable) {
        self.store_unchecked(variable.place);
        if let Variable { is_exported: true, place: Place::Slot(slot), .. } = variable {
            self.with_temporaries(|this| {
                let module = this.push_slot(Slot::MODULE);
                this.push_smi(slot.index as i32);
                this.push_acc();
                this.runtime(Runtime::PublishExport, module);
            });
        }
    }

    /// Gives a new register with the object that binds the name, or `undefined`; the next one holds the name.
    /// `receiver` gets the `this` for a call.
    pub(super) fn find_dynamic(&mut self, identifier: Identifier<'a>, receiver: Option<Reg>) -> Reg {
        let (object, key, found) = (self.reserve(1), self.push_string(identifier.name), self.code.target());
        let set_receiver = |this: &mut Self, is_with| match receiver {
            Some(to) if is_with => this.mov(object, to),
            Some(to) => this.emit(op::MovUndefined { to }),
            None => {}
        };
        for candidate in self.scopes.dynamic_objects(identifier.reference) {
            self.move_slot(candidate.slot, object);
            set_receiver(self, candidate.is_with);
            if candidate.is_with {
                self.runtime(Runtime::HasWithBinding, object);
            } else {
                self.ldar(object);
                self.emit(op::In { key });
            }
            self.code.branch(found, |target| op::JumpIfTruthy { when: true, target });
        }
        self.emit(op::MovUndefined { to: object });
        set_receiver(self, false);
        self.code.bind(found);
        object
    }

    /// Emits `found` and `missing`, for whether [`Generator::find_dynamic`] found an object.
    pub(super) fn if_found(&mut self, object: Reg, found: impl FnOnce(&mut Self), missing: impl FnOnce(&mut Self)) {
        let not_found = self.code.target();
        self.ldar(object);
        self.code.branch(not_found, |target| op::JumpIfUndefined { when: true, target });
        found(self);
        self.otherwise(not_found, missing);
    }

    /// <https://tc39.es/ecma262/#sec-object-environment-records-getbindingvalue-n-s>
    pub(super) fn load_dynamic(&mut self, identifier: Identifier<'a>, object: Reg, at: u32, in_typeof: bool) {
        let found = |this: &mut Self| {
            let deleted = this.code.target();
            this.check_still_bound(identifier, object, at);
            this.code.branch(deleted, |target| op::JumpIfTruthy { when: false, target });
            this.get_named(object, identifier.name);
            this.otherwise(deleted, |this| this.emit(op::LdaUndefined {}));
        };
        self.if_found(object, found, |this| this.load_static(identifier, at, in_typeof));
    }

    pub(super) fn store_dynamic(&mut self, identifier: Identifier<'a>, object: Reg, at: u32) {
        self.with_temporaries(|this| {
            let value = this.push_acc();
            let found = |this: &mut Self| {
                this.check_still_bound(identifier, object, at);
                this.ldar(value);
                this.set_named(object, identifier.name);
            };
            this.if_found(object, found, |this| {
                this.ldar(value);
                this.store_static(identifier, at, false);
            });
        });
    }

    /// `acc` = whether the object still has the name. Strict code throws if not.
    fn check_still_bound(&mut self, identifier: Identifier<'a>, object: Reg, at: u32) {
        self.code.at(at);
        self.has_name(object, identifier.name);
        if self.function.is_strict {
            self.unless(
                |target| op::JumpIfTruthy { when: true, target },
                |this| this.throw_error(Runtime::ThrowReferenceError, &format!("{} is not defined", identifier.name)),
            );
        }
    }

    pub(super) fn has_name(&mut self, object: Reg, name: Str<'a>) {
        self.with_temporaries(|this| {
            let key = this.push_string(name);
            this.ldar(object);
            this.emit(op::In { key });
        });
    }

    pub(super) fn delete_variable(&mut self, identifier: Identifier<'a>) {
        let variable = self.scopes.reference(identifier.reference);
        let delete_static = |this: &mut Self| match variable.place {
            Place::Global => {
                let name = this.push_string(identifier.name);
                this.runtime(Runtime::DeleteGlobal, name);
            }
            _ => this.emit(op::LdaFalse {}),
        };
        if variable.is_dynamic {
            let object = self.find_dynamic(identifier, None);
            self.if_found(object, |this| this.runtime(Runtime::Delete, object), delete_static);
        } else {
            delete_static(self);
        }
    }
}
